//! The services that the engine offers to every module.

use crate::{Failure, Job, Out, Outcome, Vertex};
use std::sync::{Mutex, PoisonError};

codes! {
    /// The severity of a log line.
    Level {
        /// Something went wrong.
        ERROR = 1,
        /// Something may be wrong.
        WARNING = 2,
        /// For whoever runs the game.
        INFO = 3,
        /// For whoever wrote the module.
        DEBUG = 4,
    }
}

interface! {
    /// The engine. Any thread may call it at any time, and it lasts as long as the process.
    trait Host: Send + Sync, HostTable, HostRef;
    required {
        /// Writes a line to the game's log, under the module's name.
        fn log(&self, level: Level, text: &str);
        /// The JSON that options.json has as the module's "settings", or `null`.
        fn settings(&self) -> String;
        /// The bytes of a file of the project, from its folder or its pack.
        fn read_file(&self, path: &str) -> Vec<u8>;
        /// A mesh of the project, in any format, through the engine's cache.
        fn load_mesh(&self, path: &str, vertices: Out<'_, Vertex>, indices: Out<'_, u32>);
        /// A texture of the project, as rows of 8-bit RGBA from the top. The answer is its size.
        fn load_texture(&self, path: &str, pixels: Out<'_, u8>) -> Option<Size>;
        /// Runs a job for each index below `count` on the frame workers, and waits. Frames need the
        /// same workers, so use this only for a frame's work. A module starts no pool itself.
        fn parallel_for(&self, count: usize, job: Job<'_>);
    }
    optional {}
}

data! {
    /// A size in pixels.
    Size {
        /// The width.
        width: u32,
        /// The height.
        height: u32,
    }
}

impl HostRef<'_> {
    /// Calls `body` with each item and its index, on the engine's workers.
    pub fn for_each<T: Send>(
        &self,
        items: &mut [T],
        body: impl Fn(usize, &mut T) + Sync,
    ) -> Outcome {
        /// Enough for any number of workers to share evenly.
        const PIECES: usize = 64;
        let length = items.len().div_ceil(PIECES).max(1);
        let mut chunks = items.chunks_mut(length);
        let count = chunks.len();
        let pieces: [Mutex<&mut [T]>; PIECES] =
            std::array::from_fn(|_| Mutex::new(chunks.next().unwrap_or_default()));
        let run = |piece: usize| {
            let mut items = pieces[piece].lock().unwrap_or_else(PoisonError::into_inner);
            (items.iter_mut().zip(piece * length..)).for_each(|(item, index)| body(index, item));
        };
        self.parallel_for(count, Job::new(&run))
            .map_err(|failure| Failure::new(format!("in a parallel loop, {failure}")))
    }
}
