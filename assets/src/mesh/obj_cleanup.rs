//! Rewrites an OBJ file as the plain subset that tobj reads rightly, and finds the line of any
//! fault, which tobj does not tell. It keeps no state between files.
//!
//! The result has only `v`, `vt`, `vn` and `f` lines. Every corner has three positive indices: one
//! that lacked a texture coordinate or a normal points at a placeholder, the first of each list.

use std::borrow::Cow;
use std::fmt::Write;
use std::str::{SplitN, SplitWhitespace};

use crate::text::{excerpt, lines};
use crate::{AssetError, ErrorKind};

/// Cutting up a face that crosses itself takes far more than linear time, so its size is bounded.
const MAX_CORNERS: usize = 4096;

/// The texture's top left, and a normal of no length, which asks for one to be made.
const PLACEHOLDERS: &str = "vt 0 1\nvn 0 0 0\n";

/// A file that tobj can be trusted with.
pub(super) struct Cleaned {
    pub text: String,
    /// The smoothing group of each face, or 0 for a flat one.
    pub smoothing: Vec<u32>,
}

/// Cleans `text`, the contents of `file`.
pub(super) fn clean(file: &str, text: &str) -> Result<Cleaned, AssetError> {
    let mut cleaner: Cleaner = Cleaner {
        out: String::with_capacity(text.len()),
        smoothing: Vec::new(),
        group: 0,
        line: 1,
        lists: [("vertex", 0), ("texture coordinate", 1), ("normal", 1)].map(List::new),
    };
    cleaner.out.push_str(PLACEHOLDERS);

    let mut joined: String = String::new();
    // The empty line at the end finishes a statement that the last line continues.
    for (number, line) in (1..).zip(lines(text).chain([""])) {
        let line: &str = line.split('#').next().unwrap_or_default().trim_end();
        if joined.is_empty() {
            cleaner.line = number;
        }
        let continued: Option<&str> = line.strip_suffix('\\');
        joined.push_str(continued.unwrap_or(line));
        joined.push(' ');
        if continued.is_none() {
            (cleaner.statement(&joined))
                .map_err(|message: String| AssetError::malformed(file, cleaner.line, message))?;
            joined.clear();
        }
    }

    if let Some(list) = cleaner.lists.iter().find(|list: &&List| list.highest > list.count) {
        let message: String = format!(
            "a face uses {} {}, but the file has only {}",
            list.noun, list.highest, list.count
        );
        return Err(AssetError::malformed(file, list.highest_line, message));
    }
    if cleaner.smoothing.is_empty() {
        let message: &str = "the file has no faces, or is not an OBJ model";
        return Err(AssetError::new(ErrorKind::Malformed, file, message));
    }
    Ok(Cleaned { text: cleaner.out, smoothing: cleaner.smoothing })
}

/// One of the three lists that faces index.
struct List {
    noun: &'static str,
    placeholders: u32,
    count: u32,
    /// A face may come before what it uses, so the highest index is checked at the end.
    highest: u32,
    highest_line: u32,
}

impl List {
    fn new((noun, placeholders): (&'static str, u32)) -> Self {
        Self { noun, placeholders, count: 0, highest: 0, highest_line: 0 }
    }

    /// What `word`, an index on `line`, becomes in the cleaned text.
    fn resolve(&mut self, word: &str, line: u32) -> Result<u32, String> {
        let index: u32 = match word.parse::<i32>() {
            Ok(forward @ 1..) => forward.unsigned_abs(),
            Ok(back @ ..0) if back.unsigned_abs() <= self.count => {
                self.count + 1 - back.unsigned_abs()
            }
            Ok(back @ ..0) => {
                return Err(format!(
                    "a face uses {} {back}, but only {} come before it",
                    self.noun, self.count
                ));
            }
            // Some exporters write 0 for "none".
            Ok(0) if self.placeholders > 0 => 0,
            Err(_) if self.placeholders > 0 && word.is_empty() => 0,
            _ => {
                return Err(format!(
                    "expected the index of a {}, counted from 1, found {:?}",
                    self.noun,
                    excerpt(word)
                ));
            }
        };
        if index > self.highest {
            (self.highest, self.highest_line) = (index, line);
        }
        Ok(index + self.placeholders)
    }
}

struct Cleaner {
    out: String,
    smoothing: Vec<u32>,
    group: u32,
    /// The line on which the current statement starts.
    line: u32,
    /// Positions, texture coordinates and normals.
    lists: [List; 3],
}

impl Cleaner {
    fn statement(&mut self, statement: &str) -> Result<(), String> {
        let mut words: SplitWhitespace<'_> = statement.split_whitespace();
        match words.next().unwrap_or_default().trim_start_matches('\u{feff}') {
            "v" | "V" => self.position(words),
            "vt" | "VT" => self.texture_coordinate(words),
            "vn" | "VN" => self.normal(words),
            "f" | "F" | "fo" => self.face(words),
            "s" | "S" => {
                self.group = match words.next() {
                    Some(on) if on.eq_ignore_ascii_case("on") => 1,
                    other => other.and_then(|group: &str| group.parse().ok()).unwrap_or(0),
                };
                Ok(())
            }
            // Objects and groups are merged. Materials, lines, points and curves are not read.
            _ => Ok(()),
        }
    }

    /// A weight or a colour may follow the three coordinates. Neither moves a polygon's corner.
    fn position(&mut self, mut words: SplitWhitespace<'_>) -> Result<(), String> {
        self.lists[0].count += 1;
        self.out.push('v');
        for _ in 0..3 {
            self.number(words.next().ok_or("a vertex needs three coordinates")?)?;
        }
        self.out.push('\n');
        Ok(())
    }

    fn texture_coordinate(&mut self, mut words: SplitWhitespace<'_>) -> Result<(), String> {
        self.lists[1].count += 1;
        self.out.push_str("vt");
        self.number(words.next().ok_or("a texture coordinate needs a number")?)?;
        self.number(words.next().unwrap_or("0"))?;
        self.out.push('\n');
        Ok(())
    }

    fn normal(&mut self, mut words: SplitWhitespace<'_>) -> Result<(), String> {
        self.lists[2].count += 1;
        // Exporters write NaN for the normal of a face with no area.
        if words.clone().any(is_nan) {
            words = "0 0 0".split_whitespace();
        }
        self.out.push_str("vn");
        for _ in 0..3 {
            self.number(words.next().ok_or("a normal needs three coordinates")?)?;
        }
        self.out.push('\n');
        Ok(())
    }

    /// Copies a finite number. Spaces part the numbers, so a comma inside one is a decimal comma.
    fn number(&mut self, word: &str) -> Result<(), String> {
        let plain: Cow<'_, str> = match word.trim_end_matches(',') {
            local if local.contains(',') => Cow::Owned(local.replace(',', ".")),
            plain => Cow::Borrowed(plain),
        };
        if !plain.parse::<f32>().is_ok_and(f32::is_finite) {
            return Err(format!("expected a finite number, found {:?}", excerpt(word)));
        }
        self.out.push(' ');
        self.out.push_str(&plain);
        Ok(())
    }

    fn face(&mut self, words: SplitWhitespace<'_>) -> Result<(), String> {
        self.out.push('f');
        let mut corners: usize = 0;
        for corner in words {
            let mut parts: SplitN<'_, char> = corner.splitn(3, '/');
            for (list, separator) in self.lists.iter_mut().zip([' ', '/', '/']) {
                let index: u32 = list.resolve(parts.next().unwrap_or_default(), self.line)?;
                write!(self.out, "{separator}{index}").expect("writing to a string cannot fail");
            }
            corners += 1;
        }
        if !(3..=MAX_CORNERS).contains(&corners) {
            return Err(format!("a face needs from 3 to {MAX_CORNERS} corners, but has {corners}"));
        }
        self.out.push('\n');
        self.smoothing.push(self.group);
        Ok(())
    }
}

/// Whether `word` is a C library's spelling of NaN, such as `-nan(ind)`.
fn is_nan(word: &str) -> bool {
    let start: Option<&str> = word.trim_start_matches(['-', '+']).get(..3);
    start.is_some_and(|start: &str| start.eq_ignore_ascii_case("nan"))
}
