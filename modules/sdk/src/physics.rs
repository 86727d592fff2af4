//! The physics service.

use crate::{BodyFlags, Motion, Out, Pose, Solid, Span, Touch};
use glam::Vec3;

interface! {
    /// A world of rigid bodies. The engine makes one for each of its states.
    ///
    /// Frame workers call it. `set_gravity`, `apply` and `step` come from one at a time, and in
    /// between any number may ask the rest at once. For a game to repeat exactly, the same calls
    /// must give the same bits in the same order, at any number of workers.
    trait Physics: Send + Sync, PhysicsTable, PhysicsRef;
    required {
        /// Sets the acceleration of free fall.
        fn set_gravity(&mut self, gravity: Vec3);
        /// Carries out commands in order. Queries see the result at once.
        fn apply(&mut self, commands: &[Command], bodies: &[BodyDesc], solids: &[Solid], points: &[Vec3]);
        /// Advances by `dt` seconds. It gives each dynamic or kinematic body that is awake, then the
        /// contacts that ended, and then those that started. Each start has exactly one end.
        fn step(&mut self, dt: f32, moved: Out<'_, Moved>, contacts: Out<'_, Contact>);
        /// A body as it stands, if there is one of that id.
        fn body(&self, id: u64) -> Option<BodyState>;
        /// The nearest body along a ray, whose direction is a unit vector.
        fn cast_ray(&self, ray: Ray, filter: Filter) -> Option<RayHit>;
        /// The bodies that overlap a shape at a pose.
        fn overlap(&self, solids: &[Solid], points: &[Vec3], pose: Pose, filter: Filter, bodies: Out<'_, u64>);
    }
    optional {
        /// Where bodies touch now, for a view of them.
        fn touches(&self, touches: Out<'_, Touch>);
    }
}

data! {
    /// One change to one body.
    Command {
        /// The body. Unless the action is `CREATE`, an unknown id drops the command.
        body: u64,
        /// What to do.
        action: Action,
        /// For `CREATE` and `CONFIGURE`: an index into `bodies`.
        desc: u32,
        /// For `TELEPORT` and `MOVE_TO`: which parts of the pose count.
        parts: Parts,
        /// For `CREATE`, `TELEPORT` and `MOVE_TO`.
        pose: Pose,
        /// A velocity or an impulse.
        linear: Vec3,
        /// A spin about each world axis, or an angular impulse.
        angular: Vec3,
    }

    /// A body's make-up.
    BodyDesc {
        /// Its shape, in `solids`.
        solids: Span,
        /// What moves it.
        motion: Motion,
        /// What else is so.
        flags: BodyFlags,
        /// Kilograms in a cubic metre.
        density: f32,
        /// A pair uses the mean of the two.
        friction: f32,
        /// The share of speed kept in a bounce. A pair uses the mean of the two.
        elasticity: f32,
        /// Multiplies gravity.
        gravity_scale: f32,
        /// How fast motion dies away, per second.
        linear_damping: f32,
        /// How fast spin dies away, per second.
        angular_damping: f32,
        /// The layers that it is on, a bit for each.
        layers: u32,
        /// The layers that it meets. Each body of a pair must accept the other.
        mask: u32,
    }

    /// A body as it stands.
    BodyState {
        /// Where it is.
        pose: Pose,
        /// Metres a second.
        linear_velocity: Vec3,
        /// Radians a second about each world axis.
        angular_velocity: Vec3,
        /// Density times volume, whatever its motion.
        mass: f32,
        /// Only `SLEEPING` counts here.
        flags: BodyFlags,
    }

    /// Where a step left a body.
    Moved {
        /// The body.
        body: u64,
        /// Its new pose.
        pose: Pose,
        /// Zero.
        reserved: u32,
    }

    /// Two bodies began or ceased to touch. Of two solids one is dynamic, and of a pair with a
    /// trigger one is not static.
    Contact {
        /// The lower id first. An end may name a body that has been removed.
        bodies: [u64; 2],
        /// What happened.
        flags: ContactFlags,
        /// In a start: the middle of where they meet.
        point: Vec3,
        /// In a start: a unit vector from the first body toward the second.
        normal: Vec3,
        /// In a start: how hard they met, in newton seconds.
        impulse: f32,
    }

    /// A piece of a line.
    Ray {
        /// Where it starts.
        origin: Vec3,
        /// Which way it goes.
        direction: Vec3,
        /// How far.
        length: f32,
    }

    /// Which bodies a query sees.
    Filter {
        /// A body to overlook, or the greatest number for none.
        except: u64,
        /// A body must be on one of these layers.
        mask: u32,
        /// 1 if triggers count, or 0.
        triggers: u32,
    }

    /// Where a ray first met a body.
    RayHit {
        /// The body, whose id is that of its nut.
        body: u64,
        /// The surface's outward unit normal. From inside, it points back along the ray.
        normal: Vec3,
        /// Metres from the ray's origin, or 0 from inside.
        distance: f32,
    }
}

codes! {
    /// What a command does. One that a module does not know is to be ignored.
    Action {
        /// Adds a body at rest.
        CREATE = 0,
        /// Changes its make-up. It keeps its pose, and if it is dynamic its velocity.
        CONFIGURE = 1,
        /// Takes it out. Its contacts end in the next step.
        REMOVE = 2,
        /// Puts it elsewhere at once, keeping its velocity.
        TELEPORT = 3,
        /// A kinematic body gets there during the next step. Any other is teleported.
        MOVE_TO = 4,
        /// Sets its velocity to `linear`.
        SET_LINEAR_VELOCITY = 5,
        /// Sets its spin to `angular`.
        SET_ANGULAR_VELOCITY = 6,
        /// Gives a dynamic body the impulses `linear` and `angular` at once.
        IMPULSE = 7,
        /// Likewise, but spread over the next step as a steady force and torque.
        PUSH = 8,
    }
}

flags! {
    /// The parts of a pose.
    Parts {
        /// Its position.
        POSITION = 1,
        /// Its rotation.
        ROTATION = 2,
    }
}

flags! {
    /// What is so of a contact.
    ContactFlags {
        /// It is a start, and not an end.
        STARTED = 1,
        /// One of the two is a trigger.
        TRIGGER = 2,
    }
}

impl Filter {
    /// Every body but triggers.
    pub const SOLIDS: Self = Self { except: u64::MAX, mask: u32::MAX, triggers: 0 };

    /// Whether it sees a body.
    pub fn sees(&self, id: u64, body: &BodyDesc) -> bool {
        id != self.except
            && body.layers & self.mask != 0
            && (self.triggers != 0 || !body.flags.has(BodyFlags::TRIGGER))
    }
}
