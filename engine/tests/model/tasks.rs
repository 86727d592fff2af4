//! Work of each frame that belongs to no nut.

use crate::harness::*;
use std::time::Duration;

/// A task that spawns a nut named for itself and for how many nuts it saw.
fn counter(name: &'static str, stage: Stage) -> Task {
    let work = move |cx: &mut Context| {
        let seen = cx.world().root().children().count();
        cx.spawn(PlainNut).set_name(&format!("{name} saw {seen}"));
    };
    Task::new(name, stage, work).cost(Duration::from_millis(1))
}

#[test]
fn tasks_commit_after_the_hooks_in_their_order_and_see_those_they_wait_for() {
    let app = || {
        app()
            .task(counter("late", Stage::LateUpdate))
            .task(counter("last", Stage::Update).after("waits").after("b"))
            .task(counter("waits", Stage::Update).after("a"))
            .task(counter("b", Stage::Update))
            .task(counter("a", Stage::Update))
            .task(counter("fixed", Stage::FixedUpdate))
    };
    each_with(app, |game| {
        game.run(|_, cx| _ = cx.spawn(PlainNut).set_name("hook"));
        let wanted = [
            "Runner",
            "fixed saw 1",
            "hook",
            "b saw 2",
            "a saw 2",
            "waits saw 5",
            "last saw 6",
            "late saw 7",
        ];
        assert_eq!(child_names(game.world().root()), wanted);
    });
}

#[test]
fn a_task_keeps_state_and_has_the_roots_components_and_numbers_of_its_own() {
    let drawn = Log::new();
    let app = || {
        let (mut frames, logs) = (0, [drawn.clone(), drawn.clone()]);
        let [first, second] = logs;
        let count = Task::new("count", Stage::Update, move |cx| {
            frames += 1;
            cx.insert(health(frames));
            first.push(cx.random().bits());
        });
        app()
            .task(count)
            .task(Task::new("draw", Stage::Update, move |cx| second.push(cx.random().bits())))
    };
    each_with(app, |game| {
        game.steps(3);
        assert_eq!(game.world().root().get(), Some(&health(3)));
    });
    let mut drawn = drawn.take();
    drawn.sort_unstable();
    assert!(drawn.chunk_by(u64::eq).map(<[u64]>::len).eq([WORKERS.len(); 6]));
}

#[test]
fn an_order_that_cannot_be_kept_stops_the_start() {
    let task = |name| counter(name, Stage::Update);
    let circle = app().task(task("egg").after("hen")).task(task("hen").after("egg"));
    let missing = app().task(task("egg").after("hen"));
    let other_stage = app().task(task("egg").after("hen")).task(counter("hen", Stage::LateUpdate));
    for app in [circle, missing, other_stage] {
        let error = app.build().err().unwrap();
        assert_eq!(error.kind(), ErrorKind::BadTaskOrder);
        assert_says(&error, &["egg", "hen"]);
    }
}

#[test]
fn a_hook_that_is_run_at_once_commits_as_any_other_does() {
    each(|game| {
        let [direct, deferred] = ["A", "B"].map(|name| game.add(name, Actor::default()));
        let run = |world: &mut World, nut| {
            world.run_hook(nut, |me: &mut Actor, cx| {
                me.count += 1;
                cx.set_position(Vec3::X);
                cx.insert(health(7));
                cx.spawn_under(nut, PlainNut).set_name("Child");
                cx.send(nut, Poke(3));
                me.count
            })
        };
        assert_eq!(game.edit(|world| run(world, direct)), Some(1));
        game.run(move |_, cx| cx.defer(move |world| _ = run(world, deferred)));
        for nut in [direct, deferred] {
            assert_eq!(game.nut(nut).position(), Vec3::X);
            assert_eq!(game.nut(nut).get(), Some(&health(7)));
            assert_eq!(child_names(game.nut(nut)), ["Child"]);
            assert_eq!((game.actor(nut).count, game.actor(nut).pokes()), (1, vec![3]));
        }

        let fail = |_: &mut Actor, cx: &mut Context| {
            cx.destroy();
            panic!("no");
        };
        assert!(game.edit(|world| world.run_hook(direct, fail).is_none()));
        assert_says(&game.error(ErrorKind::HookPanicked), &["/A", "no"]);
        assert!(!game.is_gone(direct));
        assert_eq!(game.edit(|world| run(world, direct)), None);
        assert_eq!(game.edit(|world| run(world, NutId::NONE)), None);
    });
}
