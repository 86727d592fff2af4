{
  "type": "Tower", "name": "Frost", "mesh": "Resources/tower.obj", "components": { "Works": { "kind": "Frost" } },
  "shot": "Resources/frost_shot.nut", "reload": 1.2,
  "children": [{ "type": "MeshNut", "name": "Head", "mesh": "Resources/frost.obj", "position": [0, 1.9, 0] }]
}
