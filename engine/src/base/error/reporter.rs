//! Where errors go: to the log and to the game's handler, once each, in the game's language.

use super::{Error, ErrorKind, Severity};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

/// Past this many different errors of one kind, the rest would only bury the log.
const MOST_OF_A_KIND: usize = 100;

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
    /// The lock is never taken. It lets a handler that is not `Sync` live in a world that is.
    pub handler: Option<Mutex<Handler>>,
    pub listeners: Vec<Listener>,
    pub texts: FxHashMap<ErrorKind, String>,
    seen: FxHashMap<ErrorKind, FxHashSet<Error>>,
    /// The error that ends the run.
    failure: Option<Error>,
}

impl Reporter {
    /// That of the log's records of errors.
    pub const LOG_TARGET: &str = module_path!();

    /// Whether another error of this kind would be heard, and so is worth putting into words.
    pub fn listens(&self, kind: ErrorKind) -> bool {
        self.seen.get(&kind).is_none_or(|seen| seen.len() < MOST_OF_A_KIND)
    }

    /// Has errors of this kind heard again, as if there had been none.
    pub fn forget(&mut self, kind: ErrorKind) {
        self.seen.remove(&kind);
    }

    pub fn forget_all(&mut self) {
        self.seen.clear();
    }

    /// Reports an error that the game can survive.
    pub fn report(&mut self, error: Error) {
        if !self.listens(error.kind()) {
            return;
        }
        let seen = self.seen.entry(error.kind()).or_default();
        if !seen.insert(error.clone()) {
            return;
        }
        let last = seen.len() == MOST_OF_A_KIND;
        let (error, response) = self.announce(error);
        if last {
            log::warn!("further errors of the kind {:?} go unreported", error.kind());
        }
        if response == Response::Stop || (self.strict && error.severity() > Severity::Warning) {
            self.failure.get_or_insert(error);
        }
    }

    /// Reports an error that ends the run, and returns it as it was logged.
    pub fn fail(&mut self, error: Error) -> Error {
        let (error, _) = self.announce(error);
        self.failure.get_or_insert(error).clone()
    }

    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    fn announce(&mut self, mut error: Error) -> (Error, Response) {
        if let Some(text) = self.texts.get(&error.kind()) {
            error.0.text = text.clone().into();
        }
        match error.severity() {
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
