use super::*;
use std::fs;
use tempfile::TempDir;

const FILES: [(&str, &str); 3] = [
    ("level.nut", r#"{"type": "Nut", "name": "Level"}"#),
    ("red.mat", r#"{"diffuse": [1, 0, 0]}"#),
    ("spin.lua", "\u{feff}-- spins\r\nreturn {}\r\n"),
];

fn project() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(dir.path().join(name), text).unwrap());
    dir
}

fn open(dir: &TempDir) -> Desk {
    let mut desk = Desk::new(Folder::new(dir.path()));
    desk.open_scene(Some("LEVEL.nut")).unwrap();
    desk
}

fn edit_all(desk: &mut Desk) {
    let (root, red) = (desk.document.root(), desk.sheet("red.mat").unwrap());
    desk.document.apply("Rename", Command::set(root, "name", "Mine")).unwrap();
    desk.document.apply("Polish", Command::set(red, "smoothness", 1)).unwrap();
    retype(desk, "./spin.lua", |text| text + "-- fast\n");
}

fn retype(desk: &mut Desk, path: &str, change: impl FnOnce(String) -> String) {
    desk.open_tab(path).unwrap();
    desk.set_text(path, change(desk.text(path))).unwrap();
    desk.document.seal();
}

fn read(dir: &TempDir, name: &str) -> String {
    fs::read_to_string(dir.path().join(name)).unwrap()
}

fn root_name(desk: &Desk) -> &str {
    desk.document.tree().name(desk.document.root())
}

#[test]
fn without_an_edit_nothing_is_written() {
    let dir = project();
    let mut desk = open(&dir);
    desk.sheet("red.mat").unwrap();
    desk.open_tab("spin.lua").unwrap();
    assert_eq!(desk.follow_disk(), []);
    desk.keep_copy(true).unwrap();
    desk.save(false).unwrap();
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), FILES.len());
    FILES.iter().for_each(|(name, text)| assert_eq!(&read(&dir, name), text));
}

#[test]
fn a_save_writes_every_edited_file_and_a_text_keeps_its_line_endings() {
    let dir = project();
    let mut desk = open(&dir);
    edit_all(&mut desk);
    assert_eq!(desk.unsaved(true), ["level.nut", "red.mat", "spin.lua"]);
    desk.save(false).unwrap();
    assert!(desk.unsaved(true).is_empty());
    assert!(
        read(&dir, "level.nut").contains("Mine") && read(&dir, "red.mat").contains("smoothness")
    );
    assert_eq!(read(&dir, "spin.lua"), "\u{feff}-- spins\r\nreturn {}\r\n-- fast\r\n");
}

#[test]
fn a_file_that_has_changed_on_disk_is_overwritten_only_on_request() {
    for (name, text) in FILES {
        let dir = project();
        let mut desk = open(&dir);
        edit_all(&mut desk);
        // Of the same length, and within the same tick of the clock.
        let theirs = text.replace(['e', '1'], "0");
        fs::write(dir.path().join(name), &theirs).unwrap();
        let refusal = desk.save(false).unwrap_err();
        assert!(matches!(refusal, Unsaved::Conflict(paths) if paths == [format!("./{name}")]));
        assert_eq!((read(&dir, name), desk.unsaved(true).len()), (theirs.clone(), 3));
        desk.save(true).unwrap();
        assert_ne!(read(&dir, name), theirs);
    }
}

#[test]
fn a_change_on_disk_is_taken_in_unless_there_are_edits_and_can_be_undone() {
    let dir = project();
    let mut desk = open(&dir);
    fs::write(dir.path().join("level.nut"), r#"{"name": "Theirs"}"#).unwrap();
    assert_eq!(desk.follow_disk(), []);
    assert_eq!((root_name(&desk), desk.unsaved(true).len()), ("Theirs", 0));

    edit_all(&mut desk);
    fs::write(dir.path().join("level.nut"), r#"{"name": "Theirs again"}"#).unwrap();
    assert_eq!(desk.follow_disk(), []);
    assert_eq!((root_name(&desk), desk.changed_on_disk().count()), ("Mine", 1));
    assert_eq!(desk.reload("./level.nut"), []);
    assert_eq!((root_name(&desk), desk.changed_on_disk().count()), ("Theirs again", 0));
    desk.document.undo();
    assert_eq!((root_name(&desk), desk.unsaved(false)[0]), ("Mine", "level.nut"));
}

#[test]
fn a_file_that_cannot_be_written_stays_whole_and_unsaved() {
    let dir = project();
    let mut desk = open(&dir);
    edit_all(&mut desk);
    let mut permissions = dir.path().join("level.nut").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(dir.path().join("level.nut"), permissions).unwrap();
    let Err(Unsaved::Failed(errors)) = desk.save(false) else { panic!("it was saved") };
    assert!(errors[0].to_string().contains("level.nut"));
    assert_eq!(
        (read(&dir, "level.nut").as_str(), desk.unsaved(true)),
        (FILES[0].1, vec!["level.nut"])
    );
    assert!(desk.save_scene_as("../outside.nut").is_err());
    assert_eq!(desk.scene_title(), "level.nut");
}

#[test]
fn work_outlives_a_crash_and_is_not_offered_while_its_editor_lives() {
    let dir = project();
    let mut crashed = open(&dir);
    edit_all(&mut crashed);
    crashed.keep_copy(true).unwrap();
    assert!(Claim::left_behind(&crashed.folder).is_none());
    drop(crashed);
    fs::write(dir.path().join("red.mat"), "{}").unwrap();

    let mut desk = Desk::new(Folder::new(dir.path()));
    let (claim, drafts) = Claim::left_behind(&desk.folder).unwrap();
    desk.recover(claim, drafts).unwrap();
    assert_eq!(desk.unsaved(true), ["level.nut", "red.mat", "spin.lua"]);
    assert_eq!((root_name(&desk), desk.texts[0].text.ends_with("-- fast\n")), ("Mine", true));
    assert!(matches!(desk.save(false), Err(Unsaved::Conflict(paths)) if paths == ["./red.mat"]));
    desk.save(true).unwrap();
    desk.keep_copy(true).unwrap();
    drop(desk);
    assert!(Claim::left_behind(&Folder::new(dir.path())).is_none());
}

#[test]
fn two_editors_keep_a_copy_each_even_of_a_scene_with_no_file() {
    let dir = project();
    let desks = ["One", "Two"].map(|name| {
        let mut desk = Desk::new(Folder::new(dir.path()));
        desk.document.apply("Rename", Command::set(desk.document.root(), "name", name)).unwrap();
        desk.keep_copy(true).unwrap();
        desk
    });
    drop(desks);
    let recovered = [(); 2].map(|()| {
        let mut desk = Desk::new(Folder::new(dir.path()));
        let (claim, drafts) = Claim::left_behind(&desk.folder).unwrap();
        desk.recover(claim, drafts).unwrap();
        assert!(matches!(desk.save(false), Err(Unsaved::Untitled)));
        desk
    });
    let mut names = recovered.each_ref().map(root_name);
    names.sort_unstable();
    assert_eq!(names, ["One", "Two"]);
}

#[test]
fn text_that_was_typed_before_its_file_joined_the_document_is_kept() {
    let dir = project();
    fs::write(dir.path().join("cave.nut"), "{\"name\": \"Cave\"}\r\n").unwrap();
    let mut desk = open(&dir);
    retype(&mut desk, "./cave.nut", |text| text.replace("Cave", "Mine"));
    desk.open_scene(Some("cave.nut")).unwrap();
    assert_eq!((root_name(&desk), desk.unsaved(true)), ("Mine", vec!["cave.nut"]));
    desk.save(false).unwrap();
    assert_eq!(read(&dir, "cave.nut"), "{\"name\": \"Mine\"}\r\n");

    desk.open_scene(Some("level.nut")).unwrap();
    retype(&mut desk, "./cave.nut", |text| text.replace("Mine", "Pit"));
    assert!(desk.save_scene_as("cave.nut").is_err());
    assert!(desk.text("./cave.nut").contains("Pit") && read(&dir, "cave.nut").contains("Mine"));
}

#[test]
fn a_copy_with_two_drafts_of_one_file_gives_its_text_and_an_undo_the_other_draft() {
    let dir = project();
    let draft = |role, name| serde_json::json!({"role": role, "path": "./level.nut", "text": format!(r#"{{"name": "{name}"}}"#)});
    let copy = serde_json::json!({"scene": "./level.nut", "files": [draft("Scene", "Dragged"), draft("Text", "Typed")]});
    let mut desk = Desk::new(Folder::new(dir.path()));
    desk.folder.write(".scurry/unsaved-1.json", copy.to_string().as_bytes()).unwrap();
    let (claim, drafts) = Claim::left_behind(&desk.folder).unwrap();
    desk.recover(claim, drafts).unwrap();
    assert_eq!((root_name(&desk), desk.unsaved(true)), ("Typed", vec!["level.nut"]));
    desk.document.undo();
    assert_eq!(root_name(&desk), "Dragged");
}

#[test]
fn a_deleted_file_is_kept_in_the_trash() {
    let dir = project();
    let trashed = open(&dir).delete("./level.nut").unwrap();
    assert!(!dir.path().join("level.nut").exists());
    assert_eq!(read(&dir, &trashed), FILES[0].1);
}
