//! Sends each distinct error once to the log, the listeners and the game's handler, translated.

use super::{Error, ErrorKind, Severity};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

/// The most distinct errors of one kind that are reported. More would only bury the log.
const MAX_PER_KIND: usize = 100;

/// What a game's error handler decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Response {
    /// The game goes on, if it can.
    GoOn,
    /// The game ends after this frame, with the error's code.
    Stop,
}

pub(crate) type Listener = Box<dyn Fn(&Error) + Send + Sync>;
pub(crate) type Handler = Box<dyn FnMut(&Error) -> Response + Send>;

#[derive(Default)]
pub(crate) struct Reporter {
    pub strict: bool,
    /// Whether errors stay out of the log.
    pub is_quiet: bool,
    /// Never locked: the mutex only lets a handler that is not `Sync` live in a `Sync` world.
    pub handler: Option<Mutex<Handler>>,
    pub listeners: Vec<Listener>,
    pub texts: FxHashMap<ErrorKind, String>,
    seen: FxHashMap<ErrorKind, FxHashSet<Error>>,
    /// The error that ends the run.
    failure: Option<Error>,
}

impl Reporter {
    /// The `log` target under which errors are written.
    pub const LOG_TARGET: &str = module_path!();

    /// Whether another error of this kind would be reported, and so is worth formatting.
    pub fn accepts(&self, kind: ErrorKind) -> bool {
        self.seen.get(&kind).is_none_or(|seen| seen.len() < MAX_PER_KIND)
    }

    /// Forgets the errors of this kind, so that each is reported again.
    pub fn forget(&mut self, kind: ErrorKind) {
        self.seen.remove(&kind);
    }

    pub fn forget_all(&mut self) {
        self.seen.clear();
    }

    /// Reports an error that the game can survive.
    pub fn report(&mut self, error: Error) {
        if !self.accepts(error.kind()) {
            return;
        }
        let seen = self.seen.entry(error.kind()).or_default();
        if !seen.insert(error.clone()) {
            return;
        }
        let last = seen.len() == MAX_PER_KIND;
        let (error, response) = self.emit(error);
        if last && !self.is_quiet {
            log::warn!("further errors of the kind {:?} go unreported", error.kind());
        }
        if response == Response::Stop || (self.strict && error.severity() > Severity::Warning) {
            self.failure.get_or_insert(error);
        }
    }

    /// As [`report`](Self::report), even if the same error has been reported before.
    pub fn report_again(&mut self, error: Error) {
        self.seen.entry(error.kind()).or_default().remove(&error);
        self.report(error);
    }

    /// Reports an error that ends the run, and returns it as it was logged.
    pub fn fail(&mut self, error: Error) -> Error {
        let (error, _) = self.emit(error);
        self.failure.get_or_insert(error).clone()
    }

    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    fn emit(&mut self, mut error: Error) -> (Error, Response) {
        if let Some(text) = self.texts.get(&error.kind()) {
            error.0.text = text.clone().into();
        }
        match error.severity() {
            _ if self.is_quiet => {}
            Severity::Warning => log::warn!("{error}"),
            _ => log::error!("{error} [code {}]", error.code()),
        }
        self.listeners.iter().for_each(|listen| listen(&error));
        let response = match &mut self.handler {
            Some(handler) => handler.get_mut()(&error),
            None => Response::GoOn,
        };
        (error, response)
    }
}
