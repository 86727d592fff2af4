{
  "type": "Burr", "name": "Burr", "puff": "Resources/puff.nut",
  "components": { "NavigationAgent": { "speed": 4.2, "radius": 0.75, "stopDistance": 0.1 } },
  "children": [{ "prefab": "Resources/models/burr.glb", "name": "Model" }]
}
