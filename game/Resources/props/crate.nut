{
  "type": "PhysicsNut", "name": "Crate", "collisionShape": { "type": "box" }, "density": 0.5,
  "components": { "Surface": { "material": "wood" } },
  "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "Resources/models/crate.glb" }]
}
