//! The macros that declare the types and interfaces that cross the boundary.

/// A `repr(C)` struct of [`Data`](super::Data).
macro_rules! data {
    ($($(#[doc = $doc:literal])* $name:ident {
        $($(#[doc = $field_doc:literal])* $field:ident: $type:ty,)*
    })*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub struct $name {
            $($(#[doc = $field_doc])* pub $field: $type,)*
        }

        impl $crate::boundary::Data for $name {
            #[cfg(test)]
            fn declare(header: &mut $crate::boundary::header::Header) -> String {
                let fields: Vec<(&[&str], String, &str)> = vec![$(
                    (&[$($field_doc),*], <$type as $crate::boundary::Data>::declare(header), stringify!($field))
                ),*];
                header.structure(&[$($doc),*], stringify!($name), &fields, size_of::<Self>())
            }
        }
    )*};
}

/// A number with named values. It is no enum, since the other side may send any number.
macro_rules! codes {
    ($($(#[doc = $doc:literal])* $name:ident {
        $($(#[doc = $value_doc:literal])* $value:ident = $number:expr,)*
    })*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            $($(#[doc = $value_doc])* pub const $value: Self = Self($number);)*
        }

        impl $crate::boundary::Data for $name {
            #[cfg(test)]
            fn declare(header: &mut $crate::boundary::header::Header) -> String {
                let values: &[(&[&str], &str, u32)] =
                    &[$((&[$($value_doc),*], stringify!($value), $number)),*];
                header.codes(&[$($doc),*], stringify!($name), values)
            }
        }
    )*};
}

/// [`codes!`] whose values are bits.
macro_rules! flags {
    ($(#[doc = $doc:literal])* $name:ident $values:tt) => {
        codes! { $(#[doc = $doc])* $name $values }

        impl $name {
            /// Whether any of these bits is set.
            pub fn has(self, bits: Self) -> bool {
                self.0 & bits.0 != 0
            }

            /// A copy with `bits` also set if `wanted`.
            pub fn with(self, bits: Self, wanted: bool) -> Self {
                Self(self.0 | if wanted { bits.0 } else { 0 })
            }
        }
    };
}

/// A trait, with its table and its handle. Each method is declared with its return type on success.
///
/// A later version of an interface may only append optional methods. Calling a method that a table
/// lacks does nothing, and returns the default.
macro_rules! interface {
    (
        $(#[doc = $doc:literal])*
        trait $name:ident $(: $first:ident $(+ $more:ident)*)?, $table:ident, $handle:ident;
        required {$(
            $(#[doc = $r_doc:literal])*
            fn $r:ident(&$(mut $(@$r_mut:tt)?)? self $(, $r_arg:ident: $r_type:ty)* $(,)?) $(-> $r_answer:ty)?;
        )*}
        optional {$(
            $(#[doc = $o_doc:literal])*
            fn $o:ident(&$(mut $(@$o_mut:tt)?)? self $(, $o_arg:ident: $o_type:ty)* $(,)?) $(-> $o_answer:ty)?;
        )*}
    ) => {
        $(#[doc = $doc])*
        pub trait $name $(: $first $(+ $more)*)? {
            $(
                $(#[doc = $r_doc])*
                fn $r(&$($($r_mut)? mut)? self $(, $r_arg: $r_type)*) -> $crate::Outcome$(<$r_answer>)?;
            )*
            $(
                $(#[doc = $o_doc])*
                fn $o(&$($($o_mut)? mut)? self $(, $o_arg: $o_type)*) -> $crate::Outcome$(<$o_answer>)? {
                    $(let _ = $o_arg;)*
                    Ok(Default::default())
                }
            )*
        }

        interface! {
            @table [$($doc),*] $name, $table, $handle;
            $(true, [$($r_doc),*] $r [$($($r_mut)? mut)?] ($($r_arg: $r_type),*) [$($r_answer)?])*
            $(false, [$($o_doc),*] $o [$($($o_mut)? mut)?] ($($o_arg: $o_type),*) [$($o_answer)?])*
        }
    };
    (
        @table $docs:tt $name:ident, $table:ident, $handle:ident;
        $($required:literal, $method_docs:tt $method:ident [$($mutable:tt)?] ($($arg:ident: $type:ty),*) [$($answer:ty)?])*
    ) => {
        #[doc = concat!("The other side's [`", stringify!($name), "`], behind its table of functions.")]
        pub struct $handle<'a>($crate::boundary::Handle, std::marker::PhantomData<&'a mut ()>);

        #[expect(unsafe_code, reason = "see the boundary's argument")]
        const _: () = {
            use std::ffi::c_void;
            use $crate::boundary::*;
            use $crate::{Outcome, Status};

            #[repr(C)]
            struct $table {
                size: usize,
                $($method: Option<unsafe extern "C" fn(
                    *mut c_void,
                    $(<$type as Argument>::Raw,)*
                    $(Out<'_, <$answer as Answer>::Item>,)?
                    Out<'_, u8>,
                ) -> Status>,)*
            }

            impl<'a> $handle<'a> {
                /// Lends a value to the other side.
                pub fn to<T: $name>(value: &'a mut T) -> Self {
                    Self(Handle::new(value, Self::table::<T>()), std::marker::PhantomData)
                }

                #[doc(hidden)]
                pub const fn table<T: $name>() -> *const c_void {
                    $(unsafe extern "C" fn $method<T: $name>(
                        object: *mut c_void,
                        $($arg: <$type as Argument>::Raw,)*
                        $(answer: Out<'_, <$answer as Answer>::Item>,)?
                        why: Out<'_, u8>,
                    ) -> Status {
                        serve(why, || {
                            // SAFETY: this table goes only with a `T`, and the caller keeps to the
                            // rules of the trait's receiver and of each argument.
                            let given = unsafe {
                                T::$method(&$($mutable)? *object.cast::<T>(), $(Argument::receive($arg)),*)
                            };
                            $(let given = given.map(|it: $answer| it.give(answer));)?
                            given
                        })
                    })*
                    let table = const {
                        &$table { size: size_of::<$table>(), $($method: Some($method::<T>),)* }
                    };
                    std::ptr::from_ref(table).cast()
                }
            }

            impl $name for $handle<'_> {
                $(fn $method(&$($mutable)? self $(, $arg: $type)*) -> Outcome$(<$answer>)? {
                    $(let mut answer: $answer = Default::default();)?
                    if self.0.has(std::mem::offset_of!($table, $method)) {
                        // SAFETY: the table is of this interface, and is long enough to have the
                        // function. Its object is borrowed as the trait says.
                        call(|why| unsafe {
                            (*self.0.table.cast::<$table>()).$method.unwrap_unchecked()(
                                self.0.object,
                                $($arg.send(),)*
                                $(<$answer as Answer>::gather(&mut answer),)?
                                why,
                            )
                        })?;
                    }
                    Ok(($(answer as $answer)?))
                })*
            }

            impl Interface for $handle<'_> {
                type Lent<'a> = $handle<'a>;

                const REQUIRED: &'static [(&'static str, bool)] = &[$((stringify!($method), $required)),*];
            }

            impl Argument for $handle<'_> {
                type Raw = Handle;

                fn send(self) -> Handle {
                    self.0
                }

                unsafe fn receive(raw: Handle) -> Self {
                    Self(raw, std::marker::PhantomData)
                }

                #[cfg(test)]
                fn declare(header: &mut header::Header) -> String {
                    let functions = vec![$(header::Function {
                        docs: &$method_docs,
                        name: stringify!($method),
                        required: $required,
                        arguments: vec![
                            $((<$type as Argument>::declare(header), stringify!($arg)),)*
                            $((<Out<'_, <$answer as Answer>::Item>>::declare(header), "answer"),)?
                        ],
                    }),*];
                    header.interface(&$docs, stringify!($name), &functions)
                }
            }

            // SAFETY: the value behind a handle meets its trait's `Send` bound.
            unsafe impl<'a> Send for $handle<'a> where dyn $name + 'a: Send {}
            // SAFETY: the value behind a handle meets its trait's `Sync` bound.
            unsafe impl<'a> Sync for $handle<'a> where dyn $name + 'a: Sync {}
        };
    };
}
