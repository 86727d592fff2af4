//! Captures the mix to a 16-bit stereo WAV file that is valid after every frame, even in a crash.

use crate::mixer::{Mixer, SAMPLE_RATE, Stereo};
use hound::{SampleFormat, WavSpec, WavWriter};
use scurry::Error;
use std::fs::File;
use std::io::{self, BufWriter};

/// The most stereo samples that fit in 4 GiB beside the header. hound's lengths would overflow.
const MAX_SAMPLES: usize = (u32::MAX as usize - 44) / 4;

pub(crate) struct Capture {
    path: String,
    file: WavWriter<BufWriter<File>>,
    seconds: f64,
    samples: Vec<Stereo>,
}

impl Capture {
    pub fn create(path: &str) -> Result<Self, Error> {
        let (sample_rate, sample_format) = (SAMPLE_RATE, SampleFormat::Int);
        let spec = WavSpec { channels: 2, sample_rate, bits_per_sample: 16, sample_format };
        let file = WavWriter::create(path, spec).and_then(|mut it| it.flush().map(|()| it));
        let file = file.map_err(|cause| unwritable(path, &cause))?;
        Ok(Self { path: path.into(), file, seconds: 0.0, samples: Vec::new() })
    }

    pub fn record(&mut self, mixer: &mut dyn Mixer, dt: f32) -> Result<(), Error> {
        self.seconds += f64::from(dt);
        let total = (self.seconds * f64::from(SAMPLE_RATE)).round() as usize;
        self.append(mixer, total).map_err(|cause| unwritable(&self.path, &cause))
    }

    /// Renders until the file has `total` samples, and updates its header.
    fn append(&mut self, mixer: &mut dyn Mixer, total: usize) -> hound::Result<()> {
        if total > MAX_SAMPLES {
            return Err(io::Error::other("a WAV file cannot hold more than 4 GiB").into());
        }
        self.samples.clear();
        self.samples.resize(total - self.file.duration() as usize, [0.0; 2]);
        mixer.render(&mut self.samples);
        let mut writer = self.file.get_i16_writer(2 * self.samples.len() as u32);
        for sample in self.samples.as_flattened() {
            writer.write_sample((sample * f32::from(i16::MAX)).round() as i16);
        }
        writer.flush()?;
        self.file.flush()
    }
}

fn unwritable(path: &str, cause: &hound::Error) -> Error {
    Error::custom(format_args!("cannot write the sound: {cause}")).in_file(path, None)
}
