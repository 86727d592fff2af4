// A material's shader: plants that sway, and that glow with the sun behind them.

struct Inputs {
    // The engine sets `time` and `to_sun`, and the material sets the rest.
    time: f32,
    to_sun: vec3f,
    // The sway in metres, for each metre above the mesh's origin.
    sway: f32,
    glow: f32,
}

@group(2) @binding(0) var<uniform> inputs: Inputs;

fn displace(vertex: Vertex, world_from_local: mat4x3f) -> Vertex {
    let place = world_from_local * vec4f(vertex.position, 1.0);
    var result = vertex;
    result.position.x += inputs.sway * vertex.position.y * sin(1.6 * inputs.time + 0.5 * place.x + 0.3 * place.z);
    return result;
}

fn paint(in: Fragment, surface: Surface) -> Surface {
    var result = surface;
    result.emissive = surface.albedo * inputs.glow * (1.0 + dot(sight(in.offset), inputs.to_sun));
    return result;
}
