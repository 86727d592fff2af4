{
  "type": "PhysicsNut", "name": "Pine", "static": true, "scaleShape": true,
  "collisionShape": { "type": "cylinder", "cylinderRadius": 0.35, "cylinderHalfHeight": 3 },
  "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "Resources/models/pine.glb", "material": "Resources/shaders/leaves.mat" }]
}
