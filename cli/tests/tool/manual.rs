//! The manual's tables say what the engine does.

use scurry::{Animation, App, Appearance, Material, PropertyKind, Shape};
use scurry_assets::json::field_names;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const FORMATS: &str = include_str!("../../../docs/formats.md");
const ANIMATION: &str = include_str!("../../../docs/animation.md");
const APPEARANCE: &str = include_str!("../../../docs/appearance.md");
const PARTICLES: &str = include_str!("../../../docs/particles.md");
const NAVIGATION: &str = include_str!("../../../docs/navigation.md");
const OPTIONS: &str = include_str!("../../../docs/options.md");

/// The names in the first column of a section's tables, each with its default if that is JSON.
fn listed(page: &'static str, heading: &str) -> Vec<(&'static str, Option<Value>)> {
    let section = page.split("\n## ").find(|it| it.starts_with(heading)).unwrap();
    let quoted = |cell: &'static str| cell.split('`').skip(1).step_by(2);
    let row = |line: &'static str| {
        let cells: Vec<&str> = line.split('|').collect();
        let mut defaults = quoted(cells[2]).map(|text| serde_json::from_str(text).ok());
        quoted(cells[1]).map(move |name| (name.trim_matches('"'), defaults.next().flatten()))
    };
    section.lines().filter(|line| line.starts_with("| `")).flat_map(row).collect()
}

/// Each property is listed, and writing its listed default into one of the files changes nothing.
fn assert_listed<T: Serialize + DeserializeOwned>(heading: &str, files: &[Value]) {
    let listed = listed(FORMATS, heading);
    let mut names: Vec<&str> = listed.iter().map(|(name, _)| *name).collect();
    let mut fields = field_names::<T>().unwrap().to_vec();
    names.sort_unstable();
    fields.sort_unstable();
    assert_eq!(names, fields);
    let read = |file: &Value| json!(T::deserialize(file).unwrap());
    for (name, default) in listed {
        for file in files {
            let mut stated = file.clone();
            stated[name] = default.clone().unwrap_or_else(|| file[name].clone());
            assert_eq!(read(&stated), read(file), "{name}");
        }
    }
}

#[test]
fn every_property_of_a_material_or_a_shape_is_listed_with_its_default() {
    assert_listed::<Material>("Materials", &[json!({})]);
    let shapes = ["box", "sphere", "capsule"].map(|name| json!({"type": name}));
    assert_listed::<Shape>("Collision shapes", &shapes);
}

#[test]
fn an_option_has_the_default_that_is_listed() {
    let folder = tempfile::tempdir().unwrap();
    App::new().open().unwrap().write_schemas(folder.path()).unwrap();
    let schema = std::fs::read(folder.path().join("options.schema.json")).unwrap();
    let schema: Value = serde_json::from_slice(&schema).unwrap();
    for (name, listed) in listed(OPTIONS, "options.json") {
        let option = schema["properties"].get(name).unwrap_or_else(|| panic!("no option {name}"));
        // A page writes 60 for 60.0.
        let plain = |value: &Value| value.to_string().replace(".0,", ",").replace(".0]", "]");
        if let Some(listed) = listed {
            assert_eq!(plain(&json!([listed])), plain(&json!([option["default"]])), "{name}");
        }
    }
}

#[test]
fn every_property_of_a_built_in_type_is_listed_with_its_default() {
    let engine = App::new().build().unwrap();
    let types: Vec<&scurry::TypeInfo> = engine.world().types().collect();
    let mut wrong = String::new();
    for info in &types {
        let base = types.iter().find(|base| Some(base.name()) == info.base());
        let mut table = String::new();
        let inherited =
            |name| base.and_then(|it| it.property(name)).is_some_and(|it| it.group().is_none());
        for property in
            info.properties().iter().filter(|it| it.group().is_none() && !inherited(&it.name))
        {
            let range = property.range.as_ref().map_or(String::new(), |range| match range.end() {
                end if end.is_finite() => format!("{} to {}", range.start(), *end as f32),
                _ => format!("{} or more", range.start()),
            });
            // In a file, the id of no nut is an empty path.
            let default =
                if property.kind == PropertyKind::Nut { &json!("") } else { &property.default };
            let default = default.to_string().replace(',', ", ").replace("\":", "\": ");
            table +=
                &format!("| `{}` | `{default}` | {range} | {} |\n", property.name, property.help);
        }
        let section =
            FORMATS.split("\n### ").find(|it| it.starts_with(&format!("{}\n", info.name())));
        if !section.is_some_and(|section| section.contains(&table) || PARTICLES.contains(&table)) {
            wrong += &format!("### {}\n{table}", info.name());
        }
    }
    assert!(wrong.is_empty(), "docs/formats.md should have:\n{wrong}");
}

#[test]
fn every_property_of_an_appearance_or_an_animation_is_listed_with_its_default() {
    assert_component_listed::<Appearance>(listed(APPEARANCE, "# Tint"));
    assert_component_listed::<Animation>(listed(ANIMATION, "# Animation"));
}

#[test]
fn every_property_and_setting_of_navigation_is_listed_with_its_default() {
    use scurry_navigation::*;

    assert_component_listed::<NavigationNut>(listed(NAVIGATION, "NavigationNut"));
    assert_component_listed::<NavigationAreaNut>(listed(NAVIGATION, "NavigationAreaNut"));
    assert_component_listed::<NavigationLinkNut>(listed(NAVIGATION, "NavigationLinkNut"));
    assert_component_listed::<NavigationSettings>(listed(NAVIGATION, "Settings"));
    let mut of_agent = listed(NAVIGATION, "NavigationAgent");
    of_agent[0].1 = Some(json!(scurry::NutId::NONE));
    assert_component_listed::<NavigationAgent>(of_agent);
}

fn assert_component_listed<C: Default + Serialize + DeserializeOwned>(
    listed: Vec<(&str, Option<Value>)>,
) {
    let names = Vec::from_iter(listed.iter().map(|(name, _)| *name));
    assert_eq!(names, field_names::<C>().unwrap());
    let file =
        Value::from_iter(listed.into_iter().map(|(name, it)| (name, it.unwrap_or_default())));
    assert_eq!(json!(C::deserialize(file).unwrap()), json!(C::default()));
}
