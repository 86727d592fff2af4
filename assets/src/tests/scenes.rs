//! The walk over a scene and its prefabs, against expanding them the obvious way.

use std::cell::OnceCell;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Project, damage};
use crate::json::Node;
use crate::{AssetError, Assets, Expansion, NutKey, Scene, Shared, Steps};

/// Of each nut in tree order: its parent, its name, its scale along X, and its `"a"`.
pub type Outline = Vec<(Option<u32>, Option<String>, Option<f32>, Option<String>)>;

const NAMES: [&str; 4] = ["A", "B", "", "A/B"];
const STEPS: [&str; 6] = ["A", "A", "B", "A#2", "#1", "A%2FB"];

pub fn outline(assets: &Assets, path: &str) -> Result<Outline, AssetError> {
    let (scene, shared, prefabs) =
        (assets.load::<Scene>(path)?.get(), Shared::default(), OnceCell::new());
    let mut nuts = Expansion::new(&scene, assets, &shared, &prefabs);
    let mut all = Outline::new();
    while nuts.advance()? {
        let scale = nuts.vector(NutKey::Scale)?.map(|scale| scale.x);
        all.push((
            nuts.parent(),
            nuts.name().map(String::from),
            scale,
            nuts.overlay().get("a").map(Node::to_text),
        ));
    }
    Ok(all)
}

/// Some properties, and children that may place the files numbered below `file`.
fn random_properties(rng: &mut Rng, file: usize, depth: u32) -> Value {
    let mut nut = json!({});
    let choices = [
        ("name", json!(NAMES[rng.usize(..4)])),
        ("scale", json!([rng.u8(..), 1, 1])),
        ("scale", Value::Null),
        ("a", json!([rng.u8(..), {"b": "\"\n"}])),
        ("a", Value::Null),
    ];
    for (key, value) in choices.into_iter().filter(|_| rng.u8(..3) == 0) {
        nut[key] = value;
    }
    if depth > 0 && rng.u8(..4) > 0 {
        nut["children"] = (0..rng.usize(..4)).map(|_| random_scene(rng, file, depth - 1)).collect();
    }
    nut
}

pub fn random_scene(rng: &mut Rng, file: usize, depth: u32) -> Value {
    let mut nut = random_properties(rng, file, depth);
    if file == 0 || rng.bool() {
        nut["type"] = json!(["Spatial", "Flat"][rng.usize(..2)]);
        nut["name"] = json!(NAMES[rng.usize(..4)]);
        return nut;
    }
    nut["prefab"] = json!(format!("{}.nut", rng.usize(..file)));
    for _ in 0..rng.usize(..5) {
        let path: Vec<&str> = (0..rng.usize(1..3)).map(|_| STEPS[rng.usize(..6)]).collect();
        let removes = rng.u8(..5) == 0;
        nut["overrides"][path.join("/")] =
            if removes { json!(false) } else { random_properties(rng, file, depth.min(1)) };
    }
    nut
}

/// `nut` with each prefab copied in and changed.
fn expanded(nut: &Value, files: &[Value]) -> Value {
    let prefab = nut["prefab"].as_str().map(|path| &files[path[..1].parse::<usize>().unwrap()]);
    let mut whole = prefab.map_or(json!({"children": []}), |file| expanded(file, files));
    override_below(&mut whole, "", &nut["overrides"], files);
    lay_over(&mut whole, nut, files);
    whole
}

fn override_below(nut: &mut Value, path: &str, overrides: &Value, files: &[Value]) {
    let before = nut["children"].take();
    let (mut steps, mut kept) = (Steps::default(), Vec::new());
    for child in before.as_array().unwrap() {
        let path = format!("{path}{}", steps.next(child["name"].as_str().unwrap()));
        let mut child = child.clone();
        override_below(&mut child, &format!("{path}/"), overrides, files);
        lay_over(&mut child, &overrides[&path], files);
        kept.extend((overrides[&path] != false).then_some(child));
    }
    nut["children"] = kept.into();
}

fn lay_over(nut: &mut Value, changes: &Value, files: &[Value]) {
    for (key, value) in changes.as_object().into_iter().flatten() {
        match value.as_array().filter(|_| key == "children") {
            Some(added) => {
                nut[key].as_array_mut().unwrap().extend(added.iter().map(|it| expanded(it, files)))
            }
            None if key == "prefab" || key == "overrides" => {}
            None => nut[key] = value.clone(),
        }
    }
}

#[test]
fn any_prefabs_expand_as_if_they_were_copied_in() {
    let (mut rng, mut nuts) = (Rng::with_seed(1), 0);
    for _ in 0..300 {
        let files: Vec<Value> = (0..4).map(|file| random_scene(&mut rng, file, 2)).collect();
        let assets = Assets::new("no such folder");
        for (number, file) in files.iter().enumerate() {
            assets.mount(&format!("{number}.nut"), file.to_string().as_bytes());
        }
        assets.mount("flat.nut", expanded(&files[3], &files).to_string().as_bytes());
        let found = outline(&assets, "3.nut").unwrap();
        assert_eq!(found, outline(&assets, "flat.nut").unwrap(), "{files:#?}");
        nuts += found.len();
    }
    assert!(nuts > 3000, "the scenes have only {nuts} nuts");
}

#[test]
fn a_damaged_scene_expands_or_is_refused_with_its_file() {
    let (mut rng, project) = (Rng::with_seed(2), Project::new(&[]));
    for _ in 0..1000 {
        let culprit = rng.usize(..3);
        for file in 0..3 {
            let mut bytes = random_scene(&mut rng, file, 1).to_string().into_bytes();
            if file == culprit {
                damage(&mut bytes, b"012#/.A\"{}[],:", &mut rng);
            }
            project.assets.mount(&format!("{file}.nut"), bytes);
        }
        if let Err(error) = outline(&project.assets, "2.nut") {
            assert!(error.file.ends_with(".nut") && error.line.is_some(), "{error}");
        }
    }
}

#[test]
fn every_child_has_a_step_of_its_own() {
    let mut steps = Steps::default();
    let names = ["A", "A", "A#2", "", ".", "..", "a/b", "a%2Fb", "C# notes"];
    assert_eq!(
        names.map(|name| steps.next(name)),
        ["A", "A#2", "A#2#1", "#1", ".#1", "..#1", "a%2Fb", "a%2Fb#2", "C# notes"]
    );
}

#[test]
fn a_value_is_written_again_as_strict_json() {
    let loose = super::parse(
        "{\"a\": [+1, .5, -1., 1.e3, True, Null,], /* no */ \"b\\q\": {\"c\": \"\t\"},}",
    );
    let strict = r#"{"a": [1, 0.5, -1.0, 1.0e3, true, null], "b\\q": {"c": "\u0009"}}"#;
    assert_eq!(loose.root().to_text(), strict);
}
