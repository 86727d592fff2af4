//! The frame packet: all that passes from the frontend to the render thread.
//!
//! A packet holds what changed since the one before it, so a backend must get every packet, in
//! order, from the first or from one that follows [`resend_all`](crate::Frontend::resend_all).

use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use scurry_assets::Texture;
use scurry_module::{Collider, Solid, Touch};

use crate::canvas::Patch;
use crate::material::MaterialDesc;
use crate::overlay::{Layers, LineEnd};
use crate::resource::TextureId;
use crate::scratch::{Reused, Scratch};
use crate::{Light, MaterialId, MeshId, MeshSource, Settings, View};

/// One frame, described. Its buffers are used again from frame to frame.
#[derive(Default)]
pub struct Packet {
    /// Carried out in order, before anything is drawn.
    pub(crate) commands: Vec<Command>,
    pub(crate) main: Sight,
    /// The main view sees nothing, so that only the overlays need be drawn.
    pub(crate) is_bare: bool,
    /// Drawn in order, before the main view, each into a texture.
    pub(crate) cameras: Reused<(TextureId, Sight)>,
    pub(crate) lights: Vec<Light>,
    /// Their positions and clips are shares of the picture's size.
    pub(crate) overlays: Layers<TextureId>,
    /// Filled only for a renderer that [wants them](crate::Renderer::wants_colliders).
    pub colliders: Colliders,
    /// Two to a line.
    pub(crate) lines: Vec<LineEnd>,
    /// Game time, in seconds.
    pub time: f32,
    /// The real seconds since the frame before.
    pub dt: f32,
    /// Whether a window waits for its display to show this frame.
    pub vsync: bool,
}

/// Every body, and where they touch.
#[derive(Default)]
pub struct Colliders {
    /// Each has a span of `solids`.
    pub bodies: Vec<Collider>,
    /// Each may have a span of `points`.
    pub solids: Vec<Solid>,
    /// Of hulls and triangle meshes.
    pub points: Vec<glam::Vec3>,
    /// In the world.
    pub touches: Vec<Touch>,
}

/// A view, and the objects that it sees.
#[derive(Default)]
pub(crate) struct Sight {
    /// Already clamped.
    pub view: View,
    /// Those whose transform the backend lacks, by rising slot. In a finished packet the main view
    /// has those of all other views too, after its own, so a backend need read no others.
    pub instances: Scratch<Instance>,
    /// Their slots, draw by draw.
    pub order: Scratch<u32>,
    /// By rising sort key.
    pub draws: Vec<Draw>,
    /// The draws of blended materials, from back to front.
    pub blended: Vec<Draw>,
    /// The maps for this view. Those of one light follow each other.
    pub shadows: Reused<Shadow>,
}

/// One map of a light's shadow.
#[derive(Default)]
pub(crate) struct Shadow {
    pub sight: Sight,
    /// Its light's place in the packet.
    pub light: usize,
    pub tile: Tile,
    /// If it is a cascade, the depths in the view over which it gives way to the next.
    pub fade: [f32; 2],
}

/// A square of one layer of the shadow maps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tile {
    pub layer: u32,
    /// These two are shares of the layer's side.
    pub origin: Vec2,
    pub side: f32,
}

/// A change to the resources that a backend holds.
pub(crate) enum Command {
    /// Drops every resource.
    Reset,
    /// Sets how frames are drawn. If the list is another, its pipelines are built.
    Configure(Arc<Settings>),
    /// Announces a mesh. Until all its bytes are in, the handle draws what it drew before.
    SetMesh(MeshId, Arc<dyn MeshSource>),
    /// Announces a texture. A new handle shows the levels that are in so far.
    SetTexture(TextureId, Arc<Texture>),
    /// Uploads more of the bytes that were announced.
    Fill(Load, Range<usize>),
    /// Changes a part of a canvas, which its first patch makes.
    Paint(TextureId, Box<Patch>),
    RemoveMesh(MeshId),
    RemoveTexture(TextureId),
    SetMaterial(MaterialId, Box<MaterialDesc>),
    RemoveMaterial(MaterialId),
}

/// What is uploaded under the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Load {
    Mesh(MeshId),
    Texture(TextureId),
}

/// An object's transform, which the backend keeps until the slot's next one.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub slot: u32,
    /// Four columns of three.
    pub world_from_local: [f32; 12],
}

const _: () = assert!(size_of::<Instance>() == 52);

/// One instanced draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Draw {
    /// Whether the transforms turn the triangles' winding round.
    pub mirrored: bool,
    pub material: MaterialId,
    pub mesh: MeshId,
    /// Which of the mesh's parts, if not all of them.
    pub part: Option<u32>,
    /// A run of [`Sight::order`].
    pub objects: Range<u32>,
}

impl Packet {
    /// Adds a line to those of the sketch that it was given.
    pub fn add_line(&mut self, ends: [Vec3; 2], color: Vec3) {
        self.lines.extend(LineEnd::pair(ends, color));
    }

    /// Moves the instances of all other views to the main one.
    pub(crate) fn pool_instances(&mut self) {
        let Sight { instances: all, shadows, .. } = &mut self.main;
        shadows.iter_mut().for_each(|shadow| all.append(&mut shadow.sight.instances));
        for (_, Sight { instances, shadows, .. }) in self.cameras.iter_mut() {
            all.append(instances);
            shadows.iter_mut().for_each(|it| all.append(&mut it.sight.instances));
        }
    }

    /// Every view, those of shadows included.
    pub(crate) fn sights(&self) -> impl Iterator<Item = &Sight> {
        let cameras = once(&self.main).chain(self.cameras.iter().map(|(_, sight)| sight));
        cameras
            .flat_map(|sight| once(sight).chain(sight.shadows.iter().map(|shadow| &shadow.sight)))
    }

    /// The bytes that the backend has to read.
    pub(crate) fn bytes(&self) -> usize {
        let filled = |command: &Command| match command {
            Command::Fill(_, bytes) => bytes.len(),
            Command::Paint(_, patch) => size_of_val(&patch.rgba[..]),
            _ => 0,
        };
        self.commands.iter().map(filled).sum::<usize>()
            + size_of_val(&self.commands[..])
            + self.sights().map(Sight::bytes).sum::<usize>()
            + size_of_val(&self.lines[..])
            + size_of_val(&self.lights[..])
            + size_of_val(&self.overlays.vertices[..])
            + size_of_val(&self.overlays.indices[..])
    }
}

impl Sight {
    fn bytes(&self) -> usize {
        size_of::<View>()
            + size_of_val(&self.instances[..])
            + size_of_val(&self.order[..])
            + size_of_val(&self.draws[..])
            + size_of_val(&self.blended[..])
    }
}
