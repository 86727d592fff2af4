//! Checkpoints and saved states of a module.
//!
//! The host brings the module's bodies into line with its own records. A module that has
//! `load_state` then takes the rest from its own bytes. Any other is sent the portable part.

use std::collections::BTreeMap;

use glam::Vec3;
use scurry_module::Physics as _;
use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use super::records::Records;
use super::{ModulePhysics, attempt};
use crate::checkpoint::State;
use crate::drive::Drive;
use crate::saved::{ListedBody, SavedBody, solver};
use crate::{Action, BodyId, Command, Motion, Physics, PhysicsCheckpoint, Pose, SavedPhysics};

/// It is whole without the module, which may have failed by the time that it is restored.
pub(crate) struct ModuleCheckpoint {
    library: &'static str,
    records: Records,
    moving: Vec<SavedBody>,
    exact: ExactState,
}

/// All but the descriptions.
#[derive(Serialize, Deserialize)]
struct ExactState {
    gravity: Vec3,
    /// Each body's pose, and whether it coasts.
    bodies: Vec<(BodyId, Pose, bool)>,
    drives: BTreeMap<BodyId, Drive>,
    ledger: Ledger,
    /// Empty if the module has no `save_state`.
    module: Vec<u8>,
}

impl ModuleCheckpoint {
    pub(crate) fn list(&self) -> Vec<ListedBody<'_>> {
        self.records.list()
    }

    pub(crate) fn portable(&self) -> SavedPhysics {
        SavedPhysics {
            gravity: Some(self.exact.gravity),
            bodies: self.moving.clone(),
            touching: self.exact.ledger.reported(),
            solver: Vec::new(),
        }
    }

    pub(crate) fn solver_bytes(&self) -> Vec<u8> {
        if self.exact.module.is_empty() {
            return Vec::new();
        }
        solver::seal(self.library, &self.list(), &self.exact)
    }
}

impl ModulePhysics {
    pub(super) fn take_checkpoint(&self) -> PhysicsCheckpoint {
        self.checkpoint
            .get_or_init(|| PhysicsCheckpoint::new(State::Module(Box::new(self.capture()))))
            .clone()
    }

    pub(super) fn restore_checkpoint(&mut self, checkpoint: &PhysicsCheckpoint) {
        let bodies = match self.checkpoint.get() {
            Some(current) if current.is(checkpoint) => return,
            _ => checkpoint.bodies(),
        };
        if let State::Module(source) = checkpoint.state()
            && source.library == self.module.name()
            && !source.exact.module.is_empty()
        {
            self.recreate(&bodies, |_, _| true);
            if self.load(&source.exact) {
                self.checkpoint = checkpoint.clone().into();
                return;
            }
        }
        self.recreate(&bodies, |body, pose| {
            body.desc.motion == Motion::Static && body.pose == pose
        });
        self.resume_portable(&checkpoint.portable());
    }

    pub(super) fn resume_solver(&mut self, bytes: &[u8]) -> bool {
        let exact = solver::open(self.module.name(), &self.records.list(), bytes);
        exact.is_some_and(|exact| self.load(&exact))
    }

    pub(super) fn resume_portable(&mut self, saved: &SavedPhysics) {
        if let Some(gravity) = saved.gravity {
            self.set_gravity(gravity);
        }
        self.apply(&saved.commands(|id| Some(self.records.live.get(&id)?.desc.motion)));
        self.ledger.inherit(&saved.touching);
        self.checkpoint.take();
    }

    fn capture(&self) -> ModuleCheckpoint {
        let Records { live, drives } = &self.records;
        let listed = self.records.list();
        let save = |&ListedBody { id, desc, .. }: &ListedBody<'_>| {
            let state = (desc.motion != Motion::Static).then(|| self.body(id))??;
            let velocity =
                live[&id].coasts.then_some((state.linear_velocity, state.angular_velocity));
            let drive = Drive { velocity, ..drives.get(&id).copied().unwrap_or_default() };
            SavedBody::new(id, desc.motion, state, drive)
        };
        ModuleCheckpoint {
            library: self.module.name(),
            records: self.records.clone(),
            moving: listed.iter().filter_map(save).collect(),
            exact: ExactState {
                gravity: self.gravity,
                bodies: listed.iter().map(|it| (it.id, it.pose, live[&it.id].coasts)).collect(),
                drives: drives.clone(),
                ledger: self.ledger.clone(),
                module: attempt(&self.fault, || self.module.save_state()).unwrap_or_default(),
            },
        }
    }

    /// Leaves the module with just the live ones of `wanted`. A body that it has already stays, if
    /// its description is right and `may_stay` accepts its current pose.
    fn recreate(
        &mut self,
        wanted: &[ListedBody<'_>],
        may_stay: impl Fn(&ListedBody<'_>, Pose) -> bool,
    ) {
        let mut missing =
            BTreeMap::from_iter(wanted.iter().filter(|it| it.is_live).map(|it| (it.id, it)));
        let mut commands = Vec::new();
        for ListedBody { id, desc, pose, .. } in self.records.list() {
            if missing.get(&id).is_some_and(|body| body.desc == desc && may_stay(body, pose)) {
                missing.remove(&id);
            } else {
                commands.push(Command { body: id, action: Action::Remove });
            }
        }
        commands.extend(missing.values().map(|body| body.command()));
        self.apply(&commands);
    }

    /// Returns whether the module took the state.
    fn load(&mut self, exact: &ExactState) -> bool {
        let ExactState { gravity, bodies, drives, ledger, module } = exact;
        self.set_gravity(*gravity);
        if attempt(&self.fault, || self.module.lend().load_state(module)) != Some(Some(1)) {
            return false;
        }
        for &(id, pose, coasts) in bodies {
            self.records.live.entry(id).and_modify(|it| (it.pose, it.coasts) = (pose, coasts));
        }
        (self.records.drives, self.ledger) = (drives.clone(), ledger.clone());
        self.checkpoint.take();
        true
    }
}
