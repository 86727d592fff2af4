//! What a hook can call.

use crate::harness::*;
use scurry::InputEvent;

fn slab() -> Value {
    let shape = json!({"type": "box", "boxHalfDimensions": [20, 0.5, 20]});
    json!({"type": "PhysicsNut", "name": "Slab", "static": true, "position": [0, -0.5, 0], "collisionShape": shape})
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Guard {
    post: NutId,
    route: Vec<NutId>,
}

impl Nut for Guard {
    type Base = WorldNut;
}

#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(default)]
struct Health {
    points: u32,
}

impl Component for Health {}

#[test]
fn vectors_and_rotations() {
    let story = r#"
        local X, Y, Z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
        assert(vec3(3, 4, 0):length() == 5 and X:cross(Y) == Z and X:dot(Y) == 0)
        assert(vector.zero:normalize_or_zero() == vector.zero and X:with_y(2).y == 2)
        local quarter = quat.from_axis_angle(Y, math.pi / 2)
        near(quarter * Z, X)
        near(quarter * quarter * Z, -Z)
        near(quarter:inverse() * X, Z)
        near(quarter:to_euler_angles(), vec3(0, -math.pi / 2, 0))
        near(quat.IDENTITY:slerp(quarter, 0.5) * Z, (X + Z):normalize_or_zero())
        assert(quat.new(0, 0, 0, 1) == quat.IDENTITY and select(4, quat.IDENTITY:components()) == 1)
        assert(typeof(quarter) == "Quat" and typeof(cx:me()) == "Nut" and typeof(X) == "vector")
        refused("no direction", function() quat.from_axis_angle(vector.zero, 1) end)"#;
    draft().story(json!({}), [], story);
}

#[test]
fn yours_reads_back_at_once_and_theirs_after_the_sync_point() {
    let story = r#"
        local me, other = cx:me(), cx:find("../Other")
        cx:set_position(vec3(1, 2, 3))
        cx:look_at(vec3(9, 2, 3))
        near(cx:forward(), vec3(1, 0, 0))
        other:translate(vec3(0, 1, 0))
        other:translate(vec3(0, 1, 0))
        assert(cx:position() == vec3(1, 2, 3) and me:position() == vector.zero)
        assert(other:position() == vec3(5, 0, 0))
        wait()
        assert(me:position() == vec3(1, 2, 3) and other:position() == vec3(5, 2, 0))
        other:reparent(me)
        wait()
        assert(other:path() == "/Scene/It/Other" and me:children()[1] == other and other:parent() == me)
        near(other:global_position(), vec3(5, 2, 0))
        other:destroy()
        wait()
        assert(not other:exists() and not NO_NUT:exists() and cx:find("Other") == nil)
        refused("is gone", function() other:position() end)
        refused("not a number", function() cx:translate(vec3(0 / 0, 0, 0)) end)
        refused("must be of the type Vec3, and is a number", function() cx:translate(1) end)
        refused("with a colon", function() cx.position() end)"#;
    draft().story(
        json!({}),
        [json!({"type": "WorldNut", "name": "Other", "position": [5, 0, 0]})],
        story,
    );
}

#[test]
fn any_registered_property_by_name() {
    let story = r#"
        local guard = cx:find("../Guard")
        assert(cx:get("lightType") == "spot" and guard:get("Health.points") == 5)
        assert(guard:get("post") == cx:me() and guard:get("route")[2] == guard)
        cx:set("intensity", 4)
        cx:set("diffuseColor", vec3(1, 0.5, 0))
        guard:set("Health.points", 6)
        guard:set("route", { guard })
        assert(cx:get("intensity") == 4 and guard:get("Health.points") == 5)
        wait()
        assert(cx:me():get("diffuseColor") == vec3(1, 0.5, 0) and guard:get("Health.points") == 6)
        assert(#guard:get("route") == 1 and guard:is("WorldNut") and not guard:is("it.lua"))
        assert(cx:all("Guard")[1] == guard and cx:all("it.lua")[1] == cx:me() and #cx:all("t.lua") == 0)
        assert(#cx:near("Guard", vec3(9, 0, 0), 1) == 0 and #cx:near("Guard", vector.zero, 1) == 1)
        refused('("intensity"?)', function() cx:get("intensty") end)
        refused('("Guard"?)', function() cx:all("Gaurd") end)
        refused("belongs to a script", function() cx:me():get("done") end)"#;
    let guard = json!({
        "type": "Guard", "name": "Guard", "post": "../It", "route": ["..", "."],
        "components": {"Health": {"points": 5}},
    });
    let draft = draft().with(|app| app.register::<Guard>("Guard").component::<Health>("Health"));
    draft.file("t.lua", "return {}").story(
        json!({"type": "LightNut", "lightType": "spot"}),
        [guard],
        story,
    );
}

#[test]
fn spawning_from_tables_and_files() {
    let story = r#"
        local guard = cx:spawn({
            type = "Guard", name = "New", post = cx:me(), components = { Health = {} },
            children = { { name = "Pet", script = "pet.lua", owner = cx:me(), tricks = { 1, 2, 3 } } },
        }, cx:me())
        guard:set_position(vec3(1, 0, 0))
        guard:and_then("tell")
        cx:spawn("crate.nut", guard)
        cx:spawn({ prefab = "crate.nut", name = "Big", scale = vec3(2, 2, 2) })
        refused("no id yet", function() cx:send(cx:me(), "tell", guard) end)
        wait()
        refused("only within its hook", function() guard:destroy() end)
        guard = self._told
        assert(guard == cx:find("New") and guard:get("post") == cx:me() and guard:get("Health.points") == 0)
        assert(guard:find("Pet"):shared("summary") == "It 3" and cx:find("/Big"):scale().x == 2)
        near(guard:find("Crate"):global_position(), vec3(1, 0, 0))
        refused("absent.nut", function() cx:spawn("absent.nut") end)
        refused("Gaurd", function() cx:spawn({ type = "Gaurd" }) end)"#;
    let pet = r#"return { owner = NO_NUT, tricks = {},
        ready = function(self, cx) cx:share("summary", `{self.owner:name()} {#self.tricks}`) end }"#;
    (draft().file("pet.lua", pet).file("crate.nut", json!({"type": "WorldNut", "name": "Crate"})))
        .with(|app| app.register::<Guard>("Guard").component::<Health>("Health"))
        .story(json!({}), [], story);
}

#[test]
fn a_level_streams_in_and_replaces_another() {
    let story = r#"
        assert(cx:load_progress("level.nut") == nil)
        cx:instantiate_multithread("./level.nut")
        assert(not cx:is_loaded("level.nut"))
        repeat wait() until cx:is_loaded("level.nut")
        local old = cx:find("../Old")
        cx:replace(old, "level.nut"):and_then("tell")
        repeat wait() until not old:exists()
        wait(2)
        local tiles = cx:find("../Level"):children()
        assert(#tiles == 300 and tiles[300]:shared("ready") and cx:load_progress("level.nut") == nil)

        cx:instantiate_multithread("absent.nut")
        repeat wait() until cx:is_loaded("absent.nut")
        refused("absent.nut", function() cx:spawn("absent.nut") end)"#;
    let tiles = vec![scripted("Tile", "tile.lua", json!({})); 300];
    (draft().file("level.nut", json!({"type": "Nut", "name": "Level", "children": tiles})))
        .file("tile.lua", "return { ready = function(_, cx) cx:share('ready', true) end }")
        .with(|app| app.option("Attach Budget", 100))
        .story(json!({}), [json!({"type": "Nut", "name": "Old"})], story);
}

#[test]
fn bodies_queries_and_collisions() {
    let story = r#"
        local slab, ball = cx:find("../Slab"), cx:find("../Ball")
        local hit = cx:cast_ray(vec3(5, 3, 0), vec3(0, -1, 0), 10)
        assert(hit.nut == slab and math.abs(hit.distance - 3) < 1e-4 and hit.normal.y > 0.99)
        assert(cx:cast_ray(vec3(5, 3, 0), vec3(0, -1, 0), 10, { except = slab }) == nil)
        assert(cx:overlap({ type = "sphere", sphereRadius = 1 }, vec3(0, 3, 0))[1] == ball)
        refused("a filter has", function() cx:cast_ray(vec3(0, 0, 0), vec3(0, 1, 0), 1, { layer = 1 }) end)
        repeat wait() until ball:shared("last")
        assert(ball:shared("last") == "hit Slab")
        ball:add_impulse(vec3(0, 10, 0) * ball:mass())
        wait(10)
        assert(ball:linear_velocity().y > 5 and ball:shared("last") == "left Slab")"#;
    let ball = r#"return {
        collision_start = function(_, cx, hit) cx:share("last", `hit {hit.other:name()}`) end,
        collision_end = function(_, cx, hit) cx:share("last", `left {hit.other_name}`) end,
    }"#;
    let body =
        json!({"type": "PhysicsNut", "position": [0, 2, 0], "collisionShape": {"type": "sphere"}});
    draft().file("ball.lua", ball).story(
        json!({}),
        [slab(), scripted("Ball", "ball.lua", body)],
        story,
    );
}

#[test]
fn a_body_that_gets_its_script_in_play_hears_of_contacts_and_knows_its_last_speed() {
    let story = r#"
        local ball = cx:find("../Ball")
        ball:set("script", "ball.lua")
        repeat wait() until not ball:exists()
        near(self._told, vec3(3, 0, 0))"#;
    let script = r#"return {
        collision_start = function(_, cx) cx:destroy() end,
        destroyed = function(_, cx) cx:find("/Scene/It"):send("tell", cx:linear_velocity()) end,
        ready = function(_, cx) cx:set_linear_velocity(vec3(3, 0, 0)) end,
    }"#;
    let body = |name, x: f32| {
        json!({"type": "PhysicsNut", "name": name, "position": [x, 0, 0], "gravityScale": 0,
            "trigger": x > 0.0, "collisionShape": {"type": "sphere"}})
    };
    draft().file("ball.lua", script).story(
        json!({}),
        [body("Ball", 0.0), body("Gate", 2.0)],
        story,
    );
}

#[test]
fn a_character_walks_and_jumps() {
    let story = r#"
        assert(not cx:jump(5))
        repeat wait() until cx:is_grounded()
        cx:walk(vec3(2, 0, 0))
        wait(30)
        assert(math.abs(cx:position().x - 1) < 0.05 and cx:jump(5))
        wait(10)
        assert(cx:position().y > 1.4 and not cx:me():is_grounded())"#;
    draft().story(json!({"type": "CharacterNut", "position": [0, 1.5, 0]}), [slab()], story);
}

#[test]
fn time_random_numbers_and_options() {
    let story = r#"
        local frame = cx.time:frame()
        cx:set_time_scale(0.5)
        wait(2)
        assert(cx.time:frame() == frame + 2 and math.abs(cx.dt - 1 / 120) < 1e-6)
        local seen = {}
        for _ = 1, 200 do seen[math.random(3)] = true end
        assert(#seen == 3 and not seen[0] and cx.random:fraction() ~= cx.random:fraction())
        assert(cx:option("Target FPS") == 60 and cx:option("Gravity").y < 0 and cx:option("Lua.machines") == 16)
        refused("Gravity", function() cx:option("Gravty") end)
        refused("its own limits", function() cx:set_setting("Lua", "steps", 1e9) end)
        cx:quit()"#;
    assert!(draft().story(json!({}), [], story).engine.is_quitting());
}

#[test]
fn a_script_sets_rendering_options_and_no_others() {
    let story = r#"
        cx:set_option("Render Scale", 0.5) cx:set_option("Fog", { start = 2 }) wait()
        assert(cx:option("Render Scale") == 0.5 and cx:option("Fog").start == 2)
        cx:set_option("Fog", nil) wait()
        assert(cx:option("Fog") == nil)
        refused('("Render Scale"?)', function() cx:set_option("Rendr Scale", 1) end)
        refused("only a rendering option", function() cx:set_option("Save Folder", "other") end)"#;
    let game = draft().story(json!({}), [], story);
    assert_eq!(game.world().option("Render Scale").unwrap(), 0.5);

    for (key, value) in [("Sky", "{ image = '../sky.png' }"), ("Render Passes", "{ '../a.wgsl' }")]
    {
        let mut game = draft().alone(updating(&format!("cx:set_option('{key}', {value})")));
        game.steps(1);
        game.says(&["outside the project"]);
        assert!(game.world().option(key).unwrap().is_null());
    }
}

#[test]
fn keys_and_actions() {
    let body = r#"local input = cx.input
        self.seen = { input:pressed("jump"), input:is_down("W"), input:value("walk"), input:mouse_delta().x }
        if input:pressed("B") then cx:bind("jump", { "J" }) end
        assert(not pcall(input.pressed, input, "jmup"))"#;
    let actions = |app: App| app.action("jump", &["Space"]).action("walk", &["W", "-S"]);
    let mut game = draft().with(actions).alone(updating(body));
    let mut after = |events: &[InputEvent]| {
        events.iter().for_each(|&event| game.engine.input(event));
        game.steps(1);
        game.get("It", "scriptState")["seen"].take()
    };
    let press = InputEvent::Press;
    assert_eq!(after(&[press(Key::Space), press(Key::W)]), json!([true, true, 1, 0]));
    assert_eq!(after(&[press(Key::S), press(Key::B)]), json!([false, true, 0, 0]));
    assert_eq!(after(&[InputEvent::Release(Key::Space)])[0], false);
    assert_eq!(after(&[press(Key::J)])[0], true);
}

#[test]
fn each_state_has_scripts_of_its_own() {
    let body = r#"self.count += 1
        if self.count % 2 == 0 then cx:switch_state(if cx:state() == "play" then "map" else "play") end"#;
    let mut game = (draft().file("map.nut", scripted("Map", "it.lua", json!({"count": 100}))))
        .with(|app| app.option("States", json!({"map": "map.nut"})))
        .alone(updating(body));
    game.steps(3);
    let map = game.world().find("/Map").unwrap().id();
    assert_eq!(game.world().property(map, "count").unwrap(), 101);
    game.steps(2);
    assert_eq!(game.get("It", "count"), 3);
}

#[test]
fn the_manual_names_every_function_of_the_type_definitions() {
    let manual = include_str!("../../../../docs/lua-reference.md");
    let definitions = type_definitions();
    let lines = definitions.lines().filter_map(|line| line.strip_prefix("\tfunction "));
    let names: Vec<&str> = lines.filter_map(|rest| rest.split('(').next()).collect();
    let is_missing =
        |name: &&&str| !name.starts_with("__") && !manual.contains(&format!(":{name}("));
    assert!(names.len() > 100);
    assert_eq!(names.iter().find(is_missing), None);
}

#[test]
fn a_detached_nut_keeps_its_state_and_comes_back_with_no_second_ready() {
    let pet = "return { readies = 0, ticks = 0, ready = function(self) self.readies += 1 end,
        update = function(self, cx) self.ticks += 1 cx:share('ticks', self.ticks) end,
        on_hide = function(_, cx) cx:detach() end }";
    let story = r#"
        local pet = cx:find("../Pet")
        for _, hide in { pet.detach, function(nut) nut:send("hide") end } do
            wait(2)
            local ticks = pet:shared("ticks")
            hide(pet)
            wait(5)
            assert(pet:is_detached() and not pet:exists() and #cx:all("pet.lua") == 0)
            pet:reparent(cx:me())
            wait(2)
            assert(not pet:is_detached() and cx:find("Pet") == pet and pet:shared("ticks") == ticks + 2)
        end"#;
    let pets = [scripted("Pet", "pet.lua", json!({}))];
    let game = draft().file("pet.lua", pet).story(json!({}), pets, story);
    assert_eq!(game.get("It/Pet", "readies"), 1);
}
