//! The game in a real window.

use crate::display::Desktop;
use crate::project::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt};

const PLAYER: &str = "Scene/Main Player";
const RED: [u8; 3] = [255, 0, 0];

/// The recorded frames, without the header and the end mark.
fn frames(project: &Project) -> Vec<Value> {
    project.recording("run.rec").into_iter().filter(|line| line.get("nanos").is_some()).collect()
}

#[test]
fn a_window_has_its_name_and_size_and_shows_the_scene_no_faster_than_target_fps() {
    let project = Project::new(red_cube());
    let mut desktop = Desktop::open(&project, "--set Target_FPS=20");
    assert_eq!(desktop.xdotool("getwindowname WINDOW"), "Test\n");
    assert!(desktop.xdotool("getwindowgeometry WINDOW").contains("64x48"));
    desktop.until("a picture", |d| [d.pixel(32, 24), d.pixel(2, 2)] == [RED, SKY]);
    desktop.play_frames(10);
    desktop.close().ok();
    let nanos = Vec::from_iter(frames(&project).iter().map(|f| f["nanos"].as_u64().unwrap()));
    assert!(nanos.iter().sum::<u64>() > (nanos.len() as u64 - 1) * 50_000_000, "{nanos:?}");
}

#[test]
fn keys_buttons_and_the_mouse_reach_the_game() {
    let project = Project::new([]);
    let mut desktop = Desktop::open(&project, "");
    desktop.focus();
    desktop.xdotool("keydown w");
    desktop.until_recorded(r#"{"press":"W"}"#);
    desktop.play_frames(10);
    desktop.xdotool("keyup w key q");
    desktop.until("the mouse to be locked", Desktop::holds_pointer);
    desktop.xdotool("mousemove_relative -- -10 0 mousemove_relative -- -10 0 click 4 click 1");
    desktop.until_recorded(r#"{"release":"MouseLeft"}"#);
    desktop.xdotool("key e");
    desktop.until("the mouse to be free", |desktop| !desktop.holds_pointer());
    desktop.xdotool("key Escape");
    desktop.wait().ok();

    let tree = project.json("dump.nut");
    assert!(vector(&tree, PLAYER, "position")[2] > 0.4);
    assert_near(vector(&tree, PLAYER, "eulerAngles"), [0.0, 0.05, 0.0], 1e-3);
    assert!(project.read("run.rec").contains(r#"{"wheel":1.0}"#));
}

#[test]
fn text_repeats_and_the_cursor_reach_the_game_and_a_shortcut_types_nothing() {
    let project = Project::new([]);
    let mut desktop = Desktop::open(&project, "");
    desktop.focus();
    desktop.xdotool("key shift+h i ctrl+c Return 1 keydown Left");
    desktop.until_recorded(r#"{"repeat":"Left"}"#);
    desktop.xdotool("keyup Left click 6 mousemove 30 10 mousemove 200 200");
    for event in ["focusGained", r#"{"sideWheel":1.0}"#, r#"{"cursor":[30.0,10.0]}"#] {
        desktop.until_recorded(event);
    }
    desktop.until_recorded("cursorLeft");
    desktop.close().ok();
    let frames = frames(&project);
    let events = frames.iter().filter_map(|frame| frame["input"].as_array()).flatten();
    assert_eq!(String::from_iter(events.filter_map(|event| event["text"].as_str())), "Hi1");
}

#[test]
fn on_a_dense_display_high_dpi_gives_the_window_more_pixels() {
    let project = Project::new(red_cube());
    for (high_dpi, size, centre) in [(false, "64x48", [32, 24]), (true, "128x96", [64, 48])] {
        let flags = format!("--set High_DPI={high_dpi} --set VSync=true --audio-out heard.wav");
        let mut desktop = Desktop::open_with(&project, &flags, &[("WINIT_X11_SCALE_FACTOR", "2")]);
        assert!(desktop.xdotool("getwindowgeometry WINDOW").contains(size));
        desktop.until("a picture", |desktop| desktop.pixel(centre[0], centre[1]) == RED);
        desktop.until_recorded(r#"{"scale":2.0}"#);
        desktop.close().ok();
        std::fs::remove_file(project.path("run.rec")).unwrap();
    }
}

#[test]
fn with_no_gamepad_service_there_is_one_warning_and_the_game_runs() {
    // Without udev, gilrs watches this folder, and so has a service wherever it exists.
    let has_service = std::path::Path::new("/dev/input").is_dir();
    let project = Project::new([]);
    let variables = [("GILRS_DISABLE_UDEV", "1")];
    let mut desktop = Desktop::open_with(&project, "--audio-out heard.wav", &variables);
    desktop.play_frames(5);
    match desktop.close() {
        ended if has_service => drop(ended.ok()),
        ended => ended.says(0, &["warn: ", "gamepads cannot be used"]),
    }
}

#[test]
fn with_no_sound_device_there_is_one_warning_and_the_game_runs() {
    let project = Project::new([]);
    let mut desktop = Desktop::open_with(&project, "", &[("ALSA_CONFIG_PATH", "/dev/null")]);
    desktop.play_frames(5);
    desktop.close().says(0, &["warn: ", "no sound device"]);
}

#[test]
fn the_whole_game_is_played_with_mouse_and_keys() {
    let project = Project::own();
    let mut desktop = Desktop::open(&project, "--set Window_Size=[256,144]");
    let press = |desktop: &mut Desktop, key: &str, name| {
        let releases = || project.read("run.rec").matches(&format!(r#"release":"{name}""#)).count();
        let before = releases();
        desktop.xdotool(key);
        desktop.until(name, |_| releases() > before);
        desktop.play_frames(3);
    };
    desktop.focus();
    // This is on "Play".
    desktop.xdotool("mousemove --window WINDOW 44 65");
    desktop.play_frames(3);
    press(&mut desktop, "click 1", "MouseLeft");
    desktop.until("the game to take the mouse", Desktop::holds_pointer);
    desktop.until(
        "the health bar",
        |d| matches!(d.pixel(30, 8), [r, g, b] if r > 240 && g > 150 && b < 90),
    );
    desktop.xdotool("keydown w");
    desktop.until_recorded(r#"{"press":"W"}"#);
    desktop.play_frames(20);
    press(&mut desktop, "keyup w click 1", "MouseLeft");
    press(&mut desktop, "key Escape", "Escape");
    desktop.until("the menu to free the mouse", |desktop| !desktop.holds_pointer());
    let paused = frames(&project).len();
    for key in ["Up", "Enter", "Down", "Down"] {
        press(&mut desktop, &format!("key {}", key.replace("Enter", "Return")), key);
    }
    desktop.xdotool("key Return");
    desktop.wait().ok();
    assert_eq!(project.json("dump.nut")["children"][0]["name"], "Menu");
    assert!(project.loudest("heard.wav") > 0.1);

    project.run(&format!("--strict --replay run.rec --frames {paused} --dump then.nut")).ok();
    let then = project.json("then.nut");
    assert_eq!(find(&then, "Scene/Pause Menu").unwrap()["visible"], true);
    assert!(vector(&then, PLAYER, "position")[2] > -20.0);
}

#[test]
fn the_whole_game_is_played_with_a_pad() {
    let project = Project::own();
    let axis = |frame, axis, value| json!([{"frame": frame, "axis": axis, "value": value}]);
    let menus = "PadStart PadUp PadSouth PadDown PadDown PadSouth".split(' ');
    let menus = menus.zip(0..).map(|(button, turn)| tap(45 + turn * 5, button));
    let play = [
        tap(3, "PadSouth"),
        axis(8, "PadLeftY", 1),
        axis(40, "PadLeftY", 0),
        axis(43, "PadRightTrigger", 1),
    ];
    project.script(play.into_iter().chain(menus));
    // Plain light is much quicker on a software driver.
    let plain = r#"--set Render_Passes=["shadows","forward"] --set Sky=null"#;
    let flags = format!("{plain} --set Window_Size=[256,144] --input input.json");
    Desktop::open(&project, &flags).wait().ok();

    project.run("--strict --replay run.rec --frames 50 --dump then.nut").ok();
    let then = project.json("then.nut");
    assert!(vector(&then, PLAYER, "position")[2] > -19.0);
    assert_eq!(find(&then, "Scene/Pause Menu").unwrap()["visible"], true);
    assert!(find(&project.json("dump.nut"), "Menu/Main Menu").is_some());
}

#[test]
fn losing_the_focus_releases_held_keys_and_the_mouse() {
    let project = Project::new([]);
    let mut desktop = Desktop::open(&project, "");
    desktop.focus();
    desktop.xdotool("key q keydown w");
    desktop.until_recorded(r#"{"press":"W"}"#);
    desktop.until("the mouse to be locked", Desktop::holds_pointer);
    desktop.play_frames(5);
    let losses = || project.read("run.rec").matches("focusLost").count();
    let before = losses();
    desktop.take_focus();
    desktop.until("the game to hear of it", |_| losses() > before);
    desktop.until("the mouse to be free", |desktop| !desktop.holds_pointer());
    desktop.xdotool("keyup w");
    desktop.focus();
    desktop.until("the mouse to be locked again", Desktop::holds_pointer);
    desktop.play_frames(20);
    desktop.close().ok();

    let lost = frames(&project).iter().rposition(|f| f.to_string().contains("focusLost")).unwrap();
    project.run(&format!("--replay run.rec --frames {} --dump then.nut", lost + 1)).ok();
    let [then, now] =
        ["then.nut", "dump.nut"].map(|file| vector(&project.json(file), PLAYER, "position"));
    assert!(then[2] > 0.1, "the player never walked");
    assert_near(now, then, 0.15);
}

#[test]
fn a_refused_mouse_grab_is_tried_again_with_one_warning() {
    let project = Project::new([]);
    let mut desktop = Desktop::open(&project, "");
    desktop.focus();
    assert!(desktop.grab_pointer());
    desktop.xdotool("key q");
    desktop.until_recorded(r#"{"release":"Q"}"#);
    desktop.game().until_logged("mouse cannot be locked");
    desktop.play_frames(20);
    assert!(!desktop.holds_pointer());
    desktop.release_pointer();
    desktop.until("the mouse to be locked", Desktop::holds_pointer);
    desktop.close().says(0, &["warn: ", "mouse cannot be locked"]);
}

#[test]
fn drawing_resumes_after_rapid_resizes_and_after_being_hidden() {
    let project = Project::new(red_cube());
    let mut desktop = Desktop::open(&project, "");
    let resize = |desktop: &Desktop, width, height| {
        let size = ConfigureWindowAux::new().width(width).height(height);
        desktop.x.configure_window(desktop.window, &size).unwrap().check().unwrap();
    };
    for step in 0..200 {
        resize(&desktop, 1 + step * 37 % 300, 1 + step * 53 % 200);
        if step % 20 == 0 {
            desktop.play_frames(1);
        }
    }
    resize(&desktop, 1, 1);
    desktop.xdotool("windowunmap --sync WINDOW");
    desktop.play_frames(5);
    resize(&desktop, 240, 160);
    desktop.xdotool("windowmap --sync WINDOW");
    desktop.until("a picture at the new size", |desktop| {
        [desktop.pixel(120, 80), desktop.pixel(238, 158)] == [RED, SKY]
    });
    desktop.close().ok();
}

#[test]
fn a_run_in_a_window_with_a_real_load_replays_headless_at_any_worker_count() {
    let crates = (0..60).map(|at| {
        let place = [(at % 5) as f32 - 2.0, 0.5 + (at / 5) as f32, 4.0];
        body("PhysicsNut", "Crate", place, [0.45; 3])
    });
    let project = Project::new(crates.chain([airlock("level.nut")]));
    project.write("level.nut", level(10_000));
    // At this rate, frames hold no step, one or several.
    let mut desktop = Desktop::open(&project, "--workers 2 --set Target_FPS=90");
    desktop.focus();
    desktop.xdotool("key q keydown w click 1 mousemove_relative 9 3");
    desktop.until_recorded(r#"{"done":0}"#);
    desktop.game().signal("STOP");
    desktop.xdotool("key space click 1 sleep 0.1");
    desktop.game().signal("CONT");
    desktop.play_frames(40);
    desktop.close().ok();

    let original = project.json("report.json");
    assert!(original["nuts"].as_u64().unwrap() > 10_000);
    let lengths = BTreeSet::from_iter(frames(&project).iter().map(|f| f["nanos"].as_u64()));
    assert!(lengths.len() > 10 && lengths.last().unwrap() > &Some(50_000_000), "{lengths:?}");
    for workers in [1, 3, 8] {
        let replayed = project.report(&format!("--replay run.rec --workers {workers}"));
        assert_eq!(replayed["frames"], original["frames"]);
        assert_eq!(replayed["world_hash"], original["world_hash"]);
    }
}

#[test]
fn only_a_window_with_no_gpu_gets_smaller_shadow_maps_by_default() {
    let sun = json!({
        "type": "LightNut", "name": "Sun", "lightType": "directional", "castShadows": true,
        "yawPitchRoll": [1, -0.5, 0],
    });
    let block = |name, position, scale| json!({"type": "MeshNut", "name": name, "mesh": "builtin:cube", "position": position, "scale": scale});
    let project = Project::bare([
        sun,
        block("Floor", [0, -2, 9], [20, 1, 20]),
        block("Post", [-2, 0, 6], [1, 3, 1]),
    ]);
    let flags = |shadows: &str| {
        let plain = r#"--set Render_Preset="auto" --set Render_Passes=["shadows","forward"]"#;
        format!("{plain} --set Shadows={shadows}")
    };
    let shown = |shadows| {
        let flags = flags(shadows) + " --audio-out heard.wav --screenshot shot.png";
        let software = [("VK_LOADER_DRIVERS_SELECT", "*lvp*")];
        let mut desktop = Desktop::open_with(&project, &flags, &software);
        desktop.until("a picture", |d| d.pixel(2, 2) == SKY);
        desktop.play_frames(3);
        let window = Vec::from_iter((0..64 * 24).map(|at| desktop.pixel(at % 64, 24 + at / 64)));
        desktop.close().ok();
        (window, project.picture("shot.png").pixels)
    };
    let [usual, coarse, fine] =
        ["{}", r#"{"resolution":512}"#, r#"{"resolution":1024}"#].map(shown);
    assert!(usual.0 == coarse.0 && usual.0 != fine.0, "the window");
    assert!(usual.1 == fine.1 && usual.1 != coarse.1, "a screenshot keeps full quality");
}
