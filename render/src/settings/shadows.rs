//! The settings of the `shadows` pass.

use super::Quality;

/// The most cascades, and the most maps for spot and point lights. shadows.wgsl has their sum.
pub(crate) const MAX_MAPS: [u32; 2] = [4, 32];

super::group::group! {
    /// The shadows of lights with `castShadows`.
    Shadows {
        /// How far from the camera shadows reach, in metres.
        distance: f32 = 80.0, in 1.0..=1e4;
        /// The sun's shadow cascades. By quality: 2, 3 or 4.
        cascades: Option<u32> = None, in 1..=MAX_MAPS[0];
        /// A cascade's side in texels. By quality: 1,024, 2,048 or 2,048. Other maps have half.
        resolution: Option<u32> = None, in 128..=8192;
        /// The maps for spot lights (one each) and point lights (six). By quality: 6, 12 or 16.
        local_maps: Option<u32> = None, in 0..=MAX_MAPS[1];
        /// The radius of the blur, in texels.
        softness: f32 = 1.5, in 0.0..=8.0;
        /// The blur's samples. By quality: 4, 8 or 16.
        taps: Option<u32> = None, in 1..=16;
        /// Multiplies the offset that prevents shadow acne.
        bias: f32 = 1.0, in 0.0..=16.0;
    }
}

impl Shadows {
    /// The side of a layer of the maps, in texels.
    pub(crate) fn side(&self, quality: Quality) -> u32 {
        self.resolution.unwrap_or(quality.pick([1024, 2048, 2048])).next_multiple_of(2)
    }
}
