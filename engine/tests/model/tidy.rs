//! A scene is saved as a person would have written it, and nothing in it is lost.

use crate::harness::*;
use crate::prefabs::{Web, armoury, scene, webs};
use scurry::{Resource, Shader, Source, Vertex};

fn saved(game: &Game, path: &str) -> Value {
    let text = game.world().scene_text(game.at(path).id()).unwrap();
    let mut value: Value = scurry::serde_json::from_str(&text).expect(&text);
    assert_eq!(value.as_object_mut().unwrap().shift_remove("version"), Some(json!(2)));
    value
}

/// Saves a nut, loads that beside it, and compares all that the two have.
#[track_caller]
fn assert_comes_back(game: &mut Game, nut: NutId) -> NutId {
    let text = game.world().scene_text(nut).unwrap();
    let copy = game.load(&text);
    assert_eq!(game.world().dump(copy).unwrap(), game.world().dump(nut).unwrap(), "{text}");
    copy
}

#[test]
fn a_tidy_file_is_saved_as_it_was_written() {
    let text = r#"{
  "version": 2,
  "type": "Nut",
  "name": "Scene",
  "$schema": "./nut.schema.json",
  "children": [{
    "type": "MeshNut",
    "name": "Floor",
    "eulerAngles": [-1.6, 0.0, 0.0],
    "mesh": "./tri.obj",
    "material": {"diffuse": [0.1, 0.2, 0.3]},
    "components": {
      "Health": {}
    }
  }, {
    "prefab": "guard.nut"
  }, {
    "prefab": "./guard.nut",
    "name": "Chief",
    "friend": "../Floor",
    "components": {
      "Health": {
        "points": 7
      }
    },
    "overrides": {
      "Gun/Muzzle": {
        "range": 9.0
      },
      "Gun/Sight": {
        "children": [{
          "prefab": "gun.nut"
        }]
      },
      "Boot#2": {
        "name": "Peg"
      },
      "Hat": false
    },
    "children": [{
      "type": "WorldNut",
      "name": "Medal"
    }]
  }]
}
"#;
    let game = Game::new(app().project(armoury(text, &[]).path()));
    assert_eq!(game.world().scene_text(game.at("Scene").id()).unwrap(), text);
}

#[test]
fn a_prefab_that_changes_on_disk_still_reaches_the_scene_that_is_saved() {
    let folder = armoury(&scene(r#"{"prefab": "gun.nut"}"#), &[]);
    let mut game = Game::new(app().project(folder.path()));
    let (top, rifle) = (game.at("Scene").id(), game.at("Scene/Rifle").id());
    game.edit(|world| _ = world.edit(rifle).set_position(Vec3::Y));
    std::fs::write(folder.path().join("gun.nut"), r#"{"type": "WorldNut", "name": "Bow"}"#)
        .unwrap();
    game.world().save_scene(top, "MAIN.nut").unwrap();
    assert_eq!(Game::new(app().project(folder.path())).at("Scene/Bow").position(), Vec3::Y);
}

#[test]
fn saving_a_prefab_over_its_own_file_does_not_make_it_include_itself() {
    let folder = armoury(&scene(r#"{"prefab": "guard.nut", "count": 5}"#), &[]);
    let game = Game::new(app().project(folder.path()));
    game.world().save_scene(game.at("Scene/Guard").id(), "guard.nut").unwrap();
    let text = std::fs::read_to_string(folder.path().join("guard.nut")).unwrap();
    assert!(text.contains("\"count\": 5") && text.contains("\"prefab\": \"gun.nut\""), "{text}");
    assert_eq!(game.world().instantiate("guard.nut").unwrap().nut_count(), 7);

    game.world().save_scene(game.at("Scene").id(), "gun.nut").unwrap();
    assert_eq!(game.world().instantiate("gun.nut").unwrap().nut_count(), 8);
}

#[test]
fn any_edits_of_nested_prefabs_load_back_the_same() {
    let main = scene(&[r#"{"prefab": "guard.nut"}"#; 3].join(","));
    let folder = armoury(&main, &[]);
    let mut game = Game::new(webs().project(folder.path()));
    let mut random = Random::new(5);
    for _ in 0..60 {
        let top = game.load(&main);
        for _ in 0..random.bits() % 12 {
            let mut all = vec![top];
            let mut at = 0;
            while let Some(&id) = all.get(at) {
                all.extend(game.nut(id).children().map(NutRef::id));
                at += 1;
            }
            let mut any = |from| all.get(from + random.bits() as usize % all.len()).copied();
            let (Some(nut), Some(other)) = (any(1), any(0)) else { continue };
            let is_below = std::iter::successors(Some(game.nut(other)), |it| it.parent())
                .any(|it| it.id() == nut);
            let name = ["Boot", "Gun", "", "a/b", "..", "Boot#2"][random.bits() as usize % 6];
            let (choice, turn) =
                (random.bits() % 10, Quat::from_axis_angle(random.direction(), 1.0));
            game.edit(|world| match choice {
                0 => world.edit(nut).destroy(),
                1 => _ = world.edit(nut).set_name(name),
                2 if !is_below => _ = world.edit(nut).reparent(other),
                3 => _ = world.edit(nut).set_rotation(turn),
                4 => _ = world.edit(nut).insert(health(3)).set_keep_running(true),
                5 => _ = world.edit(nut).remove::<Health>(),
                6 => _ = world.spawn_under(nut, WorldNut).set_name(name),
                7 => drop(
                    world.attach(nut, world.instantiate_text(r#"{"prefab": "gun.nut"}"#).unwrap()),
                ),
                _ => _ = world.edit(nut).insert(Web { list: vec![other, nut], ..Web::default() }),
            });
        }
        let copy = assert_comes_back(&mut game, top);
        game.edit(|world| [top, copy].map(|nut| world.edit(nut).destroy()));
    }
}

#[test]
fn what_this_build_does_not_know_is_saved_again() {
    let unknown = json!({"type": "Turret", "name": "T", "position": [1.0, 2.0, 3.0], "ammo": [1, {"deep": null}],
        "skin": "shared:Skin", "components": {"Health": {"points": 2, "regrows": true}, "Shield": {"hp": 1}},
        "extensions": {"Weather": {"rain": 1}},
        "children": [{"type": "Flat", "name": "F", "position": "top left"}, {"type": "Actor", "name": "A", "mood": "calm"},
            {"prefab": "gun.nut", "bayonet": 1, "overrides": {"Sight": {"zoom": 4}}}],
        "$shared": {"Skin": {"texture": "shared:Wool"}, "Wool": {"size": 1}}});
    let folder = armoury(&unknown.to_string(), &[]);
    assert_eq!(app().project(folder.path()).build().err().unwrap().code(), 28);

    let mut game = Game::new(app().project(folder.path()).option("Keep Unknown Types", true));
    let codes: Vec<u8> = game.errors().iter().map(Error::code).collect();
    assert_eq!(codes, [28, 29, 28, 28, 28, 29, 29, 29]);
    assert_eq!(saved(&game, "T"), unknown);
    assert_eq!(game.at("T/A").global_position(), vec3(1.0, 2.0, 3.0));
    assert_eq!(game.world().unknown_type(game.at("T").id()), Some("Turret"));
    assert!(game.world().unknown_properties(game.at("T/A").id()).eq([("mood", "\"calm\"")]));

    let big =
        game.load(r#"{"type": "New", "name": "N", "seed": 123456789012345678901234567890.5}"#);
    game.error(ErrorKind::UnknownKept);
    assert!(game.world().scene_text(big).unwrap().contains(": 123456789012345678901234567890.5"));
}

#[test]
fn a_path_out_of_the_scene_is_saved_whether_or_not_its_nut_is_there() {
    let mut game = Game::new(app());
    let text = r#"{"type": "Actor", "name": "A", "friend": "/Level/Player"}"#;
    let lonely = game.load(text);
    assert_says(&game.error(ErrorKind::NoSuchTarget), &["/A", "/Level/Player"]);
    assert!(game.is_gone(game.actor(lonely).friend));
    assert_eq!(saved(&game, "A")["friend"], "/Level/Player");

    let level = game.add("Level", PlainNut);
    let player = game.add_under(level, "Player", PlainNut);
    let copy = assert_comes_back(&mut game, lonely);
    assert_eq!(game.actor(copy).friend, player);
}

#[test]
fn resources_that_were_made_in_code_come_back_and_stay_shared() {
    let mut game = Game::new(app());
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|at| Vertex::new(at, at.truncate()));
    let mut material =
        Material::textured(Texture::from_fn([4, 2], |x, y| [x as u8, y as u8, 9, 255]).unwrap());
    material.shader = Some(Shader::new("// \"quoted\"\n").into());
    let mesh = Handle::new(Mesh::new(corners.into(), vec![0, 1, 2]).unwrap());
    let material = Handle::new(material);
    let top = game.add("Top", PlainNut);
    for mesh in [&mesh, &mesh, &mesh.private_copy()] {
        game.add_under(top, "M", MeshNut::new(mesh.clone(), material.clone()));
    }
    assert_eq!(saved(&game, "Top")["$shared"].as_object().unwrap().len(), 2);

    let copy = assert_comes_back(&mut game, top);
    let drawn: Vec<&MeshNut> = game.nut(copy).children().map(|nut| nut.get().unwrap()).collect();
    assert!(
        drawn[0] == drawn[1]
            && drawn[0].mesh != drawn[2].mesh
            && drawn[0].material == drawn[2].material
    );
    assert_eq!(drawn[2].mesh.as_ref().unwrap().get(), mesh.get());
    let texture = |material: &Handle<Material>| material.get().texture.as_ref().unwrap().get();
    assert!(texture(drawn[0].material.as_ref().unwrap()).levels().eq(texture(&material).levels()));
}

struct Speech;

impl Resource for Speech {
    const NAME: &str = "Speech";

    fn load(_: &mut Source) -> Result<Self, scurry::AssetError> {
        Ok(Self)
    }
}

fn seven() -> u32 {
    7
}

/// Its serde attributes disagree with its `Default` in each way that they can.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Awkward {
    #[serde(default = "seven")]
    zero: u32,
    #[serde(default = "some")]
    fuse: Option<u32>,
    #[serde(default)]
    inner: Option<Box<Awkward>>,
    #[serde(default)]
    speech: Option<Handle<Speech>>,
}

fn some() -> Option<u32> {
    Some(3)
}

impl Component for Awkward {}

#[derive(Default, Serialize, Deserialize)]
struct Strict {
    required: u32,
}

impl Nut for Strict {
    type Base = PlainNut;
}

#[test]
fn a_value_is_left_out_only_if_loading_would_give_it() {
    let mut game = Game::new(app().component::<Awkward>("Awkward").register::<Strict>("Strict"));
    let awkward = Awkward { inner: Some(Box::default()), ..Awkward::default() };
    let nut = game.edit(|world| world.spawn(Strict::default()).insert(awkward.clone()).id());
    let copy = assert_comes_back(&mut game, nut);
    assert_eq!(game.nut(copy).get(), Some(&awkward));

    let speech = Some(Handle::new(Speech));
    game.edit(|world| _ = world.edit(nut).insert(Awkward { speech, ..awkward }));
    assert_says(&game.world().scene_text(nut).unwrap_err(), &["a Speech that was made in code"]);
}

#[test]
fn editing_the_angles_in_a_file_outweighs_the_exact_rotation() {
    let mut game = Game::new(app());
    let turn = Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), 1.234);
    game.edit(|world| _ = world.spawn(WorldNut).set_name("W").set_rotation(turn));
    let mut file = saved(&game, "W");
    assert!(file["$rotation"].is_array());
    file["eulerAngles"] = json!([0, 0, 0]);
    let copy = game.load(&file.to_string());
    assert_eq!(game.nut(copy).rotation(), Quat::IDENTITY);
}
