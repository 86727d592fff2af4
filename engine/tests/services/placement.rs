//! Where a body is under a parent, and where it is drawn between two steps.

use crate::harness::*;
use scurry::Filter;
use scurry::prelude::*;
use std::f32::consts::FRAC_PI_2;

/// Whether the physics service has the body at this point.
fn is_at(game: &Game, id: NutId, point: Vec3) -> bool {
    let found =
        game.world().overlap(cuboid(0.01, 0.01, 0.01), point, Quat::IDENTITY, Filter::default());
    found.iter().any(|nut| nut.id() == id)
}

fn child(game: &mut Game, parent: NutId, body: PhysicsNut, at: Vec3) -> NutId {
    game.edit(|world| world.spawn_under(parent, body).set_position(at).id())
}

#[test]
fn a_body_under_a_scaled_or_rotated_parent_is_at_its_world_position_and_falls_straight() {
    each(|game| {
        let (scale, turn) = (vec3(1.1, 1.5, 1.0), Quat::from_rotation_z(FRAC_PI_2));
        for (scale, rotation, start) in [
            (scale, Quat::IDENTITY, vec3(-110.0, 150.0, 0.0)),
            (Vec3::ONE, turn, vec3(-100.0, -100.0, 0.0)),
            (scale, turn, vec3(-150.0, -110.0, 0.0)),
            (vec3(-1.0, 1.0, 1.0), Quat::IDENTITY, vec3(100.0, 100.0, 0.0)),
        ] {
            let parent = game.edit(|world| {
                let parent = world.spawn(WorldNut).set_scale(scale).set_rotation(rotation).id();
                world.spawn_under(parent, PlainNut).id()
            });
            let id = child(game, parent, PhysicsNut::dynamic(BALL), vec3(-100.0, 100.0, 0.0));
            let twin = game.body("", PhysicsNut::dynamic(BALL), start + Vec3::Z * 3.0);
            assert_near(game.at(id), start, 1e-3);
            assert!(is_at(game, id, start));
            game.run(60);
            assert_about(game.at(twin).y, start.y - 4.9, 0.1);
            assert_near(game.at(id), game.at(twin) - Vec3::Z * 3.0, 1e-3);
            assert_near(game.nut(id).forward(), rotation * Vec3::Z, 1e-4);
        }
    });
}

#[test]
fn a_nested_body_comes_to_rest_and_sleeps() {
    each(|game| {
        game.floor();
        let parent = game.edit(|world| {
            let parent = world.spawn(WorldNut).set_position(vec3(0.3, 1.7, 0.1));
            parent.set_rotation(Quat::from_rotation_y(0.7)).set_scale(vec3(1.1, 1.3, 0.7)).id()
        });
        let id = child(game, parent, PhysicsNut::dynamic(CUBE), Vec3::X);
        game.run(240);
        assert!(game.nut(id).is_sleeping());
        assert_about(game.at(id).y, 0.5, 0.01);
    });
}

#[test]
fn a_script_that_moves_a_parent_takes_every_sort_of_body_along() {
    each_with(weightless, |game| {
        let walk = Actor::on(On::Update, |cx| cx.translate(Vec3::X * 6.0 * cx.dt()));
        let parent = game.edit(|world| world.spawn(walk).id());
        let bodies = [
            (PhysicsNut::fixed(BALL), 0.0),
            (PhysicsNut::kinematic(BALL), 3.0),
            (PhysicsNut::dynamic(BALL), 6.0),
        ];
        let ids = bodies.map(|(body, z)| (child(game, parent, body, Vec3::Z * z), z));
        game.run(60);
        for (id, z) in ids {
            assert_near(game.nut(id).position(), Vec3::Z * z, 1e-4);
            assert!(is_at(game, id, vec3(6.0, 0.0, z)));
        }
    });
}

#[test]
fn a_moving_body_carries_static_and_kinematic_children_and_leaves_dynamic_ones() {
    each_with(weightless, |game| {
        let parent = game.body("", PhysicsNut::dynamic(BALL), Vec3::ZERO);
        let bolted = child(game, parent, PhysicsNut::fixed(BALL), Vec3::Y * 3.0);
        let hinged = child(game, parent, PhysicsNut::kinematic(BALL), vec3(1.0, 6.0, 0.0));
        let asleep = child(game, parent, PhysicsNut::dynamic(BALL), Vec3::Y * 9.0);
        let flying = child(game, asleep, PhysicsNut::dynamic(BALL), Vec3::Y * 3.0);
        game.run_until(|game| game.nut(asleep).is_sleeping());
        game.set(parent, |nut| {
            nut.set_linear_velocity(Vec3::X * 3.0).set_angular_velocity(Vec3::Y)
        });
        game.set(flying, |nut| nut.set_linear_velocity(Vec3::Z));
        game.run(60);

        assert_near(game.at(parent), Vec3::X * 3.0, 1e-3);
        assert_eq!(game.nut(bolted).position(), Vec3::Y * 3.0);
        assert_eq!(game.nut(hinged).transform().position, vec3(1.0, 6.0, 0.0));
        assert_eq!(game.nut(hinged).rotation(), Quat::IDENTITY);
        assert_near(game.at(asleep), Vec3::Y * 9.0, 1e-4);
        assert_near(game.at(flying), vec3(0.0, 12.0, 1.0), 1e-3);
        assert_near(game.nut(flying).forward(), Vec3::Z, 1e-4);
        assert!(game.nut(asleep).is_sleeping());
        assert!([bolted, hinged, asleep, flying].iter().all(|&id| is_at(game, id, game.at(id))));

        game.run_by(1, 0.5);
        let carrier = game.nut(parent);
        for nut in [bolted, hinged].map(|id| game.nut(id)) {
            let wanted = carrier.drawn_position() + carrier.drawn_rotation() * nut.position();
            assert_near(nut.drawn_position(), wanted, 1e-4);
        }
        assert_eq!(game.nut(asleep).drawn_position(), game.at(asleep));
    });
}

#[test]
fn a_kinematic_body_pushes_what_it_travels_to_unless_it_is_placed_there() {
    const GOAL: Vec3 = vec3(2.0, 0.0, 0.0);
    each_with(weightless, |game| {
        let mut disturbs = |actor, then: fn(&mut World, NutId, NutId)| {
            let bystander = game.body("", PhysicsNut::dynamic(BALL), Vec3::X);
            let parent = game.edit(|world| world.spawn(WorldNut).id());
            let id = game.edit(|world| {
                world.spawn_under(parent, actor).insert(PhysicsNut::kinematic(CUBE)).id()
            });
            game.edit(|world| then(world, id, parent));
            game.run(3);
            assert!(game.at(id) == GOAL && is_at(game, id, GOAL));
            let speed = game.nut(bystander).linear_velocity().length();
            game.destroy(bystander);
            game.destroy(parent);
            speed > 0.1
        };
        assert!(disturbs(Actor::default(), |world, id, _| _ = world.edit(id).set_position(GOAL)));
        assert!(!disturbs(Actor::default(), |world, id, _| _ = world.edit(id).teleport(GOAL)));
        assert!(!disturbs(Actor::default(), |world, _, top| _ = world.edit(top).teleport(GOAL)));
        assert!(!disturbs(Actor::on(On::Ready, |cx| cx.set_position(GOAL)), |_, _, _| {}));
    });
}

#[test]
fn a_body_and_its_children_are_drawn_moving_evenly_at_any_frame_rate() {
    each_with(weightless, |game| {
        let thrown = || {
            Actor::on(On::Ready, |cx| {
                cx.set_linear_velocity(Vec3::X * 6.0);
                cx.set_angular_velocity(Vec3::Y);
            })
        };
        let steered = Actor::on(On::Fixed, |cx| {
            cx.translate(Vec3::X * 6.0 * cx.dt());
            cx.rotate(Space::Local, Vec3::Y, -cx.dt());
        });
        let ghost = |body| tuned(body, |body| body.mask = 0);
        let all = [
            (thrown(), PhysicsNut::dynamic(BALL)),
            (thrown(), PhysicsNut::kinematic(BALL)),
            (steered, PhysicsNut::kinematic(BALL)),
        ];
        let ids = all.map(|(actor, body)| {
            let id = game.actor("", actor, ghost(body), Vec3::ZERO);
            (
                id,
                game.edit(|world| {
                    world.spawn_under(id, CameraNut::active(70.0)).set_position(Vec3::Z).id()
                }),
            )
        });
        game.run(1);
        for steps in [0.25, 0.25, 0.4, 0.4, 1.0, 2.3, 0.1, 0.7, 3.0] {
            game.run_by(1, steps);
            // What is drawn is one step behind the clock.
            let time = game.world().time().elapsed() as f32 - STEP;
            let (position, forward) = (Vec3::X * 6.0 * time, Quat::from_rotation_y(time) * Vec3::Z);
            for (body, camera) in ids {
                assert_near(game.nut(body).drawn_position(), position, 1e-4);
                assert_near(game.nut(camera).drawn_position(), position + forward, 1e-4);
                assert_near(game.nut(camera).drawn_rotation() * Vec3::Z, forward, 1e-4);
            }
        }
    });
}

#[test]
fn a_scripted_write_snaps_only_its_own_field() {
    each_with(weightless, |game| {
        let id = game.body("", PhysicsNut::dynamic(BALL), Vec3::ZERO);
        game.set(id, |nut| nut.set_linear_velocity(Vec3::X * 6.0).set_angular_velocity(Vec3::Y));
        game.run_by(1, 2.5);
        let look = Quat::from_rotation_y(2.0);
        game.set(id, |nut| nut.set_rotation(look));
        assert_eq!(game.nut(id).drawn_rotation(), look);
        assert_near(game.nut(id).drawn_position(), Vec3::X * 0.15, 1e-5);

        game.run(1);
        game.set(id, |nut| nut.set_position(Vec3::Y * 9.0));
        assert_eq!(game.nut(id).drawn_position(), Vec3::Y * 9.0);
        let forward = Quat::from_rotation_y(2.0 + STEP / 2.0) * Vec3::Z;
        assert_near(game.nut(id).drawn_rotation() * Vec3::Z, forward, 1e-4);
        assert_near(game.nut(id).linear_velocity(), Vec3::X * 6.0, 1e-5);
    });
}

#[test]
fn a_body_is_first_drawn_where_it_was_placed_from_whichever_hook() {
    const PLACE: Vec3 = vec3(30.0, 20.0, 10.0);
    each_with(weightless, |game| {
        for when in [On::Fixed, On::Update, On::Late] {
            for body in [PhysicsNut::dynamic(BALL), PhysicsNut::kinematic(BALL)] {
                let body = tuned(body, |body| body.mask = 0);
                let spawner = Actor::on(when, move |cx| {
                    cx.spawn_under(cx.id(), body.clone()).set_position(PLACE);
                    let settler = Actor::on(On::Ready, |cx| cx.set_position(PLACE));
                    cx.spawn_under(cx.id(), settler).insert(body.clone());
                });
                let spawner = game.edit(|world| world.spawn(spawner).id());
                for _ in 0..4 {
                    game.run_by(1, 0.7);
                    game.nut(spawner)
                        .children()
                        .for_each(|nut| assert_eq!(nut.drawn_position(), PLACE));
                }
                assert!(game.nut(spawner).children().count() >= 4);
                game.destroy(spawner);
            }
        }
    });
}

#[test]
fn modify_takes_a_built_in_type_as_it_takes_a_games_own() {
    each(|game| {
        let lamp = game.edit(|world| world.spawn(LightNut::default()).id());
        game.act(move |cx| cx.modify(lamp, |light: &mut LightNut| light.intensity = 7.0));
        assert_eq!(game.get(lamp, "intensity"), 7.0);
    });
}
