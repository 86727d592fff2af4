{
  "type": "Enemy", "name": "Burr", "position": [0, 3, 0], "scale": [1.4, 1.4, 1.4],
  "collisionShape": "Resources/ball.shape", "scaleShape": true, "elasticity": 0.9,
  "speed": 2, "sight": 24, "shove": 10, "shards": 14, "stingSound": "sting", "burstSound": "pop",
  "children": [
    { "type": "MeshNut", "name": "Husk", "mesh": "Resources/burr.obj", "material": "Resources/burr.mat" },
    { "type": "MeshNut", "name": "Eyes", "mesh": "Resources/eyes.obj", "material": "Resources/white.mat" },
    { "type": "MeshNut", "name": "Pupils", "mesh": "Resources/pupils.obj", "material": "Resources/black.mat" }
  ]
}
