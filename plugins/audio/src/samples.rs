//! Sample data, as decoders produce it and mixers take it.

use std::sync::Arc;

/// A value for the left channel, and one for the right.
pub type Stereo = [f32; 2];

/// A clip's audio data.
#[derive(Clone, Debug)]
pub enum Samples {
    /// Ready to mix.
    Decoded {
        /// The sample rate, in Hz.
        sample_rate: u32,
        /// Finite samples, mostly from -1 to 1.
        samples: Arc<[Stereo]>,
    },
    /// A whole WAV, Ogg Vorbis, MP3 or FLAC file, to be decoded while it plays.
    Encoded(Arc<[u8]>),
}

/// Makes a sample finite. One NaN or infinity would silence the mix for good.
pub(crate) fn sanitize(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-16.0, 16.0) }
}
