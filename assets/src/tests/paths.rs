//! Which file a path means, and what is refused as a file.

use std::fs::File;

use super::{Project, TRIANGLE, assert_says};
use crate::{ErrorKind, Handle, Material, Mesh, Scene, read_file};

#[test]
fn every_spelling_is_one_resource_with_one_path_whichever_comes_first() {
    for first in 0..7 {
        let project = Project::new(&[("Resources/cube.obj", TRIANGLE)]);
        let absolute = project.folder.path().join("Resources/cube.obj");
        let spellings = [
            "./Resources/cube.obj",
            r".\Resources\Cube.OBJ",
            "resources/cube.obj",
            r"Resources\\cube.obj ",
            "./Resources/../Resources/./cube.obj",
            "Resources//cube.obj",
            absolute.to_str().unwrap(),
        ];
        let mesh: Handle<Mesh> = project.load(spellings[first]);
        assert_eq!(mesh.path(), Some("./Resources/cube.obj"));
        for spelling in spellings {
            assert_eq!(project.load(spelling), mesh, "{spelling}");
        }
        assert_eq!(project.assets.stats().reads, 1);
    }
}

#[test]
fn only_a_wrong_case_is_warned_of_and_only_once() {
    let project = Project::new(&[("Resources/cube.obj", TRIANGLE)]);
    project.load::<Mesh>(r".\Resources\cube.obj");
    assert_eq!(project.assets.take_warnings(), []);

    project.load::<Mesh>("Resources/Cube.obj");
    let warnings = project.assets.take_warnings();
    assert_eq!(warnings.len(), 1);
    assert_eq!(warnings[0].file, "Resources/Cube.obj");
    assert_says(&warnings[0], None, "./Resources/cube.obj");

    project.load::<Mesh>("Resources/Cube.obj");
    assert_eq!(project.assets.take_warnings(), []);
}

#[test]
fn a_path_may_leave_the_project() {
    let project = Project::new(&[("game/options.json", "{}"), ("Common/a.mat", "{}")]);
    let assets = crate::Assets::new(project.folder.path().join("game"));
    let material: Handle<Material> = assets.load("./../common/a.mat").unwrap();
    assert_eq!(material.path(), Some("../Common/a.mat"));
}

#[test]
fn a_file_made_after_its_folder_was_listed_is_found() {
    let project = Project::new(&[("a.mat", "{}")]);
    project.load::<Material>("a.mat");
    project.write("B.mat", "{}");
    assert_eq!(project.load::<Material>("b.mat").path(), Some("./B.mat"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_is_at_rest_is_listed_once_however_many_files_it_lacks() {
    let project = Project::new(&[]);
    (0..300).for_each(|number: u32| project.write(&format!("rock{number}.mat"), "{}"));
    let folder = std::fs::File::open(project.assets.dir()).unwrap();
    let age = || folder.set_modified(std::time::UNIX_EPOCH).unwrap();
    age();
    assert_says(&project.refusal::<Material>("rock250.mta"), None, "\"rock250.mat\"?");

    // Only listing it again would show this.
    project.write("Hidden.mat", "{}");
    age();
    project.refusal::<Material>("hidden.mat");
    project.write("Shown.mat", "{}");
    assert_eq!(project.load::<Material>("shown.mat").path(), Some("./Shown.mat"));
}

#[cfg(target_os = "linux")]
#[test]
fn files_that_differ_only_in_case_are_never_guessed_between() {
    let project = Project::new(&[("red.mat", "{}"), ("Red.mat", "{}")]);
    assert_ne!(project.load::<Material>("red.mat"), project.load("Red.mat"));
    assert_says(&project.refusal::<Material>("RED.mat"), None, r#""Red.mat" or "red.mat""#);
}

#[test]
fn a_bad_path_says_what_is_wrong_with_it() {
    let project = Project::new(&[("Resources/main.nut", "{}")]);
    let cases = [
        ("Resources/mian.nut", ErrorKind::Missing, "(\"main.nut\"?)"),
        ("Resource/main.nut", ErrorKind::Missing, "(\"Resources\"?)"),
        ("Resources/main.nut/x", ErrorKind::Missing, "no such file"),
        ("Resources\new.nut", ErrorKind::Missing, "between folders"),
        ("", ErrorKind::Missing, "empty"),
        ("Resources", ErrorKind::Unreadable, "folder"),
        (".", ErrorKind::Unreadable, "folder"),
    ];
    for (path, kind, words) in cases {
        let error = project.refusal::<Scene>(path);
        assert_says(&error, None, words);
        assert_eq!(error.kind, kind, "{error}");
        assert_eq!(project.refusal::<Mesh>(path).kind, ErrorKind::Mesh);
    }
}

#[test]
fn an_absurdly_large_file_is_refused_unread() {
    let project = Project::new(&[]);
    let path = project.folder.path().join("huge.nut");
    File::create(&path).unwrap().set_len((1 << 30) + 1).unwrap();
    let error = read_file(&path, "huge.nut").unwrap_err();
    assert_eq!(error.to_string(), "huge.nut: the file has 1025 MiB, and the limit is 1024 MiB");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_a_writer() {
    let project = Project::new(&[]);
    let path = project.folder.path().join("pipe.nut");
    assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
    assert_says(&project.refusal::<Scene>("pipe.nut"), None, "a pipe");
}

#[test]
fn an_accent_is_the_same_whether_composed_or_not() {
    let (composed, decomposed) =
        ("F\u{ea}te/\u{e9}t\u{e9}.obj", "Fe\u{302}te/e\u{301}te\u{301}.obj");
    for (on_disk, named) in [(composed, decomposed), (decomposed, composed)] {
        let project = Project::new(&[(on_disk, TRIANGLE)]);
        let mesh = project.load::<Mesh>(named);
        assert_eq!(project.load(on_disk), mesh);
        assert_eq!(project.warnings(), [""; 0]);
        assert_eq!(project.load(&named.to_uppercase()), mesh);

        let packed = super::packs::open(project.folder.path(), &super::packs::pack(&project));
        assert_eq!(packed.unwrap().load::<Mesh>(named).unwrap().path(), mesh.path());
    }
}
