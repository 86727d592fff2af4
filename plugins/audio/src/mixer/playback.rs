//! One voice on the mixing thread, as a custom kira sound.
//!
//! kira's own sounds fall silent at -60 dB and drop a channel as they pan, and its streams depend
//! on timing. A [`Playback`] has a gain for each ear, and decodes a stream on demand.

use super::{Samples, Stereo, VoiceMix};
use crate::decode::Decoder;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};
use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

/// The duration of a gain change: long enough not to click, and shorter than a frame.
const RAMP_SECONDS: f64 = 0.008;

/// Set when a voice ends, with the decoding error if there was one.
type Outcome = Arc<OnceLock<Result<(), String>>>;

pub(super) struct Playback {
    reader: SampleReader,
    sample_rate: f64,
    looping: bool,
    mono: bool,
    /// The four samples to interpolate. The play position is `fraction` past the second.
    window: [Frame; 4],
    fraction: f64,
    /// How many samples have been read past the clip's end.
    overrun: usize,
    /// The start and end gains of the current ramp. `ramp` is its progress, from 0 to 1.
    gains: [Frame; 2],
    ramp: f64,
    speed: f64,
    stopping: bool,
    /// New gains and speed, or `None` to stop.
    commands: CommandReader<Option<VoiceMix>>,
    outcome: Outcome,
}

/// The game's end of a [`Playback`].
pub(super) struct PlaybackHandle {
    commands: CommandWriter<Option<VoiceMix>>,
    outcome: Outcome,
}

/// Reads a clip's samples in order.
enum SampleReader {
    Decoded { samples: Arc<[Stereo]>, next: usize },
    Stream { file: Arc<[u8]>, decoder: Decoder, packet: Vec<Stereo>, next: usize },
}

impl PlaybackHandle {
    pub fn change(&mut self, mix: VoiceMix) {
        self.commands.write(Some(mix));
    }

    pub fn stop(&mut self) {
        self.commands.write(None);
    }

    pub fn outcome(&self) -> Option<&Result<(), String>> {
        self.outcome.get()
    }
}

impl SampleReader {
    /// Opens a clip at a position, and also returns its sample rate.
    fn open(samples: &Samples, from_seconds: f64) -> Result<(Self, u32), String> {
        let index = |sample_rate| (from_seconds * f64::from(sample_rate)).round() as usize;
        Ok(match *samples {
            Samples::Decoded { sample_rate, ref samples } => (
                Self::Decoded { samples: Arc::clone(samples), next: index(sample_rate) },
                sample_rate,
            ),
            Samples::Encoded(ref file) => {
                let mut decoder = Decoder::open(file)?;
                let sample_rate = decoder.sample_rate;
                if from_seconds > 0.0 {
                    decoder.seek(index(sample_rate) as u64);
                }
                let file = Arc::clone(file);
                (Self::Stream { file, decoder, packet: Vec::new(), next: 0 }, sample_rate)
            }
        })
    }

    #[inline]
    fn next(&mut self) -> Result<Option<Stereo>, String> {
        let (samples, next): (&[Stereo], &mut usize) = match self {
            Self::Decoded { samples, next } => (samples, next),
            Self::Stream { decoder, packet, next, .. } => {
                if *next >= packet.len() {
                    packet.clear();
                    *next = 0;
                    while packet.is_empty() && decoder.read(packet)? {}
                }
                (packet, next)
            }
        };
        Ok(samples.get(*next).copied().inspect(|_| *next += 1))
    }

    fn rewind(&mut self) -> Result<(), String> {
        match self {
            Self::Decoded { next, .. } => *next = 0,
            Self::Stream { file, decoder, .. } => *decoder = Decoder::open(file)?,
        }
        Ok(())
    }
}

impl Playback {
    pub fn new(
        samples: &Samples,
        from_seconds: f64,
        looping: bool,
        mono: bool,
        VoiceMix { gains: [left, right], speed }: VoiceMix,
    ) -> Result<(Self, PlaybackHandle), String> {
        let (reader, sample_rate) = SampleReader::open(samples, from_seconds)?;
        let (writer, commands) = command_writer_and_reader();
        let handle = PlaybackHandle { commands: writer, outcome: Outcome::default() };
        let mut playback = Self {
            reader,
            sample_rate: sample_rate.into(),
            looping,
            mono,
            window: [Frame::ZERO; 4],
            fraction: 0.0,
            overrun: 0,
            gains: [Frame::ZERO, Frame::new(left, right)],
            // Fade in to avoid a click, except at the clip's start, which keeps its attack.
            ramp: if from_seconds > 0.0 { 0.0 } else { 1.0 },
            speed: speed.into(),
            stopping: false,
            commands,
            outcome: Arc::clone(&handle.outcome),
        };
        (0..3).try_for_each(|_| playback.step())?;
        Ok((playback, handle))
    }

    /// Slides the window on by a sample.
    #[inline]
    fn step(&mut self) -> Result<(), String> {
        let mut sample = self.reader.next()?;
        if sample.is_none() && self.looping {
            self.reader.rewind()?;
            sample = self.reader.next()?;
        }
        self.overrun += usize::from(sample.is_none());
        let [left, right] = sample.unwrap_or_default();
        let frame = Frame::new(left, right);
        let [_, a, b, c] = self.window;
        self.window = [a, b, c, if self.mono { frame.as_mono() } else { frame }];
        Ok(())
    }

    #[inline]
    fn gain(&self) -> Frame {
        self.gains[0] + (self.gains[1] - self.gains[0]) * self.ramp as f32
    }

    /// Fills `out` up to the voice's end. Returns false if the voice has ended.
    fn fill(&mut self, out: &mut [Frame], dt: f64) -> Result<bool, String> {
        let (stride, ramp_step) = (self.sample_rate * self.speed * dt, dt / RAMP_SECONDS);
        for frame in out {
            if self.overrun >= self.window.len() || (self.stopping && self.ramp >= 1.0) {
                return Ok(false);
            }
            self.ramp = (self.ramp + ramp_step).min(1.0);
            let ([a, b, c, d], gain) = (self.window, self.gain());
            let sample = interpolate_frame(a, b, c, d, self.fraction as f32);
            *frame = Frame::new(sample.left * gain.left, sample.right * gain.right);
            self.fraction += stride;
            while self.fraction >= 1.0 {
                self.fraction -= 1.0;
                self.step()?;
            }
        }
        Ok(true)
    }
}

impl Sound for Playback {
    fn on_start_processing(&mut self) {
        if let Some(command) = self.commands.read() {
            let [left, right] = command.map_or([0.0; 2], |mix| mix.gains);
            (self.gains, self.ramp) = ([self.gain(), Frame::new(left, right)], 0.0);
            self.speed = command.map_or(self.speed, |mix| mix.speed.into());
            self.stopping = command.is_none();
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info<'_>) {
        out.fill(Frame::ZERO);
        if !self.finished() {
            match self.fill(out, dt) {
                Ok(true) => {}
                ending => drop(self.outcome.set(ending.map(drop))),
            }
        }
    }

    fn finished(&self) -> bool {
        self.outcome.get().is_some()
    }
}

impl SoundData for Playback {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
