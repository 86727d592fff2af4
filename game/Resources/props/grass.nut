{
  "type": "MeshNut", "name": "Grass", "mesh": "Resources/models/grass.glb", "material": "Resources/shaders/grass.mat",
  "castShadows": false, "visibleRange": [0, 45]
}
