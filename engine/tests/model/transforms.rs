//! Inherited transforms, and the three spaces of a turn.

use crate::harness::*;
use scurry::{from_euler_angles, to_euler_angles};
use std::f32::consts::{FRAC_PI_2, PI};

/// A plain nut under one that stands at (10, 0, 0), is twice the size, and has turned left to face -X.
fn turned_parent(game: &mut Game) -> NutId {
    let top = game.load(
        &json!({"type": "WorldNut", "name": "Top", "position": [10, 0, 0],
            "eulerAngles": [0, FRAC_PI_2, 0], "scale": [2, 2, 2]})
        .to_string(),
    );
    game.add_under(top, "Folder", PlainNut)
}

#[test]
fn children_inherit_through_a_plain_nut() {
    each(|game| {
        let folder = turned_parent(game);
        let child = game.edit(|world| {
            world.spawn_under(folder, WorldNut).set_position(vec3(1.0, 2.0, 3.0)).id()
        });
        let child = game.nut(child);
        assert_near(game.nut(folder).global_position(), vec3(10.0, 0.0, 0.0));
        assert_near(child.global_position(), vec3(4.0, 4.0, 2.0));
        assert_near(child.global_matrix().transform_point3(Vec3::Z), vec3(2.0, 4.0, 2.0));
        assert_near(child.forward(), Vec3::NEG_X);
    });
}

#[test]
fn a_global_position_and_rotation_come_back_as_they_were_set() {
    each(|game| {
        let (position, rotation) = (vec3(3.0, -4.0, 5.0), from_euler_angles(vec3(0.3, 2.0, -1.0)));
        let folder = turned_parent(game);
        let skewed = Transform { position, rotation, scale: vec3(0.5, 3.0, -1.0) };
        let parent =
            game.edit(|world| world.spawn_under(folder, WorldNut).set_transform(skewed).id());
        let other = game.add_under(parent, "Other", WorldNut);
        let own = once(On::Update, move |_, cx| {
            cx.set_global_position(position);
            cx.set_global_rotation(rotation);
            assert_near(cx.global_position(), position);
            assert_same_turn(cx.global_rotation(), rotation);
            cx.edit(other).set_global_position(position).set_global_rotation(rotation);
        });
        let own = game.add_under(parent, "Own", own);
        game.step();
        for nut in [own, other].map(|id| game.nut(id)) {
            assert_near(nut.global_position(), position);
            assert_same_turn(nut.global_rotation(), rotation);
        }
    });
}

#[test]
fn a_turn_is_about_the_worlds_the_parents_or_the_nuts_own_axis() {
    // The parent faces -X and the nut, turned left once more, faces -Z. Each turn is about X.
    let cases = [
        (Space::Global, Vec3::NEG_Y, Vec3::NEG_Z),
        (Space::Local, Vec3::NEG_Z, Vec3::X),
        (Space::SuperLocal, Vec3::Y, Vec3::Z),
    ];
    each(|game| {
        let folder = turned_parent(game);
        for (space, forward, up) in cases {
            let other = game.add_under(folder, "Other", WorldNut);
            let own = once(On::Update, move |_, cx| {
                cx.rotate(Space::Local, Vec3::Y, FRAC_PI_2);
                assert_near(cx.right(), Vec3::NEG_X);
                cx.rotate(space, Vec3::X * 7.0, FRAC_PI_2);
                assert_near(cx.forward(), forward);
                assert_near(cx.up(), up);
                cx.edit(other).rotate(Space::Local, Vec3::Y, FRAC_PI_2).rotate(
                    space,
                    Vec3::X,
                    FRAC_PI_2,
                );
            });
            let own = game.add_under(folder, "Own", own);
            game.step();
            assert_near(game.nut(own).forward(), forward);
            assert_same_turn(game.nut(other).rotation(), game.nut(own).rotation());
        }
    });
}

#[test]
fn a_rotation_stays_of_unit_length_through_many_turns() {
    let mut game = Game::new(app());
    let runner = game
        .run(|_, cx| (0..200_000).for_each(|_| cx.rotate(Space::Local, vec3(1.0, 2.0, 3.0), 0.01)));
    assert!((game.nut(runner).rotation().length() - 1.0).abs() < 1e-5);
}

#[test]
fn a_reparented_subtree_stays_where_it_is_and_then_follows_its_new_parent() {
    each(|game| {
        let folder = turned_parent(game);
        let rotation = from_euler_angles(vec3(0.5, 0.0, 0.2));
        let start = Transform { position: Vec3::Y, rotation, scale: vec3(1.0, 2.0, 3.0) };
        let (nut, child) = game.edit(|world| {
            let nut = world.spawn(WorldNut).set_transform(start).id();
            (nut, world.spawn_under(nut, WorldNut).set_position(Vec3::ONE).id())
        });
        let mut wanted = game.nut(child).global_matrix();
        game.run(move |_, cx| _ = cx.edit(nut).reparent(folder));
        assert!(game.nut(child).global_matrix().abs_diff_eq(wanted, 1e-5));

        let top = game.at("Top").id();
        game.run(move |_, cx| {
            cx.edit(top).translate(Vec3::Z);
            cx.edit(nut).reparent(NutId::ROOT);
            cx.edit(top).translate(Vec3::Z);
        });
        wanted.translation.z += 1.0;
        assert!(game.nut(child).global_matrix().abs_diff_eq(wanted, 1e-5));
    });
}

#[test]
fn angles_give_their_rotation_back_also_near_a_quarter_turn() {
    let mut random = Random::new(8);
    for off in [0.0, 1e-7, 1e-6, 4e-6, 1e-5, 1e-4, 1e-3, 0.1, 1.0, 3.0] {
        for _ in 0..300 {
            let y = FRAC_PI_2.copysign(random.range(-1.0..1.0)) + random.range(-off..off);
            let rotation = from_euler_angles(vec3(random.range(-PI..PI), y, random.range(-PI..PI)));
            assert_same_turn(from_euler_angles(to_euler_angles(rotation)), rotation);
        }
    }
}
