//! The mixer interface, for a game that replaces the audio output.
//!
//! A mixer knows nothing of nuts, space, buses or pauses. It gets one batch of [`Command`]s a
//! frame, with final gains and speeds. Its errors and device changes become warnings, and never
//! affect the game.
//!
//! Give [`AudioPlugin::with_mixer`](crate::AudioPlugin::with_mixer) a [`Mixer`] of your own, or a
//! [`DeviceMixer`] with your own [`Driver`] to keep the built-in mixing.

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

/// The sample rate of [`Mixer::render`], in Hz.
pub const SAMPLE_RATE: u32 = 48_000;

/// Plays clips. Calls never overlap, but may come from a different thread in each frame.
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Mixer: Send {
    /// The next device event. It is called until it returns `None`, before each frame's commands.
    fn poll(&mut self) -> Option<DeviceEvent> {
        None
    }

    /// Executes a frame's commands in order, and appends the errors since the last call. A command
    /// for a voice that has ended is ignored.
    fn apply(&mut self, commands: &[Command], errors: &mut Vec<ClipError>);

    /// Called after each `apply`, with the frame's real duration in seconds.
    fn advance(&mut self, dt: f32) {}

    /// Mixes the next samples into a zeroed buffer. It is called in every frame while the sound is
    /// captured to a file. A mixer that plays on a device leaves the buffer alone.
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
#[non_exhaustive]
pub enum DeviceEvent {
    /// A device has been opened. The mixer still has its clips, and none of its voices.
    Opened,
    /// A device outage has begun, for this reason.
    Unavailable(String),
}

/// The mixer that plays nothing.
pub(crate) struct NullMixer;

impl Mixer for NullMixer {
    fn apply(&mut self, _: &[Command], _: &mut Vec<ClipError>) {}
}

/// Identifies a loaded clip. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId(pub u64);

/// Identifies one playback of a clip. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VoiceId(pub u64);

/// An instruction to a [`Mixer`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Loads a clip.
    Load {
        /// The new clip's id.
        clip: ClipId,
        /// The clip's audio data.
        samples: Samples,
    },
    /// Unloads a clip. Voices that are playing it go on.
    Unload {
        /// The clip.
        clip: ClipId,
    },
    /// Starts a voice. Unless it loops, it ends with its clip.
    Play {
        /// The new voice's id.
        voice: VoiceId,
        /// The clip to play.
        clip: ClipId,
        /// The start position in the clip.
        from_seconds: f64,
        /// Whether the clip repeats.
        looping: bool,
        /// Whether the clip is mixed down to mono before the gains apply.
        mono: bool,
        /// The initial gains and speed.
        mix: VoiceMix,
    },
    /// Changes a voice's gains and speed, without a click.
    Change {
        /// The voice.
        voice: VoiceId,
        /// The new gains and speed.
        mix: VoiceMix,
    },
    /// Ends a voice, without a click.
    Stop {
        /// The voice.
        voice: VoiceId,
    },
}

/// A voice's gains and playback speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoiceMix {
    /// The left and right gain.
    pub gains: Stereo,
    /// The playback speed, where 1 is the clip's own.
    pub speed: f32,
}

/// A clip could not be played to its end.
#[derive(Clone, Debug)]
pub struct ClipError {
    /// The clip.
    pub clip: ClipId,
    /// The reason, for the user.
    pub cause: String,
}
