//! What a restore does with `_` fields, failures, new code and memory.

use crate::harness::*;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

fn frugal() -> Draft {
    draft().with(|app| app.option("Lua.steps", 100_000).option("Lua.memory", 4))
}

#[test]
fn a_coroutine_that_has_run_on_gives_one_warning_with_its_script_nut_and_field() {
    for make in ["coroutine.wrap(story)", "{ coroutine.create(story) }"] {
        let script = updating(&format!(
            "local function story() while true do coroutine.yield() end end
            self._story = self._story or {make}
            if type(self._story) == 'table' then coroutine.resume(self._story[1]) else self._story() end"
        ));
        let nuts = (0..40).map(|at| scripted(&format!("{at}"), "it.lua", json!({})));
        let mut game = draft().file("it.lua", script).start(nuts);
        game.steps(1);
        let checkpoint = game.checkpoint();
        game.restore(&checkpoint);
        assert_eq!(game.errors(), NONE);
        for _ in 0..2 {
            game.steps(1);
            game.restore(&checkpoint);
        }
        game.says(&["./it.lua: /Scene/0: self._story holds a coroutine that has run since"]);
    }
}

#[test]
fn a_waiting_coroutine_still_holds_the_tables_that_a_restore_has_put_back() {
    let script = updating(
        "self.count += 1
        if self.count == 1 then
            local bag = { 0 }
            self.bag, self._later = bag, coroutine.wrap(function()
                local held = bag
                coroutine.yield()
                self.total = held[1]
            end)
            self._later()
        end
        self.bag[1] += 10
        if self.count == 4 then self._later() end",
    );
    let mut game = draft().alone(script);
    game.steps(1);
    let checkpoint = game.checkpoint();
    game.steps(2);
    game.restore(&checkpoint);
    game.steps(3);
    assert_eq!(game.get("It", "scriptState")["total"], 40);
}

#[test]
fn a_stopped_script_stays_stopped_and_one_that_stops_later_runs_again() {
    let mut game = draft().alone(updating("self.count += 1 assert(self.count < 3, 'tired')"));
    game.steps(1);
    let running = game.checkpoint();
    game.steps(2);
    game.says(&["tired"]);
    let stopped = game.checkpoint();
    game.restore(&running);
    game.steps(1);
    assert!(game.get("It", "count") == 2 && game.error_of("It").is_none());
    game.restore(&stopped);
    game.steps(2);
    assert!(game.get("It", "count") == 3 && game.error_of("It").is_some());
}

#[test]
fn runaways_are_counted_from_the_checkpoint() {
    let script = updating("self.count += 1 while self.count == 2 do end");
    let nuts = (0..3).map(|at| scripted(&format!("{at}"), "it.lua", json!({})));
    let mut game = frugal().file("it.lua", script).start(nuts);
    game.steps(1);
    let checkpoint = game.checkpoint();
    for _ in 0..3 {
        game.restore(&checkpoint);
        game.steps(1);
        assert_eq!(game.get("2", "count"), 2);
    }
    assert!(game.errors().iter().all(|error| !error.contains("stopped too")));
}

#[test]
fn a_restore_keeps_code_that_was_reloaded_since() {
    let script = |step| {
        format!(
            "local It = {{ count = 0, step = {step}, version = 0 }}
            function It:mark() self.version = {step} end
            function It:update() self.count += self.step self:mark() end return It"
        )
    };
    let mut game = draft().with(|app| app.option("Hot Reload", true)).alone(script(1));
    game.steps(2);
    let checkpoint = game.checkpoint();
    game.rewrite("it.lua", &script(10), |game| game.get("It", "version") == 10);
    let nut = game.id("It");
    for _ in 0..2 {
        game.restore(&checkpoint);
        game.steps(1);
        assert_eq!([game.get("It", "count"), game.get("It", "version")], [12, 10]);
        game.engine.edit(|world| world.edit(nut).destroy());
        game.steps(3);
    }
}

#[test]
fn what_checkpoints_keep_counts_against_no_script() {
    for hold in [
        "self.last = table.create(50000, self.count)",
        "local big = table.create(50000, self.count) self._last = function() return big end",
        "local spare = table.create(50000) self._last = function() return spare end",
        "self._last = coroutine.wrap(function() local big = table.create(50000, 0)
            coroutine.yield() return big end) self._last()",
    ] {
        let mut game = frugal().alone(updating(&format!("self.count += 1 {hold}")));
        let mut kept = Vec::new();
        for _ in 0..40 {
            game.steps(1);
            kept.push(game.checkpoint());
        }
        assert_eq!(game.get("It", "count"), 40, "{hold}");
    }
}

#[test]
fn a_leak_is_stopped_in_the_same_frame_with_and_without_checkpoints() {
    let leak = updating(
        "self.count += 1 self[self.count] = table.create(10000, 0) self.last = table.create(30000, 0)",
    );
    let frames = |takes_checkpoints: bool| {
        let (mut game, mut kept) = (frugal().alone(&leak), Vec::new());
        let frames = (0..100).position(|_| {
            game.steps(1);
            kept.extend(takes_checkpoints.then(|| game.checkpoint()));
            game.has_errors()
        });
        game.says(&["hold more than 4 MiB"]);
        frames
    };
    assert_eq!(frames(true), frames(false));
}

#[test]
fn tables_that_were_collected_since_a_checkpoint_are_made_again() {
    let script = updating(
        "self.count += 1
        if self.count == 1 then
            local inner = { 7 }
            self.kept, self.name = { inner, [inner] = buffer.fromstring('hi') }, tostring(inner)
        elseif self.count == 2 then
            local inner = self.kept[1]
            assert(tostring(inner) == self.name and buffer.tostring(self.kept[inner]) == 'hi')
        end
        if self.count > 1 then self.kept = table.create(50000, 0) end",
    );
    let mut game = frugal().alone(script);
    game.steps(1);
    let checkpoint = game.checkpoint();
    for _ in 0..2 {
        game.steps(20);
        game.restore(&checkpoint);
    }
}

#[test]
fn a_list_with_holes_has_the_same_length_after_a_restore_and_after_a_load() {
    let script = "local It = { lists = {}, lengths = {}, checks = 0 }
        function It:ready()
            for at = 1, 200 do
                local list = table.create(math.random(0, 20))
                for _ = 1, 30 do list[math.random(12)] = if math.random(3) > 1 then true else nil end
                self.lists[at] = list
            end
        end
        function It:update()
            for at, list in self.lists do
                self.lengths[at] = self.lengths[at] or #list
                assert(#list == self.lengths[at], `{#list} was {self.lengths[at]}`)
            end
            self.checks += 1
        end
        return It";
    let mut game = draft().alone(script);
    game.steps(1);
    let checkpoint = game.checkpoint();
    game.steps(1);
    game.restore(&checkpoint);
    game.steps(1);
    game.save_and_load();
    assert_eq!(game.get("It", "checks"), 3);
}

#[test]
fn a_script_takes_restores_and_forgets_a_checkpoint() {
    let body = r#"self.count += 1
        local tries = cx:profile("tries", 0)
        assert(cx:has_checkpoint("start") == (self.count > 2 and self.count < 7), `{self.count}`)
        if self.count == 2 then cx:checkpoint("start") end
        if self.count == 4 and tries < 2 then cx:set_profile("tries", tries + 1) cx:restore("start") end
        if self.count == 6 then cx:forget_checkpoint("start") end"#;
    let mut game = draft().alone(updating(body));
    let counts = [(); 11].map(|()| {
        game.steps(1);
        game.get("It", "count")
    });
    assert_eq!(counts, [1, 2, 3, 2, 3, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn print_is_silent_in_a_frame_that_is_played_again() {
    struct Counter(AtomicUsize);
    impl log::Log for Counter {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            let is_ours = record.args().to_string().ends_with("said once");
            self.0.fetch_add(is_ours.into(), Ordering::Relaxed);
        }
        fn flush(&self) {}
    }
    static LINES: Counter = Counter(AtomicUsize::new(0));
    log::set_logger(&LINES).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    let mut game = draft().alone(updating("self.count += 1 print('said once')"));
    let checkpoint = game.checkpoint();
    game.steps(1);
    game.restore(&checkpoint);
    game.engine.resimulate(Duration::from_millis(16)).unwrap();
    assert!(game.get("It", "count") == 1 && LINES.0.load(Ordering::Relaxed) == 1);
}
