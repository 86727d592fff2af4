// Fills the lookup tables that sky.wgsl reads. Lengths are in kilometres. The sun has intensity 1,
// which gives an irradiance of pi, and its azimuth is +X.

const PLANET_RADIUS: f32 = 6360.0;
const THICKNESS: f32 = 100.0;
// The distance from the ground to the top of the atmosphere, along the horizon.
const HORIZON_LENGTH: f32 = sqrt(THICKNESS * (2.0 * PLANET_RADIUS + THICKNESS));
// Ozone's absorption at its peak density.
const OZONE: vec3f = vec3f(0.650e-3, 1.881e-3, 0.085e-3);

struct Air {
    rayleigh: vec3f,
    mie: f32,
    ground: vec3f,
    ozone: f32,
    anisotropy: f32,
    multiple: f32,
}

struct SkyParams {
    // The eye's height above sea level.
    height: f32,
    // The sine of the sun's elevation.
    sun_sine: f32,
    sun_radius: f32,
    fog: f32,
    brightness: f32,
    ambient: f32,
    // The ray-marching steps for the sky.
    steps: u32,
}

@group(2) @binding(0) var<uniform> air: Air;
@group(2) @binding(1) var<uniform> params: SkyParams;
// Transmittance to space, by path length and by height.
@group(2) @binding(2) var transmittance: texture_2d<f32>;
// Scattered light averaged over all directions, by the sun's elevation and by height.
@group(2) @binding(3) var multiple: texture_2d<f32>;
// The unblurred sky: `sky_view` in sky.wgsl.
@group(2) @binding(4) var sharp: texture_2d<f32>;
@group(2) @binding(5) var<storage, read_write> summary: Sky;
@group(2) @binding(6) var result: texture_storage_2d<rgba16float, write>;

// Geometry works from heights, since an f32 cannot resolve a metre at the planet's radius.

// The distance to the horizon.
fn horizon_distance(height: f32) -> f32 {
    return sqrt(height * (2.0 * PLANET_RADIUS + height));
}

// The sine of the horizon's elevation.
fn horizon_sine(height: f32) -> f32 {
    return -horizon_distance(height) / (PLANET_RADIUS + height);
}

// The length of a ray up to the top of the air, by the sine of its elevation.
fn to_space(height: f32, sine: f32) -> f32 {
    let rise = (PLANET_RADIUS + height) * sine;
    return sqrt(rise * rise + (THICKNESS - height) * (2.0 * PLANET_RADIUS + THICKNESS + height)) - rise;
}

fn to_ground(height: f32, sine: f32) -> f32 {
    let rise = (PLANET_RADIUS + height) * sine;
    let range = horizon_distance(height);
    return range * range / max(sqrt(max(rise * rise - range * range, 0.0)) - rise, 1e-6);
}

// The height at a distance along a ray, clamped to the atmosphere.
fn height_along(height: f32, sine: f32, span: f32) -> f32 {
    let start = PLANET_RADIUS + height;
    let gain = span * (span + 2.0 * start * sine);
    return clamp(height + gain / (sqrt(start * start + gain) + start), 0.0, THICKNESS);
}

fn from_sine(sine: f32) -> vec3f {
    return vec3f(sqrt(saturate(1.0 - sine * sine)), sine, 0.0);
}

// The air at one height.

struct Medium {
    rayleigh: vec3f,
    mie: f32,
    extinction: vec3f,
}

fn medium_at(height: f32) -> Medium {
    let rayleigh = air.rayleigh * exp(-height / 8.0);
    let mie = air.mie * exp(-height / 1.2);
    let ozone = OZONE * air.ozone * saturate(1.0 - abs(height - 25.0) / 15.0);
    // Haze absorbs a tenth of the light that it intercepts.
    return Medium(rayleigh, mie, rayleigh + mie / 0.9 + ozone + 1e-9);
}

// The share of the sun's light that arrives at a height.
fn sunlight_at(height: f32, sun_sine: f32) -> vec3f {
    let horizon = horizon_sine(height);
    let least = THICKNESS - height;
    let way = to_space(height, max(sun_sine, horizon));
    let place =
        vec2f((way - least) / (horizon_distance(height) + HORIZON_LENGTH - least), horizon_distance(height) / HORIZON_LENGTH);
    let risen = saturate(0.5 + (sun_sine - horizon) / max(2.0 * params.sun_radius, 0.01));
    return look_up(transmittance, place) * risen;
}

fn scattered_at(height: f32, sun_sine: f32) -> vec3f {
    return look_up(multiple, vec2f(0.5 + 0.5 * signed_root(sun_sine), sqrt(height / THICKNESS)));
}


struct Scattering {
    // The in-scattered light along the ray, and the ray's transmittance.
    light: vec3f,
    through: vec3f,
    // The in-scattered light under a uniform illumination of 1.
    uniform_response: vec3f,
}

struct ViewRay {
    height: f32,
    direction: vec3f,
    to_sun: vec3f,
}

// The sine of the sun's elevation at a distance along a ray, where "up" has turned with the planet.
fn sun_sine_along(view_ray: ViewRay, span: f32) -> f32 {
    return dot(normalize(vec3f(0.0, PLANET_RADIUS + view_ray.height, 0.0) + view_ray.direction * span), view_ray.to_sun);
}

// Integrates a segment of length `span`, given its scattered sunlight and its ambient light.
fn integrate_segment(ray: ptr<function, Scattering>, medium: Medium, span: f32, sunlit: vec3f, diffuse: vec3f) {
    let depth = medium.extinction * span;
    let through = exp(-depth);
    // The integral of transmittance. In thin air the exact form would be lost to rounding.
    let weight = (*ray).through * span * select((1.0 - through) / depth, vec3f(1.0), depth < vec3f(1e-3));
    (*ray).light += (sunlit + diffuse * (medium.rayleigh + medium.mie)) * weight;
    (*ray).uniform_response += (medium.rayleigh + medium.mie) * weight;
    (*ray).through *= through;
}

// The middle and the length of a step. Steps grow with distance, since the air thins.
fn segment(index: u32, steps: u32, span: f32) -> vec2f {
    let ends = vec2f(f32(index), f32(index + 1u)) / f32(steps);
    let at = ends * ends * span;
    return vec2f((at.x + at.y) / 2.0, max(at.y - at.x, 1e-9));
}

fn march(view_ray: ViewRay, span: f32, steps: u32) -> Scattering {
    // Rayleigh's phase function and Cornette and Shanks's, times pi.
    let cosine = dot(view_ray.direction, view_ray.to_sun);
    let g = air.anisotropy;
    let rayleigh = 3.0 / 16.0 * (1.0 + cosine * cosine);
    let mie = 2.0 * rayleigh * (1.0 - g * g) / (2.0 + g * g) / pow(1.0 + g * (g - 2.0 * cosine), 1.5);
    var ray = Scattering(vec3f(), vec3f(1.0), vec3f());
    for (var index = 0u; index < steps; index++) {
        let part = segment(index, steps, span);
        let height = height_along(view_ray.height, view_ray.direction.y, part.x);
        let sun_sine = sun_sine_along(view_ray, part.x);
        let medium = medium_at(height);
        let sunlit = sunlight_at(height, sun_sine) * (medium.rayleigh * rayleigh + medium.mie * mie);
        integrate_segment(&ray, medium, part.y, sunlit, scattered_at(height, sun_sine) * air.multiple);
    }
    ray.light *= params.brightness;
    return ray;
}

fn meets_ground(view_ray: ViewRay) -> bool {
    return view_ray.direction.y < horizon_sine(view_ray.height);
}

fn whole_span(view_ray: ViewRay) -> f32 {
    let sine = view_ray.direction.y;
    return select(to_space(view_ray.height, sine), to_ground(view_ray.height, sine), meets_ground(view_ray));
}

fn sunlit_ground(sun_sine: f32) -> vec3f {
    return air.ground * sunlight_at(0.0, sun_sine) * saturate(sun_sine);
}

// The inverse of `sky_place`.
fn view_ray_at(place: vec2f) -> ViewRay {
    let horizon = asin(horizon_sine(params.height));
    let side = 2.0 * place.y - 1.0;
    let elevation = horizon + side * abs(side) * (PI / 2.0 - sign(side) * horizon);
    let bearing = 2.0 * asin(saturate(place.x));
    let level = vec2f(cos(bearing), sin(bearing)) * cos(elevation);
    return ViewRay(params.height, vec3f(level.x, sin(elevation), level.y), from_sine(params.sun_sine));
}

@compute @workgroup_size(8, 8)
fn render_transmittance(@builtin(global_invocation_id) id: vec3u) {
    let place = table_coord(id.xy, textureDimensions(result));
    let range = place.y * HORIZON_LENGTH;
    let height = range * range / (sqrt(range * range + PLANET_RADIUS * PLANET_RADIUS) + PLANET_RADIUS);
    let way = max(mix(THICKNESS - height, range + HORIZON_LENGTH, place.x), 1e-3);
    let sine = (HORIZON_LENGTH * HORIZON_LENGTH - range * range - way * way) / (2.0 * (PLANET_RADIUS + height) * way);
    var depth = vec3f();
    for (var index = 0u; index < 40u; index++) {
        let part = segment(index, 40u, way);
        depth += medium_at(height_along(height, clamp(sine, -1.0, 1.0), part.x)).extinction * part.y;
    }
    textureStore(result, id.xy, vec4f(exp(-depth), 1.0));
}

// Multiple scattering is assumed isotropic and locally uniform. Each further bounce then returns
// the same fraction, so the bounces sum as a geometric series.
@compute @workgroup_size(8, 8)
fn multiple_scattering(@builtin(global_invocation_id) id: vec3u) {
    const RAYS: u32 = 48u;
    const STEPS: u32 = 12u;
    let place = table_coord(id.xy, textureDimensions(result));
    let side = 2.0 * place.x - 1.0;
    var view_ray = ViewRay(max(place.y * place.y * THICKNESS, 1e-3), vec3f(), from_sine(side * abs(side)));
    var light = vec3f();
    var uniform_response = vec3f();
    for (var turn = 0u; turn < RAYS; turn++) {
        let point = fibonacci_point(turn, RAYS);
        view_ray.direction = polar(2.0 * point.x - 1.0, point.y).xzy;
        let span = whole_span(view_ray);
        var ray = Scattering(vec3f(), vec3f(1.0), vec3f());
        for (var index = 0u; index < STEPS; index++) {
            let part = segment(index, STEPS, span);
            let height = height_along(view_ray.height, view_ray.direction.y, part.x);
            let medium = medium_at(height);
            let sunlight = sunlight_at(height, sun_sine_along(view_ray, part.x));
            integrate_segment(&ray, medium, part.y, sunlight * (medium.rayleigh + medium.mie) / 4.0, vec3f());
        }
        if meets_ground(view_ray) {
            ray.light += ray.through * sunlit_ground(sun_sine_along(view_ray, span));
        }
        light += ray.light / f32(RAYS);
        uniform_response += ray.uniform_response / f32(RAYS);
    }
    textureStore(result, id.xy, vec4f(light / max(1.0 - uniform_response, vec3f(0.02)), 1.0));
}

@compute @workgroup_size(8, 8)
fn render_sky(@builtin(global_invocation_id) id: vec3u) {
    let view_ray = view_ray_at(table_coord(id.xy, textureDimensions(result)));
    let span = whole_span(view_ray);
    var ray = march(view_ray, span, params.steps);
    if meets_ground(view_ray) {
        let sun_sine = sun_sine_along(view_ray, span);
        let skylit = air.ground * scattered_at(0.0, sun_sine) * params.brightness;
        ray.light += ray.through * (sunlit_ground(sun_sine) + skylit);
    }
    textureStore(result, id.xy, vec4f(ray.light, 1.0));
}

// The sky through a GGX lobe about each direction. At a roughness of 1 that is the cosine lobe.
@compute @workgroup_size(8, 8)
fn blur_sky(@builtin(global_invocation_id) id: vec3u) {
    let size = volume_size();
    let around_axis = basis(view_ray_at(table_coord(id.xy, size.xy)).direction);
    let alpha_squared = pow(f32(id.z + 1u) / f32(size.z), 4.0);
    let horizon = asin(horizon_sine(params.height));
    let count = 8u * params.steps;
    var sum = vec4f();
    for (var index = 0u; index < count; index++) {
        let local = lobe_direction(index, count, alpha_squared);
        let place = sky_place(around_axis * local, vec3f(1.0, 0.0, 0.0), horizon);
        sum += vec4f(look_up(sharp, place), 1.0) * local.z;
    }
    store_in_volume(id, sum / sum.w);
}

@compute @workgroup_size(8, 8)
fn render_aerial(@builtin(global_invocation_id) id: vec3u) {
    let size = volume_size();
    let slices = size.z / 2u;
    if id.z < slices {
        let view_ray = view_ray_at(table_coord(id.xy, size.xy));
        let span = min(fog_span(f32(id.z)), to_space(view_ray.height, view_ray.direction.y));
        let ray = march(view_ray, span, 2u + id.z * params.steps / 32u);
        store_in_volume(id, vec4f(ray.light, 1.0));
        store_in_volume(id + vec3u(0u, 0u, slices), vec4f(1.0 - ray.through, 1.0));
    }
}

@compute @workgroup_size(1)
fn summarise() {
    let sunlight = sunlight_at(params.height, params.sun_sine);
    let horizon = asin(horizon_sine(params.height));
    summary = Sky(sunlight, horizon, params.sun_radius, params.fog / 1000.0, params.ambient, 0.0, 1.0, 0.0);
}
