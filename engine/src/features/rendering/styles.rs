//! Works out each nut's *style*: its own appearance, combined with those above it.
//!
//! A style is stored only where it is not plain, and is worked out again only below a nut whose
//! appearance or parent has changed. A world with no appearance does no work here.

use super::Appearance;
use crate::base::{NutId, Sparse};
use crate::world::{Snapshot, TreeChanges};
use glam::{Vec2, Vec3, Vec4};
use scurry_assets::{Handle, Material};
use scurry_render::{Billboard, Look};

#[derive(Clone, PartialEq)]
pub(super) struct Style {
    pub look: Look,
    pub is_hidden: bool,
    pub material: Option<Handle<Material>>,
}

#[derive(Default)]
pub(super) struct Styles {
    styles: Sparse<Style>,
    /// The slots to work out again, and whether that includes all below one whose style stays.
    due: Vec<(u32, bool)>,
}

static PLAIN: Style = Style { look: Look::PLAIN, is_hidden: false, material: None };

impl Style {
    /// The style of a nut whose parent has this one.
    fn below(&self, own: Option<&Appearance>) -> Self {
        let above = Look { billboard: Billboard::None, ..self.look };
        let Some(own) = own else { return Self { look: above, ..self.clone() } };
        // Each limit also takes a NaN away.
        let Vec2 { x: near, y: far } = own.visible_range;
        let look = Look {
            tint: above.tint * own.tint.max(Vec3::ZERO),
            opacity: above.opacity * if own.opacity > 0.0 { own.opacity.min(1.0) } else { 0.0 },
            flash: above.flash + own.flash.max(Vec3::ZERO),
            values: if own.shader_values == Vec4::ZERO { above.values } else { own.shader_values },
            billboard: own.billboard,
            casts_shadows: above.casts_shadows && own.cast_shadows,
            layers: if own.render_layers == 0 { above.layers } else { own.render_layers },
            range: [
                above.range[0].max(near),
                if far > 0.0 { above.range[1].min(far) } else { above.range[1] },
            ],
        };
        let material = own.material.as_ref().or(self.material.as_ref()).cloned();
        Self { look, is_hidden: self.is_hidden || own.hidden, material }
    }

    /// Whether a mesh with either style would be in the same batch.
    pub fn shares_batch_with(&self, other: &Self) -> bool {
        self.is_hidden == other.is_hidden && self.material == other.material
    }
}

impl Styles {
    #[inline]
    pub fn of(&self, slot: u32) -> &Style {
        self.styles.get(slot).unwrap_or(&PLAIN)
    }

    /// The slots whose style is not plain.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Style)> {
        self.styles.iter()
    }

    pub fn follow(&mut self, TreeChanges { woke, reparented, .. }: &TreeChanges) {
        if self.styles.len() > 0 {
            self.due.extend(woke.iter().map(|nut| (nut.slot, true)));
            self.due.extend(reparented.iter().map(|nut| (nut.slot, false)));
        }
    }

    pub fn forget(&mut self, freed: &[NutId]) {
        let styled = freed.iter().filter(|nut| self.styles.contains(nut.slot));
        self.due.extend(styled.map(|nut| (nut.slot, false)));
    }

    /// Has every style worked out again, since the tree may have changed in any way.
    pub fn invalidate(&mut self, world: &Snapshot) {
        self.due.clear();
        self.due.extend(world.appearances().iter().map(|(slot, _)| (slot, true)));
        self.due.extend(self.styles.iter().map(|(slot, _)| (slot, false)));
    }

    /// Brings the styles up to date, given the slots whose appearance has changed. `tell` gets each
    /// slot whose style changes, with the former style and the new.
    pub fn update(
        &mut self,
        world: &Snapshot,
        changed: &[u32],
        mut tell: impl FnMut(u32, &Style, &Style),
    ) {
        let (tree, appearances) = (&world.tree, world.appearances());
        let mut due = std::mem::take(&mut self.due);
        for (top, is_whole) in due.drain(..).chain(changed.iter().map(|&slot| (slot, false))) {
            if !tree.is_allocated(top) || !tree.is_occupied(top) {
                self.set(top, PLAIN.clone(), &mut tell);
                continue;
            }
            let mut next = Some(top);
            while let Some(slot) = next {
                let above = tree.parent(slot).map_or(&PLAIN, |parent| self.of(parent));
                let has_changed = self.set(slot, above.below(appearances.get(slot)), &mut tell);
                next = tree.step(top, slot, has_changed || is_whole);
            }
        }
        self.due = due;
    }

    #[inline]
    fn set(&mut self, slot: u32, style: Style, tell: &mut impl FnMut(u32, &Style, &Style)) -> bool {
        let former = self.of(slot);
        if *former == style {
            return false;
        }
        tell(slot, former, &style);
        match style == PLAIN {
            true => drop(self.styles.remove(slot)),
            false => self.styles.insert(slot, style),
        }
        true
    }
}
