//! The settings of the `ambientOcclusion` pass.

use serde::{Deserialize, Serialize};

super::group::group! {
    /// Ambient occlusion, which dims ambient light in creases and corners.
    AmbientOcclusion {
        /// The algorithm.
        method: OcclusionMethod = OcclusionMethod::Hbao;
        /// The distance within which one surface shades another, in metres.
        radius: f32 = 1.0, in 0.001..=1000.0;
        /// The unoccluded fraction is raised to this power.
        intensity: f32 = 1.5, in 0.0..=16.0;
        /// Occluders less than this angle above a surface are ignored, in radians.
        bias: f32 = 0.1, in 0.01..=1.0;
        /// The samples for each pixel. By quality: 8, 16 or 32.
        samples: Option<u32> = None, in 4..=256;
        /// Whether to work at half resolution. The default is true below high quality.
        half_size: Option<bool> = None;
    }
}

/// How ambient occlusion is estimated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum OcclusionMethod {
    /// Screen-space ambient occlusion: samples a hemisphere against the depth buffer.
    Ssao,
    /// Horizon-based ambient occlusion: finds the horizon's angle in several directions.
    Hbao,
}
