//! [`Translations`]: a table of the game's words in each language.

use crate::plugin::Gui;
use scurry::{AssetError, Resource, Snapshot, Source};
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::BTreeMap;

const VERSION: u32 = 1;

/// For each text as a scene or a script writes it, its words by language. Words that are empty or
/// `null` have yet to be translated.
#[derive(Debug, Deserialize)]
pub struct Translations {
    texts: BTreeMap<String, BTreeMap<String, Option<String>>>,
}

impl Resource for Translations {
    const NAME: &str = "Translations";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        source.versioned_json(VERSION)
    }
}

/// A text in the language of the setting `Gui.language`. For `pt-BR` that is the entry `pt-BR`, or
/// else `pt`, or else the text itself.
pub fn translate<'a>(world: &Snapshot, text: &'a str) -> Cow<'a, str> {
    let translated = || {
        let settings = world.settings::<Gui>()?;
        let (table, language) = (settings.translations.as_ref()?.get(), &*settings.language);
        let entries = table.texts.get(text)?;
        // People write pt-BR, pt_BR and pt-br.
        let plain = |tag: &str| tag.replace('_', "-").to_lowercase();
        let entry = |wanted: &str| {
            let (_, words) = entries.iter().find(|(tag, _)| plain(tag) == plain(wanted))?;
            words.clone().filter(|words| !words.is_empty())
        };
        entry(language).or_else(|| entry(language.split(['-', '_']).next()?))
    };
    translated().map_or(Cow::Borrowed(text), Cow::Owned)
}
