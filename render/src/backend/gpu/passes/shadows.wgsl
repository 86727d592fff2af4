// Only alpha-tested pipelines use this. A transparent material casts a shadow as if masked.
@fragment
fn cast_fragment(in: Fragment, @builtin(front_facing) is_clockwise: bool) {
    if surface_of(in, is_clockwise).opacity < material.cutoff {
        discard;
    }
}
