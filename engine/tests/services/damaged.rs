//! Seeded tests of what the engine reads: it comes back as written, and damage is never a panic.

use crate::damage::{damage_bytes, pick};
use crate::damage_file::damaged_file;
use crate::damage_seal::{sealed, unsealed};
use crate::harness::*;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use scurry::prelude::*;
use scurry::{Error, Ik, Random, StateMachine};
use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;

const PUPPET: &str = include_str!("../../../assets/src/tests/data/puppet.gltf");

const SOLVER: &str = "/worlds/0/features/Physics/solver";

fn app() -> App {
    App::new().workers(1)
}

/// Takes the errors. The engine turns most panics into one.
#[track_caller]
fn errors_without_panic(game: &Game) -> Vec<Error> {
    let errors = game.errors.take();
    assert!(errors.iter().all(|it| !it.to_string().contains("panicked")), "{errors:?}");
    errors
}

#[track_caller]
fn assert_names(error: &Error, file: &str) {
    assert!(error.file().is_some_and(|it| it.ends_with(file)), "{error} does not name {file}");
}

fn machine() -> Value {
    json!({
        "parameters": {"speed": 1.5, "grounded": true}, "triggers": ["attack"], "start": "Stand",
        "states": {
            "Stand": {"clip": "Slide", "speed": 2, "start": 0.1},
            "Move": {"blend": "speed", "clips": {"Stride": 1, "Far": 5}, "events": {"step": [0, 0.5]}},
            "Fall": {"blend": ["speed", "grounded"], "clips": {"Far": [0, 0], "Slide": [1, 1]}, "once": true},
        },
        "transitions": [
            {"to": "Fall", "when": "not grounded or speed >= 9", "fade": 0.1},
            {"from": ["Stand", "Fall"], "to": "Move", "when": "grounded && speed > 0.1", "fade": 0.2},
        ],
        "layers": [{
            "name": "Arms", "mask": "Upper", "except": "Hand", "additive": true, "weight": 0.5,
            "start": "Free", "states": {"Free": {}, "Wave": {"clip": "Wave", "speedParameter": "speed"}},
            "transitions": [{"to": "Wave", "when": "attack"}, {"from": "Wave", "to": "Free", "after": 1}],
        }],
    })
}

fn place_puppet(game: &mut Game, machine: &str) -> NutId {
    game.attach(&json!({"prefab": "puppet.gltf", "name": "Puppet", "stateMachine": machine}))
}

/// A test of a parameter in any of its spellings, and whether it holds.
fn random_test(parameters: &[(&str, i32)], random: &mut Random) -> (String, bool) {
    let (&(name, value), number) = (pick(parameters, random), random.below(3) as i32 - 1);
    let gap = pick(&["", " ", "  "], random);
    let compared = |sign| format!("{name}{gap}{sign}{gap}{number}");
    let tests = [
        (name.into(), value != 0),
        (format!("not {name}"), value == 0),
        (format!("!{name}"), value == 0),
        (format!("{name} == true"), value == 1),
        (compared("<"), value < number),
        (compared("<="), value <= number),
        (compared(">"), value > number),
        (compared(">="), value >= number),
        (compared("="), value == number),
        (compared("=="), value == number),
        (compared("!="), value != number),
        (compared("~="), value != number),
    ];
    pick(&tests, random).clone()
}

#[test]
fn a_condition_holds_just_when_what_it_says_is_so() {
    let (mut game, mut random) = (Game::new(app()), Random::new(1));
    game.write("puppet.gltf", PUPPET);
    let place = |number| {
        // Each name has one of the words of a condition in it.
        let parameters = ["order", "handy", "note"].map(|name| (name, random.below(3) as i32 - 1));
        let (mut when, mut all_hold) = random_test(&parameters, &mut random);
        let mut any_holds = false;
        for _ in 0..random.below(5) {
            let (test, holds) = random_test(&parameters, &mut random);
            let is_and = random.chance(0.6);
            let signs = if is_and { [" and ", " AND ", "&&"] } else { [" or ", " Or ", "||"] };
            when = format!("{when}{}{test}", pick(&signs, &mut random));
            any_holds |= all_hold && !is_and;
            all_hold = holds && (all_hold || !is_and);
        }
        let machine = json!({
            "parameters": Value::from_iter(parameters), "start": "No",
            "states": {"No": {"clip": "Far"}, "Yes": {"clip": "Far"}},
            "transitions": [{"to": "Yes", "when": when}],
        });
        let file = format!("{number}.animator");
        game.write(&file, &machine);
        (place_puppet(&mut game, &file), machine, any_holds || all_hold)
    };
    let puppets = Vec::from_iter((0..200).map(place));
    game.run(2);
    for (puppet, machine, holds) in puppets {
        let playing = game.nut(puppet).animated().unwrap().playing().unwrap();
        assert_eq!(playing.name, if holds { "Yes" } else { "No" }, "{machine}");
    }
}

#[test]
fn a_damaged_state_machine_plays_or_is_refused_with_its_file() {
    let (mut game, mut random, mut played) = (Game::new(app()), Random::new(2), 0);
    game.write("puppet.gltf", PUPPET);
    for number in 0..600 {
        let file = format!("{number}.animator");
        game.write_bytes(&file, &damaged_file(&machine(), &mut random));
        if let Err(error) = game.world().load::<StateMachine>(&file) {
            assert_names(&error, &file);
            assert!(!error.to_string().contains("panicked"), "{error}");
            continue;
        }
        let puppet = place_puppet(&mut game, &file);
        game.edit(|world| _ = world.edit(puppet).animator().trigger("attack"));
        game.run(3);
        let hand = game.nut(puppet).animated().unwrap().bone("Hand").unwrap();
        assert!(hand.position.is_finite(), "{file}");
        game.destroy(puppet);
        errors_without_panic(&game);
        played += 1;
    }
    assert!((60..540).contains(&played), "{played}");
}

fn random_text(random: &mut Random) -> String {
    let pieces = ["a", "A", " ", "_", "é", "𝄞", "\"", "\\", "\n", "\0", "//", "/*", "$", "values"];
    (0..random.below(5)).map(|_| *pick(&pieces, random)).collect()
}

fn random_value(depth: usize, random: &mut Random) -> Value {
    let count = random.below(4);
    match random.below(if depth == 0 { 5 } else { 7 }) {
        0 => random.chance(0.5).into(),
        1 => (random.bits() >> random.below(64)).into(),
        2 => (random.bits() as i64).into(),
        3 => Some(f64::from_bits(random.bits())).filter(|it| it.is_finite()).unwrap_or(0.1).into(),
        4 => random_text(random).into(),
        5 => (0..count).map(|_| random_value(depth - 1, random)).collect(),
        _ => (0..count).map(|_| (random_text(random), random_value(depth - 1, random))).collect(),
    }
}

fn profile_of(game: &Game) -> Value {
    let world = game.world();
    world.profile_keys().map(|key| (key, world.profile::<Value>(key).unwrap())).collect()
}

#[test]
fn any_profile_comes_back_in_the_next_run() {
    let (folder, mut random) = (TempDir::new().unwrap(), Random::new(3));
    let (mut game, mut wanted) = (Game::new(app().saves(folder.path())), json!({}));
    for _ in 0..1000 {
        let (key, value) = (random_text(&mut random), random_value(3, &mut random));
        game.edit(|world| world.set_profile(&key, &value));
        wanted[key] = value;
    }
    drop(game);
    assert_eq!(profile_of(&Game::new(app().saves(folder.path()))), wanted);
}

#[test]
fn a_damaged_profile_is_read_or_left_out_with_its_file() {
    let (folder, mut random, mut refused) = (TempDir::new().unwrap(), Random::new(4), 0);
    let sound =
        json!({"version": 1, "values": {"volume": 0.3, "jump": ["Space"], "best": {"a": 7}}});
    for _ in 0..100 {
        fs::write(folder.path().join("profile.json"), damaged_file(&sound, &mut random)).unwrap();
        let game = Game::new(app().saves(folder.path()));
        let profile = profile_of(&game);
        for error in errors_without_panic(&game) {
            assert_names(&error, "profile.json");
            assert_eq!(profile, json!({}));
            refused += 1;
        }
    }
    assert!((10..90).contains(&refused), "{refused}");
}

#[derive(Serialize, Deserialize)]
struct Tick(u32);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Clock {
    ticks: Vec<u32>,
}

impl Nut for Clock {
    type Base = PlainNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Tick>();
    }
}

impl Receive<Tick> for Clock {
    fn receive(&mut self, _: &mut Context, tick: &Tick) {
        self.ticks.push(tick.0);
    }
}

/// A game, and what it has saved.
struct Saved {
    game: Game,
    folder: TempDir,
    sound: Value,
}

impl Saved {
    /// A few bodies that touch, and whatever `add` adds.
    fn new(app: App, add: impl FnOnce(&mut Game)) -> Self {
        let folder = TempDir::new().unwrap();
        let mut game = Game::new(app.saves(folder.path()));
        game.floor();
        game.body("Crate", PhysicsNut::dynamic(CUBE), Vec3::Y * 0.5);
        game.body("Ball", PhysicsNut::dynamic(BALL), Vec3::Y * 1.5);
        game.body("Zone", PhysicsNut::trigger(CUBE), Vec3::Y);
        add(&mut game);
        game.run(3);
        game.world().save_game("slot").and_then(|()| game.world().finish_saves()).unwrap();
        let sound = unsealed(&folder.path().join("slot.nut"));
        Self { game, folder, sound }
    }

    /// Returns whether these bytes were taken for a saved game.
    fn load(&mut self, bytes: &[u8]) -> bool {
        fs::write(self.folder.path().join("slot.nut"), sealed(bytes)).unwrap();
        let loaded = self.game.edit(|world| world.load_game("slot"));
        loaded.inspect_err(|error| assert_names(error, "slot.nut")).is_ok()
    }

    /// The saved game with damage to the solver's state, under a checksum that is right.
    fn with_forged_solver(&self, random: &mut Random) -> Vec<u8> {
        let mut file = self.sound.clone();
        let solver = file.pointer_mut(SOLVER).unwrap();
        let mut bytes = BASE64_STANDARD.decode(solver.as_str().unwrap()).unwrap();
        let checksum = bytes.split_off(bytes.len() - 4);
        assert_eq!(checksum, crc32fast::hash(&bytes).to_le_bytes());
        damage_bytes(&mut bytes, random);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        *solver = BASE64_STANDARD.encode(bytes).into();
        file.to_string().into()
    }
}

/// Gives a game something of each feature that has state to save.
fn add_everything(game: &mut Game) {
    game.write("puppet.gltf", PUPPET);
    game.write("puppet.animator", machine());
    game.write("level.nut", group("Level", many(6, "WorldNut")));
    let shape = json!({"type": "sphere", "sphereRadius": 0.3});
    let hinge = json!({"type": "JointNut", "name": "Hinge", "jointType": "hinge", "bodyA": ".."});
    let tween = json!({"loop": true, "steps": [{"by": {"position": [0, 1, 0]}, "seconds": 0.03}]});
    let nuts = [
        json!({"type": "PhysicsNut", "name": "Door", "position": [4, 2, 0], "collisionShape": shape, "children": [hinge]}),
        json!({"type": "PhysicsNut", "name": "Lift", "kinematic": true, "position": [8, 2, 0], "collisionShape": shape, "tween": tween}),
        json!({"type": "CharacterNut", "name": "Walker", "position": [-3, 0.9, 0], "velocity": [1, 0, 0]}),
        json!({"type": "ParticlesNut", "name": "Smoke", "rate": 20}),
        json!({"type": "Clock", "name": "Clock"}),
        json!({"type": "Nut", "name": "Gone"}),
    ];
    game.attach(&group("Yard", nuts));
    let (puppet, clock) = (place_puppet(game, "puppet.animator"), game.id("Yard/Clock"));
    game.edit(|world| {
        world.edit(puppet).animator().trigger("attack").set_ik("Hand", Ik::reach(Vec3::ONE));
        world.edit(clock).every(0.02, Tick(1));
    });
    game.destroy(game.id("Yard/Gone"));
    game.stream(NutId::ROOT, &group("Wing", many(12, "MeshNut")));
}

fn with_everything() -> Saved {
    let app = app().register::<Clock>("Clock").message::<Tick>("tick").option("Attach Budget", 4);
    let saved = Saved::new(app, add_everything);
    assert_eq!(saved.game.errors.take(), []);
    saved
}

#[test]
fn a_nut_with_an_id_that_no_nut_can_have_is_refused() {
    let mut saved = with_everything();
    let mut file = saved.sound.clone();
    // The same slots, in generation 0.
    for end in file["worlds"][0]["tree"]["ids"][0].as_array_mut().unwrap() {
        *end = (end.as_u64().unwrap() as u32).into();
    }
    assert!(!saved.load(file.to_string().as_bytes()));
}

#[test]
fn more_slots_than_a_saved_game_can_have_are_refused_before_they_are_made() {
    let mut saved = Saved::new(app(), |_| {});
    let mut file = saved.sound.clone();
    file["worlds"][0]["tree"]["generations"][0][1] = u32::MAX.into();
    assert!(!saved.load(file.to_string().as_bytes()));
}

#[test]
fn a_game_goes_on_past_the_highest_counts_of_frames_and_sync_points() {
    let mut saved = with_everything();
    let mut file = saved.sound.clone();
    file["worlds"][0]["clock"]["frame"] = u64::MAX.into();
    file["worlds"][0]["syncClock"]["point"] = u64::MAX.into();
    assert!(saved.load(file.to_string().as_bytes()));
    saved.game.run(3);
    assert_eq!((saved.game.world().time().frame(), saved.game.errors.take()), (2, Vec::new()));
}

#[test]
fn a_nut_that_is_saved_as_veiled_outside_any_waking_level_is_unveiled() {
    const VEILED: u64 = 1 << 5;
    let mut saved = Saved::new(app(), |_| {});
    let mut file = saved.sound.clone();
    for run in file["worlds"][0]["tree"]["flags"].as_array_mut().unwrap() {
        run[0] = (run[0].as_u64().unwrap() | VEILED).into();
    }
    assert!(saved.load(file.to_string().as_bytes()));
    assert_eq!(saved.game.world().validate(), Ok(()));
}

#[test]
fn a_damaged_saved_game_plays_on_or_is_refused_with_its_file() {
    let (mut saved, mut random, mut loaded) = (with_everything(), Random::new(5), 0);
    for _ in 0..200 {
        loaded += u32::from(saved.load(&damaged_file(&saved.sound, &mut random)));
        saved.game.run(2);
        errors_without_panic(&saved.game);
    }
    assert!((50..190).contains(&loaded), "{loaded}");
}

#[test]
fn nonsense_under_the_checksum_of_a_modules_state_never_panics() {
    // Cargo builds it beside this test.
    let library = std::env::current_exe().unwrap().with_file_name("scurry_simple_physics");
    let mut saved = Saved::new(app().option("Modules", json!({"Physics": library})), |_| {});
    let mut random = Random::new(6);
    for _ in 0..500 {
        assert!(saved.load(&saved.with_forged_solver(&mut random)));
        saved.game.run(2);
        errors_without_panic(&saved.game);
    }
}

/// No step follows: Rapier trusts the indices in its own state, which only the checksum guards.
#[test]
fn nonsense_under_the_checksum_of_rapiers_state_is_read_without_a_panic() {
    let (mut saved, mut random) = (Saved::new(app(), |_| {}), Random::new(7));
    let start = saved.game.engine.checkpoint().unwrap();
    for _ in 0..300 {
        assert!(saved.load(&saved.with_forged_solver(&mut random)));
        saved.game.engine.restore(&start);
        errors_without_panic(&saved.game);
    }
}
