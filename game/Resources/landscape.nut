// What can be seen from everywhere, in the game and behind the title. The levels add the bodies.
{
  "type": "Nut", "name": "Landscape",
  "children": [
    {
      "type": "LightNut", "name": "Sun", "lightType": "directional", "yawPitchRoll": [-1.953, -0.49, 0],
      "diffuseColor": [1, 0.86, 0.66], "intensity": 2.3, "castShadows": true
    },
    { "type": "MeshNut", "name": "Land", "mesh": "Resources/models/land.glb" },
    { "type": "MeshNut", "name": "Mountains", "mesh": "Resources/models/mountains.glb", "castShadows": false },
    {
      "type": "MeshNut", "name": "River", "position": [0, -0.5, 37], "scale": [76, 1, 16], "mesh": "builtin:plane", "castShadows": false,
      "material": { "diffuse": [0.1, 0.5, 0.6], "roughness": 0.15, "shader": "Resources/shaders/water.wgsl" }
    },
    {
      "type": "MeshNut", "name": "Great Oak", "position": [5, 7.3, 77], "scale": [4.6, 3.7, 4.6],
      "mesh": "Resources/models/great_oak.glb", "material": "Resources/shaders/leaves.mat"
    },
    { "prefab": "Resources/scenery/woods.nut" },
    {
      "type": "ParticlesNut", "name": "Falling Leaves", "position": [-6, 14, 10], "shape": "box", "shapeSize": [50, 4, 80],
      "rate": 35, "lifetime": 12, "warmUp": 12, "direction": [1, -1.2, 0], "speed": 1.6, "speedVariation": 0.4,
      "mesh": "Resources/models/leaf.glb", "material": { "diffuse": [1, 0.5, 0.12], "roughness": 1 }, "castShadows": false,
      "size": [0, 0.25, 0.25, 0.25, 0.25, 0.25], "spin": 3, "randomAngle": true
    }
  ]
}
