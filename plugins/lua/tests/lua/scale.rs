//! Calls that must cost what they return, counted in the steps of a hook's budget.

use crate::harness::*;

fn frugal() -> Draft {
    draft().with(|app| app.option("Lua.steps", 300_000))
}

#[test]
fn a_query_by_script_costs_what_it_finds() {
    let story = r#"
        for _ = 1, 1000 do
            assert(#cx:all("coin.lua") == 3 and #cx:all("gold/coin.lua") == 1)
            assert(#cx:near("coin.lua", vec3(0, 0, 0), 2) == 2)
        end
        local coins = cx:all("coin.lua")
        assert(coins[1]:name() == "A" and coins[2]:name() == "B" and coins[3]:name() == "C")
        assert(cx:nearest("coin.lua", vec3(5, 0, 0), 6) == coins[3])
        assert(cx:nearest("WorldNut", vec3(99, 0, 0), 6) == nil)
        coins[1]:destroy()
        coins[2]:set("script", "bitcoin.lua")
        coins[3]:set_position(vec3(1, 0, 0))
        wait()
        assert(#cx:all("coin.lua") == 1 and #cx:all("gold/coin.lua") == 0)
        assert(#cx:all("bitcoin.lua") == 1001)
        local around = cx:near("coin.lua", vec3(0, 0, 0), 2)
        assert(#around == 1 and around[1] == coins[3])"#;
    let coins = [
        scripted("A", "coin.lua", json!({})),
        scripted("B", "gold/coin.lua", json!({})),
        scripted("C", "coin.lua", json!({"position": [9, 0, 0]})),
    ];
    let others = vec![scripted("Other", "bitcoin.lua", json!({})); 1000];
    (["coin.lua", "gold/coin.lua", "bitcoin.lua"].iter())
        .fold(frugal(), |draft, path| draft.file(path, "return {}"))
        .story(json!({}), others.into_iter().chain(coins), story);
}

#[test]
fn own_writes_do_not_make_later_ones_dearer() {
    let story = r#"
        for at = 1, 2000 do cx:share(`key {at % 1000}`, at) end
        cx:share("key 1", nil)
        wait()
        assert(cx:me():shared("key 2") == 1002 and cx:me():shared("key 1") == nil)
        cx:set("range", 7)
        for at = 1, 50 do
            cx:set("intensity", at)
            for _ = 1, 50 do cx:share("key", at) end
            assert(cx:get("Intensity") == at and cx:get("range") == 7)
        end"#;
    frugal().story(json!({"type": "LightNut"}), [], story);
}

#[test]
fn asking_whether_a_large_set_is_empty_searches_nothing() {
    let story = r#"
        local set, count = {}, 0
        for at = 1, 10000 do set[at + 0.5] = true end
        setmetatable(set, {}) -- so that `next` cannot watch it
        for _ = 1, 200 do
            if next(set) then count += 1 end
            if next(set) ~= nil and not (next(set) == nil) then count += 1 end
            local is_empty = not next(set)
            while next(set) do count += if is_empty then 0 else 1 break end
            for _ = 1, 5 do assert(next(set) ~= nil) end
        end
        assert(count == 600)
        assert(not next({}) and not next({ [false] = 1 }) and next({ [false] = 1 }) ~= nil)
        assert(next({ [false] = 1, a = 1 }) and next({ a = 1 }, "a") == nil)
        assert((next({ b = 1, a = 1 }) or 1) == "a" and not next({ a = 1 }):find("b"))
        assert(if "a" ~= next({ b = 1, a = 1 }) then false else true)
        refused("table expected", function() return next(nil) == nil end)
        local function next(a, b) return a + b end
        assert(next(1, 2) ~= nil)"#;
    frugal().story(json!({}), [], story);
}

#[test]
fn a_set_that_grows_as_it_is_drained_costs_a_few_steps_for_each_key() {
    let story = r#"
        local open, last, count = {}, "", 0
        for at = 1, 5000 do open[string.format("%05d", at * 7919 % 10007)] = true end
        while next(open) do
            local key = next(open)
            assert(key > last)
            open[key], last, count = nil, key, count + 1
            if #key == 5 then open[key .. "+"] = true end
        end
        assert(count == 10000 and getmetatable(open) == nil)"#;
    frugal().story(json!({}), [], story);
}

/// Changes a table in every way between calls of `next`, and compares that with a sorted loop.
#[test]
fn next_gives_the_least_key_whatever_has_been_done_to_the_table() {
    let story = r#"
        local function any_key()
            local number = math.random(-40, 200)
            return ({ number, number / 4, `{number}`, vec3(number, 0, 0) })[math.random(4)]
        end
        local rare = {
            function(t) rawset(t, -math.random(100), 1) end,
            function(t) table.insert(t, -math.random(100), 1) end,
            function(t) table.move({ 1 }, 1, 1, -math.random(100), t) end,
            function(t) assert(getmetatable(t) == nil) end,
            function(t) assert(getmetatable(table.clone(t)) == nil) end,
            function(t) setmetatable(t, {})[-math.random(100)] = 1 setmetatable(t, nil) end,
            function(t) cx:share("copy", t) end,
            function(t) for _ = 1, 100 do t[any_key()] = 1 end end,
            table.clear,
        }
        for round = 1, 60 do
            local t = {}
            for at = 1, 60 do t[if round % 2 == 0 then any_key() else `{at}`] = 1 end
            for _ = 1, 400 do
                local least, value = next(t)
                for key in t do assert(key == least and value == 1, `{least} is not {key}`) break end
                assert((least == nil) == (next(t) == nil))
                local choice = math.random(100)
                if choice <= 45 and least then t[least] = nil
                elseif choice <= 70 and round % 2 == 0 then t[any_key()] = 1
                elseif choice <= 88 then table.insert(t, 1)
                elseif choice <= 97 then t[any_key()] = nil
                else rare[math.random(#rare)](t) end
            end
            self.kept = t
            wait()
        end
        local frozen = {}
        for at = 1, 40 do frozen[`{at}`] = 1 end
        for _ = 1, 9 do assert(next(frozen) == "1") end
        table.freeze(frozen)
        refused("readonly", function() frozen.new = 1 end)
        self.kept = frozen"#;
    // Only a table with no metatable can be saved.
    draft().story(json!({}), [], story).save();
}
