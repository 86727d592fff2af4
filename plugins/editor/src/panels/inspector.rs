//! The properties of the selection, as its types describe them.

use super::row::{Row, loaded};
use super::sections::{self, Section, section};
use crate::action::Action;
use crate::document::{Command, Key, Properties, entry, is_overridden};
use crate::form::{Edit, Field, Form, line};
use crate::session::Session;
use crate::templates::component_for;
use scurry::files::{FileKind, same_name};
use scurry::{NutId, PropertyKind, TypeInfo, World};
use scurry_gui::egui::{Button, Ui, UiBuilder};
use serde_json::Value;

/// The keys that have a row or a section of their own, or that only files need.
const SPECIAL_KEYS: [&str; 8] =
    ["name", "type", "prefab", "components", "keepRunning", "version", "$schema", "$rotation"];

struct Inspector<'a> {
    form: Form<'a>,
    nut: Key,
    /// The nut's mirror, unless that is a placeholder.
    live: Option<NutId>,
    given: Properties,
}

pub fn show(ui: &mut Ui, session: &mut Session, world: &mut World) {
    let Some(nut) = session.selection.primary() else {
        let Some(path) = session.selected_file.clone() else {
            return drop(ui.weak("Nothing is selected."));
        };
        ui.strong(path.trim_start_matches("./"));
        let scope = UiBuilder::new().scope_id(ui.make_persistent_id(&path));
        ui.scope_builder(scope, |ui| Form { session, world, holder: None }.data_file(ui, &path));
        return;
    };
    let (live, given) = (loaded(nut, session), session.tree().properties(nut).clone());
    let mut inspector =
        Inspector { form: Form { session, world, holder: Some(nut) }, nut, live, given };
    ui.scope_builder(UiBuilder::new().scope_id(ui.make_persistent_id(nut)), |ui| {
        inspector.show(ui)
    });
}

impl Inspector<'_> {
    fn show(&mut self, ui: &mut Ui) {
        self.head(ui);
        if self.live.is_none() && self.form.session.tree().part(self.nut).is_some() {
            return drop(ui.weak("This instance leaves the nut out."));
        }
        let mut runs = Field::new("keepRunning", PropertyKind::Bool, false.into());
        runs.help = "Whether it and all below it get updates in a pause.".into();
        self.property(ui, None, &runs);
        let error = self.form.session.mirror.load_error(self.nut);
        ui.scope(|ui| error.map(|cause| ui.colored_label(ui.visuals().error_fg_color, cause)));
        let mut known: Vec<String> = SPECIAL_KEYS.map(String::from).into();
        for (title, fields) in self.sections() {
            known.extend(fields.iter().map(|field| field.name.clone()));
            section(ui, &title, |ui| fields.iter().for_each(|it| self.property(ui, None, it)));
        }
        self.script(ui, &mut known);
        let others = unknown(&self.given, &known);
        if !others.is_empty() {
            section(ui, "Other properties", |ui| {
                others.iter().for_each(|it| self.property(ui, None, it))
            });
        }
        self.components(ui);
    }

    fn head(&mut self, ui: &mut Ui) {
        let (nut, session) = (self.nut, &*self.form.session);
        if let count @ 2.. = session.selection.all().len() {
            ui.weak(format!(
                "{count} nuts are selected. A change goes to all that have the property."
            ));
        }
        let name = Field::new("name", PropertyKind::Text, session.tree().name(nut).into());
        let prefab = session.tree().prefab(nut).map(String::from);
        if let Some(part) = session.tree().part(nut) {
            ui.strong(format!("{}/{}", session.tree().name(part.instance), part.path));
        } else {
            // The name and the prefab cannot be reset, so each is shown as its own default.
            self.form.property(ui, &name, None, |form, edit| {
                let Edit::Set(name) = edit else { return Ok(()) };
                form.session
                    .files
                    .document
                    .apply("Set name", Command::set(nut, "name", name))
                    .map(drop)
            });
            match &prefab {
                Some(path) => self.prefab(ui, path),
                None => self.kind(ui),
            }
        }
        prefab.into_iter().for_each(|path| self.override_buttons(ui, path));
    }

    fn prefab(&mut self, ui: &mut Ui, path: &str) {
        let field = Field::new("prefab", PropertyKind::Resource("Scene"), path.into());
        self.form.property(ui, &field, None, |form, edit| match edit {
            Edit::Set(Value::String(path)) => form.session.set_prefab(&path),
            _ => Ok(()),
        });
    }

    fn override_buttons(&mut self, ui: &mut Ui, prefab: String) {
        let session = &mut *self.form.session;
        let is_overridden = is_overridden(session.tree(), self.nut);
        let is_scene = FileKind::of(&prefab) == FileKind::Scene;
        ui.horizontal_wrapped(|ui| {
            for (words, action, is_possible) in [
                ("Open the prefab", Action::OpenScene(prefab), is_scene),
                ("Apply", Action::ApplyToPrefab, is_scene && is_overridden),
                ("Revert", Action::RevertToPrefab, is_overridden),
            ] {
                let is_clicked = ui.add_enabled(is_possible, Button::new(words)).clicked();
                session.requests.extend(is_clicked.then_some(action));
            }
        });
    }

    fn kind(&mut self, ui: &mut Ui) {
        let Form { session, world, .. } = &mut self.form;
        let names: Vec<&str> = world.types().map(TypeInfo::name).collect();
        let current = entry(&self.given, "type").cloned().unwrap_or_default();
        let field = Field::new("type", PropertyKind::Text, current);
        let picked = line(ui, &field, None, |ui| {
            crate::form::choice(ui, "type", &names, &field.default).map(Edit::Set)
        });
        if let Some(Edit::Set(name)) = picked
            && let Some(info) = world.types().find(|it| name == it.name())
        {
            session.set_type(info, world);
        }
    }

    fn sections(&self) -> Vec<Section> {
        let world: &World = self.form.world;
        let named = |name| world.types().find(|info| same_name(info.name(), name));
        let live = self.live.and_then(|id| world.nut(id));
        let info =
            live.map(|it| it.type_info()).or_else(|| named(entry(&self.given, "type")?.as_str()?));
        let is_given = |key: &str| entry(&self.given, key).is_some();
        info.or(named("WorldNut"))
            .map_or(Vec::new(), |it| sections::of_type(it, live, is_given, world))
    }

    /// Shows the nut's script and its properties, if the engine has a script language.
    fn script(&mut self, ui: &mut Ui, known: &mut Vec<String>) {
        let is_free = |name: &str, known: &[String]| !known.iter().any(|it| same_name(it, name));
        let takes_script = |&id: &NutId| self.form.world.property(id, "script").is_ok();
        let live = self.live.filter(|_| is_free("script", known));
        let Some(id) = live.filter(takes_script) else { return };
        let Some(nut) = self.form.world.nut(id) else { return };
        let declared = sections::of_script(nut, |name| !is_free(name, known));
        let path = Field::new("script", PropertyKind::Resource("Script"), Value::Null);
        let fields: Vec<Field> = std::iter::once(path).chain(declared).collect();
        known.extend(fields.iter().map(|field| field.name.clone()));
        section(ui, "Script", |ui| fields.iter().for_each(|it| self.property(ui, None, it)));
    }

    fn components(&mut self, ui: &mut Ui) {
        let components = entry(&self.given, "components").and_then(Value::as_object);
        let mut given = components.cloned().unwrap_or_default();
        let types = sections::component_types(self.form.world);
        let own = self.sections();
        let is_of_type = |name| own.iter().any(|(base, _)| base == name);
        let inherited = self.live.filter(|_| self.form.session.tree().prefab(self.nut).is_some());
        let inherited = inherited.and_then(|id| self.form.world.nut(id));
        let has = |name| inherited.is_some_and(|nut| nut.has_component(name).unwrap_or(false));
        for info in types.iter().filter(|it| !is_of_type(it.name()) && has(it.name())) {
            if entry(&given, info.name()).is_none() {
                given.insert(info.name().into(), Properties::new().into());
            }
        }
        for (name, value) in given.iter().filter(|(_, value)| !value.is_null()) {
            let info = types.iter().find(|info| same_name(info.name(), name));
            let mut fields: Vec<Field> =
                info.into_iter().flat_map(TypeInfo::properties).map(Field::from).collect();
            let known: Vec<String> = fields.iter().map(|field| field.name.clone()).collect();
            fields.extend(value.as_object().into_iter().flat_map(|given| unknown(given, &known)));
            section(ui, &format!("{name} component"), |ui| {
                fields.iter().for_each(|field| self.property(ui, Some(name), field));
                if ui.small_button("Remove").accessible_name(format!("Remove {name}")).clicked() {
                    // Only an explicit `null` removes a component that the prefab may have.
                    self.set_component(name, "Remove component", |session, nut| {
                        let prefab = session.tree().prefab(nut)?;
                        (FileKind::of(prefab) == FileKind::Scene).then_some(Value::Null)
                    });
                }
            });
        }
        ui.add_space(6.0);
        ui.menu_button("Add component", |ui| {
            let names = types.iter().map(TypeInfo::name);
            for name in names.filter(|it| entry(&given, it).is_none() && !is_of_type(it)) {
                if ui.button(name).clicked() {
                    self.set_component(name, "Add component", |session, nut| {
                        let kept = session.tree().get(nut, &["components", name]).cloned();
                        kept.or_else(|| Some(component_for(name, session.tree(), nut)))
                    });
                }
            }
        });
    }

    fn set_component(
        &mut self,
        name: &str,
        label: &str,
        value: impl Fn(&Session, Key) -> Option<Value>,
    ) {
        let session: &mut Session = self.form.session;
        for nut in session.selection.all().to_vec() {
            let (address, value) = (vec!["components".into(), name.into()], value(session, nut));
            session.apply(label, Command::Set { nut, address, value });
            let left = session.tree().get(nut, &["components"]).and_then(Value::as_object);
            if left.is_some_and(Properties::is_empty) {
                let address = vec!["components".into()];
                session.apply(label, Command::Set { nut, address, value: None });
            }
        }
    }

    /// Shows one row. With no value in the file it shows the live nut's, such as a prefab's.
    fn property(&mut self, ui: &mut Ui, component: Option<&str>, field: &Field) {
        let row = Row { component, field };
        // Hiding a nut in the viewport sets this on its mirror alone.
        let is_masked = field.name == "hidden" && self.form.session.hidden.contains(&self.nut);
        let live =
            self.live.filter(|_| !is_masked).and_then(|id| row.live_value(id, self.form.world));
        let given = self.form.session.tree().get(self.nut, &row.address()).cloned();
        let primary = self.nut;
        self.form.property(ui, &row.with_default(live), given.as_ref(), |form, edit| {
            row.edit_selection(primary, &edit, form)
        });
    }
}

fn unknown(given: &Properties, known: &[String]) -> Vec<Field> {
    let others = given.iter().filter(|(key, _)| !known.iter().any(|it| same_name(it, key)));
    others.map(|(key, value)| Field::like(key, value)).collect()
}
