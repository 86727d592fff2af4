//! Messages among scripts, and between them and Rust.

use crate::harness::*;
use scurry_lua::{Message, Shared};

#[derive(Serialize, Deserialize)]
struct Damage {
    amount: u32,
    from: NutId,
}

/// Answers each message in kind.
#[derive(Default, Serialize, Deserialize)]
struct Echo;

impl Nut for Echo {
    type Base = PlainNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<Message>();
        ty.receives::<Damage>();
    }
}

impl Receive<Message> for Echo {
    fn receive(&mut self, cx: &mut Context, message: &Message) {
        cx.send(message.sender, Message::new("tell", message.value.clone()));
    }
}

impl Receive<Damage> for Echo {
    fn receive(&mut self, cx: &mut Context, damage: &Damage) {
        cx.send(damage.from, Damage { amount: damage.amount * 2, from: cx.id() });
    }
}

#[test]
fn values_go_to_rust_and_come_back() {
    let story = r#"
        local echo = cx:find("../Echo")
        echo:send("any", { at = vec3(1, 2, 3), list = { "a", true }, [echo] = quat.IDENTITY })
        wait()
        local told = self._told
        assert(told.at == vec3(1, 2, 3) and told.list[2] == true and told[echo] == quat.IDENTITY)
        refused("value.f is a function", function() echo:send("any", { f = print }) end)
        local loop = {}
        loop[1] = loop
        refused("holds itself", function() echo:send("any", loop) end)

        local victim = cx:find("../Victim")
        cx:send(echo, "damage", { amount = 3, from = victim })
        wait()
        assert(victim:shared("hurt") == "6 by Echo")
        refused("amount", function() echo:send("damage", { from = victim }) end)"#;
    let victim = r#"return {
        on_damage = function(_, cx, hit) cx:share("hurt", `{hit.amount} by {hit.from:name()}`) end,
    }"#;
    let others =
        [json!({"type": "Echo", "name": "Echo"}), scripted("Victim", "victim.lua", json!({}))];
    let game = (draft_with(LuaPlugin::default().message::<Damage>("damage"))
        .file("victim.lua", victim))
    .with(|app| app.register::<Echo>("Echo"))
    .story(json!({}), others, story);
    let shared: &Shared = game.world().nut(game.id("Victim")).unwrap().get().unwrap();
    assert_eq!(shared.values["hurt"].as_text(), Some("6 by Echo"));
}

#[test]
fn the_contested_thing_decides() {
    let coin =
        r#"return { on_take = function(_, cx, _, taker) taker:send("won") cx:destroy() end }"#;
    let taker = r#"return { won = false,
        ready = function(_, cx) cx:find("../Coin"):send("take") end,
        on_won = function(self) self.won = true end }"#;
    let takers = (0..100).map(|at| scripted(&format!("{at}"), "taker.lua", json!({})));
    let nuts = takers.chain([scripted("Coin", "coin.lua", json!({}))]);
    let game = draft().file("coin.lua", coin).file("taker.lua", taker).start(nuts);
    let winners: Vec<u32> =
        (0..100).filter(|at| game.get(&format!("{at}"), "won") == true).collect();
    assert_eq!(winners, [0]);
}

#[test]
fn an_observer_hears_what_has_changed() {
    let script = r#"return { heard = "",
        ready = function(_, cx) cx:observe(cx:find(".."), { "name", "children" }) end,
        observed = function(self, _, nut, changes) self.heard = `{nut:name()} {changes.name} {changes.children}` end }"#;
    let mut game = draft().alone(script);
    let (scene, it) = (game.id("."), game.id("It"));
    game.engine.edit(|world| _ = world.edit(scene).set_name("Stage"));
    assert_eq!(game.world().property(it, "heard").unwrap(), "Stage true nil");
}

#[test]
fn a_message_storm_is_stopped_and_names_its_script() {
    let gossip = r#"return { heard = 0,
        on_rumour = function(self, cx)
            self.heard += 1
            for _, other in cx:all("gossip.lua") do other:send("rumour") end
        end }"#;
    let gossips = ["A", "B", "C"].map(|name| scripted(name, "gossip.lua", json!({})));
    let draft = draft().with(|app| app.option("Max Messages", 5000));
    let mut game = draft.file("gossip.lua", gossip).start(gossips);
    let first = game.id("A");
    game.engine.edit(|world| _ = world.edit(first).send(Message::new("rumour", true)));
    game.steps(2);
    game.says(&["gossip.lua answers", "5000", "\"Max Messages\""]);

    let heard = |game: &Game| ["A", "B", "C"].map(|it| game.get(it, "heard").as_u64().unwrap());
    let after_storm = heard(&game);
    assert!((1000..20_000).contains(&after_storm.iter().sum::<u64>()), "{after_storm:?}");
    game.steps(2);
    assert_eq!(heard(&game), after_storm);
}
