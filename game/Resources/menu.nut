{
  "type": "Nut", "name": "Menu",
  "children": [
    { "type": "CameraNut", "name": "Camera", "position": [0, 2.4, -8], "eulerAngles": [-0.04, 0, 0], "fov": 50, "isActive": true },
    {
      "type": "LightNut", "name": "Sun", "lightType": "directional", "eulerAngles": [-0.8, 0.55, 0],
      "diffuseColor": [1, 0.88, 0.7], "intensity": 0.65,
      "ambientColor": [0.85, 0.82, 1], "ambientIntensity": 0.55
    },
    { "type": "MeshNut", "name": "Mountains", "mesh": "Resources/mountains.obj", "material": "Resources/haze.mat" },
    { "type": "MeshNut", "name": "Meadow", "scale": [900, 1, 900], "mesh": "builtin:plane", "material": "Resources/grass.mat" },
    {
      "type": "MeshNut", "name": "Oak", "position": [6.5, 0, 5], "scale": [1.4, 1.4, 1.4],
      "mesh": "Resources/trunk.obj", "material": "Resources/wood.mat",
      "children": [{ "type": "MeshNut", "name": "Crown", "mesh": "Resources/oak.obj", "material": "Resources/rust.mat" }]
    },
    {
      "type": "MeshNut", "name": "Pine", "position": [-8, 0, 7], "scale": [1.3, 1.3, 1.3],
      "mesh": "Resources/trunk.obj", "material": "Resources/wood.mat",
      "children": [{ "type": "MeshNut", "name": "Crown", "mesh": "Resources/pine.obj", "material": "Resources/pine.mat" }]
    },
    {
      "type": "Prize", "name": "Golden Acorn", "position": [3.6, 1.5, -0.5], "eulerAngles": [-1.3, 0, 0], "scale": [7, 7, 7],
      "mesh": "Resources/bullet.obj", "material": "Resources/bullet.mat"
    },
    {
      "type": "MeshNut", "name": "Burr", "position": [-3.6, 1, -0.5], "eulerAngles": [0, 3.7, 0], "scale": [1.6, 1.6, 1.6],
      "mesh": "Resources/burr.obj", "material": "Resources/burr.mat",
      "children": [
        { "type": "MeshNut", "name": "Eyes", "mesh": "Resources/eyes.obj", "material": "Resources/white.mat" },
        { "type": "MeshNut", "name": "Pupils", "mesh": "Resources/pupils.obj", "material": "Resources/black.mat" }
      ]
    },
    { "type": "SoundNut", "name": "Music", "sound": "music", "autoplay": true, "looping": true, "spatial": false },
    {
      "type": "MainMenu", "name": "Main Menu", "anchor": "center", "menu": true, "padding": 32, "opacity": 0.75, "click": "click",
      "children": [
        { "type": "LabelNut", "name": "Title", "text": "Scurry", "textSize": 72, "color": [1, 0.8, 0.35] },
        { "type": "ButtonNut", "name": "Play" },
        { "type": "ButtonNut", "name": "Continue" },
        { "type": "ButtonNut", "name": "Music", "text": "Music: on" },
        { "type": "ButtonNut", "name": "Quit" }
      ]
    },
    {
      "type": "PanelNut", "name": "Help", "anchor": "bottom", "offset": [0, 24], "padding": 10, "opacity": 0.6,
      "children": [
        {
          "type": "LabelNut", "name": "Keys", "textSize": 18,
          "text": "WASD or the left stick walks. Space or the south button jumps. A click or the right trigger shoots. Escape or Start pauses."
        }
      ]
    }
  ]
}
