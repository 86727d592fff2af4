//! What is drawn.

use crate::harness::*;
use scurry::Image;
use scurry_gui::Stats;

fn blue_app() -> App {
    app().option("Window Size", json!([320, 240])).option("Background Color", json!([0, 0, 1]))
}

fn pixel(image: &Image, x: u32, y: u32) -> &[u8] {
    &image.rgba[4 * (y * image.width + x) as usize..][..4]
}

#[track_caller]
fn assert_color(image: &Image, [x, y]: [u32; 2], expected: [u8; 3]) {
    let found = pixel(image, x, y);
    assert!((0..3).all(|at| found[at].abs_diff(expected[at]) <= 3), "{found:?} at {x}, {y}");
}

/// How many pixels of a rectangle are nearly white.
fn ink(image: &Image, [left, top, right, bottom]: [u32; 4]) -> usize {
    let pixels = (top..bottom).flat_map(|y| (left..right).map(move |x| pixel(image, x, y)));
    pixels.filter(|pixel| pixel[0] > 150 && pixel[1] > 150).count()
}

#[test]
fn widgets_are_drawn_where_they_lie_and_follow_their_properties() {
    let leaf = |kind, properties| nut(kind, kind, properties, json!([]));
    let children = json!([
        leaf("BarNut", json!({"size": [100, 20], "value": 3, "max": 4, "color": [0, 1, 0]})),
        leaf("ImageNut", json!({"size": [0, 20]})),
        leaf("LabelNut", json!({"text": "Score"})),
    ]);
    let properties =
        json!({"align": "start", "padding": 10, "spacing": 10, "opacity": 0.5, "color": [1, 0, 0]});
    let mut game = Game::new(blue_app(), json!([nut("PanelNut", "Hud", properties, children)]));
    let image = game.id("Hud/ImageNut");
    let halves = Texture::from_fn([16, 8], |x, _| if x < 8 { [255, 128, 0, 255] } else { [0; 4] });
    game.engine.edit(|world| {
        world.fields_mut::<ImageNut>(image).unwrap().image = Some(halves.unwrap().into())
    });
    game.steps(1);

    let picture = game.engine.screenshot().unwrap();
    assert_color(&picture, [200, 200], [0, 0, 255]);
    assert_color(&picture, [115, 50], [128, 0, 127]);
    assert_color(&picture, [80, 20], [0, 255, 0]);
    assert_color(&picture, [90, 20], [58, 0, 57]);
    assert_color(&picture, [18, 50], [255, 128, 0]);
    assert_color(&picture, [42, 50], [128, 0, 127]);
    assert!(ink(&picture, [10, 70, 70, 95]) > 40);

    // New letters are patched into the atlas.
    game.set("Hud/LabelNut", "text", json!("                  XYZ"));
    let picture = game.engine.screenshot().unwrap();
    assert!(ink(&picture, [10, 70, 70, 95]) == 0 && ink(&picture, [70, 70, 140, 95]) > 20);

    game.set("Hud", "visible", json!(false));
    assert_color(&game.engine.screenshot().unwrap(), [80, 20], [0, 0, 255]);
}

#[test]
fn the_stats_come_and_go() {
    let mut game = Game::new(blue_app(), json!([]));
    for is_shown in [true, false] {
        game.engine.edit(Stats::toggle);
        game.steps(4);
        assert_eq!(ink(&game.engine.screenshot().unwrap(), [60, 0, 320, 240]) > 200, is_shown);
    }
}

#[test]
fn a_theme_colours_what_has_no_colour_of_its_own_and_its_pictures_keep_their_corners() {
    // Eight pixels square: a red border of two around green, with black corners.
    let is_border = |at: usize| !(2..6).contains(&at);
    let pixel = |at: usize| match [at % 8, at / 8].map(is_border) {
        [true, true] => [0, 0, 0],
        [false, false] => [0, 255, 0],
        _ => [255, 0, 0],
    };
    let folder = tempfile::tempdir().unwrap();
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 8, 0, 24, 32];
    let pixels = (0..64).flat_map(|at| pixel(at).into_iter().rev());
    let [picture, file] = ["frame.tga", "wood.theme"].map(|name| folder.path().join(name));
    std::fs::write(&picture, Vec::from_iter(header.into_iter().chain(pixels))).unwrap();
    let themed = |border: u32| {
        let theme = json!({"button": {"image": picture, "border": border}, "bar": {"color": [1, 0, 1]}, "rounding": 0});
        std::fs::write(&file, theme.to_string()).unwrap();
        blue_app().option("Gui.theme", file.to_str().unwrap())
    };
    let bar = |properties| nut("BarNut", "Bar", properties, json!([]));
    let children = json!([button(" "), bar(json!({})), bar(json!({"color": [1, 1, 0]}))]);
    let mut game =
        Game::new(themed(2), json!([nut("PanelNut", "Hud", json!({"align": "start"}), children)]));
    let picture = game.engine.screenshot().unwrap();
    assert_color(&picture, [0, 0], [0, 0, 0]);
    assert_color(&picture, [100, 0], [255, 0, 0]);
    assert_color(&picture, [199, 20], [255, 0, 0]);
    assert_color(&picture, [40, 10], [0, 255, 0]);
    assert_color(&picture, [1, 49], [255, 0, 255]);
    assert_color(&picture, [100, 80], [255, 255, 0]);

    let error = themed(5).build().unwrap_err().to_string();
    assert!(error.contains("wood.theme") && error.contains("does not fit"), "{error}");
}
