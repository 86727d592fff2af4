// A material's shader: ripples and streaks of foam that drift along X.

@group(2) @binding(0) var<uniform> time: f32;

fn paint(in: Fragment, surface: Surface) -> Surface {
    let at = (in.offset + frame.eye).xz - vec2f(1.2 * time, 0.0);
    let slope = vec2f(sin(1.7 * at.x + 2.0 * sin(1.3 * at.y)), sin(3.1 * at.y + time + 2.0 * sin(0.7 * at.x)));
    var result = surface;
    result.normal = normalize(vec3f(0.05 * slope.x, 1.0, 0.05 * slope.y));
    result.albedo = mix(surface.albedo, vec3f(0.7, 0.9, 0.9), 0.6 * smoothstep(1.6, 1.9, slope.x + slope.y));
    return result;
}
