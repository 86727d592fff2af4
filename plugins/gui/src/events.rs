//! Translates the engine's input events to egui's. A gamepad becomes the arrow keys and Enter.

use egui::{
    Event, ImeEvent, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase,
    Vec2,
};
use scurry::{Input, InputEvent, Key, PadAxis, PadButton};

/// How far a stick is pushed when it counts as a direction.
const STICK_THRESHOLD: f32 = 0.5;

/// The seconds until a held direction first repeats, and then between repeats.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_PERIOD: f32 = 0.12;

const DIRECTIONS: [(PadButton, PadAxis, f32, egui::Key); 4] = [
    (PadButton::Up, PadAxis::LeftY, 1.0, egui::Key::ArrowUp),
    (PadButton::Down, PadAxis::LeftY, -1.0, egui::Key::ArrowDown),
    (PadButton::Left, PadAxis::LeftX, -1.0, egui::Key::ArrowLeft),
    (PadButton::Right, PadAxis::LeftX, 1.0, egui::Key::ArrowRight),
];

const MODIFIERS: [Key; 8] = {
    use Key::*;
    [LeftShift, RightShift, LeftControl, RightControl, LeftAlt, RightAlt, LeftSuper, RightSuper]
};

#[derive(Clone, Default)]
pub(crate) struct Translator {
    /// The text last cut or copied within the game, for where the system's clipboard gives none.
    pub clipboard: String,
    /// What the system's clipboard has given for the next paste.
    pasted: String,
    /// The text that an input method is composing.
    composed: String,
    /// The pointer position last sent to egui.
    pub pointer: Option<Pos2>,
    last_seen: Pos2,
    /// The mouse buttons that egui knows to be down.
    buttons: [bool; egui::NUM_POINTER_BUTTONS],
    modifiers: Modifiers,
    /// Whether each of [`MODIFIERS`] is down.
    held_modifiers: [bool; 8],
    /// The direction that a pad is held in, and the seconds until it repeats.
    held: Option<(egui::Key, f32)>,
}

/// The frame's state that translation needs besides the input.
pub(crate) struct FrameInfo {
    pub pixels_per_point: f32,
    pub dt: f32,
    /// A locked mouse points at nothing.
    pub is_mouse_locked: bool,
    /// A text field has the keyboard.
    pub is_typing: bool,
}

/// Whether an event moves a menu's selection or presses the selected button.
pub(crate) fn is_navigation(event: InputEvent) -> bool {
    match event {
        InputEvent::Press(key) | InputEvent::Repeat(key) => {
            is_activation(key)
                || matches!(key, Key::Up | Key::Down | Key::Left | Key::Right | Key::Tab)
        }
        InputEvent::PadPress(_, button) => {
            button == PadButton::South || DIRECTIONS.iter().any(|(it, ..)| *it == button)
        }
        _ => false,
    }
}

/// Whether an event of egui's presses or types anything.
pub(crate) fn is_press(event: &Event) -> bool {
    use Event::{Key, MouseWheel, PointerButton, Text};
    matches!(
        event,
        Key { pressed: true, .. }
            | PointerButton { pressed: true, .. }
            | Text(_)
            | MouseWheel { .. }
    )
}

fn is_activation(key: Key) -> bool {
    matches!(key, Key::Enter | Key::NumpadEnter | Key::Space)
}

impl Translator {
    pub fn translate(&mut self, input: &Input, frame: &FrameInfo, events: &mut Vec<Event>) {
        let point = |pixel: Option<scurry::glam::Vec2>| {
            let pixel = pixel.filter(|_| !frame.is_mouse_locked)?;
            Some(Pos2::from(pixel.to_array()) / frame.pixels_per_point)
        };
        if frame.is_mouse_locked {
            self.point_at(None, events);
        }
        for &event in input.events() {
            self.track_modifiers(event, events);
            let modifiers = self.modifiers;
            match event {
                InputEvent::Cursor(pixel) => self.point_at(point(Some(pixel)), events),
                InputEvent::CursorLeft => self.point_at(None, events),
                InputEvent::Press(key) => self.key(key, true, events),
                // A held Enter would press whatever button its first press has brought up.
                InputEvent::Repeat(key) if frame.is_typing || !is_activation(key) => {
                    self.key(key, true, events)
                }
                InputEvent::Release(key) => self.key(key, false, events),
                InputEvent::Text(letter) if !modifiers.command || modifiers.alt => {
                    events.push(Event::Text(letter.into()))
                }
                InputEvent::Clipboard(letter) => self.pasted.push(letter),
                InputEvent::Compose(letter) => self.compose(letter, events),
                InputEvent::Wheel(lines) => events.push(self.wheel(Vec2::Y * lines)),
                InputEvent::SideWheel(lines) => events.push(self.wheel(Vec2::X * lines)),
                InputEvent::FocusGained => events.push(Event::WindowFocused(true)),
                InputEvent::FocusLost => {
                    // Losing focus releases every button, which must not click the hovered widget.
                    self.point_at(None, events);
                    for key in [Key::MouseLeft, Key::MouseRight, Key::MouseMiddle] {
                        self.key(key, false, events);
                    }
                    self.held_modifiers.fill(false);
                    self.emit_modifiers(events);
                    events.push(Event::WindowFocused(false));
                }
                InputEvent::PadPress(_, PadButton::South) => tap(egui::Key::Enter, events),
                _ => {}
            }
        }
        // A still cursor may need an update too, if the scale changed or the mouse was unlocked.
        self.point_at(point(input.cursor()), events);
        self.navigate_with_pad(input, frame.dt, events);
    }

    /// Tracks modifiers event by event, since all of a quick Ctrl+S may fall within one slow frame.
    fn track_modifiers(&mut self, event: InputEvent, events: &mut Vec<Event>) {
        if let InputEvent::Press(key) | InputEvent::Release(key) = event
            && let Some(at) = MODIFIERS.iter().position(|it| *it == key)
        {
            self.held_modifiers[at] = event == InputEvent::Press(key);
            self.emit_modifiers(events);
        }
    }

    fn emit_modifiers(&mut self, events: &mut Vec<Event>) {
        let [shift, ctrl, alt, super_key] =
            [0, 2, 4, 6].map(|left| self.held_modifiers[left] || self.held_modifiers[left + 1]);
        let mac_cmd = cfg!(target_os = "macos") && super_key;
        let command = if cfg!(target_os = "macos") { super_key } else { ctrl };
        let modifiers = Modifiers { alt, ctrl, shift, mac_cmd, command };
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            events.push(Event::ModifiersChanged(modifiers));
        }
    }

    fn compose(&mut self, letter: Option<char>, events: &mut Vec<Event>) {
        let was_empty = self.composed.is_empty();
        match letter {
            Some(letter) => self.composed.push(letter),
            None => self.composed.clear(),
        }
        // Some input methods empty an empty text with each key, which would end a selection.
        if !(was_empty && self.composed.is_empty()) {
            events.push(Event::Ime(ImeEvent::Preedit {
                text: self.composed.clone(),
                active_range_chars: None,
            }));
        }
    }

    fn point_at(&mut self, pointer: Option<Pos2>, events: &mut Vec<Event>) {
        self.last_seen = pointer.unwrap_or(self.last_seen);
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            events.push(pointer.map_or(Event::PointerGone, Event::PointerMoved));
        }
    }

    fn wheel(&self, delta: Vec2) -> Event {
        Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta,
            phase: TouchPhase::Move,
            source: MouseWheelSource::Wheel,
            modifiers: self.modifiers,
        }
    }

    fn key(&mut self, key: Key, pressed: bool, events: &mut Vec<Event>) {
        let modifiers = self.modifiers;
        let button = match key {
            Key::MouseLeft => PointerButton::Primary,
            Key::MouseRight => PointerButton::Secondary,
            Key::MouseMiddle => PointerButton::Middle,
            Key::MouseBack => PointerButton::Extra1,
            Key::MouseForward => PointerButton::Extra2,
            _ => {
                events.extend(match key {
                    _ if !(pressed && modifiers.command) => None,
                    Key::C => Some(Event::Copy),
                    Key::X => Some(Event::Cut),
                    Key::V if self.pasted.is_empty() => Some(Event::Paste(self.clipboard.clone())),
                    Key::V => {
                        Some(Event::Paste(std::mem::take(&mut self.pasted).replace("\r\n", "\n")))
                    }
                    _ => None,
                });
                return events.extend(egui_key(key).map(|key| key_event(key, pressed, modifiers)));
            }
        };
        let was_down = self.buttons[button as usize];
        self.buttons[button as usize] = pressed && self.pointer.is_some();
        match self.pointer {
            Some(pos) if pressed || was_down => {
                events.push(Event::PointerButton { pos, button, pressed, modifiers })
            }
            // End a drag where it left the window. The extra move keeps egui from seeing a click.
            None if was_down => events.extend([
                Event::PointerMoved(self.last_seen + Vec2::splat(1e3)),
                Event::PointerMoved(self.last_seen),
                Event::PointerButton { pos: self.last_seen, button, pressed: false, modifiers },
                Event::PointerGone,
            ]),
            _ => {}
        }
    }

    fn navigate_with_pad(&mut self, input: &Input, dt: f32, events: &mut Vec<Event>) {
        let direction = DIRECTIONS.into_iter().find(|&(button, axis, sign, _)| {
            input.is_down(button) || input.pad_axis(axis) * sign > STICK_THRESHOLD
        });
        self.held = direction.map(|(button, _, _, key)| match self.held {
            Some((held, wait)) if held == key && !input.pressed(button) && wait > dt => {
                (key, wait - dt)
            }
            former => {
                tap(key, events);
                let repeats = former.is_some_and(|(held, wait)| held == key && wait <= dt);
                (key, if repeats { REPEAT_PERIOD } else { REPEAT_DELAY })
            }
        });
    }
}

/// A pad's key, which unlike a keyboard's has no `physical_key`.
fn tap(key: egui::Key, events: &mut Vec<Event>) {
    let event = |pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    events.extend([true, false].map(event));
}

/// `repeat` is always false, because egui detects repeats itself.
fn key_event(key: egui::Key, pressed: bool, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers }
}

/// egui knows most keys by the engine's names.
fn egui_key(key: Key) -> Option<egui::Key> {
    match key {
        Key::NumpadEnter => Some(egui::Key::Enter),
        Key::LeftBracket => Some(egui::Key::OpenBracket),
        Key::RightBracket => Some(egui::Key::CloseBracket),
        _ => egui::Key::from_name(&format!("{key:?}")),
    }
}
