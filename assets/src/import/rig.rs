//! Makes a model's rig from its skins and its clips, whatever its format.
//!
//! The skeleton is the bones, the nodes that clips move, all that lies above either, and all that
//! hangs on a bone. So a level with one door that opens has a skeleton of a few joints.

use std::collections::BTreeMap;

use glam::{Affine3A, DAffine3, Vec3, Vec4};
use rustc_hash::{FxHashMap, FxHashSet};
use scurry_animation::{
    Channel, ClipSource, DeformedMesh, Interpolation, Joint, JointTransform, Keys, MAX_CLIPS,
    MAX_JOINTS, MAX_KEYS, MAX_MORPHS, Morph, Property, RigSource, Skin,
};

use super::layout::Names;
use super::parsed::{
    ImportedModel, Node, NodeTransform, inherited_hidden, mirrored, model_transforms,
};
use crate::limits::{MAX_NODES, check_limit};
use crate::{Mesh, Source};

/// A file's skins and clips, in the engine's space. They name nodes by [`Node::id`].
#[derive(Default)]
pub(super) struct Animations {
    /// Each joint, with the transform from the bound mesh's space to its own.
    pub skins: Vec<Vec<(usize, DAffine3)>>,
    clips: Vec<ImportedClip>,
    keys: usize,
}

struct ImportedClip {
    name: String,
    start: f32,
    duration: f32,
    channels: Vec<(Target, Keys)>,
}

/// What a channel moves.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub id: usize,
    pub property: Property,
    /// For a weight: which of the node's morph targets.
    pub morph: usize,
}

impl Animations {
    /// Starts a clip, for [`add_channel`](Self::add_channel) to fill.
    pub fn add_clip(&mut self, name: &str, start: f32, duration: f32) -> Result<(), String> {
        check_limit(self.clips.len() + 1, MAX_CLIPS, "clips")?;
        if !start.is_finite() || !(0.0..f32::INFINITY).contains(&duration) {
            return Err("its length is infinite or not a number".to_owned());
        }
        self.clips.push(ImportedClip {
            name: name.trim().into(),
            start,
            duration,
            channels: Vec::new(),
        });
        Ok(())
    }

    /// Counts keys that are about to be read, and refuses too many.
    pub fn reserve_keys(&mut self, count: usize) -> Result<(), String> {
        self.keys = self.keys.saturating_add(count);
        check_limit(self.keys, MAX_KEYS, "keys")
    }

    /// Adds a channel to the last clip. Its keys are [reserved](Self::reserve_keys), and right-handed.
    pub fn add_channel(
        &mut self,
        target: Target,
        interpolation: Interpolation,
        times: &[f32],
        values: impl Iterator<Item = Vec4>,
    ) -> Result<(), String> {
        let mirror = match target.property {
            Property::Position => Vec4::new(-1.0, 1.0, 1.0, 0.0),
            Property::Rotation => Vec4::new(1.0, -1.0, -1.0, 1.0),
            Property::Scale => Vec4::new(1.0, 1.0, 1.0, 0.0),
            Property::Weight => Vec4::X,
        };
        let values = Vec::from_iter(values.map(|value| value * mirror));
        let limit = times.len() + MAX_KEYS.saturating_sub(self.keys);
        let keys = Keys::new(target.property, interpolation, times, &values, limit)?;
        self.reserve_keys(keys.len().saturating_sub(times.len()))?;
        self.clips
            .last_mut()
            .into_iter()
            .zip([keys])
            .for_each(|(it, keys)| it.channels.push((target, keys)));
        Ok(())
    }

    /// Reads one clip with `read`. If that fails, the clip is left out with a warning.
    pub fn try_clip(
        &mut self,
        source: &mut Source<'_>,
        number: usize,
        read: impl FnOnce(&mut Self) -> Result<(), String>,
    ) {
        let count = self.clips.len();
        if let Err(cause) = read(self) {
            self.clips.truncate(count);
            source.warn(source.hint(format!("its animation {number} is left out: {cause}")));
        }
    }

    /// Gives a model its rig. A model whose rig cannot be made stays rigid, with a warning.
    pub fn finish(self, source: &mut Source<'_>, import: &mut ImportedModel) {
        for node in &mut import.nodes {
            let mesh = node.mesh.and_then(|at| import.meshes[at].as_ref());
            node.deformer.take_if(|_| mesh.is_none_or(|it| it.mesh.deformation().is_empty()));
        }
        if self.clips.is_empty() && import.nodes.iter().all(|node| node.deformer.is_none()) {
            return;
        }
        match self.build(import) {
            Ok(rig) => import.rig = Some(rig),
            Err(cause) => source.warn(source.hint(format!("it cannot be animated: {cause}"))),
        }
    }

    fn build(self, import: &mut ImportedModel) -> Result<RigSource, String> {
        let ids = import.nodes.iter().enumerate().filter_map(|(at, node)| Some((node.id?, at)));
        let places: FxHashMap<usize, usize> = ids.collect();
        let used: FxHashSet<usize> =
            import.nodes.iter().filter_map(|it| it.deformer.as_ref()?.skin).collect();
        let mut is_bone = vec![false; import.nodes.len()];
        for (id, _) in used.iter().flat_map(|&skin| &self.skins[skin]) {
            let place = places.get(id).ok_or("a skin has a joint that is not in the scene")?;
            is_bone[*place] = true;
        }
        let mut is_moved = is_bone.clone();
        let targets = self.clips.iter().flat_map(|clip| &clip.channels).map(|(target, _)| target);
        let moved = targets
            .filter(|it| it.property != Property::Weight)
            .filter_map(|it| places.get(&it.id));
        moved.for_each(|&at| is_moved[at] = true);

        let mut rig = RigSource::default();
        let joint_of = add_joints(&import.nodes, &is_bone, &is_moved, &mut rig)?;
        free_skins(&mut import.nodes, &is_moved)?;
        let joint_of = |id: usize| joint_of[*places.get(&id)?];
        let morphs_of = self.add_meshes(import, &joint_of, &mut rig)?;

        let mut names = Names::default();
        for (index, ImportedClip { name, start, duration, channels }) in
            self.clips.into_iter().enumerate()
        {
            let channel = |(Target { id, property, morph }, keys)| {
                let target = match property {
                    Property::Weight => {
                        rig.meshes[*morphs_of.get(&id)?].morphs.clone().nth(morph)?
                    }
                    _ => joint_of(id)?,
                };
                Some(Channel { target, property, keys })
            };
            let name = if name.is_empty() { index.to_string() } else { name };
            let channels = channels.into_iter().filter_map(channel).collect();
            rig.clips.push(ClipSource {
                name: names.distinct(None, name).into(),
                start,
                duration,
                channels,
            });
        }
        Ok(rig)
    }

    /// Adds each deformed mesh, with its skin and its morph targets. Returns their indices by id.
    fn add_meshes(
        &self,
        import: &ImportedModel,
        joint_of: &dyn Fn(usize) -> Option<u32>,
        rig: &mut RigSource,
    ) -> Result<FxHashMap<usize, usize>, String> {
        let (transforms, mut names) = (model_transforms(&import.nodes), Names::default());
        let (mut by_id, mut skins, mut extents) =
            (FxHashMap::default(), FxHashMap::default(), BTreeMap::new());
        let mut skin_joints = 0;
        for (at, node) in import.nodes.iter().enumerate() {
            let (Some(deformer), Some(number)) = (&node.deformer, node.mesh) else { continue };
            let Some(imported) = &import.meshes[number] else { continue };
            let extent: &Extent =
                extents.entry(number).or_insert_with(|| Extent::of(&imported.mesh));
            let mut skin = None;
            if let Some(given) = deformer.skin {
                let bound = &self.skins[given];
                skin_joints += bound.len();
                check_limit(skin_joints, MAX_NODES, "joints in the skins of its meshes")?;
                let joint = |&(id, bind): &(usize, DAffine3)| Some((joint_of(id)?, single(bind)));
                let joints: Vec<_> = bound.iter().filter_map(joint).collect();
                let inverse = Some(single(transforms[at].inverse()));
                let mesh_from_model =
                    inverse.filter(|it| !it.abs_diff_eq(Affine3A::IDENTITY, 1e-6));
                if !joints.iter().map(|it| &it.1).chain(&inverse).all(Affine3A::is_finite) {
                    return Err("a skin's matrices are infinite or not a number".to_owned());
                }
                extent.widen(&joints, &mut rig.joints);
                let key = (given, mesh_from_model.map(|it| it.to_cols_array().map(f32::to_bits)));
                skin = Some(*skins.entry(key).or_insert_with(|| {
                    rig.skins.push(Skin { joints, mesh_from_model });
                    rig.skins.len() as u32 - 1
                }));
            }
            let name = names.distinct(None, node.name_at(at));
            let first = rig.morphs.len() as u32;
            let morph = |(target, rest): &(String, f32)| Morph {
                name: target.into(),
                mesh: (&name).into(),
                rest: *rest,
            };
            rig.morphs.extend(deformer.morphs.iter().map(morph));
            check_limit(rig.morphs.len(), MAX_MORPHS, "morph targets")?;
            by_id.insert(deformer.id, rig.meshes.len());
            let morphs = first..rig.morphs.len() as u32;
            rig.meshes.push(DeformedMesh {
                name: name.into(),
                node: at as u32,
                skin,
                morphs,
                radius: extent.radius,
            });
        }
        Ok(by_id)
    }
}

/// Adds the skeleton's joints, and returns each node's index among them.
fn add_joints(
    nodes: &[Node],
    is_bone: &[bool],
    is_moved: &[bool],
    rig: &mut RigSource,
) -> Result<Vec<Option<u32>>, String> {
    let mut is_joint = is_bone.to_vec();
    for (at, node) in nodes.iter().enumerate() {
        is_joint[at] |= node.parent.is_some_and(|parent| is_joint[parent]);
    }
    for (at, node) in nodes.iter().enumerate().rev() {
        is_joint[at] |= is_moved[at];
        node.parent.into_iter().for_each(|parent| is_joint[parent] |= is_joint[at]);
    }
    let mut joint_of = vec![None; nodes.len()];
    for (at, node) in nodes.iter().enumerate().filter(|(at, _)| is_joint[*at]) {
        check_limit(rig.joints.len() + 1, MAX_JOINTS, "joints")?;
        joint_of[at] = Some(rig.joints.len() as u32);
        let NodeTransform { position, rotation, scale, .. } = node.transform;
        rig.joints.push(Joint {
            name: node.name_at(at).into(),
            parent: node.parent.and_then(|parent| joint_of[parent]),
            rest: JointTransform { position, rotation, scale },
            node: at as u32,
            is_bone: is_bone[at],
            radius: 0.0,
        });
    }
    // A mesh is often named after the bone that carries it. The bone keeps the name.
    let (mut names, mut joints) = (Names::default(), Vec::from_iter(&mut rig.joints));
    joints.sort_by_key(|joint| !joint.is_bone);
    joints.into_iter().for_each(|it| it.name = names.distinct(None, it.name.to_string()).into());
    Ok(joint_of)
}

/// Gives a skinned mesh a node of its own if animation moves the one that it has, or if that has no
/// size. A skin's matrices can then undo the node's transform with a constant.
fn free_skins(nodes: &mut Vec<Node>, is_moved: &[bool]) -> Result<(), String> {
    let (transforms, hidden) = (model_transforms(nodes), inherited_hidden(nodes));
    let mut is_moved = is_moved.to_vec();
    for at in 0..is_moved.len() {
        is_moved[at] |= nodes[at].parent.is_some_and(|parent| is_moved[parent]);
        let is_flat = !single(transforms[at].inverse()).is_finite();
        if nodes[at].deformer.as_ref().is_some_and(|it| it.skin.is_some())
            && (is_moved[at] || is_flat)
        {
            let transform = match is_flat {
                true => NodeTransform::IDENTITY,
                false => NodeTransform::from_matrix(mirrored(transforms[at]))?,
            };
            let node = nodes[at].part_with_skin(transform, hidden[at]);
            nodes.push(node);
        }
    }
    Ok(())
}

/// Where the vertices of a mesh can be before skinning.
struct Extent {
    radius: f32,
    /// By the index of a joint in the skin: the box around the vertices that follow it.
    boxes: BTreeMap<u16, [Vec3; 2]>,
}

impl Extent {
    fn of(mesh: &Mesh) -> Self {
        let mut extent = Self { radius: 0.0, boxes: BTreeMap::new() };
        for (at, vertex) in mesh.vertices().iter().enumerate() {
            let (position, slack) =
                (Vec3::from(vertex.position), mesh.deformation().morph_reach(at));
            extent.radius = extent.radius.max(position.length() + slack);
            for influence in mesh.deformation().influences.get(at) {
                let [min, max] = extent.boxes.entry(influence.joint).or_insert([position; 2]);
                (*min, *max) = (min.min(position - slack), max.max(position + slack));
            }
        }
        extent
    }

    /// Grows each joint's radius to hold its vertices.
    fn widen(&self, skin: &[(u32, Affine3A)], joints: &mut [Joint]) {
        for (&(joint, joint_from_mesh), index) in skin.iter().zip(0..=u16::MAX) {
            let Some(ends) = self.boxes.get(&index) else { continue };
            let corner =
                |bits: usize| Vec3::new(ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z);
            let distances =
                (0..8).map(|bits| joint_from_mesh.transform_point3(corner(bits)).length());
            let radius = &mut joints[joint as usize].radius;
            *radius = distances.fold(*radius, f32::max);
        }
    }
}

fn single(matrix: DAffine3) -> Affine3A {
    Affine3A::from_cols_array(&matrix.to_cols_array().map(|value| value as f32))
}
