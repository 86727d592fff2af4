//! Agents, by themselves and on characters.

use crate::harness::*;

/// Two walls that make an S of the way along X.
fn bends() -> Value {
    level([floor(0.0, 10.0, 6.0), wall(-2.0, [-6.0, 3.0]), wall(2.0, [-3.0, 6.0])])
}

/// Plays until each agent has a status, and fails if one goes through a wall or beyond its speed.
#[track_caller]
fn walk(game: &mut Game, agents: &[&str], status: AgentStatus) -> usize {
    let feet = |game: &Game| Vec::from_iter(agents.iter().map(|it| game.at(it).with_y(0.0)));
    let mut former = feet(game);
    game.until(|game| {
        for (from, to) in std::mem::replace(&mut former, feet(game)).into_iter().zip(feet(game)) {
            assert!(from == to || !game.is_walled(from, to), "{from} to {to}");
            assert!(from.distance(to) < 3.5 / 60.0 + 0.005, "{from} to {to}");
        }
        agents.iter().all(|it| game.status(it) == status)
    })
}

fn character(at: [f32; 3], properties: Value) -> Value {
    json!({"type": "CharacterNut", "name": "It", "position": at, "components": {"NavigationAgent": properties}})
}

#[test]
fn an_agent_walks_round_walls_at_its_speed_faces_its_way_and_says_once_that_it_has_arrived() {
    let order = json!({"destination": [8, 0, 0]});
    for nut in [agent("It", [-8.0, 0.0, 0.0], order.clone()), character([-8.0, 0.91, 0.0], order)] {
        let mut game = start([bends(), nut]);
        let (start, length) = (game.at("It"), game.length([-8.0, 0.0], [8.0, 0.0]).unwrap());
        let seconds = walk(&mut game, &["It"], AgentStatus::Arrived) as f32 / 60.0;
        assert_near(Some(seconds * 3.5 / length), 1.04, 0.05);
        game.run(60);
        assert!(game.at("It").distance(vec3(8.0, start.y, 0.0)) < 0.2, "{}", game.at("It"));
        assert!(game.nut("It").forward().dot(vec3(6.0, 0.0, 3.6).normalize()) > 0.95);
        assert_eq!(AgentState::of(game.nut("It")).unwrap().velocity, Vec3::ZERO);
        assert!(!game.nut("It").is::<Listener>() || game.heard("It").arrivals == [true]);
    }
}

#[test]
fn an_agent_follows_a_target_that_moves_and_stands_when_that_is_gone() {
    let hero = json!({"type": "CharacterNut", "name": "Hero", "position": [8, 0.91, 0]});
    let mut game =
        start([bends(), hero, agent("It", [-8.0, 0.0, 0.0], json!({"target": "../Hero"}))]);
    for place in [vec3(8.0, 0.91, 0.0), vec3(0.0, 0.91, 0.0), vec3(-8.0, 0.91, -4.0)] {
        game.edit("Hero", |it| _ = it.set_position(place));
        game.run(3);
        walk(&mut game, &["It"], AgentStatus::Arrived);
        assert_near(Some(game.at("It").distance(place.with_y(0.0))), 0.85, 0.15);
    }
    assert_eq!(game.heard("It").arrivals, [true; 3]);
    game.edit("Hero", |it| it.destroy());
    game.run(1);
    assert_eq!(game.status("It"), AgentStatus::Idle);
}

#[test]
fn a_closed_door_blocks_an_agent_until_it_opens_and_one_in_the_doorway_steps_out() {
    let door =
        json!({"type": "NavigationAreaNut", "name": "Door", "size": [0.2, 2, 12], "open": false});
    let mut game = start([
        level([floor(0.0, 10.0, 3.0)]),
        door,
        agent("It", [-8.0, 0.0, 0.0], json!({"destination": [8, 0, 0]})),
    ]);
    walk(&mut game, &["It"], AgentStatus::Blocked);
    assert_near(Some(game.at("It").x), -0.7, 0.25);
    game.set("Door", "open", json!(true));
    game.until(|game| game.at("It").x > 0.1);
    game.set("Door", "open", json!(false));
    walk(&mut game, &["It"], AgentStatus::Arrived);
    assert_eq!(game.heard("It").arrivals, [false, true]);
}

#[test]
fn an_agent_takes_a_ladder_and_a_jump() {
    let order = json!({"destination": [14, 3, 0]});
    for nut in [agent("It", [-4.0, 0.0, 0.0], order.clone()), character([-4.0, 0.91, 0.0], order)] {
        let tower = |x| block("Tower", [x, 1.5, 0.0], [3.0, 1.5, 3.0]);
        let ladder = json!({"type": "NavigationLinkNut", "name": "Ladder", "position": [0.3, 0, 0], "end": [1.4, 3, 0]});
        let jump = json!({"type": "NavigationLinkNut", "name": "Jump", "position": [6, 3, 0], "end": [5, 0, 0], "arc": 1});
        let mut game =
            start([level([floor(0.0, 6.0, 3.0), tower(4.0), tower(13.0)]), ladder, jump, nut]);
        let (lift, mut top) = (game.at("It").y, 0.0f32);
        game.until(|game| {
            top = top.max(game.at("It").y - lift);
            game.status("It") == AgentStatus::Arrived
        });
        assert_near(Some(top), 4.0, 0.1);
        assert!(game.at("It").distance(vec3(14.0, 3.0 + lift, 0.0)) < 0.3, "{}", game.at("It"));
        let links = ["Ladder", "Jump"].map(|name| game.nut(name).id());
        assert!(!game.nut("It").is::<Listener>() || game.heard("It").links == links);
    }
}

#[test]
fn an_agent_goes_on_after_a_rebake_a_teleport_and_a_way_longer_than_it_holds() {
    let comb = (0..30).map(|at| {
        wall(at as f32 * 3.0 - 44.0, if at % 2 == 0 { [-4.0, 1.0] } else { [-1.0, 4.0] })
    });
    let mut game = start([
        level(comb.chain([floor(0.0, 50.0, 4.0)])),
        agent("It", [-48.0, 0.0, 0.0], json!({"destination": [48, 0, 0]})),
    ]);
    game.run(100);
    game.edit("Level/Wall#9", |it| it.destroy());
    game.bake();
    // Just through a wall, so that the ground that it has left is still near.
    game.edit("It", |it| _ = it.set_position(vec3(-32.7, 0.0, -2.0)));
    game.run(1);
    game.edit("It", |it| _ = it.set_position(vec3(-31.4, 0.0, -2.0)));
    game.run(1);
    assert!(game.at("It").x > -31.6);
    walk(&mut game, &["It"], AgentStatus::Arrived);
}

#[test]
fn agents_that_meet_head_on_or_in_a_ring_pass_without_going_through_each_other() {
    for (count, least_gap) in [(2, 0.78), (24, 0.5)] {
        let place = |at: usize| {
            Quat::from_rotation_y(std::f32::consts::TAU * at as f32 / count as f32) * Vec3::X * 8.0
        };
        let names = Vec::from_iter((0..count).map(|at| at.to_string()));
        let agents = (0..count)
            .map(|at| agent(&names[at], place(at).into(), json!({"destination": -place(at)})));
        let mut game = start(agents.chain([level([floor(0.0, 10.0, 10.0)])]));
        let frames = game.until(|game| {
            let all = Vec::from_iter(names.iter().map(|name| game.at(name)));
            let gaps = (0..count).flat_map(|at| (0..at).map(move |other| (at, other)));
            let gap = gaps.map(|(a, b)| all[a].distance(all[b])).fold(f32::MAX, f32::min);
            assert!(gap > least_gap, "{gap} among {count}");
            names.iter().all(|name| game.status(name) == AgentStatus::Arrived)
        });
        assert!(frames < 700, "{frames}");
    }
}

#[test]
fn two_crowds_get_through_one_doorway_even_from_a_single_point() {
    let agents = (0..80).map(|at| {
        let side = if at % 2 == 0 { 6.0 } else { -6.0 };
        agent(
            &at.to_string(),
            [side, 0.0, 0.0],
            json!({"destination": [-side * 2.0, 0, 0], "stopDistance": 5}),
        )
    });
    let mut game = start(agents.chain([level([
        floor(0.0, 16.0, 8.0),
        wall(0.0, [-8.0, -1.5]),
        wall(0.0, [1.5, 8.0]),
    ])]));
    let names = Vec::from_iter((0..80).map(|at| at.to_string()));
    let frames =
        walk(&mut game, &Vec::from_iter(names.iter().map(String::as_str)), AgentStatus::Arrived);
    assert!(frames < 1500, "{frames}");
}

#[test]
fn searches_wait_for_the_budget_and_a_shared_goal_is_one_search() {
    let frames = |goal: fn(usize) -> f32| {
        let agents = (0..64).map(|at| {
            agent(
                "It",
                [-8.0, 0.0, at as f32 / 8.0 - 4.0],
                json!({"destination": [8, 0, goal(at)]}),
            )
        });
        let mut game = Game::new(
            app().option("Navigation.searchBudget", 20),
            &project(agents.chain([bends()])),
        );
        game.until(|game| {
            game.world()
                .all::<Listener>()
                .all(|it| AgentState::of(it).unwrap().status == AgentStatus::Moving)
        })
    };
    assert_eq!(frames(|_| 0.0), 2);
    assert!((20..120).contains(&frames(|at| at as f32 / 16.0)));
}

#[test]
fn orders_give_a_nut_its_agent_and_a_halted_character_is_the_games_again() {
    let mut game =
        start([bends(), json!({"type": "CharacterNut", "name": "It", "position": [-8, 0.91, 0]})]);
    game.edit("It", |it| _ = it.go_to(vec3(-8.0, 0.0, 5.0)));
    game.run(30);
    assert!(game.at("It").z > 1.0);
    game.edit("It", |it| _ = it.halt());
    game.run(1);
    let stopped = game.at("It");
    game.set("It", "velocity", json!([1, 0, 0]));
    game.run(60);
    assert!(game.at("It").distance(stopped + Vec3::X) < 0.05);
}

#[test]
fn numbers_that_make_no_sense_move_no_agent_off_the_mesh() {
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
        let mut game = start([
            bends(),
            agent("It", [-8.0, 0.0, 0.0], json!({})),
            agent("Other", [-8.0, 0.0, 0.0], json!({"destination": [8, 0, 0]})),
        ]);
        let mut agent = NavigationAgent::going_to(vec3(8.0, 0.0, 0.0));
        [agent.speed, agent.acceleration, agent.turn_speed, agent.stop_distance, agent.radius] =
            [bad; 5];
        game.edit("It", |it| _ = it.insert(agent));
        game.run(30);
        assert!(
            ["It", "Other"].iter().all(|it| game.map().can_reach(game.at(it), Vec3::ZERO)),
            "{bad}"
        );
    }
}

#[test]
fn characters_do_not_lock_each_other_in_a_doorway() {
    for (count, sides) in [(30, 1), (12, 2)] {
        let one = |at: usize| {
            let side = if at.is_multiple_of(sides) { 1.0 } else { -1.0 };
            let place = [side * (3.0 + (at % 6) as f32 * 1.2), 0.91, (at / 6) as f32 * 1.5 - 4.0];
            with(
                character(place, json!({"destination": [side * -14.0, 0, 0]})),
                json!({"name": (at.to_string())}),
            )
        };
        let walls = [floor(0.0, 16.0, 8.0), wall(0.0, [-8.0, -0.8]), wall(0.0, [0.8, 8.0])];
        let mut game = start((0..count).map(one).chain([level(walls)]));
        let sides_of =
            |game: &Game| Vec::from_iter((0..count).map(|at| game.at(&at.to_string()).x));
        let before = sides_of(&game);
        let frames = game.until(|game| {
            sides_of(game).iter().zip(&before).all(|(now, then)| now * then.signum() < -2.0)
        });
        assert!(frames < 1200, "{count} from {sides} sides took {frames} frames");
    }
}

#[test]
fn an_agent_that_stays_off_the_mesh_gets_one_warning() {
    let lost = agent("Lost", [50.0, 0.0, 0.0], json!({"destination": [8, 0, 0]}));
    let mut game = start([bends(), lost, agent("Idle", [60.0, 0.0, 0.0], json!({}))]);
    // Two short spells do not add up.
    for x in [50.0, -8.0, 50.0] {
        game.edit("Lost", |it| _ = it.teleport(Vec3::X * x));
        game.run(90);
        assert_eq!(game.errors(), [""; 0]);
    }
    game.run(300);
    game.says(&["/Scene/Lost", "off the navigation mesh", "snapDistance"]);

    game.attach(
        "Level",
        agent("Giant", [0.0; 3], json!({"destination": [8, 0, 0], "map": "wide"})),
    );
    game.run(300);
    game.says(&["/Scene/Level/Giant", "no NavigationNut has its map, \"wide\""]);
}
