//! Saving, loading and hashing what is in `self`.

use crate::harness::*;

/// Fills itself with every kind of value, and checks them once it is restored.
const HOARDER: &str = r#"local It = { count = 0, friend = NO_NUT, bag = {}, turn = quat.IDENTITY,
    name = "mine", gone = 1, changed = 1, checked = false }
function It:ready(cx)
    local friend = cx:find("../Friend")
    self.count, self.friend, self.bag, self.name = 0.1 + 0.2, friend, { 1, 2, 3 }, "still mine"
    self.turn, self.gone, self.changed = quat.from_axis_angle(vec3(1, 2, 3), 1), nil, "word"
    self.extra = { [friend] = vec3(0.1, 1e-30, -0), [2.5] = math.huge, [true] = { 4, 5, 6 } }
    self.odd = { a_b = 1, aB = 2, empty = {} }
    self.dollar = { ["$nut"] = 5 }
    self._cache = print
    cx:share("friend", friend)
end
function It:restored(cx)
    local friend = cx:find("../Friend")
    assert(self.count == 0.1 + 0.2 and self.friend == friend and self.name == "still mine")
    assert(type(self.bag) == "table" and self.bag[3] == 3 and self.gone == nil and self.changed == "word")
    assert(self.turn == quat.from_axis_angle(vec3(1, 2, 3), 1))
    assert(self.extra[friend] == vec3(0.1, 1e-30, 0) and self.extra[2.5] == math.huge)
    assert(self.extra[true][3] == 6 and self.odd.a_b == 1 and self.odd.aB == 2 and #self.odd.empty == 0)
    assert(self.dollar["$nut"] == 5 and self._cache == nil and cx:me():shared("friend") == friend)
    self.checked = true
end
return It"#;

#[test]
fn every_kind_of_value_comes_back_from_a_saved_game() {
    for it in [scripted("It", "it.lua", json!({})), json!({"prefab": "it.nut"})] {
        let mut game = (draft().file("it.lua", HOARDER))
            .file("it.nut", scripted("It", "it.lua", json!({"gone": 4})))
            .start([it, json!({"type": "Nut", "name": "Friend"})]);
        let old = game.id("Friend");
        game.save_and_load();
        assert_eq!(game.id("Friend"), old);
        assert_eq!(game.errors(), NONE);
        assert_eq!(game.get("It", "checked"), true);
    }
}

#[test]
fn a_script_saves_and_loads_the_game() {
    let script = r#"local It = { count = 0, loads = 0 }
        function It:update(cx)
            self.count += 1
            if self.count == 2 then cx:save_game("slot") end
            if self.count == 5 and self.loads == 0 then cx:load_game(cx:saved_games()[1]) end
        end
        function It:restored() self.loads += 1 end
        return It"#;
    let mut game = draft().alone(script);
    game.steps(6);
    assert_eq!([game.get("It", "count"), game.get("It", "loads")], [3, 1]);
}

#[test]
fn a_saved_scene_has_only_what_differs_from_the_script_or_the_prefab() {
    let game = (draft()
        .file("it.lua", "return { a = 1, b = 2, c = vec3(0.1, 0, 0), to = NO_NUT }"))
    .file("it.nut", scripted("Placed", "it.lua", json!({"a": 5})))
    .start([
        scripted("Plain", "it.lua", json!({"b": 3, "to": "../Placed"})),
        json!({"prefab": "./it.nut", "b": 4}),
    ]);
    let saved: Value =
        serde_json::from_str(&game.world().scene_text(game.id(".")).unwrap()).unwrap();
    let plain = scripted("Plain", "./it.lua", json!({"b": 3, "to": "../Placed"}));
    assert_eq!(saved["children"], json!([plain, {"prefab": "./it.nut", "b": 4}]));
}

#[test]
fn what_cannot_be_saved_is_named() {
    let game =
        draft().alone("return { ready = function(self) self.guns = { { fire = print } } end }");
    game.world().save_game("slot").unwrap();
    let error = game.world().finish_saves().unwrap_err().to_string();
    assert!(
        error.contains("/Scene/It") && error.contains("self.guns[1].fire is a function"),
        "{error}"
    );
}

#[test]
fn the_hash_sees_all_of_self_but_hidden_fields_and_the_order_of_keys() {
    let hash = |body| {
        let mut game = draft().alone(updating(body));
        game.steps(1);
        game.world().hash()
    };
    let plain = hash("self.t = { a = 1, b = { 2 } }");
    assert_eq!(
        plain,
        hash("self.t = { b = { 2 }, z = 0 } self.t.a, self.t.z, self._x = 1, nil, 5")
    );
    assert_ne!(plain, hash("self.t = { a = 1, b = { 3 } }"));
    assert_ne!(plain, hash("self.t = { a = 1, b = { 2 } } self.count = 1"));
}

#[test]
fn each_nut_has_its_own_copy_of_a_default_table() {
    let script = "return { bag = { 0 }, update = function(self) self.bag[1] += 1 end }";
    let mut game =
        draft().file("a.lua", script).start(["A", "B"].map(|it| scripted(it, "a.lua", json!({}))));
    game.steps(2);
    assert_eq!([game.get("A", "bag"), game.get("B", "bag")], [json!([2]), json!([2])]);
}

#[test]
fn state_outside_self_is_an_error_and_never_shared() {
    for (top, body, cause) in [
        ("", "score = 1", "keep state in `self`"),
        ("", "print(scroe)", "there is no global `scroe`"),
        ("local score = 0", "score += 1", "assigned to `score`"),
        ("local scores = {}", "scores[1] = 1", "keep state in `self`"),
        ("local scores = { {} }", "table.insert(scores[1], 1)", "keep state in `self`"),
        ("local tally = require('tally')", "tally()", "assigned to `calls`"),
        ("", "It.count = 1", "keep state in `self`"),
        ("", "math.pi = 3", "readonly"),
        ("", "cx.score = 3", "readonly"),
        ("", "getmetatable('').__index = {}", "readonly"),
    ] {
        let mut game = (draft()
            .file("tally.lua", "local calls = 0 return function() calls += 1 end"))
        .alone(format!("{top} {}", updating(body)));
        game.steps(2);
        game.says(&["./it.lua", "/Scene/It: ", cause]);
    }
    draft().alone("\nscore = 1 return {}").says(&["it.lua:2", "`score` cannot be a global"]);
}
