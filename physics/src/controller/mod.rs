//! The character controller: computes one move against the world. Stateless, for any thread.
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

mod capsule_query;

use glam::Vec3;

use self::capsule_query::{CapsuleQuery, Hit, SKIN, SLOP};
use crate::nearby::NearbyColliders;
use crate::{BodyId, CharacterCapsule, Ground, Motion, MoveInput, MoveResult, Wall, limits};

/// The most surfaces that one motion slides along, or that one depenetration resolves.
const MAX_SLIDES: usize = 5;
/// A shorter motion counts as none.
const NEGLIGIBLE: f32 = 1e-6;
/// The offsets, sideways and up, of the rays that probe the surface on both sides of an edge.
const BESIDE_EDGE: f32 = 0.02;
const ABOVE_EDGE: f32 = 0.15;
/// A normal with less Y than this is a wall's.
const MIN_NORMAL_Y: f32 = 0.03;
/// A dynamic body that overlaps the capsule and is slower than this cannot get out of the way.
const JAMMED_SPEED: f32 = 0.5;
const MAX_SLOPE: f32 = 80_f32.to_radians();
const MAX_MOTION: f32 = limits::MAX_SPEED * limits::MAX_DT;

/// The capsule's position, and its ground contact with the surface's normal.
type Landing = (Vec3, Option<Hit>);

/// The unwalkable surfaces that a horizontal motion hit.
#[derive(Default)]
struct Walls {
    /// The Y of the lowest contact.
    lowest: Option<f32>,
    first: Option<Hit>,
    /// The first contact with a dynamic body.
    dynamic: Option<Hit>,
}

struct Controller<'w> {
    query: CapsuleQuery<'w>,
    /// The least Y of a normal that can be stood on.
    min_ground_normal_y: f32,
}

pub(crate) fn move_character(
    nearby: &dyn NearbyColliders,
    capsule: CharacterCapsule,
    input: MoveInput,
) -> MoveResult {
    let Some(controller) = Controller::new(nearby, capsule) else {
        return MoveResult { position: capsule.position, ..MoveResult::default() };
    };
    let motion = limits::vector(input.motion, MAX_MOTION).unwrap_or_default();
    let (start, across) = (controller.depenetrate(), motion.with_y(0.0));
    let (mut at, mut walls) = controller.move_horizontally(start, across);
    let (mut ground, mut ceiling) = (None, None);
    if input.grounded {
        if let Some(stepped) =
            walls.lowest.and_then(|wall| controller.step_up(start, across, wall, at))
        {
            ((at, ground), walls) = stepped;
        } else if let landing @ (_, Some(_)) = controller.move_down(at, controller.max_drop(across))
        {
            (at, ground) = landing;
        }
    }
    if ground.is_none() && motion.y > 0.0 {
        let overhead = |hit: &Hit| -hit.normal.y >= controller.min_ground_normal_y;
        (at, ceiling) = controller.slide(at, Vec3::Y * motion.y, |_, _| true, overhead);
    } else if ground.is_none() {
        // Probes a little beyond the fall, or a fall could end within the slop and not land.
        (at, ground) = match controller.move_down(at, 2.0 * SLOP - motion.y) {
            (_, None) => controller.move_down(at, -motion.y),
            landing => landing,
        };
    }
    let wall = |Hit { body, point, normal, .. }| Wall {
        body,
        point: capsule.position + point,
        normal: normal.with_y(0.0).normalize_or_zero(),
    };
    MoveResult {
        position: capsule.position + at,
        ground: ground.and_then(|hit| describe(nearby, &hit, input.dt)),
        wall: walls.first.map(wall),
        pushed: walls.dynamic.map(wall),
        ceiling: ceiling.map(|hit| hit.body),
    }
}

/// Moves a character with its ground. Kinematic bodies do not block, since they may move along too.
pub(crate) fn carry(
    nearby: &dyn NearbyColliders,
    capsule: CharacterCapsule,
    offset: Vec3,
    ground: BodyId,
) -> Vec3 {
    let (Some(controller), Some(offset)) =
        (Controller::new(nearby, capsule), limits::vector(offset, MAX_MOTION))
    else {
        return capsule.position;
    };
    let blocks = |body, motion| body != ground && motion != Motion::Kinematic;
    capsule.position + controller.slide(Vec3::ZERO, offset, blocks, |_| false).0
}

fn describe(nearby: &dyn NearbyColliders, hit: &Hit, dt: f32) -> Option<Ground> {
    let (pose, next_pose) = nearby.predict_pose(hit.body, dt)?;
    Some(Ground { body: hit.body, normal: hit.normal, pose, next_pose })
}

impl<'w> Controller<'w> {
    fn new(nearby: &'w dyn NearbyColliders, capsule: CharacterCapsule) -> Option<Self> {
        let capsule = CharacterCapsule {
            position: limits::position(capsule.position)?,
            radius: limits::number(capsule.radius, 2.0 * SKIN, limits::MAX_SIZE, 0.5),
            half_height: limits::number(capsule.half_height, 0.0, limits::MAX_SIZE, 0.5),
            step_height: limits::number(capsule.step_height, 0.0, limits::MAX_SIZE, 0.0),
            max_slope: limits::number(capsule.max_slope, 0.0, MAX_SLOPE, 0.0),
            ..capsule
        };
        // A slope of exactly the limit counts, however it is rounded.
        Some(Self {
            query: CapsuleQuery { nearby, capsule },
            min_ground_normal_y: capsule.max_slope.cos() - 1e-3,
        })
    }

    /// Pushes the capsule out of overlaps, without passing through non-kinematic bodies.
    fn depenetrate(&self) -> Vec3 {
        let mut at = Vec3::ZERO;
        for _ in 0..MAX_SLIDES {
            let counts = |hit: &Hit| self.yields_to(hit);
            let Some(Hit { normal, gap, .. }) = self.query.deepest(at, counts) else { break };
            let way = if self.is_walkable(normal) { Vec3::Y / normal.y } else { normal };
            let blocks = |_, motion| motion != Motion::Kinematic;
            at = self.slide(at, way * (SKIN - gap), blocks, |_| false).0;
        }
        at
    }

    /// Whether the capsule must move out of a body. A dynamic body gives way itself, unless it is
    /// underfoot or jammed: a pushed body can end a step inside a wall, and a capsule that followed
    /// would hold it there.
    fn yields_to(&self, hit: &Hit) -> bool {
        let is_slow = |speed| speed < JAMMED_SPEED;
        let is_jammed =
            || hit.gap < -SLOP && self.query.nearby.speed(hit.body).is_some_and(is_slow);
        hit.motion != Motion::Dynamic || self.is_walkable(hit.normal) || is_jammed()
    }

    /// Moves horizontally. Keeps the horizontal speed on a walkable slope, and treats any steeper
    /// slope as a vertical wall.
    fn move_horizontally(&self, mut at: Vec3, mut left: Vec3) -> (Vec3, Walls) {
        let (wanted, mut walls) = (left, Walls::default());
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(&mut at, &mut left, |_, _| true) else { break };
            let outward = hit.normal.with_y(0.0);
            if self.is_walkable(hit.normal) {
                left.y = -outward.dot(left) / hit.normal.y;
                continue;
            }
            walls.lowest = Some(walls.lowest.unwrap_or(f32::INFINITY).min(hit.point.y));
            walls.first = walls.first.or(Some(hit));
            walls.dynamic = walls.dynamic.or((hit.motion == Motion::Dynamic).then_some(hit));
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
        let CharacterCapsule { radius, half_height, step_height, .. } = self.query.capsule;
        // Half-way over an edge, the capsule's bottom is below what it stands on.
        let highest = self.move_down(from, 2.0 * SKIN).1?.point.y + step_height + SLOP;
        if wall_height > highest {
            return None;
        }
        let (mut at, mut rise) =
            (from, Vec3::Y * (highest + SKIN + radius + half_height - from.y).max(0.0));
        self.advance(&mut at, &mut rise, |_, _| true);
        let (over, walls) = self.move_horizontally(at, across);
        let (end, ground) = self.move_down(over, over.y - from.y + 2.0 * SKIN);
        let is_further = (end - blocked).dot(across) > NEGLIGIBLE * across.length();
        (is_further && ground?.point.y <= highest).then_some(((end, ground), walls))
    }

    /// Moves down until the capsule stands, sliding off unwalkable surfaces.
    fn move_down(&self, from: Vec3, depth: f32) -> Landing {
        let (mut surface, mut last) = (None, None);
        let stops = |hit: &Hit| {
            (surface, last) = (self.ground_normal(hit), Some(*hit));
            surface.is_some()
        };
        let (at, ground) = self.slide(from, Vec3::NEG_Y * depth, |_, _| true, stops);
        // A capsule wedged between two steep slopes counts as standing.
        let is_wedged = depth > SKIN && from.distance_squared(at) < (depth * 1e-3).powi(2);
        let ground = ground.or(last.filter(|_| is_wedged));
        (at, ground.map(|hit| Hit { normal: surface.unwrap_or(Vec3::Y), ..hit }))
    }

    /// The normal of the surface at a contact, if that surface is walkable.
    ///
    /// The capsule meets an edge at a steep angle, however flat the top is. A step's edge supports
    /// the capsule, so that it rolls over. At the edge of a higher drop it falls.
    fn ground_normal(&self, hit: &Hit) -> Option<Vec3> {
        if self.is_walkable(hit.normal) {
            return Some(hit.normal);
        }
        let outward = (hit.normal.y > MIN_NORMAL_Y).then_some(hit.normal.with_y(0.0))?;
        let (above, aside) =
            (hit.point + Vec3::Y * ABOVE_EDGE, outward.normalize_or_zero() * BESIDE_EDGE);
        let top = self.query.surface_below(above - aside, 2.0 * ABOVE_EDGE)?;
        let depth = ABOVE_EDGE + self.query.capsule.step_height + BESIDE_EDGE;
        (self.is_walkable(top) && self.query.surface_below(above + aside, depth).is_some())
            .then_some(top)
    }

    /// Slides along surfaces, and along the crease between two, until `stops` accepts a contact.
    fn slide(
        &self,
        mut at: Vec3,
        mut left: Vec3,
        blocks: impl Fn(BodyId, Motion) -> bool + Copy,
        mut stops: impl FnMut(&Hit) -> bool,
    ) -> (Vec3, Option<Hit>) {
        let mut former = Vec3::ZERO;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(&mut at, &mut left, blocks) else { break };
            if stops(&hit) {
                return (at, Some(hit));
            }
            left = left.reject_from_normalized(hit.normal);
            if left.dot(former) < 0.0 {
                left = left.project_onto_normalized(former.cross(hit.normal).normalize_or_zero());
            }
            former = hit.normal;
        }
        (at, None)
    }

    /// Moves as far as one sweep allows, and returns the contact that stopped the motion.
    fn advance(
        &self,
        at: &mut Vec3,
        left: &mut Vec3,
        blocks: impl Fn(BodyId, Motion) -> bool,
    ) -> Option<Hit> {
        if left.length_squared() < NEGLIGIBLE * NEGLIGIBLE {
            return None;
        }
        let found = self.query.sweep(*at, *left, blocks);
        let share = found.map_or(1.0, |(share, _)| share);
        (*at, *left) = (*at + *left * share, *left * (1.0 - share));
        found.map(|(_, hit)| hit)
    }

    /// How far the ground can drop within one move, and still be followed.
    fn max_drop(&self, across: Vec3) -> f32 {
        let CharacterCapsule { step_height, max_slope, .. } = self.query.capsule;
        step_height.max(across.length() * max_slope.tan()) + 2.0 * SKIN
    }

    fn is_walkable(&self, normal: Vec3) -> bool {
        normal.y >= self.min_ground_normal_y
    }
}
