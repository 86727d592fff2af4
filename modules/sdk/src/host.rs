//! The services that the engine offers to every module.

use crate::{Event, Failure, Filter, Job, Out, Outcome, Pose, Ray, RayHit, Vertex};
use glam::Vec3;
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
    ///
    /// The optional functions reach the other services, built in or not. None waits for a service:
    /// the engine passes a request on at the end of the frame, from a thread that may call it.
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
    optional {
        /// The window and the active camera, as the last frame left them. Nothing before the first.
        fn view(&self) -> Option<View>;
        /// Has the physics service cast these rays after every frame, in place of the last ones.
        fn set_rays(&self, rays: &[Ray], filter: Filter);
        /// For each ray, what it met when it was last cast. A miss has the body `UINT64_MAX`.
        fn ray_hits(&self) -> Vec<RayHit>;
        /// Has the graphics service draw a line between each two points, in the next picture.
        fn draw_lines(&self, points: &[Vec3], color: Vec3);
        /// Has the audio service play a sound file of the project once, if the game has sound.
        fn play_sound(&self, path: &str);
        /// Has the window show another title.
        fn set_title(&self, title: &str);
        /// Adds events to the window's, for the next frame. A recording keeps them.
        fn send_input(&self, events: &[Event]);
    }
}

data! {
    /// A size in pixels.
    Size {
        /// The width.
        width: u32,
        /// The height.
        height: u32,
    }

    /// What the player sees.
    View {
        /// The active camera's pose as it is drawn, or the origin if there is no camera.
        camera: Pose,
        /// The window's size.
        size: Size,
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
