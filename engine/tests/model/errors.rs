//! What is refused, and how the game hears of it.

use crate::harness::*;

fn careless() -> Actor {
    actor(|_, cx, on| {
        if on == On::Update {
            cx.set_position(Vec3::NAN);
        }
    })
}

#[test]
fn an_error_is_reported_once_for_each_nut_and_not_once_a_frame() {
    each(|game| {
        game.add("A", careless());
        game.add("B", careless());
        game.steps(5);
        let errors = game.errors();
        assert_eq!(errors.iter().map(Error::nut).collect::<Vec<_>>(), [Some("/A"), Some("/B")]);
        assert!(
            errors
                .iter()
                .all(|error| error.code() == 32 && error.severity() == scurry::Severity::Error)
        );
    });
}

#[test]
fn a_flood_of_errors_is_cut_off() {
    each(|game| {
        game.edit(|world| {
            (0..CROWD).for_each(|n| _ = world.spawn(careless()).set_name(&n.to_string()))
        });
        game.steps(2);
        assert!(
            game.errors()
                .iter()
                .map(|error| error.nut().unwrap().to_owned())
                .eq((0..100).map(|n| format!("/{n}")))
        );
    });
}

#[test]
fn the_handler_or_strictness_ends_the_run() {
    for workers in WORKERS {
        for app in [app().on_error(|_| Response::Stop), app().strict()] {
            let mut engine = app.workers(workers).build().unwrap();
            engine.step().unwrap();
            engine.edit(|world| world.spawn(careless()).set_name("A").id());
            let error = engine.step().unwrap_err();
            assert_eq!((error.kind(), error.nut()), (ErrorKind::NotFinite, Some("/A")));
        }
    }
}

#[test]
fn a_hook_reports_its_own_errors_as_the_engine_does() {
    each(|game| {
        let reader = actor(|_, cx, _| cx.report(cx.instantiate("./nowhere.nut").unwrap_err()));
        game.add("Reader", reader);
        game.steps(2);
        assert_says(&game.error(ErrorKind::Unreadable), &["nowhere.nut", "/Reader"]);
    });
}

#[test]
fn what_is_not_finite_is_refused_and_leaves_the_nut_as_it_was() {
    type Write = fn(&mut Context, NutId, f32);
    macro_rules! both {
        ($method:ident($bad:ident => $($argument:expr),*)) => {
            |cx, other, $bad| {
                cx.$method($($argument),*);
                cx.edit(other).$method($($argument),*);
            }
        };
    }
    let writes: [Write; 9] = [
        both!(set_position(bad => Vec3::X * bad)),
        both!(set_global_position(bad => vec3(0.0, bad, 0.0))),
        both!(translate(bad => vec3(bad, -bad, 0.0))),
        both!(set_scale(bad => Vec3::splat(bad))),
        both!(set_rotation(bad => Quat::from_xyzw(bad, 0.0, 0.0, 1.0))),
        both!(set_global_rotation(_bad => Quat::from_xyzw(0.0, 0.0, 0.0, 0.0))),
        both!(rotate(bad => Space::Global, Vec3::Y, bad)),
        both!(rotate(bad => Space::Local, Vec3::splat(bad), 1.0)),
        both!(look_at(bad => Vec3::splat(bad))),
    ];
    for write in writes {
        for bad in [f32::NAN, f32::INFINITY] {
            let mut game = Game::new(app());
            let parent = game.add("P", WorldNut);
            let other = game.add_under(parent, "Other", WorldNut);
            let own =
                game.add_under(parent, "Own", once(On::Update, move |_, cx| write(cx, other, bad)));
            game.step();
            let errors = game.errors();
            let found: Vec<_> =
                errors.iter().map(|error| (error.kind(), error.nut().unwrap())).collect();
            assert_eq!(
                found,
                [(ErrorKind::NotFinite, "/P/Own"), (ErrorKind::NotFinite, "/P/Other")]
            );
            assert_eq!([own, other].map(|id| game.nut(id).transform()), [Transform::IDENTITY; 2]);
        }
    }
}

#[test]
fn slips_in_a_games_code_are_named() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Forgotten;

    impl Component for Forgotten {}

    impl Nut for Forgotten {
        type Base = PlainNut;
    }

    each(|game| {
        let folder = game.add("Folder", PlainNut);
        game.run(|_, cx| _ = cx.spawn(Forgotten));
        assert_says(&game.error(ErrorKind::Unregistered), &["Forgotten", "App::register"]);
        game.run(|_, cx| cx.insert(Forgotten));
        assert_says(&game.error(ErrorKind::Unregistered), &["Forgotten", "App::component"]);
        game.run(|_, cx| cx.send(cx.id(), Forgotten));
        assert_says(&game.error(ErrorKind::NoReceiver), &["Forgotten", "receives"]);
        game.run(move |_, cx| _ = cx.edit(folder).set_position(Vec3::X));
        assert_says(&game.error(ErrorKind::NoTransform), &["/Folder"]);
        game.run(move |_, cx| _ = cx.edit(folder).modify_component(|_: &mut Health| {}));
        assert_says(&game.error(ErrorKind::NoComponent), &["/Folder", "Health"]);
        // A nut may ignore a message that others receive.
        game.run(move |_, cx| cx.send(folder, Poke(1)));
    });
}
