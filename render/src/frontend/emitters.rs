//! The emitters of a world: steps their particles once in a frame, and lists them for each view.
//!
//! Quads go to the particle pass, one draw for each emitter. Particles that are meshes become
//! transient objects, which are sorted, lit and shadowed as any others.

use std::ops::Range;
use std::time::Duration;

use glam::Vec3;
use rustc_hash::FxHashMap;
use scurry_jobs::JobPool;
use scurry_profiling::zone;

use super::frustum::Frustum;
use super::page::CullParams;
use super::sort::VisibleObject;
use crate::Emitter;
use crate::look::LookFilter;
use crate::packet::{TRANSIENT, Transient, ViewDraws};
use crate::particles::{ParticleDraw, ParticleRow, ParticleSystem};
use crate::resource::TextureId;
use crate::scratch::Scratch;

/// The bounding radius of a quad whose side is 1.
const QUAD_RADIUS: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// How many times longer a particle takes to sort, or to make an object of, than to copy.
const HEAVIER: u32 = 20;

#[derive(Default)]
pub(super) struct Emitters {
    /// In the order of their first frames.
    entries: Vec<Entry>,
    by_key: FxHashMap<u64, usize>,
    /// Scratch: the indices of the emitters that a view sees, each with its depth.
    seen: Vec<(f32, usize)>,
}

struct Entry {
    key: u64,
    system: ParticleSystem,
    texture: Option<TextureId>,
    /// Whether the emitter has been described for the coming frame.
    is_set: bool,
    /// Its range of the packet's transient objects.
    objects: Range<u32>,
}

impl Entry {
    /// The centre of its particles, if a view sees any.
    fn seen_at(
        &self,
        frustum: Option<&Frustum>,
        filter: &LookFilter,
        unit_radius: f32,
    ) -> Option<Vec3> {
        (self.system.len() > 0).then_some(())?;
        let (centre, radius) = self.system.sphere(unit_radius);
        let origin = || self.system.emitter.world_from_local.translation.into();
        (frustum?.touches_sphere(centre, radius) && self.system.emitter.look.passes(filter, origin))
            .then_some(centre)
    }
}

impl Emitters {
    pub fn set(&mut self, key: u64, emitter: &Emitter, texture: Option<TextureId>) {
        let at = *self.by_key.entry(key).or_insert_with(|| {
            let system = ParticleSystem::new(key, emitter);
            self.entries.push(Entry { key, system, texture, is_set: true, objects: 0..0 });
            self.entries.len() - 1
        });
        let entry = &mut self.entries[at];
        (entry.system.emitter, entry.texture, entry.is_set) = (*emitter, texture, true);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.by_key.clear();
    }

    /// Steps every emitter, lists the particles that are meshes, and returns how many there are of
    /// both kinds.
    pub fn simulate(&mut self, pool: &JobPool, transients: &mut Scratch<Transient>) -> usize {
        zone!("particles");
        self.entries.retain_mut(|entry| std::mem::take(&mut entry.is_set));
        if self.by_key.len() != self.entries.len() {
            self.by_key.clear();
            self.by_key.extend(self.entries.iter().map(|entry| entry.key).zip(0..));
        }
        let work = self.entries.iter().map(|entry| entry.system.work()).sum();
        pool.for_each(&mut self.entries, work, |_, entry| entry.system.step(pool));

        let mut end = 0;
        for Entry { system, objects, .. } in &mut self.entries {
            *objects = end..end + system.emitter.mesh.map_or(0, |_| system.len() as u32);
            end = objects.end;
        }
        let meshes = self.entries.iter().filter(|entry| !entry.objects.is_empty());
        for_each_part(pool, meshes, transients.rewrite(end as usize), |system, objects| {
            let Emitter { style, look, .. } = &system.emitter;
            let style = style.under(look, system.scale());
            system.write(pool, objects, |particle| style.object(&particle, look));
        });
        self.entries.iter().map(|entry| entry.system.len()).sum()
    }

    /// Adds the particles that are meshes, of the emitters that a view sees.
    pub fn gather_meshes(&self, cull: &CullParams, visible: &mut Scratch<VisibleObject>) {
        for entry @ Entry { system, objects, .. } in &self.entries {
            if let Emitter { mesh: Some(batch), style, look, .. } = &system.emitter
                && entry.seen_at(cull.frustum, &cull.filter, cull.radii[batch.index()]).is_some()
            {
                let is_faded = style.is_faded() || look.is_faded();
                for (object, index) in visible.grow(objects.len()).iter_mut().zip(objects.clone()) {
                    *object = VisibleObject::new(TRANSIENT + index, *batch, false, is_faded);
                }
            }
        }
    }

    /// Lists the quads of the emitters that a view sees, from back to front.
    pub fn gather_quads(
        &mut self,
        pool: &JobPool,
        frustum: Option<&Frustum>,
        filter: &LookFilter,
        ViewDraws { view, particles, particle_draws, .. }: &mut ViewDraws,
    ) {
        let (eye, forward) = (view.position, view.rotation * Vec3::Z);
        let depth = |position: Vec3| (position - eye).dot(forward);
        let quads = self.entries.iter().zip(0..).filter(|(it, _)| it.system.emitter.mesh.is_none());
        self.seen.clear();
        self.seen.extend(quads.filter_map(|(entry, at)| {
            Some((depth(entry.seen_at(frustum, filter, QUAD_RADIUS)?), at))
        }));
        self.seen.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let seen = self.seen.iter().map(|&(_, at)| &self.entries[at]);

        let mut end = 0;
        particle_draws.clear();
        for &Entry { ref system, texture, .. } in seen.clone() {
            let style = system.emitter.style.under(&system.emitter.look, system.scale());
            particle_draws.push(ParticleDraw {
                style,
                texture,
                rows: end..end + system.len() as u32,
            });
            end += system.len() as u32;
        }
        for_each_part(pool, seen, particles.rewrite(end as usize), |system, rows| {
            system.write(pool, rows, |particle| particle);
            if system.emitter.style.is_sorted() {
                let depth = |row: &ParticleRow| depth(row.position.truncate());
                rows.sort_unstable_by(|a, b| depth(b).total_cmp(&depth(a)));
            }
        });
    }
}

/// Runs a job for each emitter, with its part of a list that has an item for each particle.
fn for_each_part<'a, T: Send>(
    pool: &JobPool,
    entries: impl Iterator<Item = &'a Entry>,
    mut list: &mut [T],
    job: impl Fn(&ParticleSystem, &mut [T]) + Sync,
) {
    let part =
        |Entry { system, .. }: &'a Entry| Some((system, list.split_off_mut(..system.len())?));
    let mut parts = Vec::from_iter(entries.filter_map(part));
    let work: Duration = parts.iter().map(|(system, _)| system.work()).sum();
    pool.for_each(&mut parts, work * HEAVIER, |_, (system, items)| job(system, items));
}
