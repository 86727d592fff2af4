//! Chooses the lights that get shadow maps in a view, and the camera of each map.
//!
//! The first directional light that casts shadows gets one texture layer for each cascade. Other
//! lights get quarters of the following layers, nearest light first.

use std::f32::consts::FRAC_PI_4;

use glam::{DVec3, Quat, Vec2, Vec3};

use super::frustum::Frustum;
use crate::packet::{Shadow, Tile};
use crate::scratch::RecycledVec;
use crate::{Light, LightKind, Settings, View};

/// The fraction of a cascade's depth over which it blends into the next.
const BLEND: f32 = 0.15;
/// The weight of logarithmic cascade splits, which suit perspective, against uniform ones.
const LOGARITHMIC: f32 = 0.75;
/// How far toward the sun an object still casts a shadow, in metres beyond the shadows' distance.
const CASTER_DISTANCE: f32 = 1000.0;
/// A wider spot is mapped on the six faces of a cube, as a point light is.
const MAX_SPOT_ANGLE: f32 = 1.2;
/// Nothing nearer to a spot or point light than this casts a shadow.
const LOCAL_NEAR: f32 = 0.05;

/// Scratch space for planning shadow maps.
#[derive(Default)]
pub(super) struct ShadowPlanner {
    /// The spot and point lights that may need maps, each with its distance.
    candidates: Vec<(f32, usize)>,
}

impl ShadowPlanner {
    /// Adds the shadow maps that a view needs. The caller then culls for each. `seen_depths` gives
    /// the bounds of what the view sees.
    pub fn plan(
        &mut self,
        view: &View,
        lights: &[Light],
        settings: &Settings,
        seen_depths: impl FnOnce() -> [f32; 2],
        maps: &mut RecycledVec<Shadow>,
    ) {
        let Some(frustum) = Frustum::new(view) else { return };
        let Settings { shadows, quality, .. } = settings;
        let side = shadows.side(*quality);
        // Filtering and bias sample beyond the visible region, so each map has a margin.
        let margin_scale = |side| side as f32 / (side as f32 - 4.0 * shadows.softness - 8.0);
        let casting = || lights.iter().enumerate().filter(|(_, light)| casts(light));
        let mut add = |light, view: View, tile, fade| {
            let map = maps.push_with(Shadow::default);
            (map.culled.view, map.light, map.tile, map.fade) = (view.clamped(), light, tile, fade);
        };

        let mut cascades = 0;
        if let Some((number, sun)) = casting().find(|(_, it)| it.kind == LightKind::Directional) {
            cascades = shadows.cascades.unwrap_or(quality.pick([2, 3, 4]));
            let near = match view.orthographic_height {
                Some(height) => first_shadowed(view, height, seen_depths(), shadows.distance),
                None => view.near,
            };
            let view = &View { near, ..*view };
            let far = view.far.min(near + shadows.distance);
            let mut fade = [near; 2];
            for layer in 0..cascades {
                let end = split(view, far, (layer + 1) as f32 / cascades as f32);
                let (ahead, radius) = slice_bounds(view, [fade[0], end]);
                let centre = view.position + view.rotation * Vec3::Z * ahead;
                let map = cascade(sun, centre, radius * margin_scale(side), side);
                fade = [end - BLEND * (end - fade[1]), end];
                add(number, map, Tile { layer, origin: Vec2::ZERO, side: 1.0 }, fade);
            }
        }

        for (number, light) in casting().filter(|(_, it)| it.kind != LightKind::Directional) {
            let (centre, radius) = light.bounds(light.effective_range().min(shadows.distance));
            let is_near = centre.distance(view.position) - radius < shadows.distance;
            if is_near && frustum.touches_sphere(centre, radius) {
                self.candidates.push((light.position.distance(view.position), number));
            }
        }
        self.candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut used, max_maps) = (0, shadows.local_maps.unwrap_or(quality.pick([6, 12, 16])));
        for (_, number) in self.candidates.drain(..) {
            let light = &lights[number];
            // In the order of `face_toward` in shadows.wgsl.
            let faces = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z];
            let (axes, angle): (&[Vec3], f32) = match light.kind {
                LightKind::Spot if light.outer_angle <= MAX_SPOT_ANGLE => {
                    (std::slice::from_ref(&light.direction), light.outer_angle)
                }
                _ => (&faces, FRAC_PI_4),
            };
            if used + axes.len() as u32 > max_maps {
                continue;
            }
            for &axis in axes {
                let map = View {
                    position: light.position,
                    rotation: looking_along(axis),
                    fov_y_radians: 2.0 * (angle.tan() * margin_scale(side / 2)).atan(),
                    near: LOCAL_NEAR,
                    far: light.effective_range().min(shadows.distance),
                    size: [side / 2; 2],
                    ..View::default()
                };
                let origin = Vec2::new((used % 2) as f32, (used / 2 % 2) as f32) / 2.0;
                add(number, map, Tile { layer: cascades + used / 4, origin, side: 0.5 }, [0.0; 2]);
                used += 1;
            }
        }
    }
}

fn casts(light: &Light) -> bool {
    let is_aimed = light.kind == LightKind::Point || light.direction.try_normalize().is_some();
    light.cast_shadows && is_aimed && light.diffuse * light.intensity != Vec3::ZERO
}

fn looking_along(direction: Vec3) -> Quat {
    Quat::from_rotation_arc(Vec3::Z, direction.normalize())
}

/// The depth from which an orthographic view has shadows. Such a camera may stand at any distance,
/// so its shadows are centred on what it sees. They move in steps, so that texels keep their places.
fn first_shadowed(view: &View, height: f32, [near, far]: [f32; 2], reach: f32) -> f32 {
    let start = (near + far - reach) / 2.0;
    let step = height.min(reach / 16.0);
    ((start / step).round() * step).min(view.far - reach).max(view.near)
}

/// The view depth at which the first `share` of the cascades ends.
fn split(view: &View, far: f32, share: f32) -> f32 {
    let even = view.near + (far - view.near) * share;
    // The first metre has no more detail to show than the next.
    let start = view.near.max(far.min(1.0));
    let weight = view.orthographic_height.map_or(LOGARITHMIC, |_| 0.0);
    even + (start * (far / start).powf(share) - even) * weight
}

/// The bounding sphere of a depth slice of a view: its centre's depth, and its radius. Neither
/// changes as the camera turns, so texels keep their size.
fn slice_bounds(view: &View, [near, far]: [f32; 2]) -> (f32, f32) {
    let [inner, outer] = [near, far].map(|it| view.half_extents_at(it).length_squared());
    let ahead = ((near + far + (outer - inner) / (far - near)) / 2.0).min(far);
    (ahead, ((far - ahead).powi(2) + outer).sqrt())
}

/// The sun's orthographic view of a sphere, snapped to texels so that shadow edges do not shimmer.
fn cascade(sun: &Light, centre: Vec3, radius: f32, side: u32) -> View {
    let rotation = looking_along(sun.direction);
    let turn = rotation.as_dquat().normalize();
    let texel = 2.0 * f64::from(radius) / f64::from(side);
    let snapped = (turn.inverse() * centre.as_dvec3() / texel).round() * texel;
    let back = radius + CASTER_DISTANCE;
    View {
        position: (turn * (snapped - DVec3::Z * f64::from(back))).as_vec3(),
        rotation,
        orthographic_height: Some(2.0 * radius),
        near: 1.0,
        far: back + radius,
        size: [side; 2],
        ..View::default()
    }
}
