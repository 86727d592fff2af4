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

// Takes off the 4% that a white surround reflects in any surface, and bends only the brightest
// channel, so a colour keeps its hue. What is bent pales a little.
fn neutral(x: vec3f) -> vec3f {
    const knee: f32 = 0.76;
    const room: f32 = 1.0 - knee;
    let least = min(min(x.r, min(x.g, x.b)), 0.08);
    let color = x - least * (1.0 - least / 0.16);
    let peak = max(color.r, max(color.g, color.b));
    if peak <= knee {
        return color;
    }
    let bent = 1.0 - room * room / (peak - knee + room);
    return mix(vec3f(bent), color * (bent / peak), 1.0 / (1.0 + 0.15 * (peak - bent)));
}

// A sigmoid over 16.5 stops, between primaries that are drawn in toward white. It includes gamma.
fn agx(x: vec3f) -> vec3f {
    const inward: mat3x3f = mat3x3f(0.8425, 0.0423, 0.0424, 0.0784, 0.8785, 0.0784, 0.0792, 0.0792, 0.8791);
    const outward: mat3x3f = mat3x3f(1.1969, -0.0529, -0.053, -0.098, 1.1519, -0.098, -0.099, -0.099, 1.1511);
    // Middle grey is 10 stops above the black point, and shows as a half with a slope of 2.
    let from_grey = clamp(log2(inward * x / 0.18), vec3f(-10.0), vec3f(6.5)) * (2.0 / 16.5);
    let is_toe = from_grey < vec3f();
    // Each side is a hyperbola, scaled so that it ends at black or at white.
    let power = select(vec3f(3.25), vec3f(3.0), is_toe);
    let scale = select(vec3f(0.5416), vec3f(0.5123), is_toe);
    let eased = pow(1.0 + pow(abs(from_grey) / scale + 1e-9, power), 1.0 / power);
    return saturate(outward * (0.5 + from_grey / eased));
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
        case 9u: { y = neutral(x); }
        case 10u: { return agx(x); }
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
