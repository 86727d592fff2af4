//! Reads an FBX file through ufbx, which converts its units and axes, on the loading thread.

use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};
use rustc_hash::FxHashMap;
use ufbx::{
    AllocatorOpts, CoordinateAxes, ErrorType, FileFormat, GeometryTransformHandling,
    InheritModeHandling, LoadOpts, MaterialMap, Scene, SceneRoot, SpaceConversion, Transform,
    WrapMode,
};

use super::builder::{Builder, finite, unit};
use super::material::{ImageRef, ImportedMaterial, MapRole, set_v_up_tiling};
use super::parsed::{ImportedMesh, ImportedModel, Node, NodeTransform};
use crate::color::{to_byte, to_srgb};
use crate::limits::{MAX_MATERIALS, MAX_NODES, check_limit};
use crate::mesh::check_size;
use crate::{AlphaMode, AssetError, Material, Source, TextureWrap, Vertex};

/// ufbx may take this much memory, and [`BYTES_PER_BYTE`] more for each byte of the file.
const LEAST_MEMORY: u64 = 64 << 20;
const BYTES_PER_BYTE: u64 = 512;
const MOST_MEMORY: u64 = 4 << 30;
const MAX_NODE_DEPTH: u32 = 1024;

pub(super) fn import(source: &mut Source<'_>) -> Result<ImportedModel, AssetError> {
    let bytes = source.bytes()?;
    parse(&bytes)
        .and_then(|scene| convert(&scene, source.path()))
        .map_err(|message| source.error(message))
}

fn parse(bytes: &[u8]) -> Result<SceneRoot, String> {
    let memory = (LEAST_MEMORY + BYTES_PER_BYTE * bytes.len() as u64).min(MOST_MEMORY);
    let allocator = || AllocatorOpts {
        memory_limit: memory.try_into().unwrap_or(usize::MAX),
        ..AllocatorOpts::default()
    };
    let options = LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: FileFormat::Fbx,
        ignore_animation: true,
        skip_skin_vertices: true,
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
            import.nodes.push(Node::new(name, parent, transform, mesh));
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

    let mut corners = Vec::new();
    for face in faces {
        let ufbx::Face { index_begin, num_indices } = mesh.faces[face];
        let range = (index_begin as usize..).take(num_indices as usize);
        corners.clear();
        corners.extend(range.map(|corner| vertex(mesh, corner)));
        builder.polygon(&mut corners)?;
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

/// Converts a material. In FBX a texture replaces its property's value, so its factor is 1.
fn convert_material(from: &ufbx::Material, file: &str, import: &ImportedModel) -> ImportedMaterial {
    let pbr = &from.pbr;
    let is_physical = from.features.pbr.enabled;
    let plain = |map| value(map).filter(|_| texture(map).is_none());
    let mapped = |map| texture(map).map(|_| Vec3::ONE).or(value(map));
    let share = |map| mapped(map).map(|value| value.x.min(1.0));

    let mut material = Material::default();
    if let Some(color) = plain(&pbr.base_color) {
        material.diffuse = (color * value(&pbr.base_factor).unwrap_or(Vec3::ONE).x).map(to_srgb);
    }
    if is_physical {
        material.roughness = share(&pbr.roughness);
        material.metalness = share(&pbr.metalness).unwrap_or(0.0);
    } else {
        material.specular = value(&from.fbx.specular_color).unwrap_or_default().map(to_srgb);
        material.smoothness = share(&from.fbx.specular_factor).unwrap_or(1.0);
        material.specularity = value(&from.fbx.specular_exponent).map_or(64.0, |n| n.x.max(1.0));
    }
    material.emissive = mapped(&pbr.emission_color).unwrap_or_default().map(to_srgb);
    material.emissive_intensity = value(&pbr.emission_factor).unwrap_or(Vec3::ONE).x;

    let transparency = plain(&from.fbx.transparency_factor).unwrap_or_default().x
        * plain(&from.fbx.transparency_color).unwrap_or(Vec3::ONE).element_sum()
        / 3.0;
    // Exporters disagree on these properties, so an opacity of 0 is taken to mean opaque.
    let opacity = plain(&pbr.opacity).map_or(1.0 - transparency, |value| value.x);
    material.opacity = if opacity > 0.0 { opacity.min(1.0) } else { 1.0 };
    let holes = [&pbr.opacity, &from.fbx.transparency_factor, &from.fbx.transparency_color];
    if material.opacity < 1.0 {
        material.alpha_mode = AlphaMode::Blend;
    } else if holes.into_iter().any(|map| texture(map).is_some()) {
        material.alpha_mode = AlphaMode::Mask;
    }

    let roles = [
        (MapRole::Color, &pbr.base_color),
        (MapRole::Emissive, &pbr.emission_color),
        (MapRole::Bump, &from.fbx.bump),
        (MapRole::Bump, &pbr.normal_map),
        (MapRole::Roughness, &pbr.roughness),
        (MapRole::Metalness, &pbr.metalness),
        (MapRole::Occlusion, &pbr.ambient_occlusion),
        (MapRole::Height, &pbr.displacement_map),
    ];
    let mut maps = Vec::new();
    for (role, map) in roles {
        let is_read = is_physical || !matches!(role, MapRole::Roughness | MapRole::Metalness);
        let Some(texture) = texture(map).filter(|_| is_read) else { continue };
        if maps.is_empty() {
            apply_tiling(&mut material, texture);
        }
        let number = texture.file_index as usize;
        let names = [&texture.relative_filename, &texture.absolute_filename].into_iter();
        let names = names.filter(|name| !name.is_empty()).map(ToString::to_string);
        maps.push(match import.images.get(number) {
            Some(Ok(_)) => (role, ImageRef::Embedded(number)),
            _ => (role, ImageRef::named(file, names.collect())),
        });
    }
    ImportedMaterial { material, maps }
}

/// Gives `material` the tiling of `texture`.
fn apply_tiling(material: &mut Material, texture: &ufbx::Texture) {
    let scale = vector(texture.uv_transform.scale).truncate().as_vec2();
    let shift = vector(texture.uv_transform.translation).truncate().as_vec2();
    if texture.has_uv_transform {
        set_v_up_tiling(material, scale, shift);
    }
    if texture.wrap_u == WrapMode::Clamp && texture.wrap_v == WrapMode::Clamp {
        material.texture_wrap = TextureWrap::Clamp;
    }
}

fn value(map: &MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let value = DVec3::new(x, y, z).as_vec3();
    (map.has_value && value.is_finite()).then(|| value.max(Vec3::ZERO))
}

/// The first image behind a property, through any layers.
fn texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    let texture = map.texture.as_deref().filter(|_| map.texture_enabled)?;
    texture.file_textures.into_iter().find(|layer| layer.has_file)
}
