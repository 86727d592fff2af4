//! options.json on one page: the engine's options, the render passes, and each plugin's settings.

use super::search_field;
use super::sections::section;
use crate::document::Key;
use crate::form::{Edit, Field, Form, matches};
use crate::open_files::OPTIONS;
use crate::session::Session;
use scurry::passes::RenderPasses;
use scurry::{EnvironmentNut, TypeInfo, World};
use scurry_gui::egui::{ScrollArea, Ui};
use serde_json::Value;

const PASSES: &str = "Render Passes";

#[derive(Default)]
pub struct Settings {
    search: String,
    /// An edited list of render passes that is not valid yet, and the reason.
    draft: Option<(Vec<String>, String)>,
}

impl Settings {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, world: &mut World) {
        let root = match session.data_file(OPTIONS) {
            Ok(root) => root,
            Err(error) => {
                return drop(ui.colored_label(ui.visuals().error_fg_color, error.to_string()));
            }
        };
        search_field(ui, &mut self.search, "Search settings");
        if !world.is_host() {
            ui.disable();
        }
        let environment = world.types().find(|info| info.is::<EnvironmentNut>());
        let is_of_drawing =
            |it: &Field| environment.is_some_and(|info| info.property(&it.name).is_some());
        let (drawing, others) =
            world.option_types().iter().map(Field::from).partition(is_of_drawing);
        let of_plugin = |info: &TypeInfo| {
            (info.name().to_owned(), true, info.properties().iter().map(|it| it.into()).collect())
        };
        let own = [("Engine".into(), false, others), ("Drawing".into(), false, drawing)];
        let sections: Vec<(String, bool, Vec<Field>)> =
            own.into_iter().chain(world.extension_types().map(of_plugin)).collect();

        let mut form = Form { session, world, holder: None };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (title, is_nested, mut fields) in sections {
                fields.retain(|field| matches(&format!("{title} {}", field.name), &self.search));
                if !fields.is_empty() {
                    let within: Option<&str> = is_nested.then_some(&title);
                    section(ui, &title, |ui| {
                        fields.iter().for_each(|it| self.option(ui, &mut form, root, within, it))
                    });
                }
            }
        });
    }

    fn option(
        &mut self,
        ui: &mut Ui,
        form: &mut Form<'_>,
        root: Key,
        within: Option<&str>,
        field: &Field,
    ) {
        let address: Vec<String> =
            within.into_iter().chain([field.name.as_str()]).map(String::from).collect();
        let given = form.session.tree().get(root, &address).cloned();
        let set =
            |form: &mut Form<'_>, edit: Edit| match edit.apply(field, given.as_ref(), form.owner())
            {
                Ok(value) => form.session.set_in_file(OPTIONS, address, value, form.world),
                Err(_) => Ok(()),
            };
        if field.name != PASSES {
            return form.property(ui, field, given.as_ref(), set);
        }
        let listed = given.iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str);
        let draft = self.draft.as_ref().map(|(passes, _)| passes.clone());
        let mut passes = draft.unwrap_or_else(|| listed.map(String::from).collect());
        let shaders =
            form.session.listing.iter().map(String::as_str).filter(|path| path.ends_with(".wgsl"));
        let mut offers = Vec::from_iter(RenderPasses::builtin());
        offers.extend(shaders);
        let list = ui.collapsing(PASSES, |ui| edit_list(ui, &mut passes, &offers));
        if list.body_returned == Some(true) {
            let edit =
                if passes.is_empty() { Edit::Reset } else { Edit::Set(passes.clone().into()) };
            let rejection = set(form, edit).err();
            self.draft = rejection.map(|error| (passes, error.to_string()));
        }
        if let Some((_, cause)) = &self.draft {
            ui.colored_label(ui.visuals().warn_fg_color, format!("Not in force yet. {cause}"));
        }
    }
}

/// Edits the list of passes. Returns true if the list has changed.
fn edit_list(ui: &mut Ui, passes: &mut Vec<String>, offers: &[&str]) -> bool {
    let before = passes.clone();
    if before.is_empty() {
        ui.weak("With no list, the preset decides.");
    }
    for (at, name) in before.iter().enumerate() {
        ui.horizontal(|ui| {
            let mut button = |face, verb| {
                ui.small_button(face).accessible_name(format!("{verb} {name}")).clicked()
            };
            match [button("up", "Raise"), button("down", "Lower"), button("×", "Remove")] {
                [true, ..] => passes.swap(at, at.saturating_sub(1)),
                [_, true, _] => passes.swap(at, (at + 1).min(before.len() - 1)),
                [.., true] => drop(passes.remove(at)),
                _ => {}
            }
            ui.label(name);
        });
    }
    ui.menu_button("Add pass", |ui| {
        let unused = offers.iter().filter(|name| !before.iter().any(|it| it == *name));
        passes.extend(unused.filter(|name| ui.button(**name).clicked()).map(ToString::to_string));
    });
    *passes != before
}
