//! Busy scripts, rolled back or saved and loaded in random frames, against a run that never stops.

use crate::harness::*;

const FRAMES: usize = 40;

/// Gets a hook only now and then, so that checkpoints share its state.
const IDLE: &str = "return { pokes = {}, on_poke = function(self, _, value)
    table.insert(self.pokes, { value }) end }";

/// The counts of workers and machines.
const SHAPES: [(usize, u32); 3] = [(1, 1), (2, 2), (3, 16)];

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % count
    }
}

fn start(scripts: &[&str], seed: u64, (workers, machines): (usize, u32)) -> Game {
    let script = |at: usize| scripts[at % scripts.len()];
    (draft().file("busy.lua", include_str!("busy.lua")).file("idle.lua", IDLE))
        .file("hidden.lua", include_str!("hidden.lua"))
        .with(|app| app.workers(workers).option("Lua.machines", machines).option("Seed", seed))
        .start((0..70).map(|at| scripted("It", script(at), json!({}))))
}

/// The hash before the first frame, and after each.
fn never_stopped(scripts: &[&str], seed: u64) -> Vec<u64> {
    let mut game = start(scripts, seed, (1, 3));
    let mut hashes = vec![game.world().hash()];
    for _ in 0..FRAMES {
        game.steps(1);
        hashes.push(game.world().hash());
    }
    hashes
}

#[test]
fn any_checkpoint_older_or_newer_goes_on_as_the_game_that_never_stopped() {
    let scripts = ["busy.lua", "hidden.lua"];
    for (seed, shape) in (1..).zip(SHAPES) {
        let (wanted, mut dice) = (never_stopped(&scripts, seed), Dice(seed));
        let (mut game, mut frame, mut kept) = (start(&scripts, seed, shape), 0, Vec::new());
        for _ in 0..4 * FRAMES {
            if kept.is_empty() || dice.below(3) > 0 {
                kept.push((frame, game.checkpoint()));
            }
            if frame == FRAMES || dice.below(6) == 0 {
                let (then, checkpoint) = &kept[dice.below(kept.len())];
                game.restore(checkpoint);
                frame = *then;
            } else {
                game.steps(1);
                frame += 1;
            }
            if kept.len() > 6 {
                kept.remove(dice.below(4));
            }
            assert_eq!(game.world().hash(), wanted[frame], "frame {frame} of seed {seed}");
        }
    }
}

#[test]
fn a_game_that_is_saved_and_loaded_in_any_frame_goes_on_as_the_one_that_never_stopped() {
    for (seed, shape) in (1..).zip(SHAPES) {
        let (wanted, mut dice) = (never_stopped(&["busy.lua"], seed), Dice(seed));
        let mut game = start(&["busy.lua"], seed, shape);
        for (frame, &hash) in wanted.iter().enumerate().skip(1) {
            if dice.below(5) == 0 {
                game.save_and_load();
            } else {
                game.steps(1);
            }
            assert_eq!(game.world().hash(), hash, "frame {frame} of seed {seed}");
        }
    }
}
