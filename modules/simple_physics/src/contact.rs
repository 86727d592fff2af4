//! Finds the bodies that touch, or that would pass through each other in this step.

use crate::body::Body;
use crate::shape::{Gap, Shape};
use scurry_module::glam::Vec3;
use scurry_module::{BodyFlags, Contact, ContactFlags, HostRef, Motion, Outcome, Ray};

/// Solids touch from this many metres apart.
const MARGIN: f32 = 0.02;

pub struct Collision {
    /// Indices of the two bodies, the lower first.
    pub bodies: [usize; 2],
    pub gap: Gap,
    pub is_trigger: bool,
    /// The normal impulse that the solver has accumulated.
    pub impulse: f32,
}

/// Each moving body finds its own collisions, on the engine's workers. The results are merged in
/// body order, so the number of workers changes nothing.
pub fn find(host: &HostRef<'_>, bodies: &[&mut Body], dt: f32) -> Outcome<Vec<Collision>> {
    let swept = |body: &&mut Body| {
        let ([low, high], path) = (body.world_shape().bounds(), body.velocity * dt);
        [low.min(low + path) - MARGIN, high.max(high + path)]
    };
    let bounds: Vec<[Vec3; 2]> = bodies.iter().map(swept).collect();
    let movers = (0..bodies.len()).filter(|&index| !bodies[index].is_static());
    let mut found: Vec<(usize, Vec<Collision>)> = movers.map(|index| (index, Vec::new())).collect();
    host.for_each(&mut found, |_, (own, collisions)| {
        let [low, high] = bounds[*own];
        let near = (0..bodies.len()).filter(|&other| {
            bounds[other][0].cmple(high).all() && low.cmple(bounds[other][1]).all()
        });
        let others = near.filter(|&other| other > *own || bodies[other].is_static());
        collisions.extend(
            others.filter_map(|other| collide(bodies, [other.min(*own), other.max(*own)], dt)),
        );
    })?;
    Ok(found.into_iter().flat_map(|(_, collisions)| collisions).collect())
}

fn collide(bodies: &[&mut Body], pair: [usize; 2], dt: f32) -> Option<Collision> {
    let [a, b] = pair.map(|index| &*bodies[index]);
    let is_trigger = a.is(BodyFlags::TRIGGER) || b.is(BodyFlags::TRIGGER);
    let can_meet = a.desc.layers & b.desc.mask != 0
        && b.desc.layers & a.desc.mask != 0
        && (is_trigger || [a, b].iter().any(|body| body.desc.motion == Motion::DYNAMIC));
    let shapes = can_meet.then(|| [a.world_shape(), b.world_shape()])?;
    let gap = Some(shapes[0].gap(&shapes[1]))
        .filter(|gap| gap.width <= if is_trigger { 0.0 } else { MARGIN })
        .or_else(|| sweep(shapes, (a.velocity - b.velocity) * dt))?;
    Some(Collision { bodies: pair, gap, is_trigger, impulse: 0.0 })
}

/// Where shape `a`, moving along `path`, would hit `b`. The thinner one counts as a sphere.
fn sweep([a, b]: [Shape; 2], path: Vec3) -> Option<Gap> {
    let (ball, wall, sign) =
        if a.inner_radius() <= b.inner_radius() { (a, b, 1.0) } else { (b, a, -1.0) };
    let ray =
        Ray { origin: ball.centre, direction: path.try_normalize()? * sign, length: path.length() };
    let (distance, outward) = wall.cast(ray, ball.inner_radius()).filter(|hit| hit.0 > 0.0)?;
    Some(Gap {
        width: -distance * ray.direction.dot(outward),
        normal: -outward * sign,
        point: ball.centre + ray.direction * distance - outward * ball.inner_radius(),
    })
}

impl Collision {
    /// The event that reports this collision's start.
    pub fn start(&self, bodies: [u64; 2]) -> Contact {
        let flags = ContactFlags::STARTED.with(ContactFlags::TRIGGER, self.is_trigger);
        Contact {
            bodies,
            flags,
            point: self.gap.point,
            normal: self.gap.normal,
            impulse: self.impulse,
        }
    }
}
