{
  "type": "MeshNut", "name": "Thorns", "mesh": "Resources/models/nest.glb",
  "children": [{
    "type": "ParticlesNut", "name": "Spores", "position": [0, 2, 0], "rate": 12, "lifetime": 3, "warmUp": 3, "speed": 1.5, "spread": 0.6,
    "blend": "additive", "brightness": 3, "size": [0.5, 0], "color": [0.9, 0.3, 1]
  }]
}
