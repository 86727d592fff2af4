//! Render targets: their allocation by size, and readback.

use scurry_assets::Texture;

use super::device::{Gpu, texture_desc};
use crate::{Image, RenderError};

/// The colour buffer's format before tone mapping.
pub(super) const HDR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// The most pixels in a picture, a little above 8K. The device's limit on each side alone would
/// allow pictures too large for memory.
const MAX_AREA: f64 = 36e6;

/// `size` shrunk to the limits with its aspect kept, or `None` if it has no pixels.
pub(super) fn drawable(size: [u32; 2], max_side: u32) -> Option<[u32; 2]> {
    let [width, height] = size.map(f64::from);
    let scale = (f64::from(max_side) / width.max(height))
        .min((MAX_AREA / (width * height)).sqrt())
        .min(1.0);
    (!size.contains(&0)).then(|| [width, height].map(|side| ((side * scale) as u32).max(1)))
}

/// A render target, with one texture for each size in use. A size unused for a frame is freed.
pub(super) struct Target {
    format: wgpu::TextureFormat,
    samples: u32,
    usage: wgpu::TextureUsages,
    /// Each texture, with the frame that last used it.
    views: Vec<(wgpu::TextureView, u64)>,
}

impl Target {
    /// A target that can be drawn to and sampled.
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self::multisampled(format, 1)
    }

    /// A target with MSAA. Shaders cannot read it if `samples` exceeds 1.
    pub fn multisampled(format: wgpu::TextureFormat, samples: u32) -> Self {
        let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        usage.set(wgpu::TextureUsages::TEXTURE_BINDING, samples == 1);
        usage.set(wgpu::TextureUsages::COPY_SRC, samples == 1 && format.has_color_aspect());
        Self { format, samples, usage, views: Vec::new() }
    }

    /// Adds a usage, such as storage.
    pub fn also(self, usage: wgpu::TextureUsages) -> Self {
        Self { usage: self.usage | usage, ..self }
    }

    pub fn sized(&mut self, gpu: &Gpu, [width, height]: [u32; 2]) -> &wgpu::TextureView {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let now = gpu.frames.get();
        self.views.retain(|(view, used)| view.texture().size() == size || used + 1 >= now);
        let found = self.views.iter().position(|(it, _)| it.texture().size() == size);
        let at = found.unwrap_or_else(|| {
            let mut desc = texture_desc(self.format, [width, height, 1], self.usage);
            (desc.label, desc.sample_count) = (Some("target"), self.samples);
            let texture = gpu.device.create_texture(&desc);
            self.views.push((texture.create_view(&Default::default()), now));
            self.views.len() - 1
        });
        let (view, used) = &mut self.views[at];
        *used = now;
        view
    }
}

/// An array of at least this many square depth textures.
pub(super) fn depth_layers(gpu: &Gpu, side: u32, layers: u32) -> wgpu::TextureView {
    // On OpenGL, wgpu takes one layer for a plain texture, and a multiple of six for cube maps.
    let is_mistaken = layers == 1 || layers.is_multiple_of(6);
    let layers = layers + u32::from(is_mistaken && gpu.is_opengl);
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    let texture = gpu.device.create_texture(&texture_desc(DEPTH, [side, side, layers], usage));
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

/// A chain of targets, each half the size of the one before, for downsampling and upsampling.
pub(super) struct Pyramid {
    targets: Vec<Target>,
    levels: Vec<wgpu::TextureView>,
}

impl Pyramid {
    pub fn new(format: wgpu::TextureFormat, usage: wgpu::TextureUsages, max_levels: usize) -> Self {
        let targets = (0..max_levels).map(|_| Target::new(format).also(usage)).collect();
        Self { targets, levels: Vec::new() }
    }

    /// The levels from half of this size down, as far as both sides stay above 1.
    pub fn sized(&mut self, gpu: &Gpu, size: [u32; 2]) -> &[wgpu::TextureView] {
        let halve = |size: &[u32; 2]| Some(size.map(|side| side.div_ceil(2)));
        let sizes = std::iter::successors(halve(&size), halve).enumerate();
        let sizes = sizes.take_while(|(level, size)| *level == 0 || !size.contains(&1));
        let levels = self.targets.iter_mut().zip(sizes);
        self.levels.clear();
        self.levels.extend(levels.map(|(level, (_, size))| level.sized(gpu, size).clone()));
        &self.levels
    }
}

/// The pixels of an RGBA or BGRA texture, once all that was submitted is drawn.
pub(super) fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Image, RenderError> {
    Ok(Image { width: texture.width(), height: texture.height(), rgba: read_pixels(gpu, texture)? })
}

/// Reads back a camera's target, which may be HDR.
pub(super) fn read_target(gpu: &Gpu, texture: &wgpu::Texture) -> Option<Texture> {
    let (size, bytes) = ([texture.width(), texture.height()], read_pixels(gpu, texture).ok()?);
    if texture.format() == HDR {
        Texture::from_halves(size, bytes)
    } else {
        Texture::new(size, bytes)
    }
    .ok()
}

/// Records the copy of a texture's pixels to a new buffer. Returns that, and how its rows lie.
pub(super) fn copy_to_buffer(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
    usage: wgpu::BufferUsages,
) -> (wgpu::Buffer, wgpu::TexelCopyBufferLayout) {
    let stride = row_len(texture).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.buffer("pixels", u64::from(stride) * u64::from(texture.height()), usage);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    (buffer, layout)
}

fn row_len(texture: &wgpu::Texture) -> u32 {
    texture.width() * texture.format().block_copy_size(None).unwrap_or(4)
}

fn read_pixels(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<u8>, RenderError> {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let (buffer, _) = copy_to_buffer(gpu, &mut encoder, texture, wgpu::BufferUsages::MAP_READ);
    gpu.queue.submit([encoder.finish()]);
    // A mapping that fails shows below, as a buffer that is not mapped.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    gpu.wait(None);
    let rows =
        buffer.get_mapped_range(..).map_err(|error| RenderError::Capture(error.to_string()))?;

    let (row_len, height) = (row_len(texture) as usize, texture.height() as usize);
    let mut rgba = Vec::with_capacity(row_len * height);
    for row in rows.chunks(rows.len() / height) {
        rgba.extend_from_slice(&row[..row_len]);
    }
    if texture.format() == wgpu::TextureFormat::Bgra8Unorm {
        rgba.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
    }
    Ok(rgba)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_shrink_to_fit_and_keep_their_shape() {
        assert_eq!(drawable([7680, 4320], 8192), Some([7680, 4320]));
        assert_eq!(drawable([16384, 100], 8192), Some([8192, 50]));
        assert_eq!(drawable([1, u32::MAX], 8192), Some([1, 8192]));
        assert_eq!(drawable([12000, 12000], 16384), Some([6000, 6000]));
        assert_eq!(drawable([0, 5], 8192), None);
    }
}
