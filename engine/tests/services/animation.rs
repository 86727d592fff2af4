//! Placed models that play clips. `assets/src/tests/data/README.md` describes the puppet.

use crate::harness::*;
use crate::resources::reloading;
use scurry::prelude::*;
use scurry::{AnimationEvent, AnimationFinished, ErrorKind, Ik, LayerStyle, Motion};
use serde_json::{Value, json};

const PUPPET: &str = include_str!("../../../assets/src/tests/data/puppet.gltf");

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Owner {
    heard: Vec<String>,
}

impl Nut for Owner {
    type Base = WorldNut;

    fn describe(ty: &mut Describe<Self>) {
        ty.receives::<AnimationEvent>().receives::<AnimationFinished>();
    }
}

impl Receive<AnimationEvent> for Owner {
    fn receive(&mut self, _: &mut Context, event: &AnimationEvent) {
        self.heard.push(event.name.clone());
    }
}

impl Receive<AnimationFinished> for Owner {
    fn receive(&mut self, _: &mut Context, finished: &AnimationFinished) {
        self.heard.push(format!("{}.", finished.animation));
    }
}

fn with_owner(app: App) -> App {
    app.register::<Owner>("Owner").option("Save Folder", "saves")
}

/// Places the puppet as `Owner/Puppet`, and returns it.
fn place(game: &mut Game, owner: &str, mut properties: Value) -> NutId {
    game.write("puppet.gltf", PUPPET);
    (properties["prefab"], properties["name"]) = ("puppet.gltf".into(), "Puppet".into());
    let owner = game.attach(&json!({"type": owner, "name": "Owner", "children": [properties]}));
    game.nut(owner).animated().unwrap().nut().id()
}

fn each_puppet(properties: Value, test: impl Fn(&mut Game, NutId)) {
    each_with(with_owner, |game| {
        let puppet = place(game, "Owner", properties.clone());
        test(game, puppet);
    });
}

fn hand(game: &Game, puppet: NutId) -> Vec3 {
    game.nut(puppet).animated().unwrap().bone("Hand").unwrap().position
}

fn animate(game: &mut Game, nut: NutId, change: impl FnOnce(scurry::Animator) + Send) {
    game.edit(|world| change(world.edit(nut).animator()));
}

#[test]
fn a_clip_that_a_file_names_loops_and_obeys_speed_pause_and_time_scale() {
    each_puppet(json!({"animation": "Slide", "position": [0, 0, 5]}), |game, puppet| {
        game.run(75);
        assert_near(hand(game, puppet), vec3(0.5, 3.0, 5.0), 1e-3);
        game.edit(|world| world.set_paused(true));
        game.run(10);
        assert_about(hand(game, puppet).x, 0.5, 1e-3);
        game.edit(|world| {
            world.set_paused(false);
            world.set_time_scale(0.5);
            world.set_property(puppet, "animationSpeed", json!(3)).unwrap();
        });
        game.run(20);
        assert_about(hand(game, puppet).x, 1.5, 1e-3);
        game.edit(|world| world.set_property(puppet, "animation", json!("Far")).unwrap());
        game.run(30);
        assert_about(hand(game, puppet).x, 40.0, 1e-3);
    });
}

#[test]
fn bones_are_no_nuts_unless_an_override_names_one_and_either_way_what_hangs_on_them_follows() {
    let old = json!({"Armature/Root/Upper/Lower/Hand/Sword": {"tint": [0, 1, 0]}});
    for (overrides, sword) in [(json!({}), "Sword"), (old, "Armature/Root/Upper/Lower/Hand/Sword")]
    {
        let torch = json!({"type": "WorldNut", "name": "Torch", "bone": "Hand"});
        let properties = json!({"animation": "Slide", "overrides": overrides, "children": [torch]});
        each_puppet(properties, |game, _| {
            game.run(30);
            assert_eq!(game.has("Owner/Puppet/Armature"), sword != "Sword");
            let at = |name| game.at(game.id(&format!("Owner/Puppet/{name}")));
            assert_near(at(sword), vec3(1.0, 53.0, 0.0), 1e-3);
            assert_near(at("Torch"), vec3(1.0, 3.0, 0.0), 1e-3);
        });
    }
}

#[test]
fn a_node_is_the_games_to_move_while_no_clip_moves_it() {
    each_puppet(json!({"animation": "Slide"}), |game, puppet| {
        let flag = game.id("Owner/Puppet/Flag");
        game.set(flag, |it| it.set_position(Vec3::ONE));
        game.run(5);
        assert_eq!(game.at(flag), Vec3::ONE);
        animate(game, puppet, |it| _ = it.play_animation(Motion::clip("Wave").fade(0.0)));
        game.run(30);
        assert_near(game.at(flag), vec3(0.5, -50.0, 0.0), 1e-3);
    });
}

#[test]
fn events_and_the_end_reach_the_models_parent() {
    each_puppet(json!({}), |game, _| {
        let owner = game.id("Owner");
        animate(game, owner, |it| {
            _ = it.play_animation(Motion::clip("Slide").once().event("step", 0.5))
        });
        game.run(35);
        assert_eq!(game.get(owner, "heard"), json!(["step"]));
        game.run(90);
        assert_eq!(game.get(owner, "heard"), json!(["step", "Slide."]));
    });
}

#[test]
fn a_mistake_is_one_error_and_the_clip_goes_on() {
    each_puppet(json!({"animation": "Slide"}), |game, puppet| {
        game.run(10);
        animate(game, puppet, |it| _ = it.play_animation("Strde"));
        game.run(20);
        assert!(game.error(ErrorKind::NotInModel).to_string().contains("\"Stride\""));
        animate(game, puppet, |it| _ = it.set_parameter("speed", f32::NAN));
        game.error(ErrorKind::NotFinite);
        animate(game, puppet, |it| _ = it.play_animation(Motion::clip("Far").fade(-1.0)));
        game.error(ErrorKind::BadRequest);
        animate(game, NutId::ROOT, |it| _ = it.play_animation("Far"));
        game.error(ErrorKind::NotAnimated);
        assert_about(hand(game, puppet).x, 1.0, 1e-3);
    });
}

#[test]
fn ik_targets_are_in_the_world() {
    let placed = json!({"position": [5, 0, 0], "yawPitchRoll": [1, 0, 0], "scale": [2, 2, 2]});
    each_puppet(placed, |game, puppet| {
        animate(game, puppet, |it| _ = it.set_ik("Hand", Ik::reach(vec3(7.0, 3.0, 1.0))));
        assert_near(hand(game, puppet), vec3(7.0, 3.0, 1.0), 2e-3);
    });
}

#[test]
fn a_state_machine_follows_its_parameters_and_its_file() {
    let machine = |clip| {
        let states = json!({"Rest": {}, "Go": {"clip": clip, "once": true}});
        let transitions = json!([{"to": "Go", "when": "eager", "fade": 0}]);
        json!({"parameters": {"eager": false}, "start": "Rest", "states": states, "transitions": transitions})
    };
    each_with(reloading, |game| {
        game.write("a.animator", machine("Slide"));
        let puppet = place(game, "WorldNut", json!({"stateMachine": "a.animator"}));
        game.run(5);
        assert_eq!(game.nut(puppet).animated().unwrap().playing().unwrap().name, "Rest");
        animate(game, puppet, |it| _ = it.set_parameter("eager", true));
        game.run(30);
        assert_about(hand(game, puppet).x, 1.0, 1e-3);
        game.write("a.animator", machine("Far"));
        game.run_until(|game| hand(game, puppet).x == 40.0);
    });
}

#[test]
fn a_model_plays_the_clips_of_another_file() {
    each(|game| {
        game.write("more.gltf", PUPPET.replace("Slide", "Glide"));
        let puppet =
            place(game, "WorldNut", json!({"animationFiles": ["more.gltf"], "animation": "Glide"}));
        game.run(30);
        assert_about(hand(game, puppet).x, 1.0, 1e-3);
    });
}

#[test]
fn a_clip_of_another_skeleton_is_an_error_and_the_models_own_goes_on() {
    each(|game| {
        game.write("crab.gltf", PUPPET.replace("Slide", "Pinch").replace("Hand", "Claw"));
        let properties = json!({"animationFiles": ["crab.gltf"], "animation": "Slide"});
        let puppet = place(game, "WorldNut", properties);
        game.run(10);
        animate(game, puppet, |it| _ = it.play_animation("Pinch"));
        game.run(20);
        let error = game.error(ErrorKind::NotInModel).message();
        assert_eq!(error, "its model has no bone that is moved by the animation \"Pinch\"");
        assert_about(hand(game, puppet).x, 1.0, 1e-3);
    });
}

#[test]
fn a_layer_that_was_never_set_up_is_an_error_that_offers_one_that_was() {
    each_puppet(json!({}), |game, puppet| {
        animate(game, puppet, |it| _ = it.stop_animation("Legs", 0.0));
        game.run(1);
        assert!(game.error(ErrorKind::NotInModel).message().contains("`set_layer` adds"));
        animate(game, puppet, |it| {
            it.set_layer("Arms", LayerStyle::mask(&["Lower"]))
                .play_animation(Motion::clip("Far").layer("Arm"));
        });
        game.run(30);
        let error = game.error(ErrorKind::NotInModel).message();
        assert_eq!(error, "its model has no layer \"Arm\" (\"Arms\"?)");
        assert_eq!(hand(game, puppet).x, 0.0);
    });
}

#[test]
fn root_motion_walks_a_character_alike_at_any_frame_rate_and_a_wall_stops_it() {
    let walk = |frames, steps| {
        let game = &mut Game::new(App::new());
        game.floor();
        game.body("Wall", PhysicsNut::fixed(cuboid(9.0, 9.0, 1.0)), Vec3::Z * 7.0);
        let puppet =
            place(game, "CharacterNut", json!({"animation": "Stride", "rootMotion": "Root"}));
        let owner = game.id("Owner");
        game.set(owner, |it| it.set_position(Vec3::Y));
        game.run_by(frames, steps);
        assert_about(hand(game, puppet).z, game.at(owner).z, 1e-3);
        game.at(owner)
    };
    // Each takes 144 steps, and a part of the next.
    let usual = walk(144, 1.002);
    assert_about(usual.z, 4.8, 0.04);
    assert_eq!([walk(48, 3.006), walk(576, 0.2505)], [usual; 2]);
    assert!((5.0..6.0).contains(&walk(400, 1.0).z));
}

#[test]
fn root_motion_moves_a_model_that_has_no_character() {
    each_puppet(
        json!({"animation": "Stride", "rootMotion": "Root", "scale": [2, 2, 2]}),
        |game, puppet| {
            game.run(90);
            assert_near(game.at(puppet), Vec3::Z * 6.0, 1e-2);
        },
    );
}

#[test]
fn a_crowd_is_one_game_at_any_worker_count_after_a_rollback_and_after_a_load() {
    let hashes = Log::new();
    each_with(with_owner, |game| {
        let torch = json!({"type": "WorldNut", "name": "Torch", "bone": "Hand"});
        let properties = json!({"animation": "Stride", "rootMotion": "Root", "children": [torch]});
        let puppets = Vec::from_iter((0..300).map(|_| place(game, "Owner", properties.clone())));
        game.run(3);
        for (&puppet, at) in puppets.iter().zip(0..) {
            let slide = Motion::clip("Slide").speed(1.0 + at as f32 / 99.0).event("step", 0.4);
            animate(game, puppet, |it| {
                it.set_layer("Arm", LayerStyle::mask(&["Lower"]))
                    .play_animation(slide.layer("Arm").release().fade(0.7))
                    .set_morph("Wide", 0.5)
                    .set_ik("Lower", Ik::look_at(Vec3::X));
            });
        }
        game.run(7);
        let checkpoint = game.engine.checkpoint().unwrap();
        game.edit(|world| world.save_game("slot")).unwrap();
        let end = |game: &mut Game, frames| {
            game.run(frames);
            hashes.push(game.world().hash());
        };
        end(game, 70);
        assert_eq!(game.get(game.id("Owner"), "heard"), json!(["step", "Slide."]));
        game.engine.restore(&checkpoint);
        end(game, 70);
        game.edit(|world| world.load_game("slot")).unwrap();
        game.run(1);
        end(game, (80 - game.world().time().frame()) as usize);
    });
    let hashes = hashes.take();
    assert_eq!(hashes, [hashes[0]; 9]);
}

#[test]
fn what_a_model_plays_is_in_the_hash() {
    each_puppet(json!({"animation": "Slide"}), |game, puppet| {
        game.run(2);
        let before = game.world().hash();
        animate(game, puppet, |it| _ = it.set_morph("Wide", 0.5));
        assert_ne!(game.world().hash(), before);
    });
}

#[test]
fn only_models_in_view_are_posed_and_they_share_their_draws() {
    let game = &mut Game::new(App::new());
    let puppets = [(); 200].map(|()| place(game, "WorldNut", json!({"animation": "Slide"})));
    let mut cost_at = |z| {
        puppets.iter().for_each(|&it| game.set(it, |it| it.set_position(vec3(0.0, -3.0, z))));
        game.run(15);
        let report = game.engine.report();
        (report.draw_calls, report.packet_bytes, hand(game, puppets[0]).x)
    };
    let (seen, unseen) = (cost_at(10.0), cost_at(-500.0));
    assert_eq!((seen.0, unseen.0), (1, 0));
    assert!(seen.1 > 200 * 4 * 48 && unseen.1 < 1000, "{seen:?} {unseen:?}");
    assert_about(unseen.2, 1.0, 1e-3);
}

#[test]
#[cfg(feature = "graphics")]
fn a_pose_is_drawn_wherever_it_takes_the_mesh() {
    use crate::pictures::{BLACK, RED, row, studio};

    let game = &mut studio();
    let puppet = place(game, "WorldNut", json!({"position": [0, -3, 5]}));
    assert_eq!(row(game), [BLACK, RED, BLACK]);
    animate(game, puppet, |it| _ = it.play_animation(Motion::clip("Slide").once().start(1.0)));
    assert_eq!(row(game), [BLACK, BLACK, RED]);
    animate(game, puppet, |it| _ = it.set_morph("Wide", 1.0));
    assert_eq!(row(game), [BLACK, RED, RED]);
    game.set(puppet, |it| it.set_position(vec3(-42.0, -3.0, 5.0)));
    assert_eq!(row(game), [BLACK; 3]);
    animate(game, puppet, |it| {
        _ = it.play_animation(Motion::clip("Far").fade(0.0)).set_morph("Wide", None)
    });
    assert_eq!(row(game), [RED, BLACK, BLACK]);
}

#[test]
fn a_character_stops_when_its_root_motion_does() {
    each(|game| {
        game.floor();
        let puppet =
            place(game, "CharacterNut", json!({"animation": "Stride", "rootMotion": "Root"}));
        game.run(30);
        let owner = game.id("Owner");
        let reached = game.at(owner).z;
        game.destroy(puppet);
        game.run(30);
        assert!(reached > 0.9 && game.at(owner).z == reached);
    });
}

#[test]
fn a_body_in_a_socket_starts_at_its_bone_and_sweeps_nothing_on_the_way() {
    each_with(weightless, |game| {
        let bystanders = [Vec3::ZERO, vec3(20.0, 3.0, 0.0), vec3(39.0, 3.0, 0.0)];
        let crates =
            bystanders.map(|at| game.body("Crate", PhysicsNut::dynamic(cuboid(0.3, 0.3, 0.3)), at));
        let fist = json!({"type": "PhysicsNut", "name": "Fist", "bone": "Hand", "kinematic": true, "collisionShape": {"type": "sphere"}});
        place(game, "WorldNut", json!({"animation": "Far", "children": [fist]}));
        game.run(10);
        assert_eq!(crates.map(|it| game.at(it)), bystanders);
        assert_eq!(game.at(game.id("Owner/Puppet/Fist")), vec3(40.0, 3.0, 0.0));
    });
}
