//! Read access to one nut.

use crate::base::{Flag, NutId, Page, Transform, TransformFields};
use crate::world::{Component, NutType, Snapshot, TypeInfo};
use glam::{Affine3A, Quat, Vec3};
use std::borrow::Cow;
use std::fmt;

/// A nut as it stood at the last sync point. It borrows the snapshot and not the hook's context, so
/// a hook can hold it while it makes changes.
#[derive(Clone, Copy)]
pub struct NutRef<'w> {
    pub(crate) world: &'w Snapshot,
    pub(crate) page: &'w Page,
    pub(crate) id: NutId,
}

impl<'w> NutRef<'w> {
    /// Its id, which can be kept beyond this hook.
    #[inline]
    pub fn id(self) -> NutId {
        self.id
    }

    /// Its name. One that was spawned without a name has an empty one.
    pub fn name(self) -> &'w str {
        self.world.tree.name(self.id.slot)
    }

    /// Its path from the root, as a file spells it and as [`find`](Self::find) takes it:
    /// `/Level/Coin#2` for the second `Coin`. For a message, display the nut itself.
    pub fn path(self) -> String {
        self.join_lineage(|nut| self.world.tree.step_to(nut.id.slot))
    }

    /// Its type.
    pub fn type_info(self) -> &'w TypeInfo {
        &self.world.kind(self.id.slot).info
    }

    /// Whether it is a `T`, or is based on one.
    pub fn is<T: NutType>(self) -> bool {
        self.type_info().is::<T>()
    }

    /// Its component of the type `C`.
    #[inline]
    pub fn get<C: Component>(self) -> Option<&'w C> {
        self.world.components.store::<C>()?.get(self.id.slot)
    }

    /// Its parent. Only the root has none.
    pub fn parent(self) -> Option<Self> {
        self.world.tree.parent(self.id.slot).map(|slot| self.world.at(slot))
    }

    /// Its children, in the order that they came under it.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let children = self.world.tree.children(self.id.slot);
        children.map(move |slot| self.world.at(slot)).filter(|child| child.is_in_sight())
    }

    /// The nut at a path: names joined by `/`. The path starts from this nut, or from the root if
    /// it begins with `/`, and `..` is a parent. `Coin` is the first child of that name, `Coin#2`
    /// the second, and `#1` the first with no name. `%2F` stands for a slash within a name.
    pub fn find(self, path: &str) -> Option<Self> {
        self.world
            .tree
            .follow(self.id.slot, path)
            .map(|slot| self.world.at(slot))
            .filter(|nut| !nut.is_veiled())
    }

    /// Its transform, relative to its parent.
    #[inline]
    pub fn transform(self) -> Transform {
        self.page.local(self.id.slot, TransformFields::NONE)
    }

    /// Its position, relative to its parent.
    #[inline]
    pub fn position(self) -> Vec3 {
        self.page.position(self.id.slot, TransformFields::NONE)
    }

    /// Its rotation, relative to its parent.
    #[inline]
    pub fn rotation(self) -> Quat {
        self.page.rotation(self.id.slot, TransformFields::NONE)
    }

    /// Its scale, relative to its parent.
    #[inline]
    pub fn scale(self) -> Vec3 {
        self.page.scale(self.id.slot, TransformFields::NONE)
    }

    /// Its position in the world.
    #[inline(always)]
    pub fn global_position(self) -> Vec3 {
        if !self.page.has(self.id.slot, Flag::Nested) {
            self.position()
        } else if self.world.tree.is_propagated() {
            self.page.origin(self.id.slot).truncate()
        } else {
            self.global_matrix().translation.into()
        }
    }

    /// Its rotation in the world: its own and its ancestors' together, whatever their scales.
    #[inline]
    pub fn global_rotation(self) -> Quat {
        self.world.tree.to_global_rotation(self.id.slot, self.rotation())
    }

    /// The matrix from its own space to the world's.
    pub fn global_matrix(self) -> Affine3A {
        self.world.tree.global(self.id.slot)
    }

    /// Where its +Z points in the world.
    pub fn forward(self) -> Vec3 {
        self.global_rotation() * Vec3::Z
    }

    #[inline(always)]
    pub(crate) fn is_live(self) -> bool {
        self.page.has(self.id.slot, Flag::Live)
    }

    /// Whether the game can find it.
    #[inline(always)]
    pub(crate) fn is_in_sight(self) -> bool {
        self.is_live() && !self.is_veiled()
    }

    #[inline(always)]
    fn is_veiled(self) -> bool {
        self.world.veils && self.page.has(self.id.slot, Flag::Veiled)
    }

    /// Joins the result of `step` for each nut from below the root down to this one, as a path.
    fn join_lineage(self, step: impl Fn(Self) -> Cow<'w, str>) -> String {
        let below_root = self.world.tree.lineage(self.id.slot).filter(|&it| it != NutId::ROOT.slot);
        let mut steps = Vec::from_iter(below_root.map(|slot| step(self.world.at(slot))));
        steps.reverse();
        format!("/{}", steps.join("/"))
    }
}

/// The names from the root down, as messages show a nut. An unnamed nut shows as its type, in angle
/// brackets. Siblings of one name print alike, so an error that they share is reported once.
impl fmt::Display for NutRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.join_lineage(|nut| match nut.name() {
            "" => format!("<{}>", nut.type_info().name()).into(),
            name => name.into(),
        }))
    }
}

impl fmt::Debug for NutRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {self}", self.type_info().name())
    }
}
