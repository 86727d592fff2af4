// Only alpha-tested pipelines use this. A transparent material casts a shadow as if masked, and
// glass casts one only where it stops most light.
@fragment
fn cast_fragment(in: Fragment, @builtin(front_facing) is_clockwise: bool) {
    let surface = surface_of(in, is_clockwise);
    if surface.opacity < material.cutoff || transmitted_share(surface) > 0.5 {
        discard;
    }
}
