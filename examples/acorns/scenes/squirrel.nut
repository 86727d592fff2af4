{
  "type": "WorldNut", "name": "Look",
  "children": [
    {
      "type": "MeshNut", "name": "Body", "mesh": "builtin:sphere", "material": { "diffuse": [0.85, 0.4, 0.15] },
      "position": [0, -0.12, 0], "scale": [0.6, 0.7, 0.8]
    },
    {
      "type": "MeshNut", "name": "Head", "mesh": "builtin:sphere", "material": { "diffuse": [0.85, 0.4, 0.15] },
      "position": [0, 0.3, 0.35], "scale": [0.45, 0.42, 0.5]
    },
    {
      "type": "MeshNut", "name": "Nose", "mesh": "builtin:sphere", "material": { "diffuse": [0.08, 0.06, 0.05] },
      "position": [0, 0.28, 0.6], "scale": [0.1, 0.1, 0.1]
    },
    {
      "type": "MeshNut", "name": "Left Ear", "mesh": "builtin:capsule", "material": { "diffuse": [0.85, 0.4, 0.15] },
      "position": [-0.13, 0.55, 0.3], "scale": [0.11, 0.13, 0.08]
    },
    {
      "type": "MeshNut", "name": "Right Ear", "mesh": "builtin:capsule", "material": { "diffuse": [0.85, 0.4, 0.15] },
      "position": [0.13, 0.55, 0.3], "scale": [0.11, 0.13, 0.08]
    },
    {
      "type": "MeshNut", "name": "Tail", "mesh": "builtin:capsule", "material": { "diffuse": [0.95, 0.58, 0.28] },
      "position": [0, 0.3, -0.58], "scale": [0.42, 0.55, 0.42], "eulerAngles": [0.4, 0, 0]
    }
  ]
}
