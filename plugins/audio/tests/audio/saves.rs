//! Saved games, checkpoints, and frames that are played again.

use crate::harness::*;
use crate::playing::{cricket_project, crickets};
use scurry::InputEvent;
use scurry::prelude::*;
use scurry::serde_json::json;
use scurry_audio::{Bus, Clip, Play, Sound, SoundNut, Sounds};
use std::time::Duration;

/// It has ramp.wav, which rises from 0 to 0.8 in four seconds, so that its level tells the time.
fn project() -> Project {
    let ramp = Vec::from_iter((0..96_000).map(|at| at as f32 / 120_000.0));
    let theme = json!({"files": ["./ramp.wav"], "pitch": [1.1, 1.4], "volume": [0.5, 0.9]});
    let project = Project::new().file("ramp.wav", wav(24_000, &ramp));
    project.json("game.bank", json!({"events": {"theme": theme}}))
}

/// The seconds into ramp.wav at the end of the next frame.
fn ramp_time(game: &mut Game) -> f32 {
    game.hear(1).0[FRAME - 1][0] * 5.0
}

fn save(game: &Game) {
    game.engine.world().save_game("slot").unwrap();
    game.engine.world().finish_saves().unwrap();
}

fn load(game: &mut Game) {
    game.engine.edit(|world| world.load_game("slot")).unwrap();
}

#[test]
fn a_crossfade_goes_on_in_a_loaded_game_as_in_the_one_that_never_stopped() {
    let mut game = project().start();
    game.engine.edit(|world| world.play_music(Play::new("./ramp.wav").volume(0.3), 0.0));
    game.hear(20);
    game.engine.edit(|world| world.play_music(Play::new("theme").pitch(1.5), 1.0));
    game.hear(20);
    save(&game);
    let go_on = |game: &mut Game| {
        // A voice that starts in mid-clip fades in for half a frame.
        game.hear(1);
        game.engine.edit(|world| world.play_music("./ramp.wav", 2.0));
        (game.hear(30), game.engine.world().hash())
    };
    let (wanted, hash) = go_on(&mut game);

    let Game { engine, project } = game;
    drop(engine);
    let mut game = project.start();
    load(&mut game);
    let (heard, loaded_hash) = go_on(&mut game);
    let gaps = heard.0.iter().zip(&wanted.0).map(|(heard, wanted)| (heard[0] - wanted[0]).abs());
    assert!(wanted.peak() > 0.1 && gaps.fold(0.0, f32::max) < 1e-3);
    assert_eq!((loaded_hash, game.project.errors()), (hash, vec![]));
}

#[test]
fn a_load_ends_the_old_games_sounds_but_not_the_click_that_asked_for_it() {
    let mut game = Project::new().start();
    save(&game);
    game.engine.edit(|world| {
        world.play_music(Play::new("./a.wav").volume(0.3), 0.0);
        world.play_sound(Play::new("./b.wav").volume(0.3));
        world.spawn(SoundNut::looped("./c.wav"));
    });
    assert_eq!(game.settled().tones(), "abc");
    load(&mut game);
    assert_eq!(game.settled().peak(), 0.0);

    game.engine.edit(|world| world.play_sound(Play::new("./b.wav").bus(Bus::Interface)));
    game.engine.edit(|world| world.play_sound("./c.wav"));
    load(&mut game);
    assert_eq!((game.settled().tones(), game.project.errors()), ("b".into(), vec![]));
}

#[test]
fn clips_that_were_made_in_code_come_back_with_a_saved_game() {
    let level = |level| Handle::new(Clip::new(8000, [[level; 2]; 800]));
    let flat = |clip: &Handle<Clip>| {
        let mut nut = SoundNut::looped(clip.clone());
        nut.spatial = false;
        nut
    };
    let mut game = Project::new().start();
    game.engine.edit(|world| {
        world.play_music(level(0.25), 0.0);
        let (alone, shared) = (level(0.125), level(0.03125));
        [&alone, &shared, &shared].into_iter().for_each(|clip| _ = world.spawn(flat(clip)));
    });
    game.hear(2);
    save(&game);
    let hash = game.engine.world().hash();

    let Game { engine, project } = game;
    drop(engine);
    let mut game = project.start();
    load(&mut game);
    assert_eq!((game.engine.world().hash(), game.project.errors()), (hash, vec![]));
    assert_near(game.settled().peak(), 0.4375, 0.02);
}

#[test]
fn music_plays_through_a_short_jump_back_and_follows_a_long_one() {
    let mut game = project().start();
    let silent = game.engine.checkpoint().unwrap();
    game.engine.edit(|world| world.play_music("./ramp.wav", 0.0));
    game.hear(59);
    let early = game.engine.checkpoint().unwrap();
    game.hear(5);
    game.engine.restore(&early);
    assert_near(ramp_time(&mut game), 65.0 / 60.0, 0.002);

    game.hear(60);
    game.engine.restore(&early);
    assert_near(ramp_time(&mut game), 1.0, 0.002);
    game.engine.restore(&silent);
    assert!(game.hear(1).steepest() < 0.001);
    assert_eq!(game.hear(1).peak(), 0.0);
}

#[test]
fn a_game_that_restores_itself_gets_its_music_back() {
    let rewind = |cx: &mut Context| match cx.input().events() {
        [InputEvent::Press(Key::C)] => cx.checkpoint("before"),
        [InputEvent::Press(Key::R)] => cx.restore("before"),
        _ => {}
    };
    let mut game = project().start_with(|app| app.task(Task::new("rewind", Stage::Update, rewind)));
    game.engine.edit(|world| world.play_music("./ramp.wav", 0.0));
    game.hear(58);
    game.engine.input(InputEvent::Press(Key::C));
    game.hear(1);
    game.engine.edit(|world| world.play_music("./a.wav", 0.0));
    game.engine.input(InputEvent::Press(Key::R));
    assert!(game.hear(1).peak() > 0.4);
    assert_near(ramp_time(&mut game), 1.0, 0.002);
}

#[test]
fn frames_that_are_played_again_are_not_heard_but_move_a_nut_on() {
    let chime = |cx: &mut Context| {
        if cx.input().pressed(Key::B) {
            cx.play_sound("./b.wav");
        }
    };
    let project = Project::new().scene(json!([source("S", "./a.wav", json!({}))]));
    let mut game = project.start_with(|app| app.task(Task::new("chime", Stage::Update, chime)));
    game.hear(2);
    let (checkpoint, length) = (game.engine.checkpoint().unwrap(), game.bytes().len());
    game.engine.input(InputEvent::Press(Key::B));
    game.engine.restore(&checkpoint);
    (0..4).for_each(|_| game.engine.resimulate(Duration::from_millis(50)).unwrap());
    assert_eq!(game.bytes().len(), length);
    assert_near(game.get("S", "time").as_f64().unwrap() as f32, 2.0 / 60.0 + 0.2, 1e-4);
    assert_eq!(game.settled().tones(), "a");
}

#[test]
fn a_nut_with_a_reused_id_does_not_take_over_the_voice() {
    let mut game = project().start();
    let checkpoint = game.engine.checkpoint().unwrap();
    let spawn = |game: &mut Game| {
        let mut nut = SoundNut::looped("./ramp.wav");
        nut.spatial = false;
        game.engine.edit(|world| world.spawn(nut).id())
    };
    let first = spawn(&mut game);
    game.hear(6);
    game.engine.restore(&checkpoint);
    assert_eq!(spawn(&mut game), first);
    game.hear(5);
    assert_near(ramp_time(&mut game), 0.1, 0.01);
}

#[test]
fn a_detached_nut_is_silent_and_goes_on_when_it_is_back() {
    let scene = json!([source("S", "./ramp.wav", json!({"spatial": false}))]);
    let mut game = project().scene(scene).start();
    let (nut, scene) = (game.id("S"), game.id("."));
    game.hear(59);
    game.engine.edit(|world| _ = world.edit(nut).detach());
    assert_eq!(game.settled().peak(), 0.0);
    game.engine.edit(|world| _ = world.edit(nut).reparent(scene));
    assert_near(ramp_time(&mut game), 1.0, 0.002);
}

/// It has no `clone_for_checkpoint`, so its sounds pass through serde.
#[derive(Default, Serialize, Deserialize)]
struct Jukebox {
    sounds: Vec<Sound>,
}

impl Nut for Jukebox {
    type Base = SoundNut;
}

#[test]
fn every_sort_of_sound_comes_back_from_a_checkpoint_as_it_was() {
    let mut game = project().start_with(|app| app.register::<Jukebox>("Jukebox"));
    let file: Handle<Clip> = game.engine.world().load("./a.wav").unwrap();
    let made = Handle::new(Clip::new(8000, [[0.5; 2]; 9]));
    let mut sounds = Vec::from(["", "theme", "./b.wav", "./absent.wav"].map(Sound::from));
    sounds.extend([file, made].map(Sound::from));
    let nut = game.engine.edit(|world| world.spawn(Jukebox { sounds: sounds.clone() }).id());
    let checkpoint = game.engine.checkpoint().unwrap();
    game.engine.edit(|world| world.edit(nut).destroy());
    game.hear(1);
    game.engine.restore(&checkpoint);
    game.hear(1);
    assert_eq!(game.engine.world().fields::<Jukebox>(nut).unwrap().sounds, sounds);
    assert_eq!(game.project.errors(), [""; 0]);
}

#[test]
fn verifying_rollback_changes_no_byte_of_the_sound() {
    let direct = |cx: &mut Context| match (cx.world().state(), cx.time().frame()) {
        ("play", 2) => cx.play_music("chirp", 0.1),
        ("play", 6) => cx.play_music(Play::new("./c.wav").volume(0.2), 0.2),
        ("play", 10) => cx.switch_state("menu"),
        ("play", 16) => cx.restart_state("play"),
        ("menu", 4) => {
            cx.play_sound(Play::new("./b.wav").volume(0.2).bus(Bus::Interface));
            cx.switch_state("play");
        }
        _ => {}
    };
    let run = |flags: &[&str]| {
        let mut game = cricket_project().start_with(|app| {
            let app = crickets(app).state("menu", |world| world.play_music("./a.wav", 0.1));
            app.task(Task::new("direct", Stage::Update, direct)).args(flags)
        });
        assert!(game.hear(40).peak() > 0.1);
        assert_eq!(game.project.errors(), [""; 0]);
        (game.bytes(), game.engine.world().hash())
    };
    assert!(run(&[]) == run(&["--verify-rollback", "3"]));
}
