//! The whole world, to change at once. One thread at a time holds it: the sync point's.

mod attach;
mod bodies;
mod bulk;
mod contacts;
mod controls;
mod edits;
mod errors;
mod extensions;
mod frame;
mod hash;
mod host;
mod life;
mod loads;
mod nudge;
mod observers;
mod options;
mod properties;
mod resources;
mod scripting;
mod states;
mod step;
mod storms;
mod sync;
mod timings;
mod watchers;

pub(crate) use attach::Attach;
pub use contacts::Contact;
pub(crate) use contacts::ContactWatcher;
pub(crate) use life::Spawn;
pub(crate) use loads::LoadEvent;
pub(crate) use nudge::Nudge;
pub use observers::Changes;
pub(crate) use states::Switch;
pub use timings::Timings;
pub use watchers::Presence;
pub(crate) use watchers::Watcher;

use crate::device::WindowChange;
use crate::drawing::Easel;
use crate::edit::{Edit, Sink};
use crate::error::{ErrorKind, Reporter};
use crate::id::NutId;
use crate::modules::Modules;
use crate::options::Options;
use crate::queue::{Deed, Queue};
use crate::resources::Watch;
use crate::scene::{Errands, Links, Loader, SavedGame, Seat};
use crate::scripts::{Machines, Scripts, Tasks};
use crate::snapshot::Snapshot;
use crate::tree::Flag;
use scurry_jobs::JobPool;
use scurry_module::{AudioRef, Instance};
use scurry_profiling::FrameStats;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// Beyond this, the fixed steps of one frame would take longer than any player waits.
const FASTEST_TIME: f32 = 100.0;

/// The tree with all its scripts, to read and to change at once.
///
/// A hook gets it through [`Context::defer`](crate::Context::defer), and a test or a tool through
/// [`Engine::edit`](crate::Engine::edit). It has every method of a [`Snapshot`]. Bodies, `near` and
/// the hooks that a change triggers follow when the closure has returned.
pub struct World {
    pub(crate) snapshot: Snapshot,
    pub(crate) options: Options,
    pub(crate) jobs: Arc<JobPool>,
    pub(crate) modules: Arc<Modules>,
    pub(crate) reporter: Reporter,
    pub(crate) stats: FrameStats,
    pub(crate) tally: Tally,
    /// Mail that no hook sent: contacts, notices to observers, and what is sent from here.
    pub(crate) outbox: Queue,
    /// The identities of resources that were given a new value since the last picture.
    pub(crate) edited: Vec<usize>,
    pub(crate) easel: Easel,
    /// The state that it has asked for.
    pub(crate) switch: Option<Switch>,
    pub(crate) headless: bool,
    pub(crate) links: Links,
    pub(crate) errands: Errands,
    /// The saved game that has been read, and is to take the place of this one.
    pub(crate) next_game: Option<Box<SavedGame>>,
    /// While that is attached: where its nuts go, the next one's last.
    pub(crate) seats: Vec<Seat>,
    /// What the window has not been told yet.
    pub(crate) window_changes: Vec<WindowChange>,
    scripts: Scripts,
    machines: Machines,
    tasks: Tasks,
    queues: sync::Queues,
    storms: storms::Storms,
    life: life::Life,
    observers: observers::Observers,
    watchers: watchers::Watchers,
    arrivals: Vec<extensions::Arrival>,
    simulation: bodies::Simulation,
    attachments: VecDeque<attach::Attachment>,
    loads: loads::Loads,
    watch: Option<Watch>,
    quitting: bool,
    /// It has refused this frame's request to close.
    kept_open: bool,
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("snapshot", &self.snapshot)
            .field("nuts", &self.nut_count())
            .finish_non_exhaustive()
    }
}

/// What has happened to queued changes and mail so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub made: u64,
    /// Those whose nut was gone, or was not the sort to take them.
    pub dropped: u64,
}

impl std::ops::Deref for World {
    type Target = Snapshot;

    #[inline(always)]
    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

impl World {
    pub(crate) fn new(
        options: Options,
        loader: Loader,
        tasks: Tasks,
        jobs: Arc<JobPool>,
        modules: Arc<Modules>,
        reporter: Reporter,
    ) -> Self {
        let scripts = Scripts::new(loader.types.kinds.len(), options.chunk_size, jobs.workers());
        let period = Duration::from_secs_f64(options.hot_reload_period);
        Self {
            watchers: watchers::Watchers::new(&loader.types.watchers),
            arrivals: Vec::new(),
            switch: None,
            headless: false,
            links: Links::default(),
            errands: Errands::new(),
            next_game: None,
            seats: Vec::new(),
            watch: options.hot_reload.then(|| Watch::start(loader.assets.clone(), period)),
            snapshot: Snapshot::new(&options, loader, modules.physics(options.gravity)),
            modules,
            options,
            jobs,
            reporter,
            stats: FrameStats::default(),
            tally: Tally::default(),
            outbox: Queue::default(),
            edited: Vec::new(),
            easel: Easel::default(),
            scripts,
            machines: Machines::default(),
            tasks,
            queues: Default::default(),
            storms: Default::default(),
            life: Default::default(),
            observers: Default::default(),
            simulation: Default::default(),
            attachments: VecDeque::new(),
            loads: Default::default(),
            quitting: false,
            kept_open: false,
            window_changes: Vec::new(),
        }
    }

    /// Changes a nut at once. If it is gone, nothing happens.
    pub fn edit(&mut self, nut: NutId) -> Edit<'_> {
        Edit { nut, sink: Sink::Now(self) }
    }

    /// Pauses the game, or lets it go on. In a pause there are no fixed steps, and only tasks and
    /// nuts that [keep running](Edit::set_keep_running) get `update` and `late_update`.
    pub fn set_paused(&mut self, paused: bool) {
        self.snapshot.time.paused = paused;
    }

    /// Sets how fast game time runs from the next frame on, from 0 to 100 times real time.
    pub fn set_time_scale(&mut self, scale: f32) {
        if scale.is_finite() {
            self.snapshot.time.scale = scale.clamp(0.0, FASTEST_TIME);
        } else {
            self.refuse(NutId::ROOT, ErrorKind::NotFinite, &[&"time scale"]);
        }
    }

    /// Hides the mouse and holds it in the window, or lets it go.
    pub fn set_mouse_locked(&mut self, locked: bool) {
        self.snapshot.mouse_locked = locked;
    }

    /// Ends the game after this frame. Saves are finished, loads are cancelled, and scripts are
    /// dropped without a `destroyed` hook.
    ///
    /// Under a [host](crate::App::host), it goes back to that.
    pub fn quit(&mut self) {
        match self.host.clone().filter(|_| !self.is_host()) {
            Some(host) => self.switch_state(&host),
            None => self.quitting = true,
        }
    }

    /// Whether the run has no window. A service then leaves its device alone. The game itself must
    /// not depend on this, or a recording would not replay.
    pub fn is_headless(&self) -> bool {
        self.headless
    }

    /// Makes the audio module that `"Modules"` names, for a plugin that plays sound. There is none if
    /// no library is named, or if it cannot be used, which is reported.
    #[doc(hidden)]
    pub fn audio_module(&mut self) -> Option<Instance<AudioRef<'static>>> {
        let module = self.modules.audio();
        self.report_module_faults();
        module
    }

    pub(crate) fn report_module_faults(&mut self) {
        self.modules.take_faults().into_iter().for_each(|fault| self.reporter.report(fault));
    }

    pub(crate) fn is_quitting(&self) -> bool {
        self.quitting
    }

    pub(crate) fn run_now(&mut self, target: NutId, deed: impl Deed) -> NutId {
        if self.tree.exists(target) {
            return deed.run(self, target, &[]);
        }
        self.tally.dropped += 1;
        NutId::NONE
    }

    /// Keeps all further hooks from a nut whose code has panicked.
    #[cold]
    pub(crate) fn disable(&mut self, nut: NutId, message: &str) {
        if nut == NutId::ROOT {
            return self.refuse(nut, ErrorKind::ChangePanicked, &[&message]);
        }
        if self.tree.id(nut.slot) == nut {
            self.snapshot.tree.set(nut.slot, Flag::Active, false);
            self.snapshot.tree.set(nut.slot, Flag::Disabled, true);
        }
        self.refuse(nut, ErrorKind::HookPanicked, &[&message]);
    }
}
