// The outputs of earlier passes, included in every fullscreen and compute shader. A shader's own
// inputs are in group 2 as well, from binding 0.

@group(2) @binding(32) var picture: texture_2d<f32>;
@group(2) @binding(33) var depth_map: texture_depth_2d;
// The base colour, and the material's occlusion.
@group(2) @binding(34) var albedo_map: texture_2d<f32>;
// The normal in world axes, and roughness.
@group(2) @binding(35) var normal_map: texture_2d<f32>;
// The reflectance of a non-metal at normal incidence, and metalness.
@group(2) @binding(36) var specular_map: texture_2d<f32>;
@group(2) @binding(37) var emissive_map: texture_2d<f32>;
// The unoccluded fraction of ambient light, in red. The texture may have any size.
@group(2) @binding(38) var occlusion_map: texture_2d<f32>;
// The factor by which `toneMapping` multiplies the picture.
@group(2) @binding(39) var<storage, read> auto_exposure: f32;

struct Pixel {
    @builtin(position) position: vec4f,
    // From (0, 0) at the top left to (1, 1).
    @location(0) uv: vec2f,
}

@vertex
fn fullscreen(@builtin(vertex_index) corner: u32) -> Pixel {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Pixel(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

// The mean of four samples, at the corners `reach` from `place`. Both are in texels.
fn around(map: texture_2d<f32>, place: vec2f, reach: f32) -> vec3f {
    let size = vec2f(textureDimensions(map));
    let box = vec4f(place - reach, place + reach) / size.xyxy;
    return 0.25 * (textureSampleLevel(map, linear_sampler, box.xy, 0.0)
        + textureSampleLevel(map, linear_sampler, box.zy, 0.0)
        + textureSampleLevel(map, linear_sampler, box.xw, 0.0)
        + textureSampleLevel(map, linear_sampler, box.zw, 0.0)).rgb;
}
