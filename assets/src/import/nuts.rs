//! Describes a model as a .nut file would, so that a model can be used wherever a scene can.

use std::f32::consts::PI;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, EulerRot, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use crate::json::{Document, quote};
use crate::{
    AssetError, Handle, Model, ModelCamera, ModelLight, ModelLightKind, ModelNode, Source,
};

/// The quadratic attenuation of a model's point and spot lights. With the intensity raised as much,
/// they follow the inverse square law to within 1% from 1 m on, and stay finite close up.
const ATTENUATION: f32 = 100.0;

/// The far plane of a camera that has none, in metres.
const FAR_AWAY: f32 = 1e6;

/// A `WorldNut` named after the file, and below it a nut for each node. A node's light and camera
/// are its last children, because their nuts face the other way.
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
        while let Some(done) = open.pop_if(|last| Some(*last) != node.parent) {
            close_nut(&mut text, &nodes[done], |name| names.unique(Some(done), name));
        }
        write_nut(&mut text, node, &names.unique(node.parent, &node.name));
        open.push(place);
    }
    for done in open.into_iter().rev() {
        close_nut(&mut text, &nodes[done], |name| names.unique(Some(done), name));
    }
    text.push_str("]}");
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
    text.extend(node.hidden.then_some(r#""hidden":true,"#));
    text.push_str(r#""children":["#);
}

/// Adds the nuts of a node's light and camera to its open list of children, and ends its nut.
fn close_nut(text: &mut String, node: &ModelNode, mut unique_name: impl FnMut(&str) -> String) {
    let nuts = [("Light", node.light.map(light_nut)), ("Camera", node.camera.map(camera_nut))];
    for (name, nut) in nuts {
        let Some(mut nut) = nut else { continue };
        nut["name"] = unique_name(name).into();
        nut["eulerAngles"] = json!([0.0, PI, 0.0]);
        write!(text, "{nut},").expect("a string takes any text");
    }
    text.push_str("]},");
}

fn light_nut(light: ModelLight) -> Value {
    let (light_type, attenuation, [inner, outer]) = match light.kind {
        ModelLightKind::Directional => ("directional", None, [0.0; 2]),
        ModelLightKind::Point => ("point", Some(ATTENUATION), [0.0; 2]),
        ModelLightKind::Spot { inner_angle, outer_angle } => {
            ("spot", Some(ATTENUATION), [inner_angle, outer_angle])
        }
    };
    json!({
        "type": "LightNut",
        "lightType": light_type,
        "diffuseColor": light.color,
        "intensity": (light.intensity * attenuation.unwrap_or(1.0)).min(f32::MAX),
        "ambientIntensity": 0,
        "quadraticAttenuation": attenuation,
        "range": attenuation.and(light.range),
        "spotlightInnerAngle": inner,
        "spotlightOuterAngle": outer,
    })
}

fn camera_nut(camera: ModelCamera) -> Value {
    json!({
        "type": "CameraNut",
        "fov": camera.fov_y_degrees,
        "orthographicHeight": camera.orthographic_height,
        "near": camera.near,
        "far": camera.far.unwrap_or(FAR_AWAY),
    })
}

/// Names by which a path can find each nut: no slashes, and no two alike among siblings.
#[derive(Default)]
struct Names {
    taken: FxHashSet<(Option<usize>, String)>,
    /// The last suffix tried for each name, so that a million equal names take linear time.
    numbers: FxHashMap<(Option<usize>, String), usize>,
}

impl Names {
    fn unique(&mut self, parent: Option<usize>, name: &str) -> String {
        let plain = name.replace(|letter: char| letter == '/' || letter.is_control(), "_");
        let mut name = plain.clone();
        while !self.taken.insert((parent, name.clone())) {
            let number = self.numbers.entry((parent, plain.clone())).or_insert(1);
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
