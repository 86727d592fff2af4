//! An audio module that writes what it mixes to a 16-bit stereo WAV file.
//!
//! ```json
//! { "path": "libscurry_file_audio.so", "settings": { "file": "heard.wav" } }
//! ```

use hound::{SampleFormat, WavSpec, WavWriter};
use scurry_module::*;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufWriter;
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
    wav: WavWriter<BufWriter<File>>,
    seconds: f64,
    clips: BTreeMap<u64, Arc<Clip>>,
    /// The playing voices. Each voice's `from_seconds` is its playback position.
    voices: BTreeMap<u64, (Voice, Arc<Clip>)>,
}

export!(AudioRef, FileAudio);

impl Module for FileAudio {
    fn create(host: HostRef<'static>) -> Outcome<Self> {
        let Settings { file } = serde_json::from_str(&host.settings()?)?;
        let spec = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let mut wav = WavWriter::create(&file, spec)
            .map_err(|cause| Failure::new(format!("{file}: {cause}")))?;
        wav.flush()?;
        Ok(Self { wav, seconds: 0.0, clips: BTreeMap::new(), voices: BTreeMap::new() })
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
        let mut mix = vec![[0.0; 2]; (due - self.wav.duration()) as usize];
        self.voices
            .retain(|_, (voice, clip)| mix.iter_mut().all(|sum| add_sample(voice, clip, sum)));
        for sample in mix.as_flattened() {
            self.wav.write_sample((sample * 32767.0) as i16)?;
        }
        // A flush updates the header, so that the file is valid however the game ends.
        Ok(self.wav.flush()?)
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
