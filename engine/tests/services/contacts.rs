//! Collision hooks, triggers, layers, fast bodies and queries.

use crate::harness::*;
use scurry::Filter;
use scurry::prelude::*;

#[test]
fn both_nuts_hear_of_a_hit_with_its_point_normal_and_impulse() {
    each_with(weightless, |game| {
        // In both orders of id.
        for ball_first in [true, false] {
            let (balls, walls) = (Log::new(), Log::new());
            let bouncy = |body| tuned(body, |body| body.elasticity = 0.5);
            let mut both = [
                ("Wall", &walls, bouncy(PhysicsNut::fixed(cuboid(0.5, 5.0, 5.0))), Vec3::X * 2.5),
                ("Ball", &balls, bouncy(PhysicsNut::dynamic(BALL)), Vec3::Y),
            ];
            both.rotate_left(ball_first.into());
            let ids =
                both.map(|(name, log, body, at)| game.actor(name, Actor::feeling(log), body, at));
            let ball = game.id("Ball");
            game.set(ball, |nut| nut.set_linear_velocity(Vec3::X * 4.0));
            game.run(60);
            let momentum = game.nut(ball).mass() * (4.0 - game.nut(ball).linear_velocity().x);
            for (hits, other, normal) in [(balls, "Wall", Vec3::NEG_X), (walls, "Ball", Vec3::X)] {
                let [start, end] = &hits.take()[..] else { panic!("one start and one end") };
                assert!(start.started && !end.started && !start.trigger);
                assert_eq!([&start.name, &end.name, &end.kind], [other, other, "Actor"]);
                assert_near(start.point, vec3(2.0, 1.0, 0.0), 0.05);
                assert_near(start.normal, normal, 1e-4);
                assert_about(start.impulse, momentum, momentum * 0.4);
            }
            ids.into_iter().for_each(|id| game.destroy(id));
            game.run(1);
        }
    });
}

#[test]
fn a_trigger_notices_what_passes_and_blocks_nothing() {
    each_with(weightless, |game| {
        let hits = Log::new();
        game.actor("", Actor::feeling(&hits), PhysicsNut::trigger(CUBE), Vec3::ZERO);
        for body in [PhysicsNut::dynamic(BALL), PhysicsNut::kinematic(BALL)] {
            let id = game.body("Ball", body, Vec3::X * -3.0);
            game.set(id, |nut| nut.set_linear_velocity(Vec3::X * 6.0));
            game.run(30);
            let [start] = &hits.take()[..] else { panic!("one start") };
            assert!(start.started && start.trigger && start.impulse == 0.0);
            game.run(30);
            assert_eq!(hits.story(), "-Ball");
            assert_near(game.at(id), Vec3::X * 3.0, 1e-3);
            game.destroy(id);
        }
    });
}

#[test]
fn a_body_that_goes_while_touching_gives_one_end_that_says_what_it_was() {
    let ways: [fn(&mut World, NutId); 3] = [
        |world, id| world.edit(id).destroy(),
        |world, id| world.edit(world.nut(id).unwrap().parent().unwrap().id()).destroy(),
        |world, id| _ = world.edit(id).remove::<PhysicsNut>(),
    ];
    each(|game| {
        game.floor();
        for (pad, height) in [(PhysicsNut::trigger(CUBE), 0.5), (PhysicsNut::fixed(CUBE), 1.5)] {
            let hits = Log::new();
            let pad = game.actor("", Actor::feeling(&hits), pad, Vec3::Y * 0.5);
            for (way, frames) in ways.into_iter().flat_map(|way| [(way, 3), (way, 200)]) {
                let id = game.edit(|world| {
                    let parent = world.spawn(WorldNut).id();
                    let body = world.spawn_under(parent, PhysicsNut::dynamic(CUBE));
                    body.set_name("Crate").set_position(Vec3::Y * height).id()
                });
                game.run(frames);
                assert_eq!((&*hits.story(), game.nut(id).is_sleeping()), ("+Crate", frames > 3));
                game.edit(|world| way(world, id));
                // Its slot goes to another nut before the next step.
                game.run_by(2, 0.0);
                game.body("Heir", PhysicsNut::fixed(BALL), Vec3::Y * 30.0);
                game.run(5);
                let [end] = &hits.take()[..] else { panic!("one end") };
                assert_eq!((end.started, &*end.name, &*end.kind), (false, "Crate", "PhysicsNut"));
            }
            game.destroy(pad);
        }
    });
}

#[test]
fn a_body_that_is_reparented_or_reshaped_inside_a_trigger_does_not_enter_again() {
    each_with(weightless, |game| {
        let hits = Log::new();
        game.actor(
            "",
            Actor::feeling(&hits),
            PhysicsNut::trigger(cuboid(3.0, 3.0, 3.0)),
            Vec3::ZERO,
        );
        let id = game.body("Ball", PhysicsNut::dynamic(BALL), Vec3::X);
        game.set(id, |nut| nut.set_linear_velocity(Vec3::Z));
        let parent = game.edit(|world| {
            let parent = world.spawn(WorldNut).set_position(Vec3::splat(40.0));
            parent.set_rotation(Quat::from_rotation_y(2.0)).set_scale(vec3(2.0, 3.0, 1.0)).id()
        });
        game.run(10);
        for parent in [parent, NutId::ROOT] {
            game.set(id, |nut| nut.reparent(parent));
            game.run(10);
        }
        game.set(id, |nut| nut.insert(PhysicsNut::dynamic(CUBE)));
        game.run(30);
        assert_eq!(hits.story(), "+Ball");
        assert_near(game.at(id), vec3(1.0, 0.0, 1.0), 1e-3);
    });
}

#[test]
fn two_bodies_meet_only_if_each_accepts_the_other() {
    each(|game| {
        let floor = game.floor();
        game.set(floor, |nut| {
            nut.modify_component(|body: &mut PhysicsNut| (body.layers, body.mask) = (2, 4))
        });
        let ids = [(4, 2, 0.0), (4, 1, 3.0), (1, 2, 6.0)].map(|(layers, mask, x)| {
            let body =
                tuned(PhysicsNut::dynamic(BALL), |body| (body.layers, body.mask) = (layers, mask));
            game.body("", body, vec3(x, 0.5, 0.0))
        });
        game.run(200);
        assert_eq!(ids.map(|id| game.at(id).y > 0.0), [true, false, false]);
        game.set(floor, |nut| nut.modify_component(|body: &mut PhysicsNut| body.mask = 0));
        game.run(60);
        assert!(game.at(ids[0]).y < -2.0);
    });
}

#[test]
fn a_small_fast_ball_hits_a_thin_wall_and_a_moving_body() {
    each_with(weightless, |game| {
        let targets = [
            (PhysicsNut::fixed(cuboid(5.0, 5.0, 0.05)), false),
            (PhysicsNut::dynamic(CUBE), true),
            (PhysicsNut::kinematic(CUBE), true),
        ];
        for (body, continuous) in targets {
            // Every phase of the 1.67 m that it flies in a step.
            for distance in [10.0, 10.3, 10.6, 10.9, 11.2, 11.5] {
                let target = game.body("Target", body.clone(), vec3(-0.2, 0.0, distance));
                game.set(target, |nut| nut.set_linear_velocity(Vec3::X * 2.0));
                let hits = Log::new();
                let ball = tuned(PhysicsNut::dynamic(Shape::Sphere { radius: 0.05 }), |ball| {
                    ball.continuous = continuous
                });
                let ball = game.actor("", Actor::feeling(&hits), ball, Vec3::ZERO);
                game.set(ball, |nut| nut.set_linear_velocity(Vec3::Z * 100.0));
                game.run(12);
                assert!(hits.story().starts_with("+Target"), "{body:?} at {distance}");
                assert!(game.at(ball).z < game.at(target).z);
                game.destroy(ball);
                game.destroy(target);
            }
        }
    });
}

#[test]
fn queries_see_spawned_moved_and_destroyed_bodies_at_the_next_sync_point() {
    each_with(weightless, |game| {
        for body in
            [PhysicsNut::fixed(BALL), PhysicsNut::dynamic(BALL), PhysicsNut::kinematic(BALL)]
        {
            let (seen, mut turn) = (Log::new(), 0);
            let log = seen.clone();
            let mover = Actor::on(On::Update, move |cx| {
                turn += 1;
                match (turn, cx.find("/Ball")) {
                    (1, _) => drop(
                        cx.spawn(body.clone()).set_name("Ball").set_position(Vec3::Z * 5.0).id(),
                    ),
                    (2, Some(ball)) => drop(cx.edit(ball).teleport(Vec3::Z * 90.0).id()),
                    (_, ball) => cx.edit(ball.unwrap()).destroy(),
                }
            });
            let looker = mover.and(On::Late, move |cx| {
                let hit = cx.cast_ray(Vec3::ZERO, Vec3::Z, 100.0);
                let near = |z| cx.overlap(BALL, Vec3::Z * z).len();
                log.push((hit.map(|hit| hit.distance), near(5.5), near(90.5)));
            });
            // Its own body lies across the ray, and no frame holds a step.
            let looker =
                game.actor("", looker, PhysicsNut::fixed(cuboid(1.0, 1.0, 6.0)), Vec3::ZERO);
            game.run_by(3, 0.0);
            assert_eq!(seen.take(), [(Some(4.5), 1, 0), (Some(89.5), 0, 1), (None, 0, 0)]);
            game.destroy(looker);
        }
    });
}

#[test]
fn a_query_heeds_its_filter_and_says_where_it_hit() {
    each(|game| {
        game.body("Mist", PhysicsNut::trigger(CUBE), Vec3::Z * 2.0);
        let near = game.body("Near", PhysicsNut::fixed(CUBE), Vec3::Z * 4.0);
        game.body("Far", tuned(PhysicsNut::fixed(BALL), |body| body.layers = 2), Vec3::Z * 6.0);
        let (world, all) = (game.world(), Filter::default());
        let ray = |reach, filter| world.cast_ray(Vec3::ZERO, Vec3::Z * 7.0, reach, filter);
        let hit = ray(10.0, all).unwrap();
        assert_eq!((hit.nut.id(), hit.point, hit.normal), (near, Vec3::Z * 3.5, Vec3::NEG_Z));
        assert!(ray(3.4, all).is_none());
        for (filter, names) in [
            (all, &["Near", "Far"][..]),
            (all.with_triggers(), &["Mist", "Near", "Far"]),
            (all.layers(2), &["Far"]),
            (all.except(near), &["Far"]),
        ] {
            let beam = world.overlap(
                cuboid(9.0, 0.1, 0.1),
                Vec3::ZERO,
                Quat::from_rotation_y(1.57),
                filter,
            );
            assert_eq!(Vec::from_iter(beam.into_iter().map(NutRef::name)), names);
            assert_eq!(ray(10.0, filter).unwrap().nut.name(), names[0]);
        }
    });
}
