//! Draws whatever a fixed step has moved between where it was and where it is, so that motion is
//! smooth at any frame rate. What is drawn is up to one step behind the game.
//!
//! Physics interpolates its bodies' global poses. This feature does it for the local transforms that
//! the game writes during a step, and combines the two. Scripts can read the result, so it is state.

use crate::base::{BLOCK, BeforeStep, Error, FieldHasher, Flag, NutId, StateHasher, Transform};
use crate::features::physics::{Blend, Simulation};
use crate::world::{Feature, NutRef, Snapshot, Stored, World};
use glam::{Affine3A, Quat, Vec3, Vec4};
use scurry_physics::Parts;
use serde::{Deserialize, Serialize};
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

/// The estimated time to list the moves of a page.
const PAGE_COST: Duration = Duration::from_micros(10);

/// What the latest fixed step did to one nut's local transform.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct StepMove {
    nut: NutId,
    /// The slot of the parent that both transforms are relative to.
    parent: u32,
    /// Each part before and after the step.
    position: [Vec3; 2],
    rotation: [Quat; 2],
    scale: [Vec3; 2],
}

#[derive(Clone, Default)]
pub(crate) struct Interpolation {
    /// The moves of each page that has had any, in slot order. A checkpoint shares them.
    pages: Vec<Option<Arc<Vec<StepMove>>>>,
    count: usize,
}

impl StepMove {
    fn of(world: &Snapshot, BeforeStep { slot, parent, local: from }: BeforeStep) -> Option<Self> {
        let (nut, to) = (world.tree.id(slot), world.tree.local(slot));
        let owned = match world.tree.has(slot, Flag::Body) {
            true => world.simulation().owned_parts(nut),
            false => Parts::NONE,
        };
        let from = Transform {
            position: if owned.position { to.position } else { from.position },
            rotation: if owned.rotation { to.rotation } else { from.rotation },
            ..from
        };
        (world.tree.has(slot, Flag::Live) && from != to).then_some(Self {
            nut,
            parent,
            position: [from.position, to.position],
            rotation: [from.rotation, to.rotation],
            scale: [from.scale, to.scale],
        })
    }

    /// The transform to draw. A part that has been written since the step is drawn as written.
    fn between(&self, now: Transform, share: f32) -> Transform {
        fn part<T: PartialEq>([from, to]: [T; 2], now: T, mix: impl Fn(T, T) -> T) -> T {
            if now == to && from != to { mix(from, to) } else { now }
        }
        Transform {
            position: part(self.position, now.position, |from, to| from.lerp(to, share)),
            rotation: part(self.rotation, now.rotation, |from, to| from.lerp(to, share)),
            scale: part(self.scale, now.scale, |from, to| from.lerp(to, share)),
        }
    }
}

impl Interpolation {
    fn moves(&self) -> impl Iterator<Item = &StepMove> {
        self.pages.iter().flatten().flat_map(|page| page.iter())
    }

    #[inline]
    fn in_slot(&self, slot: u32) -> Option<&StepMove> {
        let page = self.pages.get(slot as usize / BLOCK)?.as_ref()?;
        page.binary_search_by_key(&slot, |it| it.nut.slot).ok().map(|at| &page[at])
    }

    /// The move of the nut in a slot, unless that nut has gone or has got another parent since.
    #[inline]
    fn current(&self, world: &Snapshot, slot: u32) -> Option<&StepMove> {
        let now = || (world.tree.id(slot), world.tree.parent(slot));
        self.in_slot(slot).filter(|it| (it.nut, Some(it.parent)) == now())
    }

    /// Makes these the world's moves, and has the renderer look at their nuts in every frame.
    fn put(self, world: &mut World) {
        let tree = &mut world.snapshot.tree;
        let mut count = 0;
        for &StepMove { nut, .. } in self.moves() {
            count += 1;
            if tree.exists(nut) && !tree.has(nut.slot, Flag::Blended) {
                tree.blend(nut.slot);
            }
        }
        *world.snapshot.features.of_mut() = Self { count, ..self };
    }
}

impl Feature for Interpolation {
    const NAME: &str = "Interpolation";
    type Checkpoint = Self;

    fn new(_: &mut World) -> Self {
        Self::default()
    }

    fn step_ended(world: &mut World) {
        let mut own: Self = take(world.snapshot.features.of_mut());
        let snapshot = &world.snapshot;
        let (stepped, last) =
            snapshot.tree.stepped_pages().fold((0, None), |(count, _), at| (count + 1, Some(at)));
        if own.count > 0 || stepped > 0 {
            own.pages.resize(own.pages.len().max(last.map_or(0, |at| at + 1)), None);
            snapshot.services.jobs.for_each(&mut own.pages, PAGE_COST * stepped, |at, page| {
                // The list is reused, unless a checkpoint has it too.
                page.take_if(|list| Arc::get_mut(list).map(Vec::clear).is_none());
                if snapshot.tree.has_stepped(at) {
                    let list = Arc::make_mut(page.get_or_insert_default());
                    list.extend(
                        snapshot.tree.step_notes(at).filter_map(|it| StepMove::of(snapshot, it)),
                    );
                    list.sort_unstable_by_key(|it| it.nut.slot);
                }
            });
        }
        world.snapshot.tree.clear_step_notes();
        own.put(world);
    }

    fn checkpoint(&self, _: &Snapshot) -> Self {
        self.clone()
    }

    fn restore(world: &mut World, checkpoint: &Self) {
        checkpoint.clone().put(world);
    }

    fn save(checkpoint: &Self) -> Result<Stored, Error> {
        match checkpoint.count {
            0 => Ok(Stored::Nothing),
            _ => Stored::text(&Vec::from_iter(checkpoint.moves())),
        }
    }

    fn load(world: &mut World, stored: &Stored) -> Result<(), Error> {
        let mut moves: Vec<StepMove> =
            if *stored == Stored::Nothing { Vec::new() } else { stored.read()? };
        moves.retain(|it| (it.nut.slot as usize) < world.tree.page_count() * BLOCK);
        moves.sort_by_key(|it| it.nut.slot);
        let page_of = |it: &StepMove| it.nut.slot as usize / BLOCK;
        let mut pages = vec![None; moves.last().map_or(0, |last| page_of(last) + 1)];
        for page in moves.chunk_by(|a, b| page_of(a) == page_of(b)) {
            pages[page_of(&page[0])] = Some(Arc::new(page.to_vec()));
        }
        Self { pages, count: 0 }.put(world);
        Ok(())
    }

    fn hash(&self, _: &Snapshot, _: &mut StateHasher) {}

    fn hash_nut(&self, nut: NutId, fields: &mut FieldHasher<'_>) {
        if let Some(moved) = self.in_slot(nut.slot).filter(|it| it.nut == nut) {
            fields.add("move in the last step", &(moved.position, moved.rotation, moved.scale));
        }
    }
}

/// Works out where nuts are drawn in this frame.
#[derive(Clone, Copy)]
pub(crate) struct Interpolator<'w> {
    world: &'w Snapshot,
    simulation: &'w Simulation,
    interpolation: &'w Interpolation,
}

/// How one nut's drawn pose differs from its own.
pub(crate) struct Interpolated<'w> {
    /// The global transform and rotation with the game's moves interpolated, if there are any.
    moved: Option<(Affine3A, Quat)>,
    /// The interpolation of the body that carries the nut, which applies after those.
    body: Option<Blend<'w>>,
}

impl<'w> Interpolator<'w> {
    pub fn new(world: &'w Snapshot) -> Self {
        Self { world, simulation: world.simulation(), interpolation: world.features.of() }
    }

    #[inline]
    pub fn of(self, slot: u32) -> Interpolated<'w> {
        let body = self.simulation.blend(self.world, slot);
        let has_moves = self.interpolation.count > 0;
        Interpolated { moved: has_moves.then(|| self.moved(slot, body)).flatten(), body }
    }

    /// The velocity that the game's moves gave a nut in the last step, relative to the nearest body
    /// at or above it, or else to the world.
    pub fn velocity(self, slot: u32) -> Vec3 {
        let Self { world: world @ Snapshot { tree, time, .. }, interpolation, .. } = self;
        let shift = |above| {
            let [from, to] = interpolation.current(world, above)?.position;
            let parent = tree.world_from_parent(above);
            Some(parent.map_or(to - from, |parent| parent.transform_vector3(to - from)))
        };
        let below_body = tree.lineage(slot).take_while(|&above| !tree.has(above, Flag::Body));
        below_body.filter_map(shift).sum::<Vec3>() / time.fixed_dt()
    }

    /// A moving body's pose is global, so nothing that has moved above it counts.
    fn moved(self, slot: u32, body: Option<Blend<'_>>) -> Option<(Affine3A, Quat)> {
        let Self { world: world @ Snapshot { tree, time, .. }, interpolation, .. } = self;
        let up_to = |top: Option<u32>| {
            let end = top.and_then(|top| tree.parent(top));
            tree.lineage(slot).take_while(move |&above| Some(above) != end)
        };
        let has_moved = |&above: &u32| interpolation.current(world, above).is_some();
        let top = up_to(body.map(Blend::slot)).filter(has_moved).last()?;
        let (mut matrix, mut rotation) = (Affine3A::IDENTITY, Quat::IDENTITY);
        for above in up_to(Some(top)) {
            let (now, moved) = (tree.local(above), interpolation.current(world, above));
            let drawn = moved.map_or(now, |moved| moved.between(now, time.blend()));
            (matrix, rotation) = (drawn.matrix() * matrix, drawn.rotation * rotation);
        }
        let matrix = tree.world_from_parent(top).map_or(matrix, |parent| parent * matrix);
        Some((matrix, tree.to_global_rotation(top, rotation)))
    }
}

/// Each method takes the nut's own global value.
impl Interpolated<'_> {
    #[inline]
    pub fn position(&self, own: Vec3) -> Vec3 {
        let position = self.moved.map_or(own, |(matrix, _)| matrix.translation.into());
        self.body.map_or(position, |body| body.position(position))
    }

    /// The position, with a bound on the scale in `w`.
    #[inline]
    pub fn origin(&self, own: Vec4) -> Vec4 {
        let longest_axis = |(Affine3A { matrix3: axes, .. }, _)| {
            axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length())
        };
        self.position(own.truncate()).extend(self.moved.map_or(0.0, longest_axis).max(own.w))
    }

    #[inline]
    pub fn rotation(&self, own: Quat) -> Quat {
        let rotation = self.moved.map_or(own, |(_, rotation)| rotation);
        self.body.map_or(rotation, |body| body.rotation() * rotation)
    }

    #[inline]
    pub fn matrix(&self, own: Affine3A) -> Affine3A {
        let matrix = self.moved.map_or(own, |(matrix, _)| matrix);
        self.body.map_or(matrix, |body| body.matrix(matrix))
    }
}

impl NutRef<'_> {
    /// The global position at which the nut is drawn in this frame. If the last fixed step has moved
    /// the nut or an ancestor, that lies between where it was and where it is.
    ///
    /// A camera that follows a nut from outside should follow this. A child needs nothing: it is
    /// drawn along with its parent.
    pub fn drawn_position(self) -> Vec3 {
        Interpolator::new(self.world).of(self.id.slot).position(self.global_position())
    }

    /// The global rotation at which the nut is drawn, interpolated like its position.
    pub fn drawn_rotation(self) -> Quat {
        Interpolator::new(self.world).of(self.id.slot).rotation(self.global_rotation())
    }
}
