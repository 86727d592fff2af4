//! Spawning, destroying, reparenting and finding, with the cases that other engines got wrong.

use crate::harness::*;

#[test]
fn destroying_a_parent_takes_what_is_spawned_under_it_meanwhile() {
    for destroyer_first in [true, false] {
        each(|game| {
            let parent = game.add("Parent", WorldNut);
            let destroyer = once(On::Update, move |_, cx| cx.edit(parent).destroy());
            let spawner = once(On::Update, move |_, cx| {
                let child = cx.spawn_under(parent, WorldNut).insert(health(1)).id();
                cx.spawn_under(child, actor(|_, _, on| panic!("an orphan got {on:?}")));
            });
            let order = if destroyer_first { [destroyer, spawner] } else { [spawner, destroyer] };
            for actor in order {
                game.add("Actor", actor);
            }
            game.step();
            assert_eq!(child_names(game.world().root()), ["Actor", "Actor"]);
            assert_eq!((game.world().nut_count(), game.rows()), (2, 2));
        });
    }
}

#[test]
fn destroying_a_parent_cancels_an_attach_under_it() {
    let brick = json!({"type": "MeshNut", "name": "Brick", "mesh": "builtin:cube"});
    let text = json!({"type": "Nut", "name": "Level", "children": vec![brick; 1000]}).to_string();
    each_with(
        || app().option("Attach Budget", 100),
        |game| {
            let (parent, text) = (game.add("Parent", PlainNut), text.clone());
            let runner = game.run(move |_, cx| {
                let level = cx.world().instantiate_text(&text).unwrap();
                cx.attach(parent, level).then(|me: &mut Actor, id| me.friend = id);
            });
            game.steps(2);
            let level = game.actor(runner).friend;
            assert!(game.world().is_attaching(level) && game.world().nut_count() > 100);
            game.edit(|world| world.edit(parent).destroy());
            game.steps(15);
            assert!(game.is_gone(level));
            assert_eq!((game.world().nut_count(), game.rows()), (1, 1));
        },
    );
}

#[test]
fn of_two_moves_that_would_make_a_cycle_the_later_is_refused() {
    each(|game| {
        let under = |path| {
            once(On::Update, move |_, cx| {
                let (me, other) = (cx.me(), cx.find(path).unwrap());
                cx.edit(me).reparent(other);
            })
        };
        let a = game.add("A", under("/B"));
        game.crowd(Actor::default());
        game.add("B", under("/A"));
        game.step();
        assert_eq!(game.nut(a).path(), "/B/A");
        let error = game.error(ErrorKind::Cycle);
        assert_eq!(error.nut(), Some("/B"));
        assert_says(&error, &["/B/A"]);

        game.edit(|world| world.edit(a).reparent(a).id());
        assert_eq!(game.error(ErrorKind::Cycle).nut(), Some("/B/A"));
    });
}

#[test]
fn global_position_is_true_in_ready() {
    each(|game| {
        let seen = Log::new();
        let log = seen.clone();
        let witness = once(On::Ready, move |_, cx| {
            log.push(cx.global_position());
            log.push(cx.me().global_position());
        });
        game.run(move |_, cx| {
            let top = cx.spawn(WorldNut).set_position(vec3(10.0, 0.0, 0.0)).id();
            let folder = cx.spawn_under(top, PlainNut).id();
            cx.spawn_under(folder, witness.clone()).set_position(Vec3::Y);
            cx.edit(top).set_scale(Vec3::splat(2.0));
        });
        assert_eq!(seen.take(), [vec3(10.0, 2.0, 0.0); 2]);
    });
}

#[test]
fn a_scale_passes_through_zero_without_nan_or_errors() {
    each(|game| {
        let parent = game.add(
            "Parent",
            actor(|_, cx, _| cx.set_scale(Vec3::splat(1.0 - cx.time().frame() as f32 / 2.0))),
        );
        let child = actor(|_, cx, _| {
            cx.set_global_position(vec3(1.0, 2.0, 3.0));
            cx.look_at(Vec3::X);
            cx.rotate(Space::Global, Vec3::Y, 0.1);
        });
        let child = game.add_under(parent, "Child", child);
        let visitor = game.add_under(parent, "Visitor", WorldNut);
        for _ in 0..5 {
            game.step();
            game.edit(|world| world.edit(visitor).reparent(NutId::ROOT).reparent(parent).id());
            for nut in [child, visitor].map(|id| game.nut(id)) {
                assert!(nut.global_matrix().is_finite() && nut.global_rotation().is_normalized());
            }
        }
        assert_near(game.nut(child).global_position(), vec3(1.0, 2.0, 3.0));
    });
}

#[test]
fn looking_straight_down_or_at_oneself_gives_a_finite_rotation() {
    each(|game| {
        let other = game.add("Other", WorldNut);
        for direction in [Vec3::NEG_Y, Vec3::Y, vec3(1e-20, -1.0, 0.0), Vec3::NEG_Z] {
            let runner = game.run(move |_, cx| {
                for target in [direction * 5.0, Vec3::ZERO] {
                    cx.look_at(target);
                    cx.edit(other).look_at(target);
                }
            });
            assert_near(game.nut(runner).forward(), direction);
            assert_near(game.nut(other).forward(), direction);
        }
    });
}

#[test]
fn a_chain_ten_thousand_deep_moves_saves_loads_and_dies() {
    const DEPTH: usize = 10_000;
    each(|game| {
        let holder = game.add("Holder", WorldNut);
        game.run(move |_, cx| {
            let mut link = cx.spawn_under(holder, WorldNut).set_name("Chain").id();
            for _ in 0..DEPTH {
                link =
                    cx.spawn_under(link, Actor::default()).set_name("L").set_position(Vec3::X).id();
            }
        });
        let tail = "/L".repeat(DEPTH);
        game.edit(|world| world.edit(holder).set_position(Vec3::Y).id());
        let end = game.at(&format!("/Holder/Chain{tail}"));
        assert_eq!(end.global_position(), vec3(DEPTH as f32, 1.0, 0.0));
        assert_eq!(end.path(), format!("/Holder/Chain{tail}"));

        let text = game.world().dump(game.at("/Holder/Chain").id()).unwrap();
        game.edit(|world| world.edit(holder).destroy());
        assert_eq!(game.world().nut_count(), 1);
        let copy = game.load(&text);
        assert_eq!(game.at(&format!("/Chain{tail}")).global_position().x, DEPTH as f32);
        assert!(game.world().dump(copy).unwrap() == text);
        game.step();
    });
}

#[test]
fn of_many_buyers_one_gets_the_purse() {
    each(|game| {
        let purse = actor(|_, cx, on| {
            if let On::Poke(buyer) = on
                && cx.get::<Health>().unwrap().points >= 80
            {
                cx.get_mut::<Health>().unwrap().points -= 80;
                cx.spawn(PlainNut).set_name(&format!("Sold to {buyer}"));
            }
        });
        let purse = game.edit(|world| world.spawn(purse).insert(health(100)).id());
        game.crowd(once(On::Update, move |me, cx| cx.send(purse, Poke(me.count))));
        game.step();
        assert_eq!(game.nut(purse).get(), Some(&health(20)));
        assert_eq!(game.world().nut_count(), CROWD + 2);
        game.at("Sold to 0");
    });
}

#[test]
fn of_two_players_one_gets_the_coin() {
    each(|game| {
        let coin = actor(|_, cx, on| {
            if let On::Poke(player) = on {
                let player = cx.find(&format!("/{player}")).unwrap();
                cx.modify(player, |player: &mut Actor| player.count += 1);
                cx.destroy();
            }
        });
        let coin = game.add("Coin", coin);
        let players = [0, 1].map(|n| {
            game.add(&n.to_string(), once(On::Update, move |_, cx| cx.send(coin, Poke(n))))
        });
        game.step();
        assert_eq!(players.map(|player| game.actor(player).count), [1, 0]);
        assert!(game.is_gone(coin));
        assert_eq!(game.dropped(), 1);
    });
}

#[test]
fn a_runaway_spawner_stops_at_max_nuts_and_is_named() {
    #[derive(Default, Serialize, Deserialize)]
    struct Hydra;

    impl Nut for Hydra {
        type Base = PlainNut;

        fn ready(&mut self, cx: &mut Context) {
            cx.spawn(Hydra).set_name("Left");
            cx.spawn_under(cx.id(), Hydra).set_name("Right");
        }
    }

    each_with(
        || app().register::<Hydra>("Hydra").option("Max Nuts", 5000),
        |game| {
            game.add("First", Hydra);
            game.steps(2);
            assert_eq!(game.world().nut_count(), 5000);
            assert_says(&game.error(ErrorKind::TooManyNuts), &["Hydra", "Max Nuts", "5000"]);
        },
    );
}

#[test]
fn paths_start_from_the_nut_or_from_the_root() {
    each(|game| {
        let scene = game.add("Scene", PlainNut);
        let player = game.add_under(scene, "Main Player", WorldNut);
        let eye = game.add_under(player, "Eye", CameraNut::default());
        let unnamed = game.add_under(player, "", WorldNut);
        let find = |path| game.nut(player).find(path).map(NutRef::id);
        for path in ["Eye", "./Eye", "Eye/", "../Main Player/Eye", "/Scene/Main Player/Eye"] {
            assert_eq!(find(path), Some(eye), "{path}");
        }
        for path in ["eye", "/Eye", "Scene", "../../..", "Eye/Lash"] {
            assert_eq!(find(path), None, "{path}");
        }
        assert_eq!([find("/"), find(".."), find(".")], [NutId::ROOT, scene, player].map(Some));
        assert_eq!(game.at("Scene/Main Player").id(), player);
        assert_eq!(game.nut(unnamed).path(), "/Scene/Main Player/#1");
        assert_eq!(game.nut(unnamed).to_string(), "/Scene/Main Player/<WorldNut>");
        assert_eq!(game.world().root().path(), "/");
    });
}

#[test]
fn a_name_finds_the_first_sibling_that_has_it() {
    each(|game| {
        let [a, b, c] = ["Other", "Twin", "Twin"].map(|name| game.add(name, PlainNut));
        game.edit(|world| world.edit(a).set_name("Twin").id());
        game.edit(|world| world.edit(b).set_name("Twin").id());
        assert!(game.world().find("Other").is_none());
        for next in [a, b, c] {
            assert_eq!(game.at("Twin").id(), next);
            game.edit(|world| world.edit(next).destroy());
        }
        assert!(game.world().find("Twin").is_none());
    });
}

#[test]
fn every_nut_is_found_by_the_path_that_a_file_gives_it() {
    const STEPS: [(&str, &str); 13] = [
        ("Room", "Room"),
        ("Room#2", "Room#2#1"),
        ("Room", "Room#2"),
        ("Room#2", "Room#2#2"),
        ("Hall#7", "Hall#7#1"),
        ("", "#1"),
        ("", "#2"),
        ("#1", "#1#1"),
        (".", ".#1"),
        ("..", "..#1"),
        ("a/b", "a%2Fb"),
        ("a%2Fb", "a%2Fb#2"),
        ("C#", "C#"),
    ];
    each(|game| {
        let home = game.add("Home", PlainNut);
        let nuts = STEPS.map(|(name, _)| game.add_under(home, name, PlainNut));
        let find = |path| game.nut(home).find(path).map(NutRef::id);
        for (nut, (_, step)) in nuts.into_iter().zip(STEPS) {
            assert_eq!(game.nut(nut).path(), format!("/Home/{step}"));
            assert_eq!(find(step), Some(nut), "{step}");
        }
        assert_eq!([find("Room#1"), find("Hall#7")], [Some(nuts[0]), Some(nuts[4])]);
        assert_eq!([find("Room#3"), find("Room#0"), find("#3"), find("a/b")], [None; 4]);
    });
}

#[test]
fn numbered_paths_follow_every_change_among_many_siblings() {
    each(|game| {
        let home = game.add("Home", PlainNut);
        game.edit(|world| {
            let name = |at| ["Coin", "", "a/b"][at % 3];
            let mut nuts = Vec::new();
            for at in 0..600 {
                nuts.push(world.spawn_under(home, PlainNut).set_name(name(at)).id());
                let other = nuts[at * 7919 % nuts.len()];
                match at % 5 {
                    0 => world.edit(nuts.remove(0)).destroy(),
                    1 => _ = world.edit(other).set_name(name(at / 5)),
                    2 => _ = world.edit(other).reparent(home),
                    _ => {}
                }
                let mut counts = std::collections::HashMap::new();
                for child in world.nut(home).unwrap().children() {
                    let number = counts.entry(child.name()).and_modify(|it| *it += 1).or_insert(1);
                    let step = format!("{}#{number}", child.name().replace('/', "%2F"));
                    for path in [format!("/Home/{step}"), child.path()] {
                        assert_eq!(world.find(&path).map(NutRef::id), Some(child.id()), "{path}");
                    }
                }
            }
        });
    });
}

#[test]
fn a_reparented_nut_comes_last_and_is_not_ready_again() {
    each(|game| {
        let home = game.add("Home", PlainNut);
        let [a, _] = ["A", "B"].map(|name| game.add_under(home, name, Actor::default()));
        let c = game.add("C", Actor::default());
        game.run(move |_, cx| {
            cx.edit(c).reparent(home);
            cx.edit(a).reparent(home);
        });
        assert_eq!(child_names(game.nut(home)), ["B", "C", "A"]);
        assert_eq!(game.at("Home/C").parent().unwrap().id(), home);
        assert!(game.world().find("C").is_none());
        assert_eq!(game.actor(c).times(On::Ready), 1);
    });
}

#[test]
fn the_root_cannot_be_moved_renamed_or_destroyed() {
    each(|game| {
        let runner = game.run(|_, cx| {
            let me = cx.id();
            cx.edit(NutId::ROOT).set_name("Mine").reparent(me).destroy();
        });
        game.error(ErrorKind::RootIsFixed);
        assert_eq!(game.world().root().name(), "");
        assert_eq!(game.nut(runner).path(), "/Runner");
    });
}

#[test]
fn pools_reuse_their_rows() {
    each(|game| {
        for _ in 0..4 {
            game.crowd(once(On::Update, |_, cx| cx.destroy()));
            game.step();
            let pool = game.world().pools().find(|pool| pool.name == "Actor").unwrap();
            assert_eq!((pool.used, pool.capacity), (0, CROWD.next_multiple_of(1024)));
        }
    });
}
