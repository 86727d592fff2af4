//! A project that names a missing file is not shipped, and a failed export leaves nothing behind.

use crate::project::Project;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Every file and folder under a folder, with the files' contents.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(contents(&path));
        }
        all.insert(path.clone(), fs::read(path).unwrap_or_default());
    }
    all
}

fn with_nut(properties: &str) -> Project {
    let project = Project::new();
    let nut = format!(r#""children": [{{"name": "Extra", {properties}}},"#);
    project.edit("Resources/main.nut", r#""children": ["#, &nut);
    project
}

#[track_caller]
fn assert_refused(project: &Project, names: &[&str]) {
    let before = contents(&project.path(""));
    for line in ["pack game", "export game --out dist/linux"] {
        let ended = project.tool(line);
        let is_named = names.iter().all(|name| ended.stderr.contains(name));
        assert!(ended.code != 0 && is_named, "{line}, without {names:?}: {ended:#?}");
        assert!(contents(&project.path("")) == before, "{line} has left something behind");
    }
}

#[test]
fn a_missing_file_of_any_kind_stops_a_pack_and_an_export() {
    for properties in [
        r#""type": "MeshNut", "mesh": "gone.obj""#,
        r#""type": "MeshNut", "material": "gone.mat""#,
        r#""type": "MeshNut", "material": {"texture": "gone.png"}"#,
        r#""type": "MeshNut", "material": {"shader": "gone.wgsl"}"#,
        r#""type": "PhysicsNut", "collisionShape": "gone.shape""#,
        r#""type": "SoundNut", "sound": "gone.wav""#,
        r#""prefab": "gone.nut""#,
        #[cfg(feature = "lua")]
        r#""type": "Nut", "script": "gone.lua""#,
    ] {
        assert_refused(&with_nut(properties), &["gone."]);
    }
}

#[test]
fn so_does_a_file_that_is_named_by_another_resource() {
    let project = Project::new();
    project.write("a.mat", r#"{"normalMap": "bumps.png"}"#);
    project.write("b.obj", "mtllib b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl wood\nf 1 2 3\n");
    project.write("b.mtl", "newmtl wood\nmap_Kd grain.png\n");
    project.write("c.bank", r#"{"version": 1, "events": {"pop": {"files": ["pop.wav"]}}}"#);
    project.edit("options.json", "{", r#"{"Audio": {"banks": ["c.bank"]},"#);
    assert_refused(&project, &["bumps.png", "grain.png", "pop.wav"]);
    fs::remove_file(project.path("game/c.bank")).unwrap();
    assert_refused(&project, &["c.bank"]);
}

#[cfg(feature = "lua")]
#[test]
fn so_does_a_module_that_a_script_requires() {
    let project = with_nut(r#""type": "Nut", "script": "a.lua""#);
    project.write("a.lua", "local gone = require('./gone')\nreturn {}");
    assert_refused(&project, &["gone"]);
}

#[test]
fn a_named_file_is_packed_even_from_a_folder_that_is_left_out() {
    let project = with_nut(r#""type": "MeshNut", "material": ".private/blue.mat""#);
    fs::create_dir(project.path("game/.private")).unwrap();
    project.write(".private/blue.mat", r#"{"diffuse": [0, 0, 1]}"#);
    project.write(".private/notes.txt", "");
    project.tool("pack game").says(0, &["7 files"]);
    assert_eq!(project.play("game/game.pack"), project.play("game"));
}

#[test]
fn a_failed_export_leaves_the_earlier_one_and_a_later_one_keeps_what_was_added_to_it() {
    let project = Project::new();
    project.tool("export game --out out").says(0, &[]);
    fs::write(project.path("out/manual.txt"), "Ours").unwrap();
    let earlier = contents(&project.path("out"));
    project.edit("Resources/main.nut", "quad.obj", "quod.obj");
    project.tool("export game --out out").says(26, &["main.nut:8", "quod.obj"]);
    assert!(contents(&project.path("out")) == earlier);

    project.edit("Resources/main.nut", "./Resources/quod.obj", "builtin:cube");
    project.tool("export game --out out").says(0, &[]);
    assert!(contents(&project.path("out")).keys().eq(earlier.keys()));
    assert_eq!(project.play("out"), project.play("game"));
}

/// A crate that builds at once. As a game it refuses to pack, as one that lacks a file would.
fn make_rust(project: &Project) {
    let manifest = "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]\n";
    project.write("Cargo.toml", manifest);
    fs::create_dir(project.path("game/src")).unwrap();
    project.write("src/main.rs", "fn main() { std::process::exit(26) }");
}

#[test]
fn a_rust_game_that_lacks_a_file_is_refused_before_it_is_built() {
    let project = with_nut(r#""type": "SoundNut", "sound": "gone.wav""#);
    make_rust(&project);
    assert_refused(&project, &["gone.wav"]);
}

#[test]
fn only_a_doubtful_path_in_a_games_own_type_is_put_to_its_development_build() {
    for (text, built, spared) in [
        ("gone.wav", "`dev` profile", "`export` profile"),
        ("resources/QUAD.obj#mesh/0", "`export` profile", "`dev` profile"),
        ("Version 1.5. Have fun.", "`export` profile", "`dev` profile"),
    ] {
        let project = with_nut(&format!(r#""type": "Balloon", "pop": "{text}""#));
        make_rust(&project);
        let ended = project.tool("export game --out out").says(34, &[built, "could not pack"]);
        assert!(!ended.stderr.contains(spared) && !project.path("out").exists(), "{ended:#?}");
    }
}
