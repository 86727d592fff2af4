//! Skins, clips and morph targets.

use fastrand::Rng;
use glam::{Vec3, vec3};
use serde_json::{Value, json};

use super::packs::{open, pack};
use super::{Project, assert_near, is_sound, mounted};
use crate::{Mesh, Model};

const PUPPET: &str = include_str!("data/puppet.gltf");

/// The puppet with only its body, after `edit`.
fn body(edit: impl FnOnce(&mut Value)) -> Project {
    let mut file: Value = serde_json::from_str(PUPPET).unwrap();
    [6, 7].into_iter().for_each(|node| file["nodes"][node]["mesh"] = Value::Null);
    edit(&mut file);
    Project::new(&[("a.gltf", &file.to_string())])
}

#[track_caller]
fn assert_box(mesh: &Mesh, centre: Vec3, width: f32) {
    let figures = mesh.figures();
    assert_near((figures.min + figures.max) / 2.0, centre);
    assert_near(figures.max - figures.min, vec3(width, 1.0, 0.0));
}

#[test]
fn a_clip_poses_a_skin_and_a_morph_from_a_file_and_from_its_pack() {
    let project = body(|_| {});
    let packed = open(project.folder.path(), &pack(&project)).unwrap();
    for model in [project.load::<Model>("a.gltf"), packed.load("a.gltf").unwrap()] {
        let model = model.get();
        assert!(model.animations().map(|it| it.name).eq(["Slide", "Far", "Stride", "3", "Wave"]));
        assert_box(&model.posed("Slide", 0.25).unwrap(), vec3(0.5, 3.0, 0.0), 1.0);
        assert_box(&model.posed("0", 9.0).unwrap(), vec3(2.0, 3.0, 0.0), 1.0);
        assert_box(&model.posed("3", 0.5).unwrap(), vec3(0.0, 3.0, 0.0), 3.0);
        assert!(model.posed("Slied", 0.0).unwrap_err().message.contains("\"Slide\""));
    }
}

#[test]
fn default_weights_hold_and_a_skinned_nodes_own_transform_does_not() {
    let project = body(|file| {
        file["meshes"][0]["weights"] = json!([0.25]);
        file["nodes"][5]["translation"] = json!([7, 7, 7]);
    });
    let posed = project.load::<Model>("a.gltf").get().posed("Slide", 0.5).unwrap();
    assert_box(&posed, vec3(1.0, 3.0, 0.0), 2.0);
    assert_box(&project.load::<Mesh>("a.gltf").get(), vec3(0.0, 3.0, 0.0), 2.0);
}

#[test]
fn each_of_two_skins_has_its_own_joints() {
    let project = body(|file| {
        let mut other = file["skins"][0].clone();
        other["joints"] = json!([1, 2, 4, 3]);
        file["skins"].as_array_mut().unwrap().push(other);
        file["nodes"][7] = json!({"name": "Twin", "mesh": 0, "skin": 1});
    });
    let figures = project.load::<Model>("a.gltf").get().posed("Slide", 1.0).unwrap().figures();
    assert_near(figures.min, vec3(-0.5, 1.5, 0.0));
    assert_near(figures.max, vec3(2.5, 3.5, 0.0));
}

#[test]
fn a_broken_clip_is_left_out_with_a_warning_and_the_rest_plays() {
    let project =
        body(|file| file["animations"][1]["samplers"][0]["interpolation"] = json!("WOBBLY"));
    let model = project.load::<Model>("a.gltf").get();
    assert!(matches!(&project.warnings()[..], [it] if it.contains("WOBBLY")));
    assert_box(&model.posed("Stride", 0.5).unwrap(), vec3(0.0, 3.0, 1.0), 1.0);
}

#[test]
fn no_wrong_number_in_a_file_makes_a_panic() {
    let mut random = Rng::with_seed(4);
    let digits = PUPPET.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at);
    let (digits, mut sound) = (Vec::from_iter(digits), 0);
    for _ in 0..1500 {
        let mut bytes = PUPPET.as_bytes().to_vec();
        (0..3).for_each(|_| bytes[digits[random.usize(..digits.len())]] = random.digit(10) as u8);
        if let Ok(model) = mounted::<Model>("a.gltf", &bytes) {
            let poses = model.animations().map(|clip| model.posed(clip.name, 0.5));
            sound +=
                poses.filter(|it| it.as_ref().is_ok_and(|it| is_sound(Ok(it.clone())))).count();
        }
    }
    assert!(sound > 1000, "{sound}");
}

/// A triangle with sides of a metre, on a bone that rises by two from the first second to the third.
#[cfg(feature = "fbx")]
const LIFT: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: { P: "UnitScaleFactor", "double", "Number", "",1 } }
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 { a: 0,0,0,100,0,0,0,100,0 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
    }
    Model: 2, "Model::Sail", "Mesh" { }
    Model: 3, "Model::Mast", "LimbNode" { }
    Deformer: 4, "Deformer::", "Skin" { }
    Deformer: 5, "SubDeformer::", "Cluster" {
        Indexes: *3 { a: 0,1,2 }
        Weights: *3 { a: 1,1,1 }
        Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
        TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
    }
    AnimationStack: 6, "AnimStack::Hoist", "" { Properties70: {
        P: "LocalStart", "KTime", "Time", "",46186158000
        P: "LocalStop", "KTime", "Time", "",138558474000
    } }
    AnimationLayer: 7, "AnimLayer::", "" { }
    AnimationCurveNode: 8, "AnimCurveNode::T", "" { }
    AnimationCurve: 9, "AnimCurve::", "" {
        KeyTime: *2 { a: 46186158000,138558474000 }
        KeyValueFloat: *2 { a: 0,200 }
        KeyAttrFlags: *1 { a: 4 }
        KeyAttrDataFloat: *4 { a: 0,0,0,0 }
        KeyAttrRefCount: *1 { a: 2 }
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",3,0
    C: "OO",1,2
    C: "OO",4,1
    C: "OO",5,4
    C: "OO",3,5
    C: "OO",7,6
    C: "OO",8,7
    C: "OP",8,3,"Lcl Translation"
    C: "OP",9,8,"d|Y"
}
"#;

#[test]
#[cfg(feature = "fbx")]
fn an_fbx_take_plays_in_metres_on_its_files_clock() {
    let model = mounted::<Model>("a.fbx", LIFT.as_bytes()).unwrap();
    assert!(
        model.animations().map(|it| (it.name, it.start, it.duration)).eq([("Hoist", 1.0, 2.0)])
    );
    assert_box(&model.posed("Hoist", 1.5).unwrap(), vec3(-0.5, 2.0, 0.0), 1.0);
}
