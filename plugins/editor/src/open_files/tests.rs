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

fn open(dir: &TempDir) -> OpenFiles {
    let mut files = OpenFiles::new(Folder::new(dir.path()));
    files.open_scene(Some("LEVEL.nut")).unwrap();
    files
}

fn edit_all(files: &mut OpenFiles) {
    let (root, red) = (files.document.root(), files.data_file("red.mat").unwrap());
    files.document.apply("Rename", Command::set(root, "name", "Mine")).unwrap();
    files.document.apply("Polish", Command::set(red, "smoothness", 1)).unwrap();
    retype(files, "./spin.lua", |text| text + "-- fast\n");
}

fn retype(files: &mut OpenFiles, path: &str, change: impl FnOnce(String) -> String) {
    files.open_tab(path).unwrap();
    files.set_text(path, change(files.text(path))).unwrap();
    files.document.commit();
}

fn read(dir: &TempDir, name: &str) -> String {
    fs::read_to_string(dir.path().join(name)).unwrap()
}

fn root_name(files: &OpenFiles) -> &str {
    files.document.tree().name(files.document.root())
}

#[test]
fn without_an_edit_nothing_is_written() {
    let dir = project();
    let mut files = open(&dir);
    files.data_file("red.mat").unwrap();
    files.open_tab("spin.lua").unwrap();
    assert_eq!(files.reload_changed(), []);
    files.autosave(true).unwrap();
    files.save(false).unwrap();
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), FILES.len());
    FILES.iter().for_each(|(name, text)| assert_eq!(&read(&dir, name), text));
}

#[test]
fn a_save_writes_every_edited_file_and_a_text_keeps_its_line_endings() {
    let dir = project();
    let mut files = open(&dir);
    edit_all(&mut files);
    assert_eq!(files.unsaved(true), ["level.nut", "red.mat", "spin.lua"]);
    files.save(false).unwrap();
    assert!(files.unsaved(true).is_empty());
    assert!(
        read(&dir, "level.nut").contains("Mine") && read(&dir, "red.mat").contains("smoothness")
    );
    assert_eq!(read(&dir, "spin.lua"), "\u{feff}-- spins\r\nreturn {}\r\n-- fast\r\n");
}

#[test]
fn a_file_that_has_changed_on_disk_is_overwritten_only_on_request() {
    for (name, text) in FILES {
        let dir = project();
        let mut files = open(&dir);
        edit_all(&mut files);
        // Of the same length, and within the same tick of the clock.
        let theirs = text.replace(['e', '1'], "0");
        fs::write(dir.path().join(name), &theirs).unwrap();
        let rejection = files.save(false).unwrap_err();
        assert!(matches!(rejection, SaveError::Conflict(paths) if paths == [format!("./{name}")]));
        assert_eq!((read(&dir, name), files.unsaved(true).len()), (theirs.clone(), 3));
        files.save(true).unwrap();
        assert_ne!(read(&dir, name), theirs);
    }
}

#[test]
fn a_change_on_disk_is_taken_in_unless_there_are_edits_and_can_be_undone() {
    let dir = project();
    let mut files = open(&dir);
    fs::write(dir.path().join("level.nut"), r#"{"name": "Theirs"}"#).unwrap();
    assert_eq!(files.reload_changed(), []);
    assert_eq!((root_name(&files), files.unsaved(true).len()), ("Theirs", 0));

    edit_all(&mut files);
    fs::write(dir.path().join("level.nut"), r#"{"name": "Theirs again"}"#).unwrap();
    assert_eq!(files.reload_changed(), []);
    assert_eq!((root_name(&files), files.changed_on_disk().count()), ("Mine", 1));
    assert_eq!(files.reload("./level.nut"), []);
    assert_eq!((root_name(&files), files.changed_on_disk().count()), ("Theirs again", 0));
    files.document.undo();
    assert_eq!((root_name(&files), files.unsaved(false)[0]), ("Mine", "level.nut"));
}

#[test]
fn a_file_that_cannot_be_written_stays_whole_and_unsaved() {
    let dir = project();
    let mut files = open(&dir);
    edit_all(&mut files);
    let mut permissions = dir.path().join("level.nut").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(dir.path().join("level.nut"), permissions).unwrap();
    let Err(SaveError::Failed(errors)) = files.save(false) else { panic!("it was saved") };
    assert!(errors[0].to_string().contains("level.nut"));
    assert_eq!(
        (read(&dir, "level.nut").as_str(), files.unsaved(true)),
        (FILES[0].1, vec!["level.nut"])
    );
    assert!(files.save_scene_as("../outside.nut").is_err());
    assert_eq!(files.scene_title(), "level.nut");
}

#[test]
fn work_outlives_a_crash_and_is_not_offered_while_its_editor_lives() {
    let dir = project();
    let mut crashed = open(&dir);
    edit_all(&mut crashed);
    crashed.autosave(true).unwrap();
    assert!(RecoveryFile::find_abandoned(&crashed.folder).is_none());
    drop(crashed);
    fs::write(dir.path().join("red.mat"), "{}").unwrap();

    let mut files = OpenFiles::new(Folder::new(dir.path()));
    let (file, drafts) = RecoveryFile::find_abandoned(&files.folder).unwrap();
    files.recover(file, drafts).unwrap();
    assert_eq!(files.unsaved(true), ["level.nut", "red.mat", "spin.lua"]);
    assert_eq!((root_name(&files), files.texts[0].text.ends_with("-- fast\n")), ("Mine", true));
    assert!(matches!(files.save(false), Err(SaveError::Conflict(paths)) if paths == ["./red.mat"]));
    files.save(true).unwrap();
    files.autosave(true).unwrap();
    drop(files);
    assert!(RecoveryFile::find_abandoned(&Folder::new(dir.path())).is_none());
}

#[test]
fn two_editors_keep_a_copy_each_even_of_a_scene_with_no_file() {
    let dir = project();
    let editors = ["One", "Two"].map(|name| {
        let mut files = OpenFiles::new(Folder::new(dir.path()));
        files.document.apply("Rename", Command::set(files.document.root(), "name", name)).unwrap();
        files.autosave(true).unwrap();
        files
    });
    drop(editors);
    let recovered = [(); 2].map(|()| {
        let mut files = OpenFiles::new(Folder::new(dir.path()));
        let (file, drafts) = RecoveryFile::find_abandoned(&files.folder).unwrap();
        files.recover(file, drafts).unwrap();
        assert!(matches!(files.save(false), Err(SaveError::Untitled)));
        files
    });
    let mut names = recovered.each_ref().map(root_name);
    names.sort_unstable();
    assert_eq!(names, ["One", "Two"]);
}

#[test]
fn text_that_was_typed_before_its_file_joined_the_document_is_kept() {
    let dir = project();
    fs::write(dir.path().join("cave.nut"), "{\"name\": \"Cave\"}\r\n").unwrap();
    let mut files = open(&dir);
    retype(&mut files, "./cave.nut", |text| text.replace("Cave", "Mine"));
    files.open_scene(Some("cave.nut")).unwrap();
    assert_eq!((root_name(&files), files.unsaved(true)), ("Mine", vec!["cave.nut"]));
    files.save(false).unwrap();
    assert_eq!(read(&dir, "cave.nut"), "{\"name\": \"Mine\"}\r\n");

    files.open_scene(Some("level.nut")).unwrap();
    retype(&mut files, "./cave.nut", |text| text.replace("Mine", "Pit"));
    assert!(files.save_scene_as("cave.nut").is_err());
    assert!(files.text("./cave.nut").contains("Pit") && read(&dir, "cave.nut").contains("Mine"));
}

#[test]
fn a_copy_with_two_drafts_of_one_file_gives_its_text_and_an_undo_the_other_draft() {
    let dir = project();
    let draft = |role, name| serde_json::json!({"role": role, "path": "./level.nut", "text": format!(r#"{{"name": "{name}"}}"#)});
    let copy = serde_json::json!({"scene": "./level.nut", "files": [draft("Scene", "Dragged"), draft("Text", "Typed")]});
    let mut files = OpenFiles::new(Folder::new(dir.path()));
    files.folder.write(".scurry/unsaved-1.json", copy.to_string().as_bytes()).unwrap();
    let (file, drafts) = RecoveryFile::find_abandoned(&files.folder).unwrap();
    files.recover(file, drafts).unwrap();
    assert_eq!((root_name(&files), files.unsaved(true)), ("Typed", vec!["level.nut"]));
    files.document.undo();
    assert_eq!(root_name(&files), "Dragged");
}

#[test]
fn a_deleted_file_is_kept_in_the_trash() {
    let dir = project();
    let trashed = editor_folder::move_to_trash(&Folder::new(dir.path()), "./level.nut").unwrap();
    assert!(!dir.path().join("level.nut").exists());
    assert_eq!(read(&dir, &trashed), FILES[0].1);
}

#[test]
fn a_move_mends_the_disk_and_the_unsaved_edits_and_saves_none_of_those() {
    let dir = project();
    let level = r#"{"name": "Level",  "material": "red.mat", "script": "./spin.lua"} // Kept."#;
    fs::write(dir.path().join("level.nut"), level).unwrap();
    let mut files = open(&dir);
    edit_all(&mut files);
    files.move_path("./red.mat", "paints/rust.mat").unwrap();
    files.move_path("./spin.lua", "turn.lua").unwrap();
    let mended = level.replace("red.mat", "paints/rust.mat").replace("spin", "turn");
    assert_eq!([read(&dir, "level.nut"), read(&dir, "paints/rust.mat")], [&mended, FILES[1].1]);
    assert_eq!(files.unsaved(true), ["level.nut", "paints/rust.mat", "turn.lua"]);
    assert!(files.text("./level.nut").contains("paints/rust.mat") && root_name(&files) == "Mine");

    (0..2).for_each(|_| _ = files.travel(false).unwrap());
    assert!(read(&dir, "level.nut") == level && !dir.path().join("paints").exists());
    files.travel(true).unwrap();
    files.save(false).unwrap();
    assert!(
        read(&dir, "paints/rust.mat").contains("smoothness")
            && read(&dir, "spin.lua").contains("fast")
    );
}

#[test]
fn a_move_that_cannot_be_made_or_undone_changes_nothing() {
    let dir = project();
    let level = r#"{"material": "./red.mat"}"#;
    fs::write(dir.path().join("level.nut"), level).unwrap();
    let mut files = open(&dir);
    for to in ["spin.lua", "../out.mat", ".hidden/a.mat", "a\"b.mat", "spin.lua/red.mat"] {
        assert!(files.move_path("./red.mat", to).is_err(), "{to}");
        assert_eq!((read(&dir, "level.nut").as_str(), files.document.labels()), (level, [None; 2]));
    }
    files.move_path("./red.mat", "rust.mat").unwrap();
    fs::write(dir.path().join("red.mat"), "{}").unwrap();
    assert!(files.travel(false).is_err_and(|it| it.to_string().contains("in the way")));
    assert_eq!([read(&dir, "red.mat"), read(&dir, "rust.mat")], ["{}", FILES[1].1]);
    assert!(read(&dir, "level.nut").contains("rust.mat") && files.unsaved(true).is_empty());
}

#[test]
fn a_move_that_fails_halfway_is_taken_back() {
    let dir = project();
    let level = r#"{"material": "RED.mat"}"#;
    ["level.nut", "locked.nut"]
        .iter()
        .for_each(|it| fs::write(dir.path().join(it), level).unwrap());
    let mut permissions = dir.path().join("locked.nut").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(dir.path().join("locked.nut"), permissions).unwrap();
    let mut files = open(&dir);
    let refusal = files.move_path("./red.mat", "paints/rust.mat").err().unwrap();
    assert!(refusal.to_string().contains("locked.nut") && !dir.path().join("paints").exists());
    assert_eq!([read(&dir, "level.nut"), read(&dir, "red.mat")], [level, FILES[1].1]);
    assert!(take_back_abandoned_move(&files.folder).unwrap().is_none());
}

#[test]
fn after_a_crash_right_after_a_move_the_unsaved_work_has_the_new_paths() {
    let dir = project();
    fs::write(dir.path().join("level.nut"), r#"{"material": "red.mat"}"#).unwrap();
    let mut crashed = open(&dir);
    edit_all(&mut crashed);
    crashed.autosave(true).unwrap();
    crashed.move_path("./red.mat", "rust.mat").unwrap();
    drop(crashed);

    let mut files = OpenFiles::new(Folder::new(dir.path()));
    assert!(take_back_abandoned_move(&files.folder).unwrap().is_none());
    let (file, drafts) = RecoveryFile::find_abandoned(&files.folder).unwrap();
    files.recover(file, drafts).unwrap();
    files.save(false).unwrap();
    assert!(["rust.mat", "Mine"].iter().all(|it| read(&dir, "level.nut").contains(it)));
    assert!(read(&dir, "rust.mat").contains("smoothness") && !dir.path().join("red.mat").exists());
}

#[test]
fn every_unsaved_scene_is_recovered() {
    let dir = project();
    let mut crashed = open(&dir);
    for name in ["Mine", "New"] {
        crashed
            .document
            .apply("Rename", Command::set(crashed.document.root(), "name", name))
            .unwrap();
        crashed.open_scene(None).unwrap();
    }
    crashed.open_scene(Some("level.nut")).unwrap();
    crashed.autosave(true).unwrap();
    drop(crashed);

    let mut files = OpenFiles::new(Folder::new(dir.path()));
    let (file, drafts) = RecoveryFile::find_abandoned(&files.folder).unwrap();
    files.recover(file, drafts).unwrap();
    assert_eq!((root_name(&files), files.unsaved(true)), ("Mine", vec!["Untitled", "level.nut"]));
}
