//! A panic in a game's code costs one nut or one task, and is reported once.

use crate::harness::*;

/// Brings about every hook on an actor, and returns the actor's id.
fn live_a_full_life(game: &mut Game, actor: Actor, restored: bool) -> NutId {
    let text = r#"{"type": "Actor", "name": "Victim"}"#;
    let subtree = game.world().instantiate_text(text).unwrap();
    let subtree = if restored { subtree.restored() } else { subtree };
    let ball = || Shape::Sphere { radius: 1.0 };
    let mut body = PhysicsNut::dynamic(ball());
    body.gravity_scale = 0.0;
    let (victim, zone) = game.edit(|world| {
        let zone = world.spawn(PhysicsNut::trigger(ball())).set_name("Zone").id();
        let victim = world.attach(NutId::ROOT, subtree).modify(move |me| *me = actor);
        (victim.insert(body).id(), zone)
    });
    game.steps(3);
    game.edit(|world| world.edit(victim).send(Poke(1)).send(Poke(2)).id());
    game.edit(|world| world.edit(zone).destroy());
    game.steps(3);
    game.edit(|world| world.edit(victim).destroy());
    victim
}

#[test]
fn a_hook_that_panics_loses_its_changes_and_is_the_nuts_last() {
    use On::*;
    let observed = Observed(NutId::NONE, Changes::empty());
    for fatal in [Ready, Restored, Fixed, Update, Late, Touch, Part, Poke(1), observed, Destroyed] {
        each(|game| {
            let is_fatal = move |on| std::mem::discriminant(&on) == std::mem::discriminant(&fatal);
            let witness = actor(|_, cx, _| {
                let victim = cx.find("/Victim");
                assert!(
                    victim.is_none_or(|nut| nut.scale().x == 1.0 && nut.get::<Health>().is_none())
                );
            });
            let witness = game.add("Witness", witness);
            let heard = Log::new();
            let log = heard.clone();
            let victim = actor(move |_, cx, on| {
                log.push(on);
                if is_fatal(on) {
                    cx.set_scale(Vec3::splat(2.0));
                    cx.insert(health(1));
                    cx.spawn(WorldNut);
                    cx.edit(witness).send(crate::harness::Poke(1)).destroy();
                    panic!("boom");
                } else if on == Ready {
                    cx.observe(cx.find("/Zone").unwrap(), Changes::DESTROYED);
                }
            });
            live_a_full_life(game, victim, fatal == Restored);

            let error = game.error(ErrorKind::HookPanicked);
            assert_eq!(error.nut(), Some("/Victim"));
            assert_says(&error, &["boom"]);
            assert_eq!(heard.take().into_iter().skip_while(|on| !is_fatal(*on)).count(), 1);
            assert_eq!(game.world().nut_count(), 1);
            let witness = game.actor(witness);
            assert_eq!((witness.times(Update), witness.pokes()), (6, vec![]), "{fatal:?}");
        });
    }
}

#[test]
fn the_nuts_around_a_panic_run_as_usual() {
    each(|game| {
        let crowd = game.crowd(actor(|me, cx, on| {
            if on == On::Update {
                cx.translate(Vec3::X);
                cx.spawn_under(cx.id(), PlainNut);
                assert!(me.count % 500 != 7, "number {}", me.count);
            }
        }));
        game.steps(2);
        for (number, &id) in crowd.iter().enumerate() {
            let frames = if number % 500 == 7 { 0 } else { 2 };
            assert_eq!(
                (game.nut(id).position().x as usize, game.nut(id).children().count()),
                (frames, frames)
            );
        }
        let errors = game.errors();
        assert_eq!(errors.len(), 5);
        for (error, number) in errors.iter().zip([7, 507, 1007, 1507, 2007]) {
            assert_says(error, &[&format!("number {number}")]);
        }
    });
}

#[test]
fn a_handler_that_panics_keeps_what_earlier_handlers_did() {
    each(|game| {
        let fragile = actor(|_, cx, on| {
            if let On::Poke(number) = on {
                cx.translate(Vec3::X);
                cx.get_mut::<Health>().unwrap().points += 1;
                assert!(number != 2);
            }
        });
        let nut = game.edit(|world| world.spawn(fragile).insert(health(0)).id());
        game.run(move |_, cx| (0..5).for_each(|number| cx.send(nut, Poke(number))));
        game.error(ErrorKind::HookPanicked);
        assert_eq!((game.nut(nut).position().x, game.nut(nut).get()), (2.0, Some(&health(2))));
        assert_eq!(game.actor(nut).pokes(), [0, 1, 2]);
    });
}

#[test]
fn a_modify_that_panics_disables_the_nut_that_it_was_changing() {
    each(|game| {
        let target = game.add("Target", Actor::default());
        let runner = game.run(move |_, cx| cx.modify(target, |_: &mut Actor| panic!("boom")));
        game.step();
        assert_eq!(game.error(ErrorKind::HookPanicked).nut(), Some("/Target"));
        assert_eq!([target, runner].map(|id| game.actor(id).times(On::Update)), [1, 2]);
    });
}

#[test]
fn a_closure_that_panics_at_the_commit_disables_the_nut_that_queued_it() {
    let faults: [fn(&mut Context); 4] = [
        |cx| cx.defer(|_| panic!("boom")),
        |cx| _ = cx.spawn(WorldNut).then(|_: &mut Actor, _| panic!("boom")),
        |cx| _ = cx.spawn(Actor::default()).modify(|_: &mut Actor| panic!("boom")),
        |cx| {
            _ = cx
                .edit(NutId::ROOT)
                .insert(health(1))
                .modify_component(|_: &mut Health| panic!("boom"))
        },
    ];
    for fault in faults {
        each(|game| {
            let culprit = game.add("Culprit", once(On::Update, move |_, cx| fault(cx)));
            game.run(|_, cx| _ = cx.spawn(WorldNut).set_name("Next"));
            game.step();
            assert_eq!(game.error(ErrorKind::HookPanicked).nut(), Some("/Culprit"));
            assert_eq!(game.actor(culprit).calls.last(), Some(&On::Update));
            assert_eq!(game.actor(culprit).times(On::Update), 1);
            game.at("Next");
        });
    }
}

#[test]
fn a_task_that_panics_loses_its_changes_and_runs_no_more() {
    let app = || {
        let spawner = |name| {
            Task::new(name, Stage::Update, move |cx| {
                cx.spawn(PlainNut).set_name(name);
                assert!(name != "Bad", "boom");
            })
        };
        app().task(spawner("Bad")).task(spawner("Good")).task(spawner("After").after("Bad"))
    };
    each_with(app, |game| {
        game.steps(2);
        assert_says(&game.error(ErrorKind::TaskPanicked), &["Bad", "boom"]);
        assert_eq!(child_names(game.world().root()), ["Good", "After", "Good", "After"]);
    });
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Bomb {
    armed: bool,
}

impl Drop for Bomb {
    fn drop(&mut self) {
        assert!(!self.armed, "boom");
    }
}

impl Component for Bomb {}

impl Nut for Bomb {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Bomb>();
    }
}

impl Receive<Bomb> for Bomb {
    fn receive(&mut self, _: &mut Context, _: &Bomb) {}
}

fn armoury() -> App {
    app().register::<Bomb>("Bomb").component::<Bomb>("Bomb")
}

#[test]
fn a_nut_whose_destructors_panic_is_freed_all_the_same() {
    each_with(armoury, |game| {
        let bomb = game.edit(|world| {
            world.spawn(Bomb { armed: true }).set_name("Bomb").insert(Bomb { armed: true }).id()
        });
        game.edit(|world| world.edit(bomb).destroy());
        game.step();
        assert_eq!(game.error(ErrorKind::HookPanicked).nut(), Some("/Bomb"));
        assert_eq!(game.rows(), 0);
        let heir = game.add("Heir", Actor::default());
        game.step();
        assert_eq!(game.actor(heir).times(On::Update), 1);
    });
}

#[test]
fn messages_and_dropped_changes_whose_destructors_panic_are_contained() {
    each_with(armoury, |game| {
        let dud = game.add("Dud", Bomb { armed: false });
        game.run(move |_, cx| {
            for _ in 0..3 {
                cx.send(dud, Bomb { armed: true });
                cx.spawn_under(NutId::NONE, Bomb { armed: true });
            }
        });
        assert_says(&game.error(ErrorKind::ChangePanicked), &["boom"]);
        game.run(|_, cx| _ = cx.spawn(WorldNut).set_name("Next"));
        game.at("Next");
    });
}

#[test]
fn an_engine_ends_in_order_though_destructors_panic() {
    each_with(armoury, |game| {
        for _ in 0..3 {
            game.edit(|world| world.spawn(Bomb { armed: true }).insert(Bomb { armed: true }).id());
        }
        game.engine = app().build().unwrap();
        game.errors();
    });
}
