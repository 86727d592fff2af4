// A material's shader: ripples that bend what a camera under the lake sees. That is the emissive map.

struct Inputs {
    // The engine fills this one, and the material the other.
    time: f32,
    ripple: f32,
}

@group(2) @binding(0) var<uniform> inputs: Inputs;

// Waves of many lengths. Those that are too short for the pixels there are left out.
fn slope_at(place: vec2f, pixel: f32) -> vec2f {
    var slope: vec2f = vec2f();
    var frequency: f32 = 0.7;
    for (var wave: f32 = 0.0; wave < 12.0; wave += 1.0) {
        let heading: vec2f = vec2f(sin(2.4 * wave), cos(2.4 * wave));
        let phase: f32 = dot(place + 4.0 * slope, heading) * frequency + inputs.time * sqrt(frequency) + wave * wave;
        slope += heading * cos(phase) * inputs.ripple * saturate(1.5 - pixel * frequency);
        frequency *= 1.33;
    }
    return slope;
}

fn paint(in: Fragment, surface: Surface) -> Surface {
    let slope: vec2f = slope_at((in.offset + frame.eye).xz, length(fwidth(in.offset.xz)));
    var it: Surface = surface;
    it.normal = normalize(vec3f(-slope.x, 1.0, -slope.y));

    // The mirrored camera has the eye's height of view, and its picture is upside down.
    let size: vec2f = vec2f(textureDimensions(emissive_map));
    let seen: vec3f = view_from_offset(in.offset);
    let uv: vec2f = 0.5 + 0.5 * seen.xy / (seen.z * frame.slopes.y * vec2f(size.x / size.y, 1.0));
    let bend: vec2f = slope * vec2f(0.15, 0.6) * min(-8.0 * sight(in.offset).y, 1.0);
    let mirrored: vec3f = textureSampleLevel(emissive_map, linear_sampler, uv + bend, 0.0).rgb;

    let slant: f32 = 1.0 - saturate(dot(it.normal, -sight(in.offset)));
    // The sun's glitter comes from its light, so its disc is kept out of the mirror.
    it.emissive = min(mirrored, vec3f(6.0)) * mix(0.08, 0.9, pow(slant, 4.0));
    // The mirror has the sky in it already.
    it.occlusion = 0.0;
    return it;
}
