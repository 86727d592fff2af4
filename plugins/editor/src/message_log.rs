//! The console's messages: the log, the engine's errors and the editor's own. Any thread can add.

use log::{Level, Record};
use parking_lot::{Mutex, MutexGuard};
use scurry::{Error, ErrorKind, Severity};
use std::collections::VecDeque;
use std::sync::Arc;

/// Older messages are dropped.
const MAX_MESSAGES: usize = 5000;

/// The engine's file name for a scene loaded from text. Its line numbers match no real file.
const NO_FILE: &str = "(text)";

/// Clones share their messages. Logging while they are [locked](Self::read) would deadlock.
#[derive(Clone, Default)]
pub struct MessageLog(Arc<Mutex<Entries>>);

#[derive(Default)]
pub struct Entries {
    pub messages: VecDeque<Message>,
    /// The errors in files that have not been saved since.
    pub file_errors: Vec<Message>,
    /// The paths that the last move has vacated. Hot reload may still look for them for a moment.
    pub vacated: Vec<String>,
    /// Counts every message that was ever added.
    pub total: u64,
}

#[derive(Clone, PartialEq)]
pub struct Message {
    pub level: Level,
    pub text: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// How often the message has been repeated in a row.
    pub count: u32,
}

impl From<&Error> for Message {
    fn from(error: &Error) -> Self {
        let level = if error.severity() == Severity::Warning { Level::Warn } else { Level::Error };
        let text = describe(error);
        let own = error.file().filter(|it| *it != NO_FILE).map(|it| (it, error.line()));
        // Prefer the innermost location: a failed dependency is named within its user's error.
        let (file, line) = text.split(": ").filter_map(parse_location).last().or(own).unzip();
        Self { level, file: file.map(String::from), line: line.flatten(), text, count: 1 }
    }
}

impl MessageLog {
    pub fn read(&self) -> MutexGuard<'_, Entries> {
        self.0.lock()
    }

    pub fn info(&self, text: String) {
        self.add(Message { level: Level::Info, text, file: None, line: None, count: 1 });
    }

    pub fn record(&self, record: &Record<'_>) {
        let text = record.args().to_string();
        self.add(Message { level: record.level(), text, file: None, line: None, count: 1 });
    }

    pub fn report(&self, error: &Error) {
        let is_vacated = |path: &String| error.to_string().contains(path);
        if error.kind() != ErrorKind::NotReloaded || !self.read().vacated.iter().any(is_vacated) {
            self.add(error.into());
        }
    }

    /// Forgets the errors in a file. Any that remain will be reported again.
    pub fn clear_errors(&self, file: &str) {
        self.read().file_errors.retain(|error| error.file.as_deref() != Some(file));
    }

    fn add(&self, message: Message) {
        let Entries { messages, file_errors, total, .. } = &mut *self.read();
        *total += 1;
        if message.file.is_some()
            && !file_errors.contains(&message)
            && file_errors.len() < MAX_MESSAGES
        {
            file_errors.push(message.clone());
        }
        match messages.back_mut() {
            Some(last) if last.level == message.level && last.text == message.text => {
                last.count = last.count.saturating_add(1)
            }
            _ => messages.push_back(message),
        }
        if messages.len() > MAX_MESSAGES {
            messages.pop_front();
        }
    }
}

/// An error's text, without the meaningless location of a scene loaded from text.
pub fn describe(error: &Error) -> String {
    let text = error.to_string();
    match text.split_once(": ").filter(|_| error.file() == Some(NO_FILE)) {
        Some((_, cause)) => cause.into(),
        None => text,
    }
}

/// Parses a location such as `./spin.lua:3`.
fn parse_location(words: &str) -> Option<(&str, Option<u32>)> {
    let (file, line) = words.rsplit_once(':').filter(|_| words.starts_with("./"))?;
    Some((file, Some(line.parse().ok()?)))
}
