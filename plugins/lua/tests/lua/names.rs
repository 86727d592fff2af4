//! Names of properties, scripts, messages and nuts: none is mistaken without a word.

use crate::harness::*;
use scurry_lua::Message;

const TORCH: &str = "return { range = 5, name = 'torch' }";

fn torch(keys: Value) -> Value {
    let mut nut = scripted("Torch", "torch.lua", keys);
    nut["type"] = "LightNut".into();
    nut
}

#[test]
fn a_key_that_the_type_and_the_script_both_have_is_named_with_both() {
    let words = "\"range\" is a property of both LightNut and ./torch.lua";
    let draft = || draft().file("torch.lua", TORCH);
    let problems = draft().check([torch(json!({"range": 9}))]);
    assert!(problems.len() == 1 && problems[0].contains(words), "{problems:?}");

    let mut game = draft().start([torch(json!({"range": 9}))]);
    game.says(&["main.nut:1", words, "\"script.range\""]);
    assert_eq!([game.get("Torch", "range"), game.get("Torch", "script.range")], [9.0, 5.0]);
    game.save_and_load();

    let placed = draft().file("torch.nut", torch(json!({"range": 9, "script.range": 2})));
    placed.start([json!({"prefab": "torch.nut", "range": 3})]).says(&["main.nut:1", words]);

    let setter = draft().file("it.lua", updating("cx:find('../Torch'):set('range', 1)"));
    let mut game = setter.start([torch(json!({})), scripted("It", "it.lua", json!({}))]);
    game.steps(2);
    game.says(&["it.lua", words]);
}

#[test]
fn a_file_that_leaves_no_doubt_gets_no_warning() {
    for keys in [json!({}), json!({"script.range": 2}), json!({"range": 9, "script.range": null})] {
        assert_eq!(draft().file("torch.lua", TORCH).check([torch(keys)]), NONE);
    }
}

#[test]
fn find_takes_the_path_of_any_nut() {
    let story = r#"
        for _, nut in cx:find(".."):children() do assert(cx:find(nut:path()) == nut, nut:path()) end
        assert(cx:find("../Gem#2"):position().x == 1 and cx:find("../Gem#2"):path() == "/Scene/Gem#2")"#;
    let names = ["Gem", "Gem", "Gem#2", "", "", ".", "..", "a/b"].into_iter().zip(0..);
    let nuts =
        names.map(|(name, x)| json!({"type": "WorldNut", "name": name, "position": [x, 0, 0]}));
    draft().story(json!({}), nuts, story);
}

fn with_guard() -> Draft {
    draft().file("foes/guard.lua", "return { on_alarm = function() end } -- on_alram")
}

#[test]
fn a_name_that_the_whole_project_lacks_is_reported_by_a_check_and_once_by_a_run() {
    for (call, words) in [
        ("cx:all('gaurd.lua')", "no script \"gaurd.lua\" (\"guard.lua\"?)"),
        ("cx:me():is 'uard.lua'", "no script \"uard.lua\""),
        ("cx:near(`friends/guard.lua`, vector.zero, 1)", "no script \"friends/guard.lua\""),
        ("cx:me():send('alram', 1)", "message \"alram\" (\"alarm\"?)"),
        ("cx:send(cx:find('.', 1), \"alram\")", "message \"alram\""),
        ("cx:me():and_then('alram')", "message \"alram\""),
    ] {
        let draft = || with_guard().file("it.lua", updating(&format!("self.count += 1 {call}")));
        let problems = draft().check([]);
        let is_named = |it: &String| it.starts_with("./it.lua:2: ") && it.contains(words);
        assert!(problems.len() == 1 && is_named(&problems[0]), "{call}: {problems:?}");

        let mut game =
            draft().start((0..40).map(|at| scripted(&format!("{at}"), "it.lua", json!({}))));
        game.steps(2);
        game.says(&["./it.lua:2: ", words]);
        assert_eq!(game.get("39", "count"), 2);
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Listener;

impl Nut for Listener {
    type Base = PlainNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Message>();
    }
}

impl Receive<Message> for Listener {
    fn receive(&mut self, _: &mut Context, _: &Message) {}
}

#[test]
fn a_name_that_anything_in_the_project_could_mean_is_no_typo() {
    let maker = "local It = {} for _, name in { 'open' } do It['on_' .. name] = function() end end return It";
    let cases: [(fn() -> Draft, _); _] = [
        (
            with_guard,
            "cx:me():send('alarm') cx:root():send('alarm', 'text') cx:me():send('al' .. 'arm', 'text')",
        ),
        (
            with_guard,
            "cx:all('guard.lua') cx:all('./foes/guard.lua') cx:me():send('open') -- cx:all('a.lua')",
        ),
        (with_guard, "local radio = {} function radio:send() end radio:send('hello')"),
        (|| draft_with(LuaPlugin::default().message::<u32>("score")), "cx:me():send('score', 1)"),
        (|| draft().with(|app| app.register::<Listener>("Listener")), "cx:me():send('anything')"),
    ];
    for (draft, body) in cases {
        let draft = || draft().file("maker.lua", maker);
        assert_eq!(draft().file("it.lua", updating(body)).check([]), NONE);
        draft().alone(updating(body)).steps(2);
    }
}

#[test]
fn yaw_pitch_roll_turns_a_nut_unless_its_script_has_that_name() {
    let story = r#"
        cx:set("yawPitchRoll", vec3(3, 0.5, 0))
        assert(cx:rotation() == quat.from_yaw_pitch_roll(3, 0.5, 0) and cx:forward().y > 0.47)
        local yaw, pitch = cx:rotation():to_yaw_pitch_roll()
        assert(math.abs(yaw - 3) + math.abs(pitch - 0.5) < 1e-5)
        assert(math.abs(cx:get("yawPitchRoll").x - 3) < 1e-5)"#;
    draft().story(json!({}), [], story);

    let gimbal = draft().file("it.lua", "return { yawPitchRoll = vec3(0, 0, 0) }");
    let mut game = gimbal.start([scripted("It", "it.lua", json!({"yawPitchRoll": [90, 0, 0]}))]);
    for _ in 0..2 {
        assert_eq!(game.get("It", "yawPitchRoll")[0], 90.0);
        assert_eq!(game.get("It", "eulerAngles"), json!([0.0, 0.0, 0.0]));
        game.save_and_load();
    }
    assert_eq!(game.errors(), NONE);
}

#[test]
fn a_script_keeps_the_name_of_an_appearances_property_and_still_fades() {
    let ghost = r#"local It = { opacity = 200, fog = "thick" }
        function It:update(cx) cx:set_opacity(self.opacity / 400) end
        return It"#;
    let file = json!({"opacity": 100, "hidden": true});
    let weather = json!({"type": "EnvironmentNut", "fog": "thin"});
    let nuts = [scripted("It", "it.lua", file), scripted("Weather", "weather.lua", weather)];
    let draft = draft().file("it.lua", ghost).file("weather.lua", "return { fog = 'thick' }");
    let mut game = draft.start(nuts);
    game.steps(1);
    for _ in 0..2 {
        let appearance = game.engine.world().find("Scene/It").unwrap().get::<Appearance>().unwrap();
        assert_eq!((appearance.opacity, appearance.hidden), (0.25, true));
        assert_eq!(
            (game.get("It", "opacity").as_f64(), game.get("Weather", "fog")),
            (Some(100.0), "thin".into())
        );
        game.save_and_load();
    }
    assert_eq!(game.errors(), NONE);
}

#[test]
fn both_ways_to_set_an_appearance_read_back_and_keep_each_other() {
    let story = r#"
        cx:set("flash", vec3(1, 0, 0))
        cx:set_tint(vec3(0, 1, 0))
        cx:set("billboard", "full")
        assert(cx:get("tint") == vec3(0, 1, 0) and cx:me():get("tint") == vec3(1, 1, 1))
        cx:me():set_hidden(true)
        coroutine.yield()
        assert(cx:me():get("flash") == vec3(1, 0, 0) and cx:me():get("tint") == vec3(0, 1, 0))
        assert(cx:get("billboard") == "full" and cx:me():is_hidden())"#;
    draft().story(json!({}), [], story);
}

#[test]
fn a_script_hears_that_its_burst_has_finished() {
    let script = r#"local It = { heard = 0 }
        function It:ready(cx) cx:emit_particles(12) end
        function It:on_particles_finished(cx, finished)
            assert(finished.emitter == cx:me())
            self.heard += 1
        end
        return It"#;
    let file = json!({"type": "ParticlesNut", "emitting": false, "lifetime": 0.2});
    let mut game = draft().file("it.lua", script).start([scripted("It", "it.lua", file)]);
    game.steps(5);
    assert_eq!(game.engine.report().particles, 12);
    game.steps(30);
    assert_eq!((game.get("It", "heard").as_f64(), game.errors()), (Some(1.0), vec![]));
}
