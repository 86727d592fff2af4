// Bin `i` stands for a luminance of `DARKEST + i / BINS_A_STOP` stops.
const BINS: u32 = 128u;
const DARKEST: f32 = -15.75;
const BINS_A_STOP: f32 = 4.0;
// A sample's weight, split between its two nearest bins so that the average is finer than a bin.
const SAMPLE_WEIGHT: f32 = 256.0;

struct Metering {
    // The samples across and down.
    grid: vec2u,
    // The least and the greatest exposure.
    stops: vec2f,
    // The low and high percentiles between which samples are averaged.
    shares: vec2f,
    // This frame's interpolation factors for darkening and for brightening.
    steps: vec2f,
    key: f32,
    fresh: u32,
}

struct Adaptation {
    // Must be first: later passes read it as `auto_exposure`.
    gain: f32,
    stops: f32,
    // Whether any light has been measured yet.
    has_measured: u32,
}

@group(2) @binding(0) var<uniform> metering: Metering;
@group(2) @binding(1) var<storage, read_write> histogram: array<atomic<u32>, BINS>;
@group(2) @binding(2) var<storage, read_write> adaptation: Adaptation;

var<workgroup> tile: array<atomic<u32>, BINS>;

@compute @workgroup_size(16, 16)
fn count(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) bin: u32) {
    let uv = (vec2f(id.xy) + 0.5) / vec2f(metering.grid);
    let light = luminance(textureSampleLevel(picture, linear_sampler, uv, 0.0).rgb);
    // Black is ignored, or an empty background would overexpose the foreground.
    if all(id.xy < metering.grid) && light > exp2(DARKEST) {
        let place = clamp((log2(light) - DARKEST) * BINS_A_STOP, 0.0, f32(BINS) - 1.001);
        let upper = u32(round(fract(place) * SAMPLE_WEIGHT));
        atomicAdd(&tile[u32(place)], u32(SAMPLE_WEIGHT) - upper);
        atomicAdd(&tile[u32(place) + 1u], upper);
    }
    workgroupBarrier();
    if bin < BINS {
        atomicAdd(&histogram[bin], atomicLoad(&tile[bin]));
    }
}

// Also empties the histogram for the next frame.
@compute @workgroup_size(1)
fn adapt() {
    var total = 0.0;
    for (var bin = 0u; bin < BINS; bin++) {
        total += f32(atomicLoad(&histogram[bin]));
    }
    let kept = metering.shares * total;
    var below = 0.0;
    var sum = 0.0;
    for (var bin = 0u; bin < BINS; bin++) {
        let above = below + f32(atomicExchange(&histogram[bin], 0u));
        sum += f32(bin) * (clamp(above, kept.x, kept.y) - clamp(below, kept.x, kept.y));
        below = above;
    }
    if metering.fresh != 0u {
        adaptation = Adaptation();
    }
    if total > 0.0 {
        let average = DARKEST + sum / (kept.y - kept.x) / BINS_A_STOP;
        let goal = clamp(log2(metering.key) - average, metering.stops.x, metering.stops.y);
        let share = select(metering.steps.x, metering.steps.y, goal > adaptation.stops);
        adaptation.stops = mix(adaptation.stops, goal, select(1.0, share, adaptation.has_measured != 0u));
        adaptation.has_measured = 1u;
    }
    adaptation.gain = exp2(adaptation.stops);
}
