//! Writes a subtree as the text of a .nut file, without recursion, so that any depth will do.

use crate::error::{Error, ErrorKind};
use crate::id::NutId;
use crate::state::Fields;
use crate::tree::Flag;
use crate::world::World;
use serde_json::Value;

/// Deeper nuts are indented no further, or a long chain's file would grow with its square.
const DEEPEST_INDENT: usize = 32;

impl World {
    /// A nut and all below it, as the text of a .nut file. The root is written as `"Root"`.
    ///
    /// Floats load again bit for bit, and rotations to within rounding. A float that is not finite
    /// is an error, unless it is its field's default. Ids are written as they are, a mesh that was
    /// made in code as none, and a `None` as `null`, which loads as the field's default.
    pub fn dump(&self, top: NutId) -> Result<String, Error> {
        if self.nut(top).is_none() {
            return Err(Error::new(ErrorKind::NoSuchNut, &[&format_args!("{top:?}")]));
        }
        let live_from = |first: Option<u32>| -> Option<u32> {
            let mut siblings =
                std::iter::successors(first, |&slot: &u32| self.tree.next_sibling(slot));
            siblings.find(|&slot: &u32| self.tree.has(slot, Flag::Live))
        };
        let (mut text, mut slot, mut depth): (String, u32, usize) = (String::new(), top.slot, 0);
        loop {
            let fields: Fields = self.file_fields(slot).map_err(|cause: serde_json::Error| {
                self.fault(self.tree.id(slot), ErrorKind::Unwritable, &[&cause])
            })?;
            text.push('{');
            for (at, (key, value)) in fields.into_iter().enumerate() {
                text.push_str(if at == 0 { "" } else { "," });
                new_line(&mut text, depth + 1, &format!("{}: {value}", Value::String(key)));
            }
            if let Some(child) = live_from(self.tree.first_child(slot)) {
                text.push(',');
                new_line(&mut text, depth + 1, "\"children\": [");
                (slot, depth) = (child, depth + 1);
                continue;
            }
            loop {
                new_line(&mut text, depth, "}");
                let Some(parent) = self.tree.parent(slot).filter(|_| slot != top.slot) else {
                    return Ok(text + "\n");
                };
                if let Some(sibling) = live_from(self.tree.next_sibling(slot)) {
                    text.push_str(", ");
                    slot = sibling;
                    break;
                }
                text.push(']');
                (slot, depth) = (parent, depth - 1);
            }
        }
    }

    /// All that a file says of a nut, but for its children.
    fn file_fields(&self, slot: u32) -> Result<Fields, serde_json::Error> {
        let name: &str = if slot == NutId::ROOT.slot { "Root" } else { self.tree.name(slot) };
        let mut fields: Fields = Fields::new();
        fields.insert("type".into(), self.kind(slot).info.name().into());
        fields.insert("name".into(), name.into());
        fields.extend(self.fields(slot)?);
        if self.tree.has(slot, Flag::KeepsRunning) {
            fields.insert("keepRunning".into(), true.into());
        }
        let mut components: Fields = Fields::new();
        for (kind, store) in self.stores(slot, false) {
            components.extend(
                store
                    .save(slot)
                    .transpose()?
                    .map(|saved: Fields| (kind.info.name().into(), saved.into())),
            );
        }
        if !components.is_empty() {
            fields.insert("components".into(), components.into());
        }
        Ok(fields)
    }
}

fn new_line(text: &mut String, depth: usize, start: &str) {
    text.push('\n');
    text.extend(std::iter::repeat_n("  ", depth.min(DEEPEST_INDENT)));
    text.push_str(start);
}
