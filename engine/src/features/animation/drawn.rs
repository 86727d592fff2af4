//! Poses the meshes that a frame's views see, straight into its packet.
//!
//! ```text
//! measure: a bound for each mesh, with no pose > the frontend culls > pose: only what it kept
//! ```

use super::components::DeformedNode;
use super::libraries::Shelf;
use super::reading::Poser;
use crate::world::Snapshot;
use glam::Vec4;
use scurry_render::{Frontend, Packet, PosedObject};
use std::ops::Range;
use std::time::Duration;

/// About what it takes to bound one mesh, and to make one row of a pose.
const MEASURE: Duration = Duration::from_nanos(50);
const ROW: Duration = Duration::from_nanos(8);

/// The most jobs that pose. Their list lives on the stack.
const JOBS: usize = 64;

/// The buffers of one renderer.
#[derive(Default)]
pub(crate) struct DrawnPoses {
    /// By slot. A model's meshes are mostly adjacent, and a model whose are not is posed twice.
    meshes: Vec<DeformedMesh>,
    objects: Vec<PosedObject>,
}

#[derive(Default)]
struct DeformedMesh {
    model: u32,
    slot: u32,
    radius: f32,
    /// The skin whose matrices it writes, with their number. Meshes with one skin share them.
    skin: Option<(u32, u32)>,
    morphs: Range<u32>,
}

impl DeformedMesh {
    /// The rows of its matrices, and of its weights.
    fn rows(&self) -> [usize; 2] {
        [self.skin.map_or(0, |(_, matrices)| 3 * matrices as usize), self.morphs.len().div_ceil(4)]
    }
}

impl DrawnPoses {
    /// Tells the frontend how far each deformed mesh may reach. Call it before it records.
    pub fn measure(&mut self, world: &Snapshot, frontend: &mut Frontend) {
        scurry_profiling::zone!("measure poses");
        let nodes = world.parts_of_models(|node: &DeformedNode| node.depth);
        self.meshes.clear();
        self.meshes.extend(nodes.map(|(model, slot, _)| DeformedMesh {
            model,
            slot,
            ..<_>::default()
        }));
        let work = MEASURE * self.meshes.len() as u32;
        world.services.jobs.for_each_run(&mut self.meshes, work, |_, run| {
            let (mut shelf, nodes) =
                (Shelf::new(world), world.components.builtin::<DeformedNode>());
            for meshes in run.chunk_by_mut(|a, b| a.model == b.model) {
                let Some((poser, library)) = Poser::new(world.at(meshes[0].model), &mut shelf)
                else {
                    continue;
                };
                poser.with(library, false, |character| {
                    let (rig, radius_of) = (library.rig(), character.bounds());
                    for mesh in meshes {
                        let Some(own) = nodes.get(mesh.slot).and_then(|it| rig.mesh(&it.mesh))
                        else {
                            continue;
                        };
                        mesh.skin =
                            own.skin.map(|at| (at, rig.skins()[at as usize].joints.len() as u32));
                        (mesh.radius, mesh.morphs) = (radius_of(own), own.morphs.clone());
                    }
                });
            }
        });
        frontend.expect_poses(self.meshes.iter().map(|mesh| (mesh.slot, mesh.radius)));
    }

    /// Poses the meshes that the recorded frame draws. Returns the bytes that this adds to it.
    pub fn pose(&mut self, world: &Snapshot, frontend: &Frontend, packet: &mut Packet) -> usize {
        if self.meshes.is_empty() {
            return 0;
        }
        scurry_profiling::zone!("pose");
        let mut seen = frontend.seen_poses().iter();
        self.meshes.retain(|_| seen.next() == Some(&true));
        let count = self.lay_out();

        let (mut meshes, mut rows) = (&self.meshes[..], packet.pose(&self.objects, count));
        let mut jobs: [(&[DeformedMesh], &mut [Vec4]); JOBS] =
            std::array::from_fn(|_| Default::default());
        let share = meshes.len().div_ceil(JOBS);
        for job in &mut jobs {
            let mut len = share.min(meshes.len());
            while (1..meshes.len()).contains(&len) && meshes[len].model == meshes[len - 1].model {
                len += 1;
            }
            (job.0, meshes) = meshes.split_at(len);
            (job.1, rows) = rows.split_at_mut(job.0.iter().flat_map(DeformedMesh::rows).sum());
        }
        world.services.jobs.for_each_run(&mut jobs, ROW * count as u32, |_, run| {
            let mut shelf = Shelf::new(world);
            run.iter_mut().for_each(|(meshes, rows)| write_poses(world, &mut shelf, meshes, rows));
        });
        count * size_of::<Vec4>() + size_of_val(&self.objects[..])
    }

    /// Gives each mesh its rows, and returns the number of all.
    fn lay_out(&mut self) -> usize {
        self.objects.clear();
        let mut next = 0;
        for meshes in self.meshes.chunk_by_mut(|a, b| a.model == b.model) {
            let mut shared = None;
            for mesh in meshes {
                let matrices = mesh.skin.map_or(0, |(_, matrices)| matrices);
                let first_matrix_row = match shared {
                    Some((skin, row)) if mesh.skin.take_if(|own| own.0 == skin).is_some() => row,
                    _ => next,
                };
                shared = mesh.skin.map(|(skin, _)| (skin, next)).or(shared);
                let [of_matrices, of_weights] = mesh.rows().map(|rows| rows as u32);
                let (first_weight_row, weights) = (next + of_matrices, mesh.morphs.len() as u32);
                self.objects.push(PosedObject {
                    slot: mesh.slot,
                    first_matrix_row,
                    matrices,
                    first_weight_row,
                    weights,
                });
                next = first_weight_row + of_weights;
            }
        }
        next as usize
    }
}

fn write_poses<'w>(
    world: &'w Snapshot,
    shelf: &mut Shelf<'w>,
    meshes: &[DeformedMesh],
    mut rows: &mut [Vec4],
) {
    for meshes in meshes.chunk_by(|a, b| a.model == b.model) {
        let Some((poser, library)) = Poser::new(world.at(meshes[0].model), shelf) else { continue };
        poser.with(library, true, |character| {
            character.posed(|pose| {
                for mesh in meshes {
                    let take = |len| rows.split_off_mut(..len).expect("the rows were counted");
                    let [matrices, weights] = mesh.rows().map(take);
                    if let Some((skin, _)) = mesh.skin {
                        pose.write_skin(&library.rig().skins()[skin as usize], matrices);
                    }
                    let weights: &mut [f32] = bytemuck::cast_slice_mut(weights);
                    weights[..mesh.morphs.len()].copy_from_slice(pose.weights(&mesh.morphs));
                }
            });
        });
    }
}
