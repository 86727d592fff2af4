//! The [`Context`] methods that load a scene in the background, and that attach one.

use super::Promise;
use super::attach::Attach;
use crate::base::NutId;
use crate::features::scenes::Subtree;
use crate::world::{AsTarget, Context, Edit, Spawned, ToNut, command};
use scurry_assets::{Handle, Scene};
use scurry_jobs::Priority;

impl<'w> Context<'w> {
    /// Makes the nuts of a .nut file on a background thread, while the game goes on.
    pub fn instantiate_multithread(&mut self, path: &str, priority: Priority) -> Promise {
        self.queue_job(Promise::of_scene(self.world.loader(), path, priority), true)
    }

    /// Makes the nuts of a small scene as the last child of `parent`: an enemy, say, of which the
    /// spawner has a `Handle<Scene>` among its properties.
    ///
    /// It is [`instantiate`](Self::instantiate) and [`attach`](Self::attach) in one. An error is
    /// reported, and the changes to the nut that was not made are dropped.
    ///
    /// The result borrows the context, so read from the context first:
    ///
    /// ```
    /// # use scurry::prelude::*;
    /// fn fire(cx: &mut Context, bullet: &Handle<Scene>) {
    ///     let muzzle = cx.global_position();
    ///     cx.spawn_scene(NutId::ROOT, bullet).set_position(muzzle);
    /// }
    /// ```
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
