//! Tells the game how each save, load and deletion went.
//!
//! When a file is done depends on the disk. So a result is input to the frame that hears it, as a
//! key press is, and a recording holds it.

use super::writer::Report;
use super::{SaveInfo, Saves};
use crate::base::{Error, NutId};
use crate::world::World;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Where frames take no real time, a save takes one frame, and one more for this many nuts.
const NUTS_PER_FRAME: usize = 32;

/// How a save, a load or a deletion went.
///
/// The nut that asked gets it as a message, and every nut finds it in
/// [`save_results`](crate::Snapshot::save_results) for that one frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SaveResult {
    /// What was asked for.
    pub action: SaveAction,
    /// The name of the saved game.
    pub name: String,
    /// Why it failed, in words. `None` if it worked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What a [`SaveResult`] is the result of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum SaveAction {
    /// [`Context::save_game`](crate::Context::save_game).
    Save,
    /// [`Context::load_game`](crate::Context::load_game).
    Load,
    /// [`Context::delete_game`](crate::Context::delete_game).
    Delete,
}

/// A result, with the nut that asked for it and that nut's state.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Outcome {
    #[serde(flatten)]
    pub result: SaveResult,
    pub asker: NutId,
    pub state: String,
}

pub(super) struct Awaited {
    outcome: Outcome,
    report: Report,
    /// What a listing shows of a save meanwhile.
    info: Option<SaveInfo>,
    /// The frames until it is due, where frames take no real time.
    frames_left: usize,
    is_reported: bool,
}

impl Awaited {
    pub fn new(
        action: SaveAction,
        name: &str,
        world: &World,
        asker: NutId,
        report: Report,
    ) -> Self {
        let result = SaveResult { action, name: name.into(), error: None };
        let outcome = Outcome { result, asker, state: world.state().into() };
        Self { outcome, report, info: None, frames_left: 0, is_reported: false }
    }

    pub fn of_save(self, info: SaveInfo, nuts: usize) -> Self {
        Self { info: Some(info), frames_left: nuts / NUTS_PER_FRAME, ..self }
    }

    /// The name whose entry in a listing this changes, and that entry.
    pub fn listing(&self) -> Option<(String, Option<SaveInfo>)> {
        let SaveResult { action, name, .. } = &self.outcome.result;
        (*action != SaveAction::Load).then(|| (name.clone(), self.info.clone()))
    }

    /// Its error, unless that has been reported, and its warnings.
    fn take_problems(&mut self) -> (Option<Error>, Vec<Error>) {
        let report = self.report.get().filter(|_| !std::mem::replace(&mut self.is_reported, true));
        report
            .map(|(outcome, warnings)| (outcome.clone().err(), warnings.clone()))
            .unwrap_or_default()
    }
}

impl Saves {
    /// Waits for the disk, and has every result come in the next frame.
    pub(super) fn flush(&self) {
        self.writer.flush();
        self.awaited.lock().iter_mut().for_each(|awaited| awaited.frames_left = 0);
    }

    /// Waits for the disk, and takes the failures to write that have not been reported.
    pub fn finish(&self) -> Vec<Error> {
        self.flush();
        let mut awaited = self.awaited.lock();
        let saves = awaited.iter_mut().filter(|it| it.outcome.result.action == SaveAction::Save);
        let failed = saves.filter(|it| it.report.get().is_some_and(|report| report.0.is_err()));
        failed.filter_map(|it| it.take_problems().0).chain(self.writer.take_failures()).collect()
    }
}

impl World {
    /// Queues the result of a load, unless the frame is being played again.
    pub(crate) fn note_load(&self, name: &str, asker: NutId, outcome: Result<(), Error>) {
        if !self.is_resimulating() {
            let report = Arc::new((outcome, Vec::new()).into());
            self.saves().awaited.lock().push_back(Awaited::new(
                SaveAction::Load,
                name,
                self,
                asker,
                report,
            ));
        }
    }

    /// Appends the coming frame's results, and reports each failure, however often it has been
    /// before. With `is_scheduled`, a result comes in a frame that the disk has no say in.
    pub(crate) fn poll_saves(&mut self, is_scheduled: bool, outcomes: &mut Vec<Outcome>) {
        loop {
            let Saves { awaited, writer, .. } = self.saves_mut();
            let is_due = |it: &mut Awaited| {
                if is_scheduled { it.frames_left == 0 } else { it.report.get().is_some() }
            };
            let Some(mut due) = awaited.get_mut().pop_front_if(is_due) else { break };
            if due.report.get().is_none() {
                writer.flush();
            }
            let (error, warnings) = due.take_problems();
            self.report_all(warnings);
            error.into_iter().for_each(|error| self.snapshot.services.reporter.report_again(error));
            due.outcome.result.error =
                due.report.get().and_then(|it| it.0.as_ref().err()).map(Error::to_string);
            outcomes.push(due.outcome);
        }
        let Saves { awaited, writer, .. } = self.saves_mut();
        awaited
            .get_mut()
            .iter_mut()
            .for_each(|it| it.frames_left = it.frames_left.saturating_sub(1));
        let failures = writer.take_failures();
        self.report_all(failures);
    }

    /// Waits for the disk at shutdown. A save that has failed, and that the game has not heard of,
    /// makes the run fail.
    pub(crate) fn close_saves(&mut self) {
        for error in self.saves().finish() {
            self.fail(error);
        }
        self.poll_saves(true, &mut Vec::new());
    }
}
