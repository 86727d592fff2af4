//! One recording, as a resource.

use crate::decode::Decoder;
use crate::riff::Wave;
use crate::samples::{Samples, Stereo, tamed};
use scurry::{AssetError, Resource, Source};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A file of more seconds than this is streamed. Decoded, it would take 4 MB or more.
const LONGEST_DECODED: u64 = 10;

const SAMPLE_RATES: RangeInclusive<u32> = 1000..=384_000;

/// A WAV, Ogg Vorbis, MP3 or FLAC file, in mono or stereo.
///
/// Up to 10 seconds are decoded as they are loaded. A longer file is streamed: it stays in memory
/// as it is on disk, and is decoded while it plays.
pub struct Clip {
    pub(crate) samples: Samples,
    seconds: f64,
}

impl Clip {
    /// Sound that was made in code: pairs of left and right, from -1 to 1. The rate is held within
    /// 1 to 384 kHz.
    pub fn new(sample_rate: u32, samples: impl IntoIterator<Item = [f32; 2]>) -> Self {
        let sample_rate = sample_rate.clamp(*SAMPLE_RATES.start(), *SAMPLE_RATES.end());
        let samples: Arc<[Stereo]> = samples.into_iter().map(|it| it.map(tamed)).collect();
        let seconds = samples.len() as f64 / f64::from(sample_rate);
        Self { samples: Samples::Decoded { sample_rate, samples }, seconds }
    }

    /// How long it lasts at a pitch of 1.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Whether it is decoded while it plays.
    pub fn is_streamed(&self) -> bool {
        matches!(self.samples, Samples::Encoded(_))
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
        let is_streamed = count > LONGEST_DECODED * u64::from(rate);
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

impl Resource for Clip {
    const NAME: &str = "Sound";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        Self::read(source.bytes()?).map_err(|cause| source.error(cause))
    }

    fn placeholder() -> Option<Self> {
        Some(Self::new(0, []))
    }
}
