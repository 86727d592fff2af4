//! Loading .nut files: every property, lenient spellings, and errors that say where.

use crate::harness::*;
use scurry::from_euler_angles;
use tempfile::TempDir;

const OPTIONS: &str = r#"{"Window Name": "Test", "Window Size": [64, 64], "On Load Nut": "./main.nut",
    "Background Color": [0, 0, 0], "Target FPS": 60.0}"#;

/// A project whose first scene is `main`.
pub fn project(main: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    let files = [
        ("options.json", OPTIONS.as_bytes()),
        ("main.nut", main.as_ref()),
        ("tri.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("red.mat", br#"{"diffuse": [1, 0, 0], "specular": [1, 1, 1], "specularity": 64, "smoothness": 0.5}"#),
        ("ball.shape", br#"{"type": "sphere", "sphereRadius": 2}"#),
    ];
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

pub const EVERYTHING: &str = r#"{"type": "Nut", "name": "Scene", "children": [
    {"type": "WorldNut", "name": "World", "position": [1, 2, 3], "eulerAngles": [0.1, 0.2, 0.3], "scale": [4, 5, 6],
     "children": [{"type": "MeshNut", "name": "Mesh", "mesh": "./tri.obj", "material": "./red.mat"}]},
    {"type": "LightNut", "name": "Light", "diffuseColor": [0.1, 0.2, 0.3], "ambientColor": [0.4, 0.5, 0.6],
     "intensity": 2, "ambientIntensity": 0.7, "lightType": "directional", "spotlightInnerAngle": 0.8,
     "spotlightOuterAngle": 0.9, "linearAttenuation": 0.01, "quadraticAttenuation": 0.02, "eulerAngles": [-1.6, 0, 0]},
    {"type": "CameraNut", "name": "Camera", "fov": 50, "isActive": true, "keepRunning": true},
    {"type": "PhysicsNut", "name": "Body", "static": true, "elasticity": 0.6, "density": 3, "collisionShape": "./ball.shape"},
    {"type": "Actor", "name": "Actor \"quoted\" \\ é", "count": 9, "components": {
        "Health": {"points": 3}, "LightNut": {"intensity": 5}, "CameraNut": null,
        "MeshNut": {"mesh": "builtin:cube", "material": {"diffuse": [0, 1, 0]}}}}
]}"#;

#[test]
fn every_property_of_the_manual_loads() {
    let folder = project(EVERYTHING);
    each_with(
        || app().project(folder.path()),
        |game| {
            game.step();
            let scene = game.at("Scene");
            assert_eq!(child_names(scene)[..4], ["World", "Light", "Camera", "Body"]);
            let rotation = from_euler_angles(vec3(0.1, 0.2, 0.3));
            let wanted =
                Transform { position: vec3(1.0, 2.0, 3.0), rotation, scale: vec3(4.0, 5.0, 6.0) };
            assert_eq!(game.at("Scene/World").transform(), wanted);

            let mesh: &MeshNut = game.at("Scene/World/Mesh").get().unwrap();
            assert_eq!(mesh.mesh, Some(game.world().load("tri.obj").unwrap()));
            assert_eq!(mesh.material.as_ref().unwrap().get().diffuse, Vec3::X);

            let light: &LightNut = game.at("Scene/Light").get().unwrap();
            assert_eq!(
                (light.diffuse_color, light.ambient_color),
                (vec3(0.1, 0.2, 0.3), vec3(0.4, 0.5, 0.6))
            );
            assert_eq!(
                (light.light_type, light.intensity, light.ambient_intensity),
                (LightType::Directional, 2.0, 0.7)
            );
            assert_eq!((light.spotlight_inner_angle, light.spotlight_outer_angle), (0.8, 0.9));
            assert_eq!((light.linear_attenuation, light.quadratic_attenuation), (0.01, 0.02));
            assert!(game.at("Scene/Light").forward().y < -0.99);

            assert_eq!(game.at("Scene/Camera").get(), Some(&CameraNut::active(50.0)));

            let body: &PhysicsNut = game.at("Scene/Body").get().unwrap();
            assert_eq!((body.is_static, body.elasticity, body.density), (true, 0.6, 3.0));
            assert_eq!(
                *body.collision_shape.as_ref().unwrap().get(),
                Shape::Sphere { radius: 2.0 }
            );

            let actor = scene.children().last().unwrap();
            assert_eq!((game.actor(actor.id()).count, actor.get()), (9, Some(&health(3))));
            assert_eq!(
                (actor.get::<LightNut>().unwrap().intensity, actor.get::<CameraNut>()),
                (5.0, None)
            );
        },
    );
}

#[test]
fn a_property_that_is_missing_or_null_has_squirrels_default() {
    let defaults = json!({
        "WorldNut": {"position": [0.0, 0.0, 0.0], "eulerAngles": [0.0, 0.0, 0.0], "scale": [1.0, 1.0, 1.0]},
        "MeshNut": {"mesh": null, "material": null},
        "CameraNut": {"fov": 70.0, "isActive": false},
        "LightNut": {"lightType": "point", "diffuseColor": [1.0, 1.0, 1.0], "ambientColor": [1.0, 1.0, 1.0],
            "intensity": 1.0, "ambientIntensity": 0.1, "spotlightInnerAngle": 0.0, "spotlightOuterAngle": 0.0,
            "linearAttenuation": 0.0, "quadraticAttenuation": 0.0},
        "PhysicsNut": {"static": false, "elasticity": 0.2, "density": 1.0},
        "Actor": {"count": 0},
    });
    let mut game = Game::new(app());
    for (kind, properties) in defaults.as_object().unwrap() {
        let properties = properties.as_object().unwrap();
        let mut bare = json!({"type": kind, "name": "N"});
        if kind == "PhysicsNut" {
            bare["collisionShape"] = json!({"type": "box"});
        }
        let mut nulls = bare.clone();
        for name in
            properties.keys().map(String::as_str).chain(["children", "components", "keepRunning"])
        {
            nulls[name] = Value::Null;
        }
        for nut in [bare, nulls].map(|text| game.load(&text.to_string())) {
            for (name, default) in properties {
                assert_eq!(&game.world().property(nut, name).unwrap(), default, "{kind} {name}");
            }
        }
    }
}

#[test]
fn any_encoding_comments_and_trailing_commas_load() {
    let text = "// A lamp\r\n{\"type\": \"Nut\", /* or */ \"name\": \"Café\",\r\n\"children\": [{\"type\": \"Nut\", \"name\": \"B\",},],}\r\n";
    let marked = format!("\u{feff}{text}");
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let files: [Vec<u8>; 4] = [
        text.into(),
        marked.clone().into(),
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
    ];
    for bytes in files {
        Game::new(app().project(project(bytes).path())).at("Café/B");
    }
}

#[test]
fn names_and_numbers_may_be_spelt_loosely() {
    let mut game = Game::new(app());
    let nut = game.load(
        r#"{"Type": "lightnut", "NAME": "L", "Position": ["1", 2, 3], "light_type": "Spot", "Children": [
            {"type": "CameraNut", "name": "C", "fov": "75", "IsActive": "true"},
            {"type": "Actor", "name": "A", "Count": 60.0, "Components": {"health": {"POINTS": "4"}}}]}"#,
    );
    assert_eq!(game.nut(nut).position(), vec3(1.0, 2.0, 3.0));
    assert_eq!(game.nut(nut).get::<LightNut>().unwrap().light_type, LightType::Spot);
    assert_eq!(game.at("L/C").get(), Some(&CameraNut::active(75.0)));
    assert_eq!(
        (game.actor(game.at("L/A").id()).count, game.at("L/A").get()),
        (60, Some(&health(4)))
    );
}

/// A scene whose nut `Scene/Room/Thing` starts on line 4, and has these properties on line 5.
fn scene_with(properties: &str) -> TempDir {
    project(format!(
        "{{\"type\": \"Nut\", \"name\": \"Scene\", \"children\": [\n\
         {{\"type\": \"Nut\", \"name\": \"Hall\", \"children\": [{{\"type\": \"Nut\", \"name\": \"Door\"}}]}},\n\
         {{\"type\": \"Nut\", \"name\": \"Room\", \"children\": [\n\
         {{\"name\": \"Thing\",\n{properties}}}]}}]}}"
    ))
}

#[track_caller]
fn assert_placed(error: &Error, line: u32, words: &str) {
    assert_eq!(
        (error.file(), error.line(), error.nut()),
        (Some("./main.nut"), Some(line), Some("Scene/Room/Thing")),
        "{error}"
    );
    assert_says(error, &[&format!("./main.nut:{line}: Scene/Room/Thing: "), words]);
}

#[test]
fn a_flaw_gives_file_line_nut_and_the_nearest_name_and_the_scene_still_loads() {
    let cases = [
        (r#""type": "MeshNut", "postion": [1, 2, 3]"#, ErrorKind::UnknownProperty, "\"position\"?"),
        (r#""type": "Actor", "cuont": 1"#, ErrorKind::UnknownProperty, "\"count\"?"),
        (r#""type": "Nut", "childern": []"#, ErrorKind::UnknownProperty, "\"children\"?"),
        (r#""type": "Nut", "position": [1, 2, 3]"#, ErrorKind::UnknownProperty, "a Nut has no"),
        (
            r#""type": "Nut", "components": {"Health": {"pionts": 1}}"#,
            ErrorKind::UnknownProperty,
            "\"points\"?",
        ),
        (
            r#""type": "Nut", "components": {"Health": {"points": -1}}"#,
            ErrorKind::OutOfRange,
            "0 to 1000",
        ),
        (r#""type": "CameraNut", "FOV": "200""#, ErrorKind::OutOfRange, "1 to 179"),
    ];
    for (properties, kind, words) in cases {
        let folder = scene_with(properties);
        let game = Game::new(app().project(folder.path()));
        assert_placed(&game.error(kind), 5, words);
        game.at("Scene/Room/Thing");
        assert_eq!(app().project(folder.path()).strict().build().err().unwrap().kind(), kind);
    }
}

#[test]
fn a_fault_gives_file_line_nut_and_the_manuals_code() {
    let cases = [
        (r#""type": "MeshNutt""#, 28, 5, "\"MeshNut\"?"),
        (r#""position": [0, 0, 0]"#, 16, 4, "\"type\""),
        (r#""type": 7"#, 16, 5, "\"type\""),
        (r#""type": "PhysicsNut""#, 25, 4, "collisionShape"),
        (r#""type": "WorldNut", "components": {"PhysicsNut": {}}"#, 25, 5, "collisionShape"),
        (r#""type": "PhysicsNut", "collisionShape": "./none.shape""#, 26, 5, "none.shape"),
        (r#""type": "WorldNut", "position": [1, 2]"#, 27, 5, "\"position\""),
        (r#""type": "WorldNut", "scale": [1, 1e99, 1]"#, 27, 5, "\"scale\""),
        (r#""type": "LightNut", "lightType": "spott""#, 27, 5, "\"spot\"?"),
        (r#""type": "Actor", "count": -1"#, 27, 5, "\"count\""),
        (r#""type": "Nut", "children": {}"#, 27, 5, "a list of nuts"),
        (r#""type": "Nut", "children": [7]"#, 27, 5, "a nut, in braces"),
        (r#""type": "Nut", "components": []"#, 27, 5, "components by name"),
        (r#""type": "Nut", "components": {"Helth": {}}"#, 28, 5, "\"Health\"?"),
    ];
    for (properties, code, line, words) in cases {
        let error = app().project(scene_with(properties).path()).build().err().unwrap();
        assert_placed(&error, line, words);
        assert_eq!(error.code(), code, "{error}");
    }
    let game = Game::new(app());
    let fault = |text| game.world().instantiate_text(text).unwrap_err();
    assert_eq!(fault(r#"{"type": "Nut"}"#).code(), 17);
    for text in ["", "[]", "null", "{\"type\": "] {
        assert_eq!(fault(text).kind(), ErrorKind::Malformed, "{text}");
    }
}

#[test]
fn a_file_cut_short_anywhere_is_an_error() {
    let folder = project(EVERYTHING);
    let game = Game::new(app().project(folder.path()));
    for (end, _) in EVERYTHING.char_indices() {
        assert!(game.world().instantiate_text(&EVERYTHING[..end]).unwrap_err().line().is_some());
    }
}

#[test]
fn instances_of_a_file_are_apart_and_share_its_resources() {
    let folder = project(EVERYTHING);
    each_with(
        || app().project(folder.path()),
        |game| {
            let runner = game.run(|_, cx| {
                let copy = cx.instantiate("main.nut").unwrap();
                assert_eq!(copy.nut_count(), 7);
                cx.attach(cx.id(), copy).set_name("Copy");
                drop(cx.instantiate("main.nut"));
            });
            assert_eq!(game.world().nut_count(), 15);
            let copy = game.nut(runner).find("Copy/World/Mesh").unwrap();
            assert_eq!(copy.get::<MeshNut>().unwrap(), game.at("Scene/World/Mesh").get().unwrap());
        },
    );
}

#[test]
fn a_number_outside_its_range_is_reported_and_held_to_the_nearest_limit() {
    let mut game = Game::new(app());
    let camera = game.load(
        r#"{"type": "CameraNut", "name": "C", "FOV": "200", "near": -1, "far": 50,
            "components": {"Health": {"points": 1e9, "armoured": true}}}"#,
    );
    let lens = game.nut(camera).get::<CameraNut>().unwrap();
    assert_eq!((lens.fov, lens.near, lens.far), (179.0, 1e-4, 50.0));
    assert_eq!(game.nut(camera).get(), Some(&Health { points: 1000, armoured: true }));
    assert_eq!(Vec::from_iter(game.errors().iter().map(Error::kind)), [ErrorKind::OutOfRange; 3]);
}

#[test]
fn a_saved_game_gets_back_a_number_that_code_set_outside_its_range() {
    let folder = project(r#"{"prefab": "lamp.nut", "name": "Lamp"}"#);
    let lamp = r#"{"type": "LightNut", "name": "L", "intensity": -3}"#;
    std::fs::write(folder.path().join("lamp.nut"), lamp).unwrap();
    let mut game = Game::new(app().project(folder.path()));
    assert_eq!(game.error(ErrorKind::OutOfRange).file(), Some("./lamp.nut"));
    let lamp = game.at("Lamp").id();
    game.edit(|world| _ = world.edit(lamp).insert(health(-20)));
    game.edit(|world| world.save_game("a").and_then(|()| world.load_game("a"))).unwrap();
    assert_eq!(game.at("Lamp").get(), Some(&health(-20)));
    assert_eq!(game.at("Lamp").get::<LightNut>().unwrap().intensity, 0.0);
}
