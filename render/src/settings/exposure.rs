//! The settings of the `exposure` pass.

super::group::group! {
    /// Auto exposure, which adapts the picture's brightness to the scene's.
    Exposure {
        /// Whether it adapts. If not, only the exposure compensation counts.
        automatic: bool = true;
        /// The luminance that the scene's average is mapped to.
        key: f32 = 0.18, in 0.001..=16.0;
        /// The most stops by which a dark scene is brightened.
        most_brightening: f32 = 6.0, in 0.0..=16.0;
        /// The most stops by which a bright scene is darkened.
        most_darkening: f32 = 12.0, in 0.0..=16.0;
        /// The seconds in which brightening goes 63% of its way. At 0 it is immediate.
        brightening_time: f32 = 1.0, in 0.0..=600.0;
        /// The seconds in which darkening goes 63% of its way. At 0 it is immediate.
        darkening_time: f32 = 0.3, in 0.0..=600.0;
        /// The share of the pixels, from the darkest up, that the average leaves out.
        ignore_darkest: f32 = 0.2, in 0.0..=0.49;
        /// The share of the pixels, from the brightest down, that the average leaves out.
        ignore_brightest: f32 = 0.05, in 0.0..=0.49;
    }
}
