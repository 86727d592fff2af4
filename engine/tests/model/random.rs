//! Random numbers follow from the seed, the nut and the hook call, and from nothing else.

use crate::harness::*;
use std::collections::HashSet;

/// What each nut of a crowd draws in each of its hooks.
fn draws(app: App, bystander: Actor) -> Vec<(NutId, u64)> {
    let mut game = Game::new(app);
    let drawn = Log::new();
    let log = drawn.clone();
    game.add("Bystander", bystander);
    game.crowd(actor(move |_, cx, on| {
        log.push((cx.id(), cx.random().bits()));
        log.push((cx.id(), cx.random().bits()));
        match on {
            On::Ready | On::Update => _ = cx.edit(cx.id()).send(Poke(1)).send(Poke(0)),
            On::Poke(1) => cx.send(cx.id(), Poke(0)),
            _ => {}
        }
    }));
    for _ in 0..2 {
        game.engine.step_by(std::time::Duration::from_millis(35)).unwrap();
    }
    let mut drawn = drawn.take();
    drawn.sort_by_key(|(id, _)| *id);
    drawn
}

#[test]
fn numbers_repeat_at_any_worker_count_and_never_within_a_run() {
    let runs = WORKERS.map(|workers| draws(app().workers(workers), Actor::default()));
    assert!(runs[0] == runs[1] && runs[0] == runs[2]);
    let other_seed = draws(app().option("Seed", 1), Actor::default());
    let distinct: HashSet<u64> = runs[0].iter().chain(&other_seed).map(|(_, bits)| *bits).collect();
    assert_eq!(distinct.len(), 2 * runs[0].len());
}

#[test]
fn other_nuts_do_not_change_a_nuts_numbers() {
    let chatterer = actor(|_, cx, on| {
        cx.random().bits();
        match on {
            On::Fixed | On::Update => cx.send(cx.id(), Poke(5)),
            On::Poke(left @ 1..) => cx.send(cx.id(), Poke(left - 1)),
            _ => {}
        }
    });
    assert!(draws(app(), Actor::default()) == draws(app(), chatterer));
}

#[test]
fn numbers_keep_to_their_ranges_and_fill_them_evenly() {
    let mut random = Random::new(3);
    let (mut counts, mut sum) = ([0; 7], Vec3::ZERO);
    for _ in 0..70_000 {
        counts[random.below(7)] += 1;
        let direction = random.direction();
        assert!(direction.is_normalized());
        sum += direction;
        // So far from zero, a sixteenth of the sums round up to the end.
        assert!((1e6..1e6 + 0.5).contains(&random.range(1e6..1e6 + 0.5)));
        assert!(random.chance(1.0) && !random.chance(0.0));
    }
    assert!(counts.iter().all(|count| (9500..10_500).contains(count)), "{counts:?}");
    assert!(sum.length() < 700.0, "{sum}");
    assert_eq!((random.below(0), random.range(2.0..2.0)), (0, 2.0));
}
