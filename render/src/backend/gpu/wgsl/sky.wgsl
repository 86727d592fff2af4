// What shading asks of the sky. These are called only if HAS_SKY, and read what the pass that writes
// the sky has put in the frame's channels.

struct Sky {
    // The share of the sun's light that comes through the air.
    sunlight: vec4f,
    // The ambient light on a surface that faces down, and on one that faces up.
    ambient: array<vec4f, 2>,
}

@group(1) @binding(8) var<uniform> sky: Sky;
@group(1) @binding(9) var sky_view: texture_2d<f32>;
@group(1) @binding(10) var sky_transmittance: texture_2d<f32>;
@group(1) @binding(11) var sky_aerial: texture_3d<f32>;

// Multiplies the first directional light.
fn sky_sunlight() -> vec3f {
    return sky.sunlight.rgb;
}

// What a white matte surface that faces this way shows under the sky alone.
fn sky_ambient(normal: vec3f) -> vec3f {
    return mix(sky.ambient[0].rgb, sky.ambient[1].rgb, 0.5 + 0.5 * normal.y);
}

// What a mirror of this roughness shows of the sky, without the sun.
fn sky_reflection(direction: vec3f, roughness: f32) -> vec3f {
    return sky_ambient(direction);
}

// What is seen where nothing is drawn.
fn sky_background(direction: vec3f) -> vec3f {
    return sky_ambient(direction);
}

// The light from an offset, as it reaches the eye.
fn sky_fog(light: vec3f, offset: vec3f) -> vec3f {
    return light;
}
