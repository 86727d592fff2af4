//! The panels beside the viewport. Each draws from the session, and changes it by commands alone.

pub mod assets;
pub mod console;
mod find;
pub mod hierarchy;
mod highlight;
mod icons;
mod indentation;
pub mod inspector;
pub mod live_inspector;
pub mod live_tree;
mod outline;
mod row;
mod sections;
pub mod settings;
pub mod text;
pub mod textures;
mod thumbnails;
mod tree_row;

use scurry_gui::egui::{Response, TextEdit, Ui};

/// A search box that filters a list.
fn search_field(ui: &mut Ui, search: &mut String, name: &str) -> Response {
    let field = TextEdit::singleline(search).hint_text("Search");
    ui.add(field.desired_width(f32::INFINITY)).accessible_name(name)
}
