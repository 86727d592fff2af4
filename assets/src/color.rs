//! Converts between linear light and sRGB, the colours seen on screen.

use std::sync::LazyLock;

/// Enough steps of linear light for each of the 256 sRGB values to survive a round trip.
const STEPS: usize = 1 << 14;

/// Lookup tables between 8-bit sRGB and linear light.
pub(crate) struct Tables {
    linear: [f32; 256],
    srgb: Box<[u8]>,
}

pub(crate) static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    linear: std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)),
    srgb: (0..=STEPS).map(|step| to_byte(to_srgb(step as f32 / STEPS as f32))).collect(),
});

impl Tables {
    #[inline]
    pub fn linear(&self, srgb: u8) -> f32 {
        self.linear[usize::from(srgb)]
    }

    #[inline]
    pub fn srgb(&self, linear: f32) -> u8 {
        self.srgb[((linear * STEPS as f32 + 0.5) as usize).min(STEPS)]
    }
}

fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// Encodes linear light as sRGB, clamped to 0 to 1 and exact at both ends.
pub(crate) fn to_srgb(linear: f32) -> f32 {
    match linear {
        1.0.. => 1.0,
        0.003_130_8.. => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
        _ => linear.max(0.0) * 12.92,
    }
}

/// Maps 0 to 1 onto 0 to 255, rounded and clamped.
#[inline]
pub(crate) fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}
