use super::*;
use fastrand::Rng;
use serde_json::json;

const LEVEL: &str = r#"{"type": "Nut", "name": "Scene", "children": [
    {"type": "Lever", "Name": "Lever", "door": "../Hall/Door", "all": ["/Scene/Hall/Door", "../Guard/Gun"]},
    {"type": "Nut", "name": "Hall", "exit": "Door", "sign": "Door", "children": [{"type": "Door", "name": "Door"}]},
    {"prefab": "guard.nut", "name": "Guard", "overrides": {"Hat": false}}
]}"#;

fn open(text: &str) -> Document {
    Document::new("level.nut", text.as_bytes()).unwrap()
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
    document.seal();
}

/// Any command, of any nuts that the document has ever had. Some are refused.
fn any_command(rng: &mut Rng, known: &[Key], sheet: (FileId, Key)) -> Command {
    let nut = |rng: &mut Rng| known[rng.usize(..known.len())];
    let nuts = |rng: &mut Rng| (0..rng.usize(..4)).map(|_| nut(rng)).collect();
    let place = |rng: &mut Rng| Place { parent: nut(rng), index: rng.usize(..4) };
    let word = |rng: &mut Rng| {
        rng.choice(["name", "NAME", "door", "components", "Hall", "children"]).unwrap()
    };
    match rng.u8(..16) {
        0..5 => Command::Set {
            nut: if rng.u8(..5) == 0 { sheet.1 } else { nut(rng) },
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
        7..9 => Command::Duplicate(nuts(rng)),
        9..11 => Command::Remove(nuts(rng)),
        11..15 => Command::Move(nuts(rng), place(rng)),
        _ => {
            let bytes = rng.choice([LEVEL, "{} // empty", "[]"]).unwrap().into();
            Command::Replace {
                file: rng.choice([FileId::SCENE, sheet.0]).unwrap(),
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
        let sheet = document.add_file("red.mat", b"{\"diffuse\": [1, 0, 0]}").unwrap();
        document.add_reference_key("exit");
        let texts = |document: &Document| [FileId::SCENE, sheet].map(|file| document.text(file));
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
                        let command =
                            any_command(&mut rng, &known, (sheet, document.root_of(sheet)));
                        match document.apply(&label, command) {
                            Ok(nuts) => known
                                .extend(nuts.iter().flat_map(|&it| document.tree().subtree(it))),
                            Err(_) => assert_eq!(texts(&document), before, "seed {seed}"),
                        }
                    }
                    if turn == 2 {
                        document.abandon()
                    } else {
                        document.seal()
                    }
                    if document.labels()[0] == Some(&label) {
                        past.truncate(at + 1);
                        past.push(texts(&document));
                        at += 1;
                    }
                }
            }
            assert_eq!(texts(&document), past[at], "seed {seed}");
            assert_eq!(open(&past[at][0]).text(FileId::SCENE), past[at][0], "seed {seed}");
            let tree = document.tree();
            for nut in tree.subtree(document.root()) {
                assert!(tree.children(nut).iter().all(|&child| tree.parent(child) == Some(nut)));
            }
        }
        (0..at).for_each(|_| document.undo());
        assert_eq!(texts(&document), past[0], "seed {seed}");
        assert!(document.is_saved(FileId::SCENE) && document.is_saved(sheet), "seed {seed}");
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
        document.seal();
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
    let saved = open(text).text(FileId::SCENE);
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
