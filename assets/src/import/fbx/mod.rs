//! Reads an FBX file through ufbx, which converts its units and axes, on the loading thread.

mod animations;
mod deformers;
mod material;

use std::sync::Arc;

use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;
use ufbx::{
    AllocatorOpts, CoordinateAxes, ErrorType, FileFormat, GeometryTransformHandling,
    InheritModeHandling, LoadOpts, Scene, SceneRoot, SpaceConversion, Transform,
};

use self::material::convert_material;
use super::builder::{Builder, finite, unit};
use super::parsed::{ImportedMesh, ImportedModel, Node, NodeTransform};
use super::rig::Animations;
use crate::color::to_byte;
use crate::limits::{MAX_MATERIALS, MAX_NODES, check_limit};
use crate::mesh::check_size;
use crate::{AssetError, Source, Vertex};

/// ufbx may take this much memory, and [`BYTES_PER_BYTE`] more for each byte of the file.
const LEAST_MEMORY: u64 = 64 << 20;
const BYTES_PER_BYTE: u64 = 512;
const MOST_MEMORY: u64 = 4 << 30;
const MAX_NODE_DEPTH: u32 = 1024;

pub(super) fn import(source: &mut Source<'_>) -> Result<ImportedModel, AssetError> {
    let bytes = source.bytes()?;
    let memory = (LEAST_MEMORY + BYTES_PER_BYTE * bytes.len() as u64).min(MOST_MEMORY);
    let scene = parse(&bytes, memory).map_err(|message| source.error(message))?;
    let mut import = convert(&scene, source.path()).map_err(|message| source.error(message))?;
    let mut all = Animations::default();
    all.skins = deformers::attach(source, &scene, &mut import.nodes);
    for (number, stack) in scene.anim_stacks.into_iter().enumerate() {
        all.try_clip(source, number, |all| animations::read(&scene, stack, memory, all));
    }
    all.finish(source, &mut import);
    Ok(import)
}

fn allocator(memory: u64) -> AllocatorOpts {
    AllocatorOpts {
        memory_limit: memory.try_into().unwrap_or(usize::MAX),
        ..AllocatorOpts::default()
    }
}

fn parse(bytes: &[u8], memory: u64) -> Result<SceneRoot, String> {
    let options = LoadOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        file_format: FileFormat::Fbx,
        skip_mesh_parts: true,
        use_blender_pbr_material: true,
        generate_missing_normals: true,
        node_depth_limit: MAX_NODE_DEPTH,
        // With helper nodes, a node's transform is its parent's times its own, as a nut's is.
        geometry_transform_handling: GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: InheritModeHandling::HelperNodes,
        // Neither name may be an FBX keyword, such as "Geometry": ufbx would stop recognising it.
        geometry_transform_helper_name: "Mesh Offset".into(),
        scale_helper_name: "Scale Helper".into(),
        space_conversion: SpaceConversion::ModifyGeometry,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..LoadOpts::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit => {
            format!("it claims to need more than the limit of {} MiB for its size", memory >> 20)
        }
        ErrorType::NodeDepthLimit => format!("its nodes nest deeper than {MAX_NODE_DEPTH}"),
        _ => format!("this is not an FBX file that can be read: {}", error.description),
    })
}

fn convert(scene: &Scene, file: &str) -> Result<ImportedModel, String> {
    check_limit(scene.nodes.len(), MAX_NODES, "nodes")?;
    check_limit(scene.materials.len(), MAX_MATERIALS, "materials")?;
    check_size(0, scene.meshes.into_iter().map(|mesh| mesh.num_triangles).sum())?;

    let mut import = ImportedModel::default();
    let content = |image: &ufbx::TextureFile| match image.content.is_empty() {
        true => {
            Err(format!("the image is not inside the model, but in {}", image.relative_filename))
        }
        false => Ok(Arc::from(&*image.content)),
    };
    import.images = scene.texture_files.iter().map(content).collect();
    for material in &scene.materials {
        import.materials.push(convert_material(material, file, &import));
    }
    let mut builder = Builder::default();
    let mut shapes = Vec::new();
    for mesh in &scene.meshes {
        let named = |message| format!("mesh {}: {message}", mesh.element.typed_id);
        shapes.push(convert_mesh(mesh, &mut builder).map_err(named)?);
    }

    // Materials belong to the node, so an FBX mesh is imported once for each set of materials.
    let mut instances = FxHashMap::default();
    let mut stack: Vec<(&ufbx::Node, Option<usize>)> = vec![(&scene.root_node, None)];
    while let Some((node, parent)) = stack.pop() {
        let mesh = node.mesh.as_ref().map(|mesh| {
            let number = |material: &ufbx::Material| material.element.typed_id as usize;
            let materials: Vec<_> = node.materials.into_iter().map(number).collect();
            let key = (mesh.element.typed_id as usize, materials);
            *instances.entry(key).or_insert_with_key(|(shape, materials)| {
                let mut instance = shapes[*shape].clone();
                for slot in instance.iter_mut().flat_map(|instance| &mut instance.materials) {
                    *slot = slot.and_then(|slot| materials.get(slot).copied());
                }
                import.meshes.push(instance);
                import.meshes.len() - 1
            })
        });
        let Transform { translation, rotation: turn, scale } = node.local_transform;
        let rotation = DQuat::from_xyzw(turn.x, turn.y, turn.z, turn.w);
        let transform = NodeTransform::new(vector(translation), rotation, vector(scale))
            .map_err(|message| format!("node \"{}\": {message}", node.element.name))?;

        let is_identity = transform.parent_from_local == NodeTransform::IDENTITY.parent_from_local;
        let mut index = None;
        if !(node.is_root && is_identity && mesh.is_none()) {
            index = Some(import.nodes.len());
            let name = node.element.name.to_string();
            let id = Some(node.element.typed_id as usize);
            import.nodes.push(Node { id, ..Node::new(name, parent, transform, mesh) });
        }
        let first = stack.len();
        stack.extend(node.children.into_iter().map(|child| (child, index)));
        stack[first..].reverse();
    }
    Ok(import)
}

/// Converts a mesh. The result's materials are slot numbers, which each node maps to materials.
fn convert_mesh(mesh: &ufbx::Mesh, builder: &mut Builder) -> Result<Option<ImportedMesh>, String> {
    let slot = |face| mesh.face_material.get(face).copied().unwrap_or(0) as usize;
    let is_surface = |&face: &usize| mesh.faces[face].num_indices >= 3;
    let mut faces: Vec<usize> = (0..mesh.faces.len()).filter(is_surface).collect();
    faces.sort_by_key(|&face| slot(face));

    let (mut corners, table) = (Vec::new(), deformers::deformation(mesh));
    for face in faces {
        let ufbx::Face { index_begin, num_indices } = mesh.faces[face];
        let range = index_begin as usize..index_begin as usize + num_indices as usize;
        let origins = mesh.vertex_indices.get(range.clone()).filter(|_| !table.is_empty());
        corners.clear();
        corners.extend(range.map(|corner| vertex(mesh, corner)));
        builder.deformed_polygon(&mut corners, &table, origins.unwrap_or_default())?;
        builder.end_part(Some(slot(face)));
    }
    builder.finish()
}

fn vertex(mesh: &ufbx::Mesh, corner: usize) -> Vertex {
    fn at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
        values.get(*indices.get(corner)? as usize).copied()
    }
    let point = |list: &ufbx::VertexVec3| {
        at(&list.values, &list.indices, corner).map(vector).unwrap_or_default()
    };
    let uv = at(&mesh.vertex_uv.values, &mesh.vertex_uv.indices, corner);
    let color = at(&mesh.vertex_color.values, &mesh.vertex_color.indices, corner);
    Vertex {
        position: point(&mesh.vertex_position).as_vec3().into(),
        normal: unit(point(&mesh.vertex_normal)),
        uv: uv.map_or([0.0; 2], |uv| finite([uv.x as f32, 1.0 - uv.y as f32])),
        tangent: [0; 4],
        color: color.map_or([255; 4], |color| {
            [color.x, color.y, color.z, color.w].map(|value| to_byte(value as f32))
        }),
    }
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}
