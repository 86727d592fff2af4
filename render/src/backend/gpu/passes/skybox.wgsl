// Turns a gradient or a cube into a panorama, and prefilters a panorama for each roughness.

struct Gradient {
    top: vec3f,
    horizon: vec3f,
    bottom: vec3f,
}

@group(2) @binding(0) var<uniform> gradient: Gradient;
// Each face's corner and size within its texture.
@group(2) @binding(1) var<uniform> cells: array<vec4f, 6>;
@group(2) @binding(2) var<uniform> samples: u32;
@group(2) @binding(3) var source: texture_2d<f32>;
@group(2) @binding(5) var face_0: texture_2d<f32>;
@group(2) @binding(6) var face_1: texture_2d<f32>;
@group(2) @binding(7) var face_2: texture_2d<f32>;
@group(2) @binding(8) var face_3: texture_2d<f32>;
@group(2) @binding(9) var face_4: texture_2d<f32>;
@group(2) @binding(10) var face_5: texture_2d<f32>;

// The inverse of `panorama_place`.
fn direction_at(place: vec2f) -> vec3f {
    let bearing = 2.0 * PI * (place.x - 0.5);
    return vec3f(sin(bearing), 0.0, cos(bearing)) * sin(PI * place.y) + vec3f(0.0, cos(PI * place.y), 0.0);
}

// Most of the change is near the horizon, where a camera looks.
@fragment
fn paint_gradient(pixel: Pixel) -> @location(0) vec4f {
    let rise = direction_at(pixel.uv).y;
    let share = 1.0 - pow(saturate(1.0 - abs(rise)) + 1e-9, select(6.0, 4.0, rise > 0.0));
    let color = mix(gradient.horizon, select(gradient.bottom, gradient.top, rise > 0.0), share);
    return vec4f(linear_from_srgb(color), 1.0);
}

// `across` runs from -1 to 1 over the face, rightward and downward.
fn read_face(face: texture_2d<f32>, cell: vec4f, across: vec2f) -> vec4f {
    let inset = 0.5 / vec2f(textureDimensions(face));
    let uv = cell.xy + clamp((0.5 + 0.5 * across) * cell.zw, inset, cell.zw - inset);
    return vec4f(textureSampleLevel(face, linear_sampler, uv, 0.0).rgb, 1.0);
}

@fragment
fn unfold_cube(pixel: Pixel) -> @location(0) vec4f {
    let direction = direction_at(pixel.uv);
    let size = abs(direction);
    let on = direction / max(size.x, max(size.y, size.z));
    if size.x >= max(size.y, size.z) {
        if on.x > 0.0 {
            return read_face(face_0, cells[0], -on.zy);
        }
        return read_face(face_1, cells[1], vec2f(on.z, -on.y));
    } else if size.y >= size.z {
        if on.y > 0.0 {
            return read_face(face_2, cells[2], on.xz);
        }
        return read_face(face_3, cells[3], vec2f(on.x, -on.z));
    } else if on.z > 0.0 {
        return read_face(face_4, cells[4], vec2f(on.x, -on.y));
    }
    return read_face(face_5, cells[5], -on.xy);
}

@fragment
fn halve(pixel: Pixel) -> @location(0) vec4f {
    return textureSampleLevel(source, linear_sampler, pixel.uv, 0.0);
}

// The panorama through a GGX lobe about each direction. Each sample reads the mip level whose texels
// are as large as its share of the sphere, so a small, bright sun leaves no speckles (Colbert and
// Krivanek 2007).
@compute @workgroup_size(8, 8)
fn prefilter(@builtin(global_invocation_id) id: vec3u) {
    let size = volume_size();
    let around_axis = basis(direction_at(table_coord(id.xy, size.xy)));
    let alpha_squared = pow(f32(id.z + 1u) / f32(size.z), 4.0);
    let texels = vec2f(textureDimensions(source));
    var sum = vec4f();
    for (var index = 0u; index < samples; index++) {
        let local = lobe_direction(index, samples, alpha_squared);
        let spread = 1.0 + (alpha_squared - 1.0) * (0.5 + 0.5 * local.z);
        let density = alpha_squared * (1.0 + alpha_squared) / (spread * spread);
        let level = 0.5 * log2(texels.x * texels.y / (f32(samples) * density));
        let place = panorama_place(around_axis * local, 0.0);
        sum += vec4f(textureSampleLevel(source, linear_sampler, place, level).rgb, 1.0) * local.z;
    }
    store_in_volume(id, vec4f(storable(sum.rgb / sum.w), 1.0));
}
