//! Translations, missing glyphs, and the order of right-to-left text.

use crate::harness::*;
use scurry_gui::translate;
use std::sync::{Arc, Mutex};

fn labels(texts: &[&str], width: f32) -> Value {
    let label =
        |text: &&str| nut("LabelNut", "Label", json!({"text": text, "width": width}), json!([]));
    json!([nut("PanelNut", "Hud", json!({}), texts.iter().map(label).collect())])
}

/// Notes the texts that egui is given to draw.
struct Reader(Arc<Mutex<Vec<String>>>);

impl egui::Plugin for Reader {
    fn debug_name(&self) -> &'static str {
        "reader"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        let text = |it: &egui::epaint::ClippedShape| match &it.shape {
            egui::Shape::Text(text) => Some(text.galley.text().to_owned()),
            _ => None,
        };
        let mut texts = Vec::from_iter(output.shapes.iter().filter_map(text));
        // A label is drawn over its own shadow.
        texts.dedup();
        *self.0.lock().unwrap() = texts;
    }
}

fn drawn(game: &mut Game) -> Vec<String> {
    let texts = Arc::default();
    game.engine.world().egui().unwrap().add_plugin(Reader(Arc::clone(&texts)));
    game.steps(1);
    std::mem::take(&mut texts.lock().unwrap())
}

#[test]
fn words_and_signs_come_in_the_order_of_their_direction() {
    // The shaper turns the letters within a word, so each word stays as it is typed.
    let cases = [
        ("אב גד 123", "123 גד אב"),
        ("Go אב גד now", "Go גד אב now"),
        ("אב (new) גד!", "!גד (new) אב"),
        ("אב\n\nגד הו", "אב\n\nהו גד"),
    ];
    let mut game = Game::new(app(), labels(&cases.map(|it| it.0), 0.0));
    assert_eq!(drawn(&mut game), cases.map(|it| it.1));
    assert_eq!(game.errors().len(), 1, "the built-in fonts have no Hebrew");

    let mut game = Game::new(app(), labels(&["אב גד הו זח"], 55.0));
    assert_eq!(drawn(&mut game), ["גד אב\nזח הו"], "the first words are on the first line");
    game.errors();
}

#[test]
fn a_glyph_that_no_font_has_is_warned_of_once() {
    let mut game = Game::new(app(), labels(&["Ελληνικά и ещё → a\u{200d}b", "汉字 汉"], 0.0));
    game.steps(3);
    let errors = game.errors();
    assert!(
        errors.len() == 1 && errors[0].contains("no font has 汉 (U+6C49), 字 (U+5B57)."),
        "{errors:?}"
    );
}

#[test]
fn widgets_show_their_words_in_the_language_that_a_choice_sets() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("words.json");
    let texts = json!({"Play": {"de": "Spielen", "pt": "Jogar", "pt-BR": null}, "Quit": {"pt": ""}, "Language": {"pt": "Língua", "pt_BR": "Idioma"}});
    std::fs::write(&file, json!({"texts": texts}).to_string()).unwrap();
    let choice = json!({"setting": "Gui.language", "options": ["English", "Português"], "values": ["en", "pt-br"]});
    let rows =
        json!([nut("ChoiceNut", "Language", choice, json!([])), button("Play"), button("Quit")]);
    let app = app().saves(folder.path()).option("Gui.translations", file.to_str().unwrap());
    let mut game = Game::new(app, json!([nut("PanelNut", "Menu", json!({"menu": true}), rows)]));
    assert_eq!(translate(game.engine.world(), "Play"), "Play");
    game.keys(&[Key::Right]);
    assert_eq!(drawn(&mut game), ["Idioma", "Português", "Jogar", "Quit"]);
}
