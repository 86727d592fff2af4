//! A dump loads as the tree that it came from.

use crate::files::{EVERYTHING, project};
use crate::harness::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Gauge {
    singles: Vec<f32>,
    double: f64,
    limit: Vec3,
}

impl Default for Gauge {
    fn default() -> Self {
        Self { singles: Vec::new(), double: 0.0, limit: Vec3::INFINITY }
    }
}

impl Component for Gauge {}

impl Nut for Gauge {
    type Base = WorldNut;
}

fn gauges() -> App {
    app().register::<Gauge>("Gauge").component::<Gauge>("Gauge")
}

#[test]
fn a_dump_loads_as_the_same_world() {
    let folder = project(EVERYTHING);
    each_with(
        || app().project(folder.path()),
        |game| {
            let text = game.world().dump(game.at("Scene").id()).unwrap();
            let strict: Value = scurry::serde_json::from_str(&text).unwrap();
            assert_eq!(strict["children"][0]["eulerAngles"], json!([0.1, 0.2, 0.3]));
            let again = Game::new(app().project(project(&text).path()));
            assert_eq!(again.world().hash(), game.world().hash());
            assert_eq!(again.world().dump(again.at("Scene").id()).unwrap(), text);

            game.load(&game.world().dump(NutId::ROOT).unwrap());
            assert_eq!(game.world().dump(game.at("Root/Scene").id()).unwrap(), text);
        },
    );
}

#[test]
fn floats_and_rotations_come_back_bit_for_bit() {
    let mut game = Game::new(gauges());
    let mut random = Random::new(2);
    for _ in 0..100 {
        let any = std::iter::repeat_with(|| f32::from_bits(random.bits() as u32));
        let singles: Vec<f32> =
            any.filter(|x| x.is_finite()).take(50).chain([-0.0, f32::MAX, 1e-45]).collect();
        let gauge =
            Gauge { singles, double: f64::from_bits(random.bits() >> 2), ..Gauge::default() };
        let rotation = Quat::from_axis_angle(random.direction(), random.range(0.0..6.0));
        let start =
            Transform { position: random.direction() * 1e3, rotation, scale: random.direction() };
        let nut = game.edit(|world| world.spawn(gauge.clone()).set_transform(start).id());

        let copy = game.load(&game.world().dump(nut).unwrap());
        assert_eq!(
            format!("{:?}", game.world().fields::<Gauge>(copy).unwrap()),
            format!("{gauge:?}")
        );
        assert_eq!(
            (game.nut(copy).position(), game.nut(copy).scale()),
            (start.position, start.scale)
        );
        assert_eq!(game.nut(copy).rotation(), rotation);
    }
}

#[test]
fn what_json_cannot_hold_is_refused_by_name() {
    let mut game = Game::new(gauges());
    let cases = [
        ("double", Gauge { double: f64::NAN, ..Gauge::default() }),
        ("singles", Gauge { singles: vec![1.0, f32::INFINITY], ..Gauge::default() }),
        ("limit", Gauge { limit: Vec3::NEG_INFINITY, ..Gauge::default() }),
    ];
    for (name, gauge) in cases {
        let as_script = game.add("Odd", gauge.clone());
        let as_component =
            game.edit(|world| world.spawn(WorldNut).set_name("Odd").insert(gauge).id());
        for nut in [as_script, as_component] {
            let error = game.world().dump(nut).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unwritable);
            assert_says(&error, &["/Odd", name]);
        }
    }
}

#[test]
fn a_struct_that_is_both_a_script_and_a_component_is_saved_as_both() {
    let mut game = Game::new(gauges());
    let [script, component] = [1.0, 2.0].map(|double| Gauge { double, ..Gauge::default() });
    let nut = game.edit(|world| world.spawn(script.clone()).insert(component.clone()).id());
    let copy = game.load(&game.world().dump(nut).unwrap());
    assert_eq!(
        (game.world().fields(copy), game.nut(copy).get()),
        (Some(&script), Some(&component))
    );
}
