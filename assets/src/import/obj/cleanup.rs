//! Rewrites an OBJ file as the plain subset that tobj reads rightly, and finds the line of any
//! fault, which tobj does not tell. It keeps no state between files.
//!
//! The result has only `v`, `vt`, `vn` and `f` lines. Every corner has three positive indices: one
//! that lacked a texture coordinate or a normal points at a placeholder, the first of each list.
//! Colours, objects and materials go round tobj, in lists beside the text.

use std::fmt::Write;
use std::str::SplitWhitespace;

use rustc_hash::FxHashMap;

use super::statements::{Statement, for_each, number};
use crate::color::to_byte;
use crate::limits::{MAX_CORNERS, MAX_MATERIALS, MAX_NODES, check_limit};
use crate::mesh::check_size;
use crate::text::excerpt;
use crate::{AssetError, ErrorKind};

/// The texture's top left, and a normal of no length, which asks for one to be made.
const PLACEHOLDERS: &str = "vt 0 1\nvn 0 0 0\n";

/// A file that tobj can be trusted with.
#[derive(Default)]
pub(super) struct Cleaned {
    pub text: String,
    pub faces: Vec<Face>,
    /// The position of each corner, counted from 0 in the file's order.
    pub corners: Vec<u32>,
    /// The colour of each position, as far as the last that has one.
    pub colors: Vec<[u8; 4]>,
    pub objects: Names,
    pub groups: Names,
    pub materials: Names,
    /// What follows each `mtllib`.
    pub libraries: Names,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Face {
    pub first_corner: u32,
    pub corners: u32,
    /// Its smoothing group, or 0 for a flat face.
    pub smoothing: u32,
    pub object: u32,
    pub group: u32,
    pub material: u32,
}

/// Names, numbered in the order of their first mention. Number 0 is the empty name.
pub(super) struct Names {
    /// Each with the line of that mention.
    pub list: Vec<(String, u32)>,
    numbers: FxHashMap<String, u32>,
}

impl Default for Names {
    fn default() -> Self {
        Self { list: vec![Default::default()], numbers: FxHashMap::from_iter([Default::default()]) }
    }
}

impl Names {
    /// How many there are, apart from the empty one.
    pub fn count(&self) -> usize {
        self.list.len() - 1
    }

    fn number(&mut self, name: &str, line: u32, limit: usize, what: &str) -> Result<u32, String> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        let number = self.list.len() as u32;
        check_limit(self.list.len(), limit, what)?;
        self.list.push((name.to_owned(), line));
        self.numbers.insert(name.to_owned(), number);
        Ok(number)
    }
}

/// Cleans `text`, the contents of `file`.
pub(super) fn clean(file: &str, text: &str) -> Result<Cleaned, AssetError> {
    let mut cleaner = Cleaner {
        out: Cleaned { text: String::with_capacity(text.len()), ..Cleaned::default() },
        next: Face::default(),
        triangles: 0,
        line: 1,
        lists: [("vertex", 0), ("texture coordinate", 1), ("normal", 1)].map(List::new),
    };
    cleaner.out.text.push_str(PLACEHOLDERS);
    for_each(text, |statement| {
        (cleaner.statement(statement))
            .map_err(|message| AssetError::malformed(file, statement.line, message))
    })?;

    if let Some(list) = cleaner.lists.iter().find(|list| list.highest > list.count) {
        let message = format!(
            "a face uses {} {}, but the file has only {}",
            list.noun, list.highest, list.count
        );
        return Err(AssetError::malformed(file, list.highest_line, message));
    }
    if cleaner.out.faces.is_empty() {
        let message = "the file has no faces, or is not an OBJ model";
        return Err(AssetError::new(ErrorKind::Malformed, file, message));
    }
    Ok(cleaner.out)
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
        let index = match word.parse::<i32>() {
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
    out: Cleaned,
    /// What the next face belongs to.
    next: Face,
    triangles: usize,
    /// The line on which the current statement starts.
    line: u32,
    /// Positions, texture coordinates and normals.
    lists: [List; 3],
}

impl Cleaner {
    fn statement(&mut self, statement: Statement<'_>) -> Result<(), String> {
        let Statement { keyword, rest, line } = statement;
        let mut words = statement.words();
        self.line = line;
        let Self { out, next, .. } = self;
        match keyword {
            "v" => return self.position(words),
            "vt" => return self.texture_coordinate(words),
            "vn" => return self.normal(words),
            "f" | "fo" => return self.face(words),
            "s" => {
                next.smoothing = match words.next() {
                    Some(on) if on.eq_ignore_ascii_case("on") => 1,
                    other => other.and_then(|group| group.parse().ok()).unwrap_or(0),
                };
            }
            "o" => {
                next.object = out.objects.number(statement.name(), line, MAX_NODES, "objects")?
            }
            "g" => next.group = out.groups.number(statement.name(), line, MAX_NODES, "groups")?,
            "usemtl" => {
                let name = if rest.starts_with("# ") { "" } else { rest };
                next.material = out.materials.number(name, line, MAX_MATERIALS, "materials")?;
            }
            "mtllib" => {
                out.libraries.number(statement.name(), line, MAX_MATERIALS, "material files")?;
            }
            // Lines, points and curves are not read.
            _ => {}
        }
        Ok(())
    }

    /// A weight may follow the three coordinates, or a colour from 0 to 1 or from 0 to 255.
    fn position(&mut self, mut words: SplitWhitespace<'_>) -> Result<(), String> {
        self.lists[0].count += 1;
        check_size(self.lists[0].count as usize, 0)?;
        self.out.text.push('v');
        for _ in 0..3 {
            self.number(words.next().ok_or("a vertex needs three coordinates")?)?;
        }
        self.out.text.push('\n');

        if let (Some(red), Some(green), Some(blue)) = (words.next(), words.next(), words.next()) {
            let color = [number(red)?.0, number(green)?.0, number(blue)?.0];
            let full = if color.iter().any(|&value| value >= 2.0) { 255.0 } else { 1.0 };
            let [red, green, blue] = color.map(|value| to_byte(value / full));
            self.out.colors.resize(self.lists[0].count as usize - 1, [255; 4]);
            self.out.colors.push([red, green, blue, 255]);
        }
        Ok(())
    }

    fn texture_coordinate(&mut self, mut words: SplitWhitespace<'_>) -> Result<(), String> {
        self.lists[1].count += 1;
        self.out.text.push_str("vt");
        self.number(words.next().ok_or("a texture coordinate needs a number")?)?;
        self.number(words.next().unwrap_or("0"))?;
        self.out.text.push('\n');
        Ok(())
    }

    fn normal(&mut self, mut words: SplitWhitespace<'_>) -> Result<(), String> {
        self.lists[2].count += 1;
        // Exporters write NaN for the normal of a face with no area.
        if words.clone().any(is_nan) {
            words = "0 0 0".split_whitespace();
        }
        self.out.text.push_str("vn");
        for _ in 0..3 {
            self.number(words.next().ok_or("a normal needs three coordinates")?)?;
        }
        self.out.text.push('\n');
        Ok(())
    }

    fn number(&mut self, word: &str) -> Result<(), String> {
        let plain = number(word)?.1;
        self.out.text.push(' ');
        self.out.text.push_str(&plain);
        Ok(())
    }

    fn face(&mut self, words: SplitWhitespace<'_>) -> Result<(), String> {
        self.out.text.push('f');
        let mut corners = 0;
        for corner in words {
            let mut parts = corner.splitn(3, '/');
            for (list, separator) in self.lists.iter_mut().zip([' ', '/', '/']) {
                let index = list.resolve(parts.next().unwrap_or_default(), self.line)?;
                write!(self.out.text, "{separator}{index}").expect("a string takes any text");
                if list.placeholders == 0 {
                    self.out.corners.push(index - 1);
                }
            }
            corners += 1;
        }
        if !(3..=MAX_CORNERS).contains(&corners) {
            return Err(format!("a face needs from 3 to {MAX_CORNERS} corners, but has {corners}"));
        }
        self.out.text.push('\n');
        let first_corner = (self.out.corners.len() - corners) as u32;
        self.out.faces.push(Face { first_corner, corners: corners as u32, ..self.next });
        self.triangles += corners - 2;
        check_size(0, self.triangles)
    }
}

/// Whether `word` is a C library's spelling of NaN, such as `-nan(ind)`.
fn is_nan(word: &str) -> bool {
    let start = word.trim_start_matches(['-', '+']).get(..3);
    start.is_some_and(|start| start.eq_ignore_ascii_case("nan"))
}
