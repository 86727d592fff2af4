{
  "type": "Nut", "name": "Title",
  "children": [
    { "prefab": "./scenes/field.nut" },
    {
      "type": "WorldNut", "name": "Stand", "position": [1.6, 0, 0],
      "children": [
        {
          "prefab": "./models/squirrel.glb", "animation": "Idle", "yawPitchRoll": [2.2, 0, 0],
          "tween": { "steps": [{ "from": { "scale": 0 }, "to": { "scale": 1 }, "seconds": 0.5, "ease": "outBack" }] }
        }
      ]
    },
    { "type": "CameraNut", "name": "Camera", "isActive": true, "fov": 50, "position": [0, 1.6, -4], "eulerAngles": [-0.15, 0, 0] },
    {
      "type": "PanelNut", "name": "Menu", "script": "./scripts/menu.lua", "anchor": "left", "offset": [100, 0],
      "menu": true, "padding": 24, "opacity": 0.6,
      "children": [
        { "type": "LabelNut", "name": "Heading", "text": "Acorns", "textSize": 64 },
        {
          "type": "LabelNut", "name": "Rules",
          "text": "Find every acorn before winter.\nA hedgehog costs you time.\nWASD runs, Space jumps, Escape pauses."
        },
        { "type": "ButtonNut", "name": "Play" },
        { "type": "ButtonNut", "name": "Quit" }
      ]
    }
  ]
}
