//! Extensions: their scopes, their order, their settings and what files keep of them.

use crate::files::project;
use crate::harness::*;
use scurry::{Need, Stored};

/// What has happened to the extensions, in order. It outlives the engine.
pub struct Journal(pub Log<String>);

impl Extension for Journal {
    type Settings = ();
    const SCOPE: Scope = Scope::Engine;

    fn new(_: &(), _: &mut World) -> Self {
        Self(Log::new())
    }

    fn unload(&mut self, _: &mut World) {
        self.0.push("journal unloads".into());
    }
}

fn note(world: &World, what: &str) {
    world.extension::<Journal>().unwrap().0.push(format!("{what} in {}", world.state()));
}

pub fn journal(game: &Game) -> Log<String> {
    game.world().extension::<Journal>().unwrap().0.clone()
}

pub struct Purse(pub Vec<u32>);

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PurseSettings {
    least: u32,
    most: u32,
    coin_name: String,
}

impl Default for PurseSettings {
    fn default() -> Self {
        Self { least: 0, most: 10, coin_name: "acorn".into() }
    }
}

impl Extension for Purse {
    type Settings = PurseSettings;
    const SCOPE: Scope = Scope::Game;

    fn needs() -> Vec<Need> {
        vec![Need::of::<Journal>()]
    }

    fn describe(ty: &mut Describe<PurseSettings>) {
        ty.range("most", 1.0..=100.0);
    }

    fn check(settings: &PurseSettings) -> Result<(), String> {
        (settings.least <= settings.most).then_some(()).ok_or("least is above most".into())
    }

    fn new(_: &PurseSettings, world: &mut World) -> Self {
        note(world, "new purse");
        Self(Vec::new())
    }

    fn settings_changed(&mut self, settings: &PurseSettings, world: &mut World) {
        note(world, &format!("most {}", settings.most));
    }

    fn save(&self) -> Result<Stored, Error> {
        Stored::text(&self.0)
    }

    fn load(&mut self, stored: &Stored, _: &mut World) -> Result<(), Error> {
        stored.read().map(|coins| self.0 = coins)
    }

    fn entered(&mut self, world: &mut World) {
        note(world, "entered");
    }

    fn leaving(&mut self, world: &mut World) {
        note(world, "leaving");
    }

    fn unload(&mut self, world: &mut World) {
        note(world, "purse unloads");
    }
}

/// What has been explored of one level.
pub struct Fog(pub Vec<u8>);

impl Extension for Fog {
    type Settings = ();
    const SCOPE: Scope = Scope::Scene;

    fn new(_: &(), _: &mut World) -> Self {
        Self(Vec::new())
    }

    fn save(&self) -> Result<Stored, Error> {
        Ok(Stored::Binary(self.0.clone()))
    }

    fn load(&mut self, stored: &Stored, _: &mut World) -> Result<(), Error> {
        let Stored::Binary(bytes) = stored else { return Err(Error::custom("fog is bytes")) };
        assert_ne!(bytes, &[0xff], "thick fog");
        self.0.clone_from(bytes);
        Ok(())
    }

    fn unload(&mut self, world: &mut World) {
        note(world, &format!("fog {:?} unloads", self.0));
    }
}

/// The purse is added before the journal that it needs.
pub fn extended() -> App {
    app().extension::<Purse>("Purse").extension::<Journal>("Journal").extension::<Fog>("Fog")
}

fn level(name: &str, extensions: Value) -> String {
    json!({"type": "Nut", "name": name, "extensions": extensions}).to_string()
}

fn fog(game: &Game) -> Option<Vec<u8>> {
    game.world().extension::<Fog>().map(|fog| fog.0.clone())
}

#[test]
fn extensions_are_made_after_their_needs_and_unloaded_before_them() {
    let game = Game::new(extended());
    let journal = journal(&game);
    drop(game);
    let wanted =
        ["new purse in play", "entered in play", "purse unloads in play", "journal unloads"];
    assert_eq!(journal.take(), wanted);
}

#[test]
fn hooks_read_the_last_sync_point_and_their_changes_apply_in_source_order() {
    each_with(extended, |game| {
        let before = game.world().hash();
        game.edit(|world| world.extension_mut::<Purse>().unwrap().0.push(7));
        assert_ne!(game.world().hash(), before);
        game.crowd(once(On::Update, |me, cx| {
            assert_eq!(cx.extension::<Purse>().unwrap().0, [7]);
            let coin = me.count;
            cx.modify_extension(move |purse: &mut Purse| purse.0.push(coin));
        }));
        game.step();
        let coins = &game.world().extension::<Purse>().unwrap().0;
        assert!(coins[1..].iter().copied().eq(0..CROWD as u32));
    });
}

#[test]
fn an_extension_that_was_not_added_is_absent_and_a_change_to_it_is_an_error() {
    let mut game = Game::new(app());
    assert!(game.world().extension::<Purse>().is_none());
    game.run(|_, cx| cx.modify_extension(|_: &mut Purse| unreachable!()));
    assert_says(&game.error(ErrorKind::Unregistered), &["Purse", "App::extension"]);
}

#[test]
fn needs_that_cannot_be_met_stop_the_game() {
    struct Needy<const N: usize>;
    impl<const N: usize> Extension for Needy<N> {
        type Settings = ();
        const SCOPE: Scope = Scope::Engine;

        fn needs() -> Vec<Need> {
            vec![[Need::of::<Needy<1>>(), Need::of::<Needy<0>>(), Need::of::<Purse>()][N]]
        }

        fn new(_: &(), _: &mut World) -> Self {
            Self
        }
    }
    let cases = [
        (app().extension::<Purse>("Purse"), "is not added"),
        (extended().extension::<Needy<2>>("Needy"), "does not live as long"),
        (app().extension::<Needy<0>>("A").extension::<Needy<1>>("B"), "circle"),
        (app().extension::<Journal>("seed"), "an option has that name"),
        (app().extension::<Journal>("a.b"), "dot"),
        (extended().extension::<Journal>("Diary"), "twice"),
    ];
    for (app, words) in cases {
        assert_says(&app.build().err().unwrap(), &[words]);
    }
}

fn with_options(section: &str) -> (tempfile::TempDir, App) {
    let folder = project(r#"{"type": "Nut", "name": "Scene"}"#);
    let path = folder.path().join("options.json");
    let text = std::fs::read_to_string(&path).unwrap().replace('}', &format!(",\n{section}}}"));
    std::fs::write(path, text).unwrap();
    let app = extended().project(folder.path());
    (folder, app)
}

#[test]
fn settings_come_from_defaults_then_the_file_then_the_command_line() {
    let (_folder, app) = with_options(r#""purse": {"least": 1, "Most": 20}"#);
    let app = app.flag("--coin NAME", "Purse.coinName", "names the coin");
    let game = Game::new(app.args(["--set", r#"Purse={"least": 3}"#, "--coin", "12"]));
    let PurseSettings { least, most, coin_name } = game.world().settings::<Purse>().unwrap();
    assert_eq!((*least, *most, coin_name.as_str()), (3, 20, "12"));

    let game = Game::new(extended().args(["--set", "Purse.coinName=hazel nut"]));
    assert_eq!(game.world().setting("Purse", "coinName"), Ok(json!("hazel nut")));
    assert_eq!(game.world().setting("Purse", "most"), Ok(json!(10)));
}

#[test]
fn a_bad_setting_stops_the_game_with_its_line_and_an_unknown_one_warns() {
    for (section, words) in [
        (r#""Purse": {"most": 101}"#, "outside its range"),
        (r#""Purse": {"most": "many"}"#, "Purse.most"),
        (r#""Purse": {"least": 11}"#, "least is above most"),
        (r#""Purse": 5"#, "an object"),
    ] {
        let (_folder, app) = with_options(section);
        let error = app.build().err().unwrap();
        assert_eq!((error.kind(), error.line()), (ErrorKind::BadOption, Some(3)), "{error}");
        assert_says(&error, &["options.json", words]);
    }
    for (section, hint) in
        [(r#""Purse": {"mots": 5}"#, "\"most\"?"), (r#""Purs": {}"#, "\"Purse\"?")]
    {
        let (_folder, app) = with_options(section);
        assert_says(&Game::new(app).error(ErrorKind::UnknownOption), &[hint]);
    }
}

#[test]
fn a_changed_setting_is_told_once_and_a_refused_one_changes_nothing() {
    let mut game = Game::new(extended());
    journal(&game).take();
    game.edit(|world| {
        assert_eq!(world.set_setting("Purse", "most", json!(30)), Ok(()));
        for (name, value) in [("most", json!(0)), ("least", json!(31)), ("colour", json!(1))] {
            assert!(world.set_setting("Purse", name, value).is_err(), "{name}");
        }
        assert!(world.set_setting("Wallet", "most", json!(1)).is_err());
        let own =
            |_: &mut Purse, world: &mut World| world.set_setting("Purse", "most", Value::Null);
        assert_eq!(world.with_extension(own), Some(Ok(())));
    });
    assert_eq!(journal(&game).take(), ["most 30 in play", "most 10 in play"]);
    assert_eq!(game.world().setting("Purse", "least"), Ok(json!(0)));
}

#[test]
fn a_scenes_extension_lives_as_long_as_the_scene_and_the_latest_is_seen() {
    let mut game = Game::new(extended());
    journal(&game).take();
    assert_eq!(fog(&game), None);
    let garden = game.load(&level("Garden", json!({"Fog": {"$base64": "AQI="}})));
    assert_eq!(fog(&game), Some(vec![1, 2]));
    let cellar = game.load(&level("Cellar", json!({"Fog": null})));
    assert_eq!(fog(&game), Some(vec![]));
    game.edit(|world| world.edit(cellar).destroy());
    assert_eq!(fog(&game), Some(vec![1, 2]));
    game.edit(|world| world.edit(garden).destroy());
    assert_eq!(fog(&game), None);
    assert_eq!(journal(&game).take(), ["fog [] unloads in play", "fog [1, 2] unloads in play"]);
}

#[test]
fn a_streamed_scenes_extension_waits_until_the_scene_is_live() {
    let mut game = Game::new(extended().option("Attach Budget", 1));
    let children = vec![json!({"type": "Nut", "name": "Child"}); 4];
    let text =
        json!({"type": "Nut", "name": "Level", "extensions": {"Fog": null}, "children": children});
    game.run(move |_, cx| {
        let level = cx.world().instantiate_text(&text.to_string()).unwrap();
        cx.attach(NutId::ROOT, level);
    });
    for _ in 0..8 {
        assert_eq!(fog(&game).is_some(), game.world().find("Level").is_some());
        game.step();
    }
    assert!(fog(&game).is_some());
}

#[test]
fn what_an_extension_cannot_load_is_reported_and_the_game_goes_on() {
    let mut game = Game::new(extended());
    game.load(&level("Typed", json!({"Fog": [1]})));
    assert_says(&game.error(ErrorKind::Custom), &["/Typed", "fog is bytes"]);
    game.load(&level("Thick", json!({"Fog": {"$base64": "/w=="}})));
    assert_says(&game.error(ErrorKind::ExtensionPanicked), &["Fog", "thick fog"]);
    for (extensions, words) in [
        (json!({"Fog": {"$base64": "!"}}), "damaged"),
        (json!({"Journal": null}), "no part of a game"),
        (json!([]), "in braces"),
    ] {
        let error = game.world().instantiate_text(&level("Bad", extensions)).err().unwrap();
        assert_says(&error, &[words]);
    }
}
