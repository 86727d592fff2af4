use super::*;
use fastrand::Rng;
use serde_json::{Value, json};

const LEVEL: &str = r#"{"type": "Nut", "name": "Scene", "children": [
    {"type": "Lever", "Name": "Lever", "door": "../Hall/Door", "all": ["/Scene/Hall/Door", "../Guard/Gun"]},
    {"type": "Nut", "name": "Hall", "exit": "Door", "sign": "Door", "children": [{"type": "Door", "name": "Door"}]},
    {"prefab": "guard.nut", "name": "Guard", "overrides": {"Hat": false}}
]}"#;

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
    match rng.u8(..16) {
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
        _ => {
            let bytes = rng.choice([LEVEL, LEVEL, "{} // empty", "[]", "{"]).unwrap().into();
            Command::Replace {
                file: rng.choice([FileId::SCENE, data_file.0]).unwrap(),
                name: "new".into(),
                bytes,
            }
        }
    }
}

#[test]
fn any_edits_undone_give_back_the_original_and_redone_the_result() {
    for seed in 0..300 {
        let (mut rng, mut document) = (Rng::with_seed(seed), open(LEVEL));
        let data_file = document.add_file("red.mat", b"{\"diffuse\": [1, 0, 0]}").unwrap();
        document.add_reference_key("exit");
        let texts =
            |document: &Document| [FileId::SCENE, data_file].map(|file| document.text(file));
        // The texts after each step that can be undone or redone, and which of them it is at.
        let (mut past, mut at) = (vec![texts(&document)], 0);
        let mut known: Vec<Key> = document.tree().subtree(document.root()).collect();
        for round in 0..40 {
            match rng.u8(..8) {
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
                    for _ in 0..rng.usize(1..4) {
                        let before = texts(&document);
                        let command = any_command(
                            &mut rng,
                            &document,
                            &known,
                            (data_file, document.root_of(data_file)),
                        );
                        match document.apply(&label, command) {
                            Ok(nuts) => known
                                .extend(nuts.iter().flat_map(|&it| document.tree().subtree(it))),
                            Err(_) => assert_eq!(texts(&document), before, "seed {seed}"),
                        }
                    }
                    if turn == 2 {
                        document.roll_back()
                    } else {
                        document.commit()
                    }
                    if document.labels()[0] == Some(&label) {
                        past.truncate(at + 1);
                        past.push(texts(&document));
                        at += 1;
                    }
                }
            }
            assert_eq!(texts(&document), past[at], "seed {seed}");
            if document.syntax_error(FileId::SCENE).is_none() {
                assert_eq!(written(&open(&past[at][0])), written(&document), "seed {seed}");
            }
            let tree = document.tree();
            for nut in tree.subtree(document.root()) {
                assert!(tree.children(nut).iter().all(|&child| tree.parent(child) == Some(nut)));
            }
        }
        (0..at).for_each(|_| document.undo());
        assert_eq!(texts(&document), past[0], "seed {seed}");
        assert!(document.is_saved(FileId::SCENE) && document.is_saved(data_file), "seed {seed}");
        assert_eq!(document.labels()[0], None);
        (1..past.len()).for_each(|_| document.redo());
        assert_eq!(Some(&texts(&document)), past.last(), "seed {seed}");
    }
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
    document.mark_saved(FileId::SCENE);
    document.undo();
    assert_eq!(document.text(FileId::SCENE), open(LEVEL).text(FileId::SCENE));
    assert_eq!(document.labels(), [None, Some("Move")]);
    assert!(!document.is_saved(FileId::SCENE));
    document.redo();
    assert!(document.is_saved(FileId::SCENE));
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
        file: FileId::SCENE,
        name: "level.nut".into(),
        bytes: text.into(),
    };
    edit(&mut document, retype(&typed));
    assert_eq!((names(&document), named(&document, "Door")), (vec!["Lever", "Hall", "Cook"], door));

    edit(&mut document, retype("{\n oops"));
    let rejection = document.apply("Delete", Command::Remove(vec![door])).unwrap_err();
    assert!(rejection.to_string().contains("level.nut:2"), "{rejection}");
    assert_eq!(document.text(FileId::SCENE), "{\n oops");
    document.undo();
    edit(&mut document, Command::Remove(vec![door]));
    document.undo();
    assert_eq!(document.text(FileId::SCENE), typed);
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
    let again = open(&document.text(FileId::SCENE));
    assert_eq!(again.tree().subtree(again.root()).count(), 39_999);
}
