// A custom pass that reads depth, and paints clouds where nothing else is drawn. The pass comes
// before `transparent`, so the lake reflects the clouds too.

struct Inputs {
    time: f32,
    to_sun: vec3f,
    cloud_color: vec3f,
}

@group(2) @binding(0) var<uniform> inputs: Inputs;

fn lattice(point: vec2f) -> f32 {
    let bits: vec2u = bitcast<vec2u>(vec2i(point)) * vec2u(0x9e3779b1u, 0x85ebca77u);
    let mixed: u32 = (bits.x ^ bits.y) * 0x2c1b3c6du;
    return f32(((mixed ^ (mixed >> 15u)) * 0x297a2d39u) >> 8u) / 16777216.0;
}

fn density(position: vec2f) -> f32 {
    var sum: f32 = 0.0;
    var at: vec2f = position;
    for (var weight: f32 = 0.5; weight > 0.015; weight *= 0.55) {
        let cell: vec2f = floor(at);
        let blend: vec2f = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
        let near: f32 = mix(lattice(cell), lattice(cell + vec2f(1.0, 0.0)), blend.x);
        let far: f32 = mix(lattice(cell + vec2f(0.0, 1.0)), lattice(cell + 1.0), blend.x);
        sum += weight * mix(near, far, blend.y);
        at = mat2x2f(1.7, 1.2, -1.2, 1.7) * at;
    }
    return sum;
}

fn effect(pixel: Pixel) -> vec3f {
    let at: vec2u = vec2u(pixel.position.xy);
    let background: vec3f = textureLoad(picture, at, 0).rgb;
    let direction: vec3f = sight(offset_from_view(view_position(pixel.uv, 1.0)));
    if textureLoad(depth_map, at, 0) > 0.0 || direction.y <= 0.0 {
        return background;
    }
    let position: vec2f = direction.xz / (direction.y + 0.08) * vec2f(0.9, 1.5) + vec2f(0.01 * inputs.time + 3.0, 9.0);
    let here: f32 = density(position);
    let cover: f32 = smoothstep(0.53, 0.78, here) * smoothstep(0.06, 0.18, direction.y);
    // A cloud is lit where it thins toward the sun.
    let lit: f32 = saturate(0.45 + 5.0 * (here - density(position + 0.2 * inputs.to_sun.xz)));
    return mix(background, 0.45 * background + inputs.cloud_color * lit * luminance(background), cover);
}
