// A material's shader: leaves and reeds that sway, and that glow with the sun behind them.

struct Inputs {
    time: f32,
    to_sun: vec3f,
    // The sway in metres, for each metre above the mesh's origin.
    sway: f32,
    glow: vec3f,
}

@group(2) @binding(0) var<uniform> inputs: Inputs;

fn displace(vertex: Vertex, world_from_local: mat4x3f) -> Vertex {
    let position: vec3f = world_from_local * vec4f(vertex.position, 1.0);
    var result: Vertex = vertex;
    result.position.x += inputs.sway * vertex.position.y * sin(1.3 * inputs.time + 0.6 * position.x + 0.4 * position.z);
    return result;
}

fn paint(in: Fragment, surface: Surface) -> Surface {
    var result: Surface = surface;
    let behind: f32 = saturate(dot(sight(in.offset), inputs.to_sun));
    result.emissive = surface.albedo * inputs.glow * behind;
    return result;
}
