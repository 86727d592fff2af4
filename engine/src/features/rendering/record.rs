//! Records a frame: gives the render frontend the world's objects, cameras, lights and settings.

use super::batches::Batches;
use super::settings::ResolvedSettings;
use super::transforms::DrawnTransforms;
use super::{MeshNut, PictureTarget, Rendering, cameras, colliders, lights, outlines, particles};
use crate::base::{Error, ErrorKind};
use crate::features::animation::DrawnPoses;
use crate::features::interpolation::Interpolator;
use crate::world::{Snapshot, World};
use glam::UVec2;
use scurry_render::{Frontend, Light, Look, Packet, Pass, RecordStats, Renderer, View};
use std::sync::Arc;

/// The frames between two sweeps for unused meshes and materials.
const SWEEP_PERIOD: u64 = 16;

#[derive(Default)]
pub(crate) struct SceneRenderer {
    pub frontend: Frontend,
    settings: ResolvedSettings,
    batches: Batches,
    poses: DrawnPoses,
    lights: Vec<Light>,
    /// Scratch: the slots whose new style puts them in another batch.
    rebatched: Vec<u32>,
}

impl SceneRenderer {
    /// Builds the pipelines that the world's current settings need.
    pub fn prepare(&mut self, world: &mut World, renderer: &mut Renderer) {
        self.settings.update(world, renderer, &mut self.frontend);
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
        self.sync_styles(world);
        self.sync_meshes(world);
        self.poses.measure(world, &mut self.frontend);
        if std::mem::take(&mut world.snapshot.features.of_mut::<Rendering>().is_replaced) {
            self.frontend.clear_emitters();
        }
        particles::gather(world, world.styles(), &mut self.batches, &mut self.frontend);
        self.settings.update(world, renderer, &mut self.frontend);
        let errors = self.frontend.take_errors().into_iter();
        world.report_all(errors.map(|cause| Error::caused_by(ErrorKind::BadShader, cause)));
        lights::gather(world, &mut self.lights);
        if let Some(sun) = &self.settings.sun {
            lights::aim_sun(&mut self.lights, sun, world.time.elapsed());
        }
        (packet.time, packet.dt) = (world.time.elapsed() as f32, world.time.real_dt());
        let redirect = world.render_service().picture_target.as_ref();
        let drawn_size =
            if redirect.is_some() { size } else { self.settings.scaled(size, renderer) };
        packet.stretched_size = Some(size.into());
        let view =
            cameras::gather(world, redirect.map_or(drawn_size, |it| it.size), &mut self.frontend);
        if let Some(PictureTarget { texture, .. }) = redirect {
            self.frontend.redirect_main_view(&view, texture);
        }
        if let Some((texture, channel)) = world.render_service().channel_target.clone() {
            if self.settings.current.passes.contains(&Pass::Geometry) {
                self.frontend.add_camera(&View { debug_view: Some(channel), ..view }, &texture);
            } else {
                world.report(Error::warning("only the pass \"geometry\" makes a G-buffer"));
            }
        }
        let view = View { size: drawn_size.into(), ..view };
        let window = world.input().window_size().as_vec2();
        if renderer.wants_colliders() {
            colliders::gather(world, &mut packet.colliders);
        }
        let debug_draw = &world.render_service().immediate.debug_draw;
        self.frontend.record_debug_draw(debug_draw, window, packet);
        if self.settings.current.show_colliders {
            outlines::outline_all(world, packet);
        }
        let transforms = DrawnTransforms(world, Interpolator::new(world));
        let mut stats =
            self.frontend.record(&world.services.jobs, &transforms, &view, &self.lights, packet);
        stats.bytes += self.poses.pose(world, &self.frontend, packet);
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
        self.frontend.clear_emitters();
        former.styles().iter().for_each(|(slot, _)| self.frontend.set_look(slot, &Look::PLAIN));
        next.styles().iter().for_each(|(slot, style)| self.frontend.set_look(slot, &style.look));
    }

    fn sync_styles(&mut self, world: &mut World) {
        scurry_profiling::zone!("follow appearances");
        let tracker = world.features.of::<Rendering>().appearances;
        let Some(appearances) = world.snapshot.components.store_mut() else { return };
        let mut changed = std::mem::take(appearances.changes(tracker));
        let mut styles = std::mem::take(world.styles_mut());
        styles.update(world, &changed, |slot, former, style| {
            self.frontend.set_look(slot, &style.look);
            self.rebatched.extend((!former.shares_batch_with(style)).then_some(slot));
        });
        *world.styles_mut() = styles;
        changed.clear();
        let components = &mut world.snapshot.components;
        self.rebatched.drain(..).for_each(|slot| components.of_mut::<MeshNut>().touch(slot));
        components
            .store_mut()
            .into_iter()
            .zip([changed])
            .for_each(|(it, list)| *it.changes(tracker) = list);
    }

    fn sync_meshes(&mut self, world: &mut World) {
        scurry_profiling::zone!("follow meshes");
        let Self { frontend, batches, settings, .. } = self;
        let Snapshot { features, components, .. } = &mut world.snapshot;
        let &Rendering { meshes: tracker, ref styles, .. } = features.of();
        let meshes = components.of_mut();
        let mut changed = std::mem::take(meshes.changes(tracker));
        for slot in changed.drain(..) {
            // A dormant nut gets its batch too, so that its mesh is uploaded before it is shown.
            let style = styles.of(slot);
            let batch =
                meshes.get(slot).filter(|nut| nut.visible && !style.is_hidden).and_then(|nut| {
                    let material = style.material.as_ref().or(nut.material.as_ref());
                    Some(batches.of(frontend, nut.mesh.as_ref()?, material))
                });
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
