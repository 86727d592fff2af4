// Only what has holes needs this. Something blended casts a shadow where a mask would.
@fragment
fn cast_fragment(in: Fragment, @builtin(front_facing) is_clockwise: bool) {
    if surface_of(in, is_clockwise).opacity < material.cutoff {
        discard;
    }
}
