//! Seeded damage to the maps and the routes of a saved game.

use crate::damage::{damage_bytes, damage_json};
use crate::damage_seal::{sealed, unsealed};
use crate::harness::*;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use scurry::Random;

/// Loads a saved game again and again, each time with other damage, and lets its agents walk on.
/// Returns the errors.
fn play_damaged(times: usize, mut damage: impl FnMut(&mut Value)) -> Vec<String> {
    let folder = project([
        level([floor(0.0, 3.0, 3.0), wall(0.0, [-3.0, 1.0])]),
        json!({"type": "NavigationAreaNut", "name": "Mud", "position": [0, 0, 2], "cost": 3}),
        json!({"type": "NavigationLinkNut", "name": "Jump", "position": [-1, 0, -2], "end": [2, 0, 0], "arc": 1}),
        agent("Jumper", [-1.0, 0.0, -2.0], json!({"destination": [2, 0, -2]})),
        agent("Walker", [-2.0, 0.0, 1.0], json!({"destination": [2, 0, 1.5]})),
        agent("Follower", [-2.0, 0.0, 1.5], json!({"target": "../Walker"})),
    ]);
    let mut game = Game::new(app().workers(1), &folder);
    game.run(5);
    game.world().save_game("slot").and_then(|()| game.world().finish_saves()).unwrap();
    let sound = unsealed(&folder.path().join("saves/slot.nut"));
    for _ in 0..times {
        let mut file = sound.clone();
        damage(&mut file);
        write(&folder, "saves/slot.nut", sealed(file.to_string()));
        if let Err(error) = game.engine.edit(|world| world.load_game("slot")) {
            assert!(error.to_string().contains("slot.nut"), "{error}");
        }
        game.run(2);
        game.length([-2.0, 0.0], [2.0, 0.0]);
    }
    let errors = game.errors();
    assert!(errors.iter().all(|it| !it.contains("panicked")), "{errors:#?}");
    errors
}

/// Every value under a key, at any depth.
fn under_key<'a>(value: &'a mut Value, wanted: &str) -> Vec<&'a mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(|it| under_key(it, wanted)).collect(),
        Value::Object(entries) => (entries.iter_mut())
            .flat_map(|(key, it)| if key == wanted { vec![it] } else { under_key(it, wanted) })
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn damaged_maps_are_walked_on_or_baked_anew() {
    let mut random = Random::new(1);
    let errors = play_damaged(100, |file| {
        let text = &mut file["worlds"][0]["features"]["Navigation"]["$base64"];
        let mut bytes = BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap();
        damage_bytes(&mut bytes, &mut random);
        *text = BASE64_STANDARD.encode(bytes).into();
    });
    let is_refusal = |error: &String| error.contains("meshes of the saved game are damaged");
    assert!(errors.iter().any(is_refusal), "{errors:#?}");
}

#[test]
fn agents_walk_on_from_damaged_routes() {
    let mut random = Random::new(2);
    play_damaged(150, |file| {
        let routes = under_key(file, "$route");
        assert_eq!(routes.len(), 3);
        routes.into_iter().for_each(|route| damage_json(route, &mut random));
    });
}
