@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct LineVertex {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) color: vec3f) -> LineVertex {
    return LineVertex(clip_from_world * vec4f(position, 1.0), color);
}

@fragment
fn fragment(end: LineVertex) -> @location(0) vec4f {
    return vec4f(end.color, 1.0);
}
