//! Defines the C library's inexact functions, such as `sinf` and `pow`, so that they give the same
//! bits on every processor and system.
//!
//! The crate has no API. In a program that links it, the linker gives these definitions to
//! `f32::sin` and its kin in every crate, and to all C and C++ that is linked statically. Rust
//! links only the crates that are named, so name it: `use scurry_maths as _;`.
//!
//! Every function is made of operations that IEEE 754 rounds in one way only.

mod fused;
mod power;
mod series;
mod sine;
mod symbols;
