//! The columns of 1,024 slots.
//!
//! Position, rotation and scale are each stored twice. A bit per slot says which copy is the front,
//! which everybody reads. A hook writes its own nut's back copy, and publishing flips the bit:
//!
//! ```text
//! front   0 1 1 0 0 ...      the snapshot
//! written 1 1 0 0 1 ...      set by hooks
//! front ^ written            the next snapshot, 64 nuts to an instruction, and nothing is copied
//! ```

use super::cell::{Vec3Cell, Vec4Cell, set_bits};
use super::checkpoint::Baseline;
use super::step::StepNotes;
use crate::base::{BLOCK, CowBox, Transform, ones};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4, Vec4Swizzles};
use parking_lot::Mutex;
use smol_str::SmolStr;
use std::array::from_fn;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

pub(crate) const WORDS: usize = BLOCK / 64;

/// In a link: no nut.
pub(crate) const NO_SLOT: u32 = u32::MAX;

/// A bit for each slot of a page.
pub(super) type Plane = [u64; WORDS];

/// The parts of a transform. Each is written and published separately.
#[derive(Clone, Copy)]
pub(crate) enum TransformField {
    Position,
    Rotation,
    Scale,
}

/// The flags of a nut. Each is stored as a bit plane in the nut's page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flag {
    /// Part of the game: no longer being attached, and not yet destroyed.
    Live,
    /// The root of a subtree that is still being attached.
    Held,
    /// The root of a subtree that has left the tree for a while.
    Detached,
    /// A streamed nut that is live, and that the running game must not see yet.
    Veiled,
    /// Its `ready` has been called, or is about to be.
    Readied,
    /// The nut came from a saved game, and has yet to get `restored` in place of `ready`.
    Restored,
    /// The nut gets hooks: it is readied, and neither destroyed nor disabled.
    Active,
    /// The nut gets the hooks of stages too: it is active, and all of its level is ready.
    Ticking,
    /// The nut's code panicked, so it never gets a hook again.
    Disabled,
    /// The nut has a transform of its own.
    Spatial,
    /// The nut has a spatial ancestor, and so a stored global transform. Other nuts need none.
    Nested,
    /// The nut has nested children.
    HasSpatialChildren,
    /// The nut has a physics body.
    Body,
    /// The nut has a script in the game's scripting language.
    Scripted,
    /// The nut has had an observer, or a feature follows its moves.
    Watched,
    /// The nut is part of a prefab that an ancestor instantiates.
    FromPrefab,
    /// The nut itself was marked to keep running in a pause.
    KeepsRunning,
    /// The nut or an ancestor keeps running in a pause.
    RunsPaused,

    // A checkpoint keeps the flags above. Those below follow from the transforms.
    /// Its scale may differ from one. Otherwise the scale column is not even read.
    Scaled,
    /// Its global transform, and those below it, are out of date.
    Stale,
    /// The nut is to be drawn at another pose than in the last frame.
    Moved,
    /// The nut or an ancestor is drawn between its poses of two fixed steps. Counts as moved.
    Blended,
    /// The nut has `Body` or `Watched`, and has moved since the last `take_pending_moves`.
    MovePending,
}

const FLAGS: usize = Flag::MovePending as usize + 1;
pub(super) const KEPT_FLAGS: usize = Flag::Scaled as usize;

/// The links that walks over the tree read.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub parent: u32,
    pub first_child: u32,
    pub next: u32,
}

/// The links that only changes to the tree read.
#[derive(Clone, Copy, Default)]
pub(super) struct BackLinks {
    /// The previous sibling. The first child links to the last.
    pub previous: u32,
    /// Increases from each sibling to the next, so that order can be compared in constant time.
    pub rank: u32,
    pub depth: u32,
    /// A ring through the *namesakes*, the siblings that share a name, oldest first.
    pub next_namesake: u32,
    pub previous_namesake: u32,
}

/// Where a nut's own fields are stored: its type's index, and its row in that type's pool.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub kind: u32,
    pub row: u32,
}

/// A global transform, with a bound on how much it lengthens any vector.
#[derive(Clone, Copy)]
pub(crate) struct Global {
    pub matrix: Affine3A,
    pub max_scale: f32,
}

pub(super) type Names = [SmolStr; BLOCK];

/// Culling reads the origins alone, so they are a column of their own.
pub(super) struct Globals {
    /// The global position, with `max_scale` in `w`.
    origins: [Vec4Cell; BLOCK],
    bases: [[Vec4Cell; 3]; BLOCK],
}

/// The columns that change only when nuts come, go or get another parent.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Structure {
    pub generations: [u32; BLOCK],
    pub places: [Place; BLOCK],
    pub links: [Links; BLOCK],
    pub back_links: [BackLinks; BLOCK],
}

#[repr(C, align(64))]
pub(crate) struct Page {
    pub(super) fronts: [Plane; 3],
    pub(super) flags: [Plane; FLAGS],
    pub(super) written: [[AtomicU64; WORDS]; 3],
    /// Slots whose global transform was recomputed because an ancestor's changed.
    pub(super) recomputed: [AtomicU64; WORDS],
    pub(super) globals: Option<Box<Globals>>,
    /// `scales` and `names` are allocated on first use.
    scales: OnceLock<Box<[[Vec3Cell; BLOCK]; 2]>>,
    pub(super) names: Option<CowBox<Names>>,
    pub(super) structure: CowBox<Structure>,
    pub(super) baseline: Mutex<Baseline>,
    pub(super) step: StepNotes,
    positions: [[Vec3Cell; BLOCK]; 2],
    rotations: [[Vec4Cell; BLOCK]; 2],
}

// From 128 KiB on, malloc maps each `Page` separately, at the same offset within 4 KiB. The bit
// planes of all pages would then compete for a few cache sets.
const _: () = assert!(size_of::<Page>() < 120 << 10);

/// Which fields to take from the back copy, as a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct TransformFields(u8);

impl TransformFields {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn with(self, field: TransformField) -> Self {
        Self(self.0 | 1 << field as u8)
    }

    #[inline(always)]
    pub fn has(self, field: TransformField) -> bool {
        self.0 >> field as u8 & 1 == 1
    }
}

impl Global {
    #[inline(always)]
    pub fn of(local: &Transform) -> Self {
        Self { matrix: local.matrix(), max_scale: local.scale.abs().max_element() }
    }

    #[inline(always)]
    pub fn then(&self, child: &Self) -> Self {
        Self { matrix: self.matrix * child.matrix, max_scale: self.max_scale * child.max_scale }
    }
}

impl Globals {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            origins: from_fn(|_| Vec4Cell::default()),
            bases: from_fn(|_| Default::default()),
        })
    }
}

/// Every method takes a tree-wide slot number, and uses only its offset within the page.
impl Page {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            fronts: Default::default(),
            flags: Default::default(),
            written: Default::default(),
            recomputed: Default::default(),
            globals: None,
            positions: from_fn(|_| from_fn(|_| Vec3Cell::default())),
            rotations: from_fn(|_| from_fn(|_| Vec4Cell::default())),
            scales: OnceLock::new(),
            structure: CowBox::new(Structure {
                generations: [0; BLOCK],
                places: [Place::default(); BLOCK],
                links: [Links { parent: NO_SLOT, first_child: NO_SLOT, next: NO_SLOT }; BLOCK],
                back_links: [BackLinks::default(); BLOCK],
            }),
            baseline: Mutex::default(),
            step: StepNotes::default(),
            names: None,
        })
    }

    #[inline(always)]
    pub fn has(&self, slot: u32, flag: Flag) -> bool {
        self.flags[flag as usize][word(slot)] >> (slot % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn flag_word(&self, flag: Flag, word: usize) -> u64 {
        self.flags[flag as usize][word]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: u32, flag: Flag, on: bool) {
        let bits = &mut self.flags[flag as usize][word(slot)];
        *bits = *bits & !(1 << (slot % 64)) | u64::from(on) << (slot % 64);
        if (flag as usize) < KEPT_FLAGS {
            self.baseline.get_mut().has_flags = false;
        }
    }

    #[inline(always)]
    pub fn position(&self, slot: u32, back: TransformFields) -> Vec3 {
        self.positions[self.side(slot, TransformField::Position, back)][index(slot)].get()
    }

    #[inline(always)]
    pub fn rotation(&self, slot: u32, back: TransformFields) -> Quat {
        Quat::from_vec4(
            self.rotations[self.side(slot, TransformField::Rotation, back)][index(slot)].get(),
        )
    }

    #[inline(always)]
    pub fn scale(&self, slot: u32, back: TransformFields) -> Vec3 {
        if back.has(TransformField::Scale) || self.has(slot, Flag::Scaled) {
            self.scales()[self.side(slot, TransformField::Scale, back)][index(slot)].get()
        } else {
            Vec3::ONE
        }
    }

    #[inline(always)]
    pub fn local(&self, slot: u32, back: TransformFields) -> Transform {
        Transform {
            position: self.position(slot, back),
            rotation: self.rotation(slot, back),
            scale: self.scale(slot, back),
        }
    }

    /// Every slot's position and rotation.
    pub(super) fn poses(&self) -> (Vec<Vec3>, Vec<Quat>) {
        let slots = || 0..BLOCK as u32;
        (
            slots().map(|slot| self.position(slot, TransformFields::NONE)).collect(),
            slots().map(|slot| self.rotation(slot, TransformFields::NONE)).collect(),
        )
    }

    /// The local transform as a matrix.
    #[inline(always)]
    pub(super) fn own_matrix(&self, slot: u32) -> Global {
        if self.has(slot, Flag::Scaled) {
            return Global::of(&self.local(slot, TransformFields::NONE));
        }
        let matrix3 = rotation_matrix(self.rotation(slot, TransformFields::NONE));
        let translation: Vec3A = self.position(slot, TransformFields::NONE).into();
        Global { matrix: Affine3A { matrix3, translation }, max_scale: 1.0 }
    }

    #[inline(always)]
    pub fn set_position(&self, slot: u32, back: TransformFields, position: Vec3) {
        self.positions[self.side(slot, TransformField::Position, back)][index(slot)].set(position);
    }

    #[inline(always)]
    pub fn set_rotation(&self, slot: u32, back: TransformFields, rotation: Quat) {
        self.rotations[self.side(slot, TransformField::Rotation, back)][index(slot)]
            .set(rotation.into());
    }

    #[inline(always)]
    pub fn set_scale(&self, slot: u32, back: TransformFields, scale: Vec3) {
        self.scales()[self.side(slot, TransformField::Scale, back)][index(slot)].set(scale);
    }

    /// Writes the front copies, and marks the nut as stale.
    #[inline(always)]
    pub(super) fn set_local(&mut self, slot: u32, to: &Transform) {
        self.set_position(slot, TransformFields::NONE, to.position);
        self.set_rotation(slot, TransformFields::NONE, to.rotation);
        if to.scale != Vec3::ONE {
            self.set_scale(slot, TransformFields::NONE, to.scale);
        }
        self.set(slot, Flag::Scaled, to.scale != Vec3::ONE);
        self.set(slot, Flag::Stale, true);
    }

    /// Restores the back copies of the `written` fields to `earlier`, after a hook has panicked.
    #[cold]
    pub fn restore(&self, slot: u32, written: TransformFields, earlier: &Transform) {
        if written.has(TransformField::Position) {
            self.set_position(slot, written, earlier.position);
        }
        if written.has(TransformField::Rotation) {
            self.set_rotation(slot, written, earlier.rotation);
        }
        if written.has(TransformField::Scale) {
            self.set_scale(slot, written, earlier.scale);
        }
    }

    /// The global position with `max_scale` in `w`, as of the last propagation.
    #[inline(always)]
    pub fn origin(&self, slot: u32) -> Vec4 {
        match self.stored_globals(slot) {
            Some(globals) => globals.origins[index(slot)].get(),
            None if self.has(slot, Flag::Scaled) => {
                let max_scale = self.scale(slot, TransformFields::NONE).abs().max_element();
                self.position(slot, TransformFields::NONE).extend(max_scale)
            }
            None => self.position(slot, TransformFields::NONE).extend(1.0),
        }
    }

    /// Calls `each` with the index and [`origin`](Self::origin) of every slot in a word's `bits`.
    /// Plain, nested and scaled nuts have a loop each, so that no loop branches.
    #[inline(always)]
    pub fn origins(&self, word: usize, bits: u64, mut each: impl FnMut(usize, [f32; 4])) {
        let first = word % WORDS * 64;
        let nested = bits & self.flag_word(Flag::Nested, word);
        let scaled = bits & !nested & self.flag_word(Flag::Scaled, word);
        let (plain, fronts) =
            (bits & !nested & !scaled, self.fronts[TransformField::Position as usize][word]);
        for (column, bits) in self.positions.iter().zip([plain & !fronts, plain & fronts]) {
            for_ones(bits, |bit| {
                let position = column[first + bit].get();
                each(first + bit, [position.x, position.y, position.z, 1.0]);
            });
        }
        if let Some(globals) = &self.globals {
            for_ones(nested, |bit| each(first + bit, globals.origins[first + bit].get().into()));
        }
        ones(scaled).for_each(|bit| each(first + bit, self.origin((first + bit) as u32).into()));
    }

    /// Prefetches what [`global`](Self::global) will read for a word's `bits`, beyond the origins
    /// that culling has read. In a loop of their own, the cache misses overlap.
    #[inline(always)]
    pub fn warm_globals(&self, word: usize, bits: u64) {
        for slot in ones(bits).map(|bit| (word * 64 + bit) as u32) {
            match self.stored_globals(slot) {
                Some(globals) => {
                    globals.bases[index(slot)].iter().step_by(2).for_each(Vec4Cell::prefetch)
                }
                None => self.rotations
                    [self.side(slot, TransformField::Rotation, TransformFields::NONE)][index(slot)]
                .prefetch(),
            }
        }
    }

    /// Prefetches what other nuts most often read of a nut: its generation and its position.
    #[inline(always)]
    pub fn prefetch_position(&self, slot: u32) {
        std::hint::black_box(self.structure.generations[index(slot)]);
        match self.stored_globals(slot) {
            Some(globals) => globals.origins[index(slot)].prefetch(),
            None => self.positions
                [self.side(slot, TransformField::Position, TransformFields::NONE)][index(slot)]
            .prefetch(),
        }
    }

    /// The global transform, as of the last propagation.
    #[inline(always)]
    pub fn global(&self, slot: u32) -> Global {
        let Some(globals) = self.stored_globals(slot) else { return self.own_matrix(slot) };
        let axis = |axis: usize| Vec3A::from_vec4(globals.bases[index(slot)][axis].get());
        let origin = globals.origins[index(slot)].get();
        let matrix = Affine3A::from_cols(axis(0), axis(1), axis(2), Vec3A::from_vec4(origin));
        Global { matrix, max_scale: origin.w }
    }

    /// Stores the global transform of a nested nut.
    #[inline(always)]
    pub(super) fn set_global(&self, slot: u32, global: &Global) {
        let globals = self.globals.as_ref().expect("a nested nut's page has globals");
        let Affine3A { matrix3, translation } = global.matrix;
        globals.origins[index(slot)].set(translation.extend(global.max_scale));
        let [x, y, z] = &globals.bases[index(slot)];
        x.set(bytemuck::cast(matrix3.x_axis));
        y.set(bytemuck::cast(matrix3.y_axis));
        z.set(bytemuck::cast(matrix3.z_axis));
        if !self.has(slot, Flag::Stale) {
            set_bits(&self.recomputed[word(slot)], 1 << (slot % 64));
        }
    }

    #[inline(always)]
    fn scales(&self) -> &[[Vec3Cell; BLOCK]; 2] {
        self.scales.get_or_init(|| Box::new(from_fn(|_| from_fn(|_| Vec3Cell::default()))))
    }

    #[inline(always)]
    fn stored_globals(&self, slot: u32) -> Option<&Globals> {
        self.globals.as_deref().filter(|_| self.has(slot, Flag::Nested))
    }

    /// The index of a field's front copy, or of its back copy if `back` has the field.
    #[inline(always)]
    fn side(&self, slot: u32, field: TransformField, back: TransformFields) -> usize {
        let front = self.fronts[field as usize][word(slot)] >> (slot % 64);
        (front as usize ^ usize::from(back.has(field))) & 1
    }
}

/// `Mat3A::from_quat`, bit for bit, with three products to an instruction in place of one.
#[inline(always)]
fn rotation_matrix(rotation: Quat) -> Mat3A {
    let parts = Vec4::from(rotation);
    let doubled = parts + parts;
    let squares = parts * doubled;
    let diagonal = Vec4::ONE - (squares.yxxw() + squares.zzyw());
    // These are (xy, yz, xz) and (wz, wx, wy).
    let (mixed, with_w) = (parts.xyxw() * doubled.yzzw(), parts.wwww() * doubled.zxyw());
    let (sums, differences) = (mixed + with_w, mixed - with_w);
    Mat3A::from_cols(
        Vec3A::new(diagonal.x, sums.x, differences.z),
        Vec3A::new(differences.x, diagonal.y, sums.y),
        Vec3A::new(sums.z, differences.y, diagonal.z),
    )
}

/// Calls `each` with the index of every set bit. A full word takes a loop that can be unrolled.
#[inline(always)]
fn for_ones(bits: u64, mut each: impl FnMut(usize)) {
    if bits == u64::MAX { (0..64).for_each(&mut each) } else { ones(bits).for_each(&mut each) }
}

#[inline(always)]
pub(super) fn index(slot: u32) -> usize {
    slot as usize % BLOCK
}

#[inline(always)]
pub(super) fn word(slot: u32) -> usize {
    index(slot) / 64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn a_rotation_matrix_is_glams() {
        let mut random = Random::new(1);
        for _ in 0..100 {
            let rotation = Quat::from_scaled_axis(random.direction() * 2.5);
            assert_eq!(rotation_matrix(rotation), Mat3A::from_quat(rotation));
        }
    }
}
