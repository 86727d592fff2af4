//! The built-in types.
//!
//! Those that have data of their own are also components, and that is where the data is kept. So
//! any nut can read another's light or body, and any spatial nut can be given one.

use super::describe::Description;
use super::{Blueprint, Component, Describe, NutType, PropertyKind};
use crate::components::Components;
use crate::id::NutId;
use crate::resources::prepare_solid;
use glam::Vec3;
use scurry_assets::json::Overlay;
use scurry_assets::{AssetError, Handle, Material, Mesh, Shape, Texture};
use scurry_physics::Motion;
use serde::{Deserialize, Serialize};
use std::f32::consts::FRAC_PI_4;
use std::f64::consts::PI;

/// What only a built-in type can be: the bottom of a chain of bases.
pub(crate) trait Builtin: Clone + Default + Send + Sync + 'static {
    const NAME: &'static str;
    const SPATIAL: bool = true;

    fn read(_nut: Overlay<'_, '_>) -> Result<Self, AssetError> {
        Ok(Self::default())
    }

    fn install(self, _components: &mut Components, _slot: u32) {}

    fn description() -> Option<Description> {
        None
    }
}

/// A nut with a name and a place in the tree, and nothing else: `"Nut"` in files. It passes its
/// parent's transform through to its children.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlainNut;

/// A nut with a position, a rotation and a scale, which its children inherit.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldNut;

impl Builtin for PlainNut {
    const NAME: &'static str = "Nut";
    const SPATIAL: bool = false;
}

impl Builtin for WorldNut {
    const NAME: &'static str = "WorldNut";
}

/// Declares a built-in component. Each field's description is also its property's line of help.
macro_rules! component {
    (
        $(#[$meta:meta])*
        $name:ident $(brings $companions:path)? {
            $(
                #[doc = $help:literal]
                $field:ident $(as $key:literal)?: $type:ty = $default:expr $(, in $range:expr)? $(=> $kind:ident)?;
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $(#[doc = $help] $(#[serde(rename = $key)])? pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Component for $name {
            fn describe(ty: &mut Describe<Self>) {
                $(ty.help([$($key,)? stringify!($field)][0], $help.trim())
                    $(.range(stringify!($field), $range))?
                    $(.kind(stringify!($field), PropertyKind::$kind))?;)*
            }
        }

        impl Builtin for $name {
            const NAME: &'static str = stringify!($name);

            fn read(nut: Overlay<'_, '_>) -> Result<Self, AssetError> {
                nut.read().inspect(prepare_solid::<Self>)
            }

            #[inline]
            fn install(self, components: &mut Components, slot: u32) {
                $($companions(&self, components, slot);)?
                if let Some(store) = components.store_mut::<Self>() {
                    store.insert(slot, self);
                }
            }

            fn description() -> Option<Description> {
                Some(Description::of_component::<Self>())
            }
        }
    };
}

const ANY: f64 = f64::INFINITY;

component! {
    /// A [`WorldNut`] that is drawn.
    MeshNut {
        /// The triangles to draw. With none, nothing is drawn.
        mesh: Option<Handle<Mesh>> = None;
        /// Their surface. With none, it is the model's own, or else plain white.
        material: Option<Handle<Material>> = None;
        /// Whether it is drawn. This does not affect its children.
        visible: bool = true;
    }
}

component! {
    /// A [`WorldNut`] that gives light. Spot and directional lights shine along its +Z.
    LightNut {
        /// Directional, point or spot.
        light_type: LightType = LightType::Point;
        /// The colour that it throws on surfaces that face it.
        diffuse_color: Vec3 = Vec3::ONE => Color;
        /// The colour that it adds to every surface, whichever way that faces.
        ambient_color: Vec3 = Vec3::ONE => Color;
        /// At 1, a white surface that faces the light is white.
        intensity: f32 = 1.0, in 0.0..=ANY;
        /// Multiplies the ambient colour.
        ambient_intensity: f32 = 0.1, in 0.0..=ANY;
        /// The half angle within which a spot light is at full strength, in radians.
        spotlight_inner_angle: f32 = 0.0, in 0.0..=PI;
        /// The half angle beyond which a spot light gives none, in radians.
        spotlight_outer_angle: f32 = 0.0, in 0.0..=PI;
        /// At a distance d, the light is divided by 1 + linear * d + quadratic * d * d.
        linear_attenuation: f32 = 0.0, in 0.0..=ANY;
        /// How the light fades with the square of the distance.
        quadratic_attenuation: f32 = 0.0, in 0.0..=ANY;
        /// The distance by which a point or spot light has dimmed to nothing. 0 sets no limit.
        range: f32 = 0.0, in 0.0..=ANY;
        /// Whether objects block it, where the passes include "shadows".
        cast_shadows: bool = false;
    }
}

component! {
    /// A [`WorldNut`] that sees along its +Z. The first active camera in tree order that has no
    /// target draws the window.
    CameraNut {
        /// The vertical field of view, in degrees.
        fov: f32 = 70.0, in 1.0..=179.0;
        /// Whether it may draw.
        is_active: bool = false;
        /// Nothing nearer than this is drawn, in metres.
        near: f32 = 0.1, in 1e-4..=ANY;
        /// Nothing farther than this is drawn, in metres.
        far: f32 = 1000.0, in 1e-3..=ANY;
        /// Above 0 it has no perspective, and this is the picture's height in metres.
        orthographic_height: f32 = 0.0, in 0.0..=ANY;
        /// A texture that it draws into while it is active, in place of the window.
        target: Option<Handle<Texture>> = None;
    }
}

component! {
    /// A [`WorldNut`] with a rigid body. Every property can change while the game runs.
    PhysicsNut {
        /// The body's shape. It is required.
        collision_shape: Option<Handle<Shape>> = None;
        /// Whether it stays where it is put.
        is_static as "static": bool = false;
        /// Whether scripts alone move it, pushing and carrying others. Static takes precedence.
        kinematic: bool = false;
        /// The share of its speed that it keeps in a bounce.
        elasticity: f32 = 0.2, in 0.0..=1.0;
        /// Its mass for each cubic metre.
        density: f32 = 1.0, in 0.0..=1e6;
        /// How much it resists sliding. Two bodies use the mean of theirs.
        friction: f32 = 0.5, in 0.0..=1e3;
        /// Multiplies gravity.
        gravity_scale: f32 = 1.0, in -1e3..=1e3;
        /// How fast its motion dies away, per second.
        linear_damping: f32 = 0.0, in 0.0..=1e6;
        /// How fast its spin dies away, per second.
        angular_damping: f32 = 0.0, in 0.0..=1e6;
        /// For X, Y and Z: whether collisions and torques cannot turn it about that world axis.
        lock_rotation: [bool; 3] = [false; 3];
        /// Whether it only notices overlaps, and blocks nothing.
        trigger: bool = false;
        /// Whether it is swept against moving bodies when fast. Against static ones it always is.
        continuous: bool = false;
        /// Whether it stops being simulated once it is at rest.
        can_sleep: bool = true;
        /// The layers that it is on, a bit for each.
        layers: u32 = 1;
        /// The layers that it collides with. Each of two bodies must accept the other.
        mask: u32 = u32::MAX;
        /// Whether the shape grows with the nut's global scale.
        scale_shape: bool = false;
    }
}

component! {
    /// A [`WorldNut`] that walks: an upright capsule around its position, which slides along walls,
    /// climbs steps and slopes, falls, and rides what it stands on. It moves in each fixed step.
    ///
    /// It gives its nut a kinematic [`PhysicsNut`] component, and keeps that in its own shape.
    ///
    /// ```
    /// # use scurry::prelude::*;
    /// fn fixed_update(cx: &mut Context) {
    ///     let input: &Input = cx.input();
    ///     let way: Vec3 = cx.forward() * input.axis(Key::S, Key::W);
    ///     let Some(me) = cx.get_mut::<CharacterNut>() else { return };
    ///     me.walk(way * 5.0);
    ///     if input.pressed(Key::Space) {
    ///         me.jump(4.5);
    ///     }
    /// }
    /// ```
    CharacterNut brings CharacterNut::embody {
        /// The capsule's radius, in metres.
        radius: f32 = 0.4, in 0.02..=1e3;
        /// The capsule's whole height. It is at least twice the radius.
        height: f32 = 1.8, in 0.04..=1e4;
        /// The highest step that it walks up or down.
        step_height: f32 = 0.3, in 0.0..=1e3;
        /// The steepest slope that it stands on, in radians.
        max_slope: f32 = FRAC_PI_4, in 0.0..=1.39;
        /// Multiplies gravity, of which it feels only the part along Y.
        gravity_scale: f32 = 1.0, in 0.0..=1e3;
        /// The most newtons with which it pushes a dynamic body that is in its way.
        push_force: f32 = 200.0, in 0.0..=ANY;
        /// The layers that it is on, a bit for each.
        layers: u32 = 1;
        /// The layers that block it. Each of two bodies must accept the other.
        mask: u32 = u32::MAX;
        /// How it tries to move, relative to the ground. Gravity, floors and ceilings change the Y.
        velocity: Vec3 = Vec3::ZERO;
        /// What it stands on, if anything. The engine sets this.
        ground: NutId = NutId::NONE;
        /// The normal of that ground, or zero in the air. The engine sets this.
        ground_normal: Vec3 = Vec3::ZERO;
        /// The velocity of the ground that it last stood on, which it keeps in the air.
        ground_velocity: Vec3 = Vec3::ZERO;
    }
}

macro_rules! blueprints {
    ($($name:ident),*) => {$(
        impl Blueprint for $name {
            type Layers = ();
            type Ground = Self;

            fn into_parts(self) -> ((), Self) {
                ((), self)
            }
        }

        impl NutType for $name {}
    )*};
}

blueprints!(PlainNut, WorldNut, MeshNut, LightNut, CameraNut, PhysicsNut, CharacterNut);

/// How a light spreads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum LightType {
    /// From infinitely far away, like the sun.
    Directional,
    /// From a point, in every direction.
    Point,
    /// From a point, in a cone.
    Spot,
}

impl MeshNut {
    /// Draws a mesh with a material.
    pub fn new(mesh: Handle<Mesh>, material: Handle<Material>) -> Self {
        Self { mesh: Some(mesh), material: Some(material), ..Self::default() }
    }
}

impl LightNut {
    /// A light of this type and colour.
    pub fn new(light_type: LightType, diffuse_color: Vec3) -> Self {
        Self { light_type, diffuse_color, ..Self::default() }
    }
}

impl CameraNut {
    /// An active camera with this vertical field of view, in degrees.
    pub fn active(fov: f32) -> Self {
        Self { fov, is_active: true, ..Self::default() }
    }
}

impl PhysicsNut {
    /// A body that falls and collides.
    pub fn dynamic(shape: impl Into<Handle<Shape>>) -> Self {
        Self { collision_shape: Some(shape.into()), ..Self::default() }
    }

    /// A static body.
    pub fn fixed(shape: impl Into<Handle<Shape>>) -> Self {
        Self { is_static: true, ..Self::dynamic(shape) }
    }

    /// A body that scripts alone move.
    pub fn kinematic(shape: impl Into<Handle<Shape>>) -> Self {
        Self { kinematic: true, ..Self::dynamic(shape) }
    }

    /// A static volume that notices what enters it.
    pub fn trigger(shape: impl Into<Handle<Shape>>) -> Self {
        Self { trigger: true, ..Self::fixed(shape) }
    }

    pub(crate) fn motion(&self) -> Motion {
        match (self.is_static, self.kinematic) {
            (true, _) => Motion::Static,
            (_, true) => Motion::Kinematic,
            _ => Motion::Dynamic,
        }
    }
}
