//! Turns the text of a file into bytecode that runs alike in every machine.
//!
//! Luau walks a table in the order of its keys' hashes, and hashes a table or a function by its
//! address. Nothing can hook that loop, so each `for ... in X do` is compiled as
//! `for ... in __ordered(X) do`. That function is in [`vm::order`](crate::vm). No line moves.

use crate::tokens::{Token, tokens};
use crate::vm::Fault;
use mlua::chunk::Compiler;
use scurry::{AssetError, Resource, Source};

/// Stands after `in`. runtime.luau defines the global.
const OPENER: &str = " __ordered(";

/// A compiled file.
pub(crate) struct Chunk {
    pub path: String,
    pub bytecode: Vec<u8>,
}

/// The text of a file that scripts may share.
pub(crate) struct LuaFile {
    pub path: String,
    pub text: String,
}

impl Resource for LuaFile {
    const NAME: &str = "Lua file";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        Ok(Self { path: source.path().into(), text: source.text()? })
    }
}

impl LuaFile {
    pub fn compile(&self) -> Result<Chunk, Box<Fault>> {
        let Self { path, text } = self;
        let tokens = tokens(text);
        // A syntax error is worded for the text that its author wrote.
        let compiled = compile(&order_loops(text, &tokens));
        let bytecode = match compiled.or_else(|error| compile(text).and(Err(error))) {
            Ok(bytecode) => bytecode,
            Err(mlua::Error::SyntaxError { message, .. }) => Err(format!("{path}:{message}"))?,
            Err(error) => Err(error)?,
        };
        if let Some(line) = weak_mode(&tokens).map(|token| token.line(text)) {
            Err(format!("{path}:{line}: a weak table would make one run differ from the next"))?;
        }
        Ok(Chunk { path: path.clone(), bytecode })
    }
}

fn compile(source: &str) -> mlua::Result<Vec<u8>> {
    Compiler::new()
        .set_optimization_level(2)
        .set_debug_level(2)
        .set_type_info_level(1)
        .set_vector_ctor("vec3")
        .set_vector_type("Vec3")
        .set_disabled_builtins(["setmetatable"])
        .compile(source)
}

fn order_loops(source: &str, tokens: &[Token<'_>]) -> String {
    let mut insertions = Vec::new();
    for (at, keyword) in tokens.iter().enumerate().filter(|(_, token)| token.is("in")) {
        let header = &tokens[at + 1..];
        // `ipairs` has an order already, and an instruction of its own.
        if header.first().is_none_or(|first| first.is("ipairs") || first.is("do")) {
            continue;
        }
        let Some(end) = end_of_header(source, header) else { return source.into() };
        insertions.extend([(keyword.start + keyword.text.len(), OPENER), (end, ") ")]);
    }
    insertions.sort_unstable();
    let (mut ordered, mut copied) = (String::new(), 0);
    for (offset, insertion) in insertions {
        ordered.extend([&source[copied..offset], insertion]);
        copied = offset;
    }
    ordered + &source[copied..]
}

/// The offset of the `do` that ends the expressions with which `header` starts.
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

/// An assignment to `__mode`. `setmetatable` refuses a weak metatable, and cannot see it become one.
fn weak_mode<'a>(tokens: &[Token<'a>]) -> Option<Token<'a>> {
    let assigns = |[before, name, after]: &&[Token<'_>; 3]| {
        (before.is(".") && name.is("__mode") && after.is("="))
            || (before.literal() == Some("__mode") && name.is("]") && after.is("="))
    };
    tokens.array_windows().find(assigns).map(|[_, name, _]| *name)
}
