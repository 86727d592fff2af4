// Each control is bound to a setting, an action or the profile, so the choices last with no code.
{
  "type": "SettingsMenu", "name": "Settings Menu", "anchor": "center", "menu": true, "layer": 2, "visible": false, "keepRunning": true,
  "backdrop": 0.5, "opacity": 1, "padding": 24, "spacing": 5, "click": "click",
  "children": [
    { "type": "LabelNut", "name": "Title", "text": "Settings", "textSize": 40 },
    { "type": "SliderNut", "name": "Music", "setting": "Audio.music", "step": 0.1 },
    { "type": "SliderNut", "name": "Effects", "setting": "Audio.effects", "step": 0.1 },
    { "type": "ChoiceNut", "name": "Graphics", "setting": "Render Preset", "options": ["Automatic", "Low", "Medium", "High"], "values": ["auto", "low", "medium", "high"] },
    { "type": "CheckboxNut", "name": "Fullscreen", "setting": "Fullscreen" },
    { "type": "CheckboxNut", "name": "VSync", "setting": "VSync" },
    { "type": "SliderNut", "name": "Sensitivity", "profile": "sensitivity", "value": 1, "min": 0.25, "max": 3, "step": 0.25 },
    { "type": "BindingNut", "name": "Jump", "action": "jump" },
    { "type": "BindingNut", "name": "Throw", "action": "shoot" },
    { "type": "BindingNut", "name": "Rewind", "action": "rewind" },
    { "type": "ButtonNut", "name": "Back" }
  ]
}
