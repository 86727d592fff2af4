//! Hulls, triangle meshes and compounds, by what bodies do on them.

use super::*;

const BALL: u64 = 3;

fn mesh(cooked: CookedShape) -> Shape {
    Shape::Mesh { cooked, scale: Vec3::ONE }
}

fn dynamic(shape: Shape) -> BodyDesc {
    BodyDesc { shape, ..cube() }
}

fn ball() -> BodyDesc {
    BodyDesc { angular_damping: 3.0, ..dynamic(Shape::Sphere { radius: 0.25 }) }
}

/// A funnel whose rim, 8 m across, is 2 m above its tip at the origin.
fn funnel() -> [[Vec3; 3]; 4] {
    let rim = [(-4.0, -4.0), (4.0, -4.0), (4.0, 4.0), (-4.0, 4.0)].map(|(x, z)| vec3(x, 2.0, z));
    std::array::from_fn(|side| [Vec3::ZERO, rim[(side + 1) % 4], rim[side]])
}

/// A flat grid of squares of 1 m, 40 m along X.
fn pavement() -> Vec<[Vec3; 3]> {
    let square = |corner| {
        let [a, b, c, d] = [Vec3::ZERO, Vec3::Z, Vec3::X + Vec3::Z, Vec3::X].map(|to| corner + to);
        [[a, b, c], [a, c, d]]
    };
    (0..160).flat_map(|i| square(vec3((i / 4) as f32, 0.0, (i % 4) as f32 - 2.0))).collect()
}

fn height_at(scene: &Scene, x: f32, z: f32) -> Option<f32> {
    let hit = scene.physics.cast_ray(vec3(x, 50.0, z), Vec3::NEG_Y, 99.0, Filter::default());
    hit.map(|hit| hit.point.y)
}

#[test]
fn a_ball_rolls_into_a_triangle_mesh_and_lies_on_top_of_its_hull() {
    at_each_thread_count(|| {
        for (cooked, rest) in [
            (CookedShape::triangles(funnel()), vec3(0.0, 0.28, 0.0)),
            (CookedShape::hull(funnel().into_iter().flatten()), vec3(2.0, 2.25, 1.0)),
        ] {
            let mut scene = Scene::new(GRAVITY);
            scene.add(FLOOR, fixed(mesh(cooked)), Vec3::ZERO);
            scene.add(BALL, ball(), vec3(2.0, 3.0, 1.0));
            let first = scene.run(600)[0];
            assert!(scene.position(BALL).distance(rest) < 0.05, "{:?}", scene.body(BALL));
            assert!(first.started && first.normal.y > 0.85, "{first:?}");
        }
    });
}

#[test]
fn a_box_slides_over_the_seams_of_a_mesh_as_one_contact() {
    let mut scene = Scene::new(GRAVITY);
    let ice = BodyDesc { friction: 0.0, ..fixed(mesh(CookedShape::triangles(pavement()))) };
    scene.add(FLOOR, ice, Vec3::ZERO);
    scene.add(CRATE, BodyDesc { friction: 0.0, ..cube() }, vec3(1.0, 0.5, 0.3));
    scene.act(CRATE, Action::SetLinearVelocity(Vec3::X * 10.0));
    assert_eq!(summary(&scene.run(180)), [(FLOOR, CRATE, true)]);
    assert!(scene.position(CRATE).distance(vec3(31.0, 0.5, 0.3)) < 0.05, "{:?}", scene.body(CRATE));
}

#[test]
fn a_fast_ball_hits_a_triangle_mesh_from_either_side() {
    for (side, phase) in (0..20).flat_map(|phase| [(1.0, phase), (-1.0, phase)]) {
        let mut scene = Scene::new(Vec3::ZERO);
        scene.add(FLOOR, fixed(mesh(CookedShape::triangles(pavement()))), Vec3::ZERO);
        scene.add(BALL, ball(), vec3(5.3, side * (5.0 + phase as f32 * 0.083), 0.1));
        scene.act(BALL, Action::SetLinearVelocity(Vec3::NEG_Y * side * 100.0));
        assert!(scene.run(10)[0].started);
        assert!(scene.position(BALL).y * side > 0.0, "side {side}, phase {phase}");
    }
}

#[test]
fn a_hull_has_its_volume_and_lands_on_its_base() {
    let mut scene = Scene::with_floor();
    let pyramid = CookedShape::hull(funnel().into_iter().flatten());
    let upright = Shape::Mesh { cooked: pyramid, scale: vec3(0.25, -0.5, 0.25) };
    scene.add(CRATE, dynamic(upright.clone()), Vec3::Y * 3.0);
    assert!((scene.body(CRATE).mass - 4.0 / 3.0).abs() < 1e-4);
    scene.run(180);
    assert!(scene.position(CRATE).distance(Vec3::Y) < 0.02 && scene.body(CRATE).sleeping);
    scene.act(CRATE, Action::Configure(BodyDesc { density: 3.0, ..dynamic(upright) }));
    assert!((scene.body(CRATE).mass - 4.0).abs() < 1e-3);
}

#[test]
fn each_body_has_a_shared_mesh_at_its_own_scale() {
    let wedge = [[Vec3::NEG_Z, Vec3::Z, vec3(2.0, 2.0, 0.0)]];
    for cooked in [CookedShape::triangles(wedge), CookedShape::hull(wedge[0])] {
        let mut scene = Scene::new(GRAVITY);
        let (low, mirrored) = (vec3(2.0, 0.5, 1.0), vec3(-1.0, 3.0, 1.0));
        let scales = [Vec3::ONE, low, mirrored, low, Vec3::splat(3.0), Vec3::splat(0.2)];
        for (id, scale) in (0..).zip(scales) {
            let z = id as f32 * 10.0;
            scene.add(id, fixed(Shape::Mesh { cooked: cooked.clone(), scale }), Vec3::Z * z);
            let height = height_at(&scene, scale.x, z).unwrap();
            assert!((height - scale.y).abs() < 0.05, "{height} at {scale}");
            assert_eq!(height_at(&scene, -scale.x, z), None);
        }
    }
}

#[test]
fn a_table_stands_on_its_legs_and_a_ball_rolls_between_them() {
    at_each_thread_count(|| {
        let leg = |x| (at(vec3(x, 0.5, 0.0)), cuboid(0.1, 0.5, 1.0));
        let controller = (Pose::default(), Shape::Compound([leg(-1.0), leg(1.0)].into()));
        let table =
            Shape::Compound([controller, (at(Vec3::Y * 1.1), cuboid(1.1, 0.1, 1.0))].into());
        let mut scene = Scene::with_floor();
        scene.add(CRATE, dynamic(table.clone()), Vec3::Y);
        assert_eq!(summary(&scene.run(120)), [(FLOOR, CRATE, true)]);
        assert!(scene.position(CRATE).length() < 0.02);
        assert!((scene.body(CRATE).mass - 1.68).abs() < 1e-4);

        scene.add(BALL, dynamic(Shape::Sphere { radius: 0.25 }), vec3(0.0, 0.25, -3.0));
        scene.act(BALL, Action::SetLinearVelocity(Vec3::Z * 8.0));
        assert_eq!(summary(&scene.run(60)), [(FLOOR, BALL, true)]);
        assert!(scene.position(BALL).z > 2.0);

        let mut found = Vec::new();
        let around_ball = at(scene.position(BALL) + vec3(0.0, -0.15, 0.5));
        scene.physics.overlap(table.clone(), around_ball, Filter::default(), &mut found);
        assert_eq!(found, []);
        let on_ball = at(around_ball.position + Vec3::X);
        scene.physics.overlap(table, on_ball, Filter::default(), &mut found);
        assert_eq!(found, [BodyId(BALL)]);
    });
}

#[test]
fn a_kinematic_door_turns_about_its_hinge() {
    let mut scene = Scene::new(Vec3::ZERO);
    let leaf = Shape::Compound([(at(Vec3::X), cuboid(1.0, 1.0, 0.05))].into());
    scene.add(CRATE, BodyDesc { motion: Motion::Kinematic, ..dynamic(leaf) }, Vec3::ZERO);
    scene.act(CRATE, Action::SetAngularVelocity(Vec3::Y * std::f32::consts::FRAC_PI_2));
    scene.run(60);
    assert!(scene.position(CRATE).length() < 1e-4);
    assert_eq!((scene.below(0.0, -1.9), scene.below(1.9, 0.0)), (Some(CRATE), None));
}

#[test]
fn any_cloud_of_points_makes_a_solid_that_fits_it() {
    let mut random = Random(7);
    for round in 0..400 {
        let turn =
            Quat::from_scaled_axis(Vec3::ONE.map(|_| round as f32 % 5.0) * vec3(0.3, 0.5, 0.2));
        let size =
            Vec3::from([(); 3].map(|()| [0.0, 1e-4, 0.3, 1.0, 40.0][random.below(5) as usize]));
        let count = [1, 2, 3, 4, 30, 250, 3000][round % 7];
        let mut point = || {
            let within = Vec3::from([(); 3].map(|()| random.signed()));
            let kinds = [within, within.normalize_or_zero(), within.round()];
            turn * (kinds[round % 3] * size) + Vec3::X
        };
        let points: Vec<Vec3> = (0..count).map(|_| point()).collect();
        let solid = CookedShape::hull(points.clone()).at_scale(Vec3::ONE);
        let corners = solid.as_convex_polyhedron().expect("it is a hull").points();
        for _ in 0..20 {
            let toward = Vec3::from([(); 3].map(|()| random.signed())).normalize_or_zero();
            let reach =
                |points: &[Vec3]| points.iter().map(|p| p.dot(toward)).fold(f32::MIN, f32::max);
            let (slack, miss) = (0.002 + 0.006 * size.length(), reach(corners) - reach(&points));
            let cut = if count > 256 { 10.0 * slack } else { slack };
            assert!((-cut..slack).contains(&miss), "round {round}: {miss} for {count} in {size}");
        }
    }
}
