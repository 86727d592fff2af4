use super::*;

const TARGET: u64 = 1;
const BALL: u64 = 2;
const SPEED: f32 = 100.0;

/// Fires a ball of radius 0.1 along X at the origin. `phase` shifts it by parts of a step.
fn fire(scene: &mut Scene, continuous: bool, elasticity: f32, phase: u8) {
    let shape = Shape::Sphere { radius: 0.1 };
    let start = Vec3::X * (-5.0 - f32::from(phase) * 0.031);
    scene.add(BALL, BodyDesc { shape, continuous, elasticity, ..cube() }, start);
    scene.act(BALL, Action::SetLinearVelocity(Vec3::X * SPEED));
}

#[test]
fn a_fast_ball_hits_a_thin_wall() {
    at_each_thread_count(|| {
        for (phase, elasticity) in (0..60).zip([0.0, 0.2, 1.0].into_iter().cycle()) {
            let mut scene = Scene::new(Vec3::ZERO);
            scene.add(TARGET, BodyDesc { elasticity, ..fixed(cuboid(0.01, 5.0, 5.0)) }, Vec3::ZERO);
            fire(&mut scene, false, elasticity, phase);
            let contacts = scene.run(10);
            let hit = contacts[0];
            let expected = scene.body(BALL).mass * SPEED * (1.0 + elasticity);
            assert_eq!(contacts.iter().filter(|c| c.started).count(), 1);
            assert!(scene.position(BALL).x < 0.0);
            assert!(
                hit.point.length() < 0.06 && hit.normal.distance(Vec3::NEG_X) < 1e-3,
                "{hit:?}"
            );
            assert!((hit.impulse / expected - 1.0).abs() < 0.25, "{hit:?} against {expected}");
            assert!(elasticity == 0.0 || !contacts[1].started);
        }
    });
}

#[test]
fn a_continuous_ball_hits_a_moving_body() {
    at_each_thread_count(|| {
        for velocity in [Vec3::X * -20.0, Vec3::X * -5.0, Vec3::X * 10.0, Vec3::Z * 4.0] {
            for (phase, continuous) in (0..70).flat_map(|phase| [(phase, false), (phase, true)]) {
                let mut scene = Scene::new(Vec3::ZERO);
                scene.add(TARGET, BodyDesc { continuous, ..BodyDesc::default() }, Vec3::ZERO);
                scene.act(TARGET, Action::SetLinearVelocity(velocity));
                fire(&mut scene, true, 0.4, phase);
                let contacts = scene.run(10);
                let case = format!("{velocity} {phase} {continuous}: {contacts:?}");
                assert_eq!(contacts.iter().filter(|c| c.started).count(), 1, "{case}");
                assert!(scene.position(BALL).x < scene.position(TARGET).x, "{case}");
                assert!(contacts[0].normal.distance(Vec3::NEG_X) < 0.05, "{case}");
                assert!((0.3..0.8).contains(&contacts[0].impulse), "{case}");
            }
        }
    });
}

#[test]
fn a_continuous_ball_that_misses_flies_on() {
    let mut scene = Scene::new(Vec3::ZERO);
    let shape = Shape::Sphere { radius: 0.5 };
    scene.add(TARGET, BodyDesc { shape, ..cube() }, vec3(0.0, 0.46, 0.46));
    scene.add(9, BodyDesc { mask: 2, ..cube() }, Vec3::X * 2.0);
    scene.act(TARGET, Action::SetLinearVelocity(Vec3::X * -5.0));
    fire(&mut scene, true, 0.0, 0);
    assert_eq!(scene.run(6), []);
    assert!(scene.position(BALL).distance(Vec3::X * 5.0) < 1e-3);
}

#[test]
fn a_fast_ball_through_a_thin_trigger_starts_and_ends_once() {
    for phase in 0..60 {
        let mut scene = Scene::new(Vec3::ZERO);
        scene.add(TARGET, BodyDesc { trigger: true, ..fixed(cuboid(0.01, 5.0, 5.0)) }, Vec3::ZERO);
        fire(&mut scene, false, 0.0, phase);
        assert_eq!(
            summary(&scene.run(10)),
            [(TARGET, BALL, true), (TARGET, BALL, false)],
            "{phase}"
        );
    }
}
