//! The audio service: what turns clips into sound. It is public only so that tests can listen in.
//!
//! A mixer knows nothing of nuts, space, buses or pauses. It gets one batch of commands a frame, in
//! which the caller has chosen every number, and the game hears nothing back from it. Faults and
//! changes of the device come back only as warnings.

#[cfg(feature = "device")]
mod cpal;
mod device;
mod kira;
mod module;
mod playback;

pub(crate) use self::kira::OfflineMixer;
pub use crate::samples::{Samples, Stereo};
pub use device::{DeviceMixer, Driver, Feed, Format, StreamLink};
pub(crate) use module::ModuleMixer;

/// The samples in a second of [`Mixer::render`].
pub const SAMPLE_RATE: u32 = 48_000;

/// Plays clips. One thread at a time calls it, which may be another in each frame.
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Mixer: Send {
    /// The next thing that has happened to its device. It is asked before each frame's commands are
    /// chosen, until there is no more.
    fn poll(&mut self) -> Option<DeviceEvent> {
        None
    }

    /// Carries out a frame's commands in order, and adds the faults since the last call. A command
    /// for a voice that has ended is ignored.
    fn apply(&mut self, commands: &[Command], faults: &mut Vec<Fault>);

    /// Follows each `apply`, with the real seconds that its frame lasts.
    fn advance(&mut self, dt: f32) {}

    /// Mixes what comes next over `samples`, which are silent. It is called in every frame of a game
    /// whose sound goes to a file. A mixer that plays on a device leaves them as they are.
    fn render(&mut self, samples: &mut [Stereo]) {}
}

/// A mixer on the system's default device.
pub(crate) fn on_default_device() -> Result<Box<dyn Mixer>, String> {
    #[cfg(feature = "device")]
    return Ok(Box::new(DeviceMixer::start(cpal::CpalDriver)?));
    #[cfg(not(feature = "device"))]
    Err("it was built without the feature `device` of scurry-audio".into())
}

/// A change of a mixer's device.
#[derive(Clone, Debug)]
pub enum DeviceEvent {
    /// A device has been opened. The mixer still has its clips, and none of its voices.
    Opened,
    /// An outage has begun, for this cause.
    Unavailable(String),
}

/// The mixer that plays nothing.
pub struct NullMixer;

impl Mixer for NullMixer {
    fn apply(&mut self, _: &[Command], _: &mut Vec<Fault>) {}
}

/// Names a clip. No number is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId(pub u64);

/// Names one playing of a clip. No number is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VoiceId(pub u64);

/// What a [`Mixer`] is told.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Keeps a clip.
    Load {
        /// Its name from now on.
        clip: ClipId,
        /// Its sound.
        samples: Samples,
    },
    /// Forgets a clip. Voices that are playing it go on.
    Unload {
        /// The clip.
        clip: ClipId,
    },
    /// Starts a voice. Unless it loops, it ends with its clip.
    Play {
        /// Its name from now on.
        voice: VoiceId,
        /// What it plays.
        clip: ClipId,
        /// How far into the clip it starts.
        from_seconds: f64,
        /// Whether the clip's start follows its end.
        looping: bool,
        /// Whether both channels get the mean of the clip's two.
        mono: bool,
        /// How it sounds at first.
        blend: Blend,
    },
    /// Takes a voice to another blend, without a click.
    Change {
        /// The voice.
        voice: VoiceId,
        /// How it is to sound.
        blend: Blend,
    },
    /// Ends a voice, without a click.
    Stop {
        /// The voice.
        voice: VoiceId,
    },
}

/// How a voice enters the mix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    /// What each channel is multiplied by.
    pub gains: Stereo,
    /// The seconds of the clip that pass in a second.
    pub speed: f32,
}

/// A clip could not be played to its end.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The clip.
    pub clip: ClipId,
    /// Why not, in words.
    pub cause: String,
}
