//! What a plugin can do with components and with the frame.

use crate::harness::*;
use scurry::Presence::{Added, Removed};

#[test]
fn a_plugin_that_two_others_add_is_built_once() {
    struct Base;
    impl Plugin for Base {
        fn build(self, app: App) -> App {
            app.setup(|world| _ = world.spawn(PlainNut))
        }
    }
    struct Above<const N: usize>;
    impl<const N: usize> Plugin for Above<N> {
        fn build(self, app: App) -> App {
            app.plugin(Base).setup(|world| _ = world.spawn(PlainNut))
        }
    }
    assert_eq!(Game::new(app().plugin(Above::<0>).plugin(Above::<1>)).world().nut_count(), 3);
}

#[test]
fn a_watcher_hears_of_each_coming_and_going_once() {
    let log = Log::new();
    let app = || {
        let log = log.clone();
        app().watch::<Health>(move |_, nut, presence| log.push((nut, presence)))
    };
    each_with(app, |game| {
        let parent = game.load(
            r#"{"type": "Nut", "name": "A", "children": [
                {"type": "Nut", "name": "B", "components": {"Health": {}}}]}"#,
        );
        let child = game.at("A/B").id();
        assert_eq!(log.take(), [(child, Added)]);

        game.edit(|world| _ = world.edit(child).insert(health(5)));
        game.edit(|world| _ = world.edit(parent).insert(health(1)).remove::<Health>());
        assert_eq!(log.take(), []);

        let runner = game.run(|_, cx| cx.insert(health(1)));
        game.edit(|world| _ = world.edit(runner).remove::<Health>());
        game.edit(|world| world.edit(parent).destroy());
        game.step();
        let heir = game.edit(|world| world.spawn(PlainNut).insert(health(1)).id());
        assert_eq!(
            log.take(),
            [(runner, Added), (runner, Removed), (child, Removed), (heir, Added)]
        );
    });
}

#[test]
fn a_watcher_may_change_the_world_and_its_panic_spares_the_others() {
    let app = app()
        .watch::<Health>(|_, _, _| panic!("deaf"))
        .watch::<Health>(|world, nut, _| _ = world.edit(nut).insert(LightNut::default()))
        .watch::<LightNut>(|world, nut, _| _ = world.edit(nut).set_name("Lit"));
    let mut game = Game::new(app);
    let nut = game.edit(|world| world.spawn(WorldNut).insert(health(1)).id());
    assert_eq!(game.nut(nut).name(), "Lit");
    assert_says(&game.error(ErrorKind::ChangePanicked), &["deaf"]);
}

fn sickly_crowd(game: &mut Game) -> Vec<NutId> {
    let crowd = game.crowd(actor(|_, cx, on| {
        if on == On::Update {
            cx.translate(Vec3::X);
        }
    }));
    game.edit(|world| {
        for (nut, points) in crowd.iter().zip(0..).step_by(2) {
            world.edit(*nut).insert(health(points));
        }
    });
    crowd
}

#[test]
fn a_task_for_each_component_is_a_hook_of_those_nuts() {
    let app = || {
        app().task(Task::each("rise", Stage::Update, |cx, health: &Health| {
            assert_ne!(health.points, 4, "unlucky");
            cx.translate(Vec3::Y * health.points as f32);
            cx.spawn(PlainNut).set_name(&health.points.to_string());
        }))
    };
    each_with(app, |game| {
        let crowd = sickly_crowd(game);
        game.step();
        assert_says(&game.error(ErrorKind::HookPanicked), &["unlucky"]);
        let rose = |number: &usize| number.is_multiple_of(2) && *number != 4;
        for (number, nut) in crowd.iter().enumerate() {
            let height = if rose(&number) { number as f32 } else { 0.0 };
            assert_eq!(game.nut(*nut).position(), vec3(1.0, height, 0.0));
        }
        let spawned: Vec<_> = (0..CROWD).filter(rose).map(|number| number.to_string()).collect();
        assert_eq!(child_names(game.world().root())[CROWD..], spawned);

        game.edit(|world| world.set_paused(true));
        game.step();
        assert_eq!(game.nut(crowd[2]).position().y, 2.0);
    });
}

#[test]
fn all_components_of_a_type_change_in_place_and_observers_hear() {
    each(|game| {
        let crowd = sickly_crowd(game);
        let watched = crowd[2];
        let observer = game.run(move |_, cx| cx.observe(watched, Changes::COMPONENTS));
        game.edit(|world| {
            world.modify_components(|nut, own: &mut Health| own.points += nut.position().x as i32)
        });
        for (nut, number) in crowd.iter().zip(0..) {
            let wanted = (number % 2 == 0).then_some(health(number + 1));
            assert_eq!(game.nut(*nut).get::<Health>(), wanted.as_ref());
        }
        assert_eq!(game.actor(observer).times(On::Observed(watched, Changes::COMPONENTS)), 1);

        game.run(|_, cx| {
            cx.defer(|world| world.modify_components(|_, _: &mut Health| panic!("no")))
        });
        game.error(ErrorKind::HookPanicked);
        assert_eq!(game.world().all_with::<Health>().count(), CROWD / 2);
    });
}

#[test]
fn exclusive_tasks_fill_every_stage_around_the_engines_own() {
    let log = Log::new();
    let probe = |name, stage| {
        let log = log.clone();
        Task::exclusive(name, stage, move |world| {
            log.push((name, world.find("Ball").unwrap().position().y < 0.0));
        })
    };
    let app = app()
        .task(probe("last", Stage::Last))
        .task(probe("stepped", Stage::Physics).after("physics"))
        .task(probe("fixed", Stage::FixedUpdate))
        .task(probe("first", Stage::First).after("streaming"))
        .task(Task::exclusive("frail", Stage::Update, |_| panic!("snapped")));
    let mut game = Game::new(app);
    game.add("Ball", PhysicsNut::dynamic(Shape::Sphere { radius: 1.0 }));
    game.step();
    assert_eq!(log.take(), [("first", false), ("fixed", false), ("stepped", true), ("last", true)]);
    game.step();
    assert_says(&game.error(ErrorKind::TaskPanicked), &["frail", "snapped"]);
}
