use super::*;
use crate::document::{Command, FileId, Place};
use fastrand::Rng;
use scurry::App;
use serde_json::json;

fn any_command(rng: &mut Rng, nuts: &[Key]) -> Command {
    let nut = |rng: &mut Rng| nuts[rng.usize(..nuts.len())];
    let place = Place { parent: nut(rng), index: rng.usize(..3) };
    let settings = [
        ("name", json!("Other")),
        ("position", json!([rng.u8(..), 0, 1])),
        ("type", json!("LightNut")),
        ("intensity", json!(rng.u8(..))),
        ("keepRunning", json!(true)),
        ("components.CameraNut.fov", json!(rng.u8(1..100))),
        ("components.CameraNut", json!({})),
    ];
    let new = [
        json!({"type": "WorldNut", "name": "New", "children": [{"prefab": "lamp.nut"}]}),
        json!({"prefab": "lamp.nut"}),
    ];
    match rng.u8(..10) {
        0..5 => {
            let (address, value) = rng.choice(settings).unwrap();
            let is_kept = rng.bool() || ["name", "type"].contains(&address);
            Command::Set {
                nut: nut(rng),
                address: address.split('.').map(String::from).collect(),
                value: is_kept.then_some(value),
            }
        }
        5 => Command::Insert { place, text: rng.choice(new).unwrap().to_string() },
        6 => Command::Duplicate(vec![nut(rng)]),
        7 => Command::Remove(vec![nut(rng)]),
        _ => Command::Move(vec![nut(rng), nut(rng)], place),
    }
}

/// Each nut's path, type, place and some properties, in tree order.
fn summary(top: NutId, world: &World) -> Vec<String> {
    let (mut stack, mut lines) = (vec![world.nut(top).unwrap()], Vec::new());
    while let Some(nut) = stack.pop() {
        let values = ["intensity", "CameraNut.fov"].map(|name| world.property(nut.id(), name).ok());
        lines.push(format!(
            "{nut} {} {} {values:?}",
            nut.type_info().name(),
            nut.global_position()
        ));
        stack.extend(nut.children());
    }
    lines
}

#[test]
fn after_any_edits_the_world_is_what_loading_the_document_gives() {
    let dir = tempfile::tempdir().unwrap();
    let options = r#"{"Window Name": "", "Window Size": [8, 8], "On Load Nut": "-", "Background Color": [0, 0, 0], "Target FPS": 60}"#;
    let lamp = r#"{"type": "LightNut", "name": "Lamp", "intensity": 3, "position": [0, 2, 0], "children": [{"type": "Nut", "name": "Bulb"}]}"#;
    [("options.json", options), ("lamp.nut", lamp)]
        .iter()
        .for_each(|(name, text)| std::fs::write(dir.path().join(name), text).unwrap());
    let mut engine = App::new()
        .project(dir.path())
        .workers(1)
        .host("tool", "--tool", "")
        .args(["--tool"])
        .build()
        .unwrap();
    for seed in 0..40 {
        let (mut rng, mut mirror) = (Rng::with_seed(seed), Mirror::default());
        let mut document = Document::new(
            "",
            br#"{"type": "WorldNut", "name": "Top", "children": [{"prefab": "lamp.nut"}]}"#,
        )
        .unwrap();
        let mut texts = vec![document.text(FileId::FIRST).into_bytes()];
        for _ in 0..25 {
            for _ in 0..rng.usize(1..4) {
                let nuts: Vec<Key> = document.tree().subtree(document.root()).collect();
                match rng.u8(..8) {
                    0 => document.undo(),
                    1 => document.redo(),
                    2 => {
                        let (file, name) = (FileId::FIRST, String::new());
                        let bytes = rng.choice(&texts).cloned().unwrap_or_default();
                        document.apply("", Command::Replace { file, name, bytes }).unwrap();
                    }
                    _ => drop(document.apply("", any_command(&mut rng, &nuts))),
                }
                document.commit();
            }
            let changes = document.take_changes();
            engine.edit(|world| mirror.sync(&document, &changes, world));
            let text = document.text(FileId::FIRST);
            texts.push(text.clone().into_bytes());
            let loaded = engine.edit(|world| {
                world.attach(NutId::ROOT, world.instantiate_text(&text).unwrap()).id()
            });
            assert_eq!(
                summary(mirror.root.unwrap(), engine.world()),
                summary(loaded, engine.world()),
                "seed {seed}"
            );
            engine.edit(|world| world.edit(loaded).destroy());
        }
        engine.edit(|world| mirror.clear(world));
        assert_eq!(engine.world().nut_count(), 0);
    }
}
