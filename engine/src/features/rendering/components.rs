//! The rendering components: [`MeshNut`], [`LightNut`] and [`CameraNut`].

use crate::world::component;
use glam::{Vec3, Vec4};
use scurry_assets::{Handle, Material, Mesh, Texture};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

const ANY: f64 = f64::INFINITY;

component! {
    /// A [`WorldNut`](crate::WorldNut) that is drawn.
    MeshNut {
        /// The triangles to draw. With none, nothing is drawn.
        mesh: Option<Handle<Mesh>> = None;
        /// Their surface. With none, it is the model's own, or else plain white.
        material: Option<Handle<Material>> = None;
        /// Whether its own mesh is drawn. To hide its children too, set "hidden".
        visible: bool = true;
    }
}

component! {
    /// A [`WorldNut`](crate::WorldNut) that gives light. Spot and directional lights shine along its +Z.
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
        /// Whether objects block it.
        cast_shadows: bool = false;
    }
}

component! {
    /// A [`WorldNut`](crate::WorldNut) that sees along its +Z. The first active camera in tree order that has no
    /// target draws the window, and each one with a smaller viewport draws over its part.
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
        /// Its part of the window: left, top, width and height, as shares from 0 to 1.
        #[yields]
        viewport: Vec4 = CameraNut::WHOLE_WINDOW;
        /// A bit for each render layer that it sees.
        #[yields]
        visible_layers: u32 = u32::MAX;
        /// Whether it draws over the camera that has the same viewport, as for a held weapon.
        #[yields]
        in_front: bool = false;
    }
}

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
    pub(super) const WHOLE_WINDOW: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

    /// An active camera with this vertical field of view, in degrees.
    pub fn active(fov: f32) -> Self {
        Self { fov, is_active: true, ..Self::default() }
    }
}
