//! Whose saved games a run may see and change.

use crate::project::Project;
use std::fs;

/// It lists the saves as it starts, loads "hoard" if there is one, and saves over that later.
const MISER: &str = r#"
local Miser = { gold = 0, seen = "" }
function Miser:ready(cx)
  self.seen = table.concat(cx:saved_games(), ",")
  print(`sees [{self.seen}]`)
  if string.find(self.seen, "hoard") then cx:load_game("hoard") end
end
function Miser:restored(cx)
  self.gold += 100
  self.wait = 2
  print(`has {self.gold}`)
end
function Miser:update(cx)
  self.wait = (self.wait or 3) - 1
  if self.wait == 0 then cx:save_game("hoard") end
  if self.wait == -2 then self.seen = table.concat(cx:saved_games(), ",") end
end
return Miser
"#;

const PLAY: &str = "--headless --strict --frames 8";

fn miser() -> Project {
    let project = Project::new();
    project.write("miser.lua", MISER);
    project.write("Resources/main.nut", r#"{"type": "Nut", "name": "M", "script": "miser.lua"}"#);
    project
}

#[test]
fn a_replay_sees_the_saves_that_its_recording_saw_and_changes_none() {
    let project = miser();
    project.tool(&format!("run game {PLAY} --record first.rec")).says(0, &["sees []"]);
    project.tool(&format!("run game {PLAY} --record second.rec")).says(0, &["has 100"]);
    project.tool(&format!("run game {PLAY}")).says(0, &["has 200"]);
    project.write("Saves/other.nut", "{}");
    let hoard = || fs::read(project.path("game/Saves/hoard.nut")).unwrap();
    let before = hoard();

    let replay = |file| project.tool(&format!("run game --headless --strict --replay {file}"));
    replay("first.rec").says(0, &["sees []"]);
    replay("second.rec").says(0, &["sees [hoard]", "has 100"]);
    project.tool(&format!("run game {PLAY} --scratch-saves")).says(0, &["has 300"]);
    project.tool("run game --tune --frames 8").says(0, &["Recommended"]);
    assert_eq!(hoard(), before);

    fs::remove_dir_all(project.path("game/Saves")).unwrap();
    replay("second.rec").says(0, &["has 100"]);
    assert!(!project.path("game/Saves").exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the user's data folder cannot be moved")]
fn packed_games_whose_folders_share_a_name_keep_their_own_saves_through_updates() {
    let (ours, theirs) = (miser(), miser());
    theirs.tool("pack game --out game.pack").says(0, &["added \"Game Id\""]);
    fs::copy(theirs.path("game.pack"), ours.path("theirs.pack")).unwrap();
    ours.tool("pack game --out ours.pack").says(0, &["added \"Game Id\""]);
    ours.tool(&format!("run ours.pack {PLAY}")).says(0, &["sees []"]);
    ours.tool(&format!("run theirs.pack {PLAY}")).says(0, &["sees []"]);

    ours.edit("options.json", "\"Test\"", "\"Test 1.1\"");
    fs::rename(ours.path("game"), ours.path("moved")).unwrap();
    assert!(!ours.tool("pack moved --out ours.pack").says(0, &[]).stderr.contains("Game Id"));
    ours.tool(&format!("run ours.pack {PLAY}")).says(0, &["has 100"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the user's data folder cannot be moved")]
fn an_update_of_a_game_that_had_no_id_reads_the_saves_under_its_folders_name() {
    let project = miser();
    project.tool(&format!("run game {PLAY} --saves data/game")).says(0, &["sees []"]);
    let former = || fs::read(project.path("data/game/hoard.nut")).unwrap();
    let before = former();
    project.tool("pack game --out game.pack").says(0, &[]);
    project.tool(&format!("run game.pack {PLAY}")).says(0, &["sees [hoard]", "has 100"]);
    project.tool(&format!("run game.pack {PLAY}")).says(0, &["sees [hoard]", "has 200"]);
    assert_eq!(former(), before);
    project.tool(&format!("run game {PLAY}")).says(0, &["sees []"]);
}

#[test]
fn a_flag_wins_over_the_players_choice_in_its_run_and_in_the_replay_of_that() {
    let project = Project::new();
    let script = "local It = {}
        function It:update(cx) print(`height {cx:option('Gui.height')}`) end
        return It";
    project.write("it.lua", script);
    project.write("Resources/main.nut", r#"{"type": "Nut", "name": "It", "script": "it.lua"}"#);
    fs::create_dir(project.path("game/Saves")).unwrap();
    project.write("Saves/profile.json", r#"{"values": {"$settings": {"Gui.height": 480}}}"#);
    let flags = "--set Gui.height=100 --record set.rec";
    project.tool(&format!("run game {PLAY} {flags}")).says(0, &["height 100"]);
    let replay = project.tool("run game --headless --strict --replay set.rec");
    assert!(!replay.says(0, &["height"]).stderr.contains("height 480"));
    project.tool(&format!("run game {PLAY}")).says(0, &["height 480"]);
}
