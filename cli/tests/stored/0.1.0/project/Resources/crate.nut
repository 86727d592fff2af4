{
  "type": "PhysicsNut", "name": "Crate", "collisionShape": "./Resources/crate.shape", "density": 2, "gravityScale": 0,
  "components": { "Surface": { "material": "wood" } },
  "children": [{ "type": "MeshNut", "name": "Skin", "mesh": "./Resources/quad.obj", "material": "./Resources/crate.mat" }]
}
