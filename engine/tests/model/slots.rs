//! What a game's save menu needs: states, results, names, labels and deleting.

use crate::harness::*;
use scurry::{SaveAction, SaveResult};
use tempfile::TempDir;

/// A title screen, the game, and a shop within the game.
fn three_states(folder: &TempDir) -> App {
    let with = |name: &'static str| {
        move |world: &mut World| _ = world.spawn(Actor::default()).set_name(name)
    };
    (app().saves(folder.path()).option("First State", "title"))
        .setup(with("Hero"))
        .state("title", with("Logo"))
        .state("shop", with("Clerk"))
}

/// Plays a frame in which a nut does this, whatever becomes of that nut.
fn ask(game: &mut Game, act: impl Fn(&mut Context) + Send + Sync + 'static) {
    game.add("Asker", once(On::Update, move |_, cx| act(cx)));
    game.step();
}

fn visit(game: &mut Game, state: &'static str, nut: &str, count: u32) {
    ask(game, move |cx| cx.switch_state(state));
    let id = game.at(nut).id();
    game.edit(|world| world.fields_mut::<Actor>(id).unwrap().count = count);
    game.step();
}

fn facts(game: &Game, nut: &str) -> (String, u32) {
    (game.world().state().into(), game.actor(game.at(nut).id()).count)
}

#[test]
fn a_save_from_the_title_screen_is_the_games_and_continue_plays_it() {
    let folder = TempDir::new().unwrap();
    let mut game = Game::new(three_states(&folder));
    visit(&mut game, "play", "Hero", 500);
    visit(&mut game, "title", "Logo", 0);
    ask(&mut game, |cx| cx.save_game("slot"));
    drop(game);
    let continues: [fn(&mut Context); 3] =
        [|_| {}, |cx| cx.switch_state("play"), |cx| cx.restart_state("play")];
    for also in continues {
        let mut game = Game::new(three_states(&folder));
        assert_eq!(game.world().save_infos().unwrap()[0].state, "play");
        ask(&mut game, move |cx| {
            also(cx);
            cx.load_game("slot");
        });
        assert_eq!(facts(&game, "Hero"), ("play".into(), 500));
        ask(&mut game, |cx| cx.switch_state("title"));
        assert!(game.world().find("Logo").is_some());
    }
}

#[test]
fn a_save_holds_every_state_that_was_played_and_no_later_one() {
    let folder = TempDir::new().unwrap();
    let mut game = Game::new(three_states(&folder));
    visit(&mut game, "play", "Hero", 1);
    ask(&mut game, |cx| cx.save_game("before"));
    ask(&mut game, |cx| {
        cx.save_game("door");
        cx.switch_state("shop");
    });
    visit(&mut game, "shop", "Clerk", 2);
    ask(&mut game, |cx| cx.save_game("inside"));
    visit(&mut game, "play", "Hero", 3);

    ask(&mut game, |cx| cx.load_game("inside"));
    assert_eq!(facts(&game, "Clerk"), ("shop".into(), 2));
    ask(&mut game, |cx| cx.switch_state("play"));
    assert_eq!(facts(&game, "Hero"), ("play".into(), 1));
    ask(&mut game, |cx| cx.load_game("before"));
    ask(&mut game, |cx| cx.switch_state("shop"));
    assert_eq!(facts(&game, "Clerk"), ("shop".into(), 0));
    ask(&mut game, |cx| cx.load_game("door"));
    assert_eq!(facts(&game, "Clerk"), ("shop".into(), 0));
}

#[test]
fn a_first_state_that_is_only_taken_for_a_menu_keeps_its_progress_through_continue() {
    let folder = TempDir::new().unwrap();
    let mut game = Game::new(three_states(&folder));
    visit(&mut game, "title", "Logo", 4);
    visit(&mut game, "play", "Hero", 1);
    ask(&mut game, |cx| cx.save_game("s"));
    drop(game);
    let mut game = Game::new(three_states(&folder));
    ask(&mut game, |cx| cx.load_game("s"));
    ask(&mut game, |cx| cx.switch_state("title"));
    assert_eq!(facts(&game, "Logo"), ("title".into(), 4));
}

#[test]
fn a_state_that_the_options_call_a_menu_is_no_part_of_a_save() {
    let folder = TempDir::new().unwrap();
    let mut game = Game::new(three_states(&folder).option("Menu States", json!(["title", "Shop"])));
    visit(&mut game, "play", "Hero", 1);
    visit(&mut game, "shop", "Clerk", 2);
    ask(&mut game, |cx| cx.save_game("s"));
    visit(&mut game, "shop", "Clerk", 3);
    ask(&mut game, |cx| cx.load_game("s"));
    assert_eq!(facts(&game, "Hero"), ("play".into(), 1));
    ask(&mut game, |cx| cx.switch_state("shop"));
    assert_eq!(facts(&game, "Clerk"), ("shop".into(), 3));
    let typo = three_states(&folder).option("Menu States", json!(["titel"])).build().unwrap_err();
    assert_says(&typo, &["titel", "\"title\"?"]);
}

/// Does one thing in each frame, and lists what it has heard.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Clerk {
    errands: Vec<(SaveAction, String)>,
    heard: Vec<SaveResult>,
}

impl Nut for Clerk {
    type Base = PlainNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<SaveResult>();
    }

    fn update(&mut self, cx: &mut Context) {
        assert!(self.heard.ends_with(cx.world().save_results()));
        match self.errands.pop() {
            Some((SaveAction::Save, name)) => cx.save_game(&name),
            Some((SaveAction::Load, name)) => cx.load_game(&name),
            Some((_, name)) => cx.delete_game(&name),
            None => {}
        }
    }
}

impl Receive<SaveResult> for Clerk {
    fn receive(&mut self, _: &mut Context, result: &SaveResult) {
        self.heard.push(result.clone());
    }
}

#[test]
fn the_game_hears_how_each_save_load_and_deletion_went_every_time() {
    use SaveAction::{Delete, Load, Save};
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("blocked.nut")).unwrap();
    let mut game = Game::new(app().register::<Clerk>("Clerk").saves(folder.path()));
    let mut run = |errands: &[(SaveAction, &str)]| {
        let errands = errands.iter().rev().map(|&(action, name)| (action, name.into())).collect();
        let clerk = game.edit(|world| {
            let clerk = world.find("Clerk").map(NutRef::id);
            let clerk =
                clerk.unwrap_or_else(|| world.spawn(Clerk::default()).set_name("Clerk").id());
            *world.fields_mut(clerk).unwrap() = Clerk { errands, heard: Vec::new() };
            clerk
        });
        game.steps(8);
        let heard = game.world().fields::<Clerk>(clerk).unwrap().heard.iter();
        (Vec::from_iter(heard.map(|it| (it.action, it.error.is_none()))), game.errors().len())
    };
    assert_eq!(run(&[(Save, "blocked"); 3]), (vec![(Save, false); 3], 3));
    assert_eq!(run(&[(Save, "a")]), (vec![(Save, true)], 0));
    assert_eq!(run(&[(Load, "a")]), (vec![(Load, true)], 0));
    let heard = vec![(Delete, true), (Delete, false), (Load, false), (Load, false)];
    assert_eq!(run(&[(Delete, "a"), (Delete, "a"), (Load, "a"), (Load, "a")]), (heard, 3));
}

#[test]
fn any_name_is_saved_listed_with_its_label_and_time_loaded_and_deleted() {
    let long = "très long ".repeat(60);
    let mut names = Vec::from(
        [
            "",
            " ",
            ".",
            "..",
            "../up",
            "a/b",
            "a%2Fb",
            "C:\\x",
            "12:30",
            "50%",
            "why?",
            "CON",
            "nul.txt",
            "a\0b\n",
            "\"$game\": {",
            "ゲーム",
            "end.",
            &long,
            &long[..400],
        ]
        .map(String::from),
    );
    let folder = TempDir::new().unwrap();
    let saves = folder.path().join("saves");
    let mut game = Game::new(app().saves(&saves));
    let marker = game.add("Marker", Actor::default());
    for (name, count) in names.iter().cloned().zip(0..) {
        game.edit(|world| world.fields_mut::<Actor>(marker).unwrap().count = count);
        ask(&mut game, move |cx| cx.save_labelled_game(&name, &format!("Level {name}")));
    }
    drop(game);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    for file in
        std::fs::read_dir(&saves).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap())
    {
        let is_reserved = file.to_lowercase().starts_with("con.") || file.starts_with(['.', 'n']);
        assert!(
            !file.contains(['\\', ':', '?', '"', '\n']) && file.len() < 250 && !is_reserved,
            "{file}"
        );
    }

    let mut game = Game::new(app().saves(&saves));
    for (name, count) in names.iter().zip(0..) {
        game.edit(|world| world.load_game(name)).unwrap();
        assert_eq!(game.actor(marker).count, count, "{name}");
    }
    names.sort();
    assert_eq!(game.world().saved_games().unwrap(), names);
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    for info in game.world().save_infos().unwrap() {
        assert!(
            info.label == format!("Level {}", info.name) && now.abs_diff(info.time) < 3600,
            "{info:?}"
        );
    }
    ask(&mut game, move |cx| names.iter().for_each(|name| cx.delete_game(name)));
    assert_eq!(game.world().saved_games().unwrap(), [""; 0]);
    drop(game);
    assert_eq!(std::fs::read_dir(&saves).unwrap().count(), 0);
}

#[test]
#[cfg(unix)]
fn a_file_that_a_player_has_copied_goes_by_its_new_name() {
    let folder = TempDir::new().unwrap();
    let mut game = Game::new(app().saves(folder.path()));
    game.world().save_game("slot").unwrap();
    game.world().finish_saves().unwrap();
    std::fs::copy(folder.path().join("slot.nut"), folder.path().join("100% done?.nut")).unwrap();
    assert_eq!(game.world().saved_games().unwrap(), ["100% done?", "slot"]);
    game.edit(|world| world.load_game("100% done?")).unwrap();
}

#[derive(Default, Serialize, Deserialize)]
struct Forgetter {
    #[serde(skip)]
    promise: Option<Promise>,
}

impl Nut for Forgetter {
    type Base = PlainNut;

    fn ready(&mut self, cx: &mut Context) {
        self.promise = Some(cx.instantiate_multithread("cellar.nut", Priority::Low));
    }
}

#[test]
fn what_a_save_has_to_go_without_is_a_warning() {
    let folder = TempDir::new().unwrap();
    let app = app().register::<Forgetter>("Forgetter").option("Max Sync Rounds", 2);
    let mut game = Game::new(app.saves(folder.path()));
    game.add("Door", Forgetter::default());
    game.add(
        "Echo",
        actor(|_, cx, on| {
            matches!(on, On::Ready | On::Poke(_)).then(|| cx.send(cx.id(), Poke(0))).unwrap_or(())
        }),
    );
    ask(&mut game, |cx| cx.save_game("s"));
    game.step();
    let errors =
        Vec::from_iter(game.errors().into_iter().filter(|it| it.kind() == ErrorKind::NotSaved));
    assert_says(&errors[0], &["Poke", "App::message"]);
    assert_says(&errors[1], &["cellar.nut", "Promise"]);
}
