{
  "type": "PhysicsNut", "name": "Oak", "static": true, "scaleShape": true,
  "collisionShape": { "type": "cylinder", "cylinderRadius": 0.35, "cylinderHalfHeight": 3 },
  "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "Resources/models/oak_crimson.glb", "material": "Resources/shaders/leaves.mat" }]
}
