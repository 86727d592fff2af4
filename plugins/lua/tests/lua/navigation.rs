//! Paths and agents.

use crate::harness::*;
use scurry_navigation::NavigationPlugin;

#[test]
fn a_script_finds_paths_works_a_door_and_sends_agents_about() {
    let story = r#"
        local from, to = vec3(-6, 0, 0), vec3(6, 0, 0)
        local path = cx:find_path(from, to)
        assert(#path > 2 and path[2].z > 3) near(path[1], from) near(path[#path], to)
        assert(cx:find_path(from, to, "ogres") == nil and cx:find_path(from, to * 9) == nil)
        near(cx:nearest_walkable(vec3(3, 5, 0)), vec3(3, 0, 0))

        cx:find("../Door"):set("open", false) wait(2)
        assert(not cx:can_reach(from, to) and not cx:is_baking() and cx:nearest_reachable(from, to).x < 0)
        cx:find("../Door"):set("open", true)

        local dog = cx:find("../Dog")
        assert(cx:me():agent_status() == nil)
        cx:go_to(to) dog:follow(cx:me()) wait(30)
        assert(cx:me():agent_status() == "moving" and cx:me():agent_velocity():length() > 3)
        cx:set("NavigationAgent.speed", 8) wait(400)
        assert(cx:position():distance(to) < 1 and dog:agent_status() == "arrived" and dog:shared("reached"))
        dog:halt() wait(2)
        assert(dog:agent_status() == "idle")"#;
    let block = |at: [f32; 3], half: [f32; 3]| json!({"type": "PhysicsNut", "name": "Block", "static": true, "position": at, "collisionShape": {"type": "box", "boxHalfDimensions": half}});
    let level = json!({"type": "NavigationNut", "name": "Level", "children": [block([0.0, -1.0, 0.0], [9.0, 1.0, 6.0]), block([0.0, 0.0, -2.0], [0.2, 3.0, 5.0])]});
    let door = json!({"type": "NavigationAreaNut", "name": "Door", "position": [0, 0, 4.5], "size": [0.2, 2, 4]});
    let dog = scripted("Dog", "dog.lua", json!({"position": [-8, 0, 0]}));
    let draft = draft().with(|app| app.plugin(NavigationPlugin));
    draft
        .file(
            "dog.lua",
            "return { on_arrived = function(self, cx, it) cx:share('reached', it.reached) end }",
        )
        .story(json!({"position": [-6, 0, 0]}), [level, door, dog], story);
}
