//! One result at any worker count, after a rollback, and after a saved game is loaded.

use crate::harness::*;

/// Moves its wall and works its door, so that a bake is under way in many frames.
#[derive(Default, Serialize, Deserialize)]
struct Builder;

impl Nut for Builder {
    type Base = PlainNut;

    fn update(&mut self, cx: &mut Context) {
        let frame = cx.time().frame();
        if let Some(wall) = cx.find("../Level/Wall").filter(|_| frame % 11 == 3) {
            cx.edit(wall).translate(Vec3::X * 0.3);
        }
        if let Some(door) = cx.find("../Door").filter(|_| frame % 17 == 5) {
            cx.modify(door, |door: &mut NavigationAreaNut| door.open ^= true);
        }
    }
}

fn busy() -> std::sync::Arc<tempfile::TempDir> {
    let agents = (0..300).map(|at| {
        let order = match at % 3 {
            0 => json!({"target": "../Hero"}),
            _ => json!({"destination": [12, 0, at % 19 - 9]}),
        };
        agent("Agent", [-3.0 - (at / 20) as f32 * 0.7, 0.0, (at % 20) as f32 - 9.5], order)
    });
    let others = [
        level([floor(0.0, 15.0, 12.0), wall(-1.0, [-6.0, 6.0])]),
        json!({"type": "NavigationAreaNut", "name": "Door", "position": [0, 0, 9], "size": [1, 2, 7]}),
        json!({"type": "NavigationLinkNut", "name": "Jump", "position": [-2.5, 0, 0], "end": [8, 0, 0], "arc": 4}),
        json!({"type": "CharacterNut", "name": "Hero", "position": [8, 0.91, 0], "components": {"NavigationAgent": {"destination": [-12, 0, -11]}}}),
        json!({"type": "Builder", "name": "Builder"}),
    ];
    project(agents.chain(others))
}

fn busy_app() -> App {
    app().register::<Builder>("Builder").option("Navigation.searchBudget", 150)
}

fn hashes(game: &mut Game, frames: usize) -> Vec<u64> {
    let step = |_| {
        game.run(1);
        game.world().hash()
    };
    (0..frames).map(step).collect()
}

#[test]
fn a_busy_world_is_the_same_at_any_worker_count_and_through_rollbacks() {
    let folder = busy();
    let alone = hashes(&mut Game::new(busy_app().workers(1), &folder), 90);
    for app in
        [busy_app().workers(3), busy_app().workers(8), busy_app().args(["--verify-rollback", "4"])]
    {
        assert_eq!(hashes(&mut Game::new(app, &folder), 90), alone);
    }
}

#[test]
fn a_game_that_is_saved_in_any_frame_goes_on_as_it_would_have() {
    let folder = busy();
    let expected = hashes(&mut Game::new(busy_app(), &folder), 70);
    let (mut game, mut mid_bake) = (Game::new(busy_app(), &folder), 0);
    for frame in (0..45).step_by(4) {
        mid_bake += usize::from(game.world().is_baking());
        game.world().save_game("slot").unwrap();
        game.world().finish_saves().unwrap();
        let mut loaded = Game::new(busy_app(), &folder);
        loaded.engine.edit(|world| world.load_game("slot")).unwrap();
        assert_eq!(hashes(&mut loaded, 25), expected[frame..frame + 25], "saved in frame {frame}");
        game.run(4);
    }
    assert!(mid_bake > 2);
}
