//! Shapes from meshes and compounds, and .shape and .mat files as people save them.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::{Project, TRIANGLE, assert_near, assert_says, damage, encodings, mounted};
use crate::{AlphaMode, Material, Mesh, Shape, Texture};

fn table() -> Value {
    json!({"type": "compound", "position": [0, 1, 0], "eulerAngles": [0, FRAC_PI_2, 0], "shapes": [
        {"type": "sphere", "position": [0, 0, 2]},
        {"type": "compound", "shapes": [{"type": "convexHull", "mesh": "builtin:cube"}]},
        {"type": "boundingBox", "points": [[0, 0, 0], [1, 2, 3]]},
    ]})
}

#[test]
fn a_compound_is_flattened_and_is_written_so_that_it_loads_back() {
    let project = Project::new(&[("a.shape", &table().to_string())]);
    let shape = project.load::<Shape>("a.shape").get();
    let Shape::Compound { parts } = &*shape else { panic!("{shape:?}") };
    assert_near(parts[0].position, Vec3::new(-2.0, 1.0, 0.0));
    assert_eq!(parts[1].shape, Shape::ConvexHull { mesh: project.load("builtin:cube") });
    assert!(parts[2].rotation.angle_between(Quat::from_rotation_y(-FRAC_PI_2)) < 1e-3);

    let written = serde_json::to_value(&*shape).unwrap();
    project.write("b.shape", written.to_string());
    assert_eq!(serde_json::to_value(&*project.load::<Shape>("b.shape").get()).unwrap(), written);
}

#[test]
fn a_shape_names_its_mesh_or_says_what_it_lacks() {
    let project = Project::new(&[("a.obj", TRIANGLE)]);
    project.write("a.shape", r#"{"type": "Triangle Mesh", "mesh": ".\\A.obj"}"#);
    let mesh = project.load::<Mesh>("a.obj");
    assert_eq!(*project.load::<Shape>("a.shape").get(), Shape::TriangleMesh { mesh });
    for (file, words) in [
        (json!({"type": "convexHull"}), "either a \"mesh\" or \"points\""),
        (json!({"type": "compound", "shapes": []}), "one or more"),
        (
            json!({"type": "triangleMesh", "mesh": "a.obj", "position": [1, 0, 0]}),
            "use a convex hull",
        ),
        (
            json!({"type": "compound", "shapes": vec![json!({"type": "box"}); 4097]}),
            "limit is 4096",
        ),
        (json!({"type": "convexHul"}), "\"convexHull\"?"),
        (json!({"type": "torus", "version": 99}), "version 99"),
    ] {
        project.write("a.shape", file.to_string());
        assert_says(&project.refusal::<Shape>("a.shape"), Some(1), words);
    }
}

#[test]
fn a_misspelt_property_of_a_part_is_named() {
    let text =
        "{\"type\": \"compound\", \"shapes\": [\n{\"type\": \"box\", \"postion\": [1, 0, 0]}]}";
    let error = mounted::<Shape>("a.shape", text.as_bytes()).unwrap_err();
    assert_says(&error, Some(2), "(\"position\"?)");
}

#[test]
fn an_untidy_file_gives_the_same_as_a_clean_one() {
    let material =
        "{ // é\r\n\"Diffuse\": [1, \"0.5\", 0,], /* x */ \"alpha_mode\": \"Mask\",\r\n}";
    let shape = "{ // é\r\n\"Type\": \"Capsule\", \"capsuleRadius\": \"2\", \"version\": 1.0,}";
    let clean = mounted("a.mat", br#"{"diffuse": [1, 0.5, 0], "alphaMode": "mask"}"#).unwrap();
    for bytes in encodings(material) {
        assert_eq!(mounted::<Material>("a.mat", &bytes).unwrap(), clean);
    }
    for bytes in encodings(shape) {
        assert_eq!(
            mounted("a.shape", &bytes),
            Ok(Shape::Capsule { radius: 2.0, half_height: 0.5 })
        );
    }
}

#[test]
fn a_file_of_another_kind_is_answered_with_what_to_write() {
    for (file, words) in
        [("a.PNG", r#"{"texture": "./a.PNG"}"#), ("a.glb", "a.glb#material/0"), ("a.mtl", "OBJ")]
    {
        assert_says(&mounted::<Material>(file, b"x").unwrap_err(), None, words);
    }
    assert_says(&mounted::<Shape>("a.obj", b"x").unwrap_err(), None, r#""mesh": "./a.obj"}"#);
}

#[test]
fn any_material_is_written_so_that_it_loads_back() {
    let (project, mut rng) = (Project::new(&[]), Rng::with_seed(14));
    let texture = project.load::<Texture>("builtin:missing");
    for _ in 0..500 {
        // Mostly the ends of a range, since those are the defaults that a file leaves out.
        let [a, b, c, d, e] = [(); 5].map(|()| [0.0, 1.0, rng.f32()][rng.usize(..3)]);
        let material = Material {
            diffuse: Vec3::splat(a),
            emissive: Vec3::splat(b),
            metalness: c,
            opacity: d,
            roughness: rng.bool().then_some(e),
            alpha_mode: [AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend][rng.usize(..3)],
            metalness_map: rng.bool().then(|| texture.clone()),
            emissive_map: rng.bool().then(|| texture.clone()),
            transmission: a,
            transmission_map: rng.bool().then(|| texture.clone()),
            glossiness: rng.bool().then_some(b),
            uniforms: [("it".to_owned(), vec![e; rng.usize(1..=16)])].into(),
            ..Material::default()
        };
        project.assets.mount("a.mat", serde_json::to_vec(&material).unwrap());
        assert_eq!(*project.load::<Material>("a.mat").get(), material);
    }
}

#[test]
fn a_damaged_shape_is_sound_or_refused() {
    let (mut rng, mut loaded) = (Rng::with_seed(11), 0);
    for _ in 0..3000 {
        let mut bytes = table().to_string().into_bytes();
        damage(&mut bytes, b"0019-e.,[]{}\" ", &mut rng);
        match mounted::<Shape>("a.shape", &bytes) {
            Ok(shape) => loaded += shape.check().map(|()| 1).unwrap(),
            Err(error) => assert!(!error.message.contains("panicked"), "{error}"),
        }
    }
    assert!(loaded > 50, "{loaded}");
}

#[test]
fn a_materials_number_outside_its_range_is_reported_and_held_to_the_limit() {
    let project = Project::new(&[("a.mat", r#"{"diffuse": [255, 0.5, -1], "roughness": 4}"#)]);
    let material = project.load::<Material>("a.mat").get();
    assert_eq!((material.diffuse.to_array(), material.roughness), ([1.0, 0.5, 0.0], Some(1.0)));
    assert_eq!(project.warnings().len(), 2);
}

#[test]
fn a_part_that_has_turned_round_is_still_pitched_up() {
    let part =
        json!({"type": "compound", "shapes": [{"type": "box", "yawPitchRoll": [3, 0.5, 0]}]});
    let shape = Project::new(&[("a.shape", &part.to_string())]).load::<Shape>("a.shape").get();
    let Shape::Compound { parts } = &*shape else { panic!("{shape:?}") };
    assert!(((parts[0].rotation * Vec3::Z).y - 0.5_f32.sin()).abs() < 1e-6);
}
