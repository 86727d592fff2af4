// Included in every shader: the view's uniforms, two samplers, and colour conversions.
//
// An "offset" is a position in world axes but measured from the eye, which keeps it precise far
// from the world's origin. View space is +X right, +Y up, +Z forward. Depth is reversed: 1 at the
// near plane, and 0 at the far one and where nothing is drawn.
//
// The list's constants come with it: LINEAR, HAS_SHADOWS, HAS_OCCLUSION, HAS_SKY, and
// HAS_SKYBOX if that sky is no atmosphere.

const PI: f32 = 3.14159265;
// The largest value that a pixel holds, a little below the largest half float.
const BRIGHTEST: f32 = 6e4;

struct Frame {
    clip_from_offset: mat4x4f,
    view_from_offset: mat4x4f,
    eye: vec3f,
    // Game time, in seconds.
    time: f32,
    // Linear if LINEAR, and otherwise sRGB.
    background: vec3f,
    orthographic: u32,
    // Toward the first directional light, and its colour times its intensity. Zero without one.
    to_sun: vec3f,
    near: f32,
    sun_color: vec3f,
    far: f32,
    // In pixels.
    size: vec2f,
    // The picture's half width and half height at a distance of 1.
    slopes: vec2f,
    // The axes to which billboards turn: the camera's, also in its shadow maps.
    camera_right: vec3f,
    // Whether the view is drawn over another's picture.
    is_front: u32,
    camera_up: vec3f,
    // Fog covers `distance * fog_slope + fog_bias` of a surface.
    fog_slope: f32,
    // Negative if the fog has the colour of the sky.
    fog_color: vec3f,
    fog_bias: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// Both clamp to the edge.
@group(0) @binding(1) var linear_sampler: sampler;
@group(0) @binding(2) var nearest_sampler: sampler;

// Like `normalize`, but safe for any length. Returns zero for a zero vector.
fn unit(vector: vec3f) -> vec3f {
    let size = abs(vector);
    let scaled = vector / max(max(size.x, size.y), max(size.z, 1e-36));
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-30));
}

// An orthonormal basis whose last axis is the unit vector `z` (Duff and others 2017).
fn basis(z: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, z.z >= 0.0);
    let lean = -z.xy / (side + z.z);
    let x = vec3f(1.0 + side * z.x * lean.x, side * z.x * lean.y, -side * z.x);
    return mat3x3f(x, cross(z, x), z);
}

fn luminance(light: vec3f) -> f32 {
    return dot(light, vec3f(0.2126, 0.7152, 0.0722));
}

fn srgb_from_linear(light: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(light, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, 12.92 * light, light <= vec3f(0.0031308));
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    let curved = pow(max((color + 0.055) / 1.055, vec3f(1e-9)), vec3f(2.4));
    return select(curved, color / 12.92, color <= vec3f(0.04045));
}

// Clamps a colour to what a half float holds. One infinite pixel would spread through every blur.
fn storable(light: vec3f) -> vec3f {
    return select(vec3f(), min(light, vec3f(BRIGHTEST)), light > vec3f());
}

// Converts a depth buffer value to view depth, in metres.
fn view_depth(depth: f32) -> f32 {
    if frame.orthographic != 0u {
        return mix(frame.far, frame.near, depth);
    }
    return frame.near / mix(frame.near / frame.far, 1.0, depth);
}

// The point in view space at `uv` of the picture, `ahead` metres ahead of the eye.
fn view_position(uv: vec2f, ahead: f32) -> vec3f {
    let across = (uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0)) * frame.slopes;
    return vec3f(across * select(ahead, 1.0, frame.orthographic != 0u), ahead);
}

// Projects a view-space position to the picture's uv.
fn uv_of_view(position: vec3f) -> vec2f {
    let spread = frame.slopes * select(position.z, 1.0, frame.orthographic != 0u);
    return position.xy / spread * vec2f(0.5, -0.5) + 0.5;
}

fn view_from_offset(offset: vec3f) -> vec3f {
    return (frame.view_from_offset * vec4f(offset, 0.0)).xyz;
}

fn offset_from_view(position: vec3f) -> vec3f {
    return (vec4f(position, 0.0) * frame.view_from_offset).xyz;
}

// The view direction: the unit vector from the eye toward an offset.
fn sight(offset: vec3f) -> vec3f {
    if frame.orthographic != 0u {
        return offset_from_view(vec3f(0.0, 0.0, 1.0));
    }
    return normalize(offset);
}

// Interleaved gradient noise, from 0 to 1 (Jimenez 2014).
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}
