//! What the scenes must show at any speed.

use crate::scenes::horde::Referee;
use crate::scenes::{Scene, Variant};
use scurry::Report;

fn play(scene: Scene, count: usize, workers: usize, chunk_size: usize) -> Report {
    let app =
        scene.app(count, &Variant::default()).workers(workers).option("Chunk Size", chunk_size);
    let mut engine = app.strict().build().unwrap();
    (0..60).for_each(|_| engine.step().unwrap());
    engine.report()
}

#[test]
fn every_scene_is_the_same_at_any_worker_count() {
    for scene in Scene::ALL.into_iter().filter(|&scene| scene != Scene::Airlock) {
        let count =
            if matches!(scene, Scene::Pile | Scene::Crowd | Scene::Horde) { 500 } else { 21_000 };
        let facts = |report: Report| (report.world_hash, report.visible, report.changes);
        let alone = facts(play(scene, count, 1, 0));
        for (workers, chunk_size) in [(2, 0), (3, 16), (8, 0)] {
            assert_eq!(facts(play(scene, count, workers, chunk_size)), alone, "{scene:?}");
        }
    }
}

#[test]
fn every_scene_plays_the_same_frames_again_after_a_rollback() {
    for scene in Scene::ALL.into_iter().filter(|&scene| scene != Scene::Airlock) {
        let count =
            if matches!(scene, Scene::Pile | Scene::Crowd | Scene::Horde) { 500 } else { 3000 };
        let app = scene.app(count, &Variant::default()).workers(2).args(["--verify-rollback", "2"]);
        let mut engine = app.strict().build().unwrap();
        (0..60).for_each(|_| engine.step().unwrap());
        assert_eq!(engine.report().world_hash, play(scene, count, 2, 0).world_hash, "{scene:?}");
    }
}

#[test]
fn a_horde_closes_in_on_its_runners_and_none_of_it_goes_through_a_wall() {
    use scurry_navigation::{AgentState, AgentStatus, NavigationAgent};

    let mut engine =
        Scene::Horde.app(600, &Variant::default()).workers(2).strict().build().unwrap();
    let (mut referee, mut caught_up) = (Referee::default(), std::collections::BTreeSet::new());
    for _ in 0..1800 {
        engine.step().unwrap();
        referee.watch(engine.world());
        let agents = engine.world().all_with::<NavigationAgent>().map(|(nut, _)| nut);
        let arrived =
            agents.filter(|&it| AgentState::of(it).unwrap().status == AgentStatus::Arrived);
        caught_up.extend(arrived.map(|nut| nut.id()));
    }
    assert!(
        referee.fouls == 0 && caught_up.len() > 200,
        "{} and {}",
        referee.fouls,
        caught_up.len()
    );
    // From anywhere in the maze, this leads through its outer wall.
    let far = scurry::glam::Vec3::X * 100.0;
    engine.edit(|world| world.edit(*caught_up.last().unwrap()).translate(far).id());
    referee.watch(engine.world());
    assert_eq!(referee.fouls, 1, "the referee sees one that does");
}

#[test]
fn a_swarm_is_one_draw_for_each_pair_of_mesh_and_material() {
    assert_eq!(play(Scene::Swarm, 10_000, 2, 0).draw_calls, 16);
}

#[test]
fn a_crowd_is_one_draw_and_sends_a_matrix_for_each_bone() {
    let Report { draw_calls, visible, packet_bytes, .. } = play(Scene::Crowd, 300, 2, 0);
    assert_eq!((draw_calls, visible, packet_bytes / (300 * 48)), (1, 300, 24 + 1));
}

#[test]
fn what_a_city_sends_does_not_grow_with_it() {
    let [small, large] = [140_000, 420_000].map(|count| play(Scene::City, count, 2, 0));
    assert!(small.visible > 10_000 && small.visible.abs_diff(large.visible) < 300);
    assert!(large.packet_bytes < small.packet_bytes * 11 / 10);
    // A transform is 48 bytes, and an object that is still costs only its place in the order.
    assert!(large.packet_bytes < large.visible * 6, "{large:?}");
}

#[test]
#[cfg(feature = "lua")]
fn the_lua_swarm_flies_as_the_rust_one_does() {
    use scurry::{App, MeshNut, NutRef, Transform};

    let project = tempfile::tempdir().unwrap();
    crate::scenes::lua_swarm::write_project(project.path()).unwrap();
    let fly = |app: App| -> Vec<Transform> {
        let mut engine = app.workers(2).strict().build().unwrap();
        (0..120).for_each(|_| engine.step().unwrap());
        engine.world().all::<MeshNut>().map(NutRef::transform).collect()
    };
    let scripted = fly(Scene::LuaSwarm.app(1000, &Variant::default()).project(project.path()));
    let compiled = fly(Scene::Swarm.app(1000, &Variant::default()));
    assert_eq!((scripted.len(), compiled.len()), (1000, 1000));
    for (scripted, compiled) in scripted.iter().zip(compiled) {
        assert_eq!(scripted.position, compiled.position);
        assert!(scripted.rotation.abs_diff_eq(compiled.rotation, 1e-4));
    }
}

#[test]
#[cfg(feature = "graphics")]
fn props_go_through_every_pass_of_the_real_backend_with_no_gpu() {
    let report = play(Scene::Props, 4000, 2, 0);
    assert!(report.renderer.contains("Noop"), "{}", report.renderer);
    assert!(report.gpu_pass_ms.contains_key("shadows") && report.render_thread_ms > 0.0);
    assert_eq!(report.gpu_meshes, 2001);
}
