{
  "type": "Nut", "name": "Game",
  "children": [
    { "type": "Treasury", "name": "Treasury", "components": { "Coffers": { "gold": 300, "acorns": 100 } } },
    { "prefab": "Resources/meadow.nut" },
    { "type": "Camera", "name": "Camera", "focus": [0, 0, -2], "fov": 35, "near": 1, "isActive": true },
    {
      "type": "LightNut", "name": "Sun", "lightType": "directional", "eulerAngles": [-0.9, 0.6, 0],
      "diffuseColor": [1, 0.94, 0.82], "castShadows": true
    },
    {
      "type": "Builder", "name": "Builder", "marker": "Marker", "ring": "Ring", "components": { "Plan": {} },
      "towers": { "Bolt": "Resources/bolt.nut", "Mortar": "Resources/mortar.nut", "Frost": "Resources/frost.nut" },
      "able": { "diffuse": [0, 0, 0], "emissive": [1, 1, 0.85] },
      "unable": { "diffuse": [0, 0, 0], "emissive": [0.95, 0.3, 0.25] },
      "children": [
        { "type": "MeshNut", "name": "Marker", "mesh": "builtin:plane", "visible": false },
        { "type": "MeshNut", "name": "Ring", "mesh": "Resources/ring.obj", "visible": false }
      ]
    },
    {
      "type": "Hud", "name": "Hud", "keepRunning": true,
      "gold": "Purse/Gold", "acorns": "Purse/Acorns", "status": "Banner/Status", "hint": "Desk/Hint", "toolbar": "Desk/Toolbar",
      "children": [
        {
          "type": "PanelNut", "name": "Purse", "offset": [12, 12], "direction": "row", "spacing": 24, "padding": 10, "opacity": 0.8,
          "children": [
            { "type": "LabelNut", "name": "Gold", "textSize": 24, "color": [1, 0.8, 0.3] },
            { "type": "LabelNut", "name": "Acorns", "textSize": 24 }
          ]
        },
        {
          "type": "PanelNut", "name": "Banner", "anchor": "topRight", "offset": [12, 12], "padding": 10, "opacity": 0.8,
          "children": [{ "type": "LabelNut", "name": "Status", "textSize": 24 }]
        },
        {
          "type": "PanelNut", "name": "Desk", "anchor": "bottom", "offset": [0, 8], "padding": 8, "opacity": 0.8,
          "children": [
            { "type": "LabelNut", "name": "Hint", "textSize": 17 },
            {
              "type": "PanelNut", "name": "Toolbar", "direction": "row",
              "children": [
                { "type": "ButtonNut", "name": "Bolt", "text": "Bolt (1)", "size": [130, 36] },
                { "type": "ButtonNut", "name": "Mortar", "text": "Mortar (2)", "size": [130, 36] },
                { "type": "ButtonNut", "name": "Frost", "text": "Frost (3)", "size": [130, 36] },
                { "type": "ButtonNut", "name": "Upgrade", "text": "Upgrade all (U)", "size": [170, 36] },
                { "type": "ButtonNut", "name": "Speed", "text": "Faster (F)", "size": [130, 36] },
                { "type": "ButtonNut", "name": "Wave", "text": "Next wave (N)", "size": [170, 36] }
              ]
            }
          ]
        }
      ]
    },
    {
      "type": "Menu", "name": "Menu", "keepRunning": true, "title": "Title", "resume": "Resume", "save": "Save", "load": "Load",
      "visible": false, "anchor": "center", "menu": true, "layer": 1, "backdrop": 0.3, "padding": 24, "opacity": 0.85,
      "children": [
        { "type": "LabelNut", "name": "Title", "textSize": 36 },
        { "type": "ButtonNut", "name": "Resume" },
        { "type": "ButtonNut", "name": "Save", "text": "Save (F5)" },
        { "type": "ButtonNut", "name": "Load", "text": "Load (F9)" },
        { "type": "ButtonNut", "name": "Restart" },
        { "type": "ButtonNut", "name": "Quit" }
      ]
    }
  ]
}
