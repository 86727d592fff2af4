//! Budgets, dormancy, going live, `replace` and `restored`.

use crate::harness::*;
use scurry::prelude::*;
use scurry::{ErrorKind, Filter};
use serde_json::{Value, json};

/// Notes its hooks, and checks that its children are ready before it.
#[derive(Default, Serialize, Deserialize)]
struct Witness {}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Diary {
    first_hook: String,
    first_frame: u64,
    first_position: Vec3,
    updates: u32,
    knocks: u32,
}

impl Component for Diary {}

struct Knock;

impl Witness {
    fn begin(cx: &mut Context, hook: &str) {
        assert!(cx.get::<Diary>().is_none(), "it begins once");
        let mut witnesses = cx.me().children().filter(|child| child.is::<Self>());
        assert!(witnesses.all(|child| child.get::<Diary>().is_some()), "children come first");
        let (first_frame, first_position) = (cx.time().frame(), cx.global_position());
        cx.insert(Diary {
            first_hook: hook.into(),
            first_frame,
            first_position,
            ..Diary::default()
        });
    }
}

impl Nut for Witness {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Knock>();
    }

    fn ready(&mut self, cx: &mut Context) {
        Self::begin(cx, "ready");
    }

    fn restored(&mut self, cx: &mut Context) {
        Self::begin(cx, "restored");
    }

    fn update(&mut self, cx: &mut Context) {
        cx.get_mut::<Diary>().expect("it is ready").updates += 1;
    }
}

impl Receive<Knock> for Witness {
    fn receive(&mut self, cx: &mut Context, _: &Knock) {
        cx.get_mut::<Diary>().expect("it is ready").knocks += 1;
    }
}

fn budgets(options: &'static [(&str, usize)]) -> impl Fn(App) -> App {
    move |app| {
        let app = app.register::<Witness>("Witness").component::<Diary>("Diary");
        options.iter().fold(app, |app, &(key, value)| app.option(key, value))
    }
}

fn diaries(game: &Game) -> Vec<Diary> {
    game.world().all_with::<Diary>().map(|(_, diary)| diary.clone()).collect()
}

fn block(name: &str, at: Vec3, is_static: bool) -> Value {
    json!({"type": "PhysicsNut", "name": name, "position": at, "static": is_static, "collisionShape": {"type": "box"}})
}

/// How much `count` grows in each frame, up to the one in which the level goes live.
fn growth(game: &mut Game, level: NutId, count: fn(&Game) -> usize) -> Vec<usize> {
    let mut counts = Vec::new();
    game.run_until(|game| {
        counts.push(count(game));
        !game.world().is_attaching(level)
    });
    counts.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn a_frame_attaches_no_more_nuts_than_the_budget_even_for_two_levels() {
    each_with(budgets(&[("Attach Budget", 100)]), |game| {
        let nuts = |game: &Game| game.world().nut_count();
        let level = game.stream(NutId::ROOT, &group("Level", many(350, "Nut")));
        assert_eq!(growth(game, level, nuts), [100, 100, 100, 50, 0]);

        game.stream(NutId::ROOT, &group("First", many(250, "Nut")));
        let second = game.stream(NutId::ROOT, &group("Second", many(150, "Nut")));
        assert_eq!(growth(game, second, nuts), [100, 50, 100, 50, 0]);
        assert!(game.has("First/Nut 249") && game.has("Second/Nut 149"));
    });
}

#[test]
fn a_small_subtree_is_live_and_ready_at_the_sync_point_that_attaches_it() {
    each_with(budgets(&[]), |game| {
        game.stream(NutId::ROOT, &group("Small", many(255, "Witness")));
        assert_eq!(diaries(game).len(), 255);
        let large = game.stream(NutId::ROOT, &group("Large", many(256, "Witness")));
        assert!(game.world().is_attaching(large));
    });
}

#[test]
fn a_frame_adds_no_more_colliders_than_the_budget() {
    each_with(budgets(&[("Collider Budget", 120)]), |game| {
        let blocks = (0..300).map(|at| block("Block", Vec3::X * at as f32, true));
        let level = game.stream(NutId::ROOT, &group("Level", blocks));
        let colliders = |game: &Game| {
            game.world()
                .pools()
                .find(|pool| pool.is_component && pool.name == "PhysicsNut")
                .unwrap()
                .used
        };
        assert_eq!(growth(game, level, colliders), [120, 120, 60, 0]);
    });
}

#[test]
fn nothing_sees_a_level_until_all_of_it_is_live() {
    each_with(budgets(&[("Attach Budget", 100)]), |game| {
        let hits = Log::new();
        let floating = tuned(PhysicsNut::dynamic(BALL), |body| {
            (body.gravity_scale, body.trigger) = (0.0, true)
        });
        game.actor("", Actor::feeling(&hits), floating, Vec3::Y * 3.0);
        let rock = json!({"type": "MeshNut", "name": "Rock", "mesh": "builtin:cube", "position": [0, 0, 9]});
        // The crate comes long before the floor that it stands on.
        let nuts =
            [block("Crate", Vec3::Y * 3.0, false), rock].into_iter().chain(many(2000, "Witness"));
        let level = game.stream(
            NutId::ROOT,
            &group("Level", nuts.chain([block("Floor", Vec3::Y * 2.0, true)])),
        );
        let sightings = |game: &mut Game| {
            let (visible, world) = (game.engine.report().visible, game.world());
            [
                world.nut(level).into_iter().count(),
                world.find("Level/Crate").into_iter().count(),
                world.root().children().filter(|nut| nut.id() == level).count(),
                world.all::<Witness>().count(),
                world.near::<Witness>(Vec3::ZERO, 1.0).count(),
                world.all_with::<MeshNut>().count(),
                world.overlap(BALL, Vec3::Y * 2.5, Quat::IDENTITY, Filter::default()).len(),
                world.cast_ray(Vec3::ZERO, Vec3::Y, 9.0, Filter::default()).into_iter().count(),
                world.dump(NutId::ROOT).unwrap().matches("Crate").count(),
                diaries(game).len(),
                hits.story().matches("+Crate").count(),
                visible,
            ]
        };
        for _ in 0..22 {
            assert_eq!(sightings(game), [0; 12]);
            game.run(1);
        }
        assert_eq!(sightings(game), [1, 1, 1, 2000, 2000, 1, 2, 1, 1, 2000, 1, 1]);
        let frame = game.world().time().frame() - 1;
        assert!(diaries(game).iter().all(|diary| (diary.first_frame, diary.updates) == (frame, 1)));
        game.run(60);
        assert_near(game.at(game.id("Level/Crate")), Vec3::Y * 3.0, 0.01);
    });
}

#[test]
fn a_level_that_is_moved_on_its_way_in_goes_live_there_with_the_pushes_that_it_got() {
    each_with(
        |app| weightless(budgets(&[("Attach Budget", 100)])(app)),
        |game| {
            let nuts =
                [block("Block", Vec3::Y * 5.0, true)].into_iter().chain(many(300, "Witness"));
            let mut ship = block("Ship", Vec3::ZERO, false);
            ship["children"] = nuts.collect();
            let ship = game.stream(NutId::ROOT, &ship);
            game.run(2);
            game.set(ship, |nut| nut.set_position(Vec3::X * 40.0).set_linear_velocity(Vec3::Z));
            game.edit(|world| world.spawn_under(ship, Witness {}).id());
            assert!(diaries(game).is_empty());
            game.run_until(|game| game.has("Ship"));
            assert_eq!(
                Vec::from_iter(diaries(game).iter().map(|diary| diary.first_position)),
                [Vec3::X * 40.0; 301]
            );
            assert_near(game.at(ship), vec3(40.0, 0.0, STEP), 1e-5);
            let blocks_at = |x| {
                game.world()
                    .overlap(BALL, vec3(x, 5.0, 0.0), Quat::IDENTITY, Filter::default())
                    .len()
            };
            assert_eq!((blocks_at(0.0), blocks_at(40.0)), (0, 1));
        },
    );
}

fn family(name: &str, children: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "Witness", "name": name, "children": Vec::from_iter(children)})
}

fn town() -> Value {
    family("Town", (0..20).map(|at| family(&format!("House {at}"), many(19, "Witness"))))
}

#[test]
fn ready_keeps_to_its_budget_with_children_first_and_no_update_before_it() {
    each_with(budgets(&[("Ready Budget", 150)]), |game| {
        let town = game.stream(NutId::ROOT, &town());
        game.run_until(|game| !diaries(game).is_empty());
        // The game sees only the nuts that are ready, and the level once all of them are.
        for ready in [150, 300, 401] {
            assert_eq!(
                (diaries(game).len(), game.world().all::<Witness>().count()),
                (ready, ready)
            );
            assert_eq!(game.world().near::<Witness>(Vec3::ZERO, 9.0).count(), ready);
            let is_whole = ready == 401;
            assert_eq!((game.has("Town"), !game.world().is_attaching(town)), (is_whole, is_whole));
            game.run(1);
        }
        assert!(diaries(game).iter().all(|diary| diary.updates == 2));
    });
}

#[test]
fn a_message_gets_its_nut_ready_ahead_of_the_budget() {
    each_with(budgets(&[("Ready Budget", 1)]), |game| {
        game.stream(NutId::ROOT, &town());
        game.run_until(|game| !diaries(game).is_empty());
        let house = game.world().all::<Witness>().next().unwrap().parent().unwrap().id();
        game.set(house, |nut| nut.send(Knock));
        assert_eq!((game.nut(house).get::<Diary>().unwrap().knocks, diaries(game).len()), (1, 20));
    });
}

#[test]
fn a_message_to_a_dormant_level_is_dropped_and_counted() {
    each_with(budgets(&[]), |game| {
        let town = game.stream(NutId::ROOT, &town());
        game.set(town, |nut| nut.send(Knock));
        game.run(3);
        assert_eq!(game.nut(town).get::<Diary>().unwrap().knocks, 0);
        assert_eq!(game.engine.report().dropped_changes, 1);
    });
}

#[test]
fn a_body_is_ready_before_it_is_simulated_wherever_it_stands_in_a_large_level() {
    each_with(budgets(&[("Ready Budget", 10)]), |game| {
        let mut bird = family("Bird", many(2, "Witness"));
        bird["components"] = json!({"PhysicsNut": {"collisionShape": {"type": "sphere"}}});
        let nuts = many(200, "Witness").chain([bird]).chain(many(200, "Witness"));
        game.stream(NutId::ROOT, &family("Level", nuts));
        game.run_until(|game| !diaries(game).is_empty());
        let bird = game.world().all::<Witness>().find(|nut| nut.name() == "Bird");
        let diary = bird.and_then(NutRef::get::<Diary>).expect("it is ready");
        assert_eq!((diary.first_position, diaries(game).len()), (Vec3::ZERO, 10));
    });
}

#[test]
fn a_destroyed_level_does_not_hold_up_the_next_one_getting_ready() {
    each_with(budgets(&[("Ready Budget", 5)]), |game| {
        for _ in 0..2 {
            let town = game.stream(NutId::ROOT, &town());
            let first_frame = game.world().time().frame();
            game.run_until(|game| !diaries(game).is_empty());
            assert_eq!(diaries(game).len(), 5);
            assert!(game.world().time().frame() <= first_frame + 2);
            game.destroy(town);
        }
    });
}

#[test]
fn replace_swaps_two_levels_at_one_sync_point_under_a_standing_body() {
    each_with(budgets(&[("Attach Budget", 100)]), |game| {
        let level =
            |floor| group("Level", many(300, "Nut").chain([block(floor, Vec3::ZERO, true)]));
        let old = game.stream(game.id("Scene"), &level("Old"));
        game.run_until(|game| game.has("Scene/Level"));
        let (hits, floors) = (Log::new(), Log::new());
        let seen = floors.clone();
        let look = move |cx: &mut Context| {
            let found =
                ["Old", "New"].map(|floor| cx.find(&format!("/Scene/Level/{floor}")).is_some());
            let below = Vec::from_iter(cx.overlap(BALL, Vec3::ZERO).into_iter().map(NutRef::name));
            assert_eq!(found, [below == ["Old"], below == ["New"]]);
            seen.push(below.concat());
        };
        let player = Actor::feeling(&hits).and(On::Fixed, look.clone()).and(On::Late, look);
        let player = game.actor("", player, PhysicsNut::dynamic(CUBE), Vec3::Y);
        game.run_until(|game| game.nut(player).is_sleeping());
        let new = game.world().instantiate_text(&level("New").to_string()).unwrap();
        game.act(move |cx| {
            cx.replace(old, new);
        });
        game.run(30);
        let mut floors = floors.take();
        floors.dedup();
        assert_eq!((floors.join(" "), hits.story()), ("Old New".into(), "+Old -Old +New".into()));
        assert_near(game.at(player), Vec3::Y, 0.01);
    });
}

#[test]
fn a_restored_subtree_of_any_size_gets_restored_in_place_of_ready() {
    each_with(budgets(&[]), |game| {
        for count in [3, 400] {
            let save = family("Save", many(count, "Witness")).to_string();
            game.act(move |cx| {
                cx.attach(NutId::ROOT, cx.world().instantiate_text(&save).unwrap().restored());
            });
            game.run(3);
            let hooks = diaries(game).into_iter().map(|diary| diary.first_hook);
            assert_eq!(Vec::from_iter(hooks), vec!["restored"; count + 1]);
            game.destroy(game.id("Save"));
            game.run(1);
        }
        game.attach(&family("Fresh", []));
        assert_eq!(diaries(game)[0].first_hook, "ready");
    });
}

#[test]
fn destroying_the_parent_at_any_moment_cancels_an_attach_and_leaks_nothing() {
    each_with(budgets(&[("Attach Budget", 400)]), |game| {
        let (rows, resources) = (game.rows(), game.engine.report().resources);
        let nuts = (0..400).flat_map(|at| {
            let mesh = json!({"type": "MeshNut", "name": "Rock", "mesh": "builtin:sphere"});
            [mesh, block("Block", Vec3::X * 2.0 * at as f32, at % 2 == 0), family("Witness", [])]
        });
        let level = group("Level", nuts);
        for frames in 0..4 {
            let parent = game.edit(|world| world.spawn(WorldNut).id());
            let root = game.stream(parent, &level);
            game.run(frames);
            assert!(game.world().is_attaching(root));
            game.destroy(parent);
            assert!(!game.world().is_attaching(root) && game.world().nut_count() == 1);
            game.run_until(|game| {
                assert!(diaries(game).is_empty() && game.world().nut_count() == 1);
                let report = game.engine.report();
                (game.rows(), report.resources, report.gpu_meshes) == (rows, resources, 0)
            });
        }
        game.stream(NutId::ROOT, &level);
        game.run(4);
        assert_eq!(diaries(game).len(), 400);
    });
}

#[test]
fn a_level_that_does_not_fit_is_refused_whole_and_the_old_one_stays() {
    for crowded_early in [true, false] {
        each_with(budgets(&[("Attach Budget", 100), ("Max Nuts", 500)]), |game| {
            let old = game.attach(&group("Old", []));
            let new = game.world().instantiate_text(&town().to_string()).unwrap();
            let crowd = |game: &mut Game| game.attach(&group("Crowd", many(199, "Nut")));
            if crowded_early {
                crowd(game);
            }
            game.act(move |cx| {
                cx.replace(old, new);
            });
            game.run(1);
            if !crowded_early {
                crowd(game);
            }
            game.run(8);
            assert!(game.error(ErrorKind::TooManyNuts).to_string().contains("Witness"));
            assert_eq!(
                (game.has("Old"), game.has("Town"), game.world().nut_count()),
                (true, false, 202)
            );
        });
    }
}

#[test]
fn ids_die_at_once_and_memory_is_freed_under_the_budget() {
    each_with(budgets(&[("Free Budget", 100)]), |game| {
        let before = game.rows();
        let level = game.attach(&group("Level", many(349, "Nut")));
        let last = game.id("Level/Nut 348");
        game.destroy(level);
        assert!(game.world().nut(last).is_none() && game.world().nut_count() == 1);
        for left in [350, 250, 150, 50, 0] {
            assert_eq!(game.rows() - before, left);
            game.run(1);
        }
    });
}

#[test]
fn meshes_are_uploaded_under_the_budget_while_their_level_is_dormant() {
    each_with(budgets(&[("Attach Budget", 20), ("Upload Budget", 2048)]), |game| {
        game.run(2);
        let idle = game.engine.report().packet_bytes;
        let ball = json!({"type": "MeshNut", "name": "Ball", "mesh": "builtin:sphere"});
        let level =
            game.stream(NutId::ROOT, &group("Level", [ball].into_iter().chain(many(400, "Nut"))));
        let mut sent = Vec::new();
        while game.world().is_attaching(level) {
            sent.push(game.engine.report().packet_bytes - idle);
            game.run(1);
        }
        game.run(50);
        let size = game.engine.report().gpu_bytes as usize;
        assert!(size > 4 * 2048 && sent.iter().sum::<usize>() >= size, "{size}: {sent:?}");
        // Beside the mesh's bytes, a packet holds the commands that carry them.
        assert!(sent.iter().all(|&bytes| bytes <= 2048 + 256), "{sent:?}");
    });
}

#[test]
fn a_level_streams_in_during_a_pause() {
    each(|game| {
        game.write(
            "level.nut",
            group("Level", (0..600).map(|at| block("Block", Vec3::X * at as f32, true))),
        );
        game.edit(|world| world.set_paused(true));
        let mut promise = game.load("level.nut");
        game.run(4);
        game.act(move |cx| {
            cx.attach(NutId::ROOT, promise.take().unwrap().unwrap());
        });
        assert_eq!(game.run_until(|game| game.has("Level")), 3);
        let hit = game.world().cast_ray(vec3(599.0, 5.0, 0.0), Vec3::NEG_Y, 9.0, Filter::default());
        assert_eq!(hit.map(|hit| hit.distance), Some(4.5));
    });
}

#[test]
fn what_the_engine_has_learnt_of_a_types_hooks_does_not_change_when_its_nuts_start() {
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default)]
    struct Ticker {
        ticks: u32,
    }

    impl Nut for Ticker {
        type Base = WorldNut;

        fn update(&mut self, _: &mut Context) {
            self.ticks += 1;
        }
    }

    let app = |app: App| app.register::<Ticker>("Ticker").option("Ready Budget", 100);
    for has_seen_a_death in [false, true] {
        each_with(app, |game| {
            if has_seen_a_death {
                let stranger = game.engine.edit(|world| world.spawn(Ticker::default()).id());
                game.destroy(stranger);
            }
            let level = game.stream(NutId::ROOT, &group("Level", many(300, "Ticker")));
            game.run_until(|game| game.world().all::<Ticker>().next().is_some());
            game.run(3);
            let mut nuts_by_ticks = [0; 4];
            for nut in game.nut(level).children() {
                let ticker: &Ticker = game.world().fields(nut.id()).unwrap();
                nuts_by_ticks[ticker.ticks as usize] += 1;
            }
            assert_eq!(nuts_by_ticks, [0, 0, 300, 0]);
        });
    }
}
