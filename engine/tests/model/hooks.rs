//! Which hooks run, in what order, on which layers and on which threads.

use crate::harness::*;
use rayon::prelude::*;
use std::collections::HashSet;
use std::time::{Duration, Instant};

#[test]
fn hooks_come_in_the_order_of_a_frame() {
    use On::*;
    each(|game| {
        let heard = Log::new();
        let log = heard.clone();
        let nut = game.add("Nut", actor(move |_, _, on| log.push(on)));
        for sixtieths in [1.0, 2.0, 0.25] {
            game.engine.step_by(Duration::from_secs_f64(sixtieths / 60.0 + 1e-6)).unwrap();
        }
        game.edit(|world| world.edit(nut).destroy());
        game.step();
        let wanted =
            [Ready, Fixed, Update, Late, Fixed, Fixed, Update, Late, Update, Late, Destroyed];
        assert_eq!(heard.take(), wanted);
    });
}

#[test]
fn a_nut_is_ready_at_the_sync_point_of_its_spawn() {
    each(|game| {
        let runner = game.run(|_, cx| {
            cx.spawn(Actor::default()).send(Poke(1)).then(|me: &mut Actor, id| me.friend = id);
        });
        let new = game.actor(game.actor(runner).friend);
        assert_eq!(new.calls, [On::Ready, On::Poke(1), On::Late]);
    });
}

#[test]
fn ready_comes_to_children_first_and_parents_see_what_they_wrote() {
    each(|game| {
        let counter = once(On::Ready, |_, cx| {
            let below: i32 = cx.me().children().map(|c| c.get::<Health>().unwrap().points).sum();
            cx.insert(health(below + 1));
        });
        game.run(move |_, cx| {
            let mut random = Random::new(4);
            let mut nuts = vec![cx.spawn(counter.clone()).set_name("Top").id()];
            for _ in 1..CROWD {
                nuts.push(cx.spawn_under(nuts[random.below(nuts.len())], counter.clone()).id());
            }
        });
        assert_eq!(game.at("Top").get(), Some(&health(CROWD as i32)));
    });
}

#[test]
fn a_restored_subtree_gets_restored_in_place_of_ready() {
    each(|game| {
        let text =
            r#"{"type": "Actor", "name": "A", "children": [{"type": "Actor", "name": "B"}]}"#;
        let save = game.world().instantiate_text(text).unwrap().restored();
        game.edit(|world| world.attach(NutId::ROOT, save).id());
        for path in ["A", "A/B"] {
            assert_eq!(game.actor(game.at(path).id()).calls, [On::Restored]);
        }
        let later = game.add_under(game.at("A").id(), "C", Actor::default());
        assert_eq!(game.actor(later).calls, [On::Ready]);
    });
}

#[test]
fn a_nut_that_destroys_itself_gets_no_hook_but_destroyed() {
    for fatal in [On::Ready, On::Fixed, On::Update, On::Poke(1), On::Late] {
        each(|game| {
            let heard = Log::new();
            let log = heard.clone();
            let doomed = actor(move |_, cx, on| {
                log.push(on);
                if matches!(on, On::Ready | On::Update) {
                    cx.edit(cx.id()).send(Poke(1)).send(Poke(2));
                }
                if on == fatal || on == On::Destroyed {
                    cx.destroy();
                }
            });
            game.add("Doomed", doomed);
            game.steps(2);
            let last: Vec<On> = heard.take().into_iter().skip_while(|on| *on != fatal).collect();
            assert_eq!(last, [fatal, On::Destroyed]);
        });
    }
}

#[test]
fn destroyed_can_read_its_nut_and_leave_something_behind() {
    each(|game| {
        let parent = game.edit(|world| world.spawn(WorldNut).set_position(Vec3::X).id());
        let barrel = once(On::Destroyed, |_, cx| {
            assert!(cx.nut(cx.id()).is_none());
            let (name, at, health) =
                (cx.me().name(), cx.global_position(), cx.get::<Health>().cloned());
            cx.spawn(WorldNut).set_name(name).set_position(at).insert(health.unwrap());
        });
        game.edit(|world| {
            world
                .spawn_under(parent, barrel)
                .set_name("Barrel")
                .set_position(Vec3::Y)
                .insert(health(7));
        });
        game.run(move |_, cx| cx.edit(parent).destroy());
        assert_eq!(game.at("Barrel").position(), vec3(1.0, 1.0, 0.0));
        assert_eq!(game.at("Barrel").get(), Some(&health(7)));
    });
}

#[test]
fn destroyed_can_read_how_its_body_was_moving() {
    each(|game| {
        let seen = Log::new();
        let log = seen.clone();
        let bullet = once(On::Destroyed, move |_, cx| log.push(cx.me().linear_velocity()));
        let body = PhysicsNut::dynamic(Shape::Sphere { radius: 1.0 });
        let bullet =
            game.edit(|world| world.spawn(bullet).insert(body).set_linear_velocity(Vec3::X).id());
        game.edit(|world| world.edit(bullet).destroy());
        assert_eq!(seen.take(), [Vec3::X]);
    });
}

#[test]
fn a_nut_that_never_got_ready_gets_no_destroyed() {
    #[derive(Default, Serialize, Deserialize)]
    struct Mayfly;

    impl Nut for Mayfly {
        type Base = PlainNut;

        fn destroyed(&mut self, cx: &mut Context) {
            cx.spawn(PlainNut).set_name("Husk");
        }
    }

    each_with(
        || app().register::<Mayfly>("Mayfly"),
        |game| {
            // Also once the engine has learnt that the type has no `ready`.
            for _ in 0..2 {
                game.edit(|world| world.spawn(Mayfly).destroy());
                assert!(game.world().find("Husk").is_none());
                game.add("Survivor", Mayfly);
            }
        },
    );
}

struct Hit;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Enemy {
    speed: f32,
    quits: bool,
    trail: String,
}

impl Nut for Enemy {
    type Base = MeshNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Hit>();
    }

    fn update(&mut self, cx: &mut Context) {
        self.trail += "enemy ";
        cx.translate(Vec3::X * self.speed);
        if self.quits {
            cx.destroy();
        }
    }
}

impl Receive<Hit> for Enemy {
    fn receive(&mut self, _: &mut Context, _: &Hit) {
        self.trail += "ouch ";
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Boss {
    rage: f32,
}

impl Nut for Boss {
    type Base = Enemy;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Hit>();
    }

    fn update(&mut self, cx: &mut Context) {
        assert!(cx.base::<Boss>().is_none());
        cx.translate(Vec3::Y * self.rage * cx.position().x);
        let enemy = cx.base::<Enemy>().unwrap();
        assert!(!enemy.quits);
        enemy.trail += "boss ";
    }
}

impl Receive<Hit> for Boss {
    fn receive(&mut self, cx: &mut Context, _: &Hit) {
        cx.base::<Enemy>().unwrap().trail += "roar ";
    }
}

#[derive(Default, Serialize, Deserialize)]
struct King;

impl Nut for King {
    type Base = Boss;
}

fn army() -> App {
    app().register::<King>("King").register::<Boss>("Boss").register::<Enemy>("Enemy")
}

#[test]
fn layers_read_one_object_and_the_base_runs_first() {
    each_with(army, |game| {
        for name in ["Boss", "King"] {
            let text = json!({"type": name, "name": name, "speed": 2, "rage": 3, "visible": false});
            let nut = game.load(&text.to_string());
            game.step();
            game.edit(|world| world.edit(nut).send(Hit).id());
            game.step();
            let trail = &game.world().fields::<Enemy>(nut).unwrap().trail;
            assert_eq!(trail, "enemy boss ouch roar enemy boss ");
            assert_eq!(game.nut(nut).position(), vec3(4.0, 18.0, 0.0));
            assert!(!game.nut(nut).get::<MeshNut>().unwrap().visible);
        }
    });
}

#[test]
fn a_nut_counts_as_each_of_its_bases() {
    each_with(army, |game| {
        let (boss, enemy) = (game.add("B", Boss::default()), game.add("E", Enemy::default()));
        let nut = game.nut(boss);
        assert!(nut.is::<Boss>() && nut.is::<Enemy>() && nut.is::<MeshNut>());
        assert!(nut.is::<WorldNut>() && nut.is::<PlainNut>());
        assert!(!nut.is::<King>() && !nut.is::<LightNut>() && !game.nut(enemy).is::<Boss>());
        assert_eq!(game.world().all::<Enemy>().map(NutRef::id).collect::<Vec<_>>(), [boss, enemy]);
        assert_eq!(game.world().near::<Enemy>(Vec3::ZERO, 1.0).count(), 2);

        game.run(move |_, cx| {
            for id in [boss, enemy] {
                cx.modify::<Enemy>(id, |enemy| enemy.speed = 5.0);
                cx.modify::<Boss>(id, |boss| boss.rage = 6.0);
            }
        });
        assert_eq!(game.world().fields::<Enemy>(boss).unwrap().speed, 5.0);
        assert_eq!(game.world().fields::<Boss>(boss).unwrap().rage, 6.0);
        assert!(game.world().fields::<Boss>(enemy).is_none());
        assert_eq!(game.dropped(), 1);
    });
}

#[test]
fn a_base_knows_its_name_whenever_it_is_registered() {
    let game = Game::new(army());
    let base = |name| game.world().types().find(|ty| ty.name() == name).unwrap().base();
    let bases = ["King", "Boss", "Enemy", "MeshNut", "WorldNut"].map(|name| base(name).unwrap());
    assert_eq!(bases, ["Boss", "Enemy", "MeshNut", "WorldNut", "Nut"]);
    assert_eq!(base("Nut"), None);
}

#[test]
fn a_base_that_destroys_the_nut_stops_the_layers_above() {
    each_with(army, |game| {
        let boss = game.load(r#"{"type": "Boss", "name": "Boss", "quits": true}"#);
        game.step();
        assert!(game.is_gone(boss));
    });
}

#[test]
fn slow_hooks_spread_over_the_workers() {
    let mut game = Game::new(app().workers(2));
    let threads = Log::new();
    let log = threads.clone();
    let slow = actor(move |_, _, on| {
        if on == On::Update {
            std::thread::sleep(Duration::from_millis(1));
            log.push(std::thread::current().id());
        }
    });
    for _ in 0..32 {
        game.add("Slow", slow.clone());
    }
    let start = Instant::now();
    while threads.take().into_iter().collect::<HashSet<_>>().len() < 2 {
        assert!(start.elapsed() < Duration::from_secs(60), "one thread ran them all");
        game.step();
    }
}

#[test]
fn a_hook_may_call_par_iter_and_keeps_its_order() {
    for workers in WORKERS {
        let mut game = Game::new(app().workers(workers).option("Chunk Size", 4));
        let inbox = game.add("Inbox", Actor::default());
        game.crowd(once(On::Update, move |me, cx| {
            cx.send(inbox, Poke(me.count * 2));
            let world = cx.world();
            let found =
                (0..16).into_par_iter().filter(|_| world.near::<Actor>(Vec3::Y, 0.5).count() == 0);
            assert_eq!((found.count(), rayon::current_num_threads()), (16, workers));
            cx.send(inbox, Poke(me.count * 2 + 1));
        }));
        game.step();
        assert!(game.actor(inbox).pokes().into_iter().eq(0..2 * CROWD as u32));
    }
}

#[test]
fn two_engines_share_nothing() {
    let play = |app| {
        let mut game = Game::new(app);
        game.crowd(actor(|_, cx, _| {
            let step = cx.random().direction();
            cx.translate(step);
        }));
        game.steps(5);
        game.world().hash()
    };
    let alone = [1, 2].map(|seed| play(app().option("Seed", seed).workers(1)));
    let together = std::thread::scope(|scope| {
        let runs =
            [1, 2].map(|seed| scope.spawn(move || play(app().option("Seed", seed).workers(2))));
        runs.map(|run| run.join().unwrap())
    });
    assert_eq!(alone, together);
    assert_ne!(alone[0], alone[1]);
}

#[test]
fn a_subtree_from_another_engine_attaches_if_its_types_are_known() {
    let text = r#"{"type": "Enemy", "name": "Guest", "speed": 4}"#;
    let home = Game::new(army());
    let [first, second] = [(); 2].map(|()| home.world().instantiate_text(text).unwrap());

    let mut game = Game::new(App::new().register::<Enemy>("Enemy"));
    let guest = game.edit(|world| world.attach(NutId::ROOT, first).id());
    assert_eq!(game.world().fields::<Enemy>(guest).unwrap().speed, 4.0);

    let mut game = Game::new(app());
    assert_eq!(game.edit(|world| world.attach(NutId::ROOT, second).id()), NutId::NONE);
    assert_says(&game.error(ErrorKind::Unregistered), &["Enemy"]);
}

#[test]
fn the_version_constants_agree() {
    let parts = [scurry::VERSION_MAJOR, scurry::VERSION_MINOR, scurry::VERSION_PATCH];
    assert_eq!(parts.map(|part| part.to_string()).join("."), scurry::VERSION);
    assert_eq!(scurry::VERSION, env!("CARGO_PKG_VERSION"));
}
