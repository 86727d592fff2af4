//! Text to document: agreement with serde_json, what else is taken, and what is refused.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{assert_says, damage, encodings, parse};
use crate::AssetError;
use crate::json::{Document, Node};

fn value_of(bytes: &[u8]) -> Result<Value, AssetError> {
    Document::parse("test.json", bytes)?.root().read()
}

fn random_text(rng: &mut Rng) -> String {
    let special = ['"', '\\', '/', '\n', '\t', '\0', '\u{8}', 'é', '😀', '*'];
    (0..rng.usize(..6))
        .map(|_| match rng.u8(..3) {
            0 => special[rng.usize(..special.len())],
            _ => rng.alphanumeric(),
        })
        .collect()
}

fn random_value(rng: &mut Rng, depth: u32) -> Value {
    let width = if rng.u8(..20) == 0 { 24 } else { rng.usize(..5) };
    match rng.u8(..if depth == 0 { 6 } else { 10 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => (rng.u64(..) >> rng.u32(..64)).into(),
        3 => (rng.i64(..) >> rng.u32(..64)).into(),
        4 => f64::from_bits(rng.u64(..)).into(),
        5 => random_text(rng).into(),
        6 | 7 => (0..width).map(|_| random_value(rng, depth - 1)).collect(),
        _ => (0..width).map(|_| (random_text(rng), random_value(rng, depth - 1))).collect(),
    }
}

fn assert_spans_hold(node: Node<'_>, text: &str) {
    let spelled: Value = serde_json::from_str(&text[node.span()]).unwrap();
    assert_eq!(node.read::<Value>().unwrap(), spelled);
    assert_eq!(node.line() as usize, text[..node.span().start].split('\n').count());
    for item in node.items().into_iter().flatten() {
        assert_spans_hold(item, text);
    }
    for (_, value) in node.entries().into_iter().flatten() {
        assert_spans_hold(value, text);
    }
}

#[test]
fn reads_what_serde_json_writes() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let value = random_value(&mut rng, 3);
        for text in [format!("{value}"), format!("{value:#}")] {
            let document = parse(&text);
            assert_eq!(document.root().read::<Value>().unwrap(), value, "{text}");
            assert_spans_hold(document.root(), document.text());
        }
    }
}

#[test]
fn damaged_text_never_panics_and_agrees_wherever_serde_json_takes_it() {
    let mut rng = Rng::with_seed(2);
    let mut compared: u32 = 0;
    for _ in 0..30_000 {
        let mut bytes = random_value(&mut rng, 2).to_string().into_bytes();
        damage(&mut bytes, b"{}[]\",:\\/*-+.eEu0d819 \r\n\0\xC3\xFF", &mut rng);
        match (value_of(&bytes), serde_json::from_slice::<Value>(&bytes)) {
            (Ok(ours), Ok(theirs)) => {
                assert_eq!(ours, theirs);
                compared += 1;
            }
            (Err(error), Ok(_)) => assert!(error.message.contains("twice"), "{error}"),
            (_, Err(_)) => {}
        }
    }
    assert!(compared > 1000);
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_values_and_lines() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = "{ // café\n\"name\": \"Zoë\",\n\n\"n\": 1}\n".replace('\n', ending);
        for bytes in encodings(&text) {
            let document = Document::parse("test.json", &bytes).unwrap();
            assert_eq!(document.text(), text);
            assert_eq!(document.root().get("name").unwrap().as_str(), Some("Zoë"));
            assert_eq!(document.root().get("n").unwrap().line(), 4);
        }
    }
}

#[test]
fn a_file_that_is_not_valid_text_is_refused_at_its_first_stray_byte() {
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let cases = [
        (["{\"name\": \"Zoë\",\r\n// caf".as_bytes(), b"\xE9\r\n\"n\": \"\xE9\"}"].concat(), 2),
        (b"{\n\r\xA0}".into(), 3),
        (b"{}\n// cut short \xE2\x82".into(), 2),
        ([wide("\u{feff}{\n"), vec![0x00, 0xD8], wide("}")].concat(), 2),
        (wide("{\n}"), 1),
    ];
    for (bytes, line) in cases {
        let error = Document::parse("test.json", &bytes).unwrap_err();
        assert_says(&error, Some(line), "Save the file as UTF-8");
        assert_eq!(error.file, "test.json");
    }
    assert_eq!(value_of("\"\u{fffd}\"".as_bytes()).unwrap(), json!("\u{fffd}"));
}

#[test]
fn takes_what_people_type() {
    let cases = [
        ("/* a */ [1, /* b\n */ 2, // c\n ] // d", json!([1, 2])),
        (r#"{"a": {"b": 1,},}"#, json!({"a": {"b": 1}})),
        (r#"["// a", "/* b */"]"#, json!(["// a", "/* b */"])),
        ("[+1, .5, -.5, 2., 1E2]", json!([1, 0.5, -0.5, 2.0, 100.0])),
        ("[True, FALSE, Null]", json!([true, false, null])),
        ("[1,\u{a0}2]", json!([1, 2])),
        (r#"".\Resources\new.obj""#, json!(r".\Resources\new.obj")),
        (r#""\ud83d\ude00\u00e9\/\f\r""#, json!("😀é/\u{c}\r")),
    ];
    for (text, expected) in cases {
        assert_eq!(value_of(text.as_bytes()).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_mistake_is_reported_with_its_line_and_cause() {
    let cases = [
        ("", 1, "empty"),
        ("// nothing\n", 1, "empty"),
        ("{\"a\": 1\n\"b\": 2}", 2, "expected ',' or '}'"),
        ("{\n\"a\": [1,\n2", 3, "']' that closes what line 2 opens"),
        ("[1,\r,2]", 2, "expected a value, found ','"),
        ("[,]", 1, "expected a value"),
        ("[1}", 1, "expected ',' or ']'"),
        ("{a: 1}", 1, "double quotes, found a"),
        ("{\n'a': 1}", 2, "straight double quotes"),
        ("{\"a\" 1}", 1, "expected ':'"),
        ("[\"a\n\"]", 1, "no closing quote"),
        ("[\"a\\", 1, "no closing quote"),
        ("[1] /* a\n", 1, "never closed"),
        ("{}\n{}", 2, "the end of the file"),
        ("[\r\nNaN]", 2, "finite number"),
        ("[1,05]", 1, "starts with a zero"),
        ("[1.2.3, 1e]", 1, "expected a number, found 1.2.3"),
        (r#""\ud83d!""#, 1, "surrogate"),
        (
            "{\"a\": 1,\n\"b\": {\"a\": 2},\n\"\\u0061\": 3}",
            3,
            "twice in one object, first on line 1",
        ),
    ];
    for (text, line, words) in cases {
        assert_says(&value_of(text.as_bytes()).unwrap_err(), Some(line), words);
    }
    assert_says(&value_of(b"\xFF\xFE[\0]").unwrap_err(), Some(1), "not valid text");
}

#[test]
fn a_repeated_key_is_found_among_any_number() {
    for count in [1, 15, 16, 17, 50_000] {
        let keys: String = (0..count).map(|i| format!("\"k{i}\": 0,\n")).collect();
        parse(&format!("{{{keys}}}"));
        let error = value_of(format!("{{{keys}\"k0\": 1}}").as_bytes()).unwrap_err();
        assert_says(&error, Some(count + 1), "\"k0\" is set twice");
    }
}

#[test]
fn any_depth_parses_walks_and_drops() {
    const DEPTH: usize = 100_000;
    let document = parse(&("{\"children\": [".repeat(DEPTH) + &"]}".repeat(DEPTH)));
    let nuts =
        std::iter::successors(Some(document.root()), |nut| nut.get("children")?.items()?.next());
    assert_eq!(nuts.count(), DEPTH);
    assert_says(&document.root().read::<Value>().unwrap_err(), Some(1), "128 levels");
}

#[test]
fn get_prefers_the_exact_spelling_and_takes_null_as_absent() {
    let document = parse(r#"{"FOV": 1, "fov": 2, "Target FPS": 3, "gone": null}"#);
    let get = |key| document.root().get(key).map(|node| node.read::<u8>().unwrap());
    assert_eq!(
        ["fov", "FOV", "Fov", "target_fps", "gone", "other"].map(get),
        [Some(2), Some(1), Some(1), Some(3), None, None]
    );
    let index = document.root().get("fov").unwrap().index();
    assert_eq!(document.node(index).describe(), "the number 2");
    assert!(document.node(index).get("fov").is_none());
}
