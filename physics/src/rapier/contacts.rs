//! Turns Rapier's events about colliders into one start and one end for each pair of bodies.
//!
//! The tracker lists the reported pairs that touch. The list identifies the bodies of a freed
//! collider, and lets the end and the start caused by a collider swap cancel out. Rapier sends
//! events during its step, and the stepping thread then collects the result.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::prelude::{
    ActiveCollisionTypes, Collider, ColliderHandle, ColliderSet, CollisionEvent, ContactPair,
    EventHandler, NarrowPhase, RigidBodySet, SoftBodySet, SoftBodyTearEvent,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::convert;
use crate::Contact;
use crate::saved::Touching;

/// Two colliders, in an order that does not depend on which was named first.
type Pair = [ColliderHandle; 2];

/// One of Rapier's events.
#[derive(Clone, Serialize, Deserialize)]
struct Change {
    contact: Contact,
    pair: Pair,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tracker {
    /// The bodies of each touching pair. Its order decides nothing.
    touching: FxHashMap<Pair, Touching>,
    /// What the next `collect` reports.
    changes: Vec<Change>,
}

/// Rapier sends events from one thread at a time, so the lock is never contended.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Contacts(Mutex<Tracker>);

impl Contacts {
    /// Appends the net result of the step that has just run.
    pub(super) fn collect(&self, narrow_phase: &NarrowPhase, out: &mut Vec<Contact>) {
        let Tracker { touching, changes }: &mut Tracker = &mut self.tracker();
        let subject = |change: &Change| Touching::of(&change.contact);
        let same_subject = |a: &Change, b: &Change| subject(a) == subject(b);
        changes.sort_unstable_by_key(subject);
        for group in changes.chunk_by(same_subject) {
            if balance(group) < 0 {
                out.push(subject(&group[0]).end());
            }
        }
        for group in changes.chunk_by(same_subject) {
            let Some(start) = group.iter().find(|change| change.contact.started) else { continue };
            match balance(group) {
                1.. => out.push(with_solved_impulse(start, narrow_phase)),
                // In and out again within the step, as opposed to a swap of colliders.
                0 if !group.iter().any(|change| touching.contains_key(&change.pair)) => {
                    out.extend([start.contact, subject(start).end()]);
                }
                _ => {}
            }
        }
        changes.clear();
    }

    /// Notes a pair that has touched only within this step, unless Rapier has it as touching.
    pub(super) fn add_crossing(&self, colliders: [ColliderHandle; 2], start: Contact) {
        let (mut tracker, pair) = (self.tracker(), sorted(colliders));
        if !tracker.touching.contains_key(&pair) {
            let both = [start, Touching::of(&start).end()];
            tracker.changes.extend(both.map(|contact| Change { contact, pair }));
        }
    }

    /// The pairs whose start has been collected, and whose end has not.
    pub(super) fn reported(&self) -> BTreeSet<Touching> {
        let Tracker { touching, changes }: &Tracker = &self.tracker();
        let mut counts = FxHashMap::<Touching, i32>::default();
        touching.values().for_each(|&pair| *counts.entry(pair).or_default() += 1);
        for change in changes {
            *counts.entry(Touching::of(&change.contact)).or_default() -= change.sign();
        }
        counts.into_iter().filter(|&(_, count)| count > 0).map(|(pair, _)| pair).collect()
    }

    /// Takes over the pairs that another service has reported. Each ends in the next step, unless
    /// that finds it touching, which cancels out as a swap of colliders does.
    pub(super) fn inherit(&self, reported: &BTreeSet<Touching>) {
        let pair = [ColliderHandle::invalid(); 2];
        self.tracker().changes.extend(reported.iter().map(|it| Change { contact: it.end(), pair }));
    }

    fn tracker(&self) -> MutexGuard<'_, Tracker> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Contacts {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.tracker().clone()))
    }
}

impl Change {
    fn sign(&self) -> i32 {
        if self.contact.started { 1 } else { -1 }
    }
}

impl EventHandler for Contacts {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        solid: Option<&ContactPair>,
    ) {
        let pair = sorted([event.collider1(), event.collider2()]);
        let mut tracker = self.tracker();
        let contact = if event.started() {
            let both = [&colliders[event.collider1()], &colliders[event.collider2()]];
            if solid.is_some() && !is_reported(both, bodies) {
                return;
            }
            let contact = start(both, solid, bodies);
            let is_new = tracker.touching.insert(pair, Touching::of(&contact)).is_none();
            is_new.then_some(contact)
        } else {
            tracker.touching.remove(&pair).map(Touching::end)
        };
        tracker.changes.extend(contact.map(|contact| Change { contact, pair }));
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

fn sorted(mut pair: [ColliderHandle; 2]) -> Pair {
    pair.sort_unstable_by_key(|handle| handle.into_raw_parts());
    pair
}

/// Rapier pairs a character with every kinematic solid, of which only other characters count.
fn is_reported(both: [&Collider; 2], bodies: &RigidBodySet) -> bool {
    let is_character = |it: &Collider| {
        it.active_collision_types().contains(ActiveCollisionTypes::KINEMATIC_KINEMATIC)
    };
    both.into_iter().all(is_character)
        || both.iter().filter_map(|it| it.parent()).any(|it| bodies[it].is_dynamic())
}

/// The number of starts minus the number of ends.
fn balance(group: &[Change]) -> i32 {
    group.iter().map(Change::sign).sum()
}

/// Builds a start event from the state before the solver runs.
fn start(both: [&Collider; 2], solid: Option<&ContactPair>, bodies: &RigidBodySet) -> Contact {
    let (point, normal) =
        solid.and_then(|pair| patch(pair, bodies)).unwrap_or_else(|| closest_approach(both));
    let [first, second] = both.map(convert::id_of);
    Contact {
        bodies: [first.min(second), first.max(second)],
        started: true,
        trigger: solid.is_none(),
        point,
        normal: if first < second { normal } else { -normal },
        impulse: if solid.is_some() { stopping_impulse(both, point, normal, bodies) } else { 0.0 },
    }
}

/// The middle and the normal of the patch where two solids meet.
pub(super) fn patch(pair: &ContactPair, bodies: &RigidBodySet) -> Option<(Vec3, Vec3)> {
    // Meshes and compounds have a manifold for each piece that is near, touching or not.
    let manifold = (pair.solver_manifolds().iter())
        .map(|manifold| &manifold.data)
        .find(|data| !data.solver_contacts.is_empty())?;
    let mut sum = Vec3::ZERO;
    for contact in &manifold.solver_contacts {
        let (on_first, on_second) = manifold.solver_contact_world_points(contact, bodies);
        sum += on_first.midpoint(on_second);
    }
    let point = sum / manifold.solver_contacts.len() as f32;
    point.is_finite().then_some((point, manifold.normal.try_normalize()?))
}

/// A point and a normal for a pair that has no manifold.
fn closest_approach([first, second]: [&Collider; 2]) -> (Vec3, Vec3) {
    let (from, to) = (first.position(), second.position());
    match query::contact(from, first.shape(), to, second.shape(), f32::MAX) {
        Ok(Some(found))
            if found.normal1.is_finite() && (found.point1 + found.point2).is_finite() =>
        {
            (found.point1.midpoint(found.point2), found.normal1.normalize_or(Vec3::Y))
        }
        _ => (
            first.translation().midpoint(second.translation()),
            (second.translation() - first.translation()).normalize_or(Vec3::Y),
        ),
    }
}

/// The impulse that would stop the two bodies from closing, in a head-on collision.
fn stopping_impulse(both: [&Collider; 2], point: Vec3, normal: Vec3, bodies: &RigidBodySet) -> f32 {
    let mut closing_speed = 0.0;
    let mut inverse_mass = 0.0;
    for (collider, toward_other) in both.into_iter().zip([normal, -normal]) {
        if let Some(body) = collider.parent().and_then(|parent| bodies.get(parent)) {
            closing_speed += body.velocity_at_point(point).dot(toward_other);
            inverse_mass += body.mass_properties().effective_inv_mass.x;
        }
    }
    if inverse_mass > 0.0 { closing_speed.max(0.0) / inverse_mass } else { 0.0 }
}

/// Uses the solver's impulse. A slow pair may not close its last 2 cm, and keeps the estimate.
fn with_solved_impulse(start: &Change, narrow_phase: &NarrowPhase) -> Contact {
    // Rapier's own search walks all pairs of the first collider, and a floor has one for each body
    // on it. Walking the two lists in step takes as long as the shorter.
    let [of_first, of_second] = start.pair.map(|handle| narrow_phase.contact_pairs_with(handle));
    let is_it =
        |it: &&ContactPair| [it.collider1, it.collider2].iter().all(|it| start.pair.contains(it));
    let found = of_first.zip(of_second).flat_map(<[_; 2]>::from).find(is_it);
    let solved = found.map_or(0.0, ContactPair::total_impulse_magnitude);
    let is_usable = solved > 0.0 && solved.is_finite();
    Contact { impulse: if is_usable { solved } else { start.contact.impulse }, ..start.contact }
}
