{ "version": 2, "type": "MeshNut", "name": "Token", "mesh": "builtin:cube", "yawPitchRoll": [0.5, 0.25, 0] }
