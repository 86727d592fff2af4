//! Sequential impulses: each contact in turn corrects the velocities of its two bodies.

use crate::body::Body;
use crate::contact::Collision;
use scurry_module::glam::Vec3;

const ITERATIONS: usize = 12;

/// An overlap of this many metres is left alone, so that resting bodies keep touching.
const SLOP: f32 = 0.002;

/// Slower than this many metres a second, nothing bounces.
const MIN_BOUNCE_SPEED: f32 = 1.0;

pub fn solve(bodies: &mut [&mut Body], collisions: &mut [Collision], dt: f32) {
    let mut solids: Vec<(&mut Collision, f32, Vec3)> = (collisions.iter_mut())
        .filter(|collision| !collision.is_trigger)
        .map(|collision| {
            let min_speed = min_speed_apart(bodies, collision, dt);
            (collision, min_speed, Vec3::ZERO)
        })
        .collect();
    for _ in 0..ITERATIONS {
        for (Collision { bodies: pair, gap, impulse, .. }, min_speed, friction) in &mut solids {
            let Ok([a, b]) = bodies.get_disjoint_mut(*pair) else { continue };
            let mass = (a.inverse_mass() + b.inverse_mass()).recip();
            let relative = b.velocity - a.velocity;
            let before = gap.normal * *impulse + *friction;
            *impulse = (*impulse + (*min_speed - relative.dot(gap.normal)) * mass).max(0.0);
            let grip = *impulse * a.desc.friction.midpoint(b.desc.friction);
            *friction = (*friction - relative.reject_from_normalized(gap.normal) * mass)
                .clamp_length_max(grip);
            let change = gap.normal * *impulse + *friction - before;
            a.velocity -= change * a.inverse_mass();
            b.velocity += change * b.inverse_mass();
        }
    }
    // Overlaps are undone by moving, which unlike an impulse adds no energy.
    for (Collision { bodies: pair, gap, .. }, ..) in solids {
        let Ok([a, b]) = bodies.get_disjoint_mut(*pair) else { continue };
        let shift =
            gap.normal * (-gap.width - SLOP).max(0.0) * 0.5 / (a.inverse_mass() + b.inverse_mass());
        a.pose.position -= shift * a.inverse_mass();
        b.pose.position += shift * b.inverse_mass();
    }
}

/// The least separating speed of a pair: the bounce's, or else the speed that just closes the gap.
fn min_speed_apart(bodies: &[&mut Body], collision: &Collision, dt: f32) -> f32 {
    let [a, b] = collision.bodies.map(|index| &*bodies[index]);
    let closing = (a.velocity - b.velocity).dot(collision.gap.normal);
    let bounce = closing * a.desc.elasticity.midpoint(b.desc.elasticity);
    if closing > MIN_BOUNCE_SPEED && bounce > 0.0 {
        bounce
    } else {
        -collision.gap.width.max(0.0) / dt
    }
}
