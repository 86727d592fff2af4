//! Nuts on the clipboard, with the nuts that their paths led to when they were copied.

use super::Document;
use super::references::{Reference, spellings};
use super::tree::Key;
use rustc_hash::{FxHashMap, FxHashSet};

/// Nuts that were cut or copied.
#[derive(Clone, Debug)]
pub struct Clip {
    /// The nuts as a file has them, in a list.
    pub text: String,
    /// The nuts that the text was written from, in its order.
    originals: Vec<Key>,
    /// The references that the originals held.
    references: Vec<Reference>,
    /// Whether the keys are those of the open document.
    is_local: bool,
}

impl Clip {
    /// Notes that its document is closed. Only the paths among its own nuts still mean anything.
    pub fn detach(&mut self) {
        let own: FxHashSet<&Key> = self.originals.iter().collect();
        self.references.retain(|reference| own.contains(&reference.target.nut));
        self.is_local = false;
    }

    /// The references that its nuts held and the `awaiting` ones, as they are among the pasted nuts,
    /// which come in tree order.
    pub(super) fn references_among(
        self,
        pasted: impl Iterator<Item = Key>,
        awaiting: Vec<Reference>,
    ) -> impl Iterator<Item = Reference> {
        let copies: FxHashMap<Key, Key> = self.originals.into_iter().zip(pasted).collect();
        self.references.into_iter().chain(awaiting).map(move |it| it.among(&copies))
    }
}

impl Document {
    /// Copies nuts, with all below them. It gives nothing if none of them can be copied.
    pub fn copy(&self, nuts: &[Key]) -> Option<Clip> {
        let (tree, tops) = (self.tree(), self.topmost(nuts));
        let texts: Vec<String> = tops.iter().map(|&nut| tree.text(nut)).collect();
        let originals: Vec<Key> = tops.iter().flat_map(|&nut| tree.subtree(nut)).collect();
        let own: FxHashSet<Key> = originals.iter().copied().collect();
        let mut references = self.paths().references(&self.reference_keys);
        references.retain(|reference| own.contains(&reference.holder));
        let text = format!("[\n{}]", texts.join(","));
        (!tops.is_empty()).then_some(Clip { text, originals, references, is_local: true })
    }

    /// The references to a clip's originals that have led nowhere since those were removed.
    pub(super) fn awaiting(&self, clip: &Clip) -> Vec<Reference> {
        let originals: FxHashSet<&Key> = clip.originals.iter().filter(|_| clip.is_local).collect();
        let mut paths = self.paths();
        let awaits = |reference: &&Reference| {
            let Reference { holder, spelling, target } = reference;
            originals.contains(&target.nut)
                && !paths.contains(target.nut)
                && spellings(self.tree().properties(*holder), &self.reference_keys)
                    .contains(spelling)
                && !paths.leads_somewhere(reference)
        };
        self.severed.iter().filter(awaits).cloned().collect()
    }
}
