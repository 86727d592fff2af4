//! What any physics service must do. Each test runs on the built-in one and on a loaded one.

use crate::harness::*;
use scurry::prelude::*;
use scurry::{ErrorKind, Filter, JointNut, JointType};
use serde_json::json;

fn with_physics(app: App, loaded: bool) -> App {
    // Cargo builds it beside this test.
    let library = std::env::current_exe().unwrap().with_file_name("scurry_simple_physics");
    println!("{}", if loaded { "loaded" } else { "built in" });
    app.option("Modules", json!({"Physics": loaded.then_some(library)}))
}

fn both(test: impl Fn(&mut Game)) {
    for loaded in [false, true] {
        each_with(|app| with_physics(app, loaded), &test);
    }
}

fn dead(shape: Shape) -> PhysicsNut {
    tuned(PhysicsNut::dynamic(shape), |body| body.elasticity = 0.0)
}

fn floating(shape: Shape) -> PhysicsNut {
    tuned(dead(shape), |body| body.gravity_scale = 0.0)
}

fn ground(game: &mut Game) -> NutId {
    let body = tuned(PhysicsNut::fixed(cuboid(50.0, 1.0, 50.0)), |body| body.elasticity = 0.0);
    game.body("Ground", body, Vec3::NEG_Y)
}

fn starts_and_ends(hits: &Log<Hit>) -> Vec<(bool, String, bool)> {
    hits.take().into_iter().map(|hit| (hit.started, hit.name, hit.trigger)).collect()
}

#[test]
fn a_body_falls_as_gravity_says_and_has_the_mass_of_its_volume() {
    both(|game| {
        let dense = tuned(dead(cuboid(0.5, 1.0, 1.5)), |body| body.density = 2.0);
        let (block, ball) =
            (game.body("Block", dense, Vec3::ZERO), game.body("Ball", dead(BALL), Vec3::X * 9.0));
        game.run(60);
        assert_about(game.nut(block).linear_velocity().y, -9.81, 0.01);
        assert_about(game.at(ball).y, -9.81 / 2.0, 0.1);
        assert_about(game.nut(block).mass(), 12.0, 1e-3);
        assert_about(game.nut(ball).mass(), std::f32::consts::PI / 6.0, 1e-3);
    });
}

#[test]
fn a_stack_comes_to_rest_and_falls_when_its_floor_goes() {
    both(|game| {
        let floor = ground(game);
        let stack = [(CUBE, 1.0), (CUBE, 2.5), (BALL, 4.0)]
            .map(|(shape, y)| game.body("Part", dead(shape), Vec3::Y * y));
        game.run(150);
        for (id, y) in stack.into_iter().zip([0.5, 1.5, 2.5]) {
            assert_near(game.at(id), Vec3::Y * y, 0.05);
        }
        game.destroy(floor);
        game.run(60);
        assert!(game.at(stack[0]).y < -3.0);
    });
}

#[test]
fn a_contact_starts_with_its_place_and_force_and_ends_once() {
    both(|game| {
        let (floor, hits) = (ground(game), Log::new());
        let ball = game.actor("Ball", Actor::feeling(&hits), floating(BALL), vec3(2.0, 1.5, 3.0));
        game.set(ball, |ball| ball.set_linear_velocity(Vec3::NEG_Y * 3.0));
        game.run(30);
        let [hit] = &hits.take()[..] else { panic!("one start") };
        assert!(hit.started && !hit.trigger && hit.name == "Ground");
        assert_near(hit.point, vec3(2.0, 0.0, 3.0), 0.06);
        assert_near(hit.normal, Vec3::Y, 1e-3);
        assert_about(hit.impulse, 3.0 * game.nut(ball).mass(), 0.1);
        game.destroy(floor);
        game.run(5);
        assert_eq!(starts_and_ends(&hits), [(false, "Ground".into(), false)]);
    });
}

#[test]
fn a_trigger_notices_what_passes_and_a_masked_body_does_not() {
    both(|game| {
        game.body(
            "Gate",
            tuned(PhysicsNut::fixed(CUBE), |body| body.trigger = true),
            Vec3::X * 2.0,
        );
        game.body("Ghost", tuned(PhysicsNut::fixed(CUBE), |body| body.mask = 2), Vec3::X * 4.0);
        let hits = Log::new();
        let ball = game.actor("Ball", Actor::feeling(&hits), floating(BALL), Vec3::ZERO);
        game.set(ball, |ball| ball.set_linear_velocity(Vec3::X * 6.0));
        game.run(60);
        assert_near(game.at(ball), Vec3::X * 6.0, 0.01);
        assert_eq!(
            starts_and_ends(&hits),
            [(true, "Gate".into(), true), (false, "Gate".into(), true)]
        );
    });
}

#[test]
fn impulses_forces_and_teleports_do_as_newton_says() {
    both(|game| {
        let block =
            game.body("Block", tuned(floating(CUBE), |body| body.density = 4.0), Vec3::ZERO);
        game.set(block, |block| block.add_impulse(Vec3::X * 8.0));
        assert_near(game.nut(block).linear_velocity(), Vec3::X * 2.0, 1e-4);
        for _ in 0..30 {
            game.act(move |cx| _ = cx.edit(block).add_force(Vec3::Z * 8.0));
        }
        game.run(1);
        game.set(block, |block| block.teleport(Vec3::Y * 7.0));
        assert_near(game.nut(block).linear_velocity(), vec3(2.0, 0.0, 1.0), 0.01);
        game.run(60);
        assert_near(game.at(block), vec3(2.0, 7.0, 1.0), 0.02);
        game.set(block, |block| block.add_impulse_at(Vec3::Z, vec3(2.5, 7.0, 1.0)));
        assert_near(game.nut(block).angular_velocity(), Vec3::NEG_Y * 0.75, 0.05);
    });
}

#[test]
fn friction_stops_a_slide_and_elasticity_turns_a_fall_round() {
    both(|game| {
        ground(game);
        let sledge = tuned(dead(CUBE), |body| body.lock_rotation = [true; 3]);
        let sledge = game.body("Sledge", sledge, Vec3::Y * 0.5);
        let ball = game.body(
            "Ball",
            tuned(floating(BALL), |body| body.elasticity = 1.0),
            vec3(0.0, 2.0, 5.0),
        );
        game.set(sledge, |it| it.set_linear_velocity(Vec3::X * 4.0));
        game.set(ball, |it| it.set_linear_velocity(Vec3::NEG_Y * 6.0));
        game.run(90);
        assert_about(game.at(sledge).x, 4.0 * 4.0 / (2.0 * 0.5 * 9.81), 0.1);
        assert_near(game.nut(ball).linear_velocity(), Vec3::Y * 3.0, 0.1);
    });
}

#[test]
fn a_lift_carries_what_stands_on_it() {
    both(|game| {
        let rise = Actor::on(On::Fixed, |cx| cx.translate(Vec3::Y * cx.dt()));
        let platform =
            tuned(PhysicsNut::kinematic(cuboid(2.0, 0.5, 2.0)), |body| body.elasticity = 0.0);
        let lift = game.actor("Lift", rise, platform, Vec3::ZERO);
        let rider = game.body("Rider", dead(CUBE), Vec3::Y);
        game.run(120);
        assert_about(game.at(lift).y, 2.0, 0.02);
        assert_about(game.at(rider).y, 3.0, 0.05);
    });
}

#[test]
fn a_character_falls_as_gravity_says() {
    both(|game| {
        let me = game.edit(|world| world.spawn(CharacterNut::default()).id());
        game.run(60);
        assert_near(game.at(me), Vec3::NEG_Y * 9.81 / 2.0, 1e-3);
    });
}

#[test]
fn a_character_climbs_a_step_stops_at_a_wall_and_rides_a_platform() {
    both(|game| {
        ground(game);
        game.body("Step", PhysicsNut::fixed(cuboid(2.0, 0.1, 2.0)), vec3(3.0, 0.1, 0.0));
        game.body("Wall", PhysicsNut::fixed(cuboid(0.5, 2.0, 2.0)), vec3(4.5, 2.0, 0.0));
        let raft = game.body("Raft", PhysicsNut::kinematic(CUBE), vec3(0.0, 0.5, 9.0));
        let [walker, rider] = [(Vec3::Y, 3.0), (vec3(0.0, 1.91, 9.0), 0.0)].map(|(at, speed)| {
            let mut character = CharacterNut::default();
            character.walk(Vec3::X * speed);
            game.edit(|world| world.spawn(character).set_position(at).id())
        });
        game.run(10);
        game.set(raft, |raft| raft.set_linear_velocity(Vec3::X));
        game.run(120);
        assert_near(game.at(walker), vec3(3.59, 1.11, 0.0), 0.01);
        assert_near(game.at(rider), vec3(2.0, 1.91, 9.0), 0.03);
    });
}

#[test]
fn a_bullet_hits_a_thin_wall() {
    both(|game| {
        game.body("Wall", PhysicsNut::fixed(cuboid(0.05, 5.0, 5.0)), Vec3::X * 11.0);
        let hits = Log::new();
        let bullet = game.actor(
            "Bullet",
            Actor::feeling(&hits),
            floating(Shape::Sphere { radius: 0.05 }),
            Vec3::ZERO,
        );
        game.set(bullet, |it| it.set_linear_velocity(Vec3::X * 100.0));
        game.run(20);
        assert!(game.at(bullet).x < 11.0);
        assert_eq!(starts_and_ends(&hits)[0], (true, "Wall".into(), false));
    });
}

#[test]
fn rays_and_overlaps_see_bodies_at_once_and_heed_their_filters() {
    both(|game| {
        let ball = game.body("Ball", PhysicsNut::fixed(BALL), Vec3::Z * 3.0);
        let far =
            game.body("Far", tuned(PhysicsNut::fixed(CUBE), |body| body.layers = 2), Vec3::Z * 6.0);
        game.body("Gate", tuned(PhysicsNut::fixed(CUBE), |body| body.trigger = true), Vec3::Z);
        game.set(far, |far| far.set_rotation(Quat::from_rotation_y(0.5)));
        let (world, all) = (game.world(), Filter::default());
        let cast = |length, filter| world.cast_ray(Vec3::ZERO, Vec3::Z * 9.0, length, filter);
        let slant = 6.0 - 0.5 / 0.5f32.cos();
        for (filter, name, distance) in [
            (all, "Ball", 2.5),
            (all.with_triggers(), "Gate", 0.5),
            (all.except(ball), "Far", slant),
            (all.layers(2), "Far", slant),
        ] {
            let hit = cast(10.0, filter).unwrap();
            assert_eq!(hit.nut.name(), name);
            assert_near(hit.point, Vec3::Z * distance, 1e-4);
            assert_near(hit.normal, -hit.nut.forward(), 1e-4);
        }
        assert!(cast(2.4, all).is_none());
        assert_eq!(world.cast_ray(Vec3::Z * 3.0, Vec3::X, 1.0, all).unwrap().distance, 0.0);

        let within = |shape, z| {
            Vec::from_iter(
                world
                    .overlap(shape, Vec3::Z * z, Quat::IDENTITY, all)
                    .into_iter()
                    .map(NutRef::name),
            )
        };
        assert_eq!(within(cuboid(0.1, 0.1, 1.2), 4.5), ["Ball", "Far"]);
        assert_eq!(within(BALL, 3.9), ["Ball"]);
        assert!(within(BALL, 1.5).is_empty());
    });
}

#[test]
fn a_heap_repeats_at_any_worker_count_and_differs_between_the_services() {
    let hashes = [false, true].map(|loaded| {
        let hashes = Log::new();
        each_with(
            |app| with_physics(app, loaded),
            |game| {
                ground(game);
                for at in 0..90 {
                    let place =
                        vec3((at % 5) as f32 * 0.7, 1.0 + at as f32 * 0.3, (at % 3) as f32 * 1.1);
                    game.body("Part", dead(if at % 2 == 0 { CUBE } else { BALL }), place);
                }
                game.run(90);
                hashes.push(game.world().hash());
            },
        );
        let hashes = hashes.take();
        assert_eq!(hashes, [hashes[0]; 3]);
        hashes[0]
    });
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn casts_and_nearest_points_need_nothing_new_of_a_service() {
    both(|game| {
        let (floor, all) = (ground(game), Filter::default());
        game.body("Crate", PhysicsNut::fixed(CUBE), Vec3::Y * 2.0);
        let (world, above) = (game.world(), Vec3::Y * 5.0);
        let hits = world.cast_ray_all(above, Vec3::NEG_Y, f32::INFINITY, all);
        assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.distance)), [2.5, 5.0]);
        let hit = world.cast_shape(BALL, above, Quat::IDENTITY, Vec3::NEG_Y, 9.0, all).unwrap();
        assert_about(hit.distance, 2.0, 1e-3);
        assert_eq!(world.nearest_point(vec3(9.0, 3.0, 0.0), 99.0, all).unwrap().nut.id(), floor);
    });
}

#[test]
fn a_joint_on_a_module_is_one_error_and_the_game_goes_on() {
    let game = &mut Game::new(with_physics(App::new(), true));
    let lamp = game.body("Lamp", dead(BALL), Vec3::ZERO);
    game.edit(|world| world.spawn(JointNut::new(JointType::Ball, lamp, NutId::NONE)).id());
    game.run(60);
    assert!(game.error(ErrorKind::BadRequest).to_string().contains("module has no joints"));
    assert!(game.at(lamp).y < -4.0);
}
