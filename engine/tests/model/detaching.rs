//! Nuts that leave the tree and come back.

use crate::harness::*;

#[test]
fn a_detached_nut_keeps_its_id_and_state_and_has_no_hook_until_it_is_back() {
    each(|game| {
        let room = game.add("Room", WorldNut);
        let key =
            game.add_under(room, "Key", actor(|me, _, on| me.count += u32::from(on == On::Update)));
        let glint = game.add_under(key, "Glint", Actor::default());
        game.edit(|world| _ = world.edit(room).set_position(Vec3::X));
        game.steps(2);
        game.edit(|world| _ = world.edit(key).detach().send(Poke(1)));
        let calls = [key, glint].map(|nut| game.actor(nut).calls.clone());
        game.edit(|world| world.edit(room).destroy());
        game.steps(3);
        let world = game.world();
        assert!(
            world.nut(key).is_none()
                && world.find("Key").is_none()
                && world.all::<Actor>().count() == 0
        );
        assert!(
            world.is_detached(glint)
                && !world.is_attaching(glint)
                && world.root().children().count() == 0
        );
        assert_eq!([key, glint].map(|nut| game.actor(nut).calls.clone()), calls);

        let hand = game.add("Hand", WorldNut);
        game.edit(|world| _ = world.edit(key).reparent(hand));
        game.step();
        assert_eq!(
            (game.at("Hand/Key/Glint").id(), game.nut(key).global_position()),
            (glint, Vec3::X)
        );
        assert_eq!((game.actor(key).count, game.actor(glint).times(On::Ready)), (3, 1));
    });
}

#[test]
fn a_detached_body_touches_nothing_is_not_drawn_and_flies_on_when_it_is_back() {
    let mut game = Game::new(app().option("Gravity", json!([0, 0, 0])));
    let shape = |radius| Shape::Sphere { radius };
    game.edit(|world| _ = world.spawn(CameraNut::active(60.0)).set_position(Vec3::NEG_Z * 9.0));
    let zone = game
        .edit(|world| world.spawn(Actor::default()).insert(PhysicsNut::trigger(shape(5.0))).id());
    let mesh = MeshNut::new(Mesh::cube().into(), Material::default().into());
    let ball = game.edit(|world| {
        world.spawn(PhysicsNut::dynamic(shape(0.5))).insert(mesh).set_linear_velocity(Vec3::X).id()
    });
    let facts = |game: &mut Game| {
        game.steps(3);
        let hits =
            game.world().overlap(shape(3.0), Vec3::ZERO, Quat::IDENTITY, Default::default()).len();
        (
            game.actor(zone).times(On::Touch),
            game.actor(zone).times(On::Part),
            hits,
            game.engine.report().visible,
        )
    };
    assert_eq!(facts(&mut game), (1, 0, 1, 1));
    let place = game.nut(ball).position();
    game.edit(|world| _ = world.edit(ball).detach());
    assert_eq!(facts(&mut game), (1, 1, 0, 0));
    game.edit(|world| _ = world.edit(ball).reparent(NutId::ROOT));
    assert_eq!((game.nut(ball).position(), game.nut(ball).linear_velocity()), (place, Vec3::X));
    assert_eq!(facts(&mut game), (2, 1, 1, 1));
}

#[test]
fn a_detached_nut_hears_of_a_load_when_it_is_back_and_of_its_end_at_once() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut game = Game::new(app().saves(folder.path()));
    let kept = game.add("Kept", Actor::default());
    game.edit(|world| _ = world.edit(kept).detach());
    game.world().save_game("s").unwrap();
    game.edit(|world| world.load_game("s")).unwrap();
    game.step();
    assert!(game.world().is_detached(kept) && game.actor(kept).calls.is_empty());
    game.edit(|world| _ = world.edit(kept).reparent(NutId::ROOT));
    assert_eq!(game.actor(kept).calls, [On::Restored]);

    let doomed = game.add("Doomed", once(On::Destroyed, move |_, cx| cx.send(kept, Poke(7))));
    game.edit(|world| world.edit(doomed).detach().destroy());
    assert_eq!(game.actor(kept).pokes(), [7]);
    game.edit(|world| _ = world.edit(NutId::ROOT).detach());
    game.error(ErrorKind::RootIsFixed);
}
