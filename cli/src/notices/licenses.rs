//! Chooses among the licences that a crate offers, and recognises their texts.

use spdx::{Expression, LicenseReq, ParseMode};
use std::collections::HashSet;

/// The share of a standard text's trigrams that a file must have to count as that licence. Copies
/// differ in their titles and appendices.
const MIN_SIMILARITY: f32 = 0.7;

/// The licences chosen from a crate's expression. Both lists are empty if it is not valid SPDX.
#[derive(Default)]
pub struct Choice {
    pub taken: Vec<LicenseReq>,
    pub declined: Vec<LicenseReq>,
}

impl Choice {
    /// Declines licences, the most demanding first, for as long as the rest satisfy the expression.
    pub fn of(expression: &str) -> Self {
        let Ok(expression) = Expression::parse_mode(expression, ParseMode::LAX) else {
            return Self::default();
        };
        let mut offered: Vec<_> = expression.requirements().map(|it| it.req.clone()).collect();
        offered.sort_by_key(|license| (std::cmp::Reverse(rank(license)), license.to_string()));
        offered.dedup();
        let mut choice = Self::default();
        for license in offered {
            match expression.evaluate(|it| *it != license && !choice.declined.contains(it)) {
                true => choice.declined.push(license),
                false => choice.taken.push(license),
            }
        }
        choice
    }
}

/// Ranks licences for a choice: MIT first, since Scurry is under it, and copyleft last.
fn rank(license: &LicenseReq) -> u8 {
    match license.license.id() {
        Some(id) if id.name == "MIT" => 0,
        Some(id) if id.name == "Apache-2.0" && license.addition.is_none() => 1,
        Some(id) if id.is_gnu() => 4,
        Some(id) if !id.is_copyleft() => 2,
        _ => 3,
    }
}

/// Whether a text contains the terms of a licence.
pub fn contains(text: &str, license: &LicenseReq) -> bool {
    let Some(id) = license.license.id() else { return false };
    let (found, wanted) = (trigrams(text), trigrams(id.text()));
    found.intersection(&wanted).count() as f32 >= MIN_SIMILARITY * wanted.len() as f32
}

/// Every sequence of three words in a text.
fn trigrams(text: &str) -> HashSet<String> {
    let text = text.to_lowercase();
    let words = text.split(|letter: char| !letter.is_alphabetic());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.windows(3).map(|run| run.join(" ")).collect()
}

/// A licence's standard text under a copyright line, which replaces the text's placeholder.
pub fn standard_text(license: &LicenseReq, copyright: &str) -> Option<String> {
    let is_placeholder = |line: &&str| {
        line.starts_with("Copyright") && ["<year>", "YEAR"].iter().any(|it| line.contains(it))
    };
    let lines = license.license.id()?.text().lines().filter(|line| !is_placeholder(line));
    let exception = license.addition.as_ref().and_then(|addition| addition.id());
    let lines = [copyright].into_iter().chain(lines).chain(exception.map(|id| id.text()));
    Some(Vec::from_iter(lines).join("\n"))
}
