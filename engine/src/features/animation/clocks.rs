//! Ticks every model's playback on the workers, and then acts on what they report, in slot order.

use super::components::{AnimatedModel, Animation};
use super::libraries::{Shelf, not_among};
use crate::base::{Error, Flag, NutId};
use crate::features::physics::CharacterNut;
use crate::world::{Snapshot, World};
use glam::Quat;
use scurry_animation::{NameKind, Notice, RootJoint, Tick, Travel};
use serde::{Deserialize, Serialize};
use std::mem::take;
use std::time::Duration;

/// About what one model's tick takes.
const TICK: Duration = Duration::from_nanos(60);

/// A message to a model and to its parent: what it plays has passed one of its events.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The event's name.
    pub name: String,
    /// The model's nut.
    pub model: NutId,
    /// The name of the state or the clip.
    pub animation: String,
    /// The layer that plays it. The base layer's name is empty.
    pub layer: String,
}

/// A message to a model and to its parent: a motion that plays once has reached its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationFinished {
    /// The model's nut.
    pub model: NutId,
    /// The name of the state or the clip.
    pub animation: String,
    /// The layer that plays it. The base layer's name is empty.
    pub layer: String,
}

/// The models that a pass ticks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clock {
    /// Those whose root motion walks a character.
    FixedStep,
    /// All others.
    Frame,
    /// Those with changes that no tick has taken up. No time passes.
    Still,
}

pub(super) struct Outcome {
    slot: u32,
    what: What,
}

enum What {
    Notice(Notice),
    Error(Box<Error>),
    Travel(Travel),
}

impl Snapshot {
    /// The character that a model's root motion walks.
    #[inline]
    pub(super) fn walker_of(&self, slot: u32, animation: &Animation) -> Option<u32> {
        if animation.root_motion.is_empty() || self.is_host() {
            return None;
        }
        self.character_of(slot)
    }

    /// The model's own nut or its parent, if that is a character.
    pub(super) fn character_of(&self, slot: u32) -> Option<u32> {
        self.tree
            .lineage(slot)
            .take(2)
            .find(|&it| self.components.of::<CharacterNut>().contains(it))
    }

    /// The seconds by which a pass ticks a model, unless it leaves that model alone.
    #[inline]
    fn tick_of(
        &self,
        clock: Clock,
        slot: u32,
        model: &AnimatedModel,
        animation: &Animation,
    ) -> Option<f32> {
        let is_due = match clock {
            Clock::Still => !model.playback.is_settled(&animation.animation),
            _ => self.walker_of(slot, animation).is_some() == (clock == Clock::FixedStep),
        };
        (is_due && self.tree.has(slot, Flag::Live)).then(|| match clock {
            Clock::Still => 0.0,
            _ if !model.limbs.is_empty() => 0.0,
            // An editor's world runs no hooks, and plays its models as a preview.
            _ if self.is_running(slot) || self.is_host() => self.time.dt(),
            _ => 0.0,
        })
    }
}

impl World {
    /// Returns whether any model was due.
    pub(super) fn advance_models(&mut self, clock: Clock) -> bool {
        let shelf = Shelf::new(self);
        let is_due =
            |(slot, model)| self.tick_of(clock, slot, model, shelf.animation(slot)).is_some();
        if !self.animated_models().iter().any(is_due) {
            return false;
        }
        let mut outcomes = take(&mut self.animating_mut().outcomes);
        let mut models = take(self.snapshot.components.builtin_mut::<AnimatedModel>());
        let (world, work) = (&self.snapshot, TICK * models.len() as u32);
        models.with_pages(0, |pages| {
            outcomes.resize_with(pages.len(), Vec::new);
            world.services.jobs.for_each_pair(
                (pages, 1),
                (&mut outcomes, 1),
                work,
                |number, page, out| {
                    let (mut shelf, mut notices) = (Shelf::new(world), Vec::new());
                    for (slot, model) in page[0].iter_mut(number) {
                        let Some(dt) = world.tick_of(clock, slot, model, shelf.animation(slot))
                        else {
                            continue;
                        };
                        tick(&mut shelf, slot, model, dt, &mut notices, |what| {
                            out[0].push(Outcome { slot, what })
                        });
                    }
                    if !out[0].is_sorted_by_key(|outcome| outcome.slot) {
                        out[0].sort_by_key(|outcome| outcome.slot);
                    }
                },
            );
        });
        *self.snapshot.components.builtin_mut() = models;
        outcomes.iter_mut().flat_map(|list| list.drain(..)).for_each(|it| self.act_on(it));
        self.animating_mut().outcomes = outcomes;
        true
    }

    fn act_on(&mut self, Outcome { slot, what }: Outcome) {
        let model = self.tree.id(slot);
        match what {
            What::Error(error) => self.report_of(model, *error),
            _ if self.is_host() => {}
            What::Travel(travel) => self.travel(model, travel),
            What::Notice(Notice::Event { name, animation, layer }) => {
                let (name, animation, layer) = (name.into(), animation.into(), layer.into());
                self.announce(model, AnimationEvent { name, model, animation, layer });
            }
            What::Notice(Notice::Finished { animation, layer }) => {
                let (animation, layer) = (animation.into(), layer.into());
                self.announce(model, AnimationFinished { model, animation, layer });
            }
            What::Notice(Notice::Unknown(_)) => unreachable!("`tick` makes it an error"),
        }
    }

    /// Walks a model's character as far as its root has come, or with none, moves the model itself.
    fn travel(&mut self, model: NutId, Travel { offset, yaw }: Travel) {
        let offset = self.at(model.slot).global_matrix().transform_vector3(offset);
        let walker = self.walker_of(model.slot, Shelf::new(self).animation(model.slot));
        let mover = self.tree.id(walker.unwrap_or(model.slot));
        if walker.is_some() {
            let velocity = offset / self.time.dt();
            self.change_component(mover, |character: &mut CharacterNut| {
                character.stride = velocity
            });
        } else if offset != glam::Vec3::ZERO {
            self.set_global_position(mover, self.at(mover.slot).global_position() + offset);
        }
        if yaw != 0.0 {
            self.set_global_rotation(
                mover,
                Quat::from_rotation_y(yaw) * self.at(mover.slot).global_rotation(),
            );
        }
    }
}

#[inline]
fn tick(
    shelf: &mut Shelf<'_>,
    slot: u32,
    model: &mut AnimatedModel,
    dt: f32,
    notices: &mut Vec<Notice>,
    mut tell: impl FnMut(What),
) {
    let animation @ Animation { root_motion, root_turning, .. } = shelf.animation(slot);
    let Some(library) = shelf.library(model, animation) else { return };
    let mut root = None;
    if !root_motion.is_empty() {
        root = RootJoint::new(library.rig().skeleton(), root_motion, *root_turning);
        notices.extend(library.require(NameKind::Bone, root_motion).err().map(Notice::Unknown));
    }
    let speed = Some(animation.animation_speed).filter(|it| it.is_finite()).unwrap_or(0.0);
    model.playback.follow(&animation.animation);
    let travel = model.playback.advance(Tick { library, dt, speed, root: root.as_ref() }, notices);
    if root.is_some() && dt > 0.0 {
        tell(What::Travel(travel));
    }
    for notice in notices.drain(..) {
        tell(match notice {
            Notice::Unknown(unknown) => {
                let names = model.playback.names(library, unknown.kind);
                What::Error(not_among(&names, &unknown).into())
            }
            notice => What::Notice(notice),
        });
    }
}
