//! A model file, parsed: what every format is turned into, and what a [`Mesh`], a
//! [`Model`](super::Model) and the resources inside the file are all made from.
//!
//! It is a resource of its own, so that they share one parse. It holds no handles to them.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};
use rustc_hash::FxHashSet;

use super::look::{Look, Picture, Role};
use super::{gltf, obj};
use crate::limits::{MAX_MODEL_PIXELS, within};
use crate::path::extension;
use crate::texture::image_size;
use crate::{AssetError, ErrorKind, Mesh, Resource, Source};

#[derive(Default)]
pub(super) struct Import {
    /// Depth first.
    pub nodes: Vec<Node>,
    /// `None` for one of only lines or points.
    pub pieces: Vec<Option<Piece>>,
    pub materials: Vec<Look>,
    /// The bytes of each image, or why the file does not have them.
    pub images: Vec<Result<Arc<[u8]>, String>>,
}

pub(super) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub placement: Placement,
    pub piece: Option<usize>,
}

/// One of a model's meshes.
#[derive(Clone)]
pub(super) struct Piece {
    /// Its parts have no materials.
    pub mesh: Mesh,
    /// The number of each part's material.
    pub materials: Vec<Option<usize>>,
}

/// A node's transform. It is made from a right-handed one, and holds it mirrored.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// The same, with any shear that the three cannot express.
    pub parent_from_local: DAffine3,
}

const MIRROR: DVec3 = DVec3::new(-1.0, 1.0, 1.0);

/// A right-handed transform as a left-handed one, or the other way round.
pub(super) fn mirrored(transform: DAffine3) -> DAffine3 {
    let mirror = DAffine3::from_scale(MIRROR);
    mirror * transform * mirror
}

/// From each node's space to the model's.
pub(super) fn model_transforms(nodes: &[Node]) -> Vec<DAffine3> {
    let mut transforms = Vec::with_capacity(nodes.len());
    for node in nodes {
        let above = node.parent.map_or(DAffine3::IDENTITY, |at| transforms[at]);
        transforms.push(above * node.placement.parent_from_local);
    }
    transforms
}

impl Placement {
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
        let placement = Self {
            position: position.as_vec3(),
            rotation: rotation.as_quat(),
            scale: scale.as_vec3(),
            parent_from_local: DAffine3::from_scale_rotation_translation(scale, rotation, position),
        };
        match placement.position.is_finite()
            && placement.scale.is_finite()
            && placement.rotation.is_normalized()
        {
            true => Ok(placement),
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

impl Import {
    /// Refuses a model whose own images, and the maps made from them, would be too large in all.
    fn check_pixels(&self) -> Result<(), String> {
        let mut textures = FxHashSet::default();
        for look in &self.materials {
            let mut surface = Vec::new();
            for &(role, ref picture) in &look.maps {
                let &Picture::Embedded(image) = picture else { continue };
                textures.insert(vec![(Role::Color, image)]);
                match role {
                    Role::Color | Role::Emissive => {}
                    Role::Bump | Role::Normal => _ = textures.insert(vec![(role, image)]),
                    _ => surface.push((role, image)),
                }
            }
            textures.insert(surface);
        }
        let size = |image: &Result<Arc<[u8]>, String>| image_size(image.as_ref().ok()?).ok();
        let sizes: Vec<Option<[u32; 2]>> = self.images.iter().map(size).collect();
        let pixels = |sources: &Vec<(Role, usize)>| {
            let sizes = sources.iter().filter_map(|&(_, image)| sizes[image]);
            let larger = |a: [u32; 2], b: [u32; 2]| [a[0].max(b[0]), a[1].max(b[1])];
            let [width, height] = sizes.fold([0, 0], larger);
            width as usize * height as usize
        };
        let total = textures.iter().map(pixels).fold(0, usize::saturating_add);
        within(total, MAX_MODEL_PIXELS as usize, "pixels in its textures")
    }
}

impl Resource for Import {
    const NAME: &'static str = "Model";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let import = match &*extension(source.path()) {
            "obj" => obj::import(source),
            "gltf" | "glb" | "vrm" => gltf::import(source),
            #[cfg(feature = "fbx")]
            "fbx" => super::fbx::import(source),
            #[cfg(not(feature = "fbx"))]
            "fbx" => Err(source.error("this game was built without the engine's `fbx` feature")),
            _ => Err(source.error(
                "models are read from .glb, .gltf, .obj and .fbx files; export it as one of those",
            )),
        };
        let check = |import: Self| match import.check_pixels() {
            Ok(()) => Ok(import),
            Err(message) => Err(source.error(message)),
        };
        import.and_then(check).map_err(|error| AssetError { kind: ErrorKind::Mesh, ..error })
    }
}
