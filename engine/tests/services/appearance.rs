//! What the pixels must show of appearances, viewports and skies.

use crate::harness::*;
use crate::pictures::{AHEAD, BLACK, BLUE, GREEN, LEFT, RED, RIGHT, colour, row, shoot, studio};
use scurry::ErrorKind;
use scurry::prelude::*;
use serde_json::{Value, json};

const WHITE: Vec3 = Vec3::ONE;

fn cube(name: &str, at: Vec3) -> Value {
    json!({"type": "MeshNut", "name": name, "mesh": "builtin:cube", "position": at})
}

/// A model of a cube to the left and one ahead, and a loose cube to the right.
fn model(game: &mut Game, properties: Value) -> [NutId; 2] {
    let mut model = json!({"type": "WorldNut", "name": "Model", "children": [
        cube("Left", LEFT), group("Group", [cube("Middle", AHEAD)]),
    ]});
    model.as_object_mut().unwrap().extend(properties.as_object().unwrap().clone());
    [game.attach(&model), game.attach(&cube("Loose", RIGHT))]
}

#[test]
fn a_model_is_tinted_hidden_and_given_a_material_as_a_whole() {
    let mut game = studio();
    let [model, _] = model(&mut game, json!({"tint": [1, 1, 0]}));
    game.set(game.id("Model/Group/Middle"), |it| {
        it.modify_appearance(|it| it.tint = vec3(0.0, 1.0, 1.0))
    });
    assert_eq!(row(&mut game), [RED + GREEN, GREEN, WHITE]);
    assert_eq!(game.engine.report().draw_calls, 1);

    game.edit(|world| world.set_property(model, "hidden", json!(true)).unwrap());
    assert_eq!(row(&mut game), [BLACK, BLACK, WHITE]);
    assert!(
        game.nut(game.id("Model/Group/Middle")).is_hidden()
            && !game.nut(game.id("Loose")).is_hidden()
    );

    game.set(model, |it| it.remove::<Appearance>());
    game.edit(|world| {
        world.set_property(model, "material", json!({"diffuse": [1, 0, 1]})).unwrap()
    });
    assert_eq!(row(&mut game), [RED + BLUE, BLUE, WHITE]);
}

#[test]
fn a_nut_takes_on_the_look_of_its_new_parent_and_a_freed_slot_keeps_none() {
    let mut game = studio();
    let [model, loose] = model(&mut game, json!({"tint": [1, 0, 0]}));
    row(&mut game);
    game.set(loose, |it| it.reparent(model));
    game.set(game.id("Model/Left"), |it| it.reparent(NutId::ROOT));
    assert_eq!(row(&mut game), [WHITE, RED, RED]);

    game.destroy(loose);
    game.run(2);
    let heir = game.attach(&cube("Heir", RIGHT));
    assert_eq!(row(&mut game)[2], WHITE);
    game.destroy(heir);
    game.stream(model, &group("Late", [cube("Cube", RIGHT)]));
    game.run(5);
    assert_eq!(row(&mut game)[2], RED);
}

#[test]
fn a_restore_brings_back_the_picture() {
    let mut game = studio();
    let [model, loose] = model(&mut game, json!({"tint": [0, 0, 1]}));
    let before = row(&mut game);
    let checkpoint = game.engine.checkpoint().unwrap();
    game.set(loose, |it| it.reparent(model));
    game.set(game.id("Model/Left"), |it| it.modify_appearance(|it| it.hidden = true));
    game.set(game.id("Model/Group"), |it| it.reparent(NutId::ROOT));
    assert_eq!(row(&mut game), [BLACK, WHITE, BLUE]);
    game.engine.restore(&checkpoint);
    assert_eq!(row(&mut game), before);
}

#[test]
fn a_hidden_light_gives_none() {
    let mut game = studio();
    game.attach(&cube("Cube", AHEAD));
    game.set(game.id("Day"), |it| it.modify_appearance(|it| it.hidden = true));
    assert_eq!(row(&mut game)[1], BLACK);
}

#[test]
fn a_split_screen_with_a_weapon_in_one_half_is_a_few_properties() {
    let mut game = studio();
    let camera = |x: f32, viewport: [f32; 4], layers: u32| {
        json!({"type": "CameraNut", "name": "Eye", "isActive": true, "position": [x, 0, 0],
            "viewport": viewport, "visibleLayers": layers, "inFront": layers == 2})
    };
    let block = |at: Vec3, tint: Vec3, layers: u32| {
        json!({"type": "MeshNut", "name": "Block", "mesh": "builtin:cube", "position": at,
            "scale": [3, 3, 3], "tint": tint, "renderLayers": layers})
    };
    let [left, right] = [[0.0, 0.0, 0.5, 1.0], [0.5, 0.0, 0.5, 1.0]];
    game.attach(&group("Players", [camera(-50.0, left, 1), camera(50.0, right, 1)]));
    game.attach(&group(
        "Blocks",
        [block(AHEAD - RED * 50.0, RED, 1), block(AHEAD + RED * 50.0, GREEN, 1)],
    ));
    assert_eq!(row(&mut game).map(|it| it.max_position()), [0, 1, 1]);
    assert_eq!(game.world().ray_through(vec2(48.0, 32.0)).origin.x, 50.0);
    assert_eq!(game.world().pixel_of(AHEAD - RED * 50.0), Some(vec2(16.0, 32.0)));

    game.attach(&group(
        "Weapon",
        [camera(50.0, right, 2), block(AHEAD * 3.0 + RED * 50.0, BLUE, 2)],
    ));
    let image = shoot(&mut game);
    assert_eq!([-1.75, 1.75, 2.9].map(|x| colour(&image, AHEAD + RED * x)), [RED, BLUE, GREEN]);
}

#[test]
fn a_sky_comes_from_a_file_in_the_options_or_in_a_scene() {
    let mut game = studio();
    game.edit(|world| {
        world
            .set_option("Sky", json!({"top": [0, 0, 1], "horizon": [0, 0, 1], "bottom": [0, 0, 1]}))
            .unwrap()
    });
    assert_eq!(row(&mut game)[1].max_position(), 2);
    // Radiance's format: two red pixels.
    game.write(
        "dusk.hdr",
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x7f\0\0\x7f\x7f\0\0\x7f",
    );
    let scene = game
        .attach(&json!({"type": "EnvironmentNut", "name": "Dusk", "sky": {"image": "dusk.hdr"}}));
    assert_eq!(row(&mut game)[1].normalize(), RED);
    game.destroy(scene);
    game.edit(|world| world.set_option("Sky", json!({"image": "dawn.hdr"})).unwrap());
    game.run(1);
    assert!(game.error(ErrorKind::BadProperty).to_string().contains("dawn.hdr"));
}
