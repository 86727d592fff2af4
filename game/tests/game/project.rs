//! A project in a temporary folder, and the game's process in it.

use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{BufReader, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The folder of the game's own project.
pub const OWN: &str = env!("CARGO_MANIFEST_DIR");

/// Only a guard against a hang.
const PATIENCE: Duration = Duration::from_secs(180);

pub const SKY: [u8; 3] = [51, 102, 204];

/// Asks until there is an answer.
#[track_caller]
pub fn wait_for<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn options() -> Value {
    json!({
        "Window Name": "Test", "Window Size": [64, 48], "On Load Nut": "./main.nut",
        "Background Color": [0.2, 0.4, 0.8], "Target FPS": 60,
    })
}

/// A nut with a box for a body.
pub fn body(kind: &str, name: &str, position: [f32; 3], half: [f32; 3]) -> Value {
    let shape = json!({"type": "box", "boxHalfDimensions": half});
    json!({"type": kind, "name": name, "position": position, "collisionShape": shape})
}

/// An object with the entries of another as well.
pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// An airlock that the player starts in.
pub fn airlock(scene: &str) -> Value {
    with(body("AirlockNut", "Airlock", [0.0, 1.5, 0.0], [1.0; 3]), json!({"scene": scene}))
}

/// The text of a level of this many nuts.
pub fn level(nuts: usize) -> String {
    let children = vec![r#"{"type":"WorldNut","name":"Filler"}"#; nuts - 1].join(",\n");
    format!(r#"{{"type":"Nut","name":"Level","children":[{children}]}}"#)
}

/// The scripted input that presses a key in one frame and releases it in the next.
pub fn tap(frame: u64, key: &str) -> Value {
    json!([{"frame": frame, "press": key}, {"frame": frame + 1, "release": key}])
}

/// Taps these keys one after another, three frames apart.
pub fn taps(first: u64, keys: &str) -> impl Iterator<Item = Value> {
    keys.split(' ').zip(0..).map(move |(key, turn)| tap(first + 3 * turn, key))
}

/// The scripted input that holds a key down from the start.
pub fn hold(key: &str) -> Value {
    json!([{"frame": 0, "press": key}])
}

/// The scripted input that holds a key down for some frames.
pub fn hold_for(frames: Range<u64>, key: &str) -> Value {
    json!([{"frame": frames.start, "press": key}, {"frame": frames.end, "release": key}])
}

pub fn mouse(frame: u64, right: f32, down: f32) -> Value {
    json!([{"frame": frame, "mouse": [right, down]}])
}

/// The nut at a path in a dump.
pub fn find<'a>(root: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('/').try_fold(root, |nut, name| {
        nut["children"].as_array()?.iter().find(|child| child["name"] == name)
    })
}

/// How many nuts of a type a dump has.
pub fn count(nut: &Value, kind: &str) -> usize {
    let children = nut["children"].as_array().into_iter().flatten();
    usize::from(nut["type"] == kind) + children.map(|child| count(child, kind)).sum::<usize>()
}

#[track_caller]
pub fn vector(root: &Value, path: &str, property: &str) -> [f64; 3] {
    serde_json::from_value(find(root, path).expect(path)[property].clone()).unwrap()
}

#[track_caller]
pub fn assert_near(found: [f64; 3], wanted: [f64; 3], slack: f64) {
    let near = found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() <= slack);
    assert!(near, "{found:?} is not within {slack} of {wanted:?}");
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

pub struct Project(TempDir);

pub struct Running {
    child: Child,
    out: [File; 2],
}

#[derive(Debug)]
pub struct Ended {
    /// Nothing, if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 3]>,
}

impl Project {
    /// A player that weighs 2 kg and stands at the origin on a wide floor, and these nuts too.
    pub fn new(nuts: impl IntoIterator<Item = Value>) -> Self {
        let camera = json!({"type": "CameraNut", "name": "Eye", "isActive": true});
        let player = body("Player", "Main Player", [0.0, 1.0, 0.0], [0.5, 1.0, 0.5]);
        let floor = body("PhysicsNut", "Floor", [0.0, -1.0, 0.0], [40.0, 1.0, 40.0]);
        let ground =
            [with(player, json!({"children": [camera]})), with(floor, json!({"static": true}))];
        Self::bare(ground.into_iter().chain(nuts))
    }

    /// A scene of these nuts alone.
    pub fn bare(nuts: impl IntoIterator<Item = Value>) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.path("Resources")).unwrap();
        project.write("Resources/bullet.obj", "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf 1 2 3\n");
        project.write("Resources/bullet.mat", "{}");
        project.write("Resources/bullet.shape", json!({"type": "sphere", "sphereRadius": 0.1}));
        let scene = json!({"type": "Nut", "name": "Scene", "children": Vec::from_iter(nuts)});
        project.write("options.json", format!("{:#}", options()));
        project.write("main.nut", scene);
        project
    }

    /// A copy of the game's own project.
    pub fn own() -> Self {
        let project = Self::bare([]);
        copy_folder(&Path::new(OWN).join("Resources"), &project.path("Resources"));
        fs::copy(Path::new(OWN).join("options.json"), project.path("options.json")).unwrap();
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, text: impl ToString) {
        fs::write(self.path(file), text.to_string()).unwrap();
    }

    /// Joins lists of events into input.json.
    pub fn script(&self, lists: impl IntoIterator<Item = Value>) {
        let events = lists.into_iter().flat_map(|list| list.as_array().unwrap().clone());
        self.write("input.json", Value::from_iter(events));
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).expect(file)
    }

    #[track_caller]
    pub fn json(&self, file: &str) -> Value {
        let text = self.read(file);
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        serde_json::from_str(&String::from_iter(lines)).expect(file)
    }

    /// The whole lines of a recording, which may still be growing.
    pub fn recording(&self, file: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.path(file)).unwrap_or_default();
        let lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn picture(&self, file: &str) -> Picture {
        let file = BufReader::new(File::open(self.path(file)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.chunks(info.color_type.samples()).map(|p| [p[0], p[1], p[2]]).collect();
        Picture { size: [info.width, info.height], pixels }
    }

    /// The peak of a 16-bit WAV file, from 0 to 1.
    pub fn loudest(&self, file: &str) -> f32 {
        let bytes = fs::read(self.path(file)).unwrap();
        let samples =
            bytes[44..].chunks_exact(2).map(|pair| i16::from_le_bytes([pair[0], pair[1]]));
        f32::from(samples.map(i16::unsigned_abs).max().unwrap()) / 32_768.0
    }

    /// The game, to be started in this folder with no display. Spaces part the flags, and `_`
    /// stands for a space within one.
    pub fn command(&self, flags: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scurry-game"));
        command.args(flags.split_whitespace().map(|flag| flag.replace('_', " ")));
        command.current_dir(self.0.path()).env("XDG_RUNTIME_DIR", self.0.path());
        for name in
            ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "RUST_LOG", "CARGO_MANIFEST_DIR"]
        {
            command.env_remove(name);
        }
        command
    }

    /// Starts this project headless.
    pub fn start(&self, flags: &str) -> Running {
        Running::new(&mut self.command(&format!("--project . --headless {flags}")))
    }

    /// Plays this project headless.
    pub fn run(&self, flags: &str) -> Ended {
        self.start(flags).wait()
    }

    /// Plays input.json without an error, and gives the tree after so many frames.
    #[track_caller]
    pub fn after(&self, frames: u64) -> Value {
        self.run(&format!("--strict --input input.json --frames {frames} --dump dump.nut")).ok();
        self.json("dump.nut")
    }

    /// Plays without an error, and gives the report.
    #[track_caller]
    pub fn report(&self, flags: &str) -> Value {
        self.run(&format!("--strict --report report.json {flags}")).ok();
        self.json("report.json")
    }
}

impl Running {
    pub fn new(command: &mut Command) -> Self {
        let out = [(); 2].map(|()| tempfile::tempfile().unwrap());
        let [stdout, stderr] = out.each_ref().map(|file| file.try_clone().unwrap());
        let child = command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn();
        Self { child: child.unwrap_or_else(|cause| panic!("{command:?}: {cause}")), out }
    }

    pub fn wait(mut self) -> Ended {
        self.end()
    }

    fn end(&mut self) -> Ended {
        let code = wait_for("the process to end", || self.child.try_wait().unwrap()).code();
        let [stdout, stderr] = self.out.each_mut().map(|file| {
            let mut text = String::new();
            file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
            text
        });
        Ended { code, stdout, stderr }
    }
}

#[cfg(target_os = "linux")]
impl Running {
    /// Waits for something that the process should live to see.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut happened: impl FnMut() -> bool) {
        wait_for(what, || {
            assert!(!self.has_ended(), "it ended before {what}: {:?}", self.end());
            happened().then_some(())
        });
    }

    /// Waits until standard error has this text.
    pub fn until_logged(&mut self, text: &str) {
        let log = format!("/proc/{}/fd/2", self.child.id());
        self.until(text, || fs::read_to_string(&log).is_ok_and(|log| log.contains(text)));
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// Sends it a signal, such as `INT`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Ended {
    /// The errors and warnings that the engine logged. A driver may print lines of its own.
    pub fn complaints(&self) -> Vec<&str> {
        let starts = ["error: ", "warn: ", "thread '"];
        self.stderr.lines().filter(|line| starts.iter().any(|s| line.starts_with(s))).collect()
    }

    /// It ended well, and had nothing to complain of.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert!(self.code == Some(0) && self.complaints().is_empty(), "{self:#?}");
        self
    }

    /// It ended with this code, after just one message, which has all of these parts.
    #[track_caller]
    pub fn says(self, code: i32, parts: &[&str]) {
        let told = matches!(self.complaints()[..], [one] if parts.iter().all(|p| one.contains(p)));
        assert!(self.code == Some(code) && told, "wanted {code} and {parts:?}: {self:#?}");
    }
}

impl Picture {
    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        self.pixels[(y * self.size[0] + x) as usize]
    }
}

/// A cube that is pure red whatever the angle, 3 m ahead of the player's eye.
pub fn red_cube() -> [Value; 2] {
    let red = json!({"diffuse": [1, 0, 0], "smoothness": 0});
    [
        json!({"type": "LightNut", "name": "Light", "intensity": 0, "ambientIntensity": 1}),
        json!({
            "type": "MeshNut", "name": "Cube", "position": [0, 1, 3],
            "mesh": "builtin:cube", "material": red,
        }),
    ]
}
