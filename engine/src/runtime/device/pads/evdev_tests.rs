//! Plays a pad through the whole of gilrs: its Linux backend, its mappings and its filter.

use super::Pads;
use super::mock_evdev::{Descriptor, EV_ABS, EV_KEY, MockPad};
use crate::InputEvent::{self, PadPress, PadRelease};
use crate::PadButton::{Down, L2, Left, Right, South, Up};

const BTN_SOUTH: u16 = 0x130;
const BTN_DPAD_UP: u16 = 0x220;
const ABS_Z: u16 = 2;
const ABS_HAT0X: u16 = 0x10;
const ABS_HAT0Y: u16 = 0x11;

/// gilrs has a mapping for this one.
const DUALSHOCK_4: Descriptor = Descriptor {
    id: [3, 0x054c, 0x05c4, 0x8111],
    buttons: &[
        BTN_SOUTH, 0x131, 0x133, 0x134, 0x136, 0x137, 0x138, 0x139, 0x13a, 0x13b, 0x13c, 0x13d,
        0x13e,
    ],
    axes: &[
        (0, 0, 255),
        (1, 0, 255),
        (ABS_Z, 0, 255),
        (3, 0, 255),
        (4, 0, 255),
        (5, 0, 255),
        (ABS_HAT0X, -1, 1),
        (ABS_HAT0Y, -1, 1),
    ],
};

const UNMAPPED: Descriptor = Descriptor { id: [3, 1, 1, 1], ..DUALSHOCK_4 };

/// The presses and releases that come of some kernel events. They must not depend on how many
/// events arrive within one frame.
fn buttons(descriptor: Descriptor, sent: &[(u16, u16, i32)]) -> Vec<InputEvent> {
    let [one_by_one, at_once] = [1, sent.len()].map(|per_frame| {
        let (mut pad, mut events) = (MockPad::plug_in(descriptor), Vec::new());
        let mut pads = Pads::open(&mut events).unwrap();
        assert_eq!(events, [InputEvent::PadConnected(0)]);
        for frame in sent.chunks(per_frame) {
            frame.iter().for_each(|&(kind, code, value)| pad.send(kind, code, value));
            pads.poll(&mut events);
        }
        events.retain(|event| matches!(event, PadPress(..) | PadRelease(..)));
        events
    });
    assert_eq!(one_by_one, at_once);
    at_once
}

#[test]
fn each_tap_of_a_hat_is_a_press_and_a_release() {
    let taps =
        [(ABS_HAT0X, 1, Right), (ABS_HAT0X, -1, Left), (ABS_HAT0Y, -1, Up), (ABS_HAT0Y, 1, Down)];
    for descriptor in [DUALSHOCK_4, UNMAPPED] {
        for (axis, value, button) in taps {
            let sent = [(EV_ABS, axis, value), (EV_ABS, axis, 0)].repeat(2);
            let tap = [PadPress(0, button), PadRelease(0, button)];
            assert_eq!(buttons(descriptor, &sent), [tap, tap].concat());
        }
    }
}

#[test]
fn a_hat_that_skips_its_centre_releases_the_opposite_side_and_no_other() {
    let sent = [(ABS_HAT0Y, -1), (ABS_HAT0X, -1), (ABS_HAT0X, 1), (ABS_HAT0X, 0)];
    assert_eq!(
        buttons(DUALSHOCK_4, &sent.map(|(axis, value)| (EV_ABS, axis, value))),
        [
            PadPress(0, Up),
            PadPress(0, Left),
            PadRelease(0, Left),
            PadPress(0, Right),
            PadRelease(0, Right)
        ]
    );
}

#[test]
fn a_dpad_of_four_buttons_is_released_too() {
    let descriptor = Descriptor { buttons: &[BTN_DPAD_UP, 0x221, 0x222, 0x223], ..UNMAPPED };
    let sent = [(EV_KEY, BTN_DPAD_UP, 1), (EV_KEY, BTN_DPAD_UP, 0)];
    assert_eq!(buttons(descriptor, &sent), [PadPress(0, Up), PadRelease(0, Up)]);
}

#[test]
fn a_button_and_an_analogue_trigger_are_each_pressed_and_released_once() {
    let mut sent = vec![(EV_KEY, BTN_SOUTH, 1), (EV_KEY, BTN_SOUTH, 0)];
    sent.extend([100, 220, 255, 100, 0].map(|value| (EV_ABS, ABS_Z, value)));
    assert_eq!(
        buttons(DUALSHOCK_4, &sent),
        [PadPress(0, South), PadRelease(0, South), PadPress(0, L2), PadRelease(0, L2)]
    );
}
