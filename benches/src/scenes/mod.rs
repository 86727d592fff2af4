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
    /// Falling cubes.
    Pile,
    /// A level that streams in and out.
    Airlock,
}

impl Scene {
    pub(crate) const ALL: [Self; 7] = [
        Self::Swarm,
        Self::Hierarchy,
        Self::City,
        Self::Chase,
        Self::Churn,
        Self::Pile,
        Self::Airlock,
    ];

    pub(crate) fn name(self) -> &'static str {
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

    pub(crate) fn default_count(self) -> usize {
        match self {
            Self::Swarm | Self::Chase | Self::Airlock => 100_000,
            Self::Hierarchy => 136_500,
            Self::City => 1_000_000,
            Self::Churn => 50_000,
            Self::Pile => 4_000,
        }
    }

    /// The scene as a game, with `count` objects. Only `Airlock` has any use for `colliders`.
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

#[cfg(test)]
mod tests {
    use super::*;
    use scurry::Report;

    fn play(scene: Scene, count: usize, workers: usize, chunk_size: usize) -> Report {
        let app = scene.app(count, 0).workers(workers).option("Chunk Size", chunk_size);
        let mut engine = app.strict().build().unwrap();
        (0..60).for_each(|_| engine.step().unwrap());
        engine.report()
    }

    #[test]
    fn every_scene_is_the_same_at_any_worker_count() {
        for scene in Scene::ALL.into_iter().filter(|&scene| scene != Scene::Airlock) {
            let count = if scene == Scene::Pile { 500 } else { 21_000 };
            let facts = |report: Report| (report.world_hash, report.visible, report.changes);
            let alone = facts(play(scene, count, 1, 0));
            for (workers, chunk_size) in [(2, 0), (3, 16), (8, 0)] {
                assert_eq!(facts(play(scene, count, workers, chunk_size)), alone, "{scene:?}");
            }
        }
    }

    #[test]
    fn a_swarm_is_one_draw_for_each_pair_of_mesh_and_material() {
        assert_eq!(play(Scene::Swarm, 10_000, 2, 0).draw_calls, 16);
    }

    #[test]
    fn what_a_city_sends_does_not_grow_with_it() {
        let [small, large] = [140_000, 420_000].map(|count| play(Scene::City, count, 2, 0));
        assert!(small.visible > 10_000 && small.visible.abs_diff(large.visible) < 300);
        assert!(large.packet_bytes < small.packet_bytes * 11 / 10);
        // A transform is 48 bytes, and an object that is still costs only its place in the order.
        assert!(large.packet_bytes < large.visible * 6, "{large:?}");
    }
}
