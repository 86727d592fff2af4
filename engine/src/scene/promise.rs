//! A subtree that a background job is making.

use super::{Loader, Subtree};
use crate::error::{Error, ErrorKind};
use crate::tree::Stock;
use parking_lot::Mutex;
use scurry_jobs::{Panicked, Priority, Ticket};
use std::sync::{Arc, Weak};

type Outcome = Result<Subtree, Error>;

/// A subtree that is being loaded, from
/// [`Context::instantiate_multithread`](crate::Context::instantiate_multithread). Keep it in a
/// `#[serde(skip)]` field, and poll it. Dropping it cancels the load without waiting.
///
/// What it says changes only between frames, and a recording replays that exactly.
pub struct Promise(Arc<Pending>);

/// What a promise shares with the world that drives it.
pub(crate) struct Pending {
    path: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    ticket: Option<Ticket<Outcome>>,
    progress: f32,
    done: bool,
    outcome: Option<Outcome>,
}

impl Promise {
    pub(crate) fn new(path: &str) -> (Self, Weak<Pending>) {
        let pending = Arc::new(Pending { path: path.into(), state: Mutex::default() });
        let weak = Arc::downgrade(&pending);
        (Self(pending), weak)
    }

    /// How much is loaded, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.0.state.lock().progress
    }

    /// Whether the load has ended, well or badly.
    pub fn is_done(&self) -> bool {
        self.0.state.lock().done
    }

    /// The subtree or the error, once the load has ended. It is given only once.
    pub fn take(&mut self) -> Option<Result<Subtree, Error>> {
        self.0.state.lock().outcome.take()
    }
}

impl std::fmt::Debug for Promise {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Promise of {} at {:.0}%", self.0.path, self.progress() * 100.0)
    }
}

impl Pending {
    pub fn start(&self, loader: Loader, priority: Priority) {
        let path = self.path.clone();
        let ticket = loader.background.clone().spawn(priority, move |job| {
            let mut subtree = loader.instantiate(&path, Some(job))?;
            if !job.is_cancelled() {
                subtree.stock = Stock::for_nuts(subtree.nut_count());
            }
            Ok(subtree)
        });
        self.state.lock().ticket = Some(ticket);
    }

    /// How far the job has really got, or nothing if it has ended.
    pub fn true_progress(&self) -> Option<f32> {
        self.state.lock().ticket.as_ref().filter(|ticket| !ticket.is_done()).map(Ticket::progress)
    }

    pub fn show_progress(&self, share: f32) {
        self.state.lock().progress = share;
    }

    /// Waits for the job, and lets the promise give what it made.
    pub fn finish(&self) {
        let state = &mut self.state.lock();
        let panicked = |Panicked(message)| {
            Err(Error::new(ErrorKind::JobPanicked, &[&message]).in_file(&self.path, None))
        };
        state.outcome = state.ticket.take().map(|ticket| ticket.wait().unwrap_or_else(panicked));
        (state.progress, state.done) = (1.0, true);
    }
}
