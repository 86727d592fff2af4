//! The main loop, and the recording, report, dump and screenshot that a run writes.

use super::args::{Args, help};
use super::limiter::Limiter;
use super::recording::{Frame, Next, Recorder, Replay};
use super::{App, console, files, interrupt, logger, tune};
use crate::base::{Error, ErrorKind, Fields, InputEvent, InputScript, NutId, VERSION, disk};
use crate::runtime::device::with_window;
use crate::runtime::engine::{Engine, FrameInput};
use scurry_jobs::panic_message;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The main loop's state: its input sources, its recorder and its limiter.
struct Run {
    args: Args,
    script: InputScript,
    replay: Option<Replay>,
    recorder: Option<Recorder>,
    /// The profile before any of the game's code has run, for the recorder.
    profile: Fields,
    limiter: Limiter,
    interrupted: Arc<AtomicBool>,
}

pub(super) fn run(mut app: App) -> ExitCode {
    logger::start(std::mem::take(&mut app.log_listeners), app.log_file.clone());
    let outcome = if app.setup_error.is_none() && (app.args.help || app.args.version) {
        let flags = app.args.help.then(|| format!("\n\nFlags:\n  {}", help(&app.flags)));
        print_line(&format!("Made with Scurry {VERSION}{}", flags.unwrap_or_default()));
        Ok(())
    } else if let (None, Some(subcommand)) = (&app.setup_error, app.args.subcommand.take()) {
        subcommand.run(app)
    } else if app.setup_error.is_none() && app.args.tune {
        return tune::tune(&app).unwrap_or_else(|error| app.reporter.fail(error).code().into());
    } else {
        play_for_a_player(app)
    };
    outcome.map_or_else(|error| error.code().into(), |()| ExitCode::SUCCESS)
}

/// Prints a line. Unlike `println!`, it does not panic if standard output is closed.
pub(super) fn print_line(line: &str) {
    drop(writeln!(std::io::stdout(), "{line}"));
}

/// Plays, and sees to it that a player without a terminal learns why the game has ended.
fn play_for_a_player(app: App) -> Result<(), Error> {
    let outcome = catch_unwind(AssertUnwindSafe(|| play(app))).unwrap_or_else(|panic| {
        let text = format!("the engine has panicked: {}", panic_message(&*panic));
        log::error!("{text}");
        console::alert(&text);
        resume_unwind(panic)
    });
    outcome.inspect_err(|error| console::alert(&format!("{error} [code {}]", error.code())))
}

/// Any error that this returns has been logged.
fn play(mut app: App) -> Result<(), Error> {
    let interrupted = interrupt::watch();
    let (script, mut replay) = open_inputs(&app).map_err(|error| app.reporter.fail(error))?;
    let mut game = app.prepare(replay.as_ref())?;
    if let Some(replay) = &mut replay {
        game.world.saves().supply(replay.take_first_saves());
    }
    let args = std::mem::take(&mut game.args);
    let profile = Fields::clone(&game.world.profile_service().values);
    let run =
        Run { args, script, replay, recorder: None, profile, limiter: Limiter::new(), interrupted };
    if run.args.headless {
        return run.play(game.headless()?);
    }
    let modules = Arc::clone(game.world.modules());
    let window = game.world.window().clone();
    let icon = game.world.services.options.icon(&game.world.services.assets);
    let icon = icon.map_err(|error| game.world.report(error)).ok().flatten();
    let mut game = Some(game);
    let play = |renderer, device| {
        game.take().map_or(Ok(()), |game| run.play(game.start(renderer, device)?))
    };
    let played = with_window(&window, icon.as_deref(), &modules, play);
    played.unwrap_or_else(|error| {
        Err(game.map_or(error.clone(), |mut game| {
            game.world.report_module_errors();
            game.world.snapshot.services.reporter.fail(error)
        }))
    })
}

fn open_inputs(app: &App) -> Result<(InputScript, Option<Replay>), Error> {
    app.setup_error.clone().map_or(Ok(()), Err)?;
    let Args { input, replay, record, screenshot, dump, report, .. } = &app.args;
    let mut taken: Vec<&PathBuf> = [input, replay].into_iter().flatten().collect();
    for output in [record, screenshot, dump, report].into_iter().flatten() {
        files::check_writable(output, &taken)?;
        taken.push(output);
    }
    let script = input.as_deref().map(InputScript::load).transpose()?;
    Ok((script.unwrap_or_default(), replay.as_deref().map(Replay::open).transpose()?))
}

impl Run {
    /// Plays to the end, and then writes what was asked for, however the run ended.
    fn play(mut self, mut engine: Engine) -> Result<(), Error> {
        let played = engine.on_pool(|engine| {
            // Created this late so that a failed start leaves an older recording intact.
            if let Some(path) = &self.args.record {
                self.recorder =
                    Some(Recorder::create(path, &engine.world, std::mem::take(&mut self.profile))?);
            }
            while !self.is_over(engine) && self.frame(engine)? {}
            Ok(())
        });
        let Args { report, dump, screenshot, .. } = &self.args;
        let outcomes = [
            Some(played),
            self.recorder.take().map(Recorder::finish),
            report.as_deref().map(|path| write_report(&mut engine, path)),
            dump.as_deref()
                .map(|path| disk::write(path, engine.world.dump(NutId::ROOT)?.as_bytes())),
            screenshot.as_deref().map(|path| write_screenshot(&mut engine, path)),
        ];
        for error in outcomes.into_iter().flatten().filter_map(Result::err) {
            if engine.world.services.reporter.failure() != Some(&error) {
                engine.world.fail(error);
            }
        }
        engine.on_pool(Engine::shut_down);
        engine.world.services.reporter.failure().cloned().map_or(Ok(()), Err)
    }

    fn is_over(&self, engine: &Engine) -> bool {
        let played = engine.frames;
        engine.is_quitting()
            || self.interrupted.load(Relaxed)
            || self.args.frames.is_some_and(|most| played >= most)
    }

    /// Plays one frame, unless the window is closed or the replay is over.
    fn frame(&mut self, engine: &mut Engine) -> Result<bool, Error> {
        let number = engine.frames;
        let recorded = match &mut self.replay {
            None => None,
            Some(replay) => match replay.next()? {
                Next::Frame(frame) => Some(frame),
                Next::End => return Ok(false),
                Next::Truncated => {
                    engine.world.report(replay.error(ErrorKind::ReplayCut, &[&number]));
                    return Ok(false);
                }
            },
        };
        let nominal = engine.world.services.options.frame_time();
        let period = recorded.as_ref().map_or(nominal, |frame| Duration::from_nanos(frame.nanos));
        let follows_display = engine.world.window().vsync && recorded.is_none();
        let measured = match engine.device.refresh().filter(|_| follows_display) {
            _ if self.args.headless => period,
            Some(refresh) => self.limiter.wait_for_display(refresh),
            None => self.limiter.wait(period.min(Duration::from_secs(1))),
        };

        let open = engine.poll_device();
        match recorded {
            _ if !open => return Ok(false),
            // A replayed game gets no live input, and so cannot refuse the request to close.
            Some(_) if engine.next.input.contains(&InputEvent::CloseRequested) => return Ok(false),
            Some(frame) => self.replay_frame(engine, frame)?,
            None => self.live_frame(engine, measured)?,
        }
        Ok(true)
    }

    fn live_frame(&mut self, engine: &mut Engine, dt: Duration) -> Result<(), Error> {
        self.script.play(engine.frames, engine.world.raw_input(), &mut engine.next.input)?;
        let options = &engine.world.services.options;
        let load_frames = if self.args.headless { options.headless_load_frames } else { 0 };
        engine.poll_background(load_frames);
        let Some(recorder) = &mut self.recorder else { return engine.frame(dt) };

        let FrameInput { input, loads, results } = engine.next.clone();
        let played = engine.frame(dt);
        let digest = engine.world.digest();
        recorder.write(&Frame {
            nanos: dt.as_nanos() as u64,
            input,
            loads,
            saves: engine.world.saves().take_reads(),
            results,
            hash: digest.hash_text(),
            digest: digest.fingerprint(),
        })?;
        played
    }

    fn replay_frame(&mut self, engine: &mut Engine, frame: Frame) -> Result<(), Error> {
        let number = engine.frames;
        // The window of a replay has its own size, and the game is told the recorded one.
        for event in std::mem::replace(&mut engine.next.input, frame.input) {
            if let InputEvent::Resize(size) = event {
                engine.picture_size = Some(size);
            }
        }
        engine.world.poll_saves(true, &mut engine.next.results);
        if self.replay.as_ref().is_some_and(|replay| replay.has_saves) {
            engine.next.results = frame.results;
        }
        engine.next.loads = frame.loads;
        engine.world.saves().supply(frame.saves);
        engine.frame(Duration::from_nanos(frame.nanos))?;
        if let Some(replay) = &mut self.replay
            && engine.world.hash_text() != frame.hash
            && let Some(warning) =
                replay.diverged(number, || engine.world.locate_difference(&frame.digest))?
        {
            engine.world.report(warning);
        }
        Ok(())
    }
}

fn write_report(engine: &mut Engine, path: &Path) -> Result<(), Error> {
    let text = serde_json::to_string_pretty(&engine.report())
        .map_err(|cause| disk::unwritable(path, &cause))?;
    disk::write(path, (text + "\n").as_bytes())
}

fn write_screenshot(engine: &mut Engine, path: &Path) -> Result<(), Error> {
    let png = engine.screenshot()?.to_png().map_err(|cause| disk::unwritable(path, &cause))?;
    disk::write(path, &png)
}
