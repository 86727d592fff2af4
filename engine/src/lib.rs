//! Scurry, a 3D game engine. Plain scene-tree scripts run on every core, a data race is a compile
//! error, and the result is the same bit for bit at any worker count.
//!
//! ```no_run
//! use scurry::prelude::*;
//!
//! #[derive(Default, Serialize, Deserialize)]
//! #[serde(default)]
//! struct Enemy {
//!     speed: f32, // "speed" in a .nut file
//! }
//!
//! impl Nut for Enemy {
//!     type Base = PhysicsNut;
//!
//!     fn update(&mut self, cx: &mut Context) {
//!         let Some(player) = cx.find("/Scene/Main Player") else { return };
//!         let toward = (player.global_position() - cx.global_position()).normalize_or_zero();
//!         cx.set_linear_velocity((toward * self.speed).with_y(cx.linear_velocity().y));
//!     }
//! }
//!
//! fn main() -> ExitCode {
//!     App::from_args().register::<Enemy>("Enemy").run()
//! }
//! ```
//!
//! A game is a tree of nuts, which .nut files describe. [`Nut`] gives a type of nut its hooks, and
//! [`Context`] is all that a hook can do. [`App`] runs a game, or builds an [`Engine`] for a test.
//!
//! Space is left-handed: +X is right, +Y up and +Z forward. Units are metres, seconds and radians.
//!
//! # Features
//! - `graphics` (default): a window and a GPU. Without it a game runs headless only.
//! - `gamepad` (default): gamepads, beside the window. On Linux the build needs libudev.
//! - `fbx` (default): FBX models. Their reader needs a C compiler.
//! - `tracy`: zones, frame marks and plots for the Tracy profiler, on loopback.

#![warn(missing_debug_implementations, unnameable_types)]

mod airlock;
mod app;
mod character;
mod components;
mod context;
mod device;
mod disk;
mod drawing;
mod edit;
mod engine;
mod error;
mod extension;
mod folder;
mod id;
mod input;
mod library_plugin;
mod modules;
mod options;
mod project;
mod queue;
mod random;
mod report;
mod resources;
mod scene;
mod scripts;
mod snapshot;
mod state;
mod store;
mod time;
mod transform;
mod tree;
mod types;
mod version;
mod world;

pub use airlock::{Airlock, AirlockNut, AirlockState};
pub use app::{App, Callbacks, Plugin};
pub use context::Context;
pub use device::{Window, WindowChange};
pub use drawing::{EnvironmentNut, PictureTarget};
pub use edit::{Edit, Spawned, ToNut};
pub use engine::Engine;
pub use error::{Error, ErrorKind, Response, Severity};
pub use extension::{Extension, Need, Scope, Stored};
pub use folder::Folder;
pub use id::NutId;
pub use input::{
    ActionId, Binding, Button, ButtonState, Capture, Control, Input, InputEvent, Key, Modifiers,
    Pad, PadAxis, PadButton,
};
pub use project::Project;
pub use random::Random;
pub use report::Report;
pub use scene::{Promise, Subtree};
pub use scripts::Task;
pub use snapshot::{Filter, NutRef, PoolUse, Ray, RayHit, Snapshot};
pub use time::Time;
pub use transform::{
    Space, Transform, from_euler_angles, from_yaw_pitch_roll, to_euler_angles, to_yaw_pitch_roll,
};
pub use types::{
    CameraNut, CharacterNut, Collision, Component, Describe, LightNut, LightType, MeshNut, Nut,
    NutType, PhysicsNut, PlainNut, Property, PropertyKind, Receive, Stage, TypeInfo, WorldNut,
};
pub use version::{VERSION, VERSION_MAJOR, VERSION_MINOR, VERSION_PATCH};
pub use world::{Changes, Contact, Presence, Timings, World};

pub use scurry_assets::{
    AlphaMode, AssetError, Figures, Handle, Material, Mesh, Model, ModelNode, PackSummary, Part,
    Resource, Scene, Shader, Shape, ShapePart, Source, Texture, TextureFilter, TextureFormat,
    TextureWrap, Uniforms, Vertex,
};
pub use scurry_jobs::Priority;
pub use scurry_profiling::{plot, zone};
pub use scurry_render::{Canvas, CanvasError, Image, Overlay, OverlayVertex};
pub use {glam, serde, serde_json};

/// What a plugin implements to give nuts scripts in another language. See [`App::language`].
pub mod language {
    pub use crate::scripts::{
        Machine, Owner, Script, ScriptContext, ScriptFiles, ScriptHandle, ScriptHook,
    };
    pub use scurry_assets::json::{Tagged, nearest};
    pub use scurry_assets::{project_path, reading_script_values};
}

/// The render passes and their settings, as an [`EnvironmentNut`] holds them.
pub mod passes {
    pub use crate::drawing::{PassPlace, RenderPasses, RenderPreset};
    pub use scurry_render::{
        AmbientOcclusion, Atmosphere, Bloom, Blur, DebugView, Exposure, Fxaa, LensFlare,
        OcclusionMethod, Shadows, Sun, ToneMapping,
    };
}

/// What nearly every file of a game needs. The derives also need `serde` among its dependencies.
pub mod prelude {
    pub use crate::{
        App, CameraNut, Changes, CharacterNut, Collision, Component, Context, Describe, Engine,
        EnvironmentNut, Extension, Handle, Input, Key, LightNut, LightType, Material, Mesh,
        MeshNut, Nut, NutId, NutRef, PadAxis, PadButton, PhysicsNut, PlainNut, Plugin, Priority,
        Promise, Receive, Scene, Scope, Shape, Snapshot, Space, Stage, Task, Texture, Transform,
        World, WorldNut,
    };
    pub use glam::{Quat, Vec2, Vec3, vec2, vec3};
    pub use serde::{Deserialize, Serialize};
    pub use std::process::ExitCode;
}

/// Has the code of these pages compiled.
#[cfg(doctest)]
#[doc = include_str!("../../docs/nuts.md")]
#[doc = include_str!("../../docs/physics.md")]
struct Manual;
