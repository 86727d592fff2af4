use super::*;

const ZONE: u64 = 3;

fn zone() -> BodyDesc {
    BodyDesc { trigger: true, reports_contacts: true, ..fixed(cuboid(2.0, 2.0, 2.0)) }
}

#[test]
fn a_landing_reports_where_and_how_hard() {
    at_each_thread_count(|| {
        // Slow and fast, and with the floor's id on either side of the crate's.
        for (floor_id, speed) in [(1, 0.3), (1, 6.0), (9, 6.0)] {
            let mut scene = Scene::new(Vec3::ZERO);
            scene.add(floor_id, BodyDesc { reports_contacts: true, ..floor() }, Vec3::NEG_Y);
            scene.add(CRATE, BodyDesc::default(), vec3(3.0, 0.75, 4.0));
            scene.act(CRATE, Action::SetLinearVelocity(Vec3::NEG_Y * speed));
            let hit = scene.run(60)[0];
            let up = if floor_id < CRATE { Vec3::Y } else { Vec3::NEG_Y };
            assert!(hit.started && !hit.trigger && hit.bodies[0] < hit.bodies[1]);
            assert!(hit.point.distance(vec3(3.0, 0.0, 4.0)) < 0.1, "{hit:?}");
            assert!(hit.normal.distance(up) < 1e-3, "{hit:?}");
            assert!((0.8..1.5).contains(&(hit.impulse / speed)), "{hit:?}");
        }
    });
}

#[test]
fn a_pair_that_nobody_asked_about_is_not_reported() {
    let mut scene = Scene::with_floor();
    scene.add(CRATE, BodyDesc::default(), Vec3::Y);
    assert_eq!(scene.run(90), []);
    scene.act(CRATE, Action::Configure(cube()));
    assert_eq!(summary(&scene.run(90)), [(FLOOR, CRATE, true)]);
    scene.act(CRATE, Action::Configure(BodyDesc::default()));
    assert_eq!(summary(&scene.run(90)), [(FLOOR, CRATE, false)]);
}

#[test]
fn removing_either_body_ends_the_contact_once_in_the_next_step() {
    at_each_thread_count(|| {
        for removed in [FLOOR, CRATE] {
            let mut scene = Scene::with_sleeping_crate();
            scene.act(removed, Action::Remove);
            assert_eq!(summary(&scene.run(1)), [(FLOOR, CRATE, false)]);
            assert_eq!(scene.run(30), []);
        }
    });
}

#[test]
fn removal_inside_a_trigger_ends_the_contact_once() {
    at_each_thread_count(|| {
        for removed in [ZONE, CRATE] {
            let mut scene = Scene::new(Vec3::ZERO);
            scene.add(ZONE, zone(), Vec3::ZERO);
            scene.add(CRATE, BodyDesc::default(), Vec3::ZERO);
            assert_eq!(summary(&scene.run(90)), [(CRATE, ZONE, true)]);
            scene.act(removed, Action::Remove);
            let ends = scene.run(1);
            assert_eq!(summary(&ends), [(CRATE, ZONE, false)]);
            assert!(ends[0].trigger);
            assert_eq!(scene.run(30), []);
        }
    });
}

#[test]
fn a_new_generation_in_the_same_place_is_a_new_contact() {
    for removes_first in [true, false] {
        let mut scene = Scene::with_sleeping_crate();
        let heir = CRATE + (1 << 32);
        if removes_first {
            scene.act(CRATE, Action::Remove);
        }
        scene.add(heir, cube(), vec3(5.0, 0.5, 0.0));
        scene.act(CRATE, teleport(Vec3::Y * 50.0));
        scene.act(CRATE, Action::Remove);
        assert_eq!((scene.physics.body(BodyId(CRATE)), scene.physics.body_count()), (None, 2));
        assert_eq!(summary(&scene.run(5)), [(FLOOR, CRATE, false), (FLOOR, heir, true)]);
    }
}

#[test]
fn reconfiguring_or_teleporting_in_place_reports_nothing() {
    at_each_thread_count(|| {
        let mut scene = Scene::with_sleeping_crate();
        scene.add(ZONE, zone(), vec3(5.0, 2.5, 0.0));
        assert_eq!(summary(&scene.run(1)), [(CRATE, ZONE, true)]);
        let ball = Shape::Sphere { radius: 0.5 };
        for (id, action) in [
            (CRATE, teleport(scene.position(CRATE))),
            (CRATE, teleport(vec3(5.5, 0.5, 0.0))),
            (CRATE, Action::Configure(BodyDesc { friction: 2.0, density: 3.0, ..cube() })),
            (CRATE, Action::Configure(BodyDesc { layers: 3, continuous: true, ..cube() })),
            (CRATE, Action::Configure(BodyDesc { shape: ball, ..cube() })),
            (FLOOR, Action::Configure(BodyDesc { motion: Motion::Kinematic, ..floor() })),
            (FLOOR, Action::Configure(BodyDesc { mask: 1, ..floor() })),
            (FLOOR, teleport(vec3(1.0, -1.0, 0.0))),
            (ZONE, Action::Configure(BodyDesc { shape: cuboid(3.0, 2.0, 3.0), ..zone() })),
            (ZONE, teleport(vec3(6.0, 2.5, 0.0))),
        ] {
            scene.act(id, action.clone());
            assert_eq!(scene.run(60), [], "{action:?}");
        }
    });
}

#[test]
fn becoming_a_trigger_ends_the_solid_contact_and_starts_another() {
    let mut scene = Scene::with_sleeping_crate();
    scene.act(FLOOR, Action::Configure(BodyDesc { trigger: true, ..floor() }));
    let kinds: Vec<_> = scene.run(120).iter().map(|c| (c.started, c.trigger)).collect();
    assert_eq!(kinds, [(false, false), (true, true), (false, true)]);
}

#[test]
fn triggers_notice_dynamic_and_kinematic_bodies_and_block_neither() {
    at_each_thread_count(|| {
        for zone_motion in [Motion::Static, Motion::Kinematic] {
            for motion in [Motion::Dynamic, Motion::Kinematic] {
                let mut scene = Scene::new(Vec3::ZERO);
                scene.add(ZONE, BodyDesc { motion: zone_motion, ..zone() }, Vec3::ZERO);
                scene.add(CRATE, BodyDesc { motion, ..BodyDesc::default() }, Vec3::X * -5.0);
                scene.act(CRATE, Action::SetLinearVelocity(Vec3::X * 10.0));
                let contacts = scene.run(60);
                assert_eq!(summary(&contacts), [(CRATE, ZONE, true), (CRATE, ZONE, false)]);
                assert!(contacts[0].normal.distance(Vec3::X) < 1e-3, "{contacts:?}");
                assert!((contacts[0].point.x + 2.0).abs() < 0.2, "{contacts:?}");
                assert!((scene.position(CRATE).x - 5.0).abs() < 1e-3);
            }
        }
    });
}

#[test]
fn bodies_meet_only_when_each_accepts_the_other() {
    for (layers, mask, meets) in [(2, 1, true), (2, 2, false), (4, 1, false)] {
        let mut scene = Scene::new(GRAVITY);
        scene.add(FLOOR, BodyDesc { mask: 2, ..floor() }, Vec3::NEG_Y);
        scene.add(CRATE, BodyDesc { layers, mask, ..cube() }, Vec3::Y);
        assert_eq!(scene.run(90).len(), usize::from(meets));
        assert_eq!(scene.position(CRATE).y > 0.0, meets);
    }
}
