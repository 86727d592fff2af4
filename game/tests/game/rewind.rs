//! The key that rewinds time.

use crate::arena::*;
use crate::project::*;
use serde_json::json;

#[test]
fn rewinding_puts_a_fallen_burr_back_on_its_feet_exactly_as_it_was() {
    let project = arena([burr([1.0, 0.0, 11.0])]);
    // Frame 60 has checkpoint 20, and fifteen steps lead back to that of frame 15.
    project.script([mouse(1, 0.0, 40.0), tap(20, "MouseLeft"), hold_for(60..75, "R")]);
    let hash = |frames: u64| {
        project.report(&format!("--input input.json --frames {frames}"))["world_hash"].clone()
    };
    assert_eq!(count(&project.after(60), "JointNut"), 5);
    assert_eq!(hash(75), hash(15));
}

#[test]
fn rewinding_stops_after_five_seconds() {
    let project = arena([]);
    project.script([hold_for(400..600, "R")]);
    assert_eq!(property(&project.after(590), "Rewind", "frames"), 102);
}

#[test]
fn rewinding_never_leads_into_the_round_before_a_restart() {
    let project = arena([]);
    let restart = taps(310, "Escape Down Down Enter");
    project.script(restart.chain([hold_for(0..60, "W"), hold_for(330..350, "R")]));
    assert_near(vector(&project.after(345), PLAYER, "position"), [0.0, 0.56, 0.0], 0.05);
}

#[test]
fn rewinding_undoes_a_lost_round_but_leaves_a_pause_alone() {
    let project = arena([burr([0.0, 0.0, 2.0])]);
    project.script([tap(10, "Escape"), hold_for(15..20, "R")]);
    assert_eq!(property(&project.after(25), "Pause Menu", "visible"), true);

    project.script([hold_for(700..705, "R")]);
    let [lost, undone] = [700, 705].map(|frames| project.after(frames));
    let shown = [&lost, &undone].map(|tree| property(tree, "Pause Menu", "visible"));
    assert_eq!(shown, [true, false]);
    assert_eq!(undone["extensions"]["Round"]["health"], 1);
}

#[test]
fn the_picture_turns_blue_while_time_runs_backward() {
    let project = arena([]);
    let sky = json!({"top": [1, 0.5, 0], "horizon": [1, 0.5, 0], "bottom": [1, 0.5, 0]});
    project.write("options.json", with(project.json("options.json"), json!({"Sky": sky})));
    project.script([hold_for(20..24, "R")]);
    let is_blue = |frames: u64| {
        let flags = "--input input.json --set Window_Size=[64,36] --screenshot shot.png";
        project.run(&format!("--strict {flags} --frames {frames}")).ok();
        let [red, _, blue] = project.picture("shot.png").at(60, 30);
        blue > red
    };
    assert_eq!([22, 26].map(is_blue), [true, false]);
}
