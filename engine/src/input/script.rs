//! The file of `--input`: what happens in which frame.

use super::{InputEvent, Key};
use crate::error::Error;
use glam::Vec2;
use scurry_assets::json::Document;
use scurry_assets::read_file;
use serde::Deserialize;
use std::collections::VecDeque;
use std::path::Path;

#[derive(Deserialize)]
struct Line {
    frame: u64,
    press: Option<Key>,
    release: Option<Key>,
    mouse: Option<Vec2>,
    pointer: Option<Vec2>,
    wheel: Option<f32>,
}

/// Scripted input, in the order of frames and then of the file.
#[derive(Clone, Default)]
pub(crate) struct InputScript(VecDeque<(u64, InputEvent)>);

impl InputScript {
    pub fn load(path: &Path) -> Result<Self, Error> {
        let shown: String = path.display().to_string();
        let mut lines: Vec<Line> =
            Document::parse(&shown, &read_file(path, &shown)?)?.root().read()?;
        lines.sort_by_key(|line: &Line| line.frame);
        let events = lines.into_iter().flat_map(|line: Line| {
            let events: [Option<InputEvent>; 5] = [
                line.press.map(InputEvent::Press),
                line.release.map(InputEvent::Release),
                line.mouse.map(InputEvent::Mouse),
                line.pointer.map(InputEvent::Pointer),
                line.wheel.map(InputEvent::Wheel),
            ];
            events.into_iter().flatten().map(move |event: InputEvent| (line.frame, event))
        });
        Ok(Self(events.collect()))
    }

    /// Moves the events that are due by `frame` to `events`.
    pub fn play(&mut self, frame: u64, events: &mut Vec<InputEvent>) {
        while let Some((_, event)) = self.0.pop_front_if(|(due, _)| *due <= frame) {
            events.push(event);
        }
    }
}
