{
  "version": 1,
  "$game": {"elapsed":0.14,"frame":7,"steps":8,"unstepped":0.006666666666666668,"timeScale":1.0,"paused":false,"seating":{"slots":[[1,12]],"rows":[[1,1],[0,0],[0,0],[0,0],[0,0],[0,0],[0,0],[0,0],[0,0],[0,0],[0,1]],"components":{"MeshNut":[[6,6],[12,12]],"PhysicsNut":[[5,5],[8,8]]}}},
  "type": "Nut",
  "name": "Root",
  "children": [{
    "type": "Nut",
    "name": "Scene",
    "children": [{
      "type": "CameraNut",
      "name": "Eye",
      "position": [0.0, 1.0, -6.0],
      "fov": 50.0,
      "isActive": true
    }, {
      "type": "LightNut",
      "name": "Lamp",
      "eulerAngles": [-0.5, 0.25, 0.0],
      "lightType": "spot",
      "spotlightOuterAngle": 0.8
    }, {
      "type": "EnvironmentNut",
      "name": "Look",
      "bloom": {"strength": 0.1, "radius": 0.2},
      "toneMapping": "aces"
    }, {
      "prefab": "Resources/crate.nut",
      "position": [1.1000013, 2.0, 3.0],
      "$state": {"linearVelocity": [1.0, 0.0, 0.0], "angularVelocity": [0.0, 0.0, 0.0]},
      "overrides": {
        "Skin": {
          "scale": [1.0, 2.0, 1.0]
        }
      }
    }, {
      "type": "WorldNut",
      "name": "Clerk",
      "script": "./Resources/clerk.lua",
      "count": 6,
      "crate": "../Crate",
      "step": 3,
      "scriptState": {"notes": {"mass": 12, "nut": {"$nut": "../Crate"}, "place": [1, 2, 3]}}
    }, {
      "type": "CharacterNut",
      "name": "Walker",
      "position": [9.0, 0.0, 0.0],
      "stepHeight": 0.25,
      "gravityScale": 0.0,
      "components": {
        "PhysicsNut": {
          "collisionShape": {"type": "capsule", "capsuleRadius": 0.4, "capsuleHalfHeight": 0.49999997},
          "kinematic": true
        }
      }
    }, {
      "type": "SoundNut",
      "name": "Clock",
      "sound": "tick",
      "volume": 0.5
    }, {
      "type": "PanelNut",
      "name": "Panel",
      "anchor": "bottom",
      "children": [{
        "type": "LabelNut",
        "name": "Label",
        "text": "Nüsse"
      }]
    }, {
      "type": "MeshNut",
      "name": "Inline",
      "mesh": "builtin:sphere",
      "material": {"diffuse": [0.0, 1.0, 0.0], "metalness": 1.0}
    }]
  }]
}
