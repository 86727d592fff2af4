//! Resizes images, for mipmaps and for maps that are packed together.

use glam::Vec4;
use half::f16;

use crate::color::{TABLES, to_byte};

/// Added to each pixel's alpha as its weight, so that a transparent patch keeps its colour.
const LEAST_WEIGHT: f32 = 1.0 / 4096.0;

/// What the numbers of a pixel mean, which decides how pixels are averaged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    /// sRGB bytes. They are averaged as linear light, weighted by alpha.
    Srgb,
    /// sRGB bytes, and an alpha that is not their opacity.
    SrgbUnweighted,
    /// Bytes of four unrelated values.
    Linear,
    /// 16-bit floats.
    Float,
}

impl Encoding {
    /// Resizes `pixels` from the size `from` to the size `to`.
    pub fn resample(self, pixels: &[u8], from: [u32; 2], to: [u32; 2]) -> Vec<u8> {
        let tables = &TABLES;
        match self {
            Self::Srgb => {
                let read = |[r, g, b, a]: [u8; 4]| {
                    let light =
                        Vec4::new(tables.linear(r), tables.linear(g), tables.linear(b), 1.0);
                    light * (f32::from(a) * (1.0 / 255.0) + LEAST_WEIGHT)
                };
                let write = |sum: Vec4| {
                    let [r, g, b, _] = (sum / sum.w).to_array();
                    [tables.srgb(r), tables.srgb(g), tables.srgb(b), to_byte(sum.w - LEAST_WEIGHT)]
                };
                filter(pixels, from, to, read, write)
            }
            Self::SrgbUnweighted => {
                let read = |[r, g, b, a]: [u8; 4]| {
                    Vec4::new(tables.linear(r), tables.linear(g), tables.linear(b), a.into())
                };
                let write = |sum: Vec4| {
                    let [r, g, b, alpha] = sum.to_array();
                    [tables.srgb(r), tables.srgb(g), tables.srgb(b), (alpha + 0.5) as u8]
                };
                filter(pixels, from, to, read, write)
            }
            Self::Linear => {
                let read = |pixel: [u8; 4]| Vec4::from(pixel.map(f32::from));
                let write = |sum: Vec4| (sum + 0.5).to_array().map(|value| value as u8);
                filter(pixels, from, to, read, write)
            }
            Self::Float => {
                let half = |value| f16::from_f32(value).min(f16::MAX).to_le_bytes();
                let write = |sum: Vec4| bytemuck::cast(sum.to_array().map(half));
                filter(pixels, from, to, read_floats, write)
            }
        }
    }
}

/// Resizes an image of one number to a pixel.
pub(super) fn resample_values(values: &[f32], from: [u32; 2], to: [u32; 2]) -> Vec<f32> {
    let read = |bytes| Vec4::splat(f32::from_ne_bytes(bytes));
    let resized = filter(bytemuck::cast_slice(values), from, to, read, |sum| sum.x.to_ne_bytes());
    resized.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()
}

/// A pixel of [`Encoding::Float`].
pub(super) fn read_floats(pixel: [u8; 8]) -> Vec4 {
    let halves: [[u8; 2]; 4] = bytemuck::cast(pixel);
    halves.map(|half| f16::from_le_bytes(half).to_f32()).into()
}

/// The index of a source pixel along one axis, and its weight in an output pixel.
type Tap = (usize, f32);

fn filter<const N: usize>(
    pixels: &[u8],
    from: [u32; 2],
    to: [u32; 2],
    read: impl Fn([u8; N]) -> Vec4,
    write: impl Fn(Vec4) -> [u8; N],
) -> Vec<u8> {
    let pixels = pixels.as_chunks().0;
    let columns = taps(from[0], to[0]);
    let mut out = Vec::with_capacity(to[0] as usize * to[1] as usize);
    let mut line = vec![Vec4::ZERO; from[0] as usize];
    for rows in taps(from[1], to[1]) {
        line.fill(Vec4::ZERO);
        for (y, weight) in rows {
            for (sum, &pixel) in line.iter_mut().zip(&pixels[y * from[0] as usize..]) {
                *sum += read(pixel) * weight;
            }
        }
        let tap = |&(x, weight)| line[x] * weight;
        out.extend(columns.iter().map(|taps| write(taps.iter().map(tap).sum())));
    }
    out.into_flattened()
}

/// For each output pixel, the source pixels under a box around its centre. The box is at least one
/// source pixel wide, which averages by area when shrinking and interpolates when enlarging.
fn taps(from: u32, to: u32) -> Vec<Vec<Tap>> {
    let step = f64::from(from) / f64::from(to);
    let radius = step.max(1.0) / 2.0;
    let around = |new| {
        let center = (f64::from(new) + 0.5) * step;
        let (start, end) = ((center - radius).max(0.0), (center + radius).min(from.into()));
        let weight = |old| (end.min(old as f64 + 1.0) - start.max(old as f64)) / (end - start);
        (start as usize..end.ceil() as usize).map(|old| (old, weight(old) as f32)).collect()
    };
    (0..to).map(around).collect()
}
