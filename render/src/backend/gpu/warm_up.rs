//! Uses every pipeline of a chain once, as some drivers put off compiling until then.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::chain::Chain;
use super::device::Gpu;
use super::scene::Scene;
use super::shared::Shared;
use super::target::Target;
use crate::packet::{Command, Draw, Instance};
use crate::{MaterialDesc, MaterialId, MeshId, MeshSource, Packet, Settings};

pub(super) fn run(
    gpu: &Gpu,
    shared: &Shared,
    chain: &mut Chain,
    settings: &Arc<Settings>,
    format: wgpu::TextureFormat,
) {
    let (mesh, material): (MeshId, MaterialId) = (MeshId(0), MaterialId(0));
    let mut packet: Packet = Packet {
        commands: vec![
            Command::Configure(settings.clone()),
            Command::SetMesh(mesh, Arc::new(TwoSidedTriangle)),
            Command::FillMesh(mesh, 0..usize::MAX),
            Command::SetMaterial(material, MaterialDesc::default()),
        ],
        draws: Vec::from([false, true].map(|mirrored: bool| Draw {
            mirrored,
            material,
            mesh,
            objects: 0..1,
        })),
        ..Packet::default()
    };
    packet.view.size = [8, 8];
    packet.order.rewrite(1)[0] = 0;
    packet.instances.rewrite(1)[0] =
        Instance { slot: 0, world_from_local: Affine3A::from_translation(Vec3::Z).to_cols_array() };
    let mut scene: Scene = Scene::new(gpu);
    scene.apply(gpu, &packet);
    chain.draw(gpu, shared, &scene, Target::new(format).sized(gpu, packet.view.size), None);
    chain.fresh = true;
    gpu.wait(None);
}

/// What the warm-up draws.
struct TwoSidedTriangle;

impl MeshSource for TwoSidedTriangle {
    fn vertices(&self) -> &[[f32; 8]] {
        &[
            [0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0],
            [1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0],
        ]
    }

    fn indices(&self) -> &[u32] {
        &[0, 1, 2, 2, 1, 0]
    }

    fn reach(&self) -> f32 {
        1.0
    }
}
