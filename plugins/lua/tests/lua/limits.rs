//! The budgets and the sandbox.

use crate::harness::*;

fn frugal() -> Draft {
    draft().with(|app| app.option("Lua.steps", 100_000).option("Lua.memory", 4))
}

#[test]
fn a_hook_that_runs_away_is_stopped() {
    const STEPS: &str = "more than 100000 steps";
    const MEMORY: &str = "more than 4 MiB";
    for (body, cause) in [
        ("while true do end", STEPS),
        ("while true do pcall(function() while true do end end) end", STEPS),
        ("xpcall(error, function() while true do end end)", STEPS),
        ("coroutine.resume(coroutine.create(function() while true do end end))", STEPS),
        ("string.find(string.rep('a', 50), string.rep('a*', 50) .. 'b')", STEPS),
        ("table.move({}, 1, 1e9, 2)", STEPS),
        ("local t = table.create(1e5, 0) for _ = 1, 100 do table.insert(t, 1, 0) end", STEPS),
        ("for _ = 1, 1000 do cx:spawn({}) end", STEPS),
        ("local t = {} for _ = 1, 30 do t = { t, t } end cx:share('t', t)", STEPS),
        ("local s = 'x' while true do s ..= s end", MEMORY),
        ("local t = {} while true do t = { t, table.create(1000) } end", MEMORY),
        ("self.b = buffer.create(1e9)", MEMORY),
    ] {
        let mut game = frugal().alone(updating(body));
        game.steps(2);
        game.says(&["./it.lua", "/Scene/It: ", cause]);
        assert_eq!(game.world().root().children().count(), 1, "{body}");
    }
}

#[test]
fn the_budget_counts_work_and_each_hook_has_its_own() {
    let mut game = frugal().alone(updating("for _ = 1, 90000 do self.count += 1 end"));
    game.steps(3);
    assert_eq!(game.get("It", "count"), 270_000);

    let stopped_at = |workers| {
        let endless = updating("while true do self.count += 1 end");
        let mut game = frugal().with(|app| app.workers(workers)).alone(endless);
        game.steps(1);
        game.says(&["./it.lua:2: /Scene/It: it ran for more than"]);
        game.get("It", "count").as_u64().unwrap()
    };
    assert!((99_990..=100_001).contains(&stopped_at(1)) && stopped_at(1) == stopped_at(3));
}

#[test]
fn an_endless_loop_in_many_nuts_is_not_run_for_each() {
    let nuts = (0..100).map(|at| scripted(&format!("{at}"), "it.lua", json!({})));
    let draft = frugal().with(|app| app.option("Lua.machines", 1));
    let mut game = draft.file("it.lua", updating("while true do end")).start(nuts);
    game.steps(2);
    let errors = game.errors();
    assert!(errors.len() == 4 && errors[3].contains("stopped too"), "{errors:#?}");
    assert!(game.error_of("99").is_some());
}

#[test]
fn a_slow_leak_costs_the_nut_that_leaks_and_garbage_costs_nobody() {
    let leak = "self.count += 1 self[self.count] = table.create(20000, 0)";
    let litter = "self.count += 1 self.last = table.create(20000, 0)";
    let mut game = (frugal().file("leak.lua", updating(leak)).file("litter.lua", updating(litter)))
        .start([
            scripted("Litter", "litter.lua", json!({})),
            scripted("Leak", "leak.lua", json!({})),
        ]);
    game.steps(60);
    game.says(&["./leak.lua: /Scene/Leak: the nuts of this script hold more than 4 MiB"]);
    assert_eq!(game.get("Litter", "count"), 60);
}

#[test]
fn scripts_that_each_keep_within_the_limit_keep_their_state_whatever_they_add_up_to() {
    let hoard = updating("self.count += 1 self._hoard = self._hoard or table.create(150000, 0)");
    let names = Vec::from_iter((0..12).map(|at| format!("{at}.lua")));
    let draft = names.iter().fold(frugal(), |draft, name| draft.file(name, &hoard));
    let mut game = draft.start(names.iter().map(|name| scripted(name, name, json!({}))));
    game.steps(3);
    assert!(names.iter().all(|name| game.get(name, "count") == 3));
}

#[test]
fn a_hidden_leak_costs_the_script_that_keeps_it_and_no_heavier_neighbour() {
    let in_coroutine = "self._run = self._run or coroutine.wrap(function() local kept = {}
        while true do table.insert(kept, table.create(10000, 0)) coroutine.yield() end end) self._run()";
    let in_spare_room = "self.count += 1 self[self.count] = table.create(10000)";
    let neighbour = updating(
        "self.count += 1 self._hoard = self._hoard or table.create(150000, 0)
        cx:find('../Leak'):send('note', string.rep(`{self.count} `, 40000))",
    );
    let of_notes = "return { on_note = function(self, _, note) table.insert(self, note) end }";
    for leak in [updating(in_coroutine), updating(in_spare_room), of_notes.into()] {
        let mut game = (frugal().file("leak.lua", leak).file("neighbour.lua", &neighbour))
            .file("notes.lua", of_notes)
            .start(
                [("Leak", "leak.lua"), ("Next", "neighbour.lua")]
                    .map(|(n, it)| scripted(n, it, json!({}))),
            );
        game.steps(80);
        game.says(&["./leak.lua: /Scene/Leak: the nuts of this script hold more than 4 MiB"]);
        assert_eq!(game.get("Next", "count"), 80);
    }
}

#[test]
fn scripts_have_no_way_to_files_or_processes() {
    let story = r#"
        for _, name in { "io", "os", "debug", "package", "load", "loadstring", "loadfile", "dofile",
            "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy" } do
            assert(rawget(_G, name) == nil, name)
        end
        refused("weak table", function() setmetatable({}, { __mode = "k" }) end)
        for _, path in { "../a.nut", "/a.nut", "C:\\a.nut", "./b/../../a.nut", " ..\\a.nut" } do
            for _, attempt in {
                function() cx:spawn(path) end,
                function() cx:instantiate_multithread(path) end,
                function() cx:spawn({ prefab = path }) end,
                function() cx:spawn({ children = { { script = path } } }) end,
                function() cx:spawn({ type = "AirlockNut", scene = path }) end,
                function() cx:spawn({ prefab = "gate.nut", scene = path }) end,
                function() cx:spawn({ prefab = "gate.nut", overrides = { Arch = { mesh = path } } }) end,
                function() cx:spawn({ components = { MeshNut = { mesh = path } } }) end,
                function() cx:set("material", { texture = path }) end,
                function() cx:set("script", path) end,
                function() cx:overlap({ type = "convexHull", mesh = path }, vector.zero) end,
            } do
                refused("outside the project", attempt)
            end
        end
        cx:set("mesh", "builtin:cube")
        cx:spawn({ name = "/ 3: ..." })"#;
    let arch = json!({"type": "MeshNut", "name": "Arch"});
    let gate = json!({"type": "AirlockNut", "name": "Gate", "collisionShape": {"type": "box"}, "children": [arch]});
    draft().file("gate.nut", &gate).story(json!({"type": "MeshNut"}), [], story);
    for setter in ["cx", "cx:me()"] {
        let mut game = (draft()
            .file("it.lua", updating(&format!("{setter}:set('scene', '../a.nut')"))))
        .start([scripted("It", "it.lua", gate.clone())]);
        game.steps(1);
        game.says(&["\"../a.nut\" is outside the project"]);
    }
    draft().alone("return require('../it')").says(&["it.lua:1", "outside the project"]);

    let mut game =
        draft().alone(updating("if cx.time:frame() == 1 then cx:save_game('../../a') end"));
    game.steps(3);
    game.world().finish_saves().unwrap();
    assert_eq!(game.world().saved_games().unwrap(), ["../../a"]);
    assert_eq!(std::fs::read_dir(game.folder.path().join("saves")).unwrap().count(), 1);
}
