//! Pages and their optional columns, allocated in advance on another thread.
//!
//! Half the cost of attaching a level is the first touch of new memory.

use super::Page;
use super::page::{Globals, Names};
use crate::base::{BLOCK, CowBox};

/// The tree uses these up before it allocates.
#[derive(Default)]
pub(crate) struct SparePages {
    pages: Vec<Box<Page>>,
    names: Vec<CowBox<Names>>,
    globals: Vec<Box<Globals>>,
}

impl SparePages {
    /// Allocates enough for about `count` named and nested nuts.
    pub fn for_nuts(count: usize) -> Self {
        let (mut spare_pages, mut none): (Self, Self) = Default::default();
        for _ in 0..count / BLOCK {
            spare_pages.pages.push(none.page());
            spare_pages.names.push(none.names());
            spare_pages.globals.push(none.globals());
        }
        spare_pages
    }

    pub(super) fn page(&mut self) -> Box<Page> {
        self.pages.pop().unwrap_or_else(Page::new)
    }

    pub(super) fn names(&mut self) -> CowBox<Names> {
        self.names.pop().unwrap_or_else(|| CowBox::new(std::array::from_fn(|_| Default::default())))
    }

    pub(super) fn globals(&mut self) -> Box<Globals> {
        self.globals.pop().unwrap_or_else(Globals::new)
    }
}
