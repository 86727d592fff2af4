@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let surface: Surface = surface_of(in);
    return vec4f(shade(surface, in.offset, in.clip.xy), 1.0);
}
