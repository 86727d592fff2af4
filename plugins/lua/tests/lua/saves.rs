//! What a saved game does with identity, `_` fields, stopped scripts and patches.

use crate::harness::*;

#[test]
fn tables_come_back_as_the_same_objects_and_numbers_with_the_same_bits() {
    let script = r#"local KINDS = { sword = { damage = 3 } }
        local It = { bag = {}, zero = 1, place = vec3(0, 0, 0), text = "", checked = false }
        local function bits(number) return string.pack("d", number) end
        function It:ready()
            self.bag, self.kind = { "rope" }, KINDS.sword
            self.again, self.bag.owner, self.set = self.bag, self, { [self.bag] = true }
            self.zero, self.place, self.text = -0, vec3(-0, 7.038531e-26, 1), "Caf\xC3"
            self.odd = { 0 / 0, -(0 / 0), -math.huge, -0 }
            self.bits = bits(self.odd[1]) .. bits(self.odd[2]) .. bits(self.odd[3]) .. bits(-0)
            self.name, self.bytes = tostring(self.bag), buffer.fromstring("\0\255")
            for depth = 1, 500 do self.chain = { rest = self.chain, depth = depth } end
        end
        function It:restored()
            assert(self.again == self.bag and self.bag.owner == self and self.set[self.bag])
            assert(self.kind == KINDS.sword and tostring(self.bag) == self.name)
            assert(1 / self.zero < 0 and 1 / self.place.x < 0 and self.place == vec3(0, 7.038531e-26, 1))
            assert(self.text == "Caf\xC3" and buffer.tostring(self.bytes) == "\0\255")
            assert(self.bits == bits(self.odd[1]) .. bits(self.odd[2]) .. bits(self.odd[3]) .. bits(self.odd[4]))
            local link = self.chain
            for depth = 500, 1, -1 do assert(link.depth == depth) link = link.rest end
            self.checked = true
        end
        return It"#;
    let mut game = draft().alone(script);
    game.save_and_load();
    assert_eq!(game.errors(), NONE);
    assert_eq!(game.get("It", "checked"), true);
}

#[test]
fn hidden_fields_that_no_hook_makes_again_give_one_warning() {
    let start = |restored| {
        let script =
            format!("return {{ ready = function(self) self._gun = print end, {restored} }}");
        let nuts = (0..40).map(|at| scripted(&format!("{at}"), "it.lua", json!({})));
        let mut game = draft().file("it.lua", script).start(nuts);
        game.save_and_load();
        game
    };
    start("").says(&["./it.lua: /Scene/0: ", "self._gun is now nil", "`restored`"]);
    assert_eq!(start("restored = function() end").errors(), NONE);
}

/// Saves, and loads that save in a game whose script has been patched.
fn load_patched(game: &Game, script: &str) -> Game {
    game.save();
    let text = std::fs::read_to_string(game.folder.path().join("saves/slot.nut")).unwrap();
    let mut patched = draft().file("saves/slot.nut", text).alone(script);
    patched.load();
    patched
}

#[test]
fn a_stopped_script_runs_again_after_a_load_with_ready_first_if_that_had_failed() {
    let script = |ready, update| {
        format!(
            "return {{ log = '', ready = function(self) {ready} self.log ..= 'ready ' end,
            restored = function(self) self.log ..= 'restored ' end,
            update = function(self) {update} self.log ..= 'update' end }}"
        )
    };
    for (broken, log) in [
        (script("error('bug')", ""), "ready update"),
        (script("", "error('bug')"), "ready restored update"),
        ("return {".into(), "ready update"),
    ] {
        let mut game = draft().alone(broken);
        game.steps(1);
        game.says(&["it.lua"]);
        assert_eq!(load_patched(&game, &script("", "")).get("It", "log"), log);
    }
}

#[test]
fn a_patch_changes_no_saved_field_but_one_that_it_has_retyped() {
    let game = draft().alone(
        "local KIND = { damage = 3 }
        return { gold = 0, bag = { 1 }, keys = 2, ready = function(self) self.kind = KIND end }",
    );
    let patched = load_patched(
        &game,
        "local KIND = { damage = 9 }
        return { gold = 100, bag = { 5 }, keys = { 'door' }, added = { 4 }, _kind = KIND }",
    );
    patched.says(&["/Scene/It", "keys"]);
    let fields = ["gold", "bag", "keys", "added", "scriptState"].map(|it| patched.get("It", it));
    let kept = json!({"kind": {"damage": 3}});
    assert_eq!(fields, [json!(0), json!([1]), json!(["door"]), json!([4]), kept]);
}

#[test]
fn what_play_has_made_of_a_property_from_the_scene_comes_back() {
    let script = "return { gone = 1, changed = 1, bag = {},
        ready = function(self) self.gone, self.changed, self.bag.rope = nil, 'word', nil end }";
    let given = json!({"gone": 4, "changed": 5, "bag": {"rope": 1, "map": 2}});
    let mut game = draft().file("it.lua", script).start([scripted("It", "it.lua", given)]);
    game.save_and_load();
    assert_eq!(game.get("It", "bag"), json!({"map": 2}));
    assert_eq!(game.get("It", "scriptState"), json!({"changed": "word", "gone": {"$nil": true}}));
}

#[test]
fn a_load_in_flight_goes_on_after_a_restore_and_after_a_load() {
    let script = "local It = { spawned = 0 }
        function It:ready(cx) cx:instantiate_multithread('./cellar.nut') end
        function It:update(cx)
            if cx:is_loaded('./cellar.nut') then cx:spawn('./cellar.nut') self.spawned += 1 end
        end
        return It";
    let finish = |game: &mut Game| {
        let has_come = (0..60_000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            game.steps(1);
            game.world().find("/Cellar").is_some()
        });
        assert!(has_come && game.get("It", "spawned") == 1);
    };
    let mut game =
        draft().file("cellar.nut", json!({"type": "Nut", "name": "Cellar"})).alone(script);
    let checkpoint = game.checkpoint();
    game.save();
    finish(&mut game);
    game.restore(&checkpoint);
    assert!(game.world().find("/Cellar").is_none());
    finish(&mut game);
    game.load();
    finish(&mut game);
}

#[test]
fn a_script_lists_and_deletes_saved_games_and_hears_how_each_went() {
    let script = r#"local It = { heard = {}, seen = {}, listed = {} }
        function It:ready(cx) cx:save_game("slot", "Cellar") end
        function It:update(cx)
            for _, result in cx:save_results() do table.insert(self.seen, result.action) end
        end
        function It:on_save_result(cx, result)
            table.insert(self.heard, `{result.action} {result.name} {result.error ~= nil}`)
            if result.action == "save" then
                local info = cx:save_infos()[1]
                self.listed = { info.name, info.label, info.state, info.time > 1e9 }
                cx:delete_game("slot")
            elseif result.action == "delete" then
                assert(#cx:saved_games() == 0)
                cx:load_game("slot")
            end
        end
        return It"#;
    let mut game = draft().alone(script);
    game.steps(20);
    game.says(&["slot"]);
    let heard = json!(["save slot false", "delete slot false", "load slot true"]);
    assert_eq!(game.get("It", "heard"), heard);
    assert_eq!(game.get("It", "seen"), json!(["save", "delete", "load"]));
    assert_eq!(game.get("It", "listed"), json!(["slot", "Cellar", "play", true]));
}

#[test]
fn a_script_hears_why_its_save_failed() {
    let script = "return { cause = '', ready = function(self, cx) self.gun = { print } cx:save_game('a') end,
        on_save_result = function(self, _, result) self.gun, self.cause = nil, result.error end }";
    let mut game = draft().alone(script);
    game.steps(10);
    game.says(&["self.gun[1] is a function"]);
    assert!(game.get("It", "cause").as_str().unwrap().contains("self.gun[1] is a function"));
}

#[test]
fn the_profile_keeps_the_types_of_lua_from_one_state_and_one_run_to_the_next() {
    let writer = r#"
        assert(cx:profile("hero") == nil and cx:profile("hero", { 5 })[1] == 5)
        cx:set_profile("hero", { at = vec3(1, 2, 3), list = { 1, 2, 3 }, [7] = math.huge, name = "Zo\xC3" })
        cx:set_profile("muted", false)
        cx:set_profile("gone", 1)
        cx:set_profile("gone", nil)
        refused("a nut cannot", function() cx:set_profile("friend", { [cx:me()] = 1 }) end)
        refused("is a function", function() cx:set_profile("gun", { print }) end)
        cx:switch_state("map")"#;
    let reader = r#"local hero = cx:profile("hero")
        assert(hero.at == vec3(1, 2, 3) and hero.list[3] == 3 and hero[7] == math.huge and hero.name == "Zo\xC3")
        assert(cx:profile("muted", true) == false and cx:profile("gone", 2) == 2)
        self.count += 1"#;
    let writer = format!(
        "local function refused(words, f) assert(string.find(select(2, pcall(f)), words)) end {writer}"
    );
    let mut game = (draft().file("map.lua", updating(reader)))
        .file("map.nut", scripted("Map", "map.lua", json!({})))
        .with(|app| app.option("States", json!({"map": "map.nut"})))
        .alone(updating(&writer));
    game.steps(2);
    let map = game.world().find("/Map").unwrap().id();
    assert_eq!(game.world().property(map, "count").unwrap(), 1);

    game.world().finish_saves().unwrap();
    let file = std::fs::read_to_string(game.folder.path().join("saves/profile.json")).unwrap();
    let mut next = draft().file("saves/profile.json", file).alone(updating(reader));
    next.steps(1);
    assert_eq!(next.get("It", "count"), 1);
}

#[test]
fn messages_that_wait_over_the_end_of_a_frame_are_saved() {
    #[derive(Serialize, Deserialize)]
    struct Pong {
        hops: u32,
    }
    let script = "local It = { hops = 0 }
        function It:ready(cx) cx:send(cx:me(), 'ping', { 0, at = vec3(1, 2, 3), from = cx:me() }) end
        function It:on_ping(cx, ping, sender)
            assert(ping.at == vec3(1, 2, 3) and ping.from == cx:me() and sender == cx:me())
            ping[1] += 1
            self.hops += 1
            cx:send(cx:me(), 'ping', ping)
            if ping[1] == 1 then cx:send(cx:me(), 'pong', { hops = 0 }) end
        end
        function It:on_pong(cx, pong)
            self.pongs = pong.hops
            cx:send(cx:me(), 'pong', { hops = pong.hops + 1 })
        end
        return It";
    let play = |pause: fn(&mut Game)| {
        let mut game = draft_with(LuaPlugin::default().message::<Pong>("pong")).alone(script);
        game.steps(2);
        pause(&mut game);
        assert!(game.errors().iter().all(|error| error.contains("waits for the next sync point")));
        [game.get("It", "hops"), game.get("It", "scriptState")]
    };
    assert_eq!(play(Game::save_and_load), play(|game| game.steps(1)));
}
