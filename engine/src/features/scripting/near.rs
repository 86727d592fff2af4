//! Finds the nuts of a script around a point, through grids that hold no other nuts.

use super::ScriptContext;
use super::index::ScriptIndex;
use crate::base::{Flag, NutId};
use crate::world::{Grids, NutRef};
use glam::Vec3;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Scratch: the grids of each end of a path that hooks have asked for. They last for one pass.
#[derive(Default)]
pub(super) struct ScriptGrids(RwLock<FxHashMap<SmolStr, Grids>>);

impl ScriptGrids {
    /// Discards the grids, and frees those of scripts that have no nut.
    pub fn invalidate(&mut self, index: &ScriptIndex) {
        self.0.get_mut().retain(|end, grids| {
            grids.invalidate();
            index.ending_in(end).next().is_some()
        });
    }
}

impl ScriptContext<'_> {
    /// As [`Snapshot::near`](crate::Snapshot::near), among the nuts whose script's path
    /// [ends in](super::ScriptHandle::ends_in) this.
    pub fn near_with_script(&self, end: &str, centre: Vec3, radius: f32) -> Vec<NutId> {
        let world = &self.world.snapshot;
        let is_spatial = |nut: &NutRef<'_>| world.tree.has(nut.id().slot, Flag::Spatial);
        let query = |grids: &Grids| {
            let nuts = || world.all_with_script(end).filter(is_spatial);
            Vec::from_iter(grids.near(world, centre, radius, nuts).map(NutRef::id))
        };
        let ScriptGrids(all) = &world.scripting().grids;
        if let Some(grids) = all.read().get(end) {
            return query(grids);
        }
        query(all.write().entry(end.into()).or_default())
    }
}
