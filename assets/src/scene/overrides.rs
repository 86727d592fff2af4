//! Routes the `"overrides"` of one placed prefab down the tree, to the nuts that they name.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Steps;
use crate::AssetError;
use crate::json::{Node, nearest};

/// One entry of `"overrides"`.
#[derive(Clone, Copy)]
pub(super) struct Override<'a> {
    path: &'a str,
    /// The steps of the path that are still to be followed.
    rest: &'a str,
    pub value: Node<'a>,
}

/// An override whose path leads to no nut of its prefab.
pub struct Orphan<'a> {
    /// The number of the nut that places the prefab.
    pub owner: u32,
    /// Whether the nut that places the prefab is in the outermost file.
    pub is_outermost: bool,
    /// The override's key.
    pub path: &'a str,
    /// The override's value.
    pub value: Node<'a>,
    /// The name that was probably meant, at the first step that matches no nut.
    pub nearest: Option<String>,
}

/// The overrides for the descendants of one nut.
pub(super) struct Overrides<'a> {
    /// The level of the file that has the overrides. They apply only to nuts of a higher level.
    pub level: u32,
    owner: u32,
    /// The overrides not yet matched, by the next step of their paths.
    waiting: FxHashMap<&'a str, Vec<Override<'a>>>,
    steps: Steps<'a>,
    passed: Vec<Cow<'a, str>>,
}

impl<'a> Overrides<'a> {
    pub fn read(object: Node<'a>, level: u32, owner: u32) -> Result<Self, AssetError> {
        let entries = object.entries().ok_or_else(|| object.expected("overrides by path"))?;
        let entry = |(path, value)| Override { path, rest: path, value };
        Ok(Self::new(entries.filter(|(_, value)| !value.is_null()).map(entry), level, owner))
    }

    fn new(entries: impl Iterator<Item = Override<'a>>, level: u32, owner: u32) -> Self {
        let mut waiting: FxHashMap<&'a str, Vec<Override<'a>>> = FxHashMap::default();
        for entry in entries {
            let rest = entry.rest.trim_start_matches("./");
            let (step, rest) = rest.split_once('/').unwrap_or((rest, ""));
            waiting.entry(step).or_default().push(Override { rest, ..entry });
        }
        Self { level, owner, waiting, steps: Steps::default(), passed: Vec::new() }
    }

    /// Whether any override's path is one of these, or leads on from one.
    pub fn leads_through(&self, paths: &FxHashSet<String>) -> bool {
        let longest = paths.iter().map(String::len).max().unwrap_or(0);
        let mut all =
            self.waiting.iter().flat_map(|(step, all)| all.iter().map(move |it| (step, it)));
        all.any(|(step, Override { rest, .. })| {
            let path = format!("{step}/{rest}/");
            let ends = path.match_indices('/').map(|(end, _)| end);
            ends.take_while(|&end| end <= longest).any(|end| paths.contains(&path[..end]))
        })
    }

    /// Moves to the next child. Returns that child's override, and those for its descendants.
    pub fn descend(
        &mut self,
        name: &'a str,
    ) -> Result<(Option<Node<'a>>, Option<Self>), AssetError> {
        if self.waiting.is_empty() {
            return Ok((None, None));
        }
        let step = self.steps.next(name);
        let entries = self.waiting.remove(&*step).unwrap_or_default();
        self.passed.push(step);
        let (own, below): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.rest.is_empty());
        if let [first, second, ..] = own[..] {
            return Err(second.value.set_twice(first.path));
        }
        let below =
            (!below.is_empty()).then(|| Self::new(below.into_iter(), self.level, self.owner));
        Ok((own.first().map(|entry| entry.value), below))
    }

    /// The overrides left unmatched after all the children, in file order.
    pub fn orphans(self) -> Vec<Orphan<'a>> {
        /// Each search scans every child, so without a limit many orphans would take quadratic
        /// time.
        const MOST_SEARCHES: usize = 16;

        let waiting =
            self.waiting.iter().flat_map(|(step, all)| all.iter().map(move |it| (step, it)));
        let mut left: Vec<(&&str, &Override<'a>)> = waiting.collect();
        left.sort_by_key(|(_, entry)| entry.value.index());
        let orphan = |(at, (step, entry)): (usize, (&&str, &Override<'a>))| Orphan {
            owner: self.owner,
            is_outermost: self.level == 0,
            path: entry.path,
            value: entry.value,
            nearest: (at < MOST_SEARCHES)
                .then(|| nearest(step, self.passed.iter().map(|step| &**step)).map(String::from))
                .flatten(),
        };
        left.into_iter().enumerate().map(orphan).collect()
    }
}
