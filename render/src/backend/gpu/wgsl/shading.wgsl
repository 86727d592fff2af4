// The lighting of a surface, for the forward, lighting and transparent passes alike.
//
// If LINEAR, the model is Cook-Torrance (GGX, Smith, Schlick) over Lambert. A light's colour has pi
// folded in, so at intensity 1 a white surface that faces it is white. Otherwise the model is
// Squirrel's Blinn-Phong, in sRGB.
//
// Directional, point and spot lights share one struct.

// The three kinds differ only in their numbers.
struct Light {
    // A position with `w` 1, or the direction toward a directional light with `w` 0.
    source: vec4f,
    axis: vec3f,
    // The strength is `cone_slope * cosine + cone_bias`, clamped, by the cosine from the axis.
    cone_slope: f32,
    diffuse: vec3f,
    cone_bias: f32,
    ambient: vec3f,
    // The reciprocal of the light's range.
    per_range: f32,
    attenuation: vec2f,
    // The index of the light's first shadow map, and its number of maps.
    shadow: vec2u,
}

struct Lighting {
    // The number of unbounded lights, which come first. The sun, if any, is light 0.
    global_count: u32,
    // The size of the cluster grid for the bounded lights. Zero if there are none.
    columns: u32,
    rows: u32,
    slices: u32,
    // A depth is in the slice `log2(depth) * slice_scale + slice_bias`.
    slice_scale: f32,
    slice_bias: f32,
    shadow_taps: u32,
    // The radius of the shadow filter, in texels.
    shadow_softness: f32,
    lights: array<Light>,
}

@group(1) @binding(0) var<storage, read> lighting: Lighting;
// Each cluster's start offset in this array, then an end offset, then the light indices.
@group(1) @binding(1) var<storage, read> clusters: array<u32>;

// The terms of a shading point that are the same for every light.
struct Receiver {
    offset: vec3f,
    pixel: vec2f,
    normal: vec3f,
    to_eye: vec3f,
    n_dot_v: f32,
    diffuse: vec3f,
    // The reflectance at normal and at grazing incidence, and integrated over the hemisphere.
    f0: vec3f,
    f90: f32,
    specular_albedo: vec3f,
    alpha_squared: f32,
}

fn receiver_of(surface: Surface, offset: vec3f, pixel: vec2f) -> Receiver {
    var receiver: Receiver;
    receiver.offset = offset;
    receiver.pixel = pixel;
    receiver.normal = surface.normal;
    receiver.to_eye = -sight(offset);
    receiver.n_dot_v = clamp(dot(receiver.normal, receiver.to_eye), 1e-4, 1.0);
    let roughness = clamp(surface.roughness, 0.045, 1.0);
    receiver.alpha_squared = roughness * roughness * roughness * roughness;
    if !LINEAR {
        receiver.diffuse = surface.albedo;
        receiver.f0 = surface.specular * mix(vec3f(1.0), surface.albedo, surface.metalness);
        return receiver;
    }
    receiver.f0 = mix(surface.specular, surface.albedo, surface.metalness);
    // No real surface reflects under 2%, so less than that stands for matte.
    receiver.f90 = saturate(50.0 * max(receiver.f0.r, max(receiver.f0.g, receiver.f0.b)));
    // Karis's fit of the integral of the specular term.
    let fit = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let edge = min(fit.x * fit.x, exp2(-9.28 * receiver.n_dot_v)) * fit.x + fit.y;
    let shares = vec2f(-1.04, 1.04) * edge + fit.zw;
    receiver.specular_albedo = saturate(receiver.f0 * shares.x + receiver.f90 * shares.y);
    // Specularly reflected light does not reach the diffuse layer.
    receiver.diffuse = surface.albedo * (1.0 - surface.metalness) * (1.0 - receiver.specular_albedo);
    return receiver;
}

// The light reflected toward the eye from a light of intensity 1 above the surface.
fn reflected(receiver: Receiver, to_light: vec3f, n_dot_l: f32) -> vec3f {
    let halfway = unit(to_light + receiver.to_eye);
    let n_dot_h = clamp(dot(receiver.normal, halfway), 1e-20, 1.0);
    let a2 = receiver.alpha_squared;
    if !LINEAR {
        return receiver.diffuse * n_dot_l + receiver.f0 * pow(n_dot_h, max(2.0 / a2 - 2.0, 1.0));
    }
    let spread = (1.0 - n_dot_h * n_dot_h) + n_dot_h * n_dot_h * a2;
    let distribution = a2 / (spread * spread);
    let visibility = 0.5 / (n_dot_l * sqrt(mix(receiver.n_dot_v * receiver.n_dot_v, 1.0, a2))
        + receiver.n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, a2)));
    let slant = 1.0 - saturate(dot(halfway, receiver.to_eye));
    let fresnel = mix(receiver.f0, vec3f(receiver.f90), slant * slant * slant * slant * slant);
    return (receiver.diffuse + fresnel * (distribution * visibility)) * n_dot_l;
}

// The range of `clusters` that lists the bounded lights at a point.
fn cluster_at(offset: vec3f, pixel: vec2f) -> vec2u {
    let depth = max(view_from_offset(offset).z, 1e-9);
    let slice = u32(max(log2(depth) * lighting.slice_scale + lighting.slice_bias, 0.0));
    if slice >= lighting.slices {
        return vec2u();
    }
    let grid = vec2u(lighting.columns, lighting.rows);
    let tile = min(vec2u(pixel / frame.size * vec2f(grid)), grid - 1u);
    let cluster = (slice * grid.y + tile.y) * grid.x + tile.x;
    return vec2u(clusters[cluster], clusters[cluster + 1u]);
}

// The lit colour of a surface at an offset. `pixel` is its position in the picture.
fn shade(surface: Surface, offset: vec3f, pixel: vec2f) -> vec3f {
    let receiver = receiver_of(surface, offset, pixel);
    let run = cluster_at(offset, pixel);
    var direct = vec3f();
    var ambient = vec3f();
    for (var turn = 0u; turn < lighting.global_count + run.y - run.x; turn++) {
        var index = turn;
        if turn >= lighting.global_count {
            index = clusters[run.x + turn - lighting.global_count];
        }
        let light = lighting.lights[index];
        let path = light.source.xyz - offset * light.source.w;
        let span = length(path);
        let to_light = path / max(span, 1e-20);
        let reach = span * light.per_range * span * light.per_range;
        let window = saturate(1.0 - reach * reach);
        let fade =
            window * window / (1.0 + (light.attenuation.x + light.attenuation.y * span) * span);
        let cone = saturate(light.cone_slope * dot(light.axis, -to_light) + light.cone_bias);
        let n_dot_l = dot(receiver.normal, to_light);
        // A sky's light takes the place of the sun's ambient light.
        let is_under_sky = HAS_SKY && index == 0u && light.source.w == 0.0;
        ambient += light.ambient * select(fade, 0.0, is_under_sky);
        if n_dot_l > 0.0 && cone * fade > 0.0 {
            var arriving = light.diffuse * (cone * fade);
            if is_under_sky {
                arriving *= sky_sunlight();
            }
            if HAS_SHADOWS && light.shadow.y > 0u {
                arriving *= unshadowed(light, receiver, to_light, n_dot_l);
            }
            direct += arriving * reflected(receiver, to_light, n_dot_l);
        }
    }
    var indirect = ambient * (receiver.diffuse + receiver.specular_albedo);
    if HAS_SKY {
        let mirror = reflect(-receiver.to_eye, receiver.normal);
        indirect += sky_ambient(receiver.normal) * receiver.diffuse
            + sky_reflection(mirror, surface.roughness) * receiver.specular_albedo;
    }
    return storable(through_fog(direct + indirect * surface.occlusion + surface.emissive, offset));
}

// What reaches the eye of the light that leaves an offset.
fn through_fog(light: vec3f, offset: vec3f) -> vec3f {
    var arriving = light;
    if HAS_SKY && !HAS_SKYBOX {
        arriving = sky_fog(light, offset);
    }
    let direction = sight(offset);
    let covered = saturate(dot(offset, direction) * frame.fog_slope + frame.fog_bias);
    if covered > 0.0 {
        var color = select(frame.fog_color, frame.background, frame.fog_color.r < 0.0);
        if HAS_SKY && frame.fog_color.r < 0.0 {
            // The last of an object matches a plain sky, and so leaves no outline. An image stays
            // blurred, or its clouds would show through the object.
            color = sky_at_roughness(direction, 0.4 * max(1.0 - covered, sky.detail));
        }
        arriving = mix(arriving, color, covered * (2.0 - covered));
    }
    return arriving;
}

// The background colour at `uv`.
fn backdrop(uv: vec2f) -> vec3f {
    if HAS_SKY {
        return storable(sky_background(sight(offset_from_view(view_position(uv, 1.0)))));
    }
    return frame.background;
}
