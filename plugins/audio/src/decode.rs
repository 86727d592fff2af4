//! From the bytes of a WAV, Ogg Vorbis, MP3 or FLAC file to samples, a packet at a time.
//!
//! kira's own streams decode on a thread each, so what they give depends on timing. This is driven
//! by whoever wants the samples.

use crate::riff::Wave;
use crate::samples::{Stereo, tamed};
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

/// The samples that are decoded and dropped after a seek, since a packet leans on those before it.
const RUN_UP: u64 = 8192;

pub(crate) struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    pub sample_rate: u32,
    /// The sample that a seek has asked for, until it is reached.
    sought: Option<u64>,
    /// The length of an ADPCM sound. symphonia would play the padding of its last block too.
    adpcm_frames: Option<u64>,
    interleaved: Vec<f32>,
}

/// A file without the ID3 tag at its start, in which a cover picture could pass for sound.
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
        Ok(Self { format, codec, track, sample_rate, sought: None, adpcm_frames, interleaved })
    }

    /// The samples that are left, without decoding them. A header's count may be missing or wrong.
    pub fn count(mut self) -> Result<u64, String> {
        let mut samples: u64 = 0;
        while let Some(packet) = self.next_packet()? {
            samples = samples.saturating_add(packet.dur.get());
        }
        Ok(self.adpcm_frames.unwrap_or(samples))
    }

    /// Goes on from a later sample. In a file that cannot seek, all before it is decoded.
    pub fn seek(&mut self, sample: u64) {
        self.sought = Some(sample);
        // symphonia seeks in ADPCM as if a block were one frame, so `read` skips its blocks instead.
        if sample > RUN_UP && self.adpcm_frames.is_none() {
            let ts = Timestamp::new((sample - RUN_UP) as i64);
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
        if self.adpcm_frames.is_some() && self.sought.is_some_and(|sought| end <= sought as i64) {
            return Ok(true);
        }
        let decoded = match self.codec.decode(&packet) {
            Ok(decoded) => decoded,
            Err(_) if self.sought.is_some() => return Ok(true),
            Err(cause) => return Err(damaged(cause)),
        };
        let channels = decoded.num_planes();
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels, and only mono and stereo can play"));
        }
        let mut wanted = decoded.frames();
        if let Some(sought) = self.sought {
            wanted = wanted.min((end - sought as i64).max(0) as usize);
            self.sought = self.sought.filter(|_| wanted == 0);
        }
        decoded.copy_to_vec_interleaved(&mut self.interleaved);
        let frames = self.interleaved.chunks_exact(channels).skip(decoded.frames() - wanted);
        let padding = self.adpcm_frames.map_or(0, |length| (end as u64).saturating_sub(length));
        let frames = frames.take(wanted.saturating_sub(padding as usize));
        samples.extend(frames.map(|frame| [frame[0], frame[channels - 1]].map(tamed)));
        Ok(true)
    }

    /// A file that was cut short ends where it was cut, and a chain of Ogg streams with the first.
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
