// From a mesh and its material to a `Surface`, for every pass that draws objects.

struct Material {
    albedo: vec3f,
    roughness: f32,
    specular: vec3f,
}

// Four columns of three.
alias Transform = array<f32, 12>;

@group(0) @binding(3) var<storage, read> transforms: array<Transform>;
@group(2) @binding(0) var<uniform> material: Material;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
}

@vertex
fn vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) slot: u32,
) -> Fragment {
    if slot >= arrayLength(&transforms) {
        return Fragment(vec4f(0.0, 0.0, -1.0, 1.0), vec3f(), vec3f());
    }
    let m: Transform = transforms[slot];
    let x: vec3f = vec3f(m[0], m[1], m[2]);
    let y: vec3f = vec3f(m[3], m[4], m[5]);
    let z: vec3f = vec3f(m[6], m[7], m[8]);
    let offset: vec3f = mat3x3f(x, y, z) * position + (vec3f(m[9], m[10], m[11]) - frame.eye);
    // The inverse transpose times the determinant. It exists even when a scale is zero.
    let cofactors: mat3x3f = mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let handedness: f32 = select(1.0, -1.0, dot(x, cofactors[0]) < 0.0);
    let clip: vec4f = frame.clip_from_offset * vec4f(offset, 1.0);
    return Fragment(clip, offset, unit(cofactors * normal) * handedness);
}

fn surface_of(in: Fragment) -> Surface {
    var albedo: vec3f = material.albedo;
    var specular: vec3f = material.specular;
    if LINEAR {
        albedo = linear_from_srgb(albedo);
        specular *= 0.16;
    }
    return Surface(albedo, 1.0, unit(in.normal), material.roughness, specular, 0.0, vec3f(), 1.0);
}
