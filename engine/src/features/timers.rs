//! Timers: messages that a nut gets later, once or again and again.
//!
//! A timer is plain data in a component of its nut. So it is hashed, saved and rolled back, waits
//! while its nut is paused or detached, and ends with it.

use crate::base::{Error, ErrorKind, NutId, StateHasher};
use crate::world::{
    Component, Context, Edit, Feature, HookPass, Reach, Snapshot, Stage, StoredMessage, ToNut,
    World, command,
};
use serde::{Deserialize, Serialize};
use std::mem::take;

/// The shortest period, which bounds the messages of one long frame.
const MIN_PERIOD: f32 = 1e-3;

/// Frame times are rounded, so a timer that is short by less than this is due.
pub(super) const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Timers {
    all: Vec<Timer>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Timer {
    message: StoredMessage,
    remaining: f64,
    period: Option<f32>,
    /// The first frame whose time counts, and 0 once it has been looked at.
    first_frame: u64,
}

/// The feature that runs timers. They are all in components.
pub(crate) struct Timing;

impl Timers {
    /// The component's name. Only a saved game has it, since a message's ids have no paths.
    pub const NAME: &str = "$timers";
}

impl Component for Timers {}

impl Feature for Timing {
    const NAME: &str = "Timers";
    type Checkpoint = ();

    fn new(_: &mut World) -> Self {
        Self
    }

    fn after_hooks(world: &mut World, pass: HookPass<'_>) {
        if let HookPass::Stage(Stage::Update) = pass {
            world.each_running::<Timers>(World::advance_timers);
        }
    }

    fn checkpoint(&self, _: &Snapshot) {}

    fn restore(_: &mut World, _: &()) {}

    fn hash(&self, _: &Snapshot, _: &mut StateHasher) {}
}

impl Context<'_> {
    /// Sends this nut a message after some seconds of game time. See [`Edit::after`].
    pub fn after<M: Send + Sync + 'static>(&mut self, seconds: f32, message: M) {
        self.edit(self.id()).after(seconds, message);
    }

    /// Sends this nut a message each time that some seconds have passed. See [`Edit::every`].
    pub fn every<M: Send + Sync + 'static>(&mut self, seconds: f32, message: M) {
        self.edit(self.id()).every(seconds, message);
    }

    /// Ends this nut's timers whose message is an `M` that passes a test.
    pub fn cancel_timers<M: 'static>(&mut self, test: impl Fn(&M) -> bool + Send + Sync + 'static) {
        self.edit(self.id()).cancel_timers(test);
    }
}

impl<N: ToNut> Edit<'_, N> {
    /// Sends it a message after some seconds of game time, which stands still while the nut is
    /// paused. The type must be named in [`App::message`](crate::App::message), so that it can be saved.
    pub fn after<M: Send + Sync + 'static>(self, seconds: f32, message: M) -> Self {
        self.start_timer(seconds, None, message)
    }

    /// As [`after`](Self::after), again and again. It does not drift, so a frame that is longer
    /// than the period brings several messages.
    pub fn every<M: Send + Sync + 'static>(self, seconds: f32, message: M) -> Self {
        self.start_timer(seconds, Some(seconds), message)
    }

    /// Ends its timers whose message is an `M` that passes a test.
    pub fn cancel_timers<M: 'static>(
        self,
        test: impl Fn(&M) -> bool + Send + Sync + 'static,
    ) -> Self {
        let cancel = move |world: &mut World, nut| {
            let mut timers = world.take_timers(nut);
            timers.retain(|timer| !world.is_stored(&timer.message, &test));
            world.put_timers(nut, timers);
        };
        self.run_within(Reach::NoValues, command(cancel))
    }

    fn start_timer<M: Send + Sync + 'static>(
        self,
        seconds: f32,
        period: Option<f32>,
        message: M,
    ) -> Self {
        let start = move |world: &mut World, nut| {
            let message = match seconds.is_finite() && period.is_none_or(|it| it >= MIN_PERIOD) {
                true => world.store_message(&message),
                false => {
                    let cause = "its seconds must be finite, and at least 0.001 if it repeats";
                    Err(Error::new(ErrorKind::BadRequest, &[&"a timer", &cause]))
                }
            };
            let Ok(message) = message.map_err(|error| world.report_of(nut, error)) else { return };
            let mut timers = world.take_timers(nut);
            timers.push(Timer {
                message,
                remaining: seconds.into(),
                period,
                first_frame: world.next_whole_frame(),
            });
            world.put_timers(nut, timers);
        };
        self.run_within(Reach::NoValues, command(start))
    }
}

impl World {
    fn advance_timers(&mut self, nut: NutId) {
        let mut timers = self.take_timers(nut);
        timers.retain_mut(|Timer { message, remaining, period, first_frame }| {
            if take(first_frame) == self.time.frame().wrapping_add(1) {
                return true;
            }
            *remaining -= f64::from(self.time.dt());
            while *remaining <= TOLERANCE {
                let sent =
                    self.send_stored(nut, message).map_err(|error| self.report_of(nut, error));
                let (Some(period), Ok(())) = (*period, sent) else { return false };
                *remaining = remaining.max(-1e3) + f64::from(period.max(MIN_PERIOD));
            }
            true
        });
        self.put_timers(nut, timers);
    }

    fn take_timers(&mut self, nut: NutId) -> Vec<Timer> {
        let timers = self.snapshot.components.builtin_mut::<Timers>().get_mut(nut.slot);
        timers.map(|timers| take(&mut timers.all)).unwrap_or_default()
    }

    fn put_timers(&mut self, nut: NutId, all: Vec<Timer>) {
        let store = self.snapshot.components.builtin_mut();
        if all.is_empty() { store.remove(nut.slot) } else { store.insert(nut.slot, Timers { all }) }
    }
}
