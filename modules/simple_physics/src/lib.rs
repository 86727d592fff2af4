//! A small physics module: gravity, boxes and spheres, collision events and rays.
//!
//! It is meant to be read. Any other shape counts as the box around it, a contact makes nothing
//! spin, no body sleeps, and each moving body is tested against every other.

mod body;
mod contact;
mod shape;
mod solver;
mod state;

use body::Body;
use bytemuck::{Pod, Zeroable};
use contact::Collision;
use scurry_module::glam::Vec3;
use scurry_module::*;
use shape::Shape;
use std::collections::BTreeMap;

/// The module.
pub struct SimplePhysics {
    host: HostRef<'static>,
    gravity: Vec3,
    /// Ordered by id, which is the order of all outputs.
    bodies: BTreeMap<u64, Body>,
    /// The contacts of the last step, keyed by each pair's ids.
    touching: BTreeMap<[u64; 2], Touching>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Touching {
    start: Contact,
    /// 1 if either body reports its contacts, or 0.
    reported: u64,
}

export!(PhysicsRef, SimplePhysics);

impl Module for SimplePhysics {
    fn create(host: HostRef<'static>) -> Outcome<Self> {
        Ok(Self { host, gravity: Vec3::ZERO, bodies: BTreeMap::new(), touching: BTreeMap::new() })
    }
}

impl Physics for SimplePhysics {
    fn set_gravity(&mut self, gravity: Vec3) -> Outcome {
        self.gravity = gravity;
        Ok(())
    }

    fn apply(
        &mut self,
        commands: &[Command],
        descs: &[BodyDesc],
        solids: &[Solid],
        points: &[Vec3],
    ) -> Outcome {
        for command in commands {
            let resolve = || -> Outcome<(BodyDesc, Shape)> {
                let desc = descs
                    .get(command.desc as usize)
                    .ok_or_else(|| Failure::new("no such description"))?;
                Ok((*desc, Shape::around(desc.solids.of(solids), points)))
            };
            match (command.action, self.bodies.get_mut(&command.body)) {
                (Action::CREATE, _) => {
                    self.bodies
                        .insert(command.body, Body::new(command.body, resolve()?, command.pose));
                }
                (Action::REMOVE, _) => drop(self.bodies.remove(&command.body)),
                (Action::CONFIGURE, Some(body)) => body.configure(resolve()?),
                (_, Some(body)) => body.apply(command),
                (_, None) => {}
            }
        }
        Ok(())
    }

    fn step(
        &mut self,
        dt: f32,
        mut moved: Out<'_, Moved>,
        mut contacts: Out<'_, Contact>,
    ) -> Outcome {
        let mut bodies: Vec<&mut Body> = self.bodies.values_mut().collect();
        bodies.iter_mut().for_each(|body| body.accelerate(self.gravity, dt));
        let mut collisions = contact::find(&self.host, &bodies, dt)?;
        solver::solve(&mut bodies, &mut collisions, dt);
        for body in bodies.iter_mut().filter(|body| !body.is_static()) {
            body.advance(dt);
            moved.push(Moved { body: body.id, pose: body.pose, reserved: 0 });
        }

        let touching = |collision: &Collision| {
            let pair = collision.bodies.map(|index| &*bodies[index]);
            let is_reported = pair.iter().any(|body| body.is(BodyFlags::REPORTS_CONTACTS));
            let start = collision.start(pair.map(|body| body.id));
            (start.bodies, Touching { start, reported: is_reported.into() })
        };
        let now: BTreeMap<[u64; 2], Touching> = collisions.iter().map(touching).collect();
        for Contact { bodies, flags, .. } in only_in(&self.touching, &now) {
            let flags = ContactFlags(flags.0 & ContactFlags::TRIGGER.0);
            contacts.push(Contact { bodies, flags, ..Contact::default() });
        }
        only_in(&now, &self.touching).for_each(|start| contacts.push(start));
        self.touching = now;
        Ok(())
    }

    fn body(&self, id: u64) -> Outcome<Option<BodyState>> {
        Ok(self.bodies.get(&id).map(Body::state))
    }

    fn cast_ray(&self, ray: Ray, filter: Filter) -> Outcome<Option<RayHit>> {
        let hit = |body: &Body| {
            let (distance, normal) = body.world_shape().cast(ray, 0.0)?;
            Some(RayHit { body: body.id, normal, distance })
        };
        Ok(self.filtered(filter).filter_map(hit).min_by(|a, b| a.distance.total_cmp(&b.distance)))
    }

    fn overlap(
        &self,
        solids: &[Solid],
        points: &[Vec3],
        pose: Pose,
        filter: Filter,
        mut out: Out<'_, u64>,
    ) -> Outcome {
        let shape = Shape::around(solids, points).at(pose);
        let inside =
            self.filtered(filter).filter(|body| shape.gap(&body.world_shape()).width <= 0.0);
        inside.for_each(|body| out.push(body.id));
        Ok(())
    }

    fn touches(&self, mut out: Out<'_, Touch>) -> Outcome {
        for Touching { start, .. } in self.touching.values() {
            out.push(Touch { point: start.point, normal: start.normal });
        }
        Ok(())
    }

    fn save_state(&self) -> Outcome<Vec<u8>> {
        Ok(state::save(self))
    }

    fn load_state(&mut self, bytes: &[u8]) -> Outcome<Option<u32>> {
        Ok(state::load(self, bytes).map(|()| 1))
    }
}

impl SimplePhysics {
    fn filtered(&self, filter: Filter) -> impl Iterator<Item = &Body> {
        self.bodies.values().filter(move |body| filter.sees(body.id, &body.desc))
    }
}

/// The start events of the reported pairs that are in `own` but not in `other`.
fn only_in<'a>(
    own: &'a BTreeMap<[u64; 2], Touching>,
    other: &'a BTreeMap<[u64; 2], Touching>,
) -> impl Iterator<Item = Contact> + 'a {
    let is_shared = |own: &Touching| {
        let same = |it: &Touching| it.reported != 0 && it.start.flags == own.start.flags;
        other.get(&own.start.bodies).is_some_and(same)
    };
    own.values().filter(move |it| it.reported != 0 && !is_shared(it)).map(|it| it.start)
}
