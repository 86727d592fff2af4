//! Linking: replaces the paths in an attached nut's properties by the ids of their targets.

use crate::base::{ErrorKind, Flag, NutId, linking_ids};
use crate::world::{Command, Entry, Target, World};
use serde::Serialize;

/// The target of a path.
#[derive(Clone, Serialize)]
pub(super) enum LinkTarget {
    /// The nut that is spawned by the subtree's change with this index.
    Made(u32),
    Known(NutId),
    /// A path that leaves the subtree, and so can be resolved only once the subtree is live.
    Outside(String),
    /// A path that matches no nut.
    Unresolved(String),
}

/// The command that links a nut. It has a target for each ticket (placeholder id), in order.
pub(super) struct Link(pub Vec<LinkTarget>);

impl Command for Link {
    fn run(mut self, world: &mut World, nut: NutId, earlier: &[Entry]) -> NutId {
        for target in &mut self.0 {
            if let LinkTarget::Made(change) = *target {
                *target = LinkTarget::Known(Target::Spawned(change).resolve(earlier));
            }
        }
        if self.0.iter().any(|target| matches!(target, LinkTarget::Outside(_))) {
            world.scenes_mut().pending_links.push((nut, self.0));
        } else {
            world.link(nut, self.0);
        }
        nut
    }
}

impl World {
    /// Links the nuts with outside paths whose subtrees have gone live.
    pub(crate) fn resolve_links(&mut self) {
        for (nut, targets) in std::mem::take(&mut self.scenes_mut().pending_links) {
            if self.tree.exists(nut) && !self.tree.has(nut.slot, Flag::Live) {
                self.scenes_mut().pending_links.push((nut, targets));
            } else if self.tree.exists(nut) {
                self.link(nut, targets);
            }
        }
    }

    fn link(&mut self, nut: NutId, targets: Vec<LinkTarget>) {
        let id_of = |target| match target {
            LinkTarget::Known(id) => id,
            LinkTarget::Outside(path) => self.resolve_path(nut, &path),
            LinkTarget::Unresolved(path) => self.private.unresolved_paths.id_of(path),
            LinkTarget::Made(_) => unreachable!("a link looks those up first"),
        };
        let ids: Vec<NutId> = targets.into_iter().map(id_of).collect();
        let assets = self.services.assets.clone();
        let relink = || {
            self.layers_mut(nut.slot).relink()?;
            self.relink_script(nut.slot)?;
            self.snapshot.components.all_mut().try_for_each(|store| store.relink(nut.slot))
        };
        if let Err(cause) = assets.round_trip(|| linking_ids(ids, relink)) {
            self.report_at(nut, ErrorKind::Unlinkable, &[&cause]);
        }
    }
}
