//! Settings, the console, the text editor, the texture inspector and the stats.

use crate::harness::*;
use scurry::{Error, Image};

struct Weather;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct WeatherSettings {
    rain: f32,
}

impl Extension for Weather {
    type Settings = WeatherSettings;
    const SCOPE: Scope = Scope::Plugin;

    fn new(_: &WeatherSettings, _: &mut World) -> Self {
        Self
    }
}

#[test]
fn options_passes_and_a_plugins_settings_hold_at_once_and_are_saved() {
    let project = Project::new(json!([]));
    let app = || project.app().extension::<Weather>("Weather");
    let mut editor = Editor::new(app());
    editor.click("Settings tab");
    editor.fill("Gravity y", "-3");
    editor.fill("Fixed FPS", "0");
    assert!(editor.says("1 to 1000"));
    editor.fill("Search settings", "rain");
    editor.fill("rain", "0.5");
    editor.fill("Search settings", "passes");
    ["Render Passes", "Add pass", "toneMapping"].into_iter().for_each(|name| editor.click(name));
    assert!(editor.says("Not in force yet"));
    ["Add pass", "forward", "Raise forward"].into_iter().for_each(|name| editor.click(name));
    editor.ctrl(Key::S);

    let values = |world: &World| {
        json!([
            world.option("Gravity").unwrap()[1],
            world.setting("Weather", "rain").unwrap(),
            world.option("Render Passes").unwrap()
        ])
    };
    let wanted = json!([-3.0, 0.5, ["forward", "toneMapping"]]);
    assert_eq!(values(editor.engine.world()), wanted);
    assert_eq!(values(app().strict().build().unwrap().world()), wanted);
    assert!(project.read("options.json").contains("// Kept by a save."));
    (0..3).for_each(|_| editor.ctrl(Key::Z));
    assert_eq!(values(editor.engine.world()), json!([-9.81, 0.0, null]));
}

#[test]
fn the_menu_states_are_a_list_that_is_unset_at_first() {
    let project = Project::new(json!([]));
    let mut editor = project.edit();
    editor.click("Settings tab");
    editor.fill("Search settings", "menu");
    assert_eq!(editor.value("Menu States"), "");
    editor.fill("Menu States", r#"["play"]"#);
    editor.ctrl(Key::S);
    let engine = project.app().strict().build().unwrap();
    assert_eq!(engine.world().option("Menu States").unwrap(), json!(["play"]));
}

#[test]
fn the_icon_and_the_graphics_api_are_typed_even_through_texts_that_are_refused() {
    let project = Project::new(json!([]));
    project.write("icon.png", Image { width: 1, height: 1, rgba: vec![255; 4] }.to_png().unwrap());
    let mut editor = project.edit();
    editor.click("Settings tab");
    let options =
        [("Icon", "", "icon.png"), ("Graphics API", "auto", "vulkan"), ("Game Id", "", "Oak Wood")];
    for (option, default, typed) in options {
        editor.fill("Search settings", option);
        assert_eq!(editor.value(option), default);
        editor.fill(option, typed);
        editor.ctrl(Key::S);
        assert!(project.read("options.json").contains(&format!(r#""{option}": "{typed}""#)));
    }
    editor.fill("Search settings", "api");
    editor.fill("Graphics API", "glide");
    assert!(editor.value("Graphics API") == "vulkan" && !editor.is_unsaved());
}

#[test]
fn the_console_filters_by_level_and_by_words() {
    let project = Project::new(json!([]));
    let mut editor = project.edit();
    let errors = [
        Error::custom("no acorns"),
        Error::warning("few acorns"),
        Error::custom("no oaks"),
        Error::warning("last"),
    ];
    editor.engine.edit(|world| errors.into_iter().for_each(|error| world.report(error)));
    let shown =
        |editor: &Editor| ["no acorns", "few acorns", "no oaks"].map(|words| editor.says(words));
    editor.fill("Search messages", "ACORN");
    assert_eq!(shown(&editor), [true, true, false]);
    editor.click("Warnings");
    assert_eq!(shown(&editor), [true, false, false]);
}

#[test]
fn a_shader_is_marked_until_it_is_saved_and_then_shows_its_error_until_that_is_mended() {
    let mut painted = cube("A", [0.0; 3]);
    painted["material"] = json!({"shader": "tint.wgsl"});
    let project = Project::new(json!([painted]));
    project.write(
        "tint.wgsl",
        "fn paint(in: Fragment, surface: Surface) -> Surface {\n    return surface;\n}\n",
    );
    let mut editor = project.edit();
    editor.double_click("tint.wgsl");
    editor.click("Source");
    editor.type_in("oops");
    editor.steps(1);
    assert!(editor.find("tint.wgsl *").is_some() && !project.read("tint.wgsl").contains("oops"));
    editor.ctrl(Key::S);
    let is_in_place = |editor: &Editor| editor.find("Go to line 4").is_some();
    editor.wait_until(is_in_place);
    (0..4).for_each(|_| editor.press(&[Key::Backspace]));
    editor.ctrl(Key::S);
    assert!(
        !is_in_place(&editor)
            && !editor.is_unsaved()
            && !project.read("tint.wgsl").contains("oops")
    );
}

#[test]
fn the_texture_inspector_gives_the_values_of_an_image_and_of_the_viewports_picture() {
    let project = Project::new(json!([]));
    project.write(
        "flag.png",
        Image { width: 2, height: 1, rgba: vec![255, 0, 0, 255, 0, 51, 0, 255] }.to_png().unwrap(),
    );
    let mut editor = project.edit();
    editor.double_click("flag.png");
    let middle = editor.at("Pixels");
    editor.frame([InputEvent::Cursor(middle + Vec2::X * 10.0)]);
    assert!(editor.says("x 1  y 0    r 0.000  g 0.200  b 0.000  a 1.000"));
    editor.drag(middle, middle + Vec2::X * 40.0);
    editor.frame([InputEvent::Cursor(middle + Vec2::X * 10.0)]);
    assert!(editor.says("x 0  y 0    r 1.000"));

    let mut editor = Editor::new(
        project.app().option("Headless Drawing", true).option("Window Size", json!([900, 600])),
    );
    ["Grid", "Textures tab"].into_iter().for_each(|name| editor.click(name));
    editor.frame([InputEvent::Cursor(editor.at("Pixels"))]);
    editor.wait_until(|editor| editor.says("r 0.000  g 0.000  b 1.000"));
    let (picture, view) = (editor.engine.screenshot().unwrap(), editor.at("Scene view").as_uvec2());
    assert_eq!(picture.rgba[4 * (view.y * picture.width + view.x) as usize..][..3], [0, 0, 255]);
}

#[test]
fn a_channel_of_the_g_buffer_leaves_the_viewport_as_it_is() {
    let wall = json!({"type": "MeshNut", "name": "Wall", "mesh": "builtin:cube", "scale": [8, 8, 8], "material": {"diffuse": [1, 0, 0], "roughness": 1}});
    let project = Project::new(json!([wall]));
    let app =
        project.app().option("Headless Drawing", true).option("Window Size", json!([900, 600]));
    let mut editor =
        Editor::new(app.option("Render Passes", json!(["geometry", "lighting", "toneMapping"])));
    editor.click_all(["Grid", "Textures tab", "Channel", "roughness"]);
    editor.frame([InputEvent::Cursor(editor.at("Pixels"))]);
    editor.wait_until(|editor| editor.says("r 1.000  g 1.000  b 1.000"));
    let (picture, view) = (editor.engine.screenshot().unwrap(), editor.at("Scene view").as_uvec2());
    let pixel = &picture.rgba[4 * (view.y * picture.width + view.x) as usize..][..3];
    assert!(pixel[0] > 100 && pixel[1] < 90, "{pixel:?}");
}

#[test]
fn the_stats_are_a_panel() {
    let project = Project::new(json!([cube("A", [0.0; 3])]));
    let mut editor = project.edit();
    ["Window", "Stats"].into_iter().for_each(|name| editor.click(name));
    assert!(editor.says(" fps ") && editor.says("+MeshNut"));
}
