// Each estimate in a 4 x 4 block rotates its samples differently, and `resolve` averages exactly
// one such block, so the noise cancels. All positions are in view space.

struct Search {
    radius: f32,
    intensity: f32,
    // The sine of the bias angle. Occluders below it are ignored.
    least_sine: f32,
    samples: u32,
    // The pixels from one estimate to the next.
    stride: u32,
}

// The radius is cut to this share of the picture's height, since far samples are slow to fetch.
const WIDEST: f32 = 0.3;
const GOLDEN: f32 = 0.618034;

@group(2) @binding(0) var<uniform> search: Search;
// The unoccluded fraction, and the view depth in metres.
@group(2) @binding(1) var estimates: texture_2d<f32>;

// The view-space position at a pixel, which is clamped to the picture.
fn point_at(pixel: vec2f) -> vec3f {
    let middle: vec2f = floor(clamp(pixel, vec2f(), frame.size - 1.0)) + 0.5;
    let ahead: f32 = view_depth(textureLoad(depth_map, vec2u(middle), 0));
    return view_position(middle / frame.size, min(ahead, 1e9));
}

// The surface's derivative along `axis`, taken on the side with the smaller depth step.
fn tangent(pixel: vec2f, point: vec3f, axis: vec2f) -> vec3f {
    let back: vec3f = point - point_at(pixel - axis);
    let ahead: vec3f = point_at(pixel + axis) - point;
    let is_last: bool = dot(pixel + axis - frame.size, axis) > 0.0;
    let is_first: bool = dot(pixel - axis, axis) < 0.0;
    return select(ahead, back, is_last || !is_first && abs(back.z) < abs(ahead.z));
}

struct Site {
    pixel: vec2f,
    point: vec3f,
    // Reconstructed from depth, since a normal map would make a flat wall occlude itself.
    normal: vec3f,
    // The search radius in metres, and then in pixels.
    radius: f32,
    reach: f32,
    // Two numbers from 0 to 1.
    jitter: vec2f,
}

fn site_of(estimate: vec2f) -> Site {
    var it: Site;
    it.pixel = floor(estimate) * f32(search.stride) + 0.5;
    it.point = point_at(it.pixel);
    it.normal = unit(cross(
        tangent(it.pixel, it.point, vec2f(1.0, 0.0)),
        tangent(it.pixel, it.point, vec2f(0.0, 1.0)),
    ));
    let height: f32 = 2.0 * view_position(vec2f(), it.point.z).y;
    it.radius = min(search.radius, WIDEST * height);
    it.reach = it.radius / height * frame.size.y;
    let cell: vec2u = vec2u(estimate) & vec2u(3u);
    let rank: f32 = f32((cell.y * 4u + cell.x) * 7u % 16u);
    it.jitter = vec2f((rank + 0.5) / 16.0, fract(rank * GOLDEN));
    return it;
}

fn is_empty(it: Site) -> bool {
    return it.reach < 1.0 || textureLoad(depth_map, vec2u(it.pixel), 0) == 0.0;
}

fn heading(turns: f32) -> vec2f {
    return vec2f(cos(2.0 * PI * turns), sin(2.0 * PI * turns));
}

// The unoccluded fraction of sample points in the hemisphere above the surface.
@fragment
fn ssao(estimate: Pixel) -> @location(0) vec2f {
    let it: Site = site_of(estimate.position.xy);
    if is_empty(it) {
        return vec2f(1.0, it.point.z);
    }
    let around_normal: mat3x3f = basis(it.normal);
    var hidden: f32 = 0.0;
    for (var index: u32 = 0u; index < search.samples; index++) {
        let low: f32 = (f32(index) + it.jitter.y) / f32(search.samples);
        let way: vec3f = vec3f(heading(f32(index) * GOLDEN + it.jitter.x) * sqrt(low), sqrt(1.0 - low));
        let span: f32 = it.radius * mix(0.1, 1.0, fract(f32(index) * 0.754878 + it.jitter.y));
        let probe: vec3f = it.point + around_normal * way * span;
        let seen: vec3f = point_at(uv_of_view(probe) * frame.size);
        let path: vec3f = seen - it.point;
        if seen.z < probe.z && dot(path, it.normal) > search.least_sine * length(path) {
            hidden += saturate(2.0 - length(path) / it.radius);
        }
    }
    return vec2f(1.0 - hidden / f32(search.samples), it.point.z);
}

// The share of the sky above the horizon, found by four steps in each of several directions (Bavoil,
// Sainz and Dimitrov 2008).
@fragment
fn hbao(estimate: Pixel) -> @location(0) vec2f {
    let it: Site = site_of(estimate.position.xy);
    if is_empty(it) {
        return vec2f(1.0, it.point.z);
    }
    let directions: u32 = search.samples / 4u;
    var hidden: f32 = 0.0;
    for (var index: u32 = 0u; index < directions; index++) {
        let way: vec2f = heading((f32(index) + it.jitter.x) / f32(directions));
        var horizon: f32 = search.least_sine;
        for (var turn: u32 = 0u; turn < 4u; turn++) {
            let out: f32 = (f32(turn) + fract(it.jitter.y + f32(index) * GOLDEN)) / 4.0;
            let path: vec3f = point_at(it.pixel + way * mix(1.0, it.reach, out * out)) - it.point;
            let span: f32 = max(length(path), 1e-9);
            let sine: f32 = dot(path, it.normal) / span;
            let nearness: f32 = saturate(1.0 - span * span / (it.radius * it.radius));
            hidden += max(sine - horizon, 0.0) * nearness;
            // A sample outside the radius neither occludes nor raises the horizon.
            horizon = select(horizon, max(horizon, sine), nearness > 0.0);
        }
    }
    return vec2f(1.0 - hidden / (f32(directions) * (1.0 - search.least_sine)), it.point.z);
}

@fragment
fn resolve(pixel: Pixel) -> @location(0) f32 {
    let ahead: f32 = point_at(pixel.position.xy).z;
    let first: vec2i = vec2i(pixel.position.xy / f32(search.stride) - 1.25);
    let last: vec2i = vec2i(textureDimensions(estimates)) - 1;
    var sum: vec2f = vec2f();
    for (var index: i32 = 0; index < 16; index++) {
        let at: vec2i = min(first + vec2i(index & 3, index >> 2u), last);
        let estimate: vec2f = textureLoad(estimates, max(at, vec2i()), 0).xy;
        // An estimate at another depth is of another surface.
        let weight: f32 = saturate(2.0 - abs(estimate.y - ahead) / (0.04 * ahead));
        sum += vec2f(estimate.x, 1.0) * weight;
    }
    return pow(clamp((sum.x + 1e-4) / (sum.y + 1e-4), 1e-6, 1.0), search.intensity);
}
