//! [`Build`]: a mesh that is made when it is first needed, unless a background thread has by then.

use crate::mesh::{NavMesh, Piece};
use rayon::prelude::*;
use scurry::StateHasher;
use scurry::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock, OnceLock, Weak};

/// An error says why a piece could not be made.
type Outcome = Result<Piece, String>;

/// One piece of a build. Builds share the pieces that they have in common.
#[derive(Clone)]
pub(crate) struct Source {
    /// A hash of all that the piece is made from. No nut's id is part of it.
    pub key: u64,
    /// The nuts of its areas.
    pub areas: Vec<u64>,
    pub(super) piece: Arc<LazyLock<Outcome, Box<dyn FnOnce() -> Outcome + Send>>>,
}

pub(crate) struct Build {
    pub key: u64,
    pub sources: Vec<Source>,
    mesh: OnceLock<Arc<NavMesh>>,
}

impl Source {
    pub fn new(key: u64, areas: Vec<u64>, make: impl FnOnce() -> Outcome + Send + 'static) -> Self {
        // A panic would poison the lock, and so cost the whole mesh and not one piece.
        let contained = || {
            catch_unwind(AssertUnwindSafe(make))
                .unwrap_or_else(|_| Err("baking a tile has panicked".into()))
        };
        Self { key, areas, piece: Arc::new(LazyLock::new(Box::new(contained))) }
    }

    /// Makes the piece, or waits for the thread that is making it.
    pub fn piece(&self) -> &Outcome {
        &self.piece
    }

    /// The name under which a pack holds a piece.
    pub fn baked_name(key: u64) -> String {
        format!("navigation/{key:016x}")
    }
}

impl Build {
    pub fn new(sources: Vec<Source>) -> Self {
        let key = StateHasher::of(&Vec::from_iter(sources.iter().map(|it| (it.key, &it.areas))));
        Self { key, sources, mesh: OnceLock::new() }
    }

    /// Starts on a background thread, which stops if the build is dropped.
    pub fn warm_up(self: &Arc<Self>, world: &Snapshot) {
        let (weak, count) = (Arc::downgrade(self), self.sources.len());
        // A job for each piece, so that a level's files need not wait for the whole mesh.
        for index in 0..count {
            let weak = Weak::clone(&weak);
            world.warm_up(move || {
                weak.upgrade().iter().for_each(|it| _ = it.sources[index].piece())
            });
        }
        world.warm_up(move || weak.upgrade().iter().for_each(|it| _ = it.mesh()));
    }

    /// Makes what is still missing, on every worker.
    pub fn finish(&self) -> Arc<NavMesh> {
        if self.mesh.get().is_none() {
            self.sources.par_iter().for_each(|source| _ = source.piece());
        }
        Arc::clone(self.mesh())
    }

    pub fn mesh(&self) -> &Arc<NavMesh> {
        self.mesh.get_or_init(|| {
            let pieces =
                self.sources.iter().filter_map(|it| Some((it.piece().as_ref().ok()?, &*it.areas)));
            Arc::new(NavMesh::join(self.key, pieces))
        })
    }
}
