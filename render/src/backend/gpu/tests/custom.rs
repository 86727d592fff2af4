//! A game's own shaders.

use scurry_assets::{Assets, Shader};

use super::*;

const TINTED: &str = "
struct Inputs { count: u32, tint: vec3f, turn: mat3x3f, camera_position: vec3f, gain: f32, unset: f32 }
@group(2) @binding(0) var<uniform> inputs: Inputs;

fn paint(in: Fragment, surface: Surface) -> Surface {
    var it = surface;
    it.albedo = inputs.turn * inputs.tint * f32(inputs.count) + inputs.unset;
    it.albedo.b = inputs.camera_position.y * inputs.gain;
    return it;
}";

fn shader(text: &str) -> Handle<Shader> {
    Shader::new(text).into()
}

fn painting(colour: &str) -> String {
    format!(
        "fn paint(in: Fragment, s: Surface) -> Surface {{\n var it = s;\n it.albedo = {colour}; return it; }}"
    )
}

#[test]
fn uniforms_are_filled_by_name_from_the_material_the_settings_and_the_engine() {
    let swap = [0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let mut studio = Studio::with_poster(|it| {
        it.shader = Some(shader(TINTED));
        let values = [("Tint", &[0.1, 0.3, 0.0][..]), ("turn", &swap), ("count", &[2.0])];
        it.uniforms = values.map(|(name, values)| (name.into(), values.into())).into();
    });
    studio
        .set(|it| it.uniforms.0 = [("gain".into(), vec![0.5]), ("count".into(), vec![9.0])].into());
    studio.stage.view.position.y = 0.8;
    assert_shade(studio.middle(), [0.6, 0.2, 0.4]);
    studio.passes(DEFERRED);
    studio.stage.view.position.y = 1.6;
    assert_shade(studio.middle(), srgb([0.6, 0.2, 0.8]));
    assert_eq!(studio.stage.frontend.take_errors(), []);
}

#[test]
fn a_material_with_no_maps_gives_its_shader_texture_coordinates_and_tangents() {
    let own = shader(&painting("vec3f(in.uv.x, in.second_uv.y, abs(in.tangent.x))"));
    let image = Studio::with_poster(|it| it.shader = Some(own)).shoot();
    assert_shade(pixel(&image, 8, 24), [8.5 / 33.0, 24.5 / 33.0, 1.0]);
}

#[test]
fn displaced_vertices_cast_displaced_shadows() {
    let mut studio = Studio::with_wall();
    studio.passes("shadows forward");
    studio.set(|it| (it.shadows.distance, it.shadows.resolution) = (8.0, Some(256)));
    studio.add_cube(1, Vec3::X, at(0.0, 0.0, 2.0));
    let lift = "fn displace(vertex: Vertex, world_from_local: mat4x3f) -> Vertex {
        var it = vertex;
        it.position.y += world_from_local[3].z / 2.0;
        return it;
    }";
    studio.restyle(1, |it| (it.diffuse, it.shader) = (Vec3::X, Some(shader(lift))));
    let image = studio.lit(&[Light { cast_shadows: true, ..sun(Vec3::new(1.0, 0.0, 1.0)) }]);
    let lit = 0.5_f32.sqrt();
    assert_shade(pixel(&image, MID, 5), [lit, 0.0, 0.0]);
    assert_shade(pixel(&image, 24, MID), [lit; 3]);
    assert_eq!(pixel(&image, 25, 12), BLACK);
}

#[test]
fn a_broken_shader_shows_its_error_and_keeps_its_last_sound_version() {
    let own = shader(&painting("nonsense"));
    let mut studio = Studio::with_poster(|it| it.shader = Some(own.clone()));
    assert_eq!(studio.middle(), WHITE);
    let errors = studio.stage.frontend.take_errors();
    assert!(
        errors.len() == 1 && errors[0].line == Some(3) && errors[0].message.contains("nonsense")
    );
    for (colour, expected, errors) in [
        ("vec3f(1, 0, 0)", RED, 0),
        ("vec2f()", RED, 1),
        ("vec3f(0, 1, 0)", GREEN, 0),
        (")", GREEN, 1),
    ] {
        for resource in Assets::new("").replace(&own, Shader::new(painting(colour))) {
            studio.stage.frontend.refresh(resource);
        }
        assert_eq!(
            (studio.middle(), studio.stage.frontend.take_errors().len()),
            (expected, errors)
        );
    }
    studio.renderer.restart().unwrap();
    studio.stage.frontend.resend_all();
    assert_eq!(studio.middle(), GREEN);
}

#[test]
fn what_a_device_would_refuse_is_refused_with_the_cause() {
    let (mut frontend, plain) = (Frontend::default(), painting("vec3f()"));
    let declaring = |declaration| format!("{plain}\n{declaration}");
    let uniform = "@group(2) @binding(0) var<uniform>";
    for (text, line, cause) in [
        (String::new(), None, "must define `fn paint(in: Fragment"),
        ("fn paint() {}".into(), None, "must define `fn paint(in: Fragment"),
        (declaring("fn shade() {}"), Some(4), "redefinition of `shade`"),
        (declaring("override x: f32;"), Some(4), "`override`"),
        (declaring("@group(3) @binding(5) var<uniform> x: f32;"), Some(4), "cannot declare `x`"),
        (declaring("@group(2) @binding(0) var x: sampler;"), Some(4), "cannot declare `x`"),
        (declaring(&format!("{uniform} x: array<vec4f, 2>;")), Some(4), "a vector or a matrix"),
        (declaring(&format!("struct X {{ @size(2048) a: f32 }} {uniform} x: X;")), Some(4), "2048"),
        (painting("sky_sunlight()"), None, "cannot read `sky`"),
        (painting("vec3f(transforms[0][0])"), None, "cannot read `transforms`"),
    ] {
        frontend.add_material(&material(|it| it.shader = Some(shader(&text))));
        let [error] = &frontend.take_errors()[..] else { panic!("{text}") };
        assert!(error.line == line && error.message.contains(cause), "{text}: {error}");
    }
    for (name, cause) in [("tnit", r#"Is it "tint"?"#), ("tint", "takes 3 numbers")] {
        frontend.add_material(&material(|it| {
            (it.shader, it.uniforms) = (Some(shader(TINTED)), [(name.into(), vec![1.0])].into());
        }));
        assert!(frontend.take_errors()[0].message.contains(cause));
    }
    let sampling = "fn effect(p: Pixel) -> vec3f { return vec3f(textureSample(depth_map, linear_sampler, p.uv)); }";
    assert_eq!(frontend.custom_pass("own", &shader(sampling)), None);
    assert!(frontend.take_errors()[0].message.contains("textureLoad"));
}

#[test]
fn a_watched_frame_does_not_wait_for_a_new_shader() {
    let (mut studio, backend) = (Studio::with_poster(|_| {}), &mut backend(true));
    backend.is_live = true;
    shown(&mut studio.stage, backend);
    studio.restyle(0, |it| it.shader = Some(shader(&painting("vec3f(1, 0, 0)"))));
    let mut middle = || pixel(&shown(&mut studio.stage, backend), MID, MID);
    assert_eq!(middle(), WHITE);
    let start = std::time::Instant::now();
    while middle() != RED {
        assert!(start.elapsed().as_secs() < 60);
    }
}

#[test]
fn a_pass_works_on_light_or_on_screen_colours_and_declares_what_it_reads() {
    let mut studio = Studio::with_wall();
    studio.set(|it| (it.tone_mapping, it.quality) = (ToneMapping::None, Quality::High));
    studio.set(|it| it.uniforms.0 = [("reach".into(), vec![10.0])].into());
    let mut own = |text| studio.stage.frontend.custom_pass("own", &shader(text)).unwrap();
    let fog = own("@group(2) @binding(0) var<uniform> reach: f32;
        fn effect(pixel: Pixel) -> vec3f {
            let at = vec2u(pixel.position.xy);
            return textureLoad(picture, at, 0).rgb * view_depth(textureLoad(depth_map, at, 0)) / reach;
        }");
    let normals =
        own("fn effect(pixel: Pixel) -> vec3f { return textureLoad(normal_map, vec2u(), 0).xyz; }");
    for (list, expected) in [
        (vec![Pass::Forward, fog.clone()], Vec3::splat(0.4)),
        (vec![Pass::Geometry, Pass::Lighting, fog.clone(), Pass::ToneMapping], srgb([0.4; 3])),
        (vec![Pass::Geometry, Pass::Lighting, Pass::ToneMapping, fog.clone()], Vec3::splat(0.4)),
    ] {
        studio.set(|it| it.passes = PassList::new(list).unwrap());
        assert_shade(studio.middle(), expected);
    }
    let refusal = |list| PassList::new(list).unwrap_err();
    assert!(refusal(vec![Pass::Forward, normals]).contains(r#""own" reads the G-buffer"#));
    assert!(refusal(vec![fog, Pass::Forward]).contains(r#"must come after "forward""#));
}

#[test]
fn a_pass_that_is_unsound_in_one_list_changes_nothing_there() {
    let mut studio = Studio::with_wall();
    studio.passes(DEFERRED);
    let text = "const_assert !LINEAR; fn effect(pixel: Pixel) -> vec3f { return vec3f(); }";
    let own = studio.stage.frontend.custom_pass("own", &shader(text)).unwrap();
    studio.set(|it| it.passes = PassList::new([&it.passes[..], &[own]].concat()).unwrap());
    assert_eq!(studio.middle(), WHITE);
}

#[test]
fn the_examples_in_the_manual_are_sound() {
    let page = include_str!("../../../../../docs/shaders.md");
    let blocks = page.split("```wgsl").skip(1).map(|rest| rest.split("```").next().unwrap());
    let [surface, pass] = Vec::from_iter(blocks.map(shader)).try_into().unwrap();
    let mut frontend = Frontend::default();
    frontend.add_material(&material(|it| it.shader = Some(surface)));
    assert!(frontend.custom_pass("own", &pass).is_some());
    assert_eq!(frontend.take_errors(), []);
}
