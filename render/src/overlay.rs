//! Geometry drawn over the finished picture: 2D overlays, and debug lines in the world.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use scurry_assets::{Handle, Texture, TextureFilter, TextureWrap};

use crate::Canvas;
use crate::material::Sampling;

/// A corner of an [`Overlay`]'s triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct OverlayVertex {
    /// In pixels from the window's top left corner.
    pub position: Vec2,
    /// The texture coordinate, from (0, 0) at the top left to (1, 1).
    pub uv: Vec2,
    /// An sRGB colour with premultiplied alpha, which multiplies the image's.
    pub color: [u8; 4],
}

/// Triangles to draw over the picture, of either winding. They blend in sRGB.
#[derive(Clone, Debug)]
pub struct Overlay<'a> {
    vertices: &'a [OverlayVertex],
    indices: &'a [u32],
    style: OverlayStyle<OverlayImage>,
}

#[derive(Clone, Debug)]
pub(crate) enum OverlayImage {
    Canvas(Canvas),
    Texture(Handle<Texture>),
}

/// The image, sampler and scissor rectangle of one overlay.
#[derive(Clone, Debug)]
pub(crate) struct OverlayStyle<T> {
    pub image: Option<T>,
    pub sampling: Sampling,
    /// The top left and the bottom right corner.
    pub clip: [Vec2; 2],
}

impl<'a> Overlay<'a> {
    /// A triangle for each three indices, in its corners' colours.
    pub fn new(vertices: &'a [OverlayVertex], indices: &'a [u32]) -> Self {
        let sampling = Sampling { wrap: [TextureWrap::Clamp; 2], ..Sampling::default() };
        let clip = [Vec2::ZERO, Vec2::MAX];
        Self { vertices, indices, style: OverlayStyle { image: None, sampling, clip } }
    }

    /// Textures the triangles with a canvas.
    pub fn canvas(mut self, canvas: &Canvas) -> Self {
        self.style.image = Some(OverlayImage::Canvas(canvas.clone()));
        self
    }

    /// Textures the triangles with a texture, whose alpha is not premultiplied. It may be a
    /// camera's target. A new texture larger than `"Upload Budget"` sharpens over a few frames.
    pub fn texture(mut self, texture: &Handle<Texture>) -> Self {
        self.style.image = Some(OverlayImage::Texture(texture.clone()));
        self
    }

    /// Sets how the image is sampled. The default is linear filtering, clamped.
    pub fn sampling(mut self, filter: TextureFilter, wrap: TextureWrap) -> Self {
        self.style.sampling = Sampling { filter, wrap: [wrap; 2] };
        self
    }

    /// Clips to a rectangle, whose corners are rounded to whole pixels.
    pub fn clip(mut self, top_left: Vec2, bottom_right: Vec2) -> Self {
        self.style.clip = [top_left, bottom_right];
        self
    }
}

/// Overlays in the order of drawing, with images of the type `T`.
pub(crate) struct OverlayList<T> {
    pub vertices: Vec<OverlayVertex>,
    pub indices: Vec<u32>,
    /// Each overlay's style, and its range of `indices`.
    pub draws: Vec<(OverlayStyle<T>, Range<u32>)>,
}

impl<T> Default for OverlayList<T> {
    fn default() -> Self {
        Self { vertices: Vec::new(), indices: Vec::new(), draws: Vec::new() }
    }
}

impl<T> OverlayList<T> {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.draws.clear();
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LineVertex {
    pub position: Vec3,
    /// In sRGB.
    pub color: Vec3,
}

impl LineVertex {
    /// Both ends of a line, or none if one is not finite.
    pub fn pair(ends: [Vec3; 2], color: Vec3) -> impl Iterator<Item = Self> {
        let finite = ends.into_iter().filter(move |_| ends[0].is_finite() && ends[1].is_finite());
        finite.map(move |position| Self { position, color })
    }
}

/// One frame's overlays and debug lines. The buffers are reused from frame to frame.
#[derive(Default)]
pub struct DebugDraw {
    pub(crate) overlays: OverlayList<OverlayImage>,
    pub(crate) lines: Vec<LineVertex>,
}

impl DebugDraw {
    /// Adds an overlay on top of the others. Fails if its indices are invalid.
    pub fn add_overlay(&mut self, overlay: Overlay<'_>) -> Result<(), String> {
        let (count, len) = (overlay.vertices.len(), overlay.indices.len());
        if !len.is_multiple_of(3) {
            return Err(format!("it has {len} indices, which is not three for each triangle"));
        }
        if let Some(index) = overlay.indices.iter().find(|&&index| index as usize >= count) {
            return Err(format!("it uses index {index} but has only {count} vertices"));
        }
        let OverlayList { vertices, indices, draws } = &mut self.overlays;
        let (base, start) = (vertices.len() as u32, indices.len() as u32);
        vertices.extend_from_slice(overlay.vertices);
        indices.extend(overlay.indices.iter().map(|index| base + index));
        draws.push((overlay.style, start..indices.len() as u32));
        Ok(())
    }

    /// Adds a line between two points of the world, unless one of them is not finite.
    pub fn add_line(&mut self, ends: [Vec3; 2], color: Vec3) {
        self.lines.extend(LineVertex::pair(ends, color));
    }

    /// Removes all overlays and lines.
    pub fn clear(&mut self) {
        self.overlays.clear();
        self.lines.clear();
    }
}
