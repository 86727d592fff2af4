@fragment
fn light_pixel(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2u(pixel.position.xy);
    let depth = textureLoad(depth_map, at, 0);
    if depth == 0.0 && frame.is_front != 0u {
        return textureLoad(picture, at, 0);
    } else if depth == 0.0 {
        return vec4f(backdrop(pixel.uv), 1.0);
    }
    let albedo = textureLoad(albedo_map, at, 0);
    let normal = textureLoad(normal_map, at, 0);
    let specular = textureLoad(specular_map, at, 0);
    let emissive = textureLoad(emissive_map, at, 0).rgb;
    var occlusion = albedo.a;
    if HAS_OCCLUSION {
        occlusion *= textureSampleLevel(occlusion_map, linear_sampler, pixel.uv, 0.0).r;
    }
    let surface = Surface(
        albedo.rgb, 1.0, unit(normal.xyz), normal.w, specular.rgb, specular.a, emissive, occlusion,
    );
    let offset = offset_from_view(view_position(pixel.uv, view_depth(depth)));
    return vec4f(shade(surface, offset, pixel.position.xy), 1.0);
}
