// The level that the gate's airlock streams in.
{
  "type": "Nut", "name": "Valley",
  "children": [
    {
      "type": "NavigationNut", "name": "Walkable", "height": 1.4, "stepHeight": 0.5, "cellSize": 0.3,
      "children": [
        { "type": "PhysicsNut", "name": "Ground", "static": true, "collisionShape": { "type": "triangleMesh", "mesh": "Resources/models/land.glb#mesh/1" } },
        { "type": "PhysicsNut", "name": "Great Oak", "position": [5, 10, 77], "static": true, "collisionShape": { "type": "cylinder", "cylinderRadius": 2, "cylinderHalfHeight": 5 } },
        { "prefab": "Resources/scenery/meadow.nut" }
      ]
    },
    // The riverbed is no part of the navmesh. So the hero can wade, and burrs must find a bridge.
    { "type": "PhysicsNut", "name": "Riverbed", "static": true, "collisionShape": { "type": "triangleMesh", "mesh": "Resources/models/land.glb#mesh/2" } },
    { "prefab": "Resources/props/golden_acorn.nut", "position": [5, 9.6, 69] },
    {
      "type": "Nut", "name": "Lamps",
      "children": [
        { "prefab": "Resources/props/lamp.nut", "position": [-11.8, 0.5, 27] },
        { "prefab": "Resources/props/lamp.nut", "position": [16.8, 0, 31], "yawPitchRoll": [3.14, 0, 0] }
      ]
    },
    {
      "type": "Nut", "name": "Nests",
      "children": [
        { "type": "Nest", "name": "West", "position": [-19, 0.1, 52], "scene": "Resources/burr.nut", "brood": 60, "swarmRadius": 7, "interval": 2 },
        { "type": "Nest", "name": "Ford", "position": [-4, 0.7, 53], "scene": "Resources/burr.nut", "brood": 60, "swarmRadius": 7, "interval": 2 },
        { "type": "Nest", "name": "East", "position": [22, 0.9, 54], "scene": "Resources/burr.nut", "brood": 60, "swarmRadius": 7, "interval": 2 },
        { "type": "Nest", "name": "Slope", "position": [11, 2.6, 58], "scene": "Resources/burr.nut", "brood": 60, "swarmRadius": 7, "interval": 2 },
        { "type": "Nest", "name": "Far West", "position": [-12, 3.2, 66], "scene": "Resources/burr.nut", "brood": 60, "swarmRadius": 7, "interval": 2 },
        { "type": "Nest", "name": "Far East", "position": [18, 3.7, 64], "scene": "Resources/burr.nut", "brood": 60, "swarmRadius": 7, "interval": 2 }
      ]
    },
    {
      "type": "Nut", "name": "Thorns",
      "children": [
        { "prefab": "Resources/props/thorns.nut", "position": [-19, 0.1, 52] },
        { "prefab": "Resources/props/thorns.nut", "position": [-4, 0.7, 53] },
        { "prefab": "Resources/props/thorns.nut", "position": [22, 0.9, 54] },
        { "prefab": "Resources/props/thorns.nut", "position": [11, 2.6, 58] },
        { "prefab": "Resources/props/thorns.nut", "position": [-12, 3.2, 66] },
        { "prefab": "Resources/props/thorns.nut", "position": [18, 3.7, 64] }
      ]
    }
  ]
}
