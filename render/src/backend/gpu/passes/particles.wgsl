// Draws one emitter's particles as quads. It reads the depth buffer in place of testing against it,
// so that a quad can fade as it nears a surface.

struct ParticleStyle {
    colors: array<vec4f, 25>,
    // The size, and the angle turned so far in a life of one second.
    shapes: array<vec4f, 25>,
    sheet: vec2f,
    stretch: f32,
    softness: f32,
    lifetime: f32,
    lifetime_variation: f32,
    size_variation: f32,
    angle_variation: f32,
    brightness: f32,
    blend: u32,
}

const LIT: u32 = 0u;
const ADDITIVE: u32 = 2u;

@group(2) @binding(0) var<uniform> style: ParticleStyle;
@group(2) @binding(1) var depths: Depths;
@group(2) @binding(2) var sprite: texture_2d<f32>;
@group(2) @binding(3) var sprite_sampler: sampler;
// Without a sprite, a particle is a soft dot.
@group(2) @binding(4) var<uniform> has_sprite: u32;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) color: vec4f,
}

@vertex
fn place_corner(
    @builtin(vertex_index) number: u32,
    // With the share of its life that has passed.
    @location(0) position: vec4f,
    @location(1) velocity: vec3f,
    @location(2) random: vec4f,
) -> Corner {
    let place = saturate(position.w) * 24.0;
    let key = min(u32(place), 23u);
    let color = mix(style.colors[key], style.colors[key + 1u], place - f32(key));
    let shape = mix(style.shapes[key], style.shapes[key + 1u], place - f32(key));
    let size = shape.x * (1.0 - style.size_variation * random.y);
    let lifetime = style.lifetime * (1.0 - style.lifetime_variation * random.x);
    let way = select(1.0, -1.0, style.angle_variation > 0.0 && random.w > 0.5);
    let angle = 2.0 * PI * style.angle_variation * random.z + way * shape.y * lifetime;

    // The quad's own up, in view space, and its height.
    let centre = view_from_offset(position.xyz - frame.eye);
    var up = vec2f(sin(angle), cos(angle));
    var height = size;
    let moving = view_from_offset(velocity);
    let drift = moving.xy - select(centre.xy * moving.z / max(centre.z, frame.near), vec2f(), frame.orthographic != 0u);
    if style.stretch > 0.0 && any(drift != vec2f()) {
        up = unit(vec3f(drift, 0.0)).xy;
        height += style.stretch * length(drift);
    }
    let corner = vec2f(f32(number & 1u), f32(number >> 1u));
    let reach = vec2f(up.y, -up.x) * size * (corner.x - 0.5) + up * height * (0.5 - corner.y);
    let offset = offset_from_view(centre + vec3f(reach, 0.0));

    let cell = min(floor(position.w * style.sheet.x * style.sheet.y), style.sheet.x * style.sheet.y - 1.0);
    let row = floor((cell + 0.5) / style.sheet.x);
    let uv = select(corner, (vec2f(cell - row * style.sheet.x, row) + corner) / style.sheet, has_sprite != 0u);
    let light = select(color.rgb, linear_from_srgb(color.rgb), LINEAR) * style.brightness;
    return Corner(frame.clip_from_offset * vec4f(offset, 1.0), offset, uv, vec4f(light, color.a));
}

// Returns premultiplied colour.
@fragment
fn blend_particle(in: Corner) -> @location(0) vec4f {
    var texel = textureSample(sprite, sprite_sampler, in.uv);
    if has_sprite == 0u {
        texel.a = 1.0 - smoothstep(0.0, 0.25, dot(in.uv - 0.5, in.uv - 0.5));
    }
    let gap = view_depth(textureLoad(depths, vec2u(in.clip.xy), 0)) - view_depth(in.clip.z);
    let opacity = saturate(in.color.a * texel.a) * saturate(gap / max(style.softness, 1e-6));
    if opacity <= 0.0 {
        discard;
    }
    var light = in.color.rgb * select(srgb_from_linear(texel.rgb), texel.rgb, LINEAR);
    if style.blend == LIT {
        // Smoke scatters light every way, so its normal leans to the sun from any side.
        let normal = unit(frame.to_sun - 0.5 * sight(in.offset));
        light = shade(Surface(light, 1.0, normal, 1.0, vec3f(), 0.0, vec3f(), 1.0), in.offset, in.clip.xy);
    } else if style.blend == ADDITIVE {
        let added = through_fog(light, in.offset) - through_fog(vec3f(), in.offset);
        return vec4f(storable(added * opacity), 0.0);
    } else {
        light = through_fog(light, in.offset);
    }
    return vec4f(storable(light * opacity), opacity);
}
