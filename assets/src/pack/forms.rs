//! Each type of resource as a blob, and back. What is small is JSON, in which a handle is a path.

use std::any::{Any, TypeId};

use glam::{Quat, Vec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Form, join, sections};
use crate::bulky::values;
use crate::json::Document;
use crate::mesh::{mesh_of, parts_of};
use crate::scene::Table;
use crate::{
    AssetError, Handle, Material, Mesh, Model, ModelNode, Resource, Scene, Source, Texture,
    TextureFormat, texture,
};

type PlainNode = (String, Option<usize>, Vec3, Quat, Vec3, Option<Handle<Mesh>>);

type Reader = fn(&str, &[u8]) -> Outcome<Box<dyn Any>>;

/// The resource, if its file is in a pack and loading it as usual would not do.
pub(crate) fn unpack<T: Resource>(source: &Source<'_>) -> Option<Result<T, AssetError>> {
    let (pack, path) = (source.pack()?, source.full_path());
    let blob = |form, read: Reader| {
        let bytes = pack.read(path, form)?;
        Some(bytes.and_then(|bytes| read(path, &bytes).unwrap_or_else(|| Err(pack.damaged(path)))))
    };
    let lacking = || Err(pack.lacks(path));
    let is_inside = source.fragment().is_some();
    let any = match TypeId::of::<T>() {
        of if of == TypeId::of::<Scene>() => blob(Form::Scene, read_scene)?,
        of if of == TypeId::of::<Mesh>() => blob(Form::Mesh, read_mesh).unwrap_or_else(lacking),
        of if of == TypeId::of::<Model>() => blob(Form::Model, read_model).unwrap_or_else(lacking),
        of if of == TypeId::of::<Material>() && is_inside => {
            blob(Form::Material, read_material).unwrap_or_else(lacking)
        }
        of if of == TypeId::of::<Texture>() => (blob(Form::Texture, read_texture))
            .or_else(|| blob(Form::Bytes, read_image))
            .unwrap_or_else(lacking),
        _ => return None,
    };
    Some(any.map(|any| *any.downcast().expect("each form gives its own type")))
}

/// Nothing if the blob's parts do not fit together.
type Outcome<T> = Option<Result<T, AssetError>>;

fn boxed<T: Any>(result: Result<T, AssetError>) -> Outcome<Box<dyn Any>> {
    Some(result.map(|value| Box::new(value) as Box<dyn Any>))
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("it has no maps with other keys than texts")
}

fn from_json<T: DeserializeOwned>(path: &str, bytes: &[u8]) -> Result<T, AssetError> {
    Document::parse(path, bytes)?.root().read()
}

pub(super) fn write_scene(table: &Table, templates: &str) -> Vec<u8> {
    let (rows, vectors) = (bytemuck::cast_slice(&table.rows), bytemuck::cast_slice(&table.vectors));
    join(&[rows, table.names.as_bytes(), vectors, templates.as_bytes()])
}

fn read_scene(path: &str, bytes: &[u8]) -> Outcome<Box<dyn Any>> {
    let [rows, names, vectors, templates] = sections(bytes)?;
    let names: String = str::from_utf8(names).ok()?.into();
    let templates = Document::parse(path, templates).ok()?;
    boxed(Ok(Table::into_scene(values(rows)?, names, values(vectors)?, templates)?))
}

pub(super) fn write_mesh(mesh: &Mesh) -> Vec<u8> {
    let vertices = bytemuck::cast_slice(mesh.vertices());
    join(&[vertices, bytemuck::cast_slice(mesh.indices()), &to_json(&parts_of(mesh))])
}

fn read_mesh(path: &str, bytes: &[u8]) -> Outcome<Box<dyn Any>> {
    let [vertices, indices, parts] = sections(bytes)?;
    let (vertices, indices) = (values(vertices)?, values(indices)?);
    boxed(from_json(path, parts).and_then(|parts| mesh_of(vertices, indices, parts)))
}

pub(super) fn write_model(model: &Model) -> Vec<u8> {
    let plain = |ModelNode { name, parent, position, rotation, scale, mesh }| {
        (name, parent, position, rotation, scale, mesh)
    };
    to_json(&model.nodes().iter().cloned().map(plain).collect::<Vec<PlainNode>>())
}

fn read_model(path: &str, bytes: &[u8]) -> Outcome<Box<dyn Any>> {
    let node = |(at, (name, parent, position, rotation, scale, mesh))| {
        (parent < Some(at)).then_some(ModelNode { name, parent, position, rotation, scale, mesh })
    };
    let nodes: Vec<PlainNode> = from_json(path, bytes).ok()?;
    boxed(Ok(Model { nodes: nodes.into_iter().enumerate().map(node).collect::<Option<_>>()? }))
}

pub(super) fn write_material(material: &Material) -> Vec<u8> {
    to_json(material)
}

fn read_material(path: &str, bytes: &[u8]) -> Outcome<Box<dyn Any>> {
    boxed(from_json(path, bytes).map(Material::prepared))
}

pub(super) fn write_texture(texture: &Texture) -> Vec<u8> {
    let lengths: Vec<usize> = texture.levels().map(<[u8]>::len).collect();
    let levels = texture.levels().collect::<Vec<&[u8]>>().concat();
    join(&[&to_json(&(texture.size(), texture.format(), lengths)), &levels])
}

fn read_texture(path: &str, bytes: &[u8]) -> Outcome<Box<dyn Any>> {
    let [shape, mut levels] = sections(bytes)?;
    let (size, format, lengths): ([u32; 2], TextureFormat, Vec<usize>) =
        from_json(path, shape).ok()?;
    let level = |length| levels.split_off(..length).map(Vec::from);
    boxed(Texture::from_levels(
        size,
        format,
        lengths.into_iter().map(level).collect::<Option<_>>()?,
    ))
}

fn read_image(path: &str, bytes: &[u8]) -> Outcome<Box<dyn Any>> {
    let malformed = |why| AssetError::new(crate::ErrorKind::Malformed, path, why);
    boxed(texture::decode(bytes).map_err(malformed))
}
