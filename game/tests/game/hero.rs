//! The squirrel, its camera and its acorns.

use crate::arena::*;
use crate::project::*;
use std::f32::consts::FRAC_PI_2;

#[test]
fn the_hero_runs_where_the_camera_looks_and_raises_dust() {
    let project = arena([]);
    project.script([mouse(1, FRAC_PI_2 / 0.0025, 0.0), hold_for(5..65, "W")]);
    let [running, stopped] = [60, 70].map(|frames| project.after(frames));
    assert_near(vector(&stopped, PLAYER, "position"), [7.0, 0.56, 0.0], 0.05);
    assert_near(vector(&stopped, "Scene/Camera", "position"), [1.8, 2.8, -1.3], 0.1);
    let dust = [&running, &stopped].map(|tree| property(tree, "Main Player/Dust", "emitting"));
    assert_eq!(dust, [true, false]);
    let plays =
        |tree, state| property(tree, "Main Player/Model", "components").to_string().contains(state);
    assert!(plays(&running, "\"Move\"") && !plays(&running, "\"Leap\""));
}

#[test]
fn the_hero_jumps_only_from_the_ground() {
    let project = arena([]);
    project.script([tap(10, "Space"), tap(20, "Space")]);
    // 8 m/s peaks 1.6 m up after 24 frames.
    assert_near(vector(&project.after(34), PLAYER, "position"), [0.0, 2.16, 0.0], 0.1);
}

#[test]
fn falling_off_the_level_loses_the_round() {
    let project = arena([]);
    project.script([hold("S")]);
    let health = |frames| project.after(frames)["extensions"]["Round"]["health"].clone();
    assert_eq!([200, 300].map(health), [5, 0]);
}

#[test]
fn the_camera_stays_in_front_of_a_wall() {
    let project = arena([block([0.0, 3.0, -3.0], [5.0, 3.0, 1.0])]);
    let depth = vector(&project.after(3), "Scene/Camera", "position")[2];
    assert!((-2.0..-1.0).contains(&depth), "{depth}");
}

#[test]
fn an_acorn_bursts_under_the_crosshair_and_leaves_nothing_behind() {
    let project = arena([block([0.0, 3.0, 16.0], [5.0, 3.0, 1.0])]);
    project.script([tap(5, "MouseLeft")]);
    assert_eq!(count(&project.after(20), "Acorn"), 1);
    let burst = project.after(50);
    assert_near(vector(&burst, "Blast", "position"), [1.3, 0.75, 14.8], 0.4);
    assert_eq!(count(&burst, "Acorn"), 0);
    assert!(find(&project.after(150), "Blast").is_none());
}
