//! The player's profile.

use crate::harness::*;
use scurry::Binding;
use std::fs;
use tempfile::TempDir;

#[test]
fn every_state_sees_it_and_it_outlives_the_run_and_any_load() {
    let folder = TempDir::new().unwrap();
    let start = || Game::new(app().saves(folder.path()).state("menu", |_| {}));
    let bindings: Vec<Binding> = ["Space", "-PadLeftY"].map(|it| it.parse().unwrap()).into();
    let (mut game, jump) = (start(), bindings.clone());
    game.world().save_game("early").unwrap();
    game.add(
        "Setter",
        once(On::Update, move |_, cx| {
            cx.set_profile("volume", &0.3_f32);
            cx.set_profile("Volume", &"Zoë");
            cx.set_profile("jump", &jump);
            cx.set_profile("gone", &1);
            cx.set_profile("gone", &None::<u32>);
            assert_eq!(cx.world().profile::<f32>("volume"), None);
            cx.switch_state("menu");
        }),
    );
    game.step();
    assert_eq!((game.world().state(), game.world().profile("volume")), ("menu", Some(0.3_f32)));
    drop(game);

    let mut game = start();
    game.edit(|world| world.load_game("early")).unwrap();
    let world = game.world();
    assert_eq!(Vec::from_iter(world.profile_keys()), ["volume", "Volume", "jump"]);
    assert_eq!((world.profile("volume"), world.profile("jump")), (Some(0.3_f32), Some(bindings)));
    assert_eq!(
        (world.profile::<u32>("Volume"), world.profile("Volume")),
        (None, Some("Zoë".to_owned()))
    );
    assert_eq!(world.saved_games().unwrap(), ["early"]);
    game.edit(|world| world.set_profile("volume", &f32::NAN));
    assert_says(&game.error(ErrorKind::BadProperty), &["volume"]);
    assert_eq!(game.world().profile("volume"), Some(0.3_f32));
}

#[test]
fn a_damaged_file_is_a_warning_and_is_kept() {
    for text in [r#"{"values": {"level": 9"#, r#"{"version": 99, "values": {}}"#, "[]"] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("profile.json"), text).unwrap();
        let mut game = Game::new(app().saves(folder.path()));
        assert_says(&game.error(ErrorKind::NotLoaded), &["profile.json"]);
        game.edit(|world| world.set_profile("level", &1));
        drop(game);
        assert_eq!(fs::read_to_string(folder.path().join("profile.damaged.json")).unwrap(), text);
        assert_eq!(Game::new(app().saves(folder.path())).world().profile("level"), Some(1));
    }
}

#[test]
fn a_file_that_was_unreadable_only_at_the_start_is_kept_too_and_only_once() {
    let folder = TempDir::new().unwrap();
    let (file, text) = (folder.path().join("profile.json"), r#"{"values": {"level": 9}}"#);
    fs::create_dir(&file).unwrap();
    let mut game = Game::new(app().saves(folder.path()));
    game.error(ErrorKind::NotLoaded);
    fs::remove_dir(&file).unwrap();
    fs::write(&file, text).unwrap();
    for level in [1, 2] {
        game.edit(|world| world.set_profile("level", &level));
        game.step();
        game.world().finish_saves().unwrap();
    }
    assert_eq!(fs::read_to_string(folder.path().join("profile.damaged.json")).unwrap(), text);
}
