//! Sorts a nut's properties into the inspector's sections.

use crate::form::Field;
use crate::templates::is_widget;
use scurry::files::same_name;
use scurry::language::Owner;
use scurry::{Animated, EnvironmentNut, NutRef, Property, PropertyKind, TypeInfo, World};
use scurry_gui::egui::{CollapsingHeader, RichText, Ui, UiBuilder};

/// The sections that start closed, since most nuts set none of their properties.
const CLOSED: [&str; 2] = ["Appearance", "Tweening"];

/// The options of the window that a game can change as it runs.
const WINDOW_OPTIONS: [&str; 3] = ["Fullscreen", "VSync", "Window Size"];

/// A title, and the fields under it.
pub type Section = (String, Vec<Field>);

/// The properties of a type, grouped by the base type that declares them. An optional group is left
/// out if it can do nothing for the `live` nut, unless one of its properties `is_given`.
pub fn of_type(
    info: &TypeInfo,
    live: Option<NutRef<'_>>,
    is_given: impl Fn(&str) -> bool,
    world: &World,
) -> Vec<Section> {
    let named = |name| world.types().find(|info| same_name(info.name(), name));
    let bases = Vec::from_iter(std::iter::successors(Some(info), |it| named(it.base()?)));
    let script = live.and_then(|nut| nut.script()?.type_info());
    let is_types =
        |it: &&Property| Owner::of(&it.name, info, script.as_deref()) != Some(Owner::Script);
    let (optional, mut rest): (Vec<_>, Vec<_>) =
        info.properties().iter().filter(is_types).partition(|it| it.group().is_some());
    let own = bases.into_iter().rev().map(|info| {
        let declares =
            |it: &mut &Property| info.property(&it.name).is_some_and(|it| it.group().is_none());
        let title = if info.name() == "WorldNut" { "Transform" } else { info.name() };
        let field = |it: &Property| match it.name == "setting" && is_widget(info.name()) {
            true => Field { choices: settings_for(info, world), ..it.into() },
            false => it.into(),
        };
        (title.into(), rest.extract_if(.., declares).map(field).collect())
    });
    let applies = |group: &&[&Property]| {
        group.iter().any(|it| is_given(&it.name))
            || match group[0].group() {
                Some(name @ ("Animation" | "Socket")) => model(live, name == "Socket").is_some(),
                _ => true,
            }
    };
    let groups = optional.chunk_by(|a, b| a.group() == b.group()).filter(applies).map(|group| {
        let fields =
            group.iter().map(|&it| Field { choices: choices(live, &it.name), ..it.into() });
        (group[0].group().unwrap_or_default().into(), fields.collect())
    });
    own.chain(groups).filter(|(_, fields): &Section| !fields.is_empty()).collect()
}

/// The properties of a nut's script. One whose name `is_taken` is qualified.
pub fn of_script(nut: NutRef<'_>, is_taken: impl Fn(&str) -> bool) -> Vec<Field> {
    let info = nut.script().and_then(|script| script.type_info());
    let field = |it: &Property| match is_taken(&it.name) {
        true => Field { name: format!("script.{}", it.name), ..it.into() },
        false => it.into(),
    };
    info.iter().flat_map(|info| info.properties()).map(field).collect()
}

/// The components that a designer can add. The engine's own have names that start with `$`.
pub fn component_types(world: &World) -> Vec<TypeInfo> {
    world.component_types().filter(|it| !it.name().starts_with('$')).cloned().collect()
}

pub fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    // Two sections may have properties of one name, whose widgets need ids of their own.
    let scope = UiBuilder::new().scope_id(ui.make_persistent_id(("section", title)));
    let header = CollapsingHeader::new(RichText::new(title).strong()).id_salt(title);
    header
        .default_open(!CLOSED.contains(&title))
        .show_background(true)
        .show_unindented(ui, |ui| ui.scope_builder(scope, contents));
}

/// A nut's own model, or for a socket its parent's.
fn model(own: Option<NutRef<'_>>, is_socket: bool) -> Option<Animated<'_>> {
    let nut = if is_socket { own?.parent()? } else { own? };
    nut.animated().filter(|model| model.nut().id() == nut.id())
}

/// The names from which a property of animation is picked. The viewport plays the clip.
fn choices(nut: Option<NutRef<'_>>, property: &str) -> Vec<String> {
    let Some(model) = model(nut, property == "bone") else { return Vec::new() };
    let names = match property {
        "animation" => model.animations(),
        "bone" | "rootMotion" => model.bone_names(),
        _ => Vec::new(),
    };
    names.into_iter().map(String::from).collect()
}

/// The settings and options that a control of the GUI can be tied to.
fn settings_for(control: &TypeInfo, world: &World) -> Vec<String> {
    let fits = |it: &&Property| match it.kind {
        PropertyKind::Bool => control.name() != "SliderNut",
        PropertyKind::Integer | PropertyKind::Number => control.name() != "CheckboxNut",
        _ => control.name() == "ChoiceNut" && it.fields.is_empty(),
    };
    let environment = world.types().find(|info| info.is::<EnvironmentNut>());
    let is_open = |name: &String| {
        WINDOW_OPTIONS.contains(&&**name)
            || environment.is_some_and(|it| it.property(name).is_some())
    };
    let of_plugins = world.extension_types().flat_map(|info| {
        info.properties().iter().filter(fits).map(|it| format!("{}.{}", info.name(), it.name))
    });
    let options = world.option_types();
    of_plugins
        .chain(options.iter().filter(fits).map(|it| it.name.clone()).filter(is_open))
        .collect()
}
