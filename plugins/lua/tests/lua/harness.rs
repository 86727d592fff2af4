//! A project in a temporary folder, and its game.

pub use scurry::prelude::*;
use scurry::{Checkpoint, Error, Response};
pub use scurry_lua::LuaPlugin;
pub use serde_json::{Value, json};
use std::fs;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

pub const NONE: [&str; 0] = [];

pub struct Game {
    pub engine: Engine,
    pub folder: TempDir,
    errors: Arc<Mutex<Vec<String>>>,
}

/// The files of a game that has not started.
pub struct Draft {
    app: App,
    folder: TempDir,
}

pub fn draft() -> Draft {
    draft_with(LuaPlugin::default())
}

pub fn draft_with(lua: LuaPlugin) -> Draft {
    let options = json!({
        "Window Name": "Test", "Window Size": [64, 48], "On Load Nut": "main.nut",
        "Background Color": [0, 0, 0], "Target FPS": 60, "Save Folder": "saves",
    });
    let draft = Draft { app: App::new().workers(2).plugin(lua), folder: TempDir::new().unwrap() };
    draft.file("options.json", options)
}

/// A `WorldNut` with a script, and with these properties.
pub fn scripted(name: &str, script: &str, mut properties: Value) -> Value {
    (properties["name"], properties["script"]) = (name.into(), script.into());
    properties.as_object_mut().unwrap().entry("type").or_insert("WorldNut".into());
    properties
}

/// A script whose `update` has this body, which starts on line 2.
pub fn updating(body: &str) -> String {
    format!("local It = {{ count = 0 }} function It:update(cx)\n{body}\nend return It")
}

fn write(folder: &TempDir, name: &str, text: &str) {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// The text of scurry.d.luau.
pub fn type_definitions() -> String {
    let folder = tempfile::tempdir().unwrap();
    App::new().plugin(LuaPlugin::default()).open().unwrap().write_schemas(folder.path()).unwrap();
    std::fs::read_to_string(folder.path().join("scurry.d.luau")).unwrap()
}

impl Draft {
    pub fn file(self, name: &str, text: impl ToString) -> Self {
        write(&self.folder, name, &text.to_string());
        self
    }

    pub fn with(self, change: impl FnOnce(App) -> App) -> Self {
        Self { app: change(self.app), ..self }
    }

    /// What `scurry check` says of the project, with these nuts in its scene.
    pub fn check(self, nuts: impl IntoIterator<Item = Value>) -> Vec<String> {
        let Self { app, folder } = self.scene(nuts);
        app.project(folder.path()).open().unwrap().check().iter().map(Error::to_string).collect()
    }

    fn scene(self, nuts: impl IntoIterator<Item = Value>) -> Self {
        let children = Vec::from_iter(nuts);
        self.file("main.nut", json!({"type": "Nut", "name": "Scene", "children": children}))
    }

    /// Starts a game with these nuts under `/Scene`.
    pub fn start(self, nuts: impl IntoIterator<Item = Value>) -> Game {
        let Self { app, folder } = self.scene(nuts);
        let errors = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&errors);
        let app = app.project(folder.path()).on_error(move |error| {
            log.lock().unwrap().push(error.to_string());
            Response::GoOn
        });
        Game { engine: app.build().unwrap(), folder, errors }
    }

    /// Starts a game of one nut, `It`, whose script is `it.lua`.
    pub fn alone(self, script: impl ToString) -> Game {
        self.file("it.lua", script).start([scripted("It", "it.lua", json!({}))])
    }

    /// Has the nut `It` play a story to its end. In that, `wait(frames)` goes on in a later
    /// `update`, `near(a, b)` compares vectors, and `refused(words, f)` expects an error.
    #[track_caller]
    pub fn story(self, it: Value, others: impl IntoIterator<Item = Value>, story: &str) -> Game {
        let script = [
            "local function wait(frames) for _ = 1, frames or 1 do coroutine.yield() end end ",
            "local function near(a, b) assert(a:distance(b) < 1e-3, `{a} is not {b}`) end ",
            "local function refused(words, f) local fine, cause = pcall(f) ",
            "assert(not fine and string.find(cause, words, 1, true), `{cause} lacks {words}`) end ",
            "local It = { done = false } local function story(self, cx) ",
            story,
            "\nself.done = true end ",
            "function It:update(cx) self._story = self._story or coroutine.wrap(story) ",
            "if not self.done then self._story(self, cx) end end ",
            "function It:on_tell(cx, value) self._told = value end return It",
        ];
        let nuts = [scripted("It", "it.lua", it)].into_iter().chain(others);
        let mut game = self.file("it.lua", script.concat()).start(nuts);
        for _ in 0..1000 {
            game.steps(1);
            assert_eq!(game.errors(), NONE);
            if game.get("It", "done") == true {
                return game;
            }
        }
        panic!("the story does not end");
    }
}

impl Game {
    pub fn world(&self) -> &World {
        self.engine.world()
    }

    pub fn steps(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.engine.step().unwrap());
        self.world().validate().unwrap();
    }

    #[track_caller]
    pub fn id(&self, path: &str) -> NutId {
        self.world().find(&format!("/Scene/{path}")).unwrap().id()
    }

    #[track_caller]
    pub fn get(&self, path: &str, property: &str) -> Value {
        self.world().property(self.id(path), property).unwrap()
    }

    pub fn set(&mut self, path: &str, property: &str, value: Value) -> Result<(), Error> {
        let nut = self.id(path);
        self.engine.edit(|world| world.set_property(nut, property, value))
    }

    pub fn error_of(&self, path: &str) -> Option<Error> {
        self.world().script_error(self.id(path))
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

    /// Changes a file, and plays until that shows. A new length makes the change plain at once.
    pub fn rewrite(&mut self, name: &str, text: &str, mut shows: impl FnMut(&Self) -> bool) {
        let old = fs::metadata(self.folder.path().join(name)).map_or(0, |it| it.len() as usize);
        write(&self.folder, ".new", &format!("{text}\n{}", " ".repeat(old)));
        fs::rename(self.folder.path().join(".new"), self.folder.path().join(name)).unwrap();
        for _ in 0..60_000 {
            self.steps(1);
            if shows(self) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        panic!("the change to {name} never shows: {:?}", self.errors());
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        self.engine.checkpoint().unwrap()
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.engine.restore(checkpoint);
        self.world().validate().unwrap();
    }

    pub fn save(&self) {
        self.world().save_game("slot").unwrap();
        self.world().finish_saves().unwrap();
    }

    /// Loads the saved game, and plays one frame.
    pub fn load(&mut self) {
        self.engine.edit(|world| world.load_game("slot")).unwrap();
        self.steps(1);
    }

    pub fn save_and_load(&mut self) {
        self.save();
        self.load();
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.lock().unwrap().is_empty()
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
