//! Gamepads, on gilrs.

use crate::base::{Error, ErrorKind, InputEvent, Pad, PadAxis, PadButton};
use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};

/// The system's pads.
pub(super) struct Pads {
    service: Gilrs,
    slots: PadSlots,
}

/// The gilrs id of the pad with each pad number.
#[derive(Default)]
struct PadSlots([Option<usize>; Pad::MOST as usize]);

impl Pads {
    /// Starts gilrs, and adds an event for each pad that is plugged in already.
    pub fn open(events: &mut Vec<InputEvent>) -> Result<Self, Error> {
        // The engine has dead zones of its own, and a recording holds the values before them.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let service = (builder.with_force_feedback(false).build())
            .map_err(|cause| Error::new(ErrorKind::NoGamepads, &[&cause]))?;
        let mut slots = PadSlots::default();
        for (id, _) in service.gamepads() {
            events.extend(slots.translate(id.into(), EventType::Connected));
        }
        Ok(Self { service, slots })
    }

    pub fn poll(&mut self, events: &mut Vec<InputEvent>) {
        // Most pads report the D-pad as two axes. The filter that makes buttons of them releases
        // only those that the service has down, so the service must learn of each filtered event.
        while let Some(event) =
            self.service.next_event().filter_ev(&axis_dpad_to_button, &mut self.service)
        {
            self.service.update(&event);
            events.extend(self.slots.translate(event.id.into(), event.event));
        }
    }
}

impl PadSlots {
    fn translate(&mut self, id: usize, event: EventType) -> Option<InputEvent> {
        let Some(pad) = self.number_of(Some(id)) else {
            // A pad that found all numbers taken gets one at its first event after one is freed.
            let free = self.number_of(None).filter(|_| event != EventType::Disconnected)?;
            self.0[usize::from(free)] = Some(id);
            return self.translate(id, event);
        };
        Some(match event {
            EventType::Connected => InputEvent::PadConnected(pad),
            EventType::Disconnected => {
                self.0[usize::from(pad)] = None;
                InputEvent::PadDisconnected(pad)
            }
            EventType::ButtonPressed(button, _) => InputEvent::PadPress(pad, from_button(button)?),
            EventType::ButtonReleased(button, _) => {
                InputEvent::PadRelease(pad, from_button(button)?)
            }
            EventType::ButtonChanged(Button::LeftTrigger2, value, _) => {
                InputEvent::PadAxis(pad, PadAxis::LeftTrigger, value)
            }
            EventType::ButtonChanged(Button::RightTrigger2, value, _) => {
                InputEvent::PadAxis(pad, PadAxis::RightTrigger, value)
            }
            EventType::AxisChanged(axis, value, _) => {
                let (axis, value) = from_axis(axis, value)?;
                InputEvent::PadAxis(pad, axis, value)
            }
            _ => return None,
        })
    }

    fn number_of(&self, id: Option<usize>) -> Option<u8> {
        (0..Pad::MOST).find(|pad| self.0[usize::from(*pad)] == id)
    }
}

fn from_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::L1,
        Button::LeftTrigger2 => PadButton::L2,
        Button::LeftThumb => PadButton::L3,
        Button::RightTrigger => PadButton::R1,
        Button::RightTrigger2 => PadButton::R2,
        Button::RightThumb => PadButton::R3,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::Mode => PadButton::Mode,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::C | Button::Z | Button::Unknown => return None,
    })
}

/// A pad that gilrs has no mapping for gives its triggers as axes that rest at -1.
fn from_axis(axis: Axis, value: f32) -> Option<(PadAxis, f32)> {
    Some(match axis {
        Axis::LeftStickX => (PadAxis::LeftX, value),
        Axis::LeftStickY => (PadAxis::LeftY, value),
        Axis::RightStickX => (PadAxis::RightX, value),
        Axis::RightStickY => (PadAxis::RightY, value),
        Axis::LeftZ => (PadAxis::LeftTrigger, value.midpoint(1.0)),
        Axis::RightZ => (PadAxis::RightTrigger, value.midpoint(1.0)),
        Axis::DPadX | Axis::DPadY | Axis::Unknown => return None,
    })
}

#[cfg(all(test, target_os = "linux"))]
mod evdev_tests;
#[cfg(all(test, target_os = "linux"))]
mod mock_evdev;

#[cfg(test)]
mod tests {
    use super::*;
    use EventType::{AxisChanged, ButtonChanged, ButtonPressed, Connected, Disconnected};

    #[test]
    fn a_pad_takes_the_lowest_free_number_and_keeps_it() {
        let mut slots = PadSlots::default();
        for id in 0..8 {
            assert_eq!(
                slots.translate(10 + id, Connected),
                Some(InputEvent::PadConnected(id as u8))
            );
        }
        assert_eq!(slots.translate(11, Connected), Some(InputEvent::PadConnected(1)));
        assert_eq!(slots.translate(99, Connected), None);
        assert_eq!(slots.translate(12, Disconnected), Some(InputEvent::PadDisconnected(2)));
        assert_eq!(slots.translate(12, Disconnected), None);
        let press = ButtonPressed(Button::South, Button::South.to_nec().unwrap());
        assert_eq!(slots.translate(99, press), Some(InputEvent::PadPress(2, PadButton::South)));
        assert_eq!(slots.translate(13, press), Some(InputEvent::PadPress(3, PadButton::South)));
    }

    #[test]
    fn a_trigger_runs_from_0_to_1_however_the_pad_reports_it() {
        let (mut slots, code) = (PadSlots::default(), Button::LeftTrigger2.to_nec().unwrap());
        for event in
            [ButtonChanged(Button::LeftTrigger2, 0.25, code), AxisChanged(Axis::LeftZ, -0.5, code)]
        {
            assert_eq!(
                slots.translate(0, event),
                Some(InputEvent::PadAxis(0, PadAxis::LeftTrigger, 0.25))
            );
        }
    }
}
