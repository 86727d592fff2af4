{
  "type": "Nut", "name": "Stage",
  "children": [
    {
      "type": "LightNut", "name": "Sun", "lightType": "directional", "yawPitchRoll": [0.8, -0.7, 0],
      "diffuseColor": [1, 0.94, 0.82], "intensity": 1.15, "castShadows": true
    },
    {
      "type": "PhysicsNut", "name": "Ground", "position": [0, -0.5, 0], "static": true,
      "collisionShape": { "type": "box", "boxHalfDimensions": [8, 0.5, 8] },
      "children": [
        {
          "type": "MeshNut", "name": "Grass", "scale": [16, 1, 16],
          "mesh": "builtin:cube", "material": { "diffuse": [0.47, 0.66, 0.36], "smoothness": 0 }
        }
      ]
    }
  ]
}
