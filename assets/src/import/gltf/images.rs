//! Finds a glTF file's images: in its buffers, in data URIs, or in files of their own.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::buffers::{Buffers, Uri};
use super::schema::{Image, Root};
use crate::import::material::ImageRef;
use crate::import::parsed::ImportedModel;

/// Adds the file's images to `import`. A broken image fails only its own texture, not the model.
pub(super) fn convert(
    file: &str,
    root: &Root,
    buffers: &Buffers,
    import: &mut ImportedModel,
) -> Result<Vec<ImageRef>, String> {
    let mut copies: FxHashMap<*const [u8], Arc<[u8]>> = FxHashMap::default();
    let mut copied = 0;
    let mut image_refs = Vec::new();
    for (number, Image { uri, buffer_view }) in root.images.iter().enumerate() {
        let mut image_ref = ImageRef::Embedded(number);
        let contents = match (buffer_view, uri.as_deref().map(Uri::parse)) {
            (Some(view), _) => buffers.view(root, *view).map(|(bytes, _)| {
                Arc::clone(copies.entry(bytes).or_insert_with(|| {
                    copied += bytes.len();
                    bytes.into()
                }))
            }),
            (None, Some(Ok(Uri::Data(bytes)))) => Ok(bytes.into()),
            (None, Some(Ok(Uri::Names(names)))) => {
                image_ref = ImageRef::named(file, names);
                Err("it is a file of its own, which has its own path".to_owned())
            }
            (None, Some(Err(message))) => Err(message),
            (None, None) => Err("it has neither a URI nor a buffer view".to_owned()),
        };
        if copied > buffers.total_bytes {
            return Err("its images overlap one another".to_owned());
        }
        import.images.push(contents.map_err(|message| format!("image {number}: {message}")));
        image_refs.push(image_ref);
    }
    Ok(image_refs)
}
