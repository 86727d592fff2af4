//! Starting and stopping, buses, music, pauses, states, and what repeats.

use crate::harness::*;
use scurry::prelude::*;
use scurry::serde_json::json;
use scurry_audio::mixer::{ClipError, Command, Mixer};
use scurry_audio::{AudioPlugin, Bus, Clip, Play, Sound, SoundNut, Sounds};
use std::sync::{Arc, Mutex};

#[test]
fn the_file_is_16_bit_stereo_and_as_long_as_the_game() {
    let mut game = Project::new().start_with(|app| app.option("Target FPS", 70));
    game.engine.on_pool(|engine| (0..70).for_each(|_| engine.step().unwrap()));
    let bytes = game.bytes();
    assert_eq!(bytes.len(), 44 + 48_000 * 4);
    assert_eq!(bytes[20..36], [1, 0, 2, 0, 0x80, 0xbb, 0, 0, 0, 0xee, 2, 0, 4, 0, 16, 0]);
    assert_eq!(game.engine.world().load::<Clip>("./out.wav").unwrap().get().seconds(), 1.0);
}

#[test]
fn a_file_that_cannot_be_written_ends_the_game() {
    let project = Project::new();
    let app = project.app().args(["--audio-out".into(), project.path("no/out.wav")]);
    let error = app.build().err().unwrap().to_string();
    assert!(error.contains("out.wav: cannot write the sound"), "{error}");
}

#[test]
fn a_nut_waits_to_be_played_and_can_be_stopped_changed_and_destroyed() {
    let mut game = solo(json!({"autoplay": false}));
    assert_eq!(game.hear(3).peak(), 0.0);
    game.set("S", "playing", json!(true));
    assert_eq!(game.settled().tones(), "a");
    game.set("S", "sound", json!("./b.wav"));
    assert_eq!(game.settled().tones(), "b");
    game.set("S", "playing", json!(false));
    assert!(game.hear(1).steepest() < 0.04);
    assert_eq!(game.hear(1).peak(), 0.0);

    let nut = game.id("S");
    game.engine.edit(|world| _ = world.edit(nut).modify(SoundNut::play));
    assert_eq!(game.settled().tones(), "b");
    game.engine.edit(|world| world.edit(nut).destroy());
    assert_eq!(game.settled().peak(), 0.0);
    assert_eq!(game.project.errors(), [""; 0]);
}

#[test]
fn a_loop_has_no_seam() {
    let mut game = Project::new().file("brief.wav", tone(400.0, 0.025)).start();
    game.engine.edit(|world| _ = world.spawn(SoundNut::looped("./brief.wav")));
    let heard = game.settled();
    assert_near(heard.ears(400.0)[0], 0.707, 0.01);
    assert!(heard.steepest() < 0.02);
}

#[test]
fn a_bus_has_its_own_volume_under_that_of_all() {
    let mut game = Project::new().start_with(|app| app.option("Audio.music", 0.5));
    game.engine.edit(|world| {
        world.play_sound(Play::new("./a.wav").volume(0.5));
        world.play_music("./b.wav", 0.0);
        world.play_sound(Play::new("./c.wav").volume(0.5).bus(Bus::Speech));
    });
    let check = |game: &mut Game, expected: [f32; 3]| {
        let heard = game.settled();
        for (hertz, expected) in [400.0, 600.0, 1000.0].into_iter().zip(expected) {
            assert!((heard.ears(hertz)[1] - expected).abs() < 0.005, "{hertz} Hz");
        }
    };
    check(&mut game, [0.5, 0.5, 0.5]);
    game.engine.edit(|world| world.set_setting("Audio", "effects", json!(0))).unwrap();
    check(&mut game, [0.0, 0.5, 0.5]);
    game.engine.edit(|world| world.set_setting("Audio", "volume", json!(0.5))).unwrap();
    check(&mut game, [0.0, 0.25, 0.25]);
}

#[test]
fn music_fades_into_other_music_and_is_not_restarted() {
    let mut game = Project::new().start();
    game.engine.edit(|world| world.play_music("./a.wav", 0.0));
    game.hear(2);
    game.engine.edit(|world| world.play_music("./a.wav", 1.0));
    assert_near(game.hear(6).ears(400.0)[0], 1.0, 0.01);
    game.engine.edit(|world| world.play_music("./b.wav", 1.0));
    game.hear(12);
    let heard = game.hear(6);
    assert_near(heard.ears(400.0)[0], 0.75, 0.02);
    assert_near(heard.ears(600.0)[0], 0.25, 0.06);
    game.hear(60);
    assert_eq!(game.settled().tones(), "b");
    game.engine.edit(|world| world.stop_music(0.0));
    assert_eq!(game.settled().peak(), 0.0);
}

#[test]
fn a_pause_holds_the_world_but_not_music_menus_or_nuts_that_keep_running() {
    let mut game = solo(json!({}));
    game.engine.edit(|world| {
        world.play_sound(Play::new("./b.wav").volume(0.3));
        world.play_music(Play::new("./c.wav").volume(0.3), 0.0);
    });
    assert_eq!(game.settled().tones(), "abc");
    game.engine.edit(|world| world.set_paused(true));
    assert_eq!(game.settled().tones(), "c");
    game.hear(60);
    game.engine.edit(|world| world.set_paused(false));
    assert_eq!(game.settled().tones(), "abc");
    game.hear(42);
    assert_eq!(game.settled().tones(), "ac");

    let nut = game.id("S");
    game.engine.edit(|world| {
        world.edit(nut).set_keep_running(true);
        world.set_paused(true);
        world.play_sound(Play::new("./b.wav").volume(0.3));
    });
    assert_eq!(game.settled().tones(), "abc");
}

#[test]
fn each_state_has_its_own_sounds_and_a_menu_click_outlives_the_switch() {
    let project = Project::new().scene(json!([source("S", "./a.wav", json!({}))]));
    let mut game =
        project.start_with(|app| app.state("menu", |world| world.play_music("./b.wav", 0.0)));
    assert_eq!(game.settled().tones(), "a");
    game.engine.edit(|world| {
        world.play_sound(Play::new("./c.wav").volume(0.2).bus(Bus::Interface));
        world.switch_state("menu");
    });
    assert_eq!(game.settled().tones(), "bc");
    game.hear(60);
    game.engine.edit(|world| world.switch_state("play"));
    assert_eq!(game.settled().tones(), "a");
    game.engine.edit(|world| world.play_sound("./c.wav"));
    assert_eq!(game.settled().tones(), "ac");
    game.engine.edit(|world| world.restart_state("play"));
    assert_eq!(game.settled().tones(), "a");
}

#[test]
fn the_loudest_sounds_get_the_voices_and_the_others_come_back() {
    let at = |name, sound, z: f32| source(name, sound, json!({"position": [0, 0, z]}));
    let scene = json!([at("A", "./a.wav", 8.0), at("B", "./b.wav", 2.0), at("C", "./c.wav", 4.0)]);
    let mut game = Project::new().scene(scene).start_with(|app| app.option("Audio.voices", 2));
    assert_eq!(game.settled().tones(), "bc");
    game.set("B", "playing", json!(false));
    assert_eq!(game.settled().tones(), "ac");
    game.engine.edit(|world| world.play_music(Play::new("./b.wav").volume(0.05), 0.0));
    assert_eq!(game.settled().tones(), "bc");
}

#[test]
fn a_thousand_sounds_at_once_are_turned_down_and_not_clipped() {
    let mut game = Project::new().start();
    game.engine.edit(|world| (0..1000).for_each(|_| world.play_sound("./a.wav")));
    let heard = game.settled();
    assert_near(heard.ears(400.0)[0] * PEAK, heard.peak(), 0.05);
    assert!(heard.peak() > 0.8);
}

#[test]
fn a_number_that_is_not_finite_is_refused_and_spoils_nothing() {
    let mut game = solo(json!({}));
    game.engine.edit(|world| {
        world.play_sound(Play::new("./b.wav").volume(f32::NAN));
        world.play_sound(Play::new("./b.wav").at(Vec3::INFINITY));
        world.play_sound(Play::new("./b.wav").at(Vec3::MAX));
        world.play_sound(Handle::new(Clip::new(8000, [[f32::NAN, f32::NAN]; 99])));
        world.stop_music(f32::NAN);
    });
    assert_eq!(game.settled().tones(), "a");
    assert_eq!(game.project.errors().len(), 1);
}

/// Wanders, and now and then plays a sound or starts its own.
#[derive(Default, Serialize, Deserialize)]
struct Cricket {
    chirp: Sound,
}

impl Nut for Cricket {
    type Base = SoundNut;

    fn update(&mut self, cx: &mut Context) {
        let step = cx.random().direction() * 0.3;
        cx.translate(step);
        if cx.random().chance(0.01) {
            cx.play_sound(self.chirp.at(cx.global_position()));
        }
        let sound = cx.base::<SoundNut>().unwrap();
        if !sound.playing && step.x > 0.25 {
            *sound = SoundNut::once("chirp");
            sound.play();
        }
    }
}

pub fn crickets(app: App) -> App {
    app.register::<Cricket>("Cricket").option("Chunk Size", 8).setup(|world| {
        (0..200).for_each(|_| _ = world.spawn(Cricket { chirp: "chirp".into() }));
    })
}

pub fn cricket_project() -> Project {
    let chirp = json!({"files": ["./a.wav", "./b.wav"], "pitch": [3, 6], "volume": [0.02, 0.1]});
    Project::new().json("game.bank", json!({"events": {"chirp": chirp}}))
}

#[test]
fn the_sound_is_the_same_at_any_worker_count_and_the_world_the_same_without_it() {
    let run = |workers| {
        let mut game = cricket_project()
            .start_with(|app| crickets(app).workers(workers).option("Audio.voices", 16));
        assert!(game.hear(30).peak() > 0.05);
        (game.bytes(), game.engine.report().world_hash)
    };
    let first = run(1);
    assert!(first == run(2) && first == run(5));

    let project = cricket_project();
    let app = project.bare_app().plugin(AudioPlugin::default());
    let mut silent = crickets(app).option("Audio.banks", json!(["./game.bank"])).build().unwrap();
    (0..30).for_each(|_| silent.step().unwrap());
    assert_eq!(silent.report().world_hash, first.1);
    assert_eq!(project.errors(), [""; 0]);
}

#[test]
fn with_no_device_there_is_one_warning_and_the_game_runs() {
    let project = Project::new().scene(json!([source("S", "./a.wav", json!({}))]));
    let plugin = AudioPlugin::with_mixer(|| Err("it is unplugged".into()));
    let mut engine = project.bare_app().plugin(plugin).strict().build().unwrap();
    engine.edit(|world| world.restart_state("play"));
    (0..5).for_each(|_| engine.step().unwrap());
    assert_eq!(project.errors(), ["the game goes on without sound: it is unplugged"]);
}

struct Spy(Arc<Mutex<Vec<String>>>);

impl Mixer for Spy {
    fn apply(&mut self, commands: &[Command], _: &mut Vec<ClipError>) {
        let name = |command| format!("{command:?}").split(' ').next().unwrap().into();
        self.0.lock().unwrap().extend(commands.iter().map(name));
    }
}

#[test]
fn a_mixer_is_told_only_what_changes_and_frees_what_is_unused() {
    let twins = json!([source("S", "./a.wav", json!({})), source("T", "./a.wav", json!({}))]);
    let (project, told) = (Project::new().scene(twins), Arc::new(Mutex::new(Vec::new())));
    let spy = Spy(Arc::clone(&told));
    let plugin = AudioPlugin::with_mixer(|| Ok(Box::new(spy)));
    let mut engine = project.bare_app().plugin(plugin).build().unwrap();
    (0..90).for_each(|_| engine.step().unwrap());
    engine.edit(|world| world.edit(world.find("/Scene").unwrap().id()).destroy());
    (0..5).for_each(|_| engine.step().unwrap());
    assert_eq!(*told.lock().unwrap(), ["Load", "Play", "Play", "Stop", "Stop", "Unload"]);
}
