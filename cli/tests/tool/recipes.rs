//! Follows each recipe of `docs/recipes.md` in a new project, and plays the result.
//!
//! The prose before a code block ends with the block's file, as in "Write `FILE`:" or
//! "Add to `FILE`:".

use crate::project::*;
use crate::samples::lua::{RECIPES, assert_every_name_is_reached, property};
use scurry::InputEvent;
use scurry::prelude::*;
use serde_json::{Map, Value, json};
use std::fs;

type Test = fn(&Project);

/// Gives each recipe, known by its heading, a test of its own.
macro_rules! recipes {
    ($($test:ident: $heading:literal,)*) => {
        const HEADINGS: &[&str] = &[$($heading),*];

        mod does_what_its_page_says {
            $(#[test] fn $test() { super::follow($heading, super::$test) })*
        }
    };
}

recipes! {
    skybox: "Add a skybox",
    timer: "Run code on a timer",
    pickup: "Collect a pickup with a trigger",
    health_bar: "Show a health bar",
    follow_camera: "Follow the player with a third person camera",
    split_screen: "Split the screen for two players",
    settings_menu: "Pause the game, with a settings menu",
    loading_screen: "Show a loading screen",
    autosave: "Autosave, and offer Continue",
}

#[test]
fn every_recipe_has_a_test_and_is_among_the_contents() {
    let page = read(checkout().join(RECIPES));
    let headings = Vec::from_iter(page.lines().filter_map(|line| line.strip_prefix("## ")));
    assert_eq!(headings, HEADINGS);
    let (contents, _) = page.split_once("\n## ").unwrap();
    assert!(!contents.contains("```lua"), "no test plays a script that is in no recipe");
    for heading in headings {
        let anchor = heading.to_lowercase().replace(',', "").replace(' ', "-");
        assert!(contents.contains(&format!("](#{anchor})")), "{heading}");
    }
}

fn follow(heading: &str, test: Test) {
    let project = Project::new();
    fs::remove_dir_all(project.path("game")).unwrap();
    project.tool("new game --lua").says(0, &[]);

    let page = read(checkout().join(RECIPES));
    let recipe = page.split("\n## ").find(|it| it.lines().next() == Some(heading)).unwrap();
    let mut scripts = Vec::new();
    for step in Vec::from_iter(recipe.split("```")).chunks_exact(2) {
        let (language, code) = step[1].split_once('\n').unwrap();
        let (prose, file) = step[0].strip_suffix("`:\n\n").unwrap().rsplit_once('`').unwrap();
        match prose.split_whitespace().last() {
            Some("Write") => project.write(file, code),
            Some("to") => add_to(&project, file, code),
            _ => panic!("neither \"Write\" nor \"Add to\" comes before {file}"),
        }
        scripts.extend((language == "lua").then_some(file));
    }

    let main_scene = read(project.path("game/Resources/main.nut"));
    let play = |project: &Project| {
        // An earlier run may have left saves, a profile, and more nuts in the scene.
        _ = fs::remove_dir_all(project.path("game/Saves"));
        project.write("Resources/main.nut", &main_scene);
        test(project);
    };
    play(&project);
    project.tool("check game").says(0, &["0 errors, 0 warnings"]);
    for script in scripts {
        assert_every_name_is_reached(&project, script, play);
    }
}

/// Adds keys to options.json, or a last child to a scene's root.
fn add_to(project: &Project, file: &str, addition: &str) {
    let text = read(project.path("game").join(file));
    if file == "options.json" {
        let parse = |text| serde_json::from_str::<Map<String, Value>>(text).unwrap();
        let options = Value::from_iter(parse(&text).into_iter().chain(parse(addition)));
        project.write(file, options.to_string());
    } else {
        // A scene may have comments, so it is edited as text.
        let (children, end) = text.rsplit_once(']').unwrap();
        project.write(file, format!("{children}, {addition}]{end}"));
    }
}

fn add_nut(project: &Project, nut: Value) {
    add_to(project, "Resources/main.nut", &nut.to_string());
}

fn app(project: &Project) -> App {
    let app = scurry_cli::add_plugins(App::new()).project(project.path("game"));
    app.option("Window Size", json!([160, 90])).strict()
}

fn start(project: &Project) -> Engine {
    app(project).build().unwrap()
}

fn play(engine: &mut Engine, frames: u32) {
    (0..frames).for_each(|_| engine.step().unwrap());
}

fn tap(engine: &mut Engine, keys: &[Key]) {
    for event in keys.iter().flat_map(|&key| [InputEvent::Press(key), InputEvent::Release(key)]) {
        engine.input(event);
        play(engine, 2);
    }
}

fn exists(engine: &Engine, path: &str) -> bool {
    engine.world().find(path).is_some()
}

fn position(engine: &Engine, path: &str) -> Vec3 {
    engine.world().find(path).unwrap().global_position()
}

/// The pixels of the window whose colour passes a test.
#[cfg(feature = "graphics")]
fn pixels(engine: &mut Engine, is_wanted: fn(&[u8]) -> bool) -> Vec<Vec2> {
    let image = engine.screenshot().unwrap();
    let wanted = (0..).zip(image.rgba.chunks(4)).filter(|(_, color)| is_wanted(color));
    wanted.map(|(at, _)| vec2((at % image.width) as f32, (at / image.width) as f32)).collect()
}

#[cfg(feature = "graphics")]
fn is_red(color: &[u8]) -> bool {
    color[0] > 150 && color[1] < 60 && color[2] < 60
}

fn skybox(project: &Project) {
    let header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n";
    project.write("Resources/sky.hdr", [&header[..], &[128, 0, 0, 128].repeat(8)].concat());
    let mut engine = start(project);
    play(&mut engine, 1);
    #[cfg(feature = "graphics")]
    assert_eq!(pixels(&mut engine, is_red).iter().filter(|at| at.y == 0.0).count(), 160);
}

fn timer(project: &Project) {
    let mut engine = start(project);
    play(&mut engine, 30);
    for text in ["3", "2", "1", "Go!", "Go!"] {
        assert_eq!(property(engine.world(), "/Scene/Start/Countdown", "text"), text);
        assert!(property(engine.world(), "/Scene/Start/Countdown", "left").as_f64() >= Some(0.0));
        play(&mut engine, 60);
    }
    assert!(!exists(&engine, "/Scene/Start/Countdown"));
}

fn pickup(project: &Project) {
    // A ball falls through the coin first, and a character then falls onto it.
    let ball = json!({"type": "sphere", "sphereRadius": 0.1});
    add_nut(
        project,
        json!({"type": "PhysicsNut", "name": "Ball", "position": [2, 2, 0], "collisionShape": ball}),
    );
    add_nut(project, json!({"type": "CharacterNut", "name": "Hero", "position": [2, 9, 0]}));
    let mut engine = start(project);
    play(&mut engine, 45);
    assert!(position(&engine, "/Scene/Ball").y < 0.5 && exists(&engine, "/Scene/Coin"));
    play(&mut engine, 45);
    assert!(!exists(&engine, "/Scene/Coin"));
    assert_eq!(property(engine.world(), "/Scene/Hud/Score", "text"), "Score: 5");
}

fn health_bar(project: &Project) {
    let attack = r#"return { update = function(_, cx)
        if cx.input:pressed("Space") then cx:find("../Enemy"):send("hit", 30) end
    end }"#;
    project.write("attack.lua", attack);
    add_nut(project, json!({"type": "Nut", "name": "Attacker", "script": "attack.lua"}));
    let mut engine = app(project).option("Window Size", json!([320, 180])).build().unwrap();
    for health in [70.0, 40.0, 10.0] {
        tap(&mut engine, &[Key::Space]);
        let value = property(engine.world(), "/Scene/Enemy/Tag/Health", "value");
        assert_eq!(value.as_f64(), Some(health));
    }
    tap(&mut engine, &[Key::Space]);
    assert!(!exists(&engine, "/Scene/Enemy"));

    #[cfg(feature = "graphics")]
    {
        let mut engine = app(project).option("Window Size", json!([320, 180])).build().unwrap();
        play(&mut engine, 3);
        let enemy = engine.world().pixel_of(position(&engine, "/Scene/Enemy")).unwrap();
        let bar = pixels(&mut engine, is_red);
        let offset = bar.iter().sum::<Vec2>() / bar.len() as f32 - enemy;
        assert!(bar.len() > 500 && offset.x.abs() < 5.0 && offset.y < -10.0, "{offset}");
    }
}

fn follow_camera(project: &Project) {
    // The wall's face is 2 m behind the player.
    let wall = json!({"type": "box", "boxHalfDimensions": [2, 4, 0.5]});
    add_nut(
        project,
        json!({
            "type": "PhysicsNut", "name": "Wall", "position": [0, 4, -2.5], "static": true,
            "collisionShape": wall,
        }),
    );
    let mut engine = start(project);
    let offset = |engine: &Engine| {
        let camera = engine.world().active_camera().unwrap();
        let offset = camera.global_position() - position(engine, "/Scene/Player") - Vec3::Y * 0.7;
        assert!((camera.global_rotation() * Vec3::NEG_Z).abs_diff_eq(offset.normalize(), 1e-3));
        offset
    };
    play(&mut engine, 20);
    assert!(engine.world().is_mouse_locked());
    assert!((offset(&engine).z + 1.75).abs() < 0.05, "{}", offset(&engine));

    // A quarter turn to the right swings the camera clear of the wall. W then walks along +X.
    engine.input(InputEvent::Mouse(vec2(524.0, 0.0)));
    play(&mut engine, 1);
    engine.input(InputEvent::Press(Key::W));
    play(&mut engine, 60);
    let (player, offset) = (position(&engine, "/Scene/Player"), offset(&engine));
    assert!(player.abs_diff_eq(vec3(5.0, 0.9, 0.0), 0.2), "{player}");
    assert!((offset.length() - 5.0).abs() < 0.01 && offset.x < -4.5, "{offset}");
}

fn split_screen(project: &Project) {
    let mut engine = start(project);
    engine.input(InputEvent::PadAxis(0, PadAxis::LeftX, -1.0));
    engine.input(InputEvent::PadAxis(1, PadAxis::LeftY, 1.0));
    play(&mut engine, 30);
    for (path, expected) in
        [("/Scene/Red", vec3(-5.5, 0.9, 0.0)), ("/Scene/Blue", vec3(3.0, 0.9, 2.5))]
    {
        let position = position(&engine, path);
        assert!(position.abs_diff_eq(expected, 0.2), "{path}: {position}");
    }
    assert_eq!(engine.world().active_camera().unwrap().parent().unwrap().name(), "Red");

    #[cfg(feature = "graphics")]
    {
        let is_blue = |color: &[u8]| color[0] < 90 && color[1] < 90 && color[2] > 200;
        for (is_player, middle) in [(is_red as fn(&[u8]) -> bool, 40.0), (is_blue, 120.0)] {
            let player = pixels(&mut engine, is_player);
            assert!(player.len() > 100 && player.iter().all(|at| (at.x - middle).abs() < 10.0));
        }
    }
}

fn settings_menu(project: &Project) {
    let is_open = |engine: &Engine| {
        let is_paused = engine.world().time().is_paused();
        assert_eq!(property(engine.world(), "/Scene/Settings", "visible"), is_paused);
        is_paused
    };
    let mut engine = start(project);
    play(&mut engine, 2);
    assert!(!is_open(&engine));
    tap(&mut engine, &[Key::Escape]);
    assert!(is_open(&engine));
    tap(&mut engine, &[Key::Left]);
    (0..3).for_each(|_| tap(&mut engine, &[Key::Down, Key::Enter]));
    tap(&mut engine, &[Key::J, Key::Escape]);
    assert!(!is_open(&engine));
    drop(engine);

    let mut engine = start(project);
    play(&mut engine, 2);
    engine.input(InputEvent::Press(Key::J));
    play(&mut engine, 1);
    let world = engine.world();
    let volume = world.setting("Audio", "volume").unwrap().as_f64().unwrap();
    assert!((volume - 0.9).abs() < 1e-3, "{volume}");
    assert!(world.window().fullscreen && world.input().is_down("jump"));
    assert_eq!(world.profile("invert"), Some(true));
}

fn loading_screen(project: &Project) {
    let rocks = vec![json!({"type": "WorldNut", "name": "Rock"}); 500];
    let level = json!({"type": "Nut", "name": "Level", "children": rocks});
    project.write("Resources/level.nut", level.to_string());
    // The level takes several frames to attach.
    let mut engine = app(project).option("Attach Budget", 100).build().unwrap();
    let mut shown = Vec::new();
    for _ in 0..60 {
        play(&mut engine, 1);
        assert_ne!(exists(&engine, "/Loading"), exists(&engine, "/Level"));
        if exists(&engine, "/Loading") {
            shown.extend(property(engine.world(), "/Loading/Progress", "value").as_f64());
        }
    }
    assert_eq!(engine.world().root().children().count(), 1);
    assert!(exists(&engine, "/Level"));
    assert!(shown.is_sorted() && shown[0] < 1.0 && shown.last() == Some(&1.0), "{shown:?}");
}

fn autosave(project: &Project) {
    let title = |can_continue: bool| {
        let mut engine = start(project);
        play(&mut engine, 3);
        assert_eq!(property(engine.world(), "/Title/Continue", "enabled"), can_continue);
        // This presses the first button that is enabled.
        tap(&mut engine, &[Key::Enter]);
        engine
    };
    let mut engine = title(false);
    play(&mut engine, 630);
    drop(engine);

    let engine = title(true);
    let seconds = engine.world().time().elapsed();
    assert!(engine.world().state() == "play" && (9.9..10.2).contains(&seconds), "{seconds}");
    drop(engine);

    let save = project.path("game/Saves/auto.nut");
    fs::write(&save, &read(save.clone())[..100]).unwrap();
    let mut engine =
        scurry_cli::add_plugins(App::new()).project(project.path("game")).build().unwrap();
    play(&mut engine, 3);
    tap(&mut engine, &[Key::Enter]);
    let notice = property(engine.world(), "/Title/Notice", "text");
    assert_eq!(notice, "The saved game could not be loaded.");
}
