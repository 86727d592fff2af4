//! What a glTF material says, and the texture coordinates that it asks for.

use glam::{Vec2, Vec3, vec3};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::gltf::{add_view, data_uri, gltf, primitive, square};
use super::packs::{open, pack};
use super::{Project, assert_near, assert_says, first_pixel, material_of, png};
use crate::{Mapping, Material, Mesh, TextureFilter, TextureWrap, Vertex};

/// A square with this material. Set `n` of its texture coordinates is `(x + n, y)`. Texture 1
/// clamps V and is not filtered.
fn dressed(material: Value) -> Value {
    square(|file| {
        let set = |n: f32| [n, 0.0, n + 1.0, 0.0, n, 1.0, n + 1.0, 1.0];
        let view = add_view(file, bytemuck::cast_slice(&[0.0, 1.0, 2.0].map(set)));
        for n in 0..3 {
            file["accessors"].as_array_mut().unwrap().push(json!({"bufferView": view,
                "byteOffset": 32 * n, "componentType": 5126, "count": 4, "type": "VEC2"}));
            primitive(file)["attributes"][format!("TEXCOORD_{n}")] = json!(3 + n);
        }
        primitive(file)["material"] = json!(0);
        file["images"] = json!([{"uri": data_uri(&png(2, [10, 20, 30, 255]))}]);
        file["textures"] = json!([{"source": 0}, {"source": 0, "sampler": 0}]);
        file["samplers"] = json!([{"wrapT": 33071, "magFilter": 9728}]);
        file["materials"] = json!([material]);
    })
}

fn converted(material: Value) -> Material {
    material_of(&gltf(&dressed(material)).unwrap(), 0)
}

/// The file's sets that became the mesh's first and second.
fn uv_sets(mesh: &Mesh) -> [f32; 2] {
    assert_eq!(mesh.second_uvs().len(), mesh.vertices().len());
    let pairs = mesh.vertices().iter().zip(mesh.second_uvs());
    let mut sets = pairs.map(|(it, second)| [it.uv[0], second[0]].map(|u| u + it.position[0]));
    let first = sets.next().unwrap();
    assert!(sets.all(|other| other == first));
    first
}

#[test]
fn each_map_keeps_its_own_coordinates_transform_and_sampler() {
    let transform = json!({"offset": [0.5, 0], "rotation": 1.5, "scale": [2, 3], "texCoord": 1});
    let material = converted(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "occlusionTexture":
            {"index": 1, "strength": 0.25, "extensions": {"KHR_texture_transform": transform}},
    }));
    let wanted = Mapping {
        second_uvs: true,
        scale: Vec2::new(2.0, 3.0),
        rotation: 1.5,
        offset: Vec2::new(0.5, 0.0),
        wrap_u: None,
        wrap_v: Some(TextureWrap::Clamp),
        filter: Some(TextureFilter::Nearest),
    };
    assert_eq!((material.mappings.occlusion_map, material.occlusion_strength), (wanted, 0.25));
    assert_eq!(material.mappings.texture, Mapping::default());

    let text = r#"{"mappings": {"Occlusion Map": {"secondUvs": true, "scale": [2, 3], "wrapU": null,
        "rotation": 1.5, "offset": [0.5, 0], "wrapV": "clamp", "filter": "nearest"}, "texture": null}}"#;
    let project = Project::new(&[("a.mat", text)]);
    assert_eq!(project.load::<Material>("a.mat").get().mappings, material.mappings);
}

#[test]
fn a_mesh_keeps_the_two_sets_that_its_material_uses_with_the_normal_maps_first() {
    let on = |set: u32| json!({"index": 0, "texCoord": set});
    for (material, sets) in [
        (json!({}), [0.0, 1.0]),
        (json!({"emissiveTexture": on(2), "occlusionTexture": on(0)}), [0.0, 2.0]),
        (json!({"emissiveTexture": on(0), "normalTexture": on(1)}), [1.0, 0.0]),
    ] {
        let mesh = gltf(&dressed(material)).unwrap();
        assert_eq!(uv_sets(&mesh), sets);
        let material = material_of(&mesh, 0);
        assert_eq!(material.mappings.emissive_map.second_uvs, material.emissive_map.is_some());
    }
    let three = dressed(json!({"pbrMetallicRoughness": {"baseColorTexture": on(0)},
        "normalTexture": on(1), "emissiveTexture": on(2), "emissiveFactor": [1, 1, 1]}));
    let project = Project::new(&[("a.gltf", &three.to_string())]);
    assert_eq!(material_of(&project.load::<Mesh>("a.gltf").get(), 0).emissive, Vec3::ZERO);
    assert!(project.warnings()[0].contains("third set"));
}

#[test]
fn second_coordinates_and_mappings_survive_merging_and_packing() {
    let mut file = dressed(json!({"emissiveTexture": {"index": 1, "texCoord": 1},
        "occlusionTexture": {"index": 0}}));
    let bare = json!({"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 5}, "mode": 5}]});
    file["meshes"].as_array_mut().unwrap().push(bare);
    (file["nodes"], file["scenes"]) = (json!([{"mesh": 1}, {"mesh": 0}]), Value::Null);
    let (project, folder) =
        (Project::new(&[("a.gltf", &file.to_string())]), TempDir::new().unwrap());
    let packed = open(folder.path(), &pack(&project)).unwrap();
    for assets in [&project.assets, &packed] {
        let mesh = assets.load::<Mesh>("a.gltf").unwrap().get();
        let pairs = mesh.vertices().iter().zip(mesh.second_uvs());
        let sets = Vec::from_iter(pairs.map(|(it, second)| second[0] + it.position[0]));
        assert_eq!(sets, [2.0, 2.0, 2.0, 2.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
        let mapping = material_of(&mesh, 1).mappings.emissive_map;
        assert_eq!((mapping.second_uvs, mapping.wrap_v), (true, Some(TextureWrap::Clamp)));
    }
}

#[test]
fn second_coordinates_are_checked_and_follow_a_vertex_that_is_split() {
    // The texture is mirrored across the edge that the two triangles share.
    let corners = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (-1.0, 0.0)];
    let vertex = |(x, y): (f32, f32)| Vertex::new(vec3(x, y, 0.0), Vec2::new(x.abs(), y));
    let with = |uvs| Mesh::with_second_uvs(corners.map(vertex).into(), uvs, vec![0, 1, 2, 1, 0, 3]);
    let mesh = with(corners.map(Into::into).into()).unwrap();
    assert_eq!(mesh.second_uvs().len(), 6);
    assert!(mesh.vertices().iter().zip(mesh.second_uvs()).all(|(it, uv)| it.position[..2] == *uv));
    assert_says(&with(vec![[0.0; 2]; 3]).unwrap_err(), None, "4 vertices, but 3");
    assert_says(&with(vec![[f32::NAN; 2]; 4]).unwrap_err(), None, "not finite");
}

#[test]
fn unlit_specular_glossiness_and_glass_keep_their_meaning() {
    let with = |name: &str, value| converted(json!({"extensions": {name: value}}));
    let unlit = converted(json!({"extensions": {"KHR_materials_unlit": {}},
        "emissiveFactor": [1, 1, 1], "normalTexture": {"index": 0}}));
    assert_eq!(unlit, Material { unlit: true, ..Material::default() });

    let gold = with(
        "KHR_materials_pbrSpecularGlossiness",
        json!({"specularFactor": [1, 0.214, 0], "glossinessFactor": 0.3,
            "specularGlossinessTexture": {"index": 0}}),
    );
    assert_near(gold.specular, vec3(1.0, 0.5, 0.0));
    assert_eq!((gold.glossiness, first_pixel(&gold.specular_map)), (Some(0.3), [10, 20, 30, 255]));

    let glass = with(
        "KHR_materials_transmission",
        json!({"transmissionFactor": 0.5, "transmissionTexture": {"index": 0}}),
    );
    assert_eq!((glass.transmission, first_pixel(&glass.maps().transmission)[0]), (0.5, 10));

    assert!((with("KHR_materials_ior", json!({"ior": 1.5})).smoothness - 0.25).abs() < 1e-6);
    let tinted = json!({"specularFactor": 0.25, "specularColorFactor": [2, 1, 0]});
    let tinted = with("KHR_materials_specular", tinted);
    assert_eq!((tinted.specular, tinted.smoothness), (vec3(1.0, 0.5, 0.0), 0.125));
}

#[test]
fn material_extensions_that_are_not_drawn_cost_one_warning_even_if_required() {
    let coated = json!({"extensions": {"KHR_materials_clearcoat": {}, "ACME_fur": {}}});
    let mut file = dressed(coated.clone());
    file["materials"] = json!([coated, coated]);
    file["extensionsRequired"] = json!(["KHR_materials_clearcoat", "ACME_fur"]);
    let project = Project::new(&[("a.gltf", &file.to_string())]);
    project.load::<Mesh>("a.gltf");
    let [warning] = &project.warnings()[..] else { panic!("one warning") };
    assert!(warning.contains("a.gltf") && warning.contains("ACME_fur, KHR_materials_clearcoat"));
}

#[test]
fn a_texture_may_name_its_image_in_an_extension() {
    for name in ["EXT_texture_webp", "KHR_texture_basisu"] {
        let mut file = dressed(json!({"emissiveTexture": {"index": 0}}));
        file["textures"][0] = json!({"extensions": {name: {"source": 0}}});
        let material = material_of(&gltf(&file).unwrap(), 0);
        assert_eq!(first_pixel(&material.emissive_map), [10, 20, 30, 255]);
    }
}
