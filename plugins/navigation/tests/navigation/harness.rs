//! A project in a temporary folder, its game, and the nuts that levels are built of.

pub use scurry::prelude::*;
pub use scurry::serde_json::{Value, json};
use scurry::{Edit, Filter, Response};
pub use scurry_navigation::*;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

pub struct Game {
    pub engine: Engine,
    _folder: Arc<TempDir>,
    errors: Arc<Mutex<Vec<String>>>,
}

/// Notes the messages that an agent gets.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listener {
    pub arrivals: Vec<bool>,
    pub links: Vec<NutId>,
    /// Whether its `ready` found a path across the origin.
    pub had_path: bool,
}

impl Nut for Listener {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Arrived>().receives::<LinkEntered>();
    }

    fn ready(&mut self, cx: &mut Context) {
        self.had_path = cx.find_path(Vec3::NEG_X, Vec3::X).is_some();
    }
}

impl Receive<Arrived> for Listener {
    fn receive(&mut self, _: &mut Context, message: &Arrived) {
        self.arrivals.push(message.reached);
    }
}

impl Receive<LinkEntered> for Listener {
    fn receive(&mut self, _: &mut Context, message: &LinkEntered) {
        self.links.push(message.link);
    }
}

pub fn block(name: &str, at: [f32; 3], half: [f32; 3]) -> Value {
    let shape = json!({"type": "box", "boxHalfDimensions": half});
    json!({"type": "PhysicsNut", "name": name, "static": true, "position": at, "collisionShape": shape})
}

/// Its top is at 0.
pub fn floor(x: f32, half_x: f32, half_z: f32) -> Value {
    block("Floor", [x, -0.5, 0.0], [half_x, 0.5, half_z])
}

/// It stands across the X axis, between two values of Z.
pub fn wall(x: f32, [from, to]: [f32; 2]) -> Value {
    block("Wall", [x, 1.5, (from + to) / 2.0], [0.1, 1.5, (to - from) / 2.0])
}

pub fn level(children: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "NavigationNut", "name": "Level", "children": Vec::from_iter(children)})
}

pub fn agent(name: &str, at: [f32; 3], properties: Value) -> Value {
    json!({"type": "Listener", "name": name, "position": at, "components": {"NavigationAgent": properties}})
}

pub fn with(mut nut: Value, properties: Value) -> Value {
    nut.as_object_mut().unwrap().extend(properties.as_object().unwrap().clone());
    nut
}

pub fn app() -> App {
    App::new().plugin(NavigationPlugin).register::<Listener>("Listener").workers(2)
}

/// A project whose first scene has these nuts under `/Scene`.
pub fn project(nuts: impl IntoIterator<Item = Value>) -> Arc<TempDir> {
    let folder = TempDir::new().unwrap();
    let options = json!({
        "Window Name": "Test", "Window Size": [64, 48], "On Load Nut": "main.nut",
        "Background Color": [0, 0, 0], "Target FPS": 60, "Save Folder": "saves",
    });
    let scene = json!({"type": "Nut", "name": "Scene", "children": Vec::from_iter(nuts)});
    write(&folder, "options.json", options.to_string());
    write(&folder, "main.nut", scene.to_string());
    Arc::new(folder)
}

pub fn write(folder: &TempDir, name: &str, contents: impl AsRef<[u8]>) {
    std::fs::write(folder.path().join(name), contents).unwrap();
}

pub fn start(nuts: impl IntoIterator<Item = Value>) -> Game {
    Game::new(app(), &project(nuts))
}

impl Game {
    pub fn new(app: App, folder: &Arc<TempDir>) -> Self {
        Self::of(app.project(folder.path()), folder)
    }

    pub fn of(app: App, folder: &Arc<TempDir>) -> Self {
        let errors = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&errors);
        let app = app.on_error(move |error| {
            log.lock().unwrap().push(error.to_string());
            Response::GoOn
        });
        Self { engine: app.build().unwrap(), _folder: Arc::clone(folder), errors }
    }

    pub fn world(&self) -> &World {
        self.engine.world()
    }

    pub fn map(&self) -> &NavigationMap {
        self.world().navigation("").unwrap()
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.engine.step().unwrap());
        self.world().validate().unwrap();
    }

    /// Plays until something holds, and returns the frames that took.
    #[track_caller]
    pub fn until(&mut self, mut holds: impl FnMut(&Self) -> bool) -> usize {
        let played = (1..3000).find(|_| {
            self.run(1);
            holds(self)
        });
        played.expect("it never holds")
    }

    /// Plays until a change has been baked, and returns the frames that took.
    pub fn bake(&mut self) -> usize {
        self.until(|game| !game.world().is_baking())
    }

    #[track_caller]
    pub fn nut(&self, path: &str) -> NutRef<'_> {
        self.world().find(&format!("/Scene/{path}")).unwrap()
    }

    #[track_caller]
    pub fn at(&self, path: &str) -> Vec3 {
        self.nut(path).global_position()
    }

    pub fn status(&self, path: &str) -> AgentStatus {
        AgentState::of(self.nut(path)).unwrap().status
    }

    pub fn heard(&self, path: &str) -> &Listener {
        self.world().fields(self.nut(path).id()).unwrap()
    }

    pub fn edit(&mut self, path: &str, change: impl FnOnce(Edit<'_>) + Send) {
        let nut = self.nut(path).id();
        self.engine.edit(|world| change(world.edit(nut)));
    }

    pub fn set(&mut self, path: &str, property: &str, value: Value) {
        let nut = self.nut(path).id();
        self.engine.edit(|world| world.set_property(nut, property, value)).unwrap();
    }

    pub fn attach(&mut self, parent: &str, nut: Value) {
        let (parent, subtree) =
            (self.nut(parent).id(), self.world().instantiate_text(&nut.to_string()));
        self.engine.edit(|world| world.attach(parent, subtree.unwrap()).id());
    }

    /// The length of the path between two points of the ground plane.
    pub fn length(&self, from: [f32; 2], to: [f32; 2]) -> Option<f32> {
        let [from, to] = [from, to].map(|[x, z]| vec3(x, 0.0, z));
        self.world().find_path(from, to).map(|path| path.length())
    }

    /// Whether a static body lies between two points of the ground, at the height of a knee.
    pub fn is_walled(&self, from: Vec3, to: Vec3) -> bool {
        let hits = self.world().cast_ray_all(
            from + Vec3::Y / 2.0,
            to - from,
            from.distance(to),
            Filter::default(),
        );
        hits.iter().any(|hit| hit.nut.get::<PhysicsNut>().unwrap().is_static)
    }

    pub fn errors(&self) -> Vec<String> {
        std::mem::take(&mut self.errors.lock().unwrap())
    }

    /// Expects one error since the last look, which has each of these parts.
    #[track_caller]
    pub fn says(&self, parts: &[&str]) {
        let errors = self.errors();
        let is_right = errors.len() == 1 && parts.iter().all(|part| errors[0].contains(part));
        assert!(is_right, "wanted {parts:?}, and got {errors:#?}");
    }
}

/// An error that the test has not asked for fails it.
impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.errors(), [""; 0]);
        }
    }
}

#[track_caller]
pub fn assert_near(value: Option<f32>, expected: f32, tolerance: f32) {
    assert!(
        value.is_some_and(|it| (it - expected).abs() <= tolerance),
        "{value:?} is not {expected}"
    );
}
