//! The types that Squirrel's example and the levels of Scurry 0.1 use.

use crate::arena::{PLAYER, property};
use crate::project::*;
use serde_json::{Value, json};

fn enemy(position: [f32; 3], properties: Value) -> Value {
    with(body("Enemy", "Enemy", position, [0.5, 1.0, 0.5]), properties)
}

#[test]
fn the_player_stands_and_walks_at_four_metres_a_second() {
    let project = Project::new([]);
    for (keys, wanted) in [
        (&[][..], [0.0, 1.0, 0.0]),
        (&["W"], [0.0, 1.0, 4.0]),
        (&["A"], [-4.0, 1.0, 0.0]),
        (&["S", "D"], [2.83, 1.0, -2.83]),
    ] {
        project.script(keys.iter().copied().map(hold));
        assert_near(vector(&project.after(60), PLAYER, "position"), wanted, 0.1);
    }
}

#[test]
fn the_player_jumps_only_from_the_ground() {
    let project = Project::new([]);
    project.script([tap(10, "Space"), tap(30, "Space")]);
    // 15 N s on 2 kg is 7.5 m/s, which peaks 2.87 m up after 46 frames.
    assert_near(vector(&project.after(56), PLAYER, "position"), [0.0, 3.87, 0.0], 0.1);
    assert_near(vector(&project.after(180), PLAYER, "position"), [0.0, 1.0, 0.0], 0.05);
}

#[test]
fn a_player_that_falls_off_starts_over() {
    let project = Project::new([]);
    project.script([hold("W"), json!([{"frame": 660, "release": "W"}])]);
    assert!(vector(&project.after(700), PLAYER, "position")[1] < -5.0);
    assert_near(vector(&project.after(850), PLAYER, "position"), [0.0, 1.0, 0.0], 0.05);
}

#[test]
fn the_mouse_turns_the_player_and_pitches_its_camera_only_while_locked() {
    let project = Project::new([]);
    let ignored = [mouse(1, 99.0, 99.0), tap(20, "E"), mouse(25, 99.0, 99.0)];
    project.script([tap(3, "Q"), mouse(5, 200.0, -9000.0)].into_iter().chain(ignored));
    let tree = project.after(30);
    assert_near(vector(&tree, PLAYER, "eulerAngles"), [0.0, -0.5, 0.0], 1e-3);
    assert_near(vector(&tree, "Scene/Main Player/Eye", "eulerAngles"), [1.5, 0.0, 0.0], 1e-3);
}

#[test]
fn a_pad_walks_turns_and_shoots_as_far_as_it_is_pushed() {
    let project = Project::new([]);
    let push = |axis, value: f32| json!([{"frame": 0, "axis": axis, "value": value}]);
    // Half of the travel beyond the dead zone.
    project.script([push("PadLeftY", 0.575)]);
    assert_near(vector(&project.after(60), PLAYER, "position"), [0.0, 1.0, 2.0], 0.1);
    project.script([push("PadRightX", 1.0), push("PadRightTrigger", 1.0)]);
    let tree = project.after(24);
    assert_near(vector(&tree, PLAYER, "eulerAngles"), [0.0, -1.0, 0.0], 0.01);
    assert_eq!(count(&tree, "Bullet"), 1);
}

#[test]
fn k_makes_the_player_a_ball_and_g_shows_the_stats() {
    let project = Project::new([]);
    project.script([tap(1, "K"), tap(6, "G")]);
    let shape = find(&project.after(5), PLAYER).unwrap()["collisionShape"].clone();
    assert_eq!(shape, json!({"type": "sphere", "sphereRadius": 1.0}));
    let covered = |frames: u64| {
        let flags = "--input input.json --set Window_Size=[320,240] --screenshot shot.png";
        project.run(&format!("{flags} --frames {frames}")).ok();
        project.picture("shot.png").pixels.iter().filter(|pixel| **pixel != SKY).count()
    };
    assert!(covered(5) == 0 && covered(12) > 5000);
}

#[test]
fn a_bullet_leaves_at_a_hundred_metres_a_second_and_does_not_last() {
    let project = Project::new([]);
    project.script([tap(5, "MouseLeft")]);
    let tree = project.after(12);
    assert_near(vector(&tree, "Bullet", "position"), [0.0, 0.95, 10.5], 0.05);
    assert_near(vector(&tree, PLAYER, "position"), [0.0, 1.0, 0.0], 0.01);
    assert_eq!(count(&project.after(200), "Bullet"), 0);
}

#[test]
fn an_enemy_comes_for_the_player_until_a_bullet_bursts_it() {
    let mesh = json!({"type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube"});
    let properties = json!({"speed": 2, "shards": 5, "children": [mesh]});
    let project = Project::new([enemy([0.0, 1.0, 10.0], properties)]);
    project.script([tap(60, "MouseLeft")]);
    assert_near(vector(&project.after(60), "Scene/Enemy", "position"), [0.0, 1.0, 8.0], 0.1);
    let census = |frames| {
        let tree = project.after(frames);
        ["Enemy", "Bullet", "Shard"].map(|kind| count(&tree, kind))
    };
    assert_eq!([61, 70, 170].map(census), [[1, 1, 0], [0, 0, 5], [0, 0, 0]]);
}

#[test]
fn the_free_camera_flies_where_it_looks() {
    let project = Project::bare([json!({"type": "FPVCamera", "name": "Eye"})]);
    let quarter_turn = std::f32::consts::FRAC_PI_2 / 0.0025;
    project.script([tap(0, "Q"), mouse(1, quarter_turn, 0.0), json!([{"frame": 2, "press": "W"}])]);
    assert_near(vector(&project.after(62), "Scene/Eye", "position"), [3.0, 0.0, 0.0], 0.01);
}

#[test]
fn the_scripted_airlock_loads_its_level_once_when_the_player_is_near() {
    let project = Project::new([json!({"type": "AirlockSceneLoading", "name": "Loader"})]);
    project.write("Resources/secondLevel.nut", level(10));
    project.script([hold("W")]);
    // The player is 15 m along in frame 230, and a headless load takes 30 frames.
    assert_eq!(count(&project.after(250), "WorldNut"), 0);
    let tree = project.after(400);
    assert!(find(&tree, "Level").is_some());
    assert_eq!(count(&tree, "WorldNut"), 9);
}

#[test]
fn a_door_slides_open_once_its_airlock_has_loaded_a_level() {
    let sliding = json!({"kinematic": true, "airlock": "../Airlock", "openPosition": [0, -2, 9]});
    let door = with(body("Door", "Door", [0.0, 2.0, 9.0], [1.0; 3]), sliding);
    let project = Project::new([airlock("level.nut"), door]);
    project.write("level.nut", level(10));
    project.script([]);
    let height = |frames| vector(&project.after(frames), "Scene/Door", "position")[1].round();
    assert_eq!([25, 100].map(height), [2.0, -2.0]);
}

#[test]
fn a_button_called_music_turns_the_music_off() {
    let button = json!({"type": "ButtonNut", "name": "Music"});
    let menu = json!({"type": "MainMenu", "name": "Menu", "menu": true, "children": [button]});
    let project = Project::bare([menu]);
    project.script([tap(3, "Enter")]);
    let text = |frames| property(&project.after(frames), "Menu/Music", "text").clone();
    assert_eq!([2, 7].map(text), ["Music: on", "Music: off"]);
}

#[test]
fn a_busy_round_has_one_hash_at_any_worker_count() {
    let mesh = json!({"type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube"});
    let crowd = (0..300).map(|at| {
        let place = [(at % 20) as f32 * 1.5 - 15.0, 1.0, (at / 20) as f32 * 1.5 + 6.0];
        enemy(place, json!({"speed": 1 + at % 4, "shards": 6, "children": [mesh]}))
    });
    let nest = json!({"type": "Nest", "name": "Nest", "scene": "egg.nut", "brood": 40});
    let project = Project::new(crowd.chain([nest, airlock("level.nut")]));
    project.write("egg.nut", enemy([0.0, 9.0, 12.0], json!({"speed": 3})));
    project.write("level.nut", level(1000));
    let shots = (1..40).flat_map(|shot| [tap(shot * 3, "MouseLeft"), mouse(shot * 3, 12.0, 0.0)]);
    project.script(shots.chain([tap(0, "Q")]));

    let tree = project.after(120);
    let [enemies, shards, fillers] = ["Enemy", "Shard", "WorldNut"].map(|kind| count(&tree, kind));
    assert!((200..330).contains(&enemies) && shards > 50, "{enemies} and {shards}");
    assert_eq!(fillers, 999);

    let hash = |flags: &str| {
        project.report(&format!("--input input.json --frames 120 {flags}"))["world_hash"].clone()
    };
    let serial = hash("--workers 1");
    for flags in ["2", "3", "8", "3 --set Chunk_Size=4"] {
        assert_eq!(hash(&format!("--workers {flags}")), serial, "with --workers {flags}");
    }
    assert_ne!(hash("--workers 1 --set Seed=1"), serial);
}
