//! A project in a temporary folder, the editor on it, and a user.

pub use scurry::InputEvent;
pub use scurry::prelude::*;
pub use serde_json::{Value, json};

use egui_kittest::Node;
use egui_kittest::kittest::{NodeT, Queryable, State};
use scurry_editor::EditorPlugin;
use scurry_gui::egui::accesskit::{Role, TreeUpdate};
use scurry_gui::{WorldGui, egui};
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

pub const OPTIONS: &str = r#"{
  // Kept by a save.
  "Window Name": "Test", "Window Size": [1400, 1000], "On Load Nut": "main.nut",
  "Background Color": [0, 0, 1], "Target FPS": 60, "Hot Reload Period": 0
}"#;

pub struct Project(TempDir);

pub struct Editor {
    pub engine: Engine,
    /// The widgets of the latest frame.
    update: Arc<Mutex<Option<TreeUpdate>>>,
}

/// Hands over what egui tells a screen reader.
struct Tap(Arc<Mutex<Option<TreeUpdate>>>);

impl egui::Plugin for Tap {
    fn debug_name(&self) -> &'static str {
        "tap"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        *self.0.lock().unwrap() = output.platform_output.accesskit_update.take();
    }
}

/// A type of the game's own. It walks, and can end the game.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Walker {
    pub speed: f32,
    pub friend: NutId,
    pub gait: Gait,
    pub steps: u32,
    pub is_ready: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gait {
    pub stride: f32,
    pub limps: bool,
}

impl Nut for Walker {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.range("speed", 0.0..=10.0);
    }

    fn ready(&mut self, _: &mut Context) {
        self.is_ready = true;
    }

    fn fixed_update(&mut self, cx: &mut Context) {
        self.steps += 1;
        cx.translate(Vec3::X * self.speed * cx.dt());
        if cx.input().pressed(Key::Escape) {
            cx.quit();
        }
    }
}

pub fn cube(name: &str, position: [f32; 3]) -> Value {
    json!({"type": "MeshNut", "name": name, "mesh": "builtin:cube", "position": position})
}

impl Project {
    /// One whose main.nut has these nuts.
    pub fn new(children: Value) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("options.json", OPTIONS);
        project.write(
            "main.nut",
            json!({"type": "Nut", "name": "Scene", "children": children}).to_string(),
        );
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }

    /// The name and the contents of each file. A folder has none.
    pub fn contents(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let paths = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut all: Vec<_> =
            paths.map(|it| (it.clone(), fs::read(it).unwrap_or_default())).collect();
        all.sort();
        all
    }

    pub fn app(&self) -> App {
        App::new().project(self.0.path()).workers(1).register::<Walker>("Walker")
    }

    pub fn edit(&self) -> Editor {
        Editor::new(self.app())
    }
}

impl Editor {
    pub fn new(app: App) -> Self {
        let engine = app.plugin(EditorPlugin).args(["--edit"]).build().unwrap();
        let (egui, update) = (engine.world().egui().unwrap(), Arc::default());
        egui.enable_accesskit();
        egui.add_plugin(Tap(Arc::clone(&update)));
        egui.all_styles_mut(|style| style.animation_time = 0.0);
        let mut editor = Self { engine, update };
        editor.steps(3);
        editor
    }

    pub fn steps(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.frame([]));
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| self.engine.input(event));
        self.engine.step().unwrap();
    }

    /// Plays frames until work in the background has had its effect.
    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..2000 {
            if is_done(self) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.steps(1);
        }
        panic!("it never happened. The editor says {:#?}", self.texts());
    }

    fn look<R>(&self, look: impl FnOnce(Node<'_>) -> R) -> R {
        let (state, queue) =
            (State::new(self.update.lock().unwrap().clone().unwrap()), Default::default());
        look(Node::new(state.root(), &queue, 1.0))
    }

    /// Where the topmost widget of this name is.
    pub fn find(&self, name: &str) -> Option<egui::Rect> {
        let is_widget = |it: &Node<'_>| {
            !matches!(it.accesskit_node().role(), Role::Label | Role::TextRun | Role::Group)
        };
        self.look(|root| root.query_all_by_label(name).rfind(is_widget).map(|it| it.rect()))
    }

    #[track_caller]
    pub fn at(&self, name: &str) -> Vec2 {
        let Some(rect) = self.find(name) else {
            panic!("there is no {name:?} among {:?}", self.texts())
        };
        vec2(rect.center().x, rect.center().y)
    }

    /// What the text field of this name holds.
    #[track_caller]
    pub fn value(&self, name: &str) -> String {
        self.look(|root| root.query_all_by_label(name).next_back()?.accesskit_node().value())
            .unwrap()
    }

    /// Every widget's name or words.
    pub fn texts(&self) -> Vec<String> {
        let words = |it: Node<'_>| it.accesskit_node().label().or(it.accesskit_node().value());
        self.look(|root| root.children_recursive().filter_map(words).collect())
    }

    pub fn says(&self, words: &str) -> bool {
        self.texts().iter().any(|text| text.contains(words))
    }

    /// The names in the hierarchy.
    pub fn rows(&self) -> Vec<String> {
        self.look(|root| {
            root.query_all_by_role(Role::TreeItem)
                .filter_map(|it| it.accesskit_node().label())
                .collect()
        })
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_at(self.at(name), Key::MouseLeft);
    }

    #[track_caller]
    pub fn click_all<const N: usize>(&mut self, names: [&str; N]) {
        for name in names {
            self.click(name);
        }
    }

    /// Picks an item from a widget's context menu.
    #[track_caller]
    pub fn choose(&mut self, name: &str, item: &str) {
        self.click_at(self.at(name), Key::MouseRight);
        self.click(item);
    }

    /// Saves, and returns the nuts of main.nut.
    pub fn saved_nuts(&mut self, project: &Project) -> Value {
        self.ctrl(Key::S);
        project.json("main.nut")["children"].clone()
    }

    #[track_caller]
    pub fn double_click(&mut self, name: &str) {
        self.rest();
        self.frame([InputEvent::Cursor(self.at(name))]);
        (0..2).for_each(|_| {
            self.frame([InputEvent::Press(Key::MouseLeft), InputEvent::Release(Key::MouseLeft)])
        });
        self.steps(3);
    }

    pub fn click_at(&mut self, point: Vec2, button: Key) {
        self.rest();
        self.frame([InputEvent::Cursor(point)]);
        self.frame([InputEvent::Press(button)]);
        self.frame([InputEvent::Release(button)]);
        self.steps(2);
    }

    /// Lets so much time pass that the next click makes no double one.
    fn rest(&mut self) {
        (0..3).for_each(|_| self.engine.step_by(std::time::Duration::from_millis(100)).unwrap());
    }

    /// Presses the left button at one point, and takes it to another.
    pub fn drag_on(&mut self, from: Vec2, to: Vec2) {
        self.frame([InputEvent::Cursor(from)]);
        self.frame([InputEvent::Press(Key::MouseLeft)]);
        (1..=4).for_each(|step| self.frame([InputEvent::Cursor(from.lerp(to, step as f32 / 4.0))]));
        self.steps(1);
    }

    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.drag_on(from, to);
        self.frame([InputEvent::Release(Key::MouseLeft)]);
        self.steps(2);
    }

    pub fn holding(&mut self, key: Key, act: impl FnOnce(&mut Self)) {
        self.frame([InputEvent::Press(key)]);
        act(self);
        self.frame([InputEvent::Release(key)]);
    }

    /// Presses keys together and lets go of them, all within one frame.
    pub fn press(&mut self, keys: &[Key]) {
        let ups = keys.iter().rev().copied().map(InputEvent::Release);
        self.frame(keys.iter().copied().map(InputEvent::Press).chain(ups));
        self.steps(3);
    }

    pub fn ctrl(&mut self, key: Key) {
        self.press(&[Key::LeftControl, key]);
    }

    pub fn type_in(&mut self, text: &str) {
        text.chars().for_each(|letter| self.frame([InputEvent::Text(letter)]));
    }

    /// Types over what a field has.
    #[track_caller]
    pub fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.ctrl(Key::A);
        self.type_in(text);
        self.press(&[Key::Enter]);
    }

    pub fn nut(&self, path: &str) -> Option<NutRef<'_>> {
        self.engine.world().find(&format!("/Scene/{path}"))
    }

    #[track_caller]
    pub fn get(&self, path: &str, property: &str) -> Value {
        self.engine.world().property(self.nut(path).unwrap().id(), property).unwrap()
    }

    pub fn is_unsaved(&self) -> bool {
        self.engine.world().window().name.contains('*')
    }
}
