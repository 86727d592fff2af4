//! Fits a box around the part of a skin that follows each bone, for a ragdoll.

use glam::Vec3;
use scurry_animation::Rig;
use scurry_assets::Model;

/// A bone whose box has less than this share of the volume of all, as a finger's has, gets no body.
const MIN_SHARE: f32 = 0.004;
/// No side of a box is shorter than this share of its longest.
const MIN_THICKNESS: f32 = 0.15;
/// The most bodies of one ragdoll. Of more, the largest are kept.
const MAX_LIMBS: usize = 32;

/// A bone that gets a body.
pub(super) struct Limb {
    pub joint: usize,
    /// The index of the limb that it hangs on. Only the first has none.
    pub parent: Option<usize>,
    /// In the bone's space.
    pub centre: Vec3,
    pub half_extents: Vec3,
}

/// The limbs of a model, with each after the one that it hangs on.
pub(super) fn fit(model: &Model, rig: &Rig) -> Vec<Limb> {
    let joints = rig.skeleton().joints();
    let mut limbs =
        Vec::from_iter(corners(model, rig).into_iter().enumerate().filter_map(|(joint, it)| {
            let [min, max] = it?;
            let half_extents =
                (max - min).max(Vec3::splat((max - min).max_element() * MIN_THICKNESS)) / 2.0;
            Some(Limb { joint, parent: None, centre: min.midpoint(max), half_extents })
        }));
    let volume = |limb: &Limb| limb.half_extents.element_product();
    let total: f32 = limbs.iter().map(volume).sum();
    limbs.retain(|limb| volume(limb) > total * MIN_SHARE);
    limbs.sort_by(|a, b| volume(b).total_cmp(&volume(a)));
    limbs.truncate(MAX_LIMBS);
    limbs.sort_by_key(|limb| limb.joint);
    for at in 1..limbs.len() {
        let parent_of = |&joint: &usize| joints[joint].parent.map(|it| it as usize);
        let mut above = std::iter::successors(parent_of(&limbs[at].joint), parent_of);
        let parent = above.find_map(|joint| limbs.iter().position(|limb| limb.joint == joint));
        limbs[at].parent = parent.or(Some(0));
    }
    limbs
}

/// For each joint, the bounds in its space of the vertices that follow it more than any other.
fn corners(model: &Model, rig: &Rig) -> Vec<Option<[Vec3; 2]>> {
    let mut corners = vec![None; rig.skeleton().joints().len()];
    for deformed in rig.meshes() {
        let mesh = model.nodes()[deformed.node as usize].mesh.as_ref().map(|it| it.get());
        let Some((mesh, skin)) = mesh.zip(deformed.skin) else { continue };
        for (at, vertex) in mesh.vertices().iter().enumerate() {
            let heaviest = mesh.deformation().influences.get(at).first();
            let bound = heaviest
                .and_then(|it| rig.skins()[skin as usize].joints.get(usize::from(it.joint)));
            let Some((joint, joint_from_mesh)) = bound else { continue };
            let point = joint_from_mesh.transform_point3(vertex.position.into());
            let [min, max] = corners[*joint as usize].get_or_insert([point; 2]);
            (*min, *max) = (min.min(point), max.max(point));
        }
    }
    corners
}
