// A slanted edge is rasterised as a staircase. A pixel on it finds both ends of its stair, and
// blends in as much of the pixel across the edge as a straight line through the stairs would cover.

struct Params {
    threshold: f32,
    subpixel: f32,
    // The most samples toward each end of a stair.
    steps: u32,
}

// The least contrast that counts as an edge, however dark its sides are.
const MIN_CONTRAST: f32 = 1.0 / 32.0;

@group(2) @binding(0) var<uniform> params: Params;

fn color_at(pixel: vec2f) -> vec3f {
    return textureSampleLevel(picture, linear_sampler, pixel / frame.size, 0.0).rgb;
}

fn luma_at(pixel: vec2f) -> f32 {
    return dot(color_at(pixel), vec3f(0.299, 0.587, 0.114));
}

// The distance along an edge at which luma differs from `level` by `margin`, and that difference.
fn stair_end(start: vec2f, along: vec2f, level: f32, margin: f32) -> vec2f {
    var end = vec2f();
    for (var turn = 0u; turn < params.steps && abs(end.y) < margin; turn++) {
        end.x += max(1.0, 0.4 * end.x);
        end.y = luma_at(start + along * end.x) - level;
    }
    return end;
}

@fragment
fn fxaa(pixel: Pixel) -> @location(0) vec4f {
    const X: vec2f = vec2f(1.0, 0.0);
    const Y: vec2f = vec2f(0.0, 1.0);
    let at = pixel.position.xy;
    let own = luma_at(at);
    // Left, up, right and down.
    let sides = vec4f(luma_at(at - X), luma_at(at - Y), luma_at(at + X), luma_at(at + Y));
    let most = max(own, max(max(sides.x, sides.y), max(sides.z, sides.w)));
    let contrast = most - min(own, min(min(sides.x, sides.y), min(sides.z, sides.w)));
    if contrast < max(MIN_CONTRAST, most * params.threshold) {
        return vec4f(textureLoad(picture, vec2u(at), 0).rgb, 1.0);
    }
    // Clockwise from the top left.
    let corners =
        vec4f(luma_at(at - X - Y), luma_at(at + X - Y), luma_at(at + X + Y), luma_at(at - X + Y));

    // How sharply the luma bends across and down. The edge runs the other way.
    let bend = 2.0 * abs(sides.xy + sides.zw - 2.0 * own)
        + abs(corners.xx + corners.yw - 2.0 * sides.yx)
        + abs(corners.wy + corners.zz - 2.0 * sides.wz);
    let is_level = bend.y >= bend.x;
    let along = select(Y, X, is_level);
    let jumps = select(sides.xz, sides.yw, is_level) - own;
    let is_before = abs(jumps.x) >= abs(jumps.y);
    let jump = select(jumps.y, jumps.x, is_before);
    let across = select(along.yx, -along.yx, is_before);

    let back = stair_end(at + across / 2.0, -along, own + jump / 2.0, abs(jump) / 4.0);
    let ahead = stair_end(at + across / 2.0, along, own + jump / 2.0, abs(jump) / 4.0);
    let nearer = select(ahead, back, back.x < ahead.x);
    // The line cuts this pixel only if the other side takes over at the nearer end.
    let is_cut = nearer.y * jump >= jump * jump / 4.0;
    let covered = select(0.0, 0.5 - (nearer.x - 0.5) / (back.x + ahead.x - 1.0), is_cut);

    let surround = dot(2.0 * sides + corners, vec4f(1.0 / 12.0));
    let lone = smoothstep(0.0, 1.0, abs(surround - own) / contrast);
    return vec4f(color_at(at + across * max(covered, lone * lone * params.subpixel)), 1.0);
}
