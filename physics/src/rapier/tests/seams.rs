//! What slides over a floor of many pieces, and rays that are aimed between a mesh's triangles.

use super::*;

/// The ways to build a level floor from 0 to 40 along X, with a wall of this height at 30.
fn floors(wall: f32) -> Vec<Scene> {
    let half = vec3(1.0, 0.5, 3.0);
    let corners =
        (0..8).map(|at| Vec3::from([1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 })));
    let hull = Shape::Mesh { cooked: CookedShape::hull(corners), scale: half };
    let places = || {
        let tiles = (0..20).map(|at| vec3(2.0 * at as f32 + 1.0, -0.5, 0.0));
        tiles.chain([vec3(31.0, wall - 0.5, 0.0)])
    };
    let tiled = |shape: Shape| {
        let mut scene = Scene::new(GRAVITY);
        places().zip(10..).for_each(|(place, id)| scene.add(id, fixed(shape.clone()), place));
        scene
    };
    let tile = Shape::Box { half_extents: half };
    let mut compound = Scene::new(GRAVITY);
    compound.add(
        FLOOR,
        fixed(Shape::Compound(places().map(|it| (at(it), tile.clone())).collect())),
        Vec3::ZERO,
    );
    vec![tiled(tile), tiled(hull), compound]
}

/// How high a body of a quarter metre's radius rises, and where it ends.
fn slide(scene: &mut Scene, shape: &Shape, speed: f32, steps: usize) -> (f32, f32) {
    let body = BodyDesc { shape: shape.clone(), friction: 0.0, ..cube() };
    scene.add(CRATE, body, vec3(0.5, 0.25, 0.0));
    scene.run(20);
    let mut top = 0.0_f32;
    for _ in 0..steps {
        let falling = scene.body(CRATE).linear_velocity.y;
        scene.act(CRATE, Action::SetLinearVelocity(vec3(speed, falling, 0.0)));
        scene.run(1);
        top = top.max(scene.position(CRATE).y - 0.25);
    }
    (top, scene.position(CRATE).x)
}

fn sliders() -> [Shape; 3] {
    let puck = Shape::Cylinder { radius: 0.4, half_height: 0.25 };
    [Shape::Sphere { radius: 0.25 }, cuboid(0.4, 0.25, 0.4), puck]
}

#[test]
fn nothing_hops_or_catches_on_a_floor_of_flush_pieces() {
    for (shape, speed) in
        sliders().iter().flat_map(|it| [1.0, 6.0, 10.0, 20.0].map(|speed| (it, speed)))
    {
        for (at, mut scene) in floors(0.0).into_iter().enumerate() {
            let (rise, end) = slide(&mut scene, shape, speed, 100);
            // Rapier's sweep ends a fast body's step at a seam, and leaves it its velocity.
            let least = speed * 100.0 * DT * if speed < 8.0 { 0.97 } else { 0.85 };
            assert!(
                rise < 0.002 && end - 0.5 > least,
                "{shape:?} at {speed} on {at}: {rise}, {end}"
            );
        }
    }
}

#[test]
fn a_real_step_still_stops_it() {
    for shape in &sliders() {
        for mut scene in floors(0.6) {
            let end = slide(&mut scene, shape, 3.0, 650).1;
            assert!((29.5..29.8).contains(&end), "{shape:?} ends at {end}");
        }
    }
}

#[test]
fn a_ball_rolls_off_an_edge_and_a_crate_rests_on_a_narrow_ledge() {
    let mut scene = Scene::with_floor();
    scene.add(
        CRATE,
        BodyDesc { shape: Shape::Sphere { radius: 0.5 }, ..cube() },
        vec3(20.03, 0.5, 0.0),
    );
    scene.add(3, fixed(cuboid(1.0, 1.0, 1.0)), vec3(21.94, -1.0, 9.0));
    scene.add(4, cube(), vec3(20.47, 0.5, 9.0));
    scene.run(180);
    assert!(scene.position(CRATE).y < -1.0 && scene.position(4).y > 0.49);
}

#[test]
fn no_ray_passes_between_the_triangles_of_a_mesh() {
    let mut scene = Scene::new(GRAVITY);
    let pose = Pose { position: vec3(0.3, 0.0, 20.0), rotation: Quat::from_rotation_y(0.4) };
    let mesh = fixed(Shape::Mesh { cooked: terrain(8), scale: Vec3::splat(0.7) });
    scene.act(FLOOR, Action::Create(mesh, pose));
    let mut random = Random(7);
    for (x, z) in (2..15).flat_map(|x| (2..15).map(move |z| (x, z))) {
        let height = |x: u32, z: u32| 0.02 * ((x + 2 * z) % 3) as f32;
        let y = (height(x / 2, z / 2) + height(x.div_ceil(2), z.div_ceil(2))) / 2.0;
        let target = pose.carry(at(vec3(x as f32 / 2.0, y, z as f32 / 2.0) * 0.7)).position;
        for _ in 0..60 {
            let eye = target + vec3(random.signed(), 1.5 + random.signed(), random.signed()) * 3.0;
            let hit = scene.physics.cast_ray(eye, target - eye, 50.0, Filter::default());
            assert!(
                hit.is_some_and(|it| it.point.distance(target) < 1e-3 && it.normal.y > 0.9),
                "{eye} {target}"
            );
        }
    }
}
