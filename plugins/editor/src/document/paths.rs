//! Builds and resolves the paths between the nuts of a scene.

use super::tree::{Key, Tree};
use rustc_hash::FxHashMap;
use scurry::files::Steps;

/// A path resolver with caches, so the tree must not change while it is in use.
pub struct Paths<'t> {
    pub(super) tree: &'t Tree,
    pub(super) root: Key,
    /// Caches for each visited parent: its children by path segment, and each child's segment.
    children: FxHashMap<Key, FxHashMap<String, Key>>,
    steps: FxHashMap<Key, String>,
}

/// Where a path leads.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Target {
    pub nut: Key,
    /// The rest of the path, which continues inside the nut's prefab.
    pub inside: String,
}

impl<'t> Paths<'t> {
    /// For the nuts at and below `root`.
    pub fn new(tree: &'t Tree, root: Key) -> Self {
        Self { tree, root, children: FxHashMap::default(), steps: FxHashMap::default() }
    }

    /// The path that leads from one nut to another, or with no `from`, from the root of the world.
    pub fn between(&mut self, from: Option<Key>, to: Key) -> String {
        let mut ups: Vec<Key> = from.into_iter().flat_map(|it| self.tree.ancestors(it)).collect();
        let mut downs: Vec<Key> = self.tree.ancestors(to).collect();
        while !ups.is_empty() && ups.last() == downs.last() {
            ups.pop();
            downs.pop();
        }
        let downs: Vec<String> = downs.into_iter().rev().map(|nut| self.step(nut)).collect();
        let steps = ups.iter().map(|_| "..").chain(downs.iter().map(String::as_str));
        match steps.collect::<Vec<&str>>().join("/") {
            path if from.is_none() => format!("/{path}"),
            path if path.is_empty() => ".".into(),
            path => path,
        }
    }

    /// The nut at a path from the root, unless that is within a prefab.
    pub fn find(&mut self, path: &str) -> Option<Key> {
        self.follow(self.root, path).filter(|it| it.inside.is_empty()).map(|it| it.nut)
    }

    /// Whether a nut is in the scene, and has not been removed.
    pub(super) fn contains(&self, nut: Key) -> bool {
        self.tree.ancestors(nut).last() == Some(self.root)
    }

    pub(super) fn follow(&mut self, from: Key, path: &str) -> Option<Target> {
        let (mut at, mut rest) = (from, path);
        if let Some(absolute) = path.strip_prefix('/') {
            let (first, below) = absolute.split_once('/').unwrap_or((absolute, ""));
            (at, rest) = (first == self.step(self.root)).then_some((self.root, below))?;
        }
        while !rest.is_empty() {
            let (step, below) = rest.split_once('/').unwrap_or((rest, ""));
            at = match step {
                "" | "." => at,
                ".." => self.tree.parent(at)?,
                _ => match self.children_of(at).get(step) {
                    Some(&child) => child,
                    None => {
                        let prefab = self.tree.text_of(at, "prefab");
                        return prefab.map(|_| Target { nut: at, inside: rest.into() });
                    }
                },
            };
            rest = below;
        }
        Some(Target { nut: at, inside: String::new() })
    }

    fn step(&mut self, nut: Key) -> String {
        if let Some(part) = self.tree.part(nut) {
            let own = part.path.rsplit('/').next().unwrap_or_default();
            return self.tree.text_of(nut, "name").map_or(own.into(), Steps::escape).into();
        }
        let Some(parent) = self.tree.parent(nut) else {
            return Steps::default().next(self.tree.name(nut)).into();
        };
        self.children_of(parent);
        self.steps[&nut].clone()
    }

    fn children_of(&mut self, parent: Key) -> &FxHashMap<String, Key> {
        self.children.entry(parent).or_insert_with(|| {
            let children = self.tree.children_by_step(parent);
            children.inspect(|(step, child)| _ = self.steps.insert(*child, step.clone())).collect()
        })
    }
}
