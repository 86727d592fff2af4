//! Places the nuts that follow joints: sockets, and the nodes of a model that move as a whole.
//!
//! The game can read these nuts, so their models are posed whether or not anything sees them.

use super::components::{MovedNode, PlacedSocket, Socket};
use super::libraries::{Shelf, unknown_name};
use super::reading::Poser;
use crate::base::{Error, Transform};
use crate::world::{Snapshot, World};
use scurry_animation::{Character, JointTransform, NameKind};
use std::time::Duration;

/// About what one follower takes, with its share of a pose.
const FOLLOW: Duration = Duration::from_nanos(150);

pub(super) struct Follower {
    model: u32,
    slot: u32,
    is_socket: bool,
    /// Its joint, and whether it is placed in the model's space, if it is to be placed.
    joint: Option<(usize, bool)>,
    transform: JointTransform,
    /// For a node: its new [`MovedNode::is_driven`], if that changes.
    is_driven: Option<bool>,
    error: Option<Box<Error>>,
}

impl Follower {
    fn new(model: u32, slot: u32, is_socket: bool) -> Self {
        let (joint, is_driven, error) = Default::default();
        Self {
            model,
            slot,
            is_socket,
            joint,
            transform: JointTransform::IDENTITY,
            is_driven,
            error,
        }
    }
}

impl World {
    pub(super) fn place_followers(&mut self) {
        self.animating_mut().has_new_nuts = false;
        let mut followers = std::mem::take(&mut self.animating_mut().followers);
        let nodes = self.parts_of_models(|node: &MovedNode| node.depth);
        followers.extend(nodes.map(|(model, slot, _)| Follower::new(model, slot, false)));
        followers.extend(self.sockets());
        self.place_all(followers);
    }

    /// Places the sockets that are new to their models, before a physics step finds them elsewhere.
    pub(super) fn place_new_sockets(&mut self) {
        let mut followers = std::mem::take(&mut self.animating_mut().followers);
        followers.extend(self.sockets().filter(|it| !self.is_placed_on(it.model, it.slot)));
        self.place_all(followers);
    }

    fn sockets(&self) -> impl Iterator<Item = Follower> {
        let sockets = self.parts_of_models(|_: &Socket| 1).filter(|(.., it)| !it.bone.is_empty());
        sockets.map(|(model, slot, _)| Follower::new(model, slot, true))
    }

    fn is_placed_on(&self, model: u32, socket: u32) -> bool {
        self.at(socket).get().is_some_and(|it: &PlacedSocket| it.model == self.tree.id(model))
    }

    fn place_all(&mut self, mut followers: Vec<Follower>) {
        followers.sort_unstable_by_key(|it| (it.model, it.is_socket, it.slot));

        let (world, work) = (&self.snapshot, FOLLOW * followers.len() as u32);
        world.services.jobs.for_each_run(&mut followers, work, |_, run| {
            let mut shelf = Shelf::new(world);
            for of_model in run.chunk_by_mut(|a, b| a.model == b.model) {
                if let Some((poser, library)) = Poser::new(world.at(of_model[0].model), &mut shelf)
                {
                    poser.with(library, true, |character| follow(world, character, of_model));
                }
            }
        });
        followers.drain(..).for_each(|follower| self.place(follower));
        self.animating_mut().followers = followers;
    }

    fn place(&mut self, follower: Follower) {
        let Follower { model, slot, is_socket, joint, transform, is_driven, error } = follower;
        let (nut, JointTransform { position, rotation, scale }) = (self.tree.id(slot), transform);
        if joint.is_some() {
            self.set_transform(nut, Transform { position, rotation, scale });
        }
        if is_socket && !self.is_placed_on(model, slot) {
            self.edit(nut).snap_bodies();
            // Before its first tick a model is at rest, so the socket has one more leap to make.
            let shelf = Shelf::new(self);
            let name = &shelf.animation(model).animation;
            if shelf.model(model).is_some_and(|it| it.playback.is_settled(name)) {
                self.put_component(nut, Some(PlacedSocket { model: self.tree.id(model) }));
            }
        }
        if let Some(is_driven) = is_driven {
            let node = self.snapshot.components.builtin_mut::<MovedNode>().get_mut(slot);
            node.into_iter().for_each(|node| node.is_driven = is_driven);
        }
        error.into_iter().for_each(|error| self.report_of(nut, *error));
    }
}

/// Works out the transforms of one model's followers.
///
/// A node is placed only while a clip moves it, and once more after that. So a game can turn the
/// turret of a model whose radar plays a clip.
fn follow(world: &Snapshot, character: &Character<'_>, followers: &mut [Follower]) {
    let (library, is_at_rest) = (character.library, character.is_at_rest());
    let (nodes, sockets) =
        (world.components.builtin::<MovedNode>(), world.components.builtin::<Socket>());
    for follower in &mut *followers {
        if let Some(Socket { bone }) = sockets.get(follower.slot).filter(|_| follower.is_socket) {
            follower.joint = library.rig().skeleton().joint(bone).map(|joint| (joint, true));
            let unknown =
                follower.joint.is_none().then(|| library.require(NameKind::Bone, bone).err());
            follower.error = unknown.flatten().map(|it| unknown_name(library, &it).into());
        } else if let Some(node) = nodes.get(follower.slot).filter(|it| it.is_driven || !is_at_rest)
            && let Some(joint) = library.rig().skeleton().joint(&node.joint)
        {
            let is_driven = !is_at_rest && (node.is_carried || character.drives(joint));
            follower.joint = (is_driven || node.is_driven).then_some((joint, node.is_carried));
            follower.is_driven = Some(is_driven).filter(|&now| now != node.is_driven);
        }
    }
    if followers.iter().any(|follower| follower.joint.is_some()) {
        character.posed(|pose| {
            for follower in followers {
                follower.transform = match follower.joint {
                    Some((joint, true)) => pose.in_model(joint),
                    Some((joint, false)) => pose.local(joint),
                    None => continue,
                };
            }
        });
    }
}
