//! What the tool says when a run does not repeat, and what a recording holds besides input.

use crate::project::Project;
use serde_json::json;

const WALKER: &str = r#"local Walker = { steps = 0, stride = 0 }
function Walker:ready(cx)
    self.stride = cx:profile("stride") or 1
    cx:set_profile("stride", self.stride + 1)
end
function Walker:update(cx)
    self.steps += self.stride
    print(`step {self.steps}`)
end
return Walker"#;

fn project() -> Project {
    let project = Project::new();
    let walker = json!({"type": "WorldNut", "name": "Walker", "script": "./Resources/walker.lua"});
    let children = [json!({"type": "WorldNut", "name": "Post"}), walker];
    let scene = json!({"type": "Nut", "name": "Scene", "children": children});
    project.write("Resources/main.nut", scene.to_string());
    project.write("Resources/walker.lua", WALKER);
    project
}

#[test]
fn a_replay_reads_the_profile_of_its_recording_and_leaves_the_real_one_alone() {
    let project = project();
    project.tool("run game --headless --frames 3").says(0, &[]);
    project.tool("run game --headless --frames 3 --record a.replay").says(0, &["step 6"]);
    project.tool("run game --headless --replay a.replay").says(0, &["step 6"]);
    project.tool("run game --headless --frames 3").says(0, &["step 9"]);
}

#[test]
fn a_replay_that_differs_names_the_frame_the_nut_and_the_field() {
    let project = project();
    project.tool("run game --headless --frames 9 --record a.replay").says(0, &[]);
    let patched = WALKER.replace("+= self.stride", "+= if self.steps == 4 then 2 else 1");
    project.write("Resources/walker.lua", patched);
    let words = ["frame 4", "\"steps\" of /Scene/Walker"];
    project.tool("run game --headless --replay a.replay").says(35, &words);
}

#[test]
fn frames_that_are_played_again_log_nothing() {
    let run = project().tool("run game --headless --frames 9 --verify-rollback 4");
    assert_eq!(run.says(0, &[]).stderr.matches("step ").count(), 9);
}
