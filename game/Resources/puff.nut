{
  "type": "ParticlesNut", "name": "Puff", "oneShot": true, "destroyWhenFinished": true, "duration": 0.1,
  "burst": 14, "lifetime": 0.6, "lifetimeVariation": 0.4, "speed": 4, "spread": 3.14, "drag": 4, "gravity": [0, 3, 0],
  "brightness": 1.5, "size": [0.9, 0], "color": [[0.6, 0.3, 0.95], [1, 0.6, 0.95]],
  "children": [{ "type": "SoundNut", "name": "Pop", "sound": "pop", "autoplay": true, "volume": 0.4 }]
}
