//! The same executable, with services and plugins from dynamic libraries.

use crate::display::Desktop;
use crate::project::*;
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

const PLAYER: &str = "Scene/Main Player";
const ODD: &str = "tests/game/odd_module.c";

/// A module that Cargo has built beside this test.
fn built(name: &str) -> Value {
    json!(std::env::current_exe().unwrap().with_file_name(format!("scurry_{name}")))
}

/// Compiles a C file to the project's libodd.so.
fn compile(project: &Project, source: &str, flags: &str) {
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-I", "../modules/sdk/include", source, "-lm"])
        .args(flags.split_whitespace());
    Running::new(cc.arg("-o").arg(project.path("libodd.so")).current_dir(OWN)).wait().ok();
}

fn add_pop(project: &Project) {
    let sound = Path::new(OWN).join("Resources/sounds/pop.wav");
    std::fs::copy(sound, project.path("pop.wav")).unwrap();
}

fn choose(project: &Project, more: Value) {
    project.write("options.json", format!("{:#}", with(options(), more)));
}

fn shooting_range() -> Project {
    let project = Project::new([body("Enemy", "Enemy", [0.0, 1.0, 12.0], [0.5, 1.0, 0.5])]);
    let walk = json!([{"frame": 40, "press": "W"}, {"frame": 100, "release": "W"}]);
    project.script([tap(20, "MouseLeft"), walk, tap(110, "Space")]);
    project
}

#[test]
fn the_simple_physics_plays_the_game() {
    let project = shooting_range();
    choose(&project, json!({"Modules": {"Physics": built("simple_physics")}}));
    let tree = project.after(105);
    assert_near(vector(&tree, PLAYER, "position"), [0.0, 1.0, 3.8], 0.4);
    assert_eq!((count(&tree, "Enemy"), count(&tree, "Bullet")), (0, 0));
    assert!(vector(&project.after(140), PLAYER, "position")[1] > 3.0);
}

#[test]
fn the_collider_view_draws_bodies_and_leaves_the_hash_as_it_was() {
    let project = shooting_range();
    let flags = "--input input.json --frames 15 --screenshot shot.png --set Window_Size=[160,120] --set Headless_Drawing=true";
    let plain = project.report(flags);
    choose(&project, json!({"Modules": {"Graphics": built("collider_view")}}));
    let swapped = project.report(flags);
    assert_eq!(swapped["world_hash"], plain["world_hash"]);
    assert_eq!(swapped["renderer"], "scurry-collider-view");

    // The enemy's near face is 1 m by 2 m, 11.5 m ahead of the eye, and it stands on the floor.
    let picture = project.picture("shot.png");
    let scale = 60.0 / 35f32.to_radians().tan() / 11.5;
    let has = |color, x, y| {
        let (x, y) = ((80.0 + x * scale) as u32, (60.0 - y * scale) as u32);
        (x - 1..=x + 1).any(|x| (y - 1..=y + 1).any(|y| picture.at(x, y) == color))
    };
    let (green, red) = ([51, 255, 102], [255, 0, 0]);
    assert!(
        has(green, -0.5, 0.0)
            && has(green, 0.5, 0.0)
            && has(green, 0.0, 1.0)
            && has(red, 0.0, -1.0)
    );
    // The physics service has found what lies in the middle of the picture.
    assert!((79..=80).any(|x| (59..=60).any(|y| picture.at(x, y) == [255; 3])));
    assert!(!has(green, 0.0, 0.0) && !has(green, 2.0, 0.0));
}

#[test]
fn the_collider_view_draws_to_a_window() {
    let project = shooting_range();
    choose(&project, json!({"Modules": {"Graphics": built("collider_view")}}));
    let mut desktop = Desktop::open(&project, "");
    desktop.until("a picture", |d| {
        (28..36).any(|x| d.pixel(x, 24)[1] > 100) && d.pixel(32, 8) == [13, 13, 20]
    });
    desktop.close().ok();
}

#[test]
fn a_graphics_module_is_given_meshes_materials_objects_and_lights() {
    let project = Project::new(red_cube());
    compile(&project, ODD, "");
    choose(&project, json!({"Modules": {"Graphics": "odd"}}));
    let log = project.run("--strict --frames 2 --set Headless_Drawing=true").ok().stderr;
    let line = "odd: 64 wide, 1 object of 24 corners and 36 of 36 indices, red 1 at z 3, 1 light";
    assert_eq!(log.matches(line).count(), 2, "{log}");
    project.run("--frames 1 --screenshot shot.png").says(4, &["odd", "0 bytes for 64 x 48"]);
}

#[test]
fn a_window_module_plays_the_game_with_no_display_and_its_recording_replays_without_it() {
    let project = Project::new([]);
    let cues = json!([
        {"frame": 1, "press": "Q"}, {"frame": 3, "mouse": [-40, 0]}, {"frame": 4, "press": "W"},
        {"frame": 30, "close": true},
    ]);
    choose(
        &project,
        json!({"Modules": {"Window": {"path": built("scripted_window"), "settings": cues}}}),
    );
    let mut command = project
        .command("--project . --strict --dump dump.nut --record run.rec --audio-out heard.wav");
    let log = Running::new(&mut command).wait().ok().stderr;
    assert!(
        log.contains("\"Test\" opens at 64 x 48") && log.contains("the mouse is locked"),
        "{log}"
    );
    let tree = project.json("dump.nut");
    assert!(vector(&tree, PLAYER, "position")[2] > 1.0);
    assert_near(vector(&tree, PLAYER, "eulerAngles"), [0.0, 0.1, 0.0], 1e-3);
    project.run("--strict --replay run.rec").ok();
}

#[test]
fn an_audio_module_plays_what_the_built_in_mixer_does() {
    let project = Project::own();
    project.script([tap(2, "Enter"), tap(20, "MouseLeft")]);
    let flags = "--input input.json --frames 30 --set Audio.music=0 --set Audio.interface=0";
    let hash = project.report(&format!("{flags} --audio-out kira.wav"))["world_hash"].clone();
    let module = json!({"path": built("file_audio"), "settings": {"file": "module.wav"}});
    project.write(
        "options.json",
        with(project.json("options.json"), json!({"Modules": {"Audio": module}})),
    );
    assert_eq!(project.report(flags)["world_hash"], hash);

    let [kira, module] = ["kira.wav", "module.wav"].map(|file| project.loudest(file));
    assert!(kira > 0.1 && (module / kira - 1.0).abs() < 0.2, "{kira} and {module}");
    // Half a second, in 16-bit stereo at 48 kHz.
    assert_eq!(std::fs::metadata(project.path("module.wav")).unwrap().len(), 44 + 96_000);
}

#[test]
fn neither_a_recording_nor_a_check_loads_a_library() {
    let project = Project::new([]);
    compile(&project, "../modules/c_plugin/beacons.c", "");
    project.run("--frames 2 --record run.rec").ok();
    let named = r#""options":{"plugins":["odd"],"Modules":{"Physics":"odd"},"#;
    project.write("run.rec", project.read("run.rec").replacen(r#""options":{"#, named, 1));
    assert!(!project.run("--strict --replay run.rec").ok().stderr.contains("goodbye"));

    // The loader of GNU's C library says what it opens.
    choose(&project, json!({"Plugins": ["odd"], "Modules": {"Physics": "odd"}}));
    let opens = |flags| {
        let mut command = project.command(&format!("--project . {flags}"));
        Running::new(command.env("LD_DEBUG", "files")).wait().stderr.contains("libodd.so [0]")
    };
    assert!(opens("--headless --frames 1") && !opens("--check"));
}

#[test]
fn a_plugin_in_c_has_a_type_and_a_setting_and_hears_of_components() {
    let lamp = json!({"type": "LightNut", "name": "Lamp"});
    let doomed =
        with(body("Enemy", "Enemy", [50.0, -29.9, 0.0], [0.5; 3]), json!({"children": [lamp]}));
    let project = Project::new([json!({"type": "Beacon", "name": "Buoy", "period": 4}), doomed]);
    compile(&project, "../modules/c_plugin/beacons.c", "-std=c11 -Wall -Wextra -Wpedantic -Werror");
    choose(&project, json!({"Plugins": ["./libodd.so"], "Beacons": {"brightest": 8}}));
    let log = project.run("--strict --frames 60 --dump dump.nut").ok().stderr;
    let said = Vec::from_iter(log.lines().filter_map(|line| line.strip_prefix("info: odd: ")));
    assert_eq!(
        said,
        [
            "/Scene/Buoy has a LightNut",
            "/Scene/Enemy/Lamp has a LightNut",
            "a light is gone",
            "goodbye"
        ]
    );
    let intensity =
        find(&project.json("dump.nut"), "Scene/Buoy").unwrap()["intensity"].as_f64().unwrap();
    assert!((intensity - 4.0).abs() < 0.1, "{intensity}");

    project.run("--frames 1 --set Beacons.brightest=dim").says(30, &["Beacons.brightest"]);
    project.write("main.nut", json!({"type": "Beacon", "name": "Buoy", "period": 0}));
    project.run("--frames 9").says(0, &["libodd.so", "period must be above 0"]);
}

#[test]
fn the_header_is_also_cpp() {
    let mut compiler = Command::new("c++");
    compiler.args(
        "-x c++ -std=c++11 -Wall -Wextra -Werror -fsyntax-only include/scurry_module.h".split(' '),
    );
    Running::new(compiler.current_dir(Path::new(OWN).join("../modules/sdk"))).wait().ok();
}

#[test]
fn a_library_that_cannot_be_used_gives_way_to_the_built_in_service() {
    let project = Project::new([]);
    let hash = project.report("--frames 20")["world_hash"].clone();
    let refused = |choice, causes: &[&str]| {
        choose(&project, choice);
        project.run("--frames 20 --report report.json").says(0, causes);
        assert_eq!(project.json("report.json")["world_hash"], hash);
        project.run("--frames 20 --strict").says(40, causes);
    };
    for service in ["Graphics", "Physics", "Window", "Audio"] {
        refused(json!({"Modules": {service: "gone"}}), &["gone", "No such file"]);
    }
    refused(json!({"Plugins": ["main.nut"]}), &["main.nut", "no library"]);
    let wrong = json!({"Modules": {"Physics": built("scripted_window")}});
    refused(wrong, &["holds a window module, and not a physics module"]);
    for (flags, cause) in
        [("-DNO_ENTRY", "no function `scurry_module`"), ("-DVERSION=7", "version 7")]
    {
        compile(&project, ODD, flags);
        refused(json!({"Modules": {"Graphics": "odd"}}), &["odd", cause]);
    }
    compile(&project, ODD, "-DBLIND");
    refused(
        json!({"Modules": {"Graphics": "odd"}, "Headless Drawing": true}),
        &["odd", "no screen"],
    );

    choose(&project, json!({"Modules": {"Physics": {"file": "odd"}}}));
    project.run("--frames 1").says(30, &["options.json", "a library's path"]);
}

#[test]
fn physics_that_fails_in_play_is_replaced() {
    for (flag, cause) in [("-DPHYSICS=1", "out of steam"), ("-DPHYSICS=2", "not finite")] {
        let project = Project::new([body("PhysicsNut", "Crate", [5.0, 3.0, 0.0], [0.5; 3])]);
        compile(&project, ODD, flag);
        choose(&project, json!({"Modules": {"Physics": "odd"}}));
        project.run("--frames 240 --dump dump.nut").says(0, &["odd", cause]);
        assert_near(
            vector(&project.json("dump.nut"), "Scene/Crate", "position"),
            [5.0, 0.5, 0.0],
            0.05,
        );
    }
}

#[test]
fn a_module_reaches_the_window_the_input_the_physics_the_picture_and_the_sound() {
    let project = Project::new([body("PhysicsNut", "Wall", [50.0, 0.0, 10.0], [1.0, 90.0, 1.0])]);
    compile(&project, "tests/game/social_module.c", "");
    add_pop(&project);
    let cues = json!([{"frame": 10, "sound": "pop.wav"}, {"frame": 30, "close": true}]);
    let window = json!({"path": built("scripted_window"), "settings": cues});
    choose(&project, json!({"Plugins": ["odd"], "Modules": {"Window": window}}));
    let flags = "--project . --strict --dump dump.nut --record run.rec --audio-out heard.wav";
    let log = Running::new(&mut project.command(flags)).wait().ok().stderr;
    assert!(log.contains("the title is \"64 wide, a wall 9 m away\""), "{log}");
    assert!(vector(&project.json("dump.nut"), PLAYER, "position")[2] > 1.0);
    assert!(project.loudest("heard.wav") > 0.1);

    project.run("--strict --replay run.rec --screenshot shot.png").ok();
    let picture = project.picture("shot.png");
    assert!((0..48).any(|y| picture.at(32, y) == [255, 0, 255]));
}

#[test]
fn a_frame_that_is_played_again_neither_loses_nor_repeats_a_plugins_requests() {
    let project = Project::new([]);
    compile(&project, "tests/game/social_module.c", "-DSOUND");
    add_pop(&project);
    choose(&project, json!({"Plugins": ["odd"]}));
    let outputs = |flags: &str| {
        project.run(&format!("--frames 12 --audio-out heard.wav --record run.rec {flags}")).ok();
        ["heard.wav", "run.rec"].map(|file| std::fs::read(project.path(file)).unwrap())
    };
    let plain = outputs("");
    assert!(project.loudest("heard.wav") > 0.1);
    assert!(outputs("--verify-rollback 3") == plain);
}
