//! The game's own levels: the scripted round, the gate, and the way to the golden acorn.

use crate::arena::*;
use crate::project::*;
use serde_json::json;

#[test]
fn the_scripted_round_ends_on_a_picture_of_a_horde_that_has_crossed_the_bridges() {
    let project = Project::own();
    std::fs::copy(format!("{OWN}/round.json"), project.path("input.json")).unwrap();
    let outputs = "--set Window_Size=[160,90] --screenshot shot.png --dump dump.nut";
    project.run(&format!("--strict --input input.json --frames 620 {outputs}")).ok();
    let tree = project.json("dump.nut");
    assert!(count(&tree, "Burr") > 300 && count(&tree, "JointNut") > 10);
    assert!(!project.read("dump.nut").contains("offMesh"), "a burr is stuck off the navmesh");
    assert!(find(&tree, "Blast").is_some());
    assert_eq!(property(&tree, "Pause Menu", "visible"), false);

    let pixels = project.picture("shot.png").pixels;
    let is_violet = |[r, g, b]: &&[u8; 3]| *r > g.saturating_add(20) && *b > r.saturating_add(20);
    let is_sky = |[r, g, b]: &&[u8; 3]| *g > 130 && g > r && b > g;
    assert!(pixels.iter().filter(is_violet).count() > 200, "the horde does not show");
    assert!(pixels[..160 * 10].iter().filter(is_sky).count() > 50, "the sky does not show");
}

#[test]
fn the_gate_holds_until_the_valley_is_there_and_then_swings_open() {
    let project = Project::own();
    project.script([tap(2, "Enter"), hold("W")]);
    let after = |frames: u64| {
        let flags = "--input input.json --set Headless_Load_Frames=180 --dump dump.nut";
        project.run(&format!("--strict {flags} --frames {frames}")).ok();
        project.json("dump.nut")
    };
    let locked = after(240);
    assert!(find(&locked, "Valley").is_none());
    assert_near(vector(&locked, PLAYER, "position"), [0.0, 6.56, 0.0], 0.3);

    let open = after(340);
    assert!(vector(&open, PLAYER, "position")[2] > 3.0);
    assert_near(vector(&open, "Scene/Gate/Left Door", "position"), [-2.3, 2.05, 1.77], 0.3);
    assert_near(vector(&open, "Scene/Gate/Right Door", "position"), [2.3, 2.05, 1.77], 0.3);
}

#[test]
fn wading_the_river_and_reaching_the_golden_acorn_wins() {
    let project = Project::own();
    project.script([tap(2, "Enter"), hold("W"), mouse(230, 30.0, 0.0)]);
    // With no burrs in the way.
    project.write("Resources/burr.nut", json!({"type": "WorldNut", "name": "Burr"}));
    let won = project.after(850);
    assert_eq!(property(&won, "Pause Menu/Title", "text"), "The golden acorn is yours!");
}
