//! Joints, ragdolls, casts and gravity.

use crate::harness::*;

#[test]
fn a_script_casts_joins_and_changes_gravity() {
    let story = r#"
        local hits, ball = cx:cast_ray_all(vec3(0, 0, 0), vec3(1, 0, 0), 99), { type = "sphere" }
        assert(#hits == 2 and hits[1].nut:name() == "Near" and hits[2].distance == 7.5)
        assert(math.abs(cx:cast_shape(ball, vec3(0, 0, 0), vec3(1, 0, 0), 99).distance - 3) < 1e-3)
        near(cx:nearest_point(vec3(8, 3, 0), 5).point, vec3(8, 0.5, 0))
        assert(not cx:is_on_wall() and not cx:is_on_ceiling())

        cx:set_gravity(vec3(0, -1, 0))
        cx:spawn({ type = "JointNut", name = "Rail", joint_type = "slider", body_a = hits[1].nut, limits = { -0.25, 0 } })
        wait(90)
        local rail = cx:find("/Rail")
        assert(cx:gravity().y == -1 and math.abs(rail:joint_position() + 0.25) < 0.01)
        rail:set("break_force", 0.5) wait(3)
        assert(rail:get("broken") and rail:joint_position() == nil)

        cx:set_ragdoll(true) wait(2)
        assert(cx:find("Puppet/Hand"):mass() > 0 and cx:model():is_ragdoll())
        cx:model():set_ragdoll(false) wait(2)
        assert(cx:find("Puppet/Hand") == nil and not cx:model():is_ragdoll())"#;
    let cube = |name, x| json!({"type": "PhysicsNut", "name": name, "position": [x, 0, 0], "canSleep": false, "collisionShape": {"type": "box"}});
    let it = json!({"children": [{"prefab": "puppet.gltf", "name": "Puppet"}]});
    let draft = draft().with(|app| app.option("Gravity", json!([0, 0, 0])));
    draft.file("puppet.gltf", crate::animation::PUPPET).story(
        it,
        [cube("Near", 4), cube("Far", 8)],
        story,
    );
}

#[test]
fn a_joints_script_hears_it_break() {
    let script = "return { fell = false, on_joint_broke = function(self, cx, it) self.fell = it.joint == cx:me() end }";
    let lamp = json!({"type": "PhysicsNut", "name": "Lamp", "collisionShape": {"type": "box"}});
    let hook = scripted(
        "Hook",
        "it.lua",
        json!({"type": "JointNut", "bodyA": "../Lamp", "breakForce": 5}),
    );
    let mut game = draft().file("it.lua", script).start([lamp, hook]);
    game.steps(5);
    assert_eq!(game.get("Hook", "fell"), true);
}

#[test]
fn an_airlocks_script_hears_once_that_it_has_opened() {
    let script = "return { heard = '', on_airlock_opened = function(self, cx, it) self.heard ..= it.level:name() end }";
    for nuts in [1, 5000] {
        let level = json!({"type": "Nut", "name": "Next", "children": vec![json!({"type": "Nut", "name": "N"}); nuts]});
        let body =
            json!({"type": "PhysicsNut", "name": "Visitor", "collisionShape": {"type": "box"}});
        let airlock =
            json!({"type": "AirlockNut", "scene": "next.nut", "collisionShape": {"type": "box"}});
        let draft = draft().file("it.lua", script).file("next.nut", level);
        let mut game = draft.start([body, scripted("Door", "it.lua", airlock)]);
        game.steps(50);
        assert_eq!(game.get("Door", "heard"), "Next");
    }
}
