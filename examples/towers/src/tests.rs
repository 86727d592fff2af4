//! Plays the game as a player does, by the mouse and the keys.

use crate::creep::Creep;
use crate::map::{Map, Phase, Siege, Swarm};
use crate::shot::Shot;
use crate::tower::{Tower, Works};
use crate::treasury::{Coffers, Treasury};
use scurry::InputEvent;
use scurry::prelude::*;
use std::path::Path;
use tempfile::TempDir;

/// Plots beside the first stretch of either map's road.
const PLOTS: [Vec3; 3] = [vec3(-25.0, 0.0, 9.0), vec3(-23.0, 0.0, 9.0), vec3(-21.0, 0.0, 9.0)];

struct Player(Engine);

impl Player {
    fn new(saves: &Path, workers: usize) -> Self {
        Self::of(App::new().saves(saves).workers(workers))
    }

    /// Even a warning fails the test.
    fn of(app: App) -> Self {
        let app = crate::towers(app).on_error(|_| scurry::Response::Stop);
        let mut player = Self(app.build().unwrap());
        player.wait(2);
        player
    }

    fn world(&self) -> &World {
        self.0.world()
    }

    fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.0.step().unwrap());
    }

    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..3000 {
            if is_done(self) {
                return;
            }
            self.wait(1);
        }
        panic!("it never happened");
    }

    fn tap(&mut self, key: Key) {
        self.0.input(InputEvent::Press(key));
        self.0.input(InputEvent::Release(key));
        self.wait(1);
    }

    fn click(&mut self, button: Key, point: Vec3) {
        self.0.input(InputEvent::Cursor(self.world().pixel_of(point).unwrap()));
        self.tap(button);
    }

    /// One tower of each kind.
    fn fortify(&mut self) {
        for (key, plot) in [Key::Digit1, Key::Digit2, Key::Digit3].into_iter().zip(PLOTS) {
            self.tap(key);
            self.click(Key::MouseLeft, plot);
        }
        self.0.input(InputEvent::CursorLeft);
    }

    /// Leaves the map one wave, of mites.
    fn set_wave(&mut self, count: u32, health: f32, seconds: f32) {
        self.0.edit(|world| {
            let creep = world.load("Resources/mite.nut").unwrap();
            let map = world.find(Map::PATH).unwrap().id();
            world.fields_mut::<Map>(map).unwrap().waves =
                vec![vec![Swarm { creep, count, health, seconds }]];
            world.edit(map).modify_component(|siege: &mut Siege| siege.waves = 1);
        });
    }

    fn coffers(&self) -> Coffers {
        Treasury::coffers(self.world())
    }

    fn siege(&self) -> &Siege {
        Map::siege(self.world()).unwrap()
    }

    fn levels(&self) -> Vec<u32> {
        self.world().all_with::<Works>().map(|(_, works)| works.level).collect()
    }

    fn count<T: Nut>(&self) -> usize {
        self.world().all::<T>().count()
    }

    fn label(&self, path: &str) -> &str {
        let label = self.world().find(path).unwrap().id();
        &self.world().fields::<scurry_gui::LabelNut>(label).unwrap().text
    }

    /// Names only the first line that differs.
    #[track_caller]
    fn assert_battle(&self, (coffers, map): &(Coffers, String)) {
        let now = self.battle();
        assert_eq!(now.1.lines().zip(map.lines()).find(|(a, b)| a != b), None);
        assert_eq!((now.0, now.1.len()), (*coffers, map.len()));
    }

    /// Every bit of the battle.
    fn battle(&self) -> (Coffers, String) {
        (self.coffers(), self.world().dump(self.world().find(Map::PATH).unwrap().id()).unwrap())
    }
}

#[test]
fn the_mouse_builds_upgrades_and_sells_with_the_gold_that_there_is() {
    let saves = TempDir::new().unwrap();
    let mut player = Player::new(saves.path(), 2);
    player.click(Key::MouseLeft, vec3(-25.0, 0.0, 13.0));
    assert_eq!((player.levels(), player.coffers().gold), (vec![], 300), "that is the road");

    player.fortify();
    assert_eq!((player.levels(), player.coffers().gold), (vec![1, 1, 1], 90));
    player.tap(Key::Digit2);
    player.click(Key::MouseLeft, vec3(-27.0, 0.0, 1.0));
    assert_eq!((player.levels(), player.coffers().gold), (vec![1, 1, 1], 90), "a mortar is 100");

    // The bolt and the frost tower could each be afforded, but not both.
    player.tap(Key::U);
    assert_eq!((player.levels(), player.coffers().gold), (vec![2, 1, 1], 50));
    player.click(Key::MouseRight, PLOTS[0]);
    player.click(Key::MouseLeft, PLOTS[1]);
    assert_eq!((player.count::<Tower>(), player.coffers().gold), (2, 30));
    assert_eq!(player.label("Game/Hud/Purse/Gold"), "30 gold");
}

#[test]
fn a_defended_meadow_leads_to_the_second_map_and_that_to_the_win() {
    let saves = TempDir::new().unwrap();
    let mut player = Player::new(saves.path(), 2);
    player.tap(Key::F);
    for (title, gold) in [("The Meadow", 300), ("The Heath", 310)] {
        player.wait_until(|player| player.siege().title == title);
        assert_eq!(player.coffers(), Coffers { gold, acorns: 100 }, "old towers are paid back");
        player.fortify();
        player.set_wave(10, 4.0, 0.5);
        player.tap(Key::N);
        player.wait_until(|player| player.siege().phase != Phase::Fighting);
    }
    player.wait(1);
    assert_eq!((player.siege().phase, player.coffers().gold), (Phase::Won, 110));
    assert_eq!(player.label("Game/Menu/Title"), "Winter can come");
}

#[test]
fn creeps_that_get_through_empty_the_store() {
    let saves = TempDir::new().unwrap();
    let mut player = Player::new(saves.path(), 1);
    player.set_wave(100, 4.0, 0.5);
    player.0.edit(|world| world.set_time_scale(50.0));
    player.tap(Key::N);
    player.wait_until(|player| player.world().time().is_paused());
    assert_eq!(player.coffers(), Coffers { gold: 300, acorns: 0 });
    assert_eq!(player.label("Game/Menu/Title"), "The store is empty");
}

#[test]
fn a_game_saved_in_mid_wave_goes_on_as_it_would_have_and_a_pause_changes_nothing() {
    let saves = TempDir::new().unwrap();
    let mut player = Player::new(saves.path(), 1);
    player.fortify();
    player.set_wave(300, 9.0, 4.0);
    player.tap(Key::N);
    player.wait_until(|player| player.coffers().gold > 100 && player.count::<Shot>() > 1);

    player.tap(Key::Escape);
    let saved = player.battle();
    player.wait(3);
    // From "Resume" to "Save".
    player.tap(Key::Down);
    player.tap(Key::Enter);
    player.wait_until(|player| player.label("Game/Menu/Title") == "Saved");
    player.assert_battle(&saved);
    player.tap(Key::Escape);
    player.wait(120);
    let wanted = player.battle();
    assert!(wanted.0.gold > saved.0.gold && player.count::<Creep>() > 0);

    // In the game that has gone on, and in a new one whose player takes longer to resume.
    player.world().finish_saves().unwrap();
    for (mut player, delay) in [(player, 0), (Player::new(saves.path(), 3), 7)] {
        player.tap(Key::F9);
        player.wait(delay);
        player.assert_battle(&saved);
        player.tap(Key::Escape);
        player.wait(120);
        player.assert_battle(&wanted);
    }
}

#[test]
fn building_fighting_saving_and_streaming_are_the_same_when_they_are_played_again() {
    let saves = TempDir::new().unwrap();
    let mut player = Player::of(App::new().saves(saves.path()).args(["--verify-rollback", "3"]));
    player.fortify();
    player.set_wave(4, 4.0, 0.1);
    player.tap(Key::F);
    // The toolbar's "Next wave".
    player.0.input(InputEvent::Cursor(vec2(1000.0, 686.0)));
    player.0.input(InputEvent::Press(Key::MouseLeft));
    player.wait(2);
    player.0.input(InputEvent::Release(Key::MouseLeft));
    player.wait_until(|player| player.siege().phase == Phase::Leaving);

    // The game is saved while the next map is on its way.
    player.wait(2);
    for (key, title) in [(Key::F5, "Saved"), (Key::F9, "Loaded")] {
        player.tap(key);
        player.wait_until(|player| player.label("Game/Menu/Title") == title);
    }
    assert_eq!(player.siege().phase, Phase::Leaving);
    player.tap(Key::Enter);
    player.wait_until(|player| player.siege().title == "The Heath");
    player.wait(4);
    assert_eq!(player.coffers(), Coffers { gold: 304, acorns: 100 });
}

#[test]
fn a_save_that_fails_says_so() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut player = Player(crate::towers(App::new()).saves(file.path()).build().unwrap());
    player.tap(Key::F5);
    player.wait_until(|player| player.label("Game/Menu/Title") == "The game could not be saved");
}

#[test]
fn ten_thousand_creeps_give_the_same_hash_at_any_worker_count() {
    let saves = TempDir::new().unwrap();
    let hashes = [1, 2, 5].map(|workers| {
        let mut player = Player::new(saves.path(), workers);
        player.fortify();
        player.set_wave(12_000, 4.0, 0.5);
        player.tap(Key::N);
        player.wait(32);
        assert!(player.count::<Creep>() >= 10_000);
        player.wait(16);
        assert!(player.coffers().gold > 90, "some have been shot");
        player.world().hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
