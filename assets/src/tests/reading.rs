//! Document to Rust type: the leniency, its limits, and the messages.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{Quat, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{assert_says, parse};
use crate::json::{field_names, nearest, same_name};
use crate::{AssetError, ErrorKind};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Beam {
    #[default]
    Point,
    Spot,
    Strobe(f32),
    Band(u8, u8),
    Cone {
        half_angle: f32,
    },
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Lamp {
    position: Vec3,
    euler_angles: Vec3,
    turn: Quat,
    #[serde(alias = "zoom")]
    fov: f32,
    count: u8,
    is_active: bool,
    beam: Beam,
    label: String,
    spares: Vec<Lamp>,
    slots: BTreeMap<u32, Option<char>>,
    extra: Value,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Marker;

#[derive(Debug, PartialEq, Deserialize)]
struct Wrapped(Lamp);

#[derive(Debug, PartialEq, Deserialize)]
struct Flat {
    #[serde(flatten)]
    lamp: Lamp,
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, AssetError> {
    parse(text).root().read()
}

fn read_layer<T: DeserializeOwned>(text: &str) -> Result<T, AssetError> {
    parse(text).root().read_layer()
}

#[test]
fn loose_spellings_read_as_the_clean_one() {
    let clean = r#"{"position": [1, 2, 3], "eulerAngles": [0, 0.5, 0], "fov": 70,
        "count": 60, "isActive": true, "beam": "spot", "label": "7"}"#;
    let loose = r#"{"Position": ["1", 2.0, 3e0], "euler_angles": [0, .5, 0], "Zoom": " 70 ",
        "COUNT": 60.0, "Is Active": "True", "beam": "Spot", "label": 7, "turn": null}"#;
    assert_eq!(read::<Lamp>(loose).unwrap(), serde_json::from_str(clean).unwrap());
}

#[test]
fn every_shape_of_serde_data_reads_back() {
    let beams = [Beam::Strobe(0.1), Beam::Band(1, 2), Beam::Cone { half_angle: 0.3 }];
    let lamp = Lamp {
        turn: Quat::from_rotation_y(1.0),
        spares: (beams.into_iter()).map(|beam| Lamp { beam, ..Lamp::default() }).collect(),
        slots: BTreeMap::from([(3, Some('é')), (4, None)]),
        extra: json!({"Kept_As_Is": [null, "70", -1, 1.0]}),
        ..Lamp::default()
    };
    assert_eq!(read::<Lamp>(&serde_json::to_string(&lamp).unwrap()).unwrap(), lamp);
}

#[test]
fn an_error_has_the_line_of_the_value_and_names_the_property() {
    let cases = [
        ("\"postion\": [0, 0, 0]", 2, r#"unknown property "postion" ("position"?)"#),
        ("\"wattage\": null", 2, r#"expected one of "position", "eulerAngles""#),
        ("\"beam\":\n\"sopt\"", 3, r#""beam": unknown value "sopt" ("spot"?)"#),
        ("\"beam\": 2", 2, r#"expected one of "point", "spot""#),
        ("\"beam\": {\"Cone\": {}}", 2, r#""beam.cone": the property "half_angle" is missing"#),
        (
            "\"position\": [0,\n\"up\",\n0]",
            3,
            r#""position[1]": expected a number, found the text "up""#,
        ),
        ("\"position\": [0, 1]", 2, "a list of 3 items, found a list of 2 items"),
        ("\"position\": [0, 1, 2, 3]", 2, "a list of 3 items, found a list of 4 items"),
        ("\"count\": 256", 2, "from 0 to 255, found the number 256"),
        ("\"fov\": 1e39", 2, "within ±3.4e38"),
        ("\"isActive\": \"maybe\"", 2, "expected true or false"),
        ("\"fov\": 1,\n\"FOV\": 2", 3, "twice"),
        ("\"spares\": [{},\n{\"fov\": []}]", 3, r#""spares[1].fov": expected a number"#),
    ];
    for (property, line, words) in cases {
        let error = read::<Lamp>(&format!("{{\n{property}\n}}")).unwrap_err();
        assert_says(&error, Some(line), words);
        assert_eq!(error.kind, ErrorKind::Malformed);
        assert!(error.to_string().starts_with(&format!("test.json:{line}: ")));
    }
}

#[test]
fn whole_numbers_are_exact_or_refused() {
    let cases = [
        ("60.0", 60),
        ("\"-60\"", -60),
        ("1.5e3", 1500),
        ("1200e-2", 12),
        ("-0.0", 0),
        (".0e999", 0),
        ("9007199254740993.0", 9_007_199_254_740_993),
    ];
    for (text, expected) in cases {
        assert_eq!(read::<i64>(text).unwrap(), expected, "{text}");
    }
    assert_eq!(read::<u128>(&u128::MAX.to_string()).unwrap(), u128::MAX);
    for text in
        ["1.5", "1.0000000000000000001", "1e-999", "1e30", "1e999", "-1", "true", "\"\"", "\"inf\""]
    {
        assert!(read::<u64>(text).is_err(), "{text}");
    }
}

#[test]
fn floats_are_bit_exact_and_finite() {
    let mut rng = Rng::with_seed(3);
    let edges = [-0.0, f32::MAX, f32::MIN_POSITIVE, f32::from_bits(1)];
    let singles: Vec<f32> = std::iter::repeat_with(|| f32::from_bits(rng.u32(..)))
        .filter(|single| single.is_finite())
        .take(50_000)
        .chain(edges)
        .collect();
    let loaded: Vec<f32> = read(&serde_json::to_string(&singles).unwrap()).unwrap();
    assert_eq!(
        bytemuck::cast_slice::<f32, u32>(&loaded),
        bytemuck::cast_slice::<f32, u32>(&singles)
    );

    // Just above half-way between two f32s, and so near that an f64 rounds it to half-way.
    assert_eq!(read::<f32>("1.00000005960464477539062501").unwrap(), 1.0_f32.next_up());
    for text in ["\"NaN\"", "\"inf\"", "1e999", "\"1,5\"", "null", "true"] {
        assert!(read::<f64>(text).is_err(), "{text}");
    }
}

#[test]
fn a_layer_ignores_strangers_in_its_own_object_only() {
    let nut = r#"{"type": "Lamp", "fov": 5, "count": null, "children": [{}]}"#;
    let lamp = || Lamp { fov: 5.0, ..Lamp::default() };
    assert_eq!(read_layer::<Lamp>(nut).unwrap(), lamp());
    assert_eq!(read_layer::<Wrapped>(nut).unwrap(), Wrapped(lamp()));
    assert_eq!(read_layer::<Flat>(nut).unwrap(), Flat { lamp: lamp() });
    assert_eq!(read_layer::<Marker>(nut).unwrap(), Marker);

    assert_says(&read::<Marker>(nut).unwrap_err(), Some(1), "unknown property \"type\"");
    let inner = read_layer::<Lamp>(r#"{"spares": [{"type": 1}]}"#).unwrap_err();
    assert_says(&inner, Some(1), "unknown property \"type\"");
    assert_says(&read_layer::<Marker>("[]").unwrap_err(), Some(1), "expected an object");
}

#[test]
fn a_layer_does_not_descend_into_what_it_ignores() {
    let deep = "{\"children\": [".repeat(10_000) + &"]}".repeat(10_000);
    assert_eq!(read_layer::<Lamp>(&deep).unwrap(), Lamp::default());
    let recursive = read::<Lamp>(&deep.replace("children", "spares")).unwrap_err();
    assert_says(&recursive, Some(1), "128 levels");
}

#[test]
fn field_names_are_those_that_files_use() {
    let names = field_names::<Lamp>().unwrap();
    assert_eq!(names[..5], ["position", "eulerAngles", "turn", "fov", "zoom"]);
    assert_eq!(field_names::<Wrapped>(), Some(names));
    assert_eq!(field_names::<Marker>(), Some(&[][..]));
    assert_eq!(field_names::<Flat>(), None);
    assert_eq!(field_names::<f32>(), None);
}

#[test]
fn names_match_apart_from_case_and_separators() {
    for name in
        ["euler_angles", "EulerAngles", "Euler Angles", "euler\u{a0}angles", "_euler-angles"]
    {
        assert!(same_name("eulerAngles", name) && same_name(name, "eulerAngles"));
    }
    assert!(same_name("ÉCLAT", "éclat"));
    assert!(!same_name("euler", "eulerAngles") && !same_name("a", "b") && !same_name("", "a"));
}

#[test]
fn the_nearest_name_is_offered_only_when_it_is_near() {
    let names = ["Nut", "MeshNut", "LightNut", "position", "fov", "sphereRadius"];
    let cases = [
        ("MeshNutt", Some("MeshNut")),
        ("postion", Some("position")),
        ("LIHGT_NUT", Some("LightNut")),
        ("fvo", Some("fov")),
        ("radius", Some("sphereRadius")),
        ("banana", None),
        ("ｓｐｈｅｒｅ", None),
        ("", None),
    ];
    for (word, expected) in cases {
        assert_eq!(nearest(word, names), expected, "{word}");
    }
    assert_eq!(nearest("cat", ["cut", "cot"]), nearest("cat", ["cot", "cut"]));
}
