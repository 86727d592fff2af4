//! Agents: nuts that walk to a goal by themselves.
//!
//! Each fixed step has two tasks. The first has the world to itself: it sorts the agents into a grid,
//! and serves the searches that they have asked for. The second steers all agents in parallel, each
//! of which reads that grid and writes only to its own nut.

mod agent;
mod corridor;
mod crowd;
mod neighbours;
mod planner;
mod route;
mod steering;

pub use agent::{AgentState, AgentStatus, Arrived, LinkEntered, NavigationAgent, Steer};
pub(crate) use crowd::Crowd;
pub(crate) use planner::plan;
pub(crate) use route::Route;
pub(crate) use steering::steer;
