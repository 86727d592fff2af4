{
  "type": "Nut", "name": "Scene",
  "children": [
    {
      "type": "Player", "name": "Main Player", "position": [0, 1, -10],
      "collisionShape": "Resources/player.shape", "density": 2, "elasticity": 0, "speed": 6,
      "jumpSound": "jump", "shotSound": "shot",
      "children": [
        {
          "type": "CameraNut", "name": "Camera", "position": [0, 0.6, 0], "fov": 65, "isActive": true,
          "children": [
            {
              "type": "MeshNut", "name": "Sight", "position": [0, 0, 0.2], "scale": [0.003, 0.003, 0.003],
              "mesh": "builtin:sphere", "material": "Resources/black.mat"
            }
          ]
        }
      ]
    },
    {
      "type": "Nut", "name": "Sky",
      "children": [
        {
          "type": "LightNut", "name": "Sun", "lightType": "directional", "eulerAngles": [-0.8, 0.55, 0],
          "diffuseColor": [1, 0.88, 0.7], "intensity": 0.65,
          "ambientColor": [0.85, 0.82, 1], "ambientIntensity": 0.55
        },
        { "type": "MeshNut", "name": "Mountains", "mesh": "Resources/mountains.obj", "material": "Resources/haze.mat" },
        {
          "type": "MeshNut", "name": "Lake", "position": [0, -40, 0], "scale": [900, 1, 900],
          "mesh": "builtin:plane", "material": "Resources/teal.mat"
        }
      ]
    },
    {
      "type": "Nut", "name": "Arena",
      "children": [
        {
          "type": "PhysicsNut", "name": "Floor", "position": [0, -1, 0], "scale": [30, 2, 30],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/sand.mat" }]
        },
        {
          "type": "MeshNut", "name": "Tiles", "position": [0, 0.01, 0],
          "mesh": "Resources/tiles.obj", "material": "Resources/clay.mat"
        },
        {
          "type": "PhysicsNut", "name": "West Hedge", "position": [-15, 0.4, 0], "scale": [1, 0.8, 30],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/grass.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "East Hedge", "position": [15, 0.4, 0], "scale": [1, 0.8, 30],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/grass.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "South Hedge", "position": [0, 0.4, -15], "scale": [31, 0.8, 1],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/grass.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "West Wall", "position": [-9.25, 2, 15.5], "scale": [12.5, 4, 1],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/stone.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "East Wall", "position": [9.25, 2, 15.5], "scale": [12.5, 4, 1],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/stone.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "Old Oak", "position": [-9, 0, 9], "scale": [1.6, 1.6, 1.6],
          "collisionShape": "Resources/trunk.shape", "scaleShape": true, "static": true,
          "children": [
            { "type": "MeshNut", "name": "Trunk", "mesh": "Resources/trunk.obj", "material": "Resources/wood.mat" },
            { "type": "MeshNut", "name": "Crown", "mesh": "Resources/oak.obj", "material": "Resources/amber.mat" }
          ]
        },
        {
          "type": "PhysicsNut", "name": "Young Oak", "position": [11, 0, 3], "scale": [1.2, 1.2, 1.2],
          "collisionShape": "Resources/trunk.shape", "scaleShape": true, "static": true,
          "children": [
            { "type": "MeshNut", "name": "Trunk", "mesh": "Resources/trunk.obj", "material": "Resources/wood.mat" },
            { "type": "MeshNut", "name": "Crown", "mesh": "Resources/oak.obj", "material": "Resources/rust.mat" }
          ]
        },
        {
          "type": "PhysicsNut", "name": "Tall Pine", "position": [8, 0, 12], "scale": [1.5, 1.5, 1.5],
          "collisionShape": "Resources/trunk.shape", "scaleShape": true, "static": true,
          "children": [
            { "type": "MeshNut", "name": "Trunk", "mesh": "Resources/trunk.obj", "material": "Resources/wood.mat" },
            { "type": "MeshNut", "name": "Crown", "mesh": "Resources/pine.obj", "material": "Resources/pine.mat" }
          ]
        },
        {
          "type": "PhysicsNut", "name": "Small Pine", "position": [-12, 0, 1], "scale": [1.1, 1.1, 1.1],
          "collisionShape": "Resources/trunk.shape", "scaleShape": true, "static": true,
          "children": [
            { "type": "MeshNut", "name": "Trunk", "mesh": "Resources/trunk.obj", "material": "Resources/wood.mat" },
            { "type": "MeshNut", "name": "Crown", "mesh": "Resources/pine.obj", "material": "Resources/pine.mat" }
          ]
        },
        {
          "type": "PhysicsNut", "name": "Back Pine", "position": [11, 0, -11], "scale": [1.3, 1.3, 1.3],
          "collisionShape": "Resources/trunk.shape", "scaleShape": true, "static": true,
          "children": [
            { "type": "MeshNut", "name": "Trunk", "mesh": "Resources/trunk.obj", "material": "Resources/wood.mat" },
            { "type": "MeshNut", "name": "Crown", "mesh": "Resources/pine.obj", "material": "Resources/pine.mat" }
          ]
        },
        {
          "type": "PhysicsNut", "name": "Crate 1", "position": [-6.6, 0.6, 2], "scale": [1.2, 1.2, 1.2],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "density": 0.3,
          "components": { "Surface": { "material": "wood" } },
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/wood.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "Crate 2", "position": [-5.2, 0.6, 2.2], "eulerAngles": [0, 0.2, 0], "scale": [1.2, 1.2, 1.2],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "density": 0.3,
          "components": { "Surface": { "material": "wood" } },
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/wood.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "Crate 3", "position": [-5.9, 1.8, 2.1], "eulerAngles": [0, -0.3, 0], "scale": [1.2, 1.2, 1.2],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "density": 0.3,
          "components": { "Surface": { "material": "wood" } },
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/wood.mat" }]
        }
      ]
    },
    {
      "type": "Nut", "name": "Nests",
      "children": [
        {
          "type": "Nest", "name": "Middle", "position": [0, 0, 8],
          "scene": "Resources/burr.nut", "brood": 2, "interval": 7, "wait": 0
        },
        {
          "type": "Nest", "name": "West", "position": [-6, 0, 11],
          "scene": "Resources/burr.nut", "brood": 2, "interval": 7, "wait": 0
        },
        {
          "type": "Nest", "name": "East", "position": [7, 0, 8],
          "scene": "Resources/burr.nut", "brood": 2, "interval": 7, "wait": 0
        }
      ]
    },
    {
      "type": "WorldNut", "name": "Gate", "position": [0, 0, 19],
      "children": [
        {
          "type": "AirlockNut", "name": "Airlock", "position": [0, 2, -1.5],
          "collisionShape": {"type": "box", "boxHalfDimensions": [2, 2, 2]},
          "scene": "Resources/forest.nut", "visitor": "/Scene/Main Player"
        },
        {
          "type": "Door", "name": "Door", "position": [0, 2, 3.5], "scale": [4, 4, 0.4],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "kinematic": true,
          "airlock": "../Airlock", "openPosition": [0, -2.01, 3.5], "sound": "door",
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/teal.mat" }]
        },
        {
          "type": "LightNut", "name": "Red Light", "lightType": "spot", "position": [0, 4.6, -5], "eulerAngles": [-1.3, 0, 0],
          "diffuseColor": [1, 0, 0], "intensity": 6, "spotlightInnerAngle": 0.5, "spotlightOuterAngle": 0.7,
          "ambientColor": [1, 0, 0], "ambientIntensity": 1, "quadraticAttenuation": 0.2,
          "children": [
            {
              "type": "MeshNut", "name": "Bulb", "scale": [0.7, 0.7, 0.7],
              "mesh": "builtin:sphere", "material": "Resources/red.mat"
            },
            { "type": "SoundNut", "name": "Hum", "sound": "hum", "autoplay": true, "looping": true }
          ]
        },
        {
          "type": "PhysicsNut", "name": "Floor", "position": [0, -1, 0], "scale": [6, 2, 8],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/slate.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "West Side", "position": [-2.5, 2, 0], "scale": [1, 4, 8],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/slate.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "East Side", "position": [2.5, 2, 0], "scale": [1, 4, 8],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/slate.mat" }]
        },
        {
          "type": "PhysicsNut", "name": "Roof", "position": [0, 4.6, 0], "scale": [7, 1.2, 9],
          "collisionShape": "Resources/block.shape", "scaleShape": true, "static": true,
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": "Resources/slate.mat" }]
        }
      ]
    },
    { "type": "SoundNut", "name": "Music", "sound": "music", "autoplay": true, "looping": true, "spatial": false },
    {
      "type": "Hud", "name": "Hud", "offset": [20, 20], "align": "start", "padding": 12, "opacity": 0.5,
      "children": [
        { "type": "BarNut", "name": "Health", "size": [260, 16] },
        { "type": "LabelNut", "name": "Score", "textSize": 24 },
        { "type": "LabelNut", "name": "Goal", "text": "Find the golden acorn, past the red light", "textSize": 14 }
      ]
    },
    {
      "type": "PauseMenu", "name": "Pause Menu", "anchor": "center", "menu": true, "backdrop": 0.5, "layer": 1, "visible": false,
      "click": "click",
      "children": [
        { "type": "LabelNut", "name": "Title", "text": "Paused", "textSize": 48 },
        { "type": "ButtonNut", "name": "Resume" },
        { "type": "ButtonNut", "name": "Save" },
        { "type": "ButtonNut", "name": "Restart" },
        { "type": "ButtonNut", "name": "Main Menu" }
      ]
    }
  ]
}
