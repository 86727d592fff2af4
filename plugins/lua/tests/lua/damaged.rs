//! Seeded damage to the `"$saved"` state of scripts. `busy` shows that sound state comes back.

use crate::damage::damage_json;
use crate::damage_seal::{sealed, unsealed};
use crate::harness::*;
use scurry::Random;

/// Keeps one of each thing that a saved game can hold, and looks at all of them in each frame.
const HOARDER: &str = r#"local KIND = { damage = 3 }
    local It = { bag = {}, gone = 1, seen = 0 }
    function It:ready(cx)
        self.bag = { "rope", { 1, nil, 3 }, table.freeze({ owner = self }) }
        self.set = { [self.bag] = true, [2.5] = "\xC3", [cx:me()] = vec3(1, 2, 3), [true] = 0 / 0 }
        self.kind, self.bytes, self.turn = KIND, buffer.fromstring("\0\255"), cx:rotation()
        self.gone, self._hidden = nil, print
    end
    function It:restored() self._hidden = print end
    function It:update()
        local seen, open = { [self] = true }, { self }
        for _, object in open do
            self.seen = #object + #tostring(object)
            for key, value in object do
                for _, it in { key, value } do
                    if type(it) == "table" and not seen[it] then seen[it] = true table.insert(open, it) end
                end
            end
        end
    end
    return It"#;

fn saved_state(value: &mut Value) -> Option<&mut Value> {
    match value {
        _ if value["scriptState"].get("$saved").is_some() => Some(value),
        Value::Array(items) => items.iter_mut().find_map(saved_state),
        Value::Object(entries) => entries.values_mut().find_map(saved_state),
        _ => None,
    }
}

#[test]
fn a_script_goes_on_from_damaged_state_or_is_stopped_with_an_error() {
    let mut game = draft().with(|app| app.workers(1).option("Lua.machines", 1)).alone(HOARDER);
    game.steps(1);
    game.save();
    let path = game.folder.path().join("saves/slot.nut");
    let sound = unsealed(&path);
    let (mut random, mut stopped) = (Random::new(1), 0);
    for _ in 0..300 {
        let mut file = sound.clone();
        let state = saved_state(&mut file).unwrap();
        (0..=random.below(3)).for_each(|_| damage_json(state, &mut random));
        std::fs::write(&path, sealed(file.to_string())).unwrap();
        if let Err(error) = game.engine.edit(|world| world.load_game("slot")) {
            assert!(error.to_string().contains("slot.nut"), "{error}");
        }
        game.steps(2);
        game.world().hash();
        let errors = game.errors();
        assert!(errors.iter().all(|it| !it.contains("panicked")), "{errors:#?} from {file}");
        stopped += u32::from(game.error_of("It").is_some());
    }
    assert!((10..250).contains(&stopped), "{stopped}");
}
