//! The settings of the `atmosphere` pass.

use glam::Vec3;

use super::group::{group, within};

group! {
    /// The atmosphere of an Earth-sized planet, lit by the first directional light.
    Atmosphere {
        /// The Rayleigh scattering of red, green and blue at sea level, per million metres.
        rayleigh: Vec3 = Vec3::new(5.802, 13.558, 33.1);
        /// The Mie scattering of haze at sea level, per million metres.
        mie: f32 = 8.0, in 0.0..=Self::MAX_DENSITY;
        /// How strongly haze scatters forward. At 0 it scatters evenly.
        mie_anisotropy: f32 = 0.8, in 0.0..=0.95;
        /// The density of ozone, as a multiple of the Earth's.
        ozone: f32 = 1.0, in 0.0..=100.0;
        /// Multiplies the light that is scattered more than once.
        multiple_scattering: f32 = 1.0, in 0.0..=16.0;
        /// The colour of the planet, which shows below the horizon and lights things from below.
        ground_color: Vec3 = Vec3::splat(0.5);
        /// The height of the world's origin above the sea, in metres.
        altitude: f32 = 100.0, in 0.0..=1e5;
        /// Multiplies distances for the fog, so that a small scene can look vast. 0 turns fog off.
        fog: f32 = 1.0, in 0.0..=1e4;
        /// Multiplies the light of the sky and the fog, and leaves the sun as it is.
        brightness: f32 = 1.0, in 0.0..=16.0;
        /// Multiplies the ambient light from the sky.
        ambient: f32 = 1.0, in 0.0..=16.0;
        /// The sun's angular radius, in radians. At 0 its disc is not drawn.
        sun_radius: f32 = 0.00465, in 0.0..=0.5;
    }
    also Self::check_colors
}

impl Atmosphere {
    const MAX_DENSITY: f32 = 1000.0;

    fn check_colors(&self) -> Result<(), String> {
        (0..3).try_for_each(|channel| {
            within("rayleigh", self.rayleigh[channel], 0.0..=Self::MAX_DENSITY)?;
            within("ground_color", self.ground_color[channel], 0.0..=1.0)
        })
    }
}
