{
  "type": "Nut",
  "name": "Scene",
  "children": [
    {
      "type": "Switchboard",
      "name": "Look",
      "passes": [
        "shadows", "geometry", "ambientOcclusion", "atmosphere", "lighting", "Resources/clouds.wgsl",
        "transparent", "exposure", "bloom", "blur", "lensFlare", "Resources/vignette.wgsl", "toneMapping", "fxaa"
      ]
    },
    {"type": "LightNut", "name": "Sun", "lightType": "directional", "intensity": 8, "ambientIntensity": 0, "castShadows": true},
    {
      "type": "Visitor", "name": "Eye", "isActive": true, "fov": 45, "far": 4000,
      "position": [-3.0, 2.3, -24], "eulerAngles": [0.03, 0.12, 0]
    },
    {
      "type": "LightNut", "name": "Spot", "lightType": "spot", "position": [0, 6.4, -1.6], "eulerAngles": [-1.15, 0, 0],
      "diffuseColor": [1, 0.8, 0.55], "intensity": 30, "ambientIntensity": 0, "quadraticAttenuation": 1, "range": 12,
      "spotlightInnerAngle": 0.4, "spotlightOuterAngle": 0.8, "castShadows": true
    }
  ]
}
