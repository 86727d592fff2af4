//! Checkpoints and solver bytes: a run that is interrupted gives the bits of one that is not.

use std::collections::{BTreeSet, HashMap};

use super::random::Script;
use super::*;
use crate::saved::solver::encode;

const STEPS: usize = 200;
/// From here on, scripts have huge and non-finite numbers in them.
const FIRST_HOSTILE_SEED: u64 = 100;

/// The calls before one step.
struct Frame {
    commands: Vec<Command>,
    gravity: Option<Vec3>,
}

fn script(seed: u64, ids: u64) -> Vec<Frame> {
    let mut script = Script { random: Random(seed), ids, is_hostile: seed >= FIRST_HOSTILE_SEED };
    let mut later = Vec::new();
    let frame = |step| {
        let mut commands = Vec::new();
        let count = match step {
            0 => 5 * ids,
            // A lull, in which bodies fall asleep.
            50..150 => 0,
            _ => ids / 10,
        };
        (0..count).for_each(|_| script.add_commands(&mut commands, &mut later));
        if step == 0 {
            let ground = fixed(Shape::Mesh { cooked: terrain(8), scale: Vec3::splat(3.0) });
            commands.push(create(FLOOR, ground, vec3(-8.0, 0.0, -8.0)));
            commands.push(create(CRATE, fixed(cuboid(500.0, 1.0, 500.0)), vec3(0.0, -2.0, 0.0)));
        }
        Frame { commands, gravity: (step == 170).then_some(GRAVITY + Vec3::X) }
    };
    (0..STEPS).map(frame).collect()
}

/// Half of a frame: an even tick sends its calls, and an odd one steps. Returns all that can be
/// seen afterwards, as text, which tells every bit apart.
fn tick(physics: &mut RapierPhysics, frames: &[Frame], ids: u64, tick: usize) -> String {
    let mut out = StepOutput::default();
    if tick.is_multiple_of(2) {
        let Frame { commands, gravity } = &frames[tick / 2];
        physics.apply(commands);
        gravity.iter().for_each(|&gravity| physics.set_gravity(gravity));
    } else {
        physics.step(DT, &mut out);
    }
    let states = Vec::from_iter((0..10 + ids).map(|id| physics.body(BodyId(id))));
    let ray = physics.cast_ray(vec3(4.0, 50.0, 4.0), Vec3::NEG_Y, 100.0, Filter::default());
    format!("{out:?} {states:?} {ray:?} {}", physics.body_count())
}

fn uninterrupted(frames: &[Frame], ids: u64) -> Vec<String> {
    let mut physics = RapierPhysics::new(GRAVITY);
    let log = Vec::from_iter((0..2 * STEPS).map(|at| tick(&mut physics, frames, ids, at)));
    for seen in ["sleeping: true", "started: false", "started: true"] {
        assert!(log.iter().any(|line| line.contains(seen)), "{seen}");
    }
    log
}

#[test]
fn a_run_with_rollbacks_gives_the_same_bits() {
    for (seed, ids, threads) in [(1, 40, 1), (2, 40, 1), (3, 60, 2), (4, 400, 3)] {
        let frames = script(seed, ids);
        let expected = with_threads(1, || uninterrupted(&frames, ids));
        with_threads(threads, || {
            let (mut physics, mut random) = (RapierPhysics::new(GRAVITY), Random(seed));
            let mut checkpoints = Vec::new();
            while checkpoints.len() < expected.len() {
                checkpoints.push(physics.checkpoint());
                if random.below(20) == 0 {
                    checkpoints.truncate(
                        checkpoints.len().saturating_sub(random.below(16) as usize).max(1),
                    );
                    if random.below(3) == 0 {
                        physics = RapierPhysics::new(Vec3::ZERO);
                    } else {
                        // A wrong prediction.
                        physics.apply(&frames[random.below(50) as usize].commands);
                        physics.step(DT, &mut StepOutput::default());
                    }
                    physics.restore(checkpoints.last().unwrap());
                }
                let at = checkpoints.len() - 1;
                assert!(tick(&mut physics, &frames, ids, at) == expected[at], "seed {seed}, {at}");
            }
        });
    }
}

#[test]
fn a_run_that_is_saved_and_resumed_gives_the_same_bits_and_bytes() {
    for (seed, ids, threads) in [(5, 40, 1), (8, 60, 2), (9, 300, 3), (111, 50, 1), (113, 50, 1)] {
        let frames = script(seed, ids);
        with_threads(threads, || {
            let [mut original, mut resumed] = [(); 2].map(|()| RapierPhysics::new(GRAVITY));
            let mut random = Random(seed);
            for at in 0..2 * STEPS {
                let expected = tick(&mut original, &frames, ids, at);
                assert!(tick(&mut resumed, &frames, ids, at) == expected, "seed {seed}, {at}");
                if at < 2 || random.below(12) == 0 {
                    let checkpoint = resumed.checkpoint();
                    let saved = checkpoint.save();
                    assert!(saved == original.checkpoint().save(), "seed {seed}, {at}");
                    let mut commands = creations(&checkpoint);
                    for last in 1..commands.len() {
                        commands.swap(last, random.below(last as u64 + 1) as usize);
                    }
                    resumed = RapierPhysics::new(Vec3::ZERO);
                    resumed.apply(&commands);
                    assert!(resumed.resume(&through_json(&saved)), "seed {seed}, {at}");
                }
            }
        });
    }
}

#[test]
fn starts_and_ends_alternate_across_portable_resumes() {
    for seed in 10..16 {
        let (mut scene, mut random) = (Scene::new(GRAVITY), Random(seed));
        let mut touching = BTreeSet::new();
        let removals = (0..70).map(|id| Command { body: BodyId(id), action: Action::Remove });
        let last = Frame { commands: removals.collect(), gravity: None };
        for Frame { commands, .. } in script(seed, 60).into_iter().chain([last]) {
            for part in commands.chunks(commands.len() / 2 + 1).chain([&[][..]]) {
                scene.physics.apply(part);
                if random.below(15) == 0 {
                    let checkpoint = scene.physics.checkpoint();
                    let mut kept = creations(&checkpoint);
                    kept.retain(|it| it.body.0 < 10 || random.below(100) != 0);
                    scene = Scene::new(Vec3::ZERO);
                    scene.physics.apply(&kept);
                    assert!(!scene.physics.resume(&through_json(&checkpoint.portable())));
                }
            }
            for contact in scene.run(1) {
                let pair = (contact.bodies, contact.trigger);
                let alternates =
                    if contact.started { touching.insert(pair) } else { touching.remove(&pair) };
                assert!(alternates, "seed {seed}: {contact:?}");
            }
        }
        assert_eq!(touching, [].into());
    }
}

#[test]
fn removed_meshes_that_outlast_a_step_need_no_geometry() {
    let count = 3 * super::super::bodies::FREED_PER_STEP as u64;
    let mut random = Random(1);
    let hull = CookedShape::hull([(); 12].map(|()| Vec3::from([(); 3].map(|()| random.signed()))));
    let shapes = [hull, terrain(1)].map(|cooked| Shape::Mesh { cooked, scale: Vec3::splat(0.5) });
    let mut scene = Scene::with_floor();
    for id in 10..10 + count + 200 {
        let place =
            vec3((id % 30) as f32 - 15.0, 0.5 + (id / 900) as f32, (id / 30 % 30) as f32 - 15.0);
        let shape = shapes[id as usize % 2].clone();
        match id % 5 {
            _ if id >= 10 + count => scene.add(id, cube(), place + Vec3::splat(0.5)),
            0 => scene.add(id, BodyDesc { shape, ..cube() }, place),
            _ => scene.add(id, fixed(shape), place),
        }
    }
    scene.run(5);
    (10..10 + count).for_each(|id| scene.act(id, Action::Remove));
    let (mut resumed, is_exact) = scene.reloaded(|_, _| {});
    assert!(is_exact);
    for step in 0..30 {
        assert_eq!(resumed.run(1), scene.run(1));
        assert!(resumed.out == scene.out, "step {step}");
    }
}

#[test]
fn a_mesh_keeps_its_pending_changes_through_a_save() {
    let desc = BodyDesc { shape: Shape::Mesh { cooked: terrain(2), scale: Vec3::ONE }, ..cube() };
    let heavier = Action::Configure(BodyDesc { density: 5.0, ..desc.clone() });
    let rougher = Action::Configure(BodyDesc { friction: 0.9, ..desc.clone() });
    let changes = [vec![], vec![rougher], vec![heavier.clone()], vec![teleport(Vec3::Y), heavier]];
    for actions in changes {
        let mut scene = Scene::new(GRAVITY);
        scene.add(CRATE, desc.clone(), Vec3::ZERO);
        scene.run(2);
        actions.into_iter().for_each(|action| scene.act(CRATE, action));
        let (resumed, is_exact) = scene.reloaded(|_, _| {});
        assert!(is_exact);
        let [expected, found] = [scene, resumed].map(|it| encode(&it.physics.bodies.world));
        assert!(found == expected);
    }
}

#[test]
fn equal_maps_are_encoded_alike_whatever_their_history() {
    let entries = || (0..200_u32).map(|key| (key, HashMap::from([(key, 1), (key + 1, 2)])));
    let mut roomy = HashMap::with_capacity(5000);
    roomy.extend(entries().rev());
    let bytes = encode(&Some([&roomy]));
    assert_eq!(bytes, encode(&Some([&HashMap::<_, _>::from_iter(entries())])));
    assert_eq!(postcard::from_bytes(&bytes), Ok(Some([roomy])));
}

#[test]
fn an_unchanged_world_is_not_copied() {
    with_threads(1, || {
        let mut scene = Scene::with_sleeping_crate();
        let first = scene.physics.checkpoint();
        let unchanged = allocation_counter::measure(|| {
            scene.physics.apply(&[]);
            scene.physics.step(DT, &mut scene.out);
            scene.physics.restore(&first);
            assert!(scene.physics.checkpoint().is(&first));
        });
        assert_eq!(unchanged.count_total, 0);
        scene.physics.set_gravity(Vec3::Y);
        assert!(!scene.physics.checkpoint().is(&first));
        scene.physics.restore(&first);
        assert_eq!(scene.physics.gravity(), GRAVITY);
        assert!(scene.physics.checkpoint().is(&first));
    });
}

#[test]
fn a_mesh_stays_shared_with_a_checkpoint_when_its_body_is_teleported() {
    let mut scene = Scene::new(GRAVITY);
    scene.add(FLOOR, fixed(Shape::Mesh { cooked: terrain(4), scale: Vec3::ONE }), Vec3::ZERO);
    scene.add(CRATE, cube(), vec3(2.0, 0.5, 2.0));
    scene.run(5);
    let mesh = |scene: &Scene| {
        let bodies = &scene.physics.bodies;
        bodies.world.colliders[bodies.find(BodyId(FLOOR)).unwrap()].shared_shape().0.clone()
    };
    let (_checkpoint, before) = (scene.physics.checkpoint(), mesh(&scene));
    scene.act(FLOOR, teleport(Vec3::X));
    assert!(std::sync::Arc::ptr_eq(&before, &mesh(&scene)));
}
