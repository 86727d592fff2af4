//! Resolves the paths in a scene's properties to nuts of that scene, before any nut has an id.

use super::links::{Link, LinkTarget};
use crate::base::{Error, ErrorKind, NutId, place_of, suggestion};
use crate::world::{Queue, Target};
use rustc_hash::FxHashMap;
use scurry_assets::Steps;
use scurry_assets::json::Node;
use std::borrow::Cow;

/// The limit on spelling hints. Each scans every sibling, so with no limit the cost is quadratic.
const MAX_HINTS: usize = 16;

/// The parents and names of a scene's nuts, which are numbered in the order of reading.
#[derive(Default)]
pub(super) struct Hierarchy<'a> {
    nuts: Vec<HierarchyNode<'a>>,
    /// The nuts that an override has renamed, which paths from within their prefab still find.
    pub former_names: Vec<(u32, &'a str)>,
    pub referrers: Vec<Referrer<'a>>,
}

struct HierarchyNode<'a> {
    /// The parent's number, or `u32::MAX` for the root.
    parent: u32,
    /// The index of the change that spawns the nut.
    change: u32,
    name: &'a str,
}

/// A nut whose properties have paths.
pub(super) struct Referrer<'a> {
    pub number: u32,
    pub paths: Vec<String>,
    pub objects: Vec<Node<'a>>,
}

type Children<'a> = FxHashMap<u32, FxHashMap<Cow<'a, str>, u32>>;

impl<'a> Hierarchy<'a> {
    /// Adds the next nut, and returns its number.
    #[inline]
    pub fn push(&mut self, parent: Option<u32>, change: u32, name: &'a str) -> u32 {
        self.nuts.push(HierarchyNode { parent: parent.unwrap_or(u32::MAX), change, name });
        self.nuts.len() as u32 - 1
    }

    /// The number that the next nut gets.
    pub fn len(&self) -> u32 {
        self.nuts.len() as u32
    }

    #[inline]
    pub fn target(&self, number: u32) -> Target {
        Target::Spawned(self.nuts[number as usize].change)
    }

    /// The index of the change that spawns each nut.
    pub fn spawns(&self) -> Vec<u32> {
        self.nuts.iter().map(|nut| nut.change).collect()
    }

    /// The names from the root down to a nut, for a message.
    pub fn path(&self, number: u32) -> String {
        let node = |number| self.nuts.get(number as usize);
        let lineage = std::iter::successors(node(number), |below| node(below.parent));
        let mut names: Vec<&str> = lineage.map(|node| node.name).collect();
        names.reverse();
        names.join("/")
    }

    /// Queues a [`Link`] for each referrer. Broken paths go to `diagnostics`, up to `limit`.
    pub fn link(&mut self, queue: &mut Queue, diagnostics: &mut Vec<Error>, limit: usize) {
        if self.referrers.is_empty() {
            return;
        }
        let children = self.children();
        let last_hinted = diagnostics.len() + MAX_HINTS;
        for Referrer { number, paths, objects } in std::mem::take(&mut self.referrers) {
            let resolve = |path: String| {
                self.follow(&children, number, &path).unwrap_or_else(|(parent, step)| {
                    if diagnostics.len() < limit {
                        let known =
                            children.get(&parent).filter(|_| diagnostics.len() < last_hinted);
                        let known = known.into_iter().flat_map(FxHashMap::keys);
                        let hint = suggestion(step, known.map(|step| &**step));
                        let problem = Error::new(ErrorKind::NoSuchTarget, &[&path, &hint]);
                        diagnostics
                            .push(problem.at(place_of(&objects, &path)).of_nut(self.path(number)));
                    }
                    LinkTarget::Unresolved(path.clone())
                })
            };
            let link = Link(paths.into_iter().map(resolve).collect());
            queue.change(NutId::ROOT, self.target(number), link);
        }
    }

    fn children(&self) -> Children<'a> {
        let mut children = Children::default();
        let mut steps: FxHashMap<u32, Steps<'a>> = FxHashMap::default();
        for (&HierarchyNode { parent, name, .. }, number) in self.nuts.iter().zip(0..) {
            let step = steps.entry(parent).or_default().next(name);
            children.entry(parent).or_default().insert(step, number);
        }
        for &(number, name) in &self.former_names {
            let parent = self.nuts[number as usize].parent;
            children.entry(parent).or_default().entry(name.into()).or_insert(number);
        }
        children
    }

    /// Follows a path from a nut. The error is the last nut reached, and the step that failed.
    fn follow<'p>(
        &self,
        children: &Children<'a>,
        mut at: u32,
        path: &'p str,
    ) -> Result<LinkTarget, (u32, &'p str)> {
        if path.starts_with('/') {
            return Ok(LinkTarget::Outside(path.into()));
        }
        for step in path.split('/') {
            at = match step {
                "" | "." => at,
                ".." if at == 0 => return Ok(LinkTarget::Outside(path.into())),
                ".." => self.nuts[at as usize].parent,
                _ => *children.get(&at).and_then(|known| known.get(step)).ok_or((at, step))?,
            };
        }
        Ok(LinkTarget::Made(self.nuts[at as usize].change))
    }
}
