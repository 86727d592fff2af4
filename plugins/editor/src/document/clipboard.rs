//! The clipboard: copied nuts, with the targets that their references had when copied.

use super::Document;
use super::references::{Reference, written_paths};
use super::tree::Key;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug)]
pub struct CopiedNuts {
    /// The nuts as a JSON list.
    pub text: String,
    /// The nuts that the text was written from, in its order.
    originals: Vec<Key>,
    /// The references that the originals held.
    pub(super) references: Vec<Reference>,
    /// Whether the keys are those of the open document.
    is_local: bool,
}

impl CopiedNuts {
    /// Called when the source document closes. Only references among the copied nuts stay valid.
    pub fn detach(&mut self) {
        let own: FxHashSet<&Key> = self.originals.iter().collect();
        self.references.retain(|reference| own.contains(&reference.target.nut));
        self.is_local = false;
    }

    /// The copy of each original. The pasted nuts must come in tree order.
    pub(super) fn copies(&self, pasted: impl Iterator<Item = Key>) -> FxHashMap<Key, Key> {
        self.originals.iter().copied().zip(pasted).collect()
    }
}

impl Document {
    /// Copies nuts with their descendants. `None` if none of the nuts can be copied.
    pub fn copy(&self, nuts: &[Key]) -> Option<CopiedNuts> {
        let (tree, tops) = (self.tree(), self.topmost(nuts));
        let texts: Vec<String> = tops.iter().map(|&nut| tree.text(nut)).collect();
        let originals: Vec<Key> = tops.iter().flat_map(|&nut| tree.subtree(nut)).collect();
        let own: FxHashSet<Key> = originals.iter().copied().collect();
        let mut references = self.paths().references(&self.reference_keys);
        references.retain(|reference| own.contains(&reference.holder));
        let text = format!("[\n{}]", texts.join(","));
        (!tops.is_empty()).then_some(CopiedNuts { text, originals, references, is_local: true })
    }

    /// The clipboard's original nuts that have been removed from the scene.
    pub(super) fn cut_nuts(&self, clip: &CopiedNuts) -> FxHashSet<Key> {
        let paths = self.paths();
        clip.originals
            .iter()
            .copied()
            .filter(|&nut| clip.is_local && !paths.contains(nut))
            .collect()
    }

    /// The references that have dangled since the clipboard's original nuts were removed.
    pub(super) fn dangling_to(&self, clip: &CopiedNuts) -> Vec<Reference> {
        let (cut, mut paths) = (self.cut_nuts(clip), self.paths());
        let is_dangling = |reference: &&Reference| {
            let Reference { holder, written, target } = reference;
            cut.contains(&target.nut)
                && written_paths(self.tree().properties(*holder), &self.reference_keys)
                    .contains(written)
                && !paths.resolves(reference)
        };
        self.dangling.iter().filter(is_dangling).cloned().collect()
    }
}
