//! How particles look over their lives, in the form that the device reads.

use std::array::from_fn;
use std::f32::consts::TAU;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::curve::{Curve, sample};
use crate::Look;
use crate::packet::Transient;
use crate::resource::TextureId;

/// The samples of each curve. Their 24 steps meet every value of a curve of up to five.
const KEYS: usize = 25;

/// `ParticleStyle` in particles.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ParticleStyle {
    /// An sRGB colour and an opacity.
    colors: [Vec4; KEYS],
    /// The size, and the angle turned so far by a particle that lives for one second.
    shapes: [Vec4; KEYS],
    /// The columns and the rows of a sprite sheet, whose frames play once in a life.
    pub sheet: Vec2,
    /// A quad is lengthened along its velocity by the way that it goes in this many seconds.
    pub stretch: f32,
    /// The metres over which a quad fades as it nears a surface.
    pub softness: f32,
    /// The longest life, in seconds.
    pub lifetime: f32,
    /// The variation of `lifetime`.
    pub lifetime_variation: f32,
    /// The variation of the size.
    pub size_variation: f32,
    /// The share of a whole turn within which a particle's first angle lies.
    pub angle_variation: f32,
    /// Multiplies a quad's light.
    pub brightness: f32,
    /// A [`ParticleBlend`].
    blend: u32,
    /// The spare room of the struct's last vector.
    padding: [u32; 2],
}

/// How quads are combined with the picture.
// In the order of the numbers in particles.wgsl.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ParticleBlend {
    /// They are lit, sorted, and cover what is behind them, as smoke does.
    Lit,
    /// They keep their colour in any light, are sorted, and cover what is behind them.
    Unlit,
    /// They add their light, as fire does. That needs no sorting.
    Additive,
}

/// One particle, as particles.wgsl reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ParticleRow {
    /// In world space, with the share of its life that has passed in `w`.
    pub position: Vec4,
    /// In world space.
    pub velocity: Vec3,
    /// Random bytes: for its lifetime, its size, its first angle, and the way that it turns.
    pub seed: u32,
}

/// The quads of one emitter.
#[derive(Clone)]
pub(crate) struct ParticleDraw {
    pub style: ParticleStyle,
    pub texture: Option<TextureId>,
    /// A range of the view's particles.
    pub rows: Range<u32>,
}

impl ParticleStyle {
    /// A style with these curves, and zero for all else. `spin` is in radians a second.
    pub fn new(
        color: &Curve<Vec3>,
        alpha: &Curve<f32>,
        size: &Curve<f32>,
        spin: &Curve<f32>,
        blend: ParticleBlend,
    ) -> Self {
        let (step, mut angle) = (1.0 / (KEYS - 1) as f32, 0.0);
        let colors = from_fn(|key| color.at(key as f32 * step).extend(alpha.at(key as f32 * step)));
        let shapes = from_fn(|key| {
            let shape = Vec4::new(size.at(key as f32 * step), angle, 0.0, 0.0);
            angle += spin.at((key as f32 + 0.5) * step) * step;
            shape
        });
        Self { colors, shapes, blend: blend as u32, ..Self::zeroed() }
    }

    /// This style with a look's tint and opacity, and its sizes multiplied.
    pub(crate) fn under(mut self, look: &Look, scale: f32) -> Self {
        self.colors.iter_mut().for_each(|color| *color *= look.tint.extend(look.opacity));
        self.shapes.iter_mut().for_each(|shape| shape.x *= scale);
        self
    }

    pub(crate) fn is_sorted(&self) -> bool {
        self.blend != ParticleBlend::Additive as u32
    }

    pub(crate) fn is_faded(&self) -> bool {
        self.colors.iter().any(|color| color.w < 1.0)
    }

    pub(crate) fn max_size(&self) -> f32 {
        self.shapes.iter().map(|shape| shape.x.abs()).fold(0.0, f32::max)
    }

    /// The seconds for which a particle with this seed lives.
    #[inline]
    pub(super) fn lifetime_of(&self, seed: u32) -> f32 {
        self.lifetime * (1.0 - self.lifetime_variation * fractions(seed).x)
    }

    /// A particle as an object, which tumbles about an axis of its own.
    pub(crate) fn object(&self, particle: &ParticleRow, look: &Look) -> Transient {
        let (progress, random) = (particle.position.w, fractions(particle.seed));
        let (color, shape) = (sample(&self.colors, progress), sample(&self.shapes, progress));
        let angle =
            TAU * self.angle_variation * random.z + shape.y * self.lifetime_of(particle.seed);
        let axis = (Vec3::new(random.y, random.z, random.w) - 0.5).normalize();
        let world_from_local = Affine3A::from_scale_rotation_translation(
            Vec3::splat(shape.x.abs() * (1.0 - self.size_variation * random.y)),
            Quat::from_axis_angle(axis, angle),
            particle.position.truncate(),
        );
        let look = Look { tint: color.truncate(), opacity: color.w, ..*look };
        Transient { world_from_local: world_from_local.to_cols_array(), look: look.row() }
    }
}

/// A seed's bytes as numbers from 0 to 1, as WGSL's `unpack4x8unorm` gives them.
#[inline]
fn fractions(seed: u32) -> Vec4 {
    Vec4::from(seed.to_le_bytes().map(f32::from)) / 255.0
}
