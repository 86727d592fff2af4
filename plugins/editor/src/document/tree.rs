//! The nuts of a document: JSON objects, linked into one tree for each file.
//!
//! A nut is never freed. Removing it only unlinks it, so its [`Key`] is valid again after an undo.
//!
//! A nut inside a placed prefab can have a key too, as a [`Part`]. It has a parent but is among no
//! nut's children, and its properties are its entry in the instance's `"overrides"`.

use super::comments::Comments;
use rustc_hash::FxHashSet;
use scurry::files::{Steps, same_name};
use serde_json::Value;
use std::sync::{Arc, LazyLock};

/// The keys that describe a file, and so belong only to its root.
pub(super) const FILE_KEYS: [&str; 3] = ["version", "$schema", "$game"];

/// A nut's JSON without its children, with keys in the file's order and spelling.
pub type Properties = serde_json::Map<String, Value>;

/// Identifies a nut for as long as its document is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId {
    pub(super) index: usize,
    /// False for a data file.
    pub is_scene: bool,
}

/// A nut of a prefab, as one instance has it.
pub struct Part {
    /// The nut that places the prefab.
    pub instance: Key,
    /// The path from the instance, which is the key of the part's override.
    pub path: String,
    /// The part's name in the prefab.
    pub(super) name: String,
}

/// All the nuts. A clone shares their properties, so it is cheap enough to hand to another thread.
#[derive(Clone, Default)]
pub struct Tree(Vec<Nut>);

#[derive(Clone)]
struct Nut {
    data: Arc<NutData>,
    parent: Option<Key>,
    children: Vec<Key>,
    file: FileId,
    part: Option<Arc<Part>>,
}

/// A nut's properties and comments. They are shared, so an edit makes a new copy.
#[derive(Clone, Default)]
pub struct NutData {
    pub properties: Properties,
    pub(super) comments: Comments,
}

impl NutData {
    /// Whether both would be written as the same text.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.properties.iter().eq(&other.properties) && self.comments.0 == other.comments.0
    }
}

impl Default for FileId {
    fn default() -> Self {
        Self::FIRST
    }
}

impl FileId {
    /// The scene that a document starts with.
    pub const FIRST: Self = Self { index: 0, is_scene: true };
}

impl Tree {
    pub fn properties(&self, nut: Key) -> &Properties {
        static NONE: LazyLock<Properties> = LazyLock::new(Properties::new);
        match self.part(nut) {
            Some(_) => self.override_of(nut).and_then(Value::as_object).unwrap_or(&NONE),
            None => &self.data(nut).properties,
        }
    }

    pub fn part(&self, nut: Key) -> Option<&Part> {
        self.nut(nut).part.as_deref()
    }

    /// The instance that a part belongs to, or else the nut itself.
    pub fn whole(&self, nut: Key) -> Key {
        self.part(nut).map_or(nut, |part| part.instance)
    }

    /// An instance's overrides, by the paths of its parts.
    pub fn overrides(&self, instance: Key) -> impl Iterator<Item = (&str, &Value)> {
        let all = self.get(instance, &["overrides"]).and_then(Value::as_object);
        let given = all.into_iter().flatten().filter(|(_, value)| !value.is_null());
        given.map(|(path, value)| (path.trim_start_matches("./"), value))
    }

    /// A part's override: an object, or `false` if the part is removed.
    pub fn override_of(&self, nut: Key) -> Option<&Value> {
        let Part { instance, path, .. } = self.part(nut)?;
        self.overrides(*instance).find(|(key, _)| key == path).map(|(_, value)| value)
    }

    /// The file that an instance places, or that a part comes from.
    pub fn prefab(&self, nut: Key) -> Option<&str> {
        self.text_of(self.whole(nut), "prefab")
    }

    /// The value at a path of keys, each in any spelling that a file may have, unless it is `null`.
    pub fn get(&self, nut: Key, address: &[impl AsRef<str>]) -> Option<&Value> {
        let (first, rest) = address.split_first()?;
        let start = entry(self.properties(nut), first.as_ref())?;
        rest.iter().try_fold(start, |value, key| entry(value.as_object()?, key.as_ref()))
    }

    pub fn text_of(&self, nut: Key, key: &str) -> Option<&str> {
        self.get(nut, &[key])?.as_str()
    }

    /// A nut's name. An unnamed prefab instance takes its file's stem.
    pub fn name(&self, nut: Key) -> &str {
        let inherited = || self.part(nut).map(|it| &*it.name).or(self.prefab(nut).map(stem));
        self.text_of(nut, "name").or_else(inherited).unwrap_or("")
    }

    /// A nut's parent. A root has none, nor has a nut that was removed.
    pub fn parent(&self, nut: Key) -> Option<Key> {
        self.nut(nut).parent
    }

    pub fn children(&self, nut: Key) -> &[Key] {
        &self.nut(nut).children
    }

    /// A nut's children in order, each with its path segment.
    pub(super) fn children_by_step(&self, nut: Key) -> impl Iterator<Item = (String, Key)> {
        let mut steps = Steps::default();
        self.children(nut).iter().map(move |&child| (steps.next(self.name(child)).into(), child))
    }

    pub fn file(&self, nut: Key) -> FileId {
        self.nut(nut).file
    }

    /// A nut, and then each of its ancestors.
    pub fn ancestors(&self, nut: Key) -> impl Iterator<Item = Key> {
        std::iter::successors(Some(nut), |&below| self.parent(below))
    }

    /// A nut and its descendants, in tree order.
    pub fn subtree(&self, top: Key) -> impl Iterator<Item = Key> {
        let mut stack = vec![top];
        std::iter::from_fn(move || {
            stack.pop().inspect(|&nut| stack.extend(self.children(nut).iter().rev()))
        })
    }

    /// Those of `nuts` that are below `root` with no ancestor among them, in tree order.
    pub(super) fn topmost(&self, root: Key, nuts: &[Key]) -> Vec<Key> {
        let wanted: FxHashSet<Key> = nuts.iter().copied().collect();
        let mut stack = Vec::from_iter(self.children(root).iter().rev().copied());
        let mut found = Vec::new();
        while let Some(nut) = stack.pop().filter(|_| found.len() < wanted.len()) {
            match wanted.contains(&nut) {
                true => found.push(nut),
                false => stack.extend(self.children(nut).iter().rev()),
            }
        }
        found
    }

    /// A nut's current data, which can be kept without a copy.
    pub fn data(&self, nut: Key) -> &Arc<NutData> {
        &self.nut(nut).data
    }

    /// Makes a nut, as the last child of `parent` if there is one.
    pub(super) fn add(&mut self, file: FileId, parent: Option<Key>, data: Arc<NutData>) -> Key {
        let key = Key(self.0.len() as u32);
        self.0.push(Nut { data, parent, children: Vec::new(), file, part: None });
        if let Some(parent) = parent {
            self.nut_mut(parent).children.push(key);
        }
        key
    }

    /// Makes the part that is one step below an instance, or below another part.
    pub(super) fn add_part(&mut self, parent: Key, step: &str) -> Key {
        let path = self.part(parent).map_or(step.into(), |above| format!("{}/{step}", above.path));
        let name = Steps::split(step).map_or(step, |(name, _)| name).replace(Steps::SLASH, "/");
        let part = Part { instance: self.whole(parent), path, name };
        let key = self.add(self.file(parent), None, Arc::default());
        let nut = self.nut_mut(key);
        (nut.parent, nut.part) = (Some(parent), Some(Arc::new(part)));
        key
    }

    /// Makes an unlinked copy of a subtree.
    pub(super) fn copy(&mut self, top: Key) -> Key {
        let first = Key(self.0.len() as u32);
        let mut stack = vec![(top, None)];
        while let Some((nut, parent)) = stack.pop() {
            let copy = self.add(self.file(nut), parent, Arc::clone(self.data(nut)));
            stack.extend(self.children(nut).iter().rev().map(|&child| (child, Some(copy))));
        }
        first
    }

    pub(super) fn swap_data(&mut self, nut: Key, data: &mut Arc<NutData>) {
        std::mem::swap(&mut self.nut_mut(nut).data, data);
    }

    /// The new children must have no other parent.
    pub(super) fn swap_children(&mut self, nut: Key, children: &mut Vec<Key>) {
        let former = std::mem::take(&mut self.nut_mut(nut).children);
        former.iter().for_each(|&child| self.nut_mut(child).parent = None);
        children.iter().for_each(|&child| self.nut_mut(child).parent = Some(nut));
        self.nut_mut(nut).children = std::mem::replace(children, former);
    }

    fn nut(&self, key: Key) -> &Nut {
        &self.0[key.0 as usize]
    }

    fn nut_mut(&mut self, key: Key) -> &mut Nut {
        &mut self.0[key.0 as usize]
    }
}

/// Whether a key is one of these, in any spelling.
pub fn is_among(key: &str, keys: &[&str]) -> bool {
    keys.iter().any(|it| same_name(it, key))
}

/// The value of a key in any spelling, unless it is `null`.
pub fn entry<'p>(properties: &'p Properties, key: &str) -> Option<&'p Value> {
    let loosely = || properties.iter().find(|(known, _)| same_name(known, key)).map(|it| it.1);
    properties.get(key).or_else(loosely).filter(|value| !value.is_null())
}

/// Sets or removes the value at a path of keys. An existing key keeps its order and spelling.
pub fn assign(properties: &mut Properties, address: &[String], value: Option<Value>) {
    let Some((key, rest)) = address.split_first() else { return };
    let spelled = properties.keys().filter(|known| same_name(known, key));
    let key = spelled.min_by_key(|known| *known != key).unwrap_or(key).clone();
    match (value, rest.is_empty()) {
        (Some(value), true) => drop(properties.insert(key, value)),
        (None, true) => drop(properties.shift_remove(&key)),
        (value, false) => {
            if value.is_some() && !properties.get(&key).is_some_and(Value::is_object) {
                properties.insert(key.clone(), Properties::new().into());
            }
            if let Some(Value::Object(inner)) = properties.get_mut(&key) {
                assign(inner, rest, value);
            }
        }
    }
}

/// A file's name, without its folders and its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
