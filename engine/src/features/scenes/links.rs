//! Gives attached nuts the ids that the paths in their files stand for.

use crate::base::error::ErrorKind;
use crate::base::id::{NutId, linking_ids};
use crate::world::{Command, Entry, Target, World};
use serde::Serialize;

/// Where a path leads.
#[derive(Serialize)]
pub(super) enum LinkTarget {
    /// To the nut that this change of the subtree makes.
    Made(u32),
    Known(NutId),
    /// Out of its subtree, so that it can be followed only once that is live.
    Outside(String),
    /// Nowhere.
    Unresolved(String),
}

/// The sites of the target's tickets, in order.
pub(super) struct Link(pub Vec<LinkTarget>);

impl Command for Link {
    fn run(mut self, world: &mut World, nut: NutId, earlier: &[Entry]) -> NutId {
        for site in &mut self.0 {
            if let LinkTarget::Made(change) = *site {
                *site = LinkTarget::Known(Target::Spawned(change).resolve(earlier));
            }
        }
        if self.0.iter().any(|site| matches!(site, LinkTarget::Outside(_))) {
            world.scenes_mut().pending_links.push((nut, self.0));
        } else {
            world.link(nut, self.0);
        }
        nut
    }
}

impl World {
    /// Links the nuts that have been waiting to go live.
    pub(crate) fn resolve_links(&mut self) {
        for (nut, sites) in std::mem::take(&mut self.scenes_mut().pending_links) {
            if self.is_attaching(nut) {
                self.scenes_mut().pending_links.push((nut, sites));
            } else if self.tree.exists(nut) {
                self.link(nut, sites);
            }
        }
    }

    fn link(&mut self, nut: NutId, sites: Vec<LinkTarget>) {
        let id_of = |site| match site {
            LinkTarget::Known(id) => id,
            LinkTarget::Outside(path) => self.resolve_path(nut, &path),
            LinkTarget::Unresolved(path) => self.private.unresolved_paths.id_of(path),
            LinkTarget::Made(_) => unreachable!("a link looks those up first"),
        };
        let ids: Vec<NutId> = sites.into_iter().map(id_of).collect();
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
