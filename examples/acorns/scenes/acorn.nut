{
  "type": "PhysicsNut", "name": "Acorn", "script": "./scripts/acorn.lua", "static": true, "trigger": true,
  "collisionShape": { "type": "sphere", "sphereRadius": 0.5},
  "children": [
    {
      "type": "WorldNut", "name": "Look", "script": "./scripts/bob.lua", "eulerAngles": [1, 0, 0],
      "children": [
        { "type": "MeshNut", "name": "Seed", "mesh": "builtin:sphere", "material": { "diffuse": [1, 0.75, 0.2] }, "scale": [0.6, 0.85, 0.6] },
        {
          "type": "MeshNut", "name": "Cup", "mesh": "builtin:sphere", "material": { "diffuse": [0.4, 0.27, 0.16] },
          "position": [0, 0.27, 0], "scale": [0.66, 0.42, 0.66]
        },
        {
          "type": "MeshNut", "name": "Stalk", "mesh": "builtin:cube", "material": { "diffuse": [0.4, 0.27, 0.16] },
          "position": [0, 0.52, 0], "scale": [0.07, 0.2, 0.07]
        }
      ]
    }
  ]
}
