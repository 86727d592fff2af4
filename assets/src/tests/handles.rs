//! Materials and shapes in their files, and handles as properties.

use std::panic::{self, AssertUnwindSafe};

use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Project, TRIANGLE, assert_says, parse};
use crate::{AssetError, ErrorKind, Handle, Material, Mesh, Scene, Shape};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Prop {
    mesh: Option<Handle<Mesh>>,
    material: Option<Handle<Material>>,
    shape: Option<Handle<Shape>>,
    scene: Option<Handle<Scene>>,
}

fn furnished() -> Project {
    Project::new(&[
        ("a.obj", TRIANGLE),
        ("a.mat", r#"{"diffuse": [1, 0, 0]}"#),
        ("a.shape", r#"{"type": "box"}"#),
        ("a.nut", "{}"),
        ("bad.mat", "{\n\"diffuse\": \"red\"}"),
    ])
}

fn read(project: &Project, text: &str) -> Result<Prop, AssetError> {
    project.assets.scope(|| parse(text).root().read())
}

#[test]
fn a_material_file_sets_what_it_lists() {
    let text =
        r#"{"Diffuse": [1, 0.5, 0], "specular": null, "specularity": "8", "smoothness": 1,}"#;
    let project = Project::new(&[("a.mat", text)]);
    let expected = Material {
        specularity: 8.0,
        smoothness: 1.0,
        ..Material::colored(Vec3::new(1.0, 0.5, 0.0))
    };
    assert_eq!(*project.load::<Material>("a.mat").get(), expected);
    assert_eq!(project.assets.take_warnings(), []);
}

#[test]
fn shapes_are_in_squirrels_format_both_ways() {
    let cases = [
        (
            Shape::Box { half_extents: Vec3::new(1.0, 2.0, 3.0) },
            json!({"type": "box", "boxHalfDimensions": [1.0, 2.0, 3.0]}),
        ),
        (Shape::Sphere { radius: 2.0 }, json!({"type": "sphere", "sphereRadius": 2.0})),
        (
            Shape::Capsule { radius: 1.0, half_height: 2.0 },
            json!({"type": "capsule", "capsuleRadius": 1.0, "capsuleHalfHeight": 2.0}),
        ),
    ];
    for (shape, file) in cases {
        assert_eq!(serde_json::to_value(&shape).unwrap(), file);
        let project = Project::new(&[("a.shape", &file.to_string())]);
        assert_eq!(*project.load::<Shape>("a.shape").get(), shape);
    }
}

#[test]
fn only_the_sizes_of_a_shapes_own_type_are_checked() {
    let text = r#"{"type": "Sphere", "sphereRadius": 2, "boxHalfDimensions": [0, 0, 0]}"#;
    let project = Project::new(&[
        ("ball.shape", text),
        ("flat.shape", &text.replace("Sphere", "box")),
        ("untyped.shape", "{}"),
    ]);
    assert_eq!(*project.load::<Shape>("ball.shape").get(), Shape::Sphere { radius: 2.0 });
    assert_eq!(project.assets.take_warnings(), []);
    assert_says(&project.refusal::<Shape>("flat.shape"), Some(1), "\"boxHalfDimensions\" must be");
    assert_says(&project.refusal::<Shape>("untyped.shape"), Some(1), "\"type\" is missing");

    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Shape::Sphere { radius: size }.check().is_err());
        assert!(Shape::Capsule { radius: 1.0, half_height: size }.check().is_err());
        assert!(Shape::Capsule { radius: size, half_height: 1.0 }.check().is_err());
    }
}

#[test]
fn an_unknown_property_in_a_file_is_a_warning() {
    let project = Project::new(&[
        ("a.mat", "{\n\"difuse\": [1, 0, 0]}"),
        ("b.shape", "{\"type\": \"sphere\",\n\n\"radius\": 2}"),
    ]);
    assert_eq!(*project.load::<Shape>("b.shape").get(), Shape::Sphere { radius: 0.5 });
    assert_eq!(*project.load::<Material>("a.mat").get(), Material::default());
    let warnings: Vec<String> =
        project.assets.take_warnings().iter().map(AssetError::to_string).collect();
    assert_eq!(
        warnings,
        [
            r#"./a.mat:2: unknown property "difuse" ("diffuse"?)"#,
            r#"./b.shape:3: unknown property "radius" ("sphereRadius"?)"#,
        ]
    );
}

#[test]
fn handles_travel_as_paths() {
    let project = furnished();
    let paths =
        json!({"mesh": "./a.obj", "material": "./a.mat", "shape": "./a.shape", "scene": "./a.nut"});
    let prop = read(&project, &paths.to_string()).unwrap();
    assert_eq!(prop.mesh, Some(project.load("a.obj")));
    assert_eq!(serde_json::to_value(&prop).unwrap(), paths);
    assert_eq!(project.assets.scope(|| Prop::deserialize(&paths)).unwrap(), prop);
}

#[test]
fn what_no_path_stands_for_travels_inline() {
    let project = furnished();
    let prop = Prop {
        mesh: Some(Mesh::cube().into()),
        material: Some(Material::colored(Vec3::Z).into()),
        shape: Some(project.load("a.shape")),
        scene: None,
    };
    let ball = Shape::Sphere { radius: 0.1 };
    project.assets.replace(prop.shape.as_ref().unwrap(), ball.clone());

    let saved = serde_json::to_value(&prop).unwrap();
    let copies: [Prop; 2] =
        [parse(&saved.to_string()).root().read().unwrap(), serde_json::from_value(saved).unwrap()];
    for copy in copies {
        assert_eq!(copy.mesh, None);
        assert_eq!(*copy.material.unwrap().get(), Material::colored(Vec3::Z));
        assert_eq!(*copy.shape.unwrap().get(), ball);
    }
}

#[test]
fn an_inline_object_is_read_as_leniently_as_any_other() {
    let project = furnished();
    let text =
        r#"{"shape": {"Type": "Capsule", "capsule_radius": "2", "capsuleHalfHeight": null}}"#;
    let shape = read(&project, text).unwrap().shape.unwrap().get();
    assert_eq!(*shape, Shape::Capsule { radius: 2.0, half_height: 0.5 });

    let cases = [
        ("{\"material\": {\n\"difuse\": 1}}", "(\"diffuse\"?)"),
        ("{\"material\": {\n\"diffuse\": 1}}", "\"material.diffuse\": expected a list"),
        ("{\n\"mesh\": {}}", "\"mesh\": the property \"vertices\" is missing"),
        ("{\n\"mesh\": []}", "expected the path of a mesh, found a list"),
    ];
    for (text, words) in cases {
        assert_says(&read(&project, text).unwrap_err(), Some(2), words);
    }
}

#[test]
fn a_failed_load_keeps_its_kind_and_names_both_files() {
    let project = furnished();
    let cases = [
        (r#""mesh": "gone.obj""#, ErrorKind::Mesh, "\"mesh\": gone.obj: "),
        (r#""scene": "gone.nut""#, ErrorKind::Missing, "\"scene\": gone.nut: "),
        (r#""material": "bad.mat""#, ErrorKind::Malformed, "./bad.mat:2: \"diffuse\""),
        (r#""mesh": true"#, ErrorKind::Malformed, "expected the path of a mesh"),
    ];
    for (property, kind, words) in cases {
        let error = read(&project, &format!("{{\n\n{property}}}")).unwrap_err();
        assert_says(&error, Some(3), words);
        assert_eq!((error.kind, &*error.file), (kind, "test.json"));
    }
}

#[test]
fn scopes_nest_and_end_even_on_a_panic() {
    let (outer, inner) = (furnished(), furnished());
    let mesh = |path| parse(&format!("{path:?}")).root().read::<Handle<Mesh>>();
    outer.assets.scope(|| {
        assert_eq!(inner.assets.scope(|| mesh("a.obj")).unwrap(), inner.load("a.obj"));
        let unwind = || inner.assets.scope(|| panic::resume_unwind(Box::new(())));
        assert!(panic::catch_unwind::<_, ()>(AssertUnwindSafe(unwind)).is_err());
        assert_eq!(mesh("a.obj").unwrap(), outer.load("a.obj"));
    });
    assert_says(&mesh("a.obj").unwrap_err(), Some(1), "no project is in scope");
    assert_eq!(mesh("builtin:plane").unwrap().path(), Some("builtin:plane"));
}
