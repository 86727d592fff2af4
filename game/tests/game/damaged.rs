//! Seeded recordings: any input replays as it was played, and damage is never a panic.

use crate::damage::{damage_bytes, damage_json, pick};
use crate::project::*;
use scurry::Random;
use serde_json::{Value, json};

const FRAMES: usize = 12;

fn random_event(random: &mut Random) -> Value {
    let [x, y] = [(); 2].map(|()| random.range(-1.0..1.0));
    let key = pick(&["W", "A", "Space", "MouseLeft", "PadSouth"], random);
    let events = [
        json!({"press": key}),
        json!({"release": key}),
        json!({"mouse": [x * 90.0, y * 90.0]}),
        json!({"cursor": [x * 64.0, y * 48.0]}),
        json!({"wheel": x}),
        json!({"text": "ß\"\\𝄞"}),
        json!({"scale": 1.5 + x}),
        json!({"axis": "PadLeftY", "value": y}),
    ];
    with(pick(&events, random).clone(), json!({"frame": random.below(FRAMES)}))
}

/// Records random input, and a level that loads, in run.rec. Returns the hash at the end.
fn record(project: &Project, random: &mut Random) -> Value {
    project.write("level.nut", level(5));
    project.script([(0..60).map(|_| random_event(random)).collect()]);
    let flags = format!("--input input.json --frames {FRAMES} --set Headless_Load_Frames=2");
    project.report(&format!("{flags} --record run.rec"))["world_hash"].clone()
}

#[test]
fn any_input_replays_as_it_was_recorded() {
    let (project, mut random) = (Project::new([airlock("level.nut")]), Random::new(1));
    for _ in 0..4 {
        let hash = record(&project, &mut random);
        assert_eq!(project.report("--replay run.rec")["world_hash"], hash);
    }
}

#[test]
fn a_damaged_recording_plays_or_is_refused_with_its_file() {
    let (project, mut random) = (Project::new([airlock("level.nut")]), Random::new(2));
    record(&project, &mut random);
    let (mut sound, mut played) = (project.recording("run.rec"), 0);
    // The recording of another version plays on where it diverges.
    sound[0]["engine"] = json!("0.0.9");
    // An error in a file that an option names is that file's.
    let options = sound[0]["options"].as_object_mut().unwrap();
    options.retain(|key, _| ["Actions", "Gravity", "Window Size", "Navigation"].contains(&&**key));
    sound[0]["profile"] = json!({"volume": 0.5});
    sound[3]["saves"] =
        json!({"list": [{"name": "a", "time": 7}], "texts": {"a": "{}", "b": null}});
    for _ in 0..40 {
        let mut lines = sound.clone();
        for _ in 0..3 {
            damage_json(&mut lines[random.below(FRAMES + 1)], &mut random);
        }
        let mut bytes = String::from_iter(lines.iter().map(|it| format!("{it}\n"))).into_bytes();
        if random.chance(0.2) {
            damage_bytes(&mut bytes, &mut random);
        }
        std::fs::write(project.path("damaged.rec"), bytes).unwrap();
        let ended = project.run("--replay damaged.rec --workers 1");
        assert!(ended.code.is_some() && !ended.stderr.contains("panicked"), "{ended:#?}");
        let last = ended.complaints().pop().unwrap_or_default();
        assert!(ended.code == Some(0) || last.contains("damaged.rec"), "{ended:#?}");
        played += u32::from(ended.code == Some(0));
    }
    assert!((4..36).contains(&played), "{played}");
}
