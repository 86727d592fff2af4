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
    references: Vec<Reference>,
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

    /// Remaps the copied nuts' references and the `dangling` ones onto the pasted nuts, which must
    /// come in tree order.
    pub(super) fn references_among(
        self,
        pasted: impl Iterator<Item = Key>,
        dangling: Vec<Reference>,
    ) -> impl Iterator<Item = Reference> {
        let copies: FxHashMap<Key, Key> = self.originals.into_iter().zip(pasted).collect();
        self.references.into_iter().chain(dangling).map(move |it| it.among(&copies))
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

    /// The references that have dangled since the clipboard's original nuts were removed.
    pub(super) fn dangling_to(&self, clip: &CopiedNuts) -> Vec<Reference> {
        let originals: FxHashSet<&Key> = clip.originals.iter().filter(|_| clip.is_local).collect();
        let mut paths = self.paths();
        let is_dangling = |reference: &&Reference| {
            let Reference { holder, written, target } = reference;
            originals.contains(&target.nut)
                && !paths.contains(target.nut)
                && written_paths(self.tree().properties(*holder), &self.reference_keys)
                    .contains(written)
                && !paths.resolves(reference)
        };
        self.dangling.iter().filter(is_dangling).cloned().collect()
    }
}
