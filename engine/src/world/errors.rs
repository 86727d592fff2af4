//! Reporting what has gone wrong, under the path of the nut that it concerns.

use super::World;
use crate::base::{Error, ErrorKind, Flag, NutId};
use scurry_jobs::panic_message;
use std::any::type_name;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

impl World {
    /// Reports an error that the game survives: once, to the log and the error handler.
    pub fn report(&mut self, error: Error) {
        self.snapshot.services.reporter.report(error);
    }

    pub(crate) fn report_all(&mut self, errors: impl IntoIterator<Item = Error>) {
        errors.into_iter().for_each(|error| self.report(error));
    }

    /// Reports an error that ends the game after this frame, with that error's code.
    pub fn fail(&mut self, error: Error) {
        self.snapshot.services.reporter.fail(error);
    }

    /// Reports an error under the path of the nut that it concerns, unless it names one already.
    pub fn report_of(&mut self, nut: NutId, mut error: Error) {
        if !self.services.reporter.accepts(error.kind()) {
            return;
        }
        if nut != NutId::ROOT && error.nut().is_none() && self.tree.id(nut.slot) == nut {
            error = error.of_nut(self.at(nut.slot).to_string());
        }
        self.snapshot.services.reporter.report(error);
    }

    #[cold]
    pub(crate) fn report_at(&mut self, nut: NutId, kind: ErrorKind, details: &[&dyn Display]) {
        self.report_of(nut, Error::new(kind, details));
    }

    /// Reports that `T` was not given to this method of `App`.
    #[cold]
    pub(super) fn report_unregistered<T>(&mut self, nut: NutId, method: &str) {
        self.report_at(nut, ErrorKind::Unregistered, &[&type_name::<T>(), &method]);
    }

    /// Reports a panic in a nut's code, and stops all further hooks of that nut.
    #[cold]
    pub(crate) fn disable(&mut self, nut: NutId, message: &str) {
        if nut == NutId::ROOT {
            return self.report_at(nut, ErrorKind::ChangePanicked, &[&message]);
        }
        if self.tree.id(nut.slot) == nut {
            self.snapshot.tree.deactivate(nut.slot);
            self.snapshot.tree.set(nut.slot, Flag::Disabled, true);
        }
        self.report_at(nut, ErrorKind::HookPanicked, &[&message]);
    }

    /// Runs a plugin's code, and reports a panic of that code as an error.
    pub(crate) fn contain(&mut self, work: impl FnOnce(&mut Self)) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(self))) {
            self.disable(NutId::ROOT, panic_message(&*panic));
        }
    }

    /// An error under the path of a nut, to return and not to report.
    pub(crate) fn error_at(&self, nut: NutId, kind: ErrorKind, details: &[&dyn Display]) -> Error {
        Error::new(kind, details).of_nut(self.at(nut.slot).to_string())
    }
}
