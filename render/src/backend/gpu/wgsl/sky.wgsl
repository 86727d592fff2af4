// Sky lookups for shading. Called only if HAS_SKY. They read the tables that atmosphere.wgsl fills
// for a sun of intensity 1, or if HAS_SKYBOX, a panorama and the table that skybox.wgsl fills.

struct Sky {
    // The atmosphere's transmittance toward the sun.
    sunlight: vec3f,
    // The horizon's elevation, in radians.
    horizon: f32,
    sun_radius: f32,
    // The kilometres of air in a metre of the world.
    fog: f32,
    ambient: f32,
    // A skybox's rotation in turns, and the factor of its light.
    turn: f32,
    brightness: f32,
    // 1 if the sky is an image, which may have clouds or stars, and else 0.
    detail: f32,
}

// The fog table's depth slices, and its range in kilometres.
const FOG_SLICES: f32 = 16.0;
const FOG_REACH: f32 = 128.0;

@group(1) @binding(8) var<uniform> sky: Sky;
// The light from each `sky_place`, or from each `panorama_place`.
@group(1) @binding(9) var sky_view: texture_2d<f32>;
// `sky_view` prefiltered for a roughness of 1/4, 2/4, 3/4 and 1.
@group(1) @binding(10) var sky_blurred: texture_3d<f32>;
// Aerial perspective: a slice of in-scattered light for each `fog_span`, then one of opacity for
// each.
@group(1) @binding(11) var sky_aerial: texture_3d<f32>;

fn signed_root(value: f32) -> f32 {
    return sign(value) * sqrt(abs(value));
}

// A direction's table coordinate: x by azimuth from the sun, and y by elevation, with most
// resolution at the horizon.
fn sky_place(direction: vec3f, to_sun: vec3f, horizon: f32) -> vec2f {
    let bearing = unit(vec3f(direction.xz, 0.0)).xy - unit(vec3f(to_sun.xz, 0.0)).xy;
    let rise = asin(clamp(direction.y, -1.0, 1.0)) - horizon;
    return 0.5 * vec2f(length(bearing), 1.0 + signed_root(rise / (PI / 2.0 - sign(rise) * horizon)));
}

// A direction's place in an equirectangular image, whose middle is toward +Z.
fn panorama_place(direction: vec3f, turn: f32) -> vec2f {
    let bearing = atan2(direction.x, select(direction.z, 1.0, all(direction.xz == vec2f())));
    return vec2f(fract(bearing / (2.0 * PI) + 0.5 + turn), acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

// The skybox at a place, averaged over about this many radians.
fn skybox_light(place: vec2f, angle: f32) -> vec3f {
    let texels = angle * f32(textureDimensions(sky_view).y) / PI;
    return textureSampleLevel(sky_view, linear_sampler, place, log2(max(texels, 1.0))).rgb;
}

// The kilometres to a slice of the fog.
fn fog_span(slice: f32) -> f32 {
    let share = slice / (FOG_SLICES - 1.0);
    return FOG_REACH * share * share;
}

// Samples a table. Coordinates 0 and 1 are the centres of its first and last texel.
fn look_up(table: texture_2d<f32>, place: vec2f) -> vec3f {
    let size = vec2f(textureDimensions(table));
    return textureSampleLevel(table, linear_sampler, (place * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

fn look_up_slice(table: texture_3d<f32>, place: vec2f, slice: f32) -> vec3f {
    let size = vec3f(textureDimensions(table));
    let texel = vec3f(place * (size.xy - 1.0), slice);
    return textureSampleLevel(table, linear_sampler, (texel + 0.5) / size, 0.0).rgb;
}

// Multiplies the first directional light.
fn sky_sunlight() -> vec3f {
    return sky.sunlight;
}

// The sky's diffuse light on a white surface with this normal.
fn sky_ambient(normal: vec3f) -> vec3f {
    return sky_at_roughness(normal, 1.0) * sky.ambient;
}

// The sky's specular reflection.
fn sky_reflection(direction: vec3f, roughness: f32) -> vec3f {
    return sky_at_roughness(direction, roughness) * sky.ambient;
}

// The sky as a surface of this roughness mirrors it, without the atmosphere's sun.
fn sky_at_roughness(direction: vec3f, roughness: f32) -> vec3f {
    var place = panorama_place(direction, sky.turn);
    if !HAS_SKYBOX {
        place = sky_place(direction, frame.to_sun, sky.horizon);
    }
    var light = look_up_slice(sky_blurred, place, 4.0 * roughness - 1.0);
    let blur = 16.0 * roughness * roughness;
    if blur < 1.0 && HAS_SKYBOX {
        light = mix(skybox_light(place, 2.0 * roughness * roughness), light, blur);
    } else if blur < 1.0 {
        light = mix(look_up(sky_view, place), light, blur);
    }
    return light * select(frame.sun_color, vec3f(sky.brightness), HAS_SKYBOX);
}

// The sky's colour in a direction, with the sun's disc.
fn sky_background(direction: vec3f) -> vec3f {
    if HAS_SKYBOX {
        let pixel = select(2.0 * frame.slopes.y / frame.size.y, 0.0, frame.orthographic != 0u);
        return skybox_light(panorama_place(direction, sky.turn), pixel) * sky.brightness;
    }
    if all(frame.to_sun == vec3f()) {
        return frame.background;
    }
    let place = sky_place(direction, frame.to_sun, sky.horizon);
    var light = look_up(sky_view, place);
    if sky.sun_radius > 0.0 && place.y > 0.5 && frame.orthographic == 0u {
        // A sun smaller than a pixel is drawn wider and dimmer, or it would twinkle.
        let pixel = 2.0 * frame.slopes.y / frame.size.y;
        let radius = max(sky.sun_radius, 1.5 * pixel);
        let covered = saturate(0.5 + (radius - distance(direction, frame.to_sun)) / pixel);
        light += sky.sunlight * covered / (radius * radius);
    }
    return light * frame.sun_color;
}

// Applies aerial perspective to the light that comes from an offset.
fn sky_fog(light: vec3f, offset: vec3f) -> vec3f {
    let direction = sight(offset);
    let place = sky_place(direction, frame.to_sun, sky.horizon);
    let span = clamp(dot(offset, direction) * sky.fog, 0.0, FOG_REACH);
    // Between two slices, interpolates by distance and not by its square root.
    let before = min(floor(sqrt(span / FOG_REACH) * (FOG_SLICES - 1.0)), FOG_SLICES - 2.0);
    let slice = before + (span - fog_span(before)) / (fog_span(before + 1.0) - fog_span(before));
    let taken = look_up_slice(sky_aerial, place, FOG_SLICES + slice);
    return light * (1.0 - taken) + look_up_slice(sky_aerial, place, slice) * frame.sun_color;
}
