//! Every Rust and Lua sample in the manual is compiled or run.
//!
//! Rust samples are doctests, through `src/manual.rs`. The tests here check that none escapes,
//! follow the tutorial, and play the Lua samples. `recipes.rs` plays those of the recipes.

use crate::project::*;
use std::fs;

const TUTORIAL: &str = "docs/tutorial.md";

/// What may follow an opening fence. Any other tag, such as `ignore` or `rs`, could hide a sample.
const FENCE_TAGS: [&str; 9] =
    ["rust", "rust no_run", "lua", "diff", "json", "sh", "text", "toml", "wgsl"];

/// The manual's pages, as paths from the checkout.
fn pages() -> Vec<String> {
    let (mut pages, mut paths) = (Vec::new(), vec!["README.md".to_owned(), "docs".into()]);
    while let Some(path) = paths.pop() {
        if checkout().join(&path).is_dir() {
            paths.extend(names(checkout().join(&path)).iter().map(|name| format!("{path}/{name}")));
        } else if path.ends_with(".md") {
            pages.push(path);
        }
    }
    pages
}

/// The tag and the code of each fenced block in a page.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = read(checkout().join(page));
    assert!(!text.contains("~~~"), "{page}: fence code with backticks");
    let blocks = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks.map(|(tag, code)| (tag.into(), code.into())).collect()
}

#[test]
fn every_page_but_the_tutorial_is_among_the_doctests() {
    let listing = read(checkout().join("cli/src/manual.rs"));
    let code = listing.lines().filter(|line| !line.trim_start().starts_with("//"));
    let listed = Vec::from_iter(code.filter_map(|line| line.split('"').nth(1)));
    for page in pages().iter().filter(|page| *page != TUTORIAL) {
        assert!(listed.contains(&page.as_str()), "add {page} to cli/src/manual.rs");
    }
}

#[test]
fn no_sample_is_exempt_or_needs_what_its_reader_lacks() {
    for page in pages() {
        for (tag, code) in blocks(&page) {
            assert!(FENCE_TAGS.contains(&tag.as_str()), "{page}: no test knows the tag {tag:?}");
            assert!(tag != "diff" || page == TUTORIAL, "{page}: no test applies this diff");
            if tag.starts_with("rust") {
                let is_hidden = |line: &str| line.split_whitespace().next() == Some("#");
                assert!(!code.lines().any(is_hidden), "{page}: a code host shows `# ` lines");
                // Doctests can reach these two crates, but they are not public API.
                for internal in ["scurry_assets", "scurry_cli"] {
                    assert!(!code.contains(internal), "{page}: {internal} is internal");
                }
            }
        }
    }
}

/// The tutorial's samples are parts of `examples/first_game`, which the workspace builds and tests.
#[test]
fn following_the_tutorial_gives_the_first_game() {
    let project = Project::new();
    project.tool("new coins").says(0, &[]);
    let tutorial = read(checkout().join(TUTORIAL));
    let example = checkout().join("examples/first_game");
    let parts = Vec::from_iter(tutorial.split("```"));
    for step in parts.chunks_exact(2) {
        let (language, block) = step[1].split_once('\n').unwrap();
        if language == "sh" {
            continue;
        }
        let name = step[0].rsplit('`').nth(1).unwrap();
        let file = project.path("coins").join(name);
        let side = |other| {
            let lines = block.lines().filter(|line| !line.starts_with(other));
            String::from_iter(lines.map(|line| format!("{}\n", &line[1..])))
        };
        let text = match language {
            "diff" => read(file.clone()).replacen(&side('+'), &side('-'), 1),
            _ => block.into(),
        };
        if language.starts_with("rust") {
            assert_eq!(block, read(example.join(name)), "nothing compiles this sample");
        }
        fs::write(file, text).unwrap();
    }
    // Every new game has an id of its own.
    let options = project.path("coins/options.json");
    let id = project.json("coins/options.json")["Game Id"].to_string();
    assert!(id.starts_with("\"coins-") && !read(example.join("options.json")).contains(&id));
    fs::write(&options, read(options.clone()).replace(&id, "\"coins-5d2f81c07ab4\"")).unwrap();
    for folder in ["src", "Resources"] {
        let files = names(project.path("coins").join(folder));
        assert_eq!(files, names(example.join(folder)));
        for file in
            files.iter().map(|name| format!("{folder}/{name}")).chain(["options.json".into()])
        {
            assert_eq!(
                read(project.path("coins").join(&file)),
                read(example.join(&file)),
                "{file}"
            );
        }
    }
}

#[cfg(feature = "lua")]
pub mod lua {
    use super::*;
    use scurry::InputEvent;
    use scurry::prelude::*;
    use serde_json::{Value, json};
    use std::panic::{RefUnwindSafe, catch_unwind};

    type Test = fn(&Project);

    pub const RECIPES: &str = "docs/recipes.md";

    /// Each Lua sample is a whole script, known by the table that it returns. Its test must reach
    /// every call, since Lua finds a missing function only when it is called.
    const TESTS: [(&str, Test); 12] = [
        ("Cannon", cannon),
        ("Cheats", cheats),
        ("Crate", finishing_crate),
        ("Game", game),
        ("Gate", gate),
        ("Guard", guard),
        ("Leaper", leaper),
        ("Menu", menu),
        ("Puff", puff),
        ("Rise", rise),
        ("Stairs", stairs),
        ("Turret", turret),
    ];

    #[test]
    fn every_sample_does_what_its_page_says() {
        let mut played = Vec::new();
        for page in pages().into_iter().filter(|page| page != RECIPES) {
            for (_, code) in blocks(&page).into_iter().filter(|(tag, _)| tag == "lua") {
                let test =
                    TESTS.iter().find(|(name, _)| code.ends_with(&format!("return {name}\n")));
                let (name, test) = test.unwrap_or_else(|| panic!("{page}: no test plays\n{code}"));
                let project = Project::new();
                project.write("sample.lua", &code);
                test(&project);
                assert_every_name_is_reached(&project, "sample.lua", test);
                played.push(*name);
            }
        }
        played.sort_unstable();
        assert_eq!(played, TESTS.map(|(name, _)| name));
    }

    /// The test must fail when any method or hook that the script uses is renamed.
    pub fn assert_every_name_is_reached(
        project: &Project,
        script: &str,
        test: impl Fn(&Project) + RefUnwindSafe,
    ) {
        let code = read(project.path("game").join(script));
        for at in method_name_ends(&code) {
            let (before, after) = code.split_at(at);
            project.write(script, format!("{before}_renamed{after}"));
            let has_failed = catch_unwind(|| test(project)).is_err();
            assert!(has_failed, "no test reaches the last name in\n{before}");
        }
        project.write(script, code);
    }

    /// The offset of the bracket in each `:name(`.
    fn method_name_ends(code: &str) -> impl Iterator<Item = usize> {
        let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let brackets = code.match_indices('(').map(|(at, _)| at);
        brackets.filter(move |&at| code[..at].trim_end_matches(is_in_name).ends_with(':'))
    }

    /// Starts a game with `nut` at `/Garden/Sample`, and the sample as its script.
    fn start(project: &Project, mut nut: Value) -> Engine {
        (nut["name"], nut["script"]) = (json!("Sample"), json!("./sample.lua"));
        let scene = json!({"type": "Nut", "name": "Garden", "children": [nut]});
        project.write("Resources/main.nut", scene.to_string());
        let app = scurry_cli::add_plugins(App::new()).project(project.path("game"));
        app.strict().build().unwrap()
    }

    /// Plays that game's first second.
    fn play(project: &Project, nut: Value) -> Engine {
        let mut engine = start(project, nut);
        (0..60).for_each(|_| engine.step().unwrap());
        engine
    }

    pub fn property(world: &World, path: &str, name: &str) -> Value {
        world.property(world.find(path).unwrap().id(), name).unwrap()
    }

    fn rise(project: &Project) {
        let engine = play(project, json!({"type": "WorldNut", "speed": 2}));
        let position = engine.world().find("/Garden/Sample").unwrap().position();
        assert!(position.abs_diff_eq(vec3(0.0, 2.0, 0.0), 1e-3), "{position}");
    }

    fn puff(project: &Project) {
        let mut engine = play(project, json!({"type": "WorldNut", "age": -0.5}));
        let opacity = property(engine.world(), "/Garden/Sample", "opacity").as_f64().unwrap();
        assert!((opacity - 0.5).abs() < 0.02, "{opacity}");
        (0..40).for_each(|_| engine.step().unwrap());
        assert!(engine.world().find("/Garden/Sample").is_none());
    }

    fn gate(project: &Project) {
        let mut engine = start(project, json!({"type": "WorldNut"}));
        (0..27).for_each(|_| engine.step().unwrap());
        assert_eq!(property(engine.world(), "/Garden/Sample", "opacity"), 0.5);
        (0..20).for_each(|_| engine.step().unwrap());
        assert!(engine.world().find("/Garden/Sample").is_none());
    }

    fn cheats(project: &Project) {
        let mut engine = play(project, json!({"type": "Nut"}));
        for key in [Key::Down, Key::Enter, Key::Down, Key::Right, Key::Up, Key::Up, Key::Enter] {
            assert!(!engine.is_quitting());
            [InputEvent::Press(key), InputEvent::Release(key)]
                .into_iter()
                .for_each(|it| engine.input(it));
            (0..3).for_each(|_| engine.step().unwrap());
        }
        let [god, speed] =
            ["god", "speed"].map(|it| property(engine.world(), "/Garden/Sample", it));
        assert!(engine.is_quitting() && god == true && speed.as_f64() > Some(5.0));
    }

    fn guard(project: &Project) {
        let mut engine = start(project, json!({"type": "WorldNut"}));
        engine.edit(|world| {
            let floor = scurry::PhysicsNut::fixed(scurry::Shape::Box {
                half_extents: vec3(9.0, 0.01, 9.0),
            });
            let level = world.spawn(scurry_navigation::NavigationNut::default()).id();
            world.spawn_under(level, floor);
        });
        let step =
            |_| engine.step().map(|()| engine.world().find("/Garden/Sample").unwrap().position().x);
        let places: Vec<f32> = (0..260).map(step).collect::<Result<_, _>>().unwrap();
        assert!(places[..130].iter().any(|&x| x > 3.7) && places[130..].iter().any(|&x| x < -3.7));
    }

    fn leaper(project: &Project) {
        let model = fs::read(checkout().join("examples/acorns/models/squirrel.glb")).unwrap();
        project.write("squirrel.glb", model);
        let engine = play(project, json!({"prefab": "squirrel.glb"}));
        let model = engine.world().find("/Garden/Sample").unwrap().animated().unwrap();
        assert_eq!(model.playing().unwrap().name, "Run");
        assert_eq!(property(engine.world(), "/Garden/Sample", "landings").as_f64(), Some(1.0));
    }

    fn finishing_crate(project: &Project) {
        let dust =
            json!({"type": "ParticlesNut", "name": "Dust", "oneShot": true, "duration": 0.2});
        let engine = play(project, json!({"type": "WorldNut", "children": [dust]}));
        assert!(engine.world().find("/Garden/Sample").is_none());
    }

    fn turret(project: &Project) {
        let mut engine = play(project, json!({"type": "WorldNut", "heat": 1u64 << 62}));
        engine.edit(|world| world.save_game("a").and_then(|()| world.load_game("a"))).unwrap();
        engine.step().unwrap();
        assert_eq!(property(engine.world(), "/Garden/Sample", "heat").as_f64(), Some(2.0));
    }

    fn cannon(project: &Project) {
        let shot = json!({
            "type": "PhysicsNut", "name": "Shot", "script": "./shot.lua",
            "collisionShape": "./Resources/ball.shape",
        });
        project.write("shot.nut", shot.to_string());
        project.write("shot.lua", "return { owner = NO_NUT }");
        let engine = play(project, json!({"type": "WorldNut"}));
        let world = engine.world();
        let (cannon, shot) = (world.find("/Garden/Sample").unwrap(), world.find("/Shot").unwrap());
        assert!((shot.position().z - 20.0).abs() < 1.0, "{}", shot.position());
        assert_eq!(property(world, "/Shot", "owner"), json!(cannon.id()));
        assert_eq!(property(world, "/Garden/Sample", "last_shot"), json!(shot.id()));
    }

    fn stairs(project: &Project) {
        project.write("cellar.nut", json!({"type": "Nut", "name": "Cellar"}).to_string());
        let engine = play(project, json!({"type": "Nut"}));
        assert!(engine.world().find("/Cellar").is_some());
        assert!(engine.world().find("/Garden").is_none());
    }

    fn game(project: &Project) {
        let mut engine = play(project, json!({"type": "Nut", "level": 2}));
        let mut tap = |key| {
            for event in [InputEvent::Press(key), InputEvent::Release(key)] {
                engine.input(event);
                engine.step().unwrap();
            }
            (property(engine.world(), "/Garden/Sample", "notice"), engine.world().time().frame())
        };
        assert_eq!(tap(Key::F5), ("save: quick".into(), 62));
        assert_eq!(tap(Key::C).1, 64);
        assert_eq!(tap(Key::R).1, 64);
        assert_eq!(tap(Key::F9), ("load: quick".into(), 62));
        assert_eq!(engine.world().profile::<f64>("retries"), Some(1.0));
        assert_eq!(engine.world().save_infos().unwrap()[0].label, "Level 2");
    }

    fn menu(project: &Project) {
        let widgets =
            json!([{"type": "LabelNut", "name": "Score"}, {"type": "ButtonNut", "name": "Quit"}]);
        let panel = json!({"type": "PanelNut", "menu": true, "found": 3, "children": widgets});
        let mut engine = play(project, panel);
        assert_eq!(property(engine.world(), "/Garden/Sample/Score", "text"), "Acorns: 3");
        assert!(!engine.is_quitting());
        for event in [InputEvent::Press(Key::Enter), InputEvent::Release(Key::Enter)] {
            engine.input(event);
            engine.step().unwrap();
        }
        assert!(engine.is_quitting());
    }
}
