// Layer 3 and a mask of layer 1: an acorn hits the scenery, and passes through the hero and ragdolls.
{
  "type": "Acorn", "name": "Acorn", "radius": 3.6, "effect": "Resources/blast.nut", "sound": "blast",
  "collisionShape": { "type": "sphere", "sphereRadius": 0.2 }, "layers": 4, "mask": 1, "density": 30,
  "children": [
    { "type": "MeshNut", "name": "Mesh", "mesh": "Resources/models/acorn.glb", "scale": [0.55, 0.55, 0.55], "flash": [0.5, 0.25, 0] },
    {
      "type": "ParticlesNut", "name": "Trail", "rate": 150, "lifetime": 0.3, "speed": 0.8, "spread": 3.14,
      "blend": "additive", "brightness": 1.5, "size": [0.25, 0], "color": [[1, 0.75, 0.15], [1, 0.4, 0]]
    }
  ]
}
