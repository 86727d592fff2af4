//! Decodes a WAV, Ogg Vorbis, MP3 or FLAC file to samples, a packet at a time.
//!
//! kira's streams decode on a thread each, so their output depends on timing. This decoder runs on
//! its caller's thread.

use crate::riff::Wave;
use crate::samples::{Stereo, sanitize};
use std::io::{Cursor, ErrorKind};
use std::sync::Arc;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

/// Samples decoded and dropped after a seek, because a packet depends on the packets before it.
const PREROLL_SAMPLES: u64 = 8192;

pub(crate) struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    pub sample_rate: u32,
    /// The target sample of a seek, until decoding reaches it.
    seek_target: Option<u64>,
    /// The length of an ADPCM sound. symphonia would play the padding of its last block too.
    adpcm_frames: Option<u64>,
    interleaved: Vec<f32>,
}

/// A file without its leading ID3 tag, whose cover picture could be mistaken for audio frames.
struct Untagged(Arc<[u8]>);

impl AsRef<[u8]> for Untagged {
    fn as_ref(&self) -> &[u8] {
        let [b'I', b'D', b'3', _, _, _, a, b, c, d, ref rest @ ..] = *self.0 else {
            return &self.0;
        };
        let add_digit = |size, digit| size << 7 | usize::from(digit & 0x7f);
        rest.get([a, b, c, d].into_iter().fold(0, add_digit)..).unwrap_or_default()
    }
}

impl Decoder {
    pub fn open(file: &Arc<[u8]>) -> Result<Self, String> {
        let bytes = Box::new(Cursor::new(Untagged(Arc::clone(file))));
        let stream = MediaSourceStream::new(bytes, Default::default());
        let format = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(|cause| format!("it is not WAV, Ogg Vorbis, MP3 or FLAC ({cause})"))?;
        let Some(Track { id, codec_params: Some(CodecParameters::Audio(parameters)), .. }) =
            format.default_track(TrackType::Audio)
        else {
            return Err("it has no sound track".into());
        };
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &Default::default())
            .map_err(|_| "its sound is not encoded as PCM, ADPCM, Vorbis, MP3 or FLAC")?;
        let (track, sample_rate) = (*id, parameters.sample_rate.unwrap_or(0));
        let adpcm_frames = Wave::parse(file).and_then(|wave| wave.adpcm_frames());
        let interleaved = Vec::new();
        Ok(Self { format, codec, track, sample_rate, seek_target: None, adpcm_frames, interleaved })
    }

    /// Counts the remaining samples without decoding. A header's count may be missing or wrong.
    pub fn count(mut self) -> Result<u64, String> {
        let mut samples: u64 = 0;
        while let Some(packet) = self.next_packet()? {
            samples = samples.saturating_add(packet.dur.get());
        }
        Ok(self.adpcm_frames.unwrap_or(samples))
    }

    /// Skips ahead to a sample. An unseekable file is decoded up to that sample.
    pub fn seek(&mut self, sample: u64) {
        self.seek_target = Some(sample);
        // symphonia seeks in ADPCM as if a block were one frame, so `read` skips blocks instead.
        if sample > PREROLL_SAMPLES && self.adpcm_frames.is_none() {
            let ts = Timestamp::new((sample - PREROLL_SAMPLES) as i64);
            let to = SeekTo::Timestamp { ts, track_id: self.track };
            if self.format.seek(SeekMode::Accurate, to).is_ok() {
                self.codec.reset();
            }
        }
    }

    /// Appends one packet's samples, which may be none. False at the end of the file.
    pub fn read(&mut self, samples: &mut Vec<Stereo>) -> Result<bool, String> {
        let Some(packet) = self.next_packet()? else { return Ok(false) };
        let end = packet.pts.get() + (packet.trim_start.get() + packet.dur.get()) as i64;
        if self.adpcm_frames.is_some()
            && self.seek_target.is_some_and(|seek_target| end <= seek_target as i64)
        {
            return Ok(true);
        }
        let decoded = match self.codec.decode(&packet) {
            Ok(decoded) => decoded,
            Err(_) if self.seek_target.is_some() => return Ok(true),
            Err(cause) => return Err(damaged(cause)),
        };
        let channels = decoded.num_planes();
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels, and only mono and stereo can play"));
        }
        let mut wanted = decoded.frames();
        if let Some(seek_target) = self.seek_target {
            wanted = wanted.min((end - seek_target as i64).max(0) as usize);
            self.seek_target = self.seek_target.filter(|_| wanted == 0);
        }
        decoded.copy_to_vec_interleaved(&mut self.interleaved);
        let frames = self.interleaved.chunks_exact(channels).skip(decoded.frames() - wanted);
        let padding = self.adpcm_frames.map_or(0, |length| (end as u64).saturating_sub(length));
        let frames = frames.take(wanted.saturating_sub(padding as usize));
        samples.extend(frames.map(|frame| [frame[0], frame[channels - 1]].map(sanitize)));
        Ok(true)
    }

    /// A truncated file ends at the cut, and a chained Ogg file ends with its first stream.
    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            return match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => continue,
                Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => Ok(None),
                Err(Error::ResetRequired) => Ok(None),
                outcome => outcome.map_err(damaged),
            };
        }
    }
}

fn damaged(cause: Error) -> String {
    format!("its sound is damaged ({cause})")
}
