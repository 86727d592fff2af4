//! State machines.

use super::*;

fn machine(file: Value) -> Result<StateMachine, Flaw> {
    serde_json::from_value::<MachineFile>(file).unwrap().try_into()
}

fn library(file: Value) -> Library {
    Library::new(rig(usual_clips()), [], Some(machine(file).unwrap().into()))
}

fn hero() -> Value {
    json!({
        "parameters": {"speed": 0, "grounded": true}, "triggers": "hit", "start": "Stand",
        "states": {"Stand": {"clip": "Ten"}, "Move": {"clip": "Walk"}, "Hurt": {"clip": "Run", "once": true}},
        "transitions": [
            {"to": "Hurt", "when": "hit", "fade": 0},
            {"from": "Hurt", "to": "Stand", "after": 1},
            {"from": "Stand", "to": "Move", "when": "grounded and speed > 0.5"},
            {"from": "Move", "to": "Stand", "when": "not grounded or speed <= 0.5"},
        ],
    })
}

#[test]
fn parameters_triggers_and_time_lead_from_state_to_state() {
    let mut puppet = Puppet::of(library(hero()));
    puppet.after(0.0).assert_x("Hand", 10.0);
    for (name, value, state) in [
        ("speed", 0.5, "Stand"),
        ("speed", 0.6, "Move"),
        ("grounded", 0.0, "Stand"),
        ("hit", 1.0, "Hurt"),
        ("grounded", 1.0, "Hurt"),
        ("grounded", 1.0, "Stand"),
        ("grounded", 1.0, "Move"),
    ] {
        puppet.playback.set_parameter(name, value);
        assert_eq!(puppet.after(0.3).name(), state, "after {name} = {value}");
    }
    puppet.playback.set_parameter("sped", 1.0);
    assert_eq!(puppet.after(0.1).story(), "Hurt. sped?");
    assert_eq!(puppet.play("Hurt").after(0.1).name(), "Hurt");
}

#[test]
fn a_reloaded_machine_keeps_its_state_if_it_still_has_it() {
    let mut puppet = Puppet::of(library(hero()));
    puppet.playback.set_parameter("speed", 1.0);
    puppet.after(0.25);
    let mut file = hero();
    file["states"]["Move"]["clip"] = json!("Run");
    puppet.library = library(file);
    puppet.after(0.0).assert_x("Hand", 1.0);
    puppet.library = library(json!({"states": {"Only": {"clip": "Ten"}}}));
    assert_eq!(puppet.after(0.5).name(), "Only");
}

#[test]
fn each_layer_has_a_machine_of_its_own() {
    let mut file = hero();
    file["layers"] = json!([{
        "name": "Arms", "mask": "Hand", "start": "Free", "states": {"Free": {}, "Wave": {"clip": "Walk"}},
        "transitions": [{"to": "Wave", "when": "speed < 0", "fade": 0}],
    }]);
    let mut puppet = Puppet::of(library(file));
    puppet.after(0.5).assert_x("Hand", 10.0);
    puppet.playback.set_parameter("speed", -1.0);
    puppet.after(0.5).assert_x("Hand", 0.5);
    puppet.assert_x("Tail", 10.0);
}

#[test]
fn a_flaw_is_found_with_its_place() {
    for (pointer, value, place) in [
        ("/start", json!("Stnad"), "start"),
        ("/triggers", json!("speed"), "triggers"),
        ("/states/Move", json!({"blend": "pace", "clips": {"Walk": 1}}), "states Move blend"),
        ("/states/Move", json!({"blend": "speed", "clips": {"Walk": [1, 2]}}), "states Move clips"),
        ("/transitions/1/from", json!(["Hurt", "Dead"]), "transitions 1 from"),
        ("/transitions/1/after", json!(null), "transitions 1 to"),
        ("/transitions/2/when", json!("speed > fast"), "transitions 2 when"),
        ("/transitions/2/when", json!("(grounded or hit) and speed"), "transitions 2 when"),
        ("/transitions/2/when", json!("airborne"), "transitions 2 when"),
    ] {
        let mut file = hero();
        *file.pointer_mut(pointer).unwrap() = value;
        assert_eq!(machine(file).unwrap_err().path.join(" "), place);
    }
}

#[test]
fn a_number_or_a_flag_may_be_in_quotes() {
    let states = json!({"Move": {"blend": "speed", "clips": {"Walk": "1", "Ten": ["3"]}}});
    let file = json!({"parameters": {"speed": "2", "grounded": "true"}, "states": states});
    let mut puppet = Puppet::of(library(file));
    puppet.after(0.0).assert_x("Hand", 5.0);
    assert_eq!(puppet.playback.parameter(&puppet.library, "grounded"), 1.0);
}
