// A point of a surface, ready to be lit. Colours are light if LINEAR, and else screen colours.
struct Surface {
    albedo: vec3f,
    opacity: f32,
    // In world axes, of length 1.
    normal: vec3f,
    roughness: f32,
    // What it reflects head-on unless it is metal. Without LINEAR, the colour of its highlight.
    specular: vec3f,
    metalness: f32,
    emissive: vec3f,
    // The share of ambient light that arrives.
    occlusion: f32,
}
