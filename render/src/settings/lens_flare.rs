//! The settings of the `lensFlare` pass.

super::group::group! {
    /// Lens flare: the ghosts and the halo of bright lights.
    LensFlare {
        /// The luminance, after exposure, above which a pixel flares.
        threshold: f32 = 8.0, in 0.0..=6e4;
        /// The number of ghosts, which lie on the line through a light and the picture's centre.
        ghosts: u32 = 6, in 0..=8;
        /// Scales the ghosts' distance from the centre. At 1 the first is just opposite the light.
        ghost_spacing: f32 = 1.0, in 0.1..=4.0;
        /// Each ghost's brightness, as a share of the light above the threshold.
        ghost_strength: f32 = 0.0002, in 0.0..=1.0;
        /// The radius of the ring about a light in the middle, as a share of the picture's height.
        halo_radius: f32 = 0.45, in 0.05..=1.0;
        /// The ring's brightness, as a share of the light above the threshold.
        halo_strength: f32 = 0.0002, in 0.0..=1.0;
        /// The share by which red lies further out than green, and blue further in.
        chromatic_aberration: f32 = 0.025, in 0.0..=0.5;
        /// The standard deviation of the flare's blur, as a share of the picture's height.
        softness: f32 = 0.012, in 0.0..=0.05;
    }
}
