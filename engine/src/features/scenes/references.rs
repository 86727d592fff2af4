//! Finds the nuts that the paths in a scene's properties lead to, before any has an id.

use super::links::{Link, LinkTarget};
use crate::base::error::{Error, ErrorKind, place_of, suggestion};
use crate::base::id::NutId;
use crate::world::{Queue, Target};
use rustc_hash::FxHashMap;
use scurry_assets::Steps;
use scurry_assets::json::Node;
use std::borrow::Cow;

/// A hint compares a step with every sibling, so a hint for any number would take their square.
const MOST_HINTS: usize = 16;

/// What has been read of a scene's shape. Nuts are numbered in the order of reading.
#[derive(Default)]
pub(super) struct Outline<'a> {
    nuts: Vec<Place<'a>>,
    /// The nuts that an override has renamed, which paths from within their prefab still find.
    pub former_names: Vec<(u32, &'a str)>,
    pub holders: Vec<Holder<'a>>,
}

struct Place<'a> {
    /// The root's is beyond all.
    parent: u32,
    /// The index of the change that makes it.
    change: u32,
    name: &'a str,
}

/// A nut whose properties have paths.
pub(super) struct Holder<'a> {
    pub number: u32,
    pub paths: Vec<String>,
    pub objects: Vec<Node<'a>>,
}

type Children<'a> = FxHashMap<u32, FxHashMap<Cow<'a, str>, u32>>;

impl<'a> Outline<'a> {
    /// Adds the next nut, and returns its number.
    #[inline]
    pub fn push(&mut self, parent: Option<u32>, change: u32, name: &'a str) -> u32 {
        self.nuts.push(Place { parent: parent.unwrap_or(u32::MAX), change, name });
        self.nuts.len() as u32 - 1
    }

    #[inline]
    pub fn target(&self, number: u32) -> Target {
        Target::Spawned(self.nuts[number as usize].change)
    }

    /// The names from the root down to a nut, for a message.
    pub fn path(&self, number: u32) -> String {
        let place = |number| self.nuts.get(number as usize);
        let lineage = std::iter::successors(place(number), |below| place(below.parent));
        let mut names: Vec<&str> = lineage.map(|place| place.name).collect();
        names.reverse();
        names.join("/")
    }

    /// Queues the linking of each holder. Up to `room` paths that lead nowhere go to `diagnostics`.
    pub fn link(&mut self, queue: &mut Queue, diagnostics: &mut Vec<Error>, room: usize) {
        if self.holders.is_empty() {
            return;
        }
        let children = self.children();
        let last_hinted = diagnostics.len() + MOST_HINTS;
        for Holder { number, paths, objects } in std::mem::take(&mut self.holders) {
            let site = |path: String| {
                self.follow(&children, number, &path).unwrap_or_else(|(parent, step)| {
                    if diagnostics.len() < room {
                        let known =
                            children.get(&parent).filter(|_| diagnostics.len() < last_hinted);
                        let known = known.into_iter().flat_map(FxHashMap::keys);
                        let hint = suggestion(step, known.map(|step| &**step));
                        let flaw = Error::new(ErrorKind::NoSuchTarget, &[&path, &hint]);
                        diagnostics
                            .push(flaw.at(place_of(&objects, &path)).of_nut(self.path(number)));
                    }
                    LinkTarget::Unresolved(path.clone())
                })
            };
            queue.change(
                NutId::ROOT,
                self.target(number),
                Link(paths.into_iter().map(site).collect()),
            );
        }
    }

    fn children(&self) -> Children<'a> {
        let mut children = Children::default();
        let mut steps: FxHashMap<u32, Steps<'a>> = FxHashMap::default();
        for (&Place { parent, name, .. }, number) in self.nuts.iter().zip(0..) {
            let step = steps.entry(parent).or_default().next(name);
            children.entry(parent).or_default().insert(step, number);
        }
        for &(number, name) in &self.former_names {
            let parent = self.nuts[number as usize].parent;
            children.entry(parent).or_default().entry(name.into()).or_insert(number);
        }
        children
    }

    /// The error is the nut at which the path goes astray, and the step that it lacks.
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
