//! Scripts on nuts: their properties, their hooks, and the order of it all.

use crate::harness::*;
use scurry::PropertyKind;

const RISE: &str = "local Rise = { speed = 1 }
function Rise:update(cx)
  cx:translate(vec3(0, self.speed * cx.dt, 0))
end
return Rise";

/// Notes each hook that it gets, unless that is the same as one before.
const DIARY: &str = r#"local Diary = { log = {} }
for _, hook in { "ready", "restored", "fixed_update", "update", "late_update" } do
    Diary[hook] = function(self)
        if not table.find(self.log, hook) then table.insert(self.log, hook) end
    end
end
function Diary:destroyed(cx) cx:find("/Scene"):set_name(`Lost {cx:me():name()}`) end
return Diary"#;

#[test]
fn a_file_sets_the_properties_that_a_script_declares() {
    let nuts = [("Slow", json!({})), ("Fast", json!({"Speed": "3"}))];
    let mut game =
        draft().file("rise.lua", RISE).start(nuts.map(|(n, it)| scripted(n, "rise.lua", it)));
    game.steps(60);
    for (name, height) in [("Slow", 1.0), ("Fast", 3.0)] {
        assert!((game.get(name, "position")[1].as_f64().unwrap() - height).abs() < 1e-4);
    }
}

#[test]
fn tools_see_and_set_a_scripts_properties() {
    let script = "return { speed = 1.5, on = true, word = 'hi', home = vec3(1, 2, 3), \
                  friend = NO_NUT, bag = { 1, 2, 3 }, scale = 7, _secret = 1 }";
    let mut game = draft().alone(script);
    let info = game.world().nut(game.id("It")).unwrap().script().unwrap().type_info().unwrap();
    let seen: Vec<_> =
        info.properties().iter().map(|it| (&*it.name, it.kind, &it.default)).collect();
    let expected = [
        ("bag", PropertyKind::Other, &json!([1, 2, 3])),
        ("friend", PropertyKind::Nut, &json!(NutId::NONE)),
        ("home", PropertyKind::Vec3, &json!([1, 2, 3])),
        ("on", PropertyKind::Bool, &json!(true)),
        ("scale", PropertyKind::Number, &json!(7)),
        ("speed", PropertyKind::Number, &json!(1.5)),
        ("word", PropertyKind::Text, &json!("hi")),
        ("scriptState", PropertyKind::Other, &json!({})),
    ];
    assert_eq!(seen, expected);

    game.set("It", "script.scale", json!(8)).unwrap();
    game.set("It", "friend", json!("..")).unwrap();
    assert_eq!(game.get("It", "script.scale"), 8);
    assert_eq!(game.get("It", "scale"), json!([1.0, 1.0, 1.0]));
    assert_eq!(game.get("It", "friend"), json!(game.id(".")));
    assert_eq!(game.get("It", "script"), "./it.lua");
    assert!(game.set("It", "speed", json!("fast")).unwrap_err().to_string().contains("speed"));
    assert_eq!(game.get("It", "speed"), 1.5);
}

#[test]
fn hooks_come_in_the_order_of_rusts() {
    let mut game = draft().alone(DIARY);
    game.steps(3);
    assert_eq!(game.get("It", "log"), json!(["ready", "fixed_update", "update", "late_update"]));
    let nut = game.id("It");
    game.engine.edit(|world| world.edit(nut).destroy());
    assert!(game.world().find("/Lost It").is_some());
}

#[test]
fn children_are_ready_first() {
    let script = r#"return { ready = function(_, cx)
        local child = cx:me():children()[1]
        cx:share("height", if child then child:shared("height") + 1 else 0)
    end }"#;
    let wrap = |child, _| scripted("It", "it.lua", json!({"children": [child]}));
    let tower = (0..40).fold(scripted("It", "it.lua", json!({})), wrap);
    let game = draft().file("it.lua", script).start([tower]);
    assert_eq!(game.get("It", "Shared.values"), json!({"height": 40}));
}

#[test]
fn a_script_can_be_given_changed_and_taken_away_in_play() {
    let mut game = draft().file("rise.lua", RISE).file("diary.lua", DIARY).alone("return {}");
    game.set("It", "script", json!("diary.lua")).unwrap();
    assert_eq!(game.get("It", "log"), json!(["ready"]));
    game.set("It", "script", json!("rise.lua")).unwrap();
    game.steps(1);
    let risen = game.get("It", "position");
    assert!(risen[1].as_f64().unwrap() > 0.0);
    game.set("It", "script", Value::Null).unwrap();
    game.steps(1);
    assert_eq!((game.get("It", "position"), game.get("It", "script")), (risen, Value::Null));
    assert!(game.set("It", "script", json!("absent.lua")).is_err());
}

#[test]
fn a_pause_stops_scripts_but_for_those_that_keep_running() {
    let nuts = [("Held", json!({})), ("Free", json!({"keepRunning": true}))];
    let counter = updating("self.count += 1");
    let mut game =
        draft().file("a.lua", counter).start(nuts.map(|(n, it)| scripted(n, "a.lua", it)));
    game.engine.edit(|world| world.set_paused(true));
    game.steps(3);
    assert_eq!([game.get("Held", "count"), game.get("Free", "count")], [0, 3]);
}

#[test]
fn require_shares_code_and_a_script_can_build_on_another() {
    let boss = r#"local Enemy = require("../enemy")
        local Boss = setmetatable({ lives = 9 }, { __index = Enemy })
        function Boss:ready(cx) Enemy.ready(self, cx) self.lives += 1 end
        return Boss"#;
    let enemy = r#"local twice = require("lib/twice.lua")
        return { lives = 1, speed = 2, ready = function(self) self.speed = twice(self.speed) end }"#;
    let game = (draft().file("foes/boss.lua", boss).file("enemy.lua", enemy))
        .file("lib/twice.lua", "return function(x) return 2 * x end")
        .start([scripted("Boss", "foes/boss.lua", json!({"speed": 5}))]);
    assert_eq!([game.get("Boss", "lives"), game.get("Boss", "speed")], [10, 10]);
}

/// Nuts that wander, fight over one name, write to each other, breed and die.
const CROWD: &str = r#"local Crowd = { age = 0, heard = {} }
function Crowd:update(cx)
    self.age += 1
    cx:translate(cx.random:direction() * math.random())
    cx:find("/"):children()[1]:set_name(tostring(cx:me()))
    for _, other in cx:near("crowd.lua", cx:position(), 1) do
        other:send("bump", self.age)
        other:translate(vec3(0, 0.01, 0))
    end
    if cx.random:chance(0.05) then
        cx:spawn({ script = "crowd.lua", position = cx:position() })
        cx:destroy()
    end
end
function Crowd:on_bump(cx, age, sender)
    self.heard[sender] = age + cx.random:fraction()
end
return Crowd"#;

#[test]
fn the_hash_is_the_same_at_any_count_of_workers_and_of_machines() {
    let hashes = |workers, machines: u32| -> Vec<u64> {
        let nut = |at: u32| {
            scripted("It", "crowd.lua", json!({"position": [at % 7, at / 7 % 7, at / 49]}))
        };
        let mut game = (draft().file("crowd.lua", CROWD))
            .with(|app| app.workers(workers).option("Lua.machines", machines))
            .start((0..200).map(nut));
        let step = |_| {
            game.steps(1);
            game.world().hash()
        };
        (0..20).map(step).collect()
    };
    let alone = hashes(1, 16);
    assert!(alone.windows(2).all(|pair| pair[0] != pair[1]));
    for (workers, machines) in [(2, 16), (3, 16), (8, 16), (2, 1), (2, 3)] {
        assert_eq!(hashes(workers, machines), alone, "{workers} workers, {machines} machines");
    }
}
