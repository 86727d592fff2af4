//! A physics module as a [`Physics`] service.
//!
//! Inputs to the module are clamped, and its outputs are checked to be finite. After its first
//! failure the module is never called again.

mod checkpoint;
mod ledger;
mod nearby;
mod records;
mod solids;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use glam::Vec3;
use scurry_module::Physics as _;
use scurry_module::{
    self as abi, BodyFlags, ContactFlags, Instance, Out, Outcome, PhysicsRef, Touch,
};

pub(crate) use self::checkpoint::ModuleCheckpoint;
use self::ledger::Ledger;
use self::records::Records;
pub use self::solids::Solids;
use crate::{
    Action, BodyId, BodyState, CharacterCapsule, Command, Contact, Filter, MoveInput, MoveResult,
    Moved, Physics, PhysicsCheckpoint, Pose, RayHit, SavedPhysics, Shape, StepOutput, casts,
    controller, limits,
};

/// Physics from a dynamic library.
pub struct ModulePhysics {
    module: Instance<PhysicsRef<'static>>,
    fault: OnceLock<String>,
    /// The gravity last sent to the module.
    gravity: Vec3,
    records: Records,
    ledger: Ledger,
    /// The last checkpoint taken or restored, until something changes.
    checkpoint: OnceLock<PhysicsCheckpoint>,
    commands: Vec<abi::Command>,
    descs: Vec<abi::BodyDesc>,
    solids: Solids,
    moved: Vec<abi::Moved>,
    contacts: Vec<abi::Contact>,
}

impl ModulePhysics {
    /// Wraps a module that has no bodies yet.
    pub fn new(module: Instance<PhysicsRef<'static>>, gravity: Vec3) -> Self {
        let mut physics = Self {
            module,
            fault: OnceLock::new(),
            gravity: Vec3::ZERO,
            records: Records::default(),
            ledger: Ledger::default(),
            checkpoint: OnceLock::new(),
            commands: Vec::new(),
            descs: Vec::new(),
            solids: Solids::default(),
            moved: Vec::new(),
            contacts: Vec::new(),
        };
        physics.set_gravity(gravity);
        physics
    }

    fn translate(&mut self, command: &Command) -> Option<abi::Command> {
        let Command { body, action } = command;
        let of = |action| abi::Command { body: body.0, action, ..Default::default() };
        let encode = |action, linear, angular| {
            let [linear, angular] =
                [linear, angular].map(|it| limits::vector(it, limits::MAX_IMPULSE));
            Some(abi::Command { linear: linear?, angular: angular?, ..of(action) })
        };
        if let Action::Shove { velocity, limit, .. } = *action {
            // The ABI tells nothing of a body's inertia, so the push goes through its centre.
            self.flush();
            let (state, toward) = (self.body(*body)?, limits::direction(velocity)?);
            let needed = (velocity - state.linear_velocity).dot(toward) * state.mass;
            let linear = toward * needed.min(limit).max(0.0);
            let action = Action::Push { linear, angular: Vec3::ZERO };
            return self.translate(&Command { body: *body, action });
        }
        let is_live = self.records.live.contains_key(body);
        self.records.note(command);
        match *action {
            Action::Create(ref desc, pose) => {
                self.descs.push(self.solids.describe(desc));
                let pose = limits::initial_pose(pose);
                let desc = self.descs.len() as u32 - 1;
                Some(abi::Command { desc, pose: pose.into(), ..of(abi::Action::CREATE) })
            }
            _ if !is_live => None,
            Action::Configure(ref desc) => {
                self.descs.push(self.solids.describe(desc));
                let desc = self.descs.len() as u32 - 1;
                Some(abi::Command { desc, ..of(abi::Action::CONFIGURE) })
            }
            // The module ABI has no dormant bodies.
            Action::Remove | Action::Prepare(..) => Some(of(abi::Action::REMOVE)),
            Action::Teleport { position, rotation } | Action::MoveTo { position, rotation } => {
                let (position, rotation) =
                    (position.and_then(limits::position), rotation.and_then(limits::rotation));
                let parts = abi::Parts::default()
                    .with(abi::Parts::POSITION, position.is_some())
                    .with(abi::Parts::ROTATION, rotation.is_some());
                let pose = limits::pose(position, rotation, Pose::default()).into();
                let is_move_to = matches!(action, Action::MoveTo { .. });
                let action = if is_move_to { abi::Action::MOVE_TO } else { abi::Action::TELEPORT };
                Some(abi::Command { parts, pose, ..of(action) })
            }
            Action::SetLinearVelocity(velocity) => {
                let velocity = limits::vector(velocity, limits::MAX_SPEED)?;
                encode(abi::Action::SET_LINEAR_VELOCITY, velocity, Vec3::ZERO)
            }
            Action::SetAngularVelocity(spin) => {
                let spin = limits::vector(spin, limits::MAX_SPIN)?;
                encode(abi::Action::SET_ANGULAR_VELOCITY, Vec3::ZERO, spin)
            }
            Action::Impulse(impulse) => encode(abi::Action::IMPULSE, impulse, Vec3::ZERO),
            Action::AngularImpulse(impulse) => encode(abi::Action::IMPULSE, Vec3::ZERO, impulse),
            Action::ImpulseAt { impulse, point } => {
                // The lever arm needs the body's position after the commands so far.
                self.flush();
                let arm = point - self.body(*body)?.pose.position;
                encode(abi::Action::IMPULSE, impulse, arm.cross(impulse))
            }
            // It waits in the records for the next step.
            Action::Push { .. } | Action::Shove { .. } => None,
        }
    }

    fn send_pushes(&mut self) {
        for (body, drive) in std::mem::take(&mut self.records.drives) {
            if drive.push != Default::default() {
                let ((linear, angular), action) = (drive.push, abi::Action::PUSH);
                let push =
                    abi::Command { body: body.0, action, linear, angular, ..Default::default() };
                self.commands.push(push);
            }
        }
        self.flush();
    }

    fn flush(&mut self) {
        let Self { module, fault, commands, descs, solids, .. } = self;
        if !commands.is_empty() {
            attempt(fault, || module.lend().apply(commands, descs, &solids.solids, &solids.points));
        }
        commands.clear();
        descs.clear();
        solids.clear();
    }
}

impl Physics for ModulePhysics {
    fn apply(&mut self, commands: &[Command]) {
        for command in commands {
            self.checkpoint.take();
            let translated = self.translate(command);
            self.commands.extend(translated);
        }
        self.flush();
    }

    fn step(&mut self, dt: f32, out: &mut StepOutput) {
        out.clear();
        if dt.is_nan() || dt < limits::MIN_DT {
            return;
        }
        self.checkpoint.take();
        self.send_pushes();
        let Self { module, fault, moved, contacts, .. } = self;
        attempt(fault, || {
            module.lend().step(dt.min(limits::MAX_DT), Out::to(moved), Out::to(contacts))
        });
        for abi::Moved { body, pose, .. } in moved.drain(..) {
            match checked_pose(pose) {
                Some(pose) => out.moved.push(Moved { body: BodyId(body), pose }),
                None => drop(fault.set("it put a body at a pose that is not finite".into())),
            }
        }
        out.contacts.extend(contacts.drain(..).map(|contact| Contact {
            bodies: contact.bodies.map(BodyId),
            started: contact.flags.has(ContactFlags::STARTED),
            trigger: contact.flags.has(ContactFlags::TRIGGER),
            point: finite(contact.point),
            normal: finite(contact.normal),
            impulse: if contact.impulse.is_finite() { contact.impulse } else { 0.0 },
        }));
        for &Moved { body, pose } in &out.moved {
            self.records.live.entry(body).and_modify(|record| record.pose = pose);
        }
        self.ledger.settle(&mut out.contacts);
    }

    fn set_gravity(&mut self, gravity: Vec3) {
        if let Some(gravity) = limits::vector(gravity, limits::MAX_GRAVITY) {
            (self.gravity, self.checkpoint) = (gravity, OnceLock::new());
            attempt(&self.fault, || self.module.lend().set_gravity(gravity));
        }
    }

    fn gravity(&self) -> Vec3 {
        self.gravity
    }

    fn body(&self, id: BodyId) -> Option<BodyState> {
        let state = attempt(&self.fault, || self.module.body(id.0))??;
        Some(BodyState {
            pose: checked_pose(state.pose)?,
            linear_velocity: finite(state.linear_velocity),
            angular_velocity: finite(state.angular_velocity),
            mass: state.mass.max(0.0),
            sleeping: state.flags.has(BodyFlags::SLEEPING),
        })
    }

    #[cfg(test)]
    fn body_count(&self) -> usize {
        self.records.live.len()
    }

    fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        length: f32,
        filter: Filter,
    ) -> Option<RayHit> {
        let (origin, direction) = (limits::position(origin)?, limits::direction(direction)?);
        let ray = abi::Ray { origin, direction, length: (length >= 0.0).then_some(length)? };
        let abi::RayHit { body, normal, distance } =
            attempt(&self.fault, || self.module.cast_ray(ray, filter.into()))??;
        let point = limits::position(origin + direction * distance)?;
        Some(RayHit { body: BodyId(body), point, normal: finite(normal), distance })
    }

    fn cast_ray_all(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        filter: Filter,
    ) -> Vec<RayHit> {
        casts::all_along_ray(self, origin, direction, reach, filter)
    }

    fn cast_shape(
        &self,
        placed: (&Shape, Pose),
        direction: Vec3,
        reach: f32,
        filter: Filter,
    ) -> Option<RayHit> {
        casts::cast_shape(self, placed, direction, reach, filter)
    }

    fn nearest_point(&self, origin: Vec3, reach: f32, filter: Filter) -> Option<RayHit> {
        casts::nearest_point(self, origin, reach, filter)
    }

    fn overlap(&self, shape: Shape, pose: Pose, filter: Filter, out: &mut Vec<BodyId>) {
        let (mut flat, mut ids): (Solids, Vec<u64>) = Default::default();
        flat.add(&limits::shape(&shape));
        if let Some(pose) = limits::checked_pose(pose) {
            let Solids { solids, points } = &flat;
            attempt(&self.fault, || {
                self.module.overlap(solids, points, pose.into(), filter.into(), Out::to(&mut ids))
            });
        }
        ids.sort_unstable();
        ids.dedup();
        out.clear();
        out.extend(ids.into_iter().map(BodyId));
    }

    fn move_character(&self, capsule: CharacterCapsule, input: MoveInput) -> MoveResult {
        controller::move_character(self, capsule, input)
    }

    fn carry(&self, capsule: CharacterCapsule, offset: Vec3, ground: BodyId) -> Vec3 {
        controller::carry(self, capsule, offset, ground)
    }

    fn touches(&self, out: &mut Vec<Touch>) {
        attempt(&self.fault, || self.module.touches(Out::to(out)));
    }

    fn checkpoint(&self) -> PhysicsCheckpoint {
        self.take_checkpoint()
    }

    fn restore(&mut self, checkpoint: &PhysicsCheckpoint) {
        self.restore_checkpoint(checkpoint);
    }

    fn resume(&mut self, saved: &SavedPhysics) -> bool {
        let is_exact = self.resume_solver(&saved.solver);
        if !is_exact {
            self.resume_portable(saved);
        }
        is_exact
    }

    fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }
}

impl From<Filter> for abi::Filter {
    fn from(Filter { mask, exclude, triggers }: Filter) -> Self {
        Self { except: exclude.map_or(u64::MAX, |id| id.0), mask, triggers: triggers.into() }
    }
}

/// Makes a call unless an earlier one has failed.
fn attempt<T>(fault: &OnceLock<String>, call: impl FnOnce() -> Outcome<T>) -> Option<T> {
    let outcome = fault.get().is_none().then(call)?;
    outcome.map_err(|failure| fault.set(failure.to_string())).ok()
}

fn checked_pose(pose: abi::Pose) -> Option<Pose> {
    limits::checked_pose(Pose { position: pose.position, rotation: pose.quat() })
}

fn finite(vector: Vec3) -> Vec3 {
    if vector.is_finite() { vector } else { Vec3::ZERO }
}
