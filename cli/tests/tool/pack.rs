//! `scurry pack`, and games that run from one.

use crate::project::Project;
use scurry::prelude::*;
use std::fs;

/// Packs the project as `shipped/game.pack`, and removes the sources.
fn ship(project: &Project) {
    fs::create_dir(project.path("shipped")).unwrap();
    project.tool("pack game --out shipped/game.pack").says(0, &["wrote shipped/game.pack"]);
    fs::remove_dir_all(project.path("game")).unwrap();
}

#[test]
fn a_game_plays_the_same_from_its_pack_with_the_sources_gone() {
    let project = Project::new();
    let before = project.play("game");
    ship(&project);
    assert_eq!(project.play("shipped"), before);
    assert_eq!(project.play("shipped/game.pack"), before);
    project
        .tool("inspect shipped/game.pack")
        .says(0, &["./Resources/quad.obj\n", "./options.json"]);
}

#[test]
fn a_path_that_leads_out_of_a_prefab_is_no_error_but_an_error_fails_a_strict_pack() {
    let project = Project::new();
    let pack = |body: &str| {
        let joint = format!(r#"{{"type": "JointNut", "name": "Rope", "bodyA": "{body}"}}"#);
        project.write("Resources/rope.nut", &joint);
        project.tool("run game --strict --pack out.pack")
    };
    let packed = pack("/Scene/Ball").says(0, &["wrote"]);
    assert!(!packed.stderr.contains("leads to no nut"), "{packed:#?}");
    pack("Knot").says(29, &["rope.nut", "leads to no nut"]);
}

#[test]
fn a_damaged_pack_is_refused() {
    let project = Project::new();
    ship(&project);
    let mut bytes = fs::read(project.path("shipped/game.pack")).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(project.path("shipped/game.pack"), bytes).unwrap();
    project.tool("run shipped --headless --frames 1").says(27, &["game.pack", "damaged"]);
}

#[test]
fn a_project_that_cannot_load_is_not_packed_and_the_older_pack_stays() {
    let project = Project::new();
    project.tool("pack game").says(0, &["game/game.pack", "6 files"]);
    let older = fs::read(project.path("game/game.pack")).unwrap();
    project.tool("pack game --out game/options.json").says(34, &[".pack"]);
    project.edit("Resources/ball.nut", "\"name\"", "name");
    project.tool("pack game").says(27, &["ball.nut:3"]);
    assert_eq!(fs::read(project.path("game/game.pack")).unwrap(), older);
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_in_the_middle_of_a_write_leaves_the_older_file_whole() {
    let project = Project::new();
    for (line, file) in
        [("pack game", "game/game.pack"), ("run game --headless --frames 1 --dump d.nut", "d.nut")]
    {
        project.tool(line).says(0, &[]);
        let older = fs::read(project.path(file)).unwrap();
        // Past this size a write kills the process, or fails if that signal is ignored.
        for (prelude, code) in [("trap '' XFSZ;", Some(34)), ("", None)] {
            let script = format!("{prelude} ulimit -c 0; ulimit -f 1; exec \"$0\" {line}");
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_scurry")]).current_dir(project.path(""));
            assert_eq!(shell.output().unwrap().status.code(), code, "{script}");
            assert!(fs::read(project.path(file)).unwrap() == older, "{script}");
        }
    }
}

#[test]
fn sounds_and_widgets_play_from_a_project_and_from_its_pack() {
    let project = Project::new();
    project.write("buzz.wav", include_bytes!("../../../game/Resources/sounds/hum.wav"));
    let scene = r#"{"type": "Nut", "name": "S", "children": [
        {"type": "SoundNut", "name": "Buzz", "sound": "buzz.wav", "autoplay": true, "spatial": false},
        {"type": "PanelNut", "name": "Hud", "children": [{"type": "LabelNut", "name": "L", "text": "Hi"}]}]}"#;
    project.write("Resources/main.nut", scene);
    let heard = |dir| {
        project
            .tool(&format!("run {dir} --headless --strict --frames 5 --audio-out out.wav"))
            .says(0, &[]);
        fs::read(project.path("out.wav")).unwrap()
    };
    let before = heard("game");
    assert!(before[100..].iter().filter(|byte| **byte != 0).count() > 4000);
    ship(&project);
    assert!(heard("shipped") == before);
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Label {
    /// Its own, since it has no transform.
    position: [u8; 3],
    about: NutId,
}

impl Nut for Label {
    type Base = PlainNut;
}

#[test]
fn nuts_that_share_a_template_stay_apart_whatever_their_type() {
    let project = Project::new();
    let pair = r#"{"type": "Nut", "name": "Pair", "children": [
        {"type": "Label", "name": "L", "position": [1, 2, 3], "about": "../M"},
        {"type": "MeshNut", "name": "M", "material": {"opacity": 0.5}, "mood": 1}, {"prefab": "Resources/ball.nut"}]}"#;
    project.write(
        "Resources/main.nut",
        format!(r#"{{"type": "Nut", "name": "S", "children": [{pair}, {pair}]}}"#),
    );
    let build =
        |dir| App::new().register::<Label>("Label").project(project.path(dir)).build().unwrap();
    let before = build("game").world().scene_text(NutId::ROOT);
    ship(&project);
    assert_eq!(build("shipped").world().scene_text(NutId::ROOT), before);
}

#[cfg(feature = "graphics")]
#[test]
fn compressed_textures_draw_as_their_sources_do() {
    let project = Project::new();
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, 16, 16);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<u8> =
        (0..256).flat_map(|at| if at % 16 < 8 { [200, 90, 230] } else { [60, 160, 230] }).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    for name in ["color.png", "normal.png"] {
        project.write(name, &image);
    }
    project.write("skin.mat", r#"{"texture": "color.png", "normalMap": "normal.png"}"#);
    project.edit(
        "Resources/main.nut",
        "\"name\": \"A\",",
        "\"name\": \"A\", \"material\": \"skin.mat\",",
    );
    project.edit("Resources/main.nut", "\"spot\", \"ambientIntensity\": 1", "\"directional\"");
    let picture =
        |dir| App::new().project(project.path(dir)).strict().build().unwrap().screenshot().unwrap();
    let before = picture("game");
    project.tool("pack game").says(0, &["textures compressed: 2"]);
    let after = picture("game/game.pack");
    assert!(
        before.rgba.chunks(4).filter(|pixel| pixel[2] > pixel[0].saturating_add(50)).count() > 200
    );
    let worst = before.rgba.iter().zip(&after.rgba).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(worst < Some(12), "{worst:?}");
}
