//! `near`, against a look at every nut.

use crate::harness::*;

fn sorted<'w>(nuts: impl Iterator<Item = NutRef<'w>>) -> Vec<NutId> {
    let mut ids: Vec<NutId> = nuts.map(NutRef::id).collect();
    ids.sort();
    ids
}

fn brute_force<T: scurry::NutType>(
    world: &scurry::Snapshot,
    centre: Vec3,
    radius: f32,
) -> Vec<NutId> {
    let inside = |nut: &NutRef| nut.global_position().distance_squared(centre) <= radius * radius;
    sorted(world.all::<T>().filter(inside))
}

#[test]
fn near_finds_what_brute_force_does_at_every_scale() {
    let mut game = Game::new(app());
    let (mut random, mut found) = (Random::new(11), 0);
    for (count, spread) in
        [(0, 1.0), (1, 1.0), (2, 0.1), (300, 3.0), (700, 80.0), (500, 2e4), (50, 1e12)]
    {
        // Half are on the corners of cells.
        let mut point = || match random.direction() * random.range(0.0..spread) {
            point if random.chance(0.5) => point.round(),
            point => point,
        };
        game.edit(|world| {
            let parent = world.spawn(WorldNut).set_position(point()).id();
            for n in 0..count {
                match n % 3 {
                    0 => world.spawn(Actor::default()).set_position(point()),
                    1 => world.spawn_under(parent, Actor::default()).set_position(point()),
                    _ => world.spawn(WorldNut).set_position(point()),
                };
            }
        });
        let world = game.world();
        for radius in [0.0, 0.01, 0.125, 1.0, 1.5, 4.0, 33.0, 2048.0, 9000.0, 1e13, f32::INFINITY] {
            for centre in [(); 12].map(|()| point()) {
                let wanted = brute_force::<Actor>(world, centre, radius);
                found += wanted.len();
                assert_eq!(
                    sorted(world.near::<Actor>(centre, radius)),
                    wanted,
                    "{centre} {radius}"
                );
                let distance = |id: NutId| game.nut(id).global_position().distance_squared(centre);
                let least = wanted.iter().copied().map(distance).min_by(f32::total_cmp);
                let nearest = world.nearest::<Actor>(centre, radius).map(NutRef::id);
                assert_eq!(nearest.map(distance), least, "{centre} {radius}");
                let wanted = brute_force::<WorldNut>(world, centre, radius);
                assert_eq!(sorted(world.near::<WorldNut>(centre, radius)), wanted);
            }
        }
    }
    assert!(found > 10_000);
}

#[test]
fn near_follows_a_moving_crowd_in_the_same_order_at_any_worker_count() {
    let hashes = WORKERS.map(|workers| {
        let mut game = Game::new(app().workers(workers));
        game.crowd(actor(|me, cx, on| {
            let (at, step) = (cx.global_position(), cx.random().direction());
            match on {
                On::Ready => cx.set_position(step * 12.0),
                On::Update | On::Late => {
                    if cx.random().chance(0.02) {
                        let mut wanted = brute_force::<Actor>(cx.world(), at, 1.5);
                        wanted.retain(|id| *id != cx.id());
                        assert_eq!(sorted(cx.near::<Actor>(at, 1.5)), wanted);
                        let nearest = cx.nearest::<Actor>(at, 1.5).map(NutRef::id);
                        assert!(nearest.map_or(wanted.is_empty(), |it| wanted.contains(&it)));
                        cx.destroy();
                    }
                    for other in cx.near::<Actor>(at, 1.5).take(3) {
                        me.friend = other.id();
                        cx.send(other, Poke(0));
                    }
                    cx.translate(step);
                }
                On::Poke(_) => me.count += 1,
                _ => {}
            }
        }));
        game.steps(3);
        assert!((2000..CROWD - 100).contains(&game.world().nut_count()));
        game.world().hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_query_that_makes_no_sense_finds_nothing() {
    let mut game = Game::new(app());
    game.add("Here", Actor::default());
    for (centre, radius) in [(0.0, -1.0), (0.0, f32::NAN), (f32::NAN, 1.0), (f32::INFINITY, 1.0)] {
        assert_eq!(game.world().near::<Actor>(Vec3::splat(centre), radius).count(), 0);
    }
    assert_eq!(game.world().near::<Actor>(Vec3::ZERO, 0.0).count(), 1);
}
