// The vertex stage of every pass that draws meshes.

// In the mesh's own space.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // Along a normal map's red. Its green is along `cross(normal, tangent.xyz) * tangent.w`.
    @location(3) tangent: vec4f,
    // An sRGB colour, and opacity.
    @location(4) color: vec4f,
}

// Directions are in world space.
struct Fragment {
    @builtin(position) clip: vec4f,
    // The position, measured from the eye.
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    // The vertex's colour and opacity times the material's. The colour is linear if LINEAR.
    @location(2) color: vec4f,
    // With the material's scale and offset.
    @location(3) uv: vec2f,
    @location(4) tangent: vec4f,
    // -1 on a mirrored object, and else 1.
    @location(5) @interpolate(flat) handedness: f32,
    // The object's tint and opacity, its flash, and its `object_values`.
    @location(6) @interpolate(flat) tint: vec4f,
    @location(7) @interpolate(flat) flash: vec3f,
    @location(8) @interpolate(flat) values: vec4f,
    // The first set as the mesh has it, if the mesh has no second.
    @location(9) second_uv: vec2f,
}

@vertex
fn place_vertex(
    given: Vertex,
    @location(5) slot: u32,
    @location(6) second_uv: vec2f,
    @location(7) has_extras: u32,
    @location(8) record: u32,
) -> Fragment {
    var out: Fragment;
    let object = object_in_slot(slot);
    let placed = world_from_object(object);
    let x = placed[0];
    let y = placed[1];
    let z = placed[2];
    let origin = placed[3];
    object_values = object.look.values;
    out.values = object_values;
    out.tint = 1.0 - object.look.absorbed;
    if any(object.look.absorbed != vec4f()) || any(object.look.flash != vec3f()) {
        out.tint = vec4f(working(out.tint.rgb), out.tint.a);
        out.flash = working(object.look.flash);
    }
    let in = displace(vertex_in_pose(given, select(0u, record, has_extras != 0u), slot), placed);
    out.offset = mat3x3f(x, y, z) * in.position + (origin - frame.eye);
    out.clip = frame.clip_from_offset * vec4f(out.offset, 1.0);
    let cofactors = cofactors_of(mat3x3f(x, y, z));
    out.handedness = select(1.0, -1.0, dot(x, cofactors[0]) < 0.0);
    out.normal = unit(cofactors * in.normal) * out.handedness;
    out.color = vec4f(working(in.color.rgb) * working(material.albedo), in.color.a * material.opacity);
    if MAPPED || HAS_OWN_SHADER {
        out.uv = in.uv * material.uv_scale + material.uv_offset;
        out.second_uv = select(in.uv, second_uv, has_extras != 0u);
        out.tangent = vec4f(unit(mat3x3f(x, y, z) * in.tangent.xyz), in.tangent.w * out.handedness);
    }
    return out;
}
