//! The mixer on kira, for a device or for a file.

use super::playback::{Playback, Remote};
use super::{ClipId, Command, Fault, Mixer, SAMPLE_RATE, Samples, Stereo, VoiceId};
use crate::settings::MOST_VOICES;
use kira::backend::{Backend, Renderer};
use kira::effect::compressor::CompressorBuilder;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};
use rustc_hash::FxHashMap;
use std::convert::Infallible;
use std::fmt::Display;
use std::time::Duration;

struct KiraMixer<B: Backend> {
    manager: AudioManager<B>,
    render: fn(&mut B, &mut [Stereo]),
    clips: FxHashMap<ClipId, Samples>,
    voices: FxHashMap<VoiceId, (ClipId, Remote)>,
}

/// A backend that mixes when it is asked to.
struct Offline(Option<Renderer>);

/// A mixer that gives the same samples for the same commands.
pub(crate) fn offline() -> Result<Box<dyn Mixer>, String> {
    KiraMixer::open(|Offline(renderer): &mut Offline, samples: &mut [Stereo]| {
        if let Some(renderer) = renderer {
            renderer.on_start_processing();
            renderer.process(samples.as_flattened_mut(), 2);
        }
    })
}

/// A mixer on the system's default device, which it follows when that changes.
#[cfg(feature = "device")]
pub(crate) fn device() -> Result<Box<dyn Mixer>, String> {
    // ALSA prints a page of its own when there is no card. That can be stopped for one thread, for good.
    let open = || -> Result<Box<dyn Mixer>, String> {
        #[cfg(target_os = "linux")]
        let _hushed = alsa::Output::local_error_handler();
        KiraMixer::<kira::DefaultBackend>::open(|_, _| {})
    };
    let mixer: Result<Box<dyn Mixer>, String> = match cfg!(target_os = "linux") {
        true => (std::thread::Builder::new().spawn(open).map_err(|cause| cause.to_string()))
            .and_then(|thread| thread.join().unwrap_or_else(|_| Err("its driver failed".into()))),
        false => open(),
    };
    mixer.map_err(|cause: String| format!("no sound device can be opened ({cause})"))
}

#[cfg(not(feature = "device"))]
pub(crate) fn device() -> Result<Box<dyn Mixer>, String> {
    Err("it was built without the feature `device` of scurry-audio".into())
}

impl<B: Backend<Settings: Default, Error: Display> + Send + 'static> KiraMixer<B> {
    fn open(render: fn(&mut B, &mut [Stereo])) -> Result<Box<dyn Mixer>, String> {
        // Loud sounds together are turned down, where they would be clipped.
        let limiter: CompressorBuilder = CompressorBuilder::new()
            .threshold(-0.5)
            .ratio(100.0)
            .attack_duration(Duration::from_micros(10))
            .release_duration(Duration::from_millis(100));
        // Beside those that play, there are those that fade out.
        let main_track_builder: MainTrackBuilder =
            MainTrackBuilder::new().sound_capacity(4 * MOST_VOICES).with_effect(limiter);
        let manager: AudioManager<B> =
            AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() })
                .map_err(|cause: B::Error| cause.to_string())?;
        Ok(Box::new(Self {
            manager,
            render,
            clips: Default::default(),
            voices: Default::default(),
        }))
    }
}

impl<B: Backend + Send> Mixer for KiraMixer<B> {
    fn apply(&mut self, commands: &[Command], faults: &mut Vec<Fault>) {
        for command in commands {
            match *command {
                Command::Load { clip, ref samples } => {
                    drop(self.clips.insert(clip, samples.clone()))
                }
                Command::Unload { clip } => drop(self.clips.remove(&clip)),
                Command::Play { voice, clip, from_seconds, looping, mono, blend } => {
                    let Some(samples) = self.clips.get(&clip) else { continue };
                    match Playback::new(samples, from_seconds, looping, mono, blend) {
                        // kira is full only if its device has stalled, and then nothing is heard.
                        Ok((playback, remote)) => {
                            if self.manager.play(playback).is_ok() {
                                self.voices.insert(voice, (clip, remote));
                            }
                        }
                        Err(cause) => faults.push(Fault { clip, cause }),
                    }
                }
                Command::Change { voice, blend } => {
                    if let Some((_, remote)) = self.voices.get_mut(&voice) {
                        remote.change(blend);
                    }
                }
                Command::Stop { voice } => {
                    if let Some((_, mut remote)) = self.voices.remove(&voice) {
                        remote.stop();
                    }
                }
            }
        }
        self.voices.retain(|_, (clip, remote): &mut (ClipId, Remote)| {
            if let Some(Err(cause)) = remote.outcome() {
                faults.push(Fault { clip: *clip, cause: cause.clone() });
                return false;
            }
            !matches!(remote.outcome(), Some(Ok(())))
        });
    }

    fn render(&mut self, samples: &mut [Stereo]) {
        (self.render)(self.manager.backend_mut(), samples);
    }
}

impl Backend for Offline {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
