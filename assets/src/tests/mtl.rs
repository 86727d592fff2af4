//! An OBJ model's materials, as exporters write them.

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::{Project, TRIANGLE, damage, encodings, first_pixel, material_of, png};
use crate::{AlphaMode, Material, Mesh, Model, TextureWrap};

const RED: [u8; 4] = [255, 0, 0, 255];

fn project() -> Project {
    let project = Project::new(&[("m/a.obj", &format!("mtllib a.mtl\nusemtl It\n{TRIANGLE}"))]);
    project.write("m/my tex.png", png(2, RED));
    project.write("m/textures/far.png", png(2, RED));
    project.write("m/grey.png", png(2, [90, 90, 90, 255]));
    project
}

fn read(project: &Project, statements: &str) -> Material {
    project.write("m/a.mtl", format!("newmtl It\n{statements}"));
    material_of(&project.load::<Mesh>("m/a.obj").get(), 0)
}

#[test]
fn a_texture_loads_through_options_spaces_and_backslashes() {
    let project = project();
    let material = read(&project, "map_Kd -o 0 1 0 -s 2 2 1 my tex.png\nd 1\nTr 0");
    assert_eq!(first_pixel(&material.texture), RED);
    assert_eq!((material.uv_scale, material.uv_offset), (Vec2::splat(2.0), Vec2::new(0.0, -2.0)));
    assert_eq!((material.opacity, material.alpha_mode), (1.0, AlphaMode::Opaque));
    for name in [
        r".\textures\far.png",
        r"..\m\textures\far.png",
        r"C:\Users\Artist\far.png",
        "/home/artist/my tex.png",
        "\"my tex.png\"",
        "-bm 1 -blendu off -mm 0 1 my tex.png # the skin",
    ] {
        assert_eq!(first_pixel(&read(&project, &format!("map_Kd {name}")).texture), RED, "{name}");
    }
    assert_eq!(read(&project, "map_Kd -o 0 3e38 -s 1 3e38 my tex.png").uv_offset, Vec2::ZERO);
    assert_eq!(read(&project, "map_Kd -clamp on my tex.png").texture_wrap, TextureWrap::Clamp);
    assert_eq!(project.assets.take_warnings(), []);
}

#[test]
fn opacity_is_read_however_it_is_spelled() {
    let project = project();
    for (text, opacity) in
        [("d 0.25", 0.25), ("Tr 0.75", 0.25), ("Tr 1", 1.0), ("Tr 1\nd 0.5", 0.5)]
    {
        let material = read(&project, text);
        assert_eq!(material.opacity, opacity, "{text}");
        assert_eq!(material.alpha_mode == AlphaMode::Blend, opacity < 1.0);
    }
}

#[test]
fn an_opacity_map_cuts_holes_and_is_named_if_it_is_another_image() {
    let project = project();
    assert_eq!(read(&project, "map_Kd grey.png\nmap_d grey.png").alpha_mode, AlphaMode::Mask);
    assert_eq!(project.assets.take_warnings(), []);
    assert_eq!(read(&project, "map_Kd grey.png\nmap_d my tex.png").alpha_mode, AlphaMode::Mask);
    assert!(project.warnings().concat().starts_with("./m/a.mtl:3: map_d is left out"));
}

#[test]
fn a_library_reads_the_same_in_any_encoding_and_a_bad_line_costs_only_itself() {
    let project = project();
    let clean = read(&project, "Kd 0.5\nNs 20\nPr 0.3\nPm 1");
    assert_eq!((clean.diffuse, clean.specularity), (Vec3::splat(0.5), 20.0));
    assert_eq!((clean.roughness, clean.metalness), (Some(0.3), 1.0));
    for bytes in encodings("# é\r\nnewmtl It\r\n\tkd 0,5 0,5 0,5\r\nNs 20 # x\r\nPr .3\r\nPm 1") {
        project.write("m/a.mtl", bytes);
        assert_eq!(material_of(&project.load::<Mesh>("m/a.obj").get(), 0), clean);
    }
    assert_eq!(read(&project, "Kd 0.5\nKs red\nNs 20\nPr 0.3\nPm 1"), clean);
    assert_eq!(project.warnings(), ["./m/a.mtl:3: expected a finite number, found \"red\""]);
}

#[test]
fn a_bump_map_is_heights_if_grey_and_otherwise_normals() {
    let project = project();
    let (grey, colored) = (read(&project, "bump grey.png"), read(&project, "bump my tex.png"));
    assert!(grey.height_map.is_some() && grey.normal_map.is_none());
    assert!(colored.height_map.is_none() && colored.normal_map.is_some());
}

#[test]
fn objects_become_nodes_and_materials_become_parts() {
    let faces = "o Hull\nusemtl Red\nf 1 2 3\nusemtl Blue\nf 1 3 2\no Fin\nusemtl Red\nf 2 3 1\n";
    let project = Project::new(&[
        ("a.obj", &format!("mtllib one.mtl two b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n{faces}")),
        ("one.mtl", "newmtl Red\nKd 1 0 0"),
        ("two b.mtl", "newmtl Blue\nKd 0 0 1"),
    ]);
    let whole = project.load::<Mesh>("a.obj").get();
    let parts: Vec<_> = whole.parts().iter().map(|part| part.indices.clone()).collect();
    assert_eq!(parts, [0..6, 6..9]);
    assert_eq!([0, 1].map(|part| material_of(&whole, part).diffuse), [Vec3::X, Vec3::Z]);

    let model = project.load::<Model>("a.obj").get();
    let names: Vec<_> = model.nodes().iter().map(|node| &node.name).collect();
    assert_eq!(names, ["Hull", "Fin"]);
    let fin = model.nodes()[1].mesh.clone().unwrap();
    assert_eq!(fin, project.load("a.obj#mesh/1"));
    assert_eq!(fin.get().parts()[0].material, whole.parts()[0].material);
}

#[test]
fn whatever_is_missing_the_whole_mesh_loads_with_one_message() {
    let project = project();
    assert_eq!(project.load::<Mesh>("m/a.obj").get().figures().triangles, 1);
    assert_eq!(project.warnings(), ["./m/a.obj:1: its material file \"a.mtl\" is missing"]);

    assert!(read(&project, "map_Kd gone.png\nmap_Ke gone.png").texture.unwrap().is_placeholder());
    let [warning] = &project.assets.take_warnings()[..] else { panic!("one warning") };
    assert!(warning.placeholder && warning.file == "./m/gone.png", "{warning}");
    assert!(warning.message.ends_with("(named by ./m/a.obj)"), "{warning}");

    project.write("m/a.mtl", "newmtl Its");
    assert!(material_of(&project.load::<Mesh>("m/a.obj").get(), 0).texture.is_some());
    assert_eq!(project.warnings(), ["./m/a.obj:2: there is no material \"It\" (\"Its\"?)"]);
}

#[test]
fn a_damaged_library_never_costs_the_mesh() {
    let sound = "newmtl It\nKd 1 0.5 0\nNs 9\nd 0.5\nKe 2 2 2\nillum 2\nmap_Kd -o 0 1 -s 2 2 1 -clamp on \\\nmy tex.png # x\n";
    let (project, mut rng) = (project(), Rng::with_seed(6));
    for _ in 0..1500 {
        let mut bytes = sound.as_bytes().to_vec();
        damage(&mut bytes, b"-os\\/#\".,e019 \n\r\0\xA0\xC3", &mut rng);
        project.assets.mount("m/a.mtl", bytes);
        let material = material_of(&project.load::<Mesh>("m/a.obj").get(), 0);
        assert!(material.diffuse.max_element() <= 1.0 && (0.0..=1.0).contains(&material.opacity));
        assert!(material.emissive.is_finite());
    }
    assert!(!project.warnings().concat().contains("panicked"));
}

#[test]
fn names_that_differ_only_in_stray_bytes_stay_apart_and_utf8_names_stay_whole() {
    let project = project();
    let names = [b"\xC4\xEE\xEC", b"\xCB\xE5\xF1", "Brücke".as_bytes()];
    let (mut mtl, mut obj) = (b"# \xA9 2009\n".to_vec(), b"# \xFF\nmtllib a.mtl\n".to_vec());
    for (name, color) in names.into_iter().zip(["1 0 0", "0 1 0", "0 0 1"]) {
        mtl.extend([b"newmtl ", name, b"\nKd ", color.as_bytes(), b"\n"].concat());
        obj.extend([b"o ", name, b"\nusemtl ", name, b"\n", TRIANGLE.as_bytes()].concat());
    }
    project.write("m/a.mtl", mtl);
    project.write("m/a.obj", obj);

    let mesh = project.load::<Mesh>("m/a.obj").get();
    assert_eq!([0, 1, 2].map(|part| material_of(&mesh, part).diffuse), Vec3::AXES);
    let model = project.load::<Model>("m/a.obj").get();
    let names = Vec::from_iter(model.nodes().iter().map(|node| node.name.as_str()));
    assert_eq!(names, ["%C4%EE%EC", "%CB%E5%F1", "Brücke"]);
    assert_eq!(project.warnings(), [""; 0]);
}
