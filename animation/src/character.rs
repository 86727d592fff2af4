//! Poses one character, in buffers that belong to the calling thread.

use std::cell::RefCell;
use std::ops::Range;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use crate::blend::Blender;
use crate::clip::Clip;
use crate::envelope::{Envelope, Reach};
use crate::library::Library;
use crate::motion::LayerStyle;
use crate::playback::Playback;
use crate::pose::{JointTransform, Pose};
use crate::rig::{DeformedMesh, Skin};
use crate::root_motion::RootJoint;
use crate::skeleton::Skeleton;

/// All that decides a pose.
#[derive(Clone, Copy)]
pub struct Character<'a> {
    /// What it can play.
    pub library: &'a Library,
    /// What it plays.
    pub playback: &'a Playback,
    /// The joint whose travel is left out.
    pub root: Option<&'a RootJoint>,
    /// The pose is the one of this many seconds before the playback's last tick.
    pub lag: f32,
    /// Takes IK targets to the model's space.
    pub model_from_world: &'a Affine3A,
    /// The joints that something else places, such as a ragdoll's bodies. Parents come first.
    pub pins: &'a [Pin],
}

/// A joint's place in the model's space, whatever the clips say.
#[derive(Clone, Copy)]
pub struct Pin {
    /// The joint's index.
    pub joint: usize,
    /// Its position.
    pub position: Vec3,
    /// Its rotation.
    pub rotation: Quat,
}

/// A character's pose.
pub struct Posed<'a> {
    skeleton: &'a Skeleton,
    pose: &'a Pose,
    /// Each joint in the model's space. Filled on first use.
    matrices: &'a mut Vec<Affine3A>,
    has_matrices: bool,
}

#[derive(Default)]
struct Buffers {
    pose: Pose,
    blender: Blender,
    matrices: Vec<Affine3A>,
    envelope: Envelope,
}

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

impl<'a> Character<'a> {
    /// A character at the origin, with no root motion.
    #[inline]
    pub fn new(library: &'a Library, playback: &'a Playback) -> Self {
        Self {
            library,
            playback,
            root: None,
            lag: 0.0,
            model_from_world: &Affine3A::IDENTITY,
            pins: &[],
        }
    }

    /// Calls `read` with its pose. `read` must not pose another character.
    pub fn posed<R>(&self, read: impl FnOnce(&mut Posed<'_>) -> R) -> R {
        BUFFERS.with_borrow_mut(|Buffers { pose, blender, matrices, .. }| {
            self.evaluate(pose, blender);
            let skeleton = self.library.skeleton();
            read(&mut Posed { skeleton, pose, matrices, has_matrices: false })
        })
    }

    fn evaluate(&self, pose: &mut Pose, blender: &mut Blender) {
        let &Self { library, playback, lag, .. } = self;
        let skeleton = library.skeleton();
        pose.copy_from(&skeleton.rest);
        for (at, layer) in playback.layers.iter().enumerate() {
            let style = layer.style(library);
            let additive = style.filter(|style| style.is_additive());
            let is_plain =
                at == 0 && additive.is_none() && !style.is_some_and(LayerStyle::is_masked);
            let mut has_begun = false;
            playback.each_clip(layer, library, lag, |clip, time, weight| {
                if is_plain && weight == 1.0 && !has_begun {
                    return clip.sample(time, pose);
                } else if !std::mem::replace(&mut has_begun, true) {
                    blender.begin(skeleton, style);
                }
                match additive {
                    Some(style) => blender.add(
                        skeleton,
                        (clip, time, weight),
                        self.reference(style, clip),
                        pose,
                    ),
                    None => blender.blend(skeleton, clip, time, weight),
                }
            });
            if has_begun && additive.is_none() {
                blender.end(pose);
            }
        }
        self.root.into_iter().for_each(|root| root.pin(pose));
        for (bone, ik) in &playback.ik {
            skeleton
                .joint(bone)
                .and_then(|joint| ik.solve(skeleton, joint, self.model_from_world, pose));
        }
        for &Pin { joint, position, rotation } in self.pins {
            let above = skeleton.in_model(pose, skeleton.parent(joint));
            let local = JointTransform {
                position: above.rotation.inverse() * (position - above.position) / above.scale,
                rotation: (above.rotation.inverse() * rotation).normalize(),
                ..pose.joint(joint)
            };
            if local.is_valid() {
                pose.set_joint(joint, &local);
            }
        }
        for (name, weight) in &playback.morphs {
            skeleton
                .morphs_named(name)
                .iter()
                .for_each(|&at| pose.set_weight(at as usize, *weight));
        }
    }

    /// The clip from whose first pose an additive clip counts. A single pose counts from the rest.
    fn reference(&self, style: &LayerStyle, clip: &'a Clip) -> Option<&'a Clip> {
        self.library.clip(&style.relative_to).or(Some(clip).filter(|clip| clip.duration > 0.0))
    }

    /// Whether it gives every joint its rest pose.
    pub fn is_at_rest(&self) -> bool {
        self.pins.is_empty() && self.playback.is_at_rest()
    }

    /// Whether anything that it plays moves a joint from its place at rest in its parent.
    pub fn drives(&self, joint: usize) -> bool {
        let mut is_driven = self.playback.has_ik() || !self.pins.is_empty();
        for layer in &self.playback.layers {
            self.playback
                .each_clip(layer, self.library, 0.0, |clip, _, _| is_driven |= clip.drives(joint));
        }
        is_driven
    }

    /// Returns a function that gives a mesh's bounding radius, in the space of its node. The radius
    /// holds at any time of the clips that are playing, so no pose is needed.
    pub fn bounds(&self) -> impl Fn(&DeformedMesh) -> f32 + use<'a> {
        let Reach { mut distance, weight } = self.reach();
        distance += self.root.map_or(0.0, RootJoint::distance);
        distance += self.pins.iter().map(|pin| pin.position.length()).fold(0.0, f32::max);
        let weight = self.playback.morphs.iter().map(|it| it.1.abs()).fold(weight, f32::max);
        let skins = self.library.rig().skins();
        move |mesh| {
            let skinned =
                mesh.skin.map_or(0.0, |skin| match &skins[skin as usize].mesh_from_model {
                    None => distance,
                    Some(matrix) => distance * largest_scale(matrix) + matrix.translation.length(),
                });
            skinned.max(mesh.radius) * weight
        }
    }

    fn reach(&self) -> Reach {
        let &Self { library, playback, .. } = self;
        let (mut alone, mut clips) = (library.rig().reach_at_rest, 0);
        for layer in &playback.layers {
            let count =
                if layer.style(library).is_some_and(LayerStyle::is_additive) { 2 } else { 1 };
            playback.each_clip(layer, library, 0.0, |clip, _, _| {
                (alone, clips) = (clip.extents.alone, clips + count);
            });
        }
        if clips <= 1 {
            return alone;
        }
        BUFFERS.with_borrow_mut(|Buffers { envelope, .. }| {
            envelope.reset(library.skeleton());
            for layer in &playback.layers {
                let additive = layer.style(library).filter(|style| style.is_additive());
                playback.each_clip(layer, library, 0.0, |clip, _, weight| {
                    let Some(style) = additive else { return envelope.blend(&clip.extents) };
                    let both = self.reference(style, clip).into_iter().chain([clip]);
                    both.for_each(|clip| envelope.add(&clip.extents, weight));
                    if !clip.driven_weights.is_empty() {
                        envelope.add_weights(2.0 * weight * library.rig().reach_at_rest.weight);
                    }
                });
            }
            envelope.reach(library.skeleton())
        })
    }
}

/// An upper bound on how much a matrix lengthens a vector, exact if it has no shear.
fn largest_scale(matrix: &Affine3A) -> f32 {
    let squares = (matrix.matrix3.transpose() * matrix.matrix3).abs();
    (squares.x_axis + squares.y_axis + squares.z_axis).max_element().sqrt()
}

impl Posed<'_> {
    /// A joint's transform in its parent's space.
    pub fn local(&self, joint: usize) -> JointTransform {
        self.pose.joint(joint)
    }

    /// A joint's transform in the model's space. It costs as much as the joint is deep.
    pub fn in_model(&self, joint: usize) -> JointTransform {
        self.skeleton.in_model(self.pose, Some(joint))
    }

    /// Every joint's transform in the model's space.
    #[inline]
    pub fn matrices(&mut self) -> &[Affine3A] {
        if !std::mem::replace(&mut self.has_matrices, true) {
            self.skeleton.all_in_model(self.pose, self.matrices);
        }
        &self.matrices[..self.skeleton.joints().len()]
    }

    /// For each joint of a skin: the transform from a bound vertex to its place in the mesh's space.
    #[inline]
    pub fn skin<'s>(&'s mut self, skin: &'s Skin) -> impl Iterator<Item = Affine3A> + 's {
        let matrices = self.matrices();
        skin.joints.iter().map(move |(joint, joint_from_mesh)| {
            let in_model = matrices[*joint as usize] * *joint_from_mesh;
            skin.mesh_from_model.as_ref().map_or(in_model, |matrix| *matrix * in_model)
        })
    }

    /// Writes the [`skin`](Self::skin) matrices as three rows each.
    pub fn write_skin(&mut self, skin: &Skin, rows: &mut [Vec4]) {
        for (matrix, rows) in self.skin(skin).zip(rows.as_chunks_mut().0) {
            let Mat4 { x_axis, y_axis, z_axis, .. } = Mat4::from(matrix).transpose();
            *rows = [x_axis, y_axis, z_axis];
        }
    }

    /// The weights of a mesh's [morph targets](DeformedMesh::morphs).
    pub fn weights(&self, morphs: &Range<u32>) -> &[f32] {
        &self.pose.weights()[morphs.start as usize..morphs.end as usize]
    }
}
