//! The command line of every game. Recording and replaying have a module of their own.

use crate::project::*;
use serde_json::json;

#[test]
fn the_game_finds_its_own_project_from_any_folder() {
    // This folder has a project too, which is not the game's.
    let project = Project::bare([]);
    Running::new(&mut project.command("--headless --strict --frames 1 --dump d.nut")).wait().ok();
    assert!(find(&project.json("d.nut"), "Menu/Main Menu").is_some());
}

#[test]
fn paths_in_files_start_from_the_project_and_those_of_flags_from_the_current_folder() {
    let (project, elsewhere) = (Project::new(red_cube()), Project::bare([]));
    let mut command = elsewhere.command("--headless --strict --frames 1 --dump d.nut --project");
    Running::new(command.arg(project.path(""))).wait().ok();
    assert!(find(&elsewhere.json("d.nut"), "Scene/Cube").is_some());
}

#[test]
fn set_overrides_an_option_and_the_last_one_wins() {
    let project = Project::bare([]);
    project.write("options.json", with(options(), json!({"Worker Count": 5})));
    project.write("other.nut", level(7));
    let report = |flags| project.report(&format!("--frames 1 {flags}"));
    assert_eq!(report("")["workers"], 5);
    assert_eq!(report("--set Worker_Count=2 --workers 3")["workers"], 3);
    assert_eq!(report("--workers 3 --set worker_count=2")["workers"], 2);
    let cores = std::thread::available_parallelism().unwrap().get();
    assert_eq!(report("--workers 0")["workers"], cores);
    assert_eq!(report("--set On_Load_Nut=\"other.nut\"")["nuts"], 7);
    assert_eq!(report("--set On_Load_Nut=other.nut")["nuts"], 7);
}

#[test]
fn a_headless_second_is_target_fps_frames_and_holds_every_fixed_step() {
    let project = Project::bare([body("PhysicsNut", "Stone", [0.0; 3], [0.5; 3])]);
    let fall = |fps: u32| {
        project.run(&format!("--set Target_FPS={fps} --frames {fps} --dump d.nut")).ok();
        vector(&project.json("d.nut"), "Scene/Stone", "position")
    };
    let at_sixty = fall(60);
    assert_near(at_sixty, [0.0, -4.9, 0.0], 0.1);
    assert_eq!([1, 30, 120, 144].map(fall), [at_sixty; 4]);
}

#[test]
fn headless_has_no_limiter_and_needs_a_device_only_for_a_screenshot() {
    let project = Project::bare([]);
    let without_driver = |flags| {
        let mut command = project.command(&format!("--project . --headless {flags}"));
        let nowhere = project.path("no driver");
        let lists = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"];
        Running::new(command.envs(lists.map(|name| (name, &nowhere)))).wait()
    };
    // Paced, this would take an hour.
    without_driver("--set Target_FPS=1 --frames 3600").ok();
    if cfg!(target_os = "linux") {
        without_driver("--frames 1 --screenshot s.png").says(4, &["cannot draw", "driver"]);
        without_driver("--frames 1 --set Headless_Drawing=true").says(0, &["without a picture"]);
    }
}

#[test]
fn scripted_input_goes_by_frame_whatever_its_order_and_spelling() {
    let project = Project::bare([json!({"type": "FPVCamera", "name": "Eye"})]);
    let script = "\u{feff}[\r\n{\"Frame\": 30.0, \"release\": \"w\"}, // stop\r\n\
        {\"frame\": 10, \"press\": \"W\"}, {\"frame\": 1, \"press\": \"ctrl\"},]";
    project.write("input.json", script);
    assert_near(vector(&project.after(10), "Scene/Eye", "position"), [0.0; 3], 0.0);
    assert_near(vector(&project.after(50), "Scene/Eye", "position"), [0.0, 0.0, 1.0], 1e-4);
}

#[test]
fn a_screenshot_is_the_last_frame_at_window_size() {
    let project = Project::new(red_cube());
    project.script([json!([{"frame": 0, "press": "A"}])]);
    let shoot = |frames: u64| {
        let flags = "--set Window_Size=[90,50] --input input.json --screenshot s.png";
        project.run(&format!("{flags} --frames {frames}")).ok();
        project.picture("s.png")
    };
    let (first, later) = (shoot(1), shoot(30));
    assert_eq!(first.size, [90, 50]);
    assert_eq!([first.at(45, 25), first.at(70, 25)], [[255, 0, 0], SKY]);
    assert_eq!([later.at(45, 25), later.at(70, 25)], [SKY, [255, 0, 0]]);
}

#[test]
fn a_dump_is_a_scene_that_loads_as_it_was() {
    let project = Project::new(red_cube());
    project.script([json!([{"frame": 0, "press": "W"}]), tap(8, "MouseLeft")]);
    let mut dump = project.after(10);
    assert_eq!(dump.as_object_mut().unwrap().shift_remove("version"), Some(json!(2)));
    let extensions = dump.as_object_mut().unwrap().shift_remove("extensions").unwrap();
    assert_eq!(extensions["Round"]["health"], 5);
    assert_eq!((&dump["type"], count(&dump, "Bullet")), (&json!("Nut"), 1));
    project.run("--strict --set On_Load_Nut=dump.nut --frames 0 --dump again.nut").ok();
    assert_eq!(project.json("again.nut")["children"], json!([dump]));
}

#[test]
fn a_game_checks_describes_and_packs_its_project_with_its_own_types() {
    let project = Project::new([with(body("Enemy", "It", [0.0; 3], [1.0; 3]), json!({"sped": 1}))]);
    let checked = project.run("--check");
    assert!(
        checked.stdout.contains("\"speed\"?") && checked.stdout.ends_with("1 error, 0 warnings\n")
    );
    project.run("--schema").ok();
    assert!(project.json("nut.schema.json").to_string().contains("\"Enemy\""));

    let own = Project::bare([]);
    own.run(&format!("--project {OWN} --check")).ok();
    own.run(&format!("--project {OWN} --strict --pack own.pack")).ok();
    let hash = |place| own.report(&format!("--project {place} --frames 5"))["world_hash"].take();
    assert_eq!(hash("own.pack"), hash(OWN));
}

#[test]
fn a_report_has_the_figures_of_the_run() {
    let [light, cube] = red_cube();
    let behind = with(cube.clone(), json!({"position": [0, 1, -9]}));
    let report = Project::new([light, cube, behind]).report("--frames 20 --workers 3");
    let counts = ["frames", "workers", "nuts", "visible", "draw_calls"].map(|key| &report[key]);
    assert_eq!(counts, [20, 3, 7, 1, 1]);
    let [median, p99, max] = ["median_ms", "p99_ms", "max_ms"].map(|k| report[k].as_f64().unwrap());
    assert!(0.0 < median && median <= p99 && p99 <= max * 1.0001, "{report:#}");
    assert!(report["phase_ms"]["physics"].as_f64().unwrap() > 0.0);
    assert_eq!(report["worker_busy"].as_array().unwrap().len(), 3);
    assert_eq!(report["world_hash"].as_str().unwrap().len(), 16);
}

#[test]
fn help_and_version_need_no_project() {
    let project = Project::bare([]);
    let help = project.run("--project nowhere --help").ok().stdout;
    let flags = "project set workers headless frames input record replay screenshot dump report \
        strict tune write check schema pack";
    for flag in flags.split_whitespace() {
        assert!(help.contains(&format!("\n  --{flag} ")), "--{flag} is not in {help}");
    }
    assert!(project.run("--project nowhere --version").ok().stdout.contains(scurry::VERSION));
}

#[test]
fn tune_recommends_a_count_and_stores_it_only_with_write() {
    let project = Project::new([]);
    let before = project.read("options.json").replacen('{', "{ // Mine.", 1);
    project.write("options.json", &before);
    let tune = |flags| -> usize {
        let said = project.run(&format!("--tune --frames 5 {flags}")).ok().stdout;
        assert!(said.contains("median ms") && said.contains("\n      1 "), "{said}");
        let (_, advice) = said.split_once("Recommended: \"Worker Count\": ").unwrap();
        advice.lines().next().unwrap().parse().unwrap()
    };
    tune("");
    assert_eq!(project.read("options.json"), before);
    let count = tune("--write");
    let setting = format!(" \"Worker Count\": {count},");
    assert_eq!(project.read("options.json").replace(&setting, ""), before);
    assert_eq!(project.report("--frames 1")["workers"], count);
}

#[test]
fn tune_passes_on_the_error_of_a_game_that_cannot_start() {
    let project = Project::bare([json!({"name": "Typeless"})]);
    let before = project.read("options.json");
    project.run("--tune --write").says(16, &["Scene/Typeless"]);
    assert_eq!(project.read("options.json"), before);
}
