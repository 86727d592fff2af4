//! Compiles Lua source to bytecode that behaves the same in every machine.
//!
//! Luau iterates a table in hash order, and hashes tables and functions by address. That loop
//! cannot be hooked, so each `for ... in X do` is compiled as `for ... in __ordered(X) do`, with a
//! function from [`vm::order`](crate::vm). Line numbers are preserved.
//!
//! `next(t)` must find the least key. Where its result is only tested, as in `next(t) == nil`, any
//! key will do, so that is compiled as `__any(next)(t) == nil`.

use crate::tokens::{Kind, Token, tokens};
use crate::vm::{Chunk, LuaResult};
use mlua::chunk::Compiler;
use scurry::{AssetError, Resource, Source};
use std::sync::{Arc, OnceLock};

/// Inserted after `in`. runtime.luau defines the global.
const ORDERED_CALL: &str = " __ordered(";

/// Inserted before a `next` whose result is only tested.
const ANY_CALL: &str = "__any(";

/// Functions that stay ordinary calls, because runtime.luau replaces them.
const REPLACED_BUILTINS: [&str; 3] = ["setmetatable", "getmetatable", "rawset"];

/// Functions that stay ordinary calls, because their inlined native code depends on the processor.
/// It fuses a lerp's multiply and add where there is FMA, and its dot product is never -0.
const UNPORTABLE_BUILTINS: [&str; 3] = ["math.lerp", "vector.lerp", "vector.dot"];

/// The text of a file that scripts may share.
pub(crate) struct LuaFile {
    pub path: String,
    pub text: String,
    chunk: OnceLock<LuaResult<Arc<Chunk>>>,
}

impl Resource for LuaFile {
    const NAME: &str = "Lua file";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        Ok(Self::new(source.path().into(), source.text()?))
    }
}

impl LuaFile {
    pub fn new(path: String, text: String) -> Self {
        Self { path, text, chunk: OnceLock::new() }
    }

    /// Compiles the file, once for all the scripts that require it.
    pub fn compile(&self) -> LuaResult<Arc<Chunk>> {
        self.chunk.get_or_init(|| self.make_chunk().map(Arc::new)).clone()
    }

    fn make_chunk(&self) -> LuaResult<Chunk> {
        let Self { path, text, .. } = self;
        let tokens = tokens(text);
        // On failure, compile the original text, so that a syntax error quotes the author's code.
        let compiled = compile(&order_loops(text, &tokens));
        let bytecode = match compiled.or_else(|error| compile(text).and(Err(error))) {
            Ok(bytecode) => bytecode,
            Err(mlua::Error::SyntaxError { message, .. }) => Err(format!("{path}:{message}"))?,
            Err(error) => Err(error)?,
        };
        if let Some(line) = weak_mode(&tokens).map(|token| token.line(text)) {
            Err(format!("{path}:{line}: a weak table would make one run differ from the next"))?;
        }
        Ok(Chunk::new(path.clone(), bytecode))
    }
}

fn compile(source: &str) -> mlua::Result<Vec<u8>> {
    Compiler::new()
        .set_optimization_level(2)
        .set_debug_level(2)
        .set_type_info_level(1)
        .set_vector_ctor("vec3")
        .set_vector_type("Vec3")
        .set_disabled_builtins(REPLACED_BUILTINS.into_iter().chain(UNPORTABLE_BUILTINS))
        .compile(source)
}

fn order_loops(source: &str, tokens: &[Token<'_>]) -> String {
    let mut insertions = Vec::new();
    for (at, keyword) in tokens.iter().enumerate().filter(|(_, token)| token.is("in")) {
        let header = &tokens[at + 1..];
        // `ipairs` is already ordered, and has its own fast instruction.
        if header.first().is_none_or(|first| first.is("ipairs") || first.is("do")) {
            continue;
        }
        let Some(end) = end_of_header(source, header) else { return source.into() };
        insertions.extend([(keyword.start + keyword.text.len(), ORDERED_CALL), (end, ") ")]);
    }
    for call in (1..tokens.len()).filter(|&at| is_tested_next(tokens, at)).map(|at| tokens[at]) {
        insertions.extend([(call.start, ANY_CALL), (call.start + call.text.len(), ")")]);
    }
    insertions.sort_by_key(|&(offset, _)| offset);
    let (mut ordered, mut copied) = (String::new(), 0);
    for (offset, insertion) in insertions {
        ordered.extend([&source[copied..offset], insertion]);
        copied = offset;
    }
    ordered + &source[copied..]
}

/// Whether the token at an index starts a call of `next` of which only the truth, or whether it is
/// nil, can show. It misses some such calls, which are then only slower.
fn is_tested_next(tokens: &[Token<'_>], at: usize) -> bool {
    let is = |at: usize, words: &[&str]| {
        tokens.get(at).is_some_and(|it| words.iter().any(|word| it.is(word)))
    };
    if !is(at, &["next"]) || !is(at + 1, &["("]) {
        return false;
    }
    let mut depth = 0;
    let Some(end) = (at + 1..tokens.len()).find(|&at| {
        depth += i32::from(is(at, &["("])) - i32::from(is(at, &[")"]));
        depth == 0
    }) else {
        return false;
    };
    let (before, after) = (at - 1, end + 1);
    // The lexer splits `~=`, `<=` and `>=` in two.
    let assigns = is(before, &["="]) && before > 0 && !is(before - 1, &["~", "<", ">"]);
    let starts_condition = is(before, &["if", "elseif", "while", "until"]);
    let starts_operand =
        assigns || starts_condition || is(before, &["and", "or", "return", "(", ","]);
    let is_compared = is(after, &["=="]) && is(after + 1, &["nil"])
        || is(after, &["~"]) && is(after + 1, &["="]) && is(after + 2, &["nil"]);
    let has_suffix = is(after, &[".", ":", "::", "[", "(", "{", "^", "`", "<"])
        || tokens.get(after).is_some_and(|it| it.kind == Kind::Text);
    is(before, &["not"]) && !has_suffix
        || starts_operand && (is_compared || is(after, &["and", "then"]))
        || starts_condition && is(after, &["do", "or"])
}

/// The offset of the `do` that ends a `for` header. `header` starts after `in`.
fn end_of_header(source: &str, header: &[Token<'_>]) -> Option<usize> {
    let mut has_function = false;
    let end = header.iter().find(|token| {
        has_function |= token.is("function");
        // A function among the expressions may have blocks of its own, so the compiler decides.
        let is_whole =
            || compile(&format!("return {}", &source[header[0].start..token.start])).is_ok();
        token.is("do") && (!has_function || is_whole())
    });
    end.map(|token| token.start)
}

/// Finds an assignment to `__mode`, which could make a metatable weak after `setmetatable` checked.
fn weak_mode<'a>(tokens: &[Token<'a>]) -> Option<Token<'a>> {
    let assigns = |[before, name, after]: &&[Token<'_>; 3]| {
        (before.is(".") && name.is("__mode") && after.is("="))
            || (before.literal() == Some("__mode") && name.is("]") && after.is("="))
    };
    tokens.array_windows().find(assigns).map(|[_, name, _]| *name)
}

#[cfg(test)]
mod tests;
