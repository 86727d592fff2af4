{
  "type": "Tower", "name": "Bolt", "mesh": "Resources/tower.obj", "components": { "Works": { "kind": "Bolt" } },
  "shot": "Resources/bolt_shot.nut", "reload": 0.3,
  "children": [{ "type": "MeshNut", "name": "Head", "mesh": "Resources/bolt.obj", "position": [0, 1.9, 0] }]
}
