@group(2) @binding(0) var depths: Depths;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex_main(@location(0) position: vec3f, @location(1) color: vec3f) -> Varyings {
    return Varyings(frame.clip_from_offset * vec4f(position - frame.eye, 1.0), color);
}

// A line is faint behind a surface. A line that lies on a surface counts as in front.
@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    let surface = view_depth(textureLoad(depths, vec2u(in.clip.xy), 0));
    return vec4f(in.color, select(1.0, 0.25, view_depth(in.clip.z) > 1.02 * surface));
}
