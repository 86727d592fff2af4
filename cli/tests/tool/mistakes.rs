//! Each format takes a file as people really save and type it, and names what it cannot take.

use crate::project::{FILES, Project};
use serde_json::Value;

/// options.json, and the .nut, .mat and .shape files.
fn json_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.into_iter().filter(|(name, _)| !name.ends_with(".obj"))
}

/// All that the files come to.
fn outcome(project: &Project) -> (Value, [String; 2]) {
    let inspect =
        |file| project.tool(&format!("inspect game/Resources/{file} --json")).says(0, &[]).stdout;
    (project.play("game"), ["red.mat", "ball.shape"].map(inspect))
}

/// Rewrites every key and every value that is no list or object.
fn respelled(text: &str, key: fn(&str) -> String, value: fn(&Value) -> String) -> Vec<u8> {
    fn write(json: &Value, key: fn(&str) -> String, value: fn(&Value) -> String) -> String {
        match json {
            Value::Array(all) => format!(
                "[{}]",
                all.iter().map(|it| write(it, key, value) + ",").collect::<String>()
            ),
            Value::Object(all) => {
                format!(
                    "{{{}}}",
                    all.iter()
                        .map(|(k, it)| format!("\"{}\": {},", key(k), write(it, key, value)))
                        .collect::<String>()
                )
            }
            plain => value(plain),
        }
    }
    write(&serde_json::from_str(text).unwrap(), key, value).into()
}

#[test]
fn every_format_loads_the_same_however_it_was_saved_or_typed() {
    let ways: [fn(&str) -> Vec<u8>; 9] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| format!("/* top */{}", text.replace('\n', " // note\n")).into(),
        |text| text.replacen('{', "{\"version\": 1, \"$schema\": \"any.json\",", 1).into(),
        |text| {
            text.replace("./Resources/", ".\\RESOURCES\\\\").replace("\"spot\"", "\"Spot\"").into()
        },
        |text| respelled(text, str::to_uppercase, Value::to_string),
        |text| {
            respelled(text, str::to_lowercase, |it| {
                format!("\"{}\"", it.to_string().trim_matches('"'))
            })
        },
        |text| {
            respelled(text, str::to_owned, |it| {
                if it.is_number() { format!("{it}.0") } else { it.to_string() }
            })
        },
    ];
    let clean = outcome(&Project::new());
    for (number, way) in ways.into_iter().enumerate() {
        let project = Project::new();
        json_files().for_each(|(name, text)| project.write(name, way(text)));
        assert_eq!(outcome(&project), clean, "way {number}");
    }
}

#[test]
fn every_format_refuses_a_newer_version_before_all_else() {
    for (name, _) in json_files() {
        let project = Project::new();
        project.write(name, "{\"type\": 5, \"diffuse\": 5,\n\"version\": 3}");
        let newest = if name.ends_with(".nut") { 2 } else { 1 };
        let words = format!("version 3, and this build reads up to version {newest}");
        let parts = [&*format!("{name}:2"), &*words];
        project.tool("run game --headless --strict --frames 1").says(27, &parts);
    }
}

#[test]
fn every_format_names_a_misspelt_key_and_one_that_is_given_twice() {
    let keys = ["Gravity", "children", "name", "diffuse", "sphereRadius"];
    for ((name, text), key) in json_files().zip(keys) {
        let project = Project::new();
        project.edit(name, "{", &format!("{{\"{key}x\": 1,"));
        let code = if name == "options.json" { 0 } else { 29 };
        project
            .tool("run game --headless --strict --frames 1")
            .says(code, &[&format!("{name}:1"), &format!("\"{key}\"?")]);

        let value = &serde_json::from_str::<Value>(text).unwrap()[key];
        project
            .write(name, text.replacen('{', &format!("{{\"{}\": {value},", key.to_uppercase()), 1));
        let code = if name == "options.json" { 11 } else { 27 };
        project.tool("run game --headless --strict --frames 1").says(code, &[name, "twice"]);
    }
}
