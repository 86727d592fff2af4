//! Writes that are made in parallel, against the same changes made one by one.

use crate::harness::*;

/// One change to a nut. None of them commute.
#[derive(Clone, Copy)]
struct Change(usize, Vec3);

impl Change {
    fn random(random: &mut Random, rarely: f32) -> Self {
        let kind = if random.chance(rarely) { 100 + random.below(5) } else { random.below(100) };
        Self(kind, random.direction())
    }

    fn make(self, edit: scurry::Edit<'_, impl scurry::ToNut>, source: u32) {
        let (Self(kind, vector), turn) = (self, Quat::from_scaled_axis(self.1) * 2.0);
        let scramble = move |it: &mut Health| it.points = it.points.wrapping_mul(3) ^ source as i32;
        _ = match kind {
            0 => return edit.destroy(),
            1..30 => edit.modify_component(scramble),
            30..40 => edit.modify_component(|it: &mut Health| it.points /= 2),
            40..50 => edit.modify_component(move |it: &mut MeshNut| it.visible = vector.x > 0.0),
            50..70 => edit.translate(vector),
            70..80 => edit.set_position(vector * 9.0),
            80..88 => edit.set_rotation(turn),
            88..94 => edit.set_scale(if vector.x > 0.0 { Vec3::ONE } else { vector }),
            94..100 => {
                edit.set_transform(Transform { position: vector, rotation: turn, scale: Vec3::ONE })
            }
            100 => edit.remove::<Health>(),
            101 => edit.insert(health(source as i32)),
            102 => edit.look_at(vector),
            103 => edit.set_position(Vec3::NAN),
            _ => edit.reparent(NutId::ROOT),
        };
    }
}

/// Plays some frames, and returns the world's hash after each, and all that hooks have noticed.
fn play(app: App, rarely: f32, is_deferred: bool) -> (Vec<u64>, Vec<String>) {
    let (mut game, noticed) = (Game::new(app), Log::new());
    let (log, crowd) = (noticed.clone(), Arc::new(std::sync::OnceLock::<Vec<NutId>>::new()));
    let targets = Arc::clone(&crowd);
    let ids = game.crowd(actor(move |me, cx, on| match on {
        On::Update => {
            let (targets, source) = (targets.get().unwrap(), me.count);
            for _ in 0..3 {
                // A quarter of the crowd gets most of the changes, so that many meet.
                let reach = if cx.random().chance(0.8) { CROWD / 4 } else { CROWD };
                let (target, change) =
                    (targets[cx.random().below(reach)], Change::random(cx.random(), rarely));
                match is_deferred {
                    true => cx.defer(move |world| change.make(world.edit(target), source)),
                    false => change.make(cx.edit(target), source),
                }
            }
            if cx.random().chance(0.2) {
                let parent = targets[cx.random().below(CROWD)];
                let changes = [0.3, 0.0].map(|often| Change::random(cx.random(), often * rarely));
                let has_health = cx.random().chance(0.9);
                if is_deferred {
                    return cx.defer(move |world| {
                        let new = world.spawn_under(parent, WorldNut).id();
                        _ = has_health.then(|| world.edit(new).insert(health(1)).id());
                        changes.iter().for_each(|change| change.make(world.edit(new), source));
                    });
                }
                let new = cx.spawn_under(parent, WorldNut).id();
                _ = has_health.then(|| cx.edit(new).insert(health(1)).id());
                changes.iter().for_each(|change| change.make(cx.edit(new), source));
            }
        }
        On::Destroyed => {
            log.push(format!("{:?} {:?} {:?}", cx.id(), cx.get::<Health>(), cx.transform()))
        }
        On::Observed(nut, changes) => log.push(format!("{:?} {nut:?} {changes:?}", cx.id())),
        On::Ready if me.count % 50 == 0 => cx.observe(cx.id(), Changes::all()),
        _ => {}
    }));
    game.edit(|world| {
        for (at, &id) in ids.iter().enumerate().filter(|(at, _)| at % 40 != 0) {
            let parent = if at % 7 == 0 { ids[at / 2] } else { NutId::ROOT };
            world.edit(id).insert(health(at as i32)).insert(MeshNut::default()).reparent(parent);
        }
    });
    crowd.set(ids).unwrap();
    let hashes = Vec::from_iter((0..4).map(|_| (game.step(), game.world().hash()).1));
    let mut noticed = noticed.take();
    noticed.extend(game.errors().iter().map(|error| format!("{:?}", error.kind())));
    noticed.sort();
    noticed.dedup();
    (hashes, noticed)
}

#[test]
fn writes_to_others_and_to_new_nuts_give_the_result_of_source_order() {
    // With no barrier, with a few between which there are many writes, and with many.
    for rarely in [0.0, 0.0005, 0.05] {
        let wanted = play(app().workers(1), rarely, true);
        assert!(wanted.1.len() > 300);
        for (workers, chunk_size) in [(1, 0), (2, 16), (5, 0)] {
            let app = app().workers(workers).option("Chunk Size", chunk_size);
            assert!(play(app, rarely, false) == wanted, "{rarely}, {workers} workers");
        }
    }
}

#[test]
fn a_crowds_writes_to_its_own_components_keep_their_order() {
    each(|game| {
        let crowd = game.crowd(actor(|me, cx, on| match (on, me.count % 4) {
            (On::Ready, _) => cx.insert(health(1)),
            (On::Update, 0) => cx.get_mut::<Health>().unwrap().points += me.count as i32,
            (On::Update, 1) => _ = (cx.insert(health(2)), cx.remove::<Health>()),
            (On::Update, 2) => _ = (cx.remove::<Health>(), cx.insert(health(3))),
            (On::Update, _) => _ = (cx.insert(health(4)), cx.insert(health(5))),
            _ => {}
        }));
        game.step();
        for (id, number) in crowd.into_iter().zip(0..) {
            let wanted = [Some(1 + number), None, Some(3), Some(5)][number as usize % 4];
            assert_eq!(game.nut(id).get::<Health>().map(|it| it.points), wanted);
        }
    });
}

#[test]
fn a_write_that_panics_or_overflows_among_many_costs_only_itself() {
    each(|game| {
        let target = game.edit(|world| world.spawn(WorldNut).insert(health(0)).id());
        let crowd = game.crowd(once(On::Update, move |me, cx| {
            let number = me.count;
            cx.edit(target).modify_component(move |it: &mut Health| {
                assert_ne!(number, 700, "on purpose");
                it.points += 1;
            });
            cx.edit(target).translate(Vec3::X * if number < 2 { 3e38 } else { 0.0 });
        }));
        game.steps(2);
        let kinds = Vec::from_iter(game.errors().iter().map(Error::code));
        assert_eq!((kinds, game.nut(target).position().x), (vec![31, 32], 3e38));
        assert_eq!(game.nut(target).get::<Health>().unwrap().points, CROWD as i32 - 1);
        let updates = |at: usize| game.actor(crowd[at]).times(On::Update);
        assert_eq!((updates(699), updates(700)), (2, 1));
    });
}

#[test]
fn a_nut_that_writes_a_component_for_each_of_many_messages_keeps_few_copies() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Heavy(#[serde(skip)] Arc<()>);
    impl Component for Heavy {}

    let mut game = Game::new(app().component::<Heavy>("Heavy"));
    let hoarder = actor(|me, cx, on| {
        if let On::Poke(_) = on {
            me.count = me.count.max(Arc::strong_count(&cx.get_mut::<Heavy>().unwrap().0) as u32);
        }
    });
    let hoarder = game.edit(|world| world.spawn(hoarder).insert(Heavy::default()).id());
    game.run(move |_, cx| (0..1000).for_each(|number| cx.send(hoarder, Poke(number))));
    assert_eq!(game.actor(hoarder).count, 3);
}
