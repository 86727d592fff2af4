//! The plugin: registers the audio types and tasks, and chooses the mixer.

use crate::Sounds;
use crate::capture::Capture;
use crate::extension::Audio;
use crate::impacts::{self, Surface};
use crate::mixer::{self, Mixer, ModuleMixer, NullMixer, OfflineMixer};
use crate::music::Music;
use crate::nut::SoundNut;
use crate::output::Output;
use scurry::{App, Error, Plugin, Stage, Task, World};

type Open = Box<dyn FnOnce() -> Result<Box<dyn Mixer>, String> + Send>;

/// Adds sound to a game: [`SoundNut`], [`Surface`], the settings of [`Audio`], the flag
/// `--audio-out`, and the task `"audio"` in [`Stage::Last`].
#[derive(Default)]
pub struct AudioPlugin {
    open: Option<Open>,
}

impl AudioPlugin {
    /// Plays through a custom [`Mixer`], even in a headless game. `open` is called as the game
    /// starts. If it fails, the game gets one warning and runs in silence.
    pub fn with_mixer(
        open: impl FnOnce() -> Result<Box<dyn Mixer>, String> + Send + 'static,
    ) -> Self {
        Self { open: Some(Box::new(open)) }
    }

    fn open(self, world: &mut World) -> Output {
        let path = world.settings::<Audio>().and_then(|it| it.out.as_deref());
        let capture = match path.map(Capture::create).transpose() {
            Ok(capture) => capture,
            Err(error) => {
                world.fail(error);
                return Output::default();
            }
        };
        let mixer: Result<Box<dyn Mixer>, String> = match self.open {
            Some(open) => open(),
            None if capture.is_some() => Ok(Box::new(OfflineMixer::new())),
            None if let Some(module) = world.audio_module() => {
                Ok(Box::new(ModuleMixer::new(module)))
            }
            None if world.is_headless() => Ok(Box::new(NullMixer)),
            None => mixer::on_default_device(),
        };
        let mixer = mixer.unwrap_or_else(|cause| {
            world.report(Error::warning(format_args!("the game goes on without sound: {cause}")));
            Box::new(NullMixer)
        });
        Output::new(mixer, capture)
    }
}

impl Plugin for AudioPlugin {
    fn build(self, app: App) -> App {
        // Setup runs again when its state is restarted, and the mixer must open only once.
        let mut unopened = Some(self);
        let open = move |world: &mut World| {
            if let Some(plugin) = unopened.take() {
                world.with_extension(|audio: &mut Audio, world| {
                    audio.mix.output = plugin.open(world)
                });
            }
        };
        app.extension::<Audio>("Audio")
            .feature::<Music>()
            .register::<SoundNut>("SoundNut")
            .component::<Surface>("Surface")
            .watch_contacts(impacts::play_impacts)
            .task(Task::exclusive("audio", Stage::Last, play_frame).also_in_host())
            .flag("--audio-out FILE", "Audio.out", "write what is heard as a WAV file")
            .setup(open)
    }
}

fn play_frame(world: &mut World) {
    world.take_module_sounds().iter().for_each(|path| world.play_sound(path.as_str()));
    let dt = world.time().real_dt();
    world.feature_mut::<Music>().into_iter().for_each(|music| music.fade(dt));
    world.with_extension(Audio::play_frame);
    world.feature_mut::<Music>().into_iter().for_each(|music| music.advance(dt));
}
