//! The frontend: tracks the objects to draw, and records each frame into a packet.
//!
//! The frontend owns no transforms and no device. `record` spreads its work over the frame workers,
//! and no result depends on their number.

mod bits;
mod catalog;
mod command_queue;
mod frustum;
mod frustum_batch;
mod images;
mod leaf;
mod objects;
mod page;
mod programs;
mod shadows;
mod sort;
mod tree;

#[cfg(test)]
mod model_tests;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use scurry_assets::{AssetError, Handle, Material, Shader, Texture};
use scurry_jobs::JobPool;
use scurry_profiling::zone;

use self::catalog::Catalog;
use self::frustum::Frustum;
use self::objects::Objects;
use self::page::CullParams;
use self::shadows::ShadowPlanner;
use self::sort::{Sorter, VisibleObject};
use crate::overlay::{OverlayImage, OverlayStyle};
use crate::packet::ViewDraws;
use crate::pass_resource::PassResource;
use crate::program::ShaderRole;
use crate::resource::TextureId;
use crate::scratch::Scratch;
use crate::{
    BatchId, CustomPass, DebugDraw, Light, MaterialId, MeshId, MeshSource, OverlayVertex, PAGE,
    Packet, Pass, Settings, TransformPage, TransformSource, View,
};

/// The frames in a period. An object that is still for a whole period may enter the tree.
const PERIOD: u64 = 4;

/// The objects, meshes and materials of a world. Changes to a handle that was removed are ignored.
#[derive(Default)]
pub struct Frontend {
    catalog: Catalog,
    objects: Objects,
    visible: Scratch<VisibleObject>,
    sorter: Sorter,
    planner: ShadowPlanner,
    /// The render-to-texture cameras of the next frame.
    cameras: Vec<(TextureId, View)>,
    is_redirected: bool,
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
        let id = self.catalog.images.texture(target, &mut self.catalog.queue);
        self.cameras.push((id, View { size: target.get().size(), ..*view }));
    }

    /// Makes the next frame draw `view` into a texture at the view's size, and no main view.
    pub fn redirect_main_view(&mut self, view: &View, target: &Handle<Texture>) {
        let id = self.catalog.images.texture(target, &mut self.catalog.queue);
        self.cameras.push((id, *view));
        self.is_redirected = true;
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
        packet.lights.clear();
        packet.lights.extend_from_slice(lights);
        packet.main.view = view.clamped();
        packet.overlays_only = std::mem::take(&mut self.is_redirected);
        if packet.overlays_only {
            packet.main.view.position = Vec3::NAN;
        }
        let visible = self.cull_view(pool, source, ViewKind::Main, &mut packet.main);
        let main_lights = if packet.overlays_only { &[] } else { lights };
        self.cull_shadows(pool, source, main_lights, &mut packet.main);
        packet.cameras.clear();
        for at in 0..self.cameras.len() {
            let (target, culled) =
                packet.cameras.push_with(|| (TextureId(0), ViewDraws::default()));
            (*target, culled.view) = (self.cameras[at].0, self.cameras[at].1.clamped());
            self.cull_view(pool, source, ViewKind::Camera, culled);
            self.cull_shadows(pool, source, lights, culled);
        }
        self.cameras.clear();
        packet.merge_instances();
        self.catalog.flush(&mut packet.commands);

        RecordStats {
            visible,
            draw_calls: packet.all_views().map(|it| it.draws.len() + it.blended.len()).sum(),
            uploads: packet.main.instances.len(),
            bytes: packet.bytes(),
        }
    }

    /// Culls and sorts for one view, and returns the number of visible objects.
    fn cull_view(
        &mut self,
        pool: &JobPool,
        source: &impl TransformSource,
        kind: ViewKind,
        culled: &mut ViewDraws,
    ) -> usize {
        let view = culled.view;
        let frustum = Frustum::new(&view);
        let cull = CullParams {
            frustum: frustum.as_ref(),
            radii: self.catalog.radii(),
            resized: self.catalog.resized(),
            ends_period: self.frames.is_multiple_of(PERIOD),
        };
        match kind {
            ViewKind::Main => self.objects.cull(pool, source, &cull),
            ViewKind::Camera | ViewKind::Shadow => self.objects.cull_again(pool, source, &cull),
        }
        self.objects.gather(pool, source, &mut self.visible, &mut culled.instances);
        let distance: &dyn Fn(u32) -> f32 = &|slot| {
            let (page, index) = (slot as usize / PAGE, slot as usize % PAGE);
            let offset = source.page(page).origin(index).truncate() - view.position;
            match view.orthographic_height {
                Some(_) => offset.dot(view.rotation * Vec3::Z),
                None => offset.length_squared(),
            }
        };
        let blends = kind != ViewKind::Shadow;
        self.sorter.sort(&self.visible, &self.catalog, blends.then_some(distance), culled);
        self.visible.len()
    }

    /// Plans and culls a view's shadow maps, if the pass list draws shadows.
    fn cull_shadows(
        &mut self,
        pool: &JobPool,
        source: &impl TransformSource,
        lights: &[Light],
        culled: &mut ViewDraws,
    ) {
        culled.shadows.clear();
        if let Some(settings) = &self.catalog.settings
            && settings.passes.writes(PassResource::ShadowMaps)
        {
            zone!("shadows");
            self.planner.plan(&culled.view, lights, settings, &mut culled.shadows);
            for shadow in culled.shadows.iter_mut() {
                self.cull_view(pool, source, ViewKind::Shadow, &mut shadow.culled);
            }
        }
    }
}

/// The main view is culled first, and that cull also applies the frame's transform changes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ViewKind {
    Main,
    Camera,
    Shadow,
}
