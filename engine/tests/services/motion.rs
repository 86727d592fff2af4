//! What moves a body: gravity, velocity, forces, impulses, friction and scripts.

use crate::harness::*;
use scurry::ErrorKind;
use scurry::prelude::*;
use std::collections::BTreeSet;

#[test]
fn each_shape_has_its_mass_and_rests_at_its_height() {
    use std::f32::consts::PI;
    each(|game| {
        let floor = game.floor();
        let capsule = Shape::Capsule { radius: 0.5, half_height: 1.0 };
        let cases =
            [(cuboid(1.0, 0.25, 0.5), 0.25, 1.0), (BALL, 0.5, PI / 6.0), (capsule, 1.5, PI / 1.5)];
        let ids = cases.clone().map(|(shape, height, _)| {
            let body = tuned(PhysicsNut::dynamic(shape), |body| {
                (body.density, body.lock_rotation) = (2.0, [true; 3]);
            });
            game.body("", body, vec3(height * 20.0, 2.0, 0.0))
        });
        let hovering = game.body("", PhysicsNut::kinematic(CUBE), Vec3::Y * 5.0);
        game.run(240);
        for (id, (_, height, volume)) in ids.into_iter().zip(cases) {
            assert_near(game.at(id), vec3(height * 20.0, height, 0.0), 0.02);
            assert_about(game.nut(id).mass(), 2.0 * volume, 1e-3);
            assert!(game.nut(id).is_sleeping());
        }
        assert_eq!((game.at(floor), game.at(hovering)), (Vec3::NEG_Y, Vec3::Y * 5.0));
    });
}

#[test]
fn a_hook_reads_back_its_velocity_and_impulses_and_the_body_follows() {
    each_with(weightless, |game| {
        let seen = Log::new();
        let kick = |seen: Log<_>| {
            Actor::on(On::Ready, move |cx| {
                cx.set_linear_velocity(Vec3::X);
                cx.add_impulse(Vec3::Z * 4.0);
                cx.set_angular_velocity(Vec3::Y);
                seen.push((cx.linear_velocity(), cx.angular_velocity()));
            })
        };
        let heavy = tuned(PhysicsNut::dynamic(CUBE), |body| body.density = 2.0);
        let heavy = game.actor("", kick(seen.clone()), heavy, Vec3::ZERO);
        let driven = game.actor("", kick(seen.clone()), PhysicsNut::kinematic(CUBE), Vec3::Y * 9.0);
        assert_eq!(seen.take(), [(vec3(1.0, 0.0, 2.0), Vec3::Y), (Vec3::X, Vec3::Y)]);
        game.run(60);
        assert_near(game.at(heavy), vec3(1.0, 0.0, 2.0), 1e-3);
        assert_near(game.at(driven), vec3(1.0, 9.0, 0.0), 1e-3);
        for id in [heavy, driven] {
            assert_near(game.nut(id).forward(), Quat::from_rotation_y(1.0) * Vec3::Z, 1e-3);
        }
    });
}

#[test]
fn kicks_from_several_nuts_add_up_and_one_off_centre_spins() {
    each_with(weightless, |game| {
        let target = game.body("", PhysicsNut::dynamic(CUBE), Vec3::ZERO);
        game.edit(|world| {
            for _ in 0..8 {
                world.spawn(Actor::on(On::Ready, move |cx| {
                    cx.edit(target).add_impulse_at(Vec3::Z * 0.125, Vec3::X * 0.5);
                }));
            }
        });
        assert_near(game.nut(target).linear_velocity(), Vec3::Z, 1e-5);
        assert_near(game.nut(target).angular_velocity(), Vec3::Y * -3.0, 1e-4);
    });
}

#[test]
fn a_force_gives_the_same_total_from_any_hook_at_any_frame_rate() {
    each_with(weightless, |game| {
        let hooks = [On::Fixed, On::Update, On::Late];
        for fps in [10, 30, 60, 144, 240] {
            let ids = hooks.map(|when| {
                let push = Actor::on(when, |cx| {
                    cx.add_force(Vec3::X * 3.0);
                    cx.add_torque(Vec3::Y * 0.5);
                });
                let body = tuned(PhysicsNut::dynamic(CUBE), |body| body.mask = 0);
                game.actor("", push, body, Vec3::ZERO)
            });
            game.run_by(fps, 60.0 / fps as f64);
            // The last frame's push is for the next step, in which `fixed_update` would add more.
            let mut totals =
                vec![(game.nut(ids[0]).linear_velocity(), game.nut(ids[0]).angular_velocity())];
            game.run(1);
            totals.extend(
                ids[1..]
                    .iter()
                    .map(|&id| game.nut(id))
                    .map(|nut| (nut.linear_velocity(), nut.angular_velocity())),
            );
            for (velocity, spin) in totals {
                assert_near(velocity, Vec3::X * 3.0, 1e-3);
                assert_near(spin, Vec3::Y * 3.0, 1e-2);
            }
            ids.into_iter().for_each(|id| game.destroy(id));
        }
    });
}

#[test]
fn a_force_does_not_build_up_during_a_pause() {
    each_with(weightless, |game| {
        game.edit(|world| world.set_paused(true));
        let push = Actor::on(On::Update, |cx| cx.add_force(Vec3::X * 60.0));
        let id = game.actor("", push, PhysicsNut::dynamic(CUBE), Vec3::ZERO);
        game.set(id, |nut| nut.set_keep_running(true));
        game.run(30);
        game.edit(|world| world.set_paused(false));
        game.run(2);
        assert_near(game.nut(id).linear_velocity(), Vec3::X, 1e-4);
    });
}

#[test]
fn friction_is_the_mean_of_the_two_and_can_change() {
    each(|game| {
        let floor = game.floor();
        let rough = tuned(PhysicsNut::dynamic(cuboid(1.0, 0.2, 1.0)), |body| body.friction = 0.0);
        let id = game.body("", rough, Vec3::Y * 0.2);
        game.set(id, |nut| nut.set_linear_velocity(Vec3::X * 5.0));
        game.run(60);
        let speed = game.nut(id).linear_velocity().x;
        assert_about(speed, 5.0 - 0.25 * 9.81, 0.1);
        game.set(floor, |nut| nut.modify_component(|body: &mut PhysicsNut| body.friction = 0.0));
        game.run(60);
        assert_about(game.nut(id).linear_velocity().x, speed, 0.01);
    });
}

#[test]
fn gravity_scale_damping_elasticity_and_sleep_reach_the_body() {
    each(|game| {
        let floor = game.floor();
        game.set(floor, |nut| nut.modify_component(|body: &mut PhysicsNut| body.elasticity = 0.8));
        let mut ball = |x, tune: fn(&mut PhysicsNut)| {
            game.body("", tuned(PhysicsNut::dynamic(BALL), tune), vec3(x, 2.5, 0.0))
        };
        let rising = ball(0.0, |body| body.gravity_scale = -0.5);
        let bouncy = ball(5.0, |body| body.elasticity = 0.8);
        let restless = ball(10.0, |body| (body.gravity_scale, body.can_sleep) = (0.0, false));
        let damped = ball(15.0, |body| {
            (body.gravity_scale, body.linear_damping, body.angular_damping) = (0.0, 1.0, 2.0);
        });
        game.set(damped, |nut| nut.set_linear_velocity(Vec3::Z).set_angular_velocity(Vec3::Z));
        game.run(60);
        assert_about(game.nut(rising).linear_velocity().y, 9.81 / 2.0, 0.01);
        assert_about(game.nut(damped).linear_velocity().z, (-1.0_f32).exp(), 0.01);
        assert_about(game.nut(damped).angular_velocity().z, (-2.0_f32).exp(), 0.01);
        game.run(9);
        assert_about(game.at(bouncy).y, 0.5 + 2.0 * 0.64, 0.15);
        game.run(200);
        assert!(game.nut(damped).is_sleeping() && !game.nut(restless).is_sleeping());
    });
}

#[test]
fn a_locked_axis_does_not_turn_and_a_script_still_can_turn_it() {
    each_with(weightless, |game| {
        let upright =
            tuned(PhysicsNut::dynamic(CUBE), |body| body.lock_rotation = [true, false, true]);
        let id = game.actor(
            "",
            Actor::on(On::Fixed, |cx| cx.add_torque(Vec3::splat(0.2))),
            upright,
            Vec3::ZERO,
        );
        game.run(30);
        assert_near(game.nut(id).angular_velocity(), Vec3::Y * 0.6, 1e-3);
        assert_near(game.nut(id).rotation() * Vec3::Y, Vec3::Y, 1e-5);
        game.set(id, |nut| nut.set_rotation(Quat::from_rotation_x(1.0)));
        game.run(5);
        assert_about((game.nut(id).rotation() * Vec3::Y).y, 1.0_f32.cos(), 1e-3);
    });
}

#[test]
fn a_body_changes_between_static_dynamic_and_kinematic() {
    each(|game| {
        let id = game.body("", PhysicsNut::fixed(CUBE), Vec3::ZERO);
        let mut fall_as = |is_static, kinematic| {
            game.set(id, |nut| {
                nut.modify_component(move |body: &mut PhysicsNut| {
                    (body.is_static, body.kinematic) = (is_static, kinematic)
                })
            });
            let before = game.at(id).y;
            game.run(30);
            assert_eq!(game.nut(id).drawn_position() == game.at(id), is_static || kinematic);
            before - game.at(id).y
        };
        for _ in 0..2 {
            assert_eq!(fall_as(true, false), 0.0);
            assert_about(fall_as(false, false), 1.23, 0.05);
            assert_eq!(fall_as(false, true), 0.0);
        }
    });
}

#[test]
fn numbers_that_are_not_finite_are_refused_and_the_nut_is_named() {
    type Deed = fn(&mut Context);
    let deeds: [(&str, Deed); 8] = [
        ("force", |cx| cx.add_force(Vec3::NAN)),
        ("torque", |cx| cx.add_torque(Vec3::INFINITY)),
        ("velocity", |cx| cx.set_linear_velocity(Vec3::NAN)),
        ("spin", |cx| cx.set_angular_velocity(Vec3::NAN)),
        ("kick", |cx| cx.add_impulse_at(Vec3::X, Vec3::NAN)),
        ("position", |cx| cx.set_position(Vec3::NAN)),
        ("position", |cx| cx.teleport(Vec3::NEG_INFINITY)),
        ("rotation", |cx| cx.set_rotation(Quat::NAN)),
    ];
    each_with(weightless, |game| {
        for (at, (what, deed)) in deeds.into_iter().enumerate() {
            let actor = Actor::on(On::Update, move |cx| {
                deed(cx);
                assert!(cx.linear_velocity().is_finite() && cx.angular_velocity().is_finite());
            });
            let id =
                game.actor(&format!("Rogue {at}"), actor, PhysicsNut::dynamic(CUBE), Vec3::ONE);
            game.run(5);
            assert_eq!(
                game.error(ErrorKind::NotFinite).to_string(),
                format!("/Rogue {at}: refused a {what} that is infinite or not a number")
            );
            assert_eq!((game.at(id), game.nut(id).rotation()), (Vec3::ONE, Quat::IDENTITY));
            game.destroy(id);
        }
    });
}

#[test]
fn pushing_a_nut_that_has_no_body_is_an_error() {
    each(|game| {
        game.edit(|world| world.spawn(WorldNut).set_name("Ghost").add_impulse(Vec3::X).id());
        assert_eq!(game.error(ErrorKind::NoComponent).nut(), Some("/Ghost"));
    });
}

#[test]
fn a_character_on_a_rising_lift_neither_sinks_nor_hops_at_any_frame_rate() {
    let rise = |when| Actor::on(when, |cx| cx.translate(Vec3::Y * 2.0 * cx.dt()));
    each(|game| {
        for steps in [0.4, 1.0, 1.3, 2.0, 4.0] {
            let by_velocity = Actor::on(On::Ready, |cx| cx.set_linear_velocity(Vec3::Y * 2.0));
            // A lift that `update` moves is ahead of its body by a frame and what is left of a step.
            let lead = 2.0 * STEP * (1.0 + steps as f32);
            for (actor, lead) in
                [(rise(On::Fixed), 0.0), (by_velocity, 0.0), (rise(On::Update), lead)]
            {
                let deck = PhysicsNut::kinematic(cuboid(2.0, 0.1, 2.0));
                let lift = game.actor("", actor, deck, Vec3::Y * -0.1);
                let capsule = Shape::Capsule { radius: 0.5, half_height: 0.5 };
                let upright =
                    tuned(PhysicsNut::dynamic(capsule), |body| body.lock_rotation = [true; 3]);
                let rider = game.body("", upright, Vec3::Y);
                game.run_by((30.0 / steps) as usize, steps);
                for _ in 0..(60.0 / steps) as usize {
                    game.run_by(1, steps);
                    let gap = game.at(rider).y - game.at(lift).y - 1.1;
                    assert!(gap > -0.02 - lead && gap < 0.02, "{gap} at {steps} steps a frame");
                    assert_about(game.nut(rider).linear_velocity().y, 2.0, 0.05);
                }
                game.destroy(lift);
                game.destroy(rider);
            }
        }
    });
}

#[test]
fn a_kinematic_body_ends_up_where_it_was_put_even_if_it_turns_static_on_the_way() {
    each(|game| {
        for turns_static in [false, true] {
            let id = game.body("", PhysicsNut::kinematic(BALL), Vec3::ZERO);
            game.run_by(1, 4.0);
            game.set(id, |nut| nut.set_position(Vec3::X * 4.0));
            let front = |game: &Game| {
                game.world()
                    .cast_ray(Vec3::NEG_X, Vec3::X, 9.0, Default::default())
                    .unwrap()
                    .point
                    .x
            };
            game.run(1);
            assert_about(front(game), 0.5, 1e-3);
            game.set(id, |nut| {
                nut.modify_component(move |body: &mut PhysicsNut| body.is_static = turns_static)
            });
            for _ in 0..5 {
                assert_eq!([game.at(id), game.nut(id).drawn_position()], [Vec3::X * 4.0; 2]);
                game.run(1);
            }
            assert_eq!((front(game), game.nut(id).linear_velocity()), (3.5, Vec3::ZERO));
            game.destroy(id);
        }
    });
}

#[test]
fn a_resting_kinematic_body_that_is_moved_there_and_back_still_follows_its_nut() {
    each(|game| {
        let id = game.body("", PhysicsNut::kinematic(BALL), Vec3::ZERO);
        game.run(200);
        for goals in [[Vec3::X, Vec3::ZERO], [Vec3::X, Vec3::Y * 3.0]] {
            goals.into_iter().for_each(|goal| game.set(id, |nut| nut.set_position(goal)));
            game.run(2);
            let found = game.world().overlap(BALL, goals[1], Quat::IDENTITY, Default::default());
            assert_eq!((found.len(), game.at(id)), (1, goals[1]));
        }
    });
}

#[test]
fn a_kinematic_body_keeps_its_velocity_while_a_script_turns_it() {
    each(|game| {
        let turret = Actor::on(On::Ready, |cx| cx.set_linear_velocity(Vec3::X))
            .and(On::Update, |cx| cx.rotate(Space::Local, Vec3::Y, -cx.dt()));
        let wheel = Actor::on(On::Ready, |cx| cx.set_angular_velocity(Vec3::Y))
            .and(On::Fixed, |cx| cx.translate(Vec3::X * cx.dt()));
        let ids =
            [turret, wheel].map(|it| game.actor("", it, PhysicsNut::kinematic(CUBE), Vec3::ZERO));
        game.run(60);
        for id in ids {
            assert_near(game.at(id), Vec3::X, 1e-3);
            assert_near(game.nut(id).forward(), Quat::from_rotation_y(1.0) * Vec3::Z, 1e-3);
        }
    });
}

#[test]
fn a_destroyed_hook_reads_the_last_velocity() {
    each_with(weightless, |game| {
        let seen = Log::new();
        let rows = game.rows();
        for speed in [3.0, 4.0] {
            let log = seen.clone();
            let actor = Actor::on(On::Destroyed, move |cx| {
                let is_hit =
                    cx.world().overlap(BALL, cx.position(), Quat::IDENTITY, Default::default());
                log.push((cx.linear_velocity(), cx.angular_velocity(), is_hit.len()));
            });
            let id = game.actor("", actor, PhysicsNut::dynamic(BALL), Vec3::ZERO);
            game.set(id, |nut| {
                nut.set_linear_velocity(Vec3::X * speed).set_angular_velocity(Vec3::Y)
            });
            game.act(move |cx| cx.edit(id).destroy());
            let [(velocity, spin, hits)] = seen.take()[..] else { panic!("one call") };
            assert_eq!((velocity, hits, game.rows()), (Vec3::X * speed, 0, rows));
            assert_near(spin, Vec3::Y, 1e-5);
        }
        let heir = game.edit(|world| world.spawn(WorldNut).id());
        assert_eq!(game.nut(heir).linear_velocity(), Vec3::ZERO);
    });
}

/// Jumps at random, bursts when it is hit hard, and dies of age.
#[derive(Default, Serialize, Deserialize)]
struct Popcorn {
    age: u32,
    touches: u32,
    sees: u64,
}

impl Popcorn {
    fn pop(cx: &mut Context, at: Vec3) {
        let shape = [BALL, CUBE, Shape::Capsule { radius: 0.3, half_height: 0.3 }]
            [cx.random().below(3)]
        .clone();
        let velocity = cx.random().direction() * 4.0;
        let body = tuned(PhysicsNut::dynamic(shape), |body| body.continuous = velocity.x > 3.0);
        cx.spawn(Self::default()).insert(body).set_position(at).set_linear_velocity(velocity);
    }
}

impl Nut for Popcorn {
    type Base = PhysicsNut;

    fn fixed_update(&mut self, cx: &mut Context) {
        self.age += 1;
        if let Some(below) = cx.cast_ray(cx.global_position(), Vec3::NEG_Y, 1.0) {
            self.sees = below.nut.id().into();
            if cx.random().chance(0.05) {
                cx.add_impulse(Vec3::Y * 3.0);
                cx.edit(below.nut).add_force(Vec3::NEG_Y * 9.0);
            }
        }
        if cx.random().chance(0.01) {
            cx.destroy();
        }
    }

    fn collision_start(&mut self, cx: &mut Context, hit: &Collision) {
        self.touches += 1;
        if hit.impulse > 2.0 && cx.random().chance(0.2) {
            Self::pop(cx, hit.point + Vec3::Y * 6.0);
            cx.destroy();
        }
    }

    fn collision_end(&mut self, _: &mut Context, _: &Collision) {
        self.touches -= 1;
    }
}

#[test]
fn hundreds_of_bodies_that_come_and_go_give_the_same_hash_at_any_worker_count() {
    let play = |workers| {
        let mut game = Game::new(App::new().workers(workers).register::<Popcorn>("Popcorn"));
        game.floor();
        let stirrer = Actor::on(On::Ready, |cx| {
            for at in 0..300 {
                Popcorn::pop(
                    cx,
                    vec3((at % 10) as f32, (1 + at / 100) as f32, (at / 10 % 10) as f32) * 1.2,
                );
            }
        });
        let stirrer = stirrer.and(On::Fixed, |cx| cx.rotate(Space::Local, Vec3::Y, 0.03)).and(
            On::Update,
            |cx| {
                let at = vec3(6.0, 9.0, 6.0) + cx.random().direction() * 4.0;
                Popcorn::pop(cx, at);
            },
        );
        game.actor("", stirrer, PhysicsNut::kinematic(cuboid(6.0, 0.4, 0.2)), vec3(6.0, 0.4, 6.0));
        let mut ids = BTreeSet::new();
        let frame = |number: usize| {
            game.run_by(1, [1.0, 0.3, 2.2][number % 3]);
            ids.extend(game.world().all::<Popcorn>().map(NutRef::id));
            game.world().hash()
        };
        let hashes: Vec<u64> = (0..80).map(frame).collect();
        let left = game.world().all::<Popcorn>().count();
        assert!(
            ids.len() > 400 && (100..ids.len() - 150).contains(&left),
            "{left} of {}",
            ids.len()
        );
        hashes
    };
    let alone = play(1);
    assert_eq!(BTreeSet::from_iter(&alone).len(), alone.len());
    for workers in [2, 3, 8] {
        let first_difference = play(workers).iter().zip(&alone).position(|(a, b)| a != b);
        assert_eq!(first_difference, None, "at {workers} workers");
    }
}
