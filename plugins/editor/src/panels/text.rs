//! The text editor. Saving reloads a script or a shader, and errors show on their lines.

use super::find::Find;
use super::highlight::highlight;
use super::indentation;
use crate::action::Action;
use crate::message_log::Message;
use crate::session::Session;
use scurry_gui::egui::text_edit::TextEditOutput;
use scurry_gui::egui::{
    Align, Align2, Button, FontId, Frame, Id, Rect, Response, RichText, ScrollArea, TextBuffer,
    TextEdit, Ui, pos2, vec2,
};

/// The width of the column of line numbers.
const GUTTER: f32 = 40.0;

/// Typing counts as paused this many seconds after the last key.
const TYPING_PAUSE: f64 = 0.5;

#[derive(Default)]
pub struct TextEditor {
    /// The index of the shown tab.
    current: usize,
    /// The line to bring into view.
    wanted: Option<u32>,
    /// The field that was last typed in, and the time of that key.
    last_key: Option<(Id, f64)>,
    find: Find,
}

impl TextEditor {
    pub fn open(&mut self, current: usize, line: Option<u32>) {
        (self.current, self.wanted, self.last_key) = (current, line, None);
    }

    /// Whether a key has just been typed in the text editor, so that more may follow.
    pub fn is_typing(&self, ui: &Ui) -> bool {
        self.last_key.is_some_and(|(field, time)| {
            ui.memory(|it| it.has_focus(field)) && ui.input(|it| it.time) - time < TYPING_PAUSE
        })
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let Session { files, log, requests, is_typing, .. } = session;
        let Some(last) = files.tabs().len().checked_sub(1) else {
            return drop(ui.weak("Double-click a script or a shader in Assets to edit it here."));
        };
        self.current = self.current.min(last);
        ui.horizontal_wrapped(|ui| {
            for (at, path) in files.tabs().iter().enumerate() {
                let name = path.rsplit('/').next().unwrap_or(path);
                let title = format!("{name}{}", if files.is_saved(path) { "" } else { " *" });
                ui.selectable_value(&mut self.current, at, title).on_hover_text(path);
                let is_closed =
                    ui.small_button("×").accessible_name(format!("Close {name}")).clicked();
                requests.extend(is_closed.then(|| Action::CloseText(path.into())));
            }
        });
        let path = files.tabs()[self.current].clone();
        let is_its = |error: &&Message| error.file.as_ref() == Some(&path);
        let mut errors: Vec<_> = log.read().file_errors.iter().filter(is_its).cloned().collect();
        ui.scope(|ui| {
            for error in errors.iter().take(3) {
                let words = RichText::new(&error.text).color(ui.visuals().error_fg_color);
                let name = format!("Go to line {}", error.line.unwrap_or(1));
                if ui.add(Button::new(words).frame(false).wrap()).accessible_name(name).clicked() {
                    self.wanted = error.line;
                }
            }
        });
        // A syntax error comes and goes with each key. It shows on its line alone, so that the
        // text does not jump.
        let syntax_error = files.file(&path).and_then(|file| files.document.syntax_error(file));
        errors.splice(..0, syntax_error.map(Message::from));
        let area = ScrollArea::both().id_salt(&path).auto_shrink(false);
        let (field, mut text) = (field_id(&path), files.text(&path));
        self.find.show(ui, field, &text);
        let is_shifted = indentation::handle_keys(ui, field, &mut text);
        let page =
            |ui: &mut Ui| ui.horizontal_top(|ui| self.page(ui, &path, &mut text, &errors)).inner;
        let frame = Frame::new().fill(ui.visuals().extreme_bg_color);
        let response = frame.show(ui, |ui| area.show(ui, page).inner).inner;
        if response.changed() || is_shifted {
            self.last_key = Some((response.id, ui.input(|it| it.time)));
            *is_typing = true;
            // Once the user fixes a syntax error, the errors of edits that it blocked are stale.
            syntax_error.inspect(|_| log.clear_errors(&path));
            if let Err(error) = files.set_text(&path, text) {
                log.report(&error);
            }
        }
    }

    fn page(&mut self, ui: &mut Ui, path: &str, text: &mut String, errors: &[Message]) -> Response {
        let font = FontId::monospace(13.0);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
            ui.fonts_mut(|fonts| fonts.layout_job(highlight(path, text.as_str(), &font)))
        };
        ui.add_space(GUTTER);
        let edit = TextEdit::multiline(text).id(field_id(path)).code_editor();
        let edit =
            edit.frame(Frame::NONE).desired_width(f32::INFINITY).min_size(ui.available_size());
        let TextEditOutput { response, galley, galley_pos, .. } =
            edit.layouter(&mut layouter).show(ui);
        response.response.clone().accessible_name("Source");
        self.find.mark(ui, &galley, galley_pos);

        let red = ui.visuals().error_fg_color;
        for (row, line) in galley.rows.iter().zip(1_u32..) {
            let words = row.rect().translate(galley_pos.to_vec2());
            if self.wanted.take_if(|wanted| *wanted == line).is_some() {
                let gutter = words.with_min_x(galley_pos.x - GUTTER).with_max_x(galley_pos.x);
                ui.scroll_to_rect(gutter, Some(Align::Center));
            }
            if !ui.clip_rect().y_range().intersects(words.y_range()) {
                continue;
            }
            let (number, weak) =
                (pos2(galley_pos.x - 12.0, words.top()), ui.visuals().weak_text_color());
            ui.painter().text(number, Align2::RIGHT_TOP, line, font.clone(), weak);
            if let Some(error) = errors.iter().find(|error| error.line == Some(line)) {
                let band = Rect::from_x_y_ranges(ui.clip_rect().x_range(), words.y_range());
                let located = error.text.rsplit_once(&format!(":{line}: "));
                let cause = located.map_or(error.text.as_str(), |(_, cause)| cause);
                ui.painter().rect_filled(band, 0.0, red.gamma_multiply(0.18));
                let cause = cause.lines().next().unwrap_or(cause);
                let after = words.right_top() + vec2(24.0, 0.0);
                ui.painter().text(after, Align2::LEFT_TOP, cause, font.clone(), red);
            }
        }
        response.response
    }
}

fn field_id(path: &str) -> Id {
    Id::unique(("text", path))
}
