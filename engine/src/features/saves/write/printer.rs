//! The pretty-printer of .nut files. It puts one property on each line, so that files merge well.

use super::record::{NULL, NutRecord};
use crate::features::scenes::Entries;
use scurry_assets::NutKey;
use scurry_assets::json::quote;

/// The deepest indentation. With no limit, a chain's file would grow with its length squared.
const MAX_INDENT: usize = 32;

/// A value that takes several lines: a nut, an override, or a list of components.
#[derive(Default)]
pub(super) struct Object {
    /// If set, this text is written in place of the other fields.
    verbatim: Option<String>,
    pub entries: Entries,
    /// Components and extensions.
    inner: Vec<(String, Self)>,
    pub overrides: Vec<(String, Self)>,
    /// The slots of the children.
    children: Vec<u32>,
}

pub(super) struct Printer {
    pub text: String,
    /// The pieces that are still to be printed, with the next on top.
    stack: Vec<Piece>,
    /// The depth of the nut that `next_nut` has returned.
    depth: usize,
}

enum Piece {
    Text(String),
    Object(Box<Object>, usize),
    Nut(u32, usize),
}

impl Object {
    pub fn new(
        NutRecord { properties, components, extensions, .. }: NutRecord,
        children: Vec<u32>,
    ) -> Self {
        let component = |(name, entries): (String, Option<Entries>)| {
            (name, entries.map_or_else(|| Self::verbatim(NULL), Self::of))
        };
        let components = Self::holding(components.into_iter().map(component).collect());
        let inner = [(NutKey::Components, components), (NutKey::Extensions, Self::of(extensions))];
        let inner = inner.into_iter().filter(|(_, object)| !object.is_empty());
        let inner = inner.map(|(key, object)| (key.text().into(), object)).collect();
        Self { entries: properties, inner, children, ..Self::default() }
    }

    pub fn verbatim(text: &str) -> Self {
        Self { verbatim: Some(text.into()), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        let lengths = self.entries.len() + self.inner.len() + self.overrides.len();
        self.verbatim.is_none() && lengths + self.children.len() == 0
    }

    fn of(entries: Entries) -> Self {
        Self { entries, ..Self::default() }
    }

    fn holding(inner: Vec<(String, Self)>) -> Self {
        Self { inner, ..Self::default() }
    }
}

impl Printer {
    pub fn new(root: Object) -> Self {
        Self { text: String::new(), stack: vec![Piece::Object(root.into(), 0)], depth: 0 }
    }

    /// Prints up to the next nut, and returns its slot. [`Self::print_nut`] must follow.
    pub fn next_nut(&mut self) -> Option<u32> {
        loop {
            match self.stack.pop()? {
                Piece::Text(text) => self.text.push_str(&text),
                Piece::Object(object, depth) => self.open(*object, depth),
                Piece::Nut(slot, depth) => {
                    self.depth = depth;
                    return Some(slot);
                }
            }
        }
    }

    pub fn print_nut(&mut self, nut: Object) {
        self.open(nut, self.depth);
    }

    fn open(&mut self, mut object: Object, depth: usize) {
        if object.is_empty() || object.verbatim.is_some() {
            return self.text.push_str(object.verbatim.as_deref().unwrap_or("{}"));
        }
        if !object.overrides.is_empty() {
            object.inner.push((NutKey::Overrides.text().into(), Object::holding(object.overrides)));
        }
        let mut separator = "{";
        let mut start = |key: &str| {
            let before = std::mem::replace(&mut separator, ",");
            format!("{before}{}{}: ", new_line(depth + 1), quoted(key))
        };
        for (key, value) in &object.entries {
            self.text.extend([&start(key), value].map(String::as_str));
        }
        let first = self.stack.len();
        for (key, inner) in object.inner {
            self.stack.extend([Piece::Text(start(&key)), Piece::Object(inner.into(), depth + 1)]);
        }
        for (at, &child) in object.children.iter().enumerate() {
            let before = if at == 0 { start(NutKey::Children.text()) + "[" } else { ", ".into() };
            self.stack.extend([Piece::Text(before), Piece::Nut(child, depth + 1)]);
        }
        let end = if object.children.is_empty() { "" } else { "]" };
        self.stack.push(Piece::Text(format!("{end}{}}}", new_line(depth))));
        self.stack[first..].reverse();
    }
}

pub(super) fn quoted(text: &str) -> String {
    let mut out = String::new();
    quote(text, &mut out);
    out
}

fn new_line(depth: usize) -> String {
    format!("\n{}", "  ".repeat(depth.min(MAX_INDENT)))
}
