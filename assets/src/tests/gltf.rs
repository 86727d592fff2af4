//! glTF and GLB files, from tidy to hostile.

use std::f32::consts::FRAC_1_SQRT_2;

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use glam::{IVec3, Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::{
    Project, assert_near, assert_says, damage, first_pixel, is_sound, material_of, mounted, png,
};
use crate::{AlphaMode, AssetError, ErrorKind, Mesh, Model, Scene};

type Edit = fn(&mut Value);

/// The corners of a unit square that faces +Z, in the order of a strip, and then its six indices.
fn buffer() -> Vec<u8> {
    let corners: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    let indices: [u16; 6] = [0, 1, 2, 2, 1, 3];
    [bytemuck::cast_slice(&corners), bytemuck::cast_slice(&indices)].concat()
}

pub(super) fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// A square with no normals, after `edit`.
pub(super) fn square(edit: impl FnOnce(&mut Value)) -> Value {
    let mut file = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Square", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
            {"componentType": 5126, "count": 4, "type": "VEC3"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
        "buffers": [{"uri": data_uri(&buffer()), "byteLength": 60}],
    });
    edit(&mut file);
    file
}

/// Adds a second buffer, and returns the number of a view of it.
pub(super) fn add_view(file: &mut Value, bytes: &[u8]) -> usize {
    file["buffers"].as_array_mut().unwrap().push(json!({"uri": data_uri(bytes)}));
    let views = file["bufferViews"].as_array_mut().unwrap();
    views.push(json!({"buffer": 1, "byteLength": bytes.len()}));
    views.len() - 1
}

pub(super) fn primitive(file: &mut Value) -> &mut Value {
    &mut file["meshes"][0]["primitives"][0]
}

pub(super) fn gltf(file: &Value) -> Result<Mesh, AssetError> {
    mounted("a.gltf", file.to_string().as_bytes())
}

fn glb(mut file: Value) -> Vec<u8> {
    file["buffers"][0]["uri"] = Value::Null;
    let mut json = file.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let [whole, text, binary] = [88 + json.len(), json.len(), 60].map(|n| (n as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &whole[..], &text, b"JSON", &json, &binary, b"BIN\0", &buffer()].concat()
}

#[track_caller]
fn assert_square(mesh: &Mesh) {
    let figures = mesh.figures();
    assert_eq!((figures.triangles, figures.area), (2, 1.0));
    assert_eq!((figures.min, figures.max), (Vec3::NEG_X, Vec3::Y));
    assert!(mesh.vertices().iter().all(|vertex| vertex.normal == [0.0, 0.0, 1.0]));
    assert!(mesh.triangles().all(|[a, b, c]| (b - a).cross(c - a) == Vec3::Z));
}

#[test]
fn a_square_is_the_same_however_it_is_stored() {
    let edits: [Edit; 5] = [
        |_| {},
        |file| *primitive(file) = json!({"attributes": {"POSITION": 0}, "mode": 5}),
        |file| primitive(file)["targets"] = json!([{"POSITION": 2}]),
        |file| file["scenes"] = Value::Null,
        |file| {
            file["accessors"][0]["bufferView"] = Value::Null;
            let places = add_view(file, &[0, 1, 2, 3]);
            file["accessors"][0]["sparse"] = json!({"count": 4, "values": {"bufferView": 0},
                "indices": {"bufferView": places, "componentType": 5121}});
        },
    ];
    for edit in edits {
        assert_square(&gltf(&square(edit)).unwrap());
        assert_square(&mounted("a.glb", &glb(square(edit))).unwrap());
    }
}

#[test]
fn a_uri_may_be_escaped_or_bare() {
    for (uri, name) in [
        ("my%20data.bin", "my data.bin"),
        ("my data.bin", "my data.bin"),
        ("100%.bin", "100%.bin"),
        ("50%20.bin", "50%20.bin"),
        ("sub\\caf%C3%A9.bin", "sub/café.bin"),
    ] {
        let file = square(|file| file["buffers"][0]["uri"] = json!(uri));
        let project = Project::new(&[("m/a.gltf", &file.to_string())]);
        project.write(&format!("m/{name}"), buffer());
        assert_square(&project.load::<Mesh>("m/a.gltf").get());
    }
}

/// An arm that is moved and turned, with two hands of one name, of which one is mirrored.
fn arm(file: &mut Value) {
    let turn = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
    file["nodes"] = json!([
        {"name": "L/R \"Arm\"", "translation": [10, 0, 0], "rotation": turn, "children": [1, 2]},
        {"name": "Hand", "mesh": 0, "scale": [2, 2, 2]},
        {"name": "Hand", "mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1]},
    ]);
}

#[test]
fn nodes_are_baked_into_a_mesh_and_kept_in_a_model() {
    let mesh = gltf(&square(arm)).unwrap();
    assert_near(mesh.figures().min, vec3(-10.0, 0.0, -2.0));
    assert_near(mesh.figures().max, vec3(-10.0, 6.0, 1.0));
    mesh.triangles()
        .for_each(|[a, b, c]| assert_near((b - a).cross(c - a).normalize(), Vec3::NEG_X));
    mesh.vertices().iter().for_each(|vertex| assert_near(vertex.normal.into(), Vec3::NEG_X));

    let model: Model = mounted("a.glb", &glb(square(arm))).unwrap();
    let [arm, left, right] = model.nodes() else { panic!("three nodes") };
    assert_eq!((arm.position, &arm.mesh), (Vec3::X * -10.0, &None));
    assert_near(arm.rotation * Vec3::Z, Vec3::NEG_X);
    assert_eq!((left.parent, right.parent, &left.mesh), (Some(0), Some(0), &right.mesh));
    assert_eq!((right.rotation, right.scale), (Quat::IDENTITY, vec3(-1.0, 1.0, 1.0)));
}

#[test]
fn a_model_is_a_scene_whose_nuts_have_paths_and_it_is_read_once() {
    let project = Project::new(&[("robot.gltf", &square(arm).to_string())]);
    let scene = project.load::<Scene>("robot.gltf");
    let root: Value = scene.get().document.root().read().unwrap();
    let (arm, hands) = (&root["children"][0], &root["children"][0]["children"]);
    let names = [&root, arm, &hands[0], &hands[1]].map(|nut| nut["name"].as_str().unwrap());
    assert_eq!(names, ["robot", "L_R \"Arm\"", "Hand", "Hand 2"]);
    assert_square(&project.load::<Mesh>(hands[1]["mesh"].as_str().unwrap()).get());
    assert_eq!(project.assets.stats().reads, 1);
}

#[test]
fn a_skinned_mesh_stands_where_its_skeleton_puts_it() {
    // Exporters differ on whether a skeleton's own transform is in its inverse bind matrices.
    let turn = Quat::from_rotation_x(1.0);
    let skeleton = Mat4::from_scale_rotation_translation(Vec3::splat(0.01), turn, Vec3::X);
    let hips = Mat4::from_translation(Vec3::new(20.0, 90.0, 0.0));
    for (bound, size, nodes) in [(skeleton * hips, 1.0, 4), (hips, 0.01, 3)] {
        let file = square(|file| {
            file["nodes"] = json!([
                {"matrix": skeleton, "children": [1, 2]},
                {"mesh": 0, "skin": 0},
                {"matrix": hips},
            ]);
            file["skins"] = json!([{"joints": [2], "inverseBindMatrices": 2}]);
            let view = add_view(file, bytemuck::bytes_of(&bound.inverse()));
            file["accessors"][2] =
                json!({"bufferView": view, "componentType": 5126, "count": 1, "type": "MAT4"});
        });
        let figures = gltf(&file).unwrap().figures();
        assert!((figures.area.sqrt() / size - 1.0).abs() < 1e-3, "{figures:?}");
        assert_near(figures.max.with_y(0.0).with_z(0.0), Vec3::NEG_X * f32::from(nodes == 3));
        let model: Model = mounted("a.gltf", file.to_string().as_bytes()).unwrap();
        assert_eq!(model.nodes().len(), nodes);
    }
}

#[test]
fn positions_are_the_same_in_any_type_at_any_offset_and_stride() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..300 {
        let types = [(5120, 1, 127), (5121, 1, 255), (5122, 2, 32767), (5123, 2, 65535)];
        let (code, size, most): (u32, usize, i32) = types[rng.usize(..4)];
        let least = if code % 2 == 0 { -most } else { 0 };
        let corners = [(); 3].map(|()| [(); 3].map(|()| rng.i32(least..=most)));
        let (offset, stride, normalized) = (rng.usize(..9), 3 * size + rng.usize(..9), rng.bool());
        let mut bytes = vec![0xAB; offset + 2 * stride + 3 * size];
        for (at, value) in corners.as_flattened().iter().enumerate() {
            let start = offset + at / 3 * stride + at % 3 * size;
            bytes[start..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
        }
        let file = square(|file| {
            let view = add_view(file, &bytes);
            file["bufferViews"][view]["byteStride"] = json!(stride);
            file["accessors"][0] = json!({"bufferView": view, "byteOffset": offset, "count": 3,
                "componentType": code, "normalized": normalized, "type": "VEC3"});
            primitive(file)["indices"] = Value::Null;
        });
        let unit = vec3(-1.0, 1.0, 1.0) / if normalized { most as f32 } else { 1.0 };
        let [a, c, b] = gltf(&file).unwrap().triangles().next().unwrap();
        for (found, wanted) in [a, b, c].into_iter().zip(corners) {
            assert_near(found, IVec3::from(wanted).as_vec3() * unit);
        }
    }
}

fn dressed(file: &mut Value) {
    primitive(file)["material"] = json!(0);
    primitive(file)["attributes"]["COLOR_0"] = json!(0);
    file["images"] = json!([{"uri": data_uri(&png(2, [10, 20, 30, 255]))}, {"uri": "gone.png"}]);
    file["textures"] = json!([{"source": 0}, {"source": 1}]);
    file["materials"] = json!([{
        "alphaMode": "MASK", "doubleSided": true, "emissiveTexture": {"index": 1},
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.214, 0, 1], "roughnessFactor": 0.4,
            "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0},
        },
    }]);
}

#[test]
fn a_material_has_its_factors_and_images_and_a_lost_image_costs_only_itself() {
    let mesh = gltf(&square(dressed)).unwrap();
    assert_eq!(mesh.vertices()[1].color, [255, 0, 0, 255]);
    let material = material_of(&mesh, 0);
    assert_near(material.diffuse, vec3(1.0, 0.5, 0.0));
    assert_eq!((material.roughness, material.metalness), (Some(0.4), 1.0));
    assert_eq!((material.alpha_mode, material.double_sided), (AlphaMode::Mask, true));
    assert_eq!(material.texture.as_ref().unwrap().path(), Some("./a.gltf#image/0"));
    assert_eq!(first_pixel(&material.maps().surface), [255, 20, 30, 255]);
    assert!(material.emissive_map.unwrap().is_placeholder());
}

#[test]
fn a_fault_or_a_false_claim_is_refused_with_its_cause() {
    let cases: [(Edit, &str); 9] = [
        (|file| file["asset"]["version"] = json!("1.0"), "only 2.0 is read"),
        (|file| file["extensionsRequired"] = json!(["ACME_voxels"]), "ACME_voxels"),
        (|file| file["accessors"][0]["count"] = json!(3), "index 3 but has only 3 vertices"),
        (|file| file["accessors"][0]["count"] = json!(1_u64 << 50), "do not fit"),
        (|file| file["bufferViews"][0]["byteOffset"] = json!(1_u64 << 50), "but buffer 0 has 60"),
        (|file| file["nodes"][0]["children"] = json!([0]), "lies below itself"),
        (|file| primitive(file)["material"] = json!(4), "there is no material 4"),
        (|file| file["buffers"][0]["uri"] = json!("gone.bin"), "gone.bin"),
        (
            |file| {
                file["accessors"][1] =
                    json!({"componentType": 5125, "count": 9e9, "type": "SCALAR"})
            },
            "but has data for 0",
        ),
    ];
    for (edit, words) in cases {
        let error = gltf(&square(edit)).unwrap_err();
        assert!(error.message.contains(words), "{error}");
        assert_eq!((error.kind, &*error.file), (ErrorKind::Mesh, "./a.gltf"));
    }
    let whole = glb(square(|_| {}));
    assert_says(
        &mounted::<Mesh>("a.glb", &whole[..whole.len() - 1]).unwrap_err(),
        None,
        "cut short",
    );
}

#[test]
fn a_small_file_cannot_multiply_into_a_huge_mesh() {
    let crowd = square(|file| {
        file["accessors"][1] = json!({"componentType": 5125, "count": 4095, "type": "SCALAR"});
        file["nodes"] = vec![json!({"mesh": 0}); 13_000].into();
        file["scenes"] = Value::Null;
    });
    assert_says(&gltf(&crowd).unwrap_err(), None, "the limit is 16777216");
    assert_eq!(mounted::<Model>("a.glb", &glb(crowd)).unwrap().nodes().len(), 13_000);
}

#[test]
fn materials_and_their_pixels_are_counted_before_any_is_made() {
    let many = square(|file| file["materials"] = vec![json!({}); 16_385].into());
    assert_says(&gltf(&many).unwrap_err(), Some(1), "the limit is 16384");

    // The header of a TGA of 8192 x 8192, and enough bytes to make that believable.
    let mut image = vec![0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0, 32, 24, 0];
    image.resize(1 << 17, 0);
    let gallery = square(|file| {
        file["images"] = vec![json!({"bufferView": add_view(file, &image)}); 17].into();
        file["textures"] = (0..17).map(|at| json!({"source": at})).collect();
        file["materials"] = (0..17).map(|at| json!({"emissiveTexture": {"index": at}})).collect();
    });
    assert_says(&gltf(&gallery).unwrap_err(), None, "pixels in its textures");
}

#[test]
fn a_damaged_file_loads_soundly_or_is_refused() {
    let sound = glb(square(|file| {
        arm(file);
        dressed(file);
    }));
    let (mut rng, mut loaded) = (Rng::with_seed(7), 0);
    for _ in 0..4000 {
        let mut bytes = sound.clone();
        if rng.u8(..4) == 0 {
            damage(&mut bytes, b"\0\x01\x7F\xFF", &mut rng);
        }
        // Changing digits keeps it JSON, so the damage reaches what follows the numbers.
        let digits: Vec<_> = (20..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        for _ in 0..rng.usize(..4).min(digits.len()) {
            bytes[digits[rng.usize(..digits.len())]] = rng.u8(b'0'..=b'9');
        }
        loaded += u32::from(is_sound(mounted("a.glb", &bytes)));
    }
    assert!((500..3500).contains(&loaded), "{loaded}");
}
