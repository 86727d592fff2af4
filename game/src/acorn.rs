//! A projectile, finding the nuts around a point, and a burst of particles.

use crate::burr::{Blast, Burr};
use scurry::prelude::*;
use scurry_audio::{Sound, Sounds};

/// An acorn bursts when it comes this near to a burr's feet, in metres.
const FUSE_DISTANCE: f32 = 1.4;

/// The seconds after which an acorn that has hit nothing bursts in the air.
const LIFETIME: f32 = 3.0;

/// A thrown body that bursts on the first thing in its way, and blows the burrs around it away.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Acorn {
    /// The reach of the blast, in metres.
    radius: f32,
    /// The particles and the flash of the blast.
    effect: Option<Handle<Scene>>,
    sound: Sound,
    age: f32,
    has_hit: bool,
}

impl Nut for Acorn {
    type Base = PhysicsNut;

    fn fixed_update(&mut self, cx: &mut Context) {
        self.age += cx.dt();
        let is_at_burr = cx.near::<Burr>(cx.global_position(), FUSE_DISTANCE).any(Burr::is_on_foot);
        if self.has_hit || is_at_burr || self.age > LIFETIME {
            self.burst(cx);
        }
    }

    fn collision_start(&mut self, _: &mut Context, hit: &Collision) {
        self.has_hit |= !hit.trigger;
    }
}

impl Acorn {
    fn burst(&self, cx: &mut Context) {
        let centre = cx.global_position();
        for burr in cx.near::<Burr>(centre, self.radius) {
            cx.send(burr, Blast { centre });
        }
        if let Some(effect) = &self.effect {
            cx.spawn_scene(NutId::ROOT, effect).set_position(centre);
        }
        cx.play_sound(self.sound.at(centre));
        cx.destroy();
    }
}
