//! Inverse kinematics: bends a limb to a point, or turns a bone to face one.

use glam::{Affine3A, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::names::NameKind;
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// A target for one bone, in the world's space. It is met after all layers are blended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ik {
    target: Vec3,
    is_limb: bool,
    pole: Option<Vec3>,
    limit: f32,
    weight: f32,
}

impl Ik {
    /// Brings the bone, such as a hand or a foot, to a point by turning the two bones above it. Out
    /// of reach, the limb is stretched toward the point.
    pub fn reach(target: Vec3) -> Self {
        Self { is_limb: true, ..Self::look_at(target) }
    }

    /// Turns the bone, such as a head, so that the side of it which faces +Z at rest faces a point.
    pub fn look_at(target: Vec3) -> Self {
        Self { target, is_limb: false, pole: None, limit: 1.4, weight: 1.0 }
    }

    /// Has a limb's elbow or knee bend toward a point, in place of the way that its clips bend it.
    pub fn pole(self, point: Vec3) -> Self {
        Self { pole: Some(point), ..self }
    }

    /// Sets the most radians by which a look turns its bone, in place of 1.4.
    pub fn limit(self, radians: f32) -> Self {
        Self { limit: radians, ..self }
    }

    /// Sets how much it counts, from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Whether all its numbers are finite.
    #[doc(hidden)]
    pub fn is_finite(&self) -> bool {
        let numbers = self.target.is_finite() && self.limit.is_finite() && self.weight.is_finite();
        numbers && self.pole.is_none_or(Vec3::is_finite)
    }

    pub(crate) fn needs(&self) -> NameKind {
        if self.is_limb { NameKind::Limb } else { NameKind::Bone }
    }

    /// Changes nothing where there is no answer, as for a bone of no length.
    pub(crate) fn solve(
        &self,
        skeleton: &Skeleton,
        joint: usize,
        model_from_world: &Affine3A,
        pose: &mut Pose,
    ) -> Option<()> {
        let in_model = |point| model_from_world.transform_point3(point);
        let (target, weight) = (in_model(self.target), self.weight.clamp(0.0, 1.0));
        if !self.is_limb {
            let turn = look(skeleton, pose, joint, target)?;
            let share = (self.limit.max(0.0) / turn.angle_between(Quat::IDENTITY)).min(1.0);
            return rotate(skeleton, pose, joint, turn, share * weight);
        }
        let middle = skeleton.parent(joint)?;
        let upper = skeleton.parent(middle)?;
        let limb = [upper, middle, joint].map(|at| skeleton.in_model(pose, Some(at)).position);
        let [of_upper, of_middle] = bend(limb, target, self.pole.map(in_model))?;
        rotate(skeleton, pose, middle, of_middle, weight)?;
        rotate(skeleton, pose, upper, of_upper, weight)
    }
}

/// The turns of a limb's upper and middle joints, of which the middle's is made first.
///
/// The middle joint opens or closes about its own hinge until the limb is as long as the way to the
/// target. The whole limb then swings there, and twists its bend toward the pole.
fn bend([upper, middle, end]: [Vec3; 3], target: Vec3, pole: Option<Vec3>) -> Option<[Quat; 2]> {
    let (back, ahead) = ((upper - middle).try_normalize()?, (end - middle).try_normalize()?);
    let (first, second) = (upper.distance(middle), middle.distance(end));
    let toward = (target - upper).try_normalize()?;
    // A straight limb has no hinge of its own, and bends forward.
    let hinge = match back.cross(ahead) {
        hinge if hinge.length_squared() > 1e-8 => hinge.normalize(),
        _ => back.cross(Vec3::NEG_Z).normalize_or(back.any_orthonormal_vector()),
    };
    let cosine =
        (first * first + second * second - upper.distance_squared(target)) / (2.0 * first * second);
    let opening =
        cosine.clamp(-1.0, 1.0).acos() - back.cross(ahead).length().atan2(back.dot(ahead));
    let of_middle = Quat::from_axis_angle(hinge, opening);
    let along = (middle + of_middle * (end - middle) - upper).try_normalize()?;
    let frame = |along: Vec3, hinge: Vec3| {
        Quat::from_mat3(&Mat3::from_cols(along, hinge, along.cross(hinge)))
    };
    let of_upper = match pole.and_then(|pole| toward.cross(pole - upper).try_normalize()) {
        Some(wanted) => frame(toward, wanted) * frame(along, hinge).inverse(),
        None => Quat::from_rotation_arc(along, toward),
    };
    Some([of_upper, of_middle])
}

/// The turn that makes a joint face a point: first about the vertical, so that it does not roll.
fn look(skeleton: &Skeleton, pose: &Pose, joint: usize, target: Vec3) -> Option<Quat> {
    let [rest, posed] = [&skeleton.rest, pose].map(|pose| skeleton.in_model(pose, Some(joint)));
    let facing = (posed.rotation * rest.rotation.inverse() * Vec3::Z).normalize();
    let wanted = (target - posed.position).try_normalize()?;
    let yaw = Quat::from_rotation_y(wanted.x.atan2(wanted.z) - facing.x.atan2(facing.z));
    Some(Quat::from_rotation_arc((yaw * facing).normalize(), wanted) * yaw)
}

/// Makes a share of a turn, which is given in the model's space.
fn rotate(
    skeleton: &Skeleton,
    pose: &mut Pose,
    joint: usize,
    turn: Quat,
    share: f32,
) -> Option<()> {
    let parent = skeleton.in_model(pose, skeleton.parent(joint)).rotation;
    let mut local = pose.joint(joint);
    let turn = parent.inverse() * Quat::IDENTITY.slerp(turn, share) * parent;
    local.rotation = (turn * local.rotation).normalize();
    local.rotation.is_finite().then(|| pose.set_joint(joint, &local))
}
