//! Knobs: points in the viewport that are dragged to size a collider, or to aim and limit a joint.

use super::gizmo::{HIGHLIGHT, PICK_RADIUS, Tool};
use super::markers::WirePainter;
use super::view::{Ray, View};
use crate::document::{Command, Key, Properties, assign, entry};
use crate::placement::{json_number, rounded};
use crate::session::Session;
use scurry::files::same_name;
use scurry::glam::{Affine3A, Quat, Vec3};
use scurry::{
    CharacterNut, JointNut, JointType, NutRef, PhysicsNut, World, YawPitchRoll, from_euler_angles,
};
use scurry_gui::egui::{Color32, Pos2};
use serde_json::{Value, json};

const COLOR: Color32 = Color32::from_rgb(255, 130, 200);

/// The least size that a knob gives a collider, in metres.
const MIN_SIZE: f32 = 0.02;

/// The distance of a joint's axis and angle knobs from the joint, in metres.
const ARM: f32 = 1.0;

pub struct Knob {
    nut: Key,
    /// The property that the knob sets.
    address: Vec<String>,
    /// The space in which the track is given.
    world_from_local: Affine3A,
    track: Track,
    /// Makes the property's whole value from the track's part of it.
    write: Box<dyn Fn(Value) -> Value + Send + Sync>,
}

/// The way that a knob can go, with its present value.
#[derive(Clone, Copy)]
enum Track {
    /// At `along` times a value that is at least `least`.
    Line { along: Vec3, value: f32, least: f32 },
    /// Turned about an axis by so many radians.
    Circle { axis: Vec3, value: f32 },
    /// In any direction.
    Sphere(Vec3),
}

impl Track {
    fn size(along: Vec3, value: f32) -> Self {
        Self::Line { along, value, least: MIN_SIZE }
    }

    fn point(self) -> Vec3 {
        match self {
            Self::Line { along, value, .. } => along * value,
            Self::Circle { axis, value } => {
                Quat::from_axis_angle(axis, value) * axis.any_orthonormal_vector() * ARM
            }
            Self::Sphere(direction) => direction * ARM,
        }
    }

    /// The value at which the track is nearest to a ray. `step` gives each tool's snap step.
    fn value_at(self, ray: Ray, step: impl Fn(Tool) -> Option<f32>) -> Option<Value> {
        let snap =
            |value: f32, tool| step(tool).map_or(value, |step| (value / step).round() * step);
        let number = |value: f32| json_number((f64::from(value) * 1e3).round() / 1e3);
        Some(match self {
            Self::Line { along, least, .. } => {
                let point = ray.intersect_plane(
                    Vec3::ZERO,
                    ray.direction.reject_from(along).try_normalize()?,
                )?;
                number(snap(point.dot(along) / along.length_squared(), Tool::Move).max(least))
            }
            Self::Circle { axis, .. } => {
                let (point, zero) =
                    (ray.intersect_plane(Vec3::ZERO, axis)?, axis.any_orthonormal_vector());
                let angle = point.dot(axis.cross(zero)).atan2(point.dot(zero));
                number(snap(angle.to_degrees(), Tool::Rotate).to_radians())
            }
            Self::Sphere(now) => {
                let nearest = ray.at(-ray.origin.dot(ray.direction));
                let depth = (ARM * ARM - nearest.length_squared()).max(0.0).sqrt();
                let direction =
                    (nearest + ray.direction * depth.copysign(now.dot(ray.direction))) / ARM;
                let direction =
                    if step(Tool::Rotate).is_some() { direction.round() } else { direction };
                rounded(direction.try_normalize()?, 3)
            }
        })
    }
}

impl Knob {
    fn on_screen(&self, view: &View) -> Option<Pos2> {
        view.project(self.world_from_local.transform_point3(self.track.point()))
    }

    pub fn is_at(&self, pointer: Pos2, view: &View) -> bool {
        self.on_screen(view).is_some_and(|it| it.distance(pointer) <= PICK_RADIUS)
    }

    pub fn paint(&self, wires: WirePainter<'_>, pointer: Option<Pos2>) {
        let color =
            if pointer.is_some_and(|it| self.is_at(it, wires.view)) { HIGHLIGHT } else { COLOR };
        wires.line(
            self.world_from_local,
            [Vec3::ZERO, self.track.point()],
            color.gamma_multiply(0.5),
        );
        self.on_screen(wires.view)
            .map(|at| wires.painter.circle(at, 4.5, color, (1.0, Color32::BLACK)));
    }

    /// Sets the knob's property, so that the knob lies under the pointer's ray.
    pub fn drag(&self, ray: Ray, step: impl Fn(Tool) -> Option<f32>, session: &mut Session) {
        let Some(local) = super::pick::local_ray(ray, self.world_from_local) else { return };
        let local = Ray { direction: local.direction.normalize_or_zero(), ..local };
        if let Some(value) =
            self.track.value_at(local, step).filter(|it| !it.is_null()).map(&self.write)
        {
            let command =
                Command::Set { nut: self.nut, address: self.address.clone(), value: Some(value) };
            session.apply(&format!("Set {}", self.address.join(".")), command);
        }
    }
}

/// Collects the knobs of one of a nut's built-in components.
struct Knobs<'a> {
    nut: Key,
    /// The keys that lead to the component's properties. There are none if it is the nut's type.
    within: Vec<String>,
    pose: Affine3A,
    all: &'a mut Vec<Knob>,
}

impl Knobs<'_> {
    fn address(&self, key: &str) -> Vec<String> {
        [&self.within[..], &[key.into()]].concat()
    }

    fn add(
        &mut self,
        key: &str,
        track: Track,
        write: impl Fn(Value) -> Value + Send + Sync + 'static,
    ) {
        let (nut, address, world_from_local) = (self.nut, self.address(key), self.pose);
        self.all.push(Knob { nut, address, world_from_local, track, write: Box::new(write) });
    }

    /// A shape from a file or a mesh has no knobs.
    fn shape(&mut self, shape: Properties) {
        let read =
            |key| entry(&shape, key).and_then(|it| serde_json::from_value::<Vec3>(it.clone()).ok());
        let turn = read("yawPitchRoll").map(|it| Quat::from_yaw_pitch_roll(it.x, it.y, it.z));
        let quaternion =
            entry(&shape, "rotation").and_then(|it| serde_json::from_value(it.clone()).ok());
        let turn =
            turn.or(read("eulerAngles").map(from_euler_angles)).or(quaternion).unwrap_or_default();
        self.pose *=
            Affine3A::from_rotation_translation(turn, read("position").unwrap_or_default());
        let kind = entry(&shape, "type").and_then(Value::as_str).unwrap_or_default();
        let half = read("boxHalfDimensions").unwrap_or(Vec3::splat(0.5));
        let sizes: &[(&str, usize)] = match ["box", "sphere", "capsule", "cylinder"]
            .into_iter()
            .find(|it| same_name(it, kind))
        {
            Some("box") => {
                &[("boxHalfDimensions", 0), ("boxHalfDimensions", 1), ("boxHalfDimensions", 2)]
            }
            Some("sphere") => &[("sphereRadius", 0), ("sphereRadius", 2)],
            Some("capsule") => &[("capsuleRadius", 0), ("capsuleHalfHeight", 1)],
            Some("cylinder") => &[("cylinderRadius", 0), ("cylinderHalfHeight", 1)],
            _ => &[],
        };
        for (&(key, axis), sign) in sizes.iter().flat_map(|size| [(size, 1.0), (size, -1.0)]) {
            let (is_box, shape) = (sizes.len() == 3, shape.clone());
            let own = entry(&shape, key).and_then(Value::as_f64).unwrap_or(0.5) as f32;
            let track = Track::size(Vec3::AXES[axis] * sign, if is_box { half[axis] } else { own });
            self.add("collisionShape", track, move |size| {
                let (mut shape, value) = (
                    shape.clone(),
                    if is_box { with_item(rounded(half, 4), axis, size) } else { size },
                );
                assign(&mut shape, &[key.into()], Some(value));
                shape.into()
            });
        }
    }

    fn character(&mut self, character: &CharacterNut) {
        self.pose = Affine3A::from_translation(self.pose.translation.into());
        self.add("radius", Track::size(Vec3::X, character.radius), |it| it);
        let least = 2.0 * character.radius;
        self.add(
            "height",
            Track::Line { along: Vec3::Y / 2.0, value: character.height, least },
            |it| it,
        );
    }

    fn joint(&mut self, joint: &JointNut) {
        let (axis, kind) = (joint.axis.normalize_or(Vec3::Y), joint.joint_type);
        if !matches!(kind, JointType::Hinge | JointType::Slider | JointType::Ball) {
            return;
        }
        self.add("axis", Track::Sphere(axis), |it| it);
        // A joint without limits has both knobs at 0, and dragging one gives it limits.
        let limits = joint.limits.unwrap_or_default();
        let is_slider = kind == JointType::Slider;
        for end in (0..2).filter(|_| joint.limits.is_some() || !is_slider) {
            let (value, other) = (limits[end], (f64::from(limits[1 - end]) * 1e4).round() / 1e4);
            let track = if is_slider {
                Track::Line { along: axis, value, least: f32::MIN }
            } else {
                Track::Circle { axis, value }
            };
            self.add("limits", track, move |new| {
                let new = new.as_f64().unwrap_or(other);
                json!([json_number(new.min(other)), json_number(new.max(other))])
            });
        }
    }
}

fn with_item(mut list: Value, index: usize, item: Value) -> Value {
    list[index] = item;
    list
}

/// The selected nut's knobs. A collider has them only while it is outlined.
pub fn of_selection(has_colliders: bool, session: &Session, world: &World) -> Vec<Knob> {
    let mut all = Vec::new();
    let selected = session.selection.primary();
    let Some((nut, live)) = selected.and_then(|nut| Some((nut, session.mirror.nut(nut, world)?)))
    else {
        return all;
    };
    let mut knobs = Knobs { nut, within: Vec::new(), pose: rigid_pose(live), all: &mut all };
    let within = |name: &str, is_type: bool| {
        if is_type { Vec::new() } else { vec!["components".into(), name.into()] }
    };
    if let Some(joint) = live.get::<JointNut>() {
        knobs.within = within("JointNut", live.is::<JointNut>());
        knobs.joint(joint);
    }
    if let Some(character) = live.get::<CharacterNut>().filter(|_| has_colliders) {
        knobs.within = within("CharacterNut", live.is::<CharacterNut>());
        knobs.character(character);
    } else if let Some(body) = live.get::<PhysicsNut>().filter(|_| has_colliders) {
        knobs.within = within("PhysicsNut", live.is::<PhysicsNut>());
        knobs.pose = if body.scale_shape { live.global_matrix() } else { knobs.pose };
        let given = session.tree().get(nut, &knobs.address("collisionShape")).cloned();
        let inherited = || world.property(live.id(), "PhysicsNut.collisionShape").ok();
        if let Some(Value::Object(shape)) = given.or_else(inherited) {
            knobs.shape(shape);
        }
    }
    all
}

fn rigid_pose(nut: NutRef<'_>) -> Affine3A {
    Affine3A::from_rotation_translation(nut.global_rotation(), nut.global_position())
}
