//! Animated models, tweens and timers. `assets/src/tests/data/README.md` describes the puppet.

use crate::harness::*;

pub const PUPPET: &str = include_str!("../../../../assets/src/tests/data/puppet.gltf");

fn with_puppet() -> (Draft, Value) {
    let puppet = json!({"prefab": "puppet.gltf", "name": "Puppet"});
    (draft().file("puppet.gltf", PUPPET), json!({"children": [puppet]}))
}

#[test]
fn a_script_plays_its_childs_model_and_reads_it() {
    let story = r#"
        local model = cx:model()
        assert(model == cx:find("Puppet") and model:playing() == nil and model:animations()[2] == "Far")
        cx:play_animation({ clip = "Slide", speed = 0, start = 0.5, events = {} }) wait()
        near(model:bone_position("Hand"), vec3(1, 3, 0))
        model:seek_animation(0.25) wait()
        assert(model:playing().name == "Slide" and model:playing().time == 0.25)
        assert(model:playing().has_finished == false and table.find(model:bone_names(), "Hand"))

        model:set_layer("Legs", { mask = "Root", except = { "Upper" } })
        model:play_animation({ clip = "Far", layer = "Legs", fade = 0 })
        model:set_layer_weight("Legs", 0.5) model:set_morph("Wide", 1) wait(2)
        near(model:bone_position("Hand"), vec3(20.5, 3, 0))
        model:stop_animation("Legs", 0)
        model:set_ik("Hand", { reach = vec3(1, 2, 0), pole = vec3(0, 0, 1) }) wait(2)
        near(model:bone_position("Hand"), vec3(1, 2, 0))
        model:set_ik("Hand", nil)

        cx:play_animation({ blend = "pace", clips = { Slide = 0, Far = 1 }, fade = 0, in_step = true })
        cx:set_parameter("pace", true) wait(2)
        assert(model:parameter("pace") == 1 and model:bone_rotation("Hand") == quat.IDENTITY)
        near(model:bone_position("Hand"), vec3(40, 3, 0))

        refused("once", function() cx:play_animation({ clip = "Far", onec = true }) end)
        refused("no bone", function() model:bone_position("Foot") end)
        refused("a number or a boolean", function() cx:set_parameter("pace", "fast") end)
        refused("`reach` or `look_at`", function() model:set_ik("Hand", { weight = 1 }) end)"#;
    let (draft, it) = with_puppet();
    draft.story(it, [], story);
}

#[test]
fn events_tweens_and_timers_reach_their_hooks_across_a_load() {
    let script = r#"local It = { log = "", glow = 0 }
        function It:ready(cx)
            cx:play_animation({ clip = "Slide", once = true, events = { step = 0.3 } })
            cx:tween({ glow = 2, position = vec3(0, 4, 0) }, 0.5, "out_cubic")
            cx:tween({ name = "shrink", steps = { { seconds = 0.6 }, { to = { scale = 0.5 }, seconds = 0.2 } } })
            cx:every(0.25, "tick") cx:after(0.6, "stop", { why = "enough" })
        end
        function It:on_tick() self.log ..= "tick " end
        function It:on_stop(cx, value) self.log ..= `{value.why} ` cx:cancel_timers("tick") end
        function It:on_tween_finished(cx, tween) self.log ..= `{tween.name} ` end
        function It:on_animation_event(cx, event) self.log ..= `{event.name} ` end
        function It:on_animation_finished(cx, event) self.log ..= event.animation end
        return It"#;
    let (draft, it) = with_puppet();
    let mut game = draft.file("it.lua", script).start([scripted("It", "it.lua", it)]);
    game.steps(10);
    game.save_and_load();
    game.steps(70);
    assert_eq!(game.get("It", "log"), "tick step tick enough shrink Slide");
    assert_eq!(game.get("It", "glow"), 2.0);
    assert_eq!(
        [game.get("It", "position"), game.get("It", "scale")],
        [json!([0.0, 4.0, 0.0]), json!([0.5, 0.5, 0.5])]
    );
}

#[test]
fn a_scripts_rotation_is_tweened_as_a_rotation() {
    let script = r#"local It = { aim = quat.IDENTITY, turned = 0 }
        function It:ready(cx) cx:tween({ aim = quat.new(0, -0.6, 0, -0.8) }, 1) end
        function It:late_update(cx) self.turned = self.aim:angle_between(quat.IDENTITY) end
        return It"#;
    let mut game = draft().alone(script);
    game.steps(30);
    let turned = game.get("It", "turned").as_f64().unwrap();
    assert!((turned - 0.6_f64.asin()).abs() < 0.03, "{turned}");
}

#[test]
fn a_script_keeps_a_name_that_the_engine_now_uses_too() {
    let script = r#"local It = { animation = "", bone = 0, tween = false, log = "" }
        function It:ready(cx) cx:after(0, "animation_finished", "mine") end
        function It:on_animation_finished(cx, word) self.log = word end
        return It"#;
    let own = json!({"animation": "dance", "bone": 3, "tween": true});
    let mut game = draft().file("it.lua", script).start([scripted("It", "it.lua", own)]);
    game.steps(3);
    game.save_and_load();
    let found = ["animation", "bone", "tween", "log"].map(|name| game.get("It", name));
    assert_eq!(json!(found).to_string().replace(".0", ""), r#"["dance",3,true,"mine"]"#);
}
