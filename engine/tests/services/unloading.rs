//! Nothing builds up over many rounds of loading and unloading.

use crate::harness::*;
use scurry::Filter;
use scurry::prelude::*;
use serde_json::json;

#[test]
fn two_hundred_rounds_end_where_the_first_did() {
    let app = App::new().workers(2).option("Headless Drawing", true).option("Attach Budget", 40);
    let app = app.option("Window Size", json!([8, 8])).option("Headless Load Frames", 1);
    let game = &mut Game::new(app);
    game.write("leaf.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    game.write("leaf.mat", json!({"diffuse": [0, 1, 0]}));
    game.write("leaf.shape", json!({"type": "box"}));
    let nuts = (0..20).flat_map(|at| {
        let (mesh, material) = [("leaf.obj", json!("leaf.mat")), ("builtin:cube", json!({}))][at % 2].clone();
        [
            json!({"type": "MeshNut", "name": "Leaf", "mesh": mesh, "material": material, "position": [0, 0, 9]}),
            json!({"type": "PhysicsNut", "name": "Log", "collisionShape": "leaf.shape", "static": at % 2 == 0, "position": [at, 0.5, 0]}),
            json!({"type": "Actor", "name": "Actor"}),
        ]
    });
    game.write("level.nut", group("Level", nuts));
    game.floor();

    let round = |game: &mut Game| {
        let mut promise = game.load("level.nut");
        game.act(move |cx| {
            cx.attach(NutId::ROOT, promise.take().unwrap().unwrap());
        });
        game.run_until(|game| game.has("Level"));
        let report = game.engine.report();
        assert_eq!((report.visible, report.gpu_meshes), (20, 2));
        game.destroy(game.id("Level"));
    };
    let holdings = |game: &mut Game| {
        // Long enough for the engine to look for resources that nothing uses.
        game.run(20);
        let report = game.engine.report();
        let world = game.world();
        let pools = Vec::from_iter(
            world.pools().map(|pool| (pool.name.to_owned(), pool.used, pool.capacity)),
        );
        let bodies =
            world.overlap(cuboid(99.0, 99.0, 99.0), Vec3::ZERO, Quat::IDENTITY, Filter::default());
        (pools, bodies.len(), report.resources, report.gpu_meshes, report.gpu_bytes)
    };
    round(game);
    let first = holdings(game);
    assert_eq!((first.1, first.2, first.3), (1, 0, 0));
    for number in 1..200 {
        round(game);
        assert_eq!(holdings(game), first, "after round {number}");
    }

    // With no rest, a round finds the last one's resources still there, and the device's table of
    // materials grows to hold both.
    let mut hurry = |rounds: usize| {
        (0..rounds).for_each(|_| round(game));
        holdings(game)
    };
    assert_eq!(hurry(10), hurry(200));
}
