//! The scenes, and what they share.

pub mod airlock;
pub mod chase;
mod churn;
mod city;
mod common;
mod hierarchy;
mod pile;
mod swarm;

use scurry::prelude::App;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    Swarm,
    Hierarchy,
    City,
    Chase,
    Churn,
    Pile,
    Airlock,
}

impl Scene {
    pub const ALL: [Self; 7] = [
        Self::Swarm,
        Self::Hierarchy,
        Self::City,
        Self::Chase,
        Self::Churn,
        Self::Pile,
        Self::Airlock,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Swarm => "swarm",
            Self::Hierarchy => "hierarchy",
            Self::City => "city",
            Self::Chase => "chase",
            Self::Churn => "churn",
            Self::Pile => "pile",
            Self::Airlock => "airlock",
        }
    }

    pub fn default_count(self) -> usize {
        match self {
            Self::Swarm | Self::Chase | Self::Airlock => 100_000,
            Self::Hierarchy => 136_500,
            Self::City => 1_000_000,
            Self::Churn => 50_000,
            Self::Pile => 4_000,
        }
    }

    pub fn app(self, count: usize, colliders: usize) -> App {
        let app: App = App::new().option("Window Name", self.name()).option("Max Nuts", 1 << 30);
        match self {
            Self::Swarm => swarm::add(app, count),
            Self::Hierarchy => hierarchy::add(app, count),
            Self::City => city::add(app, count),
            Self::Chase => chase::add(app, count),
            Self::Churn => churn::add(app, count),
            Self::Pile => pile::add(app, count),
            Self::Airlock if colliders > 0 => {
                airlock::add(pile::add(app, Self::Pile.default_count()))
            }
            Self::Airlock => airlock::add(swarm::add(app, 10_000)),
        }
    }
}

impl std::str::FromStr for Scene {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|scene: &Self| scene.name() == name)
            .ok_or("there is no such scene")
    }
}
