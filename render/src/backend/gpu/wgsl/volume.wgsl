// The 3D texture that a compute shader fills.

@group(2) @binding(31) var volume: texture_storage_3d<rgba16float, write>;

fn volume_size() -> vec3u {
    return textureDimensions(volume);
}

fn store_in_volume(texel: vec3u, value: vec4f) {
    textureStore(volume, texel, value);
}
