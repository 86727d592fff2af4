//! A game in a folder of its own, and a nut whose hooks are closures.

use parking_lot::Mutex;
use scurry::prelude::*;
use scurry::{Error, ErrorKind, Response, Stage, Task};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const STEP: f32 = 1.0 / 60.0;
pub const BALL: Shape = Shape::Sphere { radius: 0.5 };
/// Of 1 kg.
pub const CUBE: Shape = cuboid(0.5, 0.5, 0.5);

pub const fn cuboid(x: f32, y: f32, z: f32) -> Shape {
    Shape::Box { half_extents: vec3(x, y, z) }
}

/// What hooks have seen, for the test to take.
pub struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn push(&self, entry: T) {
        self.0.lock().push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock())
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum On {
    Ready,
    Fixed,
    Update,
    Late,
    Destroyed,
}

/// A collision hook's call.
#[derive(Clone, Debug)]
pub struct Hit {
    pub started: bool,
    pub name: String,
    pub kind: String,
    pub point: Vec3,
    pub normal: Vec3,
    pub impulse: f32,
    pub trigger: bool,
}

type Hook = Box<dyn FnMut(&mut Context) + Send + Sync>;

#[derive(Default, Serialize, Deserialize)]
pub struct Actor {
    #[serde(skip)]
    hooks: Vec<(On, Hook)>,
    #[serde(skip)]
    hits: Option<Log<Hit>>,
}

impl Actor {
    pub fn on(when: On, hook: impl FnMut(&mut Context) + Send + Sync + 'static) -> Self {
        Self::default().and(when, hook)
    }

    pub fn and(mut self, when: On, hook: impl FnMut(&mut Context) + Send + Sync + 'static) -> Self {
        self.hooks.push((when, Box::new(hook)));
        self
    }

    pub fn feeling(hits: &Log<Hit>) -> Self {
        Self { hits: Some(hits.clone()), ..Self::default() }
    }

    fn run(&mut self, now: On, cx: &mut Context) {
        self.hooks.iter_mut().filter(|(when, _)| *when == now).for_each(|(_, hook)| hook(cx));
    }

    fn feel(&self, started: bool, hit: &Collision) {
        let &Collision { point, normal, impulse, trigger, .. } = hit;
        let (name, kind) = (hit.other_name.into(), hit.other_type.name().into());
        if let Some(hits) = &self.hits {
            hits.push(Hit { started, name, kind, point, normal, impulse, trigger });
        }
    }
}

impl Nut for Actor {
    type Base = WorldNut;

    fn ready(&mut self, cx: &mut Context) {
        self.run(On::Ready, cx);
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        self.run(On::Fixed, cx);
    }

    fn update(&mut self, cx: &mut Context) {
        self.run(On::Update, cx);
    }

    fn late_update(&mut self, cx: &mut Context) {
        self.run(On::Late, cx);
    }

    fn destroyed(&mut self, cx: &mut Context) {
        self.run(On::Destroyed, cx);
    }

    fn collision_start(&mut self, _: &mut Context, hit: &Collision) {
        self.feel(true, hit);
    }

    fn collision_end(&mut self, _: &mut Context, hit: &Collision) {
        self.feel(false, hit);
    }
}

impl Log<Hit> {
    /// The calls since the last look, as `+name` for a start and `-name` for an end.
    pub fn story(&self) -> String {
        let word = |hit: Hit| format!("{}{}", if hit.started { '+' } else { '-' }, hit.name);
        self.take().into_iter().map(word).collect::<Vec<_>>().join(" ")
    }
}

type Errand = Box<dyn FnOnce(&mut Context) + Send>;

/// Fails the test if it ends with an error that was not taken.
pub struct Game {
    pub engine: Engine,
    pub errors: Log<Error>,
    errands: Log<Errand>,
    folder: TempDir,
}

/// Runs a test at 1, 2 and 5 workers.
pub fn each(test: impl Fn(&mut Game)) {
    each_with(|app| app, test);
}

pub fn each_with(set_up: impl Fn(App) -> App, test: impl Fn(&mut Game)) {
    for workers in [1, 2, 5] {
        println!("at {workers} workers");
        test(&mut Game::new(set_up(App::new().workers(workers))));
    }
}

pub fn weightless(app: App) -> App {
    app.option("Gravity", json!([0, 0, 0]))
}

impl Game {
    pub fn new(app: App) -> Self {
        let folder = TempDir::new().unwrap();
        let options = json!({
            "Window Name": "Test", "Window Size": [64, 64], "Background Color": [0, 0, 0],
            "Target FPS": 60, "On Load Nut": "first.nut", "Headless Load Frames": 4,
        });
        std::fs::write(folder.path().join("options.json"), options.to_string()).unwrap();
        std::fs::write(folder.path().join("first.nut"), group("Scene", []).to_string()).unwrap();

        let (errors, errands) = (Log::new(), Log::<Errand>::new());
        let (heard, due) = (errors.clone(), errands.clone());
        let app = app.project(folder.path()).register::<Actor>("Actor").on_error(move |error| {
            heard.push(error.clone());
            Response::GoOn
        });
        let run = move |cx: &mut Context| due.take().into_iter().for_each(|errand| errand(cx));
        let engine = app.task(Task::new("errands", Stage::Update, run)).build().unwrap();
        Self { engine, errors, errands, folder }
    }

    pub fn write(&self, file: &str, text: impl ToString) {
        self.write_bytes(file, text.to_string().as_bytes());
    }

    pub fn write_bytes(&self, file: &str, bytes: &[u8]) {
        std::fs::write(self.folder.path().join(file), bytes).unwrap();
    }

    pub fn world(&self) -> &World {
        self.engine.world()
    }

    pub fn nut(&self, id: NutId) -> NutRef<'_> {
        self.world().nut(id).expect("the nut is live")
    }

    pub fn at(&self, id: NutId) -> Vec3 {
        self.nut(id).global_position()
    }

    pub fn has(&self, path: &str) -> bool {
        self.world().find(path).is_some()
    }

    pub fn id(&self, path: &str) -> NutId {
        self.world().find(path).unwrap_or_else(|| panic!("there is no {path}")).id()
    }

    pub fn edit<R: Send>(&mut self, change: impl FnOnce(&mut World) -> R + Send) -> R {
        self.engine.edit(change)
    }

    /// Makes changes to one nut, and runs a sync point.
    pub fn set(&mut self, id: NutId, change: impl FnOnce(scurry::Edit) -> scurry::Edit + Send) {
        self.edit(|world| change(world.edit(id)).id());
    }

    pub fn destroy(&mut self, id: NutId) {
        self.edit(|world| world.edit(id).destroy());
    }

    pub fn body(&mut self, name: &str, body: PhysicsNut, at: Vec3) -> NutId {
        self.edit(|world| world.spawn(body).set_name(name).set_position(at).id())
    }

    pub fn actor(&mut self, name: &str, actor: Actor, body: PhysicsNut, at: Vec3) -> NutId {
        self.edit(|world| world.spawn(actor).set_name(name).insert(body).set_position(at).id())
    }

    /// A floor whose top is at a height of 0.
    pub fn floor(&mut self) -> NutId {
        self.body("Floor", PhysicsNut::fixed(cuboid(50.0, 1.0, 50.0)), Vec3::NEG_Y)
    }

    /// Attaches a scene under the root, all at once.
    pub fn attach(&mut self, scene: &Value) -> NutId {
        self.edit(|world| {
            world.attach(NutId::ROOT, world.instantiate_text(&scene.to_string()).unwrap()).id()
        })
    }

    pub fn run(&mut self, frames: usize) {
        self.engine.on_pool(|engine| (0..frames).for_each(|_| engine.step().unwrap()));
        self.engine.world().validate().unwrap();
    }

    /// Plays frames that are each this many fixed steps long.
    pub fn run_by(&mut self, frames: usize, steps: f64) {
        let dt = Duration::from_secs_f64(steps / 60.0);
        self.engine.on_pool(|engine| (0..frames).for_each(|_| engine.step_by(dt).unwrap()));
        self.engine.world().validate().unwrap();
    }

    /// Plays until something holds, and says how many frames that took.
    #[track_caller]
    pub fn run_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) -> usize {
        let (start, mut frames) = (Instant::now(), 0);
        while !done(self) {
            assert!(start.elapsed() < PATIENCE, "still waiting after {frames} frames");
            if frames > 200 {
                std::thread::sleep(Duration::from_millis(5));
            }
            self.run(1);
            frames += 1;
        }
        frames
    }

    /// Plays a frame in whose `update` this runs.
    pub fn act<R: Send + 'static>(
        &mut self,
        errand: impl FnOnce(&mut Context) -> R + Send + 'static,
    ) -> R {
        let result = Log::new();
        let out = result.clone();
        self.errands.push(Box::new(move |cx| out.push(errand(cx))));
        self.run(1);
        result.take().pop().expect("the errand ran to its end")
    }

    pub fn load(&mut self, file: &'static str) -> Promise {
        self.act(move |cx| cx.instantiate_multithread(file, Priority::Normal))
    }

    /// Plays a frame that begins to attach a scene, and gives the id of its root.
    pub fn stream(&mut self, parent: NutId, scene: &Value) -> NutId {
        let subtree = self.world().instantiate_text(&scene.to_string()).unwrap();
        let roots = Log::new();
        let out = roots.clone();
        self.act(move |cx| {
            cx.attach(parent, subtree).with_world(move |_, root| out.push(root));
        });
        roots.take().pop().unwrap_or_default()
    }

    /// The one error since the last look.
    #[track_caller]
    pub fn error(&self, kind: ErrorKind) -> Error {
        let mut errors = self.errors.take();
        assert_eq!(errors.iter().map(Error::kind).collect::<Vec<_>>(), [kind], "{errors:?}");
        errors.remove(0)
    }

    /// Saves the game, and loads it in the next frame.
    pub fn save_and_load(&mut self) {
        self.edit(|world| world.save_game("slot").and_then(|()| world.load_game("slot"))).unwrap();
        self.run(1);
    }

    pub fn get(&self, id: NutId, property: &str) -> Value {
        self.world().property(id, property).unwrap()
    }

    /// The rows in use in all pools.
    pub fn rows(&self) -> usize {
        self.world().pools().map(|pool| pool.used).sum()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        let errors = self.errors.take();
        if std::thread::panicking() {
            println!("errors: {errors:?}");
        } else {
            assert!(errors.is_empty(), "{errors:?}");
        }
    }
}

/// A guard against a hang, and no measure of speed.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub fn tuned(mut body: PhysicsNut, tune: impl FnOnce(&mut PhysicsNut)) -> PhysicsNut {
    tune(&mut body);
    body
}

pub fn group(name: &str, children: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "Nut", "name": name, "children": Vec::from_iter(children)})
}

pub fn many(count: usize, kind: &str) -> impl Iterator<Item = Value> {
    (0..count).map(move |at| json!({"type": kind, "name": format!("{kind} {at}")}))
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: Vec3, within: f32) {
    assert!(found.abs_diff_eq(wanted, within), "{found} is not within {within} of {wanted}");
}

#[track_caller]
pub fn assert_about(found: f32, wanted: f32, within: f32) {
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}
