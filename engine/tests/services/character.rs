//! A character on a course of walls, steps, slopes, platforms and crates. It walks along +X.

use crate::harness::*;
use scurry::prelude::*;
use scurry::{ErrorKind, Vertex};
use serde_json::json;

/// The height of the centre above the ground: half of 1.8 m, and the gap that it keeps.
const TALL: f32 = 0.91;

/// Each course is built of each in turn.
#[derive(Clone, Copy, Debug)]
enum Stuff {
    Boxes,
    Hulls,
    Triangles,
}

struct Course {
    game: Game,
    stuff: Stuff,
    me: NutId,
}

fn on_each_course(test: impl Fn(&mut Course)) {
    for stuff in [Stuff::Boxes, Stuff::Hulls, Stuff::Triangles] {
        println!("on {stuff:?}");
        test(&mut Course::new(stuff, App::new().workers(2)));
    }
}

impl Course {
    /// A character that stands at the origin, on a floor.
    fn new(stuff: Stuff, app: App) -> Self {
        let mut course = Self { game: Game::new(app), stuff, me: NutId::NONE };
        course.block([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0]);
        course.me = course.add(Vec3::Y * TALL);
        course.game.run(2);
        course
    }

    fn boxes() -> Self {
        Self::new(Stuff::Boxes, App::new().workers(2))
    }

    fn add(&mut self, at: Vec3) -> NutId {
        self.game.edit(|world| world.spawn(CharacterNut::default()).set_position(at).id())
    }

    fn shape(&self, size: Vec3) -> Shape {
        let cube = Mesh::cube();
        let corner = |vertex: &Vertex| Vertex::new(Vec3::from(vertex.position) * size, Vec2::ZERO);
        let mesh = Mesh::new(cube.vertices().iter().map(corner).collect(), cube.indices().into());
        match self.stuff {
            Stuff::Boxes => Shape::Box { half_extents: size / 2.0 },
            Stuff::Hulls => Shape::ConvexHull { mesh: mesh.unwrap().into() },
            Stuff::Triangles => Shape::TriangleMesh { mesh: mesh.unwrap().into() },
        }
    }

    fn block(&mut self, low: [f32; 3], high: [f32; 3]) -> NutId {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        let body = PhysicsNut::fixed(self.shape(high - low));
        self.game.body("Block", body, low.midpoint(high))
    }

    /// A slab 10 m long, whose top leaves the floor at `x` and rises along +X.
    fn ramp(&mut self, x: f32, degrees: f32) {
        let (body, tilt) = (
            PhysicsNut::fixed(self.shape(vec3(10.0, 1.0, 20.0))),
            Quat::from_rotation_z(degrees.to_radians()),
        );
        let centre = Vec3::X * x + tilt * vec3(5.0, -0.5, 0.0);
        self.game.edit(|world| world.spawn(body).set_position(centre).set_rotation(tilt).id());
    }

    /// A platform whose top is at a height of 10, with the character on it.
    fn platform(&mut self, actor: Actor, from_centre: f32) -> NutId {
        let body = PhysicsNut::kinematic(cuboid(3.0, 0.25, 3.0));
        let platform = self.game.actor("Platform", actor, body, Vec3::Y * 9.75);
        self.game.set(self.me, |me| me.teleport(vec3(from_centre, 10.0 + TALL, 0.0)));
        platform
    }

    fn change(&mut self, change: impl FnOnce(&mut CharacterNut) + Send + Sync + 'static) {
        self.game.set(self.me, |me| me.modify_component(change));
    }

    fn me(&self) -> CharacterNut {
        self.game.nut(self.me).get::<CharacterNut>().unwrap().clone()
    }

    fn feet(&self) -> Vec3 {
        self.game.at(self.me) - Vec3::Y * TALL
    }

    /// Where its feet are after each step, and whether it is grounded.
    fn trail(&mut self, velocity: Vec3, steps: usize) -> Vec<(Vec3, bool)> {
        self.change(move |me| me.walk(velocity));
        Vec::from_iter((0..steps).map(|_| {
            self.game.run(1);
            (self.feet(), self.me().is_grounded())
        }))
    }

    /// Walks without ever leaving the ground.
    #[track_caller]
    fn walk(&mut self, velocity: Vec3, steps: usize) -> Vec3 {
        for (feet, grounded) in self.trail(velocity, steps) {
            assert!(grounded, "in the air at {feet}");
        }
        self.feet()
    }
}

#[test]
fn it_falls_freely_lands_and_then_stands_quite_still() {
    on_each_course(|course| {
        course.game.set(course.me, |me| me.teleport(Vec3::Y * (5.0 + TALL)));
        let trail = course.trail(Vec3::ZERO, 70);
        assert_about(trail[29].0.y, 5.0 - 9.81 * 0.25 / 2.0, 1e-3);
        assert_eq!(trail.iter().position(|(_, grounded)| *grounded), Some(60));
        assert_near(trail[60].0, Vec3::ZERO, 1e-3);
        assert_eq!((course.walk(Vec3::ZERO, 30), course.me().velocity), (trail[69].0, Vec3::ZERO));
        assert_near(course.me().ground_normal, Vec3::Y, 1e-3);
        assert_eq!(course.me().ground, course.game.id("Block"));
    });
}

#[test]
fn it_knows_its_ground_as_soon_as_a_saved_game_is_loaded() {
    let Course { mut game, .. } = Course::boxes();
    game.edit(|world| {
        world.save_game("standing").and_then(|()| world.load_game("standing")).unwrap()
    });
    let grounds = Vec::from_iter(game.world().all_with::<CharacterNut>().map(|(_, me)| me.ground));
    assert_eq!(grounds, [game.id("Block")]);
}

#[test]
fn a_jump_is_as_high_at_any_rate_of_steps_and_a_ceiling_ends_it() {
    for rate in [30, 60, 240] {
        let course = &mut Course::new(Stuff::Boxes, App::new().option("Fixed FPS", rate));
        for (ceiling, height) in [(9.0, 16.0 / 19.62), (2.2, 0.38)] {
            course.block([-1.0, ceiling, -1.0], [1.0, 10.0, 1.0]);
            course.change(|me| assert!(me.jump(4.0)));
            let trail = course.trail(Vec3::ZERO, 60);
            assert_about(trail.iter().map(|(feet, _)| feet.y).fold(0.0, f32::max), height, 3e-3);
            let airborne = trail.iter().filter(|(_, grounded)| !grounded).count();
            assert!(trail[59].1 && (airborne < 30) == (ceiling < 9.0), "{airborne} frames");
        }
    }
}

#[test]
fn it_crosses_the_seams_of_floors_and_walls_at_an_even_speed() {
    on_each_course(|course| {
        for x in (-2..12).map(|x| x as f32) {
            course.block([x, 0.0, -2.0], [x + 1.0, 0.5, 2.0]);
            course.block([x, 0.5, 0.41], [x + 1.0, 3.0, 1.0]);
        }
        course.game.set(course.me, |me| me.teleport(Vec3::Y * (0.5 + TALL)));
        for (step, (feet, grounded)) in
            course.trail(vec3(4.1, 0.0, 2.0), 120).into_iter().enumerate()
        {
            assert_near(feet, vec3(4.1 * STEP * (step + 1) as f32, 0.5, 0.0), 5e-3);
            assert!(grounded);
        }
    });
}

#[test]
fn it_comes_to_rest_in_corners_wide_and_narrow() {
    for degrees in [20.0_f32, 45.0, 70.0] {
        on_each_course(|course| {
            for side in [-1.0, 1.0] {
                let wall = PhysicsNut::fixed(course.shape(vec3(20.0, 6.0, 0.2)));
                let turn = Quat::from_rotation_y(side * degrees.to_radians());
                let at = Vec3::X * 4.0 + turn * Vec3::Z * side * 0.1;
                course
                    .game
                    .edit(|world| world.spawn(wall).set_position(at).set_rotation(turn).id());
            }
            course.walk(vec3(5.0, 0.0, 0.7), 90);
            for (feet, _) in course.trail(vec3(5.0, 0.0, 0.7), 20) {
                assert_near(feet, Vec3::X * (4.0 - 0.41 / degrees.to_radians().sin()), 0.01);
            }
        });
    }
}

#[test]
fn it_passes_through_no_thin_wall_or_floor_at_any_speed() {
    // A hull cannot be so thin.
    for stuff in [Stuff::Boxes, Stuff::Triangles] {
        let course = &mut Course::new(stuff, App::new());
        course.block([5.0, 0.0, -9.0], [5.002, 90.0, 9.0]);
        course.block([-9.0, 20.0, -9.0], [9.0, 20.002, 9.0]);
        course.game.set(course.me, |me| me.teleport(Vec3::Y * 50.0));
        course.change(|me| me.velocity.y = -900.0);
        course.trail(Vec3::X * 1e30, 5);
        assert_near(course.feet(), vec3(4.59, 20.002, 0.0), 5e-3);
    }
}

#[test]
fn it_climbs_a_step_up_to_its_step_height_and_no_higher() {
    for (limit, rise, speed) in [
        (0.3, 0.1, 3.0),
        (0.3, 0.3, 3.0),
        (0.3, 0.3, 0.7),
        (0.3, 0.33, 9.0),
        (0.6, 0.55, 3.0),
        (0.6, 0.65, 3.0),
    ] {
        println!("a step of {rise} of {limit} at {speed}");
        on_each_course(|course| {
            course.block([1.0, 0.0, -5.0], [9.0, rise, 5.0]);
            course.change(move |me| me.step_height = limit);
            let feet = course.walk(Vec3::X * speed, (126.0 / speed) as usize);
            let wanted = if rise <= limit { vec3(2.1, rise, 0.0) } else { Vec3::X * 0.595 };
            assert_near(feet, wanted, 0.01);
        });
    }
}

#[test]
fn it_keeps_its_speed_and_its_footing_up_and_down_stairs() {
    for (rise, tread) in [(0.17, 0.3), (0.25, 0.25)] {
        on_each_course(|course| {
            for stair in (0..8).map(|stair| stair as f32) {
                course.block([1.0 + stair * tread, 0.0, -9.0], [9.0, (stair + 1.0) * rise, 9.0]);
            }
            let way = vec3(3.0, 0.0, 1.0);
            let half_way = course.walk(way, 40);
            assert_near(course.walk(Vec3::ZERO, 20), half_way, 1e-3);
            assert_near(course.walk(way, 40), vec3(4.0, 8.0 * rise, 4.0 / 3.0), 0.02);
            assert_near(course.walk(-way, 80), Vec3::ZERO, 0.02);
        });
    }
}

#[test]
fn it_climbs_and_pushes_while_it_slides_along_a_wall() {
    on_each_course(|course| {
        course.block([-9.0, 0.0, 0.41], [29.0, 9.0, 1.0]);
        course.block([1.0, 0.0, -5.0], [29.0, 0.25, 5.0]);
        course.block([1.3, 0.0, -5.0], [29.0, 0.5, 5.0]);
        assert_near(course.walk(vec3(3.0, 0.0, 2.0), 60), vec3(3.0, 0.5, 0.0), 0.01);
        let pushed = course.game.body("Crate", PhysicsNut::dynamic(CUBE), vec3(4.0, 1.0, -0.1));
        assert!(course.walk(vec3(3.0, 0.0, 2.0), 60).x > 5.5);
        course.game.destroy(pushed);
        let from = course.feet().x;
        course.ramp(6.0, 30.0);
        let feet = course.walk(vec3(3.0, 0.0, 2.0), 80);
        assert!((feet.x - from - 4.0).abs() < 0.01 && feet.y > 2.0, "{feet}");
    });
}

#[test]
fn it_falls_from_a_ledge_and_fits_under_a_beam_only_when_it_crouches() {
    on_each_course(|course| {
        course.block([-2.0, 0.0, -2.0], [1.0, 2.0, 2.0]);
        course.block([5.0, 1.5, -2.0], [6.0, 3.0, 2.0]);
        course.game.set(course.me, |me| me.teleport(Vec3::Y * (2.0 + TALL)));
        let trail = course.trail(Vec3::X * 3.0, 120);
        let (last_stand, _) = trail[trail.iter().position(|(_, grounded)| !grounded).unwrap() - 1];
        assert!(last_stand.x > 1.0 && last_stand.y > 1.85, "{last_stand}");
        assert_near(course.feet(), Vec3::X * 4.6, 0.01);
        course.change(|me| me.height = 1.2);
        course.trail(Vec3::X * 3.0, 60);
        assert_near(course.game.at(course.me), vec3(7.6, 0.61, 0.0), 0.25);
        let top = course.game.world().cast_ray(
            course.feet() + Vec3::Y * 5.0,
            Vec3::NEG_Y,
            9.0,
            Default::default(),
        );
        assert_about(top.unwrap().point.y, 1.21, 5e-3);
    });
}

#[test]
fn it_walks_up_stands_on_and_runs_down_a_slope_up_to_its_limit() {
    for degrees in [10.0_f32, 30.0, 45.0] {
        on_each_course(|course| {
            course.ramp(1.0, degrees);
            let (top, angle) = (course.walk(Vec3::X * 3.0, 100), degrees.to_radians());
            assert_near(top, vec3(5.0, 4.0 * angle.tan() + 0.41 / angle.cos() - 0.41, 0.0), 0.01);
            assert_near(course.me().ground_normal, vec3(-angle.sin(), angle.cos(), 0.0), 2e-3);
            assert_near(course.walk(Vec3::ZERO, 30), top, 1e-4);
            assert_near(course.walk(Vec3::X * -10.0, 30), Vec3::ZERO, 0.01);
        });
    }
}

#[test]
fn a_steeper_slope_is_a_wall_that_it_slides_down() {
    for degrees in [48.0, 60.0, 85.0] {
        on_each_course(|course| {
            course.ramp(1.0, degrees);
            let foot = course.walk(vec3(6.0, 0.0, 1.0), 60);
            assert_near(foot.with_x(0.0), Vec3::Z, 0.01);
            course.game.set(course.me, |me| me.teleport(vec3(1.0, 7.0, 0.0)));
            let trail = course.trail(Vec3::X * 2.0, 150);
            assert!(trail.iter().all(|(feet, grounded)| !grounded || feet.y < 0.01));
            assert_near(course.feet(), foot.with_z(0.0), 0.01);
        });
    }
}

#[test]
fn it_stands_between_two_steep_slopes_and_gets_out_of_a_floor() {
    on_each_course(|course| {
        course.game.set(course.me, |me| me.teleport(Vec3::Y * 0.2));
        course.trail(Vec3::ZERO, 3);
        assert_near(course.walk(Vec3::ZERO, 2), Vec3::ZERO, 5e-3);
        for side in [-1.0_f32, 1.0] {
            let (slab, tilt) =
                (PhysicsNut::fixed(course.shape(vec3(6.0, 0.1, 6.0))), Quat::from_rotation_z(side));
            course.game.edit(|world| {
                world.spawn(slab).set_position(vec3(9.0, 3.0, 0.0)).set_rotation(tilt).id()
            });
        }
        course.game.set(course.me, |me| me.teleport(vec3(9.5, 7.0, 0.0)));
        course.trail(Vec3::ZERO, 70);
        assert_about(course.walk(Vec3::ZERO, 10).x, 9.0, 0.01);
    });
}

#[test]
fn it_neither_sinks_nor_slips_on_a_platform_however_that_is_moved() {
    for velocity in [Vec3::Y * 4.0, Vec3::Y * -6.0, vec3(5.0, 1.0, -3.0)] {
        // It turns back after half a second, and stops after another.
        let speed =
            move |cx: &Context| velocity * [1.0, -1.0, 0.0][cx.time().frame() as usize / 30];
        for actor in [
            Actor::on(On::Fixed, move |cx| cx.translate(speed(cx) * cx.dt())),
            Actor::on(On::Fixed, move |cx| cx.set_linear_velocity(speed(cx))),
            Actor::on(On::Update, move |cx| cx.translate(speed(cx) * cx.dt())),
        ] {
            let course = &mut Course::boxes();
            let platform = course.platform(actor, 1.0);
            for frame in 0..80 {
                course.game.run(1);
                // Queries see a body where the simulation has it.
                let from = course.game.at(course.me) + Vec3::Z;
                let floor =
                    course.game.world().cast_ray(from, Vec3::NEG_Y, 2.0, Default::default());
                assert_about(floor.unwrap().distance, TALL, 2e-3);
                assert_eq!(course.me().ground, platform, "in frame {frame}");
            }
            assert_near(course.feet() - course.game.at(platform), vec3(1.0, 0.25, 0.0), 2e-3);
        }
    }
}

#[test]
fn it_turns_with_a_turntable_and_comes_down_where_it_jumped_on_a_train() {
    let course = &mut Course::boxes();
    course.platform(Actor::on(On::Ready, |cx| cx.set_angular_velocity(Vec3::Y)), 2.0);
    let turn = Quat::from_rotation_y(2.0);
    assert_near(course.walk(Vec3::ZERO, 120), turn * vec3(2.0, 10.0, 0.0), 5e-3);
    assert_near(course.game.nut(course.me).rotation() * Vec3::Z, turn * Vec3::Z, 1e-3);

    let course = &mut Course::boxes();
    let train =
        course.platform(Actor::on(On::Ready, |cx| cx.set_linear_velocity(Vec3::X * 20.0)), 0.0);
    course.walk(Vec3::ZERO, 5);
    course.change(|me| assert!(me.jump(4.0)));
    course.trail(Vec3::ZERO, 60);
    assert_near(course.feet() - course.game.at(train), Vec3::Y * 0.25, 5e-3);
}

#[test]
fn neither_a_platform_nor_a_ram_takes_it_through_a_wall() {
    on_each_course(|course| {
        course.block([2.0, 0.0, -5.0], [2.1, 15.0, 5.0]);
        let forward = || Actor::on(On::Ready, |cx| cx.set_linear_velocity(Vec3::X * 3.0));
        course.game.actor(
            "Ram",
            forward(),
            PhysicsNut::kinematic(cuboid(0.5, 2.0, 2.0)),
            Vec3::NEG_X,
        );
        let trail = course.trail(Vec3::ZERO, 120);
        assert!(trail.iter().all(|(feet, _)| feet.x < 1.6 && feet.y > -0.01), "{trail:?}");
        assert_about(trail[40].0.x, 1.59, 0.01);
        course.platform(forward(), 0.0);
        assert_near(course.walk(Vec3::ZERO, 60), vec3(1.59, 10.0, 0.0), 0.01);
    });
}

#[test]
fn it_pushes_a_light_crate_as_far_as_a_wall_and_a_heavy_one_not_at_all() {
    for (mass, end) in [(1.0, 3.5), (20.0, 3.5), (500.0, 1.5)] {
        on_each_course(|course| {
            course.block([4.0, 0.0, -5.0], [4.05, 3.0, 5.0]);
            let body = tuned(PhysicsNut::dynamic(CUBE), |body| body.density = mass);
            let pushed = course.game.body("Crate", body, vec3(1.5, 0.5, 0.0));
            let feet = course.walk(Vec3::X * 3.0, 180);
            assert_near(course.game.at(pushed).with_z(0.0), vec3(end, 0.5, 0.0), 0.02);
            assert_about(feet.x, end - 0.91, 0.02);
        });
    }
}

#[test]
fn at_a_run_it_pushes_nothing_through_a_wall_that_is_one_sheet_of_triangles() {
    for (speed, size) in [(4.0, 0.5), (12.0, 0.5), (12.0, 0.25), (30.0, 0.35)] {
        for shape in [cuboid(size, 0.6, size), Shape::Sphere { radius: size + 0.2 }] {
            let course = &mut Course::boxes();
            let wall = PhysicsNut::fixed(Shape::TriangleMesh { mesh: Mesh::plane().into() });
            let (wall, upright) =
                (tuned(wall, |it| it.scale_shape = true), Quat::from_rotation_z(1.571));
            course.game.edit(|world| {
                world
                    .spawn(wall)
                    .set_position(Vec3::X * 6.0)
                    .set_rotation(upright)
                    .set_scale(Vec3::splat(90.0))
                    .id()
            });
            let pushed =
                course.game.body("Crate", PhysicsNut::dynamic(shape.clone()), vec3(1.5, 0.7, 0.0));
            course.trail(Vec3::X * speed, 150);
            let x = course.game.at(pushed).x;
            assert!(x > 2.0 && x < 6.02 - size, "{shape:?} at {speed} m/s ends at {x}");
        }
    }
}

#[test]
fn two_that_meet_stop_without_overlapping_or_trembling() {
    let course = &mut Course::boxes();
    let other = course.add(vec3(3.0, TALL, 0.0));
    course
        .game
        .set(other, |it| it.modify_component(|it: &mut CharacterNut| it.walk(Vec3::X * -7.0)));
    for _ in 0..30 {
        let feet = course.walk(Vec3::X * 7.0, 1);
        assert!(course.game.at(other).x - feet.x > 0.8);
    }
    assert!(course.trail(Vec3::X * 7.0, 10).iter().all(|(feet, _)| (feet.x - 1.095).abs() < 3e-3));
}

#[test]
fn one_from_a_file_sets_off_triggers_heeds_layers_and_survives_a_bad_velocity() {
    let (course, hits) = (&mut Course::boxes(), Log::new());
    course.game.destroy(course.me);
    let file =
        json!({"type": "CharacterNut", "name": "Hero", "position": [0, TALL, 0], "layers": 2});
    course.me = course.game.attach(&file);
    course.game.actor(
        "Gate",
        Actor::feeling(&hits),
        PhysicsNut::trigger(CUBE),
        vec3(2.0, 1.0, 0.0),
    );
    for (x, layers, mask) in [(4.0, 4, u32::MAX), (6.0, 1, 1)] {
        let wall = tuned(PhysicsNut::fixed(CUBE), |body| (body.layers, body.mask) = (layers, mask));
        course.game.body("Curtain", wall, vec3(x, 1.0, 0.0));
    }
    course.change(|me| me.mask = 1);
    assert_near(course.walk(Vec3::X * 8.0, 60), Vec3::X * 8.0, 1e-3);
    assert_eq!(hits.story(), "+Hero -Hero");

    assert_near(course.walk(Vec3::NAN, 3), Vec3::X * 8.0, 1e-3);
    assert_eq!(course.game.error(ErrorKind::NotFinite).nut(), Some("/Hero"));

    let (before, text) = (course.me(), course.game.world().dump(course.me).unwrap());
    let copy = course.game.attach(&serde_json::from_str(&text).unwrap());
    // The floor is not part of the copy, which finds it again in its first step.
    course.game.destroy(course.me);
    course.game.run(1);
    assert_eq!(course.game.nut(copy).get(), Some(&before));
}

#[test]
fn on_rough_ground_near_the_origin_or_far_from_it_it_keeps_its_speed_and_its_footing() {
    let height = |x: f32, z: f32| 0.25 * (x * 1.7).sin() * (z * 1.3).cos();
    let corner = |at: u32| ((at % 61) as f32 / 2.0 - 15.0, (at / 61) as f32 / 2.0 - 15.0);
    let vertices =
        (0..61 * 61).map(corner).map(|(x, z)| Vertex::new(vec3(x, height(x, z), z), Vec2::ZERO));
    let cells = (0..61 * 60).filter(|at| at % 61 != 60);
    let indices = cells.flat_map(|at| [at, at + 61, at + 1, at + 1, at + 61, at + 62]);
    let mesh = Handle::from(Mesh::new(vertices.collect(), indices.collect()).unwrap());
    for (centre, within) in [(Vec3::Y * 5.0, 0.01), (vec3(4000.0, 100.0, -4000.0), 0.05)] {
        let course = &mut Course::boxes();
        course.game.body(
            "Land",
            PhysicsNut::fixed(Shape::TriangleMesh { mesh: mesh.clone() }),
            centre,
        );
        for turn in 0..12 {
            course.game.set(course.me, |me| me.teleport(centre + Vec3::Y * (TALL + 0.2)));
            course.trail(Vec3::ZERO, 20);
            let (start, way) = (course.feet(), Quat::from_rotation_y(turn as f32) * Vec3::X * 6.0);
            let end = course.walk(way, 120);
            assert_near((end - start).with_y(0.0), way * 2.0, within);
            assert_about(end.y - centre.y, height(end.x - centre.x, end.z - centre.z), 0.08);
        }
    }
}

#[test]
fn in_a_heap_of_rubble_it_never_enters_a_body_and_can_always_jump_again() {
    on_each_course(|course| {
        let mut random = scurry::Random::new(7);
        let mut vector = move || Vec3::from([(); 3].map(|()| random.range(-1.0..1.0)));
        for _ in 0..150 {
            let body = PhysicsNut::fixed(course.shape(vector().abs() * 2.0 + 0.05));
            let (at, turn) =
                (vector() * vec3(7.0, 1.0, 7.0), Quat::from_scaled_axis(vector() * 2.0));
            course.game.edit(|world| world.spawn(body).set_position(at).set_rotation(turn).id());
        }
        course.game.set(course.me, |me| me.teleport(Vec3::Y * 5.0));
        let capsule = Shape::Capsule { radius: 0.4, half_height: 0.5 };
        for _ in 0..60 {
            let way = vector() * 9.0 - course.feet();
            for _ in 0..25 {
                course.trail(way, 1);
                let at = course.game.at(course.me);
                let inside = course.game.world().overlap(
                    capsule.clone(),
                    at,
                    Quat::IDENTITY,
                    Default::default(),
                );
                assert_eq!(
                    Vec::from_iter(inside.iter().map(|nut| nut.id())),
                    [course.me],
                    "at {at}"
                );
            }
            let rest = (0..150).find(|_| course.trail(Vec3::ZERO, 1)[0].1);
            assert!(rest.is_some(), "it hangs at {}", course.feet());
            course.change(|me| assert!(me.jump(4.0)));
        }
    });
}

#[test]
fn a_crowd_on_the_course_gives_the_same_bits_at_any_worker_count() {
    let hashes = [1, 2, 5].map(|workers| {
        let wander = Task::each("wander", Stage::FixedUpdate, |cx, _: &CharacterNut| {
            let (way, leaps) =
                (-cx.global_position().normalize() * 6.0, cx.time().frame() % 20 == 3);
            let me = cx.get_mut::<CharacterNut>().unwrap();
            me.walk(way);
            me.jump(if leaps { 3.0 } else { 0.0 });
        });
        let course = &mut Course::new(Stuff::Triangles, App::new().workers(workers).task(wander));
        course.ramp(1.0, 20.0);
        course.game.body("Crate", PhysicsNut::dynamic(CUBE), vec3(-3.5, 2.5, 0.5));
        let crowd = Vec::from_iter(
            (0..600).map(|at| course.add(vec3((at % 25 - 12) as f32, 5.0, (at / 25 - 12) as f32))),
        );
        course.game.run(90);
        assert!(crowd.iter().all(|&id| course.game.at(id).y > TALL - 0.01));
        course.game.engine.report().world_hash
    });
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
}

#[test]
fn it_turns_a_plank_that_it_pushes_at_the_tip() {
    let course = &mut Course::boxes();
    let plank = tuned(PhysicsNut::dynamic(cuboid(0.05, 1.0, 2.0)), |it| {
        (it.gravity_scale, it.density) = (0.0, 100.0)
    });
    let plank = course.game.body("Plank", plank, vec3(1.0, 1.1, 1.8));
    assert!(course.walk(Vec3::X * 2.0, 120).x > 3.0);
    assert!(course.game.nut(plank).rotation().angle_between(Quat::IDENTITY) > 0.5);
}

#[test]
fn an_impulse_knocks_it_back_whatever_it_walks_and_the_ground_brakes_that() {
    let course = &mut Course::boxes();
    let (me, mass) = (course.me, course.game.nut(course.me).mass());
    course.game.set(me, |it| it.add_impulse(Vec3::Z * 6.0 * mass));
    assert_near(course.walk(Vec3::X, 60), vec3(1.0, 0.0, 6.0 * 6.0 / 2.0 / 20.0), 0.06);
    course.game.set(me, |it| it.add_impulse(Vec3::Y * 9.81 * mass));
    course.game.run(60);
    assert_about(course.feet().y, 9.81 / 2.0, 0.05);
    course.game.set(me, |it| it.set_linear_velocity(Vec3::NEG_X));
    assert_eq!(course.game.get(me, "velocity"), json!([-1.0, 0.0, 0.0]));
}

#[test]
fn it_tells_its_wall_and_its_ceiling_and_a_hook_moves_it_through_its_context() {
    on_each_course(|course| {
        course.block([1.0, 0.0, -5.0], [2.0, 3.0, 5.0]);
        course.block([-5.0, 2.0, -5.0], [1.0, 3.0, 5.0]);
        let seen = Log::new();
        let out = seen.clone();
        let hero = Actor::on(On::Fixed, move |cx| {
            let me = cx.get::<CharacterNut>().unwrap();
            out.push((me.is_on_wall(), me.wall_normal, me.is_on_ceiling()));
            cx.walk(Vec3::X * 3.0);
            assert_eq!(cx.is_grounded(), cx.jump(4.0));
        });
        let at = vec3(0.0, TALL, 3.0);
        course
            .game
            .edit(|world| world.spawn(hero).insert(CharacterNut::default()).set_position(at).id());
        course.game.run(40);
        let seen = seen.take();
        assert!(!seen[3].0 && seen[39].0 && seen[39].1.abs_diff_eq(Vec3::NEG_X, 1e-3));
        assert!((1..10).contains(&seen.iter().filter(|it| it.2).count()));
    });
}

#[test]
fn it_hears_another_character_and_a_thin_trigger_at_any_speed_but_no_platform() {
    for speed in [3.0, 60.0, 300.0] {
        let (course, hits) = (&mut Course::boxes(), Log::new());
        let game = &mut course.game;
        game.body("Line", PhysicsNut::trigger(cuboid(0.01, 9.0, 9.0)), Vec3::X * -2.5);
        game.body("Mat", PhysicsNut::kinematic(cuboid(9.0, 0.5, 9.0)), Vec3::Y * -0.5);
        let runner = Actor::feeling(&hits).and(On::Fixed, move |cx| cx.walk(Vec3::X * speed));
        let at = vec3(-5.0, TALL, 0.0);
        game.edit(|world| {
            world.spawn(runner).insert(CharacterNut::default()).set_position(at).id()
        });
        game.set(course.me, |it| it.set_name("Other"));
        game.run(120);
        assert_eq!(hits.story(), "+Line -Line +Other", "at {speed} m/s");
    }
}

#[test]
fn a_file_or_the_game_may_change_its_body_and_a_save_keeps_that() {
    let game = &mut Game::new(App::new().option("Save Folder", "saves"));
    let heavy = json!({"type": "CharacterNut", "name": "Heavy", "components": {"PhysicsNut": {"density": 90}}});
    let [heavy, slick] =
        [heavy, json!({"type": "CharacterNut", "name": "Slick"})].map(|it| game.attach(&it));
    game.set(slick, |it| it.modify_component(|body: &mut PhysicsNut| body.friction = 0.0));
    game.save_and_load();
    assert_about(game.nut(heavy).mass() / game.nut(slick).mass(), 90.0, 1e-3);
    assert_eq!(game.get(slick, "PhysicsNut.friction"), 0.0);
}
