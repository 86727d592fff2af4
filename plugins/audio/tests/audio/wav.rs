//! WAV files as tools write them: every common encoding, and headers that are not to the letter.

use crate::harness::*;
use scurry::prelude::*;
use scurry::serde_json::json;
use scurry_audio::{Clip, Sounds};

/// The bytes of a stereo frame of 16 bits.
const FRAME_BYTES: usize = 4;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/sounds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn chunk_of_length(id: &[u8; 4], length: u32, body: &[u8]) -> Vec<u8> {
    [id, &length.to_le_bytes(), body].concat()
}

fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    chunk_of_length(id, body.len() as u32, body)
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

fn patched(mut file: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    file[at..][..bytes.len()].copy_from_slice(bytes);
    file
}

/// Where the body of a chunk starts.
fn body_of(file: &[u8], id: &[u8; 4]) -> usize {
    file.windows(4).position(|window| window == id).unwrap() + 8
}

/// The format chunk of a stereo file at 8 kHz.
fn format(tag: u16, sample_bytes: u16, bits: u16, extension: &[u8]) -> Vec<u8> {
    let fields = [tag, 2, 8000, 0, 0, 0, 2 * sample_bytes, bits].map(u16::to_le_bytes).concat();
    chunk(b"fmt ", &[&fields, extension].concat())
}

fn extensible(tag: u16, sample_bytes: u16, valid_bits: u16) -> Vec<u8> {
    let guid = [tag, 0, 0, 0x0010, 0x0080, 0xaa00, 0x3800, 0x719b];
    let fields = [&[22, valid_bits, 3, 0][..], &guid].concat();
    let extension: Vec<u8> = fields.into_iter().flat_map(u16::to_le_bytes).collect();
    format(0xfffe, sample_bytes, 8 * sample_bytes, &extension)
}

/// A tenth of a second, in values that every encoding of 12 bits or more holds exactly.
fn samples<const N: usize>(encode: impl Fn(i16) -> [u8; N]) -> Vec<u8> {
    (0..1600).flat_map(|at| encode((at % 41 - 20) * 512)).collect()
}

/// The clip's seconds and all that is heard of it, or the error.
fn play(file: Vec<u8>) -> Result<(f64, Heard), String> {
    let mut game = Project::new().file("sound.wav", file).start();
    let clip: Handle<Clip> =
        game.engine.world().load("./sound.wav").map_err(|error| error.to_string())?;
    let seconds = clip.get().seconds();
    game.engine.edit(|world| world.play_sound(clip));
    Ok((seconds, game.hear((seconds * 60.0) as usize + 2)))
}

#[test]
fn every_spelling_of_the_same_samples_sounds_the_same() {
    let (fmt, pcm) = (format(1, 2, 16, &[]), samples(i16::to_le_bytes));
    let data = chunk(b"data", &pcm);
    let plain = riff(&[&fmt, &data]);
    let with_lengths = |riff_length: u32, data_length, trailer| {
        let file = riff(&[&fmt, &chunk_of_length(b"data", data_length, &pcm), trailer]);
        patched(file, 4, &riff_length.to_le_bytes())
    };
    let length = pcm.len() as u32;
    let tags = [chunk(b"cue ", &[0; 4]), chunk(b"LIST", b"INFOINAM\x02\0\0\0a\0")].concat();
    let wide = chunk(b"data", &samples(|value| (i32::from(value) << 16).to_le_bytes()));
    let packed = chunk(b"data", &samples(|value| [0, value as u8, (value >> 8) as u8]));
    let floats = chunk(b"data", &samples(|value| (f32::from(value) / 32768.0).to_le_bytes()));
    let doubles = chunk(b"data", &samples(|value| (f64::from(value) / 32768.0).to_le_bytes()));
    let unset = chunk_of_length(b"data", u32::MAX, &pcm);
    let variants = [
        ("a RIFF length without the header", with_lengths(length, length, &[])),
        ("a RIFF length with its own 8 bytes", with_lengths(length + 44, length, &[])),
        ("lengths of 0", with_lengths(0, 0, &[])),
        ("the lengths of an empty file", with_lengths(36, 0, &[])),
        ("lengths of all ones", with_lengths(u32::MAX, u32::MAX, &[])),
        ("a guess at the lengths", with_lengths(0x7fff_f024, 0x7fff_f000, &[])),
        ("a data length with the header", with_lengths(length + 36, length + 44, &[])),
        ("a cut within a frame", with_lengths(length + 436, length + 400, &[9; FRAME_BYTES - 1])),
        ("tags after an unset length", with_lengths(0, 0x7fff_0000, &tags)),
        ("tags after a length of 0", with_lengths(0, 0, &tags)),
        ("bytes after the end", [&plain[..], &[77; 128]].concat()),
        ("an odd chunk", riff(&[&fmt, &chunk(b"note", b"odd"), &[0], &data])),
        ("an odd chunk with no padding", riff(&[&fmt, &chunk(b"note", b"odd"), &data])),
        ("a broken tag", riff(&[&fmt, &chunk(b"LIST", b"INFOINAM\xff\0\0\0"), &data])),
        ("a wrong fact", riff(&[&fmt, &chunk(b"fact", &[1; 8]), &data])),
        ("the format last", riff(&[&data, &fmt])),
        ("a long format", riff(&[&format(1, 2, 16, &[2, 0, 0, 0]), &data])),
        ("RF64", patched(riff(&[&chunk(b"ds64", &[0; 28]), &fmt, &unset]), 0, b"RF64")),
        ("12 bits", riff(&[&format(1, 2, 12, &[]), &data])),
        ("24 bits", riff(&[&format(1, 3, 24, &[]), &packed])),
        ("32 bits", riff(&[&format(1, 4, 32, &[]), &wide])),
        ("floats", riff(&[&format(3, 4, 32, &[]), &floats])),
        ("doubles", riff(&[&format(3, 8, 64, &[0; 2]), &doubles])),
        ("extensible", riff(&[&extensible(1, 2, 16), &data])),
        ("extensible, valid bits unset", riff(&[&extensible(1, 3, 0), &packed])),
        ("extensible, 24 bits in 32", riff(&[&extensible(1, 4, 24), &wide])),
        ("extensible floats", riff(&[&extensible(3, 4, 32), &floats])),
    ];
    let (seconds, expected) = play(plain).unwrap();
    assert!(seconds == 0.1 && expected.peak() > 0.3);
    for (name, file) in variants {
        let (seconds, heard) = play(file).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(seconds == 0.1 && heard.0 == expected.0, "{name}: {seconds} s");
    }
}

#[test]
fn companded_and_adpcm_files_play_at_their_pitch_volume_and_exact_length() {
    for encoding in ["a-law", "mu-law", "ima-adpcm", "ms-adpcm"] {
        let (seconds, heard) = play(fixture(&format!("{encoding}.wav"))).unwrap();
        assert_eq!(seconds, 0.2, "{encoding}");
        let heard = Heard(heard.0[..12 * FRAME].into());
        assert_near(heard.ears(400.0)[0], 1.0, 0.06);
        assert_near(heard.ears(600.0)[1], 1.0, 0.06);
        assert!(heard.ears(600.0)[0] < 0.02, "{encoding}");
    }
}

#[test]
fn a_companded_file_needs_no_extension_to_its_format() {
    let file = fixture("mu-law.wav");
    let short = riff(&[&format(7, 1, 8, &[]), &file[body_of(&file, b"data") - 8..]]);
    assert!(play(short).unwrap().1.0 == play(file).unwrap().1.0);
}

#[test]
fn an_mp3_within_a_wav_plays() {
    let mp3 = fixture("short.mp3");
    let wrapped = riff(&[&format(0x55, 0, 0, &[0; 14]), &chunk(b"data", &mp3)]);
    assert!(play(wrapped).unwrap().1.0 == play(mp3).unwrap().1.0);
}

#[test]
fn adpcm_plays_whole_with_a_short_last_block_or_an_unset_count() {
    for encoding in ["ima-adpcm", "ms-adpcm"] {
        let file = fixture(&format!("{encoding}.wav"));
        let (_, expected) = play(file.clone()).unwrap();
        // The last 8 bytes are padding.
        let (seconds, heard) = play(file[..file.len() - 8].into()).unwrap();
        assert!(seconds == 0.2 && heard.0 == expected.0, "{encoding}: {seconds} s");
        let (seconds, heard) =
            play(patched(file.clone(), body_of(&file, b"fact"), &[0; 4])).unwrap();
        assert!(seconds > 0.2 && heard.0[..11 * FRAME] == expected.0[..11 * FRAME], "{encoding}");
    }
}

#[test]
fn an_adpcm_stream_that_seeks_gives_the_samples_of_one_that_played_there() {
    for encoding in ["ima-adpcm", "ms-adpcm"] {
        let file = fixture(&format!("{encoding}.wav"));
        let (header, blocks) = file.split_at(body_of(&file, b"data"));
        let long = patched([header, &blocks.repeat(44)].concat(), header.len() - 4, &[0xff; 4]);
        let start = |time: f32| {
            let nut = source("S", "long.wav", json!({"time": time, "spatial": false}));
            Project::new().file("long.wav", &long).scene(json!([nut])).start()
        };
        let mut whole = start(0.0);
        let clip: Handle<Clip> = whole.engine.world().load("long.wav").unwrap();
        assert!(clip.get().is_streamed());
        whole.hear(120);
        let (expected, found) = (whole.hear(10), start(2.0).hear(10));
        let pairs = expected.0.iter().zip(&found.0).skip(FRAME);
        let worst = pairs.fold(0.0, |worst: f32, (a, b)| worst.max((a[0] - b[0]).abs()));
        assert!(worst < 0.001 && found.peak() > 0.4, "{encoding}: {worst}");
    }
}

#[test]
fn a_wav_that_cannot_play_says_why() {
    let data = chunk(b"data", &[1; 48]);
    for (file, cause) in [
        (riff(&[&format(0x31, 1, 0, &[]), &data]), "encoding, 0x0031"),
        (riff(&[&format(1, 2, 0, &[]), &data]), "0 bits"),
        (riff(&[&format(1, 4, 24, &[]), &data]), "unstated layout"),
        (riff(&[&format(1, 2, 16, &[]), &chunk(b"data", &[]), &chunk(b"note", b"ab")]), "no sound"),
    ] {
        let error = play(file).err().unwrap();
        assert!(error.starts_with("./sound.wav: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn no_damage_to_a_header_makes_the_loader_panic() {
    let game = Project::new().start();
    for encoding in ["mu-law", "ima-adpcm", "ms-adpcm"] {
        let file = fixture(&format!("{encoding}.wav"));
        for at in 0..body_of(&file, b"data") + 16 {
            let damaged = [0, 1, 0x7f, 0xff].map(|byte| patched(file.clone(), at, &[byte]));
            for (number, bytes) in
                damaged.iter().map(Vec::as_slice).chain([&file[..at]]).enumerate()
            {
                let name = format!("{encoding}-{at}-{number}.wav");
                std::fs::write(game.project.path(&name), bytes).unwrap();
                if let Err(error) = game.engine.world().load::<Clip>(&name) {
                    assert!(!error.to_string().contains("panicked"), "{error}");
                }
            }
        }
    }
}
