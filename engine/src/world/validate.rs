//! Checks a world's invariants.

use super::World;
use super::snapshot::RowTable;
use crate::base::{Error, Flag, NutId, Place, Validity, ensure};

impl World {
    /// Checks the invariants of the tree, the pools, the component stores, the observers and every
    /// [feature](crate::Feature::validate). Call it between frames. It visits every nut, so it is
    /// for tests. An error is a bug in the engine or in a feature, and never in a game.
    pub fn validate(&self) -> Result<(), Error> {
        let features = || {
            self.types.features.iter().try_for_each(|feature| {
                (feature.validate)(self).map_err(|cause| format!("{}: {cause}", feature.name))
            })
        };
        (self.private.lifecycle.validate(&self.tree))
            .and_then(|()| self.validate_rows())
            .and_then(|()| self.components.validate(&self.tree))
            .and_then(|()| self.private.observers.validate(&self.tree))
            .and_then(|()| features())
            .map_err(|cause| Error::custom(format_args!("the world is corrupt: {cause}")))
    }

    fn validate_rows(&self) -> Validity {
        for (kind, RowTable { ids, rows }) in self.row_tables.iter().enumerate() {
            for row in 0..rows.end() as u32 {
                let (slot, is_used) = (ids[row as usize].slot, rows.is_used(row));
                let is_filled = self.private.pools.pools[kind].get(row).is_some();
                ensure(is_filled == is_used, slot, "a pool's row is filled while it is in use")?;
                if is_used {
                    let place = self.tree.place(slot);
                    let agrees = (place.kind as usize, place.row) == (kind, row)
                        && self.tree.is_allocated(slot)
                        && self.tree.id(slot) == ids[row as usize];
                    ensure(agrees, slot, "a nut and its row name each other")?;
                }
            }
        }
        self.tree.subtree(NutId::ROOT.slot).try_for_each(|slot| {
            let Place { kind, row } = self.tree.place(slot);
            ensure(self.row_tables[kind as usize].rows.is_used(row), slot, "every nut has a row")?;
            let is_spatial = self.tree.has(slot, Flag::Spatial);
            ensure(is_spatial == self.kind(slot).spatial, slot, "a nut is spatial if its type is")
        })
    }
}
