//! Pads that are played through the device trait.

use super::Device;
use crate::InputEvent::{self, PadConnected, PadDisconnected, PadPress, PadRelease};
use crate::prelude::*;
use crate::{ButtonState, Error, ErrorKind, Response};
use parking_lot::Mutex;
use std::sync::Arc;

/// Each frame's events.
struct Scripted(std::vec::IntoIter<Vec<InputEvent>>);

impl Device for Scripted {
    fn poll(&mut self, events: &mut Vec<InputEvent>, _: &mut Vec<Error>) -> bool {
        events.extend(self.0.next().unwrap_or_default());
        true
    }
}

/// What `update` sees in each frame.
fn play(frames: Vec<Vec<InputEvent>>) -> Vec<Input> {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let task = Task::new("look", Stage::Update, move |cx| log.lock().push(cx.input().clone()));
    let (mut engine, count) = (App::new().workers(1).task(task).build().unwrap(), frames.len());
    engine.device = Box::new(Scripted(frames.into_iter()));
    (0..count).for_each(|_| engine.step().unwrap());
    seen.lock().clone()
}

#[test]
fn each_of_the_17_buttons_goes_through_its_states_alone() {
    use PadButton::*;
    let all = [
        South, East, West, North, L1, L2, L3, R1, R2, R3, Select, Start, Mode, Up, Down, Left,
        Right,
    ];
    let frames = all.map(|it| [vec![PadPress(0, it)], vec![], vec![PadRelease(0, it)], vec![]]);
    let seen = play(frames.concat());
    for (button, frames) in all.into_iter().zip(seen.chunks(4)) {
        let states =
            [ButtonState::Pressed, ButtonState::Down, ButtonState::Released, ButtonState::Up];
        for (input, state) in frames.iter().zip(states) {
            let wanted = all.map(|it| if it == button { state } else { ButtonState::Up });
            assert_eq!(all.map(|it| input.state(it)), wanted);
        }
    }
}

#[test]
fn each_of_the_6_axes_moves_alone() {
    use PadAxis::*;
    let all = [LeftX, LeftY, LeftTrigger, RightX, RightY, RightTrigger];
    let frames =
        all.map(|it| [1.0, 0.04, 0.0].map(|value| vec![InputEvent::PadAxis(0, it, value)]));
    for (axis, frames) in all.into_iter().zip(play(frames.concat()).chunks(3)) {
        assert_eq!(all.map(|it| frames[0].pad(0).axis(it)), all.map(|it| f32::from(it == axis)));
        assert_eq!(all.map(|it| frames[1].pad(0).axis(it)), [0.0; 6]);
    }
}

#[test]
fn pads_are_apart_and_one_that_is_unplugged_lets_go() {
    let (south, x) = (PadButton::South, PadAxis::LeftX);
    let seen = play(vec![
        vec![PadConnected(0), PadConnected(1)],
        vec![PadPress(1, south), InputEvent::PadAxis(1, x, -1.0), InputEvent::PadAxis(0, x, 0.5)],
        vec![PadDisconnected(1)],
        vec![PadConnected(1)],
    ]);
    let plugged = |input: &Input| Vec::from_iter(input.pads().map(|(number, _)| number));
    assert_eq!(Vec::from_iter(seen.iter().map(plugged)), [&[0, 1][..], &[0, 1], &[0], &[0, 1]]);
    assert_eq!([0, 1].map(|pad| seen[1].pad(pad).pressed(south)), [false, true]);
    assert_eq!(seen[1].pad_axis(x), -1.0);
    assert!(seen[2].pad(1).released(south) && seen[2].pad_axis(x) > 0.0);
    assert!(!seen[3].pad(1).is_down(south) && seen[3].pad(1).axis(x) == 0.0);
}

#[test]
fn a_devices_warning_comes_once_and_does_not_end_a_strict_game() {
    struct Padless;
    impl Device for Padless {
        fn poll(&mut self, _: &mut Vec<InputEvent>, warnings: &mut Vec<Error>) -> bool {
            warnings.push(Error::new(ErrorKind::NoGamepads, &[&"no service"]));
            true
        }
    }
    let (tell, heard) = std::sync::mpsc::channel();
    let app = App::new().strict().on_error(move |error| {
        tell.send(error.kind()).unwrap();
        Response::GoOn
    });
    let mut engine = app.build().unwrap();
    engine.device = Box::new(Padless);
    (0..3).for_each(|_| engine.step().unwrap());
    assert_eq!(Vec::from_iter(heard.try_iter()), [ErrorKind::NoGamepads]);
}
