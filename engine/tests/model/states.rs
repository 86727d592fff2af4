//! The engine's states: each has its own world and tasks, and none disturbs another.

use crate::extensions::{Purse, extended, journal};
use crate::files::project;
use crate::harness::*;
use scurry::InputEvent;

/// A play state with a falling ball and a random walker, and a menu with two cubes.
fn with_menu() -> App {
    let play = |world: &mut World| {
        world.spawn(PhysicsNut::dynamic(Shape::Sphere { radius: 0.5 })).set_name("Ball");
        world.spawn(actor(|_, cx, on| {
            if on == On::Update {
                let step = cx.random().bits() % 100;
                cx.translate(Vec3::X * step as f32);
            }
        }));
        cubes(world, 3000);
    };
    extended().setup(play).state("menu", |world| cubes(world, 2))
}

fn cubes(world: &mut World, count: usize) {
    let cube = MeshNut::new(world.load("builtin:cube").unwrap(), Material::default().into());
    for _ in 0..count {
        world.spawn(cube.clone()).set_position(Vec3::Z * 5.0);
    }
}

fn switch(game: &mut Game, state: &'static str) {
    game.edit(move |world| world.switch_state(state));
    assert_eq!(game.world().state(), state);
}

/// Plays a frame in which a hook asks for another world.
fn leave(game: &mut Game, ask: fn(&mut Context)) {
    game.add("Leaver", once(On::Update, move |_, cx| ask(cx)));
    game.step();
}

#[test]
fn a_visit_to_another_state_leaves_no_trace() {
    let mut plain = Game::new(with_menu());
    plain.steps(20);
    each_with(with_menu, |game| {
        game.steps(10);
        switch(game, "menu");
        assert!(game.world().find("Ball").is_none());
        game.edit(|world| {
            world.set_paused(true);
            world.extension_mut::<Purse>().unwrap().0.push(1);
        });
        game.steps(7);
        switch(game, "play");
        game.steps(10);
        assert_eq!(game.world().hash(), plain.world().hash());
        assert_eq!(game.world().time().frame(), 20);
        assert_eq!(game.engine.report().frames, 27);
    });
}

#[test]
fn the_next_frame_draws_the_other_world_alone() {
    let mut game = Game::new(with_menu());
    for (state, cubes) in [("play", 3000), ("menu", 2), ("play", 3000)] {
        switch(&mut game, state);
        for _ in 0..12 {
            game.step();
            assert_eq!(game.engine.report().visible, cubes);
        }
    }
}

#[test]
fn a_restart_begins_the_state_anew_and_extensions_hear_of_every_switch() {
    let fresh = Game::new(with_menu()).world().hash();
    let mut game = Game::new(with_menu().option("First State", "Menu"));
    let log = journal(&game);
    assert_eq!(log.take(), ["new purse in play", "new purse in menu", "entered in menu"]);

    game.edit(|world| world.set_setting("Purse", "most", json!(5))).unwrap();
    leave(&mut game, |cx| cx.switch_state("play"));
    assert_eq!(
        log.take(),
        ["most 5 in menu", "leaving in menu", "most 5 in play", "entered in play"]
    );

    for from in ["play", "menu"] {
        game.steps(3);
        switch(&mut game, from);
        log.take();
        leave(&mut game, |cx| cx.restart_state("play"));
        assert_eq!(game.world().hash(), fresh);
        let leaving = format!("leaving in {from}");
        assert_eq!(
            log.take(),
            [&leaving, "purse unloads in play", "new purse in play", "entered in play"]
        );
    }
    drop(game);
    assert_eq!(log.take(), ["purse unloads in menu", "purse unloads in play", "journal unloads"]);
}

#[test]
fn a_task_runs_in_its_own_state_and_a_held_key_stays_down_but_is_not_pressed_again() {
    let log = Log::new();
    let reader = |name| {
        let log = log.clone();
        Task::new(name, Stage::FixedUpdate, move |cx| {
            log.push((name, cx.input().is_down(Key::Enter), cx.input().pressed(Key::Enter)));
        })
    };
    let mut game = Game::new(with_menu().task(reader("menu").in_state("menu")).task(reader("all")));
    game.engine.input(InputEvent::Press(Key::Enter));
    leave(&mut game, |cx| cx.switch_state("menu"));
    game.step();
    assert_eq!(log.take(), [("all", true, true), ("menu", true, false), ("all", true, false)]);
}

#[test]
fn the_options_give_states_their_scenes_and_a_broken_restart_changes_nothing() {
    let folder = project(r#"{"type": "Nut", "name": "Level"}"#);
    let menu = folder.path().join("menu.nut");
    std::fs::write(&menu, r#"{"type": "Nut", "name": "Title"}"#).unwrap();
    let app = || app().project(folder.path()).option("States", json!({"menu": "./menu.nut"}));
    let mut game = Game::new(app().option("First State", "menu"));
    assert_eq!(child_names(game.world().root()), ["Title"]);

    std::fs::write(&menu, "{").unwrap();
    game.edit(|world| world.restart_state("menu"));
    assert_says(&game.error(ErrorKind::Malformed), &["menu.nut"]);
    assert_eq!(child_names(game.world().root()), ["Title"]);
    assert_says(&app().build().err().unwrap(), &["menu.nut"]);
}

#[test]
fn an_unknown_state_is_an_error_that_suggests_a_known_one() {
    let mut game = Game::new(with_menu());
    game.run(|_, cx| cx.switch_state("mneu"));
    assert_says(&game.error(ErrorKind::UnknownState), &["\"menu\"?"]);
    assert_eq!(game.world().state(), "play");
    let task = Task::new("lost", Stage::Update, |_| {}).in_state("edit");
    for app in [app().option("First State", "edit"), app().task(task)] {
        assert_eq!(app.build().err().unwrap().kind(), ErrorKind::UnknownState);
    }
}

#[test]
fn a_switch_that_a_ready_hook_asks_for_at_the_start_is_made() {
    let forwarding = |to| {
        move |world: &mut World| {
            world.spawn(once(On::Ready, move |_, cx| cx.switch_state(to)));
        }
    };
    let app = || app().state("boot", forwarding("logo")).state("logo", forwarding("play"));
    each_with(
        || app().option("First State", "boot"),
        |game| {
            assert_eq!(game.world().state(), "logo");
            game.step();
            assert_eq!(game.world().state(), "play");
        },
    );
    each_with(app, |game| {
        game.step();
        assert_eq!(game.world().state(), "play");
    });
}
