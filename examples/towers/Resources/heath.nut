{
  "type": "Map", "name": "Map",
  "components": {
    "Siege": { "title": "The Heath" },
    "Road": { "corners": [[-30, 0, 12], [24, 0, 12], [24, 0, 0], [-22, 0, 0], [-22, 0, -12], [30, 0, -12]] }
  },
  "waves": [
    [{ "creep": "Resources/mite.nut", "count": 1500, "health": 80, "seconds": 16 }],
    [
      { "creep": "Resources/mite.nut", "count": 4000, "health": 130, "seconds": 20 },
      { "creep": "Resources/beetle.nut", "count": 20, "health": 1500, "seconds": 20 }
    ],
    [
      { "creep": "Resources/mite.nut", "count": 10000, "health": 300, "seconds": 22 },
      { "creep": "Resources/beetle.nut", "count": 30, "health": 2500, "seconds": 22 }
    ]
  ],
  "paving": { "mesh": "builtin:cube", "material": "Resources/chalk.mat" },
  "children": [
    { "type": "MeshNut", "name": "Burrow", "mesh": "Resources/burrow.obj", "position": [-30, 0, 12] },
    { "type": "MeshNut", "name": "Store", "mesh": "Resources/store.obj", "position": [30, 0, -12] },
    {
      "type": "MeshNut", "name": "Field", "mesh": "builtin:plane", "scale": [60, 1, 36],
      "material": { "diffuse": [0.66, 0.62, 0.36], "smoothness": 0 }
    },
    {
      "type": "MeshNut", "name": "Ground", "mesh": "builtin:plane", "position": [0, -0.05, 0], "scale": [300, 1, 300],
      "material": { "diffuse": [0.52, 0.42, 0.3], "smoothness": 0 }
    },
    { "prefab": "Resources/maples.nut" }
  ]
}
