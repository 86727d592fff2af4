//! Checkpoints and saved states of a module, with and without the optional functions.

use glam::{Vec3, vec3};
use scurry_module::{self as abi, HostRef, Library, Out, Outcome, PhysicsRef, entry};
use scurry_simple_physics::SimplePhysics;

use crate::saved::ListedBody;
use crate::*;

const DT: f32 = 1.0 / 60.0;
const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);
const FLOOR: u64 = 1;
const RESTING: u64 = 2;
const FALLING: u64 = 3;
const LIFT: u64 = 4;

struct Host;

impl abi::Host for Host {
    fn log(&self, _: abi::Level, _: &str) -> Outcome {
        Ok(())
    }

    fn settings(&self) -> Outcome<String> {
        Ok(String::new())
    }

    fn read_file(&self, path: &str) -> Outcome<Vec<u8>> {
        Err(abi::Failure::new(path))
    }

    fn load_mesh(&self, path: &str, _: Out<abi::Vertex>, _: Out<u32>) -> Outcome {
        Err(abi::Failure::new(path))
    }

    fn load_texture(&self, path: &str, _: Out<u8>) -> Outcome<Option<abi::Size>> {
        Err(abi::Failure::new(path))
    }

    fn parallel_for(&self, count: usize, job: abi::Job) -> Outcome {
        assert!((0..count).all(|index| job.run(index)));
        Ok(())
    }
}

/// The simple module with only the required functions.
struct Older(SimplePhysics);

impl abi::Module for Older {
    fn create(host: HostRef<'static>) -> Outcome<Self> {
        SimplePhysics::create(host).map(Self)
    }
}

impl abi::Physics for Older {
    fn set_gravity(&mut self, gravity: Vec3) -> Outcome {
        self.0.set_gravity(gravity)
    }

    fn apply(
        &mut self,
        commands: &[abi::Command],
        bodies: &[abi::BodyDesc],
        solids: &[abi::Solid],
        points: &[Vec3],
    ) -> Outcome {
        self.0.apply(commands, bodies, solids, points)
    }

    fn step(&mut self, dt: f32, moved: Out<abi::Moved>, contacts: Out<abi::Contact>) -> Outcome {
        self.0.step(dt, moved, contacts)
    }

    fn body(&self, id: u64) -> Outcome<Option<abi::BodyState>> {
        self.0.body(id)
    }

    fn cast_ray(&self, ray: abi::Ray, filter: abi::Filter) -> Outcome<Option<abi::RayHit>> {
        self.0.cast_ray(ray, filter)
    }

    fn overlap(
        &self,
        solids: &[abi::Solid],
        points: &[Vec3],
        pose: abi::Pose,
        filter: abi::Filter,
        bodies: Out<u64>,
    ) -> Outcome {
        self.0.overlap(solids, points, pose, filter, bodies)
    }
}

fn start(entry: abi::Entry) -> Box<dyn Physics> {
    let library = Library::<PhysicsRef>::from_entry(Box::leak(Box::new(entry)), Host).unwrap();
    Box::new(ModulePhysics::new(library.create().unwrap(), Vec3::ZERO))
}

fn simple() -> Box<dyn Physics> {
    start(entry!(PhysicsRef, SimplePhysics))
}

fn older() -> Box<dyn Physics> {
    start(entry!(PhysicsRef, Older))
}

fn rapier() -> Box<dyn Physics> {
    Box::new(RapierPhysics::new(Vec3::ZERO))
}

fn act(physics: &mut dyn Physics, id: u64, action: Action) {
    physics.apply(&[Command { body: BodyId(id), action }]);
}

fn run(physics: &mut dyn Physics, steps: usize) -> Vec<StepOutput> {
    let step = |_| {
        let mut out = StepOutput::default();
        physics.step(DT, &mut out);
        out
    };
    (0..steps).map(step).collect()
}

fn contacts(steps: &[StepOutput]) -> Vec<(u64, u64, bool)> {
    let all = steps.iter().flat_map(|out| &out.contacts);
    all.map(|it| (it.bodies[0].0, it.bodies[1].0, it.started)).collect()
}

/// One crate rests on the floor. Another falls, with a push to come. A lift has a target.
fn play_to_the_middle(physics: &mut dyn Physics) -> PhysicsCheckpoint {
    let cube = BodyDesc { reports_contacts: true, ..BodyDesc::default() };
    let shape = Shape::Box { half_extents: vec3(20.0, 1.0, 20.0) };
    physics.set_gravity(GRAVITY);
    for (id, desc, position) in [
        (FLOOR, BodyDesc { shape, motion: Motion::Static, ..cube }, Vec3::NEG_Y),
        (RESTING, cube.clone(), vec3(0.0, 0.5, 0.0)),
        (FALLING, cube.clone(), vec3(3.0, 2.0, 0.0)),
        (LIFT, BodyDesc { motion: Motion::Kinematic, ..cube.clone() }, vec3(-5.0, 5.0, 0.0)),
    ] {
        act(physics, id, Action::Create(desc, Pose { position, ..Pose::default() }));
    }
    assert_eq!(contacts(&run(physics, 10)), [(FLOOR, RESTING, true)]);
    act(physics, FALLING, Action::Push { linear: Vec3::X, angular: Vec3::ZERO });
    act(physics, LIFT, Action::MoveTo { position: Some(vec3(-5.0, 6.0, 0.0)), rotation: None });
    physics.checkpoint()
}

/// Changes everything that a restore must undo.
fn stray(physics: &mut dyn Physics) {
    run(physics, 40);
    act(physics, RESTING, Action::Remove);
    act(physics, FLOOR, Action::Teleport { position: Some(Vec3::Y * -1.01), rotation: None });
    act(physics, LIFT, Action::Configure(BodyDesc::default()));
    act(physics, 9, Action::Create(BodyDesc::default(), Pose::default()));
    physics.set_gravity(GRAVITY * 2.0);
    run(physics, 2);
}

fn resume(physics: &mut dyn Physics, checkpoint: &PhysicsCheckpoint) -> bool {
    physics.apply(&Vec::from_iter(checkpoint.bodies().iter().rev().map(ListedBody::command)));
    physics.resume(&checkpoint.save())
}

/// The motion of the middle goes on, and only the falling crate's contact starts.
fn assert_goes_on(physics: &mut dyn Physics) {
    assert_eq!((physics.gravity(), physics.body_count()), (GRAVITY, 4));
    assert_eq!(contacts(&run(physics, 1)), []);
    let body = |id| physics.body(BodyId(id)).unwrap();
    assert!(body(FALLING).linear_velocity.abs_diff_eq(Vec3::X + GRAVITY * DT * 11.0, 1e-3));
    assert_eq!(body(LIFT).pose.position, vec3(-5.0, 6.0, 0.0));
    assert_eq!(body(FLOOR).pose.position, Vec3::NEG_Y);
    assert_eq!(contacts(&run(physics, 40)), [(FLOOR, FALLING, true)]);
    act(physics, RESTING, Action::Remove);
    assert_eq!(contacts(&run(physics, 2)), [(FLOOR, RESTING, false)]);
    assert_eq!(physics.fault(), None);
}

#[test]
fn a_module_that_saves_its_state_goes_on_bit_for_bit() {
    let mut original = simple();
    let checkpoint = play_to_the_middle(&mut *original);
    assert!(original.checkpoint().is(&checkpoint));
    let expected = run(&mut *original, 60);
    let end = original.checkpoint().save();

    stray(&mut *original);
    original.restore(&checkpoint);
    let (mut new, mut resumed) = (simple(), simple());
    new.restore(&checkpoint);
    assert!(resume(&mut *resumed, &checkpoint));
    for mut physics in [original, new, resumed] {
        assert!(physics.checkpoint().save() == checkpoint.save());
        assert_eq!(run(&mut *physics, 60), expected);
        assert!(physics.checkpoint().save() == end);
    }
}

#[test]
fn any_service_takes_up_the_checkpoint_or_the_save_of_any_other() {
    let kinds = [simple, older, rapier];
    for (from, source) in kinds.iter().enumerate() {
        let checkpoint = play_to_the_middle(&mut *source());
        for (to, target) in kinds.iter().enumerate() {
            let (mut used, mut new, mut resumed) = (target(), target(), target());
            play_to_the_middle(&mut *used);
            stray(&mut *used);
            used.restore(&checkpoint);
            new.restore(&checkpoint);
            assert_eq!(resume(&mut *resumed, &checkpoint), from == to && from != 1);
            for mut physics in [used, new, resumed] {
                assert_goes_on(&mut *physics);
            }
        }
    }
}

#[test]
fn a_rebuilt_module_ends_a_saved_pair_whose_body_is_gone() {
    let checkpoint = play_to_the_middle(&mut *older());
    let mut physics = older();
    let kept = checkpoint.bodies().into_iter().filter(|body| body.id.0 != RESTING);
    physics.apply(&Vec::from_iter(kept.map(|body| body.command())));
    assert!(!physics.resume(&checkpoint.save()));
    assert_eq!(contacts(&run(&mut *physics, 1)), [(FLOOR, RESTING, false)]);
    assert_eq!(contacts(&run(&mut *physics, 40)), [(FLOOR, FALLING, true)]);
}
