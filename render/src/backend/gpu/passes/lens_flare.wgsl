// A `place` is relative to the picture's centre, in units of the picture's height.

struct Lens {
    threshold: f32,
    ghosts: u32,
    ghost_spacing: f32,
    ghost_strength: f32,
    halo_radius: f32,
    halo_strength: f32,
    aberration: f32,
}

// Each ghost's tint, as from a lens's coating, and its magnification about the middle.
const GHOSTS: array<vec4f, 8> = array(
    vec4f(1.0, 1.0, 1.0, -1.0),
    vec4f(0.3, 0.7, 1.0, -0.55),
    vec4f(1.0, 0.6, 0.25, 0.45),
    vec4f(0.4, 1.0, 0.5, -1.6),
    vec4f(0.9, 0.4, 1.0, -0.3),
    vec4f(0.35, 0.5, 1.0, -2.4),
    vec4f(1.0, 0.4, 0.3, 1.5),
    vec4f(0.5, 1.0, 0.9, -0.75),
);

@group(2) @binding(0) var<uniform> lens: Lens;
// A texel for each 4 x 4 pixels.
@group(2) @binding(1) var source: texture_2d<f32>;

@fragment
fn bright_pass(pixel: Pixel) -> @location(0) vec4f {
    let light = around(picture, pixel.position.xy * 4.0, 1.0);
    let level = max(luminance(light), 1e-9);
    // Fades toward the edges, so that a flare does not pop as its light leaves the picture.
    let inset = saturate(min(pixel.uv, 1.0 - pixel.uv) * 10.0);
    let excess = max(level - lens.threshold / auto_exposure, 0.0);
    return vec4f(light * (excess / level * inset.x * inset.y), 1.0);
}

fn bright_at(place: vec2f) -> vec3f {
    let pixel = place * frame.size.y + frame.size / 2.0;
    let uv = pixel / 4.0 / vec2f(textureDimensions(source));
    let is_inside = all(uv == saturate(uv));
    return select(vec3f(), textureSampleLevel(source, linear_sampler, uv, 0.0).rgb, is_inside);
}

fn flare_at(place: vec2f) -> vec3f {
    var ghosts = vec3f();
    for (var index = 0u; index < lens.ghosts; index++) {
        let ghost = GHOSTS[index];
        let scale = ghost.w * lens.ghost_spacing;
        // The same light over a greater area is dimmer.
        ghosts += bright_at(place / scale) * ghost.rgb / (scale * scale);
    }
    // The halo samples one radius further in, so only a light near the centre makes a ring.
    let inward = place * (1.0 - lens.halo_radius / max(length(place), 1e-6));
    let centred = saturate(1.0 - length(inward) / lens.halo_radius);
    return ghosts * lens.ghost_strength + bright_at(inward) * (centred * lens.halo_strength);
}

@fragment
fn reflections(pixel: Pixel) -> @location(0) vec4f {
    let place = (pixel.position.xy * 4.0 - frame.size / 2.0) / frame.size.y;
    var flare = vec3f();
    for (var channel = 0; channel < 3; channel++) {
        let spread = 1.0 + lens.aberration * f32(1 - channel);
        flare = select(flare, flare_at(place / spread), vec3i(0, 1, 2) == vec3i(channel));
    }
    return vec4f(storable(flare), 1.0);
}

@fragment
fn combine(pixel: Pixel) -> @location(0) vec4f {
    let light = textureLoad(picture, vec2u(pixel.position.xy), 0).rgb;
    return vec4f(storable(light + around(source, pixel.position.xy / 4.0, 0.5)), 1.0);
}
