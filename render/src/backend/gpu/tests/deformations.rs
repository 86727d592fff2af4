//! The GPU's skinning and morphing, against the CPU's.

use fastrand::Rng;
use glam::{Mat4, Vec4};
use scurry_animation::{Deformation, Influence, MorphDelta};
use scurry_assets::Shader;

use super::*;

const JOINTS: u16 = 10;
const WEIGHTS: [f32; 8] = [0.7, 0.0, -0.4, 1.0, 0.3, 0.0, 0.0, 0.0];
const TARGETS: u32 = 5;

pub(super) struct Deformed(Arc<TestMesh>, Deformation);

impl MeshSource for Deformed {
    fn vertices(&self) -> &[Vertex] {
        &self.0.vertices
    }

    fn indices(&self) -> &[u32] {
        &self.0.indices
    }

    fn bounding_radius(&self) -> f32 {
        3.0
    }

    fn deformation(&self) -> Option<&Deformation> {
        Some(&self.1)
    }
}

fn vector(random: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.f32() - 0.5))
}

/// A cube whose vertices have from none to eight influences, and some deltas.
pub(super) fn deformed(random: &mut Rng) -> Deformed {
    let mut deformation = Deformation::default();
    for vertex in 0..24 {
        let weight = |_| (random.u16(..JOINTS), random.f32());
        let mut weights = Vec::from_iter((0..vertex % 9).map(weight));
        deformation.influences.set(vertex, Influence::of(&mut weights));
        let delta =
            |target| MorphDelta { target, position: vector(random) / 2.0, normal: vector(random) };
        deformation.deltas.set(vertex, (vertex as u32 % 6..TARGETS).map(delta));
    }
    Deformed(cube(1.0), deformation)
}

pub(super) fn skin(random: &mut Rng) -> Vec<Affine3A> {
    let matrix = |_| {
        let (scale, turn) = (Vec3::ONE + vector(random), Quat::from_scaled_axis(vector(random)));
        Affine3A::from_scale_rotation_translation(scale, turn, vector(random))
    };
    (0..JOINTS).map(matrix).collect()
}

fn on_the_cpu(Deformed(mesh, deformation): &Deformed, skin: &[Affine3A]) -> Arc<TestMesh> {
    let posed = mesh.vertices.iter().enumerate().map(|(at, vertex)| {
        let bound = [vertex.position, vertex.normal].map(Vec3::from);
        let [position, normal] = deformation.apply(at, bound, skin, &WEIGHTS);
        Vertex { position: position.into(), normal: normal.normalize().into(), ..*vertex }
    });
    TestMesh { vertices: posed.collect(), indices: mesh.indices.clone() }.into()
}

/// Draws the slots from 1 on with a skin each.
pub(super) fn shoot_posed(studio: &mut Studio, skins: &[Vec<Affine3A>]) -> (Image, RecordStats) {
    let (mut rows, mut objects) =
        (WEIGHTS.as_chunks().0.iter().map(|it| Vec4::from(*it)).collect::<Vec<_>>(), Vec::new());
    for (skin, slot) in skins.iter().zip(1..) {
        let (first_matrix_row, matrices) = (rows.len() as u32, JOINTS.into());
        objects.push(PosedObject {
            slot,
            first_matrix_row,
            matrices,
            first_weight_row: 0,
            weights: TARGETS,
        });
        rows.extend(skin.iter().flat_map(|it| [0, 1, 2].map(|row| Mat4::from(*it).row(row))));
    }
    let mut packet = studio.renderer.acquire().unwrap();
    let stats = studio.stage.record_into(&mut packet);
    packet.pose(&objects, rows.len()).copy_from_slice(&rows);
    studio.renderer.submit(packet);
    (studio.renderer.capture().unwrap(), stats)
}

fn differing_pixels(a: &Image, b: &Image) -> usize {
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 3);
    a.rgba.chunks(4).zip(b.rgba.chunks(4)).filter(differs).count()
}

#[test]
fn the_gpu_deforms_as_the_cpu_does_in_every_pass_and_in_one_draw() {
    let random = &mut Rng::with_seed(5);
    let (mesh, skins) = (Arc::new(deformed(random)), [skin(random), skin(random)]);
    let bend = "fn displace(vertex: Vertex, world_from_local: mat4x3f) -> Vertex {
        var it = vertex;
        it.position.y += it.position.x * it.position.x;
        return it;
    }";
    let deferred = format!("shadows {DEFERRED}");
    for (passes, shader) in [("shadows forward", None), (&deferred, None), (&deferred, Some(bend))]
    {
        let studio = |meshes: &[Arc<dyn MeshSource>]| {
            let mut studio = Studio::with_wall();
            studio.passes(passes);
            studio.set(|it| (it.shadows.distance, it.shadows.resolution) = (8.0, Some(512)));
            let (stage, light) = (&mut studio.stage, sun(Vec3::new(0.2, -1.0, 1.0)));
            (stage.view.size, stage.lights) =
                ([128; 2], vec![Light { cast_shadows: true, ..light }]);
            let paint = material(|it| it.shader = shader.map(|text| Shader::new(text).into()));
            let paint = stage.frontend.add_material(&paint);
            let mut batch = |mesh: &Arc<dyn MeshSource>| {
                let mesh = stage.frontend.add_mesh(mesh.clone());
                stage.frontend.add_batch(mesh, paint)
            };
            let batches = Vec::from_iter(meshes.iter().map(&mut batch));
            stage.put(1, batches[0], at(-1.0, 0.5, 2.5));
            stage.put(2, *batches.last().unwrap(), at(1.0, 0.5, 2.5));
            studio
        };
        let (wanted, apart) =
            shoot_posed(&mut studio(&skins.each_ref().map(|it| on_the_cpu(&mesh, it) as _)), &[]);
        let mut on_the_gpu = studio(&[mesh.clone() as _]);
        let (found, together) = shoot_posed(&mut on_the_gpu, &skins);
        // Rounding may put an edge on the other side of a pixel's centre.
        assert!(differing_pixels(&found, &wanted) <= 8, "{}", differing_pixels(&found, &wanted));
        assert!(together.draw_calls < apart.draw_calls);

        let at_rest = shoot_posed(&mut on_the_gpu, &[]).0;
        assert!(differing_pixels(&at_rest, &wanted) > 1000);
        assert_eq!(differing_pixels(&at_rest, &studio(&[mesh.0.clone() as _]).shoot()), 0);
    }
}
