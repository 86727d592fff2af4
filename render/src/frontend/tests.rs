//! What the frontend promises, read from its packets.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use crate::packet::{Command, UploadId};
use crate::testing::{CUBE_BYTES, Stage, at, cube};
use crate::*;

fn fills(packet: &Packet) -> Vec<(MeshId, Range<usize>)> {
    let fill = |command: &Command| match command {
        Command::Upload(UploadId::Mesh(id), bytes) => Some((*id, bytes.clone())),
        _ => None,
    };
    packet.commands.iter().filter_map(fill).collect()
}

fn idle(stage: &mut Stage, frames: usize) {
    for _ in 0..frames {
        stage.record();
    }
}

/// Cubes 4 m apart on a square of ground, seen from its middle.
fn city(side: usize) -> Stage {
    let mut stage = Stage::new(2);
    let batch = stage.batch(cube(1.0), Vec3::ONE);
    let place = |row| 4.0 * row as f32 - 2.0 * side as f32;
    for slot in 0..side * side {
        stage.put(slot, batch, at(place(slot % side), 0.0, place(slot / side)));
    }
    stage.view.far = 100.0;
    stage
}

#[test]
fn an_empty_world_records_an_empty_frame() {
    let mut stage = Stage::new(1);
    assert_eq!(stage.frontend.set_object(u32::MAX, None), None);
    let (_, stats) = stage.record();
    assert_eq!((stats.visible, stats.draw_calls, stats.uploads), (0, 0, 0));
}

#[test]
fn a_transform_is_sent_when_it_is_both_seen_and_stale() {
    let mut stage = Stage::new(1);
    let batch = stage.batch(cube(1.0), Vec3::ONE);
    stage.put(3, batch, at(0.0, 0.0, 5.0));
    stage.put(2000, batch, at(0.0, 0.0, -5.0));
    let sent =
        |stage: &mut Stage| Vec::from_iter(stage.record().0.main.instances.iter().map(|i| i.slot));
    assert_eq!(sent(&mut stage), [3]);
    assert_eq!(sent(&mut stage), [0; 0]);
    stage.shift(2000, at(0.0, 0.0, -6.0));
    assert_eq!(sent(&mut stage), [0; 0]);
    stage.view.rotation = Quat::from_rotation_y(3.0);
    assert_eq!(sent(&mut stage), [2000]);
    stage.view.rotation = Quat::IDENTITY;
    assert_eq!(sent(&mut stage), [0; 0]);
}

#[test]
fn draws_go_by_pipeline_then_material_then_mesh() {
    let mut stage = Stage::new(1);
    let meshes = [(); 2].map(|()| stage.frontend.add_mesh(cube(1.0)));
    let materials = [(); 2].map(|()| stage.frontend.add_material(&Default::default()));
    let batches = [(0, 1), (1, 0), (0, 0), (1, 0)]
        .map(|(mesh, material)| stage.frontend.add_batch(meshes[mesh], materials[material]));
    for slot in 0..8 {
        stage.put(slot, batches[slot % 4], at(0.0, 0.0, 5.0));
    }
    stage.shift(2, at(0.0, 0.0, 5.0) * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    let (packet, stats) = stage.record();
    assert_eq!(*packet.main.order, [6, 1, 5, 3, 7, 0, 4, 2]);
    let runs =
        Vec::from_iter(packet.main.draws.iter().map(|draw| (draw.objects.clone(), draw.mirrored)));
    assert_eq!(runs, [(0..1, false), (1..5, false), (5..7, false), (7..8, true)]);
    assert_eq!((stats.visible, stats.draw_calls, stats.uploads), (8, 4, 8));
}

#[test]
fn a_frame_costs_what_moves_and_is_seen_and_not_what_exists() {
    let [small, large] = [100, 400].map(|side| {
        let mut stage = city(side);
        idle(&mut stage, 30);
        stage.shift(0, at(0.0, 0.0, 9.0));
        let (_, stats) = stage.record();
        let read = *stage.world.origins_read.get_mut();
        assert!(read < stats.visible / 4, "{read} read for {stats:?}");
        stats
    });
    assert_eq!(small, large);
    assert_eq!(large.uploads, 1);
}

#[test]
fn a_level_settles_over_several_frames() {
    let mut stage = city(320);
    stage.view.position.y = 1000.0;
    let mut read = || {
        stage.record();
        *stage.world.origins_read.get_mut()
    };
    let reads = Vec::from_iter((0..30).map(|_| read()));
    assert_eq!((reads[0], reads[29]), (320 * 320, 0));
    let steepest = reads.windows(2).map(|pair| pair[0].abs_diff(pair[1])).max();
    assert!(steepest.unwrap() <= 26 * PAGE, "{reads:?}");
}

#[test]
fn one_object_that_comes_to_rest_does_not_rebuild_its_page() {
    let mut stage = city(32);
    stage.view.position.y = 1000.0;
    idle(&mut stage, 20);
    stage.shift(5, at(1.0, 1.0, 1.0));
    for _ in 0..100 {
        stage.record();
        assert!(*stage.world.origins_read.get_mut() <= 4);
    }
}

#[test]
fn moves_are_remembered_while_the_view_has_no_size() {
    let mut stage = city(2);
    idle(&mut stage, 20);
    stage.view.size = [0, 0];
    stage.shift(0, at(0.0, 0.0, 50.0));
    assert_eq!(stage.record().1.visible, 0);
    idle(&mut stage, 20);
    stage.view.size = [4, 3];
    let (packet, _) = stage.record();
    assert_eq!(packet.main.instances[0].row[9..], [0.0, 0.0, 50.0]);
}

#[test]
fn wild_transforms_and_views_leave_other_objects_alone() {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e25, 0.0];
    let mut stage = city(32);
    let sound = stage.view;
    let others = |packet: Packet| {
        Vec::from_iter(packet.main.order.iter().copied().filter(|&slot| slot >= 12))
    };
    let before = others(stage.record().0);
    for (slot, value) in wild.into_iter().enumerate() {
        stage.shift(slot, at(value, 0.0, value));
        stage.shift(slot + 6, Affine3A::from_scale(Vec3::splat(value)));
    }
    for value in wild {
        let views = [
            View { position: Vec3::splat(value), ..sound },
            View { rotation: Quat::from_xyzw(value, 0.0, 0.0, 0.0), ..sound },
            View { fov_y_radians: value, near: value, far: value, ..sound },
        ];
        for view in views {
            stage.view = view;
            stage.record();
        }
        stage.view = sound;
        assert_eq!(others(stage.record().0), before);
    }
}

#[test]
fn mesh_bytes_go_in_order_under_the_budget() {
    let mut stage = Stage::new(1);
    stage.frontend.set_upload_budget(603);
    let [a, b, c] = [(); 3].map(|()| stage.frontend.add_mesh(cube(1.0)));
    assert_eq!(stage.frontend.pending_upload_bytes(), 3 * CUBE_BYTES);
    let (packet, stats) = stage.record();
    assert_eq!(fills(&packet), [(a, 0..600)]);
    assert!((600..CUBE_BYTES).contains(&stats.bytes));
    assert_eq!(fills(&stage.record().0), [(a, 600..1104), (b, 0..96)]);

    stage.frontend.replace_mesh(b, cube(2.0));
    assert_eq!(fills(&stage.record().0), [(b, 0..600)]);
    stage.frontend.remove_mesh(b);
    assert_eq!(stage.frontend.pending_upload_bytes(), CUBE_BYTES);
    assert_eq!(fills(&stage.record().0), [(c, 0..600)]);

    stage.frontend.resend_all();
    assert_eq!(fills(&stage.record().0), [(a, 0..1104), (c, 0..1104)]);
    assert_eq!(stage.frontend.pending_upload_bytes(), 0);
    assert!(stage.record().0.commands.is_empty());
}

#[test]
fn a_flood_of_small_meshes_is_spread_too() {
    let mut stage = Stage::new(1);
    for _ in 0..300 {
        stage.frontend.add_mesh(cube(1.0));
    }
    assert_eq!([(); 3].map(|()| fills(&stage.record().0).len()), [256, 44, 0]);
}

#[test]
fn changes_to_removed_handles_are_ignored() {
    let mut stage = Stage::new(1);
    let source = cube(1.0);
    let mesh = stage.frontend.add_mesh(source.clone());
    let material = stage.frontend.add_material(&Default::default());
    for commands in [4, 0] {
        stage.frontend.remove_mesh(mesh);
        stage.frontend.remove_material(material);
        stage.frontend.replace_mesh(mesh, source.clone());
        stage.frontend.replace_material(material, &Default::default());
        assert_eq!(stage.record().0.commands.len(), commands);
    }
    assert_eq!(Arc::strong_count(&source), 1);
}

#[test]
fn settling_changes_nothing_that_is_seen_even_far_from_the_origin() {
    for (offset, spacing) in [(0.0, 0.0), (0.0, 1e-3), (0.0, 1.0), (3e5, 0.3), (-1e7, 2.0)] {
        let mut stage = Stage::new(1);
        let batches = [0.0, 0.01, 1.0].map(|side| stage.batch(cube(side), Vec3::ONE));
        let place = |slot, prime| offset + (slot * 7919 % prime) as f32 * spacing;
        for slot in 0..1500 {
            stage.put(slot, batches[slot % 3], at(place(slot, 41), offset, place(slot, 43)));
        }
        stage.view.position = Vec3::splat(offset) + Vec3::new(20.0, 0.0, 9.0) * spacing;
        let sweep = |stage: &mut Stage, moving| {
            Vec::from_iter((0..60).map(|turn| {
                for slot in (0..1500).filter(|_| moving) {
                    stage.shift(slot, stage.world.objects[slot].unwrap().1);
                }
                stage.view.rotation = Quat::from_rotation_y(turn as f32 / 9.0);
                stage.record().0.main.order.to_vec()
            }))
        };
        let loose = sweep(&mut stage, true);
        idle(&mut stage, 20);
        assert!(loose.iter().all(|seen| !seen.is_empty()));
        assert!(sweep(&mut stage, false) == loose, "at {offset}, {spacing} apart");
    }
}

#[test]
fn another_view_sees_what_the_main_one_would_and_a_transform_is_still_sent_once() {
    let (mut stage, mut twin) = (city(60), city(60));
    let target = scurry_assets::Texture::from_fn([33, 33], |_, _| [0; 4]).unwrap().into();
    twin.view.rotation = Quat::from_rotation_y(0.7);
    for frame in 0..30 {
        for stage in [&mut stage, &mut twin] {
            stage.shift(frame * 31, at(1.0, 0.0, 9.0));
        }
        stage.frontend.add_camera(&twin.view, &target);
        let ((packet, stats), (alone, _)) = (stage.record(), twin.record());
        let camera = &packet.cameras[0].1;
        assert_eq!((&*camera.order, &camera.draws), (&*alone.main.order, &alone.main.draws));
        assert!(frame == 0 || stats.uploads == 1, "{stats:?}");
    }
}
