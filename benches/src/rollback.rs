//! Times checkpoints, restores and saves, each as a share of the scene's plain frame in the same run.
//!
//! A checkpoint shares data with the world, and the next frame pays for copying what it writes. So
//! the cost of a checkpoint, or of a restore, includes all that it adds to the frame after it.

use crate::Failure;
use crate::args::Args;
use crate::measure::{self, WARM_UP, rounded};
use scurry::Checkpoint;
use scurry::prelude::*;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How many checkpoints are kept, as rollback netplay would.
const KEPT: usize = 8;
/// The frames of each kind in a round.
const FRAMES: usize = 24;

#[derive(Serialize)]
struct Costs {
    scene: &'static str,
    frame_ms: f64,
    checkpoint_ms: f64,
    restore_ms: f64,
    checkpoint_frames: f64,
    restore_frames: f64,
    /// The worst frame from the request of a save to its result, at 60 frames a second, in usual
    /// frames: for the run's first save, and the median of the later ones.
    first_save_frames: f64,
    save_frames: f64,
    /// From the request to the result.
    save_ms: f64,
}

pub fn time(args: &Args) -> Result<(), Failure> {
    let ((app, _project), saves) = (measure::game(args)?, tempfile::tempdir()?);
    let save_on_key = Task::new("save", Stage::Update, |cx| {
        if cx.input().pressed(Key::F5) {
            cx.save_game("bench");
        }
    });
    let app = app.task(save_on_key).saves(saves.path()).option("Headless Load Frames", 0);
    let costs = app.strict().build()?.on_pool(|engine| {
        (0..WARM_UP).try_for_each(|_| engine.step())?;
        let (first_save_frames, _) = time_save(engine)?;
        let rounds = (0..args.rounds).map(|_| time_round(engine)).collect::<Result<Vec<_>, _>>()?;
        let saves = (0..args.rounds).map(|_| time_save(engine)).collect::<Result<Vec<_>, _>>()?;
        let of_rounds = |figure: fn(&[f64; 3]) -> f64| rounded(median(rounds.iter().map(figure)));
        Ok::<_, Failure>(Costs {
            scene: args.scenes[0].name(),
            frame_ms: of_rounds(|[frame, ..]| *frame),
            checkpoint_ms: of_rounds(|[_, checkpoint, _]| *checkpoint),
            restore_ms: of_rounds(|[.., restore]| *restore),
            checkpoint_frames: of_rounds(|[frame, checkpoint, _]| checkpoint / frame),
            restore_frames: of_rounds(|[frame, _, restore]| restore / frame),
            first_save_frames: rounded(first_save_frames),
            save_frames: rounded(median(saves.iter().map(|save| save.0))),
            save_ms: rounded(median(saves.iter().map(|save| save.1))),
        })
    })?;
    measure::print(&costs, args.json)
}

/// The milliseconds of a plain frame, and those that a checkpoint and a restore add to one. All
/// three play the same frames.
fn time_round(engine: &mut Engine) -> Result<[f64; 3], Failure> {
    let start = engine.checkpoint()?;
    let plain = time_frames(engine, |_| Ok(()))?;

    engine.restore(&start);
    let mut kept = VecDeque::<Checkpoint>::new();
    let with_checkpoint = time_frames(engine, |engine| {
        kept.truncate(KEPT - 1);
        kept.push_front(engine.checkpoint()?);
        Ok(())
    })?;

    engine.restore(&start);
    let mut with_restore = Vec::new();
    for _ in 0..FRAMES {
        let checkpoint = engine.checkpoint()?;
        (0..2).try_for_each(|_| engine.step())?;
        let before = Instant::now();
        engine.restore(&checkpoint);
        engine.step()?;
        with_restore.push(milliseconds(before));
    }
    Ok([plain, with_checkpoint - plain, median(with_restore) - plain])
}

/// The median time of a frame together with what is done before it.
fn time_frames(
    engine: &mut Engine,
    mut before_each: impl FnMut(&mut Engine) -> Result<(), scurry::Error>,
) -> Result<f64, Failure> {
    let frame = |_| {
        let before = Instant::now();
        before_each(engine).and_then(|()| engine.step()).map(|()| milliseconds(before))
    };
    Ok(median((0..FRAMES).map(frame).collect::<Result<Vec<_>, _>>()?))
}

/// Saves at 60 frames a second. Returns the worst frame over the usual, and the time to the result.
fn time_save(engine: &mut Engine) -> Result<(f64, f64), Failure> {
    let paced_frame = |engine: &mut Engine| {
        let before = Instant::now();
        engine.step()?;
        let time = milliseconds(before);
        std::thread::sleep((Duration::from_secs(1) / 60).saturating_sub(before.elapsed()));
        Ok::<_, scurry::Error>(time)
    };
    let usual = median((0..FRAMES).map(|_| paced_frame(engine)).collect::<Result<Vec<_>, _>>()?);
    engine.input(scurry::InputEvent::Press(Key::F5));
    engine.input(scurry::InputEvent::Release(Key::F5));
    let (asked, mut worst) = (Instant::now(), 0.0_f64);
    while engine.world().save_results().is_empty() {
        worst = worst.max(paced_frame(engine)?);
    }
    Ok((worst / usual, milliseconds(asked)))
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
