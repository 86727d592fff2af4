//! Bakes a model in one pose into a mesh, on the CPU.

use glam::{Affine3A, Vec3};
use scurry_animation::{Character, Library, Motion, NameKind, Playback, Posed, Rig, Tick};

use super::Model;
use crate::json::unknown;
use crate::mesh::{check_size, invalid};
use crate::{AssetError, Mesh, Part, Vertex};

impl Model {
    /// Its visible meshes as one, in the pose that a clip has this many seconds after its start.
    pub fn posed(&self, animation: &str, seconds: f32) -> Result<Mesh, AssetError> {
        let rig = self.rig.as_ref().ok_or_else(|| invalid("the model has no animations".into()))?;
        let library = Library::new(rig.clone(), [], None);
        if library.require(NameKind::Clip, animation).is_err() {
            return Err(invalid(unknown("animation", animation, &library.clip_names())));
        }
        let motion = Motion::clip(animation).once().start(seconds);
        motion.check().map_err(|_| invalid("the time is infinite or not a number".into()))?;
        let mut playback = Playback::default();
        playback.play(motion);
        playback
            .advance(Tick { library: &library, dt: 0.0, speed: 1.0, root: None }, &mut Vec::new());
        Character::new(&library, &playback).posed(|pose| self.bake(rig, pose))
    }

    fn bake(&self, rig: &Rig, pose: &mut Posed<'_>) -> Result<Mesh, AssetError> {
        let local = |node: &super::ModelNode| {
            Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.position)
        };
        let mut placed = Vec::from_iter(self.nodes.iter().map(|node| (local(node), node.hidden)));
        for (at, joint) in rig.skeleton().joints().iter().enumerate() {
            placed[joint.node as usize].0 = pose.local(at).matrix();
        }
        let mut deformed = vec![None; self.nodes.len()];
        rig.meshes().iter().for_each(|mesh| deformed[mesh.node as usize] = Some(mesh));

        let (mut vertices, mut indices, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for (at, node) in self.nodes.iter().enumerate() {
            let (above, is_hidden) =
                node.parent.map_or((Affine3A::IDENTITY, false), |it| placed[it]);
            placed[at] = (above * placed[at].0, is_hidden || node.hidden);
            let (Some(mesh), (transform, false)) = (&node.mesh, placed[at]) else { continue };
            let (mesh, first_vertex, first_index) =
                (mesh.get(), vertices.len(), indices.len() as u32);
            check_size(
                first_vertex + mesh.vertices().len(),
                (indices.len() + mesh.indices().len()) / 3,
            )
            .map_err(invalid)?;

            let skin = deformed[at].and_then(|it| it.skin).map(|it| &rig.skins()[it as usize]);
            let skin = skin.map_or_else(Vec::new, |skin| pose.skin(skin).collect());
            let weights = deformed[at].map_or(&[][..], |it| pose.weights(&it.morphs));
            let for_normals = transform.matrix3.inverse().transpose();
            vertices.extend(mesh.vertices().iter().enumerate().map(|(number, vertex)| {
                let bound = [vertex.position, vertex.normal].map(Vec3::from);
                let [position, normal] = mesh.deformation().apply(number, bound, &skin, weights);
                let position = transform.transform_point3(position).into();
                Vertex {
                    position,
                    normal: (for_normals * normal).normalize_or_zero().into(),
                    ..*vertex
                }
            }));
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            for &[a, b, c] in mesh.indices().as_chunks().0 {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                indices.extend(corners.map(|index| first_vertex as u32 + index));
            }
            parts.extend(mesh.parts().iter().map(|Part { indices, material }| Part {
                indices: first_index + indices.start..first_index + indices.end,
                material: material.clone(),
            }));
        }
        Mesh::new(vertices, indices)?.with_parts(parts)
    }
}
