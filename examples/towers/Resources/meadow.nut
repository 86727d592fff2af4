{
  "type": "Map", "name": "Map", "next": "Resources/heath.nut",
  "components": {
    "Siege": { "title": "The Meadow" },
    "Road": { "corners": [[-30, 0, 12], [-14, 0, 12], [-14, 0, -10], [0, 0, -10], [0, 0, 10], [14, 0, 10], [14, 0, -8], [30, 0, -8]] }
  },
  "waves": [
    [{ "creep": "Resources/mite.nut", "count": 40, "health": 4, "seconds": 8 }],
    [{ "creep": "Resources/mite.nut", "count": 250, "health": 6, "seconds": 14 }],
    [
      { "creep": "Resources/mite.nut", "count": 800, "health": 12, "seconds": 16 },
      { "creep": "Resources/beetle.nut", "count": 6, "health": 150, "seconds": 16 }
    ],
    [
      { "creep": "Resources/mite.nut", "count": 2000, "health": 30, "seconds": 18 },
      { "creep": "Resources/beetle.nut", "count": 12, "health": 350, "seconds": 18 }
    ]
  ],
  "paving": { "mesh": "builtin:cube", "material": "Resources/sand.mat" },
  "children": [
    { "type": "MeshNut", "name": "Burrow", "mesh": "Resources/burrow.obj", "position": [-30, 0, 12] },
    { "type": "MeshNut", "name": "Store", "mesh": "Resources/store.obj", "position": [30, 0, -8] },
    {
      "type": "MeshNut", "name": "Field", "mesh": "builtin:plane", "scale": [60, 1, 36],
      "material": { "diffuse": [0.47, 0.7, 0.36], "smoothness": 0 }
    },
    {
      "type": "MeshNut", "name": "Ground", "mesh": "builtin:plane", "position": [0, -0.05, 0], "scale": [300, 1, 300],
      "material": { "diffuse": [0.33, 0.56, 0.32], "smoothness": 0 }
    },
    { "prefab": "Resources/pines.nut" }
  ]
}
