//! `scurry inspect`.

use crate::project::{PUPPET, Project};
use serde_json::{Value, json};

fn facts(project: &Project, file: &str) -> Value {
    serde_json::from_str(&project.tool(&format!("inspect game/{file} --json")).says(0, &[]).stdout)
        .unwrap()
}

#[test]
fn a_model_is_measured() {
    let project = Project::new();
    let model = facts(&project, "Resources/quad.obj");
    assert_eq!(
        [&model["triangles"], &model["area"], &model["size"]],
        [&json!(2), &json!(6.0), &json!([2.0, 3.0, 0.0])]
    );
    project.tool("inspect game/Resources/quad.obj").says(0, &["triangles            2\n"]);
}

#[test]
fn a_scene_is_counted_with_its_prefabs_whatever_its_types() {
    let project = Project::new();
    project.edit("Resources/ball.nut", "PhysicsNut", "Ball");
    let types = json!({"Ball": 1, "CameraNut": 1, "LightNut": 1, "MeshNut": 3, "Nut": 1});
    assert_eq!(
        facts(&project, "Resources/main.nut"),
        json!({"kind": "scene", "nuts": 7, "types": types, "prefabs": ["./Resources/ball.nut"]})
    );
}

#[test]
fn a_file_that_cannot_be_loaded_gives_its_error() {
    let project = Project::new();
    project.write("bad.obj", "v 0 0 0\nf 1 2 3");
    project.tool("inspect game/bad.obj --json").says(18, &["bad.obj:2"]);
    project.tool("inspect game/gone.png").says(26, &["gone.png"]);
    project.tool("inspect game/gone.pack").says(26, &["gone.pack"]);
}

#[test]
fn a_models_clips_are_listed_and_a_pose_is_measured() {
    let project = Project::new();
    project.write("puppet.gltf", PUPPET);
    let model = facts(&project, "puppet.gltf");
    assert_eq!(model["animations"][0], json!({"name": "Slide", "start": 0.0, "duration": 1.0}));
    assert_eq!((&model["morphTargets"], &model["area"]), (&json!(["Wide"]), &json!(3.0)));
    let posed = facts(&project, "puppet.gltf --animation 3 --time 0.5");
    assert_eq!((&posed["size"][0], &posed["area"]), (&json!(3.0), &json!(5.0)));
}
