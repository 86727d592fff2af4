//! Decides which of a model's nodes become nuts, under which parents and names.
//!
//! Bones become none: what hangs on them goes right below the model's root, and follows its bone.
//! The *full* layout has a nut for every node, for a scene whose overrides name a bone.

use rustc_hash::{FxHashMap, FxHashSet};
use scurry_animation::JointTransform;

use crate::{Model, ModelNode};

/// One nut of a layout.
#[derive(Clone)]
pub(super) struct Placement {
    pub node: usize,
    pub name: String,
    /// The nuts above it, up to the model's root and with it.
    pub depth: usize,
    pub transform: JointTransform,
    pub is_hidden: bool,
    /// Whether the nodes between it and the root have no nuts.
    pub is_carried: bool,
}

/// Names that differ among siblings.
#[derive(Default)]
pub(super) struct Names {
    taken: FxHashSet<(Option<usize>, String)>,
    /// The last suffix tried for each name, so that a million equal names take linear time.
    numbers: FxHashMap<(Option<usize>, String), usize>,
}

impl Names {
    /// The name, with a number after it if a sibling has it.
    pub fn distinct(&mut self, parent: Option<usize>, plain: String) -> String {
        let mut name = plain.clone();
        while !self.taken.insert((parent, name.clone())) {
            let number = self.numbers.entry((parent, plain.clone())).or_insert(1);
            *number += 1;
            name = format!("{plain} {number}");
        }
        name
    }

    /// As [`distinct`](Self::distinct), with no slash, so that a path can find the nut.
    pub fn of_nut(&mut self, parent: Option<usize>, name: &str) -> String {
        self.distinct(
            parent,
            name.replace(|letter: char| letter == '/' || letter.is_control(), "_"),
        )
    }
}

/// A nut for each node, depth first.
pub(super) fn full(nodes: &[ModelNode], names: &mut Names) -> Vec<Placement> {
    let mut nuts: Vec<Placement> = Vec::with_capacity(nodes.len());
    for (at, &ModelNode { ref name, parent, position, rotation, scale, hidden, .. }) in
        nodes.iter().enumerate()
    {
        nuts.push(Placement {
            node: at,
            name: names.of_nut(parent, name),
            depth: parent.map_or(1, |parent| nuts[parent].depth + 1),
            transform: JointTransform { position, rotation, scale },
            is_hidden: hidden,
            is_carried: false,
        });
    }
    nuts
}

/// The layout without bones, and the paths in the `full` layout at and below which the two differ.
/// `None` for a model that has no bones.
pub(super) fn without_bones(
    model: &Model,
    full: &[Placement],
    names: &mut Names,
) -> Option<(Vec<Placement>, FxHashSet<String>)> {
    let nodes = model.nodes();
    let roles = Role::of_all(model)?;
    let mut nuts: Vec<Placement> = full.to_vec();
    // Each node in the model's space, with the visibility that it inherits.
    let mut in_model: Vec<(JointTransform, bool)> = Vec::with_capacity(nodes.len());
    let (mut top_of, mut has_moved, mut paths) = (Vec::new(), Vec::new(), FxHashSet::default());
    for (at, node) in nodes.iter().enumerate() {
        let (above, is_hidden) =
            node.parent.map_or((JointTransform::IDENTITY, false), |it| in_model[it]);
        in_model.push((above.carry(&full[at].transform), is_hidden || node.hidden));
        let is_lifted = roles[at] == Role::Carried && node.parent.is_some();
        if is_lifted {
            nuts[at].name = names.of_nut(None, &node.name);
            (nuts[at].transform, nuts[at].is_hidden) = in_model[at];
        }
        let parent = node.parent.filter(|_| !is_lifted);
        nuts[at].is_carried = roles[at] == Role::Carried;
        nuts[at].depth = parent.map_or(1, |parent| nuts[parent].depth + 1);
        top_of.push(parent.map_or(at, |parent| top_of[parent]));

        let follows = node.parent.is_some_and(|parent| has_moved[parent]);
        has_moved.push(follows || is_lifted || roles[at] == Role::Dropped);
        if has_moved[at] && !follows && full[at].depth <= MAX_PATH_STEPS {
            let lineage = std::iter::successors(Some(at), |&below| nodes[below].parent);
            let mut steps = Vec::from_iter(lineage.map(|it| full[it].name.as_str()));
            steps.reverse();
            paths.insert(steps.join("/"));
        }
    }
    nuts.retain(|nut| roles[nut.node] != Role::Dropped);
    nuts.sort_by_key(|nut| top_of[nut.node]);
    Some((nuts, paths))
}

/// No override leads to a skeleton that starts deeper than this.
const MAX_PATH_STEPS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Kept,
    /// It has a mesh, a light or a camera, and is a bone or hangs on one.
    Carried,
    /// It is a bone or hangs on one, or has nothing but bones below it.
    Dropped,
}

impl Role {
    fn of_all(model: &Model) -> Option<Vec<Self>> {
        let nodes = model.nodes();
        let mut is_bone = vec![false; nodes.len()];
        let joints = model.rig()?.skeleton().joints();
        joints.iter().find(|joint| joint.is_bone)?;
        joints.iter().for_each(|joint| is_bone[joint.node as usize] = joint.is_bone);
        let has_content =
            |node: &ModelNode| node.mesh.is_some() || node.light.is_some() || node.camera.is_some();

        let mut roles = Vec::with_capacity(nodes.len());
        for (at, node) in nodes.iter().enumerate() {
            let hangs = node.parent.is_some_and(|it| is_bone[it] || roles[it] == Self::Dropped);
            roles.push(match is_bone[at] || hangs {
                true if has_content(node) => Self::Carried,
                true => Self::Dropped,
                false => Self::Kept,
            });
        }
        // For each node: whether it has any child, and whether one of them stays.
        let mut children = vec![(false, false); nodes.len()];
        for (at, node) in nodes.iter().enumerate().rev() {
            if children[at] == (true, false) && !has_content(node) {
                roles[at] = Self::Dropped;
            }
            if let Some(parent) = node.parent {
                children[parent] = (true, children[parent].1 || roles[at] == Self::Kept);
            }
        }
        Some(roles)
    }
}
