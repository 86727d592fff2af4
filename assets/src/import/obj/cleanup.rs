//! Prepares an OBJ file for tobj, and covers only what tobj (version 4.0) gets wrong.
//!
//! | tobj | so this module |
//! |---|---|
//! | misreads capitals, `\`, trailing comments, CR and decimal commas | copies tidy lines |
//! | accepts NaN, divides by a weight, and refuses `vt` with one number | drops or fills these |
//! | overflows on a wild index, and names no line in an error | checks each index |
//! | gives a corner without a UV or a normal the previous corner's | records which have them |
//! | mismatches colours unless every vertex has one | keeps the colours |
//! | ignores `s`, merges `o` with `g`, and drops unknown material names | keeps these by face |
//!
//! So tobj sees only `v`, `vt`, `vn` and `f` lines, and reads them as one mesh.

use std::str::SplitWhitespace;

use rustc_hash::FxHashMap;

use super::statements::{Statement, before_comment, for_each, number};
use crate::color::to_byte;
use crate::limits::{MAX_CORNERS, MAX_MATERIALS, MAX_NODES, check_limit};
use crate::mesh::check_size;
use crate::text::excerpt;
use crate::{AssetError, ErrorKind};

/// The text for tobj, and the data that tobj would lose.
#[derive(Default)]
pub(super) struct Cleaned {
    pub text: String,
    pub faces: Vec<Face>,
    /// Each corner's position, UV and normal indices, counted from 1, with 0 for none.
    pub corners: Vec<[u32; 3]>,
    /// The colour of each position, up to the last position that has one.
    pub colors: Vec<[u8; 4]>,
    pub objects: Names,
    pub groups: Names,
    pub materials: Names,
    /// The argument of each `mtllib`.
    pub libraries: Names,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Face {
    pub first_corner: u32,
    pub corners: u32,
    /// The smoothing group, or 0 for a flat face.
    pub smoothing: u32,
    pub object: u32,
    pub group: u32,
    pub material: u32,
}

/// Names, numbered in the order of their first mention. Number 0 is the empty name.
pub(super) struct Names {
    /// Each name with the line of its first mention.
    pub list: Vec<(String, u32)>,
    numbers: FxHashMap<String, u32>,
}

impl Default for Names {
    fn default() -> Self {
        Self { list: vec![Default::default()], numbers: FxHashMap::from_iter([Default::default()]) }
    }
}

impl Names {
    /// The number of names, without the empty one.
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
        lists: ["vertex", "texture coordinate", "normal"].map(|noun| List {
            noun,
            count: 0,
            highest: 0,
            highest_line: 0,
        }),
    };
    for_each(text, |statement| {
        (cleaner.statement(statement))
            .map_err(|message| AssetError::malformed(file, statement.line, message))
    })?;

    for List { noun, count, highest, highest_line } in cleaner.lists {
        if highest > count {
            let message = format!("a face uses {noun} {highest}, but the file has only {count}");
            return Err(AssetError::malformed(file, highest_line, message));
        }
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
    count: u32,
    /// A face may precede its vertices, so the highest index is checked at the end of the file.
    highest: u32,
    highest_line: u32,
}

impl List {
    /// Checks `word`, an index on `line`, and makes it absolute. An `is_optional` index may be 0.
    fn resolve(&mut self, word: &str, is_optional: bool, line: u32) -> Result<u32, String> {
        let Self { noun, count, .. } = *self;
        let index = match word.parse::<i32>() {
            Ok(forward @ 1..) => forward.unsigned_abs(),
            Ok(back @ ..0) if back.unsigned_abs() <= count => count + 1 - back.unsigned_abs(),
            Ok(back @ ..0) => {
                return Err(format!("a face uses {noun} {back}, but only {count} come before it"));
            }
            // Some exporters write 0 for "none".
            Ok(0) if is_optional => 0,
            Err(_) if is_optional && word.is_empty() => 0,
            _ => {
                let (wanted, found) = (format!("the index of a {noun}"), excerpt(word));
                return Err(format!("expected {wanted}, counted from 1, found {found:?}"));
            }
        };
        if index > self.highest {
            (self.highest, self.highest_line) = (index, line);
        }
        Ok(index)
    }
}

struct Cleaner {
    out: Cleaned,
    /// The object, group, material and smoothing group of the next face.
    next: Face,
    triangles: usize,
    /// Positions, texture coordinates and normals.
    lists: [List; 3],
}

impl Cleaner {
    fn statement(&mut self, statement: Statement<'_>) -> Result<(), String> {
        let Statement { keyword, rest, line } = statement;
        let mut words = statement.words();
        let Self { out, next, .. } = self;
        match keyword {
            "v" => return self.position(words),
            "vt" => {
                let missing = "a texture coordinate needs a number";
                let uv = [words.next(), words.next().or(Some("0"))];
                return self.copy_numbers(1, uv, missing);
            }
            "vn" => {
                // Exporters write NaN for the normal of a face with no area.
                let is_nan = words.clone().any(is_nan);
                let normal = [(); 3].map(|()| if is_nan { Some("0") } else { words.next() });
                return self.copy_numbers(2, normal, "a normal needs three coordinates");
            }
            "f" | "fo" => return self.face(statement),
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

    /// Handles a `v`, whose coordinates may be followed by a weight or a colour, in 0-1 or 0-255.
    fn position(&mut self, mut words: SplitWhitespace<'_>) -> Result<(), String> {
        check_size(self.lists[0].count as usize + 1, 0)?;
        self.copy_numbers(0, [(); 3].map(|()| words.next()), "a vertex needs three coordinates")?;

        if let (Some(red), Some(green), Some(blue)) = (words.next(), words.next(), words.next()) {
            let color = [number(red)?.0, number(green)?.0, number(blue)?.0];
            let full = if color.iter().any(|&value| value >= 2.0) { 255.0 } else { 1.0 };
            let [red, green, blue] = color.map(|value| to_byte(value / full));
            self.out.colors.resize(self.lists[0].count as usize - 1, [255; 4]);
            self.out.colors.push([red, green, blue, 255]);
        }
        Ok(())
    }

    /// Copies the line of one more item of a `list`. Only an unusual number is parsed here.
    fn copy_numbers<const N: usize>(
        &mut self,
        list: usize,
        words: [Option<&str>; N],
        missing: &str,
    ) -> Result<(), String> {
        self.lists[list].count += 1;
        self.out.text.push_str(["\nv", "\nvt", "\nvn"][list]);
        for word in words {
            match word.ok_or(missing)? {
                word if is_plain_decimal(word) => self.out.text.extend([" ", word]),
                word => self.out.text.extend([" ", &number(word)?.1]),
            }
        }
        Ok(())
    }

    fn face(&mut self, statement: Statement<'_>) -> Result<(), String> {
        let first = self.out.corners.len();
        for corner in statement.words() {
            let (mut parts, mut indices) = (corner.splitn(3, '/'), [0; 3]);
            for (at, list) in self.lists.iter_mut().enumerate() {
                indices[at] = list.resolve(parts.next().unwrap_or(""), at > 0, statement.line)?;
            }
            self.out.corners.push(indices);
        }
        let corners = self.out.corners.len() - first;
        if !(3..=MAX_CORNERS).contains(&corners) {
            return Err(format!("a face needs from 3 to {MAX_CORNERS} corners, but has {corners}"));
        }
        self.out.text.extend(["\nf ", before_comment(statement.rest)]);
        let (first_corner, count) = (first as u32, corners as u32);
        self.out.faces.push(Face { first_corner, corners: count, ..self.next });
        self.triangles += corners - 2;
        check_size(0, self.triangles)
    }
}

/// Whether `word` is like `-1.25`, and short enough to be a finite `f32`.
fn is_plain_decimal(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    (1..=38).contains(&whole.len())
        && whole.bytes().chain(fraction.bytes()).all(|b| b.is_ascii_digit())
}

/// Whether `word` is a C library's spelling of NaN, such as `-nan(ind)`.
fn is_nan(word: &str) -> bool {
    let start = word.trim_start_matches(['-', '+']).get(..3);
    start.is_some_and(|start| start.eq_ignore_ascii_case("nan"))
}
