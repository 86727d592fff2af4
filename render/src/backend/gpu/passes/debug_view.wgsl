@group(2) @binding(0) var<uniform> channel: u32;

@fragment
fn show(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2u(pixel.position.xy);
    let albedo = textureLoad(albedo_map, at, 0);
    let normal = textureLoad(normal_map, at, 0);
    let specular = textureLoad(specular_map, at, 0);
    var shown: vec3f;
    switch channel {
        case 1u: { shown = srgb_from_linear(albedo.rgb); }
        case 2u: { shown = normal.xyz * 0.5 + 0.5; }
        case 3u: { shown = vec3f(normal.w); }
        case 4u: { shown = vec3f(specular.a); }
        case 5u: { shown = srgb_from_linear(specular.rgb); }
        case 6u: { shown = srgb_from_linear(textureLoad(emissive_map, at, 0).rgb); }
        case 7u: {
            let found = textureSampleLevel(occlusion_map, linear_sampler, pixel.uv, 0.0).r;
            shown = vec3f(albedo.a * select(1.0, found, HAS_OCCLUSION));
        }
        default: {
            let ahead = view_depth(textureLoad(depth_map, at, 0));
            shown = vec3f(log2(ahead / frame.near) / log2(frame.far / frame.near));
        }
    }
    return vec4f(shown, 1.0);
}
