//! Models as nuts, placeholders, shapes from meshes, a game's own resources, and hot reload.

use crate::harness::*;
use scurry::prelude::*;
use scurry::{AssetError, ErrorKind, Filter, Resource, ShapePart, Source, Vertex};
use serde_json::{Value, json};
use std::f64::consts::FRAC_1_SQRT_2;

/// A trough along Z: 4 m wide and 2 m deep, with its keel at the origin.
const TROUGH: &str =
    "v -2 2 -2\nv -2 2 2\nv 0 0 2\nv 0 0 -2\nv 2 2 -2\nv 2 2 2\nf 1 2 3 4\nf 4 3 6 5\n";

fn height_at(game: &Game, x: f32, z: f32) -> Option<f32> {
    let hit = game.world().cast_ray(vec3(x, 50.0, z), Vec3::NEG_Y, 99.0, Filter::default());
    hit.map(|hit| (hit.point.y * 100.0).round() / 100.0)
}

fn fixture(shape: Value) -> Value {
    json!({"type": "PhysicsNut", "name": "It", "static": true, "collisionShape": shape})
}

pub fn reloading(app: App) -> App {
    app.option("Hot Reload", json!(true)).option("Hot Reload Period", json!(0))
}

#[test]
fn a_model_becomes_nuts_that_stand_where_its_one_mesh_does() {
    // One triangle, of the corners X, Y and Z.
    let uri = "data:;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/";
    let model = json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "Arm", "translation": [1, 2, 3], "rotation": [0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2], "children": [1]},
            {"name": "Hand", "mesh": 0, "translation": [4, 0, 0], "rotation": [0.1, 0.5, -0.7, 0.5], "scale": [1, -2, 3]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": uri}],
    });
    each(|game| {
        game.write("robot.gltf", &model);
        let mut promise = game.load("robot.gltf");
        game.run_until(|_| promise.is_done());
        let subtree = promise.take().unwrap().unwrap();
        game.edit(|world| world.attach(NutId::ROOT, subtree).id());

        let hand = game.nut(game.id("robot/Arm/Hand"));
        let own = hand.get::<MeshNut>().unwrap().mesh.as_ref().unwrap().get();
        let whole = game.world().load::<Mesh>("robot.gltf").unwrap().get();
        for (own, baked) in own.vertices().iter().zip(whole.vertices()) {
            let local = hand.global_rotation() * (hand.scale() * Vec3::from(own.position));
            assert_near(hand.global_position() + local, baked.position.into(), 1e-4);
        }
    });
}

#[test]
fn a_missing_mesh_is_one_error_at_the_first_nut_that_names_it() {
    each(|game| {
        let nut = |name| json!({"type": "MeshNut", "name": name, "mesh": "gone.glb"});
        game.attach(&group("Level", ["A", "B", "C"].map(nut)));
        game.run(2);
        let error = game.error(ErrorKind::MeshReplaced);
        assert_eq!((error.code(), error.nut()), (18, Some("Level/A")));
        let mesh = game.nut(game.id("Level/C")).get::<MeshNut>().unwrap().mesh.clone().unwrap();
        assert!(mesh.is_placeholder() && mesh.get().parts()[0].material.is_some());

        game.write("a.mat", json!({"texture": "gone.png"}));
        game.attach(&json!({"type": "MeshNut", "name": "D", "material": "a.mat"}));
        game.run(2);
        let error = game.error(ErrorKind::UnreadableReplaced).to_string();
        assert!(error.contains("gone.png") && error.contains("a.mat"), "{error}");
    });
}

#[test]
fn a_ball_lands_on_the_box_or_the_hull_of_a_mesh_and_inside_its_triangles() {
    each(|game| {
        game.write("trough.obj", TROUGH);
        for (kind, rest, is_full) in [
            ("boundingBox", 2.5, true),
            ("convexHull", 2.5, false),
            ("triangleMesh", 0.5 * 2_f32.sqrt(), false),
        ] {
            let trough = game.attach(&fixture(json!({"type": kind, "mesh": "trough.obj"})));
            let ball = game.body("", PhysicsNut::dynamic(BALL), Vec3::Y * 3.0);
            game.run(150);
            assert_near(game.at(ball), Vec3::Y * rest, 0.03);
            let under_the_side = game.world().overlap(
                Shape::Sphere { radius: 0.1 },
                vec3(1.7, 0.3, 0.0),
                Quat::IDENTITY,
                Filter::default(),
            );
            assert_eq!(!under_the_side.is_empty(), is_full, "{kind}");
            game.destroy(ball);
            game.destroy(trough);
        }
    });
}

#[test]
fn a_dynamic_triangle_mesh_weighs_and_lands_as_its_hull() {
    each(|game| {
        let floor = Shape::TriangleMesh { mesh: Mesh::plane().into() };
        game.body("", PhysicsNut::fixed(floor), Vec3::ZERO);
        let ball = Shape::TriangleMesh { mesh: Mesh::sphere().into() };
        let ball = game.body(
            "",
            tuned(PhysicsNut::dynamic(ball), |it| it.lock_rotation = [true; 3]),
            Vec3::Y,
        );
        game.run(120);
        assert_about(game.at(ball).y, 0.5, 0.02);
        assert_about(game.nut(ball).mass(), 0.5, 0.02);
    });
}

#[test]
fn a_compound_is_scaled_and_mirrored_with_its_nut() {
    each(|game| {
        let turned = Quat::from_rotation_y(-std::f32::consts::FRAC_PI_4);
        let beam = ShapePart { rotation: turned, ..cuboid(2.0, 0.5, 0.1).at(Vec3::X * 5.0) };
        let body = PhysicsNut::fixed(Shape::Compound { parts: vec![beam, BALL.at(Vec3::Y * 3.0)] });
        let id = game.body("", tuned(body, |body| body.scale_shape = true), Vec3::ZERO);
        let probe = |game: &Game, side: f32| {
            [(0.0, 0.0), (6.0, 1.0), (6.0, -1.0)].map(|(x, z)| height_at(game, side * x, z))
        };
        assert_eq!(probe(game, 1.0), [Some(3.5), Some(0.5), None]);
        game.set(id, |nut| nut.set_scale(vec3(-1.0, 2.0, 1.0)));
        assert_eq!(probe(game, -1.0), [Some(7.0), Some(1.0), None]);
    });
}

#[test]
fn a_body_follows_a_mesh_that_code_builds_and_rebuilds() {
    let tent = |height| {
        let corners = [vec3(-1.0, height, -1.0), vec3(0.0, height, 1.0), vec3(1.0, height, -1.0)];
        Mesh::new(corners.map(|at| Vertex::new(at, Vec2::ZERO)).into(), vec![0, 1, 2]).unwrap()
    };
    each(|game| {
        let mesh = Handle::new(tent(1.0));
        game.body("", PhysicsNut::fixed(Shape::TriangleMesh { mesh: mesh.clone() }), Vec3::ZERO);
        assert_eq!(height_at(game, 0.0, 0.0), Some(1.0));
        game.edit(|world| world.set_shared(&mesh, tent(4.0)));
        assert_eq!(height_at(game, 0.0, 0.0), Some(4.0));
    });
}

#[test]
fn an_edited_mesh_or_shape_shows_in_the_running_game_and_a_broken_one_does_not() {
    each_with(reloading, |game| {
        game.write("trough.obj", TROUGH);
        game.write("a.shape", json!({"type": "triangleMesh", "mesh": "trough.obj"}));
        game.attach(&fixture(json!("a.shape")));
        assert_eq!(height_at(game, 1.0, 0.0), Some(1.0));

        game.write("trough.obj", TROUGH.replace("2 2 ", "2 6.0 "));
        game.run_until(|game| height_at(game, 1.0, 0.0) == Some(3.0));

        game.write("trough.obj", "v 0 0 0\nf 1 2 3");
        let mut errors = Vec::new();
        game.run_until(|game| {
            errors.extend(game.errors.take());
            !errors.is_empty()
        });
        assert_eq!((errors[0].kind(), errors[0].line()), (ErrorKind::NotReloaded, Some(2)));
        assert_eq!(height_at(game, 1.0, 0.0), Some(3.0));

        game.write("a.shape", json!({"type": "sphere", "sphereRadius": 5}));
        game.run_until(|game| height_at(game, 0.0, 0.0) == Some(5.0));
    });
}

struct Speech(String);

impl Resource for Speech {
    const NAME: &'static str = "Speech";

    fn load(source: &mut Source) -> Result<Self, AssetError> {
        source.text().map(Self)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Speaker {
    speech: Option<Handle<Speech>>,
}

impl Nut for Speaker {
    type Base = PlainNut;
}

#[test]
fn a_games_own_resource_is_a_path_in_a_scene_and_reloads_only_when_asked() {
    for is_on in [false, true] {
        let app = App::new().register::<Speaker>("Speaker");
        let mut game = Game::new(reloading(app).option("Hot Reload", json!(is_on)));
        game.write("hello.txt", "Hello");
        let id = game.attach(&json!({"type": "Speaker", "name": "It", "speech": "hello.txt"}));
        let speech = game.world().fields::<Speaker>(id).unwrap().speech.clone().unwrap();
        game.write("hello.txt", "Goodbye");
        if is_on {
            game.run_until(|_| speech.get().0 == "Goodbye");
        } else {
            game.run(100);
            assert_eq!(speech.get().0, "Hello");
        }
    }
}

#[test]
fn hot_reload_follows_its_option_while_the_game_runs() {
    let mut game = Game::new(reloading(App::new()).option("Hot Reload", json!(false)));
    game.edit(|world| world.set_option("Hot Reload", json!(true))).unwrap();
    game.write("hello.txt", "Hello");
    let speech = game.world().load::<Speech>("hello.txt").unwrap();
    game.edit(|world| world.set_option("Hot Reload", json!(false))).unwrap();
    game.write("hello.txt", "Goodbye");
    game.run(100);
    assert_eq!(speech.get().0, "Hello");

    game.edit(|world| world.set_option("Hot Reload", json!(true))).unwrap();
    game.run_until(|_| speech.get().0 == "Goodbye");
}
