//! The frontend: tracks the objects to draw, and records each frame into a packet.
//!
//! The frontend owns no transforms and no device. `record` spreads its work over the frame workers,
//! and no result depends on their number.

mod bits;
mod catalog;
mod frustum;
mod images;
mod leaf;
mod objects;
mod outbox;
mod page;
mod programs;
mod shadows;
mod sieve;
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
use self::page::Cull;
use self::shadows::Planner;
use self::sort::{Seen, Sorter};
use crate::channel::Channel;
use crate::overlay::{Brush, Picture};
use crate::packet::Sight;
use crate::program::Role;
use crate::resource::TextureId;
use crate::scratch::Scratch;
use crate::{
    BatchId, Light, MaterialId, MeshId, MeshSource, OverlayVertex, OwnPass, PAGE, Packet, Pass,
    PlacedPage, Placements, Settings, Sketch, View,
};

/// The frames in a period. An object that stays still for a whole period may enter the spatial
/// index.
const PERIOD: u64 = 4;

/// The objects, meshes and materials of a world. Changes to a handle that was removed are ignored.
#[derive(Default)]
pub struct Frontend {
    catalog: Catalog,
    objects: Objects,
    seen: Scratch<Seen>,
    sorter: Sorter,
    planner: Planner,
    /// The render-to-texture cameras of the next frame.
    cameras: Vec<(TextureId, View)>,
    is_diverted: bool,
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

    /// Sends the new value of the texture or shader with this [identity](scurry_assets::identity), if it is
    /// in use.
    pub fn refresh(&mut self, resource: usize) {
        self.catalog.refresh(resource);
    }

    /// Removes the textures, canvases and shaders that have no other owner.
    pub fn sweep(&mut self) {
        self.catalog.images.sweep(&mut self.catalog.outbox);
        self.catalog.programs.sweep();
    }

    /// A pass that runs the shader's last valid version, or `None` if it was never valid.
    pub fn own_pass(&mut self, name: &str, shader: &Handle<Shader>) -> Option<Pass> {
        let program = self.catalog.programs.get(shader, Role::Pass)?;
        Some(Pass::Own(OwnPass { name: name.into(), program }))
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
        self.catalog.outbox.set_budget(bytes);
    }

    /// The bytes still queued for upload.
    #[cfg(test)]
    pub(crate) fn pending_upload_bytes(&self) -> usize {
        self.catalog.outbox.unsent()
    }

    /// Makes the next packet hold everything that an empty backend needs, ignoring the upload
    /// budget. Call it whenever packets start going to another backend.
    pub fn resend_all(&mut self) {
        self.catalog.resend_all();
        self.objects.make_stale();
    }

    /// Copies overlays and debug lines into `packet`. Call it before [`record`](Self::record).
    pub fn record_sketch(&mut self, sketch: &Sketch, window_size: Vec2, packet: &mut Packet) {
        let Catalog { images, outbox, .. } = &mut self.catalog;
        let (from, to) = (&sketch.overlays, &mut packet.overlays);
        let share = |pixels| pixels / window_size;
        packet.lines.clone_from(&sketch.lines);
        to.clear();
        to.indices.extend_from_slice(&from.indices);
        to.vertices.extend(
            from.vertices
                .iter()
                .map(|&vertex| OverlayVertex { position: share(vertex.position), ..vertex }),
        );
        for (Brush { image, sampling, clip }, indices) in &from.draws {
            let image = image.as_ref().map(|image| match image {
                Picture::Canvas(canvas) => images.canvas(canvas, outbox),
                Picture::Texture(texture) => images.texture(texture, outbox),
            });
            let brush = Brush { image, sampling: *sampling, clip: clip.map(share) };
            to.draws.push((brush, indices.clone()));
        }
    }

    /// Adds a view that the next frame draws into a texture, at the texture's size.
    pub fn add_camera(&mut self, view: &View, target: &Handle<Texture>) {
        let id = self.catalog.images.texture(target, &mut self.catalog.outbox);
        self.cameras.push((id, View { size: target.get().size(), ..*view }));
    }

    /// Makes the next frame draw a view into a texture, at the view's size, instead of drawing the
    /// main view.
    pub fn divert(&mut self, view: &View, target: &Handle<Texture>) {
        let id = self.catalog.images.texture(target, &mut self.catalog.outbox);
        self.cameras.push((id, *view));
        self.is_diverted = true;
    }

    pub(crate) fn texture_id(&self, texture: &Handle<Texture>) -> Option<TextureId> {
        self.catalog.images.find(texture)
    }

    /// Records a frame into `packet`, which must then be submitted.
    ///
    /// An object is visible if its bounding sphere reaches inside all six planes of the view. The
    /// sphere is centred on the object's origin, and has the mesh's radius times the greatest
    /// scale.
    pub fn record(
        &mut self,
        pool: &JobPool,
        placements: &impl Placements,
        view: &View,
        lights: &[Light],
        packet: &mut Packet,
    ) -> RecordStats {
        zone!("record");
        self.frames += 1;
        packet.lights.clear();
        packet.lights.extend_from_slice(lights);
        packet.main.view = view.clamped();
        packet.is_bare = std::mem::take(&mut self.is_diverted);
        if packet.is_bare {
            packet.main.view.position = Vec3::NAN;
        }
        let visible = self.see(pool, placements, Turn::Main, &mut packet.main);
        self.cast_shadows(
            pool,
            placements,
            if packet.is_bare { &[] } else { lights },
            &mut packet.main,
        );
        packet.cameras.clear();
        for at in 0..self.cameras.len() {
            let (target, sight) = packet.cameras.push_with(|| (TextureId(0), Sight::default()));
            (*target, sight.view) = (self.cameras[at].0, self.cameras[at].1.clamped());
            self.see(pool, placements, Turn::Camera, sight);
            self.cast_shadows(pool, placements, lights, sight);
        }
        self.cameras.clear();
        packet.pool_instances();
        self.catalog.flush(&mut packet.commands);

        RecordStats {
            visible,
            draw_calls: packet.sights().map(|it| it.draws.len() + it.blended.len()).sum(),
            uploads: packet.main.instances.len(),
            bytes: packet.bytes(),
        }
    }

    /// Culls and sorts for one view, and returns the number of visible objects.
    fn see(
        &mut self,
        pool: &JobPool,
        placements: &impl Placements,
        turn: Turn,
        sight: &mut Sight,
    ) -> usize {
        let view = sight.view;
        let frustum = Frustum::new(&view);
        let cull = Cull {
            frustum: frustum.as_ref(),
            reaches: self.catalog.reaches(),
            resized: self.catalog.resized(),
            ends_period: self.frames.is_multiple_of(PERIOD),
        };
        match turn {
            Turn::Main => self.objects.cull(pool, placements, &cull),
            Turn::Camera | Turn::Shadow => self.objects.cull_again(pool, placements, &cull),
        }
        self.objects.gather(pool, placements, &mut self.seen, &mut sight.instances);
        let distance: &dyn Fn(u32) -> f32 = &|slot| {
            let (page, index) = (slot as usize / PAGE, slot as usize % PAGE);
            let offset = placements.page(page).origin(index).truncate() - view.position;
            match view.orthographic_height {
                Some(_) => offset.dot(view.rotation * Vec3::Z),
                None => offset.length_squared(),
            }
        };
        let blends = turn != Turn::Shadow;
        self.sorter.sort(&self.seen, &self.catalog, blends.then_some(distance), sight);
        self.seen.len()
    }

    /// Plans and culls a view's shadow maps, if the pass list draws shadows.
    fn cast_shadows(
        &mut self,
        pool: &JobPool,
        placements: &impl Placements,
        lights: &[Light],
        sight: &mut Sight,
    ) {
        sight.shadows.clear();
        if let Some(settings) = &self.catalog.settings
            && settings.passes.writes(Channel::ShadowMaps)
        {
            zone!("shadows");
            self.planner.plan(&sight.view, lights, settings, &mut sight.shadows);
            for shadow in sight.shadows.iter_mut() {
                self.see(pool, placements, Turn::Shadow, &mut shadow.sight);
            }
        }
    }
}

/// The main view is culled first, and that cull also applies the frame's transform changes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Main,
    Camera,
    Shadow,
}
