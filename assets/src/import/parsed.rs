//! A parsed model file: the form to which every importer converts its format.
//!
//! A [`Mesh`], a [`Model`](crate::Model) and the file's sub-resources are all built from it. It is
//! cached as a resource itself, so that they share one parse, and holds no handles to them.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};
use rustc_hash::FxHashSet;
use scurry_animation::RigSource;

use super::material::{ImageRef, ImportedMaterial, MapRole};
use crate::limits::{MAX_MODEL_PIXELS, check_limit};
use crate::texture::image_size;
use crate::{Mesh, ModelCamera, ModelLight};

#[derive(Default)]
pub(crate) struct ImportedModel {
    /// Depth first.
    pub nodes: Vec<Node>,
    /// `None` for a mesh of only lines or points.
    pub meshes: Vec<Option<ImportedMesh>>,
    pub materials: Vec<ImportedMaterial>,
    /// The bytes of each image, or why the file does not have them.
    pub images: Vec<Result<Arc<[u8]>, String>>,
    pub rig: Option<RigSource>,
}

pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: NodeTransform,
    pub mesh: Option<usize>,
    pub hidden: bool,
    pub light: Option<ModelLight>,
    pub camera: Option<ModelCamera>,
    /// The number by which the file's skins and clips name it.
    pub id: Option<usize>,
    /// Goes with `mesh`, if that moves to another node.
    pub deformer: Option<Box<Deformer>>,
}

/// The skin and the morph targets of a node's mesh.
pub(crate) struct Deformer {
    /// The number by which the file's clips name the morph targets' node.
    pub id: usize,
    pub skin: Option<usize>,
    /// Each target's name, and its weight at rest.
    pub morphs: Vec<(String, f32)>,
}

impl Node {
    /// A visible node with no light and no camera.
    pub fn new(
        name: String,
        parent: Option<usize>,
        transform: NodeTransform,
        mesh: Option<usize>,
    ) -> Self {
        let (hidden, light, camera, id, deformer) = Default::default();
        Self { name, parent, transform, mesh, hidden, light, camera, id, deformer }
    }

    /// Moves its mesh to a new node with no parent, which is returned.
    pub fn part_with_skin(&mut self, transform: NodeTransform, hidden: bool) -> Self {
        let node = Self::new(format!("{} Skin", self.name), None, transform, self.mesh.take());
        Self { hidden, deformer: self.deformer.take(), ..node }
    }

    /// Its name, or else one made from its index.
    pub fn name_at(&self, index: usize) -> String {
        match self.name.trim() {
            "" => format!("Node {index}"),
            name => name.to_owned(),
        }
    }
}

/// One of a model's meshes.
#[derive(Clone)]
pub(crate) struct ImportedMesh {
    /// The geometry. Its parts have no material handles yet.
    pub mesh: Mesh,
    /// The index of each part's material in the model.
    pub materials: Vec<Option<usize>>,
}

/// A node's transform, converted from the file's right-handed space by mirroring X.
#[derive(Clone, Copy)]
pub(crate) struct NodeTransform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// The same transform as a matrix, with any shear that the other fields cannot express.
    pub parent_from_local: DAffine3,
}

const MIRROR: DVec3 = DVec3::new(-1.0, 1.0, 1.0);

/// A right-handed transform as a left-handed one, or the other way round.
pub(super) fn mirrored(transform: DAffine3) -> DAffine3 {
    let mirror = DAffine3::from_scale(MIRROR);
    mirror * transform * mirror
}

/// The transform from each node's space to the model's.
pub(super) fn model_transforms(nodes: &[Node]) -> Vec<DAffine3> {
    let mut transforms = Vec::with_capacity(nodes.len());
    for node in nodes {
        let above = node.parent.map_or(DAffine3::IDENTITY, |at| transforms[at]);
        transforms.push(above * node.transform.parent_from_local);
    }
    transforms
}

/// Whether each node is hidden, by its own flag or by an ancestor's.
pub(super) fn inherited_hidden(nodes: &[Node]) -> Vec<bool> {
    let mut hidden = Vec::with_capacity(nodes.len());
    for node in nodes {
        hidden.push(node.hidden || node.parent.is_some_and(|at| hidden[at]));
    }
    hidden
}

impl NodeTransform {
    pub const IDENTITY: Self = Self {
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
        parent_from_local: DAffine3::IDENTITY,
    };

    pub fn new(position: DVec3, rotation: DQuat, scale: DVec3) -> Result<Self, String> {
        let position = position * MIRROR + DVec3::ZERO;
        let rotation = match rotation.length() {
            0.0 => DQuat::IDENTITY,
            length => {
                DQuat::from_xyzw(rotation.x, 0.0 - rotation.y, 0.0 - rotation.z, rotation.w)
                    / length
            }
        };
        let transform = Self {
            position: position.as_vec3(),
            rotation: rotation.as_quat(),
            scale: scale.as_vec3(),
            parent_from_local: DAffine3::from_scale_rotation_translation(scale, rotation, position),
        };
        match transform.position.is_finite()
            && transform.scale.is_finite()
            && transform.rotation.is_normalized()
        {
            true => Ok(transform),
            false => Err("its transform is infinite or not a number".to_owned()),
        }
    }

    pub fn from_matrix(matrix: DAffine3) -> Result<Self, String> {
        let columns = matrix.matrix3.to_cols_array_2d().map(DVec3::from);
        let mut scale: DVec3 = columns.map(DVec3::length).into();
        let [mut x, y, z] = columns.map(DVec3::normalize_or_zero);
        if matrix.matrix3.determinant() < 0.0 {
            (x, scale.x) = (-x, -scale.x);
        }
        // An axis that is scaled to nothing follows from the other two.
        let or = |axis, other| if axis == DVec3::ZERO { other } else { axis };
        let axes = DMat3::from_cols(or(x, y.cross(z)), or(y, z.cross(x)), or(z, x.cross(y)));
        Ok(Self {
            parent_from_local: mirrored(matrix),
            ..Self::new(matrix.translation, DQuat::from_mat3(&axes), scale)?
        })
    }
}

impl ImportedModel {
    /// Refuses a model whose embedded images, with the maps derived from them, have too many
    /// pixels.
    pub fn check_pixels(&self) -> Result<(), String> {
        let mut textures = FxHashSet::default();
        for imported in &self.materials {
            let mut surface = Vec::new();
            for &(role, ref image_ref) in &imported.maps {
                let &ImageRef::Embedded(image) = image_ref else { continue };
                textures.insert(vec![(MapRole::Color, image)]);
                match role {
                    MapRole::Color | MapRole::Emissive | MapRole::Specular => {}
                    MapRole::Bump | MapRole::Normal | MapRole::Transmission => {
                        _ = textures.insert(vec![(role, image)])
                    }
                    _ => surface.push((role, image)),
                }
            }
            textures.insert(surface);
        }
        let size = |image: &Result<Arc<[u8]>, String>| image_size(image.as_ref().ok()?).ok();
        let sizes: Vec<Option<[u32; 2]>> = self.images.iter().map(size).collect();
        let pixels = |sources: &Vec<(MapRole, usize)>| {
            let sizes = sources.iter().filter_map(|&(_, image)| sizes[image]);
            let larger = |a: [u32; 2], b: [u32; 2]| [a[0].max(b[0]), a[1].max(b[1])];
            let [width, height] = sizes.fold([0, 0], larger);
            width as usize * height as usize
        };
        let total = textures.iter().map(pixels).fold(0, usize::saturating_add);
        check_limit(total, MAX_MODEL_PIXELS as usize, "pixels in its textures")
    }
}

/// `list[number]`, or an error message that calls the items `kind`.
pub(super) fn item<'a, T>(list: &'a [T], number: usize, kind: &str) -> Result<&'a T, String> {
    let count = list.len();
    list.get(number)
        .ok_or_else(|| format!("there is no {kind} {number}: the file has {count}, counted from 0"))
}
