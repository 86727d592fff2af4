//! From `scurry new` to `scurry export`.

use crate::project::*;
use std::fs;
use std::process::Command;

#[test]
fn a_new_lua_game_is_sound_and_its_cube_turns() {
    let project = Project::new();
    project.tool("new spin --lua").says(0, &["scurry run"]);
    project.tool("check spin").says(0, &["0 errors, 0 warnings"]);
    project.tool("run spin --headless --strict --frames 60 --dump d.nut").says(0, &[]);
    let turn =
        project.json("d.nut")["children"][0]["children"][2]["eulerAngles"][1].as_f64().unwrap();
    assert!((turn.abs() - 1.5).abs() < 0.01, "{turn}");
    assert!(names(project.path("spin/schemas")).contains(&"scurry.d.luau".into()));
}

#[test]
fn a_new_rust_game_has_a_name_that_cargo_takes_and_the_engine_that_was_asked_for() {
    let project = Project::new();
    for (folder, name) in
        [("My.Game", "my-game"), ("3d", "game-3d"), ("build", "game-build"), ("松鼠", "game")]
    {
        project.tool(&format!("new {folder} --engine file:///engine")).says(0, &["cargo run"]);
        let manifest = read(project.path(folder).join("Cargo.toml"));
        assert!(manifest.contains(&format!("name = \"{name}\"")), "{manifest}");
        assert!(manifest.contains(r#"scurry-engine = { git = "file:///engine" }"#), "{manifest}");
        assert_eq!(project.json(&format!("{folder}/options.json"))["Window Name"], folder);
    }
    assert!(read(project.path("3d/schemas/nut.schema.json")).contains("Spinner"));
    project.tool("new other --engine game").says(34, &["game", "neither a checkout"]);
}

#[test]
fn new_writes_over_nothing() {
    let project = Project::new();
    project.tool("new game").says(34, &["options.json", "in the way"]);
    assert_eq!(names(project.path("game")), ["Resources", "options.json"]);
    assert_eq!(read(project.path("game/options.json")), FILES[0].1);
    project.write("Resources/Cargo.lock", "ours");
    project.tool("new game/Resources").says(34, &["Cargo.lock", "in the way"]);
}

#[test]
#[cfg_attr(windows, ignore = "the user's data folder cannot be moved")]
fn an_export_runs_anywhere_with_its_sources_gone_and_saves_among_the_users_data() {
    let project = Project::new();
    project.tool("new nüsse --lua").says(0, &[]);
    let script = read(project.path("nüsse/Resources/spinner.lua"));
    let saves =
        "function Spinner:ready(cx) print('saving now') cx:save_game('first') end\nreturn Spinner";
    fs::write(project.path("nüsse/Resources/spinner.lua"), script.replace("return Spinner", saves))
        .unwrap();
    fs::write(project.path("nüsse/LICENSE.txt"), "Ours").unwrap();
    let hash = project.play("nüsse");
    let options = read(project.path("nüsse/options.json"));
    let id = options.split('"').find(|text| text.starts_with("nüsse-")).unwrap();

    // The second must not take the first, which lies within the project, into its pack.
    let sizes = [(); 2].map(|()| {
        project.tool("export nüsse --out nüsse/out").says(0, &["exported"]);
        fs::metadata(project.path("nüsse/out/game.pack")).unwrap().len()
    });
    assert_eq!(sizes[0], sizes[1]);
    fs::rename(project.path("nüsse/out"), project.path("out")).unwrap();
    fs::remove_dir_all(project.path("nüsse")).unwrap();

    let game = format!("nüsse{}", std::env::consts::EXE_SUFFIX);
    let mut command = Command::new(project.path("out").join(&game));
    command.args("--headless --strict --frames 5 --report ../report.json".split(' '));
    for variable in ["XDG_DATA_HOME", "HOME"] {
        command.env(variable, project.path("home"));
    }
    // This folder has a project too, which is not the game's.
    assert!(command.current_dir(project.path("game")).status().unwrap().success());
    assert_eq!(project.json("report.json")["world_hash"], hash);
    let data = if cfg!(target_os = "macos") { "home/Library/Application Support" } else { "home" };
    assert_eq!(names(project.path(data).join(id)), ["first.nut", "log.txt"]);
    assert!(read(project.path(data).join(id).join("log.txt")).contains("saving now"));
    assert_eq!(names(project.path("out")), ["game.pack", "licenses", &game]);
    assert_eq!(
        names(project.path("out/licenses")),
        ["LICENSE.txt", "scurry.txt", "third-party.txt"]
    );
}

#[test]
fn an_export_takes_its_libraries_along_and_spares_other_folders() {
    let project = Project::new();
    project.tool("export game --out game").says(34, &["other than an earlier export"]);
    project.tool("export game").says(64, &["--out"]);
    project.edit("options.json", "{", r#"{"Plugins": ["mods/extra.so"],"#);
    project.tool("export game --out out").says(34, &["mods/extra.so"]);
    fs::create_dir(project.path("game/mods")).unwrap();
    project.write("mods/extra.so", "code");
    project.tool("export game --out out").says(0, &[]);
    assert_eq!(read(project.path("out/mods/extra.so")), "code");
    project.edit("options.json", "mods/", "../");
    project.tool("export game --out out").says(34, &["../extra.so", "within the project"]);
}

/// The smallest program for Windows that has a console: headers, and one section of code.
fn console_program() -> Vec<u8> {
    let mut bytes = vec![0; 0x600];
    let words = [
        (0, 0x5a4d),
        (0x3c, 0x40),
        (0x40, 0x4550),
        (0x44, 0x1_8664),
        (0x54, 0x22_00f0),
        // The optional header: its magic, the entry, the alignments, the sizes and the subsystem.
        (0x58, 0x20b),
        (0x68, 0x1000),
        (0x78, 0x1000),
        (0x7c, 0x200),
        (0x90, 0x2000),
        (0x94, 0x400),
        (0x9c, 3),
        (0xc4, 16),
        // The section's name, and its size and place in memory and in the file.
        (0x148, 0x7865_742e),
        (0x150, 1),
        (0x154, 0x1000),
        (0x158, 0x200),
        (0x15c, 0x400),
    ];
    for (at, word) in words {
        bytes[at..at + 4].copy_from_slice(&u32::to_le_bytes(word));
    }
    bytes
}

#[test]
fn an_export_for_windows_has_the_games_icon_no_console_and_its_dlls() {
    let project = Project::new();
    fs::write(project.path("player.exe"), console_program()).unwrap();
    project.edit("options.json", "{", r#"{"Icon": "icon.png", "Plugins": ["extra"],"#);
    let export = "export game --out out --target x86_64-pc-windows-gnu --player player.exe";
    project.tool(export).says(34, &["extra.dll"]);
    project.write("extra.dll", "code");
    project.tool("check game").says(26, &["options.json:1", "icon.png"]);
    let icon = image::RgbaImage::from_pixel(40, 40, image::Rgba([10, 200, 30, 255]));
    icon.save(project.path("game/icon.png")).unwrap();
    project.tool(export).says(0, &["game.exe"]);
    assert_eq!(names(project.path("out")), ["extra.dll", "game.exe", "game.pack", "licenses"]);

    let program = editpe::Image::parse_file(project.path("out/game.exe")).unwrap();
    assert_eq!(program.subsystem(), editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI);
    let stored = program.resource_directory().unwrap().get_main_icon().unwrap().unwrap();
    let stored = image::load_from_memory(stored).unwrap().into_rgba8();
    assert_eq!((stored.width(), stored.get_pixel(99, 99)), (256, icon.get_pixel(0, 0)));

    fs::write(project.path("player.exe"), "a script").unwrap();
    project.tool(export).says(34, &["player.exe", "no usable program for Windows"]);
}

#[test]
fn an_export_for_the_hosts_own_target_is_one_with_no_target() {
    let host = std::process::Command::new("rustc").arg("--print=host-tuple").output().unwrap();
    let host = String::from_utf8(host.stdout).unwrap();
    let export = format!("export game --out out --target {}", host.trim());
    Project::new().tool(&export).says(0, &["exported"]);
}

#[test]
fn an_export_for_another_system_says_what_to_install() {
    let project = Project::new();
    let export = |target: &str| project.tool(&format!("export game --out out --target {target}"));
    export("windoze").says(64, &["no target \"windoze\"", "x86_64-pc-windows-gnu"]);
    let rare = "sparc64-unknown-linux-gnu";
    export(rare).says(34, &[&format!("rustup target add {rare}"), "--bin scurry-player"]);
    project.write("Cargo.toml", "");
    export(rare).says(34, &[&format!("rustup target add {rare}")]);
}
