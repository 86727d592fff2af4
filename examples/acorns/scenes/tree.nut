{
  "type": "WorldNut", "name": "Tree",
  "children": [
    {
      "type": "MeshNut", "name": "Trunk", "mesh": "builtin:capsule", "material": { "diffuse": [0.4, 0.27, 0.16] },
      "position": [0, 0.7, 0], "scale": [0.5, 1, 0.5]
    },
    {
      "type": "MeshNut", "name": "Crown", "mesh": "builtin:sphere", "material": { "diffuse": [0.85, 0.45, 0.14] },
      "position": [0, 2.3, 0], "scale": [2.4, 2, 2.4]
    }
  ]
}
