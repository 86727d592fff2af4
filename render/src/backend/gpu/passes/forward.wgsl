// Blending can dim the picture behind only by one factor for all channels. So glass is drawn twice:
// `glass_tint_fragment` multiplies the picture by its hue, and `light_fragment` does the rest.

// The factor for the picture behind a blended surface: its hue, and in `a` its largest channel.
fn background_factor_of(surface: Surface) -> vec4f {
    let factor = mix(vec3f(1.0), fragment_transmittance, saturate(surface.opacity));
    let peak = max(factor.r, max(factor.g, factor.b));
    return vec4f(factor / max(peak, 1e-6), peak);
}

@fragment
fn glass_tint_fragment(in: Fragment, @builtin(front_facing) is_clockwise: bool) -> @location(0) vec4f {
    return background_factor_of(solid_surface(in, is_clockwise));
}

// A blended colour is premultiplied.
@fragment
fn light_fragment(in: Fragment, @builtin(front_facing) is_clockwise: bool) -> @location(0) vec4f {
    let surface = solid_surface(in, is_clockwise);
    var light = shade(surface, in.offset, in.clip.xy);
    if !BLENDS {
        return vec4f(light, 1.0);
    }
    if material.transmission > 0.0 {
        // The picture behind already has the fog that lies in front of the glass.
        light = storable(light - fragment_transmittance * through_fog(vec3f(), in.offset));
    }
    let shown = select(saturate(light), light, LINEAR) * saturate(surface.opacity);
    return vec4f(shown, 1.0 - background_factor_of(surface).a);
}
