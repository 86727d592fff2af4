//! The scene as a tree, to select, rename and rearrange.

use super::outline::{Outline, Row, kind};
use super::search_field;
use crate::action::Action;
use crate::document::{Command, Key, Place};
use crate::menus;
use crate::session::{Dragged, Session};
use scurry::World;
use scurry::files::FileKind;
use scurry_gui::egui::{
    self, Align2, Color32, FontId, Id, Modifiers, Pos2, Rect, Response, ScrollArea, Sense, Shape,
    StrokeKind, TextEdit, TextStyle, Ui, WidgetInfo, accesskit::Role, pos2, vec2,
};
use std::ops::Range;

const ROW_HEIGHT: f32 = 20.0;
const INDENT: f32 = 14.0;
const PREFAB_COLOR: Color32 = Color32::from_rgb(130, 185, 255);

#[derive(Default)]
pub struct Hierarchy {
    outline: Outline,
    search: String,
    /// The nut being renamed, the typed name, and whether the text field has had the focus.
    renaming: Option<(Key, String, bool)>,
    /// The selected nut that was last scrolled into view, and its parent at the time.
    revealed: Option<(Key, Option<Key>)>,
    /// Where a range that is selected with Shift starts.
    anchor: Option<Key>,
    /// The rows that were in view in the last frame.
    in_view: Range<usize>,
}

impl Hierarchy {
    pub fn rename(&mut self, session: &Session) {
        self.renaming =
            session.selection.primary().map(|nut| (nut, session.tree().name(nut).into(), false));
        self.revealed = None;
    }

    /// Applies a rename once its field loses the focus or an action is requested, even if the row
    /// is out of view. Escape cancels.
    pub fn end_rename(&mut self, ui: &Ui, session: &mut Session) {
        let goes_on = session.requests.is_empty() && ui.memory(|it| it.has_focus(name_field_id()));
        if let Some((nut, name, _)) =
            self.renaming.take_if(|(.., has_begun)| *has_begun && !goes_on)
            && !ui.input(|it| it.key_pressed(egui::Key::Escape))
        {
            session.apply("Rename", Command::set(nut, "name", name));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, world: &mut World) {
        ui.horizontal(|ui| {
            ui.add_enabled_ui(world.is_host(), |ui| {
                ui.menu_button("Add", |ui| menus::create(ui, None, session, world))
            });
            search_field(ui, &mut self.search, "Search nuts");
        });
        if world.is_host() && ui.memory(|it| it.focused().is_none()) {
            self.handle_keys(ui, session);
        }
        let selected = session.selection.primary().map(|nut| (nut, session.tree().parent(nut)));
        let is_new = std::mem::replace(&mut self.revealed, selected) != selected;
        let unseen = session.selection.primary().filter(|_| is_new);
        for above in unseen.into_iter().flat_map(|nut| session.tree().ancestors(nut).skip(1)) {
            self.outline.set_unfolded(above, true);
        }
        self.outline.refresh(&session.files.document, session.outline, &self.search);

        let mut area = ScrollArea::vertical().auto_shrink(false);
        let unseen_row = unseen.and_then(|nut| self.outline.position(nut));
        if let Some(at) = unseen_row.filter(|at| !self.in_view.contains(at)) {
            let centred = at as f32 * ROW_HEIGHT - ui.available_height() / 2.0;
            area = area.vertical_scroll_offset(centred.max(0.0));
        }
        let free = ui.available_rect_before_wrap();
        let empty = ui.interact(free, ui.make_persistent_id("empty"), Sense::CLICK);
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW_HEIGHT, self.outline.rows.len(), |ui, rows| {
            self.in_view = rows.start..rows.start + (ui.clip_rect().height() / ROW_HEIGHT) as usize;
            rows.for_each(|at| self.row(ui, at, session, world));
        });
        if empty.clicked() {
            session.selection.set([]);
        }
        if let Some(dragged) = empty.dnd_release_payload::<Dragged>().filter(|_| world.is_host()) {
            let root = session.files.document.root();
            handle_drop(&dragged, root, Place::under(root), session, world);
        }
    }

    /// The arrow keys move through the rows, and fold them.
    fn handle_keys(&mut self, ui: &Ui, session: &mut Session) {
        use egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
        let arrows = [ArrowUp, ArrowDown, ArrowLeft, ArrowRight];
        let pressed = arrows.into_iter().find(|&key| ui.input(|it| it.key_pressed(key)));
        let Some((key, nut)) = pressed.zip(session.selection.primary()) else { return };
        let neighbour = |step| {
            Some(self.outline.rows.get(self.outline.position(nut)?.checked_add_signed(step)?)?.nut)
        };
        let next = match key {
            ArrowUp => neighbour(-1),
            ArrowDown => neighbour(1),
            ArrowLeft if !self.outline.is_unfolded(nut) => session.tree().parent(nut),
            _ => return self.outline.set_unfolded(nut, key == ArrowRight),
        };
        session.selection.set(next.or(Some(nut)));
    }

    fn row(&mut self, ui: &mut Ui, at: usize, session: &mut Session, world: &mut World) {
        let Row { nut, depth } = self.outline.rows[at];
        let (id, (_, rect)) =
            (Id::unique(("row", nut)), ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT)));
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let is_selected = session.selection.has(nut);
        response.widget_info(|| {
            WidgetInfo::selected(Role::TreeItem, true, is_selected, session.tree().name(nut))
        });
        if is_selected || response.hovered() {
            let egui::Visuals { selection, widgets, .. } = ui.visuals();
            let fill = if is_selected { selection.bg_fill } else { widgets.inactive.bg_fill };
            ui.painter().rect_filled(rect, 2.0, fill);
        }
        let indent = (depth as f32 * INDENT).min(rect.width() / 2.0);
        let (arrow, words) = rect
            .with_min_x(rect.left() + indent - INDENT)
            .split_left_right_at_x(rect.left() + indent + 4.0);
        if depth > 0 && !session.tree().children(nut).is_empty() {
            self.fold(ui, arrow, nut, session.tree().name(nut));
        }
        match self.renaming.as_ref().is_some_and(|(renamed, ..)| *renamed == nut) {
            true => self.name_field(ui, words),
            false => paint_label(ui, words, nut, session),
        }
        if response.clicked() || (response.secondary_clicked() && !is_selected) {
            self.select(at, ui.input(|it| it.modifiers), session);
        }
        if world.is_host() {
            session
                .requests
                .extend((response.double_clicked() && is_selected).then_some(Action::Focus));
            response.context_menu(|ui| menus::of_nut(ui, nut, session, world));
            if response.drag_started() {
                let nuts = if is_selected { session.selection.all().into() } else { vec![nut] };
                response.dnd_set_drag_payload(Dragged::Nuts(nuts));
            }
            drop_target(ui, &response, words, nut, session, world);
        }
    }

    fn fold(&mut self, ui: &Ui, rect: Rect, nut: Key, name: &str) {
        let is_unfolded = self.outline.is_unfolded(nut);
        let response = ui.interact(rect, Id::unique(("fold", nut)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Fold {name}")));
        let corner = |(x, y)| rect.center() + if is_unfolded { vec2(y, x) } else { vec2(x, y) };
        let corners: Vec<Pos2> = [(-2.5, -4.0), (3.5, 0.0), (-2.5, 4.0)].map(corner).into();
        let color = ui.style().interact(&response).text_color();
        ui.painter().add(Shape::convex_polygon(corners, color, egui::Stroke::NONE));
        if response.clicked() {
            self.outline.set_unfolded(nut, !is_unfolded);
        }
    }

    fn name_field(&mut self, ui: &mut Ui, rect: Rect) {
        let Some((_, name, has_begun)) = &mut self.renaming else { return };
        if !std::mem::replace(has_begun, true) {
            menus::focus_all(ui, name_field_id(), 0..name.chars().count());
        }
        ui.place(rect, TextEdit::singleline(name).id(name_field_id())).accessible_name("New name");
    }

    fn select(&mut self, at: usize, modifiers: Modifiers, session: &mut Session) {
        let nut = self.outline.rows[at].nut;
        let anchor = self.anchor.filter(|_| modifiers.shift);
        match anchor.and_then(|anchor| self.outline.position(anchor)) {
            Some(from) => {
                let between =
                    self.outline.rows[from.min(at)..=from.max(at)].iter().map(|row| row.nut);
                session.selection.set(between.filter(|&it| it != nut).chain([nut]));
            }
            None if modifiers.command => session.selection.toggle(nut),
            None => session.selection.set([nut]),
        }
        self.anchor = anchor.or(Some(nut));
    }
}

fn name_field_id() -> Id {
    Id::unique("rename")
}

fn paint_label(ui: &Ui, rect: Rect, nut: Key, session: &Session) {
    let (painter, kind) = (ui.painter_at(rect), kind(session.tree(), nut));
    let color = match session.mirror.load_error(nut) {
        Some(_) => ui.visuals().error_fg_color,
        None if session.selection.has(nut) => Color32::WHITE,
        None if kind == "prefab" => PREFAB_COLOR,
        None => ui.visuals().widgets.inactive.text_color(),
    };
    let font = TextStyle::Body.resolve(ui.style());
    let (name, align) = (session.tree().name(nut), Align2::LEFT_CENTER);
    let name = painter.text(rect.left_center(), align, name, font, color);
    let after = pos2(name.right() + 8.0, rect.center().y + 1.0);
    painter.text(after, align, kind, FontId::proportional(10.0), color.gamma_multiply(0.5));
}

/// Previews and handles a drop on a row: into the nut, or beside it at the row's edges.
fn drop_target(
    ui: &Ui,
    row: &Response,
    rect: Rect,
    nut: Key,
    session: &mut Session,
    world: &mut World,
) {
    let hovered = ui.input(|it| it.pointer.hover_pos());
    let Some(pointer) = row.dnd_hover_payload::<Dragged>().and(hovered) else { return };
    let share = (pointer.y - rect.top()) / rect.height();
    let side = (!(0.25..=0.75).contains(&share)).then_some(usize::from(share > 0.5));
    let beside = side.and_then(|offset| session.place_of(nut, offset));
    let stroke = ui.visuals().selection.stroke;
    let edge = if share > 0.5 { rect.bottom() } else { rect.top() };
    match beside {
        Some(_) => ui.painter().hline(rect.x_range(), edge, stroke),
        None => ui.painter().rect_stroke(row.rect, 2.0, stroke, StrokeKind::Inside),
    };
    if let Some(dragged) = row.dnd_release_payload() {
        handle_drop(&dragged, nut, beside.unwrap_or(Place::under(nut)), session, world);
    }
}

fn handle_drop(dragged: &Dragged, on: Key, place: Place, session: &mut Session, world: &mut World) {
    match dragged {
        Dragged::Nuts(nuts) if nuts.contains(&on) => {}
        Dragged::Nuts(nuts) => session.reparent(nuts.clone(), place, world),
        Dragged::File(path) if matches!(FileKind::of(path), FileKind::Scene | FileKind::Model) => {
            session.place_prefab(path, place, None, world);
        }
        Dragged::File(path) => session.assign_file(on, path, world),
    }
}
