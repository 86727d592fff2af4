//! From the tree to the render frontend: which objects there are, the camera and the lights.

mod batches;
mod cameras;
mod colliders;
mod environment;
mod lights;
mod look;
mod outlines;
mod passes;
mod placements;
mod sketch;
mod targets;

pub use environment::EnvironmentNut;
pub use passes::{PassPlace, RenderPasses, RenderPreset};
pub(crate) use sketch::Easel;
pub use targets::PictureTarget;

use crate::error::{Error, ErrorKind};
use crate::world::World;
use batches::Batches;
use glam::UVec2;
use look::Look;
use placements::Drawn;
use scurry_render::{Frontend, Light, Packet, RecordStats, Renderer, View};
use std::sync::Arc;

/// The frames between two looks for resources that nothing uses.
const SWEEP_PERIOD: u64 = 16;

#[derive(Default)]
pub(crate) struct Drawing {
    pub frontend: Frontend,
    look: Look,
    batches: Batches,
    changed: Vec<u32>,
    lights: Vec<Light>,
}

impl Drawing {
    /// Has a renderer build the pipelines that the world needs as it stands.
    pub fn prepare(&mut self, world: &mut World, renderer: &mut Renderer) {
        self.look.follow(world, renderer.is_accelerated(), &mut self.frontend);
        renderer.prepare(Arc::clone(&self.look.settings));
    }

    /// Describes the world as it stands, for a picture of this size from this renderer.
    pub fn record(
        &mut self,
        world: &mut World,
        renderer: &Renderer,
        size: UVec2,
        packet: &mut Packet,
    ) -> RecordStats {
        self.follow_meshes(world);
        self.look.follow(world, renderer.is_accelerated(), &mut self.frontend);
        for cause in self.frontend.take_errors() {
            world.report(Error::caused_by(ErrorKind::BadShader, cause));
        }
        lights::gather(world, &mut self.lights);
        if let Some(sun) = &self.look.sun {
            lights::aim(&mut self.lights, sun, world.time.elapsed());
        }
        (packet.time, packet.dt) = (world.time.elapsed() as f32, world.time.real_dt());
        let view = cameras::gather(world, world.options.background_color, &mut self.frontend);
        if let Some(PictureTarget { texture, size, .. }) = &world.picture_target {
            self.frontend.divert(&View { size: (*size).into(), ..view }, texture);
        }
        let view = View { size: size.into(), ..view };
        let window = world.input().window_size().as_vec2();
        if renderer.wants_colliders() {
            colliders::gather(world, &mut packet.colliders);
        }
        self.frontend.record_sketch(&world.easel.sketch, window, packet);
        if self.look.settings.show_colliders {
            outlines::outline_all(world, packet);
        }
        let stats = self.frontend.record(&world.jobs, &Drawn(world), &view, &self.lights, packet);
        world.snapshot.tree.forget_moves();
        stats
    }

    /// Forgets the objects of one world, and takes up those of another. Their resources stay on the
    /// device.
    pub fn change_worlds(&mut self, former: &mut World, next: &mut World) {
        former.snapshot.components.meshes.touch_where(|_| true);
        former.snapshot.components.meshes.take_changed(&mut self.changed);
        for slot in self.changed.drain(..) {
            self.frontend.set_object(slot, None);
        }
        next.snapshot.components.meshes.touch_where(|_| true);
    }

    fn follow_meshes(&mut self, world: &mut World) {
        scurry_profiling::zone!("follow meshes");
        let Self { frontend, batches, changed, look, .. } = self;
        world.snapshot.components.meshes.take_changed(changed);
        for slot in changed.drain(..) {
            // A dormant nut gets its batch too, so that its mesh is uploaded before it is shown.
            let mesh = world.components.meshes.get(slot).filter(|mesh| mesh.visible);
            let batch = mesh.and_then(|mesh| batches.of(frontend, mesh));
            frontend.set_object(slot, batch);
        }
        for resource in world.edited.drain(..) {
            batches.refresh(frontend, resource);
            look.refresh(resource);
        }
        if world.time.frame().is_multiple_of(SWEEP_PERIOD) {
            batches.sweep(frontend);
        }
    }
}
