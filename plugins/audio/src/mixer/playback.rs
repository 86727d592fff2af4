//! One voice on the mixing thread, as a kind of sound of kira's.
//!
//! kira's own kinds fall silent at -60 dB, and drop one of a clip's channels as they pan. Its
//! streams depend on timing. This one has a gain for each ear, and decodes a stream as it needs it.

use super::{Blend, Samples, Stereo};
use crate::decode::Decoder;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};
use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

/// How long a change of gain takes: too long for a click, and shorter than a frame.
const RAMP_SECONDS: f64 = 0.008;

/// How a voice has ended.
type Outcome = Arc<OnceLock<Result<(), String>>>;

pub(super) struct Playback {
    tape: Tape,
    sample_rate: f64,
    looping: bool,
    mono: bool,
    /// The four samples around its place, which lies `fraction` past the second.
    window: [Frame; 4],
    fraction: f64,
    /// How many of those lie beyond the clip's end.
    overrun: usize,
    /// The gains ramp from the first to the second, and have gone this share of the way.
    gains: [Frame; 2],
    ramp: f64,
    speed: f64,
    stopping: bool,
    /// A new blend, or with none the order to stop.
    orders: CommandReader<Option<Blend>>,
    outcome: Outcome,
}

/// The game's end of a [`Playback`].
pub(super) struct Remote {
    orders: CommandWriter<Option<Blend>>,
    outcome: Outcome,
}

/// A clip's samples, one after another.
enum Tape {
    Decoded { samples: Arc<[Stereo]>, next: usize },
    Stream { file: Arc<[u8]>, decoder: Decoder, packet: Vec<Stereo>, next: usize },
}

impl Remote {
    pub fn change(&mut self, blend: Blend) {
        self.orders.write(Some(blend));
    }

    pub fn stop(&mut self) {
        self.orders.write(None);
    }

    pub fn outcome(&self) -> Option<&Result<(), String>> {
        self.outcome.get()
    }
}

impl Tape {
    /// Returns the sample rate too.
    fn open(samples: &Samples, from_seconds: f64) -> Result<(Self, u32), String> {
        let place = |sample_rate| (from_seconds * f64::from(sample_rate)).round() as usize;
        Ok(match *samples {
            Samples::Decoded { sample_rate, ref samples } => (
                Self::Decoded { samples: Arc::clone(samples), next: place(sample_rate) },
                sample_rate,
            ),
            Samples::Encoded(ref file) => {
                let mut decoder = Decoder::open(file)?;
                let sample_rate = decoder.sample_rate;
                if from_seconds > 0.0 {
                    decoder.seek(place(sample_rate) as u64);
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
        Blend { gains: [left, right], speed }: Blend,
    ) -> Result<(Self, Remote), String> {
        let (tape, sample_rate) = Tape::open(samples, from_seconds)?;
        let (writer, orders) = command_writer_and_reader();
        let remote = Remote { orders: writer, outcome: Outcome::default() };
        let mut playback = Self {
            tape,
            sample_rate: sample_rate.into(),
            looping,
            mono,
            window: [Frame::ZERO; 4],
            fraction: 0.0,
            overrun: 0,
            gains: [Frame::ZERO, Frame::new(left, right)],
            // A clip's own start keeps its attack. Anywhere else it would click.
            ramp: if from_seconds > 0.0 { 0.0 } else { 1.0 },
            speed: speed.into(),
            stopping: false,
            orders,
            outcome: Arc::clone(&remote.outcome),
        };
        (0..3).try_for_each(|_| playback.step())?;
        Ok((playback, remote))
    }

    /// Slides the window on by a sample.
    #[inline]
    fn step(&mut self) -> Result<(), String> {
        let mut sample = self.tape.next()?;
        if sample.is_none() && self.looping {
            self.tape.rewind()?;
            sample = self.tape.next()?;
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

    /// Fills `out`, up to where the voice ends. False if it has.
    fn fill(&mut self, out: &mut [Frame], dt: f64) -> Result<bool, String> {
        let (stride, slope) = (self.sample_rate * self.speed * dt, dt / RAMP_SECONDS);
        for frame in out {
            if self.overrun >= self.window.len() || (self.stopping && self.ramp >= 1.0) {
                return Ok(false);
            }
            self.ramp = (self.ramp + slope).min(1.0);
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
        if let Some(order) = self.orders.read() {
            let [left, right] = order.map_or([0.0; 2], |blend| blend.gains);
            (self.gains, self.ramp) = ([self.gain(), Frame::new(left, right)], 0.0);
            self.speed = order.map_or(self.speed, |blend| blend.speed.into());
            self.stopping = order.is_none();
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
