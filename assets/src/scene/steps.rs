//! The steps of a nut's path, which tell every nut from its siblings.
//!
//! A step is a name. The second child of that name is `Name#2`, and so on. A name that could be
//! taken for something else, such as an empty one, always has its number, and `%2F` stands for `/`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

/// Gives the children of one nut their steps, in order.
#[derive(Default)]
pub struct Steps<'a>(FxHashMap<Cow<'a, str>, u32>);

impl<'a> Steps<'a> {
    /// Stands for a slash within a name.
    pub const SLASH: &'static str = "%2F";

    /// The step to the next child, which has this name.
    pub fn next(&mut self, name: &'a str) -> Cow<'a, str> {
        let name = Self::escape(name);
        let count = self.0.entry(name.clone()).or_default();
        *count += 1;
        Self::join(name, *count)
    }

    /// A name as a step spells it. Siblings are numbered by this spelling.
    pub fn escape(name: &str) -> Cow<'_, str> {
        if name.contains('/') { name.replace('/', Self::SLASH).into() } else { name.into() }
    }

    /// The step to the child that has this escaped name and this number, counted from 1.
    pub fn join(name: Cow<'_, str>, number: u32) -> Cow<'_, str> {
        let is_unambiguous = Self::split(&name).is_none() && !matches!(&*name, "" | "." | "..");
        if number == 1 && is_unambiguous { name } else { format!("{name}#{number}").into() }
    }

    /// The escaped name and the number of a step that ends in a number.
    pub fn split(step: &str) -> Option<(&str, u32)> {
        let (name, number) = step.rsplit_once('#')?;
        Some((name, number.parse().ok()?))
    }
}
