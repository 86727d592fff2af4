//! Yours, theirs and later, and the order in which the sync point commits.

use crate::harness::*;

#[test]
fn own_writes_read_back_at_once_and_others_see_them_after_the_sync() {
    each(|game| {
        let ids = game.crowd(actor(|me, cx, on| {
            let (frame, friend) = (cx.time().frame() as i32, cx.nut(me.friend));
            let seen = |nut: NutRef| (nut.position().x as i32, nut.get::<Health>().unwrap().points);
            match on {
                On::Ready => cx.insert(health(0)),
                On::Update => {
                    cx.translate(Vec3::X);
                    cx.get_mut::<Health>().unwrap().points += 1;
                    assert_eq!(cx.global_position().x as i32, frame + 1);
                    assert_eq!(cx.get(), Some(&health(frame + 1)));
                    assert_eq!([seen(cx.me()), seen(friend.unwrap())], [(frame, frame); 2]);
                }
                On::Late => assert_eq!(seen(friend.unwrap()), (frame + 1, frame + 1)),
                _ => {}
            }
        }));
        game.edit(|world| {
            for (at, &id) in ids.iter().enumerate() {
                let friend = ids[(at + 1500) % CROWD];
                world.edit(id).modify(move |me: &mut Actor| me.friend = friend);
            }
        });
        game.steps(3);
        assert!(ids.iter().all(|&id| game.nut(id).position().x == 3.0));
    });
}

#[test]
fn changes_to_others_wait_for_the_sync_point() {
    each(|game| {
        let [kept, lost] = ["Kept", "Lost"].map(|name| game.add(name, WorldNut));
        game.run(move |_, cx| {
            cx.edit(kept).set_name("Renamed").set_position(Vec3::X).insert(health(1));
            cx.edit(lost).destroy();
            cx.spawn(WorldNut).set_name("New");
            assert_eq!(child_names(cx.world().root()), ["Kept", "Lost", "Runner"]);
            let kept = cx.nut(kept).unwrap();
            assert_eq!((kept.position(), kept.get::<Health>()), (Vec3::ZERO, None));
        });
        assert_eq!(child_names(game.world().root()), ["Renamed", "Runner", "New"]);
        assert_eq!((game.nut(kept).position(), game.nut(kept).get()), (Vec3::X, Some(&health(1))));
    });
}

#[test]
fn a_nut_inserts_changes_and_removes_its_components() {
    each(|game| {
        let runner = game.run(|_, cx| {
            assert!(cx.get_mut::<Health>().is_none());
            cx.insert(health(1));
            cx.remove::<Health>();
            assert!(cx.get::<Health>().is_none() && cx.get_mut::<Health>().is_none());
            cx.insert(health(2));
            cx.insert(LightNut::default());
            cx.get_mut::<Health>().unwrap().points += 1;
        });
        let holders: Vec<_> = game.world().all_with().map(|(nut, has)| (nut.id(), has)).collect();
        assert_eq!(holders, [(runner, &health(3))]);
        game.run(move |_, cx| _ = cx.edit(runner).remove::<LightNut>());
        assert!(game.nut(runner).get::<LightNut>().is_none());
        game.edit(|world| world.edit(runner).destroy());
        assert_eq!(game.world().all_with::<Health>().count(), 0);
    });
}

#[test]
fn others_writes_follow_a_nuts_own_field_by_field_and_the_last_wins() {
    each(|game| {
        game.crowd(once(On::Update, |me, cx| {
            let target = cx.find("/Target").unwrap();
            cx.edit(target)
                .set_position(Vec3::X * me.count as f32)
                .modify_component(|health: &mut Health| health.points += 1);
        }));
        let target = once(On::Update, |_, cx| {
            cx.set_position(Vec3::NEG_ONE);
            cx.set_scale(Vec3::splat(2.0));
            cx.insert(Health { points: 5, armoured: true });
        });
        let target = game.add("Target", target);
        game.step();
        let target = game.nut(target);
        assert_eq!((target.position().x, target.scale().x), (CROWD as f32 - 1.0, 2.0));
        assert_eq!(target.get(), Some(&Health { points: 5 + CROWD as i32, armoured: true }));
    });
}

#[test]
fn changes_commit_by_phase_then_type_then_row_then_issue() {
    #[derive(Default, Serialize, Deserialize)]
    struct Elder;

    impl Nut for Elder {
        type Base = PlainNut;

        fn update(&mut self, cx: &mut Context) {
            cx.spawn(PlainNut).set_name("elder");
        }
    }

    for chunk_size in [0, 1, 64] {
        let app = || {
            let app = App::new().register::<Elder>("Elder").register::<Actor>("Actor");
            app.option("Chunk Size", chunk_size)
        };
        each_with(app, |game| {
            game.crowd(actor(|me, cx, on| {
                if matches!(on, On::Fixed | On::Update) {
                    cx.spawn(PlainNut).set_name(&format!("{on:?} {} a", me.count));
                    let name = format!("{on:?} {} b", me.count);
                    cx.defer(move |world| _ = world.spawn(PlainNut).set_name(&name));
                }
            }));
            game.add("", Elder);
            game.step();
            let phase = |on| {
                (0..CROWD).flat_map(move |n| ["a", "b"].map(|part| format!("{on:?} {n} {part}")))
            };
            let wanted = phase(On::Fixed).chain(["elder".into()]).chain(phase(On::Update));
            assert!(wanted.eq(child_names(game.world().root()).into_iter().skip(CROWD + 1)));
        });
    }
}

#[test]
fn messages_closures_and_offsets_all_apply_in_source_order() {
    each(|game| {
        let target = game.add("Target", Actor::default());
        game.crowd(once(On::Update, move |me, cx| {
            let first = me.count * 3;
            cx.edit(target)
                .send(Poke(first))
                .modify(move |target: &mut Actor| target.calls.push(On::Poke(first + 1)))
                .send(Poke(first + 2))
                .translate(Vec3::X);
        }));
        game.step();
        assert!(game.actor(target).pokes().into_iter().eq(0..3 * CROWD as u32));
        assert_eq!(game.nut(target).position().x, CROWD as f32);
        assert_eq!(game.dropped(), 0);
    });
}

#[test]
fn a_spawn_handle_works_in_its_hook_and_then_gives_the_id_before_ready() {
    each(|game| {
        let askers = game.crowd(once(On::Update, |me, cx| {
            let asker = cx.id();
            let child = once(On::Ready, move |me, cx| {
                assert_eq!(cx.me().parent().unwrap().get(), Some(&health(me.count as i32)));
                let id = cx.id();
                cx.modify(asker, move |asker: &mut Actor| {
                    asker.count = (asker.friend == id).into()
                });
            });
            let number = me.count;
            let parent = cx.spawn(WorldNut).insert(health(number as i32)).id();
            cx.spawn(child)
                .reparent(parent)
                .modify(move |child: &mut Actor| child.count = number)
                .then(|me: &mut Actor, id| me.friend = id);
        }));
        game.step();
        for (number, &asker) in askers.iter().enumerate() {
            let asker = game.actor(asker);
            assert_eq!((asker.count, game.actor(asker.friend).count), (1, number as u32));
        }
    });
}

#[test]
fn a_stale_id_reaches_no_other_nut_and_its_changes_are_counted() {
    each(|game| {
        let stale = game.add("Old", Actor::default());
        game.edit(|world| world.edit(stale).destroy());
        game.step();
        let heir = game.add("Heir", Actor::default());
        assert_eq!(u64::from(heir) as u32, u64::from(stale) as u32, "the slot is used again");
        let runner = game.run(move |_, cx| {
            for id in [stale, NutId::NONE, NutId::from(u64::MAX - 1)] {
                assert!(cx.nut(id).is_none());
                cx.edit(id).set_name("Haunted").insert(health(1)).send(Poke(1));
                cx.modify(id, |nut: &mut Actor| nut.count = 1);
                cx.edit(heir).reparent(id);
                cx.spawn_under(id, WorldNut).then(|me: &mut Actor, _| me.count = 1);
                cx.edit(id).destroy();
            }
        });
        assert_eq!(game.dropped(), 3 * 8);
        assert_eq!(child_names(game.world().root()), ["Heir", "Runner"]);
        assert_eq!(game.actor(heir).count + game.actor(runner).count, 0);
        assert!(game.actor(heir).pokes().is_empty() && game.nut(heir).get::<Health>().is_none());
        assert!(game.world().fields::<Actor>(stale).is_none());
        assert_eq!(game.world().dump(stale).unwrap_err().kind(), ErrorKind::NoSuchNut);
        assert_eq!(game.world().property(stale, "count").unwrap_err().kind(), ErrorKind::NoSuchNut);
    });
}

#[test]
fn a_nut_that_dies_still_has_its_say() {
    each(|game| {
        let inbox = game.add("Inbox", Actor::default());
        let last_words = once(On::Update, move |_, cx| {
            cx.destroy();
            cx.send(inbox, Poke(1));
            cx.spawn(WorldNut).set_name("Heir").then(|_: &mut Actor, _| panic!("it is gone"));
        });
        game.add("Doomed", last_words);
        game.step();
        assert_eq!(game.actor(inbox).pokes(), [1]);
        assert_eq!(child_names(game.world().root()), ["Inbox", "Heir"]);
    });
}

#[test]
fn replies_run_in_further_rounds_up_to_the_cap_and_none_is_lost() {
    each_with(
        || app().option("Max Sync Rounds", 8),
        |game| {
            let echo = actor(|_, cx, on| {
                if let On::Poke(left @ 1..) = on {
                    cx.send(cx.id(), Poke(left - 1));
                }
            });
            let echo = game.add("Echo", echo);
            game.edit(|world| world.edit(echo).send(Poke(7)).id());
            assert_eq!((game.actor(echo).pokes().len(), game.errors()), (8, vec![]));

            game.edit(|world| world.edit(echo).send(Poke(99)).id());
            assert_eq!(game.actor(echo).pokes().len(), 16);
            game.steps(10);
            assert!(game.actor(echo).pokes()[8..].iter().copied().eq((0..100).rev()));
            assert_says(&game.error(ErrorKind::TooManyRounds), &["8"]);
        },
    );
}

#[test]
fn a_deferred_closure_has_the_whole_world_in_its_turn() {
    each(|game| {
        let parent = game.add("Parent", WorldNut);
        let runner = game.run(move |_, cx| {
            let me = cx.id();
            cx.set_position(Vec3::Z);
            cx.edit(parent).set_position(Vec3::X);
            cx.defer(move |world| {
                let child = world.spawn_under(parent, Actor::default()).set_position(Vec3::Y).id();
                assert_eq!(world.find("Parent").unwrap().children().count(), 1);
                assert_eq!(world.nut(child).unwrap().global_position(), vec3(1.0, 1.0, 0.0));
                assert_eq!(world.nut(me).unwrap().position(), Vec3::Z);
                assert!(world.fields::<Actor>(child).unwrap().calls.is_empty());
                world.edit(child).send(Poke(1));
                world.edit(me).modify(move |me: &mut Actor| me.count = 1);
                assert_eq!(world.fields::<Actor>(me).unwrap().count, 1);
                world.fields_mut::<Actor>(me).unwrap().friend = child;
                assert!(world.fields_mut::<Actor>(parent).is_none());
            });
            cx.edit(parent).set_position(Vec3::ZERO);
        });
        let child = game.actor(runner).friend;
        assert_eq!(game.actor(child).calls, [On::Ready, On::Poke(1), On::Late]);
        assert_eq!(game.nut(child).global_position(), Vec3::Y);
    });
}
