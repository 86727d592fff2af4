//! Paths between nuts, and keeping those in properties true while nuts are renamed and moved.

use super::tree::{Key, Properties, Tree};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_assets::Steps;
use serde_json::Value;

/// The keys whose texts are never paths of nuts, or are paths within a prefab.
const NOT_PATHS: [&str; 4] = ["name", "type", "prefab", "overrides"];

/// Spells and follows paths in a tree, which must not change meanwhile.
pub struct Paths<'t> {
    tree: &'t Tree,
    root: Key,
    /// The children of each parent that has been looked at, by their steps and the other way round.
    children: FxHashMap<Key, FxHashMap<String, Key>>,
    steps: FxHashMap<Key, String>,
}

/// A text in a nut's properties that leads to a nut.
pub(super) struct Reference {
    pub holder: Key,
    /// Its place among the holder's [`texts`].
    place: usize,
    path: String,
    to: Target,
}

/// A nut, and the steps that go on into the prefab that it places.
type Target = (Key, String);

impl<'t> Paths<'t> {
    /// For the nuts at and below `root`.
    pub fn new(tree: &'t Tree, root: Key) -> Self {
        Self { tree, root, children: FxHashMap::default(), steps: FxHashMap::default() }
    }

    /// The path that leads from one nut to another, or with no `from`, from the root of the world.
    pub fn between(&mut self, from: Option<Key>, to: Key) -> String {
        let mut ups: Vec<Key> = from.into_iter().flat_map(|it| self.tree.lineage(it)).collect();
        let mut downs: Vec<Key> = self.tree.lineage(to).collect();
        while !ups.is_empty() && ups.last() == downs.last() {
            ups.pop();
            downs.pop();
        }
        let downs: Vec<String> = downs.into_iter().rev().map(|nut: Key| self.step(nut)).collect();
        let steps = ups.iter().map(|_| "..").chain(downs.iter().map(String::as_str));
        match steps.collect::<Vec<&str>>().join("/") {
            path if from.is_none() => format!("/{path}"),
            path if path.is_empty() => ".".into(),
            path => path,
        }
    }

    /// Every reference. A text counts if it leads to a nut, and either has one of these `keys` or
    /// starts as only a path does. So those of types that this build does not know are found too.
    pub(super) fn references(&mut self, keys: &FxHashSet<String>) -> Vec<Reference> {
        let (tree, mut found): (&Tree, Vec<Reference>) = (self.tree, Vec::new());
        for holder in tree.subtree(self.root) {
            let mut place: usize = 0;
            texts(tree.properties(holder), &mut |key: &str, path: &str| {
                let is_path: bool = path.starts_with("../") || path.starts_with('/');
                if (is_path || (keys.contains(key) && !path.is_empty()))
                    && let Some(to) = self.follow(holder, path)
                {
                    found.push(Reference { holder, place, path: path.into(), to });
                }
                place += 1;
            });
        }
        found
    }

    /// The path by which a reference leads where it did, if that is another now.
    pub(super) fn respelling(&mut self, reference: &Reference) -> Option<String> {
        let Reference { holder, path, to: to @ (nut, inside), .. }: &Reference = reference;
        let is_there = |nut: Key| self.tree.lineage(nut).last() == Some(self.root);
        if !is_there(*holder) || !is_there(*nut) || self.follow(*holder, path).as_ref() == Some(to)
        {
            return None;
        }
        let path: String = self.between((!path.starts_with('/')).then_some(*holder), *nut);
        Some(if inside.is_empty() { path } else { format!("{path}/{inside}") })
    }

    fn follow(&mut self, from: Key, path: &str) -> Option<Target> {
        let (mut at, mut rest): (Key, &str) = (from, path);
        if let Some(absolute) = path.strip_prefix('/') {
            let (first, below): (&str, &str) = absolute.split_once('/').unwrap_or((absolute, ""));
            (at, rest) = (first == self.step(self.root)).then_some((self.root, below))?;
        }
        while !rest.is_empty() {
            let (step, below): (&str, &str) = rest.split_once('/').unwrap_or((rest, ""));
            at = match step {
                "" | "." => at,
                ".." => self.tree.parent(at)?,
                _ => match self.children_of(at).get(step) {
                    Some(&child) => child,
                    None => return self.tree.text_of(at, "prefab").map(|_| (at, rest.into())),
                },
            };
            rest = below;
        }
        Some((at, String::new()))
    }

    fn step(&mut self, nut: Key) -> String {
        let Some(parent) = self.tree.parent(nut) else {
            return Steps::default().next(self.tree.name(nut)).into();
        };
        self.children_of(parent);
        self.steps[&nut].clone()
    }

    fn children_of(&mut self, parent: Key) -> &FxHashMap<String, Key> {
        self.children.entry(parent).or_insert_with(|| {
            let mut steps: Steps<'_> = Steps::default();
            let named = |&child: &Key| -> (String, Key) {
                let step: String = steps.next(self.tree.name(child)).into();
                self.steps.insert(child, step.clone());
                (step, child)
            };
            self.tree.children(parent).iter().map(named).collect()
        })
    }
}

impl Reference {
    /// Gives it another path, in its holder's properties. They must have the same texts as when it
    /// was found, apart from the name.
    pub fn rewrite(&self, properties: &mut Properties, path: String) {
        let own = properties.iter_mut().filter(|(key, _)| !NOT_PATHS.contains(&key.as_str()));
        let mut due: Vec<&mut Value> = own.map(|(_, value)| value).rev().collect();
        let mut place: usize = 0;
        while let Some(value) = due.pop() {
            match value {
                Value::String(text) if place == self.place => return *text = path,
                Value::String(_) => place += 1,
                Value::Array(items) => due.extend(items.iter_mut().rev()),
                Value::Object(entries) => due.extend(entries.values_mut().rev()),
                _ => {}
            }
        }
    }
}

/// Visits each text that may be a path in order, with the nearest key above it.
fn texts(properties: &Properties, visit: &mut dyn FnMut(&str, &str)) {
    fn within(key: &str, value: &Value, visit: &mut dyn FnMut(&str, &str)) {
        match value {
            Value::String(text) => visit(key, text),
            Value::Array(items) => items.iter().for_each(|item: &Value| within(key, item, visit)),
            Value::Object(entries) => entries.iter().for_each(|(key, it)| within(key, it, visit)),
            _ => {}
        }
    }
    let own = properties.iter().filter(|(key, _)| !NOT_PATHS.contains(&key.as_str()));
    own.for_each(|(key, value): (&String, &Value)| within(key, value, visit));
}
