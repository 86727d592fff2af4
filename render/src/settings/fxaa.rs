//! The settings of the `fxaa` pass.

super::group::group! {
    /// Fast approximate anti-aliasing.
    Fxaa {
        /// The least contrast that counts as an edge, as a share of its brighter side.
        threshold: f32 = 0.125, in 0.0..=1.0;
        /// The strength of subpixel smoothing.
        subpixel: f32 = 0.5, in 0.0..=1.0;
    }
}
