//! A steady frame allocates nothing, on any thread. The count is the whole process's, so this test
//! has a binary to itself.

#[expect(dead_code, reason = "it needs only the games")]
#[path = "../src/scenes/mod.rs"]
mod scenes;

use scenes::{Scene, Variant};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::alloc::System;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Rapier allocates in its own step, so there is no `Pile`. The physics crate counts our part of it.
const SCENES: [Scene; 6] =
    [Scene::Swarm, Scene::Hierarchy, Scene::City, Scene::Chase, Scene::Churn, Scene::Crowd];

#[test]
fn a_steady_frame_allocates_nothing() {
    for (scene, workers) in SCENES.into_iter().flat_map(|scene| [(scene, 1), (scene, 3)]) {
        let count = scene.default_count().min(30_000);
        let mut engine =
            scene.app(count, &Variant::default()).workers(workers).strict().build().unwrap();
        let (warming, steady) = engine.on_pool(|engine| {
            let mut allocations = |frames| {
                let region = Region::new(ALLOCATOR);
                (0..frames).for_each(|_| engine.step().unwrap());
                region.change().allocations + region.change().reallocations
            };
            (allocations(200), allocations(100))
        });
        assert!(warming > 0, "the counter does not count");
        assert_eq!(steady, 0, "{scene:?} at {workers} workers");
    }
}
