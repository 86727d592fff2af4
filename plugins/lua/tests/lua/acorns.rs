//! Plays examples/acorns, by its keys alone.

use scurry::InputEvent::{self, Press, Release};
use scurry::prelude::*;
use scurry_audio::AudioPlugin;
use scurry_gui::GuiPlugin;
use serde_json::Value;

struct Player(Engine);

fn app(workers: usize) -> App {
    let app = App::new().project(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/acorns"));
    app.plugin(AudioPlugin::default())
        .plugin(GuiPlugin)
        .plugin(scurry_lua::LuaPlugin::default())
        .workers(workers)
        .strict()
}

impl Player {
    /// Presses "Play" on the title.
    fn start(app: App) -> Self {
        let mut player = Self(app.build().unwrap());
        assert_eq!(player.0.world().state(), "title");
        player.tap(Key::Enter);
        assert_eq!(player.0.world().state(), "play");
        player
    }

    fn frame(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| self.0.input(event));
        self.0.step().unwrap();
    }

    fn tap(&mut self, key: Key) {
        (0..6)
            .for_each(|at| self.frame([Press(key), Release(key)].into_iter().filter(|_| at == 2)));
    }

    fn get(&self, path: &str, property: &str) -> Value {
        let nut = self.0.world().find(&format!("/Meadow/{path}")).unwrap();
        self.0.world().property(nut.id(), property).unwrap()
    }

    /// Holds the keys that lead to the nearest acorn, for one frame.
    fn forage(&mut self) {
        let meadow = self.0.world().find("/Meadow").unwrap();
        let here = meadow.find("Squirrel").unwrap().position();
        let ways =
            meadow.children().filter(|it| it.name() == "Acorn").map(|it| it.position() - here);
        let way = ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let keys = [(Key::D, way.x), (Key::A, -way.x), (Key::W, way.z), (Key::S, -way.z)];
        self.frame(keys.map(|(key, far)| if far > 0.2 { Press(key) } else { Release(key) }));
    }

    /// Returns the verdict, and the frames until it came.
    fn play_out(&mut self, mut turn: impl FnMut(&mut Self)) -> (String, usize) {
        let is_over = |_: &usize| {
            turn(self);
            self.get("Menu", "visible") == true
        };
        let frames = (0..2000).find(is_over).expect("the round ends");
        (self.get("Menu/Heading", "text").as_str().unwrap().into(), frames)
    }
}

#[test]
fn the_project_is_sound() {
    assert_eq!(app(1).open().unwrap().check(), []);
}

#[test]
fn a_round_is_won_and_heard_and_is_the_same_at_any_worker_count() {
    let folder = tempfile::tempdir().unwrap();
    let play = |workers| {
        let heard = folder.path().join(format!("{workers}.wav"));
        let mut player = Player::start(app(workers).option("Audio.out", heard.to_str()));
        let (verdict, _) = player.play_out(Player::forage);
        assert!(verdict.starts_with("Stocked up"), "{verdict}");
        assert_eq!(player.get("Hud/Score", "text"), "Acorns: all of them");
        let hash = player.0.world().hash();

        player.tap(Key::Enter);
        assert_eq!(player.get("Hud/Score", "text"), "Acorns: 0 of 10");
        drop(player);
        (hash, std::fs::read(heard).unwrap())
    };
    let alone = play(1);
    assert!(alone.1.iter().filter(|&&byte| byte != 0).count() > 100_000);
    assert!(alone == play(3));
}

#[test]
fn hedgehogs_bring_winter_early_to_a_squirrel_that_sits_still() {
    let mut player = Player::start(app(2));
    let (verdict, frames) = player.play_out(|player| player.frame([]));
    assert!(verdict == "Winter has come" && frames < 20 * 60, "{verdict} after {frames} frames");
    player.tap(Key::Down);
    player.tap(Key::Enter);
    assert!(player.0.is_quitting());
}

#[test]
fn escape_stops_the_clock_until_the_game_is_resumed() {
    let mut player = Player::start(app(2));
    player.tap(Key::Escape);
    let paused_at = player.get(".", "seconds");
    player.tap(Key::W);
    assert_eq!(player.get(".", "seconds"), paused_at);
    player.tap(Key::Enter);
    assert!(player.get(".", "seconds").as_f64() < paused_at.as_f64());
}

#[test]
fn every_frame_of_a_round_is_the_same_after_a_rollback() {
    let mut player = Player::start(app(2).args(["--verify-rollback", "3"]));
    let (verdict, _) = player.play_out(Player::forage);
    assert!(verdict.starts_with("Stocked up"), "{verdict}");
}
