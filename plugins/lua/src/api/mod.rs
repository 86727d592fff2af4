//! The Lua API. One declaration gives both a function's binding and its type definition.

/// Declares a group of functions. `$open` makes `$cx` from the running hook. A body may use `?`. A
/// function with no doc comment is left out of the type definitions.
macro_rules! functions {
    (
        $group:ident, $cx:ident = $open:path;
        $($(#[doc = $doc:literal])* fn $name:ident($($arg:ident: $type:ty),*) $(-> $output:ty)? $body:block)*
    ) => {
        pub(super) const $group: &[$crate::api::Function] = &[$({
            use $crate::api::types::Typed;
            use $crate::vm::{Args, Entry, Native};

            struct Bound;
            impl Native for Bound {
                const NAME: &str = stringify!($name);
                type Output = functions!(@output $($output)?);

                #[inline(always)]
                fn run(
                    args: &mut Args<'_>,
                    hook: Option<&mut $crate::call::Call<'_, '_>>,
                ) -> Result<Self::Output, String> {
                    let $cx = $open(args, hook)?;
                    $(let $arg: $type = $crate::api::types::next(args, stringify!($arg))?;)*
                    let _ = &$cx;
                    let output = $body;
                    Ok(output)
                }
            }
            $crate::api::Function {
                name: stringify!($name),
                help: &[$($doc),*],
                parameters: &[$((stringify!($arg), <$type as Typed>::luau)),*],
                output: <<Bound as Native>::Output as Typed>::luau,
                entry: Entry::of::<Bound>(),
            }
        }),*];
    };
    (@output) => { () };
    (@output $output:ty) => { $output };
}

mod animation;
mod appearance;
mod components;
mod game;
#[cfg(feature = "gui")]
mod gui;
mod input;
mod later;
mod maths;
#[cfg(feature = "navigation")]
mod navigation;
mod nut;
mod own;
mod properties;
mod queries;
mod saves;
#[cfg(feature = "audio")]
mod sound;
mod spawning;
mod types;

pub(crate) use queries::is_script_name;

use crate::call::Call;
use crate::value::Value;
use crate::vm::{Args, Entry, Out, Push};
use scurry::language::ScriptHook;
use scurry::{Collision, Error};
use std::ffi::c_int;
use types::Name;

pub(crate) struct Function {
    pub name: &'static str,
    pub help: &'static [&'static str],
    pub parameters: &'static [(&'static str, TypeName)],
    pub output: TypeName,
    pub entry: Entry,
}

type TypeName = fn() -> String;

/// The methods of one type, or a table of functions.
pub(crate) struct Library {
    pub name: &'static str,
    pub kind: LibraryKind,
    groups: &'static [&'static [Function]],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LibraryKind {
    /// The methods of `cx`.
    Context,
    /// The methods of this field of `cx`.
    Field(&'static str),
    /// The methods of a value type, which take the value as their first parameter.
    Methods,
    Global,
    /// Visible only to runtime.luau.
    Hidden,
}

pub(crate) const LIBRARIES: &[Library] = &[
    Library { name: "Vec3", kind: LibraryKind::Methods, groups: &[maths::VEC3] },
    Library { name: "Quat", kind: LibraryKind::Methods, groups: &[maths::QUAT] },
    Library { name: "quat", kind: LibraryKind::Global, groups: &[maths::NEW_QUAT] },
    Library {
        name: "Nut",
        kind: LibraryKind::Methods,
        groups: &[
            nut::READ,
            nut::CHANGE,
            nut::PURE,
            properties::OF_NUT,
            components::OF_NUT,
            appearance::OF_NUT,
            animation::OF_NUT,
            later::OF_NUT,
            #[cfg(feature = "navigation")]
            navigation::OF_NUT,
        ],
    },
    Library { name: "Input", kind: LibraryKind::Field("input"), groups: &[input::INPUT] },
    #[cfg(feature = "gui")]
    Library { name: "Gui", kind: LibraryKind::Field("gui"), groups: &[gui::GUI] },
    Library { name: "Time", kind: LibraryKind::Field("time"), groups: &[game::TIME] },
    Library { name: "Random", kind: LibraryKind::Field("random"), groups: &[game::RANDOM] },
    Library {
        name: "Context",
        kind: LibraryKind::Context,
        groups: &[
            own::OWN,
            properties::OWN,
            components::OWN,
            appearance::OWN,
            animation::OWN,
            later::OWN,
            queries::QUERIES,
            spawning::SPAWNING,
            input::CONTROLS,
            game::GAME,
            saves::SAVES,
            #[cfg(feature = "gui")]
            gui::OWN,
            #[cfg(feature = "audio")]
            sound::SOUND,
            #[cfg(feature = "navigation")]
            navigation::OWN,
        ],
    },
    Library { name: "inner", kind: LibraryKind::Hidden, groups: &[game::INNER] },
];

/// A hook's arguments after `self` and `cx`.
pub(crate) struct HookValues<'a>(pub ScriptHook<'a>);

impl Library {
    pub fn functions(&self) -> impl Iterator<Item = &'static Function> + use<> {
        self.groups.iter().copied().flatten()
    }
}

impl Push for HookValues<'_> {
    fn push(&self, out: &mut Out) -> c_int {
        match self.0 {
            ScriptHook::CollisionStart(hit) | ScriptHook::CollisionEnd(hit) => {
                collision(hit).push(out)
            }
            ScriptHook::Observed(nut, changes) => {
                let flag = |(name, _): (&str, _)| (name.to_lowercase().into(), true.into());
                (nut, Value::Table(changes.iter_names().map(flag).collect())).push(out)
            }
            _ => 0,
        }
    }
}

fn collision(hit: &Collision<'_>) -> Value {
    Value::record([
        ("other", hit.other.into()),
        ("other_name", hit.other_name.into()),
        ("other_type", hit.other_type.name().into()),
        ("point", hit.point.into()),
        ("normal", hit.normal.into()),
        ("impulse", hit.impulse.into()),
        ("trigger", hit.trigger.into()),
    ])
}

/// For a function that needs no hook.
#[inline(always)]
fn anywhere<H>(_: &mut Args<'_>, hook: H) -> Result<H, String> {
    Ok(hook)
}

#[inline(always)]
fn in_hook<'c, 'a, 'w>(
    _: &mut Args<'_>,
    hook: Option<&'c mut Call<'a, 'w>>,
) -> Result<&'c mut Call<'a, 'w>, String> {
    hook.ok_or_else(|| "it works only within a hook".into())
}

/// For a method of `cx` or of one of its fields.
#[inline(always)]
fn method<'c, 'a, 'w>(
    args: &mut Args<'_>,
    hook: Option<&'c mut Call<'a, 'w>>,
) -> Result<&'c mut Call<'a, 'w>, String> {
    args.advance();
    if args.is_table() {
        in_hook(args, hook)
    } else {
        Err("call it with a colon, not a dot".into())
    }
}

/// Reports an unknown script or message name, once per source line, without failing the hook.
#[cold]
fn report_typo(cx: &mut Call<'_, '_>, name: Name<'_>, cause: String) {
    let (file, line) = name.args.location().unzip();
    let error = Error::script(cause).in_file(file.unwrap_or_default(), line);
    cx.for_write().defer(move |world| world.report(error));
}

fn to_message(error: impl ToString) -> String {
    error.to_string()
}
