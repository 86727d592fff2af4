//! The settings of the `bloom` pass.

super::group::group! {
    /// The glow around what is bright. It moves light, and adds none.
    Bloom {
        /// The share of each pixel's light that is spread.
        strength: f32 = 0.05, in 0.0..=1.0;
        /// About how far it is spread, as a share of the picture's height.
        radius: f32 = 0.2, in 0.0..=1.0;
    }
}
