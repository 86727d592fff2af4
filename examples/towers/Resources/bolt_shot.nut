{
  "type": "Shot", "name": "Shot", "mesh": "builtin:sphere", "material": "Resources/bolt.mat", "scale": [0.3, 0.3, 0.3],
  "flight": 0.15, "arc": 0, "splash": 0.6, "hit": { "damage": 5, "chill": 0 }
}
