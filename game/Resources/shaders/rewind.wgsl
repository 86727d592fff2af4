// A render pass: darkens the picture's corners, and turns it blue and wavy while time runs backward.

@group(2) @binding(0) var<uniform> rewinding: f32;

fn effect(pixel: Pixel) -> vec3f {
    let outward = pixel.uv - 0.5;
    let rim = dot(outward, outward);
    let ripple = rewinding * 0.02 * sin(60.0 * rim) * outward;
    let colour = textureSample(picture, linear_sampler, pixel.uv + ripple).rgb;
    let cold = luminance(colour) * vec3f(0.65, 1.0, 1.45) + rim * vec3f(0.2, 0.5, 0.9);
    return mix(colour, cold, 0.75 * rewinding) * (1.0 - 0.3 * rim);
}
