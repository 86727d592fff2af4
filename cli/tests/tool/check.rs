//! `scurry check`.

use crate::project::Project;

#[test]
fn a_sound_project_has_no_problems() {
    assert_eq!(Project::new().tool("check game").says(0, &[]).stdout, "0 errors, 0 warnings\n");
}

#[test]
fn every_problem_is_listed_once_with_its_file_and_line() {
    let project = Project::new();
    for (file, old, new) in [
        ("options.json", "[64, 48]", "[64]"),
        ("options.json", "60", "\"fast\""),
        ("options.json", "Gravity", "Gravty"),
        ("Resources/main.nut", "\"LightNut\", \"name\"", "\"LigthNut\", \"name\""),
        (
            "Resources/main.nut",
            "\"fov\": 60, \"isActive\": true",
            "\"fov\": [], \"isActive\": 7, \"nera\": 1",
        ),
        ("Resources/main.nut", "./Resources/quad.obj", "./Resources/qaud.obj"),
        (
            "Resources/main.nut",
            "[1, 2, 3]}\n]",
            "[1, 2]}, 7, {\"prefab\": \"Resources/main.nut\"}\n]",
        ),
        ("Resources/ball.nut", "\"Ball\",", "\"Ball\", \"elasticity\": 4,"),
        ("Resources/red.mat", "[1, 0, 0]", "[255, 0, 0]"),
        ("Resources/ball.shape", "sphereRadius", "radius"),
    ] {
        project.edit(file, old, new);
    }
    project.write("unused.mat", "{\"diffuse\": \"red\",\n\"opacity\": []}");
    project.write("unused.nut", "{\"type\": \"Nut\",\n\"name\" \"N\"}");
    project.write("unused.obj", "v 0 0 0\nf 1 2 3");
    project.write("unused.png", "no picture");
    let expected = [
        ("./Resources/ball.nut:3", "\"elasticity\" is 4"),
        ("./Resources/ball.shape:3", "\"sphereRadius\"?"),
        ("./Resources/main.nut:5: Scene/Lamp", "\"LightNut\"?"),
        ("./Resources/main.nut:6: Scene/Eye", "\"fov\""),
        ("./Resources/main.nut:6: Scene/Eye", "\"isActive\""),
        ("./Resources/main.nut:6: Scene/Eye", "\"near\"?"),
        ("./Resources/main.nut:8: Scene/A", "\"quad.obj\"?"),
        ("./Resources/main.nut:10: Scene/B", "\"scale\""),
        ("./Resources/main.nut:10: Scene", "a nut, in braces"),
        ("./Resources/main.nut:10: Scene", "includes itself"),
        ("./Resources/red.mat:2", "255"),
        ("./unused.mat:1", "\"diffuse\""),
        ("./unused.mat:2", "\"opacity\""),
        ("./unused.nut:2", "':'"),
        ("./unused.obj:2", "code 18"),
        ("./unused.png", "code 27"),
        ("options.json:3", "code 14"),
        ("options.json:6", "code 23"),
        ("options.json:7", "\"Gravity\"?"),
        ("18 errors", "1 warning"),
    ];
    let listed = project.tool("check game").says(29, &[]).stdout;
    assert_eq!(listed.lines().count(), expected.len(), "{listed}");
    for (line, (place, cause)) in listed.lines().zip(expected) {
        assert!(line.contains(place) && line.contains(cause), "no {place} and {cause} in {listed}");
    }
}

#[test]
fn what_the_options_name_must_be_there() {
    let project = Project::new();
    project.edit("options.json", "main.nut", "mian.nut");
    project.edit("options.json", "\"Gravity\": [0, -5, 0]", "\"Save Folder\": \"../saves\"");
    project
        .tool("check game")
        .says(26, &["options.json:4", "\"main.nut\"?", "options.json:7", "outside"]);
    project.tool("check nowhere").says(11, &["nowhere"]);
    project.write("options.json", "{");
    project.write("bad.mat", "[");
    project.tool("check game").says(27, &["bad.mat:1", "options.json:1", "2 errors"]);
}

#[test]
fn a_path_in_the_wrong_case_is_only_a_warning() {
    let project = Project::new();
    project.edit("Resources/main.nut", "./Resources/quad.obj", ".\\\\resources\\\\Quad.OBJ");
    project
        .tool("check game")
        .says(0, &["warning: ", "case", "./Resources/quad.obj", "0 errors, 1 warning"]);
}

#[test]
fn thousands_of_mistakes_are_listed_and_only_the_first_get_a_search_for_a_hint() {
    let project = Project::new();
    let nut =
        |at| format!(r#"{{"type": "CharacterNut", "name": "rock{at}", "ground": "../rokc{at}"}},"#);
    let nuts: String = (0..2000).map(nut).collect();
    project.write("crowd.nut", format!(r#"{{"type": "Nut", "name": "S", "children": [{nuts}]}}"#));
    let listed = project.tool("check game").says(29, &["2000 errors", "(\"rock0\"?)"]).stdout;
    assert_eq!(listed.matches('?').count(), 16);
}
