//! Encodes each type of resource as a pack's blob, and decodes it. Small data is JSON, in which a
//! handle is a path.

use glam::{Quat, Vec3};
use scurry_animation::{Rig, RigSource};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json::Document;
use crate::saved::{deformation_of, mesh_of, parts_of};
use crate::scene::Table;
use crate::vfs::{EntryKind, cast_to_vec, join, sections};
use crate::{
    AssetError, ErrorKind, Handle, Material, Mesh, Model, ModelCamera, ModelLight, ModelNode,
    Scene, Source, Texture, TextureFormat, texture,
};

type PlainNode = (String, Option<usize>, Vec3, Quat, Vec3, Option<Handle<Mesh>>);
/// The rest of a [`ModelNode`], which a pack of version 1 does not have.
type NodeExtras = (bool, Option<ModelLight>, Option<ModelCamera>);

/// A decoded blob, or `None` if the blob's sections are inconsistent.
type Decoded<T> = Option<Result<T, AssetError>>;

/// Decodes the pack's entry of this `kind` for `source`. `None` if there is no pack or no entry.
pub(crate) fn unpack<T>(
    source: &Source<'_>,
    kind: EntryKind,
    decode: fn(&str, &[u8]) -> Decoded<T>,
) -> Option<Result<T, AssetError>> {
    let (pack, path) = (source.pack()?, source.full_path());
    let bytes = pack.read(path, kind)?;
    Some(bytes.and_then(|bytes| decode(path, &bytes).unwrap_or_else(|| Err(pack.damaged(path)))))
}

/// As [`unpack`], but a pack without the entry is an error. `None` only for a file on disk.
pub(crate) fn unpack_required<T>(
    source: &Source<'_>,
    kind: EntryKind,
    decode: fn(&str, &[u8]) -> Decoded<T>,
) -> Option<Result<T, AssetError>> {
    unpack(source, kind, decode)
        .or_else(|| Some(Err(source.pack()?.missing_entry(source.full_path()))))
}

pub(super) fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("it has no maps with other keys than texts")
}

fn from_json<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> Result<T, AssetError> {
    Document::parse(path, bytes)?.root().read()
}

pub(super) fn write_scene(table: &Table, templates: &str) -> Vec<u8> {
    let (rows, vectors) = (bytemuck::cast_slice(&table.rows), bytemuck::cast_slice(&table.vectors));
    join(&[rows, table.names.as_bytes(), vectors, templates.as_bytes()])
}

pub(crate) fn read_scene(path: &str, bytes: &[u8]) -> Decoded<Scene> {
    let [rows, names, vectors, templates] = sections(bytes)?;
    let names: String = str::from_utf8(names).ok()?.into();
    let templates = Document::parse(path, templates).ok()?;
    Some(Ok(Table::into_scene(cast_to_vec(rows)?, names, cast_to_vec(vectors)?, templates)?))
}

/// A mesh has its last two sections only if either has anything in it.
pub(super) fn write_mesh(mesh: &Mesh) -> Vec<u8> {
    let all = [
        bytemuck::cast_slice(mesh.vertices()),
        bytemuck::cast_slice(mesh.indices()),
        &to_json(&parts_of(mesh))[..],
        bytemuck::cast_slice(mesh.second_uvs()),
        &deformation_of(mesh)[..],
    ];
    join(if all[3].is_empty() && all[4].is_empty() { &all[..3] } else { &all })
}

pub(crate) fn read_mesh(path: &str, bytes: &[u8]) -> Decoded<Mesh> {
    let three = || sections(bytes).map(|[a, b, c]| [a, b, c, &[], &[]]);
    let [vertices, indices, parts, second_uvs, deformation] = sections(bytes).or_else(three)?;
    let (vertices, indices) = (cast_to_vec(vertices)?, cast_to_vec(indices)?);
    let second_uvs = cast_to_vec(second_uvs)?;
    let mesh = |parts| mesh_of(vertices, second_uvs, deformation, indices, parts);
    Some(from_json(path, parts).and_then(mesh))
}

pub(super) fn write_rig(rig: &Rig) -> Vec<u8> {
    postcard::to_allocvec(&rig.source()).expect("it is plain data")
}

pub(crate) fn read_rig(_: &str, bytes: &[u8]) -> Decoded<RigSource> {
    postcard::from_bytes(bytes).ok().map(Ok)
}

pub(super) fn write_model(model: &Model) -> Vec<u8> {
    let plain =
        |ModelNode { name, parent, position, rotation, scale, mesh, hidden, light, camera }| {
            ((name, parent, position, rotation, scale, mesh), (hidden, light, camera))
        };
    to_json(&model.nodes().iter().cloned().map(plain).collect::<Vec<(PlainNode, NodeExtras)>>())
}

pub(crate) fn read_model(path: &str, bytes: &[u8]) -> Decoded<Model> {
    let node = |(at, (plain, (hidden, light, camera)))| {
        let (name, parent, position, rotation, scale, mesh) = plain;
        let node =
            ModelNode { name, parent, position, rotation, scale, mesh, hidden, light, camera };
        (parent < Some(at)).then_some(node)
    };
    let document = Document::parse(path, bytes).ok()?;
    let version_1 = || {
        let nodes: Vec<PlainNode> = document.root().read().ok()?;
        Some(nodes.into_iter().map(|plain| (plain, NodeExtras::default())).collect())
    };
    let nodes: Vec<(PlainNode, NodeExtras)> = document.root().read().ok().or_else(version_1)?;
    Some(Ok(Model::new(nodes.into_iter().enumerate().map(node).collect::<Option<_>>()?)))
}

pub(crate) fn read_material(path: &str, bytes: &[u8]) -> Decoded<Material> {
    Some(from_json(path, bytes).map(Material::prepared))
}

pub(super) fn write_texture(texture: &Texture) -> Vec<u8> {
    let lengths: Vec<usize> = texture.levels().map(<[u8]>::len).collect();
    let levels = texture.levels().collect::<Vec<&[u8]>>().concat();
    join(&[&to_json(&(texture.size(), texture.format(), lengths)), &levels])
}

pub(crate) fn read_texture(path: &str, bytes: &[u8]) -> Decoded<Texture> {
    let [shape, mut levels] = sections(bytes)?;
    let (size, format, lengths): ([u32; 2], TextureFormat, Vec<usize>) =
        from_json(path, shape).ok()?;
    let level = |length| levels.split_off(..length).map(Vec::from);
    let levels = lengths.into_iter().map(level).collect::<Option<_>>()?;
    Some(Texture::from_levels(size, format, levels))
}

pub(crate) fn read_image(path: &str, bytes: &[u8]) -> Decoded<Texture> {
    let malformed = |why| AssetError::new(ErrorKind::Malformed, path, why);
    Some(texture::decode(bytes).map_err(malformed))
}
