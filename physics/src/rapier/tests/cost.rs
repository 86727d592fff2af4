use allocation_counter::measure;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

use super::*;

#[test]
fn an_empty_or_sleeping_world_does_not_step_rapier() {
    for mut scene in [Scene::new(GRAVITY), Scene::with_sleeping_crate()] {
        scene.physics.own_pool = None;
        let made = measure(|| {
            scene.physics.apply(&[]);
            scene.act(999, Action::Impulse(Vec3::X));
            scene.run(3);
        });
        assert_eq!(made.count_total, 0);
        assert!(scene.physics.own_pool.is_none() && scene.out.moved.is_empty());
    }
}

#[test]
fn nothing_starts_the_global_pool() {
    with_threads(2, Scene::with_sleeping_crate);
    Scene::with_sleeping_crate();
    // This succeeds only if no test in the process has started it.
    assert!(ThreadPoolBuilder::new().num_threads(1).build_global().is_ok());
}

#[test]
fn a_pile_moves_and_allocates_exactly_as_in_rapier_alone() {
    with_threads(1, || {
        let mut scene = Scene::with_floor();
        let mut alone = PhysicsWorld::new();
        alone.colliders.insert(ColliderBuilder::cuboid(20.0, 1.0, 20.0).translation(Vec3::NEG_Y));
        let mut random = Random(1);
        let mut twins = Vec::new();
        for i in 0..100 {
            let cell = vec3((i % 5) as f32, (i / 25) as f32, (i / 5 % 5) as f32);
            let position = cell * 1.5 + vec3(0.2 * random.signed(), 1.0, 0.2 * random.signed());
            scene.add(10 + i, BodyDesc { can_sleep: false, ..cube() }, position);
            let body = RigidBodyBuilder::dynamic().translation(position).can_sleep(false);
            twins.push(alone.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5)).0);
        }
        let mut allocations = (0, 0);
        for _warm_then_steady in 0..2 {
            let ours = measure(|| {
                for _ in 0..120 {
                    scene.act(10, Action::Push { linear: Vec3::X * DT, angular: Vec3::ZERO });
                    scene.physics.step(DT, &mut scene.out);
                }
            });
            let theirs = measure(|| {
                for _ in 0..120 {
                    alone.bodies[twins[0]].add_force(Vec3::X, true);
                    alone.step();
                    alone.bodies[twins[0]].reset_forces(false);
                }
            });
            allocations = (ours.count_total, theirs.count_total);
        }
        for (i, twin) in twins.into_iter().enumerate() {
            assert_eq!(scene.position(10 + i as u64), alone.bodies[twin].translation());
        }
        assert_eq!(allocations.0, allocations.1);
    });
}
