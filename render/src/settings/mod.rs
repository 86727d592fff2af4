//! Render settings: the list of passes and the settings of each. Plain data, validated here.
//!
//! A pass with several settings has a group, in a file of its own. No setting in a group may need
//! another pipeline, since pipelines are built only when the list changes.

mod ambient_occlusion;
mod atmosphere;
mod bloom;
mod blur;
mod debug_view;
mod exposure;
mod fog;
mod fxaa;
mod group;
mod lens_flare;
mod list;
mod passes;
mod shadows;
mod sky;
mod sun;
mod tone_mapping;

use scurry_assets::Uniforms;
use serde::{Deserialize, Serialize};

pub use self::ambient_occlusion::{AmbientOcclusion, OcclusionMethod};
pub use self::atmosphere::Atmosphere;
pub use self::bloom::Bloom;
pub use self::blur::Blur;
pub use self::debug_view::DebugView;
pub use self::exposure::Exposure;
pub use self::fog::Fog;
pub use self::fxaa::Fxaa;
pub use self::lens_flare::LensFlare;
pub use self::list::PassList;
pub use self::passes::{CustomPass, Pass};
#[cfg(feature = "wgpu")]
pub(crate) use self::shadows::MAX_MAPS;
pub use self::shadows::Shadows;
pub use self::sky::{Sky, SkyImage};
pub use self::sun::Sun;
pub use self::tone_mapping::ToneMapping;

/// Everything that decides how a scene looks, besides its contents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// The passes, in order.
    pub passes: PassList,
    /// The preset that supplies the settings that are left unset.
    pub quality: Quality,
    /// The settings of the `exposure` pass.
    pub exposure: Exposure,
    /// The settings of the `bloom` pass.
    pub bloom: Bloom,
    /// The settings of the `blur` pass.
    pub blur: Blur,
    /// The settings of the `lensFlare` pass.
    pub lens_flare: LensFlare,
    /// The settings of the `fxaa` pass.
    pub fxaa: Fxaa,
    /// The settings of the `ambientOcclusion` pass.
    pub ambient_occlusion: AmbientOcclusion,
    /// The settings of the `atmosphere` pass.
    pub atmosphere: Atmosphere,
    /// The settings of the `sky` pass, which without them draws the default gradient.
    pub sky: Option<Sky>,
    /// The distance fog, if there is any.
    pub fog: Option<Fog>,
    /// The settings of the `shadows` pass.
    pub shadows: Shadows,
    /// Textures are halved on the device until no side is longer. 0 sets no limit.
    pub max_texture_size: u32,
    /// Uniform values for all of the game's custom shaders.
    pub uniforms: Uniforms,
    /// The buffer shown in place of the picture.
    pub debug_view: DebugView,
    /// Whether the engine outlines colliders with lines.
    pub show_colliders: bool,
    /// The curve of the `toneMapping` pass.
    pub tone_mapping: ToneMapping,
    /// The stops by which `toneMapping` brightens the picture before its curve.
    pub exposure_compensation: f32,
}

impl Settings {
    /// `exposure_compensation` as a linear factor.
    pub(crate) fn gain(&self) -> f32 {
        self.exposure_compensation.clamp(-64.0, 64.0).exp2()
    }
}

/// A setting, or a group of them.
pub trait Setting {
    /// Validates the value.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

impl Setting for bool {}

impl Setting for u32 {}

impl Setting for Uniforms {}

impl Setting for f32 {
    fn check(&self) -> Result<(), String> {
        if self.is_finite() { Ok(()) } else { Err(format!("{self} is not a finite number")) }
    }
}

/// A quality preset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Quality {
    /// For a software adapter or an old laptop.
    #[default]
    Low,
    /// For integrated graphics.
    Medium,
    /// For a graphics card.
    High,
}

impl Quality {
    /// Selects from `[low, medium, high]`.
    pub fn pick<T: Copy>(self, values: [T; 3]) -> T {
        values[self as usize]
    }

    /// The preset's pass list. With `has_sky`, a skybox takes the atmosphere's place.
    pub fn passes(self, has_sky: bool) -> PassList {
        use Pass::*;
        // Each pass, with the least quality that has it.
        let all = [
            (Pass::Shadows, Self::Low),
            (Geometry, Self::Low),
            (AmbientOcclusion, Self::Medium),
            (if has_sky { Pass::Sky } else { Pass::Atmosphere }, Self::Low),
            (Lighting, Self::Low),
            (Transparent, Self::Low),
            (Exposure, Self::Low),
            (Bloom, Self::Medium),
            (LensFlare, Self::High),
            (ToneMapping, Self::Low),
            (Fxaa, Self::Medium),
        ];
        let chosen = all.into_iter().filter(|(_, least)| *least <= self);
        PassList::new(chosen.map(|(pass, _)| pass).collect()).expect("the presets are sound")
    }
}
