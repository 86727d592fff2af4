{
  "type": "Nut", "name": "Scene",
  "children": [
    {
      "type": "Hero", "name": "Main Player", "position": [0, 6.6, -21], "radius": 0.45, "height": 1.1, "stepHeight": 0.4, "layers": 2, "mask": 1, "pushForce": 60,
      "camera": "../Camera", "dust": "Dust", "acorn": "Resources/acorn.nut", "speed": 7, "jump": 8,
      "jumpSound": "jump", "throwSound": "shot", "stingSound": "sting",
      "children": [
        { "prefab": "Resources/models/squirrel.glb", "name": "Model", "position": [0, -0.55, 0], "scale": [1.4, 1.4, 1.4], "stateMachine": "Resources/models/squirrel.animator" },
        {
          "type": "ParticlesNut", "name": "Dust", "position": [0, -0.45, -0.3], "emitting": false, "rate": 20, "lifetime": 0.5, "speed": 1, "spread": 1.2,
          "size": [0.3, 0.8], "alpha": [0.35, 0], "color": [0.95, 0.82, 0.62]
        }
      ]
    },
    { "type": "ChaseCamera", "name": "Camera", "isActive": true, "fov": 55, "subject": "../Main Player", "offset": [1.3, 1.7, -5.4], "pitch": -0.1 },
    { "type": "Rewind", "name": "Rewind", "keepRunning": true, "shader": "Resources/shaders/rewind.wgsl" },
    { "prefab": "Resources/landscape.nut" },
    {
      "type": "NavigationNut", "name": "Walkable", "height": 1.4, "stepHeight": 0.5, "cellSize": 0.3,
      "children": [
        { "type": "PhysicsNut", "name": "Ground", "static": true, "collisionShape": { "type": "triangleMesh", "mesh": "Resources/models/land.glb#mesh/0" } },
        {
          "type": "PhysicsNut", "name": "Wall", "position": [0, 6, 0], "static": true,
          "collisionShape": { "type": "compound", "shapes": [
            { "type": "box", "boxHalfDimensions": [1, 4, 1.1], "position": [-3.5, 3, 0] },
            { "type": "box", "boxHalfDimensions": [1, 4, 1.1], "position": [3.5, 3, 0] },
            { "type": "box", "boxHalfDimensions": [5, 3, 0.7], "position": [-9.5, 1.6, 0] },
            { "type": "box", "boxHalfDimensions": [5, 3, 0.7], "position": [9.5, 1.6, 0] }
          ] },
          "children": [{ "type": "MeshNut", "name": "Mesh", "mesh": "Resources/models/wall.glb" }]
        },
        { "prefab": "Resources/scenery/glade.nut" }
      ]
    },
    { "type": "PhysicsNut", "name": "Hills", "static": true, "collisionShape": { "type": "triangleMesh", "mesh": "Resources/models/land.glb#mesh/3" } },
    {
      "type": "Gate", "name": "Gate", "position": [0, 6, 0], "hinges": ["Left Door/Hinge", "Right Door/Hinge"], "swing": -1.5, "sound": "door",
      "children": [
        {
          "type": "AirlockNut", "name": "Airlock", "position": [0, 2, -7], "collisionShape": { "type": "box", "boxHalfDimensions": [16, 3, 7] },
          "scene": "Resources/valley.nut", "visitor": "/Scene/Main Player"
        },
        { "prefab": "Resources/props/door.nut", "name": "Left Door", "position": [-1.19, 2.05, 0.6] },
        // The same door upside down, so that it swings the other way.
        { "prefab": "Resources/props/door.nut", "name": "Right Door", "position": [1.19, 2.05, 0.6], "eulerAngles": [0, 0, 3.1415927] },
        { "prefab": "Resources/props/lamp.nut", "position": [-3.9, 0, -3] },
        { "prefab": "Resources/props/lamp.nut", "position": [3.9, 0, -3], "yawPitchRoll": [3.14, 0, 0] }
      ]
    },
    {
      "type": "Nut", "name": "Crates",
      "children": [
        { "prefab": "Resources/props/crate.nut", "position": [-5.6, 6.5, -6] },
        { "prefab": "Resources/props/crate.nut", "position": [-4.4, 6.5, -5.8], "yawPitchRoll": [0.2, 0, 0] },
        { "prefab": "Resources/props/crate.nut", "position": [-5, 7.5, -5.9], "yawPitchRoll": [-0.3, 0, 0] }
      ]
    },
    { "type": "SoundNut", "name": "Music", "sound": "music", "autoplay": true, "looping": true, "spatial": false },
    {
      "type": "Hud", "name": "Hud", "offset": [20, 20], "align": "start", "padding": 12, "spacing": 6, "opacity": 0.6,
      "children": [
        { "type": "BarNut", "name": "Health", "size": [240, 14], "color": [1, 0.7, 0.2] },
        { "type": "LabelNut", "name": "Score", "textSize": 24 },
        { "type": "LabelNut", "name": "Goal", "text": "Reach the golden acorn. R rewinds time.", "textSize": 14 }
      ]
    },
    { "type": "PanelNut", "name": "Crosshair", "anchor": "center", "children": [{ "type": "LabelNut", "name": "Mark", "text": "+", "textSize": 26 }] },
    {
      "type": "PauseMenu", "name": "Pause Menu", "anchor": "center", "menu": true, "backdrop": 0.5, "layer": 1, "visible": false,
      "opacity": 1, "padding": 24, "click": "click",
      "children": [
        { "type": "LabelNut", "name": "Title", "text": "Paused", "textSize": 48 },
        { "type": "ButtonNut", "name": "Resume" },
        { "type": "ButtonNut", "name": "Save" },
        { "type": "ButtonNut", "name": "Restart" },
        { "type": "ButtonNut", "name": "Settings" },
        { "type": "ButtonNut", "name": "Main Menu" }
      ]
    },
    { "prefab": "Resources/settings.nut" }
  ]
}
