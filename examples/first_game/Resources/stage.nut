{
  "type": "Nut", "name": "Stage",
  "children": [
    {
      "type": "LightNut", "name": "Sun", "lightType": "directional", "yawPitchRoll": [0.8, -0.7, 0],
      "intensity": 0.7, "ambientColor": [1, 1, 1], "ambientIntensity": 0.4
    },
    {
      "type": "PhysicsNut", "name": "Ground", "position": [0, -0.5, 0], "static": true,
      "collisionShape": { "type": "box", "boxHalfDimensions": [8, 0.5, 8] },
      "children": [
        {
          "type": "MeshNut", "name": "Grass", "scale": [16, 1, 16],
          "mesh": "builtin:cube", "material": { "diffuse": [0.4, 0.6, 0.3], "smoothness": 0 }
        }
      ]
    }
  ]
}
