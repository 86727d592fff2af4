//! Writing a 16-bit stereo WAV file that is whole after every frame, however the game ends.

use crate::samples::Stereo;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

const HEADER_BYTES: u32 = 44;

pub(crate) struct WavWriter {
    file: File,
    sample_rate: u32,
    /// The size of the file.
    size: u32,
    bytes: Vec<u8>,
}

impl WavWriter {
    pub fn create(path: &str, sample_rate: u32) -> io::Result<Self> {
        let mut writer =
            Self { file: File::create(path)?, sample_rate, size: HEADER_BYTES, bytes: Vec::new() };
        writer.write_header().map(|()| writer)
    }

    pub fn append(&mut self, samples: &[Stereo]) -> io::Result<()> {
        let encode = |sample: &f32| ((sample * f32::from(i16::MAX)).round() as i16).to_le_bytes();
        self.bytes.clear();
        self.bytes.extend(samples.as_flattened().iter().flat_map(encode));
        let size = u32::try_from(self.size as usize + self.bytes.len())
            .map_err(|_| io::Error::other("a WAV file cannot hold more than 4 GiB"))?;
        self.file.seek(SeekFrom::Start(self.size.into()))?;
        self.file.write_all(&self.bytes)?;
        self.size = size;
        self.write_header()
    }

    fn write_header(&mut self) -> io::Result<()> {
        let halves = |low: u32, high: u32| (low | high << 16).to_le_bytes();
        let header = [
            *b"RIFF",
            (self.size - 8).to_le_bytes(),
            *b"WAVE",
            *b"fmt ",
            16_u32.to_le_bytes(),
            halves(1, 2), // PCM, in two channels.
            self.sample_rate.to_le_bytes(),
            (self.sample_rate * 4).to_le_bytes(),
            halves(4, 16), // The bytes of a pair, and the bits of a sample.
            *b"data",
            (self.size - HEADER_BYTES).to_le_bytes(),
        ];
        self.file.rewind()?;
        self.file.write_all(header.as_flattened())
    }
}
