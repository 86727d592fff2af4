{
  "type": "PhysicsNut", "name": "Rock", "static": true, "scaleShape": true,
  "collisionShape": { "type": "sphere", "sphereRadius": 0.9, "position": [0, 0.15, 0] },
  "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "Resources/models/rock.glb" }]
}
