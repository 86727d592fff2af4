// Evenly spread samples, for the passes that fill the sky's tables.

// Where a texel is in its table, from 0 at the first to 1 at the last.
fn table_coord(id: vec2u, size: vec2u) -> vec2f {
    return vec2f(id) / vec2f(size - 1u);
}

// Point `index` of a Fibonacci lattice of `count` points on the unit square.
fn fibonacci_point(index: u32, count: u32) -> vec2f {
    return vec2f((f32(index) + 0.5) / f32(count), fract(f32(index) * 0.618034));
}

// A direction, from the cosine of its angle to +Z and its azimuth in turns.
fn polar(cosine: f32, turns: f32) -> vec3f {
    return vec3f(vec2f(cos(2.0 * PI * turns), sin(2.0 * PI * turns)) * sqrt(saturate(1.0 - cosine * cosine)), cosine);
}

// One of `count` directions that a GGX surface mirrors toward its normal, which is +Z.
fn lobe_direction(index: u32, count: u32, alpha_squared: f32) -> vec3f {
    let point = fibonacci_point(index, count);
    // Only half vectors within 45 degrees reflect to above the surface.
    let drawn = point.x / (1.0 + alpha_squared);
    return polar(2.0 * (1.0 - drawn) / (1.0 + (alpha_squared - 1.0) * drawn) - 1.0, point.y);
}
