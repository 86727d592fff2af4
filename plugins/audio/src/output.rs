//! The way to the mixer: a frame's commands, the clips that it holds, and the file that it fills.

use crate::clip::Clip;
use crate::mixer::{
    ClipId, Command, DeviceEvent, Fault, Mixer, NullMixer, SAMPLE_RATE, Stereo, VoiceId,
};
use crate::wav::WavWriter;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use scurry::{Error, World};
use std::sync::Arc;

pub(crate) struct Output {
    /// The lock is never taken. It lets a mixer that is not `Sync` live in a world that is.
    mixer: Mutex<Box<dyn Mixer>>,
    capture: Option<Capture>,
    commands: Vec<Command>,
    faults: Vec<Fault>,
    /// By the address of the clip, which the entry keeps from being used again.
    loaded: FxHashMap<usize, Loaded>,
    /// The latest number that a clip or a voice was given.
    serial: u64,
    /// What `serial` was when the mixer last opened a device, and so lost its voices.
    serial_at_opening: u64,
}

struct Loaded {
    id: ClipId,
    clip: Arc<Clip>,
    path: Option<String>,
}

/// The sound on its way to a file.
pub(crate) struct Capture {
    path: String,
    file: WavWriter,
    seconds: f64,
    samples: Vec<Stereo>,
}

impl Capture {
    pub fn create(path: &str) -> Result<Self, Error> {
        let file =
            WavWriter::create(path, SAMPLE_RATE).map_err(|cause| unwritable(path, &cause))?;
        Ok(Self { path: path.into(), file, seconds: 0.0, samples: Vec::new() })
    }

    fn record(&mut self, mixer: &mut dyn Mixer, dt: f32) -> Result<(), Error> {
        let samples_by = |seconds: f64| (seconds * f64::from(SAMPLE_RATE)).round() as usize;
        let before = samples_by(self.seconds);
        self.seconds += f64::from(dt);
        self.samples.clear();
        self.samples.resize(samples_by(self.seconds) - before, [0.0; 2]);
        mixer.render(&mut self.samples);
        self.file.append(&self.samples).map_err(|cause| unwritable(&self.path, &cause))
    }
}

fn unwritable(path: &str, cause: &std::io::Error) -> Error {
    Error::custom(format_args!("cannot write the sound: {cause}")).in_file(path, None)
}

impl Default for Output {
    fn default() -> Self {
        Self::new(Box::new(NullMixer), None)
    }
}

impl Output {
    pub fn new(mixer: Box<dyn Mixer>, capture: Option<Capture>) -> Self {
        let (commands, faults) = (Vec::new(), Vec::new());
        let loaded = FxHashMap::default();
        let mixer = Mutex::new(mixer);
        Self { mixer, capture, commands, faults, loaded, serial: 0, serial_at_opening: 0 }
    }

    /// Takes in what has happened to the device since the last frame.
    pub fn begin_frame(&mut self, world: &mut World) {
        while let Some(event) = self.mixer.get_mut().poll() {
            match event {
                DeviceEvent::Opened => self.serial_at_opening = self.serial,
                DeviceEvent::Unavailable(cause) => world.report(Error::warning(format_args!(
                    "there is no sound device, so the game is silent until one appears: {cause}"
                ))),
            }
        }
    }

    /// Whether a voice was started before the current device was opened, and must be started again.
    pub fn has_lost(&self, voice: VoiceId) -> bool {
        voice.0 <= self.serial_at_opening
    }

    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn new_voice(&mut self) -> VoiceId {
        self.serial += 1;
        VoiceId(self.serial)
    }

    /// The mixer's number for a clip, which it is sent unless it has it.
    pub fn clip_id(&mut self, clip: &Arc<Clip>, path: Option<&str>) -> ClipId {
        let load = || {
            self.serial += 1;
            let id = ClipId(self.serial);
            self.commands.push(Command::Load { clip: id, samples: clip.samples.clone() });
            Loaded { id, clip: Arc::clone(clip), path: path.map(String::from) }
        };
        self.loaded.entry(Arc::as_ptr(clip).addr()).or_insert_with(load).id
    }

    /// Hands the frame's commands over, and records its sound if that goes to a file.
    pub fn end_frame(&mut self, world: &mut World) {
        let mixer = &mut **self.mixer.get_mut();
        mixer.apply(&self.commands, &mut self.faults);
        mixer.advance(world.time().real_dt());
        self.commands.clear();
        for Fault { clip, cause } in self.faults.drain(..) {
            let loaded = self.loaded.values().find(|it| it.id == clip);
            let path = loaded.and_then(|it| it.path.as_deref()).unwrap_or("a sound");
            // When a device comes upon it is a matter of timing, so it must not end a strict run.
            world.report(Error::warning(cause).in_file(path, None));
        }
        let unused = self.loaded.extract_if(|_, it| Arc::strong_count(&it.clip) == 1);
        self.commands.extend(unused.map(|(_, it)| Command::Unload { clip: it.id }));
        if let Some(capture) = &mut self.capture
            && let Err(error) = capture.record(mixer, world.time().real_dt())
        {
            self.capture = None;
            world.fail(error);
        }
    }
}
