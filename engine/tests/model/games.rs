//! Saved games, and where files may be written.

use crate::harness::*;
use crate::prefabs::{Web, armoury, scene, webs};
use scurry::{AssetError, Resource, Source, StateHasher, Stored};
use std::fs;
use tempfile::TempDir;

#[derive(Default)]
struct Quest<const IS_OF_GAME: bool>(NutId, u32);

impl<const IS_OF_GAME: bool> Extension for Quest<IS_OF_GAME> {
    type Settings = ();
    const SCOPE: Scope = if IS_OF_GAME { Scope::Game } else { Scope::Scene };

    fn new(_: &(), _: &mut World) -> Self {
        Self::default()
    }

    fn save(&self) -> Result<Stored, Error> {
        Stored::text(&(self.0, self.1))
    }

    fn load(&mut self, stored: &Stored, _: &mut World) -> Result<(), Error> {
        stored.read().map(|(nut, step)| *self = Self(nut, step))
    }
}

fn level() -> TempDir {
    let children = r#"{"prefab": "guard.nut"}, {"type": "PhysicsNut", "name": "Ball", "collisionShape": "ball.shape"},
        {"type": "Nut", "name": "Room", "extensions": {"Puzzle": ["$nut:../Ball", 4]}}"#;
    armoury(&scene(children), &[])
}

fn game_in(folder: &TempDir) -> App {
    webs()
        .extension::<Quest<true>>("Quest")
        .extension::<Quest<false>>("Puzzle")
        .project(folder.path())
}

fn save(game: &Game, name: &str) -> Result<(), Error> {
    game.world().save_game(name).and_then(|()| game.world().finish_saves())
}

#[test]
fn a_saved_game_goes_on_as_the_game_would_have() {
    let folder = level();
    each_with(
        || game_in(&folder),
        |game| {
            let [ball, guard, hat] =
                ["Ball", "Guard", "Guard/Hat"].map(|it| game.at(&format!("Scene/{it}")).id());
            game.edit(|world| {
                world
                    .edit(ball)
                    .set_linear_velocity(vec3(3.0, 8.0, 0.0))
                    .set_angular_velocity(Vec3::ONE);
                world.edit(hat).destroy();
                world.edit(guard).insert(health(12));
                let by_nut = [((u64::MAX - 1).into(), 1), (NutId::NONE, 1), (ball, 2)].into();
                world.spawn(Web { list: vec![guard, hat], by_nut, ..Web::default() });
                world.edit(NutId::ROOT).insert(health(1));
                *world.extension_mut().unwrap() = Quest::<true>(guard, 9);
                world.set_time_scale(2.0);
            });
            game.steps(10);
            save(game, "slot 1").unwrap();

            let mut later = Game::new(game_in(&folder));
            later.add("Old", once(On::Destroyed, |_, cx| _ = cx.spawn(PlainNut)));
            later.edit(|world| world.load_game("slot 1")).unwrap();
            assert_eq!(later.world().hash(), game.world().hash());
            assert_eq!(later.actor(guard).calls, [On::Restored]);
            assert_eq!(later.actor(guard).friend, later.at("Scene/Guard/Gun/Muzzle").id());
            assert_eq!(later.world().prefab_of(guard), Some("guard.nut"));
            assert!(
                matches!(later.world().extension(), Some(&Quest::<true>(nut, 9)) if nut == guard)
            );
            assert!(
                matches!(later.world().extension(), Some(&Quest::<false>(nut, 4)) if nut == ball)
            );
            assert_eq!(later.world().time().elapsed(), game.world().time().elapsed());
            assert_eq!(later.world().dump(NutId::ROOT), game.world().dump(NutId::ROOT));

            game.steps(20);
            later.steps(20);
            assert!(later.nut(ball).position().x > 2.9);
            assert_near(later.nut(ball).position(), game.at("Scene/Ball").position());
            assert_same_turn(later.nut(ball).rotation(), game.at("Scene/Ball").rotation());
        },
    );
}

#[test]
fn a_scene_has_its_own_extensions_and_not_the_games() {
    let game = Game::new(game_in(&level()));
    let text = game.world().scene_text(NutId::ROOT).unwrap();
    assert!(text.contains(r#""Puzzle": ["$nut:../Ball", 4]"#) && !text.contains("Quest"), "{text}");
}

#[test]
fn a_hook_saves_what_the_frame_ends_with_and_quitting_finishes_the_save() {
    let folder = level();
    let mut game = Game::new(game_in(&folder));
    game.run(|_, cx| {
        cx.save_game("b");
        cx.save_game("a");
        cx.modify::<Actor>(cx.id(), |me| me.count = 77);
        cx.quit();
    });
    drop(game);
    assert!(
        fs::read_to_string(folder.path().join("Saves/a.nut")).unwrap().contains("\"count\": 77")
    );

    let mut game = Game::new(game_in(&folder));
    assert_eq!(game.world().saved_games().unwrap(), ["a", "b"]);
    game.add("Loader", once(On::Update, |_, cx| cx.load_game("a")));
    game.step();
    assert!(game.world().find("Loader").is_none());
    assert_eq!(game.actor(game.at("Runner").id()).count, 77);
}

/// The text of a saved game that has been changed, with the checksum that it would be written with.
fn with_new_checksum(text: &str) -> String {
    let (body, _) = text.rsplit_once(",\n  \"checksum\"").unwrap();
    format!("{body},\n  \"checksum\": \"{:016x}\"\n}}\n", StateHasher::of(body))
}

#[test]
fn a_cut_or_a_changed_byte_anywhere_is_called_damage_and_the_file_stays() {
    let folder = TempDir::new().unwrap();
    let mut game = Game::new(app().saves(folder.path()));
    let hero = game.add("Hero", Actor::default());
    save(&game, "s").unwrap();
    let file = folder.path().join("s.nut");
    let good = fs::read(&file).unwrap();
    game.edit(|world| {
        world.fields_mut::<Actor>(hero).unwrap().count = 7;
        for at in 0..good.len() {
            let flipped = |bits: u8| [&good[..at], &[good[at] ^ bits], &good[at + 1..]].concat();
            for bad in [good[..at].to_vec(), flipped(1), flipped(0x20), flipped(0x80)] {
                fs::write(&file, &bad).unwrap();
                let error = world.load_game("s").expect_err(&format!("byte {at}"));
                assert_says(&error, &["s.nut", "is damaged"]);
                assert_eq!((error.code(), fs::read(&file).unwrap()), (27, bad));
            }
        }
    });
    assert_eq!(game.actor(hero).count, 7);
    fs::write(&file, good).unwrap();
    game.edit(|world| world.load_game("s")).unwrap();
    assert_eq!(game.actor(hero).count, 0);
}

/// A resource of the game's own, which is the length of its file.
#[derive(Serialize, Deserialize)]
struct Tally<const IS_WRITTEN: bool> {
    count: usize,
}

impl<const IS_WRITTEN: bool> Resource for Tally<IS_WRITTEN> {
    const NAME: &str = if IS_WRITTEN { "Tally" } else { "Secret" };

    fn load(source: &mut Source) -> Result<Self, AssetError> {
        Ok(Self { count: source.text()?.len() })
    }

    fn write_inline<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        IS_WRITTEN.then_some(self).serialize(serializer)
    }

    fn read_inline<'de, D: serde::Deserializer<'de>>(object: D) -> Result<Self, D::Error> {
        Self::deserialize(object)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Teller {
    tally: Option<Handle<Tally<true>>>,
}

impl Nut for Teller {
    type Base = PlainNut;
}

#[test]
fn a_load_gives_resources_from_files_the_values_that_they_had() {
    let children = r#"{"type": "PhysicsNut", "name": "Ball", "collisionShape": "ball.shape"},
        {"type": "Teller", "name": "Teller", "tally": "tally.txt"}"#;
    let folder = armoury(&scene(children), &[]);
    fs::write(folder.path().join("tally.txt"), "abc").unwrap();
    let start = || Game::new(game_in(&folder).register::<Teller>("Teller"));
    let facts = |game: &Game| {
        let body = game.at("Scene/Ball").get::<PhysicsNut>().unwrap();
        let teller: &Teller = game.world().fields(game.at("Scene/Teller").id()).unwrap();
        let (shape, tally) = (body.collision_shape.clone().unwrap(), teller.tally.clone().unwrap());
        assert!(shape.path().is_some() && tally.path().is_some());
        (matches!(*shape.get(), Shape::Sphere { radius: 7.0 }), tally.get().count)
    };
    let mut game = start();
    save(&game, "before").unwrap();
    game.edit(|world| {
        world.set_shared(&world.load("ball.shape").unwrap(), Shape::Sphere { radius: 7.0 });
        world.set_shared(&world.load("tally.txt").unwrap(), Tally::<true> { count: 9 });
        world.set_shared(&world.load("builtin:cube").unwrap(), Mesh::plane());
    });
    game.steps(2);
    save(&game, "after").unwrap();

    let mut later = start();
    later.edit(|world| world.load_game("after")).unwrap();
    assert_eq!((facts(&later), later.world().hash()), ((true, 9), game.world().hash()));
    let cube: Handle<Mesh> = later.world().load("builtin:cube").unwrap();
    assert_eq!(cube.get().indices(), Mesh::plane().indices());
    let checkpoint = later.engine.checkpoint().unwrap();
    later.edit(|world| world.load_game("before")).unwrap();
    assert_eq!(facts(&later), (false, 3));
    later.engine.restore(&checkpoint);
    assert_eq!(facts(&later), (true, 9));

    let secret: Handle<Tally<false>> = game.world().load("tally.txt").unwrap();
    game.edit(|world| world.set_shared(&secret, Tally { count: 5 }));
    save(&game, "secret").unwrap();
    game.step();
    assert_says(&game.error(ErrorKind::NotSaved), &["tally.txt", "write_inline"]);
    game.edit(|world| world.load_game("secret")).unwrap();
    assert_eq!(secret.get().count, 5);
}

#[test]
fn a_save_that_cannot_be_loaded_changes_nothing() {
    let folder = level();
    let mut game = Game::new(game_in(&folder));
    save(&game, "good").unwrap();
    let good = fs::read_to_string(folder.path().join("Saves/good.nut")).unwrap();
    // The hash counts sync points, so the game is compared with one that has had as many.
    let mut twin = Game::new(game_in(&folder));
    (0..5).for_each(|_| twin.edit(|_| {}));
    let cases = [
        (good[..good.len() / 2].to_owned(), "bad.nut:"),
        (with_new_checksum(&good.replace("\"version\": 2", "\"version\": 3")), "version 3"),
        (scene(""), "no saved game"),
    ];
    for (text, words) in cases {
        fs::write(folder.path().join("Saves/bad.nut"), text).unwrap();
        assert_says(&game.edit(|world| world.load_game("bad")).unwrap_err(), &[words]);
    }
    let stateless = good.replace(r#""state":"play""#, r#""state":"gone""#);
    fs::write(folder.path().join("Saves/bad.nut"), with_new_checksum(&stateless)).unwrap();
    game.edit(|world| world.load_game("bad")).unwrap();
    assert_says(&game.error(ErrorKind::UnknownState), &["gone"]);
    assert_eq!(game.edit(|world| world.load_game("none")).unwrap_err().code(), 26);
    assert_eq!(game.world().hash(), twin.world().hash());
}

#[test]
fn a_build_that_lacks_a_type_hands_it_on_to_the_next_save() {
    let folder = level();
    let mut full = Game::new(game_in(&folder));
    let list = vec![full.at("Scene/Ball").id()];
    full.add("W", Web { list, ..Web::default() });
    save(&full, "s").unwrap();
    let before = full.world().dump(NutId::ROOT);

    let mut lesser = Game::new(app().project(folder.path()).option("On Load Nut", "gun.nut"));
    lesser.edit(|world| world.load_game("s")).unwrap();
    let errors = lesser.errors();
    assert!(errors.iter().all(|it| it.kind() == ErrorKind::UnknownKept), "{errors:?}");
    for name in ["Web", "Quest", "Puzzle"] {
        assert!(errors.iter().any(|it| it.to_string().contains(name)), "{name}");
    }
    lesser.world().save_game("s").unwrap();
    drop(lesser);
    full.edit(|world| world.load_game("s")).unwrap();
    assert_eq!(full.world().dump(NutId::ROOT), before);
}

#[test]
fn a_save_that_fails_is_reported_and_leaves_the_older_one_whole() {
    let folder = level();
    let mut game = Game::new(game_in(&folder));
    let file = folder.path().join("Saves/s.nut");
    save(&game, "s").unwrap();
    let older = fs::read(&file).unwrap();

    let mut light = LightNut::default();
    light.range = f32::NAN;
    let odd = game.add("Odd", light);
    assert_says(&save(&game, "s").unwrap_err(), &["/Odd", "range"]);
    game.edit(|world| world.edit(odd).destroy());

    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    game.run(|_, cx| cx.save_game("s"));
    game.step();
    assert_eq!(game.world().saved_games().unwrap(), ["s"]);
    assert_says(&game.error(ErrorKind::Unwritable), &["s.nut"]);
    assert_eq!(fs::read(&file).unwrap(), older);
}

#[test]
fn no_path_makes_a_save_land_outside_its_folder() {
    let outer = TempDir::new().unwrap();
    let (project, outside) = (outer.path().join("project"), outer.path().join("outside"));
    fs::rename(level().keep(), &project).unwrap();
    fs::create_dir(&outside).unwrap();
    let mut escapes = ["../outside/x", "a/../../outside/x", "..\\outside\\x", "C:x", "a\0b"]
        .map(String::from)
        .to_vec();
    escapes.push(outside.join("x").display().to_string());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, project.join("link")).unwrap();
        std::os::unix::fs::symlink(outside.join("new"), project.join("dangling")).unwrap();
        escapes.extend(["link/x", "link/new/x", "dangling"].map(String::from));
    }
    let app = || app().project(&project).option("On Load Nut", "gun.nut");
    let game = Game::new(app());
    for path in &escapes {
        assert_eq!(game.world().save_scene(NutId::ROOT, path).unwrap_err().code(), 34, "{path}");
        save(&game, path).unwrap();
        let elsewhere = Game::new(app().option("Save Folder", path.as_str()));
        assert_eq!(save(&elsewhere, "s").unwrap_err().code(), 34, "{path}");
    }
    assert_says(&game.world().save_scene(NutId::ROOT, "tri.obj").unwrap_err(), &["a model"]);
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);
    assert_eq!(fs::read_dir(project.join("Saves")).unwrap().count(), escapes.len());

    game.world().save_scene(NutId::ROOT, "new\\..\\Levels/one.nut").unwrap();
    assert!(project.join("Levels/one.nut").is_file());
}

#[test]
fn a_program_can_keep_its_saves_anywhere_and_a_hook_lists_them() {
    let (folder, elsewhere) = (level(), TempDir::new().unwrap());
    let saves = elsewhere.path().join("new");
    let by_flag = game_in(&folder).saves("unused").args(["--saves".as_ref(), saves.as_os_str()]);
    for (app, name) in [(game_in(&folder).saves(&saves), "a"), (by_flag, "b")] {
        Game::new(app).run(move |_, cx| cx.save_game(name));
    }
    assert!(saves.join("a.nut").is_file() && !folder.path().join("Saves").exists());
    let mut game = Game::new(game_in(&folder).saves(&saves));
    game.run(|_, cx| assert_eq!(cx.world().saved_games().unwrap(), ["a", "b"]));
}

/// Breeds, dies and overwrites others by chance, so that any change of order or of luck shows.
#[derive(Default, Serialize, Deserialize)]
struct Rabbit {
    luck: u32,
}

impl Nut for Rabbit {
    type Base = PlainNut;

    fn fixed_update(&mut self, cx: &mut Context) {
        let luck = self.luck.wrapping_mul(31) ^ cx.random().bits() as u32;
        self.luck = luck;
        if let Some((first, _)) = cx.world().all_with::<Health>().nth(luck as usize % 8) {
            cx.modify(first, move |other: &mut Self| other.luck = luck);
        }
        match luck % 8 {
            0 => cx.destroy(),
            1 => _ = cx.spawn(Self { luck }),
            2 => cx.insert(health(1)),
            3 => cx.remove::<Health>(),
            _ => {}
        }
    }
}

/// A project's game whose first block of rows is empty, and whose others are full of holes.
fn warren(folder: &TempDir) -> Game {
    let mut game = Game::new(game_in(folder).register::<Rabbit>("Rabbit"));
    game.edit(|world| {
        world.edit(world.find("Scene/Ball").unwrap().id()).destroy();
        world.edit(world.find("Scene/Room").unwrap().id()).destroy();
        let all: Vec<NutId> = (0..1200).map(|luck| world.spawn(Rabbit { luck }).id()).collect();
        all[..1100].iter().for_each(|&rabbit| world.edit(rabbit).destroy());
    });
    game.step();
    game
}

/// Frames that are no whole number of fixed steps, and what the world is after each.
fn future(game: &mut Game) -> Vec<(u64, String)> {
    let frame = |_| {
        game.engine.step_by(std::time::Duration::from_millis(23)).unwrap();
        (game.world().time().frame(), game.world().dump(NutId::ROOT).unwrap())
    };
    (0..6).map(frame).collect()
}

#[test]
fn a_loaded_game_has_the_same_order_the_same_luck_and_the_same_steps() {
    let folder = level();
    let mut game = warren(&folder);
    future(&mut game);
    game.run(|_, cx| cx.save_game("s"));
    game.world().finish_saves().unwrap();
    let wanted = future(&mut game);

    game.add("Loader", once(On::Update, |_, cx| cx.load_game("s")));
    game.step();
    assert!(future(&mut game) == wanted);

    let app = game_in(&folder).register::<Rabbit>("Rabbit").workers(3);
    let mut fresh = Game::new(app.setup(|world| world.load_game("s").unwrap()));
    assert!(future(&mut fresh) == wanted);
}

#[test]
fn a_save_of_the_first_version_whose_bookmark_is_older_or_makes_no_sense_still_gives_every_nut() {
    let folder = level();
    let mut game = warren(&folder);
    fs::create_dir(folder.path().join("Saves")).unwrap();
    let (file, nuts) = (folder.path().join("Saves/s.nut"), game.world().dump(NutId::ROOT));
    let (good, count) = (nuts.clone().unwrap(), game.world().nut_count());
    let seating = |runs| json!({"slots": runs, "rows": runs, "components": {"Health": runs}});
    let cases = [
        json!({}),
        json!({"frame": u64::MAX, "unstepped": 1e300}),
        json!({"seating": seating(json!([[0, u32::MAX]]))}),
        json!({"seating": seating(json!(vec![[7, 7]; count]))}),
        json!({"seating": seating(json!(vec![[u32::MAX; 2]; count]))}),
    ];
    for mut bookmark in cases {
        (bookmark["elapsed"], bookmark["timeScale"], bookmark["paused"]) =
            (0.into(), 1.into(), false.into());
        let mut save: Value = scurry::serde_json::from_str(&good).unwrap();
        (save["$game"], save["version"]) = (bookmark, 1.into());
        fs::write(&file, save.to_string()).unwrap();
        game.edit(|world| world.load_game("s")).unwrap();
        assert_eq!(game.world().dump(NutId::ROOT), nuts);
        game.steps(2);
    }
}

#[test]
fn fixed_steps_go_the_same_way_at_any_frame_rate() {
    let folder = level();
    let outcomes = [3, 12, 30].map(|frames| {
        let mut game = warren(&folder);
        let frame = std::time::Duration::from_millis(200) / frames;
        (0..frames).for_each(|_| game.engine.step_by(frame).unwrap());
        // Not the hash, which covers the count of frames.
        let motion = |nut: NutRef| (nut.id(), nut.linear_velocity(), nut.angular_velocity());
        (
            game.world().dump(NutId::ROOT).unwrap(),
            Vec::from_iter(game.world().all::<PlainNut>().map(motion)),
        )
    });
    assert!(outcomes[0] == outcomes[1] && outcomes[0] == outcomes[2]);
}
