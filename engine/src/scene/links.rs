//! Gives attached nuts the ids that the paths in their files stand for.

use super::ids;
use crate::error::ErrorKind;
use crate::id::NutId;
use crate::queue::{Deed, Entry, Target};
use crate::world::World;
use rustc_hash::FxHashMap;

/// Where a path leads.
pub(super) enum Site {
    /// To the nut that this change of the subtree makes.
    Made(u32),
    Known(NutId),
    /// Out of its subtree, so that it can be followed only once that is live.
    Outside(String),
    /// Nowhere.
    Astray(String),
}

/// The sites of the target's tickets, in order.
pub(super) struct Link(pub Vec<Site>);

#[derive(Default)]
pub(crate) struct Links {
    waiting: Vec<(NutId, Vec<Site>)>,
    /// The paths that led nowhere. Each has an id that no nut has, and so is saved as it was.
    astray: Vec<String>,
    ids: FxHashMap<String, NutId>,
    /// Whether each subtree of this world stands alone, so that no path leads out of one.
    pub(super) is_apart: bool,
}

impl Links {
    /// The path that an id stands for, if that led nowhere.
    pub(super) fn astray(&self, id: NutId) -> Option<&str> {
        let number = (id.generation as usize / 2).checked_sub(1)?;
        self.astray.get(number).filter(|_| id.slot == NutId::NONE.slot).map(String::as_str)
    }

    fn id_astray(&mut self, path: String) -> NutId {
        *self.ids.entry(path).or_insert_with_key(|path| {
            self.astray.push(path.clone());
            NutId { generation: self.astray.len() as u32 * 2 + 1, ..NutId::NONE }
        })
    }
}

impl Deed for Link {
    fn run(mut self, world: &mut World, nut: NutId, earlier: &[Entry]) -> NutId {
        for site in &mut self.0 {
            if let Site::Made(change) = *site {
                *site = Site::Known(Target::Spawned(change).resolve(earlier));
            }
        }
        if self.0.iter().any(|site| matches!(site, Site::Outside(_))) {
            world.links.waiting.push((nut, self.0));
        } else {
            world.link(nut, self.0);
        }
        nut
    }
}

impl World {
    /// Links the nuts that have been waiting to go live.
    pub(crate) fn follow_links(&mut self) {
        for (nut, sites) in std::mem::take(&mut self.links.waiting) {
            if self.is_attaching(nut) {
                self.links.waiting.push((nut, sites));
            } else if self.tree.exists(nut) {
                self.link(nut, sites);
            }
        }
    }

    /// The nut at a path in a file, from the one that has it. If there is none, that is reported.
    pub(crate) fn follow_path(&mut self, from: NutId, path: &str) -> NutId {
        if path.is_empty() {
            return NutId::NONE;
        } else if !self.links.is_apart {
            match self.tree.follow(from.slot, path) {
                Some(slot) => return self.tree.id(slot),
                None => self.refuse(from, ErrorKind::NoSuchTarget, &[&path, &""]),
            }
        }
        self.links.id_astray(path.into())
    }

    fn link(&mut self, nut: NutId, sites: Vec<Site>) {
        let id_of = |site| match site {
            Site::Known(id) => id,
            Site::Outside(path) => self.follow_path(nut, &path),
            Site::Astray(path) => self.links.id_astray(path),
            Site::Made(_) => unreachable!("a link looks those up first"),
        };
        let ids: Vec<NutId> = sites.into_iter().map(id_of).collect();
        let assets = self.loader.assets.clone();
        let relink = || {
            self.layers_mut(nut.slot).relink()?;
            self.relink_script(nut.slot)?;
            self.snapshot.components.relink(nut.slot)
        };
        if let Err(cause) = assets.round_trip(|| ids::linking(ids, relink)) {
            self.refuse(nut, ErrorKind::Unlinkable, &[&cause]);
        }
    }
}
