//! Seeded themes and translations: words come back as written, and damage is never a panic.

use crate::damage::pick;
use crate::damage_file::damaged_file;
use crate::harness::*;
use scurry::{Random, Resource};
use scurry_gui::{Theme, Translations, translate};
use std::fs;
use tempfile::TempDir;

fn menu() -> Game {
    let widget = |kind| nut(kind, "Quit", json!({}), json!([]));
    let widgets = ["BarNut", "SliderNut", "CheckboxNut", "TextFieldNut"].map(widget);
    let rows = Value::from_iter([button("Play")].into_iter().chain(widgets));
    let panel = nut("PanelNut", "Menu", json!({"menu": true}), rows);
    Game::new(app().option("Gui.language", "pt-BR"), json!([panel]))
}

/// Shows a menu with each damaged file that loads as the value of a setting.
fn show_damaged<T: Resource>(setting: &str, sound: &Value, folder: &TempDir) {
    let (mut game, mut random, mut shown) = (menu(), Random::new(1), 0);
    for number in 0..300 {
        let name = format!("{number}.json");
        let file = folder.path().join(&name);
        fs::write(&file, damaged_file(sound, &mut random)).unwrap();
        match game.engine.world().load::<T>(file.to_str().unwrap()) {
            Ok(_) => {
                game.engine.edit(|world| world.set_setting("Gui", setting, json!(file))).unwrap();
                game.steps(1);
                shown += 1;
            }
            Err(error) => {
                let error = error.to_string();
                assert!(error.contains(&name) && !error.contains("panicked"), "{error}");
            }
        }
        let errors = game.errors();
        assert!(errors.iter().all(|it| !it.contains("panicked")), "{errors:?}");
    }
    assert!((30..290).contains(&shown), "{shown}");
}

#[test]
fn a_damaged_theme_is_shown_or_refused_with_its_file() {
    let folder = TempDir::new().unwrap();
    let (picture, header) = (folder.path().join("frame.tga"), [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    fs::write(&picture, [&header[..], &[8, 0, 8, 0, 24, 32], &[200; 8 * 8 * 3]].concat()).unwrap();
    let theme = json!({
        "version": 1, "fonts": [], "rounding": 10,
        "textColor": [1, 0.9, 0.8], "accentColor": [1, 0.7, 0.2], "selectionColor": [1, 0.8, 0.3],
        "panel": {"color": [0.1, 0.1, 0.2], "border": 3},
        "button": {"image": picture, "border": 2},
        "field": {"image": picture, "color": [1, 1, 0], "border": [1, 2, 3, 4]},
        "bar": {"color": [1, 0, 1]},
    });
    show_damaged::<Theme>("theme", &theme, &folder);
}

#[test]
fn damaged_translations_are_shown_or_refused_with_their_file() {
    let texts = json!({
        "Play": {"de": "Spielen", "pt": "Jogar אב (גד)", "pt-BR": null},
        "Quit": {"pt": "", "pt_BR": "Saída\n出口"},
    });
    let table = json!({"version": 1, "texts": texts});
    show_damaged::<Translations>("translations", &table, &TempDir::new().unwrap());
}

#[test]
fn any_text_is_translated_to_the_words_that_were_written_for_it() {
    let (folder, mut random) = (TempDir::new().unwrap(), Random::new(2));
    let pieces = ["a", "A", " ", "_", "é", "𝄞", "\"", "\\", "\n", "//", "/*", "$", "1", "true"];
    let mut text = || String::from_iter((0..=random.below(4)).map(|_| *pick(&pieces, &mut random)));
    let texts = Value::from_iter((0..1000).map(|_| (text(), json!({"de": text(), "pt": text()}))));
    let file = folder.path().join("words.json");
    fs::write(&file, json!({"texts": texts}).to_string()).unwrap();
    let app = app().option("Gui.translations", json!(file)).option("Gui.language", "pt-BR");
    let game = Game::new(app, json!([]));
    for (text, words) in texts.as_object().unwrap() {
        assert_eq!(words["pt"], *translate(game.engine.world(), text), "{text:?}");
    }
}
