//! Shapes that are given late, changed, shared and scaled.

use crate::harness::*;
use scurry::prelude::*;
use scurry::{ErrorKind, Filter};
use serde_json::json;

/// How high above its centre a body ends.
fn top(game: &Game, id: NutId) -> f32 {
    let hit =
        game.world().cast_ray(game.at(id) + Vec3::Y * 20.0, Vec3::NEG_Y, 20.0, Filter::default());
    20.0 - hit.filter(|hit| hit.nut.id() == id).expect("the ray meets it").distance
}

#[test]
fn a_sleeping_box_falls_when_its_floor_goes_in_any_way() {
    let ways: [fn(&mut World, NutId); 7] = [
        |world, floor| world.edit(floor).destroy(),
        |world, floor| _ = world.edit(floor).remove::<PhysicsNut>(),
        |world, floor| _ = world.edit(floor).insert(PhysicsNut::fixed(CUBE)),
        |world, floor| _ = world.edit(floor).translate(Vec3::X * 200.0),
        |world, floor| {
            _ = world.edit(floor).modify_component(|it: &mut PhysicsNut| it.trigger = true)
        },
        |world, floor| {
            let floor =
                world.edit(floor).modify_component(|body: &mut PhysicsNut| body.scale_shape = true);
            floor.set_scale(Vec3::splat(0.01));
        },
        |world, floor| {
            let body = world.nut(floor).unwrap().get::<PhysicsNut>().unwrap().clone();
            world.set_shared(&body.collision_shape.unwrap(), CUBE);
        },
    ];
    each(|game| {
        for (number, way) in ways.into_iter().enumerate() {
            let floor = game.floor();
            let id = game.body("", PhysicsNut::dynamic(CUBE), vec3(5.0, 0.5, 0.0));
            game.run_until(|game| game.nut(id).is_sleeping());
            game.edit(|world| way(world, floor));
            game.run(40);
            assert!(game.at(id).y < -1.0, "way {number}");
            game.destroy(id);
            game.destroy(floor);
        }
    });
}

#[test]
fn an_edit_reaches_all_who_share_a_shape_and_a_private_copy_no_others() {
    each(|game| {
        game.write("ball.shape", json!({"type": "sphere", "sphereRadius": 0.5}));
        let ball = |x: f32| {
            json!({"type": "PhysicsNut", "name": x.to_string(), "static": true,
                "position": [x, 0, 0], "collisionShape": "ball.shape"})
        };
        let ids = [0.0, 10.0, 20.0].map(|x| game.attach(&ball(x)));
        game.act(move |cx| {
            let own = cx.load::<Shape>("ball.shape").unwrap().private_copy();
            cx.edit(ids[0]).insert(PhysicsNut::fixed(own.clone()));
            cx.set_shared(&own, Shape::Sphere { radius: 2.0 });
        });
        assert_eq!(ids.map(|id| top(game, id)), [2.0, 0.5, 0.5]);
        game.act(|cx| cx.set_shared(&cx.load("ball.shape").unwrap(), cuboid(1.0, 3.0, 1.0)));
        let late = game.attach(&ball(30.0));
        assert_eq!([ids[0], ids[1], ids[2], late].map(|id| top(game, id)), [2.0, 3.0, 3.0, 3.0]);

        game.act(|cx| cx.set_shared(&cx.load("ball.shape").unwrap(), cuboid(1.0, -1.0, 1.0)));
        game.error(ErrorKind::BadShape);
        assert_eq!(top(game, late), 3.0);
    });
}

#[test]
fn scale_changes_a_shape_only_when_asked() {
    each(|game| {
        let parent = game.edit(|world| world.spawn(WorldNut).id());
        let capsule = Shape::Capsule { radius: 0.5, half_height: 1.0 };
        let ids =
            [(CUBE, false, 0.0), (CUBE, true, 10.0), (BALL, true, 20.0), (capsule, true, 30.0)]
                .map(|(shape, scales, z)| {
                    let body = tuned(PhysicsNut::fixed(shape), |body| body.scale_shape = scales);
                    game.edit(|world| {
                        let nut = world.spawn_under(parent, body).set_position(Vec3::Z * z);
                        nut.set_scale(vec3(1.0, -2.0, 1.0)).id()
                    })
                });
        let mut tops_at = |scale, tops| {
            game.set(parent, |nut| nut.set_scale(scale));
            ids.into_iter()
                .zip(tops)
                .for_each(|(id, wanted)| assert_about(top(game, id), wanted, 2e-3));
        };
        tops_at(Vec3::ONE, [0.5, 1.0, 1.0, 2.5]);
        tops_at(vec3(1.0, 0.0, 1.0), [0.5, 0.0, 0.5, 0.5]);
        tops_at(vec3(2.0, 3.0, 1.0), [0.5, 3.0, 3.0, 7.0]);
    });
}

#[derive(Default, Serialize, Deserialize)]
struct Pellet {
    is_shaped: bool,
}

impl Nut for Pellet {
    type Base = PhysicsNut;

    fn ready(&mut self, cx: &mut Context) {
        cx.add_impulse(Vec3::Y);
        cx.get_mut::<PhysicsNut>().unwrap().collision_shape = self.is_shaped.then(|| CUBE.into());
    }
}

#[test]
fn ready_can_give_a_body_its_shape_and_earlier_pushes_wait_for_it() {
    each_with(
        |app| weightless(app).register::<Pellet>("Pellet"),
        |game| {
            game.act(|cx| {
                let pellet = cx.spawn(Pellet { is_shaped: true }).set_name("Pellet");
                pellet.set_position(Vec3::Z).set_linear_velocity(Vec3::X);
            });
            game.run(60);
            assert_near(game.at(game.id("Pellet")), Vec3::ONE, 1e-3);

            game.edit(|world| world.spawn(Pellet { is_shaped: false }).set_name("Dud").id());
            assert_eq!(game.error(ErrorKind::NoShape).nut(), Some("/Dud"));
        },
    );
}

#[test]
fn a_body_with_a_bad_shape_or_no_transform_is_refused_by_name() {
    each(|game| {
        game.body("Flat", PhysicsNut::dynamic(Shape::Sphere { radius: f32::NAN }), Vec3::ZERO);
        assert_eq!(game.error(ErrorKind::BadShape).nut(), Some("/Flat"));
        game.edit(|world| {
            world.spawn(PlainNut).set_name("Plain").insert(PhysicsNut::dynamic(BALL)).id()
        });
        assert_eq!(game.error(ErrorKind::NoTransform).nut(), Some("/Plain"));
        game.run(3);
    });
}
