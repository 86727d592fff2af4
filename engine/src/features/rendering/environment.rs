//! [`EnvironmentNut`]: a scene's render settings, each of which overrides an option.

use super::{RenderPasses, RenderPreset};
use crate::world::{Component, Describe, builtin_type};
use scurry_assets::json::Node;
use scurry_assets::{AssetError, Uniforms};
use scurry_render::*;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

/// Declares each property with its option's name. Those after the `;;` are fields of [`Settings`].
macro_rules! environment {
    (
        $(#[doc = $own_help:literal] $own:ident: $own_type:ty, $own_key:literal;)* ;;
        $(#[doc = $help:literal] $field:ident: $type:ty, $key:literal;)*
    ) => {
        environment!(@nut $($own_help $own $own_type, $own_key)* $($help $field $type, $key)*);

        impl EnvironmentNut {
            /// Copies the values that are set into `settings`. Fails at one that is out of range.
            pub(super) fn apply(&self, settings: &mut Settings) -> Result<(), (&'static str, String)> {
                $(if let Some(value) = &self.$field {
                    value.check().map_err(|cause| ($key, cause))?;
                    settings.$field.clone_from(value);
                })*
                Ok(())
            }

            /// Gives each value that is unset its default, if it has one.
            pub(crate) fn fill_defaults(&mut self) {
                let defaults = Settings::default();
                $(self.$field.get_or_insert(defaults.$field);)*
                self.render_preset.get_or_insert(RenderPreset::Auto);
                self.render_scale.get_or_insert(1.0);
            }
        }
    };
    (@nut $($help:literal $field:ident $type:ty, $key:literal)*) => {
        /// A nut that says how the game is drawn while it is in the tree. Of several, the last in
        /// tree order counts.
        ///
        /// Each property has an option of the same name, which holds where the property is `None`.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct EnvironmentNut {
            $(#[doc = $help] pub $field: Option<$type>,)*
        }

        impl Component for EnvironmentNut {
            fn describe(ty: &mut Describe<Self>) {
                $(ty.help(stringify!($field), $help.trim());)*
                ty.yields("sky").yields("fog").yields("renderScale");
            }
        }

        impl EnvironmentNut {
            pub(crate) const OPTIONS: &[&str] = &[$($key),*];

            /// Sets the property of one of [`OPTIONS`](Self::OPTIONS), and ignores any other.
            pub(crate) fn set_option(&mut self, key: &str, value: Node<'_>) -> Result<(), AssetError> {
                $(if key == $key {
                    self.$field = value.read()?;
                })*
                Ok(())
            }

            /// Serializes the values that are set, under their options' names.
            pub(crate) fn as_options<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut map = serializer.serialize_map(None)?;
                $(if let Some(value) = &self.$field {
                    map.serialize_entry($key, value)?;
                })*
                map.end()
            }
        }
    };
}

environment! {
    /// The passes that draw a frame, in order. With none, the preset gives them.
    render_passes: RenderPasses, "Render Passes";
    /// What drawing may cost. It also gives the passes, where no list does.
    render_preset: RenderPreset, "Render Preset";
    /// The share of the window's width and height at which the scene is drawn, from 0.25 to 1.
    render_scale: f32, "Render Scale";
    /// A date, a time and a place, which aim the first directional light.
    sun: Sun, "Sun";
    /// A skybox, from an image or a gradient. It takes the atmosphere's place, and lights the scene.
    sky: Sky, "Sky";
    /// Fog that thickens with distance.
    fog: Fog, "Fog";
    ;;
    /// How the picture's brightness follows the scene's.
    exposure: Exposure, "Exposure";
    /// The glow around what is bright.
    bloom: Bloom, "Bloom";
    /// The blur of the whole picture.
    blur: Blur, "Blur";
    /// The ghosts and the halo of bright lights.
    lens_flare: LensFlare, "Lens Flare";
    /// The smoothing of jagged edges.
    fxaa: Fxaa, "FXAA";
    /// The dimming of ambient light in creases and corners.
    ambient_occlusion: AmbientOcclusion, "Ambient Occlusion";
    /// The air that makes the sky, its light and its fog.
    atmosphere: Atmosphere, "Atmosphere";
    /// The shadows of lights that cast them.
    shadows: Shadows, "Shadows";
    /// Textures are halved on the device until no side is longer. 0 sets no limit.
    max_texture_size: u32, "Max Texture Size";
    /// Inputs by name for all of the game's own shaders.
    uniforms: Uniforms, "Uniforms";
    /// A channel of the G-buffer to show in place of the picture.
    debug_view: DebugView, "Debug View";
    /// Whether colliders are outlined.
    show_colliders: bool, "Show Colliders";
    /// The curve from light to screen colours.
    tone_mapping: ToneMapping, "Tone Mapping";
    /// The stops by which the picture is brightened before that curve.
    exposure_compensation: f32, "Exposure Compensation";
}

impl EnvironmentNut {
    /// Whether its list of passes has the shadow pass, as every preset and the default list do.
    pub(crate) fn lists_shadows(&self) -> Option<bool> {
        self.render_passes.as_ref().map(RenderPasses::has_shadows)
    }
}

builtin_type!(EnvironmentNut, spatial: false);
