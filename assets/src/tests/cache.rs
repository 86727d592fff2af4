//! Loading once, side by side, and freeing.

use std::fs;
use std::sync::{Arc, Barrier};
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

use glam::Vec3;
use parking_lot::{Condvar, Mutex};

use super::{Project, TRIANGLE};
use crate::{
    AssetError, CacheStats, ErrorKind, Handle, Material, Mesh, Resource, Scene, Shape, Source,
};

const BALL: &str = r#"{"type": "sphere", "sphereRadius": 2}"#;

/// Runs `work` on `count` threads that start together, and returns what each gave.
fn at_once<R: Send>(count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    let start = Barrier::new(count);
    let run = |index| {
        start.wait();
        work(index)
    };
    thread::scope(|scope| {
        let threads: Vec<ScopedJoinHandle<'_, R>> =
            (0..count).map(|index| scope.spawn(move || run(index))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn twenty_threads_read_one_file_once() {
    let project = Project::new(&[("Big.obj", &TRIANGLE.repeat(20_000))]);
    let spellings = ["Big.obj", "./big.OBJ", ".\\Big.obj"];
    let meshes: Vec<Handle<Mesh>> = at_once(20, |i| project.load(spellings[i % 3]));
    assert!(meshes.iter().all(|mesh| *mesh == meshes[0]));
    assert_eq!(project.assets.stats(), CacheStats { live: 1, reads: 1 });
    assert_eq!(project.assets.take_warnings().len(), 1);
}

#[test]
fn different_files_load_side_by_side() {
    /// A resource whose loader waits for a second one to start.
    struct Meeting {
        met: bool,
    }

    impl Resource for Meeting {
        const NAME: &'static str = "Meeting";

        fn load(_source: &mut Source<'_>) -> Result<Self, AssetError> {
            static ARRIVED: Mutex<u32> = Mutex::new(0);
            static CHANGED: Condvar = Condvar::new();
            let mut arrived = ARRIVED.lock();
            *arrived += 1;
            CHANGED.notify_all();
            CHANGED.wait_while_for(&mut arrived, |n| *n < 2, Duration::from_secs(60));
            Ok(Self { met: *arrived == 2 })
        }
    }

    let project = Project::new(&[("0", ""), ("1", "")]);
    let met = at_once(2, |i| project.load::<Meeting>(&i.to_string()).get().met);
    assert_eq!(met, [true, true]);
}

#[test]
fn there_is_never_a_second_copy_while_handles_come_and_go() {
    let project = Project::new(&[("a.shape", BALL)]);
    at_once(5, |_| {
        for _ in 0..2000 {
            let held: Handle<Shape> = project.load("a.shape");
            assert_eq!(project.load("./A.shape"), held);
        }
    });
    assert_eq!(project.assets.stats().live, 0);
}

#[test]
fn a_resource_goes_with_its_last_handle() {
    let project = Project::new(&[("a.obj", TRIANGLE)]);
    let first: Handle<Mesh> = project.load("a.obj");
    let second: Handle<Mesh> = project.load("a.obj");
    let mesh = Arc::downgrade(&first.get());
    drop(first);
    assert_eq!(project.assets.stats(), CacheStats { live: 1, reads: 1 });
    drop(second);
    assert!(mesh.upgrade().is_none());
    assert_eq!(project.assets.stats(), CacheStats { live: 0, reads: 1 });

    let _again: Handle<Mesh> = project.load("a.obj");
    assert_eq!(project.assets.stats(), CacheStats { live: 1, reads: 2 });
}

#[test]
fn a_cached_path_needs_no_disk() {
    let project = Project::new(&[("r/a.shape", BALL)]);
    let shape: Handle<Shape> = project.load("R/a.shape");
    fs::remove_dir_all(project.folder.path().join("r")).unwrap();
    assert_eq!(project.load("R/a.shape"), shape);
}

#[test]
fn a_failed_load_can_be_tried_again() {
    let project = Project::new(&[]);
    assert_eq!(project.refusal::<Shape>("a.shape").kind, ErrorKind::Missing);
    project.write("a.shape", "{");
    for error in at_once(5, |_| project.refusal::<Shape>("a.shape")) {
        assert_eq!(error.kind, ErrorKind::Malformed);
    }
    project.write("a.shape", BALL);
    assert_eq!(*project.load::<Shape>("a.shape").get(), Shape::Sphere { radius: 2.0 });
}

#[test]
fn one_file_can_be_loaded_as_two_types() {
    let project = Project::new(&[("a.json", BALL)]);
    let _shape: Handle<Shape> = project.load("a.json");
    let scene: Handle<Scene> = project.load("a.json");
    assert_eq!(scene.get().document.file(), "./a.json");
    assert_eq!(project.assets.stats().live, 2);
}

#[test]
fn an_edit_reaches_every_holder_and_outlives_them() {
    let project = Project::new(&[("a.shape", BALL)]);
    let (mine, theirs): (Handle<Shape>, Handle<Shape>) =
        (project.load("a.shape"), project.load("a.shape"));
    let edited = Shape::Sphere { radius: 3.0 };
    project.assets.replace(&mine, edited.clone());
    assert_eq!(*theirs.get(), edited);
    drop((mine, theirs));
    assert_eq!(*project.load::<Shape>("./A.SHAPE").get(), edited);
    assert_eq!(project.assets.stats(), CacheStats { live: 1, reads: 1 });
}

#[test]
fn a_private_copy_is_edited_alone_and_is_not_kept() {
    let project = Project::new(&[("a.mat", "{}")]);
    let shared = project.load("a.mat");
    let private = shared.private_copy();
    assert_ne!(private, shared);
    assert_eq!((private.path(), private.get()), (None, shared.get()));

    project.assets.replace(&private, Material::colored(Vec3::X));
    assert_eq!(shared.get().diffuse, Vec3::ONE);
    let value = Arc::downgrade(&private.get());
    drop(private);
    assert!(value.upgrade().is_none());
}

#[test]
fn builtin_meshes_are_cached_and_read_nothing() {
    let project = Project::new(&[]);
    let cube = project.load("Builtin:Cube");
    assert_eq!(project.load("builtin:cube"), cube);
    assert_eq!((cube.path(), &*cube.get()), (Some("builtin:cube"), &Mesh::cube()));
    assert_eq!(project.assets.stats(), CacheStats { live: 1, reads: 0 });
    assert!(project.refusal::<Mesh>("builtin:shpere").message.contains("(\"sphere\"?)"));
    assert_eq!(project.refusal::<Shape>("builtin:cube").kind, ErrorKind::Missing);
}
