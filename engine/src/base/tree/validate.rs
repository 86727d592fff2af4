//! Checks the tree's invariants, and hashes the columns that are state.

use super::page::index;
use super::{Flag, Place, Tree};
use crate::base::{FieldHasher, NutId, StateHasher, Transform, Validity, ensure};

/// The flags that are hashed. The others are derived from other state, or only save work.
const STATE_FLAGS: [(&str, Flag); 11] = [
    ("live", Flag::Live),
    ("attaching", Flag::Held),
    ("detached", Flag::Detached),
    ("veiled", Flag::Veiled),
    ("ready", Flag::Readied),
    ("active", Flag::Active),
    ("ticking", Flag::Ticking),
    ("disabled", Flag::Disabled),
    ("watched", Flag::Watched),
    ("from a prefab", Flag::FromPrefab),
    ("keepRunning", Flag::KeepsRunning),
];

impl Tree {
    /// Whether a slot holds a nut that is live or is being attached.
    pub fn is_occupied(&self, slot: u32) -> bool {
        self.page(slot).structure.generations[index(slot)] % 2 == 1
    }

    /// Whether a slot holds a nut, even a destroyed one that waits to be freed.
    pub fn is_allocated(&self, slot: u32) -> bool {
        self.slots.is_used(slot)
    }

    /// Hashes all that decides the ids of the next nuts.
    pub fn hash_ids(&self, hasher: &mut StateHasher) {
        self.slots.hash(hasher);
        hasher.add(&self.generations());
    }

    /// Hashes one nut's name, links, row, flags and transform.
    pub fn hash_nut(&self, slot: u32, fields: &mut FieldHasher<'_>) {
        let (Place { kind, row }, Transform { position, rotation, scale }) =
            (self.place(slot), self.local(slot));
        fields.add("name", self.name(slot).as_str());
        fields.add("place in the tree", &(self.parent(slot), self.next_sibling(slot)));
        fields.add("type", &(self.id(slot), kind, row));
        fields.add("position", &position);
        fields.add("rotation", &rotation);
        fields.add("scale", &scale);
        for (name, _) in STATE_FLAGS.iter().filter(|(_, flag)| self.has(slot, *flag)) {
            fields.add(name, &());
        }
    }

    /// Checks every nut, given how many destroyed ones wait to be freed.
    pub fn validate(&self, unfreed: usize) -> Validity {
        let mut nuts = 0;
        for slot in self.subtree(NutId::ROOT.slot) {
            nuts += 1;
            ensure(nuts <= self.slots.in_use(), slot, "the links form a tree")?;
            self.validate_nut(slot)?;
            self.validate_children(slot)?;
        }
        let is_retired = |&slot: &u32| {
            self.is_allocated(slot) && self.page(slot).structure.generations[index(slot)] == 0
        };
        let retired = (0..self.slots.end() as u32).filter(is_retired).count();
        let accounted = nuts + unfreed..=nuts + unfreed + retired;
        ensure(accounted.contains(&self.slots.in_use()), 0, "no slot is lost")
    }

    fn validate_nut(&self, slot: u32) -> Validity {
        let has = |flag| self.has(slot, flag);
        ensure(self.is_occupied(slot) && self.is_allocated(slot), slot, "a linked nut has an id")?;
        let may_run = has(Flag::Live) && has(Flag::Readied) && !has(Flag::Disabled);
        ensure(may_run || !has(Flag::Active), slot, "only live, ready nuts get hooks")?;
        ensure(has(Flag::Active) || !has(Flag::Ticking), slot, "only active nuts tick")?;
        let is_dormant = !has(Flag::Live);
        ensure(is_dormant || !has(Flag::Detached), slot, "a detached subtree is dormant")?;
        ensure(is_dormant || !has(Flag::Held), slot, "a subtree is dormant until it is attached")?;
        let Transform { position, rotation, scale } = self.local(slot);
        let is_valid = position.is_finite() && scale.is_finite() && rotation.is_normalized();
        ensure(is_valid, slot, "a transform is finite, with a unit rotation")?;

        let nests = (has(Flag::Spatial) || has(Flag::Nested)) && self.first_child(slot).is_some();
        ensure(has(Flag::HasSpatialChildren) == nests, slot, "a nut knows of its nested children")?;
        if self.is_propagated() && has(Flag::Nested) {
            let above = self.world_from_parent(slot).unwrap_or_default();
            let (stored, due) = (self.global(slot), above * self.local(slot).matrix());
            let size = due.to_cols_array().into_iter().map(f32::abs).fold(1.0, f32::max);
            let is_current = !due.is_finite() || stored.abs_diff_eq(due, size * 1e-4);
            ensure(is_current, slot, "a global transform follows its parent's")?;
        }
        Ok(())
    }

    fn validate_children(&self, parent: u32) -> Validity {
        let mut previous = self.children(parent).last();
        for (at, slot) in self.children(parent).enumerate() {
            let (has, above) = (|flag| self.has(slot, flag), |flag| self.has(parent, flag));
            let is_linked = self.parent(slot) == Some(parent)
                && previous == Some(self.back_links(slot).previous)
                && self.depth(slot) == self.depth(parent) + 1;
            ensure(is_linked, slot, "links and back links agree")?;
            let is_later = previous.is_some_and(|it| self.sibling_order(it, slot).is_lt());
            ensure(at == 0 || is_later, slot, "ranks grow from one sibling to the next")?;
            ensure(above(Flag::Live) || !has(Flag::Live), slot, "a live nut has a live parent")?;
            let is_nested = above(Flag::Spatial) || above(Flag::Nested);
            let rule = "a nut is nested under a spatial ancestor";
            ensure(has(Flag::Nested) == is_nested, slot, rule)?;
            let runs_paused = has(Flag::KeepsRunning) || above(Flag::RunsPaused);
            ensure(has(Flag::RunsPaused) == runs_paused, slot, "running in a pause is inherited")?;
            let is_found =
                !has(Flag::Live) || self.follow(parent, &self.step_to(slot)) == Some(slot);
            ensure(is_found, slot, "a nut's path finds that nut")?;
            previous = Some(slot);
        }
        Ok(())
    }
}
