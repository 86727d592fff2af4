//! The player's profile: values by name that every state sees, and that outlive the run.
//!
//! It is no part of a world, so loading a game leaves it alone.

use crate::base::{CowBox, Error, ErrorKind, Fields, disk, is_all_finite};
use crate::world::{Context, Snapshot, World};
use parking_lot::Mutex;
use scurry_assets::json::Document;
use scurry_assets::{FORMAT_VERSION, check_version, read_file};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

const FILE: &str = "profile.json";
/// Where a file that could not be read is kept, before it is written over.
const DAMAGED_FILE: &str = "profile.damaged.json";
/// The most bytes of JSON in one value. The whole file is written for each change.
const MAX_VALUE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Profile {
    pub values: CowBox<Fields>,
    /// The values that the file has, or is about to.
    written: CowBox<Fields>,
    /// Whether the file could not be read, and the writer has yet to keep a copy of it.
    needs_copy: Arc<Mutex<bool>>,
}

impl Profile {
    pub fn new(values: Fields) -> Self {
        let values = CowBox::new(values);
        Self { written: values.clone(), values, ..Self::default() }
    }

    /// The profile in a folder of saved games. With an error, it starts empty.
    pub fn read(folder: &Path) -> (Self, Option<Error>) {
        let file = folder.join(FILE);
        match if file.exists() { read_values(&file) } else { Ok(Fields::new()) } {
            Ok(values) => (Self::new(values), None),
            Err(error) => {
                let needs_copy = Arc::new(true.into());
                (Self { needs_copy, ..Self::default() }, Some(error.into_warning()))
            }
        }
    }
}

fn read_values(file: &Path) -> Result<Fields, Error> {
    let shown = file.to_string_lossy();
    let document = Document::parse(&shown, &read_file(file, &shown)?)?;
    check_version(document.root(), FORMAT_VERSION)?;
    let values = document.root().get("values").unwrap_or(document.root());
    let read = serde_json::from_str(&values.to_text())
        .ok()
        .filter(|_| document.root().get("values").is_some());
    Ok(read.ok_or_else(|| values.expected("\"values\" by name, in braces"))?)
}

impl Snapshot {
    /// A value of the player's profile, unless there is none of that name or it is no `T`.
    ///
    /// ```
    /// # use scurry::prelude::*;
    /// fn finish_level(cx: &mut Context, level: u32) {
    ///     let unlocked: u32 = cx.world().profile("unlocked").unwrap_or(1);
    ///     cx.set_profile("unlocked", &unlocked.max(level + 1));
    /// }
    /// ```
    pub fn profile<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.services.assets.scope(|| T::deserialize(self.profile_service().values.get(key)?).ok())
    }

    /// The names of the profile's values.
    pub fn profile_keys(&self) -> impl Iterator<Item = &str> {
        self.profile_service().values.keys().map(String::as_str)
    }

    pub(crate) fn profile_service(&self) -> &Profile {
        self.services.of_features.of()
    }
}

impl World {
    /// Sets a value of the player's profile, which is written when the frame ends. A `None`
    /// removes it.
    pub fn set_profile(&mut self, key: &str, value: &impl Serialize) {
        self.put_profile(key, profile_value(key, value));
    }

    /// Has the file written in the background, if a value has changed.
    pub(crate) fn write_profile(&mut self) {
        let Profile { values, written, needs_copy } = self.profile_service_mut();
        if values.is_same(written) {
            return;
        }
        let former = std::mem::replace(written, values.clone());
        if *former == **values {
            return;
        }
        let (values, needs_copy) = (values.clone(), Arc::clone(needs_copy));
        self.saves().write_file(self, FILE, move |file| {
            let mut needs_copy = needs_copy.lock();
            if *needs_copy && file.exists() {
                std::fs::copy(file, file.with_file_name(DAMAGED_FILE))
                    .map_err(|it| disk::unwritable(file, &it))?;
            }
            *needs_copy = false;
            let text = format!("{:#}\n", json!({ "version": FORMAT_VERSION, "values": *values }));
            disk::write_within_folders(file, text.as_bytes())
        });
    }

    pub(crate) fn profile_service_mut(&mut self) -> &mut Profile {
        self.snapshot.services.of_features.of_mut()
    }

    fn put_profile(&mut self, key: &str, value: Result<Value, Error>) {
        match value {
            Ok(Value::Null) => drop(self.profile_service_mut().values.shift_remove(key)),
            Ok(value) => drop(self.profile_service_mut().values.insert(key.into(), value)),
            Err(error) => self.report(error),
        }
    }
}

impl Context<'_> {
    /// Sets a value of the player's profile at the next sync point. See [`World::set_profile`].
    pub fn set_profile(&mut self, key: &str, value: &impl Serialize) {
        let (key, value) = (key.to_owned(), profile_value(key, value));
        self.defer(move |world| world.put_profile(&key, value));
    }
}

fn profile_value(key: &str, value: &impl Serialize) -> Result<Value, Error> {
    let refused =
        |cause: &dyn std::fmt::Display| Error::new(ErrorKind::BadProperty, &[&key, cause]);
    let text = serde_json::to_string(value).map_err(|cause| refused(&cause))?;
    if text.len() > MAX_VALUE_BYTES {
        return Err(refused(&"a value of the profile is at most 1 MiB"));
    } else if !is_all_finite(value) {
        return Err(refused(&"it is infinite or not a number"));
    }
    serde_json::from_str(&text).map_err(|cause| refused(&cause))
}
