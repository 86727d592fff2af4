//! The console: the log's messages, filtered by level and by a search.

use super::search_field;
use crate::action::Action;
use crate::form::matches;
use crate::message_log::Message;
use crate::session::Session;
use log::Level;
use scurry::World;
use scurry_gui::egui::{Color32, Label, RichText, ScrollArea, Sense, TextStyle, Ui};

#[derive(Default)]
pub struct Console {
    search: String,
    /// Whether errors, warnings and other messages are hidden.
    hidden: [bool; 3],
}

pub fn color(level: Level, ui: &Ui) -> Color32 {
    [ui.visuals().error_fg_color, ui.visuals().warn_fg_color, ui.visuals().text_color()]
        [rank(level)]
}

fn rank(level: Level) -> usize {
    (level as usize - Level::Error as usize).min(2)
}

impl Console {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, world: &mut World) {
        let log = session.log.clone();
        ui.horizontal(|ui| {
            if ui.button("Clear").clicked() {
                log.read().messages.clear();
                world.forget_errors();
            }
            for (at, name) in ["Errors", "Warnings", "Messages"].into_iter().enumerate() {
                let count = log.read().messages.iter().filter(|it| rank(it.level) == at).count();
                let button = ui.selectable_label(!self.hidden[at], format!("{name} {count}"));
                self.hidden[at] ^= button.accessible_name(name).clicked();
            }
            search_field(ui, &mut self.search, "Search messages");
        });
        let is_shown =
            |it: &&Message| !self.hidden[rank(it.level)] && matches(&it.text, &self.search);
        let count = log.read().messages.iter().filter(is_shown).count();
        let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, ui.text_style_height(&TextStyle::Monospace), count, |ui, rows| {
            // Copy the messages and unlock the log, since egui may log while it draws.
            let entries = log.read();
            let visible = entries.messages.iter().filter(is_shown).skip(rows.start);
            let shown = Vec::from_iter(visible.take(rows.len()).cloned());
            drop(entries);
            shown.into_iter().for_each(|message| row(ui, message, session));
        });
    }
}

fn row(ui: &mut Ui, Message { level, text, file, line, count }: Message, session: &mut Session) {
    let times = if count > 1 { format!("{count} × ") } else { String::new() };
    let words =
        RichText::new(times + &text.replace('\n', "  ")).monospace().color(color(level, ui));
    let response = ui.add(Label::new(words).truncate().selectable(false).sense(Sense::CLICK));
    if let Some(file) = file.filter(|_| line.is_some() && response.clicked()) {
        session.requests.push(Action::OpenText(file, line));
    }
}
