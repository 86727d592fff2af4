//! Playing a sound or music from a hook or from the [`World`].

use crate::play::Play;
use crate::sound::Sound;
use crate::soundscape::{Request, Soundscape};
use scurry::{Context, Error, World};

/// Plays sound from a hook's [`Context`] or from the [`World`], starting at the end of the frame.
#[expect(private_bounds, reason = "how a request travels is no part of the API")]
pub trait Sounds: RequestSink {
    /// Plays a sound once, to its end.
    fn play_sound(&mut self, sound: impl Into<Play>) {
        self.submit(Request::Sound(sound.into()));
    }

    /// Loops this state's music on [`Bus::Music`](crate::Bus::Music), and crossfades from any
    /// other. Music that is already playing goes on. It plays through a pause.
    fn play_music(&mut self, music: impl Into<Play>, fade_seconds: f32) {
        self.submit(Request::Music(music.into(), fade_seconds));
    }

    /// Fades this state's music out.
    fn stop_music(&mut self, fade_seconds: f32) {
        self.play_music(Sound::default(), fade_seconds);
    }
}

impl Sounds for Context<'_> {}
impl Sounds for World {}

pub(crate) trait RequestSink {
    fn submit(&mut self, request: Request);
}

impl RequestSink for Context<'_> {
    fn submit(&mut self, request: Request) {
        self.defer(move |world| world.submit(request));
    }
}

impl RequestSink for World {
    fn submit(&mut self, request: Request) {
        match self.extension_mut::<Soundscape>() {
            Some(soundscape) => soundscape.requests.push(request),
            None => self.report(Error::custom("cannot play a sound. Add the `AudioPlugin`")),
        }
    }
}
