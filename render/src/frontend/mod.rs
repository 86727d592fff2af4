//! The frontend: tracks the objects to draw, and records each frame into a packet.
//!
//! The frontend owns no transforms and no device. `record` spreads its work over the frame workers,
//! and no result depends on their number.

mod bits;
mod catalog;
mod centers;
mod command_queue;
mod emitters;
mod frustum;
mod frustum_batch;
mod images;
mod leaf;
mod looks;
mod objects;
mod page;
mod poses;
mod programs;
mod shadows;
mod sort;
mod tree;
mod views;

#[cfg(test)]
mod model_tests;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use scurry_assets::{AssetError, Handle, Material, Shader, Texture};
use scurry_jobs::JobPool;
use scurry_profiling::zone;

pub use self::bits::ones;
use self::catalog::Catalog;
use self::emitters::Emitters;
use self::looks::Looks;
use self::objects::Objects;
use self::poses::Poses;
use self::shadows::ShadowPlanner;
use self::sort::{Sorter, VisibleObject};
use self::views::{Recording, ViewKind};
use crate::overlay::{OverlayImage, OverlayStyle};
use crate::packet::ViewDraws;
use crate::program::ShaderRole;
use crate::resource::TextureId;
use crate::scratch::Scratch;
use crate::{
    BatchId, CustomPass, DebugDraw, Emitter, Light, Look, MaterialId, MeshId, MeshSource,
    OverlayVertex, Packet, Pass, Placement, Settings, TransformSource, View,
};

/// The objects, meshes and materials of a world. Changes to a handle that was removed are ignored.
#[derive(Default)]
pub struct Frontend {
    catalog: Catalog,
    objects: Objects,
    looks: Looks,
    poses: Poses,
    emitters: Emitters,
    visible: Scratch<VisibleObject>,
    sorter: Sorter,
    planner: ShadowPlanner,
    /// The render-to-texture cameras of the next frame.
    cameras: Vec<(TextureId, View)>,
    is_redirected: bool,
    /// The further views of the next frame's main picture.
    extras: Vec<(Placement, View)>,
    insets_only: bool,
    frames: u64,
}

/// Statistics of a recorded frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RecordStats {
    /// The objects visible in the main view.
    pub visible: usize,
    /// The instanced draws of all views: one for each part of each visible batch, and more for
    /// mirrored objects and for transparent ones that interleave.
    pub draw_calls: usize,
    /// The particles that are alive, seen or not.
    pub particles: usize,
    /// The objects whose transforms were sent.
    pub uploads: usize,
    /// All bytes sent, those of meshes included.
    pub bytes: usize,
}

impl Frontend {
    /// Sets how frames are drawn from the next one on.
    pub fn configure(&mut self, settings: Arc<Settings>) {
        self.catalog.configure(settings);
    }

    /// Adds a mesh. It is drawn once all its bytes are uploaded.
    pub fn add_mesh(&mut self, source: Arc<dyn MeshSource>) -> MeshId {
        self.catalog.add_mesh(source)
    }

    /// Replaces a mesh's geometry. The old geometry is drawn until the upload completes.
    pub fn replace_mesh(&mut self, mesh: MeshId, source: Arc<dyn MeshSource>) {
        self.catalog.replace_mesh(mesh, source);
    }

    /// Removes a mesh that no batch uses.
    pub fn remove_mesh(&mut self, mesh: MeshId) {
        self.catalog.remove_mesh(mesh);
    }

    /// Adds a material, and starts to upload any of its textures that are new.
    pub fn add_material(&mut self, material: &Material) -> MaterialId {
        self.catalog.add_material(material)
    }

    /// Changes a material.
    pub fn replace_material(&mut self, id: MaterialId, material: &Material) {
        self.catalog.replace_material(id, material);
    }

    /// Removes a material that no batch uses.
    pub fn remove_material(&mut self, material: MaterialId) {
        self.catalog.remove_material(material);
    }

    /// Reloads the texture or shader with this [identity](scurry_assets::identity), if in use.
    pub fn refresh(&mut self, resource: usize) {
        self.catalog.refresh(resource);
    }

    /// Removes the textures, canvases and shaders that have no other owner.
    pub fn sweep(&mut self) {
        self.catalog.images.sweep(&mut self.catalog.queue);
        self.catalog.programs.sweep();
    }

    /// A pass that runs the shader's last valid version, or `None` if it was never valid.
    pub fn custom_pass(&mut self, name: &str, shader: &Handle<Shader>) -> Option<Pass> {
        let program = self.catalog.programs.get(shader, ShaderRole::Pass)?;
        Some(Pass::Custom(CustomPass { name: name.into(), program }))
    }

    /// The shader errors found since the last call.
    pub fn take_errors(&mut self) -> Vec<AssetError> {
        std::mem::take(&mut self.catalog.programs.errors)
    }

    /// Adds a batch that draws all of a mesh with one material.
    pub fn add_batch(&mut self, mesh: MeshId, material: MaterialId) -> BatchId {
        self.catalog.add_batch(mesh, material)
    }

    /// Gives a batch a material for each of its mesh's parts, or one for all.
    pub fn set_batch_materials(&mut self, batch: BatchId, materials: &[MaterialId]) {
        self.catalog.set_batch_materials(batch, materials);
    }

    /// Removes a batch that no object uses.
    pub fn remove_batch(&mut self, batch: BatchId) {
        self.catalog.remove_batch(batch);
    }

    /// Sets or clears a slot's batch, and returns the previous one. The object counts as moved.
    #[inline]
    pub fn set_object(&mut self, slot: u32, batch: Option<BatchId>) -> Option<BatchId> {
        self.objects.set(slot, batch)
    }

    /// Sets a slot's look, which outlasts the slot's object.
    #[inline]
    pub fn set_look(&mut self, slot: u32, look: &Look) {
        self.looks.set(slot, look);
    }

    /// Lists the slots that a pose may deform in the next frame, each with a bounding radius that
    /// holds whatever that pose is.
    pub fn expect_poses(&mut self, objects: impl Iterator<Item = (u32, f32)>) {
        self.poses.expect(objects, &self.objects, &mut self.catalog);
    }

    /// For each of the [expected](Self::expect_poses) slots, whether any view of the frame that has
    /// been recorded draws it. Only those need [a pose](Packet::pose).
    pub fn seen_poses(&self) -> &[bool] {
        self.poses.seen()
    }

    /// Describes an emitter for the next frame. One whose `key` a frame goes without is removed,
    /// with its particles.
    pub fn set_emitter(&mut self, key: u64, emitter: &Emitter, texture: Option<&Handle<Texture>>) {
        let Catalog { images, queue, .. } = &mut self.catalog;
        self.emitters.set(key, emitter, texture.map(|it| images.texture(it, queue)));
    }

    /// Removes every emitter, so that its key can name another.
    pub fn clear_emitters(&mut self) {
        self.emitters.clear();
    }

    /// Limits the bytes of meshes and textures that a frame uploads: 8 MiB by default, and at least
    /// 4 bytes. Whatever the budget, a frame uploads to at most 256 resources.
    pub fn set_upload_budget(&mut self, bytes: usize) {
        self.catalog.queue.set_budget(bytes);
    }

    /// The bytes still queued for upload.
    #[cfg(test)]
    pub(crate) fn pending_upload_bytes(&self) -> usize {
        self.catalog.queue.unsent()
    }

    /// Makes the next packet hold everything that an empty backend needs, ignoring the upload
    /// budget. Call it whenever packets start going to another backend.
    pub fn resend_all(&mut self) {
        self.catalog.resend_all();
        self.objects.make_stale();
        self.looks.resend_all();
    }

    /// Copies overlays and debug lines into `packet`. Call it before [`record`](Self::record).
    pub fn record_debug_draw(&mut self, debug: &DebugDraw, window_size: Vec2, packet: &mut Packet) {
        let Catalog { images, queue, .. } = &mut self.catalog;
        let (from, to) = (&debug.overlays, &mut packet.overlays);
        let share = |pixels| pixels / window_size;
        packet.lines.clone_from(&debug.lines);
        to.clear();
        to.indices.extend_from_slice(&from.indices);
        let scaled = |&it: &OverlayVertex| OverlayVertex { position: share(it.position), ..it };
        to.vertices.extend(from.vertices.iter().map(scaled));
        for (OverlayStyle { image, sampling, clip }, indices) in &from.draws {
            let image = image.as_ref().map(|image| match image {
                OverlayImage::Canvas(canvas) => images.canvas(canvas, queue),
                OverlayImage::Texture(texture) => images.texture(texture, queue),
            });
            let style = OverlayStyle { image, sampling: *sampling, clip: clip.map(share) };
            to.draws.push((style, indices.clone()));
        }
    }

    /// Adds a view that the next frame draws into a texture, at the texture's size.
    pub fn add_camera(&mut self, view: &View, target: &Handle<Texture>) {
        let id = self.catalog.render_target(target);
        self.cameras.push((id, View { size: target.get().size(), ..*view }));
    }

    /// Makes the next frame draw `view` into a texture at the view's size, and no main view.
    pub fn redirect_main_view(&mut self, view: &View, target: &Handle<Texture>) {
        let id = self.catalog.render_target(target);
        self.cameras.push((id, *view));
        self.is_redirected = true;
    }

    /// Adds a view to the next frame's main picture. A view in [front](Placement::Front) must have
    /// the size of the one behind it.
    pub fn add_view(&mut self, view: &View, placement: Placement) {
        self.extras.push((placement, *view));
    }

    /// Makes the next frame's main picture black around its insets. A graphics module, which draws
    /// no insets, still gets the main view.
    pub fn show_insets_only(&mut self) {
        self.insets_only = true;
    }

    pub(crate) fn texture_id(&self, texture: &Handle<Texture>) -> Option<TextureId> {
        self.catalog.images.find(texture)
    }

    /// Records a frame into `packet`, which must then be submitted.
    ///
    /// An object is visible if its bounding sphere reaches inside all six planes of the view. The
    /// sphere is centred on the object's origin, with the mesh's radius times the largest scale.
    pub fn record(
        &mut self,
        pool: &JobPool,
        source: &impl TransformSource,
        view: &View,
        lights: &[Light],
        packet: &mut Packet,
    ) -> RecordStats {
        zone!("record");
        self.frames += 1;
        packet.pose(&[], 0);
        packet.lights.clear();
        packet.lights.extend_from_slice(lights);
        packet.main.view = view.clamped();
        packet.overlays_only = std::mem::take(&mut self.is_redirected);
        if packet.overlays_only {
            packet.main.view.position = Vec3::NAN;
        }
        packet.insets_only = std::mem::take(&mut self.insets_only);
        let particles = self.emitters.simulate(pool, &mut packet.transients);
        let Packet { main, cameras, extras, transients, .. } = packet;
        let frame = Recording { pool, source, lights, transients };
        let is_drawn = !packet.overlays_only && !packet.insets_only;
        let kind = if is_drawn { ViewKind::Main } else { ViewKind::Undrawn };
        let visible = self.record_view(&frame, kind, main);
        cameras.clear();
        for at in 0..self.cameras.len() {
            let (target, culled) = cameras.push_with(|| (TextureId(0), ViewDraws::default()));
            (*target, culled.view) = (self.cameras[at].0, self.cameras[at].1.clamped());
            self.record_view(&frame, ViewKind::Further, culled);
        }
        extras.clear();
        for at in 0..self.extras.len() {
            let (placement, culled) = extras.push_with(|| (Placement::Front, ViewDraws::default()));
            (*placement, culled.view) = (self.extras[at].0, self.extras[at].1.clamped());
            self.record_view(&frame, ViewKind::Further, culled);
        }
        self.cameras.clear();
        self.extras.clear();
        packet.merge_instances();
        self.looks.flush(&mut packet.looks);
        self.catalog.flush(&mut packet.commands);

        RecordStats {
            visible,
            draw_calls: packet.all_views().map(ViewDraws::draw_calls).sum(),
            particles,
            uploads: packet.main.instances.len(),
            bytes: packet.bytes(),
        }
    }
}
