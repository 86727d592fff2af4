//! Keys, fixed steps, pause, time scale and quit.

use crate::harness::*;
use scurry::prelude::*;
use scurry::{ButtonState, ErrorKind, InputEvent};
use std::time::Duration;

/// Logs what `read` gives in each `fixed_update` and in each `update`.
pub fn watch<T: Send + 'static>(
    game: &mut Game,
    read: fn(&Context) -> T,
) -> (NutId, Log<T>, Log<T>) {
    let (fixed, update) = (Log::new(), Log::new());
    let (first, second) = (fixed.clone(), update.clone());
    let actor = Actor::on(On::Fixed, move |cx| first.push(read(cx)))
        .and(On::Update, move |cx| second.push(read(cx)));
    (game.edit(|world| world.spawn(actor).id()), fixed, update)
}

#[test]
fn a_key_goes_through_its_four_states_and_losing_focus_releases_it() {
    use ButtonState::{Down, Pressed, Released, Up};
    each(|game| {
        let (_, fixed, update) = watch(game, |cx| cx.input().state(Key::W));
        for release in [InputEvent::Release(Key::W), InputEvent::FocusLost] {
            // The second press is the keyboard's repeat.
            let press = Some(InputEvent::Press(Key::W));
            for event in [None, press, None, press, Some(release), None] {
                event.into_iter().for_each(|event| game.engine.input(event));
                game.run(1);
            }
            assert_eq!(update.take(), [Up, Pressed, Down, Down, Released, Up]);
            assert_eq!(fixed.take(), [Up, Pressed, Down, Down, Released, Up]);
        }
    });
}

#[test]
fn a_tap_is_seen_once_by_each_hook_however_many_steps_its_frame_holds() {
    each(|game| {
        let (_, fixed, update) = watch(game, |cx| {
            let input = cx.input();
            [
                input.pressed(Key::Space).into(),
                input.released(Key::Space).into(),
                input.mouse_delta().x,
            ]
        });
        for (length, steps) in [(0.2, 0), (1.0, 1), (2.0, 2)] {
            game.engine.input(InputEvent::Press(Key::Space));
            game.engine.input(InputEvent::Mouse(Vec2::X));
            game.engine.input(InputEvent::Release(Key::Space));
            game.run_by(1, length);
            game.run(2);
            for (seen, calls) in [(fixed.take(), steps + 2), (update.take(), 3)] {
                assert_eq!((seen.len(), seen[0]), (calls, [1.0; 3]));
                assert!(seen[1..].iter().all(|later| *later == [0.0; 3]));
            }
        }
    });
}

#[test]
fn steps_keep_in_time_with_frames_whose_length_is_rounded() {
    for (target, fixed_fps) in [(30, 60), (60, 60), (120, 60), (120, 120), (300, 60), (90, 30)] {
        let app = App::new().workers(1).option("Target FPS", target).option("Fixed FPS", fixed_fps);
        let mut game = Game::new(app);
        let (_, fixed, _) = watch(&mut game, |cx| (cx.time().frame(), cx.dt()));
        game.run(600);
        let due = |step: u64| (step * target).div_ceil(fixed_fps) - 1;
        let wanted = (1..=600 * fixed_fps / target).map(|step| (due(step), 1.0 / fixed_fps as f32));
        assert_eq!(fixed.take(), Vec::from_iter(wanted), "at {target} and {fixed_fps}");
    }
}

#[test]
fn a_frame_of_an_hour_catches_up_only_to_the_limit() {
    each(|game| {
        let (_, fixed, update) = watch(game, |cx| cx.dt());
        for length in [Duration::from_secs(3600), Duration::MAX] {
            game.engine.step_by(length).unwrap();
            assert_eq!((fixed.take().len(), update.take()), (6, vec![0.1]));
            game.run(1);
            assert_eq!((fixed.take().len(), update.take().len()), (1, 1));
        }
    });
}

#[test]
fn a_pause_stops_all_but_what_keeps_running() {
    each(|game| {
        let ball = game.body("", PhysicsNut::dynamic(BALL), Vec3::ZERO);
        let (_, fixed, update) = watch(game, |cx| cx.input().pressed(Key::Space));
        let (item, item_fixed, item_update) = watch(game, |cx| cx.dt());
        let menu = game.edit(|world| world.spawn(PlainNut).set_keep_running(true).id());
        game.set(item, |nut| nut.reparent(menu));
        game.run_by(1, 2.5);
        game.act(|cx| cx.set_paused(true));
        let state = |game: &Game| {
            (game.at(ball), game.nut(ball).drawn_position(), game.world().time().elapsed())
        };
        let before = state(game);
        drop((fixed.take(), update.take(), item_fixed.take(), item_update.take()));

        game.engine.input(InputEvent::Press(Key::Space));
        game.run(9);
        game.act(|cx| cx.set_paused(false));
        assert_eq!(state(game), before);
        assert_eq!((fixed.take(), update.take(), item_fixed.take()), (vec![], vec![], vec![]));
        assert_eq!(item_update.take(), [STEP; 10]);

        game.run(1);
        assert_eq!((fixed.take(), update.take()), (vec![false], vec![false]));
        assert!(game.at(ball).y < before.0.y);
    });
}

#[test]
fn time_scale_changes_how_many_steps_there_are_and_not_their_length() {
    each(|game| {
        let (_, fixed, update) = watch(game, |cx| (cx.dt(), cx.time().real_dt()));
        for (asked, scale) in [(0.25, 0.25), (3.0, 3.0), (0.0, 0.0), (-1.0, 0.0), (1e9, 100.0)] {
            game.edit(|world| world.set_time_scale(asked));
            let before = game.world().time().elapsed();
            game.run(8);
            assert_eq!(fixed.take(), vec![(STEP, STEP); (8.0 * scale) as usize]);
            update.take().into_iter().for_each(|(dt, _)| assert_about(dt, STEP * scale, 1e-6));
            assert_about((game.world().time().elapsed() - before) as f32, 8.0 * STEP * scale, 1e-4);
        }
        game.edit(|world| world.set_time_scale(f32::NAN));
        game.error(ErrorKind::NotFinite);
        assert_eq!(game.world().time().scale(), 100.0);
    });
}

#[test]
fn a_new_time_scale_starts_with_the_next_frame() {
    each(|game| {
        let (_, _, update) = watch(game, |cx| cx.dt());
        game.edit(|world| world.spawn(Actor::on(On::Fixed, |cx| cx.set_time_scale(0.5))).id());
        game.run(2);
        assert_eq!(update.take(), [STEP, STEP / 2.0]);
    });
}

#[test]
fn quitting_lets_the_frame_finish() {
    each(|game| {
        let (_, _, update) = watch(game, |cx| cx.time().frame());
        let quitter = Actor::on(On::Fixed, |cx| {
            if cx.time().frame() == 2 {
                cx.quit();
            }
        });
        game.edit(|world| world.spawn(quitter).id());
        game.run_until(|game| game.engine.is_quitting());
        assert_eq!(update.take(), [0, 1, 2]);
    });
}

#[test]
fn a_report_of_no_frames_claims_no_busy_workers() {
    let report = Game::new(App::new().workers(2)).engine.report();
    assert_eq!((report.frames, report.worker_busy), (0, vec![0.0; 2]));
}
