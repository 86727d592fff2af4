// The smoke lasts longest, so it is the root, and takes the rest with it.
{
  "type": "ParticlesNut", "name": "Blast", "oneShot": true, "destroyWhenFinished": true, "duration": 0.1,
  "burst": 8, "lifetime": 1, "lifetimeVariation": 0.4, "speed": 8, "speedVariation": 0.5, "spread": 1.5, "drag": 4, "gravity": [0, 3, 0],
  "size": [1, 2.4], "alpha": [0, 0.3, 0.1, 0], "color": [[1, 0.7, 0.35], [0.95, 0.85, 0.75]],
  "children": [
    {
      "type": "ParticlesNut", "name": "Fire", "oneShot": true, "burst": 40, "lifetime": 0.6, "lifetimeVariation": 0.6,
      "speed": 14, "speedVariation": 0.9, "spread": 1.4, "drag": 5, "gravity": [0, 6, 0], "stretch": 0.12,
      "brightness": 1.5, "size": [0.9, 1.2, 0], "sizeVariation": 0.5, "color": [[1, 1, 0.8], [1, 0.88, 0.25], [1, 0.6, 0], [0.75, 0.2, 0]]
    },
    {
      "type": "ParticlesNut", "name": "Sparks", "oneShot": true, "burst": 90, "lifetime": 1, "lifetimeVariation": 0.5,
      "speed": 18, "speedVariation": 0.6, "spread": 1.3, "drag": 1.5, "gravity": [0, -12, 0],
      "blend": "additive", "brightness": 3, "stretch": 0.05, "size": [0.1, 0], "color": [[1, 0.85, 0.3], [1, 0.5, 0]]
    },
    {
      "type": "LightNut", "name": "Flash", "position": [0, 1, 0], "diffuseColor": [1, 0.6, 0.25],
      "intensity": 8, "ambientIntensity": 0, "quadraticAttenuation": 0.6, "range": 9,
      "tween": { "steps": [{ "to": { "intensity": 0, "range": 0.1 }, "seconds": 0.8, "ease": "inQuad" }] }
    }
  ]
}
