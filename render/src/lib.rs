//! Rendering: a frontend that describes a frame, and a thread that draws it.
//!
//! This crate is internal to Scurry. Games use what `scurry` exports.
//!
//! ```text
//! frame workers   Frontend::record: cull > gather > sort
//!                      | Renderer::submit          ^ Renderer::acquire
//!                      v           two Packets     |
//! render thread   apply commands > update instances > draw
//! ```
//!
//! Space is left-handed (+X right, +Y up, +Z forward), in metres and radians. Colours are sRGB from
//! 0 to 1: 0.2 is the pixel value 51.

#![cfg_attr(
    not(feature = "wgpu"),
    expect(dead_code, reason = "only a device reads all of a packet")
)]

mod backend;
mod canvas;
mod color;
mod error;
#[cfg(any(test, feature = "fault-injection"))]
mod fault_injection;
mod frontend;
mod graphics_api;
mod image;
mod light;
mod look;
mod material;
mod overlay;
mod packet;
mod particles;
mod pass_resource;
mod program;
mod renderer;
mod resource;
mod scratch;
mod settings;
#[cfg(test)]
mod testing;
mod transform_source;
mod view;

pub use backend::{BackendResources, WindowHandle, plain_vertices};
pub use canvas::{Canvas, CanvasError};
pub use error::RenderError;
#[cfg(any(test, feature = "fault-injection"))]
pub use fault_injection::Fault;
pub use frontend::{Frontend, RecordStats, ones};
pub use graphics_api::GraphicsApi;
pub use image::Image;
pub use light::{Light, LightKind};
pub use look::{Billboard, Look};
pub use overlay::{DebugDraw, Overlay, OverlayVertex};
pub use packet::{Colliders, Packet, PosedObject};
pub use particles::{Curve, Emission, Emitter, EmitterShape, ParticleBlend, ParticleStyle};
pub use program::check_shader;
pub use renderer::Renderer;
pub use resource::{BatchId, MaterialId, MeshId, MeshSource};
pub use settings::*;
pub use transform_source::{PAGE, TransformPage, TransformSource};
pub use view::{Placement, View};
