{
  "type": "Nut", "name": "Menu",
  "children": [
    {
      "type": "CameraNut", "name": "Camera", "position": [-2, 7.4, 5], "yawPitchRoll": [0.03, -0.07, 0], "fov": 50, "isActive": true,
      "tween": { "loop": true, "steps": [
        { "by": { "position": [0.8, 0.2, 0] }, "seconds": 9, "ease": "inOutSine" },
        { "by": { "position": [-0.8, -0.2, 0] }, "seconds": 9, "ease": "inOutSine" }
      ] }
    },
    { "prefab": "Resources/landscape.nut" },
    { "prefab": "Resources/scenery/meadow.nut" },
    { "prefab": "Resources/props/golden_acorn.nut", "position": [5, 9.6, 69] },
    { "prefab": "Resources/models/squirrel.glb", "name": "Squirrel", "position": [-0.4, 5.05, 11], "yawPitchRoll": [2, 0, 0], "scale": [1.5, 1.5, 1.5], "animation": "Idle" },
    { "prefab": "Resources/models/burr.glb", "name": "Burr", "position": [-3.6, 4.1, 14.5], "yawPitchRoll": [3.5, 0, 0], "scale": [1.2, 1.2, 1.2], "animation": "Idle" },
    { "type": "SoundNut", "name": "Music", "sound": "music", "autoplay": true, "looping": true, "spatial": false },
    {
      "type": "MainMenu", "name": "Main Menu", "anchor": "left", "offset": [80, 0], "menu": true, "padding": 32, "opacity": 0.8, "click": "click",
      "children": [
        { "type": "LabelNut", "name": "Title", "text": "Scurry", "textSize": 72, "color": [1, 0.8, 0.35] },
        { "type": "ButtonNut", "name": "Play" },
        { "type": "ButtonNut", "name": "Continue" },
        { "type": "ButtonNut", "name": "Settings" },
        { "type": "ButtonNut", "name": "Quit" }
      ]
    },
    {
      "type": "PanelNut", "name": "Help", "anchor": "bottom", "offset": [0, 20], "padding": 10, "opacity": 0.6,
      "children": [{
        "type": "LabelNut", "name": "Keys", "textSize": 18,
        "text": "WASD runs, the mouse aims, a click throws, Space jumps, R rewinds time and Escape pauses. A gamepad works too."
      }]
    },
    { "prefab": "Resources/settings.nut" }
  ]
}
