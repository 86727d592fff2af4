//! What the pixels must show of the tree. These need a Vulkan, Metal or DirectX driver.

use crate::harness::*;
use crate::resources::reloading;
use scurry::glam::uvec2;
use scurry::prelude::*;
use scurry::{ErrorKind, Image, InputEvent};
use serde_json::{Value, json};

pub const BLACK: Vec3 = Vec3::ZERO;
pub const RED: Vec3 = Vec3::X;
pub const GREEN: Vec3 = Vec3::Y;
pub const BLUE: Vec3 = Vec3::Z;
pub const AHEAD: Vec3 = vec3(0.0, 0.0, 5.0);
pub const LEFT: Vec3 = vec3(-2.0, 0.0, 5.0);
pub const RIGHT: Vec3 = vec3(2.0, 0.0, 5.0);

/// Every frame is drawn, so a picture shows what the backend has made of the changes.
fn dark_studio() -> Game {
    Game::new(weightless(App::new()).workers(2).option("Headless Drawing", true))
}

/// Lit so that every surface has just its own colour.
pub fn studio() -> Game {
    let mut game = dark_studio();
    game.attach(&daylight());
    game
}

fn daylight() -> Value {
    json!({"type": "LightNut", "name": "Day", "intensity": 0, "ambientIntensity": 1})
}

fn matte(colour: Vec3) -> Material {
    let mut material = Material::colored(colour);
    material.smoothness = 0.0;
    material
}

fn shown(game: &Game, mesh: &str, colour: Vec3) -> MeshNut {
    MeshNut::new(game.world().load(mesh).unwrap(), matte(colour).into())
}

fn cube(game: &mut Game, colour: Vec3, at: Vec3) -> NutId {
    let mesh = shown(game, "builtin:cube", colour);
    game.edit(|world| world.spawn(mesh).set_position(at).id())
}

pub fn shoot(game: &mut Game) -> Image {
    game.run(1);
    game.engine.screenshot().unwrap()
}

/// The colour at which the default camera sees a point of its own space.
pub fn colour(image: &Image, point: Vec3) -> Vec3 {
    let scale = image.height as f32 / 2.0 / (point.z * 35.0_f32.to_radians().tan());
    let x = (image.width as f32 / 2.0 + point.x * scale) as usize;
    let y = (image.height as f32 / 2.0 - point.y * scale) as usize;
    let pixel = &image.rgba[(y * image.width as usize + x) * 4..];
    vec3(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 255.0
}

/// What is to the left, ahead and to the right.
pub fn row(game: &mut Game) -> [Vec3; 3] {
    let image = shoot(game);
    [LEFT, AHEAD, RIGHT].map(|point| colour(&image, point))
}

fn lit_pixels(image: &Image) -> usize {
    image.rgba.chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count()
}

#[test]
fn an_empty_world_is_its_background_colour_at_the_window_size() {
    let app = App::new().option("Background Color", json!([0.2, 0.7, 0.7]));
    let image = shoot(&mut Game::new(app.workers(1).option("Window Size", json!([37, 20]))));
    assert_eq!((image.width, image.height), (37, 20));
    assert_eq!(image.rgba, [51, 179, 179, 255].repeat(37 * 20));
}

#[test]
fn x_is_right_y_is_up_z_is_forward_and_positive_angles_look_up_and_left() {
    let game = &mut studio();
    let above = vec3(0.0, 2.0, 5.0);
    for (colour, at) in
        [(RED, RIGHT), (GREEN, above), (BLUE, AHEAD), (RED, AHEAD * 1.5), (GREEN, -AHEAD)]
    {
        cube(game, colour, at);
    }
    let image = shoot(game);
    let below = above.with_y(-2.0);
    assert_eq!(
        [RIGHT, above, AHEAD, LEFT, below].map(|at| colour(&image, at)),
        [RED, GREEN, BLUE, BLACK, BLACK]
    );

    for (angles, wanted) in
        [([0.38, 0.0, 0.0], GREEN), ([0.0, -0.38, 0.0], RED), ([0.0, 0.38, 0.0], BLACK)]
    {
        let camera =
            json!({"type": "CameraNut", "name": "Eye", "isActive": true, "eulerAngles": angles});
        let camera = game.attach(&camera);
        assert_eq!(row(game)[1], wanted, "{angles:?}");
        game.destroy(camera);
    }
}

#[test]
fn the_first_active_camera_in_tree_order_draws_and_with_none_a_default_one() {
    let game = &mut studio();
    for (colour, x) in [(RED, 0.0), (GREEN, 50.0), (BLUE, 100.0)] {
        cube(game, colour, AHEAD.with_x(x));
    }
    let scene = game.id("Scene");
    let mut camera = |parent, x| {
        game.edit(|world| {
            world.spawn_under(parent, CameraNut::active(70.0)).set_position(Vec3::X * x).id()
        })
    };
    // The younger one comes first in the tree.
    let (older, younger) = (camera(NutId::ROOT, 50.0), camera(scene, 100.0));
    assert_eq!(row(game)[1], BLUE);
    game.set(younger, |nut| {
        nut.modify_component(|camera: &mut CameraNut| camera.is_active = false)
    });
    let wide = shoot(game);
    assert_eq!(colour(&wide, AHEAD), GREEN);
    game.set(older, |nut| nut.modify_component(|camera: &mut CameraNut| camera.fov = 38.6));
    assert_about(lit_pixels(&shoot(game)) as f32 / lit_pixels(&wide) as f32, 4.0, 0.5);
    game.set(older, |nut| nut.modify_component(|camera: &mut CameraNut| camera.far = 4.0));
    assert_eq!(row(game)[1], BLACK);
    game.destroy(older);
    assert_eq!(row(game)[1], RED);
}

#[test]
fn each_type_of_light_shines_and_fades_as_its_properties_say() {
    let game = &mut dark_studio();
    let wall = cube(game, Vec3::ONE, AHEAD + Vec3::Z * 0.5);
    game.set(wall, |nut| nut.set_scale(vec3(20.0, 20.0, 1.0)));
    assert_eq!(row(game), [BLACK; 3]);
    // To the right, a light at the origin is 5.39 m away and 0.38 rad off its axis.
    let (far, slant) = (RIGHT.length(), RIGHT.normalize().z);
    for (properties, ahead, right) in [
        (json!({"lightType": "directional", "quadraticAttenuation": 0}), 1.0, 1.0),
        (
            json!({"lightType": "directional", "eulerAngles": [0, std::f32::consts::FRAC_PI_3, 0]}),
            0.5,
            0.5,
        ),
        (json!({"lightType": "directional", "eulerAngles": [0, 3, 0]}), 0.0, 0.0),
        (json!({}), 1.0, slant),
        (json!({"intensity": 0.5, "ambientIntensity": 0.25}), 0.75, slant * 0.5 + 0.25),
        (json!({"position": [0, 0, 9], "ambientIntensity": null}), 0.1, 0.1),
        (json!({"linearAttenuation": 0.2}), 0.5, slant / (1.0 + 0.2 * far)),
        (
            json!({"quadraticAttenuation": 0.04, "intensity": 0, "ambientIntensity": 1}),
            0.5,
            1.0 / (1.0 + 0.04 * far * far),
        ),
        (
            json!({"lightType": "spot", "spotlightInnerAngle": 0.2, "spotlightOuterAngle": 0.3}),
            1.0,
            0.0,
        ),
        (
            json!({"lightType": "spot", "spotlightInnerAngle": 0.45, "spotlightOuterAngle": 0.5}),
            1.0,
            slant,
        ),
        (
            json!({"lightType": "spot", "spotlightInnerAngle": 0.1, "spotlightOuterAngle": 0.2, "eulerAngles": [0, -0.38, 0]}),
            0.0,
            slant,
        ),
    ] {
        let mut light = json!({"type": "LightNut", "name": "Lamp", "ambientIntensity": 0,
            "diffuseColor": [1, 0.5, 0], "ambientColor": [1, 0.5, 0]});
        light.as_object_mut().unwrap().extend(properties.as_object().unwrap().clone());
        println!("{properties}");
        let light = game.attach(&light);
        let [_, seen_ahead, seen_right] = row(game);
        assert_near(seen_ahead, vec3(1.0, 0.5, 0.0) * ahead, 0.015);
        assert_near(seen_right, vec3(1.0, 0.5, 0.0) * right, 0.015);
        game.destroy(light);
    }
    // Lights add up, and more than eight of them too.
    for _ in 0..20 {
        game.attach(&json!({"type": "LightNut", "name": "Candle", "intensity": 0.04, "ambientIntensity": 0}));
    }
    assert_near(row(game)[1], Vec3::splat(0.8), 0.015);
}

#[test]
fn a_mirrored_or_stretched_object_is_not_inside_out_and_is_lit_by_its_true_normals() {
    let game = &mut dark_studio();
    game.attach(&json!({"type": "LightNut", "name": "Sun", "lightType": "directional", "ambientIntensity": 0}));
    let parent = game.edit(|world| world.spawn(WorldNut).set_position(AHEAD).id());
    let id = cube(game, Vec3::ONE, AHEAD);
    game.set(id, |nut| nut.reparent(parent));
    let plain = shoot(game);
    assert_eq!(colour(&plain, AHEAD), Vec3::ONE);
    let mirror = vec3(-1.0, 1.0, 1.0);
    for (outer, inner) in
        [(Vec3::ONE, mirror), (mirror, Vec3::ONE), (mirror, mirror), (-Vec3::ONE, Vec3::ONE)]
    {
        game.set(parent, |nut| nut.set_scale(outer));
        game.set(id, |nut| nut.set_scale(inner));
        assert_eq!(shoot(game), plain, "{outer} above {inner}");
    }
    // A face at 45 degrees that is stretched threefold sideways has the normal (1, 0, -3).
    game.set(id, |nut| nut.set_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_4)));
    for x in [3.0, -3.0] {
        game.set(parent, |nut| nut.set_scale(vec3(x, 1.0, 1.0)));
        assert_near(colour(&shoot(game), AHEAD + Vec3::X), Vec3::splat(0.9487), 0.01);
    }
}

#[test]
fn a_nut_is_drawn_while_it_is_visible_has_a_mesh_and_lives() {
    let game = &mut studio();
    let (parent, child) = (cube(game, RED, LEFT), cube(game, GREEN, RIGHT));
    game.set(child, |nut| nut.reparent(parent));
    assert_eq!(row(game), [RED, BLACK, GREEN]);
    game.set(parent, |nut| nut.modify_component(|mesh: &mut MeshNut| mesh.visible = false));
    assert_eq!(row(game), [BLACK, BLACK, GREEN]);
    game.run(40);
    game.set(parent, |nut| nut.modify_component(|mesh: &mut MeshNut| mesh.visible = true));
    game.set(child, |nut| nut.modify_component(|mesh: &mut MeshNut| mesh.material = None));
    assert_eq!(row(game), [RED, BLACK, Vec3::ONE]);
    game.set(child, |nut| nut.modify_component(|mesh: &mut MeshNut| mesh.mesh = None));
    game.set(parent, |nut| nut.remove::<MeshNut>());
    assert_eq!(row(game), [BLACK; 3]);
    let blue = shown(game, "builtin:sphere", BLUE);
    game.set(child, |nut| nut.insert(blue));
    assert_eq!(row(game), [BLACK, BLACK, BLUE]);

    game.act(move |cx| cx.edit(parent).destroy());
    assert_eq!(lit_pixels(&game.engine.screenshot().unwrap()), 0);
    // These take the two slots.
    game.edit(|world| world.spawn(WorldNut).set_position(LEFT).id());
    cube(game, RED, AHEAD);
    assert_eq!(row(game), [BLACK, RED, BLACK]);
}

#[test]
fn an_edit_shows_on_all_who_share_a_material_or_a_mesh_and_not_on_a_private_copy() {
    let game = &mut studio();
    let shared = shown(game, "builtin:cube", RED);
    let (mesh, material) = (shared.mesh.clone().unwrap(), shared.material.clone().unwrap());
    let own = MeshNut::new(mesh.private_copy(), material.private_copy());
    for (nut, at) in [(shared.clone(), LEFT), (shared, AHEAD), (own, RIGHT)] {
        game.edit(|world| world.spawn(nut).set_position(at).id());
    }
    assert_eq!(row(game), [RED; 3]);
    assert_eq!((game.engine.report().visible, game.engine.report().draw_calls), (3, 2));
    game.act(move |cx| cx.set_shared(&material, matte(BLUE)));
    assert_eq!(row(game), [BLUE, BLUE, RED]);
    game.act(move |cx| cx.set_shared(&mesh, Mesh::capsule()));
    let image = shoot(game);
    let heads = [LEFT, AHEAD, RIGHT].map(|at| colour(&image, at + Vec3::Y * 0.8));
    assert_eq!(heads, [BLUE, BLUE, BLACK]);
}

#[test]
fn spawns_with_an_inline_material_are_one_draw_and_an_edit_changes_only_its_own() {
    let game = &mut studio();
    let material = json!({"diffuse": RED, "smoothness": 0});
    let spawn = |game: &mut Game, at: Vec3| {
        let nut = game.attach(&json!({
            "type": "MeshNut", "name": "Spark", "mesh": "builtin:cube", "material": material, "position": at,
        }));
        (nut, game.nut(nut).get::<MeshNut>().unwrap().material.clone().unwrap())
    };
    let seen = |game: &mut Game| (row(game), game.engine.report().draw_calls);
    let [(first, left), (_, middle), _] = [LEFT, AHEAD, RIGHT].map(|at| spawn(game, at));
    assert_eq!(seen(game), ([RED; 3], 1));
    for colour in [GREEN, BLUE] {
        game.edit(|world| world.set_shared(&middle, matte(colour)));
        assert_eq!(seen(game), ([RED, colour, RED], 2));
    }

    // The shared material outlives the handle that brought it.
    game.destroy(first);
    drop(left);
    game.run(40);
    assert_eq!(seen(game), ([BLACK, BLUE, RED], 2));
    spawn(game, LEFT);
    assert_eq!(seen(game), ([RED, BLUE, RED], 2));
}

#[test]
fn an_edit_parts_the_material_of_a_mesh_from_its_equals_and_from_later_ones() {
    let game = &mut studio();
    let place = |game: &mut Game, at| {
        let material = Handle::new(matte(RED));
        let mut nut = MeshNut::default();
        nut.mesh = Some(Mesh::cube().with_material(material.clone()).into());
        game.edit(|world| world.spawn(nut).set_position(at).id());
        material
    };
    let materials = [LEFT, AHEAD].map(|at| place(game, at));
    assert_eq!(row(game), [RED, RED, BLACK]);
    game.edit(|world| world.set_shared(&materials[0], matte(GREEN)));
    assert_eq!(row(game), [GREEN, RED, BLACK]);
    game.edit(|world| world.set_shared(&materials[1], matte(BLUE)));
    assert_eq!(row(game), [GREEN, BLUE, BLACK]);
    place(game, RIGHT);
    assert_eq!(row(game), [GREEN, BLUE, RED]);
}

#[test]
fn a_screenshot_of_a_run_on_the_no_op_device_is_drawn_on_a_real_one() {
    let app = App::new().option("Headless Drawing", true).option("No-Op Device", true);
    let game = &mut Game::new(app.workers(2));
    game.attach(&daylight());
    cube(game, RED, AHEAD);
    assert_eq!(row(game), [BLACK, RED, BLACK]);
    assert!(game.engine.report().renderer.contains("Noop"));
}

#[test]
fn a_model_shows_a_placeholder_until_its_texture_comes_and_then_follows_each_edit() {
    // A TGA of one row, with each channel at half or at nothing.
    let stripes = |colours: [Vec3; 3]| {
        let pixels = colours.map(|Vec3 { x, y, z }| [z, y, x].map(|on| on as u8 * 127));
        let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 1, 0, 24, 0];
        String::from_utf8([&header, pixels.as_flattened()].concat()).unwrap()
    };
    let shows = |game: &mut Game, colours| {
        row(game).iter().zip(colours).all(|(seen, wanted)| seen.abs_diff_eq(wanted / 2.0, 0.15))
    };
    let game = &mut Game::new(reloading(App::new()).workers(2).option("Headless Drawing", true));
    game.attach(&daylight());
    game.write("sign.mtl", "newmtl It\nmap_Kd paint.tga");
    game.write(
        "sign.obj",
        "mtllib sign.mtl\nusemtl It\nv -3 -1 0\nv 3 -1 0\nv 3 1 0\nv -3 1 0\n\
         vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4",
    );
    let about = [0.0, std::f32::consts::PI, 0.0];
    game.attach(&json!({
        "type": "MeshNut", "name": "Sign", "mesh": "sign.obj", "position": AHEAD, "eulerAngles": about,
    }));
    assert!(row(game).iter().all(|seen| seen.x > 0.2 && seen.y < 0.05 && seen.z > 0.2));
    game.error(ErrorKind::UnreadableReplaced);

    for colours in [[RED, GREEN, BLUE], [BLUE, BLACK, GREEN]] {
        game.write("paint.tga", stripes(colours));
        game.run_until(|game| shows(game, colours));
    }
    game.write("paint.tga", "half saved");
    game.run_until(|game| !game.errors.take().is_empty());
    assert!(shows(game, [BLUE, BLACK, GREEN]));

    game.write("sign.mtl", "newmtl It\nKd 0 0.5 0");
    game.run_until(|game| shows(game, [GREEN; 3]));
}

#[test]
fn a_still_object_that_starts_to_move_is_drawn_where_it_went() {
    let game = &mut studio();
    // Enough that the still ones are worth an index.
    for at in 0..300 {
        cube(game, BLUE, vec3(at as f32 * 3.0, 0.0, -20.0));
    }
    let parent = game.edit(|world| world.spawn(WorldNut).id());
    let (seen, hidden) = (cube(game, RED, LEFT), cube(game, GREEN, -AHEAD * 9.0));
    game.set(hidden, |nut| nut.reparent(parent));
    game.run(40);
    assert_eq!(row(game), [RED, BLACK, BLACK]);
    game.set(seen, |nut| nut.set_position(RIGHT));
    game.act(move |cx| cx.edit(parent).set_position(AHEAD * 10.0).id());
    assert_eq!(row(game), [BLACK, GREEN, RED]);
    game.run(40);
    game.set(hidden, |nut| nut.reparent(NutId::ROOT).translate(Vec3::X * -2.0));
    assert_eq!(row(game), [GREEN, BLACK, RED]);
}

#[test]
fn a_body_is_drawn_where_it_was_placed_then_between_steps_and_then_where_it_rests() {
    let game = &mut studio();
    let mesh = shown(game, "builtin:cube", RED);
    game.run_by(1, 0.5);
    game.act(|cx| {
        let body = cx.spawn(PhysicsNut::dynamic(BALL)).set_name("Body").set_position(LEFT);
        let body = body.set_linear_velocity(Vec3::X * 240.0).id();
        cx.spawn_under(body, mesh);
    });
    let now = |game: &mut Game| {
        let image = game.engine.screenshot().unwrap();
        [LEFT, AHEAD, RIGHT].map(|point| colour(&image, point))
    };
    assert_eq!(now(game), [RED, BLACK, BLACK]);
    game.run_by(1, 0.5);
    assert_near(game.at(game.id("Body")), RIGHT, 1e-4);
    assert_eq!(now(game), [RED, BLACK, BLACK]);
    game.run_by(1, 0.5);
    assert_eq!(now(game), [BLACK, RED, BLACK]);
    game.set(game.id("Body"), |nut| nut.set_linear_velocity(Vec3::ZERO));
    assert_eq!(row(game), [BLACK, BLACK, RED]);
}

#[test]
fn a_camera_on_a_body_does_not_see_that_body_shake() {
    let game = &mut studio();
    let body = game.body("", PhysicsNut::dynamic(BALL), Vec3::ZERO);
    let gun = cube(game, RED, RIGHT);
    game.set(gun, |nut| nut.reparent(body));
    game.edit(|world| world.spawn_under(body, CameraNut::active(70.0)).id());
    game.set(body, |nut| {
        nut.set_linear_velocity(Vec3::X * 200.0).set_angular_velocity(Vec3::Y * 20.0)
    });
    for steps in [1.3, 0.3, 0.3, 2.5] {
        game.run_by(1, steps);
        assert_eq!(row(game), [BLACK, BLACK, RED]);
    }
}

#[test]
fn drawing_resumes_after_rapid_resizes_and_a_size_of_nothing() {
    let game = &mut studio();
    let (mover, doomed) = (cube(game, RED, LEFT), cube(game, GREEN, AHEAD));
    game.run(20);
    for size in [uvec2(5, 90), uvec2(1, 1), uvec2(130, 7), uvec2(0, 40), uvec2(0, 0)] {
        game.engine.input(InputEvent::Resize(size));
        assert_eq!(game.act(|cx| cx.input().window_size()), size);
    }
    game.set(mover, |nut| nut.set_position(RIGHT));
    game.destroy(doomed);
    cube(game, BLUE, LEFT);
    game.run(20);
    assert_eq!(game.engine.report().visible, 0);
    game.engine.input(InputEvent::Resize(uvec2(64, 64)));
    game.run(1);
    assert_eq!(game.engine.report().visible, 2);
    assert_eq!(row(game), [BLUE, BLACK, RED]);
}

#[test]
fn a_screenshot_is_the_same_whether_or_not_frames_are_drawn_and_changes_nothing() {
    let mut games = [studio(), Game::new(App::new().workers(5))];
    games[1].attach(&daylight());
    let ids = games.each_mut().map(|game| cube(game, RED, LEFT));
    for _ in 0..2 {
        let [drawn, undrawn] = games.each_mut().map(shoot);
        assert!(drawn == undrawn && lit_pixels(&drawn) > 50);
        for (game, id) in games.iter_mut().zip(ids) {
            game.set(id, |nut| nut.translate(Vec3::X));
            let hash = game.world().hash();
            game.engine.screenshot().unwrap();
            assert_eq!(game.world().hash(), hash);
            game.run(1);
            assert_eq!(game.engine.report().gpu_meshes, 1);
        }
    }
}

#[test]
fn no_pixel_shows_a_level_before_all_of_it_is_in() {
    let app = App::new().workers(2).option("Headless Drawing", true).option("Attach Budget", 100);
    let game = &mut Game::new(app);
    game.attach(&daylight());
    let old = cube(game, BLUE, AHEAD);
    let cube = |at| json!({"type": "MeshNut", "name": "Cube", "mesh": "builtin:cube", "position": at, "material": {"diffuse": [0.5, 0, 0]}});
    let eye = json!({"type": "CameraNut", "name": "Eye", "isActive": true, "position": [0, 50, 0]});
    let (left, right) = (cube(LEFT + Vec3::Y * 50.0), cube(RIGHT + Vec3::Y * 50.0));
    let early = [eye, daylight(), left, cube(LEFT)];
    let level = group("Level", early.into_iter().chain(many(300, "Nut")).chain([right]));
    let level = game.world().instantiate_text(&level.to_string()).unwrap();
    game.act(move |cx| {
        cx.replace(old, level);
    });
    for _ in 0..4 {
        assert_eq!(row(game), [BLACK, BLUE, BLACK]);
    }
    assert_eq!(row(game), [RED, BLACK, RED]);
}

#[test]
fn a_mesh_shows_its_own_materials_unless_the_nut_has_one_and_follows_edits() {
    let game = &mut studio();
    let flat = |rgba| Texture::from_fn([2, 2], |_, _| rgba).unwrap();
    let texture = Handle::new(flat([0, 255, 0, 255]));
    let mut nut = MeshNut::default();
    nut.mesh = Some(Mesh::cube().with_material(Material::textured(texture.clone())).into());
    let mesh = nut.mesh.clone().unwrap();
    game.edit(|world| world.spawn(nut.clone()).set_position(LEFT).id());
    nut.material = Some(matte(RED).into());
    game.edit(|world| world.spawn(nut).set_position(RIGHT).id());
    assert_eq!(row(game), [GREEN, BLACK, RED]);
    game.edit(|world| world.set_shared(&texture, flat([0, 0, 255, 255])));
    assert_eq!(row(game), [BLUE, BLACK, RED]);
    game.edit(|world| world.set_shared(&mesh, Mesh::cube()));
    assert_eq!(row(game), [Vec3::ONE, BLACK, RED]);

    game.run(40);
    assert_eq!(game.engine.report().gpu_textures, 1);
    drop(texture);
    game.run(40);
    assert_eq!(game.engine.report().gpu_textures, 0);
}

#[test]
fn an_overlay_lasts_for_one_frame_and_a_broken_one_is_refused() {
    use scurry::{ErrorKind, Overlay, OverlayVertex};
    let game = &mut Game::new(App::new().workers(1));
    let corner = |position| OverlayVertex { position, uv: Vec2::ZERO, color: [255, 0, 0, 255] };
    let corners = [Vec2::ZERO, Vec2::X * 200.0, Vec2::Y * 200.0].map(corner);
    game.edit(|world| world.draw_overlay(Overlay::new(&corners, &[0, 1, 2])));
    assert_eq!(row(game), [RED; 3]);
    for (indices, cause) in [(&[0, 1, 3][..], "index 3"), (&[0, 1], "2 indices")] {
        game.edit(|world| world.draw_overlay(Overlay::new(&corners, indices)));
        assert!(game.error(ErrorKind::BadOverlay).to_string().contains(cause));
    }
    assert_eq!(row(game), [BLACK; 3]);
}

#[test]
fn a_camera_with_a_target_draws_there_and_not_in_the_window() {
    let game = &mut studio();
    let target = Handle::new(Texture::from_fn([16, 16], |_, _| [0, 0, 255, 255]).unwrap());
    let mut screen = shown(game, "builtin:cube", BLACK);
    screen.material = Some(Material::textured(target.clone()).into());
    game.edit(|world| world.spawn(screen).set_position(AHEAD).id());
    cube(game, GREEN, vec3(100.0, 0.0, 500.0));
    let mut camera = CameraNut::active(70.0);
    (camera.target, camera.orthographic_height) = (Some(target), 0.5);
    assert_eq!(row(game), [BLACK, BLUE, BLACK]);
    game.edit(|world| world.spawn(camera).set_position(Vec3::X * 100.0).id());
    assert_eq!(row(game), [BLACK, GREEN, BLACK]);
    assert!(game.world().active_camera().is_none());
}

#[test]
fn lines_last_for_one_frame_and_colliders_are_outlined_on_request() {
    let game = &mut dark_studio();
    // The leftmost and the rightmost column that have a colour.
    let span = |game: &mut Game, rgb| {
        let image = game.engine.screenshot().unwrap();
        let columns = (0..64 * 64).filter(|at| image.rgba[4 * at..][..3] == rgb).map(|at| at % 64);
        columns.clone().min().zip(columns.max())
    };
    game.act(|cx| cx.draw_line(LEFT + Vec3::Y, RIGHT + Vec3::Y, RED));
    // A metre is 9.14 pixels there.
    assert_eq!(span(game, [255, 0, 0]), Some((14, 49)));
    assert_eq!(lit_pixels(&shoot(game)), 0);

    let hull = Shape::ConvexHull { mesh: Mesh::cube().into() };
    game.body("Hull", PhysicsNut::fixed(hull), LEFT);
    game.body("Ball", PhysicsNut::dynamic(BALL), AHEAD);
    game.body("Box", PhysicsNut::trigger(CUBE), RIGHT);
    assert_eq!(lit_pixels(&shoot(game)), 0);
    game.attach(&json!({"type": "EnvironmentNut", "name": "Look", "showColliders": true}));
    for (rgb, ends) in
        [([0, 255, 0], (6, 19)), ([255, 0, 255], (27, 36)), ([255, 255, 0], (44, 57))]
    {
        assert_eq!(span(game, rgb), Some(ends));
    }
}

#[test]
fn the_cursor_points_at_what_its_pixel_shows() {
    let game = &mut studio();
    let place = vec3(4.0, 0.0, 3.0);
    cube(game, RED, place);
    let camera = game.edit(|world| {
        world
            .spawn(CameraNut::active(50.0))
            .set_position(vec3(-3.0, 9.0, -8.0))
            .look_at(Vec3::ZERO)
            .id()
    });
    assert_eq!(game.world().cursor_ray(), None);
    for height in [0.0, 14.0] {
        game.set(camera, |nut| {
            nut.modify_component(move |it: &mut CameraNut| it.orthographic_height = height)
        });
        let pixel = game.world().pixel_of(place).unwrap();
        game.engine.input(InputEvent::Cursor(pixel));
        let image = shoot(game);
        let shown = &image.rgba[(pixel.y as usize * image.width as usize + pixel.x as usize) * 4..];
        assert_eq!(shown[..3], [255, 0, 0]);

        let ray = game.world().cursor_ray().unwrap();
        assert_near(ray.meet_plane(Vec3::ZERO, Vec3::Y).unwrap(), place, 1e-3);
        assert_eq!(ray.meet_plane(Vec3::Y * 50.0, Vec3::Y), None);
    }
    assert_eq!(game.world().pixel_of(game.at(camera) * 2.0), None);
}
