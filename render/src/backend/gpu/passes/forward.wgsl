@fragment
fn light_fragment(in: Fragment, @builtin(front_facing) is_clockwise: bool) -> @location(0) vec4f {
    let surface = solid_surface(in, is_clockwise);
    return vec4f(shade(surface, in.offset, in.clip.xy), select(1.0, saturate(surface.opacity), BLENDS));
}
