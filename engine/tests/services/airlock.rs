//! The built-in `AirlockNut`.

use crate::harness::*;
use AirlockState::{Attaching, Failed, Loading, Open, Waiting};
use scurry::prelude::*;
use scurry::{Airlock, AirlockNut, AirlockState, ErrorKind, Severity};
use serde_json::{Value, json};

const OUTSIDE: Vec3 = vec3(20.0, 0.0, 0.0);

fn described(properties: Value) -> Value {
    let mut airlock = json!({"type": "AirlockNut", "name": "Airlock", "scene": "next.nut",
        "collisionShape": {"type": "box", "boxHalfDimensions": [2, 2, 2]}});
    airlock.as_object_mut().unwrap().extend(properties.as_object().unwrap().clone());
    airlock
}

/// Adds an airlock at the origin, a file for it to load, and a player outside it.
fn build(game: &mut Game, nuts: usize, properties: Value) -> (NutId, NutId) {
    game.write("next.nut", group("Next", many(nuts, "Nut")));
    let player = game.body("Player", PhysicsNut::kinematic(BALL), OUTSIDE);
    (game.attach(&described(properties)), player)
}

fn status(game: &Game, airlock: NutId) -> Airlock {
    *game.nut(airlock).get().expect("it has its component")
}

/// The states that it goes through in the next frames.
fn states(game: &mut Game, airlock: NutId) -> Vec<AirlockState> {
    let mut states = vec![status(game, airlock).state];
    for _ in 0..12 {
        game.run(1);
        states.push(status(game, airlock).state);
    }
    states.dedup();
    states
}

fn enter(game: &mut Game, visitor: NutId) {
    game.set(visitor, |nut| nut.teleport(Vec3::ZERO));
}

#[test]
fn it_loads_once_when_a_body_enters_and_opens_when_the_level_is_live() {
    each(|game| {
        assert!(game.world().types().any(|info| info.name() == "AirlockNut"));
        let (airlock, player) = build(game, 400, json!({"attachTo": "/Scene"}));
        assert_eq!((states(game, airlock), game.at(airlock)), (vec![Waiting], Vec3::ZERO));
        enter(game, player);
        let mut story = Vec::new();
        for _ in 0..7 {
            game.run(1);
            let Airlock { state, progress, .. } = status(game, airlock);
            assert_eq!(game.has("Scene/Next"), state == Open);
            story.push((state, progress));
        }
        assert_eq!(story[..4], [0.0, 0.25, 0.5, 0.75].map(|share| (Loading, share)));
        assert_eq!(story[4..], [(Attaching, 1.0), (Attaching, 1.0), (Open, 1.0)]);
        assert_eq!(status(game, airlock).level, game.id("Scene/Next"));

        let nuts = game.world().nut_count();
        game.set(player, |nut| nut.teleport(OUTSIDE));
        game.run(3);
        enter(game, player);
        assert_eq!((states(game, airlock), game.world().nut_count()), (vec![Open], nuts));
    });
}

#[test]
fn one_made_in_code_works_and_a_small_level_opens_it_at_once() {
    each(|game| {
        game.write("next.nut", group("Next", []));
        let airlock = game.edit(|world| {
            world.spawn(AirlockNut::new("next.nut")).insert(PhysicsNut::dynamic(CUBE)).id()
        });
        game.body("", PhysicsNut::dynamic(BALL), Vec3::ZERO);
        assert_eq!(states(game, airlock), [Waiting, Loading, Open]);
        assert!(game.has("Next") && game.at(airlock) == Vec3::ZERO);
    });
}

#[test]
fn only_the_visitor_sets_it_off_and_a_path_to_nowhere_earns_a_warning() {
    each(|game| {
        let (airlock, player) = build(game, 1, json!({"visitor": "../Player"}));
        game.body("Stranger", PhysicsNut::kinematic(BALL), Vec3::ZERO);
        assert_eq!(states(game, airlock), [Waiting]);
        enter(game, player);
        assert_eq!(states(game, airlock), [Waiting, Loading, Open]);

        let airlock = game.attach(&described(json!({"visitor": "/Playr"})));
        assert_eq!(states(game, airlock), [Waiting]);
        let warning = game.error(ErrorKind::FileHint);
        assert_eq!((warning.severity(), warning.nut()), (Severity::Warning, Some("/Airlock")));
        assert!(warning.to_string().contains("no nut at \"/Playr\""), "{warning}");
    });
}

#[test]
fn the_level_behind_goes_as_the_new_one_comes_even_if_the_airlock_is_part_of_it() {
    for (nuts, is_inside) in [(1, false), (1, true), (400, false), (400, true)] {
        each(|game| {
            let (airlock, player) = build(game, nuts, json!({"unload": "/Scene/Behind"}));
            let (scene, behind) = (game.id("Scene"), game.attach(&group("Behind", [])));
            game.set(behind, |nut| nut.reparent(scene));
            game.set(airlock, |nut| nut.reparent(if is_inside { behind } else { scene }));
            enter(game, player);
            for _ in 0..12 {
                game.run(1);
                assert_ne!(game.has("Scene/Behind"), game.has("Scene/Next"));
            }
            let state = game.world().nut(airlock).map(|_| status(game, airlock).state);
            assert_eq!((game.has("Scene/Next"), state), (true, (!is_inside).then_some(Open)));
        });
    }
}

#[test]
fn a_failure_is_reported_once_and_keeps_the_level_behind() {
    each_with(
        |app| app.option("Max Nuts", 300),
        |game| {
            for (nuts, properties, kind, words) in [
                (
                    1,
                    json!({"scene": "gone.nut", "unload": "/Scene"}),
                    ErrorKind::Unreadable,
                    "gone.nut",
                ),
                (
                    1,
                    json!({"attachTo": "/Nowhere"}),
                    ErrorKind::BadProperty,
                    "no nut at \"/Nowhere\"",
                ),
                (400, json!({"unload": "/Scene"}), ErrorKind::TooManyNuts, "Max Nuts"),
            ] {
                let (airlock, player) = build(game, nuts, properties);
                enter(game, player);
                assert_eq!(states(game, airlock), [Waiting, Loading, Failed]);
                let error = game.error(kind);
                assert!(
                    error.to_string().contains(words) && game.has("Scene") && !game.has("Next"),
                    "{error}"
                );
                game.destroy(airlock);
                game.destroy(player);
            }
        },
    );
}

#[test]
fn it_opens_with_an_error_if_there_is_nothing_to_unload() {
    each(|game| {
        let (airlock, player) = build(game, 1, json!({"unload": "/Nowhere"}));
        enter(game, player);
        assert_eq!(states(game, airlock), [Waiting, Loading, Open]);
        assert_eq!(game.error(ErrorKind::BadProperty).nut(), Some("/Airlock"));
    });
}

#[test]
fn it_fails_if_the_attach_is_cancelled() {
    each(|game| {
        let (airlock, player) = build(game, 400, json!({"attachTo": "/Scene"}));
        enter(game, player);
        game.run_until(|game| status(game, airlock).state == Attaching);
        game.destroy(game.id("Scene"));
        assert_eq!(states(game, airlock), [Attaching, Failed]);
    });
}

#[test]
fn one_that_was_saved_at_any_stage_ends_with_the_level_in_once() {
    each(|game| {
        for stage in [Waiting, Loading, Attaching, Open] {
            let (airlock, player) = build(game, 400, json!({"attachTo": ".."}));
            let top = game.attach(&group("Top", []));
            game.set(airlock, |nut| nut.reparent(top));
            enter(game, player);
            game.run_until(|game| status(game, airlock).state == stage);
            let save = game.world().dump(top).unwrap();
            game.destroy(top);
            let top = game.edit(|world| {
                world.attach(NutId::ROOT, world.instantiate_text(&save).unwrap().restored()).id()
            });
            game.run(12);
            assert_eq!(status(game, game.id("Top/Airlock")).state, Open, "{stage:?}");
            assert_eq!(
                Vec::from_iter(game.nut(top).children().map(NutRef::name)),
                ["Airlock", "Next"]
            );
            game.destroy(top);
            game.destroy(player);
        }
    });
}
