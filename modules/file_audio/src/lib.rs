//! An audio module that writes what it mixes to a 16-bit stereo WAV file.
//!
//! ```json
//! { "path": "libscurry_file_audio.so", "settings": { "file": "heard.wav" } }
//! ```

use scurry_module::*;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::sync::Arc;

const SAMPLE_RATE: u32 = 48_000;

#[derive(Deserialize)]
struct Settings {
    file: String,
}

struct Clip {
    sample_rate: f64,
    samples: Vec<[f32; 2]>,
}

struct FileAudio {
    file: File,
    seconds: f64,
    written: u32,
    clips: BTreeMap<u64, Arc<Clip>>,
    /// The playing voices. Each voice's `from_seconds` is its playback position.
    voices: BTreeMap<u64, (Voice, Arc<Clip>)>,
}

export!(AudioRef, FileAudio);

impl Module for FileAudio {
    fn create(host: HostRef<'static>) -> Outcome<Self> {
        let Settings { file } = serde_json::from_str(&host.settings()?)?;
        let mut file =
            File::create(&file).map_err(|cause| Failure::new(format!("{file}: {cause}")))?;
        file.write_all(&header(0))?;
        Ok(Self { file, seconds: 0.0, written: 0, clips: BTreeMap::new(), voices: BTreeMap::new() })
    }
}

impl Audio for FileAudio {
    fn load(&mut self, clip: u64, sample_rate: u32, samples: &[f32]) -> Outcome {
        let samples = samples.as_chunks().0.to_vec();
        self.clips.insert(clip, Arc::new(Clip { sample_rate: sample_rate.into(), samples }));
        Ok(())
    }

    fn unload(&mut self, clip: u64) -> Outcome {
        self.clips.remove(&clip);
        Ok(())
    }

    fn play(&mut self, changes: &[Voice], dt: f32) -> Outcome {
        for change in changes {
            if change.flags.has(VoiceFlags::STOP) {
                self.voices.remove(&change.id);
            } else if let Some((voice, _)) = self.voices.get_mut(&change.id) {
                (voice.gains, voice.speed) = (change.gains, change.speed);
            } else if let Some(clip) =
                self.clips.get(&change.clip).filter(|_| change.flags.has(VoiceFlags::START))
            {
                self.voices.insert(change.id, (*change, Arc::clone(clip)));
            }
        }
        self.seconds += f64::from(dt);
        let due = (self.seconds * f64::from(SAMPLE_RATE)).round() as u32;
        let mut mix = vec![[0.0; 2]; (due - self.written) as usize];
        self.voices
            .retain(|_, (voice, clip)| mix.iter_mut().all(|sum| add_sample(voice, clip, sum)));
        let bytes = mix.as_flattened().iter().flat_map(|it| ((it * 32767.0) as i16).to_le_bytes());
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(&bytes.collect::<Vec<u8>>())?;
        // The header is rewritten in every frame, so that the file is valid however the game ends.
        self.written = due;
        self.file.rewind()?;
        Ok(self.file.write_all(&header(due))?)
    }
}

/// Adds a voice's next sample, unless it has ended.
fn add_sample(voice: &mut Voice, clip: &Clip, sum: &mut [f32; 2]) -> bool {
    let mut at = (voice.from_seconds * clip.sample_rate) as usize;
    if voice.flags.has(VoiceFlags::LOOPING) {
        at %= clip.samples.len().max(1);
    }
    let Some(&[left, right]) = clip.samples.get(at) else { return false };
    let sample =
        if voice.flags.has(VoiceFlags::MONO) { [left.midpoint(right); 2] } else { [left, right] };
    (0..2).for_each(|side| sum[side] += sample[side] * voice.gains[side]);
    voice.from_seconds += f64::from(voice.speed) / f64::from(SAMPLE_RATE);
    true
}

fn header(samples: u32) -> Vec<u8> {
    let (bytes, number): (u32, fn(u32) -> [u8; 4]) = (samples.saturating_mul(4), u32::to_le_bytes);
    let (pcm_stereo, four_bytes_of_16_bits) = ([1, 0, 2, 0], [4, 0, 16, 0]);
    let riff = [*b"RIFF", number(bytes.saturating_add(36)), *b"WAVE"];
    let rates = [number(SAMPLE_RATE), number(SAMPLE_RATE * 4)];
    let format = [*b"fmt ", number(16), pcm_stereo, rates[0], rates[1], four_bytes_of_16_bits];
    [&riff[..], &format, &[*b"data", number(bytes)]].concat().concat()
}
