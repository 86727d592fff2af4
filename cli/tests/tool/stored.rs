//! What earlier releases stored still opens whole.
//!
//! Each folder of tests/stored was made by one release, and never changes. Beside a file of each
//! format it has the tree that the release itself got from it.

use crate::project::*;
use serde_json::Value;
use std::fs;
use std::path::Path;

/// Each way to the same ten frames, and the tree that they left.
const RUNS: [(&str, &str); 4] = [
    ("project --input play.json --frames 10", "played.nut"),
    ("game.pack --input play.json --frames 10", "played.nut"),
    ("project --replay play.rec", "played.nut"),
    ("project --input load.json --frames 10", "loaded.nut"),
];

/// Today's tree may have more properties, and its numbers may round differently.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (_, Value::Object(then)) => {
            for (key, then) in then.iter().filter(|(key, _)| *key != "version") {
                assert_holds(&now[key], then, &format!("{place}/{key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (at, (now, then)) in now.iter().zip(then).enumerate() {
                assert_holds(now, then, &format!("{place}/{at}"));
            }
        }
        _ => {
            let is_near =
                now.as_f64().zip(then.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-4);
            assert!(is_near || now == then, "{place} was {then}, and is {now}");
        }
    }
}

/// Spells the vectors in a script's state as version 2 of the .nut format does.
fn tag_vectors(value: &mut Value, is_state: bool) {
    match value {
        Value::Array(items)
            if is_state && items.len() == 3 && items.iter().all(Value::is_number) =>
        {
            *value = serde_json::json!({ "$vec3": items });
        }
        Value::Array(items) => items.iter_mut().for_each(|item| tag_vectors(item, is_state)),
        Value::Object(fields) => {
            fields
                .iter_mut()
                .for_each(|(key, it)| tag_vectors(it, is_state || key == "scriptState"));
        }
        _ => {}
    }
}

#[test]
fn the_files_of_every_release_give_the_tree_that_they_gave() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let releases = Vec::from_iter(fs::read_dir(stored).unwrap().map(|it| it.unwrap().path()));
    assert!(!releases.is_empty());
    for release in releases {
        // A pack writes its log beside its saves, so it gets a copy of those.
        let (out, saves) = (Project::new(), release.join("project/Saves"));
        fs::create_dir(out.path("Saves")).unwrap();
        for name in names(saves.clone()) {
            fs::copy(saves.join(&name), out.path("Saves").join(name)).unwrap();
        }
        for (run, tree) in RUNS {
            let mut tool = std::process::Command::new(env!("CARGO_BIN_EXE_scurry"));
            tool.arg("run").args(run.split(' ')).args(["--headless", "--strict", "--dump"]);
            tool.arg(out.path("now.nut"));
            if run.starts_with("game.pack") {
                tool.arg("--saves").arg(out.path("Saves"));
            }
            let ended = tool.current_dir(&release).output().unwrap();
            assert!(ended.status.success(), "{run}: {}", String::from_utf8_lossy(&ended.stderr));
            let mut then: Value =
                serde_json::from_slice(&fs::read(release.join(tree)).unwrap()).unwrap();
            if then["version"] == 1 {
                tag_vectors(&mut then, false);
            }
            assert_holds(&out.json("now.nut"), &then, &format!("{}: {run}: ", release.display()));
        }
    }
}
