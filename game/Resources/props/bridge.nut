{
  "type": "PhysicsNut", "name": "Bridge", "static": true,
  "collisionShape": { "type": "triangleMesh", "mesh": "Resources/models/bridge_deck.glb" },
  "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "Resources/models/bridge.glb" }]
}
