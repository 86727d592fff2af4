//! Other graphics APIs, and devices that lack something.

use naga::back::pipeline_constants::process_overrides;
use naga::back::{glsl, hlsl, msl};

use super::super::depth_loads::as_float_loads;
use super::super::pipeline::parse;
use super::super::setup::COMPILED;
use super::deformations::{deformed, shoot_posed, skin};
use super::*;

const EVERY_PASS: &str = "shadows geometry ambientOcclusion atmosphere lighting transparent exposure \
    bloom blur lensFlare toneMapping fxaa";

fn no_op(limits: wgpu::Limits) -> GpuBackend {
    GpuBackend::new(device::Gpu::open(&instance::no_op(limits), None).unwrap(), None).unwrap()
}

fn settings(names: &str, quality: Quality) -> Arc<Settings> {
    Arc::new(Settings { passes: pass_list(names).unwrap(), quality, ..Settings::default() })
}

/// The entry point of a module in HLSL, MSL and GLSL ES 3.1, or the first error.
fn translate(source: &str, at: usize) -> Result<[String; 3], Box<dyn std::error::Error>> {
    let specialised = |source: &str| {
        let (module, info) = parse(source).unwrap();
        let entry = (module.entry_points[at].stage, module.entry_points[at].name.clone());
        let (module, info) =
            process_overrides(&module, &info, Some((entry.0, &entry.1)), &Default::default())
                .unwrap();
        (module.into_owned(), info.into_owned(), entry)
    };
    let (module, info, _) = specialised(source);
    let [mut in_hlsl, mut in_glsl] = [String::new(), String::new()];
    let written = hlsl::Writer::new(&mut in_hlsl, &Default::default(), &Default::default())
        .write(&module, &info, None)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let (in_msl, written) = msl::write_string(&module, &info, &options, &Default::default())?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    let (module, info) = parse(source).unwrap();
    let (module, info, (shader_stage, entry_point)) =
        specialised(&as_float_loads(source, &module, &info));
    let options = glsl::Options { version: glsl::Version::new_gles(310), ..Default::default() };
    let pipeline = glsl::PipelineOptions { shader_stage, entry_point, multiview: None };
    glsl::Writer::new(&mut in_glsl, &module, &info, &options, &pipeline, Default::default())?
        .write()?;
    Ok([in_hlsl, in_msl, in_glsl])
}

#[test]
fn every_built_in_shader_translates_to_hlsl_msl_and_glsl() {
    let mut backend = no_op(wgpu::Limits::unlimited());
    let mut listed = Vec::new();
    for names in [EVERY_PASS, "sky forward toneMapping", "forward"] {
        let settings = settings(names, Quality::High);
        listed.extend(settings.passes.to_vec());
        backend.configure(&settings, false);
    }
    backend.gpu.is_opengl = true;
    backend.configure(&settings("atmosphere forward toneMapping", Quality::High), false);
    assert!(Pass::ALL.iter().all(|pass| listed.contains(pass)));
    assert_eq!((backend.check(), &backend.refused[..]), (Ok(()), &[][..]));

    let sources = COMPILED.take();
    assert!(sources.len() > Pass::ALL.len());
    for (source, label) in sources {
        let module = parse(&source).unwrap().0;
        for (at, entry) in module.entry_points.iter().enumerate() {
            let name = &entry.name;
            let texts = translate(&source, at).unwrap_or_else(|it| panic!("{label}, {name}: {it}"));
            assert!(
                texts[0].contains(name) && texts[1].contains(name) && texts[2].contains("main()")
            );
            assert_eq!(super::super::varying_loops::derivatives_in(&module, &entry.function), []);
        }
    }
}

#[test]
fn a_pass_that_the_device_cannot_run_is_left_out_once() {
    let limits =
        wgpu::Limits { max_storage_textures_per_shader_stage: 0, ..wgpu::Limits::defaults() };
    let (mut backend, mut stage) = (no_op(limits), Stage::new(1));
    let rest = "shadows geometry ambientOcclusion lighting transparent exposure blur lensFlare toneMapping fxaa";
    for (names, left) in [(EVERY_PASS, rest), ("forward", "forward"), (EVERY_PASS, rest)] {
        stage.frontend.configure(settings(names, Quality::Low));
        backend.draw(&stage.record().0);
        assert_eq!(backend.check(), Ok(()));
        assert_eq!(backend.scene.settings.passes, pass_list(left).unwrap());
        assert_eq!(backend.refused, [Pass::Atmosphere, Pass::Bloom]);
    }
}

/// macOS has no OpenGL that is new enough, and Windows has none without a GPU.
#[test]
#[cfg(target_os = "linux")]
fn opengl_draws_the_same_skin_texture_shadow_lines_and_overlay_as_vulkan() {
    let picture = |api, passes, quality| {
        let mut studio = Studio::with_poster(|it| it.texture = quarters(16));
        studio.renderer = Renderer::offscreen(api).unwrap();
        studio.passes(passes);
        studio.set(|it| (it.quality, it.shadows.distance) = (quality, 8.0));
        let Stage { view, lights, frontend, debug_draw, .. } = &mut studio.stage;
        view.size = [160, 120];
        *lights =
            vec![Light { cast_shadows: true, ..sun(Vec3::new(0.2, -1.0, 1.0)) }, ambient(0.2)];
        let corner = |uv: Vec2| OverlayVertex { position: 30.0 * uv, uv, color: [0, 99, 0, 99] };
        debug_draw
            .add_overlay(Overlay::new(&[Vec2::ZERO, Vec2::X, Vec2::Y].map(corner), &[0, 1, 2]))
            .unwrap();
        debug_draw.add_line([-3.0, 3.0].map(|x| Vec3::new(x, 0.5, 3.0)), Vec3::ONE);
        let random = &mut fastrand::Rng::with_seed(5);
        let mesh = frontend.add_mesh(Arc::new(deformed(random)));
        let paint = frontend.add_material(&material(|_| {}));
        let batch = frontend.add_batch(mesh, paint);
        studio.stage.put(1, batch, at(0.0, 0.2, 1.6));
        let [posed, at_rest] = [&[skin(random)][..], &[]].map(|it| shoot_posed(&mut studio, it).0);
        assert!(mean_difference(&posed, &at_rest) > 1.0);
        assert!(studio.renderer.description().ends_with(if api == GraphicsApi::OpenGl {
            "Gl"
        } else {
            "Vulkan"
        }));
        posed
    };
    for (passes, quality) in [
        ("shadows forward", Quality::Low),
        ("shadows sky forward toneMapping", Quality::High),
        (EVERY_PASS, Quality::Low),
    ] {
        let [found, wanted] =
            [GraphicsApi::OpenGl, GraphicsApi::Vulkan].map(|api| picture(api, passes, quality));
        let difference = mean_difference(&found, &wanted);
        assert!(difference < 0.5, "{passes} at {quality:?}: {difference} of 255");
    }
}

#[cfg(target_os = "linux")]
fn mean_difference(a: &Image, b: &Image) -> f32 {
    let sum: u32 = a.rgba.iter().zip(&b.rgba).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    sum as f32 / (3 * a.width * a.height) as f32
}
