//! Converts sRGB colours to linear ones.

use glam::Vec3;

pub(crate) fn linear_from_srgb(color: Vec3) -> Vec3 {
    color.map(|it| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) })
}
