{
  "type": "Nut", "name": "Field",
  "children": [
    {
      "type": "LightNut", "name": "Sun", "lightType": "directional", "eulerAngles": [-0.9, 0.6, 0],
      "diffuseColor": [1, 0.94, 0.82], "intensity": 1.15, "castShadows": true
    },
    {
      "type": "PhysicsNut", "name": "Ground", "position": [0, -0.5, 0], "static": true,
      "collisionShape": { "type": "box", "boxHalfDimensions": [12, 0.5, 12] },
      "children": [
        { "type": "MeshNut", "name": "Grass", "mesh": "builtin:cube", "material": { "diffuse": [0.4, 0.6, 0.27] }, "scale": [200, 1, 200] }
      ]
    },
    {
      "type": "PhysicsNut", "name": "North", "position": [0, 0.3, 11], "static": true,
      "collisionShape": { "type": "box", "boxHalfDimensions": [11.5, 5, 0.5] },
      "children": [
        { "type": "MeshNut", "name": "Look", "mesh": "builtin:cube", "material": { "diffuse": [0.2, 0.42, 0.2] }, "scale": [23, 0.8, 1] }
      ]
    },
    {
      "type": "PhysicsNut", "name": "South", "position": [0, 0.3, -11], "static": true,
      "collisionShape": { "type": "box", "boxHalfDimensions": [11.5, 5, 0.5] },
      "children": [
        { "type": "MeshNut", "name": "Look", "mesh": "builtin:cube", "material": { "diffuse": [0.2, 0.42, 0.2] }, "scale": [23, 0.8, 1] }
      ]
    },
    {
      "type": "PhysicsNut", "name": "East", "position": [11, 0.3, 0], "static": true,
      "collisionShape": { "type": "box", "boxHalfDimensions": [0.5, 5, 10.5] },
      "children": [
        { "type": "MeshNut", "name": "Look", "mesh": "builtin:cube", "material": { "diffuse": [0.2, 0.42, 0.2] }, "scale": [1, 0.8, 21] }
      ]
    },
    {
      "type": "PhysicsNut", "name": "West", "position": [-11, 0.3, 0], "static": true,
      "collisionShape": { "type": "box", "boxHalfDimensions": [0.5, 5, 10.5] },
      "children": [
        { "type": "MeshNut", "name": "Look", "mesh": "builtin:cube", "material": { "diffuse": [0.2, 0.42, 0.2] }, "scale": [1, 0.8, 21] }
      ]
    },
    { "type": "WorldNut", "name": "Woods", "script": "./scripts/woods.lua" }
  ]
}
