//! The built-in meshes, and OBJ files as exporters write them.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};

use super::{Project, TRIANGLE, assert_says, damage, encodings, is_sound, mounted};
use crate::{AssetError, ErrorKind, Mesh, Vertex};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";

/// A cube from -1 to 1, with no normals.
const CUBE: &str =
    "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1
f 4 3 2 1\nf 5 6 7\nf 5 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

fn obj(bytes: impl AsRef<[u8]>) -> Result<Mesh, AssetError> {
    mounted("test.obj", bytes.as_ref())
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vertex; 3]> {
    let corners = |triangle: &[u32; 3]| triangle.map(|i| mesh.vertices()[i as usize]);
    mesh.indices().as_chunks().0.iter().map(corners)
}

fn positions(triangle: [Vertex; 3]) -> [Vec3; 3] {
    triangle.map(|vertex| vertex.position.into())
}

/// The triangle's area, as a vector that points the way it faces.
fn facing(triangle: [Vertex; 3]) -> Vec3 {
    let [a, b, c] = positions(triangle);
    (b - a).cross(c - a) / 2.0
}

fn area(mesh: &Mesh) -> f32 {
    triangles(mesh).map(facing).map(Vec3::length).sum()
}

/// Positive for a closed mesh whose triangles face out.
fn volume(mesh: &Mesh) -> f32 {
    triangles(mesh).map(|t| facing(t).dot(positions(t)[0]) / 3.0).sum()
}

#[track_caller]
fn assert_normals_follow_winding(mesh: &Mesh, least_cosine: f32) {
    for triangle in triangles(mesh) {
        for normal in triangle.map(|vertex| Vec3::from(vertex.normal)) {
            assert!(normal.is_normalized());
            assert!(normal.dot(facing(triangle).normalize()) > least_cosine, "{triangle:?}");
        }
    }
}

#[test]
fn builtin_meshes_have_their_stated_size_and_face_out() {
    let cases = [
        (Mesh::cube(), Vec3::splat(0.5), 6.0, 1.0),
        (Mesh::plane(), Vec3::new(0.5, 0.0, 0.5), 1.0, 0.0),
        (Mesh::sphere(), Vec3::splat(0.5), PI, PI / 6.0),
        (Mesh::capsule(), Vec3::new(0.5, 1.0, 0.5), TAU, PI / 6.0 + PI / 4.0),
    ];
    for (mesh, extent, true_area, true_volume) in cases {
        let points = || triangles(&mesh).flat_map(positions);
        assert_eq!(points().reduce(Vec3::max), Some(extent));
        assert_eq!(points().reduce(Vec3::min), Some(-extent));
        assert!((area(&mesh) - true_area).abs() <= 0.02 * true_area);
        assert!((volume(&mesh) - true_volume).abs() <= 0.04 * true_volume);
        assert_normals_follow_winding(&mesh, 0.95);
    }
    assert_eq!(Mesh::plane().vertices()[0].normal, [0.0, 1.0, 0.0]);
}

#[test]
fn a_mesh_made_in_code_is_checked() {
    let sound = vec![Vertex::default(); 3];
    let mut unsound = sound.clone();
    unsound[2].normal[1] = f32::NAN;
    assert!(Mesh::new(sound.clone(), vec![0, 1, 2]).is_ok());
    let cases: [(&[Vertex], &[u32], &str); 4] = [
        (&sound, &[], "but has 0"),
        (&sound, &[0, 1, 2, 0], "but has 4"),
        (&sound, &[0, 1, 3], "index 3 but has only 3 vertices"),
        (&unsound, &[0, 1, 2], "vertex 2"),
    ];
    for (vertices, indices, words) in cases {
        assert_says(&Mesh::new(vertices.to_vec(), indices.to_vec()).unwrap_err(), None, words);
    }
}

#[test]
fn a_model_is_mirrored_in_x_and_still_faces_out() {
    let mesh =
        obj("v 1 2 3\nv 1 3 3\nv 1 2 4\nvn 2 0 0\nvt 0.25 0.25\nf 1/1/1 2/1/1 3/1/1").unwrap();
    let Vertex { position, normal, uv, .. } = mesh.vertices()[0];
    assert_eq!((position, normal, uv), ([-1.0, 2.0, 3.0], [-1.0, 0.0, 0.0], [0.25, 0.75]));
    assert_normals_follow_winding(&mesh, 0.999);
    assert!((volume(&obj(CUBE).unwrap()) - 8.0).abs() < 1e-5);
}

#[test]
fn missing_normals_are_flat_unless_a_group_smooths_them() {
    let flat = obj(CUBE).unwrap();
    assert_eq!(flat.vertices().len(), 24);
    assert_normals_follow_winding(&flat, 0.999);
    assert_eq!(obj(format!("s 1\ns off\n{CUBE}")).unwrap(), flat);

    let smooth = obj(format!("s 1\n{CUBE}")).unwrap();
    assert_eq!(smooth.vertices().len(), 8);
    for vertex in smooth.vertices() {
        assert!(Vec3::from(vertex.position).normalize().abs_diff_eq(vertex.normal.into(), 1e-6));
    }
}

#[test]
fn a_face_without_normals_or_uvs_does_not_borrow_its_neighbours() {
    let text = format!("vn 0 1 0\nvt 1 0\nf 1/1/1 2/1/1 3/1/1\n{TRIANGLE}");
    let faces: Vec<[Vertex; 3]> = triangles(&obj(text).unwrap()).collect();
    assert_eq!((faces[0][0].normal, faces[0][0].uv), ([0.0, 1.0, 0.0], [1.0, 1.0]));
    assert_eq!((faces[1][0].normal, faces[1][0].uv), ([0.0, 0.0, 1.0], [0.0, 0.0]));
}

#[test]
fn untidy_files_give_the_same_mesh_as_a_clean_one() {
    let clean = obj(SQUARE).unwrap();
    let untidy = [
        SQUARE.replace('\n', "\r"),
        SQUARE.replace(' ', " \t ").trim_end().to_owned(),
        SQUARE.replace('\n', " # a note \\\r\n"),
        SQUARE.replace("1 2 3", "1 \\\r\n2\\ \n 3").replace("4\n", "4 \\"),
        SQUARE.replace("f ", "usemtl\nmtllib gone.mtl\ng\no\nl 1 2\np 1\nf "),
        SQUARE.replace("1 2 3 4", "-4 -3 -2 -1"),
        SQUARE.replace("1 2 3 4", "1// 2/ 3/0/0 +4"),
        SQUARE.replace("v 1 0 0", "v 1 0 0 1 1 1"),
        SQUARE.replace("v 1 0 0", "v 1 0 0 1"),
        SQUARE.replace("v 1 1 0", "v 1,000 1, 0e0"),
        SQUARE.replace("f 1 2 3 4", "vn -nan(ind) nan NaN\nvn 0 0 0\nf 1//1 2//2 3//1 4//2"),
        SQUARE.to_uppercase(),
        format!("vt 0.5\n{SQUARE}"),
        format!("f 1 2 3 4\n{}", SQUARE.replace("f 1 2 3 4", "")),
    ];
    for text in untidy {
        assert_eq!(obj(&text).unwrap(), clean, "{text}");
    }
    for bytes in encodings(&format!("{SQUARE}o carré\n")) {
        assert_eq!(obj(bytes).unwrap(), clean);
    }
}

#[test]
fn any_mesh_is_the_same_in_any_mix_of_spellings() {
    let mut rng = Rng::with_seed(13);
    for _ in 0..300 {
        let mut texts = [String::new(), String::new()];
        let mut counts = [0; 3];
        let gaps = [" ", "\t", "   ", " \\\n", "\\\r\n "];
        for step in 0..40 {
            // Each word, as it is in the clean text and in the untidy one.
            let mut words = Vec::new();
            let list = if step < 3 { step } else { rng.usize(..4).max(step / 39 * 3) };
            let keyword = ["v", "vt", "vn", "f"][list];
            words.push([keyword.into(), [keyword, &keyword.to_uppercase()][rng.usize(..2)].into()]);
            for _ in 0..[3, 2, 3, rng.usize(3..7)][list] {
                let value = rng.i32(-99..99) as f32 / 8.0;
                let numbers = [format!("{value:e}"), format!("{value:+.4}").replace('.', ",")];
                let mut word = [value.to_string(), numbers[rng.usize(..2)].clone()];
                if keyword == "f" {
                    let indices = counts.map(|count| (rng.i32(1..=count), count));
                    let either = |(at, count)| at - (count + 1) * rng.i32(0..2);
                    let spell = |[v, t, n]: [i32; 3]| format!("{v}/{t}/{n}");
                    word = [spell(indices.map(|(at, _)| at)), spell(indices.map(either))];
                }
                words.push(word);
            }
            counts.iter_mut().skip(list).take(1).for_each(|count| *count += 1);
            for [clean, untidy] in words {
                write!(texts[0], " {clean}").unwrap();
                write!(texts[1], "{}{untidy}", gaps[rng.usize(..gaps.len())]).unwrap();
            }
            texts[0].push('\n');
            texts[1].push_str(["\r", "\r\n", " # f 1 2\n", "\n\nl 1 2\n"][rng.usize(..4)]);
        }
        assert_eq!(obj(&texts[1]).unwrap(), obj(&texts[0]).unwrap(), "{}", texts[1]);
    }
}

#[test]
fn a_model_is_refused_at_the_line_that_passes_a_limit() {
    let materials: String = (0..20_000).map(|at| format!("usemtl {at}\n")).collect();
    assert_says(&obj(materials).unwrap_err(), Some(16_385), "the limit is 16384");
    let face = format!("{TRIANGLE}f{}", " 1".repeat(4097));
    assert_says(&obj(face).unwrap_err(), Some(5), "3 to 4096 corners");
}

#[test]
fn objects_merge_and_negative_indices_count_from_their_own_block() {
    let block = |z: u32| {
        format!("o part{z}\nv 0 0 {z}\nv 1 0 {z}\nv 0 1 {z}\nvn 0 0 1\nf -3//-1 -2//-1 -1//-1\n")
    };
    let mesh = obj((0..3).map(block).collect::<String>()).unwrap();
    let depths: Vec<f32> = triangles(&mesh).flat_map(positions).map(|p| p.z).collect();
    assert_eq!(depths, [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0]);
}

fn polygon(corners: &[Vec2], turn: Quat) -> Mesh {
    let mut text = String::new();
    for corner in corners {
        let Vec3 { x, y, z } = turn * corner.extend(0.0);
        writeln!(text, "v {x} {y} {z}").unwrap();
    }
    let face: String = (1..=corners.len()).map(|i| format!(" {i}")).collect();
    obj(format!("{text}f{face}")).unwrap()
}

#[test]
fn the_notch_of_a_u_stays_open_from_any_corner_in_either_direction() {
    let mut corners: Vec<Vec2> = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
        .map(|(x, y): (u8, u8)| Vec2::new(x.into(), y.into()))
        .into();
    for side in [1.0, -1.0] {
        for _ in 0..corners.len() {
            let mesh = polygon(&corners, Quat::IDENTITY);
            assert_eq!(area(&mesh), 7.0);
            assert_eq!(triangles(&mesh).map(facing).sum::<Vec3>(), Vec3::Z * 7.0 * side);
            corners.rotate_left(1);
        }
        corners.reverse();
    }
}

#[test]
fn concave_faces_in_any_plane_keep_their_area() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..300 {
        let count = rng.usize(4..120);
        let corners: Vec<Vec2> = (0..count)
            .map(|i| Vec2::from_angle(TAU * i as f32 / count as f32) * (0.2 + rng.f32()))
            .collect();
        let expected: f32 =
            (0..count).map(|i| corners[i].perp_dot(corners[(i + 1) % count]) / 2.0).sum();
        let axis = Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5;
        let mesh = polygon(&corners, Quat::from_scaled_axis(axis * TAU));
        assert!((area(&mesh) - expected).abs() < 1e-4);
        let toward_normal: f32 = triangles(&mesh).map(|t| facing(t).dot(t[0].normal.into())).sum();
        assert!((toward_normal - expected).abs() < 1e-4);
    }
}

#[test]
fn a_warped_quad_is_cut_where_it_folds_least_from_any_corner() {
    for face in ["1 2 3 4", "2 3 4 1", "3 4 1 2", "4 3 2 1"] {
        let mesh = obj(format!("v 0 0 0\nv 1 0 0\nv 1 1 1\nv 0 1 0\nf {face}")).unwrap();
        assert!((area(&mesh) - (1.0 + 3_f32.sqrt()) / 2.0).abs() < 1e-6, "{face}");
    }
}

#[test]
fn vertices_keep_their_colours_in_either_range() {
    for (red, grey) in [("1 0 0", "0.5 0.5 0.5"), ("255 0 0", "128 128 128")] {
        let mesh = obj(format!("v 0 0 0 {red}\nv 1 0 0\nv 0 1 0 {grey}\nf 1 2 3")).unwrap();
        let colors: Vec<_> = mesh.vertices().iter().map(|vertex| vertex.color).collect();
        assert_eq!(colors, [[255, 0, 0, 255], [255; 4], [128, 128, 128, 255]]);
    }
}

#[test]
fn equal_vertices_get_one_tangent_as_in_mikktspace() {
    // Two right angles meet at the origin. U runs along X in one, and along X + Y in the other.
    let corners = [[0, 0, 0, 0], [0, 1, 0, -1], [1, 0, 1, 0], [-1, 0, -1, -1]];
    let vertex = |corner: usize| {
        let [x, y, u, v] = corners[corner].map(|value| value as f32);
        Vertex::new(Vec3::new(x, y, 0.0), Vec2::new(u, v))
    };
    let mesh = Mesh::new([0, 1, 2, 0, 3, 1].map(vertex).into(), (0..6).collect()).unwrap();
    // Half of 45 degrees.
    assert_eq!([0, 3].map(|at| mesh.vertices()[at].tangent), [[117, 49, 0, -127]; 2]);
}

#[test]
fn a_fan_of_any_size_gets_tangents_even_with_its_normals_behind_it() {
    const COUNT: u32 = 20_000;
    let rim = (0..COUNT).map(|at| Vec2::from_angle(TAU * at as f32 / COUNT as f32));
    let vertex = |at: Vec2| Vertex {
        normal: [0.0, 0.0, -1.0],
        ..Vertex::new(at.extend(0.0), Vec2::new(at.x, -at.y))
    };
    let indices = (0..COUNT).flat_map(|at| [COUNT, at, (at + 1) % COUNT]).collect();
    let mesh = Mesh::new(rim.chain([Vec2::ZERO]).map(vertex).collect(), indices).unwrap();
    assert!(mesh.vertices().iter().all(|vertex| vertex.tangent == [127, 0, 0, -127]));
}

#[test]
fn tangents_follow_the_texture_and_part_where_it_is_mirrored() {
    let corner = |x, y| Vertex::new(Vec3::new(x, y, 0.0), Vec2::new(x.abs(), -y));
    let corners = vec![corner(0.0, 0.0), corner(0.0, 1.0), corner(1.0, 0.0), corner(-1.0, 0.0)];
    let mesh = Mesh::new(corners, vec![0, 1, 2, 1, 0, 3]).unwrap();
    assert_eq!(mesh.vertices().len(), 6);
    for (triangle, right) in triangles(&mesh).zip([Vec3::X, Vec3::NEG_X]) {
        for Vertex { normal, tangent, .. } in triangle {
            let [x, y, z, w] = tangent.map(|value| f32::from(value) / 127.0);
            assert_eq!((Vec3::from(normal), Vec3::new(x, y, z)), (Vec3::NEG_Z, right));
            assert_eq!(Vec3::from(normal).cross(right) * w, Vec3::Y);
        }
    }
}

#[test]
fn a_broken_model_is_reported_with_its_line() {
    let cases = [
        ("v 1 2", "three coordinates"),
        ("v 1 nan 3", "finite number, found \"nan\""),
        ("v 1 1e39 3", "finite number"),
        ("vn 0 up 0", "found \"up\""),
        ("f 1 \\\n2 9", "vertex 9, but the file has only 3"),
        ("f 1/1 2/1 3/1", "texture coordinate 1, but the file has only 0"),
        ("f 1 2 -4", "vertex -4, but only 3 come before it"),
        ("f 0 1 2", "counted from 1"),
        ("f 1 2", "but has 2"),
        (&format!("f{}", " 1".repeat(4097)), "but has 4097"),
    ];
    for (line, words) in cases {
        let project = Project::new(&[("a.obj", &format!("{TRIANGLE}{line}\n\n"))]);
        let error = project.refusal::<Mesh>("a.obj");
        assert_says(&error, Some(5), words);
        assert_eq!((error.kind, &*error.file), (ErrorKind::Mesh, "./a.obj"));
    }
    let project = Project::new(&[("a.obj", "v 1 2 3"), ("a.blend", TRIANGLE)]);
    assert_says(&project.refusal::<Mesh>("a.obj"), None, "no faces");
    assert_says(&project.refusal::<Mesh>("a.blend"), None, "export it as one of those");
}

#[test]
fn a_damaged_model_loads_soundly_or_is_refused() {
    let sound = format!("s 1\nvt 0 1\nvn 0 0 1\n{CUBE}f 1/1/1 7/1/1 2//1 -1 3 5 4\n");
    let mut rng = Rng::with_seed(5);
    let mut loaded = 0;
    for _ in 0..20_000 {
        let mut bytes = sound.clone().into_bytes();
        damage(&mut bytes, b"vtnfs/\\#-.,e01389  \n\r\0\xA0", &mut rng);
        loaded += u32::from(is_sound(obj(bytes)));
    }
    assert!(loaded > 1000);
}
