{
  "type": "Prize", "name": "Golden Acorn", "scale": [3, 3, 3], "eulerAngles": [0, 0, 0.3], "reach": 3, "sound": "win",
  "mesh": "Resources/models/acorn.glb", "material": { "metalness": 0.6, "roughness": 0.3, "emissive": [1, 0.7, 0.2], "emissiveIntensity": 0.7 },
  "children": [
    {
      "type": "ParticlesNut", "name": "Sparkles", "rate": 30, "lifetime": 2.5, "warmUp": 2.5, "shape": "sphere", "shapeSize": [1.8, 1.5, 1.8],
      "speed": 0.3, "blend": "additive", "brightness": 6, "size": [0, 0.1, 0], "color": [1, 0.8, 0.35]
    },
    { "type": "LightNut", "name": "Glow", "diffuseColor": [1, 0.75, 0.3], "intensity": 5, "ambientIntensity": 0, "quadraticAttenuation": 0.15, "range": 14 },
    { "type": "SoundNut", "name": "Hum", "sound": "hum", "autoplay": true, "looping": true }
  ]
}
