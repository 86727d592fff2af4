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
    facing_eye: f32,
    diffuse: vec3f,
    // The reflectance at normal and at grazing incidence, and integrated over the hemisphere.
    head_on: vec3f,
    grazing: f32,
    mirrored: vec3f,
    alpha_squared: f32,
}

fn receiver_of(surface: Surface, offset: vec3f, pixel: vec2f) -> Receiver {
    var it: Receiver;
    it.offset = offset;
    it.pixel = pixel;
    it.normal = surface.normal;
    it.to_eye = -sight(offset);
    it.facing_eye = clamp(dot(it.normal, it.to_eye), 1e-4, 1.0);
    let roughness: f32 = clamp(surface.roughness, 0.045, 1.0);
    it.alpha_squared = roughness * roughness * roughness * roughness;
    if !LINEAR {
        it.diffuse = surface.albedo;
        it.head_on = surface.specular * mix(vec3f(1.0), surface.albedo, surface.metalness);
        return it;
    }
    it.head_on = mix(surface.specular, surface.albedo, surface.metalness);
    // No real surface reflects under 2%, so less than that stands for matte.
    it.grazing = saturate(50.0 * max(it.head_on.r, max(it.head_on.g, it.head_on.b)));
    // Karis's fit of the integral of the specular term.
    let fit: vec4f = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let edge: f32 = min(fit.x * fit.x, exp2(-9.28 * it.facing_eye)) * fit.x + fit.y;
    let shares: vec2f = vec2f(-1.04, 1.04) * edge + fit.zw;
    it.mirrored = saturate(it.head_on * shares.x + it.grazing * shares.y);
    // Specularly reflected light does not reach the diffuse layer.
    it.diffuse = surface.albedo * (1.0 - surface.metalness) * (1.0 - it.mirrored);
    return it;
}

// The light reflected toward the eye from a light of intensity 1 above the surface.
fn reflected(it: Receiver, to_light: vec3f, facing: f32) -> vec3f {
    let halfway: vec3f = unit(to_light + it.to_eye);
    let aligned: f32 = clamp(dot(it.normal, halfway), 1e-20, 1.0);
    let a2: f32 = it.alpha_squared;
    if !LINEAR {
        return it.diffuse * facing + it.head_on * pow(aligned, max(2.0 / a2 - 2.0, 1.0));
    }
    let spread: f32 = (1.0 - aligned * aligned) + aligned * aligned * a2;
    let distribution: f32 = a2 / (spread * spread);
    let visibility: f32 = 0.5 / (facing * sqrt(mix(it.facing_eye * it.facing_eye, 1.0, a2))
        + it.facing_eye * sqrt(mix(facing * facing, 1.0, a2)));
    let slant: f32 = 1.0 - saturate(dot(halfway, it.to_eye));
    let fresnel: vec3f = mix(it.head_on, vec3f(it.grazing), slant * slant * slant * slant * slant);
    return (it.diffuse + fresnel * (distribution * visibility)) * facing;
}

// The range of `clusters` that lists the bounded lights at a point.
fn cluster_at(offset: vec3f, pixel: vec2f) -> vec2u {
    let depth: f32 = max(view_from_offset(offset).z, 1e-9);
    let slice: u32 = u32(max(log2(depth) * lighting.slice_scale + lighting.slice_bias, 0.0));
    if slice >= lighting.slices {
        return vec2u();
    }
    let grid: vec2u = vec2u(lighting.columns, lighting.rows);
    let tile: vec2u = min(vec2u(pixel / frame.size * vec2f(grid)), grid - 1u);
    let cluster: u32 = (slice * grid.y + tile.y) * grid.x + tile.x;
    return vec2u(clusters[cluster], clusters[cluster + 1u]);
}

// The lit colour of a surface at an offset. `pixel` is its position in the picture.
fn shade(surface: Surface, offset: vec3f, pixel: vec2f) -> vec3f {
    let it: Receiver = receiver_of(surface, offset, pixel);
    let run: vec2u = cluster_at(offset, pixel);
    var direct: vec3f = vec3f();
    var ambient: vec3f = vec3f();
    for (var turn: u32 = 0u; turn < lighting.global_count + run.y - run.x; turn++) {
        var index: u32 = turn;
        if turn >= lighting.global_count {
            index = clusters[run.x + turn - lighting.global_count];
        }
        let light: Light = lighting.lights[index];
        let path: vec3f = light.source.xyz - offset * light.source.w;
        let span: f32 = length(path);
        let to_light: vec3f = path / max(span, 1e-20);
        let reach: f32 = span * light.per_range * span * light.per_range;
        let window: f32 = saturate(1.0 - reach * reach);
        let fade: f32 =
            window * window / (1.0 + (light.attenuation.x + light.attenuation.y * span) * span);
        let cone: f32 = saturate(light.cone_slope * dot(light.axis, -to_light) + light.cone_bias);
        let facing: f32 = dot(it.normal, to_light);
        ambient += light.ambient * fade;
        if facing > 0.0 && cone * fade > 0.0 {
            var arriving: vec3f = light.diffuse * (cone * fade);
            if HAS_SKY && index == 0u && light.source.w == 0.0 {
                arriving *= sky_sunlight();
            }
            if HAS_SHADOWS && light.shadow.y > 0u {
                arriving *= unshadowed(light, it, to_light, facing);
            }
            direct += arriving * reflected(it, to_light, facing);
        }
    }
    var indirect: vec3f = ambient * (it.diffuse + it.mirrored);
    if HAS_SKY {
        let mirror: vec3f = reflect(-it.to_eye, it.normal);
        indirect += sky_ambient(it.normal) * it.diffuse
            + sky_reflection(mirror, surface.roughness) * it.mirrored;
    }
    var seen: vec3f = direct + indirect * surface.occlusion + surface.emissive;
    if HAS_SKY {
        seen = sky_fog(seen, offset);
    }
    return storable(seen);
}

// The background colour at `uv`.
fn backdrop(uv: vec2f) -> vec3f {
    if HAS_SKY {
        return storable(sky_background(sight(offset_from_view(view_position(uv, 1.0)))));
    }
    return frame.background;
}
