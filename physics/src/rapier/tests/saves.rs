//! When a saved state's solver part is used, and what its portable part does otherwise.

use serde_json::json;

use super::*;

const UPPER: u64 = 3;
const ZONE: u64 = 4;

/// Two crates asleep on each other, in a trigger.
fn sleeping_stack() -> Scene {
    let mut scene = Scene::with_floor();
    scene.add(CRATE, cube(), vec3(0.0, 0.5, 0.0));
    scene.add(UPPER, cube(), vec3(0.0, 1.5, 0.0));
    scene.add(ZONE, BodyDesc { trigger: true, ..fixed(cuboid(2.0, 2.0, 2.0)) }, Vec3::Y);
    assert_eq!(scene.run(120).len(), 4);
    assert!(scene.body(CRATE).sleeping && scene.body(UPPER).sleeping);
    scene
}

/// Changes the command that creates one body.
fn edit(commands: &mut [Command], id: u64, change: impl FnOnce(&mut BodyDesc, &mut Pose)) {
    match &mut commands.iter_mut().find(|it| it.body.0 == id).unwrap().action {
        Action::Create(desc, pose) | Action::Prepare(desc, pose) => change(desc, pose),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_solver_part_is_used_only_for_the_same_bodies() {
    const LIFT: u64 = 5;
    const HILL: u64 = 6;
    let hill = |cells| Shape::Mesh { cooked: terrain(cells), scale: Vec3::ONE };
    let mut scene = sleeping_stack();
    scene.add(LIFT, BodyDesc { motion: Motion::Kinematic, ..cube() }, Vec3::splat(9.0));
    scene.add(HILL, fixed(hill(3)), Vec3::splat(-9.0));
    scene.run(1);
    let mut accepts = |id, change: &dyn Fn(&mut BodyDesc, &mut Pose)| {
        scene.reloaded(|commands, _| edit(commands, id, change)).1
    };
    assert!(accepts(CRATE, &|_, pose| pose.position.x += 1e-6));
    assert!(accepts(CRATE, &|_, pose| pose.rotation = -pose.rotation));
    assert!(accepts(LIFT, &|_, pose| pose.position.x += 3.0));
    assert!(accepts(HILL, &|desc, _| desc.shape = hill(3)));
    assert!(!accepts(HILL, &|desc, _| desc.shape = hill(4)));
    assert!(!accepts(CRATE, &|_, pose| pose.position.x += 0.01));
    assert!(!accepts(FLOOR, &|_, pose| pose.rotation = Quat::from_rotation_y(0.01)));
    assert!(!accepts(FLOOR, &|desc, _| desc.friction = 0.4));
    assert!(!scene.reloaded(|commands, _| drop(commands.pop())).1);
    assert!(!scene.reloaded(|commands, _| commands.push(create(7, cube(), Vec3::Y))).1);
    let dormant = Action::Prepare(floor(), at(Vec3::NEG_Y));
    assert!(!scene.reloaded(|commands, _| commands[0].action = dormant).1);
}

#[test]
fn a_save_holds_no_geometry_and_no_portable_data_of_static_bodies() {
    let save = |cells| {
        let mut scene = Scene::new(GRAVITY);
        let mesh = Shape::Mesh { cooked: terrain(cells), scale: Vec3::ONE };
        scene.add(FLOOR, fixed(mesh.clone()), Vec3::ZERO);
        scene.add(CRATE, fixed(Shape::Compound([(Pose::default(), mesh)].into())), Vec3::Y);
        scene.run(1);
        scene.physics.checkpoint().save()
    };
    // Each of the two bodies has a fingerprint, whose length varies by a byte.
    assert!(save(60).solver.len().abs_diff(save(1).solver.len()) <= 2);
    assert_eq!(json!(save(1)), json!({ "gravity": GRAVITY }));
}

#[test]
fn damaged_or_foreign_solver_bytes_are_ignored() {
    let mut scene = sleeping_stack();
    let length = scene.physics.checkpoint().save().solver.len();
    for at in (0..length).step_by(13).chain(length - 5..length) {
        assert!(!scene.reloaded(|_, saved| saved.solver[at] ^= 1 << (at % 8)).1);
        assert!(!scene.reloaded(|_, saved| saved.solver.truncate(at)).1);
    }
    // The first byte is the format's number.
    let other_release = |_: &mut Vec<Command>, saved: &mut SavedPhysics| {
        saved.solver.truncate(length - 4);
        saved.solver[0] += 1;
        saved.solver.extend(crc32fast::hash(&saved.solver).to_le_bytes());
    };
    assert!(!scene.reloaded(other_release).1);
    assert!(scene.reloaded(|_, _| {}).1);
}

#[test]
fn sleepers_stay_asleep_and_their_contacts_do_not_start_again() {
    let (mut scene, _) = sleeping_stack().reloaded(|_, saved| saved.solver.clear());
    let resting = scene.body(UPPER).pose;
    assert!(resting.position.abs_diff_eq(sleeping_stack().position(UPPER), 1e-6));
    for _ in 0..5 {
        assert!(scene.body(CRATE).sleeping && scene.body(UPPER).sleeping);
        assert_eq!(scene.run(1), []);
    }
    assert_eq!((scene.out.moved.len(), scene.body(UPPER).pose), (0, resting));
    scene.act(UPPER, teleport(Vec3::splat(10.0)));
    assert_eq!(summary(&scene.run(2)), [(CRATE, UPPER, false), (UPPER, ZONE, false)]);
}

#[test]
fn a_pair_that_a_patch_has_parted_ends_once_and_a_sleeper_without_support_falls() {
    let (mut scene, _) = sleeping_stack().reloaded(|commands, saved| {
        commands.retain(|it| it.body.0 != FLOOR);
        saved.retain(|id| id.0 != FLOOR);
    });
    assert_eq!(summary(&scene.run(1)), [(FLOOR, CRATE, false)]);
    assert_eq!(scene.run(20), []);
    assert!(scene.position(CRATE).y < 0.1 && scene.position(UPPER).y < 1.1);
}

#[test]
fn a_stack_that_is_disturbed_on_loading_wakes_whole_and_stands() {
    let (mut loaded, _) = sleeping_stack().reloaded(|commands, _| {
        commands.push(create(9, BodyDesc { can_sleep: false, ..cube() }, vec3(0.0, 2.5, 0.0)));
    });
    let (mut nudged, _) = sleeping_stack().reloaded(|_, saved| saved.solver.clear());
    nudged.act(UPPER, Action::Impulse(0.1 * Vec3::NEG_Y));
    for scene in [&mut loaded, &mut nudged] {
        assert!(scene.run(15).iter().all(|contact| contact.bodies[1].0 == 9));
        assert!(!scene.body(CRATE).sleeping && !scene.body(UPPER).sleeping);
        assert!(scene.position(CRATE).y > 0.49 && scene.position(UPPER).y > 1.49);
    }
}

#[test]
fn the_ends_that_a_removed_body_owes_are_saved() {
    let mut scene = sleeping_stack();
    scene.act(UPPER, Action::Remove);
    let (mut once, _) = scene.reloaded(|_, saved| saved.solver.clear());
    let (mut twice, _) = once.reloaded(|_, saved| saved.solver.clear());
    assert_eq!(summary(&twice.run(1)), [(CRATE, UPPER, false), (UPPER, ZONE, false)]);
    assert_eq!(twice.run(20), []);
}

/// Saved games hold this text, so every release must read it.
#[test]
fn the_portable_format_gives_velocities_pushes_and_drives() {
    let portable = json!({
        "gravity": [0.0, 0.0, 0.0],
        "bodies": [
            { "id": 1, "linearVelocity": [1.0, 0.0, 0.0], "angularVelocity": [0.0, 2.0, 0.0] },
            { "id": 2, "linearPush": [0.0, 3.0, 0.0], "angularPush": [0.0, 0.0, 0.5] },
            { "id": 3, "kinematic": true, "linearVelocity": [0.0, 0.0, 6.0] },
            { "id": 4, "kinematic": true, "targetPosition": [40.0, 1.0, 0.0],
              "targetRotation": [0.0, 1.0, 0.0, 0.0] },
            { "id": 5, "sleeping": true },
        ],
        "touching": [{ "bodies": [1, 9], "trigger": true }],
    });
    let mut scene = Scene::new(GRAVITY);
    for id in 1..=5 {
        let motion = if matches!(id, 3 | 4) { Motion::Kinematic } else { Motion::Dynamic };
        scene.add(id, BodyDesc { motion, ..cube() }, Vec3::X * 10.0 * id as f32);
    }
    assert!(!scene.physics.resume(&serde_json::from_value(portable.clone()).unwrap()));
    assert_eq!(json!(scene.physics.checkpoint().save()), portable);

    assert_eq!(summary(&scene.run(1)), [(1, 9, false)]);
    let near = |a: Vec3, b| a.abs_diff_eq(b, 1e-3);
    assert!(near(scene.body(1).linear_velocity, Vec3::X));
    assert!(near(scene.body(1).angular_velocity, 2.0 * Vec3::Y));
    assert!(near(scene.body(2).linear_velocity, 3.0 * Vec3::Y));
    assert!(near(scene.body(2).angular_velocity, 3.0 * Vec3::Z));
    assert!(near(scene.position(3), vec3(30.0, 0.0, 0.1)));
    assert_eq!(scene.position(4), vec3(40.0, 1.0, 0.0));
    assert!(scene.body(5).sleeping);
}

#[test]
fn an_empty_saved_state_changes_nothing() {
    let mut scene = Scene::with_floor();
    assert!(!scene.physics.resume(&serde_json::from_str("{}").unwrap()));
    assert_eq!((scene.physics.gravity(), scene.physics.body_count()), (GRAVITY, 1));
}

#[test]
fn actions_without_a_description_go_through_json() {
    let push = Action::Push { linear: Vec3::X, angular: Vec3::Y };
    for action in [push, Action::Remove, Action::Impulse(Vec3::Z), teleport(Vec3::ONE)] {
        assert_eq!(serde_json::from_value::<Action>(json!(action)).unwrap(), action);
    }
    assert!(serde_json::to_value(Action::Configure(cube())).is_err());
}
