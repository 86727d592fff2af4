//! The looks of the objects that have one, and which of them the backend lacks.
//!
//! A world with no looks pays nothing: its list is empty, and the cull never reads it.

use glam::Vec3;

use super::bits::{WORDS, ones};
use crate::look::{Look, LookFilter};
use crate::packet::Instance;
use crate::scratch::Scratch;

#[derive(Default)]
pub(super) struct Looks {
    /// One for each 64 slots, allocated for their first look.
    words: Vec<Option<Box<Word>>>,
    /// The slots whose rows are to be sent, each once.
    unsent: Vec<u32>,
}

pub(super) struct Word {
    /// A bit for each slot whose look is not plain, each that is faded, and each in `unsent`.
    styled: u64,
    faded: u64,
    unsent: u64,
    looks: [Look; 64],
}

/// The looks of one page.
#[derive(Clone, Copy)]
pub(super) struct PageLooks<'a>(&'a [Option<Box<Word>>]);

impl Looks {
    #[inline]
    pub fn set(&mut self, slot: u32, look: &Look) {
        let (at, index, is_styled) = (slot as usize / 64, slot as usize % 64, *look != Look::PLAIN);
        if is_styled && self.words.len() <= at {
            self.words.resize_with(at + 1, || None);
        }
        let word = match self.words.get_mut(at) {
            Some(Some(word)) => word,
            Some(empty) if is_styled => empty.insert(Word::new()),
            _ => return,
        };
        let assign = |bits: &mut u64, on| *bits = *bits & !(1 << index) | u64::from(on) << index;
        assign(&mut word.styled, is_styled);
        assign(&mut word.faded, look.is_faded());
        if word.unsent >> index & 1 == 0 && word.looks[index].row() != look.row() {
            assign(&mut word.unsent, true);
            self.unsent.push(slot);
        }
        word.looks[index] = *look;
    }

    pub fn page(&self, number: usize) -> PageLooks<'_> {
        let rest = self.words.get(number * WORDS..).unwrap_or_default();
        PageLooks(&rest[..rest.len().min(WORDS)])
    }

    /// Marks every row as missing from the backend, the plain ones too.
    pub fn resend_all(&mut self) {
        self.unsent.clear();
        for (word, first) in self.words.iter_mut().zip((0..).step_by(64)) {
            if let Some(word) = word {
                word.unsent = u64::MAX;
                self.unsent.extend(first..first + 64);
            }
        }
    }

    /// Lists the rows that the backend lacks.
    pub fn flush(&mut self, rows: &mut Scratch<Instance>) {
        for (row, slot) in rows.rewrite(self.unsent.len()).iter_mut().zip(self.unsent.drain(..)) {
            let word = self.words[slot as usize / 64].as_mut().expect("a listed slot has a look");
            word.unsent = 0;
            *row = Instance { slot, row: word.looks[slot as usize % 64].row() };
        }
    }
}

impl Word {
    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self { styled: 0, faded: 0, unsent: 0, looks: [Look::PLAIN; 64] })
    }
}

impl PageLooks<'_> {
    /// Those of a word's `bits` that a view draws. `origin` gives the position at a page's index.
    #[inline]
    pub fn admit(
        self,
        at: usize,
        bits: u64,
        filter: &LookFilter,
        origin: impl Fn(usize) -> Vec3,
    ) -> u64 {
        let plain = if Look::PLAIN.passes(filter, Vec3::default) { bits } else { 0 };
        let Some(Some(word)) = self.0.get(at) else { return plain };
        let passes = |&bit: &usize| word.looks[bit].passes(filter, || origin(at * 64 + bit));
        ones(bits & word.styled)
            .filter(passes)
            .fold(plain & !word.styled, |all, bit| all | 1 << bit)
    }

    #[inline]
    pub fn faded(self, at: usize) -> u64 {
        self.0.get(at).and_then(Option::as_ref).map_or(0, |word| word.faded)
    }
}
