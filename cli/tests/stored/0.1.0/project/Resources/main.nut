{
  "version": 1, "type": "Nut", "name": "Scene",
  "children": [
    { "type": "CameraNut", "name": "Eye", "position": [0, 1, -6], "fov": 50, "isActive": true },
    { "type": "LightNut", "name": "Lamp", "lightType": "spot", "eulerAngles": [-0.5, 0.25, 0], "spotlightOuterAngle": 0.8 },
    { "type": "EnvironmentNut", "name": "Look", "toneMapping": "aces", "bloom": { "strength": 0.1 } },
    { "prefab": "Resources/crate.nut", "name": "Crate", "position": [1, 2, 3], "overrides": { "Skin": { "scale": [1, 2, 1] } } },
    { "type": "WorldNut", "name": "Clerk", "script": "Resources/clerk.lua", "crate": "../Crate", "step": 3 },
    { "type": "CharacterNut", "name": "Walker", "position": [9, 0, 0], "gravityScale": 0, "stepHeight": 0.25 },
    { "type": "SoundNut", "name": "Clock", "sound": "tick", "volume": 0.5 },
    { "type": "PanelNut", "name": "Panel", "anchor": "bottom", "children": [{ "type": "LabelNut", "name": "Label", "text": "Nüsse" }] },
    { "type": "MeshNut", "name": "Inline", "mesh": "builtin:sphere", "material": { "diffuse": [0, 1, 0], "metalness": 1 } }
  ]
}
