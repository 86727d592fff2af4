//! Decodes the buffer views of `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use meshoptimizer_rs::{Error, Workspace, codec};

use super::buffers::Buffers;
use super::schema::{MeshoptView, Root, View};

/// No codec gives more bytes than this for one. The best case is a run of equal vertices.
const MAX_RATIO: usize = 1024;

/// Gives each compressed view a decoded buffer of its own.
pub(super) fn decode_views(root: &mut Root, buffers: &mut Buffers) -> Result<(), String> {
    let mut workspace = Workspace::default();
    for (number, view) in root.buffer_views.iter_mut().enumerate() {
        let Some(from) = view.extensions.meshopt.take().or(view.extensions.meshopt_ext.take())
        else {
            continue;
        };
        let bytes = decode_view(&from, buffers, &mut workspace)
            .map_err(|message| format!("buffer view {number}: {message}"))?;
        *view = View { byte_stride: view.byte_stride, ..buffers.add(bytes) };
    }
    Ok(())
}

fn decode_view(
    from: &MeshoptView,
    buffers: &mut Buffers,
    workspace: &mut Workspace,
) -> Result<Vec<u8>, String> {
    let (length, stored) = (from.count.saturating_mul(from.byte_stride), from.byte_length);
    if length > stored.saturating_mul(MAX_RATIO) {
        return Err(format!("it claims {length} bytes, which {stored} of meshopt cannot hold"));
    }
    buffers.reserve_decoded(length.max(stored))?;
    let source = (buffers.range(from.buffer, from.byte_offset, stored))
        .map_err(|message| format!("its meshopt data {message}"))?;
    decode(from, source, workspace)
        .map_err(|error| format!("its meshopt data cannot be decoded: {error}"))
}

fn decode(from: &MeshoptView, source: &[u8], workspace: &mut Workspace) -> Result<Vec<u8>, Error> {
    let (count, stride) = (from.count, from.byte_stride);
    let codec = match &*from.mode {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        _ => return Err(Error::InvalidParameter),
    };
    let mut bytes = codec(count, stride, source, workspace)?;
    let filter = match from.filter.as_deref() {
        None | Some("NONE") => return Ok(bytes),
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("COLOR") => codec::decode_filter_color,
        Some(_) => return Err(Error::InvalidParameter),
    };
    filter(&mut bytes, count, stride, workspace)?;
    Ok(bytes)
}
