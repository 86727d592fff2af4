use rayon::prelude::*;

use super::*;

fn overlapping(scene: &Scene, position: Vec3, filter: Filter) -> Vec<u64> {
    let mut found = vec![BodyId(999)];
    scene.physics.overlap(Shape::Sphere { radius: 0.1 }, at(position), filter, &mut found);
    found.iter().map(|id| id.0).collect()
}

#[test]
fn queries_from_many_threads_see_each_change_at_once() {
    at_each_thread_count(|| {
        for motion in [Motion::Static, Motion::Dynamic, Motion::Kinematic] {
            for steps_between in [0, 1] {
                let mut scene = Scene::new(Vec3::ZERO);
                let desc = BodyDesc { motion, ..cube() };
                let wide = BodyDesc { shape: cuboid(6.0, 0.5, 0.5), ..desc };
                for (action, expected) in [
                    (Action::Create(desc.clone(), Pose::default()), [true, false, false]),
                    (teleport(Vec3::X * 10.0), [false, false, true]),
                    (Action::Configure(wide), [false, true, true]),
                    (Action::Configure(desc), [false, false, true]),
                    (Action::Remove, [false; 3]),
                ] {
                    scene.act(CRATE, action.clone());
                    (0..30).into_par_iter().for_each(|i| {
                        let x = (i % 3) as f32 * 5.0;
                        let seen = expected[i % 3].then_some(CRATE);
                        assert_eq!(scene.below(x, 0.0), seen, "{action:?}");
                        assert_eq!(
                            overlapping(&scene, Vec3::X * x, Filter::default()),
                            seen.as_slice()
                        );
                    });
                    scene.run(steps_between);
                }
            }
        }
    });
}

#[test]
fn any_id_can_name_a_body() {
    let mut scene = Scene::new(GRAVITY);
    for id in [u64::MAX, 3_000_000, 0] {
        assert_eq!(scene.physics.body(BodyId(id)), None);
        scene.add(id, cube(), Vec3::ZERO);
        assert_eq!(scene.below(0.0, 0.0), Some(id));
        scene.run(1);
        assert!(scene.out.moved.iter().any(|moved| moved.body == BodyId(id)));
        scene.act(id, Action::Remove);
    }
}

#[test]
fn a_hit_has_its_point_normal_and_distance() {
    let scene = Scene::with_floor();
    let cast = |origin, reach| {
        scene.physics.cast_ray(origin, Vec3::NEG_Y * 1e30, reach, Filter::default())
    };
    let hit = RayHit { body: BodyId(FLOOR), point: Vec3::X, normal: Vec3::Y, distance: 4.0 };
    assert_eq!(cast(vec3(1.0, 4.0, 0.0), 4.0), Some(hit));
    assert_eq!(cast(vec3(1.0, 4.0, 0.0), f32::INFINITY), Some(hit));
    assert_eq!(cast(vec3(1.0, 4.0, 0.0), 3.9), None);
    assert_eq!(cast(Vec3::NEG_Y, 0.0), Some(RayHit { point: Vec3::NEG_Y, distance: 0.0, ..hit }));
    assert_eq!(scene.physics.cast_ray(Vec3::NEG_Y, Vec3::ZERO, 9.0, Filter::default()), None);
}

#[test]
fn ties_go_to_the_lowest_id_whatever_the_order_of_creation() {
    for first in 0..16 {
        let mut scene = Scene::new(GRAVITY);
        for i in 0..16 {
            scene.add((first + i * 5) % 16, floor(), Vec3::X * i as f32);
        }
        assert_eq!(scene.below(0.0, 0.0), Some(0));
        let inside = scene.physics.cast_ray(Vec3::ZERO, Vec3::X, 9.0, Filter::default());
        assert_eq!(inside.unwrap().body, BodyId(0));
        assert_eq!(overlapping(&scene, Vec3::ZERO, Filter::default()), Vec::from_iter(0..16));
    }
}

#[test]
fn filters_choose_by_layer_id_and_trigger() {
    let mut scene = Scene::new(GRAVITY);
    scene.add(1, BodyDesc { trigger: true, ..floor() }, Vec3::ZERO);
    scene.add(2, BodyDesc { mask: 0, ..floor() }, Vec3::ZERO);
    scene.add(3, BodyDesc { layers: 2, ..floor() }, Vec3::ZERO);
    let all = Filter::default();
    for (filter, expected) in [
        (all, vec![2, 3]),
        (Filter { triggers: true, ..all }, vec![1, 2, 3]),
        (Filter { mask: 2, ..all }, vec![3]),
        (Filter { exclude: Some(BodyId(2)), ..all }, vec![3]),
    ] {
        assert_eq!(overlapping(&scene, Vec3::ZERO, filter), expected);
        let hit = scene.physics.cast_ray(Vec3::Y * 5.0, Vec3::NEG_Y, 9.0, filter);
        assert_eq!(hit.unwrap().body.0, expected[0]);
    }
}
