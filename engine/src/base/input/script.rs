//! Scripted input: the `--input` file, which lists events by frame.

use super::binding::check_pad;
use super::{Control, Input, InputEvent, Key};
use crate::base::Error;
use glam::Vec2;
use scurry_assets::json::{Document, Node};
use scurry_assets::read_file;
use serde::Deserialize;
use std::collections::VecDeque;
use std::path::Path;

/// One entry of the file. Its events happen in the order of these fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScriptEntry {
    frame: u64,
    scale: Option<f32>,
    focus: Option<bool>,
    connect: Option<u8>,
    cursor: Option<Vec2>,
    clipboard: Option<String>,
    press: Option<Control>,
    repeat: Option<Key>,
    release: Option<Control>,
    compose: Option<String>,
    text: Option<String>,
    mouse: Option<Vec2>,
    wheel: Option<f32>,
    side_wheel: Option<f32>,
    axis: Option<Control>,
    cursor_left: Option<bool>,
    disconnect: Option<u8>,
    close: Option<bool>,
    action: Option<String>,
    /// The value for `axis` or `action`.
    value: Option<f32>,
    /// The pad number for `press`, `release` or `axis`.
    pad: Option<u8>,
}

#[derive(Clone)]
enum ScriptedEvent {
    Event(InputEvent),
    /// The name is resolved when the event is due, since a game can add actions as it runs.
    Action {
        name: String,
        value: f32,
        line: u32,
    },
}

/// Scripted events, sorted by frame and then by their order in the file.
#[derive(Clone, Default)]
pub(crate) struct InputScript {
    file: String,
    timeline: VecDeque<(u64, ScriptedEvent)>,
}

impl ScriptEntry {
    fn events(&self) -> Result<Vec<InputEvent>, String> {
        let (pad, value) = (check_pad(self.pad.unwrap_or(0))?, self.value.unwrap_or(1.0));
        let button = |control, down| match (control, down) {
            (Control::Key(key), true) => Ok(InputEvent::Press(key)),
            (Control::Key(key), false) => Ok(InputEvent::Release(key)),
            (Control::PadButton(button), true) => Ok(InputEvent::PadPress(pad, button)),
            (Control::PadButton(button), false) => Ok(InputEvent::PadRelease(pad, button)),
            _ => Err(format!("\"{control}\" is not a key or a button")),
        };
        let axis = |control| match control {
            Control::PadAxis(axis) if value.abs() <= 1.0 => {
                Ok(InputEvent::PadAxis(pad, axis, value))
            }
            Control::PadAxis(_) => Err(format!("an axis runs from -1 to 1, and not to {value}")),
            _ => Err(format!("\"{control}\" is not a pad's axis")),
        };
        if self.value.is_some() && self.axis.is_none() && self.action.is_none() {
            return Err("\"value\" goes with \"axis\" or \"action\"".into());
        }
        let mut events = Vec::new();
        events.extend(self.scale.map(InputEvent::Scale));
        events.extend(self.focus.map(|gained| match gained {
            true => InputEvent::FocusGained,
            false => InputEvent::FocusLost,
        }));
        events.extend(self.connect.map(check_pad).transpose()?.map(InputEvent::PadConnected));
        events.extend(self.cursor.map(InputEvent::Cursor));
        events
            .extend(self.clipboard.iter().flat_map(|text| text.chars()).map(InputEvent::Clipboard));
        events.extend(self.press.map(|control| button(control, true)).transpose()?);
        events.extend(self.repeat.map(InputEvent::Repeat));
        events.extend(self.release.map(|control| button(control, false)).transpose()?);
        events.extend(self.compose.as_deref().into_iter().flat_map(InputEvent::composing));
        events.extend(self.text.iter().flat_map(|text| text.chars()).map(InputEvent::Text));
        events.extend(self.mouse.map(InputEvent::Mouse));
        events.extend(self.wheel.map(InputEvent::Wheel));
        events.extend(self.side_wheel.map(InputEvent::SideWheel));
        events.extend(self.axis.map(axis).transpose()?);
        events.extend((self.cursor_left == Some(true)).then_some(InputEvent::CursorLeft));
        events.extend(self.disconnect.map(check_pad).transpose()?.map(InputEvent::PadDisconnected));
        events.extend((self.close == Some(true)).then_some(InputEvent::CloseRequested));
        match events.iter().find(|event| !event.is_valid()) {
            Some(InputEvent::Text(character)) => {
                Err(format!("{character:?} is not text: press its key"))
            }
            Some(InputEvent::Scale(..=0.0)) => Err("\"scale\" must be above 0".into()),
            Some(_) => Err(format!("no amount can be beyond {:e}", InputEvent::MAX_AMOUNT)),
            None => Ok(events),
        }
    }
}

impl InputScript {
    pub fn load(path: &Path) -> Result<Self, Error> {
        let file = path.display().to_string();
        let document = Document::parse(&file, &read_file(path, &file)?)?;
        let entries: Vec<ScriptEntry> = document.root().read()?;
        let nodes = document.root().items().into_iter().flatten();
        let mut timeline = Vec::new();
        for (entry, node) in entries.into_iter().zip(nodes) {
            let events = entry.events().map_err(|cause| Node::error(node, cause))?;
            let (value, line) = (entry.value.unwrap_or(1.0), node.line());
            let action = entry.action.map(|name| ScriptedEvent::Action { name, value, line });
            let scripted = events.into_iter().map(ScriptedEvent::Event).chain(action);
            timeline.extend(scripted.map(|it| (entry.frame, it)));
        }
        timeline.sort_by_key(|(frame, _)| *frame);
        Ok(Self { file, timeline: timeline.into() })
    }

    /// Moves the events that are due by `frame` to `events`. `input` has the game's actions.
    pub fn play(
        &mut self,
        frame: u64,
        input: &Input,
        events: &mut Vec<InputEvent>,
    ) -> Result<(), Error> {
        while let Some((_, scripted)) = self.timeline.pop_front_if(|(due, _)| *due <= frame) {
            events.push(match scripted {
                ScriptedEvent::Event(event) => event,
                ScriptedEvent::Action { name, value, line } => {
                    let unknown = || input.no_action(&name).in_file(&self.file, Some(line));
                    InputEvent::Action(input.action_id(&name).ok_or_else(unknown)?, value)
                }
            });
        }
        Ok(())
    }
}
