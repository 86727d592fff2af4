//! The two basic built-in types of nut, and the macros with which features declare others.
//!
//! A built-in type with data of its own is also a component, which holds that data. So any nut can
//! read another's light or body, and any spatial nut can be given one.

use super::Description;
use crate::world::Components;
use scurry_assets::AssetError;
use scurry_assets::json::Overlay;

/// A built-in type of nut. Every chain of bases ends in one.
pub(crate) trait BuiltinNut: Clone + Default + Send + Sync + 'static {
    const NAME: &'static str;
    const SPATIAL: bool = true;

    fn read(_nut: Overlay<'_, '_>) -> Result<Self, AssetError> {
        Ok(Self::default())
    }

    fn install(self, _components: &mut Components, _slot: u32) {}

    fn description() -> Option<Description> {
        None
    }
}

/// A nut with a name and a place in the tree, and nothing else: `"Nut"` in files. It passes its
/// parent's transform through to its children.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlainNut;

/// A nut with a position, a rotation and a scale, which its children inherit.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldNut;

impl BuiltinNut for PlainNut {
    const NAME: &'static str = "Nut";
    const SPATIAL: bool = false;
}

impl BuiltinNut for WorldNut {
    const NAME: &'static str = "WorldNut";
}

/// Declares a built-in component that is also a type of nut. See [`properties`].
macro_rules! component {
    (
        $(#[$meta:meta])*
        $name:ident $(brings $companions:path)? $(, on_load $on_load:path)? { $($fields:tt)* }
    ) => {
        $crate::world::properties!($(#[$meta])* $name $(, on_load $on_load)? { $($fields)* });
        $crate::world::builtin_type!($name, spatial: true $(, brings $companions)?);
    };
}
pub(crate) use component;

/// Declares a built-in component. Each field's description is also its property's line of help.
/// Mark a field that a released type lacked with `#[yields]`: see `Property::yields`.
macro_rules! properties {
    (
        $(#[$meta:meta])*
        $name:ident $(, on_load $on_load:path)? {
            $(
                #[doc = $help:literal]
                $(#[$mark:ident])?
                $field:ident $(as $key:literal)?: $type:ty = $default:expr $(, in $range:expr)? $(=> $kind:ident)?;
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $(#[doc = $help] $(#[serde(rename = $key)])? pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::Component for $name {
            fn describe(ty: &mut $crate::Describe<Self>) {
                $(ty.help([$($key,)? stringify!($field)][0], $help.trim())
                    $(.$mark(stringify!($field)))?
                    $(.range(stringify!($field), $range))?
                    $(.kind(stringify!($field), $crate::PropertyKind::$kind))?;)*
            }

            $(fn on_load(&self) {
                $on_load(self);
            })?
        }
    };
}
pub(crate) use properties;

/// Makes a component a built-in type of nut as well. `brings` names a function that installs the
/// other components which that type needs.
macro_rules! builtin_type {
    ($name:ident, spatial: $spatial:literal $(, brings $companions:path)?) => {
        impl $crate::world::BuiltinNut for $name {
            const NAME: &'static str = stringify!($name);
            const SPATIAL: bool = $spatial;

            fn read(nut: scurry_assets::json::Overlay<'_, '_>) -> Result<Self, scurry_assets::AssetError> {
                nut.read().inspect(<Self as $crate::Component>::on_load)
            }

            #[inline]
            fn install(self, components: &mut $crate::world::Components, slot: u32) {
                $($companions(&self, components, slot);)?
                components.of_mut::<Self>().insert(slot, self);
            }

            fn description() -> Option<$crate::world::Description> {
                Some($crate::world::Description::of_component::<Self>())
            }
        }

        $crate::world::blueprint!($name, |nut, change| nut.modify_component(change));
    };
}
pub(crate) use builtin_type;

/// Makes a built-in type the bottom of a chain of bases.
macro_rules! blueprint {
    ($name:ident, |$nut:ident, $change:pat_param| $modify:expr) => {
        impl $crate::world::Blueprint for $name {
            type Layers = ();
            type Builtin = Self;

            fn into_parts(self) -> ((), Self) {
                ((), self)
            }

            #[inline]
            fn modify<N: $crate::world::ToNut>(
                $nut: $crate::world::Edit<'_, N>,
                $change: impl FnOnce(&mut Self) + Clone + Send + Sync + 'static,
            ) -> $crate::world::Edit<'_, N> {
                $modify
            }
        }

        impl $crate::NutType for $name {}
    };
}
pub(crate) use blueprint;

// These two have no values to change.
blueprint!(PlainNut, |nut, _| nut);
blueprint!(WorldNut, |nut, _| nut);
