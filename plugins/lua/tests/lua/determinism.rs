//! Nothing that a script sees depends on an address, or on the nuts that share its machine.

use crate::harness::*;

#[test]
fn what_moves_on_as_it_is_called_cannot_be_kept_at_the_top_of_a_file() {
    for (value, words) in [
        ("coroutine.wrap(function() end)", "coroutine.wrap"),
        ("string.gmatch('a b', '%a')", "string.gmatch"),
        ("{ [('ab'):gmatch('.')] = true }", "string.gmatch"),
        ("setmetatable({}, { __call = coroutine.wrap(print) })", "coroutine.wrap"),
        ("coroutine.create(print)", "a coroutine"),
        ("buffer.create(1)", "a buffer"),
    ] {
        let user = updating("print(kept)");
        draft().alone(format!("local kept = {value} {user}")).says(&[words, "top of ./it.lua"]);
        let module = draft().file("lib.lua", format!("return {value}"));
        module
            .alone(format!("local kept = require('lib') {user}"))
            .says(&[words, "top of ./lib.lua"]);
    }
    let harmless = "local words, each = {}, pairs for word in ('a b'):gmatch('%a') do table.insert(words, word) end";
    let mut game = draft()
        .alone(format!("{harmless} {}", updating("for _ in each(words) do self.count += 1 end")));
    game.steps(1);
    assert_eq!(game.get("It", "count"), 2);
}

#[test]
fn objects_as_keys_come_in_the_order_in_which_they_were_made() {
    let story = r#"
        local makers = { table.pack, buffer.create, function(at) return function() return at end end,
            function() return coroutine.create(print) end }
        local keys, set, wanted = {}, {}, {}
        for at = 1, 40 do keys[at], wanted[at] = makers[at % 4 + 1](at), at end
        for at = 40, 1, -1 do set[keys[at]] = at end
        local each, step = pairs, next
        for way, walk in {
            function(note) for _, at in set do note(at) end end,
            function(note) for _, at in pairs(set) do note(at) end end,
            function(note) for _, at in next, set do note(at) end end,
            function(note) for _, at in each(set) --[[ do ]] do note(at) end end,
            function(note) for _, at in (function() for _ in {} do end do return set end end)() do note(at) end end,
            function(note) for _, at in if `{"do"}}` == [[do]] then {} else set do note(at) end end,
            function(note) for _, at in setmetatable({}, { __iter = function() return next, set end }) do note(at) end end,
            function(note) for _, at in setmetatable(table.clone(set), {}) do note(at) end end,
            function(note) table.foreach(set, function(_, at) note(at) end) end,
            function(note) local key, at = step(set) while key do note(at) key, at = step(set, key) end end,
            function(note) for key, at in set do set[key] = nil note(at) end end,
        } do
            local seen = {}
            walk(function(at) table.insert(seen, at) end)
            assert(table.concat(seen, " ") == table.concat(wanted, " "), `way {way}: {table.concat(seen, " ")}`)
        end
        assert(next(set) == nil)

        local mixed, seen, count = { "c", [keys[1]] = "g", b = "e", [-2] = "a", [-1] = "b", a = "d", [true] = "f" }, "", 0
        for _, letter in mixed do seen ..= letter end
        local key = next(mixed)
        while key do key, count = next(mixed, key), count + 1 end
        assert(seen == "abcdefg" and count == 7, seen)
        refused("a rotation for a key", function() for _ in { [cx:rotation()] = 1 } do end end)
        refused("iterate over a nil", function() for _ in self.absent do end end)"#;
    draft().story(json!({}), [], story);
}

/// Notes the order of keys that come from two modules, from Luau, from itself and from `spawn`.
const CURIOUS: &str = r#"local a, b = require("a"), require("b")
local It = { seen = "" }
function It:update(cx)
    local own = {}
    local set = { [a] = 1, [b] = 2, [a.f] = 3, [b.f] = 4, [math.sin] = 5, [math.cos] = 6, [own] = 7, [self] = 8 }
    for at = 10, 14 do set[cx:spawn({ type = "Nut" })] = at end
    for _, value in set do self.seen ..= value end
    assert(tostring(own) == `{own}` and tostring(own) ~= tostring({}) and a.text == tostring(a))
    self.seen ..= `{own} {a} {print} {string.format("%*", b.f)} {tostring(coroutine.running())} {math.random()}`
end
return It"#;

#[test]
fn orders_and_texts_of_objects_are_the_same_in_every_run_and_at_any_count_of_machines() {
    let hash = |machines: u32| {
        let module = "local it = { f = function() end } it.text = tostring(it) return it";
        let script = |at: u32| if at == 0 { "first.lua" } else { "curious.lua" };
        let mut game =
            (draft().file("curious.lua", CURIOUS).file("a.lua", module).file("b.lua", module))
                .file(
                    "first.lua",
                    "require('b') return { fixed_update = function(_, cx) cx:destroy() end }",
                )
                .with(|app| app.option("Lua.machines", machines))
                .start((0..70).map(|at| scripted("It", script(at), json!({}))));
        game.steps(4);
        assert!(game.get("It#69", "seen").as_str().unwrap().contains("table: 0x"));
        game.world().hash()
    };
    assert_eq!([hash(1), hash(2), hash(16)], [hash(16); 3]);
}

#[test]
fn a_metatable_cannot_become_weak_later() {
    for assignment in ["meta.__mode = 'k'", "meta['__mode'] = 'v'"] {
        let body = format!("local meta = {{}} setmetatable({{}}, meta) {assignment}");
        draft().alone(updating(&body)).says(&["it.lua:2", "weak table"]);
    }
    draft().alone(updating("print(self.__mode == 'k', 'meta.__mode = 1') -- meta.__mode = 1"));
}

/// Fills tables with the same entries in different ways, and walks each in every way.
#[test]
fn the_order_of_a_table_depends_on_its_contents_and_not_on_its_history() {
    let story = r#"
        local walks = {
            function(t, note) for key in t do note(key) end end,
            function(t, note) for key in pairs(t) do note(key) end end,
            function(t, note) local key = next(t) while key ~= nil do note(key) key = next(t, key) end end,
            function(t, note) for key in setmetatable({}, { __iter = function() return pairs(t) end }) do note(key) end end,
            function(t, note) local key = next(t) while key ~= nil do note(key) t[key] = nil key = next(t, key) end end,
            function(t, note) while next(t) ~= nil do note((next(t))) t[next(t)] = nil end end,
        }
        for _, size in { 0, 1, 5, 40 } do
            local keys = { -1.5, 0 }
            for at = 1, size do table.insert(keys, if at <= 3 then at else at * 2.5) end
            for at = 1, size do table.insert(keys, string.format("a key with a long start %02d", at)) end
            for _, key in { false, true, vec3(1, 2, 3), cx:root(), cx:me() } do table.insert(keys, key) end
            for _, walk in walks do
                for _ = 1, 4 do
                    local t, left, seen = table.create(math.random(0, 64)), table.clone(keys), 0
                    for at = 1, math.random(0, 50) do t[`junk {at}`] = 1 end
                    while #left > 0 do t[table.remove(left, math.random(#left))] = 1 end
                    for at = 1, 50 do t[`junk {at}`] = nil end
                    walk(t, function(key)
                        seen += 1
                        assert(key == keys[seen], `{key} is in place {seen} of {size}`)
                    end)
                    assert(seen == #keys)
                end
            end
        end"#;
    draft().story(json!({}), [], story);
}

#[test]
fn a_sorted_loop_sees_what_is_changed_and_removed_ahead_of_it() {
    let story = r#"
        local t, seen = { a = 1, b = 2, c = 3, d = 4 }, ""
        for key, value in t do seen, t.b, t.c = seen .. key .. value, nil, 7 end
        assert(seen == "a1c7d4", seen)

        local large = {}
        for at = 1, 100 do large[at * 10] = true end
        assert(next(large, next(large, next(large, 10))) == 40)
        wait()
        large[45] = true
        assert(next(large, 40) == 45)"#;
    draft().story(json!({}), [], story);
}

#[test]
fn walking_large_and_many_tables_fits_a_small_budget() {
    let story = r#"
        local large, count = {}, 0
        for at = 1, 20000 do large[`{at}`] = true end
        local key = next(large)
        while key do key, count = next(large, key), count + 1 end
        assert(count == 20000)
        wait()
        local small = { a = 1, b = 2 }
        for _ = 1, 50000 do for _ in small do end end"#;
    let frugal = draft().with(|app| app.option("Lua.steps", 1_000_000).option("Lua.memory", 4));
    frugal.story(json!({}), [], story);
}
