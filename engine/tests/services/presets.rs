//! Presets and the settings of passes, as a game gives them. These need a graphics driver.

use crate::harness::*;
use scurry::passes::{PassPlace, Sun};
use scurry::prelude::*;
use scurry::{ErrorKind, Shader};
use serde_json::{Value, json};

fn drawn() -> App {
    App::new().workers(1).option("Headless Drawing", true)
}

fn sunlight() -> Value {
    json!({"type": "LightNut", "name": "Sun", "lightType": "directional", "ambientIntensity": 0})
}

/// The passes that have drawn the latest few frames.
fn passes(game: &mut Game) -> Vec<String> {
    game.run(4);
    game.engine.screenshot().unwrap();
    game.engine.report().gpu_pass_ms.into_keys().collect()
}

#[test]
fn the_forward_pass_draws_until_a_preset_is_asked_for_and_each_preset_adds_passes() {
    let game = &mut Game::new(drawn());
    game.attach(&sunlight());
    assert_eq!(passes(game), ["forward", "shadows"]);
    let [low, medium, high, auto] = ["low", "medium", "high", "auto"].map(|preset| {
        game.attach(&json!({"type": "EnvironmentNut", "name": preset, "renderPreset": preset}));
        passes(game)
    });
    let has = |passes: &[String], name| passes.iter().any(|pass| pass == name);
    assert!(has(&low, "atmosphere") && !has(&low, "forward") && !has(&low, "bloom"));
    assert!(has(&medium, "bloom") && !has(&medium, "lensFlare") && has(&high, "lensFlare"));
    assert!(auto == low || auto == high);
}

#[test]
fn settings_change_in_play_without_a_new_pipeline() {
    let game = &mut Game::new(drawn().option("Render Preset", "high"));
    game.attach(&sunlight());
    passes(game);
    let (before, built) = (game.engine.screenshot().unwrap(), game.engine.report().gpu_pipelines);
    game.attach(&json!({
        "type": "EnvironmentNut", "name": "Dusk", "sun": {"hour": 19.5}, "atmosphere": {"mie": 40},
        "ambientOcclusion": {"method": "ssao", "halfSize": true}, "bloom": {"radius": 1},
        "exposure": {"key": 0.1}, "lensFlare": {"ghosts": 8}, "fxaa": {"subpixel": 1},
    }));
    passes(game);
    assert!(game.engine.screenshot().unwrap() != before);
    assert_eq!(game.engine.report().gpu_pipelines, built);
}

#[test]
fn the_sun_aims_the_first_directional_light_and_moves_with_game_time() {
    // An hour passes in each frame. The camera looks north, at a wall that faces south.
    let sun = json!({"month": 12, "hour": 6, "speed": 60 * 3600});
    let game = &mut Game::new(drawn().option("Sun", sun.clone()));
    game.attach(&sunlight());
    game.attach(&json!({
        "type": "MeshNut", "name": "Wall", "mesh": "builtin:cube", "position": [0, 0, 1],
        "material": {"smoothness": 0},
    }));
    let sun: Sun = serde_json::from_value(sun).unwrap();
    let shades = [2, 4, 4].map(|hours| {
        game.run(hours);
        let shade = f32::from(game.engine.screenshot().unwrap().rgba[4 * (32 * 64 + 32)]) / 255.0;
        let southward = -sun.direction(game.world().time().elapsed()).unwrap().z;
        assert!((shade - southward).abs() < 0.01, "{shade} is not {southward}");
        shade
    });
    assert!(shades[1] > shades[0] + 0.2 && shades[1] > shades[2] + 0.2, "{shades:?}");
}

#[test]
fn a_bad_setting_is_refused_by_name() {
    let game = &mut Game::new(drawn());
    for (property, value, cause) in [
        ("bloom", json!({"strength": 2}), r#""strength" is 2, outside its range of 0 to 1"#),
        ("bloom", json!({"strenght": 0}), "strenght"),
        ("ambientOcclusion", json!({"samples": 0}), r#""samples" is 0"#),
        ("atmosphere", json!({"groundColor": [0, -1, 0]}), r#""groundColor" is -1"#),
        ("sun", json!({"month": 4, "day": 31}), "which month 4 of 2025 does not have"),
    ] {
        let nut = json!({"type": "EnvironmentNut", "name": "Bad", property: value});
        let error = game.world().instantiate_text(&nut.to_string()).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }

    // From code, it is found when the frame is drawn.
    let mut environment = EnvironmentNut::default();
    environment.sun.insert(Sun::default()).latitude = f64::NAN;
    game.edit(|world| world.spawn(environment).id());
    game.run(2);
    assert!(game.error(ErrorKind::BadProperty).to_string().contains(r#""latitude" is NaN"#));
}

fn middle(game: &mut Game) -> [u8; 3] {
    game.run(1);
    game.engine.screenshot().unwrap().rgba[4 * (32 * 64 + 32)..][..3].try_into().unwrap()
}

#[test]
fn shader_files_reload_and_a_broken_one_is_named_and_keeps_its_last_good_version() {
    let game = &mut Game::new(drawn().option("Hot Reload", true).option("Hot Reload Period", 0));
    let paint = |light| {
        format!(
            "fn paint(in: Fragment, s: Surface) -> Surface {{\n var it = s; it.emissive = {light}; return it; }}"
        )
    };
    let effect = |order| {
        let head = "@group(2) @binding(0) var<uniform> gain: f32; fn effect(p: Pixel) -> vec3f";
        format!(
            "{head} {{\n return gain * textureSample(picture, linear_sampler, p.uv).{order}; }}"
        )
    };
    game.write("glow.wgsl", paint("vec3f(1, 0, 0)"));
    game.write("swap.wgsl", effect("grb"));
    game.attach(&json!({
        "type": "MeshNut", "name": "Wall", "mesh": "builtin:cube", "position": [0, 0, 1],
        "material": {"shader": "glow.wgsl"},
    }));
    assert_eq!(middle(game), [255, 0, 0]);
    game.attach(&json!({
        "type": "EnvironmentNut", "name": "Look", "renderPasses": ["forward", "swap.wgsl"],
        "uniforms": {"gain": 0.4},
    }));
    assert_eq!(middle(game), [0, 102, 0]);
    assert_eq!(passes(game), ["forward", "swap.wgsl"]);

    for (file, broken, mended, [before, after]) in [
        ("glow.wgsl", paint("oops"), paint("vec3f(0.0, 0, 1)"), [[0, 102, 0], [0, 0, 102]]),
        ("swap.wgsl", effect("oops"), effect("bbr.rgb"), [[0, 0, 102], [102, 102, 0]]),
    ] {
        game.write(file, broken);
        let mut errors = Vec::new();
        game.run_until(|game| {
            errors.extend(game.errors.take());
            !errors.is_empty()
        });
        assert_eq!((errors[0].kind(), errors[0].line()), (ErrorKind::BadShader, Some(2)));
        assert!(errors[0].file().unwrap().ends_with(file), "{errors:?}");
        assert_eq!(middle(game), before);
        game.write(file, mended);
        game.run_until(|game| middle(game) == after);
    }
}

#[test]
fn a_plugin_adds_a_pass_to_any_list_and_a_missing_file_is_left_out() {
    let list = json!(["forward", "gone.wgsl", "toneMapping"]);
    let game = &mut Game::new(drawn().option("Render Passes", list).option("Tone Mapping", "none"));
    assert_eq!(middle(game), [0; 3]);
    assert!(game.error(ErrorKind::BadShader).to_string().contains("gone.wgsl"));
    let grey = || Shader::new("fn effect(pixel: Pixel) -> vec3f { return vec3f(0.2); }");
    for (place, expected) in [(PassPlace::Light, 124), (PassPlace::Screen, 51)] {
        game.edit(|world| world.add_render_pass("grey", grey(), place));
        assert!(middle(game)[0].abs_diff(expected) <= 1);
    }
    game.edit(|world| world.remove_render_pass("grey"));
    assert_eq!(middle(game), [0; 3]);
}

#[test]
fn a_render_scale_softens_the_picture_and_keeps_its_size_and_its_layout() {
    use crate::pictures::{BLACK, RED, row, shoot, studio};

    let game = &mut studio();
    let material = json!({"diffuse": [1, 0, 0], "smoothness": 0});
    game.attach(
        &json!({"type": "MeshNut", "name": "Cube", "mesh": "builtin:cube", "material": material,
        "position": [2, 0, 5], "scale": [2, 2, 0.1]}),
    );
    let soft_pixels =
        |game: &mut Game| shoot(game).rgba.chunks(4).filter(|it| (9..246).contains(&it[0])).count();
    let sharp = soft_pixels(game);
    game.attach(&json!({"type": "EnvironmentNut", "name": "Coarse", "renderScale": 0.25}));
    assert!(soft_pixels(game) > sharp + 100);
    assert_eq!((shoot(game).width, row(game)), (64, [BLACK, BLACK, RED]));
}
