//! Reads and edits options.json, and applies the overrides from code and from the command line.

mod by_name;
mod edit;

pub(crate) use edit::with_option;

use crate::base::{Choice, Error, ErrorKind, OPTIONS_FILE, Options, suggestion};
use crate::features::rendering::EnvironmentNut;
use crate::world::World;
use scurry_assets::json::{Document, Node, same_name};
use scurry_assets::{AssetError, Assets, FORMAT_VERSION, check_version, read_file};
use serde::Serialize;
use serde_json::Value;

/// The required options, each with the errors for a missing and for an invalid value.
pub(crate) const REQUIRED: [(&str, ErrorKind, ErrorKind); 5] = [
    ("Window Name", ErrorKind::NoWindowName, ErrorKind::NoWindowName),
    ("Window Size", ErrorKind::NoWindowSize, ErrorKind::BadWindowSize),
    ("On Load Nut", ErrorKind::NoOnLoadNut, ErrorKind::NoOnLoadNut),
    ("Background Color", ErrorKind::NoBackgroundColor, ErrorKind::BadBackgroundColor),
    ("Target FPS", ErrorKind::NoTargetFps, ErrorKind::NoTargetFps),
];

/// The options that are texts. A shell takes the quotes off a value, so `--set` does not need them.
const TEXTS: [&str; 12] = [
    "Window Name",
    "On Load Nut",
    "First State",
    "Error Texts",
    "Save Folder",
    "Former Save Folder",
    "Game Id",
    "Icon",
    "Graphics API",
    "Render Preset",
    "Tone Mapping",
    "Debug View",
];

/// Reads and parses a project's options file.
pub(crate) fn read_options_file(project: &Assets) -> Result<Document, Error> {
    let path = project.dir().join(OPTIONS_FILE);
    let shown = path.display().to_string();
    let is_packed = project.is_packed(OPTIONS_FILE);
    let document = if is_packed { project.bytes(OPTIONS_FILE) } else { read_file(&path, &shown) }
        .and_then(|bytes| Document::parse(&shown, &bytes))
        .map_err(|cause| Error::caused_by(ErrorKind::OptionsUnreadable, cause))?;
    if document.root().entries().is_none() {
        let cause = "expected an object, in braces";
        return Err(Error::new(ErrorKind::OptionsUnreadable, &[&cause]).at(document.root()));
    }
    check_version(document.root(), FORMAT_VERSION)?;
    Ok(document)
}

/// All of options.json but the extensions' settings.
#[derive(Clone, Default, Serialize)]
pub(crate) struct GameOptions {
    #[serde(flatten)]
    pub engine: Options,
    /// The options that a scene can override.
    #[serde(flatten, serialize_with = "EnvironmentNut::as_options")]
    pub environment: EnvironmentNut,
}

impl GameOptions {
    /// The options that are in force in a world.
    pub fn of(world: &World) -> Self {
        let environment = world.render_service().environment.clone();
        Self { engine: world.services.options.clone(), environment }
    }

    pub fn keys() -> impl Iterator<Item = &'static str> + Clone {
        Options::KEYS.iter().chain(EnvironmentNut::OPTIONS).copied()
    }

    /// Whether an extension cannot have this name. An option that came after 0.1, and has a name that
    /// a game may well have used, yields it.
    pub fn reserves(name: &str) -> bool {
        Self::known(name, &[]).is_ok_and(|key| !["Sky", "Fog"].contains(&key))
    }

    pub fn set(&mut self, key: &str, value: Node<'_>) -> Result<(), AssetError> {
        self.engine.set(key, value)?;
        self.environment.set_option(key, value)
    }

    /// Takes each option from the last override that names it, or else from the file, or else its
    /// default. An override is a key and a value in JSON. The file may also have `sections`, the
    /// extensions' settings. An invalid option keeps its default, and is added to `problems`.
    pub fn gather(
        file: Option<&Document>,
        overrides: &[(String, String)],
        sections: &[&str],
        problems: &mut Vec<Error>,
    ) -> Result<Self, Error> {
        let mut given = Vec::new();
        for (key, json) in overrides {
            let known = Self::known(key, sections).map_err(|error| usage(&error))?;
            let is_bare =
                TEXTS.contains(&known) && !json.trim_start().starts_with('"') && json != "null";
            let json = if is_bare { Value::from(json.as_str()).to_string() } else { json.clone() };
            let value = Document::parse(&format!("--set '{key}'"), json.as_bytes())
                .map_err(|error| usage(&error))?;
            given.push((known, value));
        }
        let mut seen = Vec::new();
        for (key, value) in file.and_then(|it| it.root().entries()).into_iter().flatten() {
            match Self::known(key, sections) {
                Ok(known) if seen.contains(&known) => {
                    let cause = value.set_twice(known);
                    problems.push(Error::caused_by(ErrorKind::OptionsUnreadable, cause));
                }
                Ok(known) => seen.push(known),
                Err(_) if ["version", "$schema"].iter().any(|it| same_name(it, key)) => {}
                Err(unknown) => problems.push(unknown.at(value)),
            }
        }

        let mut options = Self::default();
        for key in Self::keys().filter(|key| !sections.iter().any(|it| same_name(it, key))) {
            let required = REQUIRED.iter().find(|(name, ..)| *name == key);
            let value = match given.iter().rfind(|(name, _)| *name == key) {
                Some((_, value)) => Some(value.root()).filter(|value| !value.is_null()),
                None => file.and_then(|file| file.root().get(key)),
            };
            let Some(value) = value else {
                if let (Some(&(_, missing, _)), Some(file)) = (required, file) {
                    problems.push(Error::new(missing, &[&"it is missing"]).at(file.root()));
                }
                continue;
            };
            let mut changed = options.clone();
            match (changed.set(key, value), required) {
                (Ok(()), _) => options = changed,
                (Err(cause), Some(&(_, _, wrong))) => problems.push(Error::caused_by(wrong, cause)),
                (Err(cause), None) => {
                    let error = Error::new(ErrorKind::BadOption, &[&key, &cause.message]);
                    problems.push(error.at(value));
                }
            }
        }
        Ok(options)
    }

    /// Reads `"Plugins"` alone. Plugins add settings, so they are needed before the other options
    /// can be read. An invalid list is reported later, by [`Self::gather`].
    pub fn plugins(file: Option<&Document>, overrides: &[(String, String)]) -> Vec<Choice> {
        let read = |list: Node<'_>| list.read().ok();
        match overrides.iter().rfind(|(key, _)| same_name(key, "Plugins")) {
            Some((key, json)) => {
                Document::parse(key, json.as_bytes()).ok().and_then(|list| read(list.root()))
            }
            None => file.and_then(|file| read(file.root().get("Plugins")?)),
        }
        .unwrap_or_default()
    }

    /// The canonical spelling of the option or the section that a key names.
    pub fn known<'k>(key: &str, sections: &[&'k str]) -> Result<&'k str, Error> {
        let shorten = |key: &'static str| -> &'k str { key };
        let keys = || Self::keys().map(shorten).chain(sections.iter().copied());
        keys()
            .find(|known| same_name(known, key))
            .ok_or_else(|| Error::new(ErrorKind::UnknownOption, &[&key, &suggestion(key, keys())]))
    }
}

fn usage(cause: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::Usage, &[cause])
}
