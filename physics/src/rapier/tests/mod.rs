//! The service's promises, by topic, and the small world that the tests share.

mod contacts;
mod cost;
mod fast;
mod meshes;
mod motion;
mod queries;
mod random;
mod rollback;
mod saves;
mod seams;
mod streaming;

use glam::{Quat, Vec3, vec3};
use rayon::ThreadPoolBuilder;

use crate::*;

const DT: f32 = 1.0 / 60.0;
const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);
const FLOOR: u64 = 1;
const CRATE: u64 = 2;

fn with_threads<T: Send>(threads: usize, test: impl FnOnce() -> T + Send) -> T {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(test)
}

fn at_each_thread_count(test: impl Fn() + Sync) {
    for threads in [1, 2, 5] {
        with_threads(threads, &test);
    }
}

fn move_to(Pose { position, rotation }: Pose) -> Action {
    Action::MoveTo { position: Some(position), rotation: Some(rotation) }
}

fn at(position: Vec3) -> Pose {
    Pose { position, rotation: Quat::IDENTITY }
}

fn cuboid(x: f32, y: f32, z: f32) -> Shape {
    Shape::Box { half_extents: vec3(x, y, z) }
}

fn fixed(shape: Shape) -> BodyDesc {
    BodyDesc { shape, motion: Motion::Static, ..BodyDesc::default() }
}

fn floor() -> BodyDesc {
    fixed(cuboid(20.0, 1.0, 20.0))
}

/// A dynamic unit cube that reports its contacts.
fn cube() -> BodyDesc {
    BodyDesc { reports_contacts: true, ..BodyDesc::default() }
}

fn teleport(position: Vec3) -> Action {
    Action::Teleport { position: Some(position), rotation: None }
}

fn create(id: u64, desc: BodyDesc, position: Vec3) -> Command {
    Command { body: BodyId(id), action: Action::Create(desc, at(position)) }
}

/// Uneven ground from the origin along +X and +Z, with this many cells of 1 m on a side.
fn terrain(cells: u32) -> CookedShape {
    let corner = |x, z| vec3(x as f32, 0.02 * ((x + 2 * z) % 3) as f32, z as f32);
    CookedShape::triangles((0..cells * cells).flat_map(|cell| {
        let (x, z) = (cell % cells, cell / cells);
        let [a, b, c, d] = [corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z)];
        [[a, b, c], [a, c, d]]
    }))
}

/// The commands that make a checkpoint's bodies, in id order.
fn creations(checkpoint: &PhysicsCheckpoint) -> Vec<Command> {
    checkpoint.bodies().iter().map(|body| body.command()).collect()
}

fn through_json(saved: &SavedPhysics) -> SavedPhysics {
    let portable = serde_json::from_str(&serde_json::to_string(saved).unwrap()).unwrap();
    SavedPhysics { solver: saved.solver.clone(), ..portable }
}

/// Each contact as its two ids and whether it is a start.
fn summary(contacts: &[Contact]) -> Vec<(u64, u64, bool)> {
    contacts.iter().map(|c| (c.bodies[0].0, c.bodies[1].0, c.started)).collect()
}

struct Scene {
    physics: RapierPhysics,
    out: StepOutput,
}

impl Scene {
    fn new(gravity: Vec3) -> Self {
        Self { physics: RapierPhysics::new(gravity), out: StepOutput::default() }
    }

    /// A floor whose top is at zero.
    fn with_floor() -> Self {
        let mut scene = Self::new(GRAVITY);
        scene.add(FLOOR, floor(), Vec3::NEG_Y);
        scene
    }

    fn with_sleeping_crate() -> Self {
        let mut scene = Self::with_floor();
        scene.add(CRATE, cube(), vec3(5.0, 0.5, 0.0));
        assert_eq!(summary(&scene.run(90)), [(FLOOR, CRATE, true)]);
        assert!(scene.body(CRATE).sleeping);
        scene
    }

    /// Saves, lets `patch` change the level and the save, and loads. Also gives `resume`'s answer.
    fn reloaded(
        &mut self,
        patch: impl FnOnce(&mut Vec<Command>, &mut SavedPhysics),
    ) -> (Self, bool) {
        let checkpoint = self.physics.checkpoint();
        let (mut commands, mut saved) = (creations(&checkpoint), through_json(&checkpoint.save()));
        patch(&mut commands, &mut saved);
        let mut scene = Self::new(Vec3::ZERO);
        scene.physics.apply(&commands);
        let is_exact = scene.physics.resume(&saved);
        (scene, is_exact)
    }

    fn act(&mut self, id: u64, action: Action) {
        self.physics.apply(&[Command { body: BodyId(id), action }]);
    }

    fn add(&mut self, id: u64, desc: BodyDesc, position: Vec3) {
        self.act(id, Action::Create(desc, at(position)));
    }

    /// Steps, and returns every contact on the way.
    fn run(&mut self, steps: usize) -> Vec<Contact> {
        let mut contacts = Vec::new();
        for _ in 0..steps {
            self.physics.step(DT, &mut self.out);
            contacts.extend(&self.out.contacts);
        }
        contacts
    }

    fn body(&self, id: u64) -> BodyState {
        self.physics.body(BodyId(id)).unwrap()
    }

    fn position(&self, id: u64) -> Vec3 {
        self.body(id).pose.position
    }

    /// What a ray straight down from far above this point hits.
    fn below(&self, x: f32, z: f32) -> Option<u64> {
        let hit = self.physics.cast_ray(vec3(x, 100.0, z), Vec3::NEG_Y, 1e3, Filter::default());
        hit.map(|hit| hit.body.0)
    }
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (z ^ (z >> 31)) % bound
    }

    fn signed(&mut self) -> f32 {
        self.below(2001) as f32 / 1000.0 - 1.0
    }
}
