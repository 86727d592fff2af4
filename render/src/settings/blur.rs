//! The settings of the `blur` pass.

super::group::group! {
    /// A Gaussian blur of the whole picture.
    Blur {
        /// The standard deviation, in pixels. 0 turns the blur off.
        sigma: f32 = 2.0, in 0.0..=Self::MAX_SIGMA;
    }
}

impl Blur {
    pub(crate) const MAX_SIGMA: f32 = 32.0;
}
