//! The scene, drawn small. This needs a graphics driver.

use super::*;
use crate::switchboard::SWITCHES;
use scurry::InputEvent;
use scurry::serde_json::json;

#[test]
fn every_pass_draws_and_each_switch_changes_the_picture() {
    let app = App::new().args(["--headless", "--strict"]).option("Window Size", json!([128, 72]));
    let app = app.option("Render Preset", "low").option("Shadows", json!({"resolution": 256}));
    let mut engine = showcase(app.option("Headless Drawing", true)).build().unwrap();
    assert!(engine.world().all_with::<LightNut>().count() > lake::LANTERNS);
    // Time stands still while the picture is still a little out of focus.
    engine.step_by(std::time::Duration::from_millis(100)).unwrap();
    engine.edit(|world| world.set_time_scale(0.0));
    let mut press = |keys: &[Key]| {
        for &key in keys {
            engine.input(InputEvent::Press(key));
            engine.input(InputEvent::Release(key));
        }
        engine.step().unwrap();
        engine.screenshot().unwrap()
    };
    let blurred = press(&[]);
    let mut before = press(&[Key::Digit7]);
    assert!(before != blurred && before == press(&[]));
    // In this order, occlusion goes while there is still a sky for it to dim.
    for (key, pass) in SWITCHES.into_iter().filter(|&(key, _)| key != Key::Digit7) {
        let after = press(&[key]);
        assert!(after != before, "{pass}");
        before = after;
    }
}

#[test]
fn a_flight_and_a_switch_are_the_same_when_they_are_played_again() {
    let app = App::new().args(["--verify-rollback", "3"]).on_error(|_| scurry::Response::Stop);
    let mut engine = showcase(app).build().unwrap();
    let place = |engine: &Engine| engine.world().active_camera().unwrap().position();
    let start = place(&engine);
    for key in [Key::W, Key::Digit6, Key::F, Key::G, Key::D] {
        engine.input(InputEvent::Press(key));
        (0..2).for_each(|_| engine.step().unwrap());
    }
    assert!(place(&engine).distance(start) > 0.5);
}
