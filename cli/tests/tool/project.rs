//! A small project in a temporary folder, and the tool's process beside it.

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub const PUPPET: &str = include_str!("../../../assets/src/tests/data/puppet.gltf");

pub const FILES: [(&str, &str); 6] = [
    (
        "options.json",
        r#"{
"Window Name": "Test",
"Window Size": [64, 48],
"On Load Nut": "./Resources/main.nut",
"Background Color": [0, 0, 0],
"Target FPS": 60,
"Gravity": [0, -5, 0]
}"#,
    ),
    (
        "Resources/main.nut",
        r#"{
"type": "Nut",
"name": "Scene",
"children": [
{"type": "LightNut", "name": "Lamp", "lightType": "spot", "ambientIntensity": 1, "spotlightOuterAngle": 1},
{"type": "CameraNut", "name": "Eye", "fov": 60, "isActive": true, "position": [0, 0, -2]},
{"prefab": "./Resources/ball.nut", "position": [1, 2, 3]},
{"type": "MeshNut", "name": "A", "mesh": "./Resources/quad.obj", "components": {"LightNut": {"range": 2}}},
{"type": "MeshNut", "name": "B", "mesh": "./Resources/quad.obj", "components": {"LightNut": {"range": 2}},
"position": [0, 0, 9], "eulerAngles": [0, 1, 0], "scale": [1, 2, 3]}
]}"#,
    ),
    (
        "Resources/ball.nut",
        r#"{
"type": "PhysicsNut",
"name": "Ball",
"collisionShape": "./Resources/ball.shape",
"children": [{"type": "MeshNut", "name": "Skin", "mesh": "builtin:sphere", "material": "./Resources/red.mat"}]
}"#,
    ),
    (
        "Resources/red.mat",
        "{\n\"diffuse\": [1, 0, 0],\n\"specularity\": 32,\n\"alphaMode\": \"mask\"\n}",
    ),
    ("Resources/ball.shape", "{\n\"type\": \"sphere\",\n\"sphereRadius\": 2\n}"),
    (
        "Resources/quad.obj",
        "v -1 -1 0\nv 1 -1 0\nv 1 2 0\nv -1 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 4/4 3/3 2/2 1/1\n",
    ),
];

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn names(folder: PathBuf) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

pub fn read(file: PathBuf) -> String {
    fs::read_to_string(&file).unwrap_or_else(|cause| panic!("{file:?}: {cause}")).replace('\r', "")
}

/// The project is `game`, within the folder that the tool runs in.
pub struct Project(TempDir);

#[derive(Debug)]
pub struct Ended {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::create_dir_all(project.path("game/Resources")).unwrap();
        FILES.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path("game").join(name), contents).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path("game").join(name)).unwrap();
        assert!(text.contains(old), "{name} has no {old}");
        self.write(name, text.replacen(old, new, 1));
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn tool(&self, line: &str) -> Ended {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scurry"));
        command.env("XDG_DATA_HOME", self.path("data"));
        let output =
            command.args(line.split_whitespace()).current_dir(self.0.path()).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ended { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// The world's hash after some frames of a project or a pack.
    #[track_caller]
    pub fn play(&self, project: &str) -> Value {
        self.tool(&format!("run {project} --headless --strict --frames 5 --report report.json"))
            .says(0, &[]);
        self.json("report.json")["world_hash"].take()
    }
}

impl Ended {
    #[track_caller]
    pub fn says(self, code: i32, parts: &[&str]) -> Self {
        let native = |part: &str| part.replace('/', std::path::MAIN_SEPARATOR_STR);
        let is_said = |part: &str| self.stdout.contains(part) || self.stderr.contains(part);
        let has = |part: &&str| is_said(part) || is_said(&native(part));
        assert!(
            self.code == code && parts.iter().all(has),
            "wanted {code} and {parts:?}: {self:#?}"
        );
        self
    }
}

#[test]
fn run_plays_a_project_with_the_flags_of_a_game() {
    let project = Project::new();
    project
        .tool("run game --headless --strict --frames 60 --set Gravity=[0,-2,0] --dump d.nut")
        .says(0, &[]);
    let height =
        project.json("d.nut")["children"][0]["children"][2]["position"][1].as_f64().unwrap();
    assert!((height - 1.0).abs() < 0.05, "{height}");
    project.tool("run nowhere --headless").says(11, &["nowhere"]);
}

#[test]
fn wrong_usage_is_code_64() {
    let project = Project::new();
    for (line, cause) in [
        ("", "name a command"),
        ("chek game", "\"check\"?"),
        ("run", "the project's folder"),
        ("run game --stirct", "\"--strict\"?"),
        ("check game --dump d.nut", "play no frame"),
        ("check game --pack", "only one"),
        ("inspect", "name a file"),
        ("inspect a.obj b.obj", "b.obj"),
        ("inspect notes.txt", "no type of resource"),
        ("pack game --out", "--out"),
        ("schema --fast", "--fast"),
    ] {
        project.tool(line).says(64, &[cause]);
    }
    for line in ["--help", "help", "pack -h", "run --help"] {
        project.tool(line).says(
            0,
            &["scurry run", "scurry check", "scurry inspect", "scurry pack", "scurry schema"],
        );
    }
    project.tool("--version").says(0, &[scurry::VERSION]);
}
