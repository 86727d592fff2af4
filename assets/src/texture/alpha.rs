//! Mipmaps that suit the use that a material makes of a texture's alpha.
//!
//! A texture's own mipmaps weight colour by alpha and average the alpha, which is right for
//! blending. An opaque material needs its colours unweighted. A mask needs each level to cover as
//! much as the full image, or thin wires and leaves average to less than the cutoff and vanish.

use std::sync::Arc;

use super::resample::{Encoding, resample_values};
use super::{Texture, level_sizes};

/// The alpha from which a pixel of a cut-out counts as solid. It does not follow the material's
/// cutoff, so that a game can animate that without new mipmaps in each frame.
const SOLID: u8 = 128;

/// What a texture's alpha channel holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AlphaContent {
    /// Nothing that calls for other mipmaps: one value throughout, or any in a texture that is HDR
    /// or came with its mipmaps.
    Plain,
    /// Shapes with sharp edges.
    Cutout,
    /// Gradients or noise.
    Graded,
}

/// Mipmaps other than a texture's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AlphaMipmaps {
    /// Alpha does not weight the colours.
    Unweighted,
    /// Each level has the full image's share of solid pixels.
    KeepCoverage,
}

impl AlphaContent {
    pub fn of(rgba: &[u8]) -> Self {
        let alphas = rgba.as_chunks::<4>().0.iter().map(|pixel| pixel[3]);
        if alphas.clone().all(|alpha| alpha == rgba[3]) {
            return Self::Plain;
        }
        let soft = alphas.clone().filter(|alpha| (32..224).contains(alpha)).count();
        if 3 * soft <= alphas.len() { Self::Cutout } else { Self::Graded }
    }
}

impl AlphaMipmaps {
    /// Whether these mipmaps would differ from the texture's own.
    pub fn apply_to(self, texture: &Texture) -> bool {
        match texture.alpha_content() {
            AlphaContent::Plain => false,
            AlphaContent::Cutout => true,
            AlphaContent::Graded => self == Self::Unweighted,
        }
    }

    /// `texture` with these mipmaps, if they apply to it. The two share their full-size level.
    pub(super) fn build(self, texture: &Texture) -> Texture {
        let with = |encoding| Texture::from_top(texture.size, encoding, Arc::clone(&texture.top));
        match self {
            _ if !self.apply_to(texture) => texture.clone(),
            Self::Unweighted => with(Encoding::SrgbUnweighted),
            Self::KeepCoverage => {
                let mipmaps = Arc::new(covering_mipmaps(texture).into());
                Texture { mipmaps, ..with(Encoding::Srgb) }
            }
        }
    }
}

fn covering_mipmaps(texture: &Texture) -> Vec<Vec<u8>> {
    let is_solid = |pixel: &[u8; 4]| f32::from(pixel[3] >= SOLID);
    let mut coverage: Vec<f32> = texture.top.as_chunks().0.iter().map(is_solid).collect();
    let mut mipmaps = texture.make_mipmaps();
    let steps = level_sizes(texture.size).zip(level_sizes(texture.size).skip(1));
    for (level, (from, to)) in mipmaps.iter_mut().zip(steps) {
        coverage = resample_values(&coverage, from, to);
        distribute(level.as_chunks_mut().0, &coverage, to[0] as usize);
    }
    mipmaps
}

/// Makes each partly covered pixel either solid or a hole, and passes the rounding error on to
/// its neighbours with Floyd and Steinberg's weights. This is alpha distribution (Yuksel 2018).
fn distribute(pixels: &mut [[u8; 4]], coverage: &[f32], width: usize) {
    // The errors for this row and the next, with a spare column at each side.
    let mut errors = [vec![0.0; width + 2], vec![0.0; width + 2]];
    for (row, shares) in pixels.chunks_mut(width).zip(coverage.chunks(width)) {
        let [here, below] = &mut errors;
        for (x, ([.., alpha], &share)) in row.iter_mut().zip(shares).enumerate() {
            let mut error = share + here[x + 1];
            // A pixel that is wholly inside or outside a shape stays so, and only hands errors on.
            let is_partial = (1e-3..0.999).contains(&share);
            let is_solid = if is_partial { error >= 0.5 } else { share > 0.5 };
            if is_partial {
                *alpha = if is_solid { 255 } else { (*alpha).min(SOLID - 1) };
            }
            error -= f32::from(is_solid);
            here[x + 2] += error * (7.0 / 16.0);
            for (sum, weight) in below[x..].iter_mut().zip([3.0, 5.0, 1.0]) {
                *sum += error * (weight / 16.0);
            }
        }
        // Errors that left by a side come back, since in a small level they are much of the whole.
        below[1] += below[0];
        below[width] += below[width + 1] + here[width + 1];
        here.fill(0.0);
        errors.swap(0, 1);
    }
}
