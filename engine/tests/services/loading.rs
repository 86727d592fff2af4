//! Promises: progress, priority, cancellation and errors.

use crate::gate::{Gate, Gated};
use crate::harness::*;
use scurry::ErrorKind;
use scurry::prelude::*;
use serde_json::json;
use std::time::{Duration, Instant};

/// Loads end when they really do, as in a window.
fn in_real_time(app: App) -> App {
    app.option("Headless Load Frames", 0).register::<Gated>("Gated")
}

/// Waits without playing a frame.
fn wait_until(done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_headless_load_takes_a_fixed_number_of_frames_and_gives_its_subtree_once() {
    each(|game| {
        game.write("level.nut", group("Level", many(9, "Nut")));
        let mut promise = game.load("level.nut");
        for share in [0.0, 0.25, 0.5, 0.75] {
            assert_eq!((promise.progress(), promise.is_done()), (share, false));
            assert!(promise.take().is_none());
            game.run(1);
        }
        assert_eq!((promise.progress(), promise.is_done()), (1.0, true));
        assert_eq!(promise.take().unwrap().unwrap().nut_count(), 10);
        assert!(promise.take().is_none() && promise.is_done() && !game.has("Level"));
    });
}

#[test]
fn progress_follows_the_file_and_changes_only_between_frames() {
    each_with(in_real_time, |game| {
        let gate = Gate::closed();
        let nuts = many(1100, "Nut").chain([gate.nut("middle")]).chain(many(1000, "Nut"));
        game.write("level.nut", group("Level", nuts));
        let promise = game.load("level.nut");
        game.run_until(|_| !gate.arrivals().is_empty());
        game.run(1);
        let halfway = promise.progress();
        assert_about(halfway, 0.5, 0.1);

        // The lane has one thread, so the first load is over when it starts on this one.
        game.write("next.nut", gate.nut("next"));
        let _next = game.load("next.nut");
        gate.open();
        wait_until(|| gate.arrivals().len() == 2);
        assert_eq!((promise.progress(), promise.is_done()), (halfway, false));
        game.run(1);
        assert_eq!((promise.progress(), promise.is_done()), (1.0, true));
    });
}

#[test]
fn frames_go_on_while_the_background_lane_is_full() {
    each_with(
        |app| in_real_time(app).option("Background Workers", 3),
        |game| {
            let gate = Gate::closed();
            game.write("slow.nut", gate.nut("slow"));
            let promises: Vec<_> = (0..8).map(|_| game.load("slow.nut")).collect();
            game.run_until(|_| gate.arrivals().len() == 3);
            game.floor();
            let pile = Vec::from_iter((0..150).map(|at| {
                let at = vec3((at % 5) as f32, (1 + at / 25) as f32, (at / 5 % 5) as f32) * 1.05;
                game.body("", PhysicsNut::dynamic(CUBE), at)
            }));
            game.run(40);
            assert_about(game.at(pile[0]).y, 0.5, 0.05);
            assert!(!promises.iter().any(Promise::is_done) && gate.arrivals() == ["slow"; 3]);
            gate.open();
            game.run_until(|_| promises.iter().all(Promise::is_done));
        },
    );
}

#[test]
fn loads_start_by_priority_and_one_that_was_dropped_never() {
    each_with(in_real_time, |game| {
        let gate = Gate::closed();
        let mut ask = |name, priority| {
            game.write(name, gate.nut(name));
            let promise = game.act(move |cx| cx.instantiate_multithread(name, priority));
            game.run_until(|_| !gate.arrivals().is_empty());
            promise
        };
        let promises = [
            ask("running", Priority::Low),
            ask("low", Priority::Low),
            ask("first", Priority::Normal),
            ask("second", Priority::Normal),
            ask("high", Priority::High),
        ];
        drop(ask("dropped", Priority::High));
        game.act(|cx| drop(cx.instantiate_multithread("dropped", Priority::High)));
        gate.open();
        game.run_until(|_| promises.iter().all(Promise::is_done));
        assert_eq!(gate.arrivals(), ["running", "high", "first", "second", "low"]);
    });
}

#[test]
fn a_load_that_is_dropped_or_quit_halfway_is_not_waited_for_and_leaks_nothing() {
    for (workers, quits) in [1, 2, 5].into_iter().flat_map(|count| [(count, false), (count, true)])
    {
        let (mut game, gate) =
            (Game::new(in_real_time(App::new().workers(workers))), Gate::closed());
        let resources = game.engine.report().resources;
        let mesh = json!({"type": "MeshNut", "name": "Ball", "mesh": "builtin:sphere"});
        let nuts = [mesh].into_iter().chain((0..3000).map(|_| gate.nut("nut")));
        game.write("level.nut", group("Level", nuts));
        let mut promise = None;
        let holder = Actor::on(On::Ready, move |cx| {
            promise.replace(cx.instantiate_multithread("level.nut", Priority::Normal));
        });
        let holder = game.edit(|world| world.spawn(holder).id());
        game.run_until(|_| gate.alive() == 1);
        assert!(game.engine.report().resources > resources);

        if quits {
            game.act(|cx| cx.quit());
            drop(game);
            gate.open();
            wait_until(|| gate.alive() == 0);
        } else {
            game.destroy(holder);
            game.run(2);
            gate.open();
            game.run_until(|game| gate.alive() == 0 && game.engine.report().resources == resources);
        }
        let read = gate.arrivals();
        assert!(read.len() <= 256 && read.iter().all(|tag| tag == "nut"), "{}", read.len());
    }
}

#[test]
fn a_finished_load_that_nobody_takes_is_freed() {
    each_with(in_real_time, |game| {
        let gate = Gate::closed();
        gate.open();
        game.write("level.nut", group("Level", (0..2000).map(|_| gate.nut("nut"))));
        let promise = game.load("level.nut");
        game.run_until(|_| promise.is_done());
        assert_eq!(gate.alive(), 2000);
        drop(promise);
        game.run_until(|_| gate.alive() == 0);
    });
}

#[test]
fn twenty_loads_at_once_read_one_mesh_once() {
    each_with(
        |app| app.option("Background Workers", 4),
        |game| {
            game.write("leaf.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
            for at in 0..20 {
                let path = ["leaf.obj", "./leaf.obj"][at % 2];
                game.write(
                    &format!("{at}.nut"),
                    json!({"type": "MeshNut", "name": "Leaf", "mesh": path}),
                );
            }
            let before = game.engine.report().files_read;
            let promises =
                game.act(|cx| {
                    Vec::from_iter((0..20).map(|at| {
                        cx.instantiate_multithread(&format!("{at}.nut"), Priority::Normal)
                    }))
                });
            game.run(4);
            game.act(|cx| {
                for mut promise in promises {
                    cx.attach(NutId::ROOT, promise.take().unwrap().unwrap());
                }
            });
            let report = game.engine.report();
            assert_eq!((report.files_read - before, report.gpu_meshes), (21, 1));
            assert_eq!(game.world().all::<MeshNut>().count(), 20);
        },
    );
}

#[test]
fn a_promise_gives_the_error_of_its_file_and_the_game_goes_on() {
    each_with(
        |app| app.register::<Gated>("Gated").strict(),
        |game| {
            game.write("cut.nut", "{\n\"type\": \"Nut\",\n\"name\": ");
            game.write("typo.nut", json!({"type": "MeshNutt", "name": "Typo"}));
            game.write(
                "lost.nut",
                json!({"type": "PhysicsNut", "name": "Lost", "collisionShape": "lost.shape"}),
            );
            game.write("panic.nut", Gate::closed().nut("panic"));
            for (file, kind, words) in [
                ("missing.nut", ErrorKind::Unreadable, "missing.nut"),
                ("cut.nut", ErrorKind::Malformed, "cut.nut:3"),
                ("typo.nut", ErrorKind::UnknownType, "\"MeshNut\"?"),
                ("lost.nut", ErrorKind::Unreadable, "lost.shape"),
                (
                    "panic.nut",
                    ErrorKind::JobPanicked,
                    "panic.nut: a background job panicked: the gate fell over",
                ),
            ] {
                let mut promise = game.load(file);
                game.run(4);
                let error = promise.take().unwrap().unwrap_err();
                assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");

                game.write(file, group("Mended", []));
                let mut promise = game.load(file);
                game.run(4);
                assert_eq!(promise.take().unwrap().unwrap().nut_count(), 1);
            }
        },
    );
}
