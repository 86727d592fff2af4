//! The character controller: computes one move against the current world. It holds no state, and
//! runs on any thread.
//!
//! It is written by hand because Rapier's `KinematicCharacterController` needs Rapier's own query
//! pipeline, while characters must behave alike on any physics module. Characters also move in
//! parallel against one snapshot, so two of them must share the gap between them, and ties must go
//! by body id rather than by the order of a tree. Rapier's controller does neither.
//!
//! ```text
//! depenetrate > across, sliding along walls > or up, across and down, for a step
//!             > down to the ground, or up or down through the air
//! ```

mod feeler;
mod terrain;

use glam::Vec3;

use self::feeler::{Feeler, SKIN, SLOP, Touch};
pub(crate) use self::terrain::{Obstacle, Terrain};
use crate::{BodyId, Ground, Motion, Stride, Walked, Walker, limits};

/// The most surfaces that one motion slides along, or that one depenetration resolves.
const MOST_SLIDES: usize = 5;
/// A shorter motion counts as none.
const NEGLIGIBLE: f32 = 1e-6;
/// The offsets, sideways and up, of the rays that probe the surface on both sides of an edge.
const BESIDE_EDGE: f32 = 0.02;
const ABOVE_EDGE: f32 = 0.15;
/// A normal with less Y than this is a wall's.
const LEAST_LEAN: f32 = 0.03;
/// A dynamic body that overlaps the capsule and is slower than this cannot get out of the way.
const JAMMED_SPEED: f32 = 0.5;
const STEEPEST: f32 = 80_f32.to_radians();
const LONGEST_STRIDE: f32 = limits::MAX_SPEED * limits::MAX_DT;

/// The capsule's position, and its ground contact with the surface's normal.
type Landing = (Vec3, Option<Touch>);

/// The unwalkable surfaces that a horizontal motion hit.
#[derive(Default)]
struct Walls {
    /// The Y of the lowest contact.
    lowest: Option<f32>,
    /// The first contact with a dynamic body.
    dynamic: Option<Touch>,
}

struct Legs<'w> {
    feeler: Feeler<'w>,
    /// The least Y of a normal that can be stood on.
    flat_enough: f32,
}

pub(crate) fn walk(terrain: &dyn Terrain, walker: Walker, stride: Stride) -> Walked {
    let Some(legs) = Legs::new(terrain, walker) else {
        return Walked { position: walker.position, ..Walked::default() };
    };
    let motion = limits::vector(stride.motion, LONGEST_STRIDE).unwrap_or_default();
    let (start, across) = (legs.get_clear(), motion.with_y(0.0));
    let (mut at, mut walls) = legs.go_across(start, across);
    let (mut ground, mut hit_ceiling) = (None, false);
    if stride.grounded {
        if let Some(stepped) = walls.lowest.and_then(|wall| legs.step_up(start, across, wall, at)) {
            ((at, ground), walls) = stepped;
        } else if let landing @ (_, Some(_)) = legs.go_down(at, legs.greatest_drop(across)) {
            (at, ground) = landing;
        }
    }
    if ground.is_none() && motion.y > 0.0 {
        let overhead = |touch: &Touch| -touch.normal.y >= legs.flat_enough;
        let ceiling: Option<Touch>;
        (at, ceiling) = legs.slide(at, Vec3::Y * motion.y, |_, _| true, overhead);
        hit_ceiling = ceiling.is_some();
    } else if ground.is_none() {
        // Probes a little beyond the fall, or a fall could end within the slop and not land.
        (at, ground) = match legs.go_down(at, 2.0 * SLOP - motion.y) {
            (_, None) => legs.go_down(at, -motion.y),
            landing => landing,
        };
    }
    Walked {
        position: walker.position + at,
        ground: ground.and_then(|touch| describe(terrain, &touch, stride.dt)),
        pushed: walls
            .dynamic
            .map(|touch| (touch.body, touch.normal.with_y(0.0).normalize_or_zero())),
        hit_ceiling,
    }
}

/// Moves a character with its ground. Kinematic bodies do not block, since they may move along too.
pub(crate) fn carry(terrain: &dyn Terrain, walker: Walker, offset: Vec3, ground: BodyId) -> Vec3 {
    let (Some(legs), Some(offset)) =
        (Legs::new(terrain, walker), limits::vector(offset, LONGEST_STRIDE))
    else {
        return walker.position;
    };
    let blocks = |body, motion| body != ground && motion != Motion::Kinematic;
    walker.position + legs.slide(Vec3::ZERO, offset, blocks, |_| false).0
}

fn describe(terrain: &dyn Terrain, touch: &Touch, dt: f32) -> Option<Ground> {
    let (pose, next_pose) = terrain.course(touch.body, dt)?;
    Some(Ground { body: touch.body, normal: touch.normal, pose, next_pose })
}

impl<'w> Legs<'w> {
    fn new(terrain: &'w dyn Terrain, walker: Walker) -> Option<Self> {
        let walker = Walker {
            position: limits::position(walker.position)?,
            radius: limits::number(walker.radius, 2.0 * SKIN, limits::MAX_SIZE, 0.5),
            half_height: limits::number(walker.half_height, 0.0, limits::MAX_SIZE, 0.5),
            step_height: limits::number(walker.step_height, 0.0, limits::MAX_SIZE, 0.0),
            max_slope: limits::number(walker.max_slope, 0.0, STEEPEST, 0.0),
            ..walker
        };
        // A slope of exactly the limit counts, however it is rounded.
        Some(Self {
            feeler: Feeler { terrain, walker },
            flat_enough: walker.max_slope.cos() - 1e-3,
        })
    }

    /// Pushes the capsule out of anything inside its skin, without passing through non-kinematic
    /// bodies.
    fn get_clear(&self) -> Vec3 {
        let mut at = Vec3::ZERO;
        for _ in 0..MOST_SLIDES {
            let counts = |touch: &Touch| self.yields_to(touch);
            let Some(Touch { normal, gap, .. }) = self.feeler.deepest(at, counts) else { break };
            let way = if self.is_flat(normal) { Vec3::Y / normal.y } else { normal };
            let blocks = |_, motion| motion != Motion::Kinematic;
            at = self.slide(at, way * (SKIN - gap), blocks, |_| false).0;
        }
        at
    }

    /// Whether the capsule must move out of a body. A dynamic body gives way itself, unless it is
    /// underfoot or jammed: a pushed body can end a step inside a wall, and a capsule that followed
    /// would hold it there.
    fn yields_to(&self, touch: &Touch) -> bool {
        let is_slow = |speed| speed < JAMMED_SPEED;
        let is_jammed =
            || touch.gap < -SLOP && self.feeler.terrain.speed(touch.body).is_some_and(is_slow);
        touch.motion != Motion::Dynamic || self.is_flat(touch.normal) || is_jammed()
    }

    /// Moves horizontally. Keeps the horizontal speed on a walkable slope, and treats any steeper
    /// slope as a vertical wall.
    fn go_across(&self, mut at: Vec3, mut left: Vec3) -> (Vec3, Walls) {
        let (wanted, mut walls) = (left, Walls::default());
        for _ in 0..MOST_SLIDES {
            let Some(touch) = self.advance(&mut at, &mut left, |_, _| true) else { break };
            let outward = touch.normal.with_y(0.0);
            if self.is_flat(touch.normal) {
                left.y = -outward.dot(left) / touch.normal.y;
                continue;
            }
            walls.lowest = Some(walls.lowest.unwrap_or(f32::INFINITY).min(touch.point.y));
            walls.dynamic = walls.dynamic.or((touch.motion == Motion::Dynamic).then_some(touch));
            let (level, outward) = (left.with_y(0.0), outward.normalize_or_zero());
            left = level - outward * level.dot(outward).min(0.0);
            // In a corner, one wall would send the capsule back along the other.
            if left.dot(wanted) <= 0.0 {
                break;
            }
        }
        (at, walls)
    }

    /// Tries to step over a low wall. Succeeds if the capsule lands on ground beyond `blocked`.
    fn step_up(
        &self,
        from: Vec3,
        across: Vec3,
        wall_height: f32,
        blocked: Vec3,
    ) -> Option<(Landing, Walls)> {
        let Walker { radius, half_height, step_height, .. } = self.feeler.walker;
        // Half-way over an edge, the capsule's bottom is below what it stands on.
        let highest = self.go_down(from, 2.0 * SKIN).1?.point.y + step_height + SLOP;
        if wall_height > highest {
            return None;
        }
        let (mut at, mut rise) =
            (from, Vec3::Y * (highest + SKIN + radius + half_height - from.y).max(0.0));
        self.advance(&mut at, &mut rise, |_, _| true);
        let (over, walls) = self.go_across(at, across);
        let (end, ground) = self.go_down(over, over.y - from.y + 2.0 * SKIN);
        let is_further = (end - blocked).dot(across) > NEGLIGIBLE * across.length();
        (is_further && ground?.point.y <= highest).then_some(((end, ground), walls))
    }

    /// Moves down until the capsule stands, sliding off unwalkable surfaces.
    fn go_down(&self, from: Vec3, depth: f32) -> Landing {
        let (mut surface, mut last) = (None, None);
        let (at, ground) = self.slide(
            from,
            Vec3::NEG_Y * depth,
            |_, _| true,
            |touch| {
                (surface, last) = (self.footing(touch), Some(*touch));
                surface.is_some()
            },
        );
        // A capsule wedged between two steep slopes counts as standing.
        let is_wedged = depth > SKIN && from.distance_squared(at) < (depth * 1e-3).powi(2);
        let ground = ground.or(last.filter(|_| is_wedged));
        (at, ground.map(|touch| Touch { normal: surface.unwrap_or(Vec3::Y), ..touch }))
    }

    /// The normal of the surface at a contact, if that surface is walkable.
    ///
    /// The capsule meets an edge at a steep angle, however flat the top is. A step's edge supports
    /// the capsule, so that it rolls over. At the edge of a higher drop it falls.
    fn footing(&self, touch: &Touch) -> Option<Vec3> {
        if self.is_flat(touch.normal) {
            return Some(touch.normal);
        }
        let outward = (touch.normal.y > LEAST_LEAN).then_some(touch.normal.with_y(0.0))?;
        let (above, aside) =
            (touch.point + Vec3::Y * ABOVE_EDGE, outward.normalize_or_zero() * BESIDE_EDGE);
        let top = self.feeler.surface_below(above - aside, 2.0 * ABOVE_EDGE)?;
        let depth = ABOVE_EDGE + self.feeler.walker.step_height + BESIDE_EDGE;
        (self.is_flat(top) && self.feeler.surface_below(above + aside, depth).is_some())
            .then_some(top)
    }

    /// Slides along surfaces, and along the crease between two, until `stops` accepts a contact.
    fn slide(
        &self,
        mut at: Vec3,
        mut left: Vec3,
        blocks: impl Fn(BodyId, Motion) -> bool + Copy,
        mut stops: impl FnMut(&Touch) -> bool,
    ) -> (Vec3, Option<Touch>) {
        let mut former = Vec3::ZERO;
        for _ in 0..MOST_SLIDES {
            let Some(touch) = self.advance(&mut at, &mut left, blocks) else { break };
            if stops(&touch) {
                return (at, Some(touch));
            }
            left = left.reject_from_normalized(touch.normal);
            if left.dot(former) < 0.0 {
                left = left.project_onto_normalized(former.cross(touch.normal).normalize_or_zero());
            }
            former = touch.normal;
        }
        (at, None)
    }

    /// Moves as far as one sweep allows, and returns the contact that stopped the motion.
    fn advance(
        &self,
        at: &mut Vec3,
        left: &mut Vec3,
        blocks: impl Fn(BodyId, Motion) -> bool,
    ) -> Option<Touch> {
        if left.length_squared() < NEGLIGIBLE * NEGLIGIBLE {
            return None;
        }
        let hit = self.feeler.sweep(*at, *left, blocks);
        let share = hit.map_or(1.0, |(share, _)| share);
        (*at, *left) = (*at + *left * share, *left * (1.0 - share));
        hit.map(|(_, touch)| touch)
    }

    /// How far the ground can drop within one move, and still be followed.
    fn greatest_drop(&self, across: Vec3) -> f32 {
        let Walker { step_height, max_slope, .. } = self.feeler.walker;
        step_height.max(across.length() * max_slope.tan()) + 2.0 * SKIN
    }

    fn is_flat(&self, normal: Vec3) -> bool {
        normal.y >= self.flat_enough
    }
}
