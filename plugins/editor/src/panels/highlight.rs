//! Syntax highlighting, with one set of rules for Lua and another for both WGSL and JSON.

use crate::open_files::is_script;
use scurry_gui::egui::text::LayoutJob;
use scurry_gui::egui::{Color32, FontId, TextFormat};

const LUA_WORDS: &str = "and break continue do else elseif end export false for function if in local nil not or \
    repeat return self then true type until while";
const WGSL_WORDS: &str = "alias break case const const_assert continue continuing default discard else enable false \
    fn for if let loop null override return struct switch true var while";
const WGSL_TYPES: [&str; 10] =
    ["array", "bool", "f16", "f32", "i32", "u32", "mat", "vec", "sampler", "texture_"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    Plain,
    Keyword,
    Type,
    Call,
    Number,
    Text,
    Comment,
}

/// Highlights a file's text, choosing the language by its path.
pub fn highlight(path: &str, text: &str, font: &FontId) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (token, piece) in tokens(text, is_script(path)) {
        let [r, g, b] = match token {
            Token::Plain => [210, 212, 216],
            Token::Keyword => [200, 140, 235],
            Token::Type => [100, 205, 190],
            Token::Call => [120, 180, 250],
            Token::Number => [235, 170, 110],
            Token::Text => [160, 205, 120],
            Token::Comment => [125, 132, 142],
        };
        job.append(piece, 0.0, TextFormat::simple(font.clone(), Color32::from_rgb(r, g, b)));
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(font.clone(), Color32::GRAY));
    }
    job
}

/// Splits a text into non-empty tokens.
fn tokens(mut rest: &str, is_lua: bool) -> impl Iterator<Item = (Token, &str)> {
    std::iter::from_fn(move || {
        let (token, length) = next(rest, rest.chars().next()?, is_lua);
        let piece: &str;
        (piece, rest) = rest.split_at(length);
        Some((token, piece))
    })
}

fn next(text: &str, first: char, is_lua: bool) -> (Token, usize) {
    let run = |goes_on: &dyn Fn(char) -> bool| text.find(|it| !goes_on(it)).unwrap_or(text.len());
    let is_of_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let line = || run(&|letter| letter != '\n');
    match first {
        '-' if is_lua && text.starts_with("--") => {
            (Token::Comment, long_bracket(text, 2).unwrap_or_else(line))
        }
        '[' if is_lua && let Some(length) = long_bracket(text, 0) => (Token::Text, length),
        '/' if !is_lua && text.starts_with("//") => (Token::Comment, line()),
        '/' if !is_lua && text.starts_with("/*") => (Token::Comment, through(text, 2, "*/")),
        '"' | '\'' | '`' => (Token::Text, quoted(&text[..line()], first)),
        '0'..='9' => (Token::Number, run(&|letter| is_of_word(letter) || letter == '.')),
        _ if first.is_whitespace() => (Token::Plain, run(&char::is_whitespace)),
        _ if !is_of_word(first) => (Token::Plain, first.len_utf8()),
        _ => {
            let (word, after) = text.split_at(run(&is_of_word));
            (kind_of(word, after, is_lua), word.len())
        }
    }
}

fn kind_of(word: &str, after: &str, is_lua: bool) -> Token {
    let goes_on = |rest: &str| {
        rest.is_empty() || rest.starts_with(|it: char| it.is_ascii_digit() || it == '_')
    };
    let is_builtin = |start: &&str| {
        word.strip_prefix(*start).is_some_and(|it| goes_on(it) || start.ends_with('_'))
    };
    if (if is_lua { LUA_WORDS } else { WGSL_WORDS }).split_whitespace().any(|known| known == word) {
        Token::Keyword
    } else if word.starts_with(char::is_uppercase) || (!is_lua && WGSL_TYPES.iter().any(is_builtin))
    {
        Token::Type
    } else if after.starts_with('(') {
        Token::Call
    } else {
        Token::Plain
    }
}

/// The length through the first `closer` from `start` on, or else the whole length.
fn through(text: &str, start: usize, closer: &str) -> usize {
    text[start..].find(closer).map_or(text.len(), |at| start + at + closer.len())
}

/// The length up to the end of Lua's `[[...]]` or `[==[...]==]`, if one opens at `start`.
fn long_bracket(text: &str, start: usize) -> Option<usize> {
    let inside = text[start..].strip_prefix('[')?;
    let level = &inside[..inside.len() - inside.trim_start_matches('=').len()];
    inside[level.len()..]
        .starts_with('[')
        .then(|| through(text, start + level.len() + 2, &format!("]{level}]")))
}

fn quoted(line: &str, quote: char) -> usize {
    let mut letters = line.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            _ if letter == quote => return at + 1,
            _ => {}
        }
    }
    line.len()
}

#[cfg(test)]
mod tests {
    use super::Token::*;
    use super::*;

    fn marked(text: &str, is_lua: bool) -> Vec<(Token, &str)> {
        tokens(text, is_lua).filter(|(token, _)| *token != Plain).collect()
    }

    #[test]
    fn each_language_has_its_own_words_and_comments() {
        let lua = marked("local a = f(1.5 // 2, 'it\\'s') --[=[ ]] \n]=] end -- x", true);
        let wanted =
            [(Keyword, "local"), (Call, "f"), (Number, "1.5"), (Number, "2"), (Text, "'it\\'s'")];
        assert_eq!(lua[..5], wanted);
        assert_eq!(lua[5..], [(Comment, "--[=[ ]] \n]=]"), (Keyword, "end"), (Comment, "-- x")]);
        let wgsl = marked("let material: vec3f = end--; /* a */ // b", false);
        assert_eq!(
            wgsl,
            [(Keyword, "let"), (Type, "vec3f"), (Comment, "/* a */"), (Comment, "// b")]
        );
    }

    #[test]
    fn any_text_is_cut_without_loss() {
        let mut rng = fastrand::Rng::with_seed(1);
        let letters: Vec<char> = "-[]=/*\"'`\\\n é木_a1.(".chars().collect();
        for round in 0..2000 {
            let text: String =
                (0..rng.usize(..12)).map(|_| letters[rng.usize(..letters.len())]).collect();
            assert_eq!(
                tokens(&text, round % 2 == 0).map(|(_, piece)| piece).collect::<String>(),
                text
            );
        }
    }
}
