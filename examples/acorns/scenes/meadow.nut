{
  "type": "WorldNut", "name": "Meadow", "script": "./scripts/referee.lua",
  "children": [
    { "prefab": "./scenes/field.nut" },
    {
      "type": "CharacterNut", "name": "Squirrel", "script": "./scripts/squirrel.lua", "position": [0, 0.51, 0], "height": 1,
      "children": [
        { "prefab": "./models/squirrel.glb", "position": [0, -0.5, 0], "stateMachine": "./models/squirrel.animator" }
      ]
    },
    { "type": "CameraNut", "name": "Camera", "isActive": true, "fov": 50, "script": "./scripts/follow.lua", "subject": "../Squirrel" },
    {
      "type": "PanelNut", "name": "Hud", "anchor": "top", "offset": [0, 16], "padding": 12, "opacity": 0.5,
      "children": [
        { "type": "LabelNut", "name": "Score", "textSize": 28 },
        { "type": "BarNut", "name": "Clock", "size": [320, 14], "color": [1, 0.75, 0.2] }
      ]
    },
    {
      "type": "PanelNut", "name": "Menu", "script": "./scripts/menu.lua", "can_toggle": true, "keepRunning": true,
      "anchor": "center", "menu": true, "backdrop": 0.5, "visible": false,
      "children": [
        { "type": "LabelNut", "name": "Heading", "text": "Paused", "textSize": 40 },
        { "type": "ButtonNut", "name": "Resume" },
        { "type": "ButtonNut", "name": "Play", "text": "Play again" },
        { "type": "ButtonNut", "name": "Quit" }
      ]
    }
  ]
}
