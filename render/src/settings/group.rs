//! The macro that declares a group of settings.

/// Declares a struct with its defaults and ranges, which is checked whenever it is read.
///
/// A field with a range is a number, or an `Option` of one whose `None` follows the
/// [`Quality`](super::Quality). A function after `also` checks what ranges cannot.
macro_rules! group {
    (
        $(#[$meta:meta])*
        $name:ident {
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr $(, in $range:expr)?;)*
        }
        $(also $check:expr)?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::Setting for $name {
            fn check(&self) -> Result<(), String> {
                $($($crate::settings::group::within(stringify!($field), self.$field, $range)?;)?)*
                $($check(self)?;)?
                Ok(())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                #[serde(default, rename_all = "camelCase", deny_unknown_fields, expecting = "an object")]
                struct Unchecked {
                    $($field: $type,)*
                }
                impl Default for Unchecked {
                    fn default() -> Self {
                        Self { $($field: $default,)* }
                    }
                }
                let Unchecked { $($field),* } = Unchecked::deserialize(from)?;
                let group = Self { $($field),* };
                $crate::Setting::check(&group).map_err(serde::de::Error::custom)?;
                Ok(group)
            }
        }
    };
}

pub(crate) use group;

/// Rejects a number outside its range. The error names the field in camelCase, as files do.
pub(crate) fn within<T: PartialOrd + std::fmt::Display>(
    field: &str,
    value: impl Into<Option<T>>,
    range: std::ops::RangeInclusive<T>,
) -> Result<(), String> {
    let Some(value) = value.into().filter(|value| !range.contains(value)) else { return Ok(()) };
    let mut words = field.split('_');
    let mut key = words.next().unwrap_or_default().to_owned();
    words.for_each(|word| key.extend([&word[..1].to_uppercase(), &word[1..]]));
    Err(format!("\"{key}\" is {value}, outside its range of {} to {}", range.start(), range.end()))
}
