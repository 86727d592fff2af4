{
  "type": "Shot", "name": "Shot", "mesh": "builtin:sphere", "material": "Resources/frost.mat", "scale": [0.5, 0.5, 0.5],
  "flight": 0.35, "arc": 1, "splash": 2.6, "hit": { "damage": 1, "chill": 2.5 }
}
