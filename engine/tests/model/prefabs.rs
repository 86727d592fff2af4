//! Prefabs with overrides, and properties that refer to other nuts.

use crate::files::project;
use crate::harness::*;
use std::collections::BTreeMap;
use tempfile::TempDir;

pub const GUN: &str = r#"{"type": "MeshNut", "name": "Rifle", "mesh": "tri.obj", "scale": [2, 2, 2],
    "material": {"diffuse": [0, 0, 1]}, "children": [
    {"type": "LightNut", "name": "Muzzle", "intensity": 3, "range": 5},
    {"type": "WorldNut", "name": "Sight"}]}"#;

pub const GUARD: &str = r#"{"type": "Actor", "name": "Guard", "count": 1, "friend": "Gun/Muzzle",
    "eulerAngles": [0, 1.5, 0], "components": {"Health": {"points": 50, "armoured": true}}, "children": [
    {"prefab": "gun.nut", "name": "Gun", "overrides": {"Muzzle": {"intensity": 4}}},
    {"type": "WorldNut", "name": "Boot", "position": [-1, 0, 0]},
    {"type": "WorldNut", "name": "Boot", "position": [1, 0, 0]},
    {"type": "WorldNut", "name": "Hat"}]}"#;

/// A project with the two prefabs, and these further files.
pub fn armoury(main: &str, files: &[(&str, &str)]) -> TempDir {
    let folder = project(main);
    for (name, text) in [("gun.nut", GUN), ("guard.nut", GUARD)].iter().chain(files) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

pub fn scene(children: &str) -> String {
    format!("{{\"type\": \"Nut\", \"name\": \"Scene\", \"children\": [\n{children}]}}")
}

fn fault(main: &str, files: &[(&str, &str)]) -> Error {
    app().project(armoury(main, files).path()).build().err().unwrap()
}

/// Ids in each place that serde can have them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Web {
    pub maybe: Option<NutId>,
    pub list: Vec<NutId>,
    pub by_nut: BTreeMap<NutId, u32>,
    #[serde(skip)]
    pub was_linked_when_ready: bool,
}

impl Component for Web {}

impl Nut for Web {
    type Base = Actor;

    fn ready(&mut self, cx: &mut Context) {
        self.was_linked_when_ready = self.list.iter().all(|id| cx.nut(*id).is_some());
    }
}

pub fn webs() -> App {
    app().register::<Web>("Web").component::<Web>("Web")
}

#[test]
fn the_outermost_word_on_a_property_counts_at_any_depth() {
    let main = scene(
        r#"{"prefab": "guard.nut"},
        {"Prefab": ".\\guard.nut", "name": "Chief", "count": 2, "eulerAngles": null, "components": {"Health": {"points": 70}},
         "children": [{"type": "Nut", "name": "Medal"}],
         "overrides": {"Gun": {"scale": [3, 3, 3]}, "Gun/Muzzle": {"range": 9}, "Hat": false, "Boot#2": {"name": "Peg"},
            "Gun/Sight": {"type": "CameraNut", "children": [{"prefab": "gun.nut", "overrides": {"Muzzle": {"intensity": null}}}]}}},
        {"prefab": "bare.nut", "overrides": {"Arm/Muzzle": {"range": 1}}}"#,
    );
    let bare = r#"{"prefab": "guard.nut", "name": "Bare", "components": {"Health": null}, "overrides": {"Gun": {"name": "Arm"}}}"#;
    let folder = armoury(&main, &[("bare.nut", bare)]);
    each_with(
        || app().project(folder.path()),
        |game| {
            let at = |path: &str| game.at(&format!("Scene/{path}"));
            let light =
                |path| at(path).get::<LightNut>().map(|it| (it.intensity, it.range)).unwrap();
            assert_eq!(child_names(at("Guard")), ["Gun", "Boot", "Boot", "Hat"]);
            assert_eq!(child_names(at("Chief")), ["Gun", "Boot", "Peg", "Medal"]);
            assert_eq!(at("Chief/Peg").position(), Vec3::X);
            assert_eq!([at("Guard/Gun").scale().x, at("Chief/Gun").scale().x], [2.0, 3.0]);
            assert_eq!(
                [
                    "Guard/Gun/Muzzle",
                    "Chief/Gun/Muzzle",
                    "Chief/Gun/Sight/Rifle/Muzzle",
                    "Bare/Arm/Muzzle"
                ]
                .map(light),
                [(4.0, 5.0), (4.0, 9.0), (1.0, 5.0), (4.0, 1.0)]
            );
            assert!(at("Chief/Gun/Sight").get::<CameraNut>().is_some());
            assert_eq!(at("Chief").rotation(), Quat::IDENTITY);
            assert_eq!(at("Chief").get(), Some(&Health { points: 70, armoured: true }));
            assert_eq!(at("Bare").get::<Health>(), None);
            assert_eq!(game.world().prefab_of(at("Bare").id()), Some("bare.nut"));

            for (name, count, gun) in [("Guard", 1, "Gun"), ("Chief", 2, "Gun"), ("Bare", 1, "Arm")]
            {
                let actor = game.actor(at(name).id());
                assert_eq!(
                    (actor.count, actor.friend),
                    (count, at(&format!("{name}/{gun}/Muzzle")).id())
                );
            }
        },
    );
}

#[test]
fn a_model_can_be_placed_as_a_prefab() {
    let folder = armoury(&scene(r#"{"prefab": "tri.obj", "position": [0, 5, 0]}"#), &[]);
    let game = Game::new(app().project(folder.path()));
    let node = game.at("Scene/tri").children().next().unwrap();
    assert!(node.get::<MeshNut>().is_some() && node.global_position().y == 5.0);
}

#[test]
fn a_scene_that_includes_itself_shows_the_chain() {
    let places = |file| scene(&format!(r#"{{"prefab": "{file}"}}"#));
    assert_says(&fault(&places("MAIN.nut"), &[]), &["./main.nut:2", "./main.nut > ./main.nut"]);
    let added =
        r#"{"prefab": "gun.nut", "overrides": {"Sight": {"children": [{"prefab": "./a.nut"}]}}}"#;
    for last in [&places("a.nut"), r#"{"prefab": "./a.nut"}"#, added] {
        let error = fault(&places("a.nut"), &[("a.nut", &places("b.nut")), ("b.nut", last)]);
        assert_says(&error, &["includes itself: ./main.nut > ./a.nut > ./b.nut > ./a.nut"]);
        assert_eq!(error.code(), 27);
    }
}

#[test]
fn a_scene_that_expands_beyond_the_limits_is_refused_before_it_does() {
    let tower = |floors, copies, ground| {
        let floor =
            |n: usize| scene(&vec![format!(r#"{{"prefab": "{}.nut"}}"#, n + 1); copies].join(","));
        let folder = armoury(&floor(0), &[(&format!("{floors}.nut"), ground)]);
        (1..floors).for_each(|n| {
            std::fs::write(folder.path().join(format!("{n}.nut")), floor(n)).unwrap()
        });
        app().project(folder.path()).build().map(|engine| engine.world().nut_count())
    };
    let nut = r#"{"type": "Nut", "name": "N"}"#;
    assert_eq!(tower(64, 1, nut), Ok(65));
    assert_eq!(tower(3, 10, nut), Ok(1111));
    assert_says(&tower(65, 1, nut).unwrap_err(), &["nested more than 64 deep"]);
    assert_says(
        &tower(30, 10, nut).unwrap_err(),
        &["./main.nut", "nuts or more, and the limit is 4194304"],
    );
    let heavy = format!(r#"{{"type": "Nut", "name": "{}"}}"#, "x".repeat(200_000));
    assert_says(&tower(4, 10, &heavy).unwrap_err(), &["bytes of text"]);
}

#[test]
fn a_mistake_in_placing_a_prefab_gives_its_own_file_and_line() {
    let cases = [
        (r#"{"prefab": "gnu.nut", "name": "N"}"#, 26, "./main.nut:2: Scene/N", "\"gun.nut\"?"),
        (r#"{"prefab": 7}"#, 27, "./main.nut:2", "the path of a prefab"),
        (
            r#"{"type": "Nut", "name": "N", "overrides": {}}"#,
            27,
            "./main.nut:2",
            "go with a \"prefab\"",
        ),
        (r#"{"prefab": "gun.nut", "overrides": []}"#, 27, "./main.nut:2", "overrides by path"),
        (
            r#"{"prefab": "gun.nut", "overrides": {"Sight": true}}"#,
            27,
            "./main.nut:2",
            "false to remove",
        ),
        (
            r#"{"prefab": "gun.nut", "overrides": {"Sight": {"prefab": "gun.nut"}}}"#,
            27,
            "./main.nut:2",
            "as a child",
        ),
        (
            r#"{"prefab": "gun.nut", "overrides": {"Sight": {}, "./Sight": {}}}"#,
            27,
            "./main.nut:2",
            "set twice",
        ),
        (
            r#"{"prefab": "guard.nut", "overrides": {"Gun/Muzzle": {"range": "far"}}}"#,
            27,
            "./main.nut:2: Scene/Guard/Gun/Muzzle",
            "\"range\"",
        ),
        (r#"{"prefab": "bad.nut", "fov": 50}"#, 27, "./bad.nut:3: Scene/Bad", "\"near\""),
        (
            r#"{"prefab": "new.nut"}"#,
            27,
            "./new.nut:1",
            "version 3, and this build reads up to version 2",
        ),
        (
            r#"{"type": "Actor", "name": "A", "friend": 4294967297}"#,
            27,
            "./main.nut:2",
            "the path of a nut",
        ),
    ];
    let files = [
        ("bad.nut", "{\"type\": \"CameraNut\",\n\"name\": \"Bad\",\n\"near\": []}"),
        ("new.nut", r#"{"version": 3, "kind": "Nut"}"#),
    ];
    for (child, code, place, words) in cases {
        let error = fault(&scene(child), &files);
        assert_says(&error, &[place, words]);
        assert_eq!(error.code(), code, "{error}");
    }
}

#[test]
fn an_override_or_a_path_that_leads_nowhere_is_named_with_the_nearest() {
    let cases = [
        (
            r#"{"prefab": "guard.nut", "overrides": {"Gun/Muzle": {"range": 1}}}"#,
            ErrorKind::NoSuchOverride,
        ),
        (r#"{"prefab": "guard.nut", "friend": "Gun/Muzle"}"#, ErrorKind::NoSuchTarget),
    ];
    for (child, kind) in cases {
        let game = Game::new(app().project(armoury(&scene(child), &[]).path()));
        assert_says(
            &game.error(kind),
            &["./main.nut:2: Scene/Guard: ", "Gun/Muzle", "\"Muzzle\"?"],
        );
        // Saving must not be what loses it.
        assert!(game.world().scene_text(game.at("Scene").id()).unwrap().contains("\"Gun/Muzle\""));
    }
}

#[test]
fn a_flaw_in_a_prefab_is_told_of_once() {
    let main = scene(&[r#"{"prefab": "odd.nut"}"#; 3].join(","));
    let folder = armoury(&main, &[("odd.nut", r#"{"type": "Actor", "name": "A", "cuont": 1}"#)]);
    assert_says(
        &Game::new(app().project(folder.path())).error(ErrorKind::UnknownProperty),
        &["./odd.nut:1"],
    );
}

#[test]
fn paths_become_ids_wherever_they_stand_and_before_ready() {
    let text = scene(
        r#"{"type": "Web", "name": "A", "friend": ".", "maybe": "../B#2", "list": ["../B", "/Old", "../../Old", "../x%2Fy/#1"],
            "by_nut": {"..": 1, "../B": 2}, "components": {"Web": {"list": ["../B#2", ""]}}},
        {"type": "Nut", "name": "B"}, {"type": "Nut", "name": "B"},
        {"type": "Nut", "name": "x/y", "children": [{"type": "Nut", "name": ""}]}"#,
    );
    each_with(webs, |game| {
        let old = game.add("Old", PlainNut);
        let top = game.load(&text);
        let [a, b, second, odd] = game.nut(top).children().map(NutRef::id).collect::<Vec<_>>()[..]
        else {
            panic!()
        };
        let unnamed = game.nut(odd).children().next().unwrap().id();
        let web: &Web = game.world().fields(a).unwrap();
        assert_eq!((game.actor(a).friend, web.maybe), (a, Some(second)));
        assert_eq!(web.list, [b, old, old, unnamed]);
        assert_eq!(web.by_nut, [(top, 1), (b, 2)].into());
        assert!(web.was_linked_when_ready);
        assert_eq!(game.nut(a).get::<Web>().unwrap().list, [second, NutId::NONE]);

        game.edit(|world| world.set_property(a, "friend", json!("../B#2"))).unwrap();
        assert_eq!(game.actor(a).friend, second);
        let kind = game.nut(a).type_info().property("maybe").unwrap().kind;
        assert_eq!(kind, scurry::PropertyKind::Nut);
    });
}

#[test]
fn a_streamed_scene_has_its_ids_when_it_goes_live() {
    let nut = |n: usize| {
        format!(r#"{{"type": "Web", "name": "{n}", "list": ["../{}", "/Scene/0"]}}"#, (n + 1) % 40)
    };
    let text = scene(&(0..40).map(nut).collect::<Vec<_>>().join(","));
    each_with(
        || webs().option("Attach Budget", 7),
        |game| {
            let text = text.clone();
            game.run(move |_, cx| {
                cx.attach(NutId::ROOT, cx.world().instantiate_text(&text).unwrap());
            });
            game.steps(6);
            assert!(game.world().find("Scene").is_none(), "linking counts toward the budget");
            game.steps(10);
            let web: &Web = game.world().fields(game.at("Scene/7").id()).unwrap();
            assert_eq!(web.list, [game.at("Scene/8").id(), game.at("Scene/0").id()]);
            assert!(web.was_linked_when_ready);
        },
    );
}

#[test]
fn a_hook_spawns_a_scene_by_its_handle_and_one_that_is_broken_is_reported() {
    let folder = armoury(&scene(""), &[]);
    std::fs::write(folder.path().join("odd.nut"), r#"{"type": "Oddity", "name": "Odd"}"#).unwrap();
    let mut game = Game::new(webs().project(folder.path()));
    let scenes = ["odd.nut", "guard.nut"].map(|path| game.world().load::<Scene>(path).unwrap());
    let runner = game.run(move |_, cx| {
        for (scene, name) in scenes.iter().zip(["First", "Second"]) {
            cx.spawn_scene(cx.id(), scene).set_name(name).set_position(Vec3::X);
        }
    });
    assert_says(&game.error(ErrorKind::UnknownType), &["odd.nut", "Oddity"]);
    assert_eq!(child_names(game.nut(runner)), ["Second"]);
    assert_eq!(game.at("Runner/Second").position(), Vec3::X);
    assert!(game.world().find("Runner/Second/Gun/Muzzle").is_some());
}
