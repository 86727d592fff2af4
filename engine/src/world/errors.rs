//! Reporting what has gone wrong, under the path of the nut that it concerns.

use super::World;
use crate::error::{Error, ErrorKind};
use crate::id::NutId;
use std::fmt::Display;

impl World {
    /// Reports an error that the game survives: once, to the log and the error handler.
    pub fn report(&mut self, error: Error) {
        self.reporter.report(error);
    }

    /// Reports an error that ends the game after this frame, with that error's code.
    pub fn fail(&mut self, error: Error) {
        self.reporter.fail(error);
    }

    /// Reports an error under the path of the nut that it concerns, unless it names one already.
    pub(crate) fn report_of(&mut self, nut: NutId, mut error: Error) {
        if !self.reporter.listens(error.kind()) {
            return;
        }
        if nut != NutId::ROOT && error.nut().is_none() && self.tree.id(nut.slot) == nut {
            error = error.of_nut(self.at(nut.slot).to_string());
        }
        self.reporter.report(error);
    }

    #[cold]
    pub(crate) fn refuse(&mut self, nut: NutId, kind: ErrorKind, details: &[&dyn Display]) {
        self.report_of(nut, Error::new(kind, details));
    }

    /// An error under the path of a nut, to return and not to report.
    pub(crate) fn fault(&self, nut: NutId, kind: ErrorKind, details: &[&dyn Display]) -> Error {
        Error::new(kind, details).of_nut(self.at(nut.slot).to_string())
    }
}
