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
//! - `draco` and `meshopt` (default): compressed meshes in glTF files.
//! - `exr`, `ktx2` and `webp` (default): those image formats.
//! - `tracy`: zones, frame marks and plots for the Tracy profiler, on loopback.

#![warn(missing_debug_implementations, unnameable_types)]

mod base;
mod features;
mod runtime;
mod world;

// Gives the whole program sines and powers that are the same on every processor.
use scurry_maths as _;

pub use base::{
    ActionId, Binding, Button, ButtonState, Capture, Control, Error, ErrorKind, FieldHasher, Input,
    InputEvent, Key, Modifiers, NutId, Pad, PadAxis, PadButton, Random, Response, Severity, Space,
    StateHasher, Time, Transform, VERSION, VERSION_MAJOR, VERSION_MINOR, VERSION_PATCH, Window,
    WindowChange, YawPitchRoll, from_euler_angles, to_euler_angles,
};
pub use features::animation::{
    Animated, Animation, AnimationEvent, AnimationFinished, Animator, Socket,
};
pub use features::physics::{
    CharacterNut, Contact, Filter, JointBroke, JointNut, PhysicsNut, RayHit,
};
pub use features::rendering::{
    Appearance, CameraNut, EnvironmentNut, LightNut, LightType, MeshNut, ParticlesFinished,
    ParticlesNut, PictureTarget, Ray,
};
pub use features::saves::{Moment, SaveAction, SaveInfo, SaveResult};
pub use features::scenes::Subtree;
pub use features::streaming::{Airlock, AirlockNut, AirlockOpened, AirlockState, Promise};
pub use features::tweens::{Ease, Tween, TweenFinished, TweenValue, Tweening};
pub use runtime::app::{App, Callbacks, Plugin};
pub use runtime::engine::{Checkpoint, Engine};
pub use runtime::folder::Folder;
pub use runtime::project::Project;
pub use runtime::report::Report;
pub use scurry_animation::{Ik, LayerStyle, Motion, Playing, StateMachine};
pub use scurry_physics::{Collider, JointType, Triangles};
pub use scurry_render::{Billboard, Curve, EmitterShape, ParticleBlend};
pub use world::{
    Baked, ChangeTracker, ChangedResources, Changes, Collision, Component, Context, Describe, Edit,
    Extension, Feature, HookPass, JobHandle, Messages, Need, Nut, NutRef, NutType, PlainNut,
    PoolUse, Presence, Property, PropertyKind, Receive, Scope, Snapshot, Spawned, Stage, Stored,
    Task, Timings, ToNut, TreeChanges, TypeInfo, World, WorldNut,
};

pub use scurry_assets::{
    AlphaMode, AssetError, Figures, Handle, Mapping, Mappings, Material, Mesh, Model,
    ModelAnimation, ModelCamera, ModelLight, ModelLightKind, ModelNode, PackSummary, Part,
    Resource, Scene, Shader, Shape, ShapePart, Source, Texture, TextureFilter, TextureFormat,
    TextureWrap, Uniforms, Vertex,
};
pub use scurry_jobs::{Job, Priority};
pub use scurry_profiling::{plot, zone};
pub use scurry_render::{Canvas, CanvasError, Image, Overlay, OverlayVertex};
pub use {glam, serde, serde_json};

/// A project's files as the engine reads them, for tools such as an editor.
///
/// A [`Document`](files::Document) is JSON in the engine's lenient dialect, with the source span of
/// each [`Node`](files::Node). Compare its keys with [`same_name`](files::same_name).
///
/// ```
/// use scurry::files::{Document, FileKind};
///
/// let path = "./lamp.nut";
/// assert_eq!(FileKind::of(path), FileKind::Scene);
/// let document = Document::parse(path, br#"{"Light Type": "spot" /* a comment */}"#)?;
/// assert_eq!(document.root().get("lightType").and_then(|it| it.as_str()), Some("spot"));
/// # Ok::<(), scurry::AssetError>(())
/// ```
pub mod files {
    pub use scurry_assets::json::{Document, Node, NodeIndex, quote, same_name};
    pub use scurry_assets::{
        FORMAT_VERSION, FileKind, SCENE_VERSION, Steps, check_version, fold_case, project_files,
        without_dots,
    };
}

/// What a plugin implements to give nuts scripts in another language. See [`App::language`].
pub mod language {
    pub use crate::features::scripting::{
        Machine, MachineCheckpoint, Owner, Script, ScriptContext, ScriptFiles, ScriptHandle,
    };
    pub use crate::world::ScriptHook;
    pub use scurry_assets::json::{Tagged, suggestion};
    pub use scurry_assets::{project_path, reading_script_values};
}

/// The render passes and their settings, as an [`EnvironmentNut`] holds them.
pub mod passes {
    pub use crate::features::rendering::{PassPlace, RenderPasses, RenderPreset};
    pub use scurry_render::{
        AmbientOcclusion, Atmosphere, Bloom, Blur, DebugView, Exposure, Fog, Fxaa, LensFlare,
        OcclusionMethod, Shadows, Sky, SkyImage, Sun, ToneMapping,
    };
}

/// What nearly every file of a game needs. The derives also need `serde` among its dependencies.
pub mod prelude {
    pub use crate::{
        App, Appearance, CameraNut, Changes, CharacterNut, Collision, Component, Context, Describe,
        Engine, EnvironmentNut, Extension, Handle, Input, Key, LightNut, LightType, Material, Mesh,
        MeshNut, Nut, NutId, NutRef, PadAxis, PadButton, ParticlesNut, PhysicsNut, PlainNut,
        Plugin, Priority, Promise, Receive, Scene, Scope, Shape, Snapshot, Space, Stage, Task,
        Texture, Transform, World, WorldNut, YawPitchRoll,
    };
    pub use glam::{Quat, Vec2, Vec3, vec2, vec3};
    pub use serde::{Deserialize, Serialize};
    pub use std::process::ExitCode;
}
