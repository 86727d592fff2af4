//! Seeded random commands, checked after every batch and step against what must always hold.

use std::collections::BTreeSet;

use rapier3d::prelude::Ray;

use super::super::convert;
use super::*;

const HOSTILE: [f32; 10] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -1e30, f32::MAX, 1e-40, 1e4, 0.0, -1.0];

pub(super) struct Script {
    pub random: Random,
    pub ids: u64,
    pub is_hostile: bool,
}

impl Script {
    fn number(&mut self, middle: f32, spread: f32) -> f32 {
        if self.is_hostile && self.one_in(6) {
            return HOSTILE[self.random.below(HOSTILE.len() as u64) as usize];
        }
        middle + spread * self.random.signed()
    }

    fn one_in(&mut self, count: u64) -> bool {
        self.random.below(count) == 0
    }

    fn vector(&mut self, middle: f32, spread: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.number(middle, spread)))
    }

    fn pose(&mut self) -> Pose {
        let rotation = Quat::from_array([(); 4].map(|()| self.number(0.0, 1.0)));
        Pose { position: self.vector(4.0, 4.0), rotation }
    }

    fn shape(&mut self) -> Shape {
        match self.random.below(12) {
            3 => {
                let cooked = CookedShape::hull([(); 9].map(|()| self.vector(0.0, 0.6)));
                Shape::Mesh { cooked, scale: self.vector(1.0, 0.3) }
            }
            4 => {
                let cooked = CookedShape::triangles(
                    [(); 3].map(|()| [(); 3].map(|()| self.vector(0.0, 0.8))),
                );
                Shape::Mesh { cooked, scale: Vec3::ONE }
            }
            5 => {
                let mut part =
                    || (Pose { position: self.vector(0.0, 0.4), ..self.pose() }, self.shape());
                Shape::Compound([part(), part()].into())
            }
            0 | 6 | 7 => Shape::Box { half_extents: self.vector(0.5, 0.3) },
            1 | 8 | 9 => Shape::Sphere { radius: self.number(0.5, 0.4) },
            _ => {
                Shape::Capsule { radius: self.number(0.4, 0.2), half_height: self.number(0.4, 0.3) }
            }
        }
    }

    fn desc(&mut self) -> BodyDesc {
        BodyDesc {
            shape: self.shape(),
            motion: match self.random.below(6) {
                0 => Motion::Static,
                1 => Motion::Kinematic,
                _ => Motion::Dynamic,
            },
            density: self.number(2.0, 1.0),
            friction: self.number(0.5, 0.5),
            elasticity: self.number(0.2, 0.2),
            gravity_scale: self.number(1.0, 0.2),
            linear_damping: self.number(0.5, 0.5),
            angular_damping: self.number(0.5, 0.5),
            lock_rotation: [(); 3].map(|()| self.one_in(5)),
            trigger: self.one_in(8),
            is_character: false,
            continuous: self.one_in(4),
            can_sleep: !self.one_in(8),
            layers: 1 + self.random.below(3) as u32,
            mask: 1 + self.random.below(3) as u32,
            reports_contacts: self.one_in(2),
        }
    }

    pub(super) fn add_commands(&mut self, batch: &mut Vec<Command>, later: &mut Vec<Command>) {
        let body = BodyId(10 + self.random.below(self.ids));
        let action = match self.random.below(15) {
            0..3 => Action::Create(self.desc(), self.pose()),
            3 => {
                let (desc, pose) = (self.desc(), self.pose());
                later.push(Command { body, action: Action::Create(desc.clone(), pose) });
                Action::Prepare(desc, pose)
            }
            4 => Action::Configure(self.desc()),
            5 => Action::Remove,
            6 => teleport(self.vector(4.0, 4.0)),
            7 => Action::Teleport { position: None, rotation: Some(self.pose().rotation) },
            8 => move_to(self.pose()),
            9 => Action::SetLinearVelocity(self.vector(0.0, 40.0)),
            10 => Action::SetAngularVelocity(self.vector(0.0, 5.0)),
            11 => Action::Impulse(self.vector(0.0, 5.0)),
            12 => {
                Action::ImpulseAt { impulse: self.vector(0.0, 1.0), point: self.vector(4.0, 4.0) }
            }
            13 => Action::AngularImpulse(self.vector(0.0, 1.0)),
            _ => Action::Push { linear: self.vector(0.0, 1.0), angular: self.vector(0.0, 1.0) },
        };
        batch.push(Command { body, action });
        if self.one_in(20) {
            batch.append(later);
        }
    }

    /// A ray through the tree must find what testing every collider finds.
    fn check_queries(&mut self, physics: &RapierPhysics) {
        let (origin, direction) = (self.vector(4.0, 6.0), self.vector(0.0, 1.0));
        let filter = Filter { triggers: true, ..Filter::default() };
        let hit = physics.cast_ray(origin, direction, self.number(50.0, 0.0), filter);
        physics.overlap(self.shape(), self.pose(), filter, &mut Vec::new());
        assert!(hit.is_none_or(|hit| hit.point.is_finite() && hit.normal.is_normalized()));
        if !self.is_hostile {
            let ray = Ray::new(origin, direction.normalize());
            let live = physics
                .bodies
                .world
                .colliders
                .iter()
                .filter(|(handle, _)| !physics.bodies.pair_filter.is_inert(*handle));
            let nearest = live
                .filter_map(|(_, c)| {
                    Some((c.shape().cast_ray(c.position(), &ray, 50.0, true)?, convert::id_of(c)))
                })
                .min_by(|a, b| a.partial_cmp(b).unwrap());
            assert_eq!(hit.map(|hit| hit.body), nearest.map(|nearest| nearest.1));
        }
    }
}

/// Plays a script, and returns each step's output as text, which tells every bit apart.
fn play(seed: u64, ids: u64, is_hostile: bool) -> Vec<String> {
    let mut script = Script { random: Random(seed), ids, is_hostile };
    let mut scene = Scene::with_floor();
    let mut later = Vec::new();
    let mut touching = BTreeSet::new();
    let mut log = Vec::new();
    for step in 0..=200 {
        let mut batch = Vec::new();
        let count = match step {
            0 => 5 * ids,
            // A lull, in which bodies fall asleep.
            80..160 => 0,
            _ => ids / 10,
        };
        for _ in 0..count {
            script.add_commands(&mut batch, &mut later);
        }
        if step == 200 {
            batch.extend(
                (10..10 + ids).map(|id| Command { body: BodyId(id), action: Action::Remove }),
            );
        }
        scene.physics.apply(&batch);
        if script.one_in(50) {
            scene.physics.set_gravity(script.vector(0.0, 1.0) + GRAVITY);
        }
        (0..5).for_each(|_| script.check_queries(&scene.physics));
        scene.physics.step(if step == 200 { DT } else { script.number(DT, 0.0) }, &mut scene.out);
        (0..5).for_each(|_| script.check_queries(&scene.physics));

        for contact in &scene.out.contacts {
            let pair = contact.bodies;
            let alternates =
                if contact.started { touching.insert(pair) } else { touching.remove(&pair) };
            assert!(alternates, "seed {seed}, step {step}: {contact:?}");
            assert!(contact.point.is_finite() && contact.impulse.is_finite(), "{contact:?}");
            assert_eq!(contact.normal.is_normalized(), contact.started, "{contact:?}");
        }
        for moved in &scene.out.moved {
            let body = scene.body(moved.body.0);
            assert_eq!(body.pose, moved.pose);
            assert!(
                moved.pose.position.is_finite() && moved.pose.rotation.is_normalized(),
                "{body:?}"
            );
            assert!(
                body.linear_velocity.is_finite() && body.angular_velocity.is_finite(),
                "{body:?}"
            );
        }
        let known = (10..10 + ids).filter(|&id| scene.physics.body(BodyId(id)).is_some());
        assert_eq!(scene.physics.body_count(), 1 + known.count());
        assert!(is_hostile || scene.out.broken.is_empty());
        log.push(format!("{:?}", scene.out));
    }
    assert_eq!(touching, BTreeSet::new());
    log
}

#[test]
fn every_bit_is_the_same_at_any_thread_count() {
    let expected = with_threads(1, || play(1, 600, false));
    assert!(expected.concat().matches("started: true").count() > 1000);
    for threads in [2, 5] {
        let log = with_threads(threads, || play(1, 600, false));
        let first_difference = log.iter().zip(&expected).position(|(a, b)| a != b);
        assert_eq!(first_difference, None, "at {threads} threads");
    }
}

#[test]
fn starts_and_ends_alternate_and_rays_match_a_full_search() {
    with_threads(1, || (0..20).for_each(|seed| drop(play(seed, 40, false))));
}

#[test]
fn hostile_numbers_do_no_harm() {
    for threads in [1, 2, 5] {
        with_threads(threads, || {
            (0..10).for_each(|seed| drop(play(1000 * threads as u64 + seed, 30, true)))
        });
    }
}
