{
  "version": 2,
  "type": "Nut",
  "name": "Root",
  "children": [{
    "type": "Nut",
    "name": "Scene",
    "children": [{
      "type": "CameraNut",
      "name": "Eye",
      "position": [0.0, 1.0, -6.0],
      "eulerAngles": [0.0, 0.0, 0.0],
      "scale": [1.0, 1.0, 1.0],
      "fov": 70.0,
      "isActive": true,
      "near": 0.1,
      "far": 1000.0,
      "orthographicHeight": 0.0,
      "target": null,
      "viewport": [0.0, 0.0, 1.0, 1.0],
      "visibleLayers": 4294967295,
      "inFront": false
    }, {
      "type": "NavigationNut",
      "name": "Level",
      "position": [0.0, 0.0, 0.0],
      "eulerAngles": [0.0, 0.0, 0.0],
      "scale": [1.0, 1.0, 1.0],
      "map": "",
      "mesh": null,
      "radius": 0.4,
      "height": 1.8,
      "stepHeight": 0.3,
      "maxSlope": 0.7853982,
      "cellSize": 0.0,
      "mask": 4294967295,
      "children": [{
        "type": "PhysicsNut",
        "name": "Ground",
        "position": [0.0, 0.0, 0.0],
        "eulerAngles": [0.0, 0.0, 0.0],
        "scale": [1.0, 1.0, 1.0],
        "collisionShape": {"type": "triangleMesh", "points": [[-4.0, 0.0, -4.0], [0.0, 0.0, -4.0], [4.0, 0.0, -4.0], [-4.0, 0.0, 0.0], [0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [-4.0, 0.0, 4.0], [0.0, 0.0, 4.0], [4.0, 0.0, 4.0]], "triangles": [[0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2], [3, 6, 7], [3, 7, 4], [4, 7, 8], [4, 8, 5]]},
        "static": true,
        "kinematic": false,
        "elasticity": 0.2,
        "density": 1.0,
        "friction": 0.5,
        "gravityScale": 1.0,
        "linearDamping": 0.0,
        "angularDamping": 0.0,
        "lockRotation": [false, false, false],
        "trigger": false,
        "continuous": false,
        "canSleep": true,
        "layers": 1,
        "mask": 4294967295,
        "scaleShape": false
      }]
    }, {
      "type": "WorldNut",
      "name": "Walker",
      "position": [-1.6849046, 0.0, -0.031509515],
      "eulerAngles": [0.0, -1.670465, 0.0],
      "scale": [1.0, 1.0, 1.0],
      "$rotation": [0.0, 0.7414526, 0.0, 0.67100537],
      "components": {
        "NavigationAgent": {
          "target": "",
          "destination": [2.0, 0.0, 0.0],
          "speed": 2.0,
          "acceleration": 30.0,
          "turnSpeed": 10.0,
          "stopDistance": 0.2,
          "radius": 0.4,
          "avoids": true,
          "heightOffset": 0.0,
          "map": ""
        },
        "$route": {
          "status": "moving",
          "velocity": [1.9900744, 0.0, -0.19900747],
          "heading": [0.0, 0.0, -0.2],
          "order": ["", [2.0, 0.0, 0.0]],
          "mesh": 9854158278025582544,
          "at": {"polygon": 0, "point": [-1.6849046, 0.0, -0.031509515]},
          "plan": {"map": 17498697002029487757, "goal": [2.0, 0.0, 0.0], "reaches": true, "corridor": {"portals": [4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "len": 1, "last": 2, "ending": "goal"}},
          "crossing": null,
          "room": 0.4,
          "heldUp": 0.0,
          "pushing": "not",
          "stranded": 0.0,
          "urgency": 0
        }
      }
    }, {
      "type": "PhysicsNut",
      "name": "Drawer",
      "position": [0.16666667, 3.0, 0.0],
      "eulerAngles": [0.0, 0.0, 0.0],
      "scale": [1.0, 1.0, 1.0],
      "collisionShape": {"type": "cylinder", "cylinderRadius": 0.5, "cylinderHalfHeight": 0.5},
      "static": false,
      "kinematic": false,
      "elasticity": 0.2,
      "density": 1.0,
      "friction": 0.5,
      "gravityScale": 0.0,
      "linearDamping": 0.0,
      "angularDamping": 0.0,
      "lockRotation": [false, false, false],
      "trigger": false,
      "continuous": false,
      "canSleep": true,
      "layers": 1,
      "mask": 4294967295,
      "scaleShape": false,
      "children": [{
        "type": "JointNut",
        "name": "Rail",
        "position": [0.0, 0.0, 0.0],
        "eulerAngles": [0.0, 0.0, 0.0],
        "scale": [1.0, 1.0, 1.0],
        "jointType": "slider",
        "bodyA": "..",
        "bodyB": "",
        "axis": [1.0, 0.0, 0.0],
        "limits": null,
        "swingLimit": 3.1415927,
        "length": 0.0,
        "endOffset": [0.0, 0.0, 0.0],
        "stiffness": 100.0,
        "damping": 1.0,
        "motorForce": 0.0,
        "motorSpeed": 0.0,
        "motorTarget": null,
        "breakForce": 0.0,
        "breakTorque": 0.0,
        "collide": false,
        "broken": false,
        "components": {
          "$jointAnchors": {
            "setup": {"bodies": ["", ".."], "axis": [1.0, 0.0, 0.0], "endOffset": {"$none": true}},
            "frames": [{"position": [0.0, 3.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0]}, {"position": [0.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0]}],
            "distance": 0.0
          }
        }
      }]
    }, {
      "type": "WorldNut",
      "name": "Puppet",
      "position": [0.0, 0.0, 0.0],
      "eulerAngles": [0.0, 0.0, 0.0],
      "scale": [1.0, 1.0, 1.0],
      "stateMachine": "./Resources/puppet.animator",
      "components": {
        "$animated": {
          "model": "./Resources/puppet.gltf",
          "playback": {"layers": [{"name": "", "style": {"$none": true}, "weight": {"$none": true}, "nextStyle": {"$none": true}, "tracks": [{"motion": {"clip": "Slide", "blend": [], "clips": {}, "speed": 1.0, "speedParameter": "", "once": false, "release": false, "events": {}, "fade": {"$none": true}, "start": {"$none": true}, "inStep": false, "restart": false, "layer": ""}, "state": "Stand", "phase": 0.19999999552965164, "cycles": 0.19999999552965164, "rate": 1.0, "weight": 1.0, "fade": 0.0, "seek": {"$none": true}, "isNew": false, "hasEnded": false}, {"motion": {"clip": "", "blend": ["speed"], "clips": {"Far": [5.0], "Stride": [1.0]}, "speed": 1.0, "speedParameter": "", "once": false, "release": false, "events": {}, "fade": {"$none": true}, "start": {"$none": true}, "inStep": false, "restart": false, "layer": ""}, "state": "Move", "phase": 0.17999999597668648, "cycles": 0.17999999597668648, "rate": 1.0, "weight": 0.45, "fade": 0.4, "seek": {"$none": true}, "isNew": false, "hasEnded": false}], "hasMachine": true}, {"name": "Arms", "style": {"$none": true}, "weight": {"$none": true}, "nextStyle": {"$none": true}, "tracks": [{"motion": {"clip": "", "blend": [], "clips": {}, "speed": 1.0, "speedParameter": "", "once": false, "release": false, "events": {}, "fade": {"$none": true}, "start": {"$none": true}, "inStep": false, "restart": false, "layer": ""}, "state": "Free", "phase": 0.19999999552965164, "cycles": 0.19999999552965164, "rate": 1.0, "weight": 1.0, "fade": 0.2, "seek": {"$none": true}, "isNew": false, "hasEnded": false}, {"motion": {"clip": "Wave", "blend": [], "clips": {}, "speed": 1.0, "speedParameter": "", "once": false, "release": false, "events": {}, "fade": {"$none": true}, "start": {"$none": true}, "inStep": false, "restart": false, "layer": ""}, "state": "Wave", "phase": 0.17999999597668648, "cycles": 0.17999999597668648, "rate": 1.0, "weight": 0.9, "fade": 0.2, "seek": {"$none": true}, "isNew": false, "hasEnded": false}], "hasMachine": true}], "parameters": [["speed", 2.0], ["wave", 0.0]], "morphs": [], "ik": [], "followed": "", "isSettled": true},
          "limbs": []
        }
      },
      "children": [{
        "type": "MeshNut",
        "name": "Sword",
        "position": [4.72, 53.0, 0.121499985],
        "eulerAngles": [0.0, 0.0, 0.0],
        "scale": [1.0, 1.0, 1.0],
        "mesh": "./Resources/puppet.gltf#mesh/1",
        "material": null,
        "visible": true,
        "components": {
          "$movedNode": {
            "joint": "Sword",
            "depth": 1,
            "isCarried": true,
            "isDriven": true
          }
        }
      }, {
        "type": "MeshNut",
        "name": "Body",
        "position": [0.0, 0.0, 0.0],
        "eulerAngles": [0.0, 0.0, 0.0],
        "scale": [1.0, 1.0, 1.0],
        "mesh": "./Resources/puppet.gltf#mesh/0",
        "material": null,
        "visible": true,
        "components": {
          "$deformedNode": {
            "mesh": "Body",
            "depth": 1
          }
        }
      }, {
        "type": "MeshNut",
        "name": "Flag",
        "position": [0.0, -50.0, 0.0],
        "eulerAngles": [0.0, 0.0, 0.0],
        "scale": [1.0, 1.0, 1.0],
        "mesh": "./Resources/puppet.gltf#mesh/1",
        "material": null,
        "visible": true,
        "components": {
          "$movedNode": {
            "joint": "Flag",
            "depth": 1,
            "isCarried": false,
            "isDriven": true
          }
        }
      }, {
        "type": "WorldNut",
        "name": "Grip",
        "position": [4.72, 3.0, 0.121499985],
        "eulerAngles": [0.0, 0.0, 0.0],
        "scale": [1.0, 1.0, 1.0],
        "bone": "Hand",
        "components": {
          "$placedSocket": {
            "model": ".."
          }
        }
      }]
    }, {
      "type": "ParticlesNut",
      "name": "Smoke",
      "position": [0.0, 0.0, 0.0],
      "eulerAngles": [0.0, 0.0, 0.0],
      "scale": [1.0, 1.0, 1.0],
      "emitting": true,
      "rate": 20.0,
      "burst": 0,
      "duration": 1.0,
      "oneShot": false,
      "destroyWhenFinished": false,
      "warmUp": 0.0,
      "maxParticles": 100000,
      "lifetime": 1.0,
      "lifetimeVariation": 0.0,
      "shape": "point",
      "shapeSize": [1.0, 1.0, 1.0],
      "direction": [0.0, 1.0, 0.0],
      "spread": 0.3,
      "speed": 2.0,
      "speedVariation": 0.0,
      "gravity": [0.0, 0.0, 0.0],
      "drag": 0.0,
      "localSpace": false,
      "size": [0.2],
      "sizeVariation": 0.0,
      "color": [[1.0, 1.0, 1.0]],
      "alpha": [1.0],
      "spin": [0.0],
      "randomAngle": false,
      "blend": "unlit",
      "brightness": 1.0,
      "texture": null,
      "spriteSheet": [1.0, 1.0],
      "stretch": 0.0,
      "softness": 0.2,
      "mesh": null,
      "material": null,
      "components": {
        "$emitterClock": {
          "emission": {"age": 0.19999999552965164, "streamed": 3.999999910593033, "burst": 0},
          "cycle": 0.19999997,
          "remaining": 1.0,
          "isDoomed": false
        }
      }
    }, {
      "type": "WorldNut",
      "name": "Clerk",
      "position": [0.0, 1.1008, 0.0],
      "eulerAngles": [0.0, 0.0, 0.0],
      "scale": [1.0, 1.0, 1.0],
      "script": "./Resources/clerk.lua",
      "count": 2,
      "drawer": "../Drawer",
      "marks": {"$serial": 2, "list": {"$serial": 3, "$list": [1, 2, 3]}, "place": {"$vec3": [4, 5, 6]}},
      "puppet": "../Puppet",
      "seen": "Nüsse 12 true 255 5 3",
      "ticks": 5,
      "scriptState": {"$saved": {"serial": 9, "objects": [{"$serial": 1, "ring": {"$ref": 7}}, {"$serial": 7, "bytes": {"$serial": 8, "$buffer": "00ff"}, "next": {"$ref": 7}}]}},
      "components": {
        "$tweens": {
          "all": [{"name": "", "tracks": [{"property": "position", "target": "position", "start": 0.0, "seconds": 1.0, "ease": "linear", "goal": [0.0, 8.0, 0.0, 0.0], "isRelative": false, "from": [0.0, 0.16, 0.0, 0.0], "accumulates": false, "written": {"$none": true}, "isDone": false}], "length": 1.0, "elapsed": 0.11999999731779099, "rounds": 1, "firstFrame": 0}]
        }
      }
    }, {
      "type": "PanelNut",
      "name": "Panel",
      "visible": true,
      "anchor": "topLeft",
      "offset": [0.0, 0.0],
      "direction": "column",
      "align": "center",
      "spacing": 8.0,
      "padding": 0.0,
      "color": [0.06, 0.07, 0.09],
      "opacity": 0.0,
      "backdrop": 0.0,
      "layer": 0,
      "menu": false,
      "selected": 0,
      "children": [{
        "type": "SliderNut",
        "name": "Slider",
        "visible": true,
        "value": 0.25,
        "min": 0.0,
        "max": 1.0,
        "step": 0.0,
        "setting": "",
        "profile": "",
        "label": "",
        "labelShare": 0.45,
        "textSize": 20.0,
        "size": [400.0, 44.0],
        "enabled": true
      }]
    }]
  }, {
    "type": "MeshNut",
    "name": "Token",
    "position": [0.0, 0.0, 0.0],
    "eulerAngles": [0.28314322, 0.48309407, 0.13434331],
    "scale": [1.0, 1.0, 1.0],
    "mesh": "builtin:cube",
    "material": null,
    "visible": true,
    "$rotation": [-0.12079889, -0.24547364, -0.030845022, 0.96135265]
  }, {
    "type": "MeshNut",
    "name": "Token",
    "position": [0.0, 0.0, 0.0],
    "eulerAngles": [0.28314322, 0.48309407, 0.13434331],
    "scale": [1.0, 1.0, 1.0],
    "mesh": "builtin:cube",
    "material": null,
    "visible": true,
    "$rotation": [-0.12079889, -0.24547364, -0.030845022, 0.96135265]
  }]
}
