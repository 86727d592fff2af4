//! Owns the mixer: batches a frame's commands, tracks loaded clips, and captures to a file.

use crate::capture::Capture;
use crate::clip::Clip;
use crate::mixer::{ClipError, ClipId, Command, DeviceEvent, Mixer, NullMixer, VoiceId};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use scurry::{Error, World};
use std::sync::Arc;

pub(crate) struct Output {
    /// The lock is never taken. It lets a mixer that is not `Sync` live in a world that is.
    mixer: Mutex<Box<dyn Mixer>>,
    capture: Option<Capture>,
    commands: Vec<Command>,
    errors: Vec<ClipError>,
    /// Keyed by the clip's address, which cannot be reused while the entry holds the clip.
    loaded: FxHashMap<usize, Loaded>,
    /// The last id given to a clip or a voice.
    serial: u64,
    /// The value of `serial` when the mixer last opened a device, and so lost its voices.
    serial_at_opening: u64,
}

struct Loaded {
    id: ClipId,
    clip: Arc<Clip>,
    path: Option<String>,
}

impl Default for Output {
    fn default() -> Self {
        Self::new(Box::new(NullMixer), None)
    }
}

impl Output {
    pub fn new(mixer: Box<dyn Mixer>, capture: Option<Capture>) -> Self {
        let (commands, errors, loaded) = Default::default();
        let mixer = Mutex::new(mixer);
        Self { mixer, capture, commands, errors, loaded, serial: 0, serial_at_opening: 0 }
    }

    /// Handles the device events since the last frame.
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

    /// The mixer's id for a clip. The first call loads the clip into the mixer.
    pub fn clip_id(&mut self, clip: &Arc<Clip>, path: Option<&str>) -> ClipId {
        let load = || {
            self.serial += 1;
            let id = ClipId(self.serial);
            self.commands.push(Command::Load { clip: id, samples: clip.samples.clone() });
            Loaded { id, clip: Arc::clone(clip), path: path.map(String::from) }
        };
        self.loaded.entry(Arc::as_ptr(clip).addr()).or_insert_with(load).id
    }

    /// Submits the frame's commands, and captures the frame's sound if there is an output file.
    pub fn end_frame(&mut self, world: &mut World) {
        let mixer = &mut **self.mixer.get_mut();
        mixer.apply(&self.commands, &mut self.errors);
        mixer.advance(world.time().real_dt());
        self.commands.clear();
        for ClipError { clip, cause } in self.errors.drain(..) {
            let loaded = self.loaded.values().find(|it| it.id == clip);
            let path = loaded.and_then(|it| it.path.as_deref()).unwrap_or("a sound");
            // Only a warning: its timing depends on the device, so it must not end a strict run.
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
