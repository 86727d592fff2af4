//! Bakes a model's visible nodes into one mesh, with a part for each material.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, Vec3};

use super::builder::unit;
use super::parsed::{ImportedMesh, ImportedModel, inherited_hidden, model_transforms};
use crate::mesh::{check_size, pack_tangent};
use crate::{Mesh, Part, Vertex};

/// Triangles of one node, with the index of its first vertex and whether it is mirrored.
type Run<'a> = (&'a [u32], u32, bool);

pub(super) fn merge(import: &ImportedModel) -> Result<ImportedMesh, String> {
    let mut placed = Vec::new();
    let (mut vertex_count, mut index_count) = (0, 0);
    let nodes = import.nodes.iter().zip(model_transforms(&import.nodes));
    let nodes = nodes.zip(inherited_hidden(&import.nodes));
    for ((node, model_from_local), _) in nodes.filter(|(_, is_hidden)| !is_hidden) {
        if let Some(imported) = node.mesh.and_then(|at| import.meshes[at].as_ref()) {
            let morphs = node.deformer.iter().flat_map(|it| &it.morphs);
            placed.push((imported, model_from_local, Vec::from_iter(morphs.map(|it| it.1))));
            vertex_count += imported.mesh.vertices().len();
            index_count += imported.mesh.indices().len();
            check_size(vertex_count, index_count / 3).map_err(|excess| {
                format!("as one mesh, {excess}; as a model, its nodes would share their meshes")
            })?;
        }
    }
    match placed[..] {
        [] => return Err("the file has no triangles".to_owned()),
        [(only, transform, _)]
            if transform == DAffine3::IDENTITY && only.mesh.deformation().is_empty() =>
        {
            return Ok(only.clone());
        }
        _ => {}
    }

    let mut vertices = Vec::with_capacity(vertex_count);
    let has_second_uvs = placed.iter().any(|(it, ..)| !it.mesh.second_uvs().is_empty());
    let mut second_uvs = Vec::new();
    let mut runs: BTreeMap<Option<usize>, Vec<Run<'_>>> = BTreeMap::new();
    for (ImportedMesh { mesh, materials }, transform, weights) in placed {
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        for (Part { indices, .. }, &material) in mesh.parts().iter().zip(materials) {
            let triangles = &mesh.indices()[indices.start as usize..indices.end as usize];
            runs.entry(material).or_default().push((triangles, vertices.len() as u32, is_mirrored));
        }
        match mesh.second_uvs() {
            [] if has_second_uvs => second_uvs.extend(mesh.vertices().iter().map(|it| it.uv)),
            own => second_uvs.extend(own),
        }
        let morphed = morphed(mesh, &weights);
        match transform == DAffine3::IDENTITY {
            true => vertices.extend(&*morphed),
            false => vertices.extend(moved(&morphed, transform, is_mirrored)),
        }
    }

    let mut indices = Vec::with_capacity(index_count);
    let mut parts = Vec::new();
    for runs in runs.values() {
        let start = indices.len() as u32;
        for &(triangles, first, is_mirrored) in runs {
            for &[a, b, c] in triangles.as_chunks().0 {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                indices.extend(corners.map(|index| first + index));
            }
        }
        parts.push(Part { indices: start..indices.len() as u32, material: None });
    }
    let mesh = Mesh::with_second_uvs(vertices, second_uvs, indices)
        .and_then(|mesh| mesh.with_parts(parts))
        .map_err(|error| error.message)?;
    Ok(ImportedMesh { mesh, materials: runs.into_keys().collect() })
}

/// A mesh's vertices with its morph targets at these weights.
fn morphed<'a>(mesh: &'a Mesh, weights: &[f32]) -> Cow<'a, [Vertex]> {
    if weights.iter().all(|&weight| weight == 0.0) {
        return mesh.vertices().into();
    }
    let morph = |(at, vertex): (usize, &Vertex)| {
        let bound = [vertex.position, vertex.normal].map(Vec3::from);
        let [position, normal] = mesh.deformation().apply(at, bound, &[], weights);
        Vertex { position: position.into(), normal: unit(normal.as_dvec3()), ..*vertex }
    };
    mesh.vertices().iter().enumerate().map(morph).collect()
}

fn moved(
    vertices: &[Vertex],
    transform: DAffine3,
    is_mirrored: bool,
) -> impl Iterator<Item = Vertex> {
    let sign = if is_mirrored { -1.0 } else { 1.0 };
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
    // The cofactors turn normals as the inverse transpose does, and exist when a scale is zero.
    let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * f64::from(sign);
    vertices.iter().map(move |vertex| {
        let [x, y, z, w] = vertex.tangent.map(f32::from);
        let tangent = transform.transform_vector3(Vec3::new(x, y, z).as_dvec3());
        let position = transform.transform_point3(Vec3::from(vertex.position).as_dvec3());
        Vertex {
            position: position.as_vec3().into(),
            normal: unit(for_normals * Vec3::from(vertex.normal).as_dvec3()),
            tangent: pack_tangent(unit(tangent).into(), w * sign),
            ..*vertex
        }
    })
}
