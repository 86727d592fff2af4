// A material's shader: ripples that distort the lake's reflection. A mirrored camera under the
// lake renders the reflection into the emissive map.

struct Inputs {
    // The engine sets `time`, and the material sets `ripple`.
    time: f32,
    ripple: f32,
}

@group(2) @binding(0) var<uniform> inputs: Inputs;

// The summed slope of many waves. Waves too short for a pixel's footprint fade out.
fn slope_at(position: vec2f, pixel: f32) -> vec2f {
    var slope: vec2f = vec2f();
    var frequency: f32 = 0.7;
    for (var wave: f32 = 0.0; wave < 12.0; wave += 1.0) {
        let heading: vec2f = vec2f(sin(2.4 * wave), cos(2.4 * wave));
        let phase: f32 = dot(position + 4.0 * slope, heading) * frequency + inputs.time * sqrt(frequency) + wave * wave;
        slope += heading * cos(phase) * inputs.ripple * saturate(1.5 - pixel * frequency);
        frequency *= 1.33;
    }
    return slope;
}

fn paint(in: Fragment, surface: Surface) -> Surface {
    let slope: vec2f = slope_at((in.offset + frame.eye).xz, length(fwidth(in.offset.xz)));
    var result: Surface = surface;
    result.normal = normalize(vec3f(-slope.x, 1.0, -slope.y));

    // The reflection has the main camera's vertical field of view, and is upside down.
    let size: vec2f = vec2f(textureDimensions(emissive_map));
    let in_view: vec3f = view_from_offset(in.offset);
    let uv: vec2f = 0.5 + 0.5 * in_view.xy / (in_view.z * frame.slopes.y * vec2f(size.x / size.y, 1.0));
    let bend: vec2f = slope * vec2f(0.15, 0.6) * min(-8.0 * sight(in.offset).y, 1.0);
    let mirrored: vec3f = textureSampleLevel(emissive_map, linear_sampler, uv + bend, 0.0).rgb;

    let slant: f32 = 1.0 - saturate(dot(result.normal, -sight(in.offset)));
    // The sun's glitter comes from its light, so the clamp keeps its disc out of the reflection.
    result.emissive = min(mirrored, vec3f(6.0)) * mix(0.08, 0.9, pow(slant, 4.0));
    // The reflection already contains the sky's light.
    result.occlusion = 0.0;
    return result;
}
