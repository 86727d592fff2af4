//! The game's own hero and menus on a flat floor, which starts faster than its landscape.

use crate::project::*;
use serde_json::{Value, json};

pub const PLAYER: &str = "Scene/Main Player";

/// Starts in play, with the hero at the origin. These nuts are part of the navmesh.
pub fn arena(nuts: impl IntoIterator<Item = Value>) -> Project {
    let project = Project::own();
    let mut scene = project.json("Resources/main.nut");
    let children = scene["children"].as_array_mut().unwrap();
    let kept = ["Hero", "ChaseCamera", "Rewind", "Hud", "PauseMenu"];
    children.retain(|nut| {
        kept.iter().any(|kind| nut["type"] == *kind) || nut["prefab"] == "Resources/settings.nut"
    });
    children[0]["position"] = json!([0, 0.56, 0]);
    let level = std::iter::once(block([0.0, -1.0, 0.0], [20.0, 1.0, 20.0])).chain(nuts);
    children
        .push(json!({"type": "NavigationNut", "name": "Level", "children": Vec::from_iter(level)}));
    project.write("Resources/main.nut", scene);
    project
        .write("options.json", with(project.json("options.json"), json!({"First State": "play"})));
    project.script([]);
    project
}

pub fn block(position: [f32; 3], half: [f32; 3]) -> Value {
    with(body("PhysicsNut", "Block", position, half), json!({"static": true}))
}

pub fn burr(position: [f32; 3]) -> Value {
    json!({"prefab": "Resources/burr.nut", "position": position})
}

/// A nest that starts with this many burrs, and replaces none of them in a test's time.
pub fn nest(position: [f32; 3], brood: usize) -> Value {
    json!({
        "type": "Nest", "name": "Nest", "position": position, "scene": "Resources/burr.nut",
        "brood": brood, "swarmRadius": 4, "wait": 100,
    })
}

/// A property of the nut at a path below "Scene".
#[track_caller]
pub fn property<'a>(tree: &'a Value, path: &str, name: &str) -> &'a Value {
    &find(tree, &format!("Scene/{path}")).expect(path)[name]
}
