//! Prepares a skybox for the background, and for image-based lighting.
//!
//! ```text
//! a gradient or a cube > a panorama, with its mip levels > a table for each roughness
//! ```
//!
//! An equirectangular image is a panorama already. Nothing is done again until the source changes,
//! and the sky's rotation and brightness apply as it is read.

use glam::{Vec3, Vec4};
use wgpu::{BufferUsages, TextureUsages, TextureView};

use super::{Frame, GpuPass, SKY_TABLES, Setup};
use crate::Sky;
use crate::backend::gpu::device::texture_desc;
use crate::backend::gpu::pipeline::{Fullscreen, Input};
use crate::backend::gpu::shared::SKY_BYTES;
use crate::backend::gpu::target::HDR;
use crate::resource::level_count;

const GRADIENT_WIDTH: u32 = 512;
/// The column and the row of each face in a cross of 4 x 3.
const CROSS: [[u8; 2]; 6] = [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]];
const FACES: [&str; 6] = ["face_0", "face_1", "face_2", "face_3", "face_4", "face_5"];

#[derive(PartialEq)]
enum Source {
    /// `Gradient` in skybox.wgsl.
    Gradient([Vec4; 3]),
    /// Each face's texture, and its corner and size there.
    Cube(Box<([TextureView; 6], [Vec4; 6])>),
    Panorama(TextureView),
}

/// Draws panoramas into a texture of its own.
struct Painter {
    gradient: Fullscreen,
    cube: Fullscreen,
    halve: Fullscreen,
    /// The whole texture, and each of its mip levels.
    canvas: Option<(TextureView, Vec<TextureView>)>,
}

pub(super) fn build(setup: &Setup) -> GpuPass {
    let shader = setup.shader(&[include_str!("skybox.wgsl"), SKY_TABLES, setup.volume()]);
    let [gradient, cube, halve] =
        ["paint_gradient", "unfold_cube", "halve"].map(|entry| shader.fullscreen(entry, HDR));
    let mut painter = Painter { gradient, cube, halve, canvas: None };
    let prefilter = shader.compute("prefilter");
    let blurred = setup.gpu.texture(
        HDR,
        [128, 64, 4],
        TextureUsages::STORAGE_BINDING | TextureUsages::COPY_DST,
    );
    let blurred = blurred.create_view(&Default::default());
    let summary = setup.gpu.buffer("sky", SKY_BYTES, BufferUsages::UNIFORM);
    // The latest source, and its panorama.
    let mut prepared: Option<(Source, TextureView)> = None;

    Box::new(move |frame| {
        let usual = Sky::default();
        let sky = frame.settings.sky.as_ref().unwrap_or(&usual);
        let source = Source::of(sky, frame);
        prepared.take_if(|(former, _)| *former != source);
        let detail = f32::from(!matches!(source, Source::Gradient(_)));
        let (_, panorama) = prepared.get_or_insert_with(|| {
            let panorama = painter.panorama(frame, &source);
            let samples: u32 = match source {
                Source::Gradient(_) => 16,
                _ => frame.settings.quality.pick([96, 256, 512]),
            };
            let inputs =
                [("source", Input::Texture(&panorama)), ("samples", Input::data(&samples))];
            frame.fill(&prefilter, &blurred, &inputs);
            (source, panorama)
        });
        // `Sky` in sky.wgsl.
        let turn = sky.rotation / std::f32::consts::TAU;
        let row = [1.0, 1.0, 1.0, 0.0, 0.0, 0.0, sky.ambient, turn, sky.brightness, detail];
        frame.gpu.queue.write_buffer(&summary, 0, bytemuck::bytes_of(&row));
        frame.resources.sky = summary.clone();
        frame.resources.sky_view = panorama.clone();
        frame.resources.sky_blurred = blurred.clone();
    })
}

impl Source {
    /// The gradient stands in for images that have yet to arrive.
    fn of(sky: &Sky, Frame { scene, .. }: &Frame) -> Self {
        let ids = scene.sky.iter().take(sky.textures().count());
        let views = ids.map(|&id| Some(scene.textures.get(id)?.decoded.clone()));
        let cell = |[x, y]: [u8; 2], [columns, rows]: [f32; 2]| {
            Vec4::new(x.into(), y.into(), 1.0, 1.0) / Vec4::new(columns, rows, columns, rows)
        };
        match views.collect::<Option<Vec<_>>>().unwrap_or_default().as_slice() {
            [image] => {
                let (width, height) = (image.texture().width(), image.texture().height());
                let cells = std::array::from_fn(|face| match () {
                    () if width == 6 * height => cell([face as u8, 0], [6.0, 1.0]),
                    () if height == 6 * width => cell([0, face as u8], [1.0, 6.0]),
                    () => cell(CROSS[face], [4.0, 3.0]),
                });
                match width == 6 * height || height == 6 * width || 3 * width == 4 * height {
                    true => Self::Cube(Box::new((FACES.map(|_| image.clone()), cells))),
                    false => Self::Panorama(image.clone()),
                }
            }
            faces @ [_, _, _, _, _, _] => {
                let faces = std::array::from_fn(|at| faces[at].clone());
                Self::Cube(Box::new((faces, [cell([0; 2], [1.0; 2]); 6])))
            }
            _ => Self::Gradient([sky.top, sky.horizon, sky.bottom].map(|it: Vec3| it.extend(0.0))),
        }
    }
}

impl Painter {
    fn panorama(&mut self, frame: &mut Frame, source: &Source) -> TextureView {
        let (pipeline, width, inputs) = match source {
            Source::Panorama(image) => {
                self.canvas = None;
                return image.clone();
            }
            Source::Gradient(colors) => {
                (&self.gradient, GRADIENT_WIDTH, vec![("gradient", Input::data(colors))])
            }
            Source::Cube(cube) => {
                let (faces, cells) = &**cube;
                let side = (faces[0].texture().width() as f32 * cells[0].z) as u32;
                let most = frame.settings.quality.pick([2048, 4096, 4096]);
                let most = most.min(frame.gpu.limits.max_texture_dimension_2d);
                let faces = FACES.into_iter().zip(faces.iter().map(Input::Texture));
                let inputs = faces.chain([("cells", Input::data(cells))]).collect();
                (&self.cube, (4 * side).next_power_of_two().clamp(GRADIENT_WIDTH, most), inputs)
            }
        };
        self.canvas.take_if(|(whole, _)| whole.texture().width() != width);
        let (whole, levels) = self.canvas.get_or_insert_with(|| canvas(frame, width));
        frame.fullscreen(pipeline, &levels[0], &inputs);
        for [larger, smaller] in levels.array_windows() {
            frame.fullscreen(&self.halve, smaller, &[("source", Input::Texture(larger))]);
        }
        whole.clone()
    }
}

fn canvas(frame: &Frame, width: u32) -> (TextureView, Vec<TextureView>) {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let mip_level_count = level_count([width / 2; 2]);
    let desc = wgpu::TextureDescriptor {
        mip_level_count,
        ..texture_desc(HDR, [width, width / 2, 1], usage)
    };
    let texture = frame.gpu.device.create_texture(&desc);
    let level = |base_mip_level| {
        let mip_level_count = Some(1);
        texture.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count,
            ..Default::default()
        })
    };
    (texture.create_view(&Default::default()), (0..mip_level_count).map(level).collect())
}
