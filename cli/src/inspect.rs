//! `scurry inspect`.

use crate::{Command, Failure, complain, missing, path_and_flags, say};
use lexopt::Parser;
use scurry::serde::Serialize;
use scurry_assets::json::Node;
use scurry_assets::{
    AssetError, Assets, Expansion, FileKind, Handle, Material, Mesh, Model, NutKey, Scene, Shape,
    Shared, Texture,
};
use serde_json::{Value, json};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

pub const COMMAND: Command = Command {
    name: "inspect",
    arguments: "FILE [--json]",
    help: "describe a model, image, material, shape, scene or pack",
    run,
};

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let mut as_json = false;
    let file = path_and_flags(parser, |flag, _| {
        as_json |= flag == "json";
        Ok(flag == "json")
    })?;
    let facts = describe(&file.ok_or_else(|| missing("a file"))?)?;
    if as_json {
        say(format_args!("{facts:#}"));
    } else {
        for (key, value) in facts.as_object().into_iter().flatten() {
            say(format_args!("{key:20} {}", in_words(value)));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(file: &Path) -> Result<Value, Failure> {
    if file.extension().is_some_and(|extension| extension == "pack") {
        return Ok(json!({"kind": "pack", "files": Assets::open(file)?.packed_files()}));
    }
    // The paths in a file start from its project, if it is in one.
    let whole = file.canonicalize().or_else(|_| std::path::absolute(file)).unwrap_or_default();
    let project = whole.ancestors().find(|above| above.join("options.json").is_file());
    let assets = Assets::new(project.or(whole.parent()).unwrap_or(&whole));
    let path = &whole.to_string_lossy();
    let (kind, facts) = match FileKind::of(path) {
        FileKind::Model => ("model", model(&assets, path)?),
        FileKind::Texture => ("texture", texture(&assets.load(path)?.get())),
        FileKind::Material => ("material", plain(&*assets.load::<Material>(path)?.get())),
        FileKind::Shape => ("shape", plain(&*assets.load::<Shape>(path)?.get())),
        FileKind::Scene => ("scene", scene(&assets, &assets.load(path)?.get())?),
        FileKind::Other => {
            let cause = format!("the name of {} shows no type of resource", file.display());
            return Err(Failure::Usage(cause.into()));
        }
    };
    for warning in assets.take_warnings() {
        complain(format_args!("warning: {warning}"));
    }
    Ok(joined(json!({"kind": kind}), facts))
}

fn model(assets: &Assets, path: &str) -> Result<Value, AssetError> {
    let (model, whole): (Handle<Model>, Arc<Mesh>) = (assets.load(path)?, assets.load(path)?.get());
    let materials: Vec<Value> = whole
        .parts()
        .iter()
        .filter_map(|part| Some(plain(&*part.material.as_ref()?.get())))
        .collect();
    Ok(joined(
        plain(&whole.figures()),
        json!({"nodes": model.get().nodes().len(), "materials": materials}),
    ))
}

fn texture(texture: &Texture) -> Value {
    let bytes: usize = texture.levels().map(<[u8]>::len).sum();
    json!({"size": texture.size(), "format": texture.format(), "levels": texture.levels().count(), "bytes": bytes})
}

/// With its prefabs expanded. This needs no types, so it works on the scenes of any game.
fn scene(assets: &Assets, scene: &Arc<Scene>) -> Result<Value, AssetError> {
    let (shared, loaded): (Shared, OnceCell<_>) = Default::default();
    let mut nuts = Expansion::new(scene, assets, &shared, &loaded);
    let (mut types, mut prefabs): (BTreeMap<&str, usize>, BTreeSet<&str>) = Default::default();
    while nuts.advance()? {
        *types
            .entry(nuts.get(NutKey::Type).and_then(Node::as_str).unwrap_or("(none)"))
            .or_default() += 1;
        prefabs.extend(nuts.all(NutKey::Prefab).filter_map(Node::as_str));
    }
    Ok(json!({"nuts": types.values().sum::<usize>(), "types": types, "prefabs": prefabs}))
}

/// By way of text, which keeps an `f32` short.
fn plain(value: &impl Serialize) -> Value {
    serde_json::to_string(value)
        .and_then(|text| serde_json::from_str(&text))
        .expect("it is plain data")
}

fn joined(first: Value, second: Value) -> Value {
    let entries = [first, second].into_iter().filter_map(|value| value.as_object().cloned());
    entries.flatten().collect()
}

fn in_words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.iter().any(Value::is_number) => {
            items.iter().map(in_words).collect::<Vec<String>>().join(&format!("\n{:21}", ""))
        }
        other => other.to_string(),
    }
}
