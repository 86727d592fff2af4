//! The properties that every spatial nut may have, and the names that a game's types keep.

use crate::harness::*;

/// Uses two of the engine's names, for values of other types.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Periscope {
    opacity: String,
    viewport: u32,
}

impl Nut for Periscope {
    type Base = CameraNut;
}

fn reloaded(game: &mut Game, nut: NutId) -> (NutId, Value) {
    let text = game.world().scene_text(nut).unwrap();
    (game.load(&text), serde_json::from_str(&text).unwrap())
}

#[test]
fn a_nut_has_an_appearance_only_once_a_property_is_set_and_saves_only_that() {
    let mut game = Game::new(app());
    let plain = game.load(r#"{"type": "MeshNut", "name": "A", "material": {}}"#);
    assert_eq!(game.nut(plain).get::<Appearance>(), None);
    assert_eq!(game.world().property(plain, "opacity").unwrap(), json!(1.0));
    for properties in [json!({"opacity": 0.5, "billboard": "upright"}), json!({"hidden": false})] {
        let mut file = properties.clone();
        (file["type"], file["name"]) = ("WorldNut".into(), "B".into());
        let nut = game.load(&file.to_string());
        let (copy, mut saved) = reloaded(&mut game, nut);
        saved.as_object_mut().unwrap().remove("version");
        assert_eq!(saved, file);
        assert_eq!(game.nut(copy).get::<Appearance>().unwrap(), game.nut(nut).get().unwrap());
    }
    let error =
        game.world().instantiate_text(r#"{"type": "WorldNut", "name": "C", "tint": "red"}"#);
    assert_says(&error.err().unwrap(), &["tint"]);
}

#[test]
fn a_type_keeps_its_names_and_the_engines_values_are_saved_beside_them() {
    let mut game = Game::new(app().register::<Periscope>("Periscope"));
    let file = json!({"type": "Periscope", "name": "It", "opacity": "murky", "viewport": 3, "hidden": true, "inFront": true});
    let nut = game.load(&file.to_string());
    let own = Periscope { opacity: "murky".into(), viewport: 3 };
    assert_eq!(game.world().fields(nut), Some(&own));
    assert!(game.nut(nut).is_hidden() && game.nut(nut).get::<CameraNut>().unwrap().in_front);
    assert_eq!(game.world().property(nut, "opacity").unwrap(), "murky");

    game.edit(|world| {
        let edit = world.edit(nut).modify_appearance(|it| it.opacity = 0.5);
        edit.modify_component(|it: &mut CameraNut| it.viewport.z = 0.5).id()
    });
    let (copy, _) = reloaded(&mut game, nut);
    assert_eq!(game.world().fields(copy), Some(&own));
    assert_eq!(game.nut(copy).get::<Appearance>(), game.nut(nut).get());
    assert_eq!(game.nut(copy).get::<CameraNut>(), game.nut(nut).get());
}

#[test]
fn a_crowd_changes_its_own_appearances_and_each_others() {
    each(|game| {
        let target = game.add("Target", WorldNut);
        let crowd = game.crowd(once(On::Update, move |me, cx| {
            cx.appearance_mut().render_layers = me.count;
            cx.appearance_mut().render_layers += 1;
            cx.edit(target).modify_appearance(|it| it.render_layers += 1);
        }));
        game.step();
        let layers = |nut| game.nut(nut).get::<Appearance>().unwrap().render_layers;
        assert!(crowd.into_iter().map(layers).eq(1..=CROWD as u32));
        assert_eq!(layers(target), CROWD as u32);
    });
}
