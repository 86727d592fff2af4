//! Files are loaded once in a machine, and are freed with the last nut that needs them.

use crate::harness::*;

fn numbered(count: u32) -> Vec<String> {
    (0..count).map(|at| format!("{at}.lua")).collect()
}

#[test]
fn a_large_module_counts_against_none_of_the_scripts_that_hold_it() {
    let user =
        format!("local map = require('map') {}", updating("self._map = map self.count += #map"));
    let names = numbered(12);
    let draft = draft().with(|app| app.option("Lua.memory", 4).option("Lua.machines", 1));
    let draft = names.iter().fold(draft, |draft, name| draft.file(name, &user));
    let mut game = (draft.file("map.lua", "return table.create(200000, 1)"))
        .start(names.iter().map(|name| scripted(name, name, json!({}))));
    game.steps(2);
    assert!(names.iter().all(|name| game.get(name, "count") == 400_000));
}

#[test]
fn no_file_can_change_a_module_that_others_share() {
    let counter = "local calls = 0 return { list = {}, next = function() calls += 1 end }";
    for (top, words) in [("lib.next()", "assigned to `calls`"), ("lib.list[1] = 1", "readonly")] {
        let script = format!("local lib = require('lib') {top} return {{}}");
        draft().file("lib.lua", counter).alone(script).says(&["it.lua", words]);
    }
}

#[test]
fn a_reloaded_module_reaches_every_script_also_through_another_module() {
    let user = format!("local step = require('middle') {}", updating("self.count = step"));
    let names = numbered(3);
    let draft = draft().with(|app| app.option("Hot Reload", true).option("Hot Reload Period", 0));
    let draft = names.iter().fold(draft, |draft, name| draft.file(name, &user));
    let mut game =
        (draft.file("middle.lua", "return 10 * require('step')").file("step.lua", "return 1"))
            .start(names.iter().map(|name| scripted(name, name, json!({}))));
    for step in [2, 1] {
        let shows = |game: &Game| names.iter().all(|name| game.get(name, "count") == 10 * step);
        game.rewrite("step.lua", &format!("return {step}"), shows);
    }
}

#[test]
fn a_script_goes_with_its_last_nut_and_so_does_all_that_only_it_needed() {
    let spawner = r#"local own, both = require("own"), require("both")
        return { count = 0, update = function(self, cx) self.count += own + both cx:spawn("pebble.nut") end }"#;
    let nuts = (0..70).map(|_| scripted("Spawner", "spawner.lua", json!({})));
    let mut game =
        (draft().file("spawner.lua", spawner).file("stayer.lua", "require('both') return {}"))
            .file("own.lua", "return 1")
            .file("both.lua", "return 2")
            .file("pebble.nut", json!({"type": "Nut", "name": "Pebble"}))
            .start(nuts.chain([scripted("Stayer", "stayer.lua", json!({}))]));
    let files = ["spawner.lua", "own.lua", "pebble.nut", "both.lua"];
    for (doomed, in_use) in [(69, [true; 4]), (1, [false, false, false, true])] {
        game.steps(1);
        for _ in 0..doomed {
            let nut = game.id("Spawner");
            game.engine.edit(|world| world.edit(nut).destroy());
        }
        game.steps(2);
        assert_eq!(files.map(|file| game.world().is_in_use(file)), in_use);
    }
    game.set("Stayer", "script", json!("spawner.lua")).unwrap();
    game.steps(2);
    assert_eq!(game.get("Stayer", "count"), 6);
}

#[test]
fn freeing_a_script_does_not_pardon_its_runaways() {
    let nuts = (0..4).map(|at| scripted(&format!("{at}"), "it.lua", json!({})));
    let draft = draft().with(|app| app.option("Lua.steps", 1000));
    let mut game = draft.file("it.lua", updating("while true do end")).start(nuts);
    game.steps(1);
    assert_eq!(game.errors().len(), 4);
    (0..4).for_each(|at| game.set(&format!("{at}"), "script", Value::Null).unwrap());
    game.steps(1);
    assert!(!game.world().is_in_use("it.lua"));
    game.set("0", "script", json!("it.lua")).unwrap();
    assert!(game.error_of("0").unwrap().message().contains("stopped too"));
}
