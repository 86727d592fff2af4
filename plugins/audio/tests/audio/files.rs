//! The four formats, streams, and files that are broken.

use crate::harness::*;
use scurry::prelude::*;
use scurry::serde_json::json;
use scurry_audio::{Clip, Sounds};

const ENCODED: [&str; 3] = ["ogg", "mp3", "flac"];

/// A file that sounds/generate.py has made.
fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/sounds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn stream(format: &str, time: f32) -> Game {
    let name = format!("long.{format}");
    let scene = json!([source("S", &name, json!({"time": time, "spatial": false}))]);
    Project::new().file(&name, fixture(&name)).scene(scene).start()
}

#[test]
fn every_format_plays_at_its_pitch_volume_and_length() {
    let encoded = ENCODED.map(|format| fixture(&format!("short.{format}")));
    for bytes in encoded.into_iter().chain([tone(440.0, 0.5)]) {
        let mut game = Project::new().file("sound.any", bytes).start();
        let clip: Handle<Clip> = game.engine.world().load("./sound.any").unwrap();
        assert_eq!((clip.get().seconds(), clip.get().is_streamed()), (0.5, false));
        game.engine.edit(|world| world.play_sound(clip));
        let heard = game.hear(30);
        assert_near(heard.pitch(), 440.0, 0.01);
        assert_near(heard.ears(440.0)[0], 1.0, 0.06);
        assert_eq!(game.settled().peak(), 0.0);
    }
}

#[test]
fn a_long_file_is_streamed_and_loops() {
    for format in ENCODED {
        let mut game = stream(format, 10.8);
        let clip: Handle<Clip> = game.engine.world().load(&format!("long.{format}")).unwrap();
        assert!(clip.get().is_streamed());
        assert_near(clip.get().seconds() as f32, 11.0, 0.015);
        assert_near(game.settled().ears(800.0)[0], 1.0, 0.1);
        game.hear(20);
        assert_near(game.settled().ears(300.0)[0], 1.0, 0.1);
        assert_eq!(game.project.errors(), [""; 0]);
    }
}

#[test]
fn a_stream_that_seeks_gives_the_samples_of_one_that_played_there() {
    for format in ENCODED {
        let mut whole = stream(format, 0.0);
        whole.hear(15);
        for time in [0.25, 0.75, 1.25, 1.75] {
            let (expected, found) = (whole.hear(30), stream(format, time).hear(30));
            let pairs = expected.0.iter().zip(&found.0).skip(FRAME);
            let worst = pairs.fold(0.0, |worst: f32, (a, b)| worst.max((a[0] - b[0]).abs()));
            assert!(worst < 0.001, "{format} at {time}: {worst}");
        }
    }
}

#[test]
fn a_file_that_cannot_play_is_named_with_the_cause() {
    let mut surround = wav(8000, &[0.0; 60]);
    (surround[22], surround[32]) = (3, 12);
    surround[28..32].copy_from_slice(&96_000_u32.to_le_bytes());
    let cases = [
        (b"These are words.".to_vec(), "it is not WAV, Ogg Vorbis, MP3 or FLAC"),
        (Vec::new(), "it is not WAV"),
        (wav(8000, &[]), "it holds no sound"),
        (wav(5, &[0.0; 9]), "its sample rate is 5 Hz"),
        (surround, "channel"),
    ];
    for (bytes, cause) in cases {
        let mut game = Project::new().file("bad.wav", bytes).start();
        game.engine.edit(|world| (0..2).for_each(|_| world.play_sound("./bad.wav")));
        assert_eq!(game.hear(1).peak(), 0.0);
        let errors = game.project.errors();
        assert!(errors.len() == 1 && errors[0].starts_with("./bad.wav: "), "{errors:?}");
        assert!(errors[0].contains(cause), "{errors:?}");
    }
}

#[test]
fn a_scene_with_a_missing_sound_plays_the_rest() {
    let scene = json!([source("S", "./gone.wav", json!({})), source("T", "./b.wav", json!({}))]);
    let mut game = Project::new().scene(scene).start();
    assert_eq!(game.settled().tones(), "b");
    let errors = game.project.errors();
    assert!(errors.len() == 1 && errors[0].contains("gone.wav"), "{errors:?}");
    assert_eq!(game.get("S", "sound"), "./gone.wav");
}

#[test]
fn a_file_that_is_cut_short_or_damaged_plays_or_is_refused() {
    let mut random = scurry::Random::new(7);
    for name in ["short.ogg", "short.mp3", "short.flac", "long.ogg", "long.mp3", "long.flac"] {
        let mut game = Project::new().start();
        for round in 0..6 {
            let mut bytes = fixture(name);
            let length = bytes.len();
            match round % 2 {
                0 => bytes.truncate(length - 1 - random.below(length / (1 + round * 4))),
                _ => (0..8).for_each(|_| bytes[random.below(length)] = random.bits() as u8),
            }
            let path = format!("{round}.any");
            game.engine.edit(|world| world.stop_music(0.0));
            std::fs::write(game.project.path(&path), bytes).unwrap();
            game.engine.edit(|world| world.play_music(path.as_str(), 0.0));
            game.hear(10);
            let (heard, errors) = (game.hear(2), game.project.errors());
            assert!(heard.peak() > 0.1 || errors.len() == 1, "{name}, round {round}: {errors:?}");
            assert!(errors.iter().all(|error| error.contains(&path)), "{errors:?}");
        }
    }
}
