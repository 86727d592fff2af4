//! Reads how a glTF mesh deforms: its vertices' joints and weights, and its morph targets.

use std::collections::BTreeMap;

use glam::Vec3;
use scurry_animation::{Deformation, Influence, MAX_MORPHS, MorphDelta};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::schema::{Extras, Primitive, Root};
use crate::Source;
use crate::import::parsed::{Deformer, Node};

/// The sets of four joints that are read of a vertex.
const MAX_SETS: usize = 4;

/// Gives each node with a skin or morph targets its [`Deformer`]. `numbers` has the file's index
/// for each of `nodes`.
pub(super) fn attach(source: &mut Source<'_>, root: &Root, numbers: &[usize], nodes: &mut [Node]) {
    let count =
        |mesh: &super::schema::Mesh| mesh.primitives.iter().map(|it| it.targets.len()).max();
    let counts = Vec::from_iter(root.meshes.iter().map(|mesh| count(mesh).unwrap_or(0)));
    let mut total = 0;
    for (node, &id) in nodes.iter_mut().zip(numbers) {
        let (from, Some(number)) = (&root.nodes[id], node.mesh) else { continue };
        let (mesh, count) = (&root.meshes[number], counts[number]);
        total += count;
        if total > MAX_MORPHS {
            let cause = format!("morph targets beyond the first {MAX_MORPHS} are left out");
            return source.warn(source.hint(cause));
        }
        let names = if let Extras::Named { names } = &mesh.extras { &names[..] } else { &[] };
        let weights = if from.weights.is_empty() { &mesh.weights } else { &from.weights };
        let morph = |at: usize| {
            let weight = weights.get(at).copied().filter(|it| it.is_finite()).unwrap_or(0.0);
            (names.get(at).cloned().unwrap_or_else(|| at.to_string()), weight)
        };
        let skin = from.skin.filter(|&skin| skin < root.skins.len());
        if skin.is_some() || count > 0 {
            node.deformer =
                Some(Deformer { id, skin, morphs: (0..count).map(morph).collect() }.into());
        }
    }
}

/// The accessors that deform one primitive.
#[derive(Default)]
pub(super) struct Deformers<'a> {
    /// Joints and their weights, four at a time.
    sets: Vec<[Accessor<'a>; 2]>,
    /// Each target's changes to positions and to normals.
    targets: Vec<[Option<Accessor<'a>>; 2]>,
}

impl<'a> Deformers<'a> {
    pub fn open(
        root: &Root,
        buffers: &'a Buffers,
        from: &Primitive,
        vertices: usize,
    ) -> Result<Self, String> {
        let open = |attributes: &BTreeMap<String, usize>, name: &str, width| {
            let Some(&number) = attributes.get(name) else { return Ok(None) };
            match Accessor::open(root, buffers, number, width)? {
                list if list.count >= vertices => Ok(Some(list)),
                list => Err(format!("it has {vertices} positions, but {} of {name}", list.count)),
            }
        };
        let mut deformers = Self::default();
        for set in 0..MAX_SETS {
            let Some(joints) = open(&from.attributes, &format!("JOINTS_{set}"), 4)? else { break };
            let weights = open(&from.attributes, &format!("WEIGHTS_{set}"), 4)?;
            deformers.sets.extend(weights.map(|weights| [joints, weights.normalized()]));
        }
        for target in &from.targets {
            deformers.targets.push([open(target, "POSITION", 3)?, open(target, "NORMAL", 3)?]);
        }
        Ok(deformers)
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty() && self.targets.is_empty()
    }

    pub fn targets(&self) -> usize {
        self.targets.len()
    }

    /// Gives a vertex what one element of the accessors has.
    pub fn add(&self, element: usize, vertex: usize, to: &mut Deformation) {
        let pairs = |[joints, weights]: &[Accessor<'_>; 2]| {
            let joints = joints.vector(element).to_array().map(|joint| joint as u16);
            joints.into_iter().zip(weights.vector(element).to_array())
        };
        to.influences.set(vertex, Influence::of(&mut self.sets.iter().flat_map(pairs).collect()));
        let read = |list: &Option<Accessor<'_>>| {
            let delta = list.as_ref().map(|list| list.vector(element).truncate());
            delta.filter(|it| it.is_finite()).unwrap_or_default() * Vec3::new(-1.0, 1.0, 1.0)
        };
        let deltas = self.targets.iter().zip(0..).map(|([positions, normals], target)| {
            MorphDelta { target, position: read(positions), normal: read(normals) }
        });
        to.deltas
            .set(vertex, deltas.filter(|it| it.position != Vec3::ZERO || it.normal != Vec3::ZERO));
    }
}
