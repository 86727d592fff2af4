//! Debug views of the G-buffer.

use serde::{Deserialize, Serialize};

/// The buffer shown in place of the picture, in a pass list that has `geometry`.
// In the order of the cases in debug_view.wgsl.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum DebugView {
    /// The picture itself.
    #[default]
    None,
    /// The base colour.
    Albedo,
    /// The normal's X, Y and Z as red, green and blue, from -1 to 1.
    Normal,
    /// Roughness, as grey.
    Roughness,
    /// Metalness, as grey.
    Metalness,
    /// The reflectance of a non-metal at normal incidence.
    Specular,
    /// The light that a surface gives off.
    Emissive,
    /// The share of ambient light that arrives, by the material and by `ambientOcclusion`.
    Occlusion,
    /// From black at the near plane to white at the far one, in equal steps for each doubling.
    Depth,
}

impl super::Setting for DebugView {}
