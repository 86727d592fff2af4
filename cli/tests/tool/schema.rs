//! `scurry schema`.

use crate::project::{FILES, Project};
use serde_json::{Value, json};

/// Whether a value passes a schema, in as much of the standard as the tool writes.
fn passes(value: &Value, schema: &Value, root: &Value) -> bool {
    let Some(rules) = schema.as_object() else { return schema == true };
    let check = |value, schema: &Value| passes(value, schema, root);
    let list = |rule: &Value| rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
    let (entries, items) = (value.as_object().into_iter().flatten(), value.as_array());
    let kinds = [
        ("null", value.is_null()),
        ("boolean", value.is_boolean()),
        ("integer", value.as_f64().is_some_and(|it| it.fract() == 0.0)),
        ("number", value.is_number()),
        ("string", value.is_string()),
        ("array", value.is_array()),
        ("object", value.is_object()),
    ];
    rules.iter().all(|(keyword, rule)| match &**keyword {
        "$ref" => check(value, root.pointer(&rule.as_str().unwrap()[1..]).unwrap()),
        "type" => kinds.iter().any(|(name, is)| *is && list(rule).contains(&json!(name))),
        "const" | "enum" => list(rule).contains(value),
        "allOf" => list(rule).iter().all(|it| check(value, it)),
        "anyOf" => list(rule).iter().any(|it| check(value, it)),
        "if" => !check(value, rule) || check(value, &schema["then"]),
        "required" => list(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
        "properties" => {
            entries.clone().all(|(key, it)| rule.get(key).is_none_or(|rule| check(it, rule)))
        }
        "additionalProperties" => entries
            .clone()
            .all(|(key, it)| schema["properties"].get(key).is_some() || check(it, rule)),
        "items" => items.is_none_or(|items| items.iter().all(|it| check(it, rule))),
        "minItems" => items.is_none_or(|items| Some(items.len() as u64) >= rule.as_u64()),
        "maxItems" => items.is_none_or(|items| Some(items.len() as u64) <= rule.as_u64()),
        "minimum" => !value.is_number() || value.as_f64() >= rule.as_f64(),
        "maximum" => !value.is_number() || value.as_f64() <= rule.as_f64(),
        "$schema" | "definitions" | "then" | "description" | "default" => true,
        other => panic!("the test does not know {other}"),
    })
}

#[test]
fn the_schemas_take_sound_files_and_refuse_mistakes() {
    let project = Project::new();
    project.tool("schema out").says(0, &["out/nut.schema.json"]);
    let is_sound = |name: &str, text: &str| {
        let kind = name.rsplit('.').next().unwrap().replace("json", "options");
        let schema = project.json(&format!("out/{kind}.schema.json"));
        passes(&serde_json::from_str(text).unwrap(), &schema, &schema)
    };
    for (name, text) in &FILES[..5] {
        assert!(is_sound(name, text), "{name}");
    }
    project.tool("run game --headless --frames 9 --dump d.nut").says(0, &[]);
    assert!(is_sound("d.nut", &project.json("d.nut").to_string()));
    for (file, old, new) in [
        (0, "Gravity", "Gravty"),
        (0, "\"Target FPS\": 60,", ""),
        (1, "\"fov\": 60", "\"fov\": 200"),
        (1, "\"spot\"", "\"spott\""),
        (1, "\"range\"", "\"rnage\""),
        (1, "[0, 0, -2]", "[0, 0]"),
        (2, "\"MeshNut\"", "\"MeshNutt\""),
        (2, "\"./Resources/red.mat\"", "{\"difuse\": [1, 1, 1]}"),
        (3, "32", "[]"),
        (4, "\"sphere\"", "\"ball\""),
    ] {
        let (name, text) = FILES[file];
        assert!(!is_sound(name, &text.replace(old, new)), "{name} passes with {new}");
    }
}
