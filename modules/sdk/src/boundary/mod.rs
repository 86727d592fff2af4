//! The C boundary, from both sides. All the `unsafe` of modules is here.
//!
//! An interface is declared once, as a Rust trait. [`interface!`] derives from it the table of C
//! functions, the shims that serve such a table from a Rust value, the handle that calls through a
//! table, and its part of the C header. So the four cannot disagree.
//!
//! This is written by hand because a module may be in C, and may be older than the game. Stable-ABI
//! crates such as `abi_stable` and `stabby` connect Rust to Rust, and define no plain C contract.
//! `cbindgen` writes a header, but neither the shims nor the handles, and does not let a table grow
//! by optional functions.
//!
//! Why the `unsafe` is sound:
//! - Only [`Data`] crosses: no pointers, no padding, and any bits are valid. A module's bug
//!   gives a wrong number, never an invalid one. Only a window's handles are more than numbers.
//! - Lists, texts, outputs and handles are lent for one call, and their lifetimes say so. Whoever
//!   keeps something copies it, so nobody frees what another has allocated.
//! - Window handles cannot be forged, and it takes `unsafe` to get them. The compiler
//!   does not check that a graphics module stops using them when it is dropped.
//! - No panic leaves a function of a table.
//! - The rest is the header's contract. Code that is not Rust is trusted to keep it.

#![expect(unsafe_code, reason = "this is the boundary")]

#[macro_use]
mod macros;

mod argument;
mod call;
mod entry;
#[cfg(test)]
pub(crate) mod header;
#[cfg(feature = "load")]
mod library;
mod native;
#[cfg(all(test, feature = "load"))]
mod tests;

pub(crate) use argument::{Answer, Argument, Data};
pub use argument::{Job, Out};
pub(crate) use call::{Handle, Interface, call, serve};
pub(crate) use entry::Kind;
pub use entry::{Entry, Module, Service};
#[cfg(feature = "load")]
pub use library::{Instance, Library};
pub use native::NativeWindow;
