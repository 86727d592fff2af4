//! What a game sees of an agent: its component, its state and its messages.

use super::Route;
use scurry::prelude::*;
use scurry::{Edit, ToNut};

/// Has a nut walk to a target or a destination, around walls and other agents. A [`CharacterNut`]
/// is walked, and any other nut is moved over the mesh. The engine never changes this component.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct NavigationAgent {
    /// The nut that it follows.
    pub target: NutId,
    /// Where it goes, if it has no target.
    pub destination: Option<Vec3>,
    /// Its top speed, in metres a second.
    pub speed: f32,
    /// The most that its velocity changes in a second.
    pub acceleration: f32,
    /// The most radians a second by which it turns to face its way. At 0 it is not turned.
    pub turn_speed: f32,
    /// How near it comes. For a target that is a character or an agent, this is the gap between them.
    pub stop_distance: f32,
    /// The room that it needs among other agents.
    pub radius: f32,
    /// Whether it gives way to other agents, and they to it.
    pub avoids: bool,
    /// How far the nut is above the ground. A character's follows from its height.
    pub height_offset: f32,
    /// The map that it walks on.
    pub map: String,
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum AgentStatus {
    /// It has no goal.
    #[default]
    Idle,
    /// It is further from the mesh than the `snapDistance`, or its map has none yet.
    OffMesh,
    /// It waits for its turn in the search budget.
    Searching,
    /// It is on its way.
    Moving,
    /// It is on a link.
    Crossing,
    /// It is at its goal.
    Arrived,
    /// It cannot reach its goal, and is as near as it can get.
    Blocked,
}

/// An agent as the last fixed step left it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AgentState {
    /// What it is doing.
    pub status: AgentStatus,
    /// In metres a second.
    pub velocity: Vec3,
}

/// A message to an agent's nut: it has come to its goal, or as near as it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arrived {
    /// False if the goal cannot be reached.
    pub reached: bool,
}

/// A message to an agent's nut: it has begun to cross a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LinkEntered {
    /// The [`NavigationLinkNut`](crate::NavigationLinkNut).
    pub link: NutId,
}

/// Orders for a nut, which gets a default [`NavigationAgent`] if it has none.
///
/// ```
/// # use scurry::prelude::*;
/// use scurry_navigation::Steer;
///
/// fn raise_alarm(cx: &mut Context, guard: NutId, thief: NutId) {
///     cx.edit(guard).follow(thief);
///     cx.go_to(Vec3::ZERO);
/// }
/// ```
pub trait Steer: Sized {
    /// Sets the agent's target and its destination.
    fn set_goal(self, target: NutId, destination: Option<Vec3>) -> Self;

    /// Has it walk to a point.
    fn go_to(self, destination: Vec3) -> Self {
        self.set_goal(NutId::NONE, Some(destination))
    }

    /// Has it follow a nut.
    fn follow(self, target: NutId) -> Self {
        self.set_goal(target, None)
    }

    /// Takes its goal away.
    fn halt(self) -> Self {
        self.set_goal(NutId::NONE, None)
    }
}

impl Default for NavigationAgent {
    fn default() -> Self {
        Self {
            target: NutId::NONE,
            destination: None,
            speed: 3.5,
            acceleration: 30.0,
            turn_speed: 10.0,
            stop_distance: 0.2,
            radius: 0.4,
            avoids: true,
            height_offset: 0.0,
            map: String::new(),
        }
    }
}

impl NavigationAgent {
    /// An agent that walks to a point.
    pub fn going_to(destination: Vec3) -> Self {
        Self { destination: Some(destination), ..Self::default() }
    }

    /// An agent that follows a nut.
    pub fn following(target: NutId) -> Self {
        Self { target, ..Self::default() }
    }

    /// Where its goal is now.
    pub(super) fn goal(&self, world: &Snapshot) -> Option<Vec3> {
        let of_target = world.nut(self.target).map(NutRef::global_position);
        of_target.or(self.destination).filter(|goal| goal.is_finite())
    }
}

impl AgentState {
    /// The state of a nut, if it is an agent.
    pub fn of(nut: NutRef<'_>) -> Option<Self> {
        let state = |&Route { status, velocity, .. }| Self { status, velocity };
        nut.get::<NavigationAgent>().map(|_| nut.get().map(state).unwrap_or_default())
    }
}

impl Component for NavigationAgent {
    fn describe(ty: &mut Describe<Self>) {
        ty.help("target", "The nut that it follows.")
            .help("destination", "Where it goes, if it has no target.")
            .range("speed", 0.0..=1e3)
            .help("speed", "Its top speed, in metres a second.")
            .range("acceleration", 0.01..=1e6)
            .help("acceleration", "The most that its velocity changes in a second.")
            .range("turnSpeed", 0.0..=1e6)
            .help("turnSpeed", "The most radians a second by which it turns to face its way.")
            .range("stopDistance", 0.0..=1e4)
            .help("stopDistance", "How near it comes to its goal.")
            .range("radius", 0.0..=100.0)
            .help("radius", "The room that it needs among other agents.")
            .help("avoids", "Whether it gives way to other agents, and they to it.")
            .range("heightOffset", -1e3..=1e3)
            .help("heightOffset", "How far the nut is above the ground, unless it is a character.")
            .help("map", "The map that it walks on.");
    }
}

impl Steer for &mut Context<'_> {
    fn set_goal(self, target: NutId, destination: Option<Vec3>) -> Self {
        let former: Option<&NavigationAgent> = self.get();
        if former.is_none_or(|it| (it.target, it.destination) != (target, destination)) {
            self.insert(NavigationAgent {
                target,
                destination,
                ..former.cloned().unwrap_or_default()
            });
        }
        self
    }
}

impl<N: ToNut> Steer for Edit<'_, N> {
    fn set_goal(self, target: NutId, destination: Option<Vec3>) -> Self {
        self.modify_or_insert(move |it: &mut NavigationAgent| {
            (it.target, it.destination) = (target, destination)
        })
    }
}
