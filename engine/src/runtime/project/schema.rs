//! JSON Schemas of a project's files, by which text editors complete and check them.
//!
//! They describe the canonical spelling. The reader also takes other cases, and numbers in quotes.

use super::Project;
use crate::base::{Error, Fields, disk, fields_of};
use crate::features::scripting::SCRIPT;
use crate::runtime::options::{GameOptions, REQUIRED};
use crate::world::{Property, PropertyKind, PropertyStorage, Registry, TypeInfo, kind_of};
use scurry_assets::json::field_names;
use scurry_assets::{FORMAT_VERSION, Material, SCENE_VERSION, Shape};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const DIALECT: &str = "http://json-schema.org/draft-07/schema#";

impl Project {
    /// The schemas of options.json and of .nut, .mat and .shape files, each with its file name.
    fn schemas(&self) -> [(&'static str, Value); 4] {
        let types = &self.loader.types;
        let resources = json!({"Material": of_file::<Material>(), "Shape": shape()});
        let (mut nut, mut options) = (nut(types), options(types));
        let mut of_resource = ["Material", "Shape"].map(|name| resources[name].clone());
        for schema in [&mut nut, &mut options].into_iter().chain(&mut of_resource) {
            schema["$schema"] = DIALECT.into();
            for (name, definition) in resources.as_object().into_iter().flatten() {
                schema["definitions"][name] = definition.clone();
            }
        }
        let [material, shape] = of_resource;
        [
            ("options.schema.json", options),
            ("nut.schema.json", nut),
            ("mat.schema.json", material),
            ("shape.schema.json", shape),
        ]
    }

    /// Writes the JSON Schemas of options.json and of .nut, .mat and .shape files, and the game's
    /// [type definitions](crate::language::Script::editor_files), to a folder. Returns their paths.
    pub fn write_schemas(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let write = |(name, text): (&str, String)| {
            let path = folder.join(name);
            disk::write_within_folders(&path, text.as_bytes()).map(|()| path)
        };
        let schemas = self.schemas().map(|(name, schema)| (name, format!("{schema:#}\n")));
        let others = self.loader.types.language().into_iter().flat_map(|it| (it.editor_files)());
        schemas.into_iter().chain(others).map(write).collect()
    }
}

/// A type name with `null`, which stands for the default.
fn or_null(name: &str) -> Value {
    json!({"type": [name, "null"]})
}

fn numbers(count: usize) -> Value {
    json!({"type": ["array", "null"], "items": {"type": "number"}, "minItems": count, "maxItems": count})
}

fn of_property(Property { kind, default, range, help, .. }: &Property) -> Value {
    let mut schema = match *kind {
        PropertyKind::Bool => or_null("boolean"),
        PropertyKind::Integer => or_null("integer"),
        PropertyKind::Number => or_null("number"),
        PropertyKind::Text | PropertyKind::Nut => or_null("string"),
        PropertyKind::Vec2 => numbers(2),
        PropertyKind::Vec3 | PropertyKind::Color => numbers(3),
        PropertyKind::Quat => numbers(4),
        PropertyKind::List => or_null("array"),
        PropertyKind::Choice(words) => {
            let words = Vec::from_iter(words.iter().map(Some).chain([None]));
            // A variant with contents is an object.
            json!({"anyOf": [{"enum": words}, {"type": "object"}]})
        }
        PropertyKind::Resource(name @ ("Material" | "Shape")) => {
            json!({"anyOf": [or_null("string"), {"$ref": format!("#/definitions/{name}")}]})
        }
        PropertyKind::Resource(_) => json!({"type": ["string", "object", "null"]}),
        PropertyKind::Other => json!({}),
    };
    if let Some(range) = range {
        for (key, limit) in [("minimum", *range.start()), ("maximum", *range.end())] {
            if limit.is_finite() {
                schema[key] = limit.into();
            }
        }
    }
    if !help.is_empty() {
        schema["description"] = help.as_str().into();
    }
    if !default.is_null() && *kind != PropertyKind::Nut {
        schema["default"] = default.clone();
    }
    schema
}

fn of_properties<'p>(properties: impl IntoIterator<Item = &'p Property>) -> Fields {
    properties.into_iter().map(|it| (it.name.clone(), of_property(it))).collect()
}

/// An object with these properties and no others, apart from `others`, which may be anything.
fn closed<'k>(mut properties: Fields, others: impl IntoIterator<Item = &'k str>) -> Value {
    for key in others {
        properties.entry(key).or_insert(true.into());
    }
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

/// The keys that any file may have.
fn file_keys() -> Fields {
    let version = json!({"type": "integer", "minimum": 0, "maximum": FORMAT_VERSION});
    Fields::from_iter([("version".into(), version), ("$schema".into(), json!({"type": "string"}))])
}

/// The schema of a resource's file, from its serde fields.
fn of_file<T: DeserializeOwned>() -> Value {
    let property = |name: &&str| Property {
        kind: kind_of::<T>(name).unwrap_or(PropertyKind::Other),
        ..Property::new((*name).into(), Value::Null, PropertyStorage::Extra)
    };
    let own: Vec<Property> = field_names::<T>().unwrap_or_default().iter().map(property).collect();
    closed(of_properties(&own).into_iter().chain(file_keys()).collect(), [])
}

fn shape() -> Value {
    let mut schema = of_file::<Shape>();
    schema["properties"]["shapes"]["items"] = json!({"$ref": "#/definitions/Shape"});
    schema["required"] = json!(["type"]);
    schema
}

fn options(types: &Registry) -> Value {
    let option = |(name, default)| Property::new(name, default, PropertyStorage::Extra);
    let own = Vec::from_iter(fields_of(&GameOptions::default()).into_iter().flatten().map(option));
    let sections = (types.extensions.all.iter())
        .map(|kind| (kind.info.name().into(), closed(of_properties(kind.info.properties()), [])));
    let all = of_properties(&own).into_iter().chain(sections).chain(file_keys());
    let mut schema = closed(all.collect(), GameOptions::keys());
    schema["required"] = REQUIRED.iter().map(|(key, ..)| *key).collect();
    schema
}

fn nut(types: &Registry) -> Value {
    let component = |info: &TypeInfo, keys: &[&str]| {
        let mut schema = closed(of_properties(info.properties()), keys.iter().copied());
        schema["type"] = json!(["object", "null"]);
        (info.name().into(), schema)
    };
    let components = types.components.iter().map(|it| component(&it.info, it.other_keys)).collect();
    let mut common = json!({
        "type": {"enum": types.kinds.iter().map(|kind| kind.info.name()).collect::<Vec<&str>>()},
        "name": {"type": "string"},
        "prefab": {"type": "string", "description": "A .nut file or a model to place here."},
        "overrides": {
            "type": "object",
            "description": "Changes to the nuts of the prefab, by path. False removes one.",
            "additionalProperties": {"anyOf": [{"const": false}, {"$ref": "#/definitions/Common"}]},
        },
        "children": {"type": ["array", "null"], "items": {"$ref": "#"}},
        "components": closed(components, []),
        "extensions": closed(Fields::new(), types.extensions.names()),
        "keepRunning": {"type": "boolean", "description": "Whether it gets updates in a pause."},
    });
    for (key, schema) in file_keys() {
        common[key] = schema;
    }
    common["version"]["maximum"] = SCENE_VERSION.into();
    if types.language().is_some() {
        common[SCRIPT] =
            json!({"type": ["string", "null"], "description": "The file of its script."});
    }
    let by_type = types.kinds.iter().map(|kind| {
        let others =
            kind.other_keys.iter().copied().chain(["version", "$schema", "$shared", "$game"]);
        let mut then = closed(of_properties(kind.info.properties()), others);
        if types.language().is_some() {
            // A script declares properties of its own.
            let open = json!({"properties": then["properties"], "required": [SCRIPT]});
            then = json!({"anyOf": [then, open]});
        }
        json!({
            "if": {"properties": {"type": {"const": kind.info.name()}}, "required": ["type"]},
            "then": then,
        })
    });
    json!({
        "allOf": std::iter::once(json!({"$ref": "#/definitions/Common"})).chain(by_type).collect::<Value>(),
        "anyOf": [{"required": ["type", "name"]}, {"required": ["prefab"]}],
        "definitions": {"Common": {"type": "object", "properties": common}},
    })
}
