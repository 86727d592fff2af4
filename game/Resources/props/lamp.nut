{
  "type": "MeshNut", "name": "Lamp", "mesh": "Resources/models/post.glb",
  "children": [
    { "type": "MeshNut", "name": "Lantern", "position": [0.7, 2.2, 0], "mesh": "Resources/models/lantern.glb" },
    {
      "type": "LightNut", "name": "Light", "position": [0.7, 2.2, 0], "diffuseColor": [1, 0.65, 0.3],
      "intensity": 3, "ambientIntensity": 0, "quadraticAttenuation": 1, "range": 5
    }
  ]
}
