//! Sound for Scurry games: sounds in 3D, streamed music, buses, sound banks and impacts.
//!
//! ```no_run
//! use scurry::prelude::*;
//! use scurry_audio::{AudioPlugin, Sound, Sounds};
//!
//! #[derive(Default, Serialize, Deserialize)]
//! #[serde(default)]
//! struct Balloon {
//!     pop: Sound, // "pop": "./Resources/pop.wav", or the name of a bank's event
//! }
//!
//! impl Nut for Balloon {
//!     type Base = PhysicsNut;
//!
//!     fn collision_start(&mut self, cx: &mut Context, hit: &Collision) {
//!         cx.play_sound(self.pop.at(hit.point));
//!         cx.destroy();
//!     }
//! }
//!
//! fn main() -> ExitCode {
//!     App::from_args().plugin(AudioPlugin::default()).register::<Balloon>("Balloon").run()
//! }
//! ```
//!
//! [`Sounds`] plays a sound or music from any hook, a [`SoundNut`] is a lasting source, and a
//! [`Surface`] gives a body impact sounds. The module [`mixer`] lets a game bring its own output.
//!
//! Playback positions are counted in frame time, and never read from the device. So a game runs the
//! same with any device, or with none.
//!
//! # Features
//! - `device` (default): a sound card.

#![warn(unnameable_types)]

mod bank;
mod capture;
mod clip;
mod decode;
mod extension;
mod impacts;
mod lookup;
pub mod mixer;
mod music;
mod music_voices;
mod nut;
mod output;
mod params;
mod play;
mod plugin;
mod requests;
mod riff;
mod samples;
mod settings;
mod sound;
mod soundscape;
mod space;
mod voice;

pub use bank::Bank;
pub use clip::Clip;
pub use extension::Audio;
pub use impacts::Surface;
pub use nut::SoundNut;
pub use params::Bus;
pub use play::Play;
pub use plugin::AudioPlugin;
pub use requests::Sounds;
pub use settings::AudioSettings;
pub use sound::Sound;
