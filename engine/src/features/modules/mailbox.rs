//! Carries requests from modules to the other services, and the answers back.
//!
//! A module calls from any thread at any time, while each service has its own rules for threads. So
//! a call only touches the module's mailbox, and the frame serves every mailbox at its end.

use super::Modules;
use crate::base::WindowChange;
use crate::features::physics::Filter;
use crate::world::{Snapshot, World};
use glam::Vec3;
use parking_lot::Mutex;
use scurry_jobs::JobPool;
use scurry_module::{self as abi, Event, Failure, Outcome, Pose, Ray, RayHit, Size, View};
use std::mem::{replace, take};
use std::sync::{Arc, OnceLock, Weak};

/// The most rays, points, sounds or events that wait in one mailbox.
const CAPACITY: usize = 1 << 16;

/// The engine, as its modules' hosts reach it. It exists before the engine does.
#[derive(Default)]
pub(crate) struct EngineLink {
    /// The job pool, which starts only after plugins have been loaded.
    pub workers: OnceLock<Weak<JobPool>>,
    mailboxes: Mutex<Vec<Arc<Mutex<Mailbox>>>>,
    /// The sounds that modules have asked for in the last frame.
    sounds: Mutex<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Mailbox {
    pub rays: Vec<Ray>,
    pub filter: abi::Filter,
    /// Each line's ends and its colour.
    pub lines: Vec<[Vec3; 3]>,
    pub sounds: Vec<String>,
    pub title: Option<String>,
    pub input: Vec<Event>,
    pub view: Option<View>,
    pub hits: Vec<RayHit>,
    spare_hits: Vec<RayHit>,
}

/// Adds requests to a list of a mailbox, unless it would overflow.
pub(super) fn post<T>(list: &mut Vec<T>, new: impl ExactSizeIterator<Item = T>) -> Outcome {
    if list.len() + new.len() > CAPACITY {
        return Err(Failure::new(format!("a frame takes at most {CAPACITY} such requests")));
    }
    list.extend(new);
    Ok(())
}

impl EngineLink {
    pub(super) fn new_mailbox(&self) -> Arc<Mutex<Mailbox>> {
        let mailbox = Arc::default();
        self.mailboxes.lock().push(Arc::clone(&mailbox));
        mailbox
    }
}

impl Modules {
    /// Takes the input that modules have sent.
    pub fn take_input(&self) -> Vec<Event> {
        self.link.mailboxes.lock().iter().flat_map(|it| take(&mut it.lock().input)).collect()
    }
}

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
    /// Takes the paths of the sounds that modules have asked for, for a plugin that plays sound.
    pub fn take_module_sounds(&mut self) -> Vec<String> {
        take(&mut self.modules().link.sounds.lock())
    }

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
