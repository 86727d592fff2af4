//! A course with a door, a rope bridge, a ragdoll and an enemy that gives chase.

use crate::harness::*;
use scurry::Edit;

const SQUIRREL: &[u8] = include_bytes!("../../../../examples/acorns/models/squirrel.glb");

/// A door at 2 along Z, and from 4 to 10 a bridge of planks over a gap.
fn course() -> Vec<Value> {
    let loose = |name: &str, at, half| {
        with(
            block(name, at, half),
            json!({"static": false, "density": 100, "angularDamping": 2, "linearDamping": 1}),
        )
    };
    let hinge = |at: [f32; 3], axis: [f32; 3], a: &str, b: &str| json!({"type": "JointNut", "name": "Hinge", "jointType": "hinge", "position": at, "axis": axis, "bodyA": a, "bodyB": b});
    let door = with(
        loose("Door", [0.0, 1.1, 2.0], [0.7, 1.0, 0.05]),
        json!({"children": [hinge([-0.7, 0.0, 0.0], [0.0, 1.0, 0.0], "..", "")]}),
    );
    let mut nuts = vec![
        door,
        block("Bank 0", [0.0, -0.5, -8.0], [5.0, 0.5, 12.0]),
        block("Bank 13", [0.0, -0.5, 20.0], [5.0, 0.5, 10.0]),
        block("Hedge", [-1.0, 1.0, -8.0], [4.0, 1.0, 0.2]),
        json!({"type": "NavigationLinkNut", "name": "Bridge", "position": [0, 0, 3.3], "end": [0, 0, 7.4]}),
    ];
    let name = |at: u8| format!("{} {at}", if (1..=12).contains(&at) { "Plank" } else { "Bank" });
    for at in 1..=13 {
        let start = 3.5 + f32::from(at) / 2.0;
        let [before, own] = [at - 1, at].map(|it| format!("../{}", name(it)));
        nuts.push(hinge([0.0, -0.05, start], [1.0, 0.0, 0.0], &before, &own));
        nuts.extend(
            (at < 13).then(|| loose(&name(at), [0.0, -0.05, start + 0.25], [1.0, 0.05, 0.24])),
        );
    }
    let model = json!({"prefab": "squirrel.glb", "name": "Model", "animation": "Run", "position": [0, -0.9, 0]});
    let chase = json!({"NavigationAgent": {"target": "../Hero", "stopDistance": 1}});
    vec![
        level(nuts),
        json!({"type": "CharacterNut", "name": "Hero", "position": [0.3, 0.91, 0], "velocity": [0, 0, 2], "children": [model]}),
        json!({"type": "CharacterNut", "name": "Enemy", "position": [-3, 0.91, -18], "components": chase}),
    ]
}

fn bones(game: &Game) -> Vec<Vec3> {
    game.nut("Hero").animated().unwrap().bones().iter().map(|it| it.1.position).collect()
}

fn bone(game: &Game, name: &str) -> Vec3 {
    game.nut("Hero").animated().unwrap().bone(name).unwrap().position
}

#[test]
fn a_hero_opens_a_door_crosses_a_rope_bridge_falls_as_a_ragdoll_and_is_caught_in_one_and_the_same_game()
 {
    let (folder, mut hashes) = (project(course()), Vec::new());
    write(&folder, "squirrel.glb", SQUIRREL);
    for workers in [1, 2, 5] {
        let game = &mut Game::new(app().workers(workers), &folder);
        game.run(150);
        assert!(
            game.nut("Level/Door/Hinge").joint_position().unwrap().abs() > 1.0
                && game.at("Hero").z > 4.0
        );
        assert!(game.at("Enemy").x > 1.0, "it goes round the hedge");
        game.run(250);
        assert!(game.at("Hero").z > 11.0 && game.at("Hero").y > 0.9, "{}", game.at("Hero"));
        assert!((-0.4..-0.06).contains(&game.at("Level/Plank 6").y));

        let (before, start) = (bones(game), game.at("Hero"));
        game.edit("Hero", |it| _ = it.set_ragdoll(true));
        assert!(bones(game).into_iter().zip(before).all(|(now, then)| now.distance(then) < 1e-3));
        game.run(20);
        assert_eq!(game.status("Enemy"), AgentStatus::Crossing);
        let checkpoint = game.engine.checkpoint().unwrap();
        game.engine.edit(|world| world.save_game("slot")).unwrap();
        let mut end = |game: &mut Game| {
            game.run((640 - game.world().time().frame()) as usize);
            hashes.push(game.world().hash());
        };
        end(game);
        game.engine.restore(&checkpoint);
        end(game);
        game.engine.edit(|world| world.load_game("slot")).unwrap();
        game.run(1);
        end(game);

        let (chest, head) = (bone(game, "Chest"), bone(game, "Head"));
        assert!(
            (0.0..0.4).contains(&chest.y) && chest.z > start.z + 0.4 && game.at("Hero") == start,
            "{chest}"
        );
        assert!(
            chest.distance(head) < 0.4
                && game.nut("Hero/Model/Chest").linear_velocity().length() < 0.1
        );
        assert!(
            game.status("Enemy") == AgentStatus::Arrived && game.at("Enemy").distance(start) < 2.0
        );
        game.edit("Hero", |it| _ = it.set_ragdoll(false));
        game.run(2);
        assert!(
            game.nut("Hero/Model").find("Chest").is_none()
                && game.nut("Hero").get::<CharacterNut>().unwrap().simulated
        );
        assert!(bone(game, "Chest").with_y(0.0).distance(start.with_y(0.0)) < 0.5);
    }
    assert_eq!(hashes, [hashes[0]; 9]);
}

/// Changes the nut "Hero" as it goes along X at 3 m/s with no gravity, and returns its limbs' mass
/// and mean velocity.
fn ragdoll_of(hero: &Value, change: impl FnOnce(Edit<'_>) + Send) -> (f32, Vec3) {
    let model = json!({"prefab": "squirrel.glb", "name": "Model", "position": [0, 2, 0]});
    let hero = with(hero.clone(), json!({"children": [model]}));
    let folder = project([level([floor(0.0, 20.0, 5.0)]), hero]);
    write(&folder, "squirrel.glb", SQUIRREL);
    let mut game = Game::new(app().option("Gravity", json!([0, 0, 0])), &folder);
    game.run(60);
    game.edit("Hero", change);
    game.run(1);
    let limbs = game.nut("Hero/Model").children().filter(|it| it.get::<PhysicsNut>().is_some());
    let (mass, momentum) = limbs.fold((0.0, Vec3::ZERO), |(mass, momentum), limb| {
        (mass + limb.mass(), momentum + limb.linear_velocity() * limb.mass())
    });
    (mass, momentum / mass)
}

#[test]
fn a_ragdoll_keeps_its_speed_and_takes_a_push_in_its_first_frame() {
    let walker = agent("Hero", [0.0; 3], json!({"destination": [18, 0, 0], "speed": 3}));
    let character = json!({"type": "CharacterNut", "name": "Hero", "position": [0, 1, 0], "velocity": [3, 0, 0]});
    for hero in [&walker, &character] {
        let (mass, kept) = ragdoll_of(hero, |it| _ = it.set_ragdoll(true));
        let (up, kick) = (Vec3::Y * 2.0, Vec3::Y * 2.0 * mass);
        for ((_, found), wanted) in [
            ((mass, kept), Vec3::X * 3.0),
            (ragdoll_of(hero, |it| _ = it.set_ragdoll(true).set_linear_velocity(up)), up),
            (ragdoll_of(hero, |it| _ = it.set_ragdoll(true).add_impulse(kick)), kept + up),
            (ragdoll_of(hero, |it| _ = it.add_impulse(kick).set_ragdoll(true)), kept + up),
            (
                ragdoll_of(hero, |it| {
                    _ = it.set_ragdoll(true).add_impulse_at(kick, vec3(3.0, 2.5, 0.0))
                }),
                kept + up,
            ),
        ] {
            assert!(found.distance(wanted) < 0.1, "{found} is not {wanted}: {hero}");
        }
    }
}
