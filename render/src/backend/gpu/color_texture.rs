//! A texture that is sampled both as it is stored and decoded from sRGB.
//!
//! Most devices give two views of one texture. OpenGL cannot, so there it is two textures with the
//! same bytes.

use wgpu::TextureUsages as Usages;

use super::device::{Gpu, texture_desc};
use super::target::copy_to_buffer;

pub(super) struct ColorTexture {
    raw: wgpu::Texture,
    decoded: wgpu::Texture,
}

/// The views through which a texture is sampled.
#[derive(Clone)]
pub(super) struct TextureViews {
    /// Samples the stored values.
    pub raw: wgpu::TextureView,
    /// Decodes sRGB to linear.
    pub decoded: wgpu::TextureView,
    pub premultiplied: bool,
}

impl ColorTexture {
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
        mip_level_count: u32,
    ) -> Self {
        let usage = Usages::TEXTURE_BINDING | Usages::COPY_DST | Usages::COPY_SRC;
        let create = |format, view_formats: &[_]| {
            gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("texture"),
                mip_level_count,
                view_formats,
                ..texture_desc(format, [width, height, 1], usage)
            })
        };
        let srgb = format.add_srgb_suffix();
        if gpu.has_view_formats || srgb == format {
            let raw = create(format, &[srgb]);
            return Self { decoded: raw.clone(), raw };
        }
        Self { raw: create(format, &[]), decoded: create(srgb, &[]) }
    }

    /// The views that start at a mip level.
    pub fn views(&self, base_mip_level: u32, premultiplied: bool) -> TextureViews {
        let view = |texture: &wgpu::Texture, format| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                format: Some(format),
                base_mip_level,
                ..Default::default()
            })
        };
        let format = self.raw.format();
        let decoded = view(&self.decoded, format.add_srgb_suffix());
        TextureViews { raw: view(&self.raw, format), decoded, premultiplied }
    }

    /// The second texture, on a device that needs two.
    fn twin(&self) -> Option<&wgpu::Texture> {
        Some(&self.decoded).filter(|decoded| **decoded != self.raw)
    }

    /// Fills a rectangle of whole blocks.
    pub fn write(
        &self,
        gpu: &Gpu,
        mip_level: u32,
        [x, y]: [u32; 2],
        [width, height]: [u32; 2],
        bytes: &[u8],
    ) {
        let rows = height / self.raw.format().block_dimensions().1;
        for texture in [&self.raw].into_iter().chain(self.twin()) {
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    mip_level,
                    origin: wgpu::Origin3d { x, y, z: 0 },
                    ..texture.as_image_copy()
                },
                bytes,
                wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(bytes.len() as u32 / rows),
                    ..Default::default()
                },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
    }

    /// Replaces the pixels by those of a picture of the same size and format.
    pub fn copy_from(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, from: &wgpu::Texture) {
        let size = self.raw.size();
        encoder.copy_texture_to_texture(from.as_image_copy(), self.raw.as_image_copy(), size);
        // Only a copy through a buffer is sure not to convert the colours.
        if let Some(twin) = self.twin() {
            let (buffer, layout) = copy_to_buffer(gpu, encoder, from, wgpu::BufferUsages::COPY_SRC);
            let bytes = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_buffer_to_texture(bytes, twin.as_image_copy(), size);
        }
    }
}

impl TextureViews {
    /// A single pixel.
    pub fn solid(gpu: &Gpu, rgba: [u8; 4]) -> Self {
        let texture = ColorTexture::new(gpu, wgpu::TextureFormat::Rgba8Unorm, [1; 2], 1);
        texture.write(gpu, 0, [0; 2], [1; 2], &rgba);
        texture.views(0, false)
    }

    /// The texture that these are views of.
    pub fn texture(&self) -> ColorTexture {
        ColorTexture { raw: self.raw.texture().clone(), decoded: self.decoded.texture().clone() }
    }
}
