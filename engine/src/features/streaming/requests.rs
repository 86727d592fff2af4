//! The [`Context`] methods that load a scene in the background, and that attach one.

use super::attach::Attach;
use crate::base::{NutId, SparePages};
use crate::features::scenes::Subtree;
use crate::world::{AsTarget, Context, Edit, JobHandle, Spawned, ToNut, command};
use scurry_assets::{Handle, Scene};
use scurry_jobs::Priority;

/// A subtree that is being loaded, from [`Context::instantiate_multithread`].
pub type Promise = JobHandle<Subtree>;

impl<'w> Context<'w> {
    /// Makes the nuts of a .nut file on a background thread, while the game goes on.
    pub fn instantiate_multithread(&mut self, path: &str, priority: Priority) -> Promise {
        let (loader, file) = (self.world.loader().clone(), path.to_owned());
        self.queue_job(path, priority, true, move |job| {
            let mut subtree = loader.instantiate(&file, Some(job))?;
            if !job.is_cancelled() {
                subtree.spare_pages = SparePages::for_nuts(subtree.nut_count());
            }
            Ok(subtree)
        })
    }

    /// Makes the nuts of a small scene as the last child of `parent`: an enemy, say, of which the
    /// spawner has a `Handle<Scene>` among its properties.
    ///
    /// It is [`instantiate`](Self::instantiate) and [`attach`](Self::attach) in one. An error is
    /// reported, and the changes to the nut that was not made are dropped.
    pub fn spawn_scene(
        &mut self,
        parent: impl ToNut,
        scene: &Handle<Scene>,
    ) -> Edit<'_, Spawned<'w>> {
        match self.world.loader().instantiate_scene(scene, None) {
            Ok(subtree) => self.attach(parent, subtree),
            Err(error) => {
                self.report(error);
                self.make(NutId::NONE.target(), command(|_, _| {}))
            }
        }
    }

    /// Adds a subtree as the last child of `parent`. A large one takes several frames, during which
    /// no hook or query sees it, and then goes live at one sync point. Messages
    /// that are sent to it before then are dropped.
    pub fn attach(&mut self, parent: impl ToNut, subtree: Subtree) -> Edit<'_, Spawned<'w>> {
        self.make(parent.target(), Attach::Under(subtree))
    }

    /// Attaches a subtree beside `old`, and destroys `old` at the sync point at which it goes live.
    pub fn replace(&mut self, old: impl ToNut, subtree: Subtree) -> Edit<'_, Spawned<'w>> {
        self.make(old.target(), Attach::InPlace(subtree))
    }
}
