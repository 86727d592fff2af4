{
  "type": "WorldNut", "name": "Hedgehog", "script": "./scripts/hedgehog.lua",
  "children": [
    {
      "type": "MeshNut", "name": "Back", "mesh": "builtin:sphere", "material": { "diffuse": [0.27, 0.23, 0.25] },
      "position": [0, 0.25, 0], "scale": [0.95, 0.75, 1.1]
    },
    {
      "type": "MeshNut", "name": "Spines", "mesh": "builtin:cube", "material": { "diffuse": [0.2, 0.17, 0.19] },
      "position": [0, 0.33, -0.1], "scale": [0.62, 0.62, 0.62], "eulerAngles": [0.8, 0.6, 0]
    },
    {
      "type": "MeshNut", "name": "More Spines", "mesh": "builtin:cube", "material": { "diffuse": [0.2, 0.17, 0.19] },
      "position": [0, 0.33, -0.1], "scale": [0.62, 0.62, 0.62], "eulerAngles": [0.3, -0.7, 0.8]
    },
    {
      "type": "MeshNut", "name": "Face", "mesh": "builtin:sphere", "material": { "diffuse": [0.9, 0.78, 0.62] },
      "position": [0, 0.2, 0.5], "scale": [0.42, 0.36, 0.55]
    },
    {
      "type": "MeshNut", "name": "Nose", "mesh": "builtin:sphere", "material": { "diffuse": [0.08, 0.06, 0.05] },
      "position": [0, 0.22, 0.78], "scale": [0.12, 0.12, 0.12]
    }
  ]
}
