//! Sequential impulses: each contact in turn corrects the velocities of its two bodies.

use crate::body::Body;
use crate::contact::Meeting;
use scurry_module::glam::Vec3;

const ROUNDS: usize = 12;

/// An overlap of this many metres is left alone, so that resting bodies keep touching.
const SLOP: f32 = 0.002;

/// Slower than this many metres a second, nothing bounces.
const LEAST_BOUNCE: f32 = 1.0;

pub fn solve(bodies: &mut [&mut Body], meetings: &mut [Meeting], dt: f32) {
    let mut solids: Vec<(&mut Meeting, f32, Vec3)> = (meetings.iter_mut())
        .filter(|meeting| !meeting.is_trigger)
        .map(|meeting| {
            let parting = least_parting(bodies, meeting, dt);
            (meeting, parting, Vec3::ZERO)
        })
        .collect();
    for _ in 0..ROUNDS {
        for (Meeting { bodies: pair, gap, impulse, .. }, parting, friction) in &mut solids {
            let Ok([a, b]) = bodies.get_disjoint_mut(*pair) else { continue };
            let mass = (a.inverse_mass() + b.inverse_mass()).recip();
            let relative = b.velocity - a.velocity;
            let before = gap.normal * *impulse + *friction;
            *impulse = (*impulse + (*parting - relative.dot(gap.normal)) * mass).max(0.0);
            let grip = *impulse * a.desc.friction.midpoint(b.desc.friction);
            *friction = (*friction - relative.reject_from_normalized(gap.normal) * mass)
                .clamp_length_max(grip);
            let change = gap.normal * *impulse + *friction - before;
            a.velocity -= change * a.inverse_mass();
            b.velocity += change * b.inverse_mass();
        }
    }
    // Overlaps are undone by moving, which unlike an impulse adds no energy.
    for (Meeting { bodies: pair, gap, .. }, ..) in solids {
        let Ok([a, b]) = bodies.get_disjoint_mut(*pair) else { continue };
        let shift =
            gap.normal * (-gap.width - SLOP).max(0.0) * 0.5 / (a.inverse_mass() + b.inverse_mass());
        a.pose.position -= shift * a.inverse_mass();
        b.pose.position += shift * b.inverse_mass();
    }
}

/// The least separating speed of a pair: the bounce's, or else the speed that just closes the gap.
fn least_parting(bodies: &[&mut Body], meeting: &Meeting, dt: f32) -> f32 {
    let [a, b] = meeting.bodies.map(|index| &*bodies[index]);
    let closing = (a.velocity - b.velocity).dot(meeting.gap.normal);
    let bounce = closing * a.desc.elasticity.midpoint(b.desc.elasticity);
    if closing > LEAST_BOUNCE && bounce > 0.0 { bounce } else { -meeting.gap.width.max(0.0) / dt }
}
