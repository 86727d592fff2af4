struct Params {
    curve: u32,
    gain: f32,
}

@group(2) @binding(0) var<uniform> params: Params;

fn hable(x: vec3f) -> vec3f {
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3;
}

// A contrast of 1.6 and a shoulder of 0.977. It takes 0.18 to 0.267, and 8 to 1.
fn lottes(x: vec3f) -> vec3f {
    const a: f32 = 1.6;
    const ad: f32 = a * 0.977;
    const span: f32 = (pow(8.0, ad) - pow(0.18, ad)) * 0.267;
    const b: f32 = (pow(8.0, a) * 0.267 - pow(0.18, a)) / span;
    const c: f32 = (pow(8.0, ad) * pow(0.18, a) - pow(8.0, a) * pow(0.18, ad) * 0.267) / span;
    let stops = log2(x);
    return exp2(stops * a) / (exp2(stops * ad) * b + c);
}

// A toe up to 0.22, a slope of 1 over 0.4 of what is left, and a shoulder toward 1.
fn uchimura(x: vec3f) -> vec3f {
    const start: f32 = 0.22;
    const end: f32 = start + (1.0 - start) * 0.4;
    let toe = start * pow(x / start, vec3f(1.33));
    let shoulder = 1.0 - (1.0 - end) * exp((end - x) / (1.0 - end));
    return select(mix(toe, x, smoothstep(vec3f(), vec3f(start), x)), shoulder, x >= vec3f(end));
}

fn apply_curve(x: vec3f) -> vec3f {
    var y = x;
    switch params.curve {
        case 1u: { y = x / (1.0 + x); }
        case 2u: { y = x * (1.0 + x / 16.0) / (1.0 + x); }
        // This curve and Unreal's include gamma.
        case 3u: {
            let z = max(x - 0.004, vec3f());
            return z * (6.2 * z + 0.5) / (z * (6.2 * z + 1.7) + 0.06);
        }
        case 4u: { y = hable(2.0 * x) / hable(vec3f(11.2)); }
        case 5u: { return x / (x + 0.155) * 1.019; }
        case 6u: { y = x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14); }
        case 7u: { y = lottes(x); }
        case 8u: { y = uchimura(x); }
        default: {}
    }
    return srgb_from_linear(saturate(y));
}

@fragment
fn tone_map(pixel: Pixel) -> @location(0) vec4f {
    let light = textureLoad(picture, vec2u(pixel.position.xy), 0).rgb;
    let exposed = max(storable(light * (auto_exposure * params.gain)), vec3f(1e-9));
    // Dithering by under half an 8-bit step hides banding, and leaves black and white unchanged.
    let dither = (pixel_noise(pixel.position.xy) - 0.5) * (0.9 / 255.0);
    return vec4f(apply_curve(exposed) + dither, 1.0);
}
