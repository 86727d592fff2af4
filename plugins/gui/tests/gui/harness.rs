//! A game of 640 x 480, and a player.

pub use scurry::InputEvent;
pub use scurry::prelude::*;
pub use scurry::serde_json::{Value, json};
pub use scurry_gui::prelude::*;
use std::sync::{Arc, Mutex};

pub struct Game {
    pub engine: Engine,
    errors: Arc<Mutex<Vec<String>>>,
}

/// Notes the buttons and the controls below it that were worked, and the presses that have reached the game.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Witness {
    pub buttons: Vec<String>,
    pub presses: Vec<String>,
    pub changes: Vec<Value>,
}

impl Nut for Witness {
    type Base = PlainNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Pressed>().receives::<Changed>();
    }

    fn update(&mut self, cx: &mut Context) {
        self.presses.extend(cx.input().events().iter().filter_map(|event| match event {
            InputEvent::Press(key) => Some(format!("{key:?}")),
            InputEvent::PadPress(_, button) => Some(format!("Pad{button:?}")),
            _ => None,
        }));
    }
}

impl Receive<Pressed> for Witness {
    fn receive(&mut self, _: &mut Context, pressed: &Pressed) {
        self.buttons.push(pressed.name.clone());
    }
}

impl Receive<Changed> for Witness {
    fn receive(&mut self, _: &mut Context, changed: &Changed) {
        self.changes.push(changed.value.clone());
    }
}

pub fn app() -> App {
    let app = App::new().workers(1).option("Window Size", json!([640, 480]));
    app.plugin(GuiPlugin).register::<Witness>("Witness")
}

/// A nut of a type, with properties and children.
pub fn nut(kind: &str, name: &str, mut properties: Value, children: Value) -> Value {
    (properties["type"], properties["name"]) = (kind.into(), name.into());
    properties["children"] = children;
    properties
}

/// A button of 200 x 40.
pub fn button(name: &str) -> Value {
    nut("ButtonNut", name, json!({"size": [200, 40]}), json!([]))
}

impl Game {
    /// Plays two frames of a scene, which lies under a [`Witness`] that is called "Scene".
    pub fn new(app: App, scene: Value) -> Self {
        let errors = Arc::new(Mutex::new(Vec::new()));
        let (log, text) =
            (Arc::clone(&errors), nut("Witness", "Scene", json!({}), scene).to_string());
        let app = app.on_error(move |error| {
            log.lock().unwrap().push(error.to_string());
            scurry::Response::GoOn
        });
        let attach = move |world: &mut World| {
            let scene = world.instantiate_text(&text).unwrap();
            world.attach(NutId::ROOT, scene);
        };
        let mut game = Self { engine: app.setup(attach).build().unwrap(), errors };
        game.steps(2);
        game
    }

    pub fn steps(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.frame([]));
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| self.engine.input(event));
        self.engine.step().unwrap();
    }

    /// Moves there and presses in one frame, and lets go in the next.
    pub fn click(&mut self, x: f32, y: f32) {
        self.frame([InputEvent::Cursor(vec2(x, y)), InputEvent::Press(Key::MouseLeft)]);
        self.frame([InputEvent::Release(Key::MouseLeft)]);
    }

    pub fn keys(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.frame([InputEvent::Press(key), InputEvent::Release(key)]));
    }

    pub fn pad(&mut self, buttons: &[PadButton]) {
        for &button in buttons {
            self.frame([InputEvent::PadPress(0, button), InputEvent::PadRelease(0, button)]);
        }
    }

    pub fn id(&self, path: &str) -> NutId {
        self.engine.world().find(&format!("/Scene/{path}")).unwrap().id()
    }

    pub fn get(&self, path: &str, property: &str) -> Value {
        self.engine.world().property(self.id(path), property).unwrap()
    }

    /// Sets a property, and plays a frame.
    pub fn set(&mut self, path: &str, property: &str, value: Value) {
        let nut = self.id(path);
        self.engine.edit(|world| world.set_property(nut, property, value)).unwrap();
        self.steps(1);
    }

    /// The buttons that were pressed since the last call.
    pub fn buttons(&mut self) -> Vec<String> {
        self.take(|witness| &mut witness.buttons)
    }

    /// What has reached the game since the last call.
    pub fn presses(&mut self) -> Vec<String> {
        self.take(|witness| &mut witness.presses)
    }

    /// The values that controls have been given since the last call.
    pub fn changes(&mut self) -> Vec<Value> {
        self.take(|witness| &mut witness.changes)
    }

    pub fn errors(&self) -> Vec<String> {
        std::mem::take(&mut self.errors.lock().unwrap())
    }

    fn take<T: Send>(&mut self, list: fn(&mut Witness) -> &mut Vec<T>) -> Vec<T> {
        let scene = self.id(".");
        self.engine.edit(|world| std::mem::take(list(world.fields_mut(scene).unwrap())))
    }
}

/// An error that the test has not asked for fails it.
impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.errors(), NONE);
        }
    }
}

pub const NONE: [&str; 0] = [];
