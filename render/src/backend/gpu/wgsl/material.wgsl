
// Evaluates a material at a fragment, giving a `Surface`.

struct Material {
    albedo: vec3f,
    opacity: f32,
    specular: vec3f,
    roughness: f32,
    emissive: vec3f,
    emissive_intensity: f32,
    uv_scale: vec2f,
    uv_offset: vec2f,
    metalness: f32,
    // The least opacity that is solid. An opaque material has no limit.
    cutoff: f32,
    normal_strength: f32,
    // The depth of the height map, in texture widths.
    parallax: f32,
    flags: u32,
}

const BASE_MAP: u32 = 1u;
const EMISSIVE_MAP: u32 = 2u;
const NORMAL_MAP: u32 = 4u;
const SURFACE_MAP: u32 = 8u;
const TWO_SIDED: u32 = 16u;
const BLENDED: u32 = 32u;
const STOCHASTIC: u32 = 64u;
// The roughness is explicit, not derived from a specular exponent.
const OWN_ROUGHNESS: u32 = 128u;

// The pipeline's variant: textured, alpha-tested, and alpha-blended.
override MAPPED: bool = true;
override CUT: bool = false;
override BLENDS: bool = false;

// Binding 0 is for the uniforms of a material's custom shader.
@group(2) @binding(1) var map_sampler: sampler;
// `base_map` and `emissive_map` sample as linear colour.
@group(2) @binding(2) var base_map: texture_2d<f32>;
@group(2) @binding(3) var emissive_map: texture_2d<f32>;
@group(2) @binding(4) var normal_map: texture_2d<f32>;
// Occlusion, roughness, metalness and height.
@group(2) @binding(5) var surface_map: texture_2d<f32>;
@group(3) @binding(0) var<uniform> material: Material;

fn has_flag(flag: u32) -> bool {
    return (material.flags & flag) != 0u;
}

// Converts an sRGB colour to the list's working colour space.
fn working(color: vec3f) -> vec3f {
    return select(color, linear_from_srgb(color), LINEAR);
}

// Converts a linear colour to the list's working colour space.
fn working_light(light: vec3f) -> vec3f {
    return select(srgb_from_linear(light), light, LINEAR);
}

// A texture coordinate, with its screen-space derivatives.
struct MapPlace {
    uv: vec2f,
    across: vec2f,
    down: vec2f,
}

// Two numbers from 0 to 1 for a point of a grid.
fn grid_noise(point: vec2f) -> vec2f {
    var bits = bitcast<vec2u>(vec2i(point)) * vec2u(0x9e3779b1u, 0x85ebca77u);
    bits = ((bits.x ^ bits.y) + 0x68e31da4u) * vec2u(0xc2b2ae3du, 0x27d4eb2fu);
    bits = (bits ^ (bits >> vec2u(15u))) * 0x2c1b3c6du;
    return vec2f(bits >> vec2u(8u)) / 16777216.0;
}

// Stochastic tiling lays a grid of triangles over the map. Each corner shifts the map at random,
// and a point blends its three (Heitz and Neyret 2018). Steep weights keep the contrast (Burley
// 2019).
fn read_map(map: texture_2d<f32>, place: MapPlace) -> vec4f {
    let is_stochastic = has_flag(STOCHASTIC);
    let skewed = 2.0 * vec2f(place.uv.x - 0.57735 * place.uv.y, 1.1547 * place.uv.y);
    let cell = floor(skewed);
    let within = skewed - cell;
    let is_upper = within.x + within.y > 1.0;
    var weights = vec3f(abs(1.0 - within.x - within.y), select(within, 1.0 - within.yx, is_upper));
    weights *= weights;
    weights *= weights;
    weights = select(vec3f(1.0, 0.0, 0.0), weights / (weights.x + weights.y + weights.z), is_stochastic);
    var sum = vec4f();
    var corner = vec2f(f32(is_upper));
    for (var tap = 0u; tap < select(1u, 3u, is_stochastic); tap++) {
        let uv = place.uv + select(vec2f(), grid_noise(cell + corner), is_stochastic);
        sum += weights.x * textureSampleGrad(map, map_sampler, uv, place.across, place.down);
        weights = weights.yzx;
        corner = vec2f(f32(tap == 0u), f32(tap == 1u));
    }
    return sum;
}

// Parallax occlusion mapping: the uv where the view ray meets the height map. `to_eye` is in
// tangent space.
//
// The effect fades out as the relief shrinks from four pixels to one. The search takes about one
// step for every two pixels that the ray crosses.
fn parallax_uv(start: MapPlace, to_eye: vec3f) -> vec2f {
    let pixel = max(min(length(start.across), length(start.down)), 1e-9);
    let depth = material.parallax * smoothstep(1.0, 4.0, material.parallax / pixel);
    if !(depth > 0.0) {
        return start.uv;
    }
    let path = to_eye.xy * vec2f(-1.0, 1.0) * depth / max(to_eye.z, 0.15);
    let stride = 1.0 / clamp(ceil(0.5 * length(path) / pixel), 4.0, 32.0);
    var place = start;
    var sunk = 0.0;
    // The ray's height above the height map, at this step and the previous one.
    var clearance = vec2f();
    loop {
        place.uv = start.uv + path * sunk;
        clearance = vec2f(1.0 - read_map(surface_map, place).a - sunk, clearance.x);
        if clearance.x <= 0.0 || sunk >= 1.0 {
            break;
        }
        sunk += stride;
    }
    let overshoot = saturate(-clearance.x / max(clearance.y - clearance.x, 1e-6));
    return start.uv + path * max(sunk - stride * overshoot, 0.0);
}

// `is_clockwise` is how the triangle winds in the picture.
fn surface_of(in: Fragment, is_clockwise: bool) -> Surface {
    var surface = Surface(
        in.color.rgb,
        in.color.a,
        unit(in.normal),
        material.roughness,
        material.specular,
        material.metalness,
        working(material.emissive) * material.emissive_intensity,
        1.0,
    );
    if MAPPED {
        var place = MapPlace(in.uv, dpdx(in.uv), dpdy(in.uv));
        let side = select(-1.0, 1.0, is_clockwise) * in.handedness;
        let tangent = unit(in.tangent.xyz - surface.normal * dot(surface.normal, in.tangent.xyz));
        let bitangent = cross(surface.normal, tangent) * select(-1.0, 1.0, in.tangent.w >= 0.0);
        let flips = select(vec2f(1.0), vec2f(-1.0), material.uv_scale < vec2f());
        let axes = mat3x3f(tangent * flips.x, bitangent * flips.y, surface.normal * side);
        surface.normal = axes[2];
        place.uv = parallax_uv(place, -sight(in.offset) * axes);
        if has_flag(BASE_MAP) {
            let base = read_map(base_map, place);
            surface.albedo *= working_light(base.rgb);
            surface.opacity *= base.a;
        }
        if has_flag(EMISSIVE_MAP) {
            surface.emissive *= working_light(read_map(emissive_map, place).rgb);
        }
        if has_flag(NORMAL_MAP) {
            let slope = read_map(normal_map, place).rg * 2.0 - 1.0;
            let up = sqrt(max(1.0 - dot(slope, slope), 1e-4));
            surface.normal = unit(axes * vec3f(slope * material.normal_strength * side, up));
        }
        if has_flag(SURFACE_MAP) {
            let shares = read_map(surface_map, place).rgb;
            surface.occlusion = shares.r;
            surface.roughness *= shares.g;
            surface.metalness *= shares.b;
        }
    }
    if LINEAR {
        // The default smoothness of 0.25 gives the 4% of most things that are not metal.
        surface.specular *= 0.16;
    } else if has_flag(OWN_ROUGHNESS) {
        // Blinn-Phong's highlight does not dim as it widens.
        surface.specular *= 1.0 - surface.roughness * surface.roughness;
    }
    object_values = in.values;
    return paint(in, surface);
}

// A fragment's surface with its object's look, after the alpha test. In a pass that cannot blend,
// whatever is transparent is dithered by its opacity.
fn solid_surface(in: Fragment, is_clockwise: bool) -> Surface {
    var surface = surface_of(in, is_clockwise);
    surface.albedo *= in.tint.rgb;
    surface.emissive = surface.emissive * in.tint.rgb + in.flash;
    let coverage = select(f32(surface.opacity >= material.cutoff), surface.opacity, has_flag(BLENDED));
    surface.opacity = coverage * in.tint.a;
    if CUT {
        let is_visible = has_flag(TWO_SIDED) || is_clockwise == (in.handedness > 0.0);
        if surface.opacity < max(pixel_noise(in.clip.xy), 1e-3) || !is_visible {
            discard;
        }
    }
    return surface;
}
