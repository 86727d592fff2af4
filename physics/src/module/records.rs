//! What the host knows of a module's bodies from the commands and results that pass through it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::Vec3;
use rapier3d::prelude::SharedShape;
use rustc_hash::FxHashMap;

use crate::drive::Drive;
use crate::saved::ListedBody;
use crate::{Action, BodyDesc, BodyId, Command, Motion, Pose, limits};

#[derive(Clone)]
pub(super) struct BodyRecord {
    pub desc: BodyDesc,
    pub pose: Pose,
    /// Built when a character first comes near.
    pub solid: OnceLock<SharedShape>,
    /// The body was given a velocity, and no `MoveTo` since.
    pub coasts: bool,
}

#[derive(Clone, Default)]
pub(super) struct Records {
    pub live: FxHashMap<BodyId, BodyRecord>,
    /// The targets and pushes of the next step. The module has been sent the targets. It gets the
    /// pushes just before the step, so that no velocity that it reports has a pending push in it.
    pub drives: BTreeMap<BodyId, Drive>,
}

impl Records {
    pub(super) fn note(&mut self, Command { body, action }: &Command) {
        match *action {
            Action::Create(ref desc, pose) => {
                let (desc, pose) = (limits::desc(desc), limits::initial_pose(pose));
                let record = BodyRecord { desc, pose, solid: OnceLock::new(), coasts: false };
                self.live.insert(*body, record);
                self.drives.remove(body);
            }
            Action::Remove | Action::Prepare(..) => {
                self.live.remove(body);
                self.drives.remove(body);
            }
            _ => _ = self.note_change(*body, action),
        }
    }

    /// In id order.
    pub(super) fn list(&self) -> Vec<ListedBody<'_>> {
        let mut listed = Vec::from_iter(self.live.iter().map(|(&id, record)| ListedBody {
            id,
            desc: &record.desc,
            pose: record.pose,
            is_live: true,
        }));
        listed.sort_unstable_by_key(|body| body.id);
        listed
    }

    fn note_change(&mut self, id: BodyId, action: &Action) -> Option<()> {
        let record = self.live.get_mut(&id)?;
        let motion = record.desc.motion;
        match *action {
            Action::Configure(ref desc) => {
                if desc.motion != motion {
                    self.drives.remove(&id);
                }
                (record.desc, record.solid) = (limits::desc(desc), OnceLock::new());
            }
            Action::MoveTo { position, rotation } if motion == Motion::Kinematic => {
                record.coasts = false;
                let drive = self.drives.entry(id).or_default();
                drive.position = position.and_then(limits::position).or(drive.position);
                drive.rotation = rotation.and_then(limits::rotation).or(drive.rotation);
            }
            Action::Teleport { position, rotation } | Action::MoveTo { position, rotation } => {
                record.coasts &= matches!(action, Action::Teleport { .. });
                record.pose = limits::pose(position, rotation, record.pose);
                let drive = self.drives.get_mut(&id)?;
                drive.position = drive.position.filter(|_| position.is_none());
                drive.rotation = drive.rotation.filter(|_| rotation.is_none());
            }
            Action::SetLinearVelocity(_) | Action::SetAngularVelocity(_) => record.coasts = true,
            Action::Push { linear, angular } if motion == Motion::Dynamic => {
                let limit = |push: Vec3| limits::vector(push, limits::MAX_IMPULSE);
                let (linear, angular) = (limit(linear)?, limit(angular)?);
                let push = &mut self.drives.entry(id).or_default().push;
                *push = (limit(push.0 + linear)?, limit(push.1 + angular)?);
            }
            _ => {}
        }
        Some(())
    }
}
