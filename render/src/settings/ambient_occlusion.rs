//! The settings of the `ambientOcclusion` pass.

use serde::{Deserialize, Serialize};

super::group::group! {
    /// The dimming of ambient light in creases and corners.
    AmbientOcclusion {
        /// How it is estimated.
        method: OcclusionMethod = OcclusionMethod::Hbao;
        /// The distance within which one surface shades another, in metres.
        radius: f32 = 1.0, in 0.001..=1000.0;
        /// The share of light that arrives is raised to this power.
        intensity: f32 = 1.5, in 0.0..=16.0;
        /// What rises less than this above a surface does not shade it, in radians.
        bias: f32 = 0.1, in 0.01..=1.0;
        /// The samples for each pixel. By quality: 8, 16 or 32.
        samples: Option<u32> = None, in 4..=256;
        /// Whether it is estimated for one pixel in four. It is below high quality.
        half_size: Option<bool> = None;
    }
}

/// How ambient occlusion is estimated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum OcclusionMethod {
    /// By how many points of a hemisphere lie behind what is drawn.
    Ssao,
    /// By how high the horizon is in several directions.
    Hbao,
}
