//! The game's side of an emitter: a clock that counts what it has emitted, and says when it is done.
//!
//! The clock is state like any other, and never looks at a particle. So the game is the same
//! whether or not anything is drawn.

use super::ParticlesNut;
use crate::base::NutId;
use crate::world::{Component, Edit, ToNut, World};
use scurry_render::Emission;
use serde::{Deserialize, Serialize};

/// A message to a [`ParticlesNut`] and to its parent: the emitter has stopped, and its last
/// particle's life is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ParticlesFinished {
    /// The emitter.
    pub emitter: NutId,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct EmitterClock {
    pub emission: Emission,
    /// The seconds of the running cycle that have passed.
    cycle: Option<f32>,
    /// The seconds until no particle can be alive, unless it has finished or never begun.
    remaining: Option<f32>,
    /// It has finished, and is destroyed once the messages about that are in.
    is_doomed: bool,
}

impl Component for EmitterClock {}

impl EmitterClock {
    fn burst(&mut self, count: u64, lifetime: f32) {
        self.emission.burst = self.emission.burst.saturating_add(count);
        self.remaining =
            Some(self.remaining.unwrap_or(0.0).max(if count > 0 { lifetime } else { 0.0 }));
    }

    /// Returns whether a one-shot's cycle has ended.
    fn advance(&mut self, particles: &ParticlesNut, dt: f32) -> bool {
        let &ParticlesNut { emitting, rate, burst, one_shot, lifetime, .. } = particles;
        self.emission.age += f64::from(dt);
        self.remaining = self.remaining.map(|seconds| seconds - dt);
        let before = self.cycle.take();
        if !emitting {
            return false;
        }
        let (duration, passed) = (particles.duration.max(1e-3), before.unwrap_or(0.0));
        let active = if one_shot { dt.min(duration - passed).max(0.0) } else { dt };
        let repeats = if one_shot { 0 } else { ((passed + dt) / duration) as u64 };
        self.burst(
            u64::from(burst).saturating_mul(repeats + u64::from(before.is_none())),
            lifetime,
        );
        if rate > 0.0 {
            self.emission.streamed += f64::from(rate.min(f32::MAX)) * f64::from(active);
            self.remaining = Some(lifetime);
        }
        self.cycle = (!one_shot || passed + dt < duration).then_some((passed + dt) % duration);
        self.cycle.is_none()
    }
}

impl<N: ToNut> Edit<'_, N> {
    /// Has its [`ParticlesNut`] emit this many particles at once, besides those that are alive.
    pub fn emit_particles(self, count: u32) -> Self {
        self.with_world(move |world, nut| {
            let mut lifetime = None;
            world.change_component(nut, |it: &mut ParticlesNut| lifetime = Some(it.lifetime));
            let Some(lifetime) = lifetime else { return };
            let mut clock: EmitterClock = world.at(nut.slot).get().copied().unwrap_or_default();
            clock.burst(count.into(), lifetime);
            clock.is_doomed = false;
            world.put_component(nut, Some(clock));
        })
    }
}

impl World {
    pub(super) fn advance_emitter(&mut self, emitter: NutId) {
        // An earlier emitter may have destroyed this one.
        let Some(nut) = self.nut(emitter) else { return };
        let Some(particles) = nut.get::<ParticlesNut>() else { return };
        let mut clock: EmitterClock = nut.get().copied().unwrap_or_default();
        if std::mem::take(&mut clock.is_doomed) && !particles.emitting {
            return self.destroy(emitter);
        }
        let has_stopped = clock.advance(particles, self.time.dt());
        let has_finished =
            clock.cycle.is_none() && clock.remaining.take_if(|it| *it <= 0.0).is_some();
        clock.is_doomed = has_finished && particles.destroy_when_finished;
        if let Some(clocks) = self.snapshot.components.store_mut() {
            clocks.insert(emitter.slot, clock);
        }
        if has_stopped {
            self.change_component(emitter, |it: &mut ParticlesNut| it.emitting = false);
        }
        if has_finished {
            self.announce(emitter, ParticlesFinished { emitter });
        }
    }
}
