
// Shadow map lookups. Called only if HAS_SHADOWS.

struct ShadowMap {
    clip_from_offset: mat4x4f,
    // The map's square within its layer.
    origin: vec2f,
    side: f32,
    layer: u32,
    // For a cascade, the view depths over which it blends into the next.
    fade: vec2f,
    // The bias times the width of a texel, at a distance of 1 from a spot or point light.
    gap: f32,
}

@group(1) @binding(2) var<uniform> shadow_maps: array<ShadowMap, 36>;
@group(1) @binding(3) var shadow_depths: texture_depth_2d_array;
@group(1) @binding(4) var shadow_sampler: sampler_comparison;

// Half of a Poisson disc, whose other half is its mirror image. Every prefix is evenly spread too.
const POISSON_DISC: array<vec2f, 8> = array(
    vec2f(0.569, -0.158), vec2f(0.192, 0.687), vec2f(-0.760, -0.425), vec2f(-0.419, 0.768),
    vec2f(-0.190, -0.180), vec2f(-0.813, 0.518), vec2f(0.963, 0.032), vec2f(-0.190, 0.390),
);

// Percentage-closer filtering. The disc is rotated at each pixel, which trades banding for noise.
fn filter_shadow(map: ShadowMap, receiver: Receiver, n_dot_l: f32) -> f32 {
    // Normal offset: it grows with the slope to the light, so that the surface does not shadow
    // itself anywhere in the disc.
    let steepness = sqrt(saturate(1.0 - n_dot_l * n_dot_l));
    let texels = 0.5 + (lighting.shadow_softness + 1.0) * steepness;
    let lift = texels * map.gap * (map.clip_from_offset * vec4f(receiver.offset, 1.0)).w;
    let clip = map.clip_from_offset * vec4f(receiver.offset + receiver.normal * lift, 1.0);
    let point = clip.xyz / clip.w;
    let centre = map.origin + (point.xy * vec2f(0.5, -0.5) + 0.5) * map.side;
    let texel = 1.0 / f32(textureDimensions(shadow_depths).x);
    let angle = 2.0 * PI * pixel_noise(receiver.pixel);
    let radius = select(lighting.shadow_softness * texel, 0.0, lighting.shadow_taps == 1u);
    var turn = vec2f(cos(angle), sin(angle)) * radius;
    var sum = 0.0;
    for (var tap = 0u; tap < lighting.shadow_taps; tap++) {
        let reach = mat2x2f(turn, vec2f(-turn.y, turn.x)) * POISSON_DISC[tap / 2u];
        let uv = clamp(centre + reach, map.origin + texel, map.origin + map.side - texel);
        sum += textureSampleCompareLevel(shadow_depths, shadow_sampler, uv, map.layer, saturate(point.z));
        turn = -turn;
    }
    return sum / f32(lighting.shadow_taps);
}

// The face of a cube that a direction goes through: +X, -X, +Y, -Y, +Z or -Z.
fn face_toward(direction: vec3f) -> u32 {
    let size = abs(direction);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    return 2u * axis + u32(direction[axis] < 0.0);
}

// From 0 in a light's shadow to 1 outside it.
fn unshadowed(light: Light, receiver: Receiver, to_light: vec3f, n_dot_l: f32) -> f32 {
    var map = light.shadow.x;
    let end = map + light.shadow.y;
    // The share of the next cascade. After the last one there is no shadow.
    var next = 0.0;
    if light.source.w == 0.0 {
        let depth = view_from_offset(receiver.offset).z;
        while map + 1u < end && depth > shadow_maps[map].fade.y {
            map++;
        }
        let fade = shadow_maps[map].fade;
        next = saturate((depth - fade.x) / (fade.y - fade.x));
    } else if light.shadow.y == 6u {
        map += face_toward(-to_light);
    }
    var shaded = 0.0;
    var share = 1.0 - next;
    for (; share > 0.0 && map < end; map++) {
        shaded += share * (1.0 - filter_shadow(shadow_maps[map], receiver, n_dot_l));
        share = next;
        next = 0.0;
    }
    return 1.0 - shaded;
}
