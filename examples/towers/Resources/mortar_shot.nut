{
  "type": "Shot", "name": "Shot", "mesh": "builtin:sphere", "material": "Resources/mortar.mat", "scale": [0.6, 0.6, 0.6],
  "flight": 0.8, "arc": 5, "splash": 2.2, "hit": { "damage": 8, "chill": 0 }
}
