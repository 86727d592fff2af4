// How the image's texels are encoded.
struct Encoding {
    is_hdr: u32,
    is_premultiplied: u32,
}

@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var image_sampler: sampler;
@group(2) @binding(2) var<uniform> encoding: Encoding;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex_main(@location(0) share: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Varyings {
    return Varyings(vec4f(share * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv, color);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    let texel = saturate(textureSample(image, image_sampler, in.uv));
    let color = select(texel.rgb, srgb_from_linear(texel.rgb), encoding.is_hdr != 0u);
    return in.color * vec4f(color * select(texel.a, 1.0, encoding.is_premultiplied != 0u), texel.a);
}
