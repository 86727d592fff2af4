// The smoke lasts longest, so it is the root, and takes the rest with it.
{
  "type": "ParticlesNut", "name": "Blast", "oneShot": true, "destroyWhenFinished": true, "duration": 0.1,
  "burst": 12, "lifetime": 1.3, "lifetimeVariation": 0.4, "speed": 8, "speedVariation": 0.5, "spread": 1.5, "drag": 4, "gravity": [0, 3, 0],
  "size": [1, 2.4], "alpha": [0, 0.4, 0.15, 0], "color": [[1, 0.7, 0.35], [0.95, 0.85, 0.75]],
  "children": [
    {
      "type": "ParticlesNut", "name": "Fire", "oneShot": true, "burst": 22, "lifetime": 0.55, "lifetimeVariation": 0.4,
      "speed": 12, "speedVariation": 0.7, "spread": 1.5, "drag": 5, "gravity": [0, 6, 0],
      "brightness": 1.6, "size": [1.6, 2.6, 1], "alpha": [1, 0.9, 0], "color": [[1, 0.95, 0.5], [1, 0.75, 0.1], [0.9, 0.4, 0], [0.6, 0.15, 0]]
    },
    {
      "type": "ParticlesNut", "name": "Sparks", "oneShot": true, "burst": 90, "lifetime": 1, "lifetimeVariation": 0.5,
      "speed": 18, "speedVariation": 0.6, "spread": 1.3, "drag": 1.5, "gravity": [0, -12, 0],
      "blend": "additive", "brightness": 3, "stretch": 0.05, "size": [0.14, 0], "color": [[1, 0.85, 0.3], [1, 0.5, 0]]
    },
    {
      "type": "LightNut", "name": "Flash", "position": [0, 1, 0], "diffuseColor": [1, 0.6, 0.25],
      "intensity": 16, "ambientIntensity": 0, "quadraticAttenuation": 0.6, "range": 9,
      "tween": { "steps": [{ "to": { "intensity": 0, "range": 0.1 }, "seconds": 0.8, "ease": "inQuad" }] }
    }
  ]
}
