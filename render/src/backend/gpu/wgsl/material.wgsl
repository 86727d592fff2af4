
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
    occlusion_strength: f32,
    transmission: f32,
    // In the order of their samplers.
    mappings: array<MaterialMapping, 7>,
}

// The transform from a surface's texture coordinates to one map's.
struct MaterialMapping {
    // The two columns of a matrix.
    axes: vec4f,
    offset: vec2f,
    // Not 0 for the second set of coordinates.
    is_second: u32,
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
const FLAG_SPECULAR_MAP: u32 = 256u;
const FLAG_TRANSMISSION_MAP: u32 = 512u;
// Occlusion has another mapping than the rest of the surface map.
const FLAG_OCCLUSION_APART: u32 = 1024u;
const FLAG_SPECULAR_GLOSSINESS: u32 = 2048u;
const FLAG_UNLIT_MATERIAL: u32 = 4096u;

// The pipeline's variant: textured, alpha-tested, and alpha-blended.
override MAPPED: bool = true;
override CUT: bool = false;
override BLENDS: bool = false;
// A game's `paint` may read texture coordinates and tangents, even if there are no maps.
override HAS_OWN_SHADER: bool = false;
// No later pass blends glass.
override DITHERS_GLASS: bool = false;

// Binding 0 is for the uniforms of a material's custom shader.
@group(2) @binding(1) var map_sampler: sampler;
// `base_map` and `emissive_map` sample as linear colour.
@group(2) @binding(2) var base_map: texture_2d<f32>;
@group(2) @binding(3) var emissive_map: texture_2d<f32>;
@group(2) @binding(4) var normal_map: texture_2d<f32>;
// Occlusion, roughness, metalness and height.
@group(2) @binding(5) var surface_map: texture_2d<f32>;
// OpenGL allows a texture one sampler in a shader. So each mapping has a binding of its own, and
// the four above are left to `map_sampler`. This one is linear colour, and glossiness.
@group(2) @binding(6) var material_specular_map: texture_2d<f32>;
@group(2) @binding(7) var material_transmission_map: texture_2d<f32>;
@group(2) @binding(8) var material_base_map: texture_2d<f32>;
@group(2) @binding(9) var material_emissive_map: texture_2d<f32>;
@group(2) @binding(10) var material_normal_map: texture_2d<f32>;
@group(2) @binding(11) var material_roughness_map: texture_2d<f32>;
@group(2) @binding(12) var material_occlusion_map: texture_2d<f32>;
@group(2) @binding(13) var base_mapping_sampler: sampler;
@group(2) @binding(14) var emissive_mapping_sampler: sampler;
@group(2) @binding(15) var normal_mapping_sampler: sampler;
@group(2) @binding(16) var roughness_mapping_sampler: sampler;
@group(2) @binding(17) var occlusion_mapping_sampler: sampler;
@group(2) @binding(18) var specular_mapping_sampler: sampler;
@group(2) @binding(19) var transmission_mapping_sampler: sampler;
@group(3) @binding(0) var<uniform> material: Material;

// The material's transmission at this fragment. `surface_of` sets it.
var<private> fragment_transmission: f32;
// The share of the light from behind that passes this fragment. `solid_surface` sets it.
var<private> fragment_transmittance: vec3f;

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

// Where a map is read, given the places of both sets of coordinates.
fn place_in_mapping(mapping: MaterialMapping, first: MapPlace, second: MapPlace) -> MapPlace {
    let axes = mat2x2f(mapping.axes.xy, mapping.axes.zw);
    let is_second = mapping.is_second != 0u;
    return MapPlace(
        axes * select(first.uv, second.uv, is_second) + mapping.offset,
        axes * select(first.across, second.across, is_second),
        axes * select(first.down, second.down, is_second),
    );
}

// Turns a normal map's slope from the image's axes to the surface's. Green points against V.
fn slope_from_mapping(mapping: MaterialMapping, slope: vec2f) -> vec2f {
    let along_u = unit(vec3f(mapping.axes.xy, 0.0)).xy;
    let along_v = unit(vec3f(mapping.axes.zw, 0.0)).xy;
    let flip = vec2f(1.0, -1.0);
    return flip * (flip * slope * mat2x2f(along_u, along_v));
}

// Keeps a mask out of its smallest mipmaps, which have too few texels to show how much it covers.
fn place_for_mask(place: MapPlace) -> MapPlace {
    let footprint = max(length(place.across), length(place.down));
    let shrink = 0.125 / max(footprint, 0.125);
    return MapPlace(place.uv, place.across * shrink, place.down * shrink);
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
fn read_map(map: texture_2d<f32>, sampling: sampler, place: MapPlace) -> vec4f {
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
        sum += weights.x * textureSampleGrad(map, sampling, uv, place.across, place.down);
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
        clearance = vec2f(1.0 - read_map(surface_map, map_sampler, place).a - sunk, clearance.x);
        if clearance.x <= 0.0 || sunk >= 1.0 {
            break;
        }
        sunk += stride;
    }
    let overshoot = saturate(-clearance.x / max(clearance.y - clearance.x, 1e-6));
    return start.uv + path * max(sunk - stride * overshoot, 0.0);
}

// Gives a surface the reflectance and the roughness of a specular-glossiness material.
fn with_specular_glossiness(given: Surface, texel: vec4f) -> Surface {
    var surface = given;
    let reflectance = material.specular * texel.rgb;
    surface.specular = working_light(reflectance);
    surface.roughness = 1.0 - (1.0 - material.roughness) * texel.a;
    surface.metalness = 0.0;
    let peak = max(reflectance.r, max(reflectance.g, reflectance.b));
    surface.albedo *= 1.0 - peak;
    if !LINEAR {
        // Blinn-Phong has no reflections. A metal keeps a highlight of the default strength, and
        // shows the rest of its colour as diffuse light.
        let metal = saturate((peak - 0.04) / 0.96);
        surface.albedo += surface.specular * (0.75 * metal);
        surface.specular *= 1.0 - 0.75 * metal;
    }
    return surface;
}

// A surface that emits its own colour. Black metal reflects no light.
fn as_unlit_surface(surface: Surface) -> Surface {
    let emissive = surface.emissive + surface.albedo;
    return Surface(vec3f(), surface.opacity, surface.normal, 1.0, vec3f(), 1.0, emissive, 1.0);
}

// The share of a surface's diffuse light that goes through it instead. The picture behind cannot
// be blurred, so rough glass keeps up to half, and looks milky.
fn transmitted_share(surface: Surface) -> f32 {
    let clarity = 1.0 - 0.5 * surface.roughness * surface.roughness;
    return saturate(fragment_transmission * (1.0 - surface.metalness) * clarity);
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
    var specular_texel = vec4f(1.0);
    fragment_transmission = material.transmission;
    if MAPPED {
        let second = MapPlace(in.second_uv, dpdx(in.second_uv), dpdy(in.second_uv));
        var place = MapPlace(in.uv, dpdx(in.uv), dpdy(in.uv));
        let side = select(-1.0, 1.0, is_clockwise) * in.handedness;
        let tangent = unit(in.tangent.xyz - surface.normal * dot(surface.normal, in.tangent.xyz));
        let bitangent = cross(surface.normal, tangent) * select(-1.0, 1.0, in.tangent.w >= 0.0);
        let flips = select(vec2f(1.0), vec2f(-1.0), material.uv_scale < vec2f());
        let axes = mat3x3f(tangent * flips.x, bitangent * flips.y, surface.normal * side);
        surface.normal = axes[2];
        place.uv = parallax_uv(place, -sight(in.offset) * axes);
        if has_flag(BASE_MAP) {
            var at = place_in_mapping(material.mappings[0], place, second);
            if material.cutoff > 0.0 && !has_flag(BLENDED) {
                at = place_for_mask(at);
            }
            let base = read_map(material_base_map, base_mapping_sampler, at);
            surface.albedo *= working_light(base.rgb);
            surface.opacity *= base.a;
        }
        if has_flag(EMISSIVE_MAP) {
            let at = place_in_mapping(material.mappings[1], place, second);
            surface.emissive *= working_light(read_map(material_emissive_map, emissive_mapping_sampler, at).rgb);
        }
        if has_flag(NORMAL_MAP) {
            let at = place_in_mapping(material.mappings[2], place, second);
            let texel = read_map(material_normal_map, normal_mapping_sampler, at).rg;
            let slope = slope_from_mapping(material.mappings[2], texel * 2.0 - 1.0);
            let up = sqrt(max(1.0 - dot(slope, slope), 1e-4));
            surface.normal = unit(axes * vec3f(slope * material.normal_strength * side, up));
        }
        if has_flag(SURFACE_MAP) {
            let at = place_in_mapping(material.mappings[3], place, second);
            var shares = read_map(material_roughness_map, roughness_mapping_sampler, at).rgb;
            if has_flag(FLAG_OCCLUSION_APART) {
                let apart = place_in_mapping(material.mappings[4], place, second);
                shares.r = read_map(material_occlusion_map, occlusion_mapping_sampler, apart).r;
            }
            surface.occlusion = mix(1.0, shares.r, material.occlusion_strength);
            surface.roughness *= shares.g;
            surface.metalness *= shares.b;
        }
        if has_flag(FLAG_SPECULAR_MAP) {
            let at = place_in_mapping(material.mappings[5], place, second);
            specular_texel = read_map(material_specular_map, specular_mapping_sampler, at);
        }
        if has_flag(FLAG_TRANSMISSION_MAP) {
            let at = place_in_mapping(material.mappings[6], place, second);
            fragment_transmission *= read_map(material_transmission_map, transmission_mapping_sampler, at).r;
        }
    }
    if MAPPED && has_flag(FLAG_SPECULAR_GLOSSINESS) {
        surface = with_specular_glossiness(surface, specular_texel);
    } else {
        // The default smoothness of 0.25 gives the 4% of most things that are not metal.
        surface.specular *= specular_texel.rgb * select(1.0, 0.16, LINEAR);
    }
    if !LINEAR && has_flag(OWN_ROUGHNESS | FLAG_SPECULAR_GLOSSINESS) {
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
    if has_flag(FLAG_UNLIT_MATERIAL) {
        surface = as_unlit_surface(surface);
    }
    if (CUT || BLENDS) && material.transmission > 0.0 {
        let share = transmitted_share(surface);
        if BLENDS {
            let slant = 1.0 - saturate(-dot(surface.normal, sight(in.offset)));
            let fresnel = mix(0.04, 1.0 - surface.roughness, slant * slant * slant * slant * slant);
            fragment_transmittance = saturate(surface.albedo) * share * (1.0 - fresnel);
            surface.albedo *= 1.0 - share;
        } else if DITHERS_GLASS {
            surface.opacity *= 1.0 - 0.75 * share;
        } else if share > 0.01 || surface.opacity < 1.0 {
            // Only the solid parts of glass hide what is behind them.
            surface.opacity = 0.0;
        }
    }
    if CUT {
        let is_visible = has_flag(TWO_SIDED) || is_clockwise == (in.handedness > 0.0);
        if surface.opacity < max(pixel_noise(in.clip.xy), 1e-3) || !is_visible {
            discard;
        }
    }
    return surface;
}
