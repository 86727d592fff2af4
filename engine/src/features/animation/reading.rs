//! [`Animated`]: what a hook can read of a model. None of it depends on a camera.

use super::components::{AnimatedModel, Animation};
use super::libraries::{Entry, Shelf};
use crate::base::{NutId, Transform};
use crate::world::NutRef;
use glam::{Affine3A, Vec3};
use scurry_animation::{Character, JointTransform, Library, NameKind, Pin, Playing, RootJoint};
use smol_str::SmolStr;
use std::fmt;
use std::sync::Arc;

/// A placed model with a skeleton or clips, as of the last sync point. See [`NutRef::animated`].
pub struct Animated<'w> {
    model: Poser<'w>,
    entry: Arc<Entry>,
}

/// All that a model's pose needs but its library.
#[derive(Clone, Copy)]
pub(super) struct Poser<'w> {
    nut: NutRef<'w>,
    model: &'w AnimatedModel,
    animation: &'w Animation,
}

impl<'w> NutRef<'w> {
    /// Its model: itself if it is a placed model with a skeleton or clips, or else its first child
    /// that is one.
    pub fn animated(self) -> Option<Animated<'w>> {
        let mut shelf = Shelf::new(self.world);
        let (model, _) = Poser::new(self.world.at(self.world.model_of(self.id.slot)?), &mut shelf)?;
        Some(Animated { model, entry: shelf.last? })
    }
}

impl<'w> Animated<'w> {
    /// The model's nut.
    pub fn nut(&self) -> NutRef<'w> {
        self.model.nut
    }

    /// What its base layer plays.
    pub fn playing(&self) -> Option<Playing<'w>> {
        self.playing_on("")
    }

    /// What one of its layers plays.
    pub fn playing_on(&self, layer: &str) -> Option<Playing<'w>> {
        self.model.model.playback.playing(&self.entry.library, layer)
    }

    /// Whether it is a [ragdoll](crate::Edit::set_ragdoll).
    pub fn is_ragdoll(&self) -> bool {
        !self.model.model.limbs.is_empty()
    }

    /// The value of a parameter.
    pub fn parameter(&self, name: &str) -> f32 {
        self.model.model.playback.parameter(&self.entry.library, name)
    }

    /// The names of the clips that it can play, and then of its base layer's other states.
    pub fn animations(&self) -> Vec<&str> {
        self.entry.library.names(NameKind::Clip)
    }

    /// The names of all that a socket can follow: its bones, and the nodes around them.
    pub fn bone_names(&self) -> Vec<&str> {
        self.entry.library.names(NameKind::Bone)
    }

    /// A bone's transform in the world. Each call poses the model, so for many use
    /// [`bones`](Self::bones).
    pub fn bone(&self, name: &str) -> Option<Transform> {
        let (library, in_world) = (&self.entry.library, self.model.in_world());
        let joint = library.rig().skeleton().joint(name)?;
        Some(in_world(self.model.with(library, false, |it| it.posed(|pose| pose.in_model(joint)))))
    }

    /// Each bone that a skin follows, with its transform in the world.
    pub fn bones(&self) -> Vec<(&str, Transform)> {
        let (library, in_world) = (&self.entry.library, self.model.in_world());
        let bones =
            library.rig().skeleton().joints().iter().enumerate().filter(|(_, it)| it.is_bone);
        self.model.with(library, false, |character| {
            character.posed(|pose| {
                bones.map(|(at, it)| (&*it.name, in_world(pose.in_model(at)))).collect()
            })
        })
    }
}

impl<'w> Poser<'w> {
    #[inline]
    pub fn new<'s>(nut: NutRef<'w>, shelf: &'s mut Shelf<'w>) -> Option<(Self, &'s Library)> {
        let (model, animation) = (shelf.model(nut.id.slot)?, shelf.animation(nut.id.slot));
        Some((Self { nut, model, animation }, shelf.library(model, animation)?))
    }

    /// Calls `read` with the model as a character. One that `is_drawn` is between its last two fixed
    /// steps, as its body is.
    #[inline]
    pub fn with<R>(
        &self,
        library: &Library,
        is_drawn: bool,
        read: impl FnOnce(&Character<'_>) -> R,
    ) -> R {
        let Self { nut, model, animation: animation @ Animation { root_motion, root_turning, .. } } =
            *self;
        let mut character = Character::new(library, &model.playback);
        let (root, model_from_world);
        if !root_motion.is_empty() {
            root = RootJoint::new(library.rig().skeleton(), root_motion, *root_turning);
            character.root = root.as_ref();
            if is_drawn && nut.world.walker_of(nut.id.slot, animation).is_some() {
                character.lag = (1.0 - nut.world.time.blend()) * nut.world.time.fixed_dt();
            }
        }
        if model.playback.has_ik() {
            let position = if is_drawn { nut.drawn_position() } else { nut.global_position() };
            model_from_world =
                Affine3A { translation: position.into(), ..nut.global_matrix() }.inverse();
            character.model_from_world = &model_from_world;
        }
        let pins = if model.limbs.is_empty() { Vec::new() } else { self.pins(library, is_drawn) };
        read(&Character { pins: &pins, ..character })
    }

    /// Where a ragdoll's bodies have its bones.
    fn pins(&self, library: &Library, is_drawn: bool) -> Vec<Pin> {
        let place = |nut: NutRef<'_>| match is_drawn {
            true => (nut.drawn_position(), nut.drawn_rotation()),
            false => (nut.global_position(), nut.global_rotation()),
        };
        let (origin, facing) = place(self.nut);
        let (back, scale) = (facing.inverse(), self.global_scale());
        let pin = |(bone, limb): &(SmolStr, NutId)| {
            let (position, rotation) = place(self.nut.world.nut(*limb)?);
            let joint = library.rig().skeleton().joint(bone)?;
            Some(Pin {
                joint,
                position: back * (position - origin) / scale,
                rotation: back * rotation,
            })
        };
        self.model.limbs.iter().filter_map(pin).collect()
    }

    fn global_scale(&self) -> Vec3 {
        self.nut.scale() * self.nut.world.tree.inherited_scale(self.nut.id.slot)
    }

    /// Returns a function that takes a transform from the model's space to the world's.
    pub fn in_world(&self) -> impl Fn(JointTransform) -> Transform + use<> {
        let (matrix, rotation, scale) =
            (self.nut.global_matrix(), self.nut.global_rotation(), self.global_scale());
        move |joint| Transform {
            position: matrix.transform_point3(joint.position),
            rotation: rotation * joint.rotation,
            scale: scale * joint.scale,
        }
    }
}

impl fmt::Debug for Animated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animated")
            .field("nut", &self.nut())
            .field("playing", &self.playing())
            .finish()
    }
}
