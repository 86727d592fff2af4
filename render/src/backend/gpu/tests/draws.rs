//! Meshes in shared pages, and the runs that draw them with and without multi-draw.

use super::*;

/// A backend for each way of drawing a run. An OpenGL device may have only the second.
fn backends() -> [GpuBackend; 2] {
    [true, false].map(|has_multi_draw| {
        let mut gpu = device::Gpu::open(&instance::of(GraphicsApi::Auto, None), None).unwrap();
        assert!(
            gpu.has_multi_draw || gpu.is_opengl,
            "these tests need a driver with indirect draws"
        );
        gpu.has_multi_draw &= has_multi_draw;
        GpuBackend::new(gpu, None).unwrap()
    })
}

fn no_op_backend() -> GpuBackend {
    GpuBackend::new(
        device::Gpu::open(&instance::no_op(wgpu::Limits::unlimited()), None).unwrap(),
        None,
    )
    .unwrap()
}

/// A square of one colour that faces -Z, with unused vertices that make it `bytes` larger.
fn tile([r, g, b]: [u8; 3], side: f32, bytes: usize) -> Arc<TestMesh> {
    let mut mesh = Arc::into_inner(squares(&[(Vec3::ZERO, Vec3::NEG_Z, side)])).unwrap();
    mesh.vertices.iter_mut().for_each(|vertex| vertex.color = [r, g, b, 255]);
    mesh.vertices.resize(4 + bytes / size_of::<Vertex>(), Vertex::default());
    Arc::new(mesh)
}

/// Full ambient light, and no upload budget.
fn stage() -> Stage {
    let mut stage = Stage::new(1);
    stage.lights = vec![ambient(1.0)];
    stage.frontend.set_upload_budget(usize::MAX);
    stage
}

fn place(stage: &mut Stage, slot: usize, mesh: Arc<TestMesh>, material: MaterialId, at: Vec3) {
    let mesh = stage.frontend.add_mesh(mesh);
    let batch = stage.frontend.add_batch(mesh, material);
    stage.put(slot, batch, Affine3A::from_translation(at));
}

#[test]
fn the_meshes_of_a_material_are_a_run_for_each_page_and_each_shows_in_its_place() {
    for backend in &mut backends() {
        let stage = &mut stage();
        let white = stage.frontend.add_material(&material(|_| {}));
        let color = |x: u32| [7 * x as u8, 255 - 7 * x as u8, 90];
        let columns = || (1..32).step_by(3);
        for x in columns() {
            // The small tiles and the large ones alternate between two pages.
            let bytes = if x == 4 || x == 16 { 5 << 20 } else { 0 };
            place(stage, x as usize, tile(color(x), 0.5, bytes), white, on_wall(x));
        }
        stage.put(40, BatchId(2), at(0.0, 2.0, 4.0));
        let image = shown(stage, backend);
        columns().for_each(|x| assert_eq!(pixel(&image, x, MID), color(x)));
        assert_eq!([pixel(&image, MID, 8), pixel(&image, 7, 8)], [color(7), BLACK]);
        assert_eq!(backend.scene.main.culled.draws.runs.len(), 2);
    }
}

#[test]
fn solid_shadows_are_one_run_whatever_their_materials_and_a_masked_one_keeps_its_holes() {
    let [with, without] = backends().map(|mut backend| {
        let stage = &mut stage();
        let mut settings =
            Settings { passes: pass_list("shadows forward").unwrap(), ..Settings::default() };
        (settings.shadows.distance, settings.shadows.cascades) = (6.0, Some(1));
        stage.frontend.configure(Arc::new(settings));
        stage.lights = vec![Light { cast_shadows: true, ..sun(Vec3::Z) }];
        let materials = [
            material(|_| {}),
            material(|it| it.texture = quarters(2)),
            material(|it| it.double_sided = true),
            material(|it| (it.alpha_mode, it.opacity) = (AlphaMode::Mask, 0.0)),
        ]
        .map(|material| stage.frontend.add_material(&material));
        place(stage, 0, tile(WHITE, 20.0, 0), materials[0], on_wall(MID));
        // The casters are behind the camera.
        for (x, material) in [4, 12, 20, 28].into_iter().zip(materials) {
            place(stage, x as usize, tile(WHITE, 1.0, 0), material, on_wall(x).with_z(-2.0));
        }
        let image = shown(stage, &mut backend);
        let found = [4, 8, 12, 20, 28].map(|x| pixel(&image, x, MID));
        assert_eq!(found, [BLACK, WHITE, BLACK, BLACK, WHITE]);
        assert_eq!(backend.scene.main.shadows[0].1.draws.runs.len(), 2);
        image
    });
    assert_eq!(with, without);
}

#[test]
fn transparent_meshes_blend_from_back_to_front_across_pages_and_sides() {
    for backend in &mut backends() {
        for (double_sided, bytes) in [(false, 0), (false, 5 << 20), (true, 0)] {
            let stage = &mut stage();
            let glass = stage.frontend.add_material(&material(|it| {
                (it.alpha_mode, it.opacity, it.double_sided) =
                    (AlphaMode::Blend, 0.5, double_sided);
            }));
            place(stage, 0, tile(RED, 1.0, 0), glass, Vec3::Z * 4.0);
            place(stage, 1, tile(GREEN, 1.0, bytes), glass, Vec3::Z * 3.0);
            place(stage, 2, tile(BLUE, 1.0, 0), glass, Vec3::Z * 2.0);
            if double_sided {
                stage.shift(1, at(0.0, 0.0, 3.0) * Affine3A::from_rotation_y(std::f32::consts::PI));
            }
            stage.frontend.resend_all();
            assert_shade(pixel(&shown(stage, backend), MID, MID), [0.125, 0.25, 0.5]);
        }
    }
}

#[test]
fn a_mesh_shows_its_former_self_until_its_last_byte_and_leaves_its_neighbours_alone() {
    for backend in &mut backends() {
        let stage = &mut stage();
        let white = stage.frontend.add_material(&material(|_| {}));
        for x in [8, 16, 24] {
            place(stage, x as usize, tile(WHITE, 1.0, 0), white, on_wall(x));
        }
        shown(stage, backend);
        stage.frontend.set_upload_budget(100);
        for [former, next] in [[WHITE, RED], [RED, GREEN], [GREEN, BLUE]] {
            stage.frontend.replace_mesh(MeshId(1), tile(next, 1.0, 0));
            for middle in [former, next] {
                let image = shown(stage, backend);
                assert_eq!([8, 16, 24].map(|x| pixel(&image, x, MID)), [WHITE, middle, WHITE]);
            }
        }
    }
}

#[test]
fn pages_stop_growing_under_churn_and_go_with_the_last_mesh() {
    let (stage, backend) = (&mut stage(), &mut no_op_backend());
    let mut held = |stage: &mut Stage| {
        backend.draw(&stage.record().0);
        assert_eq!(backend.check(), Ok(()));
        backend.scene.meshes.pages.bytes()
    };
    let sources = [0, 40_000, 700_000, 2 << 20].map(|bytes| tile(WHITE, 1.0, bytes));
    let ids = sources.each_ref().map(|source| stage.frontend.add_mesh(source.clone()));
    // The budget leaves some uploads half done when their mesh is replaced again.
    stage.frontend.set_upload_budget(1 << 20);
    let sizes = Vec::from_iter((0..200).map(|frame| {
        stage.frontend.replace_mesh(ids[frame % 3], sources[frame % 4].clone());
        held(stage)
    }));
    assert!(sizes[100..].iter().all(|&size| size == sizes[100] && size < 32 << 20), "{sizes:?}");

    stage.frontend.set_upload_budget(usize::MAX);
    let before = held(stage);
    let huge = tile(WHITE, 1.0, 21 << 20);
    let id = stage.frontend.add_mesh(huge.clone());
    assert_eq!(held(stage), before + crate::resource::byte_len(&*huge) as u64);
    stage.frontend.remove_mesh(id);
    assert_eq!(held(stage), before);

    stage.frontend.set_upload_budget(100);
    stage.frontend.replace_mesh(ids[0], sources[1].clone());
    held(stage);
    ids.into_iter().for_each(|id| stage.frontend.remove_mesh(id));
    assert_eq!(held(stage), 0);
}

#[test]
fn the_no_op_device_takes_the_draws_of_a_gpu() {
    let mut backend = no_op_backend();
    let passes = pass_list("shadows forward").unwrap();
    backend.prepare(Arc::new(Settings { passes, ..Settings::default() }));
    assert_eq!(backend.check(), Ok(()));
    assert!(backend.is_accelerated() && backend.gpu.has_multi_draw);
}

#[test]
fn a_bind_group_is_made_once_and_dropped_after_a_frame_without_it() {
    let GpuBackend { gpu, shared, scene, .. } = &no_op_backend();
    let mut cache = crate::backend::gpu::bind_groups::BindGroupCache::default();
    let other = gpu.buffer("other", 256, wgpu::BufferUsages::UNIFORM);
    let mut frame = |resource: wgpu::BindingResource| {
        let group = cache.get(gpu, &shared.material_layout, [(0, resource)]);
        cache.sweep();
        group
    };
    let first = frame(scene.materials.binding());
    assert_eq!(frame(scene.materials.binding()), first);
    assert_ne!(frame(other.as_entire_binding()), first);
    assert_ne!(frame(scene.materials.binding()), first);
}
