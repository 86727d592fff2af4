// A point of a surface, ready to be lit. Colours are linear if LINEAR, and otherwise sRGB.
struct Surface {
    albedo: vec3f,
    opacity: f32,
    // In world axes, of length 1.
    normal: vec3f,
    roughness: f32,
    // The reflectance of a non-metal at normal incidence. Without LINEAR, the highlight's colour.
    specular: vec3f,
    metalness: f32,
    emissive: vec3f,
    // The share of ambient light that arrives.
    occlusion: f32,
}
