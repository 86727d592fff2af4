//! A stand-in for the engine, shared by the tests.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::{Affine3A, Vec2, Vec3, Vec4};
use scurry_assets::{Material, Vertex};
use scurry_jobs::JobPool;

use crate::*;

pub struct TestMesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl MeshSource for TestMesh {
    fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    fn indices(&self) -> &[u32] {
        &self.indices
    }

    fn bounding_radius(&self) -> f32 {
        let distances = self.vertices.iter().map(|v| Vec3::from(v.position).length());
        distances.fold(0.0, f32::max)
    }
}

/// Squares, each given by its centre, its normal and the length of its side. One that faces -Z
/// shows a whole texture, upright.
pub fn squares(faces: &[(Vec3, Vec3, f32)]) -> Arc<TestMesh> {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for &(centre, n, side) in faces {
        let u = Vec3::Y.cross(n).normalize_or(Vec3::X);
        let v = n.cross(u);
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| vertices.len() as u32 + corner));
        for corner in [-u - v, u - v, u + v, v - u] {
            let p = centre + corner * side / 2.0;
            let uv = 0.5 - 0.5 * Vec2::new(corner.dot(u), corner.dot(v));
            let tangent = (-u).extend(-1.0).to_array().map(|it| (it * 127.0) as i8);
            vertices.push(Vertex { normal: n.into(), tangent, ..Vertex::new(p, uv) });
        }
    }
    Arc::new(TestMesh { vertices, indices })
}

pub const CUBE_BYTES: usize = 24 * 40 + 36 * 4;

pub fn cube(side: f32) -> Arc<TestMesh> {
    let normals = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    squares(&Vec::from_iter(normals.map(|n| (n * side / 2.0, n, side))))
}

/// The list of these names, with spaces between them.
pub fn pass_list(names: &str) -> Result<PassList, String> {
    let named = |name| Pass::ALL.iter().find(|pass| pass.name() == name).unwrap().clone();
    PassList::new(names.split_whitespace().map(named).collect())
}

/// A matte white material, with some changes.
pub fn material(change: impl FnOnce(&mut Material)) -> Material {
    let mut material = Material::default();
    material.smoothness = 0.0;
    change(&mut material);
    material
}

/// An emitter at the origin that has emitted nothing. Its particles would stand still for a second.
pub fn emitter() -> Emitter {
    let [one, zero] = [[1.0], [0.0]].map(Curve::from);
    let mut style =
        ParticleStyle::new(&[Vec3::ONE].into(), &one, &one, &zero, ParticleBlend::Unlit);
    style.lifetime = 1.0;
    Emitter {
        world_from_local: Affine3A::IDENTITY,
        is_local: false,
        emission: Emission::default(),
        rate: 0.0,
        warm_up: 0.0,
        max_particles: u32::MAX,
        shape: EmitterShape::Point,
        shape_size: Vec3::ONE,
        direction: Vec3::Y,
        spread: 0.0,
        speed: 0.0,
        speed_variation: 0.0,
        gravity: Vec3::ZERO,
        drag: 0.0,
        style,
        mesh: None,
        look: Look::PLAIN,
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

/// Transforms by slot. It panics when asked about a slot that is not an object.
#[derive(Default)]
pub struct World {
    pub objects: Vec<Option<(BatchId, Affine3A)>>,
    moved: Vec<u64>,
    pub origins_read: AtomicUsize,
}

impl TransformSource for World {
    type Page<'a> = (&'a World, usize);

    fn page(&self, index: usize) -> Self::Page<'_> {
        let slots = &self.objects[index * PAGE..][..PAGE];
        assert!(slots.iter().any(Option::is_some), "page {index} is empty");
        (self, index * PAGE)
    }
}

impl TransformPage for (&World, usize) {
    fn moved(&self, word: usize) -> u64 {
        self.0.moved[self.1 / 64 + word]
    }

    fn origin(&self, index: usize) -> Vec4 {
        self.0.origins_read.fetch_add(1, Relaxed);
        let transform = self.world_from_local(index);
        transform.translation.extend(max_scale(&transform))
    }

    fn world_from_local(&self, index: usize) -> Affine3A {
        self.0.objects[self.1 + index].unwrap().1
    }
}

/// Right for transforms without shear.
pub fn max_scale(transform: &Affine3A) -> f32 {
    let m = transform.matrix3;
    m.x_axis.length().max(m.y_axis.length()).max(m.z_axis.length())
}

/// A frontend and all that it records from.
pub struct Stage {
    pub pool: JobPool,
    pub frontend: Frontend,
    pub world: World,
    pub view: View,
    pub lights: Vec<Light>,
    pub debug_draw: DebugDraw,
}

impl Stage {
    pub fn new(workers: usize) -> Self {
        Self {
            pool: JobPool::new(workers, 1).unwrap(),
            frontend: Frontend::default(),
            world: World::default(),
            view: View { fov_y_radians: 90_f32.to_radians(), size: [33, 33], ..View::default() },
            lights: Vec::new(),
            debug_draw: DebugDraw::default(),
        }
    }

    /// A batch with a new mesh and a new, matte material.
    pub fn batch(&mut self, mesh: Arc<TestMesh>, diffuse: Vec3) -> BatchId {
        let mesh = self.frontend.add_mesh(mesh);
        let material = self.frontend.add_material(&material(|it| it.diffuse = diffuse));
        self.frontend.add_batch(mesh, material)
    }

    /// Makes or unmakes an object. The frontend hears of it, but the slot does not show as moved.
    pub fn set(&mut self, slot: usize, object: Option<(BatchId, Affine3A)>) {
        let len = (slot + 1).next_multiple_of(PAGE).max(self.world.objects.len());
        self.world.objects.resize(len, None);
        self.world.moved.resize(len / 64, 0);
        let batch = |object: Option<(BatchId, Affine3A)>| object.map(|(batch, _)| batch);
        let former = std::mem::replace(&mut self.world.objects[slot], object);
        assert_eq!(self.frontend.set_object(slot as u32, batch(object)), batch(former));
    }

    pub fn put(&mut self, slot: usize, batch: BatchId, transform: Affine3A) {
        self.set(slot, Some((batch, transform)));
    }

    /// Moves a slot, object or not.
    pub fn shift(&mut self, slot: usize, transform: Affine3A) {
        if let Some(object) = &mut self.world.objects[slot] {
            object.1 = transform;
        }
        self.world.moved[slot / 64] |= 1 << (slot % 64);
    }

    pub fn record_into(&mut self, packet: &mut Packet) -> RecordStats {
        *self.world.origins_read.get_mut() = 0;
        let size = Vec2::from(self.view.size.map(|side| side as f32));
        self.frontend.record_debug_draw(&self.debug_draw, size, packet);
        let stats = self.frontend.record(&self.pool, &self.world, &self.view, &self.lights, packet);
        self.world.moved.fill(0);
        stats
    }

    pub fn record(&mut self) -> (Packet, RecordStats) {
        let mut packet = Packet::default();
        let stats = self.record_into(&mut packet);
        (packet, stats)
    }

    /// Records and submits one frame.
    pub fn frame(&mut self, renderer: &mut Renderer) {
        let mut packet = renderer.acquire().unwrap();
        self.record_into(&mut packet);
        renderer.submit(packet);
    }
}
