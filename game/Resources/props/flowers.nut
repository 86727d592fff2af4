{
  "type": "MeshNut", "name": "Flowers", "mesh": "Resources/models/flowers.glb", "material": "Resources/shaders/grass.mat",
  "castShadows": false, "visibleRange": [0, 45]
}
