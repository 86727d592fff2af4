//! Each command, on a project with scripts.

use crate::project::Project;

const RISE: &str = r#"local tuning = require("./tuning")
local Rise = { speed = 1 }
function Rise:update(cx)
    cx:translate(vec3(0, self.speed * tuning.boost * cx.dt, 0))
end
return Rise"#;

/// Two nuts have the script, and are alike enough for a pack to keep them as one.
fn project() -> Project {
    let project = Project::new();
    project.write("Resources/rise.lua", RISE);
    project.write("Resources/tuning.lua", "return { boost = 3 }");
    for name in [r#""name": "A","#, r#""name": "B","#] {
        let scripted = format!(r#"{name} "script": "./Resources/rise.lua", "speed": 2,"#);
        project.edit("Resources/main.nut", name, &scripted);
    }
    project
}

#[test]
fn scripts_run_from_a_folder_and_from_its_pack() {
    let project = project();
    project.tool("check game").says(0, &["0 errors, 0 warnings"]);
    project.tool("pack game --out shipped.pack").says(0, &[]);
    assert_eq!(project.play("game"), project.play("shipped.pack"));

    std::fs::remove_dir_all(project.path("game")).unwrap();
    project.tool("run shipped.pack --headless --strict --frames 60 --dump d.nut").says(0, &[]);
    for at in [3, 4] {
        let nut = &project.json("d.nut")["children"][0]["children"][at];
        assert!((nut["position"][1].as_f64().unwrap() - 6.0).abs() < 1e-3, "{nut}");
    }
}

#[test]
fn check_finds_the_mistakes_in_scripts_that_no_scene_names() {
    let project = project();
    project.write("Resources/typo.lua", "local a = 1\nlocal b = = 2");
    project.write("Resources/needy.luau", "\n\nreturn require('./absent')");
    project.write("Resources/helper.lua", "return function() end");
    project.edit("Resources/main.nut", "\"speed\"", "\"sped\"");
    let problems = ["typo.lua:2: ", "needy.luau:3: cannot require", "(\"speed\"?)", "3 errors"];
    project.tool("check game").says(29, &problems);
    project.tool("pack game").says(27, &["needy.luau:3"]);
}

#[test]
fn a_hook_that_fails_ends_a_strict_run() {
    let project = project();
    project.write("Resources/tuning.lua", "return {}");
    let message = "./Resources/rise.lua:4: /Scene/A: attempt to perform arithmetic";
    project.tool("run game --headless --frames 5 --strict").says(39, &[message]);
    project.tool("run game --headless --frames 5").says(0, &[message]);
}

#[test]
fn schema_writes_type_definitions_that_stay_out_of_checks_and_packs() {
    let project = project();
    project.tool("schema game").says(0, &["scurry.d.luau"]);
    let text = std::fs::read_to_string(project.path("game/scurry.d.luau")).unwrap();
    assert!(
        text.contains(
            "\tfunction spawn(self, what: string | { [string]: any }, parent: Nut?): Nut\n"
        )
    );
    assert!(text.contains("\tfunction play_sound(self, sound: string, how: Play?): ()\n"));
    project.tool("check game").says(0, &["0 errors"]);
    project.tool("pack game").says(0, &[]);
    assert!(
        !project.tool("inspect game/game.pack").says(0, &["tuning.lua"]).stdout.contains("d.luau")
    );
}
