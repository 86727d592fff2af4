//! Components, meshes, rays through pixels, and single pads.

use crate::harness::*;
use scurry::InputEvent;

#[test]
fn a_script_gives_and_takes_components() {
    let story = r#"
        local other = cx:find("../Other")
        cx:insert("LightNut", { intensity = 3, diffuse_color = vec3(1, 0, 0) })
        other:insert("PhysicsNut", { collision_shape = { type = "sphere" }, static = true })
        assert(not other:has("PhysicsNut")) wait()
        assert(cx:me():has("LightNut") and cx:get("LightNut.intensity") == 3)
        assert(cx:cast_ray(vector.zero, vec3(1, 0, 0), 9).nut == other)
        cx:insert("LightNut") other:remove("PhysicsNut") wait()
        assert(cx:get("LightNut.intensity") == 1 and cx:cast_ray(vector.zero, vec3(1, 0, 0), 9) == nil)
        cx:remove("LightNut") wait()
        assert(not cx:me():has("LightNut"))
        refused('"LightNut"', function() cx:insert("LihgtNut") end)
        refused("$tweens", function() cx:remove("$tweens") end)"#;
    draft().story(
        json!({}),
        [json!({"type": "WorldNut", "name": "Other", "position": [5, 0, 0]})],
        story,
    );
}

#[test]
fn a_script_makes_a_mesh_that_is_drawn_is_solid_and_is_saved() {
    let story = r#"
        local corners = { vec3(-1, 0, -1), vec3(-1, 0, 1), vec3(1, 1, 1), vec3(1, 1, -1) }
        cx:find("../Ramp"):set_mesh({ positions = corners, triangles = { 1, 2, 3, 1, 3, 4 }, solid = true })
        cx:set_mesh({ positions = { corners[1], corners[2], corners[3] }, colors = { vector.one, vector.one, vector.zero } })
        wait()
        near(cx:cast_ray(vec3(0, 5, 0.5), vec3(0, -1, 0), 9).point, vec3(0, 0.5, 0.5))
        refused("from 1", function() cx:set_mesh({ positions = corners, triangles = { 0, 1, 2 } }) end)
        refused("each position", function() cx:set_mesh({ positions = corners, uvs = { vector.one } }) end)
        refused("has only", function() cx:set_mesh({ vertices = corners }) end)
        assert(not pcall(function() cx:set_mesh({ positions = corners }) end))"#;
    let mut game = draft().story(json!({}), [json!({"type": "WorldNut", "name": "Ramp"})], story);
    game.save_and_load();
    game.says(&["self._story is now nil"]);
    let mesh = |name| {
        game.world()
            .nut(game.id(name))
            .unwrap()
            .get::<MeshNut>()
            .unwrap()
            .mesh
            .as_ref()
            .unwrap()
            .get()
    };
    assert_eq!((mesh("Ramp").indices().len(), mesh("It").vertices()[2].color), (6, [0, 0, 0, 255]));
}

#[test]
fn a_script_goes_between_pixels_and_the_world_and_tells_pads_apart() {
    let script = r#"
        local ray, point = cx:cursor_ray(), vec3(1, 1, 4)
        local through = cx:ray_through(cx:pixel_of(point))
        assert(ray.direction.z > 0.99 and through.direction:distance(point:normalize_or_zero()) < 1e-3)
        assert(cx:pixel_of(-point) == nil and cx:pixel_of(point, cx:active_camera()) == cx:pixel_of(point))
        local input = cx.input
        assert(table.concat(input:pads(), " ") == "0 2" and input:is_down("PadSouth"))
        assert(input:pressed("PadSouth", 2) and not input:is_down("PadSouth", 0) and not input:is_down("PadSouth", 99))
        assert(input:value("PadLeftX", 0) == 1 and input:direction("PadLeftX", "PadLeftY", 2) == vector.zero)
        assert(not pcall(input.is_down, input, "W", 0))
        assert(input:actions()[1] == "jump" and input:bindings("jump")[2] == "-S" and input:close_requested())
        cx:keep_open() cx:draw_line(vector.zero, point)
        self.count += 1"#;
    let camera = json!({"type": "CameraNut", "name": "Eye", "isActive": true});
    let draft = draft().with(|app| app.action("jump", &["W", "-S"]));
    let mut game =
        draft.file("it.lua", updating(script)).start([scripted("It", "it.lua", json!({})), camera]);
    let pads =
        [InputEvent::PadPress(2, PadButton::South), InputEvent::PadAxis(0, PadAxis::LeftX, 1.0)];
    pads.into_iter()
        .chain([InputEvent::Cursor(vec2(32.0, 24.0)), InputEvent::CloseRequested])
        .for_each(|it| game.engine.input(it));
    game.steps(1);
    assert!(game.get("It", "count") == 1.0 && !game.engine.is_quitting());
}
