//! An audio module as a [`Mixer`].

use super::{ClipError, ClipId, Command, Mixer, Samples, VoiceMix};
use scurry_module::{Audio, AudioRef, Failure, Instance, Outcome, Voice, VoiceFlags};

pub(crate) struct ModuleMixer {
    /// `None` once the module has failed.
    module: Option<Instance<AudioRef<'static>>>,
    changes: Vec<Voice>,
    failure: Option<Failure>,
}

impl ModuleMixer {
    pub fn new(module: Instance<AudioRef<'static>>) -> Self {
        Self { module: Some(module), changes: Vec::new(), failure: None }
    }

    fn attempt(&mut self, call: impl FnOnce(AudioRef<'_>, &mut Vec<Voice>) -> Outcome) {
        let Some(module) = &mut self.module else { return };
        if let Err(failure) = call(module.lend(), &mut self.changes) {
            (self.module, self.failure) = (None, Some(failure));
        }
    }
}

impl Mixer for ModuleMixer {
    fn apply(&mut self, commands: &[Command], errors: &mut Vec<ClipError>) {
        self.attempt(|mut module, changes| {
            commands.iter().try_for_each(|command| forward(&mut module, command, changes))
        });
        let silenced = |failure| ClipError {
            clip: ClipId(0),
            cause: format!("the audio module is silenced: {failure}"),
        };
        errors.extend(self.failure.take().map(silenced));
    }

    fn advance(&mut self, dt: f32) {
        self.attempt(|mut module, changes| module.play(changes, dt));
        self.changes.clear();
    }
}

fn forward(module: &mut AudioRef<'_>, command: &Command, changes: &mut Vec<Voice>) -> Outcome {
    let voice_with = |id, VoiceMix { gains, speed }| Voice { id, gains, speed, ..Voice::default() };
    match *command {
        Command::Load { clip, samples: Samples::Decoded { sample_rate, ref samples } } => {
            module.load(clip.0, sample_rate, samples.as_flattened())?;
        }
        Command::Load { clip, samples: Samples::Encoded(ref file) } => {
            module.load_file(clip.0, file)?
        }
        Command::Unload { clip } => {
            // Flush the pending changes first, since one may start a voice of this clip.
            module.play(&std::mem::take(changes), 0.0)?;
            module.unload(clip.0)?;
        }
        Command::Play { voice, clip, from_seconds, looping, mono, mix } => {
            let flags =
                VoiceFlags::START.with(VoiceFlags::LOOPING, looping).with(VoiceFlags::MONO, mono);
            changes.push(Voice { clip: clip.0, from_seconds, flags, ..voice_with(voice.0, mix) });
        }
        Command::Change { voice, mix } => changes.push(voice_with(voice.0, mix)),
        Command::Stop { voice } => {
            changes.push(Voice { id: voice.0, flags: VoiceFlags::STOP, ..Voice::default() })
        }
    }
    Ok(())
}
