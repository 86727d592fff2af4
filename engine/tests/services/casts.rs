//! Shape casts, all hits along a ray, nearest points, the shapes that they meet, and gravity.

use crate::harness::*;
use scurry::prelude::*;
use scurry::{Filter, RayHit};
use serde_json::json;

fn told(hit: RayHit) -> (String, f32) {
    (hit.nut.name().into(), (hit.distance * 1e3).round() / 1e3)
}

fn fixture(name: &str, at: Vec3, shape: serde_json::Value) -> serde_json::Value {
    json!({"type": "PhysicsNut", "name": name, "static": true, "position": at, "collisionShape": shape})
}

/// A cylinder, a box and a trigger along +X.
fn each_row(test: impl Fn(&World)) {
    each(|game| {
        game.attach(&fixture(
            "Post",
            Vec3::X * 5.0,
            json!({"type": "cylinder", "cylinderHalfHeight": 2}),
        ));
        game.body("Crate", PhysicsNut::fixed(CUBE), Vec3::X * 9.0);
        game.body("Zone", PhysicsNut::trigger(CUBE), Vec3::X * 2.0);
        test(game.world());
    });
}

#[test]
fn a_ray_lists_all_that_it_meets_nearest_first() {
    each_row(|world| {
        let hits = |reach, filter| {
            Vec::from_iter(
                world.cast_ray_all(Vec3::ZERO, Vec3::X, reach, filter).into_iter().map(told),
            )
        };
        assert_eq!(
            hits(f32::INFINITY, Filter::default()),
            [("Post".into(), 4.5), ("Crate".into(), 8.5)]
        );
        assert_eq!(
            hits(8.0, Filter::default().with_triggers()),
            [("Zone".into(), 1.5), ("Post".into(), 4.5)]
        );
    });
}

#[test]
fn a_shape_meets_what_its_centre_would_miss() {
    each_row(|world| {
        let cast = |from, reach| {
            world.cast_shape(BALL, from, Quat::IDENTITY, Vec3::X, reach, Filter::default())
        };
        let hit = cast(Vec3::Z * 0.6, 1e9).unwrap();
        assert_about(hit.distance, 4.2, 2e-3);
        assert_near(hit.point, vec3(4.6, 0.0, 0.3), 0.02);
        assert_near(hit.normal, vec3(-0.8, 0.0, 0.6), 0.02);
        assert_eq!(cast(Vec3::X * 9.2, 1.0).map(told), Some(("Crate".into(), 0.0)));
        assert!(
            [cast(Vec3::Z * 1.1, 99.0), cast(Vec3::ZERO, 3.9), cast(Vec3::NAN, 9.0)]
                .iter()
                .all(Option::is_none)
        );
    });
}

#[test]
fn the_nearest_point_is_found_near_far_and_inside() {
    each_row(|world| {
        let nearest = |point, reach| world.nearest_point(point, reach, Filter::default());
        assert_eq!(nearest(vec3(5.0, 3.0, 0.2), 9.0).map(told), Some(("Post".into(), 1.0)));
        assert_eq!(nearest(Vec3::X * 900.0, f32::INFINITY).unwrap().point, Vec3::X * 9.5);
        assert_eq!(nearest(Vec3::X * 9.1, 0.0).map(told), Some(("Crate".into(), 0.0)));
        assert!(nearest(Vec3::X * 7.0, 1.4).is_none());
    });
}

#[test]
fn a_height_field_has_its_heights_and_a_cylinder_stands_on_it() {
    each(|game| {
        let heights = json!([[1, 1, 3], [1, 1, 5]]);
        game.attach(&fixture(
            "Hill",
            Vec3::ZERO,
            json!({"type": "heightField", "heights": heights, "cellSize": 4}),
        ));
        let height = |x, z| {
            Some(
                game.world()
                    .cast_ray(vec3(x, 9.0, z), Vec3::NEG_Y, 20.0, Filter::default())?
                    .point
                    .y,
            )
        };
        assert_eq!(
            [height(-4.0, 0.0), height(4.0, -2.0), height(2.0, 2.0), height(4.1, 0.0)],
            [Some(1.0), Some(3.0), Some(3.0), None]
        );
        let can = Shape::Cylinder { radius: 0.5, half_height: 0.25 };
        let can = game.body("Can", PhysicsNut::dynamic(can), vec3(-2.0, 1.4, 0.0));
        game.run(90);
        assert_near(game.at(can), vec3(-2.0, 1.25, 0.0), 0.02);
        assert_about(game.nut(can).mass(), std::f32::consts::PI / 8.0, 1e-5);
    });
    assert!(
        Shape::height_field(&[vec![0.0, 0.0], vec![0.0]], 1.0).unwrap_err().contains("one length")
    );
}

#[test]
fn gravity_changes_in_play_and_is_state() {
    each_with(
        |app| app.option("Save Folder", "saves"),
        |game| {
            game.floor();
            let cube = game.body("Crate", PhysicsNut::dynamic(CUBE), Vec3::Y * 0.5);
            game.run_until(|game| game.nut(cube).is_sleeping());
            let checkpoint = game.engine.checkpoint().unwrap();
            game.act(|cx| cx.set_gravity(Vec3::Y * 2.0));
            game.save_and_load();
            game.run(60);
            assert_about(game.nut(cube).linear_velocity().y, 2.0, 0.1);
            game.engine.restore(&checkpoint);
            assert_eq!(game.world().gravity(), Vec3::Y * -9.81);
        },
    );
}

#[test]
fn more_substeps_bring_a_fall_nearer_to_theory() {
    let error = |substeps| {
        let game = &mut Game::new(App::new().option("Solver Substeps", substeps));
        let cube = game.body("Crate", PhysicsNut::dynamic(CUBE), Vec3::ZERO);
        let checkpoint = game.engine.checkpoint().unwrap();
        game.run(1);
        game.engine.restore(&checkpoint);
        game.run(60);
        (game.at(cube).y + 9.81 / 2.0).abs()
    };
    assert_about(error(1) / error(8), 8.0, 0.2);
}
