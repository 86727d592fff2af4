//! Work that must not bunch up in one frame or outgrow its input, counted in allocated bytes.

#[expect(dead_code, reason = "the other test program uses the rest")]
#[path = "lua/harness.rs"]
mod harness;

use harness::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::alloc::System;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The allocator counts all threads, so the tests take turns.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn bytes_of_frame(game: &mut Game) -> usize {
    let region = Region::new(ALLOCATOR);
    game.engine.step().unwrap();
    region.change().bytes_allocated
}

#[test]
fn a_streamed_levels_scripts_load_a_few_in_each_frame() {
    let _turn = take_turn();
    // Each load allocates 4 MiB, and runs steps that are worth over half of the budget.
    const LOAD: usize = 4 << 20;
    let script = "local size = #table.create(2 ^ 18, 0) for _ = 1, 20000 do size += 1 end
        return { size = size, ready = function(self) self.size = 0 end }";
    let props = (0..320).map(|at| scripted("Prop", &format!("{}.lua", at % 3), json!({})));
    let level = json!({"type": "Nut", "name": "Level", "children": Vec::from_iter(props)});
    let mut game = (0..3)
        .fold(draft(), |draft, at| draft.file(&format!("{at}.lua"), script))
        .file("level.nut", level)
        .alone(updating("self.count += 1 if self.count == 1 then cx:spawn('level.nut') end"));
    game.steps(1);
    let loads = Vec::from_iter((0..50).map(|_| bytes_of_frame(&mut game) / LOAD));
    assert!(loads.iter().sum::<usize>() >= 30 && loads.iter().all(|&it| it <= 1), "{loads:?}");
    let last = game.world().find("/Level/Prop#320").unwrap().id();
    assert_eq!(game.world().property(last, "size").unwrap(), 0);
}

#[test]
fn messages_that_each_share_a_value_cost_what_they_share() {
    let _turn = take_turn();
    let [few, many] = [200, 2000].map(|count| {
        let mut game = draft().alone(format!(
            "return {{ on_hit = function(_, cx, at) cx:share(`key {{at}}`, at) end,
                update = function(_, cx) for at = 1, {count} do cx:me():send('hit', at) end end }}"
        ));
        game.steps(1);
        let bytes = bytes_of_frame(&mut game);
        let shared = game.world().nut(game.id("It")).unwrap().get::<scurry_lua::Shared>();
        assert_eq!(shared.unwrap().values.len(), count);
        bytes
    });
    assert!(many <= 15 * few, "{few} bytes became {many}");
}
