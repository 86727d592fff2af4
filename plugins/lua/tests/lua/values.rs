//! What a value looks like never decides its type.

use crate::harness::*;

/// Says which of its values are vectors, as `V`, and which are lists, as `L`.
const SORTER: &str = r#"local It = { bag = {}, known = { at = vector.zero, path = { vector.zero } }, say = "", kinds = "" }
local function kinds(...)
    local letters = ""
    for _, value in { ... } do letters ..= if type(value) == "vector" then "V" else "L" end
    return letters
end
function It:update(cx)
    local bag, known = self.bag, self.known
    self.kinds = `{kinds(bag.a, bag.b, bag.deep and bag.deep[1])} {kinds(known.at, unpack(known.path))}`
        .. ` {kinds(self.extra)} {kinds(cx:me():shared("a"), cx:me():shared("b"))}`
end
function It:on_turn(cx)
    self.known.at, self.known.path[1], self.extra = { 1, 2, 3 }, { 1, 2, 3 }, { 1, 2, 3 }
    cx:share("a", { 1, 2, 3 })
    cx:share("b", vector.one)
end
return It"#;

fn sorter() -> Draft {
    draft().file("sorter.lua", SORTER)
}

fn kinds(game: &mut Game, nut: &str) -> Value {
    game.steps(1);
    game.get(nut, "kinds")
}

#[test]
fn lists_and_vectors_keep_their_types_through_files_prefabs_saves_and_dumps() {
    let keys = json!({
        "bag": {"a": [1, 2, 3], "b": {"$vec3": [1, 2, 3]}, "deep": [[1, 2, 3]]},
        "known": {"at": [1, 2, 3], "path": [[1, 2, 3], [4, 5, 6]]},
    });
    let nut = scripted("It", "sorter.lua", keys);
    for placed in [nut.clone(), json!({"prefab": "it.nut"})] {
        let mut game = sorter().file("it.nut", &nut).start([placed]);
        assert_eq!(kinds(&mut game, "It"), "LVL VVV  ");
        let it = game.id("It");
        game.engine.edit(|world| _ = world.edit(it).send(scurry_lua::Message::new("turn", 0)));
        game.save_and_load();
        assert_eq!(kinds(&mut game, "It"), "LVL LLV L LV");

        let (scene, it) = (game.id("."), game.id("It"));
        for text in [game.world().dump(it).unwrap(), game.world().scene_text(it).unwrap()] {
            let copy = game.world().instantiate_text(&text).unwrap();
            game.engine.edit(|world| _ = world.attach(scene, copy));
        }
        assert_eq!(["It#2", "It#3"].map(|it| kinds(&mut game, it)), ["LVL LLV L LV"; 2]);
    }
}

/// A nut as version 1 of the format has it.
fn old_nut() -> Value {
    scripted(
        "It",
        "sorter.lua",
        json!({
            "bag": {"a": [1, 2, 3], "b": {"$list": [1, 2, 3]}, "deep": {"$table": [[1, [1, 2, 3]]]}},
            "known": {"at": {"$list": [1, 2, 3]}, "path": [[1, 2, 3]]},
            "scriptState": {"extra": [1, 2, 3]},
            "components": {"Shared": {"values": {"a": [1, 2, 3], "b": {"$list": [1, 2, 3]}}}},
        }),
    )
}

#[test]
fn files_and_saved_games_of_version_1_keep_their_meaning() {
    const KINDS: &str = "VLV LV V VL";
    let mut prefab = old_nut();
    prefab["version"] = 1.into();
    let clock = json!({"elapsed": 0, "frame": 1, "steps": 1, "unstepped": 0, "timeScale": 1, "paused": false});
    let scene = json!({"type": "Nut", "name": "Scene", "children": [old_nut()]});
    let save =
        json!({"version": 1, "$game": clock, "type": "Nut", "name": "Root", "children": [scene]});
    let newer = json!({"prefab": "old.nut", "name": "Newer", "bag": {"a": [1, 2, 3]}});
    let mut game = (sorter().file("old.nut", prefab).file("saves/old.nut", save))
        .start([json!({"prefab": "old.nut"}), newer]);
    assert_eq!([kinds(&mut game, "It"), kinds(&mut game, "Newer")], [KINDS, "L LV V VL"]);

    let pack = game.folder.path().join("all.pack");
    let app = || App::new().plugin(LuaPlugin::default());
    app().project(game.folder.path()).open().unwrap().pack(&pack, |_, _, _| {}).unwrap();
    let mut packed = app().project(&pack).build().unwrap();
    packed.step().unwrap();
    let it = packed.world().find("/Scene/It").unwrap().id();
    assert_eq!(packed.world().property(it, "kinds").unwrap(), KINDS);

    game.engine.edit(|world| world.load_game("old")).unwrap();
    assert_eq!(kinds(&mut game, "It"), KINDS);
    game.save_and_load();
    assert_eq!(kinds(&mut game, "It"), KINDS);
}

#[test]
fn an_outermost_list_of_version_1_is_what_its_default_is() {
    let old = json!({"version": 1, "dice": [1, 2, 3], "home": [1, 2, 3]});
    let script = "return { dice = {}, home = vector.zero,
        ready = function(self) assert(self.dice[3] == 3 and self.home.z == 3) end }";
    let draft = draft().file("it.lua", script).file("old.nut", scripted("It", "it.lua", old));
    draft.start([json!({"prefab": "old.nut"})]);
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Plan {
    at: Vec3,
    route: Vec<Vec3>,
    rounds: Vec<Vec<f32>>,
    lines: Vec<String>,
    title: String,
    any: scurry_lua::Value,
}

impl Nut for Plan {
    type Base = WorldNut;
}

#[test]
fn a_script_hands_on_lists_and_vectors_as_they_are() {
    let story = r#"
        local bag = { a = { 1, 2, 3 }, b = vec3(1, 2, 3), deep = { { 1, 2, 3 } } }
        cx:spawn({ name = "A", script = "sorter.lua", bag = bag }, cx:me())
        cx:spawn({ name = "B", prefab = "pair.nut", bag = bag, overrides = { C = { bag = bag, scale = bag.b } } }, cx:me())
        cx:spawn({ name = "D", prefab = "pair.nut" }, cx:me()):set("bag", bag)
        wait(2)
        assert(cx:find("B/C"):scale() == bag.b)"#;
    let inner = scripted("C", "sorter.lua", json!({}));
    let pair = scripted("Pair", "sorter.lua", json!({"children": [inner]}));
    let mut game = sorter().file("pair.nut", pair).story(json!({}), [], story);
    assert_eq!(["It/A", "It/B", "It/B/C", "It/D"].map(|it| kinds(&mut game, it)), ["LVL VV  "; 4]);
}

#[test]
fn a_rust_type_says_which_of_its_values_are_vectors() {
    let story = r#"
        local plan = { at = vec3(1, 2, 3), route = { vec3(1, 2, 3) }, rounds = { { 1, 2, 3 } }, any = { vector.one, { 1, 2, 3 } } }
        local function check(get)
            assert(get("at") == plan.at and get("route")[1] == plan.at and get("rounds")[1][3] == 3)
            assert(get("any")[1] == vector.one and get("any")[2][3] == 3)
        end
        for name, value in plan do cx:set(name, value) end
        cx:find("../Relay"):send("plan", plan)
        check(function(name) return cx:get(name) end)
        wait()
        check(function(name) return cx:me():get(name) end)
        check(function(name) return self._told[name] end)"#;
    let relay =
        "return { on_plan = function(_, cx, plan) cx:find('../It'):send('tell', plan) end }";
    (draft_with(LuaPlugin::default().message::<Plan>("plan")).file("relay.lua", relay))
        .with(|app| app.register::<Plan>("Plan"))
        .story(json!({"type": "Plan"}), [scripted("Relay", "relay.lua", json!({}))], story);
}

#[test]
fn a_text_is_a_path_only_where_a_file_is_meant() {
    let story = r#"
        local talker = cx:find("../Talker")
        for _, text in { "A: hello", "/help", "Q: see map.png", "../..", "C:\\a.nut" } do
            cx:spawn({ prefab = "talker.nut", name = text, say = text, bag = { text } }, cx:me())
            cx:spawn({ type = "Plan", title = text, lines = { text } }, cx:me())
            cx:spawn({ prefab = "plan.nut", title = text, lines = { text } }, cx:me())
            cx:set("title", text)
            cx:me():set("lines", { text })
            talker:set("say", text)
            wait()
            local made = cx:me():children()
            assert(made[#made - 2]:name() == text)
            for _, nut in { made[#made - 1], made[#made], cx:me() } do
                assert(nut:get("title") == text and nut:get("lines")[1] == text)
            end
        end"#;
    let talker = scripted("Talker", "sorter.lua", json!({}));
    let game = (sorter()
        .file("talker.nut", &talker)
        .file("plan.nut", json!({"type": "Plan", "name": ""})))
    .with(|app| app.register::<Plan>("Plan"))
    .story(json!({"type": "Plan"}), [talker], story);
    assert_eq!([game.get("It/%2Fhelp", "say"), game.get("Talker", "say")], ["/help", "C:\\a.nut"]);
}
