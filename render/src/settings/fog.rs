//! The settings of distance fog.

use glam::Vec3;

super::group::group! {
    /// Fog that thickens with the distance from the camera. It works with any list of passes.
    Fog {
        /// Its colour. With none, things fade into the sky or the background behind them.
        color: Option<Vec3> = None;
        /// The distance at which it begins, in metres.
        start: f32 = 10.0, in 0.0..=1e6;
        /// The distance at which it hides everything.
        end: f32 = 100.0, in 0.0..=1e6;
    }
    also Self::check_order
}

impl Fog {
    fn check_order(&self) -> Result<(), String> {
        let Self { start, end, .. } = self;
        if start < end {
            Ok(())
        } else {
            Err(format!("\"start\" is {start}, which is not below the \"end\" of {end}"))
        }
    }
}
