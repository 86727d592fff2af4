//! Local avoidance: a grid of all agents, and how one of them gives way to those around it.
//!
//! An agent sidesteps just enough to clear each neighbour that it is on course to meet. Where they
//! touch all the same, it stops closing in and is eased away. Agents that are held up for long
//! get [pushy](Pushing), which clears any jam.

use super::neighbours::{Columns, LANES, Row, Vec2x4};
use super::route::Pushing;
use super::{NavigationAgent, Route};
use crate::geometry::flat;
use scurry::glam::{BVec4A, Vec4};
use scurry::prelude::*;
use scurry::{Feature, StateHasher};
use std::mem::take;
use std::ops::Range;

/// How far an agent looks, in radii of the largest. That is also the width of a cell.
const RANGE_IN_RADII: f32 = 6.0;

/// Agents further apart in height than this many of their summed radii are on different floors.
const HEIGHT_IN_RADII: f32 = 2.0;

/// The most agents that are looked at in a row of three cells, which bounds the cost of a heap of them.
const MAX_IN_ROW: usize = 48;

/// The share of their summed radii that two agents leave between them as they pass.
const PASSING_ROOM: f32 = 1.3;

/// The share of their summed radii by which two agents overlap before they stop closing in at all.
const GIVE: f32 = 0.2;

/// The share of an overlap by which an agent is eased away in each second.
const EASING_RATE: f32 = 10.0;

/// It is filled anew before each use, so it holds no state.
#[derive(Default)]
pub(crate) struct Crowd {
    range: f32,
    /// Sorted by bucket.
    members: Vec<Member>,
    /// The same members, in the same order.
    columns: Columns,
    /// Where each bucket starts, and then where the last ends.
    starts: Vec<u32>,
    unsorted: Vec<(u32, Member)>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    pub nut: NutId,
    pub position: Vec3,
    pub velocity: Vec2,
    pub radius: f32,
    pushing: Pushing,
}

/// What an agent's neighbours ask of it.
#[derive(Default)]
pub(super) struct Avoidance {
    /// To add to the velocity that it wishes for.
    pub sidestep: Vec2,
    /// To add to its velocity at once, as a collision would.
    pub impact: Vec2,
    /// A velocity that undoes overlaps. It has no inertia.
    pub easing: Vec2,
}

/// The sum of what the neighbours that touch an agent do to it.
struct Contacts {
    /// Its velocity, without the part that closes in on them.
    allowed: Vec2,
    easing: Vec2,
    /// Whether one of them goes before it.
    gives_way: bool,
}

impl Member {
    pub fn new(nut: NutId, route: &Route) -> Option<Self> {
        let (position, radius) = (route.at?.point, route.room?);
        Some(Self { nut, position, velocity: flat(route.velocity), radius, pushing: route.pushing })
    }

    fn row(&self) -> Row {
        let Self { position, velocity, radius, pushing, .. } = *self;
        let push = if let Pushing::Toward(push) = pushing { push } else { Vec2::ZERO };
        Row { position, velocity, push, radius }
    }

    /// Whether it pays the other no heed.
    fn goes_before(&self, other: &Self) -> bool {
        match (self.pushing, other.pushing) {
            (Pushing::Toward(own), Pushing::Toward(others)) => own.dot(others) < 0.0,
            (Pushing::InTurn(own), Pushing::InTurn(others)) => {
                (own, self.nut) < (others, other.nut)
            }
            _ => false,
        }
    }
}

impl Crowd {
    pub(super) fn gather(world: &mut World) {
        let Some(mut crowd) = world.feature_mut::<Self>().map(take) else { return };
        let member = |(nut, _): (NutRef<'_>, &NavigationAgent)| {
            Some((0, Member::new(nut.id(), nut.get()?)?))
        };
        crowd.unsorted.clear();
        crowd.unsorted.extend(world.all_with().filter_map(member));
        crowd.sort();
        if let Some(own) = world.feature_mut() {
            *own = crowd;
        }
    }

    /// A counting sort by bucket.
    fn sort(&mut self) {
        self.range =
            RANGE_IN_RADII * self.unsorted.iter().fold(0.01, |most, (_, it)| it.radius.max(most));
        self.starts.clear();
        self.starts.resize(self.unsorted.len().next_power_of_two().max(64) + 3, 0);
        for at in 0..self.unsorted.len() {
            let bucket = self.bucket(self.unsorted[at].1.position, 0);
            self.unsorted[at].0 = bucket as u32;
            self.starts[bucket] += 1;
        }
        (1..self.starts.len()).for_each(|at| self.starts[at] += self.starts[at - 1]);
        self.members.resize(self.unsorted.len(), Member::default());
        for &(bucket, member) in self.unsorted.iter().rev() {
            self.starts[bucket as usize] -= 1;
            self.members[self.starts[bucket as usize] as usize] = member;
        }
        self.columns.fill(self.members.iter().map(Member::row));
    }

    /// The bucket of the cell that is some rows from a point's. A row's cells have consecutive
    /// buckets, until they wrap round.
    fn bucket(&self, point: Vec3, rows: i32) -> usize {
        let (cell, buckets) =
            ((flat(point) / self.range).floor().as_ivec2(), self.starts.len() - 3);
        // The golden ratio's share of the table keeps near rows far apart.
        let row_stride = (buckets as f32 * 0.618) as i32 | 1;
        cell.y.wrapping_add(rows).wrapping_mul(row_stride).wrapping_add(cell.x) as usize
            & (buckets - 1)
    }

    /// The members of the nine cells around a point, in runs. A row that wraps round is two.
    fn near(&self, point: Vec3) -> [[Range<usize>; 2]; 3] {
        let buckets = self.starts.len() - 3;
        let run = |first: usize, end: usize| {
            let first = self.starts[first] as usize;
            first..(self.starts[end] as usize).min(first + MAX_IN_ROW)
        };
        [-1, 0, 1].map(|rows| {
            let first = self.bucket(point, rows).wrapping_sub(1) & (buckets - 1);
            [run(first, first + 3), run(0, (first + 3).saturating_sub(buckets))]
        })
    }

    /// `wish` is the velocity that the agent would have if it were alone.
    pub(super) fn avoid(&self, me: Member, wish: Vec2) -> Avoidance {
        let (mut sidesteps, push) = (Vec2x4::default(), Vec2x4::splat(me.row().push));
        let mut contacts = Contacts { allowed: me.velocity, easing: Vec2::ZERO, gives_way: false };
        for run in self.near(me.position).as_flattened() {
            for first in run.clone().step_by(LANES) {
                let (four, members) =
                    (self.columns.four_from(first), &self.members[first..run.end]);
                let (offset, room) = (four.place.to(flat(me.position)), four.radius + me.radius);
                let distance_squared = offset.dot(offset);
                let mut counts = Vec4::new(0.0, 1.0, 2.0, 3.0)
                    .cmplt(Vec4::splat(members.len() as f32))
                    & distance_squared.cmplt(Vec4::splat(self.range * self.range))
                    & (four.height - me.position.y).abs().cmplt(HEIGHT_IN_RADII * room)
                    & four.push.dot(push).cmpge(Vec4::ZERO);
                if let Pushing::InTurn(_) = me.pushing {
                    let is_heeded = |lane| members.get(lane).is_some_and(|it| !me.goes_before(it));
                    counts &= BVec4A::from_array(std::array::from_fn(is_heeded));
                }
                sidesteps.add_sidesteps(
                    offset,
                    four.velocity.to(wish),
                    room * PASSING_ROOM,
                    counts,
                );

                let touching = (counts & distance_squared.cmplt(room * room)).bitmask();
                let others = set_bits(touching).map(|lane| &members[lane]);
                others.filter(|it| it.nut != me.nut).for_each(|other| contacts.add(&me, other));
            }
        }
        let Contacts { allowed, easing, gives_way } = contacts;
        let sidestep =
            if gives_way { -wish } else { sidesteps.sum().clamp_length_max(wish.length()) };
        Avoidance { sidestep, impact: allowed - me.velocity, easing }
    }
}

impl Contacts {
    #[inline]
    fn add(&mut self, me: &Member, other: &Member) {
        let (offset, room) = (flat(me.position - other.position), me.radius + other.radius);
        let away = offset.try_normalize().unwrap_or_else(|| parting_direction(me.nut, other.nut));
        let overlap = room - offset.length();
        let closing = (other.velocity.dot(away).min(0.0) - self.allowed.dot(away)).max(0.0);
        self.allowed += away * closing * (overlap / (GIVE * room)).min(1.0);
        self.easing += away * overlap * EASING_RATE;
        self.gives_way |= other.goes_before(me);
    }
}

impl Feature for Crowd {
    const NAME: &str = "Navigation.crowd";
    type Checkpoint = ();

    fn new(_: &mut World) -> Self {
        Self::default()
    }

    fn checkpoint(&self, _: &Snapshot) {}

    fn restore(_: &mut World, (): &()) {}

    fn hash(&self, _: &Snapshot, _: &mut StateHasher) {}
}

fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// For two agents at one point: opposite directions, which differ from pair to pair.
#[cold]
fn parting_direction(me: NutId, other: NutId) -> Vec2 {
    let angle = (u64::from(me).wrapping_add(other.into()) % 1024) as f32;
    Vec2::from_angle(angle) * if me < other { 1.0 } else { -1.0 }
}
