//! A project in a temporary folder, and ways to measure what it sounds like.

use scurry::Error;
use scurry::prelude::*;
use scurry::serde_json::{Value, json};
use scurry_audio::AudioPlugin;
use std::f32::consts::TAU;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

/// The samples in a frame.
pub const FRAME: usize = 800;

/// The amplitude of every tone.
pub const PEAK: f32 = 0.5;

pub struct Project {
    folder: TempDir,
    errors: Arc<Mutex<Vec<Error>>>,
}

pub struct Game {
    pub engine: Engine,
    pub project: Project,
}

/// Pairs of left and right.
pub struct Heard(pub Vec<[f32; 2]>);

/// A mono WAV file of floats.
pub fn wav(rate: u32, samples: &[f32]) -> Vec<u8> {
    let size = samples.len() as u32 * 4;
    let words = [16, 3 | 1 << 16, rate, rate * 4, 4 | 32 << 16].map(u32::to_le_bytes).concat();
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    [
        b"RIFF",
        &(size + 36).to_le_bytes()[..],
        b"WAVEfmt ",
        &words,
        b"data",
        &size.to_le_bytes(),
        &data,
    ]
    .concat()
}

pub fn tone(hertz: f32, seconds: f32) -> Vec<u8> {
    let sample = |at| PEAK * (TAU * (hertz * at as f32 / 24_000.0).fract()).sin();
    wav(24_000, &(0..(seconds * 24_000.0) as u32).map(sample).collect::<Vec<f32>>())
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= expected * share, "{found} is not near {expected}");
}

impl Project {
    /// It has a.wav, b.wav and c.wav, which are a second of 400, 600 and 1,000 Hz.
    pub fn new() -> Self {
        let project = Self { folder: TempDir::new().unwrap(), errors: Arc::default() };
        let options = json!({
            "Window Name": "Test", "Window Size": [64, 64], "Background Color": [0, 0, 0],
            "Target FPS": 60, "On Load Nut": "./main.nut",
        });
        (project.json("options.json", options).scene(json!([])))
            .file("a.wav", tone(400.0, 1.0))
            .file("b.wav", tone(600.0, 1.0))
            .file("c.wav", tone(1000.0, 1.0))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn json(self, name: &str, value: Value) -> Self {
        self.file(name, format!("{value:#}"))
    }

    /// The nuts under "/Scene".
    pub fn scene(self, children: Value) -> Self {
        self.json("main.nut", json!({"type": "Nut", "name": "Scene", "children": children}))
    }

    /// A game of this project with no plugin yet.
    pub fn bare_app(&self) -> App {
        let errors = Arc::clone(&self.errors);
        App::new().project(self.folder.path()).workers(1).on_error(move |error| {
            errors.lock().unwrap().push(error.clone());
            scurry::Response::GoOn
        })
    }

    pub fn app(&self) -> App {
        let app = self.bare_app().plugin(AudioPlugin::default());
        let app = app.args(["--audio-out".into(), self.path("out.wav")]);
        match self.path("game.bank").exists() {
            true => app.option("Audio.banks", json!(["./game.bank"])),
            false => app,
        }
    }

    pub fn start(self) -> Game {
        self.start_with(|app| app)
    }

    pub fn start_with(self, change: impl FnOnce(App) -> App) -> Game {
        Game { engine: change(self.app()).build().unwrap(), project: self }
    }

    /// What has been reported since the last call.
    pub fn errors(&self) -> Vec<String> {
        self.errors.lock().unwrap().drain(..).map(|error| error.to_string()).collect()
    }
}

impl Game {
    /// Plays some frames, and returns their sound.
    pub fn hear(&mut self, frames: usize) -> Heard {
        self.engine.on_pool(|engine| (0..frames).for_each(|_| engine.step().unwrap()));
        let bytes = self.bytes();
        let sample = |two: &[u8]| f32::from(i16::from_le_bytes([two[0], two[1]])) / 32767.0;
        let pairs = bytes[bytes.len() - frames * FRAME * 4..].chunks(4);
        Heard(pairs.map(|four| [sample(four), sample(&four[2..])]).collect())
    }

    /// Lets a change settle, and returns the sound of a tenth of a second.
    pub fn settled(&mut self) -> Heard {
        self.hear(2);
        self.hear(6)
    }

    pub fn bytes(&self) -> Vec<u8> {
        std::fs::read(self.project.path("out.wav")).unwrap()
    }

    pub fn id(&self, name: &str) -> NutId {
        self.engine.world().find(&format!("/Scene/{name}")).unwrap().id()
    }

    pub fn set(&mut self, name: &str, property: &str, value: Value) {
        let nut = self.id(name);
        self.engine.edit(|world| world.set_property(nut, property, value)).unwrap();
    }

    pub fn get(&self, name: &str, property: &str) -> Value {
        self.engine.world().property(self.id(name), property).unwrap()
    }
}

impl Heard {
    /// The amplitude of one frequency in each ear, where a tone as it was recorded is 1.
    pub fn ears(&self, hertz: f32) -> [f32; 2] {
        [0, 1].map(|ear| {
            let turns = self.0.iter().enumerate().map(|(at, pair)| {
                Vec2::from_angle(TAU * (hertz * at as f32 / 48_000.0).fract()) * pair[ear]
            });
            turns.sum::<Vec2>().length() * 2.0 / self.0.len() as f32 / PEAK
        })
    }

    /// Which of a.wav, b.wav and c.wav are heard.
    pub fn tones(&self) -> String {
        let all = [('a', 400.0), ('b', 600.0), ('c', 1000.0)].into_iter();
        all.filter(|(_, hertz)| self.ears(*hertz)[0] > 0.02).map(|(name, _)| name).collect()
    }

    /// The frequency of a lone tone, from where it rises through zero.
    pub fn pitch(&self) -> f32 {
        let rises: Vec<f32> = (self.0.windows(2).enumerate())
            .filter(|(_, two)| two[0][0] < 0.0 && two[1][0] >= 0.0)
            .map(|(at, two)| at as f32 + two[0][0] / (two[0][0] - two[1][0]))
            .collect();
        (rises.len() - 1) as f32 * 48_000.0 / (rises[rises.len() - 1] - rises[0])
    }

    pub fn peak(&self) -> f32 {
        self.0.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// The largest step from one sample to the next, which is large at a click.
    pub fn steepest(&self) -> f32 {
        self.0.windows(2).fold(0.0, |most, two| (two[1][0] - two[0][0]).abs().max(most))
    }
}

/// A looping `SoundNut` that plays from the start, with further properties.
pub fn source(name: &str, sound: &str, more: Value) -> Value {
    let mut nut = json!({"type": "SoundNut", "name": name, "sound": sound, "autoplay": true, "looping": true});
    nut.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    nut
}

/// A game with one [`source`], which is called "S".
pub fn solo(more: Value) -> Game {
    Project::new().scene(json!([source("S", "./a.wav", more)])).start()
}
