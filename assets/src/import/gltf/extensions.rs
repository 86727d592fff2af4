//! Decides what becomes of each extension that a glTF file names: it is read, or left out with a
//! warning, or the file is refused.

use std::collections::BTreeSet;

use super::items;
use crate::AssetError;
use crate::error::missing_feature;
use crate::json::Node;
use crate::text::excerpt;

/// The extensions that every build reads.
const BUILT_IN: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

/// The extensions that need a cargo feature, each with that feature and whether it is on.
const OPTIONAL: [(&str, &str, bool); 5] = [
    ("EXT_meshopt_compression", "meshopt", cfg!(feature = "meshopt")),
    ("EXT_texture_webp", "webp", cfg!(feature = "webp")),
    ("KHR_draco_mesh_compression", "draco", cfg!(feature = "draco")),
    ("KHR_meshopt_compression", "meshopt", cfg!(feature = "meshopt")),
    ("KHR_texture_basisu", "ktx2", cfg!(feature = "ktx2")),
];

/// The most extensions that a warning names.
const MAX_NAMED: usize = 16;

/// Refuses a file that requires an extension that is not read, unless only the look of its
/// materials depends on that. Returns the warning about such extensions, if it has any.
pub(super) fn check(root: Node<'_>) -> Result<Option<String>, AssetError> {
    let in_materials = items(root, "materials")
        .filter_map(|material| material.get("extensions")?.entries())
        .flat_map(|entries| entries.map(|(name, _)| name));
    let named_so = (items(root, "extensionsUsed").chain(items(root, "extensionsRequired")))
        .filter_map(Node::as_str)
        .filter(|name| name.contains("_materials_"));
    let undrawn: BTreeSet<&str> =
        in_materials.chain(named_so).filter(|name| !BUILT_IN.contains(name)).collect();

    for required in items(root, "extensionsRequired") {
        let name = required.as_str().unwrap_or_default();
        let obstacle = match OPTIONAL.iter().find(|(known, ..)| *known == name) {
            Some((.., true)) => continue,
            Some((_, feature, false)) => format!("but {}", missing_feature(feature)),
            None if BUILT_IN.contains(&name) || undrawn.contains(name) => continue,
            None => "which is not supported; export it without".to_owned(),
        };
        let message = format!("it requires the extension {}, {obstacle}", excerpt(name));
        return Err(required.error(message));
    }
    let names: Vec<_> = undrawn.into_iter().take(MAX_NAMED).map(excerpt).collect();
    Ok((!names.is_empty()).then(|| format!("its materials are drawn without {}", names.join(", "))))
}
