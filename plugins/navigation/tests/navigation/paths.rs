//! Searches: their lengths, and costs, doors and links.

use crate::harness::*;
use scurry::{Random, Vertex};

/// A ready mesh of unit squares, each by its least corner.
fn squares(all: impl IntoIterator<Item = [i32; 2]>) -> NavigationNut {
    let corners = [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]];
    let points = all
        .into_iter()
        .flat_map(|[x, z]| corners.map(|[dx, dz]| vec3((x + dx) as f32, 0.0, (z + dz) as f32)));
    let vertices = Vec::from_iter(points.map(|point| Vertex::new(point, Vec2::ZERO)));
    let indices = (0..vertices.len() as u32).collect();
    NavigationNut::with_mesh(Mesh::new(vertices, indices).unwrap())
}

fn grid(width: i32, depth: i32) -> impl Iterator<Item = [i32; 2]> {
    (0..width * depth).map(move |at| [at % width, at / width])
}

/// The exact length of the shortest path among square obstacles, by Dijkstra over all their corners.
fn shortest(obstacles: &[[i32; 2]], from: Vec2, to: Vec2) -> f32 {
    let corner = |&[x, z]: &[i32; 2]| vec2(x as f32, z as f32);
    let is_clear = |a: Vec2, b: Vec2| {
        obstacles.iter().map(corner).all(|min| {
            let [near, far] = [min + 1e-3, min + 0.999].map(|side| (side - a) / (b - a));
            near.min(far).max_element().max(0.0) > near.max(far).min_element().min(1.0)
        })
    };
    let corners = obstacles
        .iter()
        .flat_map(|it| [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|offset| corner(it) + offset));
    let mut open = Vec::from_iter(corners.chain([to]).map(|point| (f32::INFINITY, point)));
    let (mut cost, mut at) = (0.0, from);
    while at != to {
        for (known, point) in &mut open {
            if cost + at.distance(*point) < *known && is_clear(at, *point) {
                *known = cost + at.distance(*point);
            }
        }
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
        (cost, at) = open.pop().unwrap();
    }
    cost
}

#[test]
fn a_path_is_never_shorter_than_the_shortest_and_seldom_longer() {
    let (mut random, mut ratios) = (Random::new(7), Vec::new());
    for _ in 0..5 {
        let obstacles = Vec::from_iter(
            grid(24, 24).filter(|[x, z]| x % 2 == 1 && z % 2 == 1 && random.chance(0.5)),
        );
        let (free, mut game) =
            (Vec::from_iter(grid(25, 25).filter(|it| !obstacles.contains(it))), start([]));
        game.engine.edit(|world| world.spawn(squares(free.clone())).id());
        assert!(game.map().polygon_count() < free.len() / 2, "triangles are merged");
        for _ in 0..40 {
            let [from, to] = [(); 2]
                .map(|()| free[random.below(free.len())].map(|it| it as f32 + random.fraction()));
            ratios.push(
                game.length(from, to).unwrap() / shortest(&obstacles, from.into(), to.into()),
            );
        }
    }
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
    assert!(
        mean < 1.005 && ratios.iter().all(|ratio| (0.9999..1.1).contains(ratio)),
        "{mean} of {ratios:?}"
    );
}

#[test]
fn ready_meshes_join_where_their_edges_meet_and_follow_their_nuts() {
    let mut game = start([]);
    let [_, second] = [0.0, 4.0].map(|x| {
        let place = vec3(x, x / 40.0, x / 8.0);
        game.engine.edit(|world| world.spawn(squares(grid(4, 2))).set_position(place).id())
    });
    assert_near(game.length([1.0, 1.0], [7.0, 1.0]), 6.0, 0.01);
    assert_near(game.length([3.0, 0.1], [4.5, 0.6]), 1.596, 0.01);
    game.run(1);
    game.engine.edit(|world| world.edit(second).translate(Vec3::Y).id());
    game.bake();
    assert_eq!(game.length([1.0, 1.0], [7.0, 1.0]), None);
}

#[test]
fn a_goal_that_cannot_be_reached_has_no_path_but_a_nearest_point() {
    let game = start([level([floor(-6.0, 4.0, 4.0), floor(6.0, 4.0, 4.0)])]);
    let (map, from) = (game.map(), vec3(-6.0, 0.0, 0.0));
    for to in [vec3(6.0, 0.0, 0.0), vec3(500.0, 0.0, 0.0)] {
        assert!(map.find_path(from, to).is_none() && !map.can_reach(from, to));
        let nearest = map.nearest_reachable(from, to).unwrap();
        assert!(
            nearest.distance(vec3(-2.5, 0.0, 0.0)) < 0.2 && map.can_reach(from, nearest),
            "{nearest}"
        );
    }
    for bad in [Vec3::NAN, Vec3::INFINITY, Vec3::splat(f32::MAX)] {
        assert_eq!([map.find_path(from, bad), map.find_path(bad, from)], [None, None]);
    }
    assert_eq!(map.find_path(from, from).unwrap().points, [from; 2]);
}

#[test]
fn a_point_stands_for_the_floor_that_it_is_above() {
    let game =
        start([level([floor(0.0, 6.0, 6.0), block("Loft", [0.0, 2.9, 0.0], [3.0, 0.1, 3.0])])]);
    for (height, floor) in [(-0.5, 0.0), (0.9, 0.0), (1.8, 0.0), (3.0, 3.0), (3.9, 3.0)] {
        assert_near(game.map().nearest_walkable(Vec3::Y * height).map(|it| it.y), floor, 0.06);
    }
}

#[test]
fn an_area_is_walked_round_when_that_is_cheaper_and_a_closed_one_never_crossed() {
    for is_baked in [true, false] {
        let area = |name: &str, size: [f32; 3], x: f32| json!({"type": "NavigationAreaNut", "name": name, "size": size, "position": [x, 0, 0]});
        let areas = [area("Mud", [4.0, 1.0, 4.0], 0.0), area("Door", [0.1, 1.0, 20.0], 8.0)];
        let mut game =
            start(areas.into_iter().chain(is_baked.then(|| level([floor(0.0, 12.0, 8.0)]))));
        if !is_baked {
            game.engine.edit(|world| {
                world.spawn(squares(grid(24, 16))).set_position(vec3(-12.0, 0.0, -8.0)).id()
            });
        }
        // The way round is 1.5 m longer, and 4.8 m of the straight one are in the mud.
        for (cost, length) in [(1.0, 12.0), (1.1, 12.0), (3.0, 13.45)] {
            game.set("Mud", "cost", json!(cost));
            game.run(1);
            assert_near(
                game.length([-6.0, 0.0], [6.0, 0.0]),
                length,
                if is_baked && cost == 3.0 { 0.3 } else { 0.01 },
            );
        }
        for is_open in [false, true] {
            game.set("Door", "open", json!(is_open));
            game.run(1);
            assert!(!game.world().is_baking());
            assert_eq!(game.length([6.0, 0.0], [10.0, 0.0]).is_some(), is_open);
        }
    }
}

#[test]
fn a_link_is_taken_in_its_directions_while_it_is_open_and_worth_its_cost() {
    let link = json!({"type": "NavigationLinkNut", "name": "Jump", "position": [-1, 0, 0], "end": [2, 0, 0]});
    let mut game = start([level([floor(0.0, 8.0, 8.0), wall(0.0, [-8.0, 5.0])]), link]);
    let path = game.world().find_path(Vec3::X * -4.0, Vec3::X * 4.0).unwrap();
    assert_eq!(Vec::from_iter(path.points.iter().map(|it| it.x)), [-4.0, -1.0, 1.0, 4.0]);
    assert_eq!(path.links, [(1, game.nut("Jump").id())]);
    let changes = [
        ("twoWay", json!(false), [true, false]),
        ("cost", json!(10), [false; 2]),
        ("cost", json!(1), [true, false]),
        ("maps", json!(["ogres"]), [false; 2]),
        ("maps", json!([""]), [true, false]),
        ("open", json!(false), [false; 2]),
    ];
    for (property, value, taken) in changes {
        game.set("Jump", property, value);
        game.run(1);
        assert_eq!(
            [4.0, -4.0].map(|x| game.length([-x, 0.0], [x, 0.0]) == Some(8.0)),
            taken,
            "{property}"
        );
    }
}

#[test]
fn drops_lead_from_island_to_island_and_not_back() {
    let drop = |x: f32| json!({"type": "NavigationLinkNut", "name": "Drop", "position": [x, 0, 0], "end": [4, 0, 0], "twoWay": false});
    let game = start([level([0.0, 6.0, 12.0].map(|x| floor(x, 2.0, 2.0))), drop(1.0), drop(7.0)]);
    assert_near(game.length([0.0, 0.0], [12.0, 0.0]), 12.0, 0.01);
    assert!(!game.map().can_reach(Vec3::X * 12.0, Vec3::X * 6.0));
}

#[test]
fn a_path_goes_round_the_nearer_end_of_a_wall_in_either_direction() {
    let mut random = Random::new(3);
    let others = (0..12).map(|_| {
        [(-5.0, 10.0), (-6.0, 12.0)].map(|(least, span)| least + span * random.fraction())
    });
    for [x, z] in [[2.0, 4.0]].into_iter().chain(others) {
        let mut game =
            start([level([floor(0.0, 20.0, 20.0), block("Wall", [x, 2.0, z], [6.0, 2.0, 0.5])])]);
        game.bake();
        // With 0.6 m of clearance, by the corners of the nearer end.
        let aside = 6.6 - x.abs();
        let shortest = aside.hypot(2.9) + 2.2 + aside.hypot(1.9);
        let ends = [[0.0, z - 4.0], [0.0, z + 3.0]];
        for length in [game.length(ends[0], ends[1]), game.length(ends[1], ends[0])] {
            assert!(length.unwrap() < 1.1 * shortest, "{length:?} for {shortest}, at {x}, {z}");
        }
    }
}
