//! What tools learn from the registry, and getting and setting by name.

use crate::harness::*;
use scurry::{Property, PropertyKind as Kind, TypeInfo};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Mood {
    #[default]
    Calm,
    Angry(u8),
    Torn(i8, char),
    Chasing {
        prey: NutId,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Turret {
    fire_rate: f32,
    rounds: u32,
    armed: bool,
    label: String,
    aim: Vec2,
    home: Option<Vec3>,
    tint: Vec3,
    mood: Mood,
    moods: Vec<Mood>,
    shell: Option<Handle<Mesh>>,
    hulls: Vec<Handle<Shape>>,
    closest: f32,
    grudges: BTreeMap<NutId, i128>,
}

impl Default for Turret {
    fn default() -> Self {
        Self {
            fire_rate: 0.1,
            rounds: 6,
            armed: true,
            label: "gun".into(),
            aim: Vec2::X,
            home: Some(Vec3::ONE),
            tint: Vec3::ONE,
            mood: Mood::Calm,
            moods: Vec::new(),
            shell: None,
            hulls: Vec::new(),
            closest: f32::INFINITY,
            grudges: BTreeMap::new(),
        }
    }
}

impl Nut for Turret {
    type Base = MeshNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.range("fire_rate", 0.1..=9.9)
            .help("fireRate", "Shots a second.")
            .kind("tint", Kind::Color);
        ty.range("rounds", 0.0..=100_000_000.0);
    }
}

fn turrets() -> App {
    let extra = json!({"lives": 3, "pace": 1.5, "motto": "", "post": [0.0, 0.0, 0.0], "shy": false, "notes": null});
    app().register::<Turret>("Turret").define("Guard", "Actor", extra).define(
        "Captain",
        "Guard",
        json!({"a.b": 1}),
    )
}

fn info<'w>(game: &'w Game, name: &str) -> &'w TypeInfo {
    game.world().types().find(|ty| ty.name() == name).unwrap()
}

fn set(game: &mut Game, nut: NutId, name: &str, value: Value) -> Result<(), Error> {
    game.edit(|world| world.set_property(nut, name, value))
}

#[test]
fn a_type_lists_its_properties_with_kinds_defaults_ranges_and_help() {
    let game = Game::new(turrets());
    let turret = info(&game, "Turret");
    let own = turret.properties().iter().filter(|it| it.group().is_none());
    let found: Vec<_> = own.map(|p| (p.name.as_str(), p.kind, p.default.clone())).collect();
    let wanted = [
        ("position", Kind::Vec3, json!([0.0, 0.0, 0.0])),
        ("yawPitchRoll", Kind::Vec3, json!([0.0, 0.0, 0.0])),
        ("eulerAngles", Kind::Vec3, json!([0.0, 0.0, 0.0])),
        ("scale", Kind::Vec3, json!([1.0, 1.0, 1.0])),
        ("mesh", Kind::Resource("Mesh"), json!(null)),
        ("material", Kind::Resource("Material"), json!(null)),
        ("visible", Kind::Bool, json!(true)),
        ("fireRate", Kind::Number, json!(0.1)),
        ("rounds", Kind::Integer, json!(6)),
        ("armed", Kind::Bool, json!(true)),
        ("label", Kind::Text, json!("gun")),
        ("aim", Kind::Vec2, json!([1.0, 0.0])),
        ("home", Kind::Vec3, json!([1.0, 1.0, 1.0])),
        ("tint", Kind::Color, json!([1.0, 1.0, 1.0])),
        ("mood", Kind::Choice(&["Calm", "Angry", "Torn", "Chasing"]), json!("Calm")),
        ("moods", Kind::List, json!([])),
        ("shell", Kind::Resource("Mesh"), json!(null)),
        ("hulls", Kind::List, json!([])),
        ("closest", Kind::Number, json!(null)),
        ("grudges", Kind::Other, json!({})),
    ];
    assert_eq!(found, wanted);
    let Property { range, help, .. } = turret.property("Fire Rate").unwrap();
    assert_eq!((range, help.as_str()), (&Some(0.1..=9.9), "Shots a second."));
    let health = game.world().component_types().find(|ty| ty.name() == "Health").unwrap();
    assert_eq!(health.property("points").unwrap().range, Some(0.0..=1000.0));
}

#[test]
fn every_built_in_property_has_help_and_a_fitting_kind() {
    let game = Game::new(App::new());
    for property in game.world().types().flat_map(TypeInfo::properties) {
        assert!(property.help.ends_with('.'), "{property:?}");
        // A tween and an environment's properties are whole objects, each of which may be absent.
        let is_setting = || {
            game.world()
                .types()
                .any(|it| it.name() == "EnvironmentNut" && it.property(&property.name).is_some())
        };
        assert!(
            property.kind != Kind::Other || property.name == "tween" || is_setting(),
            "{property:?}"
        );
        let is_color =
            property.name.ends_with("Color") || ["tint", "flash"].contains(&&*property.name);
        assert_eq!(property.kind == Kind::Color, is_color, "{property:?}");
    }
}

#[test]
fn properties_are_set_by_the_rules_of_a_file_and_null_is_the_default() {
    each_with(turrets, |game| {
        let nut = game.edit(|world| world.spawn(Turret::default()).insert(Health::default()).id());
        let cases = [
            ("position", json!([1, "2", 3.5]), json!([1.0, 2.0, 3.5])),
            ("Euler Angles", json!([0.3, -2.0, 0.1]), json!([0.3, -2.0, 0.1])),
            ("scale", json!([0, -1, 2]), json!([0.0, -1.0, 2.0])),
            ("mesh", json!("builtin:Cube"), json!("builtin:cube")),
            ("fire_rate", json!("9.9"), json!(9.9)),
            ("rounds", json!(60.0), json!(60)),
            ("mood", json!({"angry": 3}), json!({"Angry": 3})),
            ("closest", json!(4), json!(4.0)),
            ("health.Points", json!(7), json!(7)),
            ("MeshNut.visible", json!("false"), json!(false)),
        ];
        for (name, given, wanted) in cases {
            let default = game.world().property(nut, name).unwrap();
            set(game, nut, name, given).unwrap();
            assert_eq!(game.world().property(nut, name).unwrap(), wanted);
            set(game, nut, name, Value::Null).unwrap();
            assert_eq!(game.world().property(nut, name).unwrap(), default);
        }
        assert_eq!(game.world().fields(nut), Some(&Turret::default()));
    });
}

#[test]
fn a_refused_value_names_the_nut_and_changes_nothing() {
    let mut game = Game::new(turrets());
    let nut = game.add("Gun", Turret::default());
    let before = game.world().dump(NutId::ROOT).unwrap();
    let cases = [
        ("fireRate", json!(10), ErrorKind::OutOfRange, "0.1 to 9.9"),
        ("rounds", json!(100_000_001), ErrorKind::OutOfRange, "100000001"),
        ("rounds", json!(1.5), ErrorKind::BadProperty, "whole number"),
        ("position", json!([1, 2]), ErrorKind::BadProperty, "3 items"),
        ("scale", json!([1e39, 1, 1]), ErrorKind::BadProperty, "scale"),
        ("mood", json!("clam"), ErrorKind::BadProperty, "Calm"),
        ("mesh", json!("./nowhere.obj"), ErrorKind::BadProperty, "nowhere.obj"),
        ("fireRat", json!(1), ErrorKind::UnknownProperty, "fireRate"),
        ("Health.points", json!(1), ErrorKind::NoComponent, "Health"),
    ];
    for (name, value, kind, words) in cases {
        let error = set(&mut game, nut, name, value).unwrap_err();
        assert_eq!((error.kind(), error.nut()), (kind, Some("/Gun")), "{error}");
        assert_says(&error, &[words]);
    }
    assert_says(&set(&mut game, nut, "Helth.points", json!(1)).unwrap_err(), &["Health"]);
    assert_eq!(game.world().property(nut, "Health.points").unwrap(), Value::Null);
    assert_eq!(game.world().dump(NutId::ROOT).unwrap(), before);
}

#[test]
fn setting_one_property_leaves_the_others_exactly_as_they_were() {
    let mut game = Game::new(turrets());
    let cube = game.world().load("builtin:cube").unwrap();
    let hull = Handle::new(Shape::Sphere { radius: 2.0 });
    let mut turret = Turret {
        aim: vec2(f32::NEG_INFINITY, f32::MIN_POSITIVE / 8.0),
        home: None,
        moods: vec![
            Mood::Calm,
            Mood::Angry(1),
            Mood::Torn(-1, 'é'),
            Mood::Chasing { prey: NutId::ROOT },
        ],
        shell: Some(cube.private_copy()),
        hulls: vec![hull.clone(), hull],
        closest: f32::NEG_INFINITY,
        grudges: [(NutId::ROOT, i128::MIN), (NutId::NONE, i128::MAX)].into(),
        ..Turret::default()
    };
    let mut look = MeshNut::new(cube, Handle::new(Material::default()));
    let nut = game.edit(|world| world.spawn(turret.clone()).insert(look.clone()).id());
    set(&mut game, nut, "rounds", json!(1)).unwrap();
    set(&mut game, nut, "visible", json!(false)).unwrap();
    (turret.rounds, look.visible) = (1, false);
    // Handles are equal only if they are the same resource.
    assert_eq!((game.world().fields(nut), game.nut(nut).get()), (Some(&turret), Some(&look)));
    assert_eq!(game.world().property(nut, "rounds").unwrap(), 1);
}

#[test]
fn a_type_defined_at_run_time_has_its_bases_hooks_and_its_own_properties() {
    each_with(turrets, |game| {
        let nut = game.load(r#"{"type": "Captain", "name": "C", "Lives": "5", "count": 2, "post": [1, 2, 3], "pace": null}"#);
        game.edit(|world| world.edit(nut).send(Poke(1)).id());
        assert_eq!(game.actor(nut).calls, [On::Ready, On::Poke(1)]);
        assert_eq!(game.world().all::<Actor>().count(), 1);
        assert_eq!(game.nut(nut).type_info().base(), Some("Guard"));
        assert_eq!(info(game, "Guard").property("post").unwrap().kind, Kind::Vec3);

        set(game, nut, "notes", json!({"any": [1]})).unwrap();
        set(game, nut, "a.b", json!(2.0)).unwrap();
        let wanted = json!({"lives": 5, "count": 2, "post": [1.0, 2.0, 3.0], "pace": 1.5, "notes": {"any": [1]}, "a.b": 2});
        let copy = game.load(&game.world().dump(nut).unwrap());
        for (name, value) in wanted.as_object().unwrap() {
            assert_eq!(&game.world().property(copy, name).unwrap(), value);
        }

        for (name, wrong) in [
            ("lives", json!("many")),
            ("shy", json!(7)),
            ("post", json!([1])),
            ("motto", json!([])),
        ] {
            let text = json!({"type": "Guard", "name": "G", name: wrong}).to_string();
            assert_says(&game.world().instantiate_text(&text).unwrap_err(), &[name]);
            assert_eq!(set(game, nut, name, wrong).unwrap_err().kind(), ErrorKind::BadProperty);
        }
    });
}

#[test]
fn a_mistake_in_registering_stops_the_start_with_its_cause() {
    macro_rules! nuts {
        ($($name:ident on $base:ty { $($field:ident),* } $(describes $property:literal)?;)*) => {$(
            #[derive(Default, Serialize, Deserialize)]
            struct $name { $($field: f32),* }

            impl Nut for $name {
                type Base = $base;

                $(fn describe(ty: &mut Describe<Self>) {
                    ty.help($property, "");
                })?
            }
        )*};
    }
    nuts! {
        Shadow on WorldNut { scale };
        Named on PlainNut { name };
        Typo on PlainNut { speed } describes "sped";
        Heir on Typo {};
    }

    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Bare(f32);

    impl Component for Bare {}

    let cases = [
        (app().register::<Actor>("Again"), ErrorKind::RegisteredTwice, "Actor"),
        (app().register::<Turret>("mesh nut"), ErrorKind::RegisteredTwice, "mesh nut"),
        (app().component::<Health>("Again"), ErrorKind::RegisteredTwice, "Again"),
        (app().register::<Shadow>("Shadow"), ErrorKind::BadType, "\"scale\""),
        (app().register::<Named>("Named"), ErrorKind::BadType, "\"name\""),
        (
            app().register::<Typo>("Typo").register::<Heir>("Heir"),
            ErrorKind::UnknownProperty,
            "\"speed\"?",
        ),
        (app().component::<Bare>("Bare"), ErrorKind::BadType, "named fields"),
        (app().define("Guard", "Actr", json!({})), ErrorKind::UnknownType, "\"Actor\"?"),
        (app().define("Guard", "Actor", json!([])), ErrorKind::BadType, "object"),
        (app().define("Guard", "Actor", json!({"Count": 1})), ErrorKind::BadType, "\"Count\""),
    ];
    for (app, kind, words) in cases {
        let error = app.build().err().unwrap();
        assert_eq!(error.kind(), kind, "{error}");
        assert_says(&error, &[words]);
    }
}
