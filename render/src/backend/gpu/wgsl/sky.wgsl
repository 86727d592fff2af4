// What shading asks of the sky. These are called only if HAS_SKY, and read the tables that
// atmosphere.wgsl fills for a sun of strength 1.

struct Sky {
    // The share of the sun's light that comes through the air.
    sunlight: vec3f,
    // Its elevation, in radians.
    horizon: f32,
    sun_radius: f32,
    // The kilometres of air in a metre of the world.
    fog: f32,
    ambient: f32,
}

// Of the fog.
const FOG_SLICES: f32 = 16.0;
const FOG_REACH: f32 = 128.0;

@group(1) @binding(8) var<uniform> sky: Sky;
// The light from each `sky_place`.
@group(1) @binding(9) var sky_view: texture_2d<f32>;
// The same as mirrors show it, for a roughness of 1/4, 2/4, 3/4 and 1.
@group(1) @binding(10) var sky_blurred: texture_3d<f32>;
// For each `fog_span`, the light that the air adds. Then for each, the share that it takes away.
@group(1) @binding(11) var sky_aerial: texture_3d<f32>;

fn signed_root(value: f32) -> f32 {
    return sign(value) * sqrt(abs(value));
}

// A direction's place in a table: across by its bearing from the sun, and down by its elevation, which
// is finest at the horizon.
fn sky_place(direction: vec3f, to_sun: vec3f, horizon: f32) -> vec2f {
    let bearing: vec2f = unit(vec3f(direction.xz, 0.0)).xy - unit(vec3f(to_sun.xz, 0.0)).xy;
    let rise: f32 = asin(clamp(direction.y, -1.0, 1.0)) - horizon;
    return 0.5 * vec2f(length(bearing), 1.0 + signed_root(rise / (PI / 2.0 - sign(rise) * horizon)));
}

// The kilometres to a slice of the fog.
fn fog_span(slice: f32) -> f32 {
    let share: f32 = slice / (FOG_SLICES - 1.0);
    return FOG_REACH * share * share;
}

// Places 0 and 1 are the middles of a table's first and last texel.
fn look_up(table: texture_2d<f32>, place: vec2f) -> vec3f {
    let size: vec2f = vec2f(textureDimensions(table));
    return textureSampleLevel(table, linear_sampler, (place * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

fn look_up_slice(table: texture_3d<f32>, place: vec2f, slice: f32) -> vec3f {
    let size: vec3f = vec3f(textureDimensions(table));
    let texel: vec3f = vec3f(place * (size.xy - 1.0), slice);
    return textureSampleLevel(table, linear_sampler, (texel + 0.5) / size, 0.0).rgb;
}

// Multiplies the first directional light.
fn sky_sunlight() -> vec3f {
    return sky.sunlight;
}

// What a white matte surface that faces this way shows under the sky alone.
fn sky_ambient(normal: vec3f) -> vec3f {
    let place: vec2f = sky_place(normal, frame.to_sun, sky.horizon);
    return look_up_slice(sky_blurred, place, 3.0) * frame.sun_color * sky.ambient;
}

// What a mirror of this roughness shows of the sky, without the sun.
fn sky_reflection(direction: vec3f, roughness: f32) -> vec3f {
    let place: vec2f = sky_place(direction, frame.to_sun, sky.horizon);
    let blurred: vec3f = look_up_slice(sky_blurred, place, 4.0 * roughness - 1.0);
    let blur: f32 = saturate(16.0 * roughness * roughness);
    return mix(look_up(sky_view, place), blurred, blur) * frame.sun_color * sky.ambient;
}

// What is seen where nothing is drawn.
fn sky_background(direction: vec3f) -> vec3f {
    if all(frame.to_sun == vec3f()) {
        return frame.background;
    }
    let place: vec2f = sky_place(direction, frame.to_sun, sky.horizon);
    var light: vec3f = look_up(sky_view, place);
    if sky.sun_radius > 0.0 && place.y > 0.5 && frame.orthographic == 0u {
        // A sun smaller than a pixel is drawn wider and dimmer, or it would twinkle.
        let pixel: f32 = 2.0 * frame.slopes.y / frame.size.y;
        let radius: f32 = max(sky.sun_radius, 1.5 * pixel);
        let covered: f32 = saturate(0.5 + (radius - distance(direction, frame.to_sun)) / pixel);
        light += sky.sunlight * covered / (radius * radius);
    }
    return light * frame.sun_color;
}

// The light from an offset, as it reaches the eye.
fn sky_fog(light: vec3f, offset: vec3f) -> vec3f {
    let direction: vec3f = sight(offset);
    let place: vec2f = sky_place(direction, frame.to_sun, sky.horizon);
    let span: f32 = clamp(dot(offset, direction) * sky.fog, 0.0, FOG_REACH);
    // Between two slices it grows with the distance, and not with its root.
    let before: f32 = min(floor(sqrt(span / FOG_REACH) * (FOG_SLICES - 1.0)), FOG_SLICES - 2.0);
    let slice: f32 = before + (span - fog_span(before)) / (fog_span(before + 1.0) - fog_span(before));
    let taken: vec3f = look_up_slice(sky_aerial, place, FOG_SLICES + slice);
    return light * (1.0 - taken) + look_up_slice(sky_aerial, place, slice) * frame.sun_color;
}
