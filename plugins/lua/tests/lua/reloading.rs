//! Scripts that change while the game runs.

use crate::harness::*;

fn reloading() -> Draft {
    draft().with(|app| app.option("Hot Reload", true).option("Hot Reload Period", 0))
}

#[test]
fn a_reload_keeps_state_and_brings_new_code_and_new_defaults() {
    let script = |version: u32| {
        format!(
            "local It = {{ count = 0, readies = 0, speed = {version}, set = {version}, new{version} = 0 }}
            function It:ready() self.readies += 1 end
            function It:update(cx) self.count += 1 self.version = {version} end return It"
        )
    };
    let nuts = (0..70).map(|at| scripted(&format!("{at}"), "it.lua", json!({"set": 9})));
    let mut game = reloading().file("it.lua", script(1)).start(nuts);
    game.steps(5);
    game.rewrite("it.lua", &script(2), |game| game.get("69", "scriptState")["version"] == 2);
    game.steps(1);
    let frames = game.world().time().frame();
    for nut in ["0", "69"] {
        let state = ["count", "readies", "speed", "set", "new2"].map(|name| game.get(nut, name));
        assert_eq!(state, [frames, 1, 2, 9, 0]);
    }
}

#[test]
fn a_change_to_a_module_reaches_the_scripts_that_require_it() {
    let script = format!("local step = require('step') {}", updating("self.count = step"));
    let mut game = reloading().file("step.lua", "return 1").alone(script);
    game.rewrite("step.lua", "return 2", |game| game.get("It", "count") == 2);
}

#[test]
fn mending_a_file_clears_its_error_and_a_bad_mend_is_told() {
    let broken = updating("self.count += 1 error('boom')");
    let mut game = reloading().alone(&broken);
    game.steps(3);
    game.says(&["it.lua:2", "boom"]);
    game.rewrite("it.lua", &broken, Game::has_errors);
    game.says(&["it.lua:2", "boom"]);
    game.rewrite("it.lua", &updating("self.count += 10"), |game| game.error_of("It").is_none());
    assert_eq!(game.get("It", "count"), 12);
}

#[test]
fn an_edit_that_does_not_compile_leaves_the_last_good_version_running() {
    let mut game = reloading().alone(updating("self.count += 1"));
    game.rewrite("it.lua", "\n\nlocal = 1", Game::has_errors);
    game.says(&["it.lua:3"]);
    assert_eq!(game.get("It", "count"), game.world().time().frame());
}

#[test]
fn a_script_that_was_broken_from_the_start_is_made_ready_once_it_is_mended() {
    let mended =
        "return { speed = 1, twice = 0, ready = function(self) self.twice = 2 * self.speed end }";
    for broken in ["return {", "return { speed = 1, ready = function() error('boom') end }"] {
        let nut = scripted("It", "it.lua", json!({"Speed": 4}));
        let mut game = reloading().file("it.lua", broken).start([nut]);
        game.says(&["it.lua:1"]);
        let is_ready = |game: &Game| game.world().property(game.id("It"), "twice") == Ok(json!(8));
        game.rewrite("it.lua", mended, is_ready);
        assert_eq!(game.error_of("It"), None);
    }
}
