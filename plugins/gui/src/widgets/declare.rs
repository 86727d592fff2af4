//! The macros that declare widget nuts. Each field's doc comment is also its property's help.

/// Declares a type of nut that is data alone. `$ready` is its hook for `ready`.
macro_rules! data_nut {
    (
        $(#[$meta:meta])*
        $name:ident: $base:ty $(, receives $message:ty)? $(, ready $ready:expr)?;
        $(#[doc = $help:literal] $field:ident: $type:ty = $default:expr $(, in $range:expr)? $(=> $kind:ident)?;)*
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $(#[doc = $help] pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl scurry::Nut for $name {
            type Base = $base;

            fn describe(ty: &mut scurry::Describe<Self>) {
                $(ty.help(stringify!($field), $help.trim())
                    $(.range(stringify!($field), $range))?
                    $(.kind(stringify!($field), scurry::PropertyKind::$kind))?;)*
                $(ty.receives::<$message>();)?
            }

            fn clone_for_checkpoint(&self) -> Option<Self> {
                Some(self.clone())
            }

            $(fn ready(&mut self, cx: &mut scurry::Context<'_>) {
                $ready(cx);
            })?
        }
    };
}
pub(super) use data_nut;

/// Declares a widget, which a panel lays out.
macro_rules! widget {
    ($(#[$meta:meta])* $name:ident $(receives $message:ty)? { $($fields:tt)* }) => {
        $crate::widgets::declare::data_nut! {
            $(#[$meta])*
            $name: scurry::PlainNut $(, receives $message)?, ready $crate::widgets::warn_if_outside_panel;
            /// Whether the widget is shown. A hidden widget takes no room.
            visible: bool = true;
            $($fields)*
        }
    };
}
pub(super) use widget;

/// Declares a widget with a label at its left, and at its right a value that the player changes.
macro_rules! control {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)* }) => {
        $crate::widgets::declare::widget! {
            $(#[$meta])*
            $name {
                $($fields)*
                /// The words at its left. If it is empty, the nut's name is shown.
                label: String = String::new();
                /// The least share of its width that the label takes. At 0 it has none.
                label_share: f32 = 0.45, in 0.0..=0.9;
                /// The font size, in points.
                text_size: f32 = 20.0, in 1.0..=f64::from($crate::widgets::MAX_TEXT_SIZE);
                /// The minimum width and height.
                size: Vec2 = vec2(400.0, 44.0);
                /// Whether the player can change it.
                enabled: bool = true;
            }
        }

        impl $name {
            pub(crate) fn row(&self) -> Option<Row<'_>> {
                let &Self { visible, ref label, label_share, text_size, size, enabled, .. } = self;
                visible.then_some(Row { label, label_share, text_size, size, enabled })
            }
        }
    };
}
pub(super) use control;
