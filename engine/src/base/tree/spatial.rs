//! Reading global transforms, and writing local ones at the sync point.

use super::{Flag, Page, TransformFields, Tree};
use crate::base::{BLOCK, Space, Transform, is_finite};
use glam::{Affine3A, Quat, Vec3};

impl Tree {
    #[inline]
    pub fn local(&self, slot: u32) -> Transform {
        self.page(slot).local(slot, TransformFields::NONE)
    }

    /// The global transform. Between a write and the next propagation, it is computed on demand.
    #[inline]
    pub fn global(&self, slot: u32) -> Affine3A {
        if self.propagated {
            return self.page(slot).global(slot).matrix;
        }
        let outward = |inner, above| self.page(above).own_matrix(above).then(&inner);
        self.spatial_ancestors(slot).fold(self.page(slot).own_matrix(slot), outward).matrix
    }

    /// Whether stored global transforms are up to date.
    #[inline(always)]
    pub fn is_propagated(&self) -> bool {
        self.propagated
    }

    /// The parent's global transform, or `None` for a nut with no spatial ancestor.
    #[inline]
    pub fn world_from_parent(&self, slot: u32) -> Option<Affine3A> {
        self.has(slot, Flag::Nested).then(|| self.global(self.links(slot).parent))
    }

    /// The combined rotation of the nut's ancestors.
    #[inline]
    pub fn inherited_rotation(&self, slot: u32) -> Option<Quat> {
        let rotations = self.spatial_ancestors(slot).map(|above| self.local(above).rotation);
        rotations.reduce(|inner, outer| outer * inner).map(Quat::normalize)
    }

    /// The product of the ancestors' scales, axis by axis.
    pub fn inherited_scale(&self, slot: u32) -> Vec3 {
        self.spatial_ancestors(slot).map(|above| self.local(above).scale).product()
    }

    /// The global rotation that a nut has with this local one.
    #[inline]
    pub fn to_global_rotation(&self, slot: u32, local: Quat) -> Quat {
        self.inherited_rotation(slot).map_or(local, |inherited| inherited * local)
    }

    /// The local rotation that gives a nut this global one.
    #[inline]
    pub fn to_local_rotation(&self, slot: u32, global: Quat) -> Quat {
        self.inherited_rotation(slot).map_or(global, |inherited| inherited.inverse() * global)
    }

    /// The nut's `local` rotation after a further rotation, whose axis is given in `space`.
    #[inline]
    pub fn rotated(&self, slot: u32, local: Quat, space: Space, delta: Quat) -> Quat {
        match space {
            Space::Global => {
                self.to_local_rotation(slot, delta * self.to_global_rotation(slot, local))
            }
            Space::Local => delta * local,
            Space::SuperLocal => local * delta,
        }
    }

    /// The local position that puts a nut at this global one. Under a scale of zero there is none.
    #[inline]
    pub fn to_local_position(&self, slot: u32, global: Vec3) -> Option<Vec3> {
        match self.world_from_parent(slot) {
            // A non-finite position is passed on, so that the setter reports it.
            Some(parent) if is_finite(global) => {
                Some(parent.inverse().transform_point3(global)).filter(|&local| is_finite(local))
            }
            _ => Some(global),
        }
    }

    #[inline]
    pub fn set_position(&mut self, slot: u32, position: Vec3) {
        self.note_before_step(slot);
        self.page(slot).set_position(slot, TransformFields::NONE, position);
        self.mark_stale(slot);
    }

    #[inline]
    pub fn set_rotation(&mut self, slot: u32, rotation: Quat) {
        self.note_before_step(slot);
        self.page(slot).set_rotation(slot, TransformFields::NONE, rotation);
        self.mark_stale(slot);
    }

    #[inline]
    pub fn set_scale(&mut self, slot: u32, scale: Vec3) {
        self.note_before_step(slot);
        if scale != Vec3::ONE {
            self.page(slot).set_scale(slot, TransformFields::NONE, scale);
        }
        self.set(slot, Flag::Scaled, scale != Vec3::ONE);
        self.mark_stale(slot);
    }

    /// Notes that a nut's transform is about to be written through [`pages_to_write`].
    ///
    /// [`pages_to_write`]: Self::pages_to_write
    #[inline]
    pub fn announce_write(&self, slot: u32) {
        self.touched.insert(slot as usize / BLOCK);
    }

    /// The pages, for workers to call [`Page::write_local`] on.
    pub fn pages_to_write(&mut self) -> &mut [Box<Page>] {
        self.propagated = false;
        self.touched.iter().for_each(|at| self.pages[at].step.is_open = self.is_stepping);
        &mut self.pages
    }

    #[inline]
    pub(super) fn mark_stale(&mut self, slot: u32) {
        self.set(slot, Flag::Stale, true);
        self.touched.insert(slot as usize / BLOCK);
        self.propagated = false;
    }

    /// The ancestors up to the highest spatial one, nearest first.
    #[inline]
    pub(super) fn spatial_ancestors(&self, slot: u32) -> impl Iterator<Item = u32> {
        let above = |&below: &u32| self.has(below, Flag::Nested).then(|| self.links(below).parent);
        std::iter::successors(above(&slot), above)
    }
}
