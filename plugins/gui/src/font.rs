//! A game's own font, as a resource.

use egui::{FontData, FontDefinitions, FontFamily, RawInput, Ui};
use scurry::{AssetError, Resource, Source};
use std::sync::Arc;

const NAME: &str = "game";

/// A TrueType or OpenType file. Missing glyphs come from the built-in font.
pub struct Font(Arc<FontData>);

impl Font {
    pub(crate) fn definitions(font: Option<&Self>) -> FontDefinitions {
        let mut fonts = FontDefinitions::default();
        if let Some(Self(data)) = font {
            fonts.font_data.insert(NAME.into(), Arc::clone(data));
            fonts.families.entry(FontFamily::Proportional).or_default().insert(0, NAME.into());
        }
        fonts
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
        let font = Self(Arc::new(FontData::from_owned(bytes)));
        let trial = egui::Context::default();
        trial.set_fonts(Self::definitions(Some(&font)));
        let write = |ui: &mut Ui| drop(ui.label("A"));
        trial.run_ui(RawInput::default(), write).textures_delta.clear();
        Ok(font)
    }
}
