// volume.wgsl for OpenGL, where wgpu binds only the first slice of a 3D texture. The slices are the
// layers of an array here, and `Frame::fill` copies them.

@group(2) @binding(31) var volume: texture_storage_2d_array<rgba16float, write>;
// naga writes invalid GLSL for `textureNumLayers` of a storage texture.
@group(2) @binding(30) var<uniform> volume_depth: u32;

fn volume_size() -> vec3u {
    return vec3u(textureDimensions(volume), volume_depth);
}

fn store_in_volume(texel: vec3u, value: vec4f) {
    textureStore(volume, texel.xy, texel.z, value);
}
