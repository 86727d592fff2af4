//! The scene as a tree, to select, rename and rearrange.

use super::icons::{ICON_WIDTH, Icon};
use super::outline::{Outline, Row, kind};
use super::search_field;
use super::tree_row::{ROW_HEIGHT, ShownRow, TreeRow, paint_icon, paint_words};
use crate::action::Action;
use crate::document::{Command, Key, Place, is_overridden};
use crate::menus;
use crate::session::{Dragged, Session};
use scurry::World;
use scurry::files::FileKind;
use scurry_gui::egui::{
    self, Color32, Id, Modifiers, Rect, Response, ScrollArea, Sense, StrokeKind, TextEdit, Ui,
    WidgetInfo, accesskit::Role,
};
use std::ops::Range;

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
            ui.menu_button("Add", |ui| menus::create(ui, None, session, world));
            search_field(ui, &mut self.search, "Search nuts");
        });
        if ui.memory(|it| it.focused().is_none()) {
            self.handle_keys(ui, session);
        }
        let selected = session.selection.primary().map(|nut| (nut, session.tree().parent(nut)));
        let is_new = std::mem::replace(&mut self.revealed, selected) != selected;
        let unseen = session.selection.primary().filter(|_| is_new);
        for above in unseen.into_iter().flat_map(|nut| session.tree().ancestors(nut).skip(1)) {
            self.outline.set_unfolded(above, true);
        }
        self.outline.refresh(&self.search, session, world);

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
        if let Some(dragged) = empty.dnd_release_payload::<Dragged>() {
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
        let (is_selected, live) = (session.selection.has(nut), session.mirror.nut(nut, world));
        let has_children = !session.tree().children(nut).is_empty()
            || !session.mirror.parts(nut).is_empty()
            || (session.tree().part(nut).is_none()
                && live.is_some_and(|it| it.children().next().is_some()));
        let is_unfolded = self.outline.is_unfolded(nut);
        let row = TreeRow {
            id: Id::unique(("row", nut)),
            role: Role::TreeItem,
            name: session.tree().name(nut),
            height: ROW_HEIGHT,
            depth,
            is_selected,
            is_unfolded: has_children.then_some(is_unfolded),
        };
        let ShownRow { response, rect, is_fold_clicked } = row.show(ui);
        self.outline.set_unfolded(nut, is_unfolded != is_fold_clicked);
        let icon = match session.tree().text_of(nut, "prefab") {
            Some(_) => Icon::Prefab,
            None => live.map_or(Icon::Group, Icon::of_nut),
        };
        let words = paint_icon(ui, rect, icon);
        match self.renaming.as_ref().is_some_and(|(renamed, ..)| *renamed == nut) {
            true => self.name_field(ui, words),
            false => {
                let words = switches(ui, &response, words, nut, session);
                paint_label(ui, words, nut, session);
            }
        }
        if response.clicked() || (response.secondary_clicked() && !is_selected) {
            self.select(at, ui.input(|it| it.modifiers), session);
        }
        session
            .requests
            .extend((response.double_clicked() && is_selected).then_some(Action::Focus));
        response.context_menu(|ui| menus::of_nut(ui, nut, session, world));
        if response.drag_started() {
            let nuts = if is_selected { session.selection.all().into() } else { vec![nut] };
            response.dnd_set_drag_payload(Dragged::Nuts(nuts));
        }
        drop_target(ui, &response, rect, nut, session, world);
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

/// Shows the switches that hide and lock a nut, where they are on or pointed at. Returns the room
/// that they leave.
fn switches(ui: &Ui, row: &Response, mut rect: Rect, nut: Key, session: &mut Session) -> Rect {
    // Clear of the scroll bar, which floats over the rows.
    rect.max.x -= 8.0;
    let mut switch = |icon: Icon, verb: &str, is_on: bool, name: &str| {
        if !row.contains_pointer() && !is_on {
            return false;
        }
        let own;
        (rect, own) = rect.split_left_right_at_x(rect.right() - ICON_WIDTH);
        let response = ui.interact(own, row.id.with(verb), Sense::CLICK);
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, is_on, format!("{verb} {name}"))
        });
        icon.paint(
            ui.painter(),
            own.center(),
            Color32::from_white_alpha(if is_on { 230 } else { 40 }),
        );
        is_on != response.on_hover_text(format!("{verb} in the viewport")).clicked()
    };
    let name = session.tree().name(nut);
    let is_hidden = switch(Icon::Hidden, "Hide", session.hidden.contains(&nut), name);
    let is_locked = switch(Icon::Lock, "Lock", session.locked.contains(&nut), name);
    session.set_hidden(nut, is_hidden);
    session.set_locked(nut, is_locked);
    rect
}

fn paint_label(ui: &Ui, rect: Rect, nut: Key, session: &Session) {
    let (tree, is_removed) = (session.tree(), session.mirror.id(nut).is_none());
    let is_overridden = is_overridden(tree, nut);
    let color = match session.mirror.load_error(nut) {
        Some(_) => ui.visuals().error_fg_color,
        None if session.selection.has(nut) => Color32::WHITE,
        None if is_overridden => ui.visuals().warn_fg_color,
        None if tree.prefab(nut).is_some() => Icon::Prefab.color(),
        None => ui.visuals().widgets.inactive.text_color(),
    };
    let remark = match (is_overridden, is_removed) {
        (true, true) => "removed",
        (true, false) => "overridden",
        _ => kind(tree, nut),
    };
    let name = paint_words(ui, rect, tree.name(nut), remark, color);
    if is_overridden && is_removed {
        ui.painter_at(rect).hline(name.x_range(), name.center().y, (1.0, color));
    }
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
