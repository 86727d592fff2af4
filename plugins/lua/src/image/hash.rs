//! Hashes what a saved game holds of a nut's `self`: its values, and which tables are one.
//!
//! Serials are left out, since making `_` fields again after a load moves the later ones on.

use super::{Body, Cell, NutImage};
use crate::value::hash_bits;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

/// Numbers a nut's objects in the order in which they are met.
struct Walk<'a> {
    nut: NutImage<'a>,
    /// By an object's index: its place in `met`.
    numbers: Vec<Option<u32>>,
    met: Vec<u32>,
}

impl NutImage<'_> {
    /// Calls `add` with each saved field's name and hash. Keys that are no text share one name.
    pub fn hash_fields(self, mut add: impl FnMut(&str, u64)) {
        let mut walk = Walk { nut: self, numbers: vec![None; self.objects.len()], met: vec![0] };
        walk.numbers[0] = Some(0);
        let mut unnamed: Option<FxHasher> = None;
        for field in self.saved_entries(0) {
            if let Some(name) = self.text(field[0]) {
                let mut hasher = FxHasher::default();
                walk.add_deep(&field[1..], &mut hasher);
                add(name, hasher.finish());
            } else {
                walk.add_deep(&field, unnamed.get_or_insert_default());
            }
        }
        if let Some(hasher) = unnamed {
            add("[...]", hasher.finish());
        }
    }
}

impl Walk<'_> {
    /// Hashes values, and then each object that they are the first to reach.
    fn add_deep(&mut self, cells: &[Cell], hasher: &mut FxHasher) {
        let mut done = self.met.len();
        cells.iter().for_each(|&cell| self.add(cell, hasher));
        while let Some(&index) = self.met.get(done) {
            done += 1;
            let body = &self.nut.objects[index as usize].body;
            std::mem::discriminant(body).hash(hasher);
            if let Body::Buffer(span) = body {
                span.of(&self.nut.image.bytes).hash(hasher);
            }
            let entries = self.nut.saved_entries(index);
            entries.len().hash(hasher);
            entries.as_flattened().iter().for_each(|&cell| self.add(cell, hasher));
        }
    }

    fn add(&mut self, cell: Cell, hasher: &mut FxHasher) {
        std::mem::discriminant(&cell).hash(hasher);
        match cell {
            Cell::Text(span) => span.of(&self.nut.image.bytes).hash(hasher),
            Cell::Integer(integer) => integer.hash(hasher),
            Cell::Constant(index) => hash_bits(self.nut.constant(index), hasher),
            Cell::Object(index) => {
                let number = self.numbers[index as usize].get_or_insert_with(|| {
                    self.met.push(index);
                    self.met.len() as u32 - 1
                });
                number.hash(hasher);
            }
            _ => hash_bits(&self.nut.scalar(cell).unwrap_or_default(), hasher),
        }
    }
}
