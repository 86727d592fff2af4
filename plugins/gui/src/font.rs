//! A game's own fonts, and the warning for a glyph that none of them has.

use egui::epaint::{ClippedShape, Shape};
use egui::{FontData, FontDefinitions, FontFamily, RawInput, Ui};
use scurry::{AssetError, Error, Resource, Source};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// The most glyphs that one warning shows.
const MAX_LISTED: usize = 12;

/// A TrueType or OpenType file.
#[derive(Debug)]
pub struct Font(Arc<FontData>);

/// A game's fonts. A glyph comes from the first of its own that has it, or else from the built-in
/// one, or else from a fallback.
#[derive(Clone, Default)]
pub(crate) struct Fonts {
    pub own: Vec<Arc<Font>>,
    pub fallbacks: Vec<Arc<Font>>,
}

/// The characters beyond ASCII that have been drawn since the fonts last changed.
#[derive(Default)]
pub(crate) struct SeenGlyphs(BTreeSet<char>);

/// The game's fonts. Widget nuts use them also under a host, whose own text does not.
pub(crate) fn widget_family() -> FontFamily {
    FontFamily::Name("game".into())
}

impl Fonts {
    /// Under a host, they are for the widget nuts alone.
    pub fn definitions(&self, is_for_all_text: bool) -> FontDefinitions {
        let mut all = FontDefinitions::default();
        let [own, fallbacks] =
            [("game", &self.own), ("fallback", &self.fallbacks)].map(|(role, fonts)| {
                let names = Vec::from_iter((0..fonts.len()).map(|at| format!("{role} {at}")));
                all.font_data.extend(
                    names.iter().cloned().zip(fonts.iter().map(|font| Arc::clone(&font.0))),
                );
                names
            });
        // The monospaced font has arrows, and accents that the other lacks.
        let [usual, monospaced] =
            [FontFamily::Proportional, FontFamily::Monospace].map(|it| all.families[&it].clone());
        let names = [own, usual, fallbacks, monospaced].concat();
        if is_for_all_text {
            all.families.insert(FontFamily::Proportional, names.clone());
        }
        all.families.insert(widget_family(), names);
        all
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let is_same = |a: &[Arc<Font>], b: &[Arc<Font>]| {
            a.iter().map(Arc::as_ptr).eq(b.iter().map(Arc::as_ptr))
        };
        is_same(&self.own, &other.own) && is_same(&self.fallbacks, &other.fallbacks)
    }
}

impl Resource for Font {
    const NAME: &str = "Font";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let bytes = source.bytes()?;
        if !matches!(bytes.first_chunk(), Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf")) {
            return Err(source.error("it is not a TrueType or OpenType font"));
        }
        // egui panics on a damaged font. A trial run makes that a failed load, not a dead GUI.
        let data = Arc::new(FontData::from_owned(bytes));
        let trial = egui::Context::default();
        let own = vec![Arc::new(Self(Arc::clone(&data)))];
        trial.set_fonts(Fonts { own, ..Fonts::default() }.definitions(true));
        let write = |ui: &mut Ui| drop(ui.label("A"));
        trial.run_ui(RawInput::default(), write).textures_delta.clear();
        Ok(Self(data))
    }
}

impl SeenGlyphs {
    /// One warning for all the characters among these shapes that are new, and that no font has.
    pub fn check(&mut self, egui: &egui::Context, shapes: &[ClippedShape]) -> Option<Error> {
        let mut missing = Vec::new();
        for ClippedShape { shape, .. } in shapes {
            let Shape::Text(text) = shape else { continue };
            for section in &text.galley.job.sections {
                let Range { start, end } = section.byte_range.clone();
                let letters =
                    text.galley.job.text[start.0..end.0].chars().filter(|&it| is_visible(it));
                let new = letters.filter(|&it| self.0.insert(it));
                missing.extend(new.filter(|&it| {
                    !egui.fonts_mut(|fonts| fonts.has_glyph(&section.format.font_id, it))
                }));
            }
        }
        let listed = Vec::from_iter(
            missing.iter().take(MAX_LISTED).map(|&it| format!("{it} (U+{:04X})", u32::from(it))),
        );
        let more = if missing.len() > MAX_LISTED { " and more" } else { "" };
        let advice =
            "Add a font that has them to the theme's \"fonts\", or to \"Gui.fallbackFonts\"";
        (!listed.is_empty())
            .then(|| Error::warning(format!("no font has {}{more}. {advice}", listed.join(", "))))
    }
}

/// Whether a character beyond ASCII needs a glyph. Joiners, selectors and marks of direction do not.
fn is_visible(letter: char) -> bool {
    let is_formatting = matches!(letter, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}');
    !(letter.is_ascii() || letter.is_whitespace() || letter.is_control() || is_formatting)
}
