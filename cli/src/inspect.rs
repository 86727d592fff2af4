//! `scurry inspect`: describes a resource or a pack, as text or as JSON.

use crate::{Failure, Subcommand, eprint_line, missing, path_and_flags, print_line};
use lexopt::{Parser, ValueExt};
use scurry::StateMachine;
use scurry::serde::Serialize;
use scurry_assets::json::Node;
use scurry_assets::{
    AssetError, Assets, Expansion, FileKind, Material, Mesh, Model, NutKey, Scene, Shape, Shared,
    Texture, identity,
};
use serde_json::{Value, json};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

pub const SUBCOMMAND: Subcommand = Subcommand {
    name: "inspect",
    arguments: "FILE [--json] [--animation NAME --time SECONDS]",
    help: "describe a model, image, material, shape, scene or pack",
    run,
};

/// A moment of one of a model's clips.
struct Pose {
    animation: String,
    /// In seconds on the file's clock. With none, the clip's start.
    time: Option<f32>,
}

fn run(parser: Parser) -> Result<ExitCode, Failure> {
    let (mut as_json, mut animation, mut time) = (false, None, None);
    let file = path_and_flags(parser, |flag, parser| {
        match flag {
            "json" => as_json = true,
            "animation" => animation = Some(parser.value()?.string()?),
            "time" => time = Some(parser.value()?.parse()?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let file = file.ok_or_else(|| missing("a file"))?;
    if (animation.is_none() && time.is_some())
        || (animation.is_some() && FileKind::of(&file.to_string_lossy()) != FileKind::Model)
    {
        return Err(Failure::Usage("--time goes with --animation, and that with a model".into()));
    }
    let summary = describe(&file, animation.map(|animation| Pose { animation, time }))?;
    if as_json {
        print_line(format_args!("{summary:#}"));
    } else {
        for (key, value) in summary.as_object().into_iter().flatten() {
            print_line(format_args!("{key:20} {}", to_text(value)));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(file: &Path, pose: Option<Pose>) -> Result<Value, Failure> {
    if file.extension().is_some_and(|extension| extension == "pack") {
        return Ok(json!({"kind": "pack", "files": Assets::open(file)?.packed_files()}));
    }
    // Paths inside the file are relative to its project, or else to its own folder.
    let absolute = file.canonicalize().or_else(|_| std::path::absolute(file)).unwrap_or_default();
    let project = absolute.ancestors().find(|folder| folder.join("options.json").is_file());
    let assets = Assets::new(project.or(absolute.parent()).unwrap_or(&absolute));
    let path = &absolute.to_string_lossy();
    let (kind, summary) = match FileKind::of(path) {
        FileKind::Model => ("model", model(&assets, path, pose)?),
        FileKind::StateMachine => {
            ("state machine", to_json(&assets.load::<StateMachine>(path)?.get().outline()))
        }
        FileKind::Texture => ("texture", texture(&assets.load(path)?.get())),
        FileKind::Material => ("material", to_json(&*assets.load::<Material>(path)?.get())),
        FileKind::Shape => ("shape", to_json(&*assets.load::<Shape>(path)?.get())),
        FileKind::Scene => ("scene", scene(&assets, &assets.load(path)?.get())?),
        FileKind::Other => {
            let cause = format!("the name of {} shows no type of resource", file.display());
            return Err(Failure::Usage(cause.into()));
        }
    };
    for warning in assets.take_warnings() {
        eprint_line(format_args!("warning: {warning}"));
    }
    Ok(merge_objects(json!({"kind": kind}), summary))
}

fn model(assets: &Assets, path: &str, pose: Option<Pose>) -> Result<Value, AssetError> {
    let model = assets.load::<Model>(path)?.get();
    let animations = Vec::from_iter(model.animations());
    let joints = model.rig().map_or(&[][..], |rig| rig.skeleton().joints());
    let morphs = model.rig().map_or(&[][..], |rig| rig.skeleton().morphs());
    let details = json!({
        "nodes": model.nodes().len(),
        "animations": to_json(&animations),
        "bones": Vec::from_iter(joints.iter().map(|joint| &*joint.name)),
        "morphTargets": BTreeSet::from_iter(morphs.iter().map(|morph| &*morph.name)),
    });
    let mesh = match pose {
        // A file may have nothing but clips, for other models to play.
        _ if !animations.is_empty() && model.nodes().iter().all(|it| it.mesh.is_none()) => {
            return Ok(details);
        }
        Some(Pose { animation, time }) => {
            let by_index = || animations.get(animation.parse::<usize>().ok()?);
            let clip = animations.iter().find(|it| it.name == animation).or_else(by_index);
            let seconds = time.zip(clip).map_or(0.0, |(time, clip)| time - clip.start);
            let in_file = |error| AssetError { file: assets.true_path(path), ..error };
            model.posed(&animation, seconds).map_err(in_file)?.into()
        }
        None => assets.load::<Mesh>(path)?.get(),
    };
    let mut seen = HashSet::new();
    let materials = mesh.parts().iter().filter_map(|part| part.material.as_ref());
    let materials = Value::from_iter(
        materials.filter(|&it| seen.insert(identity(it))).map(|it| to_json(&*it.get())),
    );
    Ok(merge_objects(
        merge_objects(to_json(&mesh.figures()), details),
        json!({"materials": materials}),
    ))
}

fn texture(texture: &Texture) -> Value {
    let bytes: usize = texture.levels().map(<[u8]>::len).sum();
    json!({"size": texture.size(), "format": texture.format(), "levels": texture.levels().count(), "bytes": bytes})
}

/// Counts a scene's nuts, with prefabs expanded. Needs no registered types, so any game's will do.
fn scene(assets: &Assets, scene: &Arc<Scene>) -> Result<Value, AssetError> {
    let (shared, loaded): (Shared, OnceCell<_>) = Default::default();
    let mut nuts = Expansion::new(scene, assets, &shared, &loaded);
    let (mut types, mut prefabs): (BTreeMap<&str, usize>, BTreeSet<&str>) = Default::default();
    while nuts.advance()? {
        let type_name = nuts.get(NutKey::Type).and_then(Node::as_str).unwrap_or("(none)");
        *types.entry(type_name).or_default() += 1;
        prefabs.extend(nuts.all(NutKey::Prefab).filter_map(Node::as_str));
    }
    Ok(json!({"nuts": types.values().sum::<usize>(), "types": types, "prefabs": prefabs}))
}

/// Converts through text, since `serde_json::to_value` widens an `f32` and prints extra digits.
fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_string(value)
        .and_then(|text| serde_json::from_str(&text))
        .expect("it is plain data")
}

fn merge_objects(first: Value, second: Value) -> Value {
    let entries = [first, second].into_iter().filter_map(|value| value.as_object().cloned());
    entries.flatten().collect()
}

fn to_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.iter().any(Value::is_number) => {
            items.iter().map(to_text).collect::<Vec<_>>().join(&format!("\n{:21}", ""))
        }
        other => other.to_string(),
    }
}
