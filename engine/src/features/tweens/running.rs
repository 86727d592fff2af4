//! A tween under way: a *track* for each property of each step, on one clock.

use super::Ease;
use super::target::Target;
use super::tween::{MIN_ROUND, Step, Tween, TweenValue};
use crate::base::{Error, ErrorKind, NutId};
use crate::features::timers::TOLERANCE;
use crate::world::World;
use glam::Vec4;
use scurry_assets::json::same_name;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Running {
    pub name: SmolStr,
    tracks: Vec<Track>,
    /// The seconds of one round, and those that have passed of this one.
    length: f32,
    elapsed: f64,
    /// With this one. `None` for a loop.
    rounds: Option<u32>,
    /// The first frame whose time counts, and 0 once it has been looked at.
    first_frame: u64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Track {
    property: SmolStr,
    target: Target,
    start: f32,
    seconds: f32,
    ease: Ease,
    /// The value at its end, or the amount that it adds.
    goal: Vec4,
    is_relative: bool,
    /// The value at its start, once that is known.
    from: Option<Vec4>,
    /// Whether each round goes on from where the property is by then.
    accumulates: bool,
    /// If it accumulates: what the property held after its last write.
    written: Option<Vec4>,
    is_done: bool,
}

impl Running {
    pub fn new(world: &World, nut: NutId, tween: Tween) -> Result<Self, Error> {
        tween.check().map_err(|cause| Error::new(ErrorKind::BadRequest, &[&"a tween", &cause]))?;
        let (mut tracks, mut start, mut length) = (Vec::new(), 0.0_f32, 0.0_f32);
        for Step { to, by, from, seconds, ease, together } in &tween.steps {
            start = if *together { start } else { length };
            length = length.max(start + seconds);
            let goals = to.iter().map(|it| (it, false)).chain(by.iter().map(|it| (it, true)));
            for ((property, goal), is_relative) in goals {
                let read = |value: &TweenValue| {
                    let vector = value.vector().unwrap_or_default();
                    Target::of(world, nut, property, value.len()).map(|target| (vector, target))
                };
                let ((goal, target), from) =
                    (read(goal)?, from.get(property).map(read).transpose()?);
                tracks.push(Track {
                    property: property.clone(),
                    target,
                    start,
                    seconds: *seconds,
                    ease: *ease,
                    goal,
                    is_relative,
                    from: from.map(|(vector, _)| vector),
                    accumulates: is_relative && from.is_none(),
                    written: None,
                    is_done: false,
                });
            }
        }
        let rounds = (!tween.is_looping).then(|| tween.times.unwrap_or(1));
        Ok(Self {
            name: tween.name,
            tracks,
            length,
            elapsed: 0.0,
            rounds,
            first_frame: world.next_whole_frame(),
        })
    }

    /// Leaves a newer tween's properties to that one. Returns whether anything of this one is left.
    pub fn give_way_to(&mut self, newer: &Self) -> bool {
        let had_tracks = !self.tracks.is_empty();
        self.tracks
            .retain(|old| !newer.tracks.iter().any(|new| same_name(&new.property, &old.property)));
        (self.name.is_empty() || self.name != newer.name) && had_tracks != self.tracks.is_empty()
    }

    /// Plays this frame's part of it. Returns whether it has ended.
    pub fn advance(&mut self, world: &mut World, nut: NutId) -> Result<bool, Error> {
        if std::mem::take(&mut self.first_frame) != world.time.frame().wrapping_add(1) {
            self.elapsed += f64::from(world.time.dt());
        }
        loop {
            self.tracks.iter_mut().try_for_each(|track| track.advance(world, nut, self.elapsed))?;
            if self.elapsed + TOLERANCE < f64::from(self.length) {
                return Ok(false);
            }
            self.rounds = self.rounds.map(|rounds| rounds.saturating_sub(1));
            if self.rounds == Some(0) {
                return Ok(true);
            }
            self.elapsed = self.elapsed.min(1e3 + f64::from(self.length))
                - f64::from(self.length.max(MIN_ROUND));
            self.tracks.iter_mut().for_each(|track| track.start_again(world, nut));
        }
    }
}

impl Track {
    /// A track that nothing has disturbed goes on from its own end, which angles that are read back
    /// may spell in another way.
    fn start_again(&mut self, world: &World, nut: NutId) {
        self.is_done = false;
        if let Some(written) = self.written.take() {
            let is_undisturbed = self.target.read(world, nut, &self.property) == written;
            self.from =
                self.from.filter(|_| is_undisturbed).map(|it| self.target.plus(it, self.goal));
            self.written = self.from.and(Some(written));
        }
    }

    fn advance(&mut self, world: &mut World, nut: NutId, elapsed: f64) -> Result<(), Error> {
        let (target, passed) = (self.target, elapsed - f64::from(self.start));
        if self.is_done || passed + TOLERANCE < 0.0 {
            return Ok(());
        }
        let read = |world: &World| target.read(world, nut, &self.property);
        let from = self.from.get_or_insert_with(|| read(world));
        // What else has changed the property meanwhile stays on top of the amount.
        if let Some((now, written)) =
            self.written.map(|it| (read(world), it)).filter(|(now, it)| now != it)
        {
            *from = target.plus(*from, target.minus(now, written));
        }
        let from = *from;
        let to = if self.is_relative { target.plus(from, self.goal) } else { self.goal };
        // Compared as the tween's length was added up, so that every track ends with its tween.
        self.is_done = elapsed + TOLERANCE >= f64::from(self.start + self.seconds);
        let share = if self.is_done { 1.0 } else { passed as f32 / self.seconds };
        target.write(world, nut, &self.property, target.between(from, to, self.ease.at(share)))?;
        self.written = self.accumulates.then(|| read(world));
        Ok(())
    }
}
