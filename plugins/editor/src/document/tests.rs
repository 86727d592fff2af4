use super::file_paths::canonical;
use super::*;
use fastrand::Rng;
use serde_json::{Value, json};

const LEVEL: &str = r#"{"type": "Nut", "name": "Scene", "children": [
    {"type": "Lever", "Name": "Lever", "door": "../Hall/Door", "all": ["/Scene/Hall/Door", "../Guard/Gun"]},
    {"type": "Nut", "name": "Hall", "exit": "Door", "sign": "Door", "children": [{"type": "Door", "name": "Door"}]},
    {"prefab": "guard.nut", "name": "Guard", "overrides": {"Hat": false}}
]}"#;

const GUARD: &str = r#"{"type": "Nut", "name": "Guard", "children": [
    {"name": "Hat"}, {"name": "Gun", "prefab": "./gun.nut", "overrides": {"Muzzle": {"heat": 1}}}
]}"#;

const GUN: &str = r#"{"name": "Gun", "children": [{"name": "Muzzle", "mesh": "./muzzle.obj"}]}"#;

/// The level, with the guard that it places and the gun that the guard does.
fn with_prefabs() -> (Document, [FileId; 2]) {
    let mut document = open(LEVEL);
    let mut add = |path, text: &str| document.add_scene(path, text.as_bytes()).unwrap();
    let prefabs = [add("./guard.nut", GUARD), add("./gun.nut", GUN)];
    (document, prefabs)
}

/// The guard's hat, gun and muzzle, as parts of the level.
fn parts(document: &mut Document) -> [Key; 3] {
    let guard = named(document, "Guard");
    let gun = document.part(guard, "Gun");
    [document.part(guard, "Hat"), gun, document.part(gun, "Muzzle")]
}

fn open(text: &str) -> Document {
    Document::new("level.nut", text.as_bytes()).unwrap()
}

/// The scene as an edit of its tree has it written.
fn written(document: &Document) -> String {
    document.tree().text(document.root())
}

fn named(document: &Document, name: &str) -> Key {
    let tree = document.tree();
    tree.subtree(document.root()).find(|&nut| tree.name(nut) == name).unwrap()
}

fn names(document: &Document) -> Vec<&str> {
    let tree = document.tree();
    tree.children(document.root()).iter().map(|&nut| tree.name(nut)).collect()
}

fn edit(document: &mut Document, command: Command) {
    document.apply("Edit", command).unwrap();
    document.commit();
}

/// Any command, of any nuts that the document has ever had. Some are refused.
fn any_command(
    rng: &mut Rng,
    document: &Document,
    known: &[Key],
    data_file: (FileId, Key),
) -> Command {
    let nut = |rng: &mut Rng| known[rng.usize(..known.len())];
    let nuts = |rng: &mut Rng| Vec::from_iter((0..rng.usize(..4)).map(|_| nut(rng)));
    let place = |rng: &mut Rng| Place { parent: nut(rng), index: rng.usize(..4) };
    let word = |rng: &mut Rng| {
        rng.choice(["name", "NAME", "door", "components", "Hall", "children"]).unwrap()
    };
    match rng.u8(..19) {
        0..5 => Command::Set {
            nut: if rng.u8(..5) == 0 { data_file.1 } else { nut(rng) },
            address: (0..rng.usize(..3)).map(|_| word(rng).into()).collect(),
            value: rng
                .choice([
                    None,
                    Some(json!(null)),
                    Some(json!("Hall")),
                    Some(json!("../Door")),
                    Some(json!([0.1, {}])),
                ])
                .unwrap(),
        },
        5..7 => {
            let text = rng.choice([
                LEVEL,
                "[{}, /* two */ {\"name\": \"Door\"}]",
                "{\"children\": 3}",
                "{",
            ]);
            Command::Insert { place: place(rng), text: text.unwrap().into() }
        }
        7 if let Some(clip) = document.copy(&nuts(rng)) => Command::Paste(place(rng), clip),
        7..9 => Command::Duplicate(nuts(rng)),
        9..11 => Command::Remove(nuts(rng)),
        11..15 => Command::Move(nuts(rng), place(rng)),
        15 => Command::Revert(nut(rng)),
        16..18 => Command::ApplyToPrefab(nut(rng)),
        _ => {
            let bytes = rng.choice([LEVEL, LEVEL, "{} // empty", "[]", "{"]).unwrap().into();
            Command::Replace {
                file: rng.choice([FileId::FIRST, data_file.0]).unwrap(),
                name: "new".into(),
                bytes,
            }
        }
    }
}

/// Gives one of the files that the scenes name a path that no file has had.
fn any_move(rng: &mut Rng, document: &Document, round: u32) -> Command {
    let paths = Vec::from_iter(document.all_files().map(|it| it.1).chain(["./muzzle.obj"]));
    let from = canonical(rng.choice(paths).unwrap());
    Command::MoveFiles(FileMoves::new(vec![(
        from.clone(),
        from.replace("./", &format!("./{round}/")),
    )]))
}

/// Each file's path and text.
fn files(document: &Document) -> Vec<[String; 2]> {
    document.all_files().map(|(file, path)| [path.into(), document.text(file)]).collect()
}

#[test]
fn any_edits_undone_give_back_the_original_and_redone_the_result() {
    for seed in 0..300 {
        let (mut rng, (mut document, _)) = (Rng::with_seed(seed), with_prefabs());
        let data_file = document.add_file("red.mat", b"{\"diffuse\": [1, 0, 0]}").unwrap();
        document.add_reference_key("exit");
        // The texts after each step that can be undone or redone, and which of them it is at.
        let (mut past, mut at) = (vec![files(&document)], 0);
        let mut known: Vec<Key> = document.tree().subtree(document.root()).collect();
        known.extend(parts(&mut document));
        for round in 0..40 {
            match rng.u8(..9) {
                0 => {
                    document.undo();
                    at -= usize::from(at > 0);
                }
                1 => {
                    document.redo();
                    at += usize::from(at + 1 < past.len());
                }
                turn => {
                    let label = format!("Step {round}");
                    for _ in 0..if turn == 3 { 1 } else { rng.usize(1..4) } {
                        let before = files(&document);
                        let data_file = (data_file, document.root_of(data_file));
                        let command = match turn {
                            3 => any_move(&mut rng, &document, round),
                            _ => any_command(&mut rng, &document, &known, data_file),
                        };
                        match document.apply(&label, command) {
                            Ok(nuts) => known
                                .extend(nuts.iter().flat_map(|&it| document.tree().subtree(it))),
                            Err(_) => assert_eq!(files(&document), before, "seed {seed}"),
                        }
                    }
                    if turn == 2 {
                        document.roll_back()
                    } else {
                        document.commit()
                    }
                    if document.labels()[0] == Some(&label) {
                        past.truncate(at + 1);
                        past.push(files(&document));
                        at += 1;
                    }
                }
            }
            assert_eq!(files(&document), past[at], "seed {seed}");
            if document.syntax_error(FileId::FIRST).is_none() {
                assert_eq!(written(&open(&past[at][0][1])), written(&document), "seed {seed}");
            }
            let tree = document.tree();
            for nut in tree.subtree(document.root()) {
                assert!(tree.children(nut).iter().all(|&child| tree.parent(child) == Some(nut)));
            }
        }
        (0..at).for_each(|_| document.undo());
        assert_eq!(files(&document), past[0], "seed {seed}");
        assert!(document.is_saved(FileId::FIRST) && document.is_saved(data_file), "seed {seed}");
        assert_eq!(document.labels()[0], None);
        (1..past.len()).for_each(|_| document.redo());
        assert_eq!(Some(&files(&document)), past.last(), "seed {seed}");
    }
}

#[test]
fn edits_undos_and_redos_in_any_scenes_can_all_be_undone_and_redone() {
    for seed in 0..300 {
        let (mut rng, (mut document, [guard, gun])) = (Rng::with_seed(seed), with_prefabs());
        let (scenes, data_file) =
            ([FileId::FIRST, guard, gun], document.add_file("red.mat", b"{}").unwrap());
        let roots = scenes.map(|scene| document.root_of(scene));
        let mut known =
            Vec::from_iter(roots.into_iter().flat_map(|root| document.tree().subtree(root)));
        known.extend(parts(&mut document));
        let original = files(&document);
        for round in 0..60 {
            document.set_scene(rng.choice(scenes).unwrap());
            let command = match rng.u8(..16) {
                0..3 => Err(Document::undo as fn(&mut Document)),
                3..5 => Err(Document::redo as _),
                5 => Ok(any_move(&mut rng, &document, round)),
                _ => Ok(any_command(
                    &mut rng,
                    &document,
                    &known,
                    (data_file, document.root_of(data_file)),
                )),
            };
            match command {
                Ok(command) => known.extend(document.apply("Edit", command).unwrap_or_default()),
                Err(travel) => travel(&mut document),
            }
        }
        // Goes as far as it can, taking the scenes in a random order.
        let mut travel = |way: usize, document: &mut Document| {
            while scenes
                .iter()
                .any(|&scene| (document.set_scene(scene), document.labels()[way]).1.is_some())
            {
                document.set_scene(rng.choice(scenes).unwrap());
                [Document::undo, Document::redo][way](document);
            }
            files(document)
        };
        let last = travel(1, &mut document);
        assert_eq!(travel(0, &mut document), original, "seed {seed}");
        assert_eq!(travel(1, &mut document), last, "seed {seed}");
    }
}

#[test]
fn each_scene_undoes_its_own_steps_after_any_later_one_in_the_same_file() {
    let (mut document, [guard, _]) = with_prefabs();
    let red = document.add_file("red.mat", b"{}").map(|file| document.root_of(file)).unwrap();
    for (scene, label, nut) in [
        (FileId::FIRST, "Polish", Some(red)),
        (FileId::FIRST, "Level", None),
        (guard, "Dull", Some(red)),
        (guard, "Guard", None),
    ] {
        document.set_scene(scene);
        document.apply(label, Command::set(nut.unwrap_or(document.root()), "mark", label)).unwrap();
        document.commit();
    }
    document.set_scene(FileId::FIRST);
    for (label, obstacle) in [("Level", None), ("Dull", Some(guard)), ("Polish", None)] {
        assert_eq!((document.labels()[0], document.obstacles()[0]), (Some(label), obstacle));
        document.undo();
    }
    assert!(document.labels()[0].is_none() && !document.is_saved(guard));
}

#[test]
fn applying_moves_overrides_into_the_prefab_but_for_those_that_need_the_scene() {
    let (mut document, [prefab, _]) = with_prefabs();
    let ([_, gun, muzzle], guard) = (parts(&mut document), named(&document, "Guard"));
    for (nut, key, value) in [
        (muzzle, "heat", json!(7)),
        (muzzle, "aim", json!("../../../Hall")),
        (gun, "owner", json!("..")),
        (guard, "position", json!([1, 0, 0])),
        (guard, "components", json!({"Health": {"points": 3}})),
    ] {
        edit(&mut document, Command::set(nut, key, value));
    }
    edit(&mut document, Command::ApplyToPrefab(guard));
    assert_eq!(
        serde_json::from_str::<Value>(&document.text(prefab)).unwrap(),
        json!({"type": "Nut", "name": "Guard", "components": {"Health": {"points": 3}}, "children": [
            {"name": "Gun", "prefab": "./gun.nut", "overrides": {"Muzzle": {"heat": 7}}, "owner": ".."}]})
    );
    let left = |document: &Document| Value::from(document.tree().properties(guard).clone());
    let mut wanted = json!({"prefab": "guard.nut", "name": "Guard", "position": [1, 0, 0]});
    let reverted = wanted.clone();
    wanted["overrides"] = json!({"Gun/Muzzle": {"aim": "../../../Hall"}});
    assert_eq!(left(&document), wanted);
    edit(&mut document, Command::Revert(guard));
    assert_eq!(left(&document), reverted);
}

#[test]
fn overrides_and_paths_follow_a_prefabs_nuts_through_other_prefabs() {
    let (mut document, [guard, gun]) = with_prefabs();
    let [.., muzzle] = parts(&mut document);
    edit(&mut document, Command::set(muzzle, "heat", 7));
    document.set_scene(gun);
    let muzzle = named(&document, "Muzzle");
    edit(&mut document, Command::set(muzzle, "name", "Tip"));
    document.set_scene(guard);
    assert_eq!(get(&document, "Gun", "overrides"), json!({"Tip": {"heat": 1}}));
    let [hat, gun] = ["Hat", "Gun"].map(|name| named(&document, name));
    edit(&mut document, Command::Move(vec![gun], Place::under(hat)));
    document.set_scene(FileId::FIRST);
    assert_eq!(
        get(&document, "Guard", "overrides"),
        json!({"Hat": false, "Hat/Gun/Tip": {"heat": 7}})
    );
    assert_eq!(get(&document, "Lever", "all")[1], "../Guard/Hat/Gun");
}

#[test]
fn overrides_and_paths_follow_a_prefabs_nut_to_its_first_paste() {
    let (mut document, [guard, _]) = with_prefabs();
    let [.., muzzle] = parts(&mut document);
    edit(&mut document, Command::set(muzzle, "heat", 7));
    document.set_scene(guard);
    let [hat, gun] = ["Hat", "Gun"].map(|name| named(&document, name));
    let clip = cut(&mut document, vec![gun]);
    for parent in [hat, document.root()] {
        edit(&mut document, Command::Paste(Place::under(parent), clip.clone()));
    }
    document.set_scene(FileId::FIRST);
    assert_eq!(
        get(&document, "Guard", "overrides"),
        json!({"Hat": false, "Hat/Gun/Muzzle": {"heat": 7}})
    );
    assert_eq!(get(&document, "Lever", "all")[1], "../Guard/Hat/Gun");
}

#[test]
fn a_prefab_is_found_in_any_unicode_form() {
    let mut document = open(LEVEL);
    let prefab = document.add_scene("./cafe\u{301}.nut", GUN.as_bytes()).unwrap();
    assert_eq!(document.scene_at("art\\..\\CAFÉ.nut"), Some(prefab));
}

#[test]
fn a_drag_is_one_step_and_one_that_ends_where_it_began_is_none() {
    let mut document = open(LEVEL);
    let door = named(&document, "Door");
    for end in [3, 3] {
        for x in [1, 2, end] {
            document.apply("Move", Command::set(door, "position", json!([x, 0, 0]))).unwrap();
        }
        document.commit();
    }
    document.mark_saved(FileId::FIRST);
    document.undo();
    assert_eq!(document.text(FileId::FIRST), open(LEVEL).text(FileId::FIRST));
    assert_eq!(document.labels(), [None, Some("Move")]);
    assert!(!document.is_saved(FileId::FIRST));
    document.redo();
    assert!(document.is_saved(FileId::FIRST));
}

#[test]
fn references_follow_their_nuts() {
    let mut document = open(LEVEL);
    document.add_reference_key("exit");
    let [root, lever, hall, door, guard] =
        ["Scene", "Lever", "Hall", "Door", "Guard"].map(|it| named(&document, it));
    edit(&mut document, Command::set(door, "name", "Gate"));
    edit(&mut document, Command::set(root, "name", "Keep"));
    edit(&mut document, Command::Move(vec![guard], Place::under(hall)));
    let get = |document: &Document, nut, key| document.tree().get(nut, &[key]).unwrap().clone();
    assert_eq!(get(&document, lever, "door"), "../Hall/Gate");
    assert_eq!(get(&document, lever, "all"), json!(["/Keep/Hall/Gate", "../Hall/Guard/Gun"]));
    assert_eq!([get(&document, hall, "exit"), get(&document, hall, "sign")], ["Gate", "Door"]);

    edit(&mut document, Command::Move(vec![guard, lever], Place { parent: hall, index: 0 }));
    edit(&mut document, Command::set(guard, "name", "Gate"));
    assert_eq!(get(&document, lever, "door"), "../Gate#2");
    assert_eq!(get(&document, lever, "Name"), "Lever");
}

fn get(document: &Document, nut: &str, key: &str) -> Value {
    document.tree().get(named(document, nut), &[key]).unwrap().clone()
}

fn cut(document: &mut Document, nuts: Vec<Key>) -> CopiedNuts {
    let clip = document.copy(&nuts).unwrap();
    edit(document, Command::Remove(nuts));
    clip
}

#[test]
fn paths_in_overrides_and_in_the_keys_of_maps_follow_their_nuts() {
    let mut document = open(
        r#"{"name": "Scene", "children": [{"name": "Door"}, {"name": "Hall"},
        {"name": "Bank", "owed": {"../Door": "../Hall", "sum": 2}},
        {"name": "Guard", "prefab": "guard.nut", "overrides": {"Arm/Gun": {
            "aim": "../../../Door", "hand": "../Door", "children": [{"aim": "../../../../Door"}]}}}]}"#,
    );
    let [door, hall] = ["Door", "Hall"].map(|name| named(&document, name));
    edit(&mut document, Command::Move(vec![door], Place::under(hall)));
    assert_eq!(get(&document, "Bank", "owed").to_string(), r#"{"../Hall/Door":"../Hall","sum":2}"#);
    assert_eq!(
        get(&document, "Guard", "overrides")["Arm/Gun"],
        json!({"aim": "../../../Hall/Door", "hand": "../Door", "children": [{"aim": "../../../../Hall/Door"}]})
    );
}

#[test]
fn copies_refer_to_each_other_where_their_originals_did() {
    let mut document = open(LEVEL);
    let [lever, hall, guard] = ["Lever", "Hall", "Guard"].map(|name| named(&document, name));
    edit(&mut document, Command::Duplicate(vec![lever, hall]));
    assert_eq!(get(&document, "Lever 2", "all"), json!(["/Scene/Hall 2/Door", "../Guard/Gun"]));

    let mut clip = document.copy(&[lever, hall]).unwrap();
    edit(&mut document, Command::Paste(Place::under(guard), clip.clone()));
    let pasted = document.tree().children(guard)[0];
    assert_eq!(
        document.tree().get(pasted, &["all"]),
        Some(&json!(["/Scene/Guard/Hall/Door", "../Gun"]))
    );
    assert_eq!(get(&document, "Lever", "door"), "../Hall/Door");

    clip.detach();
    let mut other = open(r#"{"name": "Cellar", "children": [{"name": "Hall"}]}"#);
    let place = Place::under(other.root());
    edit(&mut other, Command::Paste(place, clip));
    assert_eq!(get(&other, "Lever", "all"), json!(["/Cellar/Hall 2/Door", "../Guard/Gun"]));
}

#[test]
fn paths_to_a_cut_nut_lead_to_its_first_paste_whatever_has_changed_meanwhile() {
    let mut document = open(LEVEL);
    let [root, lever, hall, door] =
        ["Scene", "Lever", "Hall", "Door"].map(|name| named(&document, name));
    let clip = cut(&mut document, vec![door]);
    assert_eq!(document.take_warnings().len(), 2);
    edit(&mut document, Command::set(hall, "name", "Yard"));
    edit(&mut document, Command::Paste(Place::under(lever), clip.clone()));
    edit(&mut document, Command::Paste(Place::under(root), clip.clone()));
    assert_eq!(get(&document, "Lever", "all")[0], "/Scene/Lever/Door");

    (0..2).for_each(|_| document.undo());
    edit(&mut document, Command::Paste(Place::under(root), clip.clone()));
    assert_eq!(get(&document, "Lever", "door"), "../Door");

    // With the cut undone, a paste is a copy.
    (0..3).for_each(|_| document.undo());
    edit(&mut document, Command::Paste(Place::under(root), clip));
    assert_eq!(get(&document, "Lever", "door"), "../Hall/Door");
    assert_eq!(document.take_warnings(), []);
}

#[test]
fn a_path_to_a_removed_nut_never_leads_to_its_namesake() {
    let mut document = open(
        r#"{"name": "Scene", "children": [{"name": "Oak"}, {"name": "Oak"},
        {"name": "Axe", "first": "../Oak", "second": "../Oak#2"}]}"#,
    );
    let [oak, axe] = ["Oak", "Axe"].map(|name| named(&document, name));
    let paths = |document: &Document| ["first", "second"].map(|key| get(document, "Axe", key));
    let clip = cut(&mut document, vec![oak]);
    assert_eq!(paths(&document), ["../Oak (removed)", "../Oak"]);
    edit(&mut document, Command::Paste(Place::under(axe), clip));
    assert_eq!(paths(&document), ["Oak", "../Oak"]);
}

#[test]
fn typing_keeps_the_exact_text_and_the_keys_of_the_nuts_that_stay() {
    let mut document = open(LEVEL);
    let (door, typed) = (named(&document, "Door"), LEVEL.replace("Guard", "Cook"));
    let retype = |text: &str| Command::Replace {
        file: FileId::FIRST,
        name: "level.nut".into(),
        bytes: text.into(),
    };
    edit(&mut document, retype(&typed));
    assert_eq!((names(&document), named(&document, "Door")), (vec!["Lever", "Hall", "Cook"], door));

    edit(&mut document, retype("{\n oops"));
    let rejection = document.apply("Delete", Command::Remove(vec![door])).unwrap_err();
    assert!(rejection.to_string().contains("level.nut:2"), "{rejection}");
    assert_eq!(document.text(FileId::FIRST), "{\n oops");
    document.undo();
    edit(&mut document, Command::Remove(vec![door]));
    document.undo();
    assert_eq!(document.text(FileId::FIRST), typed);
}

#[test]
fn nuts_go_where_they_are_put_and_get_names_of_their_own() {
    let mut document = open(LEVEL);
    let [root, lever, hall, door] =
        ["Scene", "Lever", "Hall", "Door"].map(|it| named(&document, it));
    edit(&mut document, Command::Duplicate(vec![door, hall, root]));
    let copy = named(&document, "Hall 2");
    edit(&mut document, Command::Duplicate(vec![copy]));
    edit(&mut document, Command::Move(vec![lever], Place { parent: root, index: 2 }));
    assert_eq!(names(&document), ["Hall", "Lever", "Hall 2", "Hall 3", "Guard"]);
    assert_eq!(document.tree().children(copy).len(), 1);
    let cycle = document.apply("Move", Command::Move(vec![hall], Place::under(door)));
    assert_eq!(cycle.unwrap_err().to_string(), "a nut cannot be moved into itself");
}

#[test]
fn a_save_keeps_what_is_unknown_and_the_comments() {
    let text = r#"// The cellar.
        {"type": "Crypt", "Euler Angles": [+1, .5, 0], // tilted
         /* for the old build */ "old": {"a // b": [null, 18446744073709551615], "dir": "C:\Levels"},
         "children": [
            // The only way out.
            {"name": "http://door"},
         ], "speed": "70"}"#;
    let saved = written(&open(text));
    let wanted = r#"// The cellar.
{
  "type": "Crypt",
  // tilted
  "Euler Angles": [1, 0.5, 0],
  /* for the old build */
  "old": {"a // b": [null, 18446744073709551615], "dir": "C:\\Levels"},
  "speed": "70",
  "children": [
    // The only way out.
    {
      "name": "http://door"
    }
  ]
}
"#;
    assert_eq!(saved, wanted);
}

#[test]
fn a_file_that_is_no_scene_is_refused_with_its_line() {
    for (text, cause) in [
        ("{\n\"children\": {}}", "level.nut:2: expected a list of nuts"),
        ("{\"children\": [\n\n7]}", "level.nut:3: expected an object"),
        ("[{}, {}]", "level.nut: expected one object"),
        ("{\"version\": 99}", "level.nut:1"),
        ("{\"far\":\n1e999}", "level.nut:2"),
    ] {
        let error = Document::new("level.nut", text.as_bytes()).err().unwrap().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn a_chain_of_any_depth_is_read_copied_and_written() {
    let text = "{\"children\": [".repeat(20_000) + &"]}".repeat(20_000);
    let mut document = open(&text);
    let top = document.tree().children(document.root())[0];
    edit(&mut document, Command::Duplicate(vec![top]));
    let again = open(&document.text(FileId::FIRST));
    assert_eq!(again.tree().subtree(again.root()).count(), 39_999);
}
