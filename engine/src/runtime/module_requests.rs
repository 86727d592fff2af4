//! Serves the modules' mailboxes, from the services that they ask for.

use crate::base::WindowChange;
use crate::features::modules::Mailbox;
use crate::features::physics::Filter;
use crate::world::{Snapshot, World};
use scurry_module::{self as abi, Pose, Ray, RayHit, Size, View};
use std::mem::{replace, take};
use std::sync::Arc;

impl Snapshot {
    /// A ray query in the module interface's types.
    pub(crate) fn cast_module_ray(&self, ray: Ray, filter: abi::Filter) -> Option<RayHit> {
        let query = Filter::default().layers(filter.mask).except(filter.except.into());
        let query = if filter.triggers == 0 { query } else { query.with_triggers() };
        let hit = self.cast_ray(ray.origin, ray.direction, ray.length, query)?;
        Some(RayHit { body: hit.nut.id().into(), normal: hit.normal, distance: hit.distance })
    }

    fn module_view(&self) -> View {
        let ([width, height], camera) = (self.input().window_size().into(), self.active_camera());
        let camera =
            camera.map(|it| (it.drawn_position(), it.drawn_rotation())).unwrap_or_default();
        View { camera: Pose::new(camera.0, camera.1), size: Size { width, height } }
    }
}

impl World {
    /// Passes on what modules have asked for. Nothing here changes the world's state.
    pub(crate) fn serve_modules(&mut self) {
        let link = Arc::clone(&self.modules().link);
        link.sounds.lock().clear();
        for mailbox in link.mailboxes.lock().iter() {
            // Not locked while a ray is cast, since a physics module may call its own host.
            let ray_at = |at: usize| {
                let Mailbox { rays, filter, .. } = &*mailbox.lock();
                Some((*rays.get(at)?, *filter))
            };
            let miss = RayHit { body: u64::MAX, ..RayHit::default() };
            let mut hits = take(&mut mailbox.lock().spare_hits);
            hits.clear();
            let rays = (0..).map_while(ray_at);
            hits.extend(
                rays.map(|(ray, filter)| self.cast_module_ray(ray, filter).unwrap_or(miss)),
            );

            let mailbox = &mut *mailbox.lock();
            mailbox.spare_hits = replace(&mut mailbox.hits, hits);
            mailbox.view = Some(self.module_view());
            mailbox.lines.drain(..).for_each(|[from, to, color]| self.draw_line(from, to, color));
            link.sounds.lock().append(&mut mailbox.sounds);
            self.snapshot
                .services
                .window_changes
                .extend(mailbox.title.take().map(WindowChange::Name));
        }
    }
}
