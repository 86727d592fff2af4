//! Draco and meshopt, from the files that data/README.md describes.

use fastrand::Rng;
use glam::{Vec2, Vec3, vec3};

use super::{assert_says, is_sound, mounted};
use crate::Mesh;

const SADDLES: &[&[u8]] = &[
    #[cfg(feature = "draco")]
    include_bytes!("data/saddle_draco.glb"),
    #[cfg(feature = "meshopt")]
    include_bytes!("data/saddle_meshopt_ext.glb"),
    #[cfg(feature = "meshopt")]
    include_bytes!("data/saddle_meshopt_khr.glb"),
];

/// The end of a GLB's JSON chunk.
fn json_end(glb: &[u8]) -> usize {
    20 + u32::from_le_bytes(*glb[12..].first_chunk().unwrap()) as usize
}

fn edited(glb: &[u8], edit: impl FnOnce(&mut serde_json::Value)) -> Vec<u8> {
    let mut file = serde_json::from_slice(&glb[20..json_end(glb)]).unwrap();
    edit(&mut file);
    let json = file.to_string().into_bytes();
    [&glb[..12], &(json.len() as u32).to_le_bytes(), b"JSON", &json, &glb[json_end(glb)..]].concat()
}

#[test]
fn a_compressed_mesh_has_every_attribute_of_its_source() {
    for saddle in SADDLES {
        let mesh: Mesh = mounted("a.glb", saddle).unwrap();
        assert_eq!((mesh.triangles().len(), mesh.second_uvs().len()), (1152, 625));
        assert!(mesh.triangles().all(|[a, b, c]| (b - a).cross(c - a).z > 0.0));
        for (vertex, &second_uv) in mesh.vertices().iter().zip(mesh.second_uvs()) {
            let [x, y] = vertex.uv;
            assert!(vec3(-x, y, x * y).abs_diff_eq(vertex.position.into(), 2e-3), "{vertex:?}");
            assert!(vec3(y, -x, 1.0).normalize().distance(Vec3::from(vertex.normal)) < 0.03);
            assert!(Vec2::new(y, x).abs_diff_eq(second_uv.into(), 2e-3));
            let color = [255, if x < 0.49 { 0 } else { 255 }, 0, 255];
            assert!(vertex.color.iter().zip(color).all(|(a, b)| a.abs_diff(b) < 16), "{vertex:?}");
        }
    }
}

#[test]
fn damaged_compressed_data_loads_soundly_or_is_refused() {
    let mut rng = Rng::with_seed(21);
    for saddle in SADDLES {
        let (start, mut refused) = (json_end(saddle) + 8, 0);
        for _ in 0..300 {
            let mut bytes = saddle.to_vec();
            // Half of the damage goes to the headers.
            let end = if rng.bool() { start + 64 } else { bytes.len() };
            bytes[rng.usize(start..end)] = rng.u8(..);
            refused += u32::from(!is_sound(mounted("a.glb", &bytes)));
        }
        assert!(refused > 10, "{refused}");
    }
}

#[test]
#[cfg(feature = "meshopt")]
fn a_meshopt_view_is_checked_before_it_is_decoded_and_needs_no_fallback_file() {
    let saddle = SADDLES[SADDLES.len() - 1];
    let without = edited(saddle, |file| file["buffers"][1]["uri"] = "gone.bin".into());
    assert!(mounted::<Mesh>("a.glb", &without).is_ok());
    for (key, value, words) in [
        ("count", 1_u64 << 40, "of meshopt cannot hold"),
        ("byteLength", 1 << 31, "the limit is 1073741824"),
        ("byteOffset", 1 << 20, "but buffer 0 has"),
        ("byteStride", 7, "cannot be decoded"),
    ] {
        let file = edited(saddle, |file| {
            file["bufferViews"][0]["extensions"]["KHR_meshopt_compression"][key] = value.into();
        });
        assert_says(&mounted::<Mesh>("a.glb", &file).unwrap_err(), None, words);
    }
}

#[test]
#[cfg(feature = "draco")]
fn draco_data_is_held_to_the_limits_and_to_its_attributes() {
    // The header of a mesh with Edgebreaker connectivity, 2^25 vertices, triangles and symbols.
    let header = b"DRACO\x02\x02\x01\x01\0\0\0\x80\x80\x80\x10\x80\x80\x80\x10\0\x80\x80\x80\x10\0";
    let mut huge = SADDLES[0].to_vec();
    let start = json_end(&huge) + 8;
    huge[start..][..header.len()].copy_from_slice(header);
    assert_says(&mounted::<Mesh>("a.glb", &huge).unwrap_err(), None, "16777216");

    let file = edited(SADDLES[0], |file| {
        let extensions = &mut file["meshes"][0]["primitives"][0]["extensions"];
        extensions["KHR_draco_mesh_compression"]["attributes"]["NORMAL"] = 9.into();
    });
    assert_says(&mounted::<Mesh>("a.glb", &file).unwrap_err(), None, "has no NORMAL");
}
