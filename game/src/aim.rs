//! Turning a camera's line of sight into the velocity of a throw.

use crate::burr::Burr;
use crate::hero::SCENERY_LAYER;
use scurry::Filter;
use scurry::prelude::*;

/// A throw's speed toward its target, in metres a second.
const SPEED: f32 = 26.0;

/// The farthest target, in metres from the camera.
const RANGE: f32 = 35.0;

/// A burr counts as aimed at if its middle is within this many metres of the line of sight.
const TOLERANCE: f32 = 1.1;

/// The velocity that takes a body from `start` to whatever is in the middle of a camera's picture.
pub fn throw_velocity(world: &Snapshot, camera: NutRef, start: Vec3) -> Vec3 {
    let way = target(world, camera, start) - start;
    let seconds = (way.length() / SPEED).max(0.1);
    // Aims high by as much as the body will fall on its way.
    way / seconds - world.gravity() * seconds / 2.0
}

/// The nearest burr in the line of sight and ahead of `start`, or else the scenery there.
fn target(world: &Snapshot, camera: NutRef, start: Vec3) -> Vec3 {
    let (eye, sight) = (camera.global_position(), camera.forward());
    let scenery = world.cast_ray(eye, sight, RANGE, Filter::default().layers(SCENERY_LAYER));
    let reach = scenery.map_or(RANGE, |hit| hit.distance);
    world
        .near::<Burr>(eye, reach)
        .filter(|burr| Burr::is_on_foot(*burr))
        .map(|burr| burr.global_position() + Vec3::Y * 0.7)
        .filter(|middle| (middle - start).dot(sight) > 0.0)
        .filter(|middle| (middle - eye).reject_from(sight).length() < TOLERANCE)
        .min_by(|a, b| a.distance(eye).total_cmp(&b.distance(eye)))
        .unwrap_or(eye + sight * reach)
}
