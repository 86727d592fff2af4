{
  "type": "Nut", "name": "Level",
  "children": [
    { "prefab": "Resources/stage.nut" },
    {
      "type": "Hero", "name": "Hero", "position": [0, 1, -4], "speed": 5,
      "children": [
        { "type": "MeshNut", "name": "Body", "scale": [0.8, 0.9, 0.8], "mesh": "builtin:capsule" },
        { "type": "CameraNut", "name": "Camera", "position": [0, 4, -6], "yawPitchRoll": [0, -0.45, 0], "isActive": true }
      ]
    },
    { "prefab": "Resources/coin.nut", "position": [0, 1, 0] },
    { "prefab": "Resources/coin.nut", "position": [-4, 1, 3] },
    { "prefab": "Resources/coin.nut", "position": [4, 2.8, 3] }
  ]
}
