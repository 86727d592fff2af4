//! What is baked from colliders, and when.

use crate::harness::*;
use scurry::Random;

#[test]
fn a_first_scene_is_baked_before_its_nuts_are_ready() {
    let game = start([level([floor(0.0, 30.0, 30.0)]), json!({"type": "Listener", "name": "It"})]);
    assert!(game.heard("It").had_path);
    // It crosses five tiles, and is straight all the same.
    let path = game.world().find_path(vec3(-28.0, 0.9, -20.0), vec3(28.0, 0.0, 22.0)).unwrap();
    assert_near(Some(path.length()), 70.0, 0.01);
    assert!(path.points.iter().all(|point| point.y.abs() < 1e-3), "{path:?}");
}

#[test]
fn a_path_keeps_the_radius_from_a_wall_and_a_gap_must_be_wide_enough() {
    for (gap, passes) in [(0.7, false), (1.4, true)] {
        let game = start([level([
            floor(0.0, 8.0, 8.0),
            wall(0.0, [-8.0, 4.0]),
            wall(0.0, [4.0 + gap, 8.0]),
        ])]);
        let path = game.world().find_path(vec3(-4.0, 0.0, 0.0), vec3(4.0, 0.0, 0.0));
        assert_eq!(path.is_some(), passes);
        for path in path.iter() {
            assert_near(Some(path.length()), 12.2, 0.5);
            assert!(
                path.points.iter().all(|it| it.with_y(0.0).distance(vec3(0.0, 0.0, 4.0)) > 0.4)
            );
        }
    }
}

#[test]
fn steps_slopes_and_ceilings_count_as_the_nut_says() {
    let ramp = |degrees: f32| {
        let rise = degrees.to_radians().tan();
        let heights = Vec::from_iter((0..13).map(|z: i32| [(z - 4).clamp(0, 4) as f32 * rise; 5]));
        let shape = json!({"type": "heightField", "heights": heights, "cellSize": 1});
        (
            vec![with(
                floor(0.0, 1.0, 1.0),
                json!({"position": [0, 0, 0], "collisionShape": shape}),
            )],
            4.0 * rise,
        )
    };
    let step = |rise: f32| {
        (vec![floor(0.0, 2.0, 6.0), block("Step", [0.0, 0.0, 3.0], [2.0, rise, 3.0])], rise)
    };
    let beam = |room: f32| {
        (vec![floor(0.0, 2.0, 6.0), block("Beam", [0.0, room + 0.5, 0.0], [2.0, 0.5, 0.5])], 0.0)
    };
    let stairs = |rise: f32, run: f32| {
        let stair = |at: u8| {
            block("Stair", [0.0, 0.0, 4.0 + f32::from(at) * run], [2.0, f32::from(at) * rise, 6.0])
        };
        ((1..=10).map(stair).chain([floor(0.0, 2.0, 6.0)]).collect(), 10.0 * rise)
    };
    let cases = [
        (stairs(0.18, 0.27), json!({}), true),
        (stairs(0.3, 0.25), json!({}), true),
        (step(0.3), json!({}), true),
        (step(0.4), json!({}), false),
        (step(0.4), json!({"stepHeight": 0.5}), true),
        (ramp(44.0), json!({}), true),
        (ramp(47.0), json!({}), false),
        (ramp(55.0), json!({}), false),
        (ramp(60.0), json!({"maxSlope": 1.1}), true),
        (ramp(30.0), json!({"stepHeight": 0}), true),
        (beam(1.9), json!({}), true),
        (beam(1.7), json!({}), false),
        (beam(1.7), json!({"height": 1.2}), true),
    ];
    for (index, ((nuts, top), settings, passes)) in cases.into_iter().enumerate() {
        let game = start([with(level(nuts), settings)]);
        let path = game.world().find_path(vec3(0.0, 0.0, -4.5), vec3(0.0, top, 4.5));
        assert_eq!(path.is_some(), passes, "case {index}");
        path.iter().for_each(|path| assert_near(path.points.last().map(|end| end.y), top, 0.08));
    }
}

#[test]
fn hills_keep_their_height_and_join_across_tiles() {
    let height = |x: f32, z: f32| 2.0 * (x / 5.0).sin() * (z / 6.0).cos();
    let row = |z| Vec::from_iter((-30..=30).map(|x| height(x as f32, z as f32)));
    let shape = json!({"type": "heightField", "heights": Vec::from_iter((-30..=30).map(row)), "cellSize": 1});
    let game = start([level([with(
        floor(0.0, 1.0, 1.0),
        json!({"position": [0, 0, 0], "collisionShape": shape}),
    )])]);
    let mut random = Random::new(1);
    let mut point = || {
        let (x, z) = (random.range(-28.0..28.0), random.range(-28.0..28.0));
        vec3(x, height(x, z), z)
    };
    for _ in 0..200 {
        let (from, to) = (point(), point());
        assert_near(game.map().nearest_walkable(from).map(|it| it.y), from.y, 0.25);
        let points = game.world().find_path(from, to).unwrap().points;
        let flat: f32 = points.windows(2).map(|it| (it[0] - it[1]).with_y(0.0).length()).sum();
        assert!(flat < 1.02 * (from - to).with_y(0.0).length() + 0.05, "{points:?}");
    }
}

#[test]
fn every_kind_of_solid_blocks_and_has_no_ground_inside() {
    let shapes = [
        json!({"type": "box", "boxHalfDimensions": [3, 3, 3]}),
        json!({"type": "sphere", "sphereRadius": 3}),
        json!({"type": "capsule", "capsuleRadius": 3, "capsuleHalfHeight": 1}),
        json!({"type": "cylinder", "cylinderRadius": 3, "cylinderHalfHeight": 3}),
        json!({"type": "compound", "shapes": [{"type": "box", "boxHalfDimensions": [3, 3, 3], "position": [0, 1, 0]}]}),
    ];
    let scaled = json!({"collisionShape": {"type": "convexHull", "mesh": "builtin:cube"}, "scale": [6, 8, -6], "scaleShape": true});
    for properties in
        shapes.map(|shape| json!({"collisionShape": shape})).into_iter().chain([scaled])
    {
        let game = start([level([
            floor(0.0, 9.0, 9.0),
            with(block("It", [0.0; 3], [1.0; 3]), properties.clone()),
        ])]);
        assert!(game.length([-7.0, 0.0], [7.0, 0.0]).unwrap() > 15.3, "{properties}");
        let nearest = game.map().nearest_walkable(Vec3::ZERO).unwrap();
        assert!(nearest.length() > 2.5, "{properties}: {nearest}");
    }
}

#[test]
fn only_static_solids_below_the_nut_and_on_its_layers_count() {
    let across = |properties| with(wall(0.0, [-5.0, 5.0]), properties);
    let kinds = [
        json!({"trigger": true}),
        json!({"static": false, "kinematic": true}),
        json!({"layers": 2}),
    ];
    let nuts = kinds.map(across).into_iter().chain([floor(0.0, 5.0, 5.0)]);
    let mut game = start([with(level(nuts), json!({"mask": 1})), across(json!({}))]);
    assert_near(game.length([-3.0, 0.0], [3.0, 0.0]), 6.0, 0.01);
    game.run(1);
    let level = game.nut("Level").id();
    game.edit("Wall", |it| _ = it.reparent(level));
    game.bake();
    assert_eq!(game.length([-3.0, 0.0], [3.0, 0.0]), None);
}

#[test]
fn a_change_rebakes_only_its_tiles_and_the_old_mesh_serves_meanwhile() {
    let app = app().option("Navigation.bakeBudget", 1);
    let mut game = Game::new(app, &project([level([floor(0.0, 60.0, 60.0)])]));
    let way = |game: &Game| game.length([2.0, 6.0], [10.0, 6.0]);
    game.run(1);
    game.attach("Level", wall(6.0, [3.0, 9.0]));
    game.run(1);
    assert!(game.world().is_baking());
    assert_near(way(&game), 8.0, 0.01);
    // One tile and the joining of a hundred. All of them would take 104 frames.
    assert_eq!(game.bake(), 5);
    assert!(way(&game).unwrap() > 10.0);

    let changes: [(fn(scurry::Edit<'_>), bool); 5] = [
        (|it| _ = it.translate(Vec3::X * 20.0), false),
        (|it| _ = it.translate(Vec3::X * -20.0), true),
        (|it| _ = it.modify_component(|body: &mut PhysicsNut| body.trigger = true), false),
        (|it| _ = it.modify_component(|body: &mut PhysicsNut| body.trigger = false), true),
        (|it| it.destroy(), false),
    ];
    for (change, blocks) in changes {
        game.edit("Level/Wall", change);
        assert!(game.bake() < 10);
        assert_eq!(way(&game).unwrap() > 10.0, blocks);
    }
    game.edit("Level", |it| it.destroy());
    game.bake();
    assert!(game.world().navigation("").is_none());
}

#[test]
fn a_streamed_level_joins_the_one_beside_it_unless_a_wall_is_between() {
    for is_walled in [false, true] {
        let next =
            [floor(15.0, 10.0, 5.0)].into_iter().chain(is_walled.then(|| wall(5.1, [-5.0, 5.0])));
        let padding = (0..600).map(|_| json!({"type": "Listener", "name": "Padding"}));
        let shape = json!({"type": "box", "boxHalfDimensions": [1, 1, 1]});
        let airlock = json!({"type": "AirlockNut", "name": "Airlock", "collisionShape": shape, "scene": "next.nut", "visitor": "/Scene/Hero"});
        let hero = json!({"type": "CharacterNut", "name": "Hero", "position": [0, 0.91, 0]});
        let folder = project([level([floor(0.0, 5.0, 5.0)]), airlock, hero]);
        write(
            &folder,
            "next.nut",
            with(level(next.chain(padding)), json!({"name": "Next"})).to_string(),
        );
        let mut game = Game::new(app().option("Ready Budget", 100), &folder);
        game.until(|game| game.length([10.0, 0.0], [20.0, 0.0]).is_some());
        assert_eq!(game.length([0.0, 0.0], [20.0, 0.0]), (!is_walled).then_some(20.0));
    }
}

#[test]
fn each_size_of_agent_has_its_own_map() {
    let small = level([floor(0.0, 8.0, 8.0), wall(0.0, [-8.0, -1.0]), wall(0.0, [1.0, 8.0])]);
    let mut game = start([with(level([small]), json!({"map": "ogres", "radius": 1.2}))]);
    let passes =
        |map| game.world().navigation(map).unwrap().can_reach(Vec3::X * -4.0, Vec3::X * 4.0);
    assert_eq!([passes(""), passes("ogres")], [true, false]);
    game.set("Level", "map", json!(""));
    game.run(1);
    game.says(&["/Scene/Level/Level", "another size of agent"]);
}

#[test]
fn a_pack_holds_the_tiles_and_plays_as_its_folder_does() {
    let folder = project([
        level([floor(0.0, 10.0, 10.0), wall(0.0, [-5.0, 5.0])]),
        agent("It", [-5.0, 0.0, 0.0], json!({"destination": [5, 0, 0]})),
    ]);
    let shipped = tempfile::tempdir().unwrap();
    let pack = |app: App, name: &str| {
        let file = shipped.path().join(name);
        let (summary, _) =
            app.project(folder.path()).open().unwrap().pack(&file, |_, _, _| {}).unwrap();
        (file, summary.files)
    };
    let [(baked, files), (plain, fewer)] =
        [pack(app(), "baked.pack"), pack(App::new(), "plain.pack")];
    assert_eq!(files, fewer + 4);
    let [from_baked, from_plain, from_folder] = [&*baked, &plain, folder.path()].map(|project| {
        let mut game = Game::of(app().project(project), &folder);
        game.run(100);
        game.engine.report()
    });
    assert_eq!([&from_baked.world_hash, &from_plain.world_hash], [&from_folder.world_hash; 2]);
    assert_eq!(
        from_baked.files_read,
        from_plain.files_read + 4,
        "each tile is read, and so not baked"
    );
}

#[test]
fn a_level_that_cannot_be_baked_is_refused_with_the_cause() {
    let many =
        (0..30).map(|at| with(floor(0.0, 500.0, 500.0), json!({"position": [at * 1000, 0, 0]})));
    let cases = [
        (vec![floor(0.0, 50_000.0, 50_000.0)], "/Scene/Level/Floor is too large for 16384 tiles"),
        (many.collect(), "its colliders are too large"),
        (vec![floor(1e6, 5.0, 5.0)], "from the origin"),
        (vec![block("Spire", [6.0, 0.0, 6.0], [2.0, 5000.0, 2.0])], "from top to bottom"),
    ];
    for (nuts, cause) in cases {
        let mut game =
            start([level(nuts), agent("It", [0.0; 3], json!({"destination": [1, 0, 1]}))]);
        game.run(2);
        game.says(&[cause]);
        assert_eq!(game.status("It"), AgentStatus::OffMesh);
    }
}

#[test]
fn any_heap_of_boxes_bakes_for_any_agent_and_no_path_goes_through_one() {
    let mut found = 0;
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let mut nuts = vec![floor(0.0, 14.0, 14.0)];
        for _ in 0..40 {
            let mut three =
                |range: std::ops::Range<f32>| [(); 3].map(|()| random.range(range.clone()));
            let ([x, yaw, z], [width, _, depth]) = (three(-14.0..14.0), three(0.05..2.0));
            nuts.push(with(
                block("Box", [x, 0.0, z], [width, 3.0, depth]),
                json!({"yawPitchRoll": [yaw, 0, 0]}),
            ));
        }
        let game = start([with(level(nuts.clone()), json!({"radius": random.range(0.2..0.8)}))]);
        let mut point =
            || game.map().nearest_walkable(random.direction().with_y(0.0) * 14.0).unwrap();
        let paths =
            Vec::from_iter((0..50).filter_map(|_| game.world().find_path(point(), point())));
        found += paths.len();
        for ends in paths.iter().flat_map(|path| path.points.windows(2)) {
            assert!(!game.is_walled(ends[0], ends[1]), "seed {seed}: {ends:?}");
        }

        // Tumbled, and for odd sizes, it must merely bake.
        nuts[1..].iter_mut().for_each(|nut| nut["yawPitchRoll"] = json!(random.direction() * 3.0));
        let sizes = [("radius", 3.0), ("height", 20.0), ("stepHeight", 4.0), ("maxSlope", 1.39)];
        let sizes = sizes.map(|(name, most)| (name.to_string(), json!(random.range(0.2..most))));
        assert!(
            start([with(level(nuts), Value::Object(sizes.into_iter().collect()))])
                .world()
                .navigation("")
                .is_some()
        );
    }
    assert!(found > 300);
}

#[test]
fn a_mesh_follows_shapes_and_meshes_that_change_and_levels_that_are_detached() {
    let mut game = start([]);
    let solid = Handle::new(Mesh::plane());
    let shapes = [
        Shape::Box { half_extents: vec3(2.0, 0.01, 2.0) },
        Shape::TriangleMesh { mesh: solid.clone() },
    ]
    .map(Handle::new);
    let ready = Handle::new(Mesh::plane());
    let floor = game.engine.edit(|world| {
        let level = world.spawn(NavigationNut::default()).id();
        world.spawn(NavigationNut::with_mesh(ready.clone())).set_position(Vec3::X * 60.0);
        world.spawn_under(level, PhysicsNut::fixed(shapes[1].clone())).set_position(Vec3::X * 30.0);
        world.spawn_under(level, PhysicsNut::fixed(shapes[0].clone())).id()
    });
    let is_wide = |game: &Game| {
        [0.0, 30.0, 60.0].map(|x| game.length([x - 6.0, 0.0], [x + 6.0, 0.0]).is_some())
    };
    let wide = || {
        let grown =
            |it: &scurry::Vertex| scurry::Vertex::new(Vec3::from(it.position) * 16.0, Vec2::ZERO);
        Mesh::new(
            Mesh::plane().vertices().iter().map(grown).collect(),
            Mesh::plane().indices().into(),
        )
        .unwrap()
    };
    type Change<'a> = &'a (dyn Fn(&mut World) + Sync);
    let changes: [(Change<'_>, _); 5] = [
        (
            &|world| {
                world.set_shared(&shapes[0], Shape::Box { half_extents: vec3(8.0, 0.01, 8.0) })
            },
            [true, false, false],
        ),
        (&|world| world.set_shared(&solid, wide()), [true, true, false]),
        (&|world| world.set_shared(&ready, wide()), [true; 3]),
        (&|world| _ = world.edit(floor).detach(), [false, true, true]),
        (&|world| _ = world.edit(floor).reparent(NutId::ROOT), [false, true, true]),
    ];
    game.run(1);
    assert_eq!(is_wide(&game), [false; 3]);
    for (change, expected) in changes {
        game.engine.edit(change);
        game.bake();
        assert_eq!(is_wide(&game), expected);
    }
}
