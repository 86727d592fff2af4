//! Parses text into a tape in one pass. Open containers are on an explicit stack, so deep nesting
//! cannot overflow the call stack.

use std::str::Chars;

use super::document::{Kind, Tape, Token};
use crate::AssetError;
use crate::text::{excerpt, line_at, lines};

/// Keeps the tape within 1 GiB. A nut takes about 25 tokens.
const MAX_TOKENS: usize = 1 << 26;

/// Up to this many keys, comparing every pair is quicker than sorting them.
const FEW_KEYS: usize = 16;

/// Parses `text`, whose length fits a `u32`.
pub(super) fn parse(file: &str, text: &str) -> Result<Tape, AssetError> {
    let mut parser =
        Parser { file, text, at: 0, tape: Tape::default(), open: Vec::new(), keys: Vec::new() };
    parser.tape.tokens.reserve((text.len() / 6).min(MAX_TOKENS));
    parser.run().map_err(|error| *error)?;
    parser.tape.tokens.shrink_to_fit();
    Ok(parser.tape)
}

/// The error is boxed so that every step's result fits in registers.
type Step<T = ()> = Result<T, Box<AssetError>>;

/// A container whose end has not been seen yet.
#[derive(Clone, Copy)]
struct Open {
    token: u32,
    first_key: u32,
    closer: u8,
}

/// A key of an open object. Keys with different digests differ.
#[derive(Clone, Copy)]
struct Key {
    token: u32,
    digest: u32,
}

struct Parser<'a> {
    file: &'a str,
    text: &'a str,
    /// The next byte to read, which starts a character.
    at: usize,
    tape: Tape,
    open: Vec<Open>,
    keys: Vec<Key>,
}

impl Parser<'_> {
    fn run(&mut self) -> Step {
        self.value()?;
        while let Some(&open) = self.open.last() {
            let mut next = self.skip_blanks()?;
            let has_items = self.tape.tokens.len() > open.token as usize + 1;
            if has_items && next != Some(open.closer) {
                if next != Some(b',') {
                    return Err(self.expected(&format!("',' or '{}'", char::from(open.closer))));
                }
                self.at += 1;
                next = self.skip_blanks()?;
            }
            if next == Some(open.closer) {
                self.close(open)?;
                continue;
            }
            if open.closer == b'}' {
                self.key()?;
            }
            self.value()?;
        }
        match self.skip_blanks()? {
            None => Ok(()),
            Some(_) => Err(self.expected("the end of the file")),
        }
    }

    /// Reads a scalar, or the start of a container.
    #[inline]
    fn value(&mut self) -> Step {
        if self.tape.tokens.len() >= MAX_TOKENS {
            return Err(self.error(self.at, format!("the file has over {MAX_TOKENS} values")));
        }
        match self.skip_blanks()? {
            Some(b'"') => return self.string(),
            Some(b'0'..=b'9' | b'-' | b'+' | b'.') => return self.number(),
            Some(b'[') => self.start(Kind::Array, b']'),
            Some(b'{') => self.start(Kind::Object, b'}'),
            _ => return self.literal(),
        }
        Ok(())
    }

    /// Adds a token for the bytes from here to `end`, and moves past them.
    #[inline]
    fn push(&mut self, kind: Kind, end: usize, link: u32) {
        self.tape.tokens.push(Token { start: self.at as u32, end: end as u32, link, kind });
        self.at = end;
    }

    fn start(&mut self, kind: Kind, closer: u8) {
        self.open.push(Open {
            token: self.tape.tokens.len() as u32,
            first_key: self.keys.len() as u32,
            closer,
        });
        self.push(kind, self.at + 1, 0);
    }

    fn close(&mut self, open: Open) -> Step {
        self.at += 1;
        self.open.pop();
        let link = self.tape.tokens.len() as u32;
        let token = &mut self.tape.tokens[open.token as usize];
        (token.end, token.link) = (self.at as u32, link);

        let keys = &mut self.keys[open.first_key as usize..];
        if let Some(tokens) = repeated_key(keys, &self.tape, self.text) {
            return Err(self.repeated(tokens));
        }
        self.keys.truncate(open.first_key as usize);
        Ok(())
    }

    /// Reads a key and its colon.
    #[inline]
    fn key(&mut self) -> Step {
        if self.byte(self.at) != Some(b'"') {
            return Err(self.expected("a property name in double quotes"));
        }
        let token = self.tape.tokens.len() as u32;
        self.string()?;
        let name = self.tape.string(self.text, token).unwrap_or_default();
        let digest = (name.len() as u32) << 8 | u32::from(name.bytes().next().unwrap_or(0));
        self.keys.push(Key { token, digest });

        if self.skip_blanks()? != Some(b':') {
            return Err(self.expected("':' after the property name"));
        }
        self.at += 1;
        Ok(())
    }

    #[inline]
    fn string(&mut self) -> Step {
        let mut end = self.at + 1;
        let mut has_backslash = false;
        loop {
            end = self.skip_while(end, |b| b >= b' ' && b != b'"' && b != b'\\');
            match self.byte(end) {
                Some(b'"') => break,
                Some(b'\t') => end += 1,
                Some(b'\\') => {
                    has_backslash = true;
                    end += 1 + usize::from(matches!(self.byte(end + 1), Some(b'"' | b'\\')));
                }
                None | Some(b'\n' | b'\r') => {
                    return Err(self.error(self.at, "a string has no closing quote on its line"));
                }
                Some(control) => {
                    let message = format!("a string holds the control code {control}");
                    return Err(self.error(end, message));
                }
            }
        }
        if has_backslash {
            return self.escaped_string(end);
        }
        self.push(Kind::Text, end + 1, 0);
        Ok(())
    }

    /// Adds the string from here to the quote at `end`, which has backslashes.
    fn escaped_string(&mut self, end: usize) -> Step {
        let start = self.tape.unescaped.len();
        match unescape(&self.text[self.at + 1..end], &mut self.tape.unescaped) {
            Ok(()) => {
                self.push(Kind::EscapedText, end + 1, self.tape.escaped.len() as u32);
                self.tape.escaped.push(start..self.tape.unescaped.len());
            }
            Err(BadEscape::Unknown) => {
                self.tape.unescaped.truncate(start);
                self.push(Kind::Text, end + 1, 0);
            }
            Err(BadEscape::HalfAPair) => {
                return Err(self.error(self.at, "a \\u escape is half of a surrogate pair"));
            }
        }
        Ok(())
    }

    #[inline]
    fn number(&mut self) -> Step {
        let sign = |at| at + usize::from(matches!(self.byte(at), Some(b'-' | b'+')));
        let digits = |at| self.skip_while(at, |b| b.is_ascii_digit());

        let first = sign(self.at);
        let mut end = digits(first);
        // A leading zero is most often what a decimal comma leaves behind, as in [1,05].
        if end > first + 1 && self.byte(first) == Some(b'0') {
            let message = format!(
                "the number {} starts with a zero; decimals are written with a point",
                excerpt(self.word())
            );
            return Err(self.error(self.at, message));
        }
        let mut is_valid = end > first;
        if self.byte(end) == Some(b'.') {
            let fraction = end + 1;
            end = digits(fraction);
            is_valid |= end > fraction;
        }
        if matches!(self.byte(end), Some(b'e' | b'E')) {
            let exponent = sign(end + 1);
            end = digits(exponent);
            is_valid &= end > exponent;
        }
        if !is_valid || self.byte(end).is_some_and(is_in_word) {
            return Err(self.expected("a number"));
        }
        self.push(Kind::Number, end, 0);
        Ok(())
    }

    fn literal(&mut self) -> Step {
        let word = self.word();
        let kind = match word {
            _ if word.eq_ignore_ascii_case("true") => Kind::True,
            _ if word.eq_ignore_ascii_case("false") => Kind::False,
            _ if word.eq_ignore_ascii_case("null") => Kind::Null,
            "" => return Err(self.expected("a value")),
            _ => return Err(self.expected("a finite number, or text in double quotes")),
        };
        self.push(kind, self.at + word.len(), 0);
        Ok(())
    }

    /// Moves past white space and comments, and returns the byte that follows them.
    #[inline]
    fn skip_blanks(&mut self) -> Step<Option<u8>> {
        loop {
            self.at = self.skip_while(self.at, |b| matches!(b, b' ' | b'\t'..=b'\r'));
            let next = self.byte(self.at);
            if !matches!(next, Some(b'/' | 0x80..)) || !self.skip_rare_blank()? {
                return Ok(next);
            }
        }
    }

    /// Moves past one comment or one non-ASCII space, and says whether there was one.
    #[cold]
    fn skip_rare_blank(&mut self) -> Step<bool> {
        let rest = &self.text[self.at..];
        let length = if rest.starts_with("//") {
            lines(rest).next().map_or(0, str::len)
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed = || self.error(self.at, "a /* comment is never closed");
            comment.find("*/").ok_or_else(unclosed)? + "/**/".len()
        } else {
            rest.chars()
                .next()
                .filter(|&c| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
                .map_or(0, char::len_utf8)
        };
        self.at += length;
        Ok(length > 0)
    }

    #[inline]
    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    #[inline]
    fn skip_while(&self, mut at: usize, wanted: impl Fn(u8) -> bool) -> usize {
        while self.byte(at).is_some_and(&wanted) {
            at += 1;
        }
        at
    }

    /// The bare word or number that starts here.
    fn word(&self) -> &str {
        &self.text[self.at..self.skip_while(self.at, is_in_word)]
    }

    fn line_of(&self, token: u32) -> u32 {
        line_at(self.text, self.tape.tokens[token as usize].start as usize)
    }

    #[cold]
    fn error(&self, offset: usize, message: impl Into<String>) -> Box<AssetError> {
        Box::new(AssetError::malformed(self.file, line_at(self.text, offset), message))
    }

    #[cold]
    fn expected(&self, wanted: &str) -> Box<AssetError> {
        let next = self.text[self.at..].chars().next();
        let message = match (next, self.word(), self.open.last()) {
            (None, _, None) => "the file is empty".to_owned(),
            (None, _, Some(open)) => format!(
                "the file ends without the '{}' that closes what line {} opens",
                char::from(open.closer),
                self.line_of(open.token)
            ),
            (Some(quote @ ('\'' | '‘' | '’' | '“' | '”')), ..) => {
                format!("expected {wanted}, found {quote}; JSON takes only straight double quotes")
            }
            (Some('"'), ..) => format!("expected {wanted}, found a string"),
            (Some(other), "", _) => format!("expected {wanted}, found {other:?}"),
            (Some(_), word, _) => format!("expected {wanted}, found {}", excerpt(word)),
        };
        self.error(self.at, message)
    }

    #[cold]
    fn repeated(&self, [first, second]: [u32; 2]) -> Box<AssetError> {
        let message = format!(
            "{:?} is set twice in one object, first on line {}",
            excerpt(self.tape.string(self.text, first).unwrap_or_default()),
            self.line_of(first)
        );
        self.error(self.tape.tokens[second as usize].start as usize, message)
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'+' | b'_')
}

/// The tokens of two equal keys, in file order. May reorder `keys`.
fn repeated_key(keys: &mut [Key], tape: &Tape, text: &str) -> Option<[u32; 2]> {
    let name = |key: &Key| tape.string(text, key.token);
    let clash = |a: &Key, b: &Key| {
        (a.digest == b.digest && name(a) == name(b)).then_some([a.token, b.token])
    };
    if keys.len() <= FEW_KEYS {
        return (1..keys.len()).find_map(|i| keys[..i].iter().find_map(|key| clash(key, &keys[i])));
    }
    keys.sort_by_key(name);
    keys.windows(2).find_map(|pair| clash(&pair[0], &pair[1]))
}

enum BadEscape {
    Unknown,
    HalfAPair,
}

/// Appends `raw`, the text between a string's quotes, with its escapes decoded.
fn unescape(raw: &str, out: &mut String) -> Result<(), BadEscape> {
    let mut rest = raw;
    while let Some((plain, escape)) = rest.split_once('\\') {
        out.push_str(plain);
        let mut chars = escape.chars();
        out.push(match chars.next() {
            Some(itself @ ('"' | '\\' | '/')) => itself,
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('u') => unicode_escape(&mut chars)?,
            _ => return Err(BadEscape::Unknown),
        });
        rest = chars.as_str();
    }
    out.push_str(rest);
    Ok(())
}

/// Reads the digits after `\u`, and the second half of a surrogate pair if one is needed.
fn unicode_escape(chars: &mut Chars<'_>) -> Result<char, BadEscape> {
    let unit = |chars: &mut Chars<'_>| {
        (0..4).try_fold(0, |sum, _: u8| Some(sum << 4 | chars.next()?.to_digit(16)? as u16))
    };
    let first = unit(chars).ok_or(BadEscape::Unknown)?;
    if let Some(whole) = char::from_u32(first.into()) {
        return Ok(whole);
    }
    let follows = chars.next() == Some('\\') && chars.next() == Some('u');
    let second = unit(chars).filter(|_| follows).unwrap_or(0);
    char::decode_utf16([first, second]).next().and_then(Result::ok).ok_or(BadEscape::HalfAPair)
}
