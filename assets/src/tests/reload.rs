//! Placeholders, a game's own resources, and files that change.

use std::fs;

use glam::Vec3;

use super::{Project, TRIANGLE, assert_says, first_pixel, material_of, png};
use crate::{AssetError, Handle, Material, Mesh, Reloaded, Resource, Shape, Source, identity};

fn watched(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.assets.watch();
    project
}

/// What the second look finds. The first only sees that something is being written.
fn look_twice(project: &Project) -> Reloaded {
    assert_eq!(project.assets.reload_changed(), Reloaded::default());
    project.assets.reload_changed()
}

/// The words of a file, and of each other file that a word such as `@more.txt` names.
#[derive(Debug)]
struct Words(Vec<String>);

impl Resource for Words {
    const NAME: &'static str = "Words";

    fn load(source: &mut Source<'_>) -> Result<Self, AssetError> {
        let mut words = Vec::new();
        for word in source.text()?.split_whitespace() {
            match word.strip_prefix('@') {
                Some("") => panic!("a lone @"),
                Some(name) => words.extend(source.value::<Self>(&source.beside(name))?.0.clone()),
                None => words.push(word.to_owned()),
            }
        }
        Ok(Self(words))
    }
}

#[test]
fn a_games_own_type_is_cached_and_follows_the_files_that_it_was_made_from() {
    let project = watched(&[("t/a.txt", "one @b.txt"), ("t/b.txt", "two")]);
    let words: Handle<Words> = project.load("t/a.txt");
    assert_eq!((&words, words.get().0.join(" ")), (&project.load("./t/a.txt"), "one two".into()));
    assert_eq!(look_twice(&project), Reloaded::default());
    project.write("t/b.txt", "two three");
    assert_eq!(look_twice(&project).changed, [identity(&words)]);
    assert_eq!(words.get().0, ["one", "two", "three"]);
}

#[test]
fn a_loader_that_panics_or_needs_itself_gives_an_error() {
    let project = Project::new(&[("a", "@b"), ("b", "@a"), ("c", "@")]);
    assert_says(&project.refusal::<Words>("a"), None, "it needs itself: ./a > ./b > ./a");
    assert_says(&project.refusal::<Words>("c"), None, "its loader panicked: a lone @");
}

#[test]
fn a_chain_of_files_ends_at_its_limit() {
    let project = Project::new(&[("32", "end")]);
    (0..32).for_each(|at| project.write(&at.to_string(), format!("@{}", at + 1)));
    assert_says(&project.refusal::<Words>("0"), None, "a chain of more than 32");
    assert_eq!(project.load::<Words>("1").get().0, ["end"]);
}

#[test]
fn a_broken_edit_keeps_the_last_good_value_until_it_is_mended_by_a_rename() {
    let project = watched(&[("a.mat", r#"{"diffuse": [1, 0, 0]}"#)]);
    let material: Handle<Material> = project.load("a.mat");
    project.write("a.mat", "{\n\"diffuse\": [0, 1");
    let Reloaded { changed, errors } = look_twice(&project);
    assert_eq!((changed.len(), errors.len(), errors[0].line), (0, 1, Some(2)));
    assert_eq!(look_twice(&project), Reloaded::default());

    let [kept, draft] = ["a.mat", "a.mat~"].map(|name| project.folder.path().join(name));
    fs::remove_file(&kept).unwrap();
    assert_eq!(look_twice(&project).errors.len(), 1);
    assert_eq!(material.get().diffuse, Vec3::X);

    project.write("a.mat~", r#"{"diffuse": [0, 1, 0]}"#);
    fs::rename(draft, kept).unwrap();
    assert_eq!(look_twice(&project).changed, [identity(&material)]);
    assert_eq!(material.get().diffuse, Vec3::Y);
}

#[test]
fn a_change_reaches_all_that_holds_or_was_made_from_the_file() {
    let project = watched(&[
        ("a.obj", &format!("mtllib a.mtl\nusemtl It\n{TRIANGLE}")),
        ("a.mtl", "newmtl It\nmap_Pr r.png"),
        ("a.shape", r#"{"type": "convexHull", "mesh": "a.obj"}"#),
    ]);
    project.write("r.png", png(1, [10; 4]));
    let (mesh, shape) = (project.load::<Mesh>("a.obj"), project.load::<Shape>("a.shape"));
    let material = mesh.get().parts()[0].material.clone().unwrap();
    let surface = material.get().maps().surface;

    project.write("r.png", png(40, [99; 4]));
    let changed = look_twice(&project).changed;
    assert!(changed.contains(&identity(&material)) && !changed.contains(&identity(&mesh)));
    assert_eq!(first_pixel(&surface), [255, 99, 255, 255]);

    project.write("a.mtl", "newmtl It\nKd 0 0 1");
    look_twice(&project);
    assert_eq!((material.get().diffuse, material_of(&mesh.get(), 0).diffuse), (Vec3::Z, Vec3::Z));

    project.write("a.obj", TRIANGLE.repeat(2));
    assert!(look_twice(&project).changed.contains(&identity(&shape)));
    assert_eq!(mesh.get().figures().triangles, 2);
}

#[test]
fn a_placeholder_is_one_error_keeps_its_path_and_gives_way_to_the_file() {
    let project = watched(&[]);
    let load = |path| project.assets.load_or_placeholder::<Mesh>(path).unwrap();
    let mesh = load("new/a.obj");
    assert!(mesh.is_placeholder() && mesh == load(".\\new\\a.obj"));
    assert_eq!((mesh.get().figures().triangles, project.warnings().len()), (12, 1));
    assert_eq!(serde_json::to_value(&mesh).unwrap(), "./new/a.obj");
    assert!(project.assets.load::<Mesh>("new/a.obj").is_err());

    project.write("New/A.obj", TRIANGLE);
    assert_eq!(look_twice(&project).changed, [identity(&mesh)]);
    assert!(!mesh.is_placeholder() && mesh == project.load("New/A.obj"));
    assert_eq!(mesh.get().figures().triangles, 1);
}

#[test]
fn a_cache_that_is_not_watched_ignores_changes() {
    let project = Project::new(&[("a.obj", TRIANGLE)]);
    let _mesh: Handle<Mesh> = project.load("a.obj");
    project.write("a.obj", TRIANGLE.repeat(2));
    assert_eq!(look_twice(&project), Reloaded::default());
}
