//! The world's hash changes with all that it claims to cover, and with nothing else.

use crate::harness::*;
use std::collections::HashMap;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Bag {
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    right: Option<u8>,
    items: HashMap<String, u8>,
}

impl Component for Bag {}

const SCENE: &str = r#"{"type": "Nut", "name": "S", "children": [
    {"type": "Guard", "name": "A", "components": {"Health": {}, "Bag": {"left": 1, "items": {"a": 1, "b": 2, "c": 3, "d": 4}}}},
    {"type": "MeshNut", "name": "B", "mesh": "builtin:cube", "material": {"diffuse": [1, 0, 0]}},
    {"type": "PhysicsNut", "name": "C", "collisionShape": {"type": "box"}},
    {"type": "WorldNut", "name": "D"}]}"#;

type Change = fn(&mut World, [NutId; 5]) -> NutId;

fn hash_after(workers: usize, scene: &str, change: Change) -> u64 {
    let app = app().component::<Bag>("Bag").define("Guard", "Actor", json!({"lives": 3}));
    let mut game = Game::new(app.workers(workers));
    game.load(scene);
    let ids = ["S", "S/A", "S/B", "S/C", "S/D"].map(|path| game.at(path).id());
    game.edit(|world| change(world, ids));
    game.world().hash()
}

fn set(world: &mut World, nut: NutId, name: &str, value: Value) -> NutId {
    world.set_property(nut, name, value).unwrap();
    nut
}

#[test]
fn each_thing_that_the_hash_covers_changes_it() {
    const LEAST: f32 = 1e-45;
    let changes: [Change; 20] = [
        |_, [s, ..]| s,
        |w, [.., d]| w.edit(d).set_name("E").id(),
        |w, [_, a, .., d]| w.edit(d).reparent(a).id(),
        |w, [s, a, ..]| w.edit(a).reparent(s).id(),
        |w, [.., d]| w.edit(d).set_position(Vec3::X * LEAST).id(),
        |w, [.., d]| w.edit(d).set_rotation(Quat::from_xyzw(LEAST, 0.0, 0.0, 1.0)).id(),
        |w, [.., d]| w.edit(d).set_scale(vec3(1.0, 1.0, 1f32.next_up())).id(),
        |w, [.., d]| w.edit(d).set_keep_running(true).id(),
        |w, [.., d]| w.edit(d).insert(Health::default()).id(),
        |w, [_, a, ..]| w.edit(a).remove::<Health>().id(),
        |w, [_, a, ..]| set(w, a, "Health.armoured", json!(true)),
        |w, [_, a, ..]| {
            w.edit(a).modify_component(|bag: &mut Bag| bag.right = bag.left.take()).id()
        },
        |w, [_, a, ..]| set(w, a, "count", json!(1)),
        |w, [_, a, ..]| set(w, a, "lives", json!(2)),
        |w, [_, _, b, ..]| set(w, b, "mesh", json!("builtin:sphere")),
        |w, [_, _, b, ..]| set(w, b, "material", json!({"diffuse": [0, 1, 0]})),
        |w, [.., c, _]| set(w, c, "collisionShape", json!({"type": "sphere"})),
        |w, [.., c, _]| w.edit(c).set_linear_velocity(Vec3::X).id(),
        |w, [.., c, _]| w.edit(c).set_angular_velocity(Vec3::X).id(),
        // Only its id tells the new nut from the old.
        |w, [s, .., d]| {
            w.edit(d).destroy();
            w.spawn_under(s, WorldNut).set_name("D").id()
        },
    ];
    let mut seen = vec![hash_after(1, &SCENE.replace("WorldNut", "Nut"), changes[0])];
    for (number, change) in changes.into_iter().enumerate() {
        let hashes = WORKERS.map(|workers| hash_after(workers, SCENE, change));
        assert_eq!(hashes, [hashes[0]; 3], "change {number}");
        assert!(!seen.contains(&hashes[0]), "change {number}");
        seen.push(hashes[0]);
    }
}

#[test]
fn what_is_undone_or_skipped_by_serde_leaves_the_hash_alone() {
    let undone: Change = |w, [s, a, .., d]| {
        w.edit(d).set_name("E").set_scale(Vec3::X).insert(health(1)).reparent(a);
        w.edit(d).set_name("D").set_scale(Vec3::ONE).remove::<Health>().reparent(s);
        w.edit(a).send(Poke(1)).id()
    };
    assert_eq!(hash_after(2, SCENE, undone), hash_after(2, SCENE, |_, [s, ..]| s));
}

#[test]
fn state_that_no_live_nut_shows_changes_it() {
    type Act = fn(&mut Actor, &mut Context);
    fn level(cx: &Context) -> scurry::Subtree {
        let children = vec![json!({"type": "Nut", "name": ""}); 20];
        let text = json!({"type": "Nut", "name": "Level", "children": children}).to_string();
        cx.world().instantiate_text(&text).unwrap()
    }
    let acts: [Act; 8] = [
        |_, _| {},
        // A freed slot, whose next nut gets another id.
        |_, cx| cx.spawn(WorldNut).destroy(),
        |_, cx| cx.observe(NutId::ROOT, Changes::NAME),
        |_, cx| cx.observe(NutId::ROOT, Changes::PARENT),
        |_, cx| _ = cx.attach(NutId::ROOT, level(cx)),
        |_, cx| std::mem::forget(cx.spawn_job("wait", Priority::Low, |_| Ok(()))),
        |_, cx| cx.set_time_scale(0.5),
        |_, cx| cx.set_mouse_locked(true),
    ];
    let hashes = acts.map(|act| {
        let [one, other] = [1, 3].map(|workers| {
            let mut game = Game::new(app().workers(workers).option("Attach Budget", 4));
            game.run(act);
            game.world().hash()
        });
        assert_eq!(one, other);
        one
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len(), "{hashes:?}");
}

#[test]
fn a_message_that_waits_changes_it() {
    let mut game = Game::new(app());
    let nut = game.add("A", Actor::default());
    let (before, after) = game.edit(|world| {
        let before = world.hash();
        world.edit(nut).send(Poke(1));
        (before, world.hash())
    });
    assert_ne!(before, after);
}
