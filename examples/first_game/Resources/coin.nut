{
  "type": "Coin", "name": "Coin", "static": true, "trigger": true,
  "collisionShape": { "type": "sphere", "sphereRadius": 0.4 },
  "children": [
    {
      "type": "Spinner", "name": "Disc", "speed": 3, "scale": [0.7, 0.7, 0.15],
      "mesh": "builtin:sphere", "material": { "diffuse": [1, 0.8, 0.1] }
    }
  ]
}
