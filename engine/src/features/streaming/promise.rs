//! [`Promise`], and how it passes through serde: in a saved game, as the number of its job.
//!
//! This module's thread-locals are empty outside [`noting_promises`] and [`with_promises`].

use crate::base::SparePages;
use crate::features::scenes::{Loader, Subtree};
use crate::world::{JobHandle, SavedJob};
use rustc_hash::FxHashMap;
use scurry_assets::{Loans, scoped};
use scurry_jobs::Priority;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use std::cell::RefCell;

/// A subtree that is being loaded, from
/// [`instantiate_multithread`](crate::Context::instantiate_multithread).
///
/// Keep it in a field that serde sees. The load then goes on in a loaded game, and after a rollback.
pub type Promise = JobHandle<Subtree>;

thread_local! {
    /// The jobs that were in flight in the game that is being saved, and whether each is written.
    static WRITTEN: RefCell<Option<FxHashMap<u64, bool>>> = const { RefCell::new(None) };
    static LOADED: RefCell<Option<Vec<(SavedJob, Promise)>>> = const { RefCell::new(None) };
}

impl Promise {
    /// A load that has not started.
    pub(crate) fn of_scene(loader: &Loader, path: &str, priority: Priority) -> Self {
        let (loader, file) = (loader.clone(), path.to_owned());
        Self::new(path, priority, move |job| {
            let mut subtree = loader.instantiate(&file, Some(job))?;
            if !job.is_cancelled() {
                subtree.spare_pages = SparePages::for_nuts(subtree.nut_count());
            }
            Ok(subtree)
        })
    }
}

/// Runs `work`, during which this thread serialises the promises of these jobs, and no others, as
/// being in flight: the game may have taken their results since. Also returns which it has met.
pub(crate) fn noting_promises<R>(
    in_flight: impl Iterator<Item = u64>,
    work: impl FnOnce() -> R,
) -> (R, FxHashMap<u64, bool>) {
    let unwritten = in_flight.map(|number| (number, false)).collect();
    scoped(&WRITTEN, unwritten, || (work(), WRITTEN.take().unwrap_or_default()))
}

/// Runs `work`, during which this thread deserialises the number of one of these jobs as its promise.
pub(crate) fn with_promises<R>(loads: &[(SavedJob, Promise)], work: impl FnOnce() -> R) -> R {
    scoped(&LOADED, loads.into(), work)
}

impl Serialize for Promise {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(loan) = Loans::lend(self) {
            return serializer.serialize_str(&loan);
        }
        let is_in_flight = |number: &u64| {
            WRITTEN.with_borrow_mut(|saved| match saved {
                Some(saved) => saved.get_mut(number).map(|is_written| *is_written = true).is_some(),
                None => !self.is_taken(),
            })
        };
        match self.number().filter(is_in_flight) {
            Some(number) => serializer.serialize_u64(number),
            None => serializer.serialize_bool(false),
        }
    }
}

/// Anywhere but in a saved game or a checkpoint, it gives a promise whose result has been taken.
impl<'de> Deserialize<'de> for Promise {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let found = match Value::deserialize(deserializer)? {
            Value::String(loan) => Loans::reclaim(&loan),
            number => LOADED.with_borrow(|loads| {
                let load = loads.as_ref()?.iter().find(|(job, _)| number == job.number)?;
                Some(load.1.clone())
            }),
        };
        Ok(found.unwrap_or_else(Self::spent))
    }
}
