//! The functions under their C names. All of the crate's `unsafe` is in here.
//!
//! An `f32` function works in `f64` and rounds once. The compiler does the same with a call whose
//! argument it knows, so the result does not depend on which calls it could see through.
//!
//! # Why it is sound
//! - **Signatures.** Each symbol has the type and the meaning that C or the compiler gives to its
//!   name, so whoever expects the system's can call it. None sets `errno`, which C leaves optional.
//! - **Pointers.** Only `sincos` and `sincosf` take any, and C requires them to be writable.
//! - **No recursion.** Neither `libm` nor the rest of this crate calls any of these symbols.
//! - **Other libraries.** A shared library, such as a GPU driver, keeps the system's functions. The
//!   symbols are hidden on ELF, and elsewhere an import names the library that it comes from.
//! - **The assembly** is only directives, and has no instruction.

#![expect(unsafe_code, reason = "only a symbol of the same name replaces the C library's")]

use crate::{fused, power, sine};

/// Defines C functions, and makes them the ones that this executable or library calls.
macro_rules! define {
    ($(fn $name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($arg: $type),*) $(-> $result)? $body

        // If it were visible, an executable's symbol would replace the system's in every library
        // that it loads, and the system's would replace a module's.
        #[cfg(all(unix, not(target_vendor = "apple")))]
        std::arch::global_asm!(concat!(".hidden ", stringify!($name)));

        // C that declares the function `dllimport` calls through this pointer. If the import
        // library had to supply it, that would bring a second definition of the function along.
        #[cfg(all(windows, target_pointer_width = "64"))]
        const _: () = {
            #[unsafe(export_name = concat!("__imp_", stringify!($name)))]
            static IMPORT: unsafe extern "C" fn($($type),*) $(-> $result)? = $name;
        };
    )*};
}

/// Defines `libm`'s `f64` functions, and an `f32` one on each.
macro_rules! define_pairs {
    ($($double:ident, $single:ident: ($($arg:ident),*);)*) => {
        define! {$(
            fn $double($($arg: f64),*) -> f64 { libm::$double($($arg),*) }
            fn $single($($arg: f32),*) -> f32 { libm::$double($($arg.into()),*) as f32 }
        )*}
    };
}

define_pairs! {
    tan, tanf: (x);
    asin, asinf: (x);
    acos, acosf: (x);
    atan, atanf: (x);
    atan2, atan2f: (y, x);
    sinh, sinhf: (x);
    cosh, coshf: (x);
    tanh, tanhf: (x);
    asinh, asinhf: (x);
    acosh, acoshf: (x);
    atanh, atanhf: (x);
    expm1, expm1f: (x);
    log2, log2f: (x);
    log10, log10f: (x);
    log1p, log1pf: (x);
    cbrt, cbrtf: (x);
    hypot, hypotf: (x, y);
}

// On some systems the compiler joins a sine and a cosine into `sincos`, so the three must agree.
define! {
    fn sin(x: f64) -> f64 { libm::sin(x) }
    fn cos(x: f64) -> f64 { libm::cos(x) }
    fn sincos(x: f64, sin: *mut f64, cos: *mut f64) {
        // SAFETY: see "Pointers" in the module's comment.
        unsafe { (*sin, *cos) = libm::sincos(x) }
    }

    fn sinf(x: f32) -> f32 { sine::sin(x) }
    fn cosf(x: f32) -> f32 { sine::cos(x) }
    fn sincosf(x: f32, sin: *mut f32, cos: *mut f32) {
        // SAFETY: see "Pointers" in the module's comment.
        unsafe { (*sin, *cos) = sine::sin_cos(x) }
    }
}

// On some systems the compiler turns a power of 2 or 10 into `exp2` or `exp10`, so those must agree
// with `pow`.
define! {
    fn exp(x: f64) -> f64 { libm::exp(x) }
    fn log(x: f64) -> f64 { libm::log(x) }
    fn pow(x: f64, y: f64) -> f64 { libm::pow(x, y) }
    fn exp2(x: f64) -> f64 { libm::pow(2.0, x) }
    fn exp10(x: f64) -> f64 { libm::pow(10.0, x) }

    fn expf(x: f32) -> f32 { power::exp(x) }
    fn logf(x: f32) -> f32 { power::ln(x) }
    fn powf(x: f32, y: f32) -> f32 { power::pow(x, y) }
    fn exp2f(x: f32) -> f32 { power::pow(2.0, x) }
    fn exp10f(x: f32) -> f32 { power::pow(10.0, x) }
}

// IEEE 754 fixes these, but where the processor has no FMA they are only as right as the library.
define! {
    fn fma(x: f64, y: f64, z: f64) -> f64 { libm::fma(x, y, z) }
    fn fmaf(x: f32, y: f32, z: f32) -> f32 { fused::mul_add(x, y, z) }
}

// `powi`, where the exponent is no constant. For Windows the compiler calls `pow`, and for other
// systems these, which would otherwise multiply repeatedly and round each time.
#[cfg(not(windows))]
define! {
    fn __powidf2(x: f64, n: i32) -> f64 { libm::pow(x, n.into()) }
    fn __powisf2(x: f32, n: i32) -> f32 { power::pow(x, n as f32) }
}

// Microsoft's names, which Rust's library calls there.
#[cfg(target_env = "msvc")]
define! {
    fn _hypot(x: f64, y: f64) -> f64 { libm::hypot(x, y) }
    fn _hypotf(x: f32, y: f32) -> f32 { libm::hypot(x.into(), y.into()) as f32 }
}
