use super::*;

fn kinematic(desc: BodyDesc) -> BodyDesc {
    BodyDesc { motion: Motion::Kinematic, ..desc }
}

#[test]
fn a_sleeping_box_falls_when_its_floor_goes() {
    at_each_thread_count(|| {
        for action in [
            Action::Remove,
            Action::Configure(fixed(cuboid(1.0, 1.0, 1.0))),
            Action::Configure(fixed(cuboid(20.0, 0.1, 20.0))),
            Action::Configure(BodyDesc { mask: 0, ..floor() }),
            teleport(vec3(100.0, -1.0, 0.0)),
            teleport(vec3(0.0, -1.04, 0.0)),
        ] {
            let mut scene = Scene::with_sleeping_crate();
            scene.act(FLOOR, action.clone());
            scene.run(30);
            assert!(scene.position(CRATE).y < 0.47, "{action:?}");
        }
    });
}

#[test]
fn a_character_on_a_rising_lift_does_not_sink() {
    at_each_thread_count(|| {
        for (speed, by_velocity) in [(0.02, false), (3.0, false), (3.0, true)] {
            let mut scene = Scene::new(GRAVITY);
            let shape = Shape::Capsule { radius: 0.5, half_height: 0.5 };
            scene.add(FLOOR, kinematic(floor()), Vec3::NEG_Y);
            scene.add(CRATE, BodyDesc { shape, lock_rotation: [true; 3], ..cube() }, Vec3::Y);
            scene.run(90);
            assert!(scene.body(CRATE).sleeping);
            if by_velocity {
                scene.act(FLOOR, Action::SetLinearVelocity(Vec3::Y * speed));
            }
            for step in 1..=180 {
                let top = speed * DT * step as f32;
                if !by_velocity {
                    scene.act(FLOOR, move_to(at(Vec3::Y * (top - 1.0))));
                }
                assert_eq!(scene.run(1), []);
                assert!((scene.position(FLOOR).y + 1.0 - top).abs() < 1e-3);
                let gap = scene.position(CRATE).y - 1.0 - top;
                assert!(gap.abs() < 0.02, "{gap} at step {step}, speed {speed}");
            }
        }
    });
}

#[test]
fn a_platform_carries_its_load_and_stops_where_it_was_sent() {
    let mut scene = Scene::with_sleeping_crate();
    scene.act(FLOOR, Action::Configure(kinematic(floor())));
    let mut goal = Pose::default();
    for step in 1..=120 {
        goal = at(vec3(step as f32 * DT, -1.0, 0.0));
        scene.act(FLOOR, move_to(goal));
        scene.run(1);
    }
    scene.run(60);
    assert_eq!(scene.body(FLOOR).pose, goal);
    assert!(scene.body(FLOOR).sleeping);
    assert!((scene.position(CRATE).x - 7.0).abs() < 0.2);
}

#[test]
fn a_turntable_turns_its_load() {
    let mut scene = Scene::with_sleeping_crate();
    scene.act(FLOOR, Action::Configure(kinematic(floor())));
    for step in 1..=300 {
        // Both signs of a quaternion are the same rotation.
        let sign = if step % 2 == 0 { 1.0 } else { -1.0 };
        let rotation = Quat::from_rotation_y(0.2 * step as f32 * DT) * sign;
        scene.act(FLOOR, move_to(Pose { position: Vec3::NEG_Y, rotation }));
        scene.run(1);
    }
    let expected = Quat::from_rotation_y(1.0) * vec3(5.0, 0.5, 0.0);
    assert!(scene.position(CRATE).distance(expected) < 0.15, "{:?}", scene.body(CRATE));
}

#[test]
fn a_kinematic_body_follows_its_velocity_until_told_to_stop() {
    let mut scene = Scene::new(GRAVITY);
    scene.add(CRATE, kinematic(cube()), Vec3::ZERO);
    scene.act(CRATE, Action::SetLinearVelocity(Vec3::X));
    scene.act(CRATE, Action::SetAngularVelocity(Vec3::Y));
    assert_eq!(scene.body(CRATE).linear_velocity, Vec3::X);
    scene.run(60);
    scene.act(CRATE, Action::SetLinearVelocity(Vec3::ZERO));
    scene.act(CRATE, Action::SetAngularVelocity(Vec3::ZERO));
    assert_eq!(scene.body(CRATE).linear_velocity, Vec3::ZERO);
    scene.run(60);
    let body = scene.body(CRATE);
    assert!(body.pose.position.distance(Vec3::X) < 1e-4 && body.sleeping);
    assert!(body.pose.rotation.angle_between(Quat::from_rotation_y(1.0)) < 1e-2);
}

#[test]
fn a_half_sunk_body_is_pushed_out_gently() {
    at_each_thread_count(|| {
        for shape in [cuboid(0.5, 1.0, 0.5), Shape::Capsule { radius: 0.5, half_height: 0.5 }] {
            let mut scene = Scene::new(GRAVITY);
            scene.add(FLOOR, BodyDesc { elasticity: 0.2, ..floor() }, Vec3::NEG_Y);
            scene.add(CRATE, BodyDesc { shape, elasticity: 0.2, ..cube() }, Vec3::ZERO);
            for _ in 0..120 {
                scene.run(1);
                assert!(scene.position(CRATE).y < 1.05, "{:?}", scene.body(CRATE));
            }
            assert!(
                scene.position(CRATE).distance(Vec3::Y) < 0.2
                    && (scene.position(CRATE).y - 1.0).abs() < 0.01,
                "{:?}",
                scene.body(CRATE)
            );
        }
    });
}

#[test]
fn mass_is_right_for_an_impulse_in_the_same_batch() {
    let mut scene = Scene::new(Vec3::ZERO);
    let tall = BodyDesc { shape: cuboid(0.5, 1.0, 0.5), ..cube() };
    for (action, mass) in [
        (Action::Create(cube(), Pose::default()), 1.0),
        (Action::Configure(tall.clone()), 2.0),
        (Action::Configure(BodyDesc { density: 4.0, ..tall }), 8.0),
    ] {
        let batch = [action, Action::SetLinearVelocity(Vec3::ZERO), Action::Impulse(Vec3::X * 8.0)];
        scene.physics.apply(&batch.map(|action| Command { body: BodyId(CRATE), action }));
        assert_eq!(scene.body(CRATE).mass, mass);
        assert_eq!(scene.body(CRATE).linear_velocity, Vec3::X * 8.0 / mass);
    }
}

#[test]
fn impulses_spin_a_body_about_its_free_axes_only() {
    let mut scene = Scene::new(Vec3::ZERO);
    scene.add(CRATE, cube(), Vec3::X * 9.0);
    scene.act(CRATE, Action::ImpulseAt { impulse: Vec3::Y, point: Vec3::X * 9.5 });
    scene.act(CRATE, Action::AngularImpulse(Vec3::Y));
    assert!(scene.body(CRATE).angular_velocity.distance(vec3(0.0, 6.0, 3.0)) < 1e-4);
    scene.act(CRATE, Action::Configure(BodyDesc { lock_rotation: [true, false, true], ..cube() }));
    scene.act(CRATE, Action::AngularImpulse(Vec3::X));
    scene.run(10);
    assert!(scene.body(CRATE).angular_velocity.distance(Vec3::Y * 6.0) < 1e-3);
}

#[test]
fn pushes_are_summed_and_last_one_step() {
    let mut scene = Scene::new(Vec3::ZERO);
    scene.add(CRATE, cube(), Vec3::ZERO);
    scene.run(60);
    scene.act(CRATE, Action::Push { linear: Vec3::X, angular: Vec3::ZERO });
    scene.act(CRATE, Action::Push { linear: Vec3::X, angular: Vec3::Y });
    scene.physics.step(0.0, &mut scene.out);
    assert_eq!(scene.body(CRATE).linear_velocity, Vec3::ZERO);
    for steps in [1, 10] {
        scene.run(steps);
        assert!(scene.body(CRATE).linear_velocity.distance(Vec3::X * 2.0) < 1e-4);
        assert!(scene.body(CRATE).angular_velocity.distance(Vec3::Y * 6.0) < 1e-3);
    }
}

#[test]
fn motion_changes_at_run_time() {
    let motions = [Motion::Static, Motion::Dynamic, Motion::Kinematic];
    for (from, to) in motions.into_iter().flat_map(|from| motions.map(|to| (from, to))) {
        let mut scene = Scene::new(GRAVITY);
        scene.add(CRATE, BodyDesc { motion: from, ..cube() }, Vec3::ZERO);
        scene.act(CRATE, Action::SetLinearVelocity(Vec3::X));
        scene.run(10);
        let before = scene.position(CRATE);
        scene.act(CRATE, Action::Configure(BodyDesc { motion: to, ..cube() }));
        scene.run(10);
        let travel = scene.position(CRATE) - before;
        let coasts = from != Motion::Static && (to == Motion::Dynamic || to == from);
        assert_eq!(
            (travel.x > 0.1, travel.y < 0.0),
            (coasts, to == Motion::Dynamic),
            "{from:?} {to:?}"
        );
    }
}

#[test]
fn settings_change_at_run_time() {
    let speed_after = |desc| {
        let mut scene = Scene::with_sleeping_crate();
        scene.act(CRATE, Action::Configure(desc));
        scene.act(CRATE, Action::SetLinearVelocity(Vec3::X));
        scene.run(6);
        scene.body(CRATE).linear_velocity
    };
    let usual = speed_after(cube());
    assert!(speed_after(BodyDesc { friction: 0.0, ..cube() }).x > usual.x + 0.2);
    assert!(speed_after(BodyDesc { linear_damping: 10.0, ..cube() }).x < usual.x - 0.2);
    assert!(speed_after(BodyDesc { gravity_scale: -1.0, ..cube() }).y > 0.9);

    let mut scene = Scene::with_sleeping_crate();
    scene.act(CRATE, Action::Configure(BodyDesc { can_sleep: false, ..cube() }));
    scene.run(90);
    assert_eq!(scene.out.moved, [Moved { body: BodyId(CRATE), pose: scene.body(CRATE).pose }]);
}

#[test]
fn new_gravity_wakes_sleepers() {
    let mut scene = Scene::with_sleeping_crate();
    scene.physics.set_gravity(-GRAVITY);
    scene.run(30);
    assert!(scene.position(CRATE).y > 1.0);
}

#[test]
fn a_body_that_goes_non_finite_is_put_back_at_rest() {
    let mut scene = Scene::with_floor();
    scene.add(CRATE, cube(), Vec3::Y * 3.0);
    scene.run(10);
    let last_good = scene.body(CRATE).pose;
    // No command can do this.
    let handle = scene.physics.bodies.find(BodyId(CRATE)).unwrap();
    scene.physics.bodies.rigid_body_mut(handle).unwrap().add_force(Vec3::NAN, true);
    scene.run(1);
    assert_eq!(scene.out.broken, [BodyId(CRATE)]);
    assert_eq!(scene.out.moved, [Moved { body: BodyId(CRATE), pose: last_good }]);
    assert_eq!(scene.body(CRATE).linear_velocity, Vec3::ZERO);
    assert_eq!(summary(&scene.run(120)), [(FLOOR, CRATE, true)]);
}
