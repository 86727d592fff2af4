//! Scripts that are wrong.

use crate::harness::*;

#[test]
fn an_error_names_its_place_once_takes_the_hook_back_and_stops_only_that_script() {
    let body = "self.count += 1 cx:translate(vec3(1, 0, 0)) cx:spawn({ name = cx:me():name() })
        if self.count == 2 and cx:me():name() == 'Bad' then self.absent.field = 1 end";
    let nuts = ["Bad", "Good"].map(|name| scripted(name, "a.lua", json!({})));
    let mut game = draft().file("a.lua", updating(body)).start(nuts);
    game.steps(5);
    game.says(&["./a.lua:3: /Scene/Bad: attempt to index nil with 'field'"]);
    let spawned = |name| game.world().root().children().filter(|it| it.name() == name).count();
    assert_eq!([spawned("Bad"), spawned("Good")], [1, 5]);
    assert_eq!([&game.get("Bad", "position")[0], &game.get("Good", "position")[0]], [1.0, 5.0]);

    let error = game.error_of("Bad").unwrap();
    assert_eq!(
        (error.file(), error.line(), error.nut()),
        (Some("./a.lua"), Some(3), Some("/Scene/Bad"))
    );
    assert_eq!((error.message().as_str(), error.code()), ("attempt to index nil with 'field'", 39));
    assert_eq!(game.error_of("Good"), None);
}

#[test]
fn each_sort_of_error_in_a_hook_has_its_line() {
    for (body, place, cause) in [
        ("cx:set_position('up')", "it.lua:2", "set_position: `position` must be of the type Vec3"),
        ("cx:trnaslate()", "it.lua:2", "trnaslate"),
        ("error({})", "it.lua:2", "it raised a table"),
        ("error('at 12:30: lunch', 0)", "it.lua:2", "at 12:30: lunch"),
        ("helper()", "helper.lua:3", "deep"),
        ("table.sort(nil)", "it.lua:2", "table expected"),
        ("coroutine.yield()", "it.lua:2", "yield"),
        ("require('helper')", "it.lua:2", "top of a file"),
        ("local function f() return f() + 1 end f()", "it.lua:2", "stack overflow"),
        (
            "local t = setmetatable({}, { __index = function(t, k) return t[k] end }) print(t.x)",
            "it.lua:2",
            "stack overflow",
        ),
    ] {
        let mut game = (draft().file("helper.lua", "return function()\n\nerror('deep') end"))
            .alone(format!("local helper = require('helper') {}", updating(body)));
        game.steps(2);
        game.says(&[&format!("./{place}: /Scene/It: "), cause]);
    }
}

#[test]
fn a_script_that_cannot_be_loaded_is_one_error_and_its_nut_keeps_its_properties() {
    for (script, cause) in [
        ("local a = 1\nlocal b = = 2", "it.lua:2: Expected"),
        ("return 5", "must end by returning its table"),
        ("", "must end by returning its table"),
        ("\nrequire('absent')", "it.lua:2: cannot require ./absent.lua"),
        ("require('broken')", "broken.lua:2: "),
        ("require('it')", "require each other"),
        ("return { lateUpdate = function() end }", "spelled `late_update`"),
        ("return { guns = { print } }", "self.guns[1] is a function"),
        ("return { max_speed = 1, maxSpeed = 2 }", "could not tell"),
        ("return { 1, 2 }", "only named fields"),
        ("local x = math.random()", "only within a hook"),
        ("while true do end", "Does a loop not end?"),
        ("\u{1b}Lua\0\u{5}", "it.lua:1"),
    ] {
        let mut game = (draft().file("it.lua", script).file("broken.lua", "\nend"))
            .start([scripted("It", "it.lua", json!({"speed": 3}))]);
        game.steps(2);
        game.says(&[cause]);
        assert!(game.error_of("It").unwrap().file().unwrap().ends_with(".lua"));
        assert!(game.world().scene_text(game.id("It")).unwrap().contains("\"speed\": 3"));
    }
}

#[test]
fn a_misspelt_property_gets_a_hint() {
    let nut = scripted("It", "it.lua", json!({"sped": 3}));
    draft()
        .file("it.lua", "return { speed = 1 }")
        .start([nut])
        .says(&["main.nut:1", "(\"speed\"?)"]);
}

#[test]
fn a_queued_property_that_is_refused_names_the_script_that_set_it() {
    for (set, cause) in [("'scael', 1", "(\"scale\"?)"), ("'position', 0 / 0", "not finite")] {
        let mut game = draft().alone(updating(&format!("cx:me():set({set})")));
        game.steps(2);
        game.says(&["./it.lua: ", "/Scene/It", cause]);
    }
}

#[test]
fn no_arguments_make_the_engine_panic() {
    let script = include_str!("careless.lua");
    let body = json!({"type": "PhysicsNut", "collisionShape": {"type": "box"}});
    let types =
        [("A", json!({"type": "CharacterNut"})), ("B", json!({"type": "Nut"})), ("C", body)];
    let mut game =
        draft().file("it.lua", script).start(types.map(|(name, it)| scripted(name, "it.lua", it)));
    let nuts = ["A", "B", "C"].map(|name| game.id(name));
    game.steps(10);
    for nut in nuts {
        assert_eq!(game.world().script_error(nut), None);
        assert!(game.world().property(nut, "accepted").unwrap().as_u64() > Some(1000));
    }
    assert_eq!(game.errors().into_iter().find(|error| error.contains("panicked")), None);
}
