// Hangs from its left edge. A Gate unlocks the hinge, and gives its motor a target.
{
  "type": "PhysicsNut", "name": "Door", "density": 4, "components": { "Surface": { "material": "wood" } },
  "collisionShape": { "type": "box", "boxHalfDimensions": [1.17, 1.9, 0.1] },
  "children": [
    { "type": "MeshNut", "name": "Mesh", "mesh": "Resources/models/door.glb" },
    {
      "type": "JointNut", "name": "Hinge", "jointType": "hinge", "position": [-1.17, 0, 0], "bodyA": "..",
      "limits": [0, 0], "motorForce": 200, "stiffness": 120, "damping": 45
    }
  ]
}
