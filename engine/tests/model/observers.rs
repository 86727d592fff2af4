//! What observers hear, and when.

use crate::harness::*;

fn observer(game: &mut Game, nut: NutId, mask: Changes) -> NutId {
    game.add("Observer", once(On::Ready, move |_, cx| cx.observe(nut, mask)))
}

/// The notices since the last look.
fn heard(game: &mut Game, observer: NutId) -> Vec<(NutId, Changes)> {
    let notice = |on: &On| if let On::Observed(nut, how) = *on { Some((nut, how)) } else { None };
    let notices = game.actor(observer).calls.iter().filter_map(notice).collect();
    game.edit(|world| world.edit(observer).modify(|me: &mut Actor| me.calls.clear()).id());
    notices
}

#[test]
fn each_kind_of_change_is_heard_by_those_who_asked_for_it() {
    type Change = fn(&mut World, NutId) -> NutId;
    let changes: [(Changes, Change); 15] = [
        (Changes::TRANSFORM, |w, id| w.edit(id).set_position(Vec3::X).id()),
        (Changes::TRANSFORM, |w, _| {
            w.edit(w.find("Top").unwrap().id()).set_scale(Vec3::NEG_ONE).id()
        }),
        (Changes::NAME, |w, id| w.edit(id).set_name("New").id()),
        (Changes::empty(), |w, id| w.edit(id).set_name("New").remove::<Health>().id()),
        (Changes::COMPONENTS, |w, id| w.edit(id).insert(health(1)).id()),
        (Changes::COMPONENTS, |w, id| {
            w.edit(id).modify_component(|h: &mut Health| h.points = 2).id()
        }),
        (Changes::COMPONENTS, |w, id| {
            w.set_property(id, "Health.points", json!(3)).map(|()| id).unwrap()
        }),
        (Changes::empty(), |w, id| {
            w.set_property(id, "Health.points", json!("x")).map_or(id, |()| panic!())
        }),
        (Changes::COMPONENTS, |w, id| w.edit(id).remove::<Health>().id()),
        (Changes::CHILDREN, |w, id| w.spawn_under(id, WorldNut).set_name("Child").id()),
        (Changes::CHILDREN, |w, _| {
            w.edit(w.find("Top/New/Child").unwrap().id()).reparent(NutId::ROOT).id()
        }),
        (Changes::CHILDREN, |w, id| w.edit(w.find("Child").unwrap().id()).reparent(id).id()),
        (Changes::CHILDREN, |w, _| {
            w.edit(w.find("Top/New/Child").unwrap().id()).with_world(destroy).id()
        }),
        (Changes::PARENT | Changes::TRANSFORM, |w, id| w.edit(id).reparent(NutId::ROOT).id()),
        (Changes::DESTROYED, |w, id| w.edit(id).with_world(destroy).id()),
    ];
    fn destroy(world: &mut World, id: NutId) {
        world.edit(id).destroy();
    }

    each(|game| {
        let top = game.add("Top", WorldNut);
        let nut = game.add_under(top, "Watched", WorldNut);
        let masks = Changes::all().iter().chain([Changes::all()]);
        let observers: Vec<_> = masks.map(|mask| (mask, observer(game, nut, mask))).collect();
        for (number, (how, change)) in changes.into_iter().enumerate() {
            game.edit(|world| change(world, nut));
            game.step();
            for &(mask, observer) in &observers {
                let wanted = Vec::from_iter(how.intersects(mask).then_some((nut, how & mask)));
                assert_eq!(heard(game, observer), wanted, "change {number}");
            }
        }
    });
}

#[test]
fn all_the_rounds_of_a_sync_point_make_one_notice() {
    each(|game| {
        let busy = actor(|_, cx, on| match on {
            On::Update => cx.send(cx.id(), Poke(3)),
            On::Poke(0) => cx.insert(health(1)),
            On::Poke(left) => {
                cx.translate(Vec3::X);
                cx.send(cx.id(), Poke(left - 1));
            }
            On::Late => cx.translate(Vec3::Y),
            _ => {}
        });
        let busy = game.add("Busy", busy);
        let observer = observer(game, busy, Changes::all());
        game.step();
        let first = On::Observed(busy, Changes::TRANSFORM | Changes::COMPONENTS);
        let second = On::Observed(busy, Changes::TRANSFORM);
        assert_eq!(game.actor(observer).calls[2..], [On::Update, first, On::Late, second]);
    });
}

#[test]
fn nuts_that_answer_each_other_hear_once_in_each_sync_point() {
    each(|game| {
        let restless = |other| {
            actor(move |_, cx, on| match on {
                On::Ready => cx.observe(cx.find(other).unwrap(), Changes::TRANSFORM),
                On::Observed(..) => cx.translate(Vec3::X),
                _ => {}
            })
        };
        let [a, b] = game.edit(|world| {
            [("A", "/B"), ("B", "/A")]
                .map(|(name, other)| world.spawn(restless(other)).set_name(name).id())
        });
        game.edit(|world| [a, b].map(|id| world.edit(id).set_position(Vec3::ZERO).id()));
        for syncs in 1..4 {
            assert_eq!([a, b].map(|id| game.nut(id).position().x), [syncs as f32; 2]);
            game.edit(|_| {});
        }
    });
}

#[test]
fn a_later_mask_replaces_an_earlier_and_an_empty_one_ends_it() {
    each(|game| {
        let nut = game.add("Watched", WorldNut);
        let fickle = actor(move |_, cx, on| {
            if let On::Poke(mask) = on {
                cx.observe(nut, Changes::from_bits(mask).unwrap());
            }
        });
        let fickle = game.add("Fickle", fickle);
        for mask in [Changes::NAME, Changes::TRANSFORM, Changes::empty()] {
            game.edit(|world| world.edit(fickle).send(Poke(mask.bits())).id());
            game.edit(|world| {
                world.edit(nut).translate(Vec3::X).set_name(&format!("{mask:?}")).id()
            });
            assert_eq!(
                heard(game, fickle),
                Vec::from_iter((!mask.is_empty()).then_some((nut, mask)))
            );
        }
    });
}

#[test]
fn a_subscription_ends_with_either_nut() {
    each(|game| {
        let top = game.add("Top", PlainNut);
        let nut = game.add_under(top, "Watched", WorldNut);
        let [gone, stays] = [(); 2].map(|()| observer(game, nut, Changes::all()));
        game.edit(|world| world.edit(gone).destroy());
        game.step();
        let heir = game.add("Heir", Actor::default());
        game.edit(|world| world.edit(top).destroy());
        game.step();
        assert_eq!(heard(game, stays), [(nut, Changes::DESTROYED)]);

        for name in ["In one slot", "In the other"] {
            game.add(name, WorldNut);
        }
        game.step();
        assert_eq!([heard(game, stays), heard(game, heir)], [[], []]);
    });
}

#[test]
fn a_crowd_observes_one_nut() {
    each(|game| {
        let nut = game.add("Watched", WorldNut);
        let crowd = game.crowd(once(On::Ready, move |_, cx| cx.observe(nut, Changes::NAME)));
        game.edit(|world| world.edit(nut).set_name("A").set_name("B").id());
        let wanted = [On::Ready, On::Observed(nut, Changes::NAME)];
        assert!(crowd.iter().all(|&id| game.actor(id).calls == wanted));
    });
}

#[test]
fn a_move_in_the_pass_that_starts_an_observer_is_heard_whatever_else_has_moved() {
    for has_child in [false, true] {
        let mut game = Game::new(app());
        let mover = game.add("Mover", once(On::Update, |_, cx| cx.translate(Vec3::X)));
        if has_child {
            game.add_under(mover, "Child", WorldNut);
        }
        let observer = game.run(move |_, cx| cx.observe(mover, Changes::TRANSFORM));
        assert_eq!(game.actor(observer).times(On::Observed(mover, Changes::TRANSFORM)), 1);
    }
}
