//! The frontend against a slow, obvious culler, on seeded random scenes.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, DVec3, Quat, Vec3};
use scurry_profiling::Cost;

use crate::packet::{Draw, Instance};
use crate::testing::{Stage, at, cube, max_scale};
use crate::{BatchId, MaterialId, MeshId, MeshSource, PAGE, Packet, View};

const SLOTS: usize = 20 * PAGE + 37;

struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    fn signed(&mut self) -> f32 {
        self.below(1 << 20) as f32 / (1 << 19) as f32 - 1.0
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::new(self.signed(), self.signed(), self.signed())
    }

    fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vector() * 3.0)
    }

    fn transform(&mut self) -> Affine3A {
        let scale = match self.below(200) {
            0 => return at(f32::NAN, 0.0, 0.0),
            1 => return at(0.0, f32::NEG_INFINITY, 0.0),
            2 => return at(3e38, 0.0, -3e38),
            3 => Vec3::splat(80.0),
            4..40 => self.vector().signum() * (self.vector() + 1.5),
            _ => Vec3::ONE,
        };
        Affine3A::from_scale_rotation_translation(scale, self.rotation(), self.vector() * 100.0)
    }
}

/// How far a sphere reaches inside the plane that it is most nearly outside of.
fn depth_inside(view: &View, transform: &Affine3A, bounding_radius: f32) -> f64 {
    let offset = transform.translation.as_dvec3() - view.position.as_dvec3();
    if !offset.is_finite() {
        return f64::NEG_INFINITY;
    }
    let p = view.rotation.as_dquat().normalize().inverse() * offset;
    let bounding_radius = f64::from(max_scale(transform) * bounding_radius);
    let in_range = (p.z - f64::from(view.near)).min(f64::from(view.far) - p.z);
    if let Some(height) = view.orthographic_height {
        let half = f64::from(height) / 2.0;
        let across = half * f64::from(view.size[0]) / f64::from(view.size[1]) - p.x.abs();
        return in_range.min(half - p.y.abs()).min(across) + bounding_radius;
    }
    let up = (f64::from(view.fov_y_radians) / 2.0).tan();
    let across = up * f64::from(view.size[0]) / f64::from(view.size[1]);
    let sides = [(1.0, 0.0, across), (-1.0, 0.0, across), (0.0, 1.0, up), (0.0, -1.0, up)];
    let depths = sides.map(|(x, y, z)| DVec3::new(x, y, z).normalize().dot(p));
    depths.into_iter().fold(in_range, f64::min) + bounding_radius
}

/// A random game, and a model of what its backend holds.
struct Game {
    stage: Stage,
    random: Random,
    meshes: Vec<MeshId>,
    materials: Vec<MaterialId>,
    radii: BTreeMap<MeshId, f32>,
    batches: BTreeMap<BatchId, (MeshId, MaterialId)>,
    held: BTreeMap<u32, [f32; 12]>,
}

impl Game {
    fn new(seed: u64, workers: usize) -> Self {
        let mut stage = Stage::new(workers);
        let frontend = &mut stage.frontend;
        let meshes = Vec::from([(); 3].map(|()| frontend.add_mesh(cube(1.0))));
        let materials = Vec::from([(); 4].map(|()| frontend.add_material(&Default::default())));
        let mut game = Self {
            stage,
            random: Random(seed),
            radii: meshes.iter().map(|&id| (id, cube(1.0).bounding_radius())).collect(),
            meshes,
            materials,
            batches: BTreeMap::new(),
            held: BTreeMap::new(),
        };
        for _ in 0..10 {
            game.add_batch();
        }
        for slot in 0..SLOTS {
            // Pages that are full, patchy, nearly empty and empty.
            if game.random.below(100) < [100, 100, 60, 1, 0][slot / PAGE % 5] {
                game.spawn(slot);
            }
        }
        game
    }

    fn add_batch(&mut self) {
        let mesh = self.meshes[self.random.below(3)];
        let material = self.materials[self.random.below(4)];
        let batch = self.stage.frontend.add_batch(mesh, material);
        assert!(self.batches.insert(batch, (mesh, material)).is_none());
    }

    fn any_batch(&mut self) -> BatchId {
        *self.batches.keys().nth(self.random.below(self.batches.len())).unwrap()
    }

    fn spawn(&mut self, slot: usize) {
        let batch = self.any_batch();
        self.stage.put(slot, batch, self.random.transform());
    }

    fn play(&mut self) {
        for slot in (0..SLOTS).step_by(97) {
            self.stage.shift(slot, self.random.transform());
        }
        let len = [1, 5, 63, 64, 65, PAGE, 3 * PAGE][self.random.below(7)];
        let first = self.random.below(SLOTS - len);
        let slots = first..first + len;
        match self.random.below(12) {
            0 | 1 => slots.for_each(|slot| self.stage.shift(slot, self.random.transform())),
            2 => slots.for_each(|slot| self.stage.set(slot, None)),
            3 => slots.for_each(|slot| self.spawn(slot)),
            4 => self.swap_a_batch(),
            5 => {
                let mesh = self.meshes[self.random.below(3)];
                let source = cube([0.1, 1.0, 20.0][self.random.below(3)]);
                self.radii.insert(mesh, source.bounding_radius());
                self.stage.frontend.replace_mesh(mesh, source);
            }
            6 => {
                self.held.clear();
                self.stage.frontend.resend_all();
            }
            _ => {}
        }
        self.stage.view = View {
            position: self.random.vector() * 120.0,
            rotation: self.random.rotation(),
            fov_y_radians: 1.5 + 1.3 * self.random.signed(),
            orthographic_height: (self.random.below(4) == 0).then_some(90.0),
            near: 5.1 + 5.0 * self.random.signed(),
            far: [40.0, 150.0, f32::INFINITY][self.random.below(3)],
            size: [100 + self.random.below(200) as u32, 200],
            ..View::default()
        };
    }

    /// Moves a batch's objects to other batches, and adds a batch that takes its number.
    fn swap_a_batch(&mut self) {
        let gone = self.any_batch();
        self.batches.remove(&gone);
        for slot in 0..SLOTS {
            if let Some((batch, transform)) = self.stage.world.objects[slot]
                && batch == gone
            {
                let batch = self.any_batch();
                self.stage.put(slot, batch, transform);
            }
        }
        self.stage.frontend.remove_batch(gone);
        self.add_batch();
        assert!(self.batches.contains_key(&gone));
    }

    fn check(&mut self, packet: &Packet, frame: usize) {
        let seen = BTreeSet::from_iter(packet.main.order.iter().copied());
        assert_eq!(seen.len(), packet.main.order.len(), "frame {frame} draws an object twice");
        assert!(packet.main.instances.is_sorted_by(|a, b| a.slot < b.slot));
        for instance in packet.main.instances.iter() {
            assert!(seen.contains(&instance.slot), "frame {frame} sends an unseen object");
            self.held.insert(instance.slot, instance.row);
        }

        let key = |draw: &Draw| (draw.mirrored, draw.material, draw.mesh);
        assert!(packet.main.draws.is_sorted_by(|a, b| key(a) < key(b)));
        let places = packet.main.draws.iter().flat_map(|draw| draw.objects.clone());
        assert!(places.eq(0..seen.len() as u32));
        for draw in &packet.main.draws {
            for slot in draw.objects.clone().map(|place| packet.main.order[place as usize]) {
                let (batch, transform) = self.stage.world.objects[slot as usize].unwrap();
                assert_eq!(self.batches[&batch], (draw.mesh, draw.material));
                assert_eq!(self.held[&slot], transform.to_cols_array(), "frame {frame}");
                assert_eq!(draw.mirrored, transform.matrix3.determinant() < 0.0);
            }
        }

        for (slot, object) in (0..).zip(&self.stage.world.objects) {
            let Some((batch, transform)) = object else { continue };
            let bounding_radius = self.radii[&self.batches[batch].0];
            let depth = depth_inside(&self.stage.view, transform, bounding_radius);
            // Within rounding of a plane, or so far off that an infinite far plane is in doubt.
            if depth.abs() > 1e-3 && transform.translation.x != 3e38 {
                assert_eq!(seen.contains(&slot), depth > 0.0, "frame {frame}, slot {slot}");
            }
        }
    }
}

fn contents(packet: &Packet) -> (&[Instance], &[u32], &[Draw]) {
    (&packet.main.instances, &packet.main.order, &packet.main.draws)
}

#[test]
fn packets_match_a_slow_culler_and_are_the_same_at_any_worker_count() {
    for seed in 0..3 {
        let mut games = [1, 2, 5].map(|workers| (Game::new(seed, workers), Packet::default()));
        let (mut seen, mut indexed_frames, mut cost) = (0, 0, Cost::default());
        for frame in 0..100 {
            for (game, packet) in &mut games {
                game.play();
                cost += Cost::of(|| game.stage.record_into(packet)).1;
            }
            let [(game, packet), others @ ..] = &mut games;
            game.check(packet, frame);
            for (_, other) in others {
                assert!(contents(packet) == contents(other), "seed {seed}, frame {frame}");
            }
            seen += packet.main.order.len();
            let objects = game.stage.world.objects.iter().flatten().count();
            indexed_frames += usize::from(*game.stage.world.origins_read.get_mut() < objects / 2);
        }
        assert!(seen > 50_000 && indexed_frames > 10, "{seen} seen, {indexed_frames} indexed");
        assert!(cost.serial_share() < 1.0);
    }
}
