//! Runs every pipeline of a chain once, since some drivers compile a pipeline only on first use.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Vec2, Vec3};
use scurry_assets::{Material, Mesh};

use super::chain::PassChain;
use super::device::Gpu;
use super::scene::Scene;
use super::shared::Shared;
use super::target::Target;
use crate::material::MaterialClass::{
    self, Blended, Glass, Masked, Textured, TwoSided, Untextured,
};
use crate::material::{MaterialDesc, NO_MAPS};
use crate::overlay::{LineVertex, OverlayStyle};
use crate::packet::{Command, Draw, Instance, Shadow, UploadId, ViewDraws};
use crate::particles::ParticleDraw;
use crate::{DebugView, MaterialId, MeshId, OverlayVertex, Packet, Placement, Settings};

const MESH: MeshId = MeshId(0);
const CLASSES: [MaterialClass; 6] = [Untextured, Textured, TwoSided, Masked, Glass, Blended];

pub(super) fn run(
    gpu: &Gpu,
    shared: &Shared,
    chain: &mut PassChain,
    settings: &Settings,
    format: wgpu::TextureFormat,
) {
    let packet = warm_up_packet();
    let mut scene = Scene::new(gpu, shared, format);
    scene.settings = Arc::new(Settings { debug_view: DebugView::Albedo, ..settings.clone() });
    scene.apply(gpu, shared, &packet);
    chain.draw(gpu, shared, &scene, Target::new(format).sized(gpu, scene.size), None);
    chain.fresh = true;
    gpu.wait(None);
}

fn warm_up_packet() -> Packet {
    let mut packet = Packet {
        commands: vec![
            Command::SetMesh(MESH, Arc::new(Mesh::cube())),
            Command::Upload(UploadId::Mesh(MESH), 0..usize::MAX),
        ],
        main: cubes(),
        stretched_size: Some([9; 2]),
        ..Packet::default()
    };
    let plain = MaterialDesc::new(&Material::default(), NO_MAPS);
    packet.commands.extend(CLASSES.map(|class| {
        let desc = MaterialDesc { class, ..plain.clone() };
        Command::SetMaterial(MaterialId(class as u32), Box::new(desc))
    }));
    let corner = |position| OverlayVertex { position, ..Default::default() };
    packet.overlays.vertices = [Vec2::ZERO, Vec2::X, Vec2::Y].map(corner).into();
    packet.overlays.indices = vec![0, 1, 2];
    let style =
        OverlayStyle { image: None, sampling: plain.sampling, clip: [Vec2::ZERO, Vec2::ONE] };
    packet.overlays.draws.push((style, 0..3));
    packet.lines =
        [Vec3::Z, Vec3::ONE].map(|position| LineVertex { position, color: Vec3::ONE }).into();
    packet.main.particles.rewrite(1)[0] = Zeroable::zeroed();
    packet.main.particle_draws.push(ParticleDraw {
        style: Zeroable::zeroed(),
        texture: None,
        rows: 0..1,
    });
    packet.extras.push_with(|| (Placement::Inset([0; 2]), cubes()));
    let shadow = packet.main.shadows.push_with(Shadow::default);
    (shadow.culled, shadow.tile.side) = (cubes(), 1.0 / 16.0);
    packet
}

/// A cube of each material class, both plain and mirrored.
fn cubes() -> ViewDraws {
    let mut culled = ViewDraws::default();
    culled.view.size = [8, 8];
    culled.order.rewrite(1)[0] = 0;
    let world_from_local = Affine3A::from_translation(Vec3::Z).to_cols_array();
    culled.instances.rewrite(1)[0] = Instance { slot: 0, row: world_from_local };
    for class in CLASSES {
        let draws =
            if matches!(class, Glass | Blended) { &mut culled.blended } else { &mut culled.draws };
        draws.extend([false, true].map(|mirrored| Draw {
            mirrored,
            material: MaterialId(class as u32),
            mesh: MESH,
            part: None,
            objects: 0..1,
        }));
    }
    culled
}
