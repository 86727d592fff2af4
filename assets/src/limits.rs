//! The sizes above which a file is refused. Each is checked before the memory is allocated.

/// Bytes in one file. Decoding text at most triples them, so offsets into it fit a `u32`.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// Bytes in all the files that one resource reads, such as a model and its buffers.
pub const MAX_RESOURCE_BYTES: u64 = 2 << 30;
/// Resources in a chain of which each loads the next.
pub const MAX_LOAD_DEPTH: usize = 32;

/// Vertices in a mesh, and in all the meshes of a model.
pub const MAX_VERTICES: usize = 1 << 24;
/// Triangles in a mesh, and in all the meshes of a model.
pub const MAX_TRIANGLES: usize = 1 << 24;
/// Corners of one face. Triangulating a self-intersecting face takes far more than linear time.
pub const MAX_CORNERS: usize = 4096;
/// Bytes that the compressed meshes of a model decode to.
pub const MAX_DECODED_BYTES: usize = 1 << 30;
/// Vertices in all the morph targets of a model.
pub const MAX_MORPH_DELTAS: usize = 1 << 25;
/// Nodes in a model.
pub const MAX_NODES: usize = 1 << 20;
/// Materials in a model.
pub const MAX_MATERIALS: usize = 1 << 14;

/// Pixels along either side of a texture.
pub const MAX_IMAGE_SIDE: u32 = 1 << 14;
/// Pixels in a texture.
pub const MAX_IMAGE_PIXELS: u64 = 1 << 27;
/// Pixels in all the images inside a model, with the maps that its materials pack from them.
pub const MAX_MODEL_PIXELS: u64 = 1 << 30;

/// Prefabs in a chain of which each places the next.
pub const MAX_PREFAB_DEPTH: usize = 64;
/// Nuts in a scene once its prefabs are expanded.
pub const MAX_EXPANDED_NUTS: u64 = 1 << 22;
/// Bytes of text in a scene once its prefabs are expanded.
pub const MAX_EXPANDED_BYTES: u64 = MAX_FILE_BYTES;

/// Shapes in a compound shape.
pub const MAX_SHAPE_PARTS: usize = 4096;
/// The most heights in a height field.
pub const MAX_HEIGHTS: usize = 1025 * 1025;
/// Numbers in one of a material's uniforms.
pub const MAX_UNIFORM_NUMBERS: usize = 16;

/// Refuses a `count` above `limit`. The message calls the counted items `what`.
pub(crate) fn check_limit(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count <= limit {
        return Ok(());
    }
    Err(format!("it has {count} {what} or more, and the limit is {limit}"))
}
