//! What a game asks of a character, and what it can ask about one.

use super::{CharacterNut, PhysicsNut};
use crate::base::{Error, ErrorKind, NutId};
use crate::world::{Context, Edit, ToNut, World};
use glam::Vec3;
use scurry_physics::Action;

impl CharacterNut {
    /// Whether the character stood on something at the end of the last fixed step.
    pub fn is_grounded(&self) -> bool {
        self.ground_normal != Vec3::ZERO
    }

    /// Whether a wall stopped the character's walk in the last fixed step.
    pub fn is_on_wall(&self) -> bool {
        self.wall != NutId::NONE
    }

    /// Whether a ceiling stopped the character's rise in the last fixed step.
    pub fn is_on_ceiling(&self) -> bool {
        self.ceiling != NutId::NONE
    }

    /// Sets the horizontal part of its velocity, and leaves the rest to gravity.
    pub fn walk(&mut self, velocity: Vec3) {
        self.velocity = velocity.with_y(self.velocity.y);
    }

    /// Jumps at this upward speed if the character is grounded, and returns whether it was.
    pub fn jump(&mut self, speed: f32) -> bool {
        if self.is_grounded() {
            self.velocity.y = speed;
        }
        self.is_grounded()
    }
}

/// This nut's [`CharacterNut`]. Moving a nut that has none is an error.
impl Context<'_> {
    /// See [`CharacterNut::walk`].
    pub fn walk(&mut self, velocity: Vec3) {
        self.with_character(|me| me.walk(velocity));
    }

    /// See [`CharacterNut::jump`].
    pub fn jump(&mut self, speed: f32) -> bool {
        self.with_character(|me| me.jump(speed))
    }

    /// See [`CharacterNut::is_grounded`].
    pub fn is_grounded(&self) -> bool {
        self.get().is_some_and(CharacterNut::is_grounded)
    }

    fn with_character<R: Default>(&mut self, change: impl FnOnce(&mut CharacterNut) -> R) -> R {
        self.get_mut().map(change).unwrap_or_else(|| {
            self.report(Error::new(ErrorKind::NoComponent, &[&"CharacterNut"]));
            R::default()
        })
    }
}

impl<N: ToNut> Edit<'_, N> {
    /// Sets [`CharacterNut::simulated`], and has the character's body follow at once.
    pub(crate) fn set_simulated(self, simulated: bool) -> Self {
        self.with_world(move |world, nut| {
            let own = world.at(nut.slot);
            let Some(former) = own.get::<CharacterNut>() else { return };
            let (velocity, knockback) = Default::default();
            let character = CharacterNut { simulated, velocity, knockback, ..former.clone() };
            let body: PhysicsNut = character.body(own.get());
            world.edit(nut).insert(character).insert(body);
        })
    }
}

impl World {
    /// Gives a character the velocity that an action would give a body of its mass.
    pub(super) fn knock(&mut self, nut: NutId, action: &Action) {
        self.simulation_mut().apply_commands();
        let Some(body) = self.simulation().body_state(nut) else { return };
        self.change_component(nut, |me: &mut CharacterNut| match *action {
            Action::SetLinearVelocity(velocity) => {
                (me.velocity, me.knockback) = (velocity, Vec3::ZERO)
            }
            Action::Impulse(impulse)
            | Action::ImpulseAt { impulse, .. }
            | Action::Push { linear: impulse, .. } => {
                me.velocity.y += impulse.y / body.mass;
                me.knockback += impulse.with_y(0.0) / body.mass;
            }
            _ => {}
        });
    }
}
