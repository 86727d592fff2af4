// The vertex stage of every pass that draws meshes.
//
// A transform is four columns of three.

// Four columns of three.
alias Transform = array<f32, 12>;

@group(0) @binding(3) var<storage, read> transforms: array<Transform>;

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
}

@vertex
fn place_vertex(given: Vertex, @location(5) slot: u32) -> Fragment {
    var out: Fragment;
    if slot >= arrayLength(&transforms) {
        out.clip = vec4f(0.0, 0.0, -1.0, 1.0);
        return out;
    }
    let m = transforms[slot];
    let x = vec3f(m[0], m[1], m[2]);
    let y = vec3f(m[3], m[4], m[5]);
    let z = vec3f(m[6], m[7], m[8]);
    let origin = vec3f(m[9], m[10], m[11]);
    let in = displace(given, mat4x3f(x, y, z, origin));
    out.offset = mat3x3f(x, y, z) * in.position + (origin - frame.eye);
    out.clip = frame.clip_from_offset * vec4f(out.offset, 1.0);
    // The inverse transpose times the determinant. It exists even when a scale is zero.
    let cofactors = mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    out.handedness = select(1.0, -1.0, dot(x, cofactors[0]) < 0.0);
    out.normal = unit(cofactors * in.normal) * out.handedness;
    out.color = vec4f(working(in.color.rgb) * working(material.albedo), in.color.a * material.opacity);
    if MAPPED {
        out.uv = in.uv * material.uv_scale + material.uv_offset;
        out.tangent = vec4f(unit(mat3x3f(x, y, z) * in.tangent.xyz), in.tangent.w * out.handedness);
    }
    return out;
}
