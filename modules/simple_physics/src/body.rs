//! One rigid body, and the integration of its motion.

use crate::shape::Shape;
use bytemuck::{Pod, Zeroable};
use scurry_module::glam::{BVec3, Quat, Vec3};
use scurry_module::{Action, BodyDesc, BodyFlags, BodyState, Command, Motion, Parts, Pose};

pub struct Body {
    pub id: u64,
    pub desc: BodyDesc,
    pub pose: Pose,
    pub velocity: Vec3,
    shape: Shape,
    spin: Vec3,
    /// The parts of a pose that a kinematic body is to reach in the next step.
    target: (Parts, Pose),
    /// Whether the velocity was derived from a kinematic target, and so lasts for one step.
    is_steered: bool,
}

/// A body without its description and shape.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SavedBody {
    pub id: u64,
    pose: Pose,
    velocity: Vec3,
    spin: Vec3,
    parts: Parts,
    target: Pose,
    steered: u32,
}

impl SavedBody {
    /// Whether a body can go on from it. One from a damaged file may not.
    pub fn is_sound(&self) -> bool {
        let Self { pose, velocity, spin, parts, target, .. } = *self;
        let vectors = [pose.position, velocity, spin, target.position];
        vectors.iter().all(|it| it.length_squared().is_finite())
            && pose.quat().is_normalized()
            && (target.quat().is_normalized() || !parts.has(Parts::ROTATION))
    }
}

impl Body {
    pub fn new(id: u64, (desc, shape): (BodyDesc, Shape), pose: Pose) -> Self {
        let (velocity, spin) = (Vec3::ZERO, Vec3::ZERO);
        let target = Default::default();
        Self { id, desc, pose, velocity, shape, spin, target, is_steered: false }
    }

    pub fn configure(&mut self, (desc, shape): (BodyDesc, Shape)) {
        if desc.motion != self.desc.motion && desc.motion != Motion::DYNAMIC {
            (self.velocity, self.spin) = (Vec3::ZERO, Vec3::ZERO);
        }
        (self.desc, self.shape) = (desc, shape);
    }

    pub fn apply(&mut self, &Command { action, parts, pose, linear, angular, .. }: &Command) {
        match action {
            Action::MOVE_TO if self.desc.motion == Motion::KINEMATIC => self.target = (parts, pose),
            Action::TELEPORT | Action::MOVE_TO => self.place(parts, pose),
            Action::SET_LINEAR_VELOCITY if !self.is_static() => {
                (self.velocity, self.is_steered) = (linear, false);
            }
            Action::SET_ANGULAR_VELOCITY if !self.is_static() => self.spin = angular,
            Action::IMPULSE | Action::PUSH => {
                self.velocity += linear * self.inverse_mass();
                self.spin += angular * self.inverse_mass() / self.shape.unit_inertia();
            }
            _ => {}
        }
    }

    /// Integrates velocity for this step, before contacts are solved.
    pub fn accelerate(&mut self, gravity: Vec3, dt: f32) {
        let BodyDesc { motion, gravity_scale, linear_damping, angular_damping, .. } = self.desc;
        if motion == Motion::DYNAMIC {
            self.velocity =
                (self.velocity + gravity * gravity_scale * dt) / (1.0 + linear_damping * dt);
            let locks =
                [BodyFlags::LOCK_X, BodyFlags::LOCK_Y, BodyFlags::LOCK_Z].map(|lock| self.is(lock));
            self.spin = Vec3::select(BVec3::from(locks), Vec3::ZERO, self.spin)
                / (1.0 + angular_damping * dt);
        } else if self.target.0.has(Parts::POSITION) {
            (self.velocity, self.is_steered) =
                ((self.target.1.position - self.pose.position) / dt, true);
        } else if std::mem::take(&mut self.is_steered) {
            self.velocity = Vec3::ZERO;
        }
    }

    pub fn advance(&mut self, dt: f32) {
        let turned = Quat::from_scaled_axis(self.spin * dt) * self.pose.quat();
        let rotation = if self.spin == Vec3::ZERO { self.pose.quat() } else { turned.normalize() };
        self.pose = Pose::new(self.pose.position + self.velocity * dt, rotation);
        let (parts, target) = std::mem::take(&mut self.target);
        self.place(parts, target);
    }

    /// The body's shape in world space.
    pub fn world_shape(&self) -> Shape {
        self.shape.at(self.pose)
    }

    pub fn is(&self, flag: BodyFlags) -> bool {
        self.desc.flags.has(flag)
    }

    pub fn is_static(&self) -> bool {
        self.desc.motion == Motion::STATIC
    }

    /// 0 for a body that nothing can push.
    pub fn inverse_mass(&self) -> f32 {
        if self.desc.motion == Motion::DYNAMIC { self.mass().recip() } else { 0.0 }
    }

    pub fn state(&self) -> BodyState {
        BodyState {
            pose: self.pose,
            linear_velocity: self.velocity,
            angular_velocity: self.spin,
            mass: self.mass(),
            flags: BodyFlags::default(),
        }
    }

    pub fn save(&self) -> SavedBody {
        let Self { id, desc: _, pose, velocity, shape: _, spin, target, is_steered } = *self;
        let (parts, target) = target;
        SavedBody { id, pose, velocity, spin, parts, target, steered: is_steered.into() }
    }

    pub fn load(&mut self, saved: SavedBody) {
        let SavedBody { id: _, pose, velocity, spin, parts, target, steered } = saved;
        (self.pose, self.velocity, self.spin) = (pose, velocity, spin);
        (self.target, self.is_steered) = ((parts, target), steered != 0);
    }

    fn mass(&self) -> f32 {
        self.desc.density * self.shape.volume()
    }

    fn place(&mut self, parts: Parts, pose: Pose) {
        if parts.has(Parts::POSITION) {
            self.pose.position = pose.position;
        }
        if parts.has(Parts::ROTATION) {
            self.pose.rotation = pose.rotation;
        }
    }
}
