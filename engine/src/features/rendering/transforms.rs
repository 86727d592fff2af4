//! The tree's global transforms as the render frontend reads them, interpolated between fixed steps.

use crate::base::{BLOCK, Flag, Page, ones};
use crate::features::interpolation::Interpolator;
use crate::world::Snapshot;
use glam::{Affine3A, Vec4};
use scurry_render::{TransformPage, TransformSource};

pub(super) struct DrawnTransforms<'w>(pub &'w Snapshot, pub Interpolator<'w>);

pub(super) struct DrawnPage<'w> {
    interpolator: Interpolator<'w>,
    page: &'w Page,
    first: u32,
}

impl TransformSource for DrawnTransforms<'_> {
    type Page<'a>
        = DrawnPage<'a>
    where
        Self: 'a;

    #[inline]
    fn page(&self, index: usize) -> DrawnPage<'_> {
        let first = (index * BLOCK) as u32;
        DrawnPage { interpolator: self.1, page: self.0.tree.page(first), first }
    }
}

impl TransformPage for DrawnPage<'_> {
    #[inline(always)]
    fn moved(&self, word: usize) -> u64 {
        self.page.flag_word(Flag::Moved, word) | self.page.flag_word(Flag::Blended, word)
    }

    #[inline(always)]
    fn shown(&self, word: usize) -> u64 {
        self.page.flag_word(Flag::Live, word)
    }

    #[inline(always)]
    fn origin(&self, index: usize) -> Vec4 {
        let origin = self.page.origin(index as u32);
        if !self.page.has(index as u32, Flag::Blended) {
            return origin;
        }
        self.interpolator.of(self.first + index as u32).origin(origin)
    }

    #[inline(always)]
    fn origins(&self, word: usize, bits: u64, mut each: impl FnMut(usize, [f32; 4])) {
        let blended = bits & self.page.flag_word(Flag::Blended, word);
        self.page.origins(word, bits & !blended, &mut each);
        for index in ones(blended).map(|bit| word * 64 + bit) {
            each(index, self.origin(index).into());
        }
    }

    #[inline(always)]
    fn prefetch(&self, slots: impl Fn(usize) -> u64) {
        (0..BLOCK / 64).for_each(|word| self.page.warm_globals(word, slots(word)));
    }

    #[inline(always)]
    fn world_from_local(&self, index: usize) -> Affine3A {
        let matrix = self.page.global(index as u32).matrix;
        if !self.page.has(index as u32, Flag::Blended) {
            return matrix;
        }
        self.interpolator.of(self.first + index as u32).matrix(matrix)
    }
}
