{
  "type": "Nut", "name": "Scene",
  "children": [
    { "type": "CameraNut", "name": "Camera", "position": [0, 3, -6], "yawPitchRoll": [0, -0.35, 0], "isActive": true },
    { "prefab": "Resources/stage.nut" },

    // A nut to copy. Its script gives it the property "speed", and the rest are a MeshNut's.
    {
      {{spinner}}, "name": "Cube", "position": [0, 1, 0], "speed": 1.5,
      "mesh": "builtin:cube", "material": { "diffuse": [0.9, 0.45, 0.15] }
    }
  ]
}
