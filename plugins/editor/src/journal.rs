//! The messages of a run: the log, the engine's errors and the editor's own. Any thread adds to it.

use log::{Level, Record};
use parking_lot::{Mutex, MutexGuard};
use scurry::{Error, Severity};
use std::collections::VecDeque;
use std::sync::Arc;

/// Older messages are dropped.
const MOST_MESSAGES: usize = 5000;

/// What the engine calls a scene that it was given as text. Its lines are those of no file.
const NO_FILE: &str = "(text)";

/// Clones share their messages. Nothing may be logged while they are [held](Self::read).
#[derive(Clone, Default)]
pub struct Journal(Arc<Mutex<Pages>>);

#[derive(Default)]
pub struct Pages {
    pub messages: VecDeque<Message>,
    /// The errors in files that have not been saved since.
    pub faults: Vec<Message>,
}

#[derive(Clone, PartialEq)]
pub struct Message {
    pub level: Level,
    pub text: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// How often it has come in a row.
    pub count: u32,
}

impl From<&Error> for Message {
    fn from(error: &Error) -> Self {
        let level = if error.severity() == Severity::Warning { Level::Warn } else { Level::Error };
        let text = describe(error);
        let own = error.file().filter(|it| *it != NO_FILE).map(|it| (it, error.line()));
        // A file that cannot be loaded is named within the error of the one that needs it.
        let (file, line) = text.split(": ").filter_map(place).last().or(own).unzip();
        Self { level, file: file.map(String::from), line: line.flatten(), text, count: 1 }
    }
}

impl Journal {
    pub fn read(&self) -> MutexGuard<'_, Pages> {
        self.0.lock()
    }

    pub fn say(&self, text: String) {
        self.add(Message { level: Level::Info, text, file: None, line: None, count: 1 });
    }

    pub fn log(&self, record: &Record<'_>) {
        let text = record.args().to_string();
        self.add(Message { level: record.level(), text, file: None, line: None, count: 1 });
    }

    pub fn report(&self, error: &Error) {
        self.add(error.into());
    }

    /// Forgets the errors in a file, which will come again if it still has them.
    pub fn absolve(&self, file: &str) {
        self.read().faults.retain(|fault| fault.file.as_deref() != Some(file));
    }

    fn add(&self, message: Message) {
        let Pages { messages, faults }: &mut Pages = &mut self.read();
        if message.file.is_some() && !faults.contains(&message) && faults.len() < MOST_MESSAGES {
            faults.push(message.clone());
        }
        match messages
            .back_mut()
            .filter(|it| (it.level, &it.text) == (message.level, &message.text))
        {
            Some(last) => last.count = last.count.saturating_add(1),
            None => messages.push_back(message),
        }
        if messages.len() > MOST_MESSAGES {
            messages.pop_front();
        }
    }
}

/// An error in words, without a place that means nothing to the user.
pub fn describe(error: &Error) -> String {
    let text = error.to_string();
    match text.split_once(": ").filter(|_| error.file() == Some(NO_FILE)) {
        Some((_, cause)) => cause.into(),
        None => text,
    }
}

/// The file and the line in words such as `./spin.lua:3`.
fn place(words: &str) -> Option<(&str, Option<u32>)> {
    let (file, line) = words.rsplit_once(':').filter(|_| words.starts_with("./"))?;
    Some((file, Some(line.parse().ok()?)))
}
