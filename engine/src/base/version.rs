//! The engine's version, for display and for conditional compilation.

/// The engine's version, as `major.minor.patch`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The first part of [`VERSION`].
pub const VERSION_MAJOR: u32 = version_part(env!("CARGO_PKG_VERSION_MAJOR"));
/// The second part of [`VERSION`].
pub const VERSION_MINOR: u32 = version_part(env!("CARGO_PKG_VERSION_MINOR"));
/// The third part of [`VERSION`].
pub const VERSION_PATCH: u32 = version_part(env!("CARGO_PKG_VERSION_PATCH"));

const fn version_part(digits: &str) -> u32 {
    match u32::from_str_radix(digits, 10) {
        Ok(number) => number,
        Err(_) => panic!("Cargo gives each part of a version as a number"),
    }
}

/// Compiles one of two pieces of code, by whether the engine is at least a `major.minor` version
/// that has been released. The other piece is dropped unread, so it may use what this engine lacks.
///
/// ```
/// scurry::if_version! {
///     >= 0.1 { fn pads() -> u8 { scurry::Pad::MOST } } else { fn pads() -> u8 { 0 } }
/// }
/// scurry::if_version! { >= 99.0 { use scurry::Hologram; } }
///
/// assert_eq!(pads(), 8);
/// assert_eq!(scurry::if_version!(>= 0.10 { scurry::holograms() } else { 0 }), 0);
/// ```
#[macro_export]
macro_rules! if_version {
    // One rule for each release up to this one. Any other version counts as later.
    (>= 0.1 { $($new:tt)* } $(else { $($old:tt)* })?) => { $($new)* };
    (>= 0.2 { $($new:tt)* } $(else { $($old:tt)* })?) => { $($new)* };
    (>= $later:literal { $($new:tt)* } $(else { $($old:tt)* })?) => { $($($old)*)? };
}

const _: () = assert!(VERSION_MAJOR == 0 && VERSION_MINOR == 2, "give `if_version` a rule for it");
