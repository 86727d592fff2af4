//! The Rust types of the API's parameters and results, and their names in the type definitions.

use crate::call::Target;
use crate::value::Value;
use crate::vm::{Args, Out, Push, Ref};
use scurry::prelude::*;
use std::ffi::c_int;

pub(crate) trait Typed {
    fn luau() -> String;
}

pub(crate) trait Arg<'a>: Typed + Sized {
    /// `None` if the value is of another type.
    fn read(args: &Args<'a>) -> Option<Self>;
}

/// Wrappers that give a [`Value`] a narrower type in the type definitions.
pub(crate) struct PathOrTable(pub Value);
pub(crate) struct Fields(pub Value);
pub(crate) struct StringList(Value);
pub(crate) struct FilterTable(pub Value);
pub(crate) struct HitTable(pub Value);
pub(crate) struct RayTable(pub Value);
pub(crate) struct HitList(pub Value);
pub(crate) struct PlayingTable(pub Value);
pub(crate) struct SaveInfoList(pub Value);
pub(crate) struct SaveResultList(pub Value);

/// The name of a script or a message, with the arguments that give an error its source line.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub args: Args<'a>,
}

impl StringList {
    pub fn each(&self) -> impl Iterator<Item = Result<&str, String>> {
        let words = match &self.0 {
            Value::List(words) => words,
            other => std::slice::from_ref(other),
        };
        words.iter().map(|word| word.as_text().ok_or_else(|| "expected a list of strings".into()))
    }
}

/// Reads the next argument, or reports a type mismatch.
#[inline(always)]
pub(crate) fn next<'a, T: Arg<'a>>(args: &mut Args<'a>, name: &str) -> Result<T, String> {
    #[cold]
    fn mismatch(name: &str, expected: String, found: &str) -> String {
        format!("`{name}` must be of the type {expected}, and is {found}")
    }
    args.advance();
    T::read(args).ok_or_else(|| mismatch(name, T::luau(), args.describe()))
}

macro_rules! typed {
    ($($luau:literal: $($type:ty),*;)*) => {$($(
        impl Typed for $type {
            fn luau() -> String {
                $luau.into()
            }
        }
    )*)*};
}

typed! {
    "()": ();
    "boolean": bool;
    "number": f32, f64;
    "string": &str, String, Name<'_>;
    "Vec3": Vec3;
    "Quat": Quat;
    "Nut": NutId, Target;
    "any": Value;
    "(number, number, number)": [f32; 3];
    "(number, number, number, number)": [f32; 4];
    "\"global\" | \"local\" | \"super_local\"": Space;
    "string | { [string]: any }": PathOrTable;
    "{ [string]: any }": Fields;
    "{ string }": StringList;
    "Filter": FilterTable;
    "Ray": RayTable;
    "RayHit": HitTable;
    "{ RayHit }": HitList;
    "Playing": PlayingTable;
    "{ SaveInfo }": SaveInfoList;
    "{ SaveResult }": SaveResultList;
}

macro_rules! read {
    ($args:ident; $($type:ty => $read:expr,)*) => {$(
        impl<'a> Arg<'a> for $type {
            #[inline(always)]
            fn read($args: &Args<'a>) -> Option<Self> {
                $read
            }
        }
    )*};
}

read! { args;
    bool => args.boolean(),
    f64 => args.number(),
    f32 => args.number().map(|number| number as f32),
    &'a str => args.text(),
    Name<'a> => args.text().map(|text| Name { text, args: *args }),
    Vec3 => args.vector(),
    Quat => args.quat(),
    Target => args.target(),
    Value => Some(args.value()),
    PathOrTable => (args.is_table() || args.text().is_some()).then(|| Self(args.value())),
    Fields => args.is_table().then(|| Self(args.value())),
    StringList => args.is_table().then(|| Self(args.value())),
    FilterTable => args.is_table().then(|| Self(args.value())),
    Space => match args.bytes()? {
        b"global" => Some(Space::Global),
        b"local" => Some(Space::Local),
        b"super_local" => Some(Space::SuperLocal),
        _ => None,
    },
    NutId => match args.target()? {
        Target::Nut(id) => Some(id),
        Target::Spawned(_) => None,
    },
}

macro_rules! push {
    ($it:ident; $($type:ty => $method:ident($value:expr),)*) => {$(
        impl Push for $type {
            #[inline(always)]
            fn push(&self, out: &mut Out) -> c_int {
                let $it = self;
                out.$method($value);
                1
            }
        }
    )*};
}

push! { it;
    bool => boolean(*it),
    f64 => number(*it),
    f32 => number(f64::from(*it)),
    str => text(it),
    String => text(it),
    Vec3 => vector(*it),
    Quat => quat(*it),
    Target => target(*it),
    NutId => target(Target::Nut(*it)),
    Value => value(it),
    HitTable => value(&it.0),
    RayTable => value(&it.0),
    HitList => value(&it.0),
    PlayingTable => value(&it.0),
    SaveInfoList => value(&it.0),
    SaveResultList => value(&it.0),
    Ref => reference(it),
    Vec<NutId> => value(&Value::List(it.iter().copied().map(Value::Nut).collect())),
    Vec<f64> => value(&Value::List(it.iter().copied().map(Value::Number).collect())),
    Vec<String> => value(&Value::List(it.iter().cloned().map(Value::Text).collect())),
}

macro_rules! tuples {
    ($(($($type:ident $at:tt),*))*) => {$(
        impl<$($type: Push),*> Push for ($($type,)*) {
            #[inline(always)]
            fn push(&self, _out: &mut Out) -> c_int {
                0 $(+ self.$at.push(_out))*
            }
        }
    )*};
}
tuples!(() (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

impl<T: Push + ?Sized> Push for &T {
    fn push(&self, out: &mut Out) -> c_int {
        T::push(self, out)
    }
}

impl<const N: usize> Push for [f32; N] {
    fn push(&self, out: &mut Out) -> c_int {
        self.iter().map(|part| part.push(out)).sum()
    }
}

impl<T: Push> Push for Option<T> {
    #[inline(always)]
    fn push(&self, out: &mut Out) -> c_int {
        match self {
            Some(value) => value.push(out),
            None => Value::Nil.push(out),
        }
    }
}

impl<'a, T: Arg<'a>> Arg<'a> for Option<T> {
    #[inline(always)]
    fn read(args: &Args<'a>) -> Option<Self> {
        if args.is_nil() { Some(None) } else { T::read(args).map(Some) }
    }
}

impl<T: Typed> Typed for Option<T> {
    fn luau() -> String {
        format!("{}?", T::luau())
    }
}

impl<T: Typed> Typed for Vec<T> {
    fn luau() -> String {
        format!("{{ {} }}", T::luau())
    }
}
