// A custom pass that dims the corners. "Uniforms" in options.json sets the strength.

@group(2) @binding(0) var<uniform> vignette: f32;

fn effect(pixel: Pixel) -> vec3f {
    let out: vec2f = 2.0 * pixel.uv - 1.0;
    return textureLoad(picture, vec2u(pixel.position.xy), 0).rgb * (1.0 - 0.5 * vignette * dot(out, out));
}
