//! An audio clip, as a resource.

use crate::decode::Decoder;
use crate::riff::Wave;
use crate::samples::{Samples, Stereo, sanitize};
use scurry::{AssetError, Resource, Source};
use scurry_assets::{Base64, write_saved};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Longer files are streamed, because their decoded samples would take 4 MB or more.
const MAX_DECODED_SECONDS: u64 = 10;

const SAMPLE_RATES: RangeInclusive<u32> = 1000..=384_000;

/// A WAV, Ogg Vorbis, MP3 or FLAC file, in mono or stereo.
///
/// A file of up to 10 seconds is decoded on loading. A longer file is streamed: it stays encoded in
/// memory, and is decoded while it plays.
pub struct Clip {
    pub(crate) samples: Samples,
    seconds: f64,
}

/// A clip that was made in code, as a saved game holds it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedClip {
    sample_rate: u32,
    samples: Base64<Stereo>,
}

impl Clip {
    /// Makes a clip from pairs of left and right samples, from -1 to 1. The sample rate is clamped
    /// between 1 and 384 kHz.
    pub fn new(sample_rate: u32, samples: impl IntoIterator<Item = [f32; 2]>) -> Self {
        let sample_rate = sample_rate.clamp(*SAMPLE_RATES.start(), *SAMPLE_RATES.end());
        let samples: Arc<[Stereo]> = samples.into_iter().map(|it| it.map(sanitize)).collect();
        let seconds = samples.len() as f64 / f64::from(sample_rate);
        Self { samples: Samples::Decoded { sample_rate, samples }, seconds }
    }

    /// The clip's duration at a pitch of 1.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Whether the clip is decoded while it plays.
    pub fn is_streamed(&self) -> bool {
        matches!(self.samples, Samples::Encoded(_))
    }

    /// `None` for a streamed clip, which only a file makes.
    pub(crate) fn to_saved(&self) -> Option<SavedClip> {
        let Samples::Decoded { sample_rate, ref samples } = self.samples else { return None };
        Some(SavedClip { sample_rate, samples: Base64(samples.to_vec()) })
    }

    fn read(file: Vec<u8>) -> Result<Self, String> {
        let rebuilt = Wave::parse(&file).map(|wave| wave.rebuild()).transpose()?;
        let file: Arc<[u8]> = rebuilt.unwrap_or(file).into();
        let mut decoder = Decoder::open(&file)?;
        let rate = decoder.sample_rate;
        if !SAMPLE_RATES.contains(&rate) {
            return Err(format!("its sample rate is {rate} Hz, outside 1 to 384 kHz"));
        }
        let count = Decoder::open(&file)?.count()?;
        let is_streamed = count > MAX_DECODED_SECONDS * u64::from(rate);
        // The start of a stream is decoded too, so that a file that cannot play fails now.
        let mut samples = Vec::new();
        while (!is_streamed || samples.is_empty()) && decoder.read(&mut samples)? {}
        if samples.is_empty() {
            Err("it holds no sound".into())
        } else if is_streamed {
            Ok(Self { samples: Samples::Encoded(file), seconds: count as f64 / f64::from(rate) })
        } else {
            Ok(Self::new(rate, samples))
        }
    }
}

impl From<SavedClip> for Clip {
    fn from(SavedClip { sample_rate, samples }: SavedClip) -> Self {
        Self::new(sample_rate, samples.0)
    }
}

impl Resource for Clip {
    const NAME: &str = "Sound";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        Self::read(source.bytes()?).map_err(|cause| source.error(cause))
    }

    fn placeholder() -> Option<Self> {
        Some(Self::new(0, []))
    }

    fn write_inline<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_saved(serializer, || self.to_saved())
    }

    fn read_inline<'de, D: Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        SavedClip::deserialize(object).map(Self::from)
    }
}
