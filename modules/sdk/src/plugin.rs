//! The plugin interface, and the registry and world that a plugin calls.

use crate::{Filter, Pose, Ray, RayHit};
use glam::Vec3;

interface! {
    /// Behaviour that a library adds to a game. The engine makes one for each of its states.
    ///
    /// One frame worker at a time calls it, while the others are idle. After a call fails, the
    /// plugin is never called again.
    trait Plugin: Send, PluginTable, PluginRef;
    required {}
    optional {
        /// Registers the plugin's types and settings, before any scene is read. Called only on a
        /// library's first instance, on the thread that starts the game.
        fn describe(&mut self, registry: RegistryRef<'_>);
        /// Called once the world has its first scene, before the first frame.
        fn init(&mut self, world: WorldRef<'_>);
        /// Once a frame, after every nut's `update`.
        fn update(&mut self, world: WorldRef<'_>, clock: Clock);
        /// A live nut has gained a watched component.
        fn component_added(&mut self, world: WorldRef<'_>, component: &str, nut: u64);
        /// A nut has lost a watched component, or was destroyed.
        fn component_removed(&mut self, world: WorldRef<'_>, component: &str, nut: u64);
        /// One of the plugin's settings has changed in play.
        fn settings_changed(&mut self, world: WorldRef<'_>);
    }
}

interface! {
    /// Registers a plugin's additions to a game. Valid for one call, on the calling thread.
    trait Registry, RegistryTable, RegistryRef;
    required {
        /// Adds a nut type: `base`, plus a property for each key of the JSON object `defaults`.
        fn add_type(&mut self, name: &str, base: &str, defaults: &str);
        /// Adds a setting with a default in JSON. Options.json holds it under the plugin's name.
        fn add_setting(&mut self, name: &str, value: &str, help: &str);
        /// Subscribes to nuts gaining or losing a component, such as "LightNut".
        fn watch(&mut self, component: &str);
    }
    optional {}
}

interface! {
    /// The tree of nuts. Valid for one call, on the calling thread. Changes apply at once. A nut is
    /// an id that is never reused, and values are JSON as in a .nut file.
    trait World, WorldTable, WorldRef;
    required {
        /// The nut at a path such as "/Scene/Lamp", if there is one. "/" is the root.
        fn find(&self, path: &str) -> Option<u64>;
        /// Every nut that is of a type, or is based on it.
        fn nuts_of_type(&self, name: &str) -> Vec<u64>;
        /// A nut's path.
        fn path(&self, nut: u64) -> String;
        /// The value of a property. Name an added component's property as in "Health.points".
        fn property(&self, nut: u64, name: &str) -> String;
        /// Sets a property.
        fn set_property(&mut self, nut: u64, name: &str, value: &str);
        /// The world poses of these nuts.
        fn poses(&self, nuts: &[u64]) -> Vec<Pose>;
        /// Sets the world poses of these nuts.
        fn set_poses(&mut self, nuts: &[u64], poses: &[Pose]);
        /// Instantiates the text of a .nut file under `parent`, and returns the topmost nut.
        fn spawn(&mut self, parent: u64, text: &str) -> Option<u64>;
        /// Destroys a nut and all below it.
        fn destroy(&mut self, nut: u64);
        /// The value of one of the plugin's settings.
        fn setting(&self, name: &str) -> String;
        /// The value of a key, a pad's button or axis, or an action, by its name: 0 while it is up.
        fn input(&self, name: &str) -> Option<f32>;
        /// The first body along a ray.
        fn cast_ray(&self, ray: Ray, filter: Filter) -> Option<RayHit>;
        /// Applies an impulse at the centre of a nut's body.
        fn add_impulse(&mut self, nut: u64, impulse: Vec3);
        /// Ends the game after this frame.
        fn quit(&mut self);
    }
    optional {}
}

data! {
    /// The game's time.
    Clock {
        /// The frames before this one.
        frame: u64,
        /// The seconds of game time so far.
        elapsed: f64,
        /// The seconds of game time that this frame covers: 0 in a pause.
        dt: f32,
        /// The seconds of real time that this frame covers.
        real_dt: f32,
    }
}
