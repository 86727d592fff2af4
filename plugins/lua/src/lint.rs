//! Finds misspelt script and message names in string literals, without running a hook.

use crate::api::is_script_name;
use crate::catalog::Catalog;
use crate::codec::Codec;
use crate::compile::LuaFile;
use crate::tokens::{Token, tokens};
use rustc_hash::FxHashSet;
use scurry::Error;
use scurry::language::ScriptFiles;

/// A warning for each call that names a script or a message which the project lacks.
pub(crate) fn lint(files: ScriptFiles<'_>, codecs: &[Codec]) -> Vec<Error> {
    let catalog = Catalog::default();
    let paths = catalog.paths(files).into_iter().flatten();
    let texts =
        Vec::from_iter(paths.filter_map(|path| Some(files.load::<LuaFile>(path).ok()?.get())));
    let tokens = Vec::from_iter(texts.iter().map(|file| tokens(&file.text)));
    // Skip methods that the project defines itself, since a call may not be to the engine's.
    let own: FxHashSet<&str> = tokens.iter().flat_map(|tokens| defined_methods(tokens)).collect();
    let check = |method, name| match method {
        _ if own.contains(method) => None,
        "all" | "near" | "is" if is_script_name(name) => catalog.check_script(files, name),
        "send" | "and_then" | "after" | "every" | "cancel_timers"
            if codecs.iter().all(|it| it.name != name) =>
        {
            catalog.check_message(files, name)
        }
        _ => None,
    };
    let mut warnings = Vec::new();
    for (file, tokens) in texts.iter().zip(&tokens) {
        for (at, [receiver, colon, method]) in tokens.array_windows().enumerate() {
            let skipped = usize::from(
                receiver.is("cx") && method.is("send") || method.is("after") || method.is("every"),
            );
            if colon.is(":")
                && let Some(name) = literal_argument(&tokens[at + 3..], skipped)
                && let Some(cause) = check(method.text, name)
            {
                let warning = Error::warning(format_args!("{}: {cause}", method.text));
                warnings.push(warning.in_file(&file.path, Some(method.line(&file.text))));
            }
        }
    }
    warnings
}

/// The names in `function Class:name`, `function Class.name` and `name = function`.
fn defined_methods<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.array_windows().filter_map(|[first, second, third, fourth]| {
        if first.is("function") && (third.is(":") || third.is(".")) {
            Some(fourth.text)
        } else {
            (second.is("=") && third.is("function")).then_some(first.text)
        }
    })
}

/// The argument at index `skipped` of the call that `tokens` start with, if it is a string literal.
fn literal_argument<'a>(tokens: &[Token<'a>], skipped: usize) -> Option<&'a str> {
    let (first, rest) = tokens.split_first()?;
    if !first.is("(") {
        return first.literal().filter(|_| skipped == 0);
    }
    let mut depth = 0;
    let mut arguments = rest.split(|token| {
        depth += i32::from(["(", "{", "["].iter().any(|it| token.is(it)));
        depth -= i32::from([")", "}", "]"].iter().any(|it| token.is(it)));
        depth < 0 || (depth == 0 && token.is(","))
    });
    match arguments.nth(skipped)? {
        [only] => only.literal(),
        _ => None,
    }
}
