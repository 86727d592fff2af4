//! `scurry check`.

use crate::project::{PUPPET, Project};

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

#[test]
fn what_would_silently_do_nothing_is_a_warning_of_check_and_of_a_strict_run() {
    let body = r#""type": "PhysicsNut", "static": true, "collisionShape": {"type": "box"}"#;
    let scaled = |more| {
        format!(
            r#""type": "WorldNut", "scale": [9, 1, 9], "children": [{{"name": "B", {body}{more}}}]"#
        )
    };
    let (unscaled, meant) = (scaled(""), scaled(r#", "scaleShape": false"#));
    // Each mistake, what mends it, and the words of its warning.
    let cases = [
        (r#""type": "LightNut", "lightType": "spot""#, r#""type": "LightNut""#, "no cone"),
        (
            r#""type": "WorldNut", "components": {"LightNut": {"spotlightOuterAngle": 1}}"#,
            r#""type": "LightNut", "lightType": "spot", "spotlightOuterAngle": 1"#,
            "without \"lightType\"",
        ),
        (
            r#""type": "LightNut", "castShadows": true, "children": [{"type": "EnvironmentNut", "name": "E", "renderPasses": ["forward"]}]"#,
            r#""type": "LightNut", "castShadows": true"#,
            "the pass \"shadows\"",
        ),
        (
            r#""type": "CameraNut""#,
            r#""type": "CameraNut", "isActive": true"#,
            "no camera is active",
        ),
        (
            r#""type": "CameraNut", "isActive": true, "near": 5, "far": 2"#,
            r#""type": "CameraNut", "isActive": true, "near": 2, "far": 5"#,
            "sees nothing",
        ),
        (
            r#""type": "WorldNut", "eulerAngles": [0, -45, 0]"#,
            r#""type": "WorldNut", "eulerAngles": [0, -6.3, 0]"#,
            "45 degrees are 0.7854",
        ),
        (
            r#""type": "MeshNut", "material": {"diffuse": [255, 0, 0]}"#,
            r#""type": "MeshNut", "material": {"diffuse": [1, 0, 0]}"#,
            "\"diffuse\" has 255",
        ),
        (&unscaled, &meant, "\"scaleShape\""),
    ];
    let project = Project::new();
    let write = |nut| project.write("Resources/main.nut", format!("\n{{\"name\": \"A\", {nut}}}"));
    let run = "run game --headless --frames 1 --strict";
    for (mistake, mended, words) in cases {
        write(mistake);
        project.tool("check game").says(0, &["main.nut:2: A", words, "0 errors, 1 warning"]);
        project.tool(run).says(0, &["main.nut:2: A", words]);
        write(mended);
        project.tool("check game").says(0, &["0 errors, 0 warnings"]);
        assert_eq!(project.tool(run).stderr, "");
    }
}

#[test]
fn a_state_machine_and_the_names_that_a_model_lacks_are_checked() {
    let project = Project::new();
    project.write("puppet.gltf", PUPPET);
    project.write("a.animator", "{\"states\": {\"Go\": {\"clip\": \"Strde\"}}}");
    project.write("b.animator", "{\"states\": {\"Go\": {}},\n\"start\": \"Goo\"}");
    let scene = r#"{"prefab": "puppet.gltf", "stateMachine": "a.animator",
        "animation": "Slied",
        "children": [{"type": "WorldNut", "name": "Torch", "bone": "Hnad",
        "tween": {"steps": [{"to": {"positon": 1}}]}}]}"#;
    project.write("a.nut", scene);
    let said = project.tool("check game").stdout;
    for (place, meant) in [
        ("a.nut:1", "Stride"),
        ("a.nut:2", "Slide"),
        ("a.nut:3", "Hand"),
        ("a.nut:4", "position"),
        ("b.animator:2", "Go"),
    ] {
        let is_it = |line: &str| line.contains(place) && line.contains(&format!("\"{meant}\""));
        assert!(said.lines().any(is_it), "{place} should suggest {meant} in\n{said}");
    }
}

#[test]
fn a_shader_is_checked_and_one_that_only_direct3d_refuses_gets_a_warning() {
    let project = Project::new();
    let shader = |count: &str| {
        format!(
            "fn effect(pixel: Pixel) -> vec3f {{ var sum = vec3f(); for (var i = 0; i < {count}; i++) {{
            sum += textureSample(picture, linear_sampler, pixel.uv).rgb; }} return sum; }}"
        )
    };
    project.write("smear.wgsl", shader("4"));
    project.tool("check game").says(0, &["0 errors, 0 warnings"]);
    project.write("smear.wgsl", shader("i32(pixel.position.x)"));
    project.tool("check game").says(0, &["smear.wgsl:2", "Direct3D", "0 errors, 1 warning"]);
    project.write("smear.wgsl", shader("taps"));
    project.tool("check game").says(27, &["smear.wgsl:1", "taps"]);
}
