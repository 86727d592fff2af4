{
  "type": "Tower", "name": "Mortar", "mesh": "Resources/tower.obj", "components": { "Works": { "kind": "Mortar" } },
  "shot": "Resources/mortar_shot.nut", "reload": 1.5,
  "children": [{ "type": "MeshNut", "name": "Head", "mesh": "Resources/mortar.obj", "position": [0, 1.9, 0] }]
}
