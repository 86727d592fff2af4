//! Edits of the nuts inside a placed prefab, which become the instance's overrides, and the two
//! ways to be rid of an override: reverting it, and applying it to the prefab.

use super::command::Command;
use super::paths::{Paths, Target};
use super::references::written_paths;
use super::transaction::Transaction;
use super::tree::{FILE_KEYS, FileId, Key, Properties, Tree, assign, is_among};
use scurry::Error;
use scurry::files::same_name;
use serde_json::Value;

/// The keys of an instance that say what and where it is, and so override nothing.
const OWN_KEYS: [&str; 9] = [
    "prefab",
    "overrides",
    "name",
    "position",
    "yawPitchRoll",
    "eulerAngles",
    "$rotation",
    "scale",
    "$shared",
];

/// The keys that make up a prefab's structure, which the editor changes only in the prefab.
const STRUCTURE: [&str; 5] = ["name", "type", "prefab", "overrides", "children"];

/// The spellings of a rotation. A nut in a file has only one.
const ROTATIONS: [&str; 3] = ["yawPitchRoll", "eulerAngles", "$rotation"];

/// A path of keys, and its new value.
type Assignment = (Vec<String>, Option<Value>);

/// Whether an instance's property overrides that of the prefab's root.
fn overrides_root(key: &str) -> bool {
    !is_among(key, &OWN_KEYS) && !is_among(key, &FILE_KEYS)
}

/// Whether a part or an instance differs from its prefab, so that there is something to revert.
pub fn is_overridden(tree: &Tree, nut: Key) -> bool {
    match tree.part(nut) {
        Some(_) => tree.override_of(nut).is_some(),
        None => {
            tree.prefab(nut).is_some()
                && (tree.overrides(nut).next().is_some()
                    || tree.properties(nut).keys().any(|key| overrides_root(key)))
        }
    }
}

impl Transaction<'_> {
    pub(super) fn set_override(
        &mut self,
        part: Key,
        address: &[String],
        value: Option<Value>,
    ) -> Result<(), Error> {
        if let Some(key) = address.first().filter(|key| is_among(key, &STRUCTURE)) {
            return Err(Error::custom(format_args!("open the prefab to change a part's {key}")));
        }
        let tree = self.document.tree();
        if tree.override_of(part).is_some_and(|it| !it.is_object()) {
            return Err(Error::custom("that part is removed. Revert it first"));
        }
        let mut properties = tree.properties(part).clone();
        assign(&mut properties, address, value);
        self.put_override(part, (!properties.is_empty()).then(|| properties.into()));
        Ok(())
    }

    /// Removes the scene's parts among these nuts. The overrides below each go with it.
    pub(super) fn remove_parts(&mut self, nuts: &[Key]) {
        for &nut in nuts {
            let tree = self.document.tree();
            let Some(part) = tree.part(nut) else { continue };
            let is_gone = |above| tree.override_of(above).is_some_and(|it| !it.is_object());
            if tree.ancestors(nut).last() == Some(self.root) && !tree.ancestors(nut).any(is_gone) {
                let below = format!("{}/", part.path);
                self.change_overrides(part.instance, |all| {
                    all.retain(|path, _| !path.trim_start_matches("./").starts_with(&below))
                });
                self.put_override(nut, Some(false.into()));
            }
        }
    }

    pub(super) fn revert(&mut self, nut: Key) -> Result<(), Error> {
        self.prefab_of(nut)?;
        match self.document.tree().part(nut) {
            Some(_) => self.put_override(nut, None),
            None => self.change(nut, |data| {
                data.properties
                    .retain(|key, _| !overrides_root(key) && !same_name(key, "overrides"))
            }),
        }
        Ok(())
    }

    pub(super) fn apply_to_prefab(&mut self, nut: Key) -> Result<(), Error> {
        let (path, tree) = (self.prefab_of(nut)?, self.document.tree());
        let prefab = self.document.scene_at(path).filter(|it| *it != tree.file(nut));
        let prefab = prefab.ok_or_else(|| {
            Error::custom("overrides can be applied only to a .nut file").in_file(path, None)
        })?;
        self.document.check_editable(prefab)?;
        let mut sources = vec![nut];
        if tree.part(nut).is_none() {
            let paths = Vec::from_iter(tree.overrides(nut).map(|(path, _)| path.to_owned()));
            sources.extend(paths.iter().map(|path| self.part_at(nut, path)));
        }
        // Found first, since removing one nut of the prefab may change the paths of others.
        let pairs = sources.into_iter().filter_map(|it| Some((it, self.original(it, prefab)?)));
        let mut removed = Vec::new();
        for (source, original) in Vec::from_iter(pairs) {
            if self.document.tree().override_of(source).is_some_and(|it| *it == false) {
                self.put_override(source, None);
                removed.push(original);
            } else {
                self.move_properties(source, original, prefab);
            }
        }
        self.document.apply_in(prefab, self.label, Command::Remove(removed)).map(drop)
    }

    /// The nut of the prefab that an instance or a part is made from.
    fn original(&mut self, nut: Key, prefab: FileId) -> Option<Key> {
        let (tree, root) = (self.document.tree(), self.document.root_of(prefab));
        let path = tree.part(nut).map_or("", |part| &part.path);
        let Target { nut, inside } = Paths::new(tree, root).follow(root, path)?;
        Some(self.part_at(nut, &inside))
    }

    /// Moves overriding properties to the prefab's nut. One that needs this scene stays: a path
    /// that leaves the prefab, or a resource that the scene shares.
    fn move_properties(&mut self, source: Key, original: Key, prefab: FileId) {
        let tree = self.document.tree();
        let part = tree.part(source);
        let depth = part.map_or(0, |part| part.path.split('/').count());
        let is_movable = |(key, value): &(&String, &Value)| {
            let alone = Properties::from_iter([(key.to_string(), Value::clone(value))]);
            let paths = written_paths(&alone, &self.document.reference_keys);
            (part.is_some() || overrides_root(key))
                && !is_among(key, &STRUCTURE)
                && !paths.iter().any(|path| path.leads_above(depth))
                && !value.to_string().contains("\"shared:")
        };
        let movable = tree.properties(source).iter().filter(is_movable);
        let (is_inherited, scene) = (tree.prefab(original).is_some(), tree.file(source));
        for (key, value) in Vec::from_iter(movable.map(|(key, it)| (key.clone(), it.clone()))) {
            let assignments = assignments(&key, &value, original, self.document.tree());
            let mut set = |file, nut, address, value| {
                let command = Command::Set { nut, address, value };
                self.document.apply_in(file, self.label, command).is_ok()
            };
            // A `null` undoes what a prefab has. Where there is none, leaving the key out does.
            let mut is_moved = assignments.into_iter().map(|(address, value)| {
                set(prefab, original, address, value.filter(|it| is_inherited || !it.is_null()))
            });
            if is_moved.all(|it| it) {
                set(scene, source, vec![key], None);
            }
        }
    }

    fn prefab_of(&self, nut: Key) -> Result<&str, Error> {
        self.document.tree().prefab(nut).ok_or_else(|| Error::custom("that nut is of no prefab"))
    }

    fn part_at(&mut self, instance: Key, path: &str) -> Key {
        let steps = path.split('/').filter(|step| !matches!(*step, "" | "."));
        steps.fold(instance, |parent, step| self.document.part(parent, step))
    }

    /// Sets or removes a part's whole override. An existing one keeps its order and its spelling.
    fn put_override(&mut self, nut: Key, value: Option<Value>) {
        let Some(part) = self.document.tree().part(nut) else { return };
        let path = part.path.clone();
        self.change_overrides(part.instance, |all| {
            let spelled = all.keys().find(|key| key.trim_start_matches("./") == path);
            let key = spelled.cloned().unwrap_or(path);
            match value {
                Some(value) => all.insert(key, value),
                None => all.shift_remove(&key),
            };
        });
    }

    /// Changes an instance's `"overrides"`, and takes that key out if none is left.
    pub(super) fn change_overrides(&mut self, instance: Key, change: impl FnOnce(&mut Properties)) {
        let given = self.document.tree().get(instance, &["overrides"]).and_then(Value::as_object);
        let mut all = given.cloned().unwrap_or_default();
        change(&mut all);
        let value = (!all.is_empty()).then(|| all.into());
        self.change(instance, |data| assign(&mut data.properties, &["overrides".into()], value));
    }
}

/// The assignments that give a nut one overriding property, as the loader would merge it.
fn assignments(key: &str, value: &Value, nut: Key, tree: &Tree) -> Vec<Assignment> {
    let mut all = Vec::new();
    match value.as_object().filter(|_| same_name(key, "components")) {
        Some(components) => {
            for (name, value) in components {
                let address = vec![key.to_owned(), name.clone()];
                let of_field = |(field, value): (&String, &Value)| {
                    ([&address[..], std::slice::from_ref(field)].concat(), Some(value.clone()))
                };
                match value.as_object().filter(|_| tree.get(nut, &address).is_some()) {
                    Some(fields) => all.extend(fields.iter().map(of_field)),
                    None => all.push((address, Some(value.clone()))),
                }
            }
        }
        None => {
            let is_rotation = is_among(key, &ROTATIONS[..2]);
            let others = ROTATIONS.iter().filter(|it| is_rotation && !same_name(it, key));
            all.extend(others.map(|other| (vec![other.to_string()], None)));
            all.push((vec![key.into()], Some(value.clone())));
        }
    }
    all
}
