//! The bodies without what the caller gives again on loading: descriptions and geometry.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Bodies, Record};
use crate::rapier::convert::{self, index};
use crate::rapier::stand_ins::StandIns;
use crate::saved::ListedBody;

#[derive(Serialize, Deserialize)]
pub(in crate::rapier) struct SavedBodies {
    bodies: Bodies,
    stand_ins: StandIns,
}

impl Bodies {
    /// The live and dormant bodies, in id order.
    pub(in crate::rapier) fn list(&self) -> Vec<ListedBody<'_>> {
        let listed = self.world.colliders.iter().filter_map(|(handle, collider)| {
            let id = convert::id_of(collider);
            let is_live = !self.pair_filter.is_inert(handle);
            let Record { desc, created_pose, .. } = &self.records[index(handle)];
            (self.slots.get(id) == Some(handle)).then(|| ListedBody {
                id,
                desc,
                pose: if is_live { self.pose(handle) } else { *created_pose },
                is_live,
            })
        });
        let mut listed = Vec::from_iter(listed);
        listed.sort_unstable_by_key(|body| body.id);
        listed
    }
}

impl SavedBodies {
    pub(in crate::rapier) fn of(source: &Bodies) -> Self {
        let mut bodies = source.clone();
        let stand_ins = StandIns::swap_in(&mut bodies.world.colliders, |it| source.is_new(it));
        Self { bodies, stand_ins }
    }

    /// The saved bodies, with the descriptions and shapes of `created`, which has the same ids.
    pub(in crate::rapier) fn complete(self, created: &Bodies) -> Option<Bodies> {
        let Self { mut bodies, stand_ins } = self;
        let records = Arc::make_mut(&mut bodies.records);
        let mut is_retired = vec![false; records.len()];
        for &handle in &bodies.retired {
            *is_retired.get_mut(index(handle))? = true;
        }
        let mut shapes = vec![None; records.len()];
        for (handle, collider) in bodies.world.colliders.iter() {
            if *is_retired.get(index(handle))? {
                continue;
            }
            let id = convert::id_of(collider);
            let twin = created.slots.get(id)?;
            let (record, given) = (&mut records[index(handle)], &created.records[index(twin)]);
            (record.desc, record.created_pose) = (given.desc.clone(), given.created_pose);
            shapes[index(handle)] = Some(created.world.colliders[twin].shared_shape());
            bodies.slots.set(id, Some(handle));
        }
        stand_ins.swap_out(&mut bodies.world.colliders, |it| shapes.get(index(it))?.cloned())?;
        Some(bodies)
    }
}
