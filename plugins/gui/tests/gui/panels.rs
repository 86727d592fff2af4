//! Grids, scrolling panels, and panels in the world.

use crate::harness::*;
use InputEvent::{Cursor, Press, Release, Wheel};
use Key::{Down, Enter, MouseLeft, Right, Up};

fn buttons(count: usize) -> Value {
    (0..count).map(|at| button(&at.to_string())).collect()
}

#[test]
fn a_grid_has_rows_and_columns_for_the_pointer_and_the_keys() {
    let mut game = Game::new(
        app(),
        json!([nut("GridNut", "Grid", json!({"columns": 3, "menu": true}), buttons(7))]),
    );
    game.keys(&[Right, Down, Enter, Right, Up, Enter]);
    game.click(10.0, 100.0);
    game.click(300.0, 100.0);
    assert_eq!(game.buttons(), ["4", "2", "6"]);
}

#[test]
fn a_list_scrolls_by_the_wheel_its_bar_and_the_selection_and_hides_the_rest() {
    let list = nut("ScrollNut", "List", json!({"maxLength": 100}), buttons(10));
    let mut game = Game::new(
        app(),
        json!([nut(
            "PanelNut",
            "Menu",
            json!({"menu": true, "spacing": 100}),
            json!([list, button("Back")])
        )]),
    );
    // The list is 472 long, so it can scroll by 372.
    game.click(100.0, 160.0);
    game.frame([Cursor(vec2(100.0, 20.0)), Wheel(-2.0)]);
    game.steps(1);
    game.click(100.0, 20.0);
    assert_eq!((game.buttons(), game.get("Menu/List", "scroll")), (vec!["2".into()], json!(96.0)));

    game.keys(&[Down; 7]);
    assert_eq!(game.get("Menu/List", "scroll"), 372.0);
    game.keys(&[Enter, Down, Enter, Up, Enter]);
    assert_eq!(game.buttons(), ["9", "Back", "9"]);

    game.frame([Cursor(vec2(207.0, 90.0)), Press(MouseLeft)]);
    game.frame([Cursor(vec2(207.0, 50.0))]);
    game.frame([Release(MouseLeft)]);
    assert!((game.get("Menu/List", "scroll").as_f64().unwrap() - 186.0).abs() < 0.01);
    assert_eq!((game.buttons(), game.presses()), (vec![], vec![]));
}

#[test]
fn keys_scroll_a_text_to_its_end_and_then_move_on() {
    let text = nut("LabelNut", "Text", json!({"text": "Credits\n".repeat(6)}), json!([]));
    let scroll = nut("ScrollNut", "Credits", json!({"maxLength": 100}), json!([text]));
    let mut game = Game::new(
        app(),
        json!([nut("PanelNut", "Menu", json!({"menu": true}), json!([scroll, button("Back")]))]),
    );
    game.pad(&[PadButton::Down, PadButton::South]);
    assert_eq!((game.get("Menu/Credits", "scroll"), game.buttons()), (json!(48.0), vec![]));
    game.pad(&[PadButton::Down, PadButton::Down, PadButton::South]);
    assert_eq!(game.buttons(), ["Back"]);
}

#[test]
fn a_panel_in_the_world_stands_on_its_point_while_that_is_in_sight() {
    let tag = nut("WorldPanelNut", "Tag", json!({"range": 20}), json!([button("Talk")]));
    let eye = nut("CameraNut", "Eye", json!({"isActive": true}), json!([]));
    let mut game = Game::new(
        app(),
        json!([eye, nut("WorldNut", "Owl", json!({"position": [0, -1, 10]}), json!([tag]))]),
    );
    let is_at = |game: &mut Game, pixel: Vec2| {
        game.click(pixel.x, pixel.y - 20.0);
        game.click(pixel.x, pixel.y + 12.0);
        game.buttons().len() == 1
    };
    assert!(is_at(&mut game, vec2(320.0, 240.0)));
    game.set("Owl", "position", json!([3, 0, 10]));
    let pixel = game.engine.world().pixel_of(vec3(3.0, 1.0, 10.0)).unwrap();
    assert!(is_at(&mut game, pixel) && !is_at(&mut game, vec2(320.0, 240.0)));
    for (position, hidden) in [([0, -1, -10], false), ([0, -1, 30], false), ([0, -1, 10], true)] {
        game.set("Owl", "position", json!(position));
        game.set("Owl", "hidden", json!(hidden));
        assert!(!is_at(&mut game, vec2(320.0, 240.0)));
    }
}

#[test]
fn a_panel_in_the_world_shows_in_each_half_of_a_split_screen_and_never_across_the_line() {
    let tag = nut("WorldPanelNut", "Tag", json!({}), json!([button("Talk")]));
    let eye = |name, left: f32| {
        nut("CameraNut", name, json!({"isActive": true, "viewport": [left, 0, 0.5, 1]}), json!([]))
    };
    let owl = nut("WorldNut", "Owl", json!({"position": [0, -1, 10]}), json!([tag]));
    let mut game = Game::new(app(), json!([eye("Left", 0.0), eye("Right", 0.5), owl]));
    let is_at = |game: &mut Game, x| {
        game.click(x, 220.0);
        game.buttons().len() == 1
    };
    assert_eq!([160.0, 480.0].map(|x| is_at(&mut game, x)), [true; 2]);

    game.set("Owl", "position", json!([9, -1, 10]));
    let pixel = game.engine.world().pixel_of(vec3(9.0, 0.0, 10.0)).unwrap();
    assert!((330.0..640.0).contains(&pixel.x) && !is_at(&mut game, pixel.x));
}
