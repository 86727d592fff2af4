//! FBX files, in their text form.

use fastrand::Rng;
use glam::{Vec3, vec3};

use super::{
    Project, assert_near, assert_says, damage, first_pixel, is_sound, material_of, mounted, png,
};
use crate::{Mesh, Model};

/// An L of three squares, 100 units a side, in the XY plane, under a node that lifts it along Z.
const ELL: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "",1
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",2
    P: "FrontAxisSign", "int", "Integer", "",1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *18 { a: 200,0,0,200,100,0,100,100,0,100,200,0,0,200,0,0,0,0 }
        PolygonVertexIndex: *6 { a: 0,1,2,3,4,-6 }
    }
    Model: 2, "Model::Stand", "Null" { Properties70: {
        P: "Lcl Translation", "Lcl Translation", "", "A",0,0,300
    } }
    Model: 3, "Model::Ell", "Mesh" { }
    Material: 4, "Material::Paint", "" { ShadingModel: "phong" }
    Texture: 5, "Texture::Skin", "" {
        FileName: "D:\art\skin.png"
        RelativeFilename: "..\art\skin.png"
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",3,2
    C: "OO",1,3
    C: "OO",4,3
    C: "OP",5,4,"DiffuseColor"
}
"#;

#[test]
fn units_and_axes_become_metres_with_y_up() {
    let z_up = ELL
        .replace(r#""UpAxis", "int", "Integer", "",1"#, r#""UpAxis", "int", "Integer", "",2"#)
        .replace(r#""FrontAxis", "int", "Integer", "",2"#, r#""FrontAxis", "int", "Integer", "",1"#)
        .replace(
            r#"FrontAxisSign", "int", "Integer", "",1"#,
            r#"FrontAxisSign", "int", "Integer", "",-1"#,
        );
    let inches = ELL.replace(r#""Number", "",1"#, r#""Number", "",2.54"#);
    for (text, scale, min, max, normal) in [
        (ELL, 1.0, vec3(-2.0, 0.0, 3.0), vec3(0.0, 2.0, 3.0), Vec3::Z),
        (&inches, 2.54, vec3(-2.0, 0.0, 3.0), vec3(0.0, 2.0, 3.0), Vec3::Z),
        (&z_up, 1.0, vec3(-2.0, 3.0, -2.0), vec3(0.0, 3.0, 0.0), Vec3::Y),
    ] {
        let mesh: Mesh = mounted("a.fbx", text.as_bytes()).unwrap();
        let figures = mesh.figures();
        assert_near(figures.min, min * scale);
        assert_near(figures.max, max * scale);
        assert!((figures.area as f32 - 3.0 * scale * scale).abs() < 1e-3);
        mesh.vertices().iter().for_each(|vertex| assert_near(vertex.normal.into(), normal));
        assert!(mesh.triangles().all(|[a, b, c]| (b - a).cross(c - a).dot(normal) >= 0.0));
    }
}

#[test]
fn nodes_keep_their_tree_and_a_texture_is_found_beside_the_model() {
    let project = Project::new(&[("m/a.fbx", ELL)]);
    project.write("m/skin.png", png(2, [1, 2, 3, 255]));
    let model = project.load::<Model>("m/a.fbx").get();
    let [stand, ell] = model.nodes() else { panic!("{model:?}") };
    assert_eq!((&*stand.name, &*ell.name, ell.parent), ("Stand", "Ell", Some(0)));
    assert_near(stand.position, Vec3::Z * 3.0);
    let material = material_of(&ell.mesh.as_ref().unwrap().get(), 0);
    assert_eq!(first_pixel(&material.texture), [1, 2, 3, 255]);
    assert_eq!(project.assets.take_warnings(), []);
}

#[test]
fn a_damaged_file_loads_soundly_or_is_refused() {
    assert_says(&mounted::<Mesh>("a.fbx", b"v 1 2 3").unwrap_err(), None, "not an FBX file");
    let (mut rng, mut loaded) = (Rng::with_seed(8), 0);
    for _ in 0..1000 {
        let mut bytes = ELL.as_bytes().to_vec();
        damage(&mut bytes, b"0123459-,e{}*\" \n", &mut rng);
        loaded += u32::from(is_sound(mounted("a.fbx", &bytes)));
    }
    assert!(loaded > 100, "{loaded}");
}
