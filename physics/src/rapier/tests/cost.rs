use allocation_counter::measure;
use rapier3d::prelude::{ActiveHooks, ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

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
        // Contacts with a floor are looked at for seams, so Rapier does not recycle them.
        let floor = ColliderBuilder::cuboid(20.0, 1.0, 20.0)
            .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        alone.colliders.insert(floor.translation(Vec3::NEG_Y));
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

#[test]
fn a_walk_up_a_step_and_along_a_wall_allocates_nothing() {
    let mut scene = Scene::with_floor();
    let step = CookedShape::hull(
        [0, 1, 2, 3, 4, 5, 6, 7]
            .map(|at| vec3((at & 1) as f32, (at >> 1 & 1) as f32, (at >> 2) as f32)),
    );
    let wall =
        CookedShape::triangles([[vec3(-9.0, 0.0, 1.0), vec3(19.0, 0.0, 1.0), vec3(0.0, 9.0, 1.0)]]);
    scene.add(
        10,
        fixed(Shape::Mesh { cooked: step, scale: vec3(9.0, 0.25, 4.0) }),
        vec3(2.0, 0.0, -2.0),
    );
    scene.add(11, fixed(Shape::Mesh { cooked: wall, scale: Vec3::ONE }), Vec3::ZERO);
    let mut capsule = CharacterCapsule {
        body: BodyId(99),
        position: Vec3::Y * 0.91,
        radius: 0.4,
        half_height: 0.5,
        step_height: 0.3,
        max_slope: 0.8,
        layers: 1,
        mask: 1,
    };
    let input = MoveInput { motion: vec3(0.05, 0.0, 0.02), grounded: true, dt: DT };
    let made = measure(|| {
        (0..100)
            .for_each(|_| capsule.position = scene.physics.move_character(capsule, input).position);
    });
    assert!(capsule.position.abs_diff_eq(vec3(5.0, 1.16, 0.59), 0.01), "{}", capsule.position);
    assert_eq!(made.count_total, 0);
}
