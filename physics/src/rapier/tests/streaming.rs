use super::super::bodies::FREED_PER_STEP;
use super::*;

const LEVEL: u64 = 3 * FREED_PER_STEP as u64;

/// Applies one action to each tile of a level that lies well away from the floor.
fn for_level(scene: &mut Scene, action: impl Fn(BodyDesc, Pose) -> Action) {
    for i in 0..LEVEL {
        let position = vec3(100.0 + (i % 40) as f32, 0.0, (i / 40) as f32);
        scene.act(100 + i, action(fixed(cuboid(0.5, 0.5, 0.5)), at(position)));
    }
}

#[test]
fn a_dormant_body_takes_no_part_until_it_is_created() {
    at_each_thread_count(|| {
        for motion in [Motion::Static, Motion::Kinematic] {
            let mut scene = Scene::new(GRAVITY);
            let desc = BodyDesc { motion, ..floor() };
            scene.act(FLOOR, Action::Prepare(desc.clone(), at(Vec3::NEG_Y)));
            scene.act(FLOOR, teleport(Vec3::Y * 50.0));
            scene.add(CRATE, BodyDesc { continuous: true, ..cube() }, Vec3::Y * 5.0);
            scene.act(CRATE, Action::SetLinearVelocity(Vec3::NEG_Y * 100.0));
            assert_eq!(scene.run(10), []);
            assert!(scene.position(CRATE).y < -10.0);
            assert_eq!((scene.below(9.0, 0.0), scene.physics.body(BodyId(FLOOR))), (None, None));
            assert_eq!((scene.physics.body_count(), scene.out.moved.len()), (1, 1));

            scene.add(CRATE, cube(), Vec3::Y * 0.5);
            scene.run(1);
            scene.add(FLOOR, desc, Vec3::NEG_Y);
            assert_eq!((scene.below(9.0, 0.0), scene.physics.body_count()), (Some(FLOOR), 2));
            assert_eq!(summary(&scene.run(60)), [(FLOOR, CRATE, true)]);
            assert!((scene.position(CRATE).y - 0.5).abs() < 0.01);
        }
    });
}

#[test]
fn a_dormant_dynamic_body_waits_and_then_falls() {
    for wait in [0, 1, 90] {
        let mut scene = Scene::with_floor();
        scene.act(CRATE, Action::Prepare(cube(), at(Vec3::Y * 2.0)));
        scene.physics.set_gravity(GRAVITY * 2.0);
        assert_eq!(scene.run(wait), []);
        assert_eq!(scene.out.moved, []);
        scene.add(CRATE, cube(), Vec3::Y * 2.0);
        assert_eq!(scene.below(0.0, 0.0), Some(CRATE));
        assert_eq!(summary(&scene.run(90)), [(FLOOR, CRATE, true)]);
    }
}

#[test]
fn waking_a_body_wakes_the_sleepers_that_it_touches() {
    for trigger in [false, true] {
        let mut scene = Scene::with_sleeping_crate();
        let wall = BodyDesc { trigger, ..fixed(cuboid(0.5, 0.5, 0.5)) };
        scene.act(3, Action::Prepare(wall.clone(), at(vec3(5.8, 0.5, 0.0))));
        assert_eq!(scene.run(90), []);
        scene.add(3, wall, vec3(5.8, 0.5, 0.0));
        assert_eq!(summary(&scene.run(1)), [(CRATE, 3, true)]);
        scene.run(30);
        assert_eq!(scene.position(CRATE).x < 4.9, !trigger);
    }
}

#[test]
fn create_has_the_last_word_over_prepare() {
    let mut scene = Scene::new(GRAVITY);
    scene.act(CRATE, Action::Prepare(floor(), Pose::default()));
    scene.run(1);
    scene.add(CRATE, cube(), Vec3::X * 50.0);
    assert_eq!((scene.below(0.0, 0.0), scene.below(50.0, 0.0)), (None, Some(CRATE)));
    assert_eq!(scene.body(CRATE).mass, 1.0);
}

#[test]
fn creating_a_prepared_level_gives_rapier_no_work() {
    let mut scene = Scene::new(GRAVITY);
    for_level(&mut scene, Action::Prepare);
    scene.run(1);
    let made = allocation_counter::measure(|| for_level(&mut scene, Action::Create));
    assert_eq!(made.count_total, 0);
    assert!(scene.physics.bodies.world.colliders.take_modified().is_empty());
    assert_eq!((scene.physics.body_count() as u64, scene.below(100.0, 0.0)), (LEVEL, Some(100)));
}

#[test]
fn a_removed_level_is_inert_at_once_and_freed_by_degrees() {
    at_each_thread_count(|| {
        let mut scene = Scene::with_sleeping_crate();
        scene.add(3, BodyDesc { trigger: true, ..floor() }, Vec3::ZERO);
        scene.add(4, cube(), Vec3::Y * 0.5);
        for_level(&mut scene, Action::Create);
        scene.run(90);
        // These are freed last, so the step must cope with them while they are only inert.
        for id in [FLOOR, 3, 4] {
            scene.act(id, Action::Remove);
        }
        for_level(&mut scene, |_, _| Action::Remove);
        assert_eq!((scene.below(0.0, 0.0), scene.below(100.0, 0.0)), (None, None));
        assert_eq!(scene.physics.body_count(), 1);

        let ends = [(FLOOR, CRATE, false), (FLOOR, 4, false), (CRATE, 3, false), (3, 4, false)];
        assert_eq!(summary(&scene.run(1)), ends);
        assert!(scene.body(CRATE).linear_velocity.y < -0.1);
        assert_eq!(scene.out.moved.len(), 1);
        assert_eq!(scene.physics.bodies.world.colliders.len(), 4 + 2 * FREED_PER_STEP);
        assert_eq!(scene.run(3), []);
        assert_eq!(scene.physics.bodies.world.colliders.len(), 1);
    });
}
