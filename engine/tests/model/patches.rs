//! An old saved game under scenes and types that have changed since.

use crate::harness::*;
use std::fs;
use tempfile::TempDir;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Chest {
    loot: String,
    opened: bool,
}

impl Nut for Chest {
    type Base = WorldNut;
}

struct Project(TempDir);

impl Project {
    fn new(children: Value) -> Self {
        Self(crate::files::project(scene(children).to_string()))
    }

    fn write(&self, file: &str, nut: Value) {
        fs::write(self.0.path().join(file), nut.to_string()).unwrap();
    }

    fn patch(&self, children: Value) {
        self.write("main.nut", scene(children));
    }

    fn app(&self) -> App {
        app().register::<Chest>("Chest").project(self.0.path()).option("On Load Nut", "main.nut")
    }

    fn start(children: Value) -> (Self, Game) {
        let project = Self::new(json!([]));
        project.patch(children);
        let game = Game::new(project.app());
        (project, game)
    }

    fn load(&self) -> Game {
        load(self.app())
    }
}

fn load(app: App) -> Game {
    let mut game = Game::new(app);
    game.edit(|world| world.load_game("s")).unwrap();
    game.world().validate().unwrap();
    game
}

fn save(game: Game) {
    game.world().save_game("s").unwrap();
    game.world().finish_saves().unwrap();
}

fn scene(children: Value) -> Value {
    json!({"type": "Nut", "name": "Scene", "children": children})
}

fn chest(x: i32, loot: &str) -> Value {
    json!({"type": "Chest", "name": "Chest", "position": [x, 0, 0], "loot": loot})
}

fn open(game: &mut Game, path: &str) -> NutId {
    let id = game.at(path).id();
    game.edit(|world| world.fields_mut::<Chest>(id).unwrap().opened = true);
    id
}

/// Each chest as its place and its loot, with a star if it is open.
fn chests(game: &Game) -> Vec<String> {
    let show = |nut: NutRef| {
        let Chest { loot, opened } = game.world().fields(nut.id())?;
        Some(format!("{} {loot}{}", nut.position().x, if *opened { "*" } else { "" }))
    };
    game.at("Scene").children().filter_map(show).collect()
}

#[test]
fn state_stays_with_its_nut_whatever_is_done_to_its_siblings() {
    let [sword, key, map] = [chest(1, "sword"), chest(2, "key"), chest(3, "map")];
    let (project, mut game) = Project::start(json!([sword, key, map]));
    let (opened, taken) = (open(&mut game, "Scene/Chest"), game.at("Scene/Chest#2").id());
    game.edit(|world| world.edit(taken).destroy());
    save(game);
    let mut renamed = sword.clone();
    renamed["name"] = "Box".into();
    let cases = [
        (json!([chest(0, "potion"), sword, key, map]), &["0 potion", "1 sword*", "3 map"][..]),
        (
            json!([sword, chest(9, "gem"), key, map, chest(4, "ring")]),
            &["1 sword*", "9 gem", "3 map", "4 ring"],
        ),
        (
            json!([chest(7, "sword"), chest(2, "bone"), chest(0, "potion")]),
            &["7 sword*", "0 potion"],
        ),
        (json!([chest(1, "axe"), map]), &["1 axe*", "3 map"]),
        (json!([renamed, key, map]), &["1 sword*", "3 map"]),
    ];
    for (patched, wanted) in cases {
        project.patch(patched);
        let game = project.load();
        assert_eq!(chests(&game), wanted);
        assert!(game.world().fields::<Chest>(opened).unwrap().opened && game.is_gone(taken));
    }
}

#[test]
fn a_match_that_is_not_sure_is_a_warning_that_names_the_nut() {
    let (project, mut game) = Project::start(json!([chest(1, "sword"), chest(2, "key")]));
    open(&mut game, "Scene/Chest");
    save(game);
    let cases = [
        (
            json!([chest(5, "axe"), chest(6, "bow"), chest(2, "key")]),
            &["5 axe", "6 bow", "2 key"][..],
            "no one nut",
        ),
        (json!([chest(5, "axe"), chest(2, "key")]), &["5 axe*", "2 key"], "in its place"),
        (json!([chest(2, "key")]), &["2 key"], "no longer has it"),
    ];
    for (patched, wanted, words) in cases {
        project.patch(patched);
        let game = project.load();
        assert_eq!(chests(&game), wanted);
        assert_says(&game.error(ErrorKind::NotLoaded), &["main.nut", "\"Chest\"", words]);
    }
}

#[test]
fn a_fix_reaches_the_first_scene_a_streamed_level_and_a_prefab_but_not_what_play_has_changed() {
    let lamp = |range, x| json!({"type": "LightNut", "name": "Lamp", "range": range, "position": [x, 0, 0]});
    let write = |project: &Project, range, more: &[Value]| {
        let children = [&[lamp(range, range)][..], more].concat();
        project.patch([children.clone(), vec![json!({"prefab": "hut.nut"})]].concat().into());
        project.write("hut.nut", json!({"type": "WorldNut", "name": "Hut", "children": children}));
        project.write("level.nut", json!({"type": "Nut", "name": "Level", "children": children}));
    };
    let project = Project::new(json!([]));
    write(&project, 1, &[]);
    let mut game = Game::new(project.app());
    game.run(|_, cx| _ = cx.attach(NutId::ROOT, cx.instantiate("level.nut").unwrap()));
    let places = ["Scene", "Scene/Hut", "Level"];
    for lamp in places.map(|place| game.at(&format!("{place}/Lamp")).id()) {
        game.edit(|world| _ = world.edit(lamp).set_position(Vec3::Y));
    }
    save(game);

    write(&project, 5, &[json!({"type": "Actor", "name": "Ghost", "friend": "../Lamp"})]);
    let game = project.load();
    for place in places {
        let (lamp, ghost) =
            (game.at(&format!("{place}/Lamp")), game.at(&format!("{place}/Ghost")).id());
        assert_eq!((lamp.get::<LightNut>().unwrap().range, lamp.position()), (5.0, Vec3::Y));
        assert_eq!(
            (&game.actor(ghost).calls[..], game.actor(ghost).friend),
            (&[On::Ready][..], lamp.id())
        );
    }
}

#[test]
fn a_nut_that_a_patch_moves_keeps_its_state_and_one_that_it_removes_hands_its_children_up() {
    let group = |name, children| json!({"type": "WorldNut", "name": name, "children": children});
    let (project, mut game) = Project::start(json!([
        group("Hall", json!([chest(1, "sword")])),
        group("Raft", json!([]))
    ]));
    let opened = open(&mut game, "Scene/Hall/Chest");
    let hero = game.add_under(game.at("Scene/Raft").id(), "Hero", Actor::default());
    save(game);
    project.patch(json!([group("Hall", json!([group("Vault", json!([chest(4, "axe")]))]))]));
    let game = project.load();
    assert_eq!(
        [game.at("Scene/Hall/Vault/Chest").id(), game.at("Scene/Hero").id()],
        [opened, hero]
    );
    assert!(game.world().fields::<Chest>(opened).unwrap().opened);
}

#[test]
fn a_new_nut_elsewhere_of_another_type_is_not_the_one_whose_name_it_has() {
    let group = |name, children| json!({"type": "WorldNut", "name": name, "children": children});
    let (project, mut game) = Project::start(json!([group("Hall", json!([chest(1, "sword")]))]));
    let opened = open(&mut game, "Scene/Hall/Chest");
    save(game);
    project.patch(json!([group("Hall", json!([])), group("Chest", json!([]))]));
    let game = project.load();
    assert!(game.at("Scene/Chest").id() != opened && game.world().nut(opened).is_none());
    assert_says(&game.error(ErrorKind::NotLoaded), &["\"Chest\"", "no longer has it"]);
}

#[derive(Serialize, Deserialize)]
struct Hero<Gold, const LIVES: u32> {
    #[serde(default)]
    gold: Gold,
    #[serde(default = "lives::<LIVES>")]
    lives: u32,
}

fn lives<const LIVES: u32>() -> u32 {
    LIVES
}

impl<Gold: Default, const LIVES: u32> Default for Hero<Gold, LIVES> {
    fn default() -> Self {
        Self { gold: Gold::default(), lives: LIVES }
    }
}

macro_rules! heroes {
    ($($type:ty),*) => {$(
        impl Nut for $type {
            type Base = WorldNut;
        }

        impl Component for $type {}
    )*};
}

type Old = Hero<u32, 3>;
type New = Hero<Vec<String>, 5>;
heroes!(Old, New);

impl<Gold: Clone, const LIVES: u32> Clone for Hero<Gold, LIVES> {
    fn clone(&self) -> Self {
        Self { gold: self.gold.clone(), lives: self.lives }
    }
}

#[test]
fn own_fields_outlast_new_defaults_and_a_retyped_one_costs_only_itself() {
    let project = Project::new(json!([]));
    project.patch(json!([{"type": "Hero", "name": "Placed", "components": {"Hero": {}}}]));
    let mut game = Game::new(project.app().register::<Old>("Hero").component::<Old>("Hero"));
    let spawned = game.edit(|world| {
        world.spawn(Old::default()).insert(Old::default()).set_position(Vec3::X).id()
    });
    let placed = game.at("Scene/Placed").id();
    save(game);
    let game = load(project.app().register::<New>("Hero").component::<New>("Hero"));
    for nut in [placed, spawned] {
        let (own, component) =
            (game.world().fields::<New>(nut).unwrap(), game.nut(nut).get::<New>().unwrap());
        assert_eq!((own.lives, own.gold.len(), component.lives), (3, 0, 3));
    }
    assert_eq!(game.nut(spawned).position(), Vec3::X);
    let errors = game.errors();
    assert!(
        errors.len() == 2 && errors.iter().all(|it| it.kind() == ErrorKind::NotLoaded),
        "{errors:?}"
    );
    assert_says(&errors[0], &["s.nut", "gold"]);
}

#[test]
fn a_renamed_file_is_found_if_it_is_unchanged_or_is_the_first_scene() {
    let (project, mut game) = Project::start(json!([chest(1, "sword")]));
    project
        .write("cave.nut", json!({"type": "Nut", "name": "Cave", "children": [chest(2, "gem")]}));
    game.run(|_, cx| _ = cx.attach(NutId::ROOT, cx.instantiate("cave.nut").unwrap()));
    let [first, gem] = ["Scene/Chest", "Cave/Chest"].map(|path| open(&mut game, path));
    save(game);
    let [cave, grotto] = ["cave.nut", "grotto.nut"].map(|file| project.0.path().join(file));
    fs::rename(cave, &grotto).unwrap();
    assert!(project.load().world().fields::<Chest>(gem).unwrap().opened);

    fs::remove_file(project.0.path().join("main.nut")).unwrap();
    project.write("start.nut", scene(json!([chest(0, "potion"), chest(1, "sword")])));
    let game = load(project.app().option("On Load Nut", "start.nut"));
    assert_eq!(game.at("Scene/Chest#2").id(), first);
    assert_eq!(chests(&game), ["0 potion", "1 sword*"]);
}

fn level(name: &str, children: Value) -> Value {
    json!({"type": "Nut", "name": name, "children": children})
}

/// A project with a saved game in which the first chest of cave.nut is open. That file is gone.
fn without_its_cave() -> (Project, NutId) {
    let (project, mut game) = Project::start(json!([]));
    let loot = json!([chest(1, "gem"), chest(2, "key"), chest(3, "map")]);
    project.write("cave.nut", level("Cave", loot));
    project.write("hill.nut", level("Cave", json!([chest(7, "gem"), chest(8, "key")])));
    game.run(|_, cx| _ = cx.attach(NutId::ROOT, cx.instantiate("cave.nut").unwrap()));
    let gem = open(&mut game, "Cave/Chest");
    save(game);
    fs::remove_file(project.0.path().join("cave.nut")).unwrap();
    (project, gem)
}

#[test]
fn a_scene_that_is_renamed_and_edited_keeps_its_saved_nuts() {
    let (project, gem) = without_its_cave();
    let patches = [
        level("Grotto", json!([chest(1, "gem"), chest(2, "key"), chest(3, "map"), chest(4, "")])),
        level("Cave", json!([chest(1, "ruby"), chest(2, "bone"), chest(3, "axe"), chest(4, "")])),
    ];
    for patched in patches {
        project.write("grotto.nut", patched);
        let game = project.load();
        assert!(game.world().fields::<Chest>(gem).unwrap().opened);
        assert_eq!(game.nut(gem).parent().unwrap().children().count(), 4);
        assert_says(&game.error(ErrorKind::NotLoaded), &["cave.nut", "grotto.nut"]);
    }
}

#[test]
fn a_scene_that_is_lost_fails_the_load_until_a_file_of_its_name_stands_in() {
    let (project, gem) = without_its_cave();
    let refused = |words: &str| {
        let mut game = Game::new(project.app());
        let hero = game.add("Hero", Actor::default());
        let error = game.edit(|world| world.load_game("s")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::SceneOfSaveLost);
        assert_says(&error, &["s.nut", words]);
        assert!(game.at("Hero").id() == hero && game.world().find("Cave").is_none());
    };
    refused("cave.nut");
    let twin = level("Cave", json!([chest(1, "gem"), chest(2, "key"), chest(5, "axe")]));
    ["east.nut", "west.nut"].into_iter().for_each(|file| project.write(file, twin.clone()));
    refused("cave.nut");
    fs::write(project.0.path().join("cave.nut"), "{").unwrap();
    refused("cave.nut");
    project.write("cave.nut", level("Cave", json!([{"prefab": "gone.nut"}])));
    refused("gone.nut");

    project.write("cave.nut", json!({"prefab": "west.nut"}));
    assert!(project.load().world().fields::<Chest>(gem).unwrap().opened);
    project.write("cave.nut", level("Cave", json!([])));
    let game = project.load();
    assert!(game.is_gone(gem));
    assert_says(&game.error(ErrorKind::NotLoaded), &["cave.nut", "no longer has it"]);
}

#[test]
fn a_level_that_is_patched_while_half_attached_still_comes_in_whole() {
    let (project, _) = Project::start(json!([]));
    let level = |count| json!({"type": "Nut", "name": "Level", "children": Vec::from_iter((0..count).map(|x| chest(x, "")))});
    project.write("level.nut", level(40));
    let mut game = Game::new(project.app().option("Attach Budget", 8));
    game.run(|_, cx| _ = cx.attach(NutId::ROOT, cx.instantiate("level.nut").unwrap()));
    game.steps(2);
    assert!(game.world().find("Level").is_none());
    save(game);
    project.write("level.nut", level(50));
    let mut game = project.load();
    game.step();
    assert_eq!(game.at("Level").children().count(), 50);
}
