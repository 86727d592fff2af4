//! The list of benchmark scenes, with their names and default sizes.

pub mod airlock;
pub mod brawl;
pub mod chase;
mod churn;
mod city;
mod common;
pub mod crowd;
mod hierarchy;
pub mod horde;
#[cfg(feature = "lua")]
pub mod lua_swarm;
mod pile;
mod props;
mod sparks;
mod swarm;

use scurry::prelude::App;
use std::path::Path;

/// A benchmark scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    /// Objects that each fly and spin.
    Swarm,
    /// Trees of spinning objects.
    Hierarchy,
    /// A great many objects, of which one in a hundred moves.
    City,
    /// Objects that follow and hit each other.
    Chase,
    /// Objects that die and are replaced.
    Churn,
    /// Two teams that fight.
    Brawl,
    /// Falling cubes.
    Pile,
    /// A level that streams in and out.
    Airlock,
    /// A fountain of particles.
    Sparks,
    /// Skinned characters that run.
    Crowd,
    /// Agents that cross a maze.
    Horde,
    /// Searches of a ready navigation mesh. It has no frames.
    Paths,
    /// Many different meshes and materials, drawn on the no-op device.
    Props,
    /// `Swarm`, with its logic in a script.
    #[cfg(feature = "lua")]
    LuaSwarm,
}

/// What a run changes of a scene, besides its size.
#[derive(Default)]
pub struct Variant<'a> {
    /// `Airlock`: the objects that have a body.
    pub colliders: usize,
    /// `Crowd`: the file of its characters.
    pub model: Option<&'a Path>,
}

impl Scene {
    /// The scenes that need no Cargo feature.
    pub const ALL: [Self; 11] = [
        Self::Swarm,
        Self::Hierarchy,
        Self::City,
        Self::Chase,
        Self::Churn,
        Self::Brawl,
        Self::Pile,
        Self::Airlock,
        Self::Sparks,
        Self::Crowd,
        Self::Horde,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Swarm => "swarm",
            Self::Hierarchy => "hierarchy",
            Self::City => "city",
            Self::Chase => "chase",
            Self::Churn => "churn",
            Self::Brawl => "brawl",
            Self::Pile => "pile",
            Self::Airlock => "airlock",
            Self::Sparks => "sparks",
            Self::Crowd => "crowd",
            Self::Horde => "horde",
            Self::Paths => "paths",
            Self::Props => "props",
            #[cfg(feature = "lua")]
            Self::LuaSwarm => "lua-swarm",
        }
    }

    pub fn default_count(self) -> usize {
        match self {
            Self::Swarm | Self::Chase | Self::Brawl | Self::Airlock => 100_000,
            Self::Hierarchy => 136_500,
            Self::City | Self::Sparks => 1_000_000,
            Self::Churn | Self::Props => 50_000,
            Self::Pile => 4_000,
            Self::Crowd => 1_000,
            Self::Horde => 10_000,
            Self::Paths => 0,
            #[cfg(feature = "lua")]
            Self::LuaSwarm => 10_000,
        }
    }

    /// The scene as a game, with `count` objects.
    pub fn app(self, count: usize, &Variant { colliders, model }: &Variant<'_>) -> App {
        let app = App::new().option("Window Name", self.name()).option("Max Nuts", 1 << 30);
        match self {
            Self::Swarm => swarm::add(app, count),
            Self::Hierarchy => hierarchy::add(app, count),
            Self::City => city::add(app, count),
            Self::Chase => chase::add(app, count),
            Self::Churn => churn::add(app, count),
            Self::Brawl => brawl::add(app, count),
            Self::Pile => pile::add(app, count),
            Self::Airlock if colliders > 0 => {
                airlock::add(pile::add(app, Self::Pile.default_count()))
            }
            Self::Airlock => airlock::add(swarm::add(app, 10_000)),
            Self::Sparks => sparks::add(app, count),
            Self::Crowd => crowd::add(app, count, model),
            Self::Horde => horde::add(app, count),
            Self::Paths => app,
            Self::Props => props::add(app, count),
            #[cfg(feature = "lua")]
            Self::LuaSwarm => lua_swarm::add(app, count),
        }
    }
}

impl std::str::FromStr for Scene {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut scenes = Self::ALL.into_iter();
        match name {
            "paths" => Ok(Self::Paths),
            "props" => Ok(Self::Props),
            #[cfg(feature = "lua")]
            "lua-swarm" => Ok(Self::LuaSwarm),
            #[cfg(not(feature = "lua"))]
            "lua-swarm" => Err("it needs a build with `--features lua`"),
            _ => scenes.find(|scene| scene.name() == name).ok_or("there is no such scene"),
        }
    }
}
