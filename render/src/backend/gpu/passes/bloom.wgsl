// A texel covers exactly four of the previous level, even where a side is odd. Stretching a level
// to fit would make a small light's glow pulse as it moves.

@group(2) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(1) var result: texture_storage_2d<rgba16float, write>;
// The weight of `source` in the result.
@group(2) @binding(2) var<uniform> share: f32;

// The weights are 1 3 3 1, across and down.
@compute @workgroup_size(8, 8)
fn downsample(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(result)) {
        textureStore(result, id.xy, vec4f(around(source, vec2f(id.xy) * 2.0 + 1.0, 0.75), 1.0));
    }
}

fn with_glow(at: vec2u) -> vec4f {
    let glow = around(source, (vec2f(at) + 0.5) / 2.0, 0.5);
    return vec4f(mix(textureLoad(picture, at, 0).rgb, glow, share), 1.0);
}

@compute @workgroup_size(8, 8)
fn upsample(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(result)) {
        textureStore(result, id.xy, with_glow(id.xy));
    }
}

@fragment
fn combine(pixel: Pixel) -> @location(0) vec4f {
    return with_glow(vec2u(pixel.position.xy));
}
