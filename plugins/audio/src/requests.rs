//! Playing a sound or music from a hook or from the [`World`].

use crate::extension::Audio;
use crate::music::Music;
use crate::play::Play;
use crate::sound::Sound;
use scurry::{Context, Error, World};

/// Plays sound from a hook's [`Context`] or from the [`World`], starting at the end of the frame.
#[expect(private_bounds, reason = "how a request travels is no part of the API")]
pub trait Sounds: RequestSink {
    /// Plays a sound once, to its end.
    fn play_sound(&mut self, sound: impl Into<Play>) {
        self.submit(Request::Sound(sound.into()));
    }

    /// Loops this state's music on [`Bus::Music`](crate::Bus::Music), and crossfades from any
    /// other. Music that is already playing goes on. It plays through a pause, and it is part of
    /// saved games and checkpoints.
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

pub(crate) enum Request {
    Sound(Play),
    /// The number is the fade's duration in seconds.
    Music(Play, f32),
}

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
        let Some(music) = self.feature_mut::<Music>() else {
            return self.report(Error::custom("cannot play a sound. Add the `AudioPlugin`"));
        };
        match request {
            Request::Sound(play) => Audio::with_soundscape(self, |it| it.requests.push(play)),
            Request::Music(play, fade) => {
                let mut music = std::mem::take(music);
                music.change(play, fade, self).unwrap_or_else(|error| self.report(error));
                music.install(self);
            }
        }
    }
}
