//! A library that adds behaviour, and the world as it sees it.

use crate::{Filter, Pose, Ray, RayHit};
use glam::Vec3;

interface! {
    /// Behaviour that a library adds to a game. The engine makes one for each of its states.
    ///
    /// One frame worker at a time calls it, while no other works. After a call fails, it gets no
    /// more.
    trait Plugin: Send, PluginTable, PluginRef;
    required {}
    optional {
        /// Adds what it needs to the game, before any scene is read. Only the first that a library
        /// makes is asked, on the thread that starts the game.
        fn describe(&mut self, registry: RegistryRef<'_>);
        /// Its world has its first scene, and no frame has been played.
        fn init(&mut self, world: WorldRef<'_>);
        /// Once a frame, after every nut's `update`.
        fn update(&mut self, world: WorldRef<'_>, clock: Clock);
        /// A live nut has come to have a component that it watches.
        fn component_added(&mut self, world: WorldRef<'_>, component: &str, nut: u64);
        /// A nut has lost such a component, or was destroyed.
        fn component_removed(&mut self, world: WorldRef<'_>, component: &str, nut: u64);
        /// One of its settings has changed in play.
        fn settings_changed(&mut self, world: WorldRef<'_>);
    }
}

interface! {
    /// What a plugin can add to a game. It is lent for one call, to the thread that makes it.
    trait Registry, RegistryTable, RegistryRef;
    required {
        /// Adds a type of nut. It is a `base`, with a further property for each entry of the JSON
        /// object `defaults`.
        fn add_type(&mut self, name: &str, base: &str, defaults: &str);
        /// Adds a setting with a default in JSON. Options.json holds it under the plugin's name.
        fn add_setting(&mut self, name: &str, value: &str, help: &str);
        /// Asks to hear when nuts gain or lose a component, such as "LightNut".
        fn watch(&mut self, component: &str);
    }
    optional {}
}

interface! {
    /// The tree of nuts. It is lent for one call, to the thread that makes it, and changes are made
    /// at once. A nut is a number that no other ever has, and values are JSON as in a .nut file.
    trait World, WorldTable, WorldRef;
    required {
        /// The nut at a path such as "/Scene/Lamp", if there is one. "/" is the root.
        fn find(&self, path: &str) -> Option<u64>;
        /// Every nut that is of a type, or is based on it.
        fn nuts_of_type(&self, name: &str) -> Vec<u64>;
        /// A nut's path.
        fn path(&self, nut: u64) -> String;
        /// The value of a property. One of an added component is named as in "Health.points".
        fn property(&self, nut: u64, name: &str) -> String;
        /// Sets a property.
        fn set_property(&mut self, nut: u64, name: &str, value: &str);
        /// Where each of these nuts is in the world.
        fn poses(&self, nuts: &[u64]) -> Vec<Pose>;
        /// Puts each of these nuts at its pose in the world.
        fn set_poses(&mut self, nuts: &[u64], poses: &[Pose]);
        /// Makes the nuts of the text of a .nut file under `parent`, and gives the topmost.
        fn spawn(&mut self, parent: u64, text: &str) -> Option<u64>;
        /// Destroys a nut and all below it.
        fn destroy(&mut self, nut: u64);
        /// The value of one of the plugin's settings.
        fn setting(&self, name: &str) -> String;
        /// The value of a key, a pad's button or axis, or an action, by its name: 0 while it is up.
        fn input(&self, name: &str) -> Option<f32>;
        /// The first body along a ray.
        fn cast_ray(&self, ray: Ray, filter: Filter) -> Option<RayHit>;
        /// Kicks a nut's body through its centre.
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
        /// The seconds of real time that it covers.
        real_dt: f32,
    }
}
