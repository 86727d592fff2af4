//! Draws the shadow maps' depth. The frontend has already chosen the maps and culled for them.

use super::{GpuPass, Setup};
use crate::backend::gpu::device::Gpu;
use crate::backend::gpu::frame::attach_depth;
use crate::backend::gpu::mesh_pipelines::{DrawMode, MeshPipelines};
use crate::backend::gpu::target::depth_layers;

struct Maps {
    all: wgpu::TextureView,
    layers: Vec<wgpu::TextureView>,
}

impl Maps {
    fn new(gpu: &Gpu, side: u32, count: u32) -> Self {
        let all = depth_layers(gpu, side, count);
        let layer = |base_array_layer| {
            all.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        Self { layers: (0..count).map(layer).collect(), all }
    }
}

pub(super) fn build(setup: &Setup) -> GpuPass {
    let mut meshes = MeshPipelines::new(setup, DrawMode::Shadow, &[], 1);
    // Created on first need, and again for more layers or another size.
    let mut maps = None;

    Box::new(move |frame| {
        meshes.update(frame);
        let view = frame.view;
        let Some((last, _)) = view.shadows.last() else { return };
        let side = frame.settings.shadows.side(frame.settings.quality);
        let side = side.min(frame.gpu.limits.max_texture_dimension_2d);
        maps.take_if(|Maps { all, layers }| {
            all.texture().width() != side || layers.len() <= last.layer as usize
        });
        let maps = maps.get_or_insert_with(|| Maps::new(frame.gpu, side, last.layer + 1));
        for tiles in view.shadows.chunk_by(|(a, _), (b, _)| a.layer == b.layer) {
            let layer = &maps.layers[tiles[0].0.layer as usize];
            let mut pass = frame.begin(&[], attach_depth(layer, true));
            for (tile, culled) in tiles {
                let (corner, side) = (tile.origin * side as f32, tile.side * side as f32);
                pass.set_viewport(corner.x, corner.y, side, side, 0.0, 1.0);
                meshes.draw(frame, &mut pass, culled, &culled.draws);
            }
        }
        frame.resources.shadow_depths = maps.all.clone();
    })
}
