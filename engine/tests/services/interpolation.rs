//! What a fixed step moves is drawn between its last two transforms.

use crate::harness::*;
use scurry::prelude::*;

/// The length of a frame at 144 Hz, in fixed steps.
const FRAME: f64 = 60.0 / 144.0;

/// A nut that moves, turns and grows at even rates, by the writes that a hook has for itself.
#[derive(Default, Serialize, Deserialize)]
struct Mover;

impl Nut for Mover {
    type Base = WorldNut;

    fn fixed_update(&mut self, cx: &mut Context) {
        cx.translate(Vec3::X * 6.0 * cx.dt());
        cx.rotate(Space::Local, Vec3::Y, -cx.dt());
        cx.set_scale(cx.scale() + cx.dt());
    }
}

/// What is drawn is one step behind the clock.
fn drawn_time(game: &Game) -> f32 {
    (game.world().time().elapsed() as f32 - STEP).max(0.0)
}

fn spawn<T: scurry::NutType + Send>(game: &mut Game, parent: NutId, nut: T, at: Vec3) -> NutId {
    game.edit(|world| world.spawn_under(parent, nut).set_position(at).id())
}

#[test]
fn a_nut_and_its_child_move_evenly_at_144_hz_through_a_rollback_and_a_saved_game() {
    each_with(
        |app| app.register::<Mover>("Mover"),
        |game| {
            let mover = spawn(game, NutId::ROOT, Mover, Vec3::ZERO);
            let child = spawn(game, mover, WorldNut, Vec3::Z);
            let check = |game: &Game| {
                let time = drawn_time(game);
                let (position, forward) =
                    (Vec3::X * 6.0 * time, Quat::from_rotation_y(time) * Vec3::Z);
                assert_near(game.nut(mover).drawn_position(), position, 1e-4);
                assert_near(
                    game.nut(child).drawn_position(),
                    position + forward * (1.0 + time),
                    1e-4,
                );
                assert_near(game.nut(child).drawn_rotation() * Vec3::Z, forward, 1e-4);
            };
            for _ in 0..20 {
                game.run_by(1, FRAME);
                check(game);
            }
            let (checkpoint, hash) = (game.engine.checkpoint().unwrap(), game.world().hash());
            game.run_by(7, FRAME);
            game.engine.restore(&checkpoint);
            assert_eq!(game.world().hash(), hash);
            check(game);

            game.edit(|world| world.save_game("slot")).unwrap();
            game.run_by(7, FRAME);
            game.edit(|world| world.load_game("slot")).unwrap();
            assert_eq!(game.world().hash(), hash);
            check(game);
        },
    );
}

#[test]
fn others_writes_count_too_also_in_bulk_on_a_static_body_and_on_a_body_that_moves() {
    each_with(weightless, |game| {
        let carrier = game.body("", PhysicsNut::dynamic(BALL), Vec3::Y * 9.0);
        game.set(carrier, |nut| nut.set_linear_velocity(Vec3::Z));
        let rider = spawn(game, carrier, WorldNut, Vec3::ZERO);
        let wall = game.body("", PhysicsNut::fixed(CUBE), Vec3::ZERO);
        for count in [1, 2000] {
            let mut nuts =
                Vec::from_iter((0..count).map(|_| spawn(game, NutId::ROOT, WorldNut, Vec3::ZERO)));
            let (last, mut steps) = (nuts[count - 1], 0.0);
            nuts.extend([rider, wall]);
            let push = Actor::on(On::Fixed, move |cx| {
                steps += 1.0;
                nuts.iter().for_each(|&nut| _ = cx.edit(nut).set_position(Vec3::X * steps));
                cx.edit(carrier).set_rotation(Quat::from_rotation_x(0.01 * steps));
            });
            let push = game.edit(|world| world.spawn(push).id());
            game.run_by(1, 3.25);
            let carried = vec3(2.25, 9.0, drawn_time(game));
            for (nut, place) in [(last, Vec3::X * 2.25), (wall, Vec3::X * 2.25), (rider, carried)] {
                assert_near(game.nut(nut).drawn_position(), place, 1e-4);
            }
            assert_about(game.nut(carrier).drawn_rotation().to_scaled_axis().x, 0.0225, 1e-4);
            game.destroy(push);
            game.run_by(1, 0.75);
            assert_eq!(game.nut(last).drawn_position(), Vec3::X * 3.0);
        }
    });
}

#[test]
fn a_spawn_a_teleport_a_new_parent_and_a_later_write_are_drawn_at_once() {
    const PLACE: Vec3 = vec3(30.0, 20.0, 10.0);
    each(|game| {
        let [teleported, adopted, overwritten] =
            [Vec3::ZERO, PLACE, Vec3::ZERO].map(|at| spawn(game, NutId::ROOT, WorldNut, at));
        let parent = spawn(game, NutId::ROOT, WorldNut, Vec3::ONE);
        let actor = Actor::on(On::Fixed, move |cx| {
            cx.spawn(WorldNut).set_name("New").set_position(PLACE);
            cx.edit(teleported).teleport(PLACE);
            cx.edit(adopted).reparent(parent);
            cx.edit(overwritten).set_position(Vec3::X);
        });
        let actor = actor.and(On::Update, move |cx| _ = cx.edit(overwritten).set_position(PLACE));
        game.edit(|world| _ = world.spawn(actor));
        game.run_by(1, 1.5);
        for nut in [game.id("New"), teleported, adopted, overwritten] {
            assert_eq!(game.nut(nut).drawn_position(), PLACE);
        }
    });
}

#[test]
#[cfg(feature = "graphics")]
fn the_picture_follows_in_a_frame_without_a_step() {
    let app = App::new().option("Headless Drawing", true);
    let mut game = Game::new(app);
    let glow = serde_json::json!({"emissive": [1, 1, 1]});
    let cube = game.attach(&serde_json::json!({"type": "MeshNut", "name": "Cube", "mesh": "builtin:cube", "material": glow, "position": [-4, 0, 10]}));
    let push = Actor::on(On::Fixed, move |cx| _ = cx.edit(cube).set_position(vec3(4.0, 0.0, 10.0)));
    game.edit(|world| _ = world.spawn(push));
    let columns = [1.0, 0.5, 1.0].map(|steps| {
        game.run_by(1, steps);
        let picture = game.engine.screenshot().unwrap();
        let lit = Vec::from_iter((0..64).filter(|x| picture.rgba[4 * (32 * 64 + x)] > 0));
        (lit[0] + lit[lit.len() - 1]).cmp(&63)
    });
    assert_eq!(columns, [0, 1, 2].map(|at| at.cmp(&1)));
}
