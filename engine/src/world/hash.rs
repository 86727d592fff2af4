//! One number for the state of the whole world.

use super::World;
use crate::state::StateHasher;
use crate::store::BLOCK;
use crate::transform::Transform;
use crate::tree::{Flag, NO_SLOT};
use scurry_physics::BodyState;
use std::time::Duration;

const PAGE_COST: Duration = Duration::from_micros(100);

impl World {
    /// A hash of every live nut: its id, type, name, place in the tree, transform, body, components
    /// and the fields of its script that serde sees. It also covers what the extensions of the game
    /// and its scenes save. Two runs that differ in any bit of those differ in this.
    /// It is the `world_hash` of `--report`.
    pub fn hash(&self) -> u64 {
        let mut sums = vec![0; self.tree.page_count()];
        self.jobs.enter(|| {
            self.jobs.for_each(
                &mut sums,
                PAGE_COST * self.tree.page_count() as u32,
                |page, sum| {
                    let slots = (page * BLOCK..(page + 1) * BLOCK).map(|slot| slot as u32);
                    let live = slots.filter(|&slot| self.tree.has(slot, Flag::Live));
                    *sum = live.map(|slot| self.hash_nut(slot)).fold(0, u64::wrapping_add);
                },
            );
        });
        for owner in self.extension_owners() {
            let stored = self.stored_extensions(owner).ok();
            if stored.as_ref().is_none_or(|stored| !stored.is_empty()) {
                let mut hasher = StateHasher::default();
                hasher.add(&(owner, stored));
                sums.push(hasher.finish());
            }
        }
        sums.into_iter().fold(0, u64::wrapping_add)
    }

    /// The hash as files hold it. As a number it would not survive every reader of JSON.
    pub(crate) fn hash_text(&self) -> String {
        format!("{:016x}", self.hash())
    }

    fn hash_nut(&self, slot: u32) -> u64 {
        let mut hasher = StateHasher::default();
        let links = [self.tree.parent(slot), self.tree.next_sibling(slot)]
            .map(|link| link.unwrap_or(NO_SLOT));
        let flags = [Flag::Active, Flag::KeepsRunning].map(|flag| self.tree.has(slot, flag));
        let Transform { position, rotation, scale } = self.tree.local(slot);
        hasher.add(&(
            self.tree.id(slot),
            self.kind(slot).info.name(),
            self.tree.name(slot).as_str(),
            links,
            flags,
        ));
        hasher.add(&(position, rotation, scale, self.components.extra.get(slot)));
        if let Some(BodyState { pose, linear_velocity, angular_velocity, sleeping, .. }) =
            self.at(slot).body()
        {
            hasher.add(&(
                pose.position,
                pose.rotation,
                linear_velocity,
                angular_velocity,
                sleeping,
            ));
        }
        self.components.all().for_each(|store| store.hash(slot, &mut hasher));
        self.layers(slot).hash(&mut hasher);
        self.hash_script(slot).inspect(|script| hasher.add(script));
        hasher.finish()
    }
}
