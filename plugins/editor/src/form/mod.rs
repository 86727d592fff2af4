//! Property rows, for the inspector and the settings. A row's widget follows from its [`Field`]
//! alone, so a new type needs no code here.

mod actions;
mod curve;
mod edit;
mod field;
mod layers;
mod pickers;
mod widgets;

pub use actions::listener;
pub use edit::{Edit, Owner, Skipped};
pub use field::Field;
pub use pickers::matches;
pub use widgets::{AXIS_COLORS, choice};

use crate::action::Action;
use crate::document::{Key, entry};
use crate::message_log::describe;
use crate::session::Session;
use scurry::files::FileKind;
use scurry::{Error, PropertyKind, World};
use scurry_gui::egui::{
    Align, Button, CollapsingHeader, Label, Layout, Rect, RichText, Ui, UiBuilder, vec2,
};
use serde_json::Value;

/// The fraction of a row that its label takes, and the width of its reset button.
const NAME_SHARE: f32 = 0.36;
const RESET_WIDTH: f32 = 18.0;

/// How long an error shows under its row, in seconds.
const ERROR_SECONDS: f64 = 6.0;

pub struct Form<'a> {
    pub session: &'a mut Session,
    pub world: &'a mut World,
    /// The nut that paths start from, if the properties are a nut's.
    pub holder: Option<Key>,
}

impl Form<'_> {
    /// Shows a property whose value in the file is `given`, and passes any edit to `set`.
    pub fn property(
        &mut self,
        ui: &mut Ui,
        field: &Field,
        given: Option<&Value>,
        set: impl FnOnce(&mut Self, Edit) -> Result<(), Error>,
    ) {
        let (id, now) = (ui.make_persistent_id(("refusal", &field.name)), ui.input(|it| it.time));
        if let Some(edit) = self.row(ui, field, given) {
            let rejection = set(self, edit).err().map(|it| (describe(&it), now));
            ui.data_mut(|data| data.insert_temp(id, rejection));
        }
        let rejection: Option<(String, f64)> = ui.data(|data| data.get_temp(id)).flatten();
        // The error has its own id scope, so that the rows below keep their ids and their drags.
        ui.push_id(id, |ui| match rejection.filter(|(_, since)| now - since < ERROR_SECONDS) {
            Some((cause, _)) => {
                let words = RichText::new(cause).color(ui.visuals().error_fg_color);
                ui.add(Label::new(words).wrap());
            }
            None => ui.spacing_mut().item_spacing.y = 0.0,
        });
    }

    pub fn owner(&self) -> Owner<'_> {
        Owner { document: &self.session.files.document, nut: self.holder }
    }

    /// Shows the properties of a .mat or .shape file, to be edited in place.
    pub fn data_file(&mut self, ui: &mut Ui, path: &str) {
        let given = match self.session.data_file(path) {
            Ok(root) => self.session.tree().properties(root).clone(),
            Err(error) => {
                return drop(ui.colored_label(ui.visuals().error_fg_color, error.to_string()));
            }
        };
        let resource = if FileKind::of(path) == FileKind::Shape { "Shape" } else { "Material" };
        for field in field::of_resource(resource, &given).unwrap_or_default() {
            self.property(ui, &field, entry(&given, &field.name), |form, edit| {
                let changes = edit.assignments(&field, &given, form.owner()).unwrap_or_default();
                changes.into_iter().try_for_each(|(key, value)| {
                    form.session.set_in_file(path, vec![key], value, form.world)
                })
            });
        }
    }

    fn row(&mut self, ui: &mut Ui, field: &Field, given: Option<&Value>) -> Option<Edit> {
        let value = given.unwrap_or(&field.default);
        let row = |ui: &mut Ui| match field.kind {
            PropertyKind::Resource(resource) => {
                let picked = line(ui, field, given, |ui| {
                    pickers::resource(ui, &field.name, resource, value, self.session)
                });
                picked.or(self.resource(ui, resource, value))
            }
            PropertyKind::Nut if self.holder.is_some() => {
                line(ui, field, given, |ui| pickers::nut(ui, &field.name, value, self.session))
            }
            _ if let Some(set) = layers::set_of(field) => line(ui, field, given, |ui| {
                layers::ticks(ui, &field.name, set, value, self.session)
            }),
            _ if let Some(keys) = curve::keys_of(field, value) => {
                line(ui, field, given, |ui| curve::edit(ui, &field.name, keys))
            }
            _ if field.name == actions::OPTION && self.holder.is_none() => {
                let header = CollapsingHeader::new(title(field, given, ui)).id_salt(&field.name);
                header.show(ui, |ui| actions::edit(ui, value, self.world)).body_returned.flatten()
            }
            _ if !field.fields.is_empty() && (value.is_object() || value.is_null()) => {
                let header = CollapsingHeader::new(title(field, given, ui)).id_salt(&field.name);
                let shown = header.show(ui, |ui| {
                    let edit = self.object(ui, &field.fields, value);
                    let is_reset = given.is_some() && ui.small_button("Reset all").clicked();
                    edit.or(is_reset.then_some(Edit::Reset))
                });
                shown.header_response.on_hover_text(help(field));
                shown.body_returned.flatten()
            }
            _ => line(ui, field, given, |ui| widgets::plain(ui, field, value)),
        };
        ui.scope_builder(UiBuilder::new().scope_id(ui.make_persistent_id(&field.name)), row).inner
    }

    /// Shows a resource's fields, if they can be edited. A resource file is edited as a data file.
    fn resource(&mut self, ui: &mut Ui, resource: &str, value: &Value) -> Option<Edit> {
        let header = |title| CollapsingHeader::new(RichText::new(title).weak()).id_salt("inside");
        match value {
            Value::Object(given) => {
                let fields = field::of_resource(resource, given)?;
                let header = header(resource).default_open(true);
                header.show(ui, |ui| self.object(ui, &fields, value)).body_returned?
            }
            Value::String(path)
                if matches!(FileKind::of(path), FileKind::Material | FileKind::Shape)
                    && self.world.is_host() =>
            {
                header(&format!("Edit the {} file", resource.to_lowercase()))
                    .show(ui, |ui| self.data_file(ui, path));
                None
            }
            Value::String(path) if matches!(resource, "Script" | "Shader") => {
                if ui.link(format!("Edit the {}", resource.to_lowercase())).clicked() {
                    self.session.requests.push(Action::OpenText(path.clone(), None));
                }
                None
            }
            _ => None,
        }
    }

    /// Shows the fields of an object, and returns the edit that the user made, if any.
    fn object(&mut self, ui: &mut Ui, fields: &[Field], value: &Value) -> Option<Edit> {
        let mut edited = None;
        for field in fields {
            let given = value.as_object().and_then(|object| entry(object, &field.name));
            if let Some(edit) = self.row(ui, field, given) {
                edited = Some(Edit::Field(field.name.clone(), Box::new(edit)));
            }
        }
        edited
    }
}

/// Draws a row: a label, a widget, and a reset button if the file sets the value.
pub fn line(
    ui: &mut Ui,
    field: &Field,
    given: Option<&Value>,
    widget: impl FnOnce(&mut Ui) -> Option<Edit>,
) -> Option<Edit> {
    let (free, height) = (ui.available_rect_before_wrap(), ui.spacing().interact_size.y);
    let right = free.right().min(ui.clip_rect().right() - 8.0);
    let row = Rect::from_min_size(free.min, vec2((right - free.left()).max(120.0), height));
    let (name, rest) =
        row.split_left_right_at_x(row.left() + (row.width() * NAME_SHARE).min(220.0));
    let (middle, end) = rest.split_left_right_at_x(rest.right() - RESET_WIDTH);
    let mut part = |rect| {
        ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Min)))
    };
    let [mut left, mut between, mut last] =
        [name, middle.with_max_x(middle.right() - 2.0), end].map(&mut part);
    let label = Label::new(title(field, given, ui)).truncate().show_tooltip_when_elided(false);
    left.horizontal_centered(|ui| ui.add(label.selectable(false)).on_hover_text(help(field)));
    let edit = widget(&mut between);
    let is_reset = given.is_some() && {
        let button = last.add(Button::new(RichText::new("×").size(16.0).weak()).frame(false));
        button.on_hover_text("Reset").accessible_name(format!("Reset {}", field.name)).clicked()
    };
    ui.advance_cursor_after_rect(row.with_max_y(between.min_rect().bottom().max(row.bottom())));
    edit.or(is_reset.then_some(Edit::Reset))
}

/// A field's name as a label, which is highlighted if the file sets the field.
fn title(field: &Field, given: Option<&Value>, ui: &Ui) -> RichText {
    let mut words = String::new();
    let mut was_lower = false;
    for letter in field.name.chars() {
        match letter {
            _ if words.is_empty() => words.extend(letter.to_uppercase()),
            '_' => words.push(' '),
            _ if was_lower && letter.is_uppercase() => {
                words.extend([' '].into_iter().chain(letter.to_lowercase()))
            }
            _ => words.push(letter),
        }
        was_lower = letter.is_lowercase();
    }
    let visuals = ui.visuals();
    let color = if given.is_some() { visuals.strong_text_color() } else { visuals.text_color() };
    RichText::new(words).color(color)
}

fn help(Field { name, help, .. }: &Field) -> String {
    if help.is_empty() { format!("\"{name}\"") } else { format!("\"{name}\": {help}") }
}
