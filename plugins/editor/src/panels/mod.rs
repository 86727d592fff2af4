//! The panels beside the viewport. Each draws from the session, and changes it by commands alone.

pub mod assets;
pub mod console;
pub mod hierarchy;
mod highlight;
pub mod inspector;
mod outline;
mod row;
pub mod settings;
pub mod text;
pub mod textures;

use scurry_gui::egui::{Response, TextEdit, Ui};

/// A search box that filters a list.
fn search_field(ui: &mut Ui, search: &mut String, name: &str) -> Response {
    let field = TextEdit::singleline(search).hint_text("Search");
    ui.add(field.desired_width(f32::INFINITY)).accessible_name(name)
}
