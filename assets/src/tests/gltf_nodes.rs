//! What a glTF node may have besides a mesh: instances, visibility, a light and a camera.

use std::f32::consts::PI;

use glam::{Vec3, vec3};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::gltf::{add_view, gltf, square};
use super::packs::{open, pack};
use super::{Project, assert_near, assert_says};
use crate::{Model, Scene};

/// The nuts of the file's root nodes.
fn nuts(file: &Value) -> Value {
    let project = Project::new(&[("a.gltf", &file.to_string())]);
    let root: Value = project.load::<Scene>("a.gltf").get().document.root().read().unwrap();
    root["children"].clone()
}

fn instanced(attributes: Value) -> Value {
    square(|file| {
        let view = add_view(file, bytemuck::cast_slice(&[0_i8, 0, 127, 0].repeat(4)));
        file["accessors"][2] = json!({"bufferView": view, "componentType": 5120, "count": 4,
            "normalized": true, "type": "VEC4"});
        let extensions = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
        file["nodes"] = json!([
            {"mesh": 0, "scale": [2, 2, 2], "extensions": extensions, "children": [1]},
            {"name": "Child", "children": [2]},
            {"name": "Grandchild"},
        ]);
    })
}

#[test]
fn each_instance_is_placed_within_its_node() {
    let file = instanced(json!({"TRANSLATION": 0, "ROTATION": 2}));
    let figures = gltf(&file).unwrap().figures();
    assert_eq!(figures.triangles, 8);
    assert_near(figures.min, vec3(-2.0, -2.0, 0.0));
    assert_near(figures.max, vec3(2.0, 2.0, 0.0));
    let owner = &nuts(&file)[0];
    assert_eq!(owner["type"], "WorldNut");
    assert_eq!(owner["children"][3]["mesh"], "./a.gltf#mesh/0");
    assert_eq!(owner["children"][4]["children"][0]["name"], "Grandchild");
}

#[test]
fn instances_are_counted_before_any_is_made() {
    let mut file = instanced(json!({"TRANSLATION": 0, "SCALE": 2}));
    file["accessors"][2] = json!({"componentType": 5126, "count": 1_u64 << 40, "type": "VEC3"});
    assert_says(&gltf(&file).unwrap_err(), None, "differ in length");
    file["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = json!({"SCALE": 2});
    assert_says(&gltf(&file).unwrap_err(), None, "the limit is 1048576");
}

#[test]
fn a_hidden_node_is_a_hidden_nut_and_no_part_of_the_merged_mesh() {
    let file = square(|file| {
        file["nodes"] = json!([
            {"mesh": 0, "children": [1]},
            {"extensions": {"KHR_node_visibility": {"visible": false}}, "children": [2]},
            {"mesh": 0, "translation": [0, 9, 0]},
        ]);
    });
    assert_eq!(gltf(&file).unwrap().figures().max, Vec3::Y);
    let root = &nuts(&file)[0];
    assert_eq!([&root["hidden"], &root["children"][0]["hidden"]], [&Value::Null, &json!(true)]);
}

fn studio() -> Value {
    square(|file| {
        file["extensions"] = json!({"KHR_lights_punctual": {"lights": [
            {"type": "spot", "intensity": PI, "range": 5, "spot": {"outerConeAngle": 0.5}},
        ]}});
        file["cameras"] = json!([{"type": "orthographic", "orthographic": {"ymag": 2, "zfar": 9}}]);
        let extensions =
            json!({"KHR_lights_punctual": {"light": 0}, "KHR_node_visibility": {"visible": false}});
        file["nodes"] = json!([
            {"mesh": 0, "camera": 0, "extensions": extensions, "children": [1]},
            {"name": "Light"},
        ]);
    })
}

#[test]
fn a_light_and_a_camera_are_children_that_face_the_other_way() {
    let children = &nuts(&studio())[0]["children"];
    let (light, camera) = (&children[1], &children[2]);
    assert_eq!([&children[0]["name"], &light["name"]], ["Light", "Light 2"]);
    assert_eq!([&light["lightType"], &camera["type"]], ["spot", "CameraNut"]);
    let number = |value: &Value| value.as_f64().unwrap() as f32;
    let at_2_m = number(&light["intensity"]) / (1.0 + 4.0 * number(&light["quadraticAttenuation"]));
    assert!((at_2_m - 0.25).abs() < 0.002, "{at_2_m}");
    let numbers = [&light["range"], &light["spotlightOuterAngle"], &camera["orthographicHeight"]];
    assert_eq!(numbers.map(number), [5.0, 0.5, 4.0]);
    assert_eq!([light, camera].map(|nut| number(&nut["eulerAngles"][1])), [PI; 2]);
    assert_eq!(camera["isActive"], Value::Null);

    let mut lost = studio();
    lost["extensions"] = Value::Null;
    assert_says(&gltf(&lost).unwrap_err(), None, "node 0: there is no light 0");
}

#[test]
fn lights_are_as_bright_as_in_blender_in_either_of_its_modes() {
    let intensities = |generator: &str, kind: &str, values: [f32; 2]| {
        let file = square(|file| {
            file["asset"]["generator"] = json!(generator);
            let lights = values.map(|it| json!({"type": kind, "intensity": it}));
            file["extensions"] = json!({"KHR_lights_punctual": {"lights": lights}});
            let node =
                |at| json!({"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": at}}});
            file["nodes"] = json!([0, 1].map(node));
            file["scenes"] = json!([{"nodes": [0, 1]}]);
        });
        let model = Project::new(&[("a.gltf", &file.to_string())]).load::<Model>("a.gltf").get();
        [0, 1].map(|at| model.nodes()[at].light.unwrap().intensity)
    };
    let (old, new) = ("Khronos glTF Blender I/O v1.7.33", "Khronos glTF Blender I/O v4.2.57");
    // Blender's first lamp has 1,000 W.
    let lamp = 1000.0 / (4.0 * PI);
    for (generator, kind, strength, factor) in [
        (new, "point", lamp, 683.0),
        (new, "spot", lamp / 100.0, 683.0),
        (new, "directional", 1.0, 683.0),
        ("gltfpack 0.22", "directional", 1.0, 683.0),
        (new, "point", lamp, 1.0),
        (new, "directional", 10.0, 1.0),
        (old, "directional", 1.0, 1.0),
        (old, "point", 1000.0, 1.0),
        ("THREE.GLTFExporter", "spot", 1000.0, 1.0),
    ] {
        // A faint light has the unit of the others in its file.
        let strengths = [strength, strength / 1000.0];
        let found = intensities(generator, kind, strengths.map(|it| it * factor));
        for (found, strength) in found.into_iter().zip(strengths) {
            assert!((found * PI / strength - 1.0).abs() < 1e-5, "{generator}, {kind}: {found}");
        }
    }
}

#[test]
fn a_pack_keeps_visibility_lights_and_cameras() {
    let (project, folder) =
        (Project::new(&[("a.gltf", &studio().to_string())]), TempDir::new().unwrap());
    let packed = open(folder.path(), &pack(&project)).unwrap();
    let [ours, theirs] = [&packed, &project.assets].map(|assets| {
        let node = assets.load::<Model>("a.gltf").unwrap().get().nodes()[0].clone();
        (node.hidden, node.light.unwrap(), node.camera.unwrap())
    });
    assert_eq!(ours, theirs);

    let version_1 = br#"[["Old", null, [0, 0, 0], [0, 0, 0, 1], [1, 1, 1], null]]"#;
    let model = crate::pack::blobs::read_model("a.gltf", version_1).unwrap().unwrap();
    assert_eq!((&*model.nodes()[0].name, model.nodes()[0].light), ("Old", None));
}
