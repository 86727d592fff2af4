struct Kernel {
    // One texel along the blur, in uv.
    stride: vec2f,
    count: u32,
    // The sum of all weights. The middle texel's is 1.
    total: f32,
    // A distance in texels, and the weight of the sample that far to either side.
    taps: array<vec4f, 48>,
}

@group(2) @binding(0) var<uniform> kernel: Kernel;

@fragment
fn blur(pixel: Pixel) -> @location(0) vec4f {
    var sum = textureLoad(picture, vec2u(pixel.position.xy), 0).rgb;
    for (var index = 0u; index < kernel.count; index++) {
        let tap = kernel.taps[index];
        let aside = kernel.stride * tap.x;
        sum += tap.y * (textureSampleLevel(picture, linear_sampler, pixel.uv - aside, 0.0)
            + textureSampleLevel(picture, linear_sampler, pixel.uv + aside, 0.0)).rgb;
    }
    return vec4f(sum / kernel.total, 1.0);
}
