//! A mixer that plays on a device whenever there is one.
//!
//! A supervisor thread opens a stream, and sleeps while that stream plays. When the stream fails or
//! stalls, the supervisor closes it and opens another, with exponential backoff. Opening can block
//! for seconds, so after the first attempt the game never waits for it.
//!
//! Each stream gets a new, empty mix. The game keeps every voice's playback position, and restarts
//! the voices from there: see [`DeviceEvent::Opened`].

use super::kira::{KiraMixer, Manager, new_mix};
use super::{ClipError, Command, DeviceEvent, Mixer};
use kira::backend::Renderer;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

/// The backoff between attempts to open a device starts here, and doubles up to the maximum.
const FIRST_DELAY: Duration = Duration::from_millis(250);
const MAX_DELAY: Duration = Duration::from_secs(4);

/// A stream that takes no samples for this long has stalled, and one that has played for this long
/// ends an outage. A Bluetooth headset may need a few seconds to wake.
const WATCHDOG_PERIOD: Duration = Duration::from_secs(5);

/// An output backend for [`DeviceMixer`], which calls it on a supervisor thread of its own.
pub trait Driver: Send + 'static {
    /// An open stream, which plays until it is dropped.
    type Stream;

    /// Starts a stream that takes its samples from `link`, and reports its failure there.
    fn open(&mut self, link: &mut StreamLink) -> Result<Self::Stream, String>;

    /// Blocks until `signal` has a value or `time` has passed. Override it to use another clock.
    fn wait<T>(&mut self, signal: &Receiver<T>, time: Duration) -> Result<T, RecvTimeoutError> {
        signal.recv_timeout(time)
    }
}

/// A device's sample format.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The frames in a second.
    pub sample_rate: u32,
    /// The interleaved samples in a frame.
    pub channels: u16,
}

/// Connects one stream to the mixer and to the supervisor.
pub struct StreamLink {
    manager: Option<Manager>,
    /// Set by each [`Feed::fill`], and cleared by the watchdog.
    heartbeat: Arc<AtomicBool>,
    signals: Sender<Signal>,
}

/// The source of a stream's samples, for the device's own thread.
pub struct Feed {
    renderer: Renderer,
    channels: u16,
    heartbeat: Arc<AtomicBool>,
}

/// A [`Mixer`] that plays through a [`Driver`], and reopens a stream that fails or stalls.
pub struct DeviceMixer {
    mixer: KiraMixer,
    /// The outcome of the first attempt to open a stream, until it is polled.
    first_report: Option<Report>,
    reports: Receiver<Report>,
    signals: Sender<Signal>,
}

/// A message from the supervisor to the mixer.
enum Report {
    Opened(Box<Manager>),
    Closed,
    Unavailable(String),
}

/// A message that wakes the supervisor.
enum Signal {
    StreamFailed(String),
    MixerDropped,
}

struct Supervisor<D> {
    driver: D,
    reports: Sender<Report>,
    signals: Receiver<Signal>,
    /// The sending end of `signals`, for streams.
    signal_sender: Sender<Signal>,
}

enum StreamEnd {
    /// A stream that had played well has failed. Another device may be ready to take over.
    Interrupted,
    /// No stream could be opened, or a new one failed at once.
    Failed(String),
    MixerDropped,
}

impl StreamLink {
    /// Makes the stream's mix. [`Driver::open`] must call this before it returns a stream.
    pub fn feed(&mut self, Format { sample_rate, channels }: Format) -> Feed {
        let (manager, renderer) = new_mix(sample_rate);
        self.manager = Some(manager);
        Feed { renderer, channels, heartbeat: Arc::clone(&self.heartbeat) }
    }

    /// A callback that reports the stream's failure and has the stream closed. A broken stream may
    /// call it in a tight loop, so only the first call counts.
    pub fn failure_callback(&self) -> impl FnMut(String) + Send + use<> {
        let mut unused = Some(self.signals.clone());
        move |cause| {
            if let Some(signals) = unused.take() {
                signals.send(Signal::StreamFailed(cause)).ok();
            }
        }
    }
}

impl Feed {
    /// Mixes the next interleaved samples.
    pub fn fill(&mut self, samples: &mut [f32]) {
        self.heartbeat.store(true, Ordering::Relaxed);
        self.renderer.on_start_processing();
        self.renderer.process(samples, self.channels);
    }
}

impl DeviceMixer {
    /// Starts the supervisor and waits for its first attempt, so that the first frame is heard.
    pub fn start(driver: impl Driver) -> Result<Self, String> {
        let (report_sender, reports) = mpsc::channel();
        let (signal_sender, signal_receiver) = mpsc::channel();
        let supervisor = Supervisor {
            driver,
            reports: report_sender,
            signals: signal_receiver,
            signal_sender: signal_sender.clone(),
        };
        // The thread is never joined: a driver that hangs must not keep the game from ending.
        let thread = std::thread::Builder::new().name("audio device".into());
        thread.spawn(move || supervisor.run()).map_err(|cause| cause.to_string())?;
        let first_report = Some(reports.recv().map_err(|_| "the sound driver has panicked")?);
        Ok(Self { mixer: KiraMixer::default(), first_report, reports, signals: signal_sender })
    }
}

impl Mixer for DeviceMixer {
    fn poll(&mut self) -> Option<DeviceEvent> {
        loop {
            match self.first_report.take().or_else(|| self.reports.try_recv().ok())? {
                Report::Opened(manager) => {
                    self.mixer.connect(Some(*manager));
                    return Some(DeviceEvent::Opened);
                }
                Report::Closed => self.mixer.connect(None),
                Report::Unavailable(cause) => return Some(DeviceEvent::Unavailable(cause)),
            }
        }
    }

    fn apply(&mut self, commands: &[Command], errors: &mut Vec<ClipError>) {
        self.mixer.apply(commands, errors);
    }
}

impl Drop for DeviceMixer {
    fn drop(&mut self) {
        self.signals.send(Signal::MixerDropped).ok();
    }
}

impl<D: Driver> Supervisor<D> {
    fn run(mut self) {
        // The delay after an outage's latest failure. `None` while there is no outage.
        let mut backoff = None;
        loop {
            backoff = match (self.play(), backoff) {
                (StreamEnd::MixerDropped, _) => return,
                (StreamEnd::Interrupted, _) => None,
                (StreamEnd::Failed(_), Some(last)) => Some(MAX_DELAY.min(2 * last)),
                (StreamEnd::Failed(cause), None) => {
                    self.reports.send(Report::Unavailable(cause)).ok();
                    Some(FIRST_DELAY)
                }
            };
            // Drain the closed stream's failure, which must not count against the next stream.
            if self.signals.try_iter().any(|signal| matches!(signal, Signal::MixerDropped))
                || backoff.is_some_and(|delay| self.driver.wait(&self.signals, delay).is_ok())
            {
                return;
            }
        }
    }

    /// Opens a stream, and keeps it for as long as it plays.
    fn play(&mut self) -> StreamEnd {
        let signals = self.signal_sender.clone();
        let mut link = StreamLink { manager: None, heartbeat: Arc::default(), signals };
        let _stream = match self.driver.open(&mut link) {
            Ok(stream) => stream,
            Err(cause) => return StreamEnd::Failed(cause),
        };
        let manager = link.manager.expect("an open stream has taken its feed");
        self.reports.send(Report::Opened(Box::new(manager))).ok();

        let mut has_played = false;
        let cause = loop {
            match self.driver.wait(&self.signals, WATCHDOG_PERIOD) {
                Ok(Signal::MixerDropped) => return StreamEnd::MixerDropped,
                Ok(Signal::StreamFailed(cause)) => break cause,
                Err(_) if link.heartbeat.swap(false, Ordering::Relaxed) => has_played = true,
                Err(_) => break "the device takes no samples".into(),
            }
        };
        self.reports.send(Report::Closed).ok();
        if has_played { StreamEnd::Interrupted } else { StreamEnd::Failed(cause) }
    }
}
