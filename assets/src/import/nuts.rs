//! Describes a model as a .nut file would, so that a model can be used wherever a scene can.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, EulerRot, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::json::{Document, quote};
use crate::{AssetError, Handle, Model, ModelNode, Source};

/// A `WorldNut` named after the file, and below it a nut for each node.
///
/// The model stays in memory with the scene, so making the nuts does not read the file again.
pub(crate) fn document(source: &mut Source<'_>) -> Result<Document, AssetError> {
    let model: Arc<Model> = source.value(source.full_path())?;
    source.retain_last_used();
    let nodes = model.nodes();
    let stem = Path::new(source.path()).file_stem().unwrap_or_default().to_string_lossy();

    let mut text = format!(r#"{{"type":"WorldNut","name":{},"children":["#, quoted(&stem));
    let mut names = Names::default();
    // The current node's ancestors. Importers list nodes depth first, so its parent is among them.
    let mut open = Vec::new();
    for (place, node) in nodes.iter().enumerate() {
        while open.pop_if(|last| Some(*last) != node.parent).is_some() {
            text.push_str("]},");
        }
        write_nut(&mut text, node, &names.unique(node));
        open.push(place);
    }
    text.push_str(&"]}".repeat(open.len() + 1));
    Document::from_text(source.path(), text)
}

/// Writes a node's nut, and leaves its list of children open.
fn write_nut(text: &mut String, node: &ModelNode, name: &str) {
    let mesh = node.mesh.as_ref().and_then(Handle::path);
    let kind = if mesh.is_some() { "MeshNut" } else { "WorldNut" };
    // In `f32`, a rotation near a quarter turn about Y would be off by degrees.
    let angles: DVec3 = node.rotation.as_dquat().normalize().to_euler(EulerRot::XYZ).into();
    let (position, scale) = (node.position.to_array(), node.scale.to_array());
    let angles = (Vec3::ZERO - angles.as_vec3()).to_array();
    write!(
        text,
        r#"{{"type":"{kind}","name":{},"position":{position:?},"eulerAngles":{angles:?},"scale":{scale:?},"#,
        quoted(name)
    )
    .expect("a string takes any text");
    text.extend(mesh.map(|path| format!(r#""mesh":{},"#, quoted(path))));
    text.push_str(r#""children":["#);
}

/// Names by which a path can find each nut: no slashes, and no two alike among siblings.
#[derive(Default)]
struct Names {
    taken: FxHashSet<(Option<usize>, String)>,
    /// The last suffix tried for each name, so that a million equal names take linear time.
    numbers: FxHashMap<(Option<usize>, String), usize>,
}

impl Names {
    fn unique(&mut self, node: &ModelNode) -> String {
        let plain = node.name.replace(|letter: char| letter == '/' || letter.is_control(), "_");
        let mut name = plain.clone();
        while !self.taken.insert((node.parent, name.clone())) {
            let number = self.numbers.entry((node.parent, plain.clone())).or_insert(1);
            *number += 1;
            name = format!("{plain} {number}");
        }
        name
    }
}

fn quoted(text: &str) -> String {
    let mut out = String::new();
    quote(text, &mut out);
    out
}
