//! Carries requests from modules to the other services, and the answers back.
//!
//! A module calls from any thread at any time, while each service has its own rules for threads. So
//! a call only touches the module's mailbox, and the frame serves every mailbox at its end.

use super::Modules;
use crate::world::World;
use glam::Vec3;
use parking_lot::Mutex;
use scurry_jobs::JobPool;
use scurry_module::{self as abi, Event, Failure, Outcome, Ray, RayHit, View};
use std::mem::take;
use std::sync::{Arc, OnceLock, Weak};

/// The most rays, points, sounds or events that wait in one mailbox.
const CAPACITY: usize = 1 << 16;

/// The engine, as its modules' hosts reach it. It exists before the engine does.
#[derive(Default)]
pub(crate) struct EngineLink {
    /// The job pool, which starts only after plugins have been loaded.
    pub workers: OnceLock<Weak<JobPool>>,
    pub mailboxes: Mutex<Vec<Arc<Mutex<Mailbox>>>>,
    /// The sounds that modules have asked for in the last frame.
    pub sounds: Mutex<Vec<String>>,
}

#[derive(Default)]
pub(crate) struct Mailbox {
    /// Whether the module takes part in a frame that is played again, as physics and plugins do.
    simulates: bool,
    /// Such a frame has made its requests already, so the module's are ignored during one.
    pub is_muted: bool,
    pub rays: Vec<Ray>,
    pub filter: abi::Filter,
    /// Each line's ends and its colour.
    pub lines: Vec<[Vec3; 3]>,
    pub sounds: Vec<String>,
    pub title: Option<String>,
    pub input: Vec<Event>,
    pub view: Option<View>,
    pub hits: Vec<RayHit>,
    pub spare_hits: Vec<RayHit>,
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
    pub(super) fn new_mailbox(&self, simulates: bool) -> Arc<Mutex<Mailbox>> {
        let mailbox = Arc::new(Mutex::new(Mailbox { simulates, ..Mailbox::default() }));
        self.mailboxes.lock().push(Arc::clone(&mailbox));
        mailbox
    }

    pub fn set_resimulating(&self, is_resimulating: bool) {
        for mailbox in self.mailboxes.lock().iter() {
            let mailbox = &mut *mailbox.lock();
            mailbox.is_muted = mailbox.simulates && is_resimulating;
        }
    }
}

impl Modules {
    /// Takes the input that modules have sent.
    pub fn take_input(&self) -> Vec<Event> {
        self.link.mailboxes.lock().iter().flat_map(|it| take(&mut it.lock().input)).collect()
    }
}

impl World {
    /// Takes the paths of the sounds that modules have asked for, for a plugin that plays sound.
    /// A frame that is played again leaves them for the next that is heard.
    pub fn take_module_sounds(&mut self) -> Vec<String> {
        if self.is_resimulating() {
            return Vec::new();
        }
        take(&mut self.modules().link.sounds.lock())
    }
}
