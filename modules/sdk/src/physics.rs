//! The physics service.

use crate::{BodyFlags, Motion, Out, Pose, Solid, Span, Touch};
use glam::Vec3;

interface! {
    /// A world of rigid bodies. The engine makes one for each of its states.
    ///
    /// Frame workers call it. `set_gravity`, `apply` and `step` come from one thread at a time. In
    /// between, any number of threads may query at once. For a game to be deterministic, the same
    /// calls must give the same bits in the same order, at any number of workers.
    trait Physics: Send + Sync, PhysicsTable, PhysicsRef;
    required {
        /// Sets the acceleration of free fall.
        fn set_gravity(&mut self, gravity: Vec3);
        /// Carries out commands in order. Queries see the result at once.
        fn apply(&mut self, commands: &[Command], bodies: &[BodyDesc], solids: &[Solid], points: &[Vec3]);
        /// Advances by `dt` seconds. Outputs each dynamic or kinematic body that is awake, then the
        /// contacts that ended, and then the contacts that started. Each start has exactly one end.
        fn step(&mut self, dt: f32, moved: Out<'_, Moved>, contacts: Out<'_, Contact>);
        /// The state of the body with this id, if there is one.
        fn body(&self, id: u64) -> Option<BodyState>;
        /// The nearest body along a ray, whose direction is a unit vector.
        fn cast_ray(&self, ray: Ray, filter: Filter) -> Option<RayHit>;
        /// The bodies that overlap a shape at a pose.
        fn overlap(&self, solids: &[Solid], points: &[Vec3], pose: Pose, filter: Filter, bodies: Out<'_, u64>);
    }
    optional {
        /// The current contact points, for debug drawing.
        fn touches(&self, touches: Out<'_, Touch>);
        /// All that decides later results, but for gravity and the bodies' descriptions and shapes:
        /// poses, velocities, pending commands, and the contacts that have started. The same state
        /// must give the same bytes. No bytes means that the module cannot save.
        fn save_state(&self) -> Vec<u8>;
        /// Goes back to a state from `save_state`, perhaps of another instance or version of the
        /// module. The engine has first restored gravity, the set of bodies and their descriptions.
        /// Answers 1 if the same calls now give the same bits as they did after saving. Otherwise
        /// it must change nothing, and the engine rebuilds the bodies with commands.
        fn load_state(&mut self, state: &[u8]) -> Option<u32>;
    }
}

data! {
    /// One change to one body.
    Command {
        /// The body. Unless the action is `CREATE`, an unknown id drops the command.
        body: u64,
        /// The operation.
        action: Action,
        /// For `CREATE` and `CONFIGURE`: an index into `bodies`.
        desc: u32,
        /// For `TELEPORT` and `MOVE_TO`: which parts of the pose to use.
        parts: Parts,
        /// For `CREATE`, `TELEPORT` and `MOVE_TO`.
        pose: Pose,
        /// A velocity or an impulse.
        linear: Vec3,
        /// An angular velocity or an angular impulse, about the world's axes.
        angular: Vec3,
    }

    /// The description of a body.
    BodyDesc {
        /// The body's shape, in `solids`.
        solids: Span,
        /// How the body moves.
        motion: Motion,
        /// The body's options.
        flags: BodyFlags,
        /// Kilograms in a cubic metre.
        density: f32,
        /// The friction coefficient. A pair uses the mean of the two.
        friction: f32,
        /// The share of speed kept in a bounce. A pair uses the mean of the two.
        elasticity: f32,
        /// Multiplies gravity.
        gravity_scale: f32,
        /// The damping of linear velocity, per second.
        linear_damping: f32,
        /// The damping of angular velocity, per second.
        angular_damping: f32,
        /// The body's collision layers, a bit for each.
        layers: u32,
        /// The layers that the body collides with. Each body of a pair must accept the other.
        mask: u32,
    }

    /// A body's current state.
    BodyState {
        /// The pose in world space.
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

    /// A body's pose after a step.
    Moved {
        /// The body.
        body: u64,
        /// The new pose.
        pose: Pose,
        /// Zero.
        reserved: u32,
    }

    /// Two bodies started or stopped touching. A solid pair includes a dynamic body, and a pair
    /// with a trigger includes a body that is not static.
    Contact {
        /// The lower id first. An end may name a body that has been removed.
        bodies: [u64; 2],
        /// The kind of event.
        flags: ContactFlags,
        /// In a start: the centre of the contact patch.
        point: Vec3,
        /// In a start: a unit vector from the first body toward the second.
        normal: Vec3,
        /// In a start: the collision's impulse, in newton seconds.
        impulse: f32,
    }

    /// A ray of finite length.
    Ray {
        /// The start, in world space.
        origin: Vec3,
        /// The direction.
        direction: Vec3,
        /// The length, in metres.
        length: f32,
    }

    /// Which bodies a query sees.
    Filter {
        /// The id of a body to ignore, or `UINT64_MAX` for none.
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
    /// A command's operation. A module must ignore any that it does not know.
    Action {
        /// Adds a body at rest.
        CREATE = 0,
        /// Changes the body's description. It keeps its pose and, if dynamic, its velocity.
        CONFIGURE = 1,
        /// Removes the body. Its contacts end in the next step.
        REMOVE = 2,
        /// Moves the body at once, keeping its velocity.
        TELEPORT = 3,
        /// Moves a kinematic body to the pose during the next step. Any other body is teleported.
        MOVE_TO = 4,
        /// Sets the linear velocity to `linear`.
        SET_LINEAR_VELOCITY = 5,
        /// Sets the angular velocity to `angular`.
        SET_ANGULAR_VELOCITY = 6,
        /// Gives a dynamic body the impulses `linear` and `angular` at once.
        IMPULSE = 7,
        /// Like `IMPULSE`, but spread over the next step as a constant force and torque.
        PUSH = 8,
    }
}

flags! {
    /// The parts of a pose.
    Parts {
        /// The position.
        POSITION = 1,
        /// The rotation.
        ROTATION = 2,
    }
}

flags! {
    /// The kinds of contact event.
    ContactFlags {
        /// The contact started. Otherwise it ended.
        STARTED = 1,
        /// One of the two bodies is a trigger.
        TRIGGER = 2,
    }
}

impl Filter {
    /// Every body but triggers.
    pub const SOLIDS: Self = Self { except: u64::MAX, mask: u32::MAX, triggers: 0 };

    /// Whether a body passes the filter.
    pub fn sees(&self, id: u64, body: &BodyDesc) -> bool {
        id != self.except
            && body.layers & self.mask != 0
            && (self.triggers != 0 || !body.flags.has(BodyFlags::TRIGGER))
    }
}
