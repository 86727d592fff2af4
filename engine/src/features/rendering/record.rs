//! Records a frame: gives the render frontend the world's objects, cameras, lights and settings.

use super::batches::Batches;
use super::settings::ResolvedSettings;
use super::transforms::DrawnTransforms;
use super::{MeshNut, PictureTarget, Rendering, cameras, colliders, lights, outlines};
use crate::base::{Error, ErrorKind};
use crate::world::World;
use glam::UVec2;
use scurry_render::{Frontend, Light, Packet, RecordStats, Renderer, View};
use std::sync::Arc;

/// The frames between two sweeps for unused meshes and materials.
const SWEEP_PERIOD: u64 = 16;

#[derive(Default)]
pub(crate) struct SceneRenderer {
    pub frontend: Frontend,
    settings: ResolvedSettings,
    batches: Batches,
    lights: Vec<Light>,
}

impl SceneRenderer {
    /// Builds the pipelines that the world's current settings need.
    pub fn prepare(&mut self, world: &mut World, renderer: &mut Renderer) {
        self.settings.update(world, renderer.is_accelerated(), &mut self.frontend);
        renderer.prepare(Arc::clone(&self.settings.current));
    }

    /// Records the world into a frame packet, for a picture of this size.
    pub fn record(
        &mut self,
        world: &mut World,
        renderer: &Renderer,
        size: UVec2,
        packet: &mut Packet,
    ) -> RecordStats {
        // A streamed camera or light counts as soon as its level is drawn.
        world.unveiled(|world| self.record_live(world, renderer, size, packet))
    }

    fn record_live(
        &mut self,
        world: &mut World,
        renderer: &Renderer,
        size: UVec2,
        packet: &mut Packet,
    ) -> RecordStats {
        self.sync_meshes(world);
        self.settings.update(world, renderer.is_accelerated(), &mut self.frontend);
        let errors = self.frontend.take_errors().into_iter();
        world.report_all(errors.map(|cause| Error::caused_by(ErrorKind::BadShader, cause)));
        lights::gather(world, &mut self.lights);
        if let Some(sun) = &self.settings.sun {
            lights::aim_sun(&mut self.lights, sun, world.time.elapsed());
        }
        (packet.time, packet.dt) = (world.time.elapsed() as f32, world.time.real_dt());
        let view =
            cameras::gather(world, world.services.options.background_color, &mut self.frontend);
        if let Some(PictureTarget { texture, size, .. }) = &world.render_service().picture_target {
            self.frontend.redirect_main_view(&View { size: (*size).into(), ..view }, texture);
        }
        let view = View { size: size.into(), ..view };
        let window = world.input().window_size().as_vec2();
        if renderer.wants_colliders() {
            colliders::gather(world, &mut packet.colliders);
        }
        let debug_draw = &world.render_service().immediate.debug_draw;
        self.frontend.record_debug_draw(debug_draw, window, packet);
        if self.settings.current.show_colliders {
            outlines::outline_all(world, packet);
        }
        let transforms = DrawnTransforms(world, world.simulation());
        let stats =
            self.frontend.record(&world.services.jobs, &transforms, &view, &self.lights, packet);
        world.snapshot.tree.forget_moves();
        stats
    }

    /// Replaces the objects of one world by those of another. Their resources stay on the GPU.
    pub fn change_worlds(&mut self, former: &mut World, next: &mut World) {
        let tracker = former.features.of::<Rendering>().meshes;
        let meshes = former.snapshot.components.of_mut();
        meshes.touch_where(|_| true);
        for slot in meshes.changes(tracker).drain(..) {
            self.frontend.set_object(slot, None);
        }
        next.snapshot.components.of_mut::<MeshNut>().touch_where(|_| true);
    }

    fn sync_meshes(&mut self, world: &mut World) {
        scurry_profiling::zone!("follow meshes");
        let Self { frontend, batches, settings, .. } = self;
        let tracker = world.features.of::<Rendering>().meshes;
        let meshes = world.snapshot.components.of_mut();
        let mut changed = std::mem::take(meshes.changes(tracker));
        for slot in changed.drain(..) {
            // A dormant nut gets its batch too, so that its mesh is uploaded before it is shown.
            let mesh = meshes.get(slot).filter(|mesh| mesh.visible);
            let batch = mesh.and_then(|mesh| batches.of(frontend, mesh));
            frontend.set_object(slot, batch);
        }
        *meshes.changes(tracker) = changed;
        for resource in world.render_service_mut().changed_resources.drain(..) {
            batches.refresh(frontend, resource);
            settings.refresh(resource);
        }
        batches.follow_moved_materials(frontend);
        if world.time.frame().is_multiple_of(SWEEP_PERIOD) {
            batches.sweep(frontend);
        }
    }
}
