//! Levels with scripts, which machines load while the level is dormant.

use crate::harness::*;

/// A game that has begun to attach a level of several scripts with a common module.
fn streaming(machines: u32, workers: usize) -> Game {
    let script = "local step = require('step')
        return { count = 0, update = function(self) self.count += step end }";
    let props = (0..600).map(|at| scripted("Prop", &format!("{}.lua", at % 5), json!({})));
    let level = json!({"type": "Nut", "name": "Level", "children": Vec::from_iter(props)});
    let mut game = (0..5)
        .fold(draft(), |draft, at| draft.file(&format!("{at}.lua"), script))
        .file("step.lua", "return 2")
        .file("level.nut", level)
        .with(|app| app.workers(workers).option("Lua.machines", machines))
        .alone(updating("self.count += 1 if self.count == 1 then cx:spawn('level.nut') end"));
    game.steps(4);
    assert!(game.world().find("/Level").is_none());
    game
}

/// The number of frames until the level can be found, and the hash a few frames later.
fn finish(game: &mut Game) -> (usize, u64) {
    let has_come = |_: &usize| {
        game.steps(1);
        game.world().find("/Level/Prop#600").is_some()
    };
    let frames = (1..200).find(has_come).unwrap();
    game.steps(3);
    (frames, game.world().hash())
}

#[test]
fn a_level_arrives_in_the_same_frame_with_any_machines_and_after_a_restore_or_a_load() {
    let mut game = streaming(16, 2);
    let checkpoint = game.checkpoint();
    game.save();
    let (frames, hash) = finish(&mut game);
    assert!(frames > 4, "the scripts must still be loading at the checkpoint");
    game.restore(&checkpoint);
    assert_eq!(finish(&mut game), (frames, hash));
    // Loading plays a frame.
    game.load();
    assert_eq!(finish(&mut game), (frames - 1, hash));
    for (machines, workers) in [(1, 1), (5, 3), (64, 2)] {
        assert_eq!(finish(&mut streaming(machines, workers)), (frames, hash));
    }
}
