// Each estimate in a 4 x 4 block rotates its samples differently, and `resolve` averages exactly
// one such block, so the noise cancels. All positions are in view space.

struct Params {
    radius: f32,
    intensity: f32,
    // The sine of the bias angle. Occluders below it are ignored.
    bias_sine: f32,
    samples: u32,
    // The pixels from one estimate to the next.
    stride: u32,
}

// The radius is cut to this share of the picture's height, since far samples are slow to fetch.
const MAX_RADIUS: f32 = 0.3;
const GOLDEN: f32 = 0.618034;

@group(2) @binding(0) var<uniform> params: Params;
// The unoccluded fraction, and the view depth in metres, as the bits of floats.
@group(2) @binding(1) var estimates: texture_2d<u32>;

// The view-space position at a pixel, which is clamped to the picture.
fn point_at(pixel: vec2f) -> vec3f {
    let middle = floor(clamp(pixel, vec2f(), frame.size - 1.0)) + 0.5;
    let ahead = view_depth(textureLoad(depth_map, vec2u(middle), 0));
    return view_position(middle / frame.size, min(ahead, 1e9));
}

// The surface's derivative along `axis`, taken on the side with the smaller depth step.
fn tangent(pixel: vec2f, point: vec3f, axis: vec2f) -> vec3f {
    let back = point - point_at(pixel - axis);
    let ahead = point_at(pixel + axis) - point;
    let is_last = dot(pixel + axis - frame.size, axis) > 0.0;
    let is_first = dot(pixel - axis, axis) < 0.0;
    return select(ahead, back, is_last || !is_first && abs(back.z) < abs(ahead.z));
}

struct Receiver {
    pixel: vec2f,
    point: vec3f,
    // Reconstructed from depth, since a normal map would make a flat wall occlude itself.
    normal: vec3f,
    // The search radius in metres, and then in pixels.
    radius: f32,
    pixel_radius: f32,
    // Two numbers from 0 to 1.
    jitter: vec2f,
}

fn receiver_at(estimate: vec2f) -> Receiver {
    var receiver: Receiver;
    receiver.pixel = floor(estimate) * f32(params.stride) + 0.5;
    receiver.point = point_at(receiver.pixel);
    receiver.normal = unit(cross(
        tangent(receiver.pixel, receiver.point, vec2f(1.0, 0.0)),
        tangent(receiver.pixel, receiver.point, vec2f(0.0, 1.0)),
    ));
    let height = 2.0 * view_position(vec2f(), receiver.point.z).y;
    receiver.radius = min(params.radius, MAX_RADIUS * height);
    receiver.pixel_radius = receiver.radius / height * frame.size.y;
    let cell = vec2u(estimate) & vec2u(3u);
    let rank = f32((cell.y * 4u + cell.x) * 7u % 16u);
    receiver.jitter = vec2f((rank + 0.5) / 16.0, fract(rank * GOLDEN));
    return receiver;
}

fn is_empty(receiver: Receiver) -> bool {
    return receiver.pixel_radius < 1.0 || textureLoad(depth_map, vec2u(receiver.pixel), 0) == 0.0;
}

fn heading(turns: f32) -> vec2f {
    return vec2f(cos(2.0 * PI * turns), sin(2.0 * PI * turns));
}

// The unoccluded fraction of sample points in the hemisphere above the surface.
@fragment
fn ssao(estimate: Pixel) -> @location(0) vec2u {
    let receiver = receiver_at(estimate.position.xy);
    if is_empty(receiver) {
        return bitcast<vec2u>(vec2f(1.0, receiver.point.z));
    }
    let around_normal = basis(receiver.normal);
    var occluded = 0.0;
    for (var index = 0u; index < params.samples; index++) {
        let low = (f32(index) + receiver.jitter.y) / f32(params.samples);
        let direction = vec3f(heading(f32(index) * GOLDEN + receiver.jitter.x) * sqrt(low), sqrt(1.0 - low));
        let span = receiver.radius * mix(0.1, 1.0, fract(f32(index) * 0.754878 + receiver.jitter.y));
        let probe = receiver.point + around_normal * direction * span;
        let occluder = point_at(uv_of_view(probe) * frame.size);
        let path = occluder - receiver.point;
        if occluder.z < probe.z && dot(path, receiver.normal) > params.bias_sine * length(path) {
            occluded += saturate(2.0 - length(path) / receiver.radius);
        }
    }
    return bitcast<vec2u>(vec2f(1.0 - occluded / f32(params.samples), receiver.point.z));
}

// The share of the sky above the horizon, found by four steps in each of several directions
// (Bavoil, Sainz and Dimitrov 2008).
@fragment
fn hbao(estimate: Pixel) -> @location(0) vec2u {
    let receiver = receiver_at(estimate.position.xy);
    if is_empty(receiver) {
        return bitcast<vec2u>(vec2f(1.0, receiver.point.z));
    }
    let directions = params.samples / 4u;
    var occluded = 0.0;
    for (var index = 0u; index < directions; index++) {
        let direction = heading((f32(index) + receiver.jitter.x) / f32(directions));
        var horizon = params.bias_sine;
        for (var turn = 0u; turn < 4u; turn++) {
            let out = (f32(turn) + fract(receiver.jitter.y + f32(index) * GOLDEN)) / 4.0;
            let path = point_at(receiver.pixel + direction * mix(1.0, receiver.pixel_radius, out * out)) - receiver.point;
            let span = max(length(path), 1e-9);
            let sine = dot(path, receiver.normal) / span;
            let nearness = saturate(1.0 - span * span / (receiver.radius * receiver.radius));
            occluded += max(sine - horizon, 0.0) * nearness;
            // A sample outside the radius neither occludes nor raises the horizon.
            horizon = select(horizon, max(horizon, sine), nearness > 0.0);
        }
    }
    return bitcast<vec2u>(vec2f(1.0 - occluded / (f32(directions) * (1.0 - params.bias_sine)), receiver.point.z));
}

@fragment
fn resolve(pixel: Pixel) -> @location(0) f32 {
    let ahead = point_at(pixel.position.xy).z;
    let first = vec2i(pixel.position.xy / f32(params.stride) - 1.25);
    let last = vec2i(textureDimensions(estimates)) - 1;
    var sum = vec2f();
    for (var index = 0; index < 16; index++) {
        let at = min(first + vec2i(index & 3, index >> 2u), last);
        let estimate = bitcast<vec2f>(textureLoad(estimates, max(at, vec2i()), 0).xy);
        // An estimate at another depth is of another surface.
        let weight = saturate(2.0 - abs(estimate.y - ahead) / (0.04 * ahead));
        sum += vec2f(estimate.x, 1.0) * weight;
    }
    return pow(clamp((sum.x + 1e-4) / (sum.y + 1e-4), 1e-6, 1.0), params.intensity);
}
