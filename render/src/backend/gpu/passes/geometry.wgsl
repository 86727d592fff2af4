// screen.wgsl describes the layout.
struct GBuffer {
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
    @location(2) specular: vec4f,
    @location(3) emissive: vec4f,
}

@fragment
fn store_fragment(in: Fragment, @builtin(front_facing) is_clockwise: bool) -> GBuffer {
    let surface = solid_surface(in, is_clockwise);
    return GBuffer(
        vec4f(surface.albedo, surface.occlusion),
        vec4f(surface.normal, surface.roughness),
        vec4f(surface.specular, surface.metalness),
        vec4f(storable(surface.emissive), 0.0),
    );
}
