//! The steps of a path in a file, by which every nut can be told from its siblings.
//!
//! A step is a name. The second child of that name is `Name#2`, and so on. A name that could be
//! taken for something else, such as an empty one, always has its number, and `%2F` stands for `/`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

/// Gives the children of one nut their steps, in order.
#[derive(Default)]
pub struct Steps<'a>(FxHashMap<Cow<'a, str>, u32>);

impl<'a> Steps<'a> {
    /// The step to the next child, which has this name.
    pub fn next(&mut self, name: &'a str) -> Cow<'a, str> {
        let name: Cow<'a, str> =
            if name.contains('/') { name.replace('/', "%2F").into() } else { name.into() };
        let count: &mut u32 = self.0.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 && !Self::is_numbered(&name) && !matches!(&*name, "" | "." | "..") {
            return name;
        }
        format!("{name}#{count}").into()
    }

    /// Whether a step is nothing but the name of the first child that has it.
    pub fn is_plain(step: &str) -> bool {
        !Self::is_numbered(step) && !step.contains("%2F")
    }

    fn is_numbered(step: &str) -> bool {
        step.rsplit_once('#').is_some_and(|(_, number): (&str, &str)| number.parse::<u32>().is_ok())
    }
}
