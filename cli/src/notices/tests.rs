use super::third_party;
use crate::cargo::{Package, linked_packages};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const MIT: &str = "Permission is hereby granted, free of charge";
const APACHE: &str = "Grant of Patent License";

fn standard(license: &str) -> String {
    spdx::license_id(license).unwrap().text().replace("<year> <copyright holders>", "2020 Ada")
}

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        assert!(crate::files::write(&folder.join(name), text).is_ok());
    }
}

/// The notices of one crate, by Grace Hopper.
fn notices(license: &str, files: &[(&str, &str)]) -> String {
    let folder = TempDir::new().unwrap();
    write(folder.path(), files);
    third_party(&[Package {
        name: "scurry-extra".into(),
        license: license.into(),
        authors: vec!["Grace Hopper <grace@example.com>".into()],
        folder: folder.path().into(),
        ..Package::default()
    }])
}

#[test]
fn the_least_demanding_licences_that_satisfy_an_expression_are_taken() {
    for (offered, taken) in [
        ("Apache-2.0/MIT", "MIT"),
        ("GPL-2.0-only OR Apache-2.0", "Apache-2.0"),
        ("LGPL-2.1-or-later OR MPL-2.0", "MPL-2.0"),
        ("Apache-2.0 WITH LLVM-exception OR Apache-2.0", "Apache-2.0"),
        ("(Apache-2.0 OR MIT) AND BSD-3-Clause", "BSD-3-Clause AND MIT"),
        ("Apache-2.0 AND MIT", "Apache-2.0 AND MIT"),
        ("Ask Grace", "Ask Grace"),
    ] {
        let notices = notices(offered, &[]);
        assert!(notices.contains(&format!("\nscurry-extra: {taken}\n")), "{offered}: {notices}");
    }
}

#[test]
fn the_text_of_a_declined_licence_is_left_out_whatever_its_file_is_called() {
    let [mit, apache, gpl] = ["MIT", "Apache-2.0", "GPL-2.0-only"].map(standard);
    let files = [("COPYING", &*gpl), ("LICENSE", &apache), ("mit-license.md", &mit)];
    let found = notices("GPL-2.0-only OR Apache-2.0 OR MIT", &files);
    assert!(found.contains("scurry-extra: Copyright (c) 2020 Ada") && !found.contains("Grace"));
    assert!(!found.contains("GNU") && !found.contains(APACHE), "{found}");
    assert!(notices("GPL-2.0-only", &files[..1]).contains("GNU GENERAL PUBLIC LICENSE"));
}

#[test]
fn a_crate_without_the_text_of_its_licence_gets_the_standard_one_under_its_authors() {
    let found = notices("BSD-3-Clause", &[("LICENSE", "See the manifest.")]);
    assert!(found.contains("scurry-extra: Copyright (c) Grace Hopper\n"), "{found}");
    assert!(found.contains("Neither the name") && !found.contains("<year>"), "{found}");
}

#[test]
fn the_terms_of_vendored_code_are_kept_and_those_of_tests_are_not() {
    let (mit, apache) = (standard("MIT"), standard("Apache-2.0"));
    let files = [
        ("vendor/deep/down/inside/LICENSE", &*apache),
        ("vendor/other/LICENSE", &mit),
        ("assets/Sans-OFL.txt", "Terms of a font"),
        ("NOTICE", "A notice"),
        ("tests/data/LICENSE", "Terms of a fixture"),
        ("src/license.rs", "fn main() {}"),
    ];
    let found = notices("MIT OR Apache-2.0", &files);
    for part in [APACHE, "2020 Ada", "Grace Hopper", "Terms of a font", "A notice"] {
        assert!(found.contains(part), "{part}");
    }
    assert!(!found.contains("fixture") && !found.contains("fn main"));
}

#[test]
fn only_the_crates_whose_code_is_in_a_game_are_listed() {
    let folder = TempDir::new().unwrap();
    let manifest = r#"
        package = { name = "game", edition = "2024", license = "MIT" }
        workspace = {}
        build-dependencies = { builder.path = "builder", zip-src.path = "zip-src" }
        dev-dependencies.tester.path = "tester"
        [dependencies]
        linked = { path = "linked", features = ["on"] }
        own.path = "own"
        private.path = "private"
        derive.path = "derive"
        unused = { path = "unused", optional = true }"#;
    write(folder.path(), &[("Cargo.toml", manifest), ("src/main.rs", "")]);
    for (name, more) in [
        ("linked", "license = 'MIT'\n[features]\non = []\noff = []"),
        ("own", ""),
        ("private", "license-file = 'EULA'"),
        ("derive", "license = 'MIT'\n[lib]\nproc-macro = true"),
        ("unused", "license = 'MIT'"),
        ("builder", "license = 'MIT'"),
        ("zip-src", "license = 'Zlib'"),
        ("tester", "license = 'MIT'"),
    ] {
        let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n{more}");
        let files = [("Cargo.toml", &*manifest), ("src/lib.rs", ""), ("EULA", "Be kind.")];
        write(&folder.path().join(name), &files);
    }
    let Ok(packages) = linked_packages(folder.path(), &Default::default(), &[]) else {
        panic!("cargo failed")
    };
    assert_eq!(packages[0].features, ["on"]);
    let found = third_party(&packages);
    let index = found.split("\n\n").nth(1).unwrap().lines();
    let names = Vec::from_iter(index.filter_map(|line| line.split(':').next()));
    assert_eq!(names, ["linked", "private", "std", "zip-src"]);
    assert!(found.contains("private\n\nBe kind.") && found.contains(MIT), "{found}");
}

/// The crates of the tool on any system, less those that the player does not call.
fn player_packages() -> Vec<Package> {
    let tool_only = ["editpe", "indicatif", "scurry-editor", "spdx"];
    let on = |tuple: &str| {
        let (folder, target) =
            (Path::new(env!("CARGO_MANIFEST_DIR")), crate::target::Target(Some(tuple.into())));
        linked_packages(folder, &target, &tool_only).unwrap_or_else(|_| panic!("cargo failed"))
    };
    let systems = [
        "x86_64-unknown-linux-gnu",
        "x86_64-pc-windows-gnu",
        "x86_64-pc-windows-msvc",
        "aarch64-apple-darwin",
    ];
    let mut packages = Vec::from_iter(systems.into_iter().flat_map(on));
    packages.sort_by(|a, b| (&a.name, a.folder.file_name()).cmp(&(&b.name, b.folder.file_name())));
    packages.dedup_by(|a, b| a.folder == b.folder);
    packages
}

/// `SCURRY_BLESS=1` writes them anew.
#[test]
fn the_players_notices_are_those_of_its_crates() {
    let (folder, packages) = (Path::new(env!("CARGO_MANIFEST_DIR")), player_packages());
    let (file, notices) = (folder.join("licenses/third-party.txt"), third_party(&packages));
    let (_, texts) = notices.split_once("\n-----").unwrap();
    assert!(!notices.contains("\nscurry-"), "one of the engine's crates counts as a third party");
    for Package { name, .. } in packages.iter().filter(|it| !it.name.starts_with("scurry-")) {
        let is_its = |line: &str| line.split(':').next() == Some(name);
        assert!(texts.lines().any(is_its), "{name} has no terms");
    }
    assert!(notices.contains("Roblox") && !notices.contains("GENERAL PUBLIC LICENSE"));
    if std::env::var_os("SCURRY_BLESS").is_some() {
        fs::write(&file, &notices).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == notices);
    assert_eq!(
        include_str!("../../licenses/scurry.txt"),
        fs::read_to_string(folder.join("../LICENSE-MIT")).unwrap()
    );
}

#[test]
fn each_font_that_a_crate_can_embed_has_a_notice_when_it_does() {
    let mut packages = player_packages();
    packages.retain(|package| package.name == "epaint_default_fonts");
    let found = third_party(&packages);
    for part in ["Source Foundry", "Bitstream", "Canonical", "UBUNTU FONT LICENCE", "John Slegers"]
    {
        assert!(found.contains(part), "{part}");
    }
    assert!(!found.contains("Noto") && !found.contains("OFL"));

    packages[0].features.push("monochrome_emoji_fonts".into());
    let found = third_party(&packages);
    assert!(found.contains("SIL OPEN FONT LICENSE"));
    let mut fonts = crate::files::list(&packages[0].folder.join("fonts"));
    fonts.retain(|file| file.extension().is_some_and(|extension| extension != "txt"));
    assert!(!fonts.is_empty());
    for font in fonts {
        let subject = format!("the font {}: Copyright", font.file_stem().unwrap().display());
        assert!(found.contains(&subject), "{subject}");
    }
}
