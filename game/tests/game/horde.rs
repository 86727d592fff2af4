//! Burrs: how they find their way, strike, and fall.

use crate::arena::*;
use crate::project::*;
use serde_json::json;

const BURR: &str = "Scene/Level/Burr";

#[test]
fn a_burr_runs_around_a_wall_and_stings_the_hero() {
    let project = arena([block([0.0, 2.0, 4.0], [3.0, 2.0, 0.5]), burr([0.0, 0.0, 7.0])]);
    let rounding = project.after(75);
    assert!(vector(&rounding, BURR, "position")[0].abs() > 2.5);
    assert!(property(&rounding, "Level/Burr/Model", "components").to_string().contains("\"Run\""));
    assert_eq!(property(&rounding, "Hud/Health", "value"), 1.0);
    assert!(property(&project.after(240), "Hud/Health", "value").as_f64() < Some(1.0));
}

#[test]
fn many_blows_at_once_are_one_sting() {
    let project = arena([[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]].map(burr));
    assert_eq!(project.after(60)["extensions"]["Round"]["health"], 4);
}

#[test]
fn a_blast_throws_a_burr_up_as_a_ragdoll_which_vanishes_in_a_puff() {
    let project = arena([burr([1.0, 0.0, 11.0])]);
    project.script([mouse(1, 0.0, 40.0), tap(5, "MouseLeft")]);
    assert_eq!(count(&project.after(10), "JointNut"), 0);
    let flying = project.after(55);
    assert_eq!(count(&flying, "JointNut"), 5);
    assert!(vector(&flying, &format!("{BURR}/Model/Body"), "position")[1] > 1.5);
    assert_eq!(property(&flying, "Hud/Score", "text"), "Burrs: 1");
    let gone = project.after(190);
    assert!(count(&gone, "Burr") == 0 && find(&gone, "Puff").is_some());
}

#[test]
fn a_throw_hits_the_burr_under_the_crosshair_and_not_the_ground_far_behind_it() {
    let project = arena([burr([1.3, 0.0, 9.0])]);
    project.script([mouse(1, 0.0, -10.0), tap(3, "MouseLeft")]);
    assert_eq!(property(&project.after(30), "Hud/Score", "text"), "Burrs: 1");
}

#[test]
fn a_nest_starts_full_and_replaces_its_fallen() {
    let project = arena([with(nest([0.0, 0.0, 15.0], 12), json!({"wait": 0}))]);
    project.script([mouse(1, 0.0, 20.0), tap(5, "MouseLeft")]);
    assert_eq!(count(&project.after(1), "Burr"), 12);
    let later = project.after(230);
    assert!(later["extensions"]["Round"]["popped"].as_u64() > Some(0));
    assert_eq!([count(&later, "Burr"), count(&later, "JointNut")], [12, 0]);
}

#[test]
fn a_fight_has_one_hash_at_any_worker_count_and_through_rollbacks() {
    let project = arena([-9.0, 0.0, 9.0].map(|x| nest([x, 0.0, 13.0], 40)));
    project.script([mouse(1, 0.0, 40.0), hold("MouseLeft"), hold_for(60..64, "R")]);
    let hash = |flags: &str| {
        project.report(&format!("--input input.json --frames 80 {flags}"))["world_hash"].clone()
    };
    let serial = hash("--workers 1 --dump dump.nut");
    assert!(count(&project.json("dump.nut"), "JointNut") > 40);
    for flags in ["2 --verify-rollback 2", "3 --set Chunk_Size=4", "8"] {
        assert_eq!(hash(&format!("--workers {flags}")), serial, "with --workers {flags}");
    }
    assert_ne!(hash("--workers 1 --set Seed=1"), serial);
}
