{ "type": "MeshNut", "name": "Toadstool", "mesh": "Resources/models/toadstool.glb", "visibleRange": [0, 60] }
