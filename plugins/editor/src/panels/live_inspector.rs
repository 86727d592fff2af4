//! The inspector in play. An edit changes the running game, and nothing in the document.

use super::row::Row;
use super::sections::{self, section};
use crate::form::{Field, Form, line};
use crate::session::Session;
use scurry::files::same_name;
use scurry::{NutId, PropertyKind, World};
use scurry_gui::egui::{Label, Ui, UiBuilder};

pub fn show(ui: &mut Ui, session: &mut Session, world: &mut World) {
    let Some(nut) = session.selected_in_play.and_then(|id| world.nut(id)) else {
        return drop(ui.weak("Select one of the game's nuts to see and change its values."));
    };
    ui.strong(nut.path());
    ui.weak("A change lasts until the game stops.");
    let (id, mut all) = (nut.id(), sections::of_type(nut.type_info(), Some(nut), |_| false, world));
    let mut components = sections::component_types(world);
    components.retain(|it| {
        all.iter().all(|(base, _)| base != it.name())
            && nut.has_component(it.name()).unwrap_or(false)
    });
    let is_taken = |name: &str| all.iter().flat_map(|it| &it.1).any(|it| same_name(&it.name, name));
    let script = sections::of_script(nut, is_taken);
    all.extend((!script.is_empty()).then(|| ("Script".into(), script)));

    let mut form = Form { session, world, holder: None };
    ui.scope_builder(UiBuilder::new().scope_id(ui.make_persistent_id(id)), |ui| {
        for (title, fields) in &all {
            section(ui, title, |ui| {
                fields
                    .iter()
                    .for_each(|field| property(ui, id, Row { component: None, field }, &mut form));
            });
        }
        for info in &components {
            section(ui, &format!("{} component", info.name()), |ui| {
                for field in &Vec::from_iter(info.properties().iter().map(Field::from)) {
                    property(ui, id, Row { component: Some(info.name()), field }, &mut form);
                }
            });
        }
    });
}

fn property(ui: &mut Ui, id: NutId, row: Row<'_>, form: &mut Form<'_>) {
    let name = row.name();
    if row.field.kind == PropertyKind::Nut {
        let target =
            form.world.property(id, &name).ok().and_then(|it| serde_json::from_value(it).ok());
        let path =
            target.and_then(|it: NutId| form.world.nut(it)).map_or("None".into(), |it| it.path());
        line(ui, row.field, None, |ui| {
            ui.horizontal_centered(|ui| ui.add(Label::new(path).truncate()));
            None
        });
        return;
    }
    let field = row.with_default(row.live_value(id, form.world));
    form.property(ui, &field, None, |form, edit| match edit.apply(&field, None, form.owner()) {
        Ok(value) => form.world.set_property(id, &name, value.unwrap_or_default()),
        Err(_) => Ok(()),
    });
}
