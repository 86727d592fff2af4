//! .nut files: from a file to a detached subtree, on this thread or another, and from the tree back.

mod extensions;
mod flaws;
mod games;
mod header;
mod ids;
mod kept;
mod links;
mod lint;
mod loader;
mod paths;
mod promise;
mod reader;
mod references;
mod save;
mod saves;
mod seating;
mod subtree;

pub(crate) use extensions::link_extension;
pub(crate) use games::{Errands, SavedGame};
pub(crate) use ids::{NUT_ID, marked, marking, relink};
pub(crate) use kept::Kept;
pub(crate) use links::Links;
pub(crate) use lint::Lints;
pub(crate) use loader::{Loader, Manner};
pub(crate) use promise::Pending;
pub use promise::Promise;
pub(crate) use saves::{DiskAccess, SaveReads, Saves};
pub(crate) use seating::Seat;
pub use subtree::Subtree;
pub(crate) use subtree::{ComponentMaker, NutMaker};
