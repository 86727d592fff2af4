//! The settings of the `bloom` pass.

super::group::group! {
    /// The glow around bright pixels. It conserves energy.
    Bloom {
        /// The share of each pixel's light that is spread.
        strength: f32 = 0.05, in 0.0..=1.0;
        /// The glow's approximate radius, as a fraction of the picture's height.
        radius: f32 = 0.2, in 0.0..=1.0;
    }
}
