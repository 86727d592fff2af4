//! The frame packet: all that passes from the frontend to the render thread.
//!
//! A packet holds what changed since the one before it, so a backend must get every packet, in
//! order, from the first or from one that follows [`resend_all`](crate::Frontend::resend_all).

use std::iter::once;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use scurry_assets::Texture;
use scurry_module::{Collider, Solid, Touch};

use crate::canvas::Patch;
use crate::look::LookRow;
use crate::material::MaterialDesc;
use crate::overlay::{LineVertex, OverlayList};
use crate::particles::{ParticleDraw, ParticleRow};
use crate::resource::TextureId;
use crate::scratch::{RecycledVec, Scratch};
use crate::{Light, MaterialId, MeshId, MeshSource, Placement, Settings, View};

/// The description of one frame. Its buffers are reused from frame to frame.
#[derive(Default)]
pub struct Packet {
    /// Carried out in order, before anything is drawn.
    pub(crate) commands: Vec<Command>,
    pub(crate) main: ViewDraws,
    /// The main view is empty, so the window needs only its overlays.
    pub(crate) overlays_only: bool,
    /// Render-to-texture views, drawn in order before the main view.
    pub(crate) cameras: RecycledVec<(TextureId, ViewDraws)>,
    /// Further views of the main one's picture, or of the last camera's if `overlays_only`.
    pub(crate) extras: RecycledVec<(Placement, ViewDraws)>,
    /// That picture shows nothing but its insets.
    pub(crate) insets_only: bool,
    /// The looks that the backend lacks.
    pub(crate) looks: Scratch<Instance>,
    /// The objects of this frame alone. One's slot is its index here, plus [`TRANSIENT`].
    pub(crate) transients: Scratch<Transient>,
    /// The objects that are deformed in this frame, by ascending slot, and the rows of their poses.
    pub(crate) posed: Vec<PosedObject>,
    pub(crate) poses: Scratch<Vec4>,
    /// The size to which the main picture is stretched, if that is not its view's.
    pub stretched_size: Option<[u32; 2]>,
    pub(crate) lights: Vec<Light>,
    /// Positions and clip rectangles are fractions of the picture's size.
    pub(crate) overlays: OverlayList<TextureId>,
    /// Filled only for a renderer that [wants them](crate::Renderer::wants_colliders).
    pub colliders: Colliders,
    /// Debug lines, two vertices each.
    pub(crate) lines: Vec<LineVertex>,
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
    /// The bodies, each with a span of `solids`.
    pub bodies: Vec<Collider>,
    /// The bodies' shapes. A hull or triangle mesh has a span of `points`.
    pub solids: Vec<Solid>,
    /// The vertices of hulls and triangle meshes.
    pub points: Vec<glam::Vec3>,
    /// Contact points, in world space.
    pub touches: Vec<Touch>,
}

/// A view, and the sorted draws of its visible objects.
#[derive(Default)]
pub(crate) struct ViewDraws {
    /// Already clamped.
    pub view: View,
    /// The visible objects' transforms that the backend lacks, by ascending slot. In a finished
    /// packet the main view also holds those of all other views, so a backend reads only that list.
    pub instances: Scratch<Instance>,
    /// The visible objects' slots, in draw order.
    pub order: Scratch<u32>,
    /// The opaque draws, by ascending sort key.
    pub draws: Vec<Draw>,
    /// The transparent draws, from back to front.
    pub blended: Vec<Draw>,
    /// The particles that are quads, and a draw for each emitter, from back to front.
    pub particles: Scratch<ParticleRow>,
    pub particle_draws: Vec<ParticleDraw>,
    /// The shadow maps for this view. The maps of one light are adjacent.
    pub shadows: RecycledVec<Shadow>,
}

/// One map of a light's shadow.
#[derive(Default)]
pub(crate) struct Shadow {
    pub culled: ViewDraws,
    /// An index into the packet's lights.
    pub light: usize,
    pub tile: Tile,
    /// For a cascade, the view depths over which it blends into the next.
    pub fade: [f32; 2],
}

/// A square of one layer of the shadow maps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tile {
    pub layer: u32,
    /// `origin` and `side` are fractions of the layer's side.
    pub origin: Vec2,
    pub side: f32,
}

/// A change to the resources that a backend holds.
pub(crate) enum Command {
    /// Drops every resource.
    Reset,
    /// Sets the render settings. A new pass list builds its pipelines.
    Configure(Arc<Settings>),
    /// Sets the textures of the settings' sky.
    SetSky(Vec<TextureId>),
    /// Starts a mesh's upload. The id draws its previous mesh until the upload completes.
    SetMesh(MeshId, Arc<dyn MeshSource>),
    /// Starts a texture's upload. A new id shows the mip levels uploaded so far.
    SetTexture(TextureId, Arc<Texture>),
    /// Uploads a further range of a mesh's or texture's bytes.
    Upload(UploadId, Range<usize>),
    /// Updates a rectangle of a canvas. The first patch creates the texture.
    Paint(TextureId, Box<Patch>),
    RemoveMesh(MeshId),
    RemoveTexture(TextureId),
    SetMaterial(MaterialId, Box<MaterialDesc>),
    RemoveMaterial(MaterialId),
}

/// A resource that is uploaded under the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UploadId {
    Mesh(MeshId),
    Texture(TextureId),
}

/// An object's transform or look, which the backend keeps until the slot gets another.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub slot: u32,
    /// A transform is four columns of three.
    pub row: [f32; 12],
}

const _: () = assert!(size_of::<Instance>() == 52);

/// Marks the slot of a [`Transient`], as in object.wgsl.
pub(crate) const TRANSIENT: u32 = 1 << 31;

/// An object that exists for one frame, such as a particle that is a mesh.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Transient {
    pub world_from_local: [f32; 12],
    pub look: LookRow,
}

/// An object whose mesh follows a pose. Objects may share rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PosedObject {
    /// The object's slot.
    pub slot: u32,
    /// The first row of its skin matrices, which are three rows each.
    pub first_matrix_row: u32,
    /// The number of those matrices.
    pub matrices: u32,
    /// The first row of its morph targets' weights, which are four to a row.
    pub first_weight_row: u32,
    /// The number of those weights.
    pub weights: u32,
}

/// One instanced draw call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Draw {
    /// Whether the transforms reverse the triangles' winding.
    pub mirrored: bool,
    pub material: MaterialId,
    pub mesh: MeshId,
    /// The mesh part to draw, or `None` for the whole mesh.
    pub part: Option<u32>,
    /// A range of [`ViewDraws::order`].
    pub objects: Range<u32>,
}

impl Packet {
    /// Adds a line to the debug lines already recorded.
    pub fn add_line(&mut self, ends: [Vec3; 2], color: Vec3) {
        self.lines.extend(LineVertex::pair(ends, color));
    }

    /// Deforms objects in a frame that has been recorded. They must be in order of their slots.
    /// Returns the rows of their poses, all of which the caller must write.
    pub fn pose(&mut self, objects: &[PosedObject], rows: usize) -> &mut [Vec4] {
        self.posed.clear();
        self.posed.extend_from_slice(objects);
        self.poses.rewrite(rows)
    }

    /// Moves the instances of all other views to the main one.
    pub(crate) fn merge_instances(&mut self) {
        let ViewDraws { instances: all, shadows, .. } = &mut self.main;
        shadows.iter_mut().for_each(|shadow| all.append(&mut shadow.culled.instances));
        let cameras = self.cameras.iter_mut().map(|(_, culled)| culled);
        for ViewDraws { instances, shadows, .. } in
            cameras.chain(self.extras.iter_mut().map(|it| &mut it.1))
        {
            all.append(instances);
            shadows.iter_mut().for_each(|it| all.append(&mut it.culled.instances));
        }
    }

    /// Every view, those of shadows included.
    pub(crate) fn all_views(&self) -> impl Iterator<Item = &ViewDraws> {
        let cameras = once(&self.main).chain(self.cameras.iter().map(|(_, culled)| culled));
        cameras.chain(self.extras.iter().map(|(_, culled)| culled)).flat_map(|culled| {
            once(culled).chain(culled.shadows.iter().map(|shadow| &shadow.culled))
        })
    }

    /// The bytes that the backend has to read.
    pub(crate) fn bytes(&self) -> usize {
        let filled = |command: &Command| match command {
            Command::Upload(_, bytes) => bytes.len(),
            Command::Paint(_, patch) => size_of_val(&patch.rgba[..]),
            _ => 0,
        };
        self.commands.iter().map(filled).sum::<usize>()
            + size_of_val(&self.commands[..])
            + self.all_views().map(ViewDraws::bytes).sum::<usize>()
            + size_of_val(&self.looks[..])
            + size_of_val(&self.transients[..])
            + size_of_val(&self.lines[..])
            + size_of_val(&self.lights[..])
            + size_of_val(&self.overlays.vertices[..])
            + size_of_val(&self.overlays.indices[..])
    }
}

impl ViewDraws {
    fn bytes(&self) -> usize {
        size_of::<View>()
            + size_of_val(&self.instances[..])
            + size_of_val(&self.order[..])
            + size_of_val(&self.draws[..])
            + size_of_val(&self.blended[..])
            + size_of_val(&self.particles[..])
            + size_of_val(&self.particle_draws[..])
    }

    pub fn draw_calls(&self) -> usize {
        self.draws.len() + self.blended.len() + self.particle_draws.len()
    }
}
