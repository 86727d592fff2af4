//! A device that comes and goes. The supervisor runs in step with the test, on a mock clock.

use crate::harness::*;
use scurry::serde_json::json;
use scurry_audio::mixer::{DeviceMixer, Driver, Feed, Format, StreamLink};
use scurry_audio::{AudioPlugin, Sounds};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Default)]
struct Card {
    /// Nothing while it is unplugged.
    sample_rate: Option<u32>,
    attempts: usize,
    feed: Option<Feed>,
    fail: Option<Box<dyn FnMut(String) + Send>>,
}

struct MockDriver {
    card: Arc<Mutex<Card>>,
    waits: Sender<Duration>,
    wakings: Receiver<()>,
}

struct MockStream(Arc<Mutex<Card>>);

impl Driver for MockDriver {
    type Stream = MockStream;

    fn open(&mut self, link: &mut StreamLink) -> Result<MockStream, String> {
        let mut card = self.card.lock().unwrap();
        card.attempts += 1;
        let sample_rate = card.sample_rate.ok_or(format!("unplugged, try {}", card.attempts))?;
        card.feed = Some(link.feed(Format { sample_rate, channels: 2 }));
        card.fail = Some(Box::new(link.failure_callback()));
        Ok(MockStream(Arc::clone(&self.card)))
    }

    fn wait<T>(&mut self, signal: &Receiver<T>, time: Duration) -> Result<T, RecvTimeoutError> {
        self.waits.send(time).ok();
        self.wakings.recv().ok();
        signal.try_recv().map_err(|_| RecvTimeoutError::Timeout)
    }
}

impl Drop for MockStream {
    fn drop(&mut self) {
        let mut card = self.0.lock().unwrap();
        (card.feed, card.fail) = (None, None);
    }
}

/// A game on a mock card.
struct Rig {
    game: Game,
    card: Arc<Mutex<Card>>,
    waits: Receiver<Duration>,
    wakings: Sender<()>,
}

impl Rig {
    fn start(project: Project, sample_rate: Option<u32>) -> Self {
        let card = Arc::new(Mutex::new(Card { sample_rate, ..Card::default() }));
        let ((wait_sender, waits), (wakings, waking_receiver)) = (channel(), channel());
        let driver =
            MockDriver { card: Arc::clone(&card), waits: wait_sender, wakings: waking_receiver };
        let plugin = AudioPlugin::with_mixer(|| Ok(Box::new(DeviceMixer::start(driver)?)));
        let engine = project.bare_app().plugin(plugin).build().unwrap();
        waits.recv().unwrap();
        Self { game: Game { engine, project }, card, waits, wakings }
    }

    /// Ends the supervisor's wait, and returns the seconds of its next.
    fn tick(&self) -> f32 {
        self.wakings.send(()).unwrap();
        self.waits.recv().unwrap().as_secs_f32()
    }

    fn plug_in(&self, sample_rate: Option<u32>) {
        self.card.lock().unwrap().sample_rate = sample_rate;
    }

    fn break_stream(&self) {
        let mut card = self.card.lock().unwrap();
        (0..100).for_each(|_| card.fail.as_mut().unwrap()("broken".into()));
    }

    fn attempts(&self) -> usize {
        self.card.lock().unwrap().attempts
    }

    /// Plays some frames, and returns the samples that the card took.
    fn hear(&mut self, frames: usize) -> Heard {
        let mut samples = vec![[0.0; 2]; frames * FRAME];
        for frame in samples.chunks_mut(FRAME) {
            self.game.engine.step().unwrap();
            if let Some(feed) = &mut self.card.lock().unwrap().feed {
                feed.fill(frame.as_flattened_mut());
            }
        }
        Heard(samples)
    }
}

fn humming() -> Project {
    Project::new().scene(json!([source("S", "./a.wav", json!({"spatial": false}))]))
}

#[test]
fn a_device_that_plays_is_opened_once() {
    let mut rig = Rig::start(humming(), Some(48_000));
    for _ in 0..10 {
        assert_eq!(rig.hear(6).tones(), "a");
        rig.tick();
    }
    assert_eq!((rig.attempts(), rig.game.project.errors().len()), (1, 0));
}

#[test]
fn after_an_outage_the_game_sounds_and_runs_as_if_there_had_been_none() {
    let [mut steady, mut broken] = [(); 2].map(|()| {
        let mut rig = Rig::start(humming().file("long.wav", tone(333.3, 11.0)), Some(48_000));
        rig.game.engine.edit(|world| {
            world.play_music("./long.wav", 0.0);
            world.play_sound("./c.wav");
        });
        rig.game.engine.edit(|world| world.set_setting("Audio", "volume", 0.3.into())).unwrap();
        rig.hear(30);
        rig.tick();
        rig
    });
    broken.plug_in(None);
    broken.break_stream();
    broken.tick();
    for rig in [&mut steady, &mut broken] {
        rig.hear(20);
        rig.game.engine.edit(|world| world.play_sound("./b.wav"));
        rig.hear(20);
    }
    broken.plug_in(Some(48_000));
    broken.tick();

    let [expected, found] = [&mut steady, &mut broken].map(|rig| {
        rig.hear(1);
        rig.hear(6)
    });
    // The first shot has ended in the silence, and the second is heard from its middle.
    assert!(found.ears(1000.0)[0] < 0.01 && found.ears(600.0)[0] > 0.25);
    let pairs = expected.0.iter().zip(&found.0);
    let worst = pairs.fold(0.0, |worst: f32, (a, b)| worst.max((a[0] - b[0]).abs()));
    assert!(worst < 0.002, "{worst}");
    assert_eq!(steady.game.engine.world().hash(), broken.game.engine.world().hash());
    assert_eq!(broken.game.project.errors().len(), 1);
}

#[test]
fn a_missing_device_is_sought_with_backoff_and_one_warning_and_plays_when_it_appears() {
    let mut rig = Rig::start(humming(), None);
    assert_eq!([(); 6].map(|()| rig.tick()), [0.5, 1.0, 2.0, 4.0, 4.0, 4.0]);
    assert_eq!((rig.hear(6).peak(), rig.attempts()), (0.0, 7));
    rig.plug_in(Some(48_000));
    rig.tick();
    assert_eq!(rig.hear(6).tones(), "a");
    let errors = rig.game.project.errors();
    assert!(errors.len() == 1 && errors[0].contains("unplugged"), "{errors:?}");

    // Once it has played for a while, a new outage starts with short delays.
    rig.tick();
    rig.plug_in(None);
    rig.break_stream();
    assert_eq!(rig.tick(), 0.25);
}

#[test]
fn another_device_takes_over_at_once_with_no_warning_and_at_its_own_rate() {
    let mut rig = Rig::start(humming(), Some(48_000));
    rig.hear(1);
    rig.tick();
    rig.plug_in(Some(96_000));
    rig.break_stream();
    rig.tick();
    // The pitch is measured as if at 48 kHz.
    assert_near(rig.hear(12).pitch(), 200.0, 0.01);
    assert_eq!((rig.attempts(), rig.game.project.errors().len()), (2, 0));
}

#[test]
fn a_device_that_opens_and_then_fails_or_stalls_is_backed_off_from_too() {
    for stalls in [false, true] {
        let mut rig = Rig::start(humming(), Some(48_000));
        for expected in [0.25, 0.5, 1.0] {
            if !stalls {
                rig.break_stream();
            }
            assert_eq!(rig.tick(), expected);
            assert!(rig.card.lock().unwrap().feed.is_none(), "the stream is still open");
            rig.tick();
        }
        assert_eq!(rig.hear(6).tones(), "a");
        assert_eq!(rig.game.project.errors().len(), 1);
    }
}

#[test]
fn the_supervisor_ends_with_the_game() {
    for sample_rate in [None, Some(48_000)] {
        let Rig { game, card, waits, wakings } = Rig::start(humming(), sample_rate);
        drop(game);
        wakings.send(()).unwrap();
        assert!(waits.recv().is_err() && card.lock().unwrap().feed.is_none());
    }
}
