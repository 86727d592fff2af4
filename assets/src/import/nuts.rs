//! Describes a model as a .nut file would, so that a model can be used wherever a scene can.

use std::f32::consts::PI;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, EulerRot, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_animation::{JointTransform, Property};
use serde_json::{Map, Value, json};

use super::layout::{self, Names, Placement};
use crate::json::{Document, quote};
use crate::{AssetError, Handle, Model, ModelCamera, ModelLight, ModelLightKind, Scene, Source};

/// The quadratic attenuation of a model's point and spot lights. With the intensity raised as much,
/// they follow the inverse square law to within 1% from 1 m on, and stay finite close up.
const ATTENUATION: f32 = 100.0;

/// The far plane of a camera that has none, in metres.
const FAR_AWAY: f32 = 1e6;

/// A `WorldNut` named after the file, and below it the nuts of a [`layout`]. A node's light
/// and camera are its last children, because their nuts face the other way.
///
/// The model stays in memory with the scene, so making the nuts does not read the file again.
pub(crate) fn scene(source: &mut Source<'_>) -> Result<Scene, AssetError> {
    let model: Arc<Model> = source.value(source.full_path())?;
    source.retain_last_used();
    let mut names = Names::default();
    let full = layout::full(model.nodes(), &mut names);
    let writer = Writer::new(source.path(), &model, &mut names);
    let scene = |nuts| Document::from_text(source.path(), writer.text(nuts)).map(Scene::from);
    match layout::without_bones(&model, &full, &mut names) {
        Some((nuts, paths)) => Ok(scene(&nuts)?.with_bones(paths, scene(&full)?)),
        None => scene(&full),
    }
}

/// Writes a model's nuts as JSON. Its tables are by node.
struct Writer<'a> {
    path: &'a str,
    model: &'a Model,
    /// The nuts of lights and cameras.
    attachments: FxHashMap<usize, Vec<Value>>,
    /// The name of each joint, and whether animation moves it in its parent.
    joints: FxHashMap<usize, (&'a str, bool)>,
    deformed_meshes: FxHashMap<usize, &'a str>,
}

impl<'a> Writer<'a> {
    fn new(path: &'a str, model: &'a Model, names: &mut Names) -> Self {
        let (attachments, joints, deformed_meshes) = Default::default();
        let mut writer = Self { path, model, attachments, joints, deformed_meshes };
        for (at, node) in model.nodes().iter().enumerate() {
            let nuts =
                [("Light", node.light.map(light_nut)), ("Camera", node.camera.map(camera_nut))];
            for (name, nut) in nuts {
                let Some(mut nut) = nut else { continue };
                nut["name"] = names.of_nut(Some(at), name).into();
                nut["eulerAngles"] = json!([0.0, PI, 0.0]);
                writer.attachments.entry(at).or_default().push(nut);
            }
        }
        let Some(rig) = model.rig() else { return writer };
        let channels = rig.clips().iter().flat_map(|clip| &clip.channels);
        let moved: FxHashSet<u32> =
            channels.filter(|it| it.property != Property::Weight).map(|it| it.target).collect();
        for (joint, at) in rig.skeleton().joints().iter().zip(0..) {
            writer
                .joints
                .insert(joint.node as usize, (&joint.name, joint.is_bone || moved.contains(&at)));
        }
        writer.deformed_meshes.extend(rig.meshes().iter().map(|it| (it.node as usize, &*it.name)));
        writer
    }

    fn text(&self, nuts: &[Placement]) -> String {
        let stem = Path::new(self.path).file_stem().unwrap_or_default().to_string_lossy();
        let mut text = format!(r#"{{"type":"WorldNut","name":{},"#, quoted(&stem));
        if self.model.rig().is_some() {
            text += &format!(r#""components":{},"#, json!({"$animated": {"model": self.path}}));
        }
        text.push_str(r#""children":["#);
        // The nodes of the nuts whose lists of children are open.
        let mut open = Vec::new();
        for nut in nuts {
            open.drain(nut.depth - 1..).rev().for_each(|done| self.close_nut(&mut text, done));
            self.open_nut(&mut text, nut);
            open.push(nut.node);
        }
        open.into_iter().rev().for_each(|done| self.close_nut(&mut text, done));
        text + "]}"
    }

    /// Writes a nut, and leaves its list of children open.
    fn open_nut(&self, text: &mut String, nut: &Placement) {
        let mesh = self.model.nodes()[nut.node].mesh.as_ref().and_then(Handle::path);
        let kind = if mesh.is_some() { "MeshNut" } else { "WorldNut" };
        let JointTransform { position, rotation, scale } = nut.transform;
        // In `f32`, a rotation near a quarter turn about Y would be off by degrees.
        let angles: DVec3 = rotation.as_dquat().normalize().to_euler(EulerRot::XYZ).into();
        let [position, angles, scale] =
            [position, Vec3::ZERO - angles.as_vec3(), scale].map(|it| it.to_array());
        write!(
            text,
            r#"{{"type":"{kind}","name":{},"position":{position:?},"eulerAngles":{angles:?},"scale":{scale:?},"#,
            quoted(&nut.name)
        )
        .expect("a string takes any text");
        text.extend(mesh.map(|path| format!(r#""mesh":{},"#, quoted(path))));
        text.extend(nut.is_hidden.then_some(r#""hidden":true,"#));

        let (mut components, &Placement { depth, is_carried, .. }) = (Map::new(), nut);
        if let Some((joint, _)) = self.joints.get(&nut.node).filter(|it| it.1 || is_carried) {
            let moved = json!({"joint": joint, "depth": depth, "isCarried": is_carried});
            components.insert("$movedNode".into(), moved);
        }
        if let Some(mesh) = self.deformed_meshes.get(&nut.node) {
            components.insert("$deformedNode".into(), json!({"mesh": mesh, "depth": depth}));
        }
        if !components.is_empty() {
            write!(text, r#""components":{},"#, Value::from(components))
                .expect("a string takes any text");
        }
        text.push_str(r#""children":["#);
    }

    /// Adds the nuts of a node's light and camera to its open list of children, and ends its nut.
    fn close_nut(&self, text: &mut String, node: usize) {
        text.extend(self.attachments.get(&node).into_iter().flatten().map(|nut| format!("{nut},")));
        text.push_str("]},");
    }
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

fn quoted(text: &str) -> String {
    let mut out = String::new();
    quote(text, &mut out);
    out
}
