//! A minimal Luau lexer, for finding `for` loops and string literals.
//!
//! Luau's own parser is not part of its C API. This lexer leaves all syntax errors to the compiler.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// A whole string.
    Text,
    /// An operator, a bracket, or a piece of an interpolated string.
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    /// For a string, the text between its quotes, with escapes as they are written.
    pub text: &'a str,
    /// The token's byte offset in the source.
    pub start: usize,
}

impl<'a> Token<'a> {
    /// Whether the token is this word or operator. A string literal never matches.
    pub fn is(&self, code: &str) -> bool {
        self.kind != Kind::Text && self.text == code
    }

    /// The value of a string that has no escapes.
    pub fn literal(&self) -> Option<&'a str> {
        (self.kind == Kind::Text && !self.text.contains('\\')).then_some(self.text)
    }

    /// The token's line in the source, counted from 1.
    pub fn line(&self, source: &str) -> u32 {
        source[..self.start].matches('\n').count() as u32 + 1
    }
}

/// The tokens of a file, without its comments.
pub(crate) fn tokens(source: &str) -> Vec<Token<'_>> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    // For each open brace: whether an interpolated string resumes after its closing brace.
    let mut braces = Vec::new();
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let start = source.len() - rest.len();
        let mut push = |kind, text| tokens.push(Token { kind, text, start });
        let resumes_string = first == '}' && braces.pop() == Some(true);
        let after = if let Some(comment) = rest.strip_prefix("--") {
            let line_end = comment.find(['\n', '\r']).unwrap_or(comment.len());
            long_string(comment).map_or(&comment[line_end..], |(_, after)| after)
        } else if let Some((text, after)) = long_string(rest) {
            push(Kind::Text, text);
            after
        } else if first == '"' || first == '\'' {
            let (text, _, after) = short_string(&rest[1..], &[first]);
            push(Kind::Text, text);
            after
        } else if first == '`' || resumes_string {
            let (text, end, after) = short_string(&rest[1..], &['`', '{']);
            braces.extend((end == '{').then_some(true));
            if first == end {
                push(Kind::Text, text)
            } else {
                push(Kind::Other, "`")
            }
            after
        } else {
            braces.extend((first == '{').then_some(false));
            let after = match first {
                '.' | '=' | ':' => rest.trim_start_matches(first),
                _ if is_word(first) => rest.trim_start_matches(is_word),
                _ => &rest[first.len_utf8()..],
            };
            let kind = if is_word(first) { Kind::Word } else { Kind::Other };
            push(kind, &rest[..rest.len() - after.len()]);
            after
        };
        rest = after.trim_start();
    }
    tokens
}

/// The contents of the `[==[ ]==]` that starts a text, and the text after it.
fn long_string(text: &str) -> Option<(&str, &str)> {
    let signs = text.strip_prefix('[')?;
    let body = signs.trim_start_matches('=').strip_prefix('[')?;
    let closer = format!("]{}]", &signs[..signs.len() - body.len() - 1]);
    Some(body.split_once(&closer).unwrap_or((body, "")))
}

/// The text up to the first of `ends` that is not escaped, that end, and the text after it.
fn short_string<'a>(text: &'a str, ends: &[char]) -> (&'a str, char, &'a str) {
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        if ends.contains(&letter) {
            return (&text[..at], letter, &text[at + 1..]);
        } else if letter == '\\' {
            letters.nth(usize::from(text[at..].starts_with("\\u{")));
        }
    }
    (text, ends[0], "")
}
