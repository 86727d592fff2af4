//! [`ParticlesNut`], and its description for the render frontend, which owns the particles.

use super::batches::Batches;
use super::emission::EmitterClock;
use super::styles::Styles;
use crate::world::{NutRef, Snapshot, component};
use glam::{Affine3A, Vec2, Vec3};
use scurry_assets::{Handle, Material, Mesh, Texture};
use scurry_render::{
    Curve, Emission, Emitter, EmitterShape, Frontend, Look, ParticleBlend, ParticleStyle,
};
use std::f64::consts::PI;

const ANY: f64 = f64::INFINITY;

/// The most particles of one emitter. They take 68 bytes each.
const MAX_PARTICLES: u32 = 4_000_000;

component! {
    /// A [`WorldNut`](crate::WorldNut) that emits particles. They are no nuts, and the game cannot
    /// read them. A variation is the share by which a particle's value may fall short.
    ParticlesNut {
        /// Whether it emits. Turning it on starts a cycle, and a one-shot turns it off again.
        emitting: bool = true;
        /// The particles in each second.
        rate: f32 = 0.0, in 0.0..=ANY;
        /// The particles at the start of each cycle.
        burst: u32 = 0;
        /// The seconds in a cycle.
        duration: f32 = 1.0, in 1e-3..=ANY;
        /// Whether it stops after one cycle.
        one_shot: bool = false;
        /// Whether the nut is destroyed once it has stopped and its last particle is gone.
        destroy_when_finished: bool = false;
        /// It starts as if it had emitted at its rate for this many seconds.
        warm_up: f32 = 0.0, in 0.0..=ANY;
        /// No particle is born while this many are alive.
        max_particles: u32 = 100_000, in 0.0..=MAX_PARTICLES.into();
        /// The seconds for which a particle lives.
        lifetime: f32 = 1.0, in 1e-3..=3600.0;
        /// The variation of the lifetime.
        lifetime_variation: f32 = 0.0, in 0.0..=1.0;
        /// Where particles are born: at a point, or in a sphere, a box, a disc or a ring.
        shape: EmitterShape = EmitterShape::Point;
        /// The shape's extent along each of the nut's axes, in metres.
        shape_size: Vec3 = Vec3::ONE;
        /// The way that particles leave, in the nut's own space.
        direction: Vec3 = Vec3::Y;
        /// The most radians by which they stray from it. At 3.14 they go every way.
        spread: f32 = 0.3, in 0.0..=PI;
        /// Their speed at birth, in metres a second.
        speed: f32 = 2.0;
        /// The variation of the speed.
        speed_variation: f32 = 0.0, in 0.0..=1.0;
        /// An acceleration in the world, in metres a second squared.
        gravity: Vec3 = Vec3::ZERO;
        /// How fast they slow down: in 1 / drag seconds, they lose 63% of their speed.
        drag: f32 = 0.0, in 0.0..=ANY;
        /// Whether particles move with the nut after their birth.
        local_space: bool = false;
        /// A particle's side in metres, from birth to death.
        size: Curve<f32> = [0.2].into() => List;
        /// The variation of the size.
        size_variation: f32 = 0.0, in 0.0..=1.0;
        /// A particle's colour, from birth to death.
        color: Curve<Vec3> = [Vec3::ONE].into() => List;
        /// A particle's opacity, from birth to death.
        alpha: Curve<f32> = [1.0].into() => List;
        /// The radians a second by which a particle turns, from birth to death.
        spin: Curve<f32> = [0.0].into() => List;
        /// Whether particles start at random angles, and spin either way.
        random_angle: bool = false;
        /// How quads are drawn: "lit" as smoke, "unlit", or "additive" as fire.
        blend: ParticleBlend = ParticleBlend::Unlit;
        /// Multiplies a quad's light. Above 1 it blooms.
        brightness: f32 = 1.0, in 0.0..=ANY;
        /// A quad's image. With none, it is a soft dot.
        texture: Option<Handle<Texture>> = None;
        /// The columns and rows of frames in the texture, which play once in a particle's life.
        sprite_sheet: Vec2 = Vec2::ONE;
        /// A quad is lengthened along its path by the way that it goes in this many seconds.
        stretch: f32 = 0.0, in 0.0..=ANY;
        /// A quad fades over this many metres as it nears a surface behind it.
        softness: f32 = 0.2, in 0.0..=ANY;
        /// Each particle is this mesh, in place of a quad.
        mesh: Option<Handle<Mesh>> = None;
        /// That mesh's surface. With none, it is the model's own.
        material: Option<Handle<Material>> = None;
    }
}

/// Describes every emitter to the frontend.
pub(super) fn gather(
    world: &Snapshot,
    styles: &Styles,
    batches: &mut Batches,
    frontend: &mut Frontend,
) {
    for (nut, particles) in world.all_with::<ParticlesNut>() {
        let style = styles.of(nut.id.slot);
        let emission = match nut.get::<EmitterClock>() {
            Some(clock) => clock.emission,
            None if world.is_host() => particles.preview(world.time.elapsed()),
            None => continue,
        };
        let material = style.material.as_ref().or(particles.material.as_ref());
        let emitter = Emitter {
            mesh: particles.mesh.as_ref().map(|mesh| batches.of(frontend, mesh, material)),
            // A hidden emitter's particles go on, to be in their places when it is shown again.
            look: Look {
                opacity: if style.is_hidden { 0.0 } else { style.look.opacity },
                ..style.look
            },
            ..particles.describe(nut, emission)
        };
        frontend.set_emitter(nut.id.into(), &emitter, particles.texture.as_ref());
    }
}

impl ParticlesNut {
    /// What it would have emitted by now, cycle after cycle. An editor's world runs no clocks.
    fn preview(&self, age: f64) -> Emission {
        let period =
            f64::from(if self.one_shot { self.duration.max(self.lifetime) } else { self.duration });
        let burst = ((age / period) as u64).saturating_add(1).saturating_mul(self.burst.into());
        Emission { age, streamed: age * f64::from(self.rate), burst }
    }

    fn describe(&self, nut: NutRef<'_>, emission: Emission) -> Emitter {
        let mut style =
            ParticleStyle::new(&self.color, &self.alpha, &self.size, &self.spin, self.blend);
        style.sheet = self.sprite_sheet.floor().max(Vec2::ONE);
        (style.stretch, style.softness, style.brightness) =
            (self.stretch, self.softness, self.brightness);
        (style.lifetime, style.lifetime_variation) =
            (self.lifetime.max(0.0), self.lifetime_variation);
        (style.size_variation, style.angle_variation) =
            (self.size_variation, self.random_angle.into());
        Emitter {
            world_from_local: Affine3A {
                translation: nut.drawn_position().into(),
                ..nut.global_matrix()
            },
            is_local: self.local_space,
            emission,
            rate: if self.emitting { self.rate } else { 0.0 },
            warm_up: self.warm_up,
            max_particles: self.max_particles.min(MAX_PARTICLES),
            shape: self.shape,
            shape_size: self.shape_size,
            direction: self.direction,
            spread: self.spread,
            speed: self.speed,
            speed_variation: self.speed_variation,
            gravity: self.gravity,
            drag: self.drag.max(0.0),
            style,
            mesh: None,
            look: Look::PLAIN,
        }
    }
}
