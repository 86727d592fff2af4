{
  "version": 2, "type": "Nut", "name": "Scene",
  "children": [
    { "type": "CameraNut", "name": "Eye", "position": [0, 1, -6], "isActive": true },
    {
      "type": "NavigationNut", "name": "Level",
      "children": [{
        "type": "PhysicsNut", "name": "Ground", "static": true,
        "collisionShape": { "type": "heightField", "cellSize": 4, "heights": [[0, 0, 0], [0, 0, 0], [0, 0, 0]] }
      }]
    },
    { "type": "WorldNut", "name": "Walker", "position": [-2, 0, 0], "components": { "NavigationAgent": { "destination": [2, 0, 0], "speed": 2 } } },
    {
      "type": "PhysicsNut", "name": "Drawer", "position": [0, 3, 0], "gravityScale": 0,
      "collisionShape": { "type": "cylinder" },
      "children": [{ "type": "JointNut", "name": "Rail", "jointType": "slider", "axis": [1, 0, 0], "bodyA": ".." }]
    },
    {
      "prefab": "Resources/puppet.gltf", "name": "Puppet", "stateMachine": "Resources/puppet.animator",
      "children": [{ "type": "WorldNut", "name": "Grip", "bone": "Hand" }]
    },
    { "type": "ParticlesNut", "name": "Smoke", "rate": 20 },
    {
      "type": "WorldNut", "name": "Clerk", "script": "Resources/clerk.lua", "drawer": "../Drawer", "puppet": "../Puppet",
      "marks": { "list": [1, 2, 3], "place": { "$vec3": [4, 5, 6] } }
    },
    { "type": "PanelNut", "name": "Panel", "children": [{ "type": "SliderNut", "name": "Slider", "value": 0.25 }] }
  ]
}
