//! The properties of the selection, as its types describe them.

use super::row::{Row, loaded};
use crate::action::Action;
use crate::document::{Command, Key, Properties, entry};
use crate::form::{Edit, Field, Form, line};
use crate::session::Session;
use crate::templates::component_for;
use scurry::files::{FileKind, same_name};
use scurry::language::Owner;
use scurry::{Animated, NutId, NutRef, Property, PropertyKind, TypeInfo, World};
use scurry_gui::egui::{CollapsingHeader, RichText, Ui, UiBuilder};
use serde_json::Value;

/// The keys that have a row or a section of their own, or that only files need.
const SPECIAL_KEYS: [&str; 8] =
    ["name", "type", "prefab", "components", "keepRunning", "version", "$schema", "$rotation"];

/// The sections that start closed, since most nuts set none of their properties.
const CLOSED: [&str; 2] = ["Appearance", "Tweening"];

struct Inspector<'a> {
    form: Form<'a>,
    nut: Key,
    /// The nut's mirror, or in play the game's nut at the same path.
    live: Option<NutId>,
    given: Properties,
}

pub fn show(ui: &mut Ui, session: &mut Session, world: &mut World) {
    let Some(nut) = session.selection.primary() else {
        let Some(path) = session.selected_file.clone() else {
            return drop(ui.weak("Nothing is selected."));
        };
        ui.strong(path.trim_start_matches("./"));
        let mut scope = UiBuilder::new().scope_id(ui.make_persistent_id(&path));
        scope.disabled = !world.is_host();
        ui.scope_builder(scope, |ui| Form { session, world, holder: None }.data_file(ui, &path));
        return;
    };
    let live = if world.is_host() {
        loaded(nut, session)
    } else {
        ui.weak("These are the values in play. Stop to edit.");
        ui.disable();
        ui.set_opacity(1.0);
        let mut steps = Vec::from_iter(session.tree().ancestors(nut)).into_iter().rev();
        let down = |at: NutRef<'_>, key| at.find(session.tree().name(key)).map(NutRef::id);
        steps.try_fold(NutId::ROOT, |at, key| down(world.nut(at)?, key))
    };
    let given = session.tree().properties(nut).clone();
    let mut inspector =
        Inspector { form: Form { session, world, holder: Some(nut) }, nut, live, given };
    ui.scope_builder(UiBuilder::new().scope_id(ui.make_persistent_id(nut)), |ui| {
        inspector.show(ui)
    });
}

impl Inspector<'_> {
    fn show(&mut self, ui: &mut Ui) {
        self.head(ui);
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
        let prefab = session.tree().text_of(nut, "prefab").map(String::from);
        let error = session.mirror.load_error(nut).map(String::from);
        let mut fields = vec![name];
        match &prefab {
            Some(path) => {
                let kind = PropertyKind::Resource("Scene");
                fields.push(Field::new("prefab", kind, path.as_str().into()));
            }
            None => self.kind(ui),
        }
        // The name and the prefab cannot be reset, so each is shown as its own default.
        for field in &fields {
            self.form.property(ui, field, None, |form, edit| {
                let Edit::Set(value) = edit else { return Ok(()) };
                let command = Command::set(nut, &field.name, value);
                form.session.files.document.apply(&format!("Set {}", field.name), command).map(drop)
            });
        }
        if let Some(path) = prefab.filter(|path| FileKind::of(path) == FileKind::Scene)
            && ui.link("Open the prefab").clicked()
        {
            self.form.session.requests.push(Action::OpenScene(path));
        }
        let mut runs = Field::new("keepRunning", PropertyKind::Bool, false.into());
        runs.help = "Whether it and all below it get updates in a pause.".into();
        self.property(ui, None, &runs);
        ui.scope(|ui| error.map(|cause| ui.colored_label(ui.visuals().error_fg_color, cause)));
    }

    fn kind(&mut self, ui: &mut Ui) {
        let Form { session, world, .. } = &mut self.form;
        let names: Vec<&str> = world.types().map(TypeInfo::name).collect();
        let current = entry(&self.given, "type").cloned().unwrap_or_default();
        let field = Field::new("type", PropertyKind::Text, current);
        let picked = line(ui, &field, None, |ui| {
            crate::form::choice(ui, "type", &names, &field.default).map(Edit::Set)
        });
        let Some(Edit::Set(name)) = picked else { return };
        let Some(info) = world.types().find(|it| name == it.name()) else { return };
        let Value::Object(needs) = crate::templates::nut_of(info) else { return };
        for (key, value) in
            needs.into_iter().filter(|(key, _)| key == "type" || entry(&self.given, key).is_none())
        {
            session.apply("Set type", Command::set(self.nut, &key, value));
        }
        session.outline += 1;
    }

    /// The properties of the nut's type, grouped by the base type that declares them.
    fn sections(&self) -> Vec<(String, Vec<Field>)> {
        let world: &World = self.form.world;
        let named = |name| world.types().find(|info| same_name(info.name(), name));
        let of_live = self.live.and_then(|id| Some(world.nut(id)?.type_info()));
        let info = of_live.or_else(|| named(entry(&self.given, "type")?.as_str()?));
        let bases: Vec<&TypeInfo> =
            std::iter::successors(info.or(named("WorldNut")), |it| named(it.base()?)).collect();
        let Some(&top) = bases.first() else { return Vec::new() };
        let script = self.live.and_then(|id| world.nut(id)?.script()?.type_info());
        let is_types =
            |it: &&Property| Owner::of(&it.name, top, script.as_deref()) != Some(Owner::Script);
        let (optional, mut rest): (Vec<_>, Vec<_>) =
            top.properties().iter().filter(is_types).partition(|it| it.group().is_some());
        let own = bases.into_iter().rev().map(|info| {
            let declares =
                |it: &mut &Property| info.property(&it.name).is_some_and(|it| it.group().is_none());
            let title = if info.name() == "WorldNut" { "Transform" } else { info.name() };
            (title.into(), rest.extract_if(.., declares).map(Field::from).collect())
        });
        let groups =
            optional.chunk_by(|a, b| a.group() == b.group()).filter(|group| self.applies(group));
        let own = own.chain(groups.map(|group| {
            let fields =
                group.iter().map(|&it| Field { choices: self.choices(&it.name), ..it.into() });
            (group[0].group().unwrap_or_default().into(), fields.collect())
        }));
        own.filter(|(_, fields): &(String, Vec<Field>)| !fields.is_empty()).collect()
    }

    /// The nut's live model, or for a socket its parent's.
    fn model(&self, is_socket: bool) -> Option<Animated<'_>> {
        let own = self.form.world.nut(self.live?)?;
        let nut = if is_socket { own.parent()? } else { own };
        nut.animated().filter(|model| model.nut().id() == nut.id())
    }

    /// Whether a group of optional properties can do anything for this nut, or is in its file.
    fn applies(&self, group: &[&Property]) -> bool {
        group.iter().any(|it| entry(&self.given, &it.name).is_some())
            || match group[0].group() {
                Some(name @ ("Animation" | "Socket")) => self.model(name == "Socket").is_some(),
                _ => true,
            }
    }

    /// The names from which a property of animation is picked. The viewport plays the clip.
    fn choices(&self, property: &str) -> Vec<String> {
        let Some(model) = self.model(property == "bone") else { return Vec::new() };
        let names = match property {
            "animation" => model.animations(),
            "bone" | "rootMotion" => model.bone_names(),
            _ => Vec::new(),
        };
        names.into_iter().map(String::from).collect()
    }

    /// Shows the nut's script and its properties, if the engine has a script language.
    fn script(&mut self, ui: &mut Ui, known: &mut Vec<String>) {
        let is_free = |name, known: &[String]| !known.iter().any(|it| same_name(it, name));
        let takes_script = |&id: &NutId| self.form.world.property(id, "script").is_ok();
        let live = self.live.filter(|_| is_free("script", known));
        let Some(id) = live.filter(takes_script) else { return };
        let info = self.form.world.nut(id).and_then(|nut| nut.script()?.type_info());
        let declared = info.iter().flat_map(|info| info.properties()).map(|it| {
            match is_free(&it.name, known) {
                true => Field::from(it),
                false => Field { name: format!("script.{}", it.name), ..Field::from(it) },
            }
        });
        let path = Field::new("script", PropertyKind::Resource("Script"), Value::Null);
        let fields: Vec<Field> = std::iter::once(path).chain(declared).collect();
        known.extend(fields.iter().map(|field| field.name.clone()));
        section(ui, "Script", |ui| fields.iter().for_each(|it| self.property(ui, None, it)));
    }

    fn components(&mut self, ui: &mut Ui) {
        let components = entry(&self.given, "components").and_then(Value::as_object);
        let mut given = components.cloned().unwrap_or_default();
        // The engine's own components, whose names start with `$`, are not for a designer to add.
        let offered = self.form.world.component_types().filter(|it| !it.name().starts_with('$'));
        let types: Vec<TypeInfo> = offered.cloned().collect();
        let own = self.sections();
        let is_of_type = |name| own.iter().any(|(base, _)| base == name);
        let is_prefab = entry(&self.given, "prefab").is_some();
        for info in types.iter().filter(|it| is_prefab && !is_of_type(it.name()) && self.has(it)) {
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
                        let prefab = session.tree().text_of(nut, "prefab")?;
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

    /// Whether the live nut has a component. A missing component's properties all read `null`.
    fn has(&self, component: &TypeInfo) -> bool {
        let value = |it: &Property| {
            self.form.world.property(self.live?, &format!("{}.{}", component.name(), it.name)).ok()
        };
        component.properties().iter().filter_map(value).any(|value| !value.is_null())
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
        let live = self.live.and_then(|id| row.live_value(id, self.form.world));
        let is_live = live.is_some() && !self.form.world.is_host();
        let given =
            self.form.session.tree().get(self.nut, &row.address()).filter(|_| !is_live).cloned();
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

pub(super) fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let header = CollapsingHeader::new(RichText::new(title).strong()).id_salt(title);
    header
        .default_open(!CLOSED.contains(&title))
        .show_background(true)
        .show_unindented(ui, contents);
}
