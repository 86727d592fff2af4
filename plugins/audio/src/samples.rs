//! Sound as numbers, which a decoder gives and a mixer takes.

use std::sync::Arc;

/// A value for the left channel, and one for the right.
pub type Stereo = [f32; 2];

/// The sound of a clip.
#[derive(Clone, Debug)]
pub enum Samples {
    /// Ready to mix.
    Decoded {
        /// The samples in a second.
        sample_rate: u32,
        /// Finite, and mostly from -1 to 1.
        samples: Arc<[Stereo]>,
    },
    /// A whole WAV, Ogg Vorbis, MP3 or FLAC file, to be decoded while it plays.
    Encoded(Arc<[u8]>),
}

/// One NaN or infinity would silence the mix for good.
pub(crate) fn tamed(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-16.0, 16.0) }
}
