//! Executes mixer commands on kira. The owner of the [`Renderer`] pulls the samples.

use super::playback::{Playback, PlaybackHandle};
use super::{ClipError, ClipId, Command, Mixer, SAMPLE_RATE, Samples, Stereo, VoiceId};
use crate::settings::MAX_VOICES;
use kira::backend::{Backend, Renderer};
use kira::effect::compressor::CompressorBuilder;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};
use rustc_hash::FxHashMap;
use std::convert::Infallible;
use std::time::Duration;

/// The game's end of a [`Renderer`].
pub(super) type Manager = AudioManager<Detached>;

/// A kira backend that only hands its renderer over.
pub(super) struct Detached(Option<Renderer>);

#[derive(Default)]
pub(super) struct KiraMixer {
    /// `None` without a device. Clips are then still loaded, but voices are not started.
    manager: Option<Manager>,
    clips: FxHashMap<ClipId, Samples>,
    voices: FxHashMap<VoiceId, (ClipId, PlaybackHandle)>,
}

/// A mixer that gives the same samples for the same commands.
pub(crate) struct OfflineMixer {
    mixer: KiraMixer,
    renderer: Renderer,
}

/// Makes the two ends of an empty mix.
pub(super) fn new_mix(sample_rate: u32) -> (Manager, Renderer) {
    // A limiter turns a loud mix down before it clips.
    let limiter = CompressorBuilder::new()
        .threshold(-0.5)
        .ratio(100.0)
        .attack_duration(Duration::from_micros(10))
        .release_duration(Duration::from_millis(100));
    // The capacity leaves room for voices that are fading out.
    let main_track_builder =
        MainTrackBuilder::new().sound_capacity(4 * MAX_VOICES).with_effect(limiter);
    let Ok(mut manager) = Manager::new(AudioManagerSettings {
        main_track_builder,
        backend_settings: sample_rate,
        ..Default::default()
    });
    let renderer = manager.backend_mut().0.take().expect("a new manager has started its backend");
    (manager, renderer)
}

impl KiraMixer {
    /// Switches to another mix, or to none. The former mix's voices end.
    pub fn connect(&mut self, manager: Option<Manager>) {
        self.manager = manager;
        self.voices.clear();
    }
}

impl Mixer for KiraMixer {
    fn apply(&mut self, commands: &[Command], errors: &mut Vec<ClipError>) {
        for command in commands {
            match *command {
                Command::Load { clip, ref samples } => {
                    drop(self.clips.insert(clip, samples.clone()))
                }
                Command::Unload { clip } => drop(self.clips.remove(&clip)),
                Command::Play { voice, clip, from_seconds, looping, mono, mix } => {
                    let Some(manager) = &mut self.manager else { continue };
                    let Some(samples) = self.clips.get(&clip) else { continue };
                    match Playback::new(samples, from_seconds, looping, mono, mix) {
                        // kira is full only if its device has stalled, and then nothing is heard.
                        Ok((playback, handle)) => {
                            if manager.play(playback).is_ok() {
                                self.voices.insert(voice, (clip, handle));
                            }
                        }
                        Err(cause) => errors.push(ClipError { clip, cause }),
                    }
                }
                Command::Change { voice, mix } => {
                    if let Some((_, handle)) = self.voices.get_mut(&voice) {
                        handle.change(mix);
                    }
                }
                Command::Stop { voice } => {
                    if let Some((_, mut handle)) = self.voices.remove(&voice) {
                        handle.stop();
                    }
                }
            }
        }
        self.voices.retain(|_, (clip, handle)| {
            if let Some(Err(cause)) = handle.outcome() {
                errors.push(ClipError { clip: *clip, cause: cause.clone() });
                return false;
            }
            !matches!(handle.outcome(), Some(Ok(())))
        });
    }
}

impl OfflineMixer {
    pub fn new() -> Self {
        let (manager, renderer) = new_mix(SAMPLE_RATE);
        Self { mixer: KiraMixer { manager: Some(manager), ..Default::default() }, renderer }
    }
}

impl Mixer for OfflineMixer {
    fn apply(&mut self, commands: &[Command], errors: &mut Vec<ClipError>) {
        self.mixer.apply(commands, errors);
    }

    fn render(&mut self, samples: &mut [Stereo]) {
        self.renderer.on_start_processing();
        self.renderer.process(samples.as_flattened_mut(), 2);
    }
}

impl Backend for Detached {
    /// The sample rate.
    type Settings = u32;
    type Error = Infallible;

    fn setup(sample_rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
