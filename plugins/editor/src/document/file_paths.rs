//! Finds the paths of files in a project's texts, and spells others in their place.
//!
//! It works on text and not on parsed files, so it keeps every other byte, and it serves scripts
//! and files that do not parse as well.

use scurry::files::{FileKind, fold_case, without_dots};
use std::ops::Range;
use std::path::Path;

/// The JSON keys whose strings are never paths, though they may look like one.
const NOT_PATHS: [&str; 2] = ["\"name\"", "\"text\""];

/// The MTL statements, other than `map_*`, that end in a texture's path.
const MTL_MAPS: [&str; 4] = ["norm", "bump", "disp", "refl"];

const SCRIPT_EXTENSIONS: [&str; 2] = [".lua", ".luau"];

/// A path in a text.
pub(super) struct Mention {
    pub span: Range<usize>,
    /// Whether the path starts from its holder's folder, and not from the project's.
    pub is_relative: bool,
    syntax: Syntax,
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Plain,
    /// A glTF file's, with `%20` for a space.
    Uri,
    /// The argument of Lua's `require`, which has no extension.
    Module,
}

impl Mention {
    /// The canonical paths that it may stand for.
    pub fn files(&self, holder: &str, text: &str) -> Vec<String> {
        let start = if self.is_relative { folder_of(holder) } else { "." };
        let path = canonical(&format!("{start}/{}", &text[self.span.clone()]));
        match self.syntax {
            Syntax::Plain => vec![path],
            Syntax::Uri => vec![path.replace("%20", " ")],
            Syntax::Module => SCRIPT_EXTENSIONS.map(|it| format!("{path}{it}")).into(),
        }
    }

    /// Spells a path in the style of the one that was `written`.
    pub fn spell(&self, target: &str, holder: &str, written: &str) -> String {
        let path = relative(if self.is_relative { folder_of(holder) } else { "." }, target);
        let has_dot = written.starts_with("./") || written.starts_with(".\\");
        let needs_dot = has_dot || (self.syntax == Syntax::Module && self.is_relative);
        let path = if needs_dot && !path.starts_with("../") { format!("./{path}") } else { path };
        match self.syntax {
            Syntax::Plain => path,
            Syntax::Uri => path.replace(' ', "%20"),
            Syntax::Module => path.rsplit_once('.').map_or(&*path, |(bare, _)| bare).into(),
        }
    }
}

/// A path from the project's folder, with forward slashes and without needless steps: `./a/b.nut`.
pub(super) fn canonical(path: &str) -> String {
    let steps = without_dots(Path::new(&path.trim().replace('\\', "/")));
    format!("./{}", steps.display()).replace('\\', "/")
}

/// Whether two spellings of a path lead to one file, as the engine reads them.
pub(super) fn same_file(a: &str, b: &str) -> bool {
    fold_case(&canonical(a)) == fold_case(&canonical(b))
}

/// Whether a file of this name is of a text format that can hold paths. `None` if only its contents
/// can tell, as for a game's own JSON.
pub fn may_name_files(path: &str) -> Option<bool> {
    match (FileKind::of(path), &*extension(path)) {
        (_, "gltf" | "obj" | "mtl" | "lua" | "luau" | "json") => Some(true),
        (FileKind::Model | FileKind::Texture, _) => Some(false),
        (FileKind::Other, _) => None,
        _ => Some(true),
    }
}

/// Whether the text of the file `holder` has a path for which `is_wanted` holds.
pub fn names_file(holder: &str, text: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    mentions(holder, text).iter().flat_map(|it| it.files(holder, text)).any(|it| is_wanted(&it))
}

/// What may be paths in a text, in order.
pub(super) fn mentions(holder: &str, text: &str) -> Vec<Mention> {
    let extension = extension(holder);
    let mut all = match &*extension {
        "obj" | "mtl" => statements(text),
        "gltf" => quoted(text).filter_map(|span| uri(text, span)).collect(),
        _ => quoted(text).filter_map(|span| literal(text, span)).collect(),
    };
    // Quotes may pair up in two ways, and a path from a root or a scheme is no project's.
    let mut end = 0;
    all.retain(|Mention { span, .. }| {
        let path = &text[span.clone()];
        let is_sound = span.start >= end && !path.starts_with(['/', '\\']) && !path.contains(':');
        end = if is_sound { span.end } else { end };
        is_sound
    });
    all
}

/// The span from each quote to the next of its kind on that line. Some lie between two strings.
fn quoted(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(['"', '\'', '`']).filter_map(|(at, quote)| {
        let rest = &text[at + 1..];
        let length = rest.find(|letter| letter == '\n' || quote.starts_with(letter))?;
        rest[length..].starts_with(quote).then_some(at + 1..at + 1 + length)
    })
}

/// The JSON key that a string is the value of, with its quotes, and all that precedes it.
fn key_before<'t>(text: &'t str, span: &Range<usize>) -> Option<&'t str> {
    Some(text[..span.start - 1].trim_end().strip_suffix(':')?.trim_end())
}

/// A string in JSON or Lua as a path, without a fragment such as `#mesh/2`.
fn literal(text: &str, mut span: Range<usize>) -> Option<Mention> {
    let string = &text[span.clone()];
    if text[..span.start - 1].trim_end_matches(['(', ' ']).ends_with("require") {
        let is_relative = string.starts_with('.');
        return Some(Mention { span, is_relative, syntax: Syntax::Module });
    }
    let path = string.rsplit_once('#').filter(|it| it.1.contains('/') && !it.1.contains('.'));
    let path = path.map_or(string, |(path, _)| path);
    let is_label =
        key_before(text, &span).is_some_and(|it| NOT_PATHS.iter().any(|key| it.ends_with(key)));
    span.end = span.start + path.len();
    let is_word = |extension: &str| extension.chars().all(char::is_alphanumeric);
    let has_extension = path.rsplit_once('.').is_some_and(|it| !it.1.is_empty() && is_word(it.1));
    let is_one_string = !path.contains('"');
    (has_extension && is_one_string && !is_label).then_some(Mention {
        span,
        is_relative: false,
        syntax: Syntax::Plain,
    })
}

fn uri(text: &str, span: Range<usize>) -> Option<Mention> {
    let is_uri = key_before(text, &span)?.ends_with("\"uri\"");
    is_uri.then_some(Mention { span, is_relative: true, syntax: Syntax::Uri })
}

/// The paths that the statements of an OBJ or MTL file end in.
fn statements(text: &str) -> Vec<Mention> {
    let mut end = 0;
    let path_in = |line: &str| {
        let start = end;
        end += line.len();
        let (keyword, rest) = line.trim().split_once(char::is_whitespace)?;
        let names_file =
            keyword == "mtllib" || keyword.starts_with("map_") || MTL_MAPS.contains(&keyword);
        // After options, only the last word can be told from their values.
        let rest = rest.trim_start();
        let path = if rest.starts_with('-') { rest.rsplit(' ').next()? } else { rest };
        let path_end = start + line.trim_end().len();
        let span = path_end - path.len()..path_end;
        names_file.then_some(Mention { span, is_relative: true, syntax: Syntax::Plain })
    };
    text.split_inclusive('\n').filter_map(path_in).collect()
}

fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| folder)
}

/// The way from a folder to a file, both canonical.
fn relative(folder: &str, file: &str) -> String {
    let common = folder.split('/').zip(file.split('/')).take_while(|(a, b)| a == b).count();
    let ups = folder.split('/').skip(common).map(|_| "..");
    Vec::from_iter(ups.chain(file.split('/').skip(common))).join("/")
}
