// The forward pass: Blinn-Phong under every light, in colours as seen on screen.
//
// Positions are in world axes but measured from the eye, which keeps them precise far from the
// world's origin.

struct Frame {
    clip_from_offset: mat4x4f,
    eye: vec3f,
    light_count: u32,
}

// The three kinds differ only in their numbers.
struct Light {
    // A place with `w` 1, or the direction of a light infinitely far away with `w` 0.
    source: vec4f,
    axis: vec3f,
    // The strength is `cone_slope * cosine + cone_bias`, clamped, by the cosine from the axis.
    cone_slope: f32,
    diffuse: vec3f,
    cone_bias: f32,
    ambient: vec3f,
    attenuation: vec2f,
}

struct Material {
    diffuse: vec3f,
    // Already scaled by smoothness.
    specular: vec3f,
    specularity: f32,
}

// Four columns of three.
alias Transform = array<f32, 12>;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> lights: array<Light>;
@group(0) @binding(2) var<storage, read> transforms: array<Transform>;
@group(1) @binding(0) var<uniform> material: Material;

// The sign of the transforms' determinants.
override handedness: f32;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
}

// Like `normalize`, for vectors of any length, and zero for zero.
fn unit(vector: vec3f) -> vec3f {
    let size: vec3f = abs(vector);
    let scaled: vec3f = vector / max(max(size.x, size.y), max(size.z, 1e-36));
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-30));
}

@vertex
fn vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) slot: u32,
) -> Surface {
    if slot >= arrayLength(&transforms) {
        return Surface(vec4f(0.0, 0.0, -1.0, 1.0), vec3f(), vec3f());
    }
    let m: Transform = transforms[slot];
    let x: vec3f = vec3f(m[0], m[1], m[2]);
    let y: vec3f = vec3f(m[3], m[4], m[5]);
    let z: vec3f = vec3f(m[6], m[7], m[8]);
    let offset: vec3f = mat3x3f(x, y, z) * position + (vec3f(m[9], m[10], m[11]) - frame.eye);
    // The inverse transpose times the determinant. It exists even when a scale is zero.
    let cofactors: mat3x3f = mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let clip: vec4f = frame.clip_from_offset * vec4f(offset, 1.0);
    return Surface(clip, offset, unit(cofactors * normal) * handedness);
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let normal: vec3f = unit(surface.normal);
    let to_eye: vec3f = normalize(-surface.offset);
    var colour: vec3f = vec3f();
    for (var index: u32 = 0; index < frame.light_count; index++) {
        let light: Light = lights[index];
        let path: vec3f = light.source.xyz - surface.offset * light.source.w;
        let span: f32 = length(path);
        let to_light: vec3f = path / max(span, 1e-20);
        let fade: f32 = 1.0 / (1.0 + (light.attenuation.x + light.attenuation.y * span) * span);
        let cone: f32 = saturate(light.cone_slope * dot(light.axis, -to_light) + light.cone_bias);

        let facing: f32 = dot(normal, to_light);
        var reflected: vec3f = vec3f();
        if facing > 0.0 {
            let aligned: f32 = clamp(dot(normal, unit(to_light + to_eye)), 1e-20, 1.0);
            let highlight: f32 = pow(aligned, material.specularity);
            reflected = material.diffuse * facing + material.specular * highlight;
        }
        colour += (light.ambient * material.diffuse + light.diffuse * reflected * cone) * fade;
    }
    return vec4f(colour, 1.0);
}
