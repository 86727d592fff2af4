//! The hierarchy in play: the game's own nuts, spawned ones included.

use super::icons::Icon;
use super::search_field;
use super::tree_row::{ROW_HEIGHT, TreeRow, paint_icon, paint_words};
use crate::form::matches;
use crate::session::Session;
use rustc_hash::FxHashSet;
use scurry::{NutId, NutRef, World};
use scurry_gui::egui::{Color32, Id, ScrollArea, Ui, accesskit::Role};

#[derive(Default)]
pub struct LiveTree {
    search: String,
    /// The nuts at the top are always unfolded.
    unfolded: FxHashSet<NutId>,
    /// The selected nut whose ancestors were last unfolded.
    revealed: Option<NutId>,
}

impl LiveTree {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, world: &World) {
        search_field(ui, &mut self.search, "Search nuts");
        let selected = &mut session.selected_in_play;
        let is_new = std::mem::replace(&mut self.revealed, *selected) != *selected;
        if let Some(nut) = selected.filter(|_| is_new).and_then(|id| world.nut(id)) {
            self.unfolded
                .extend(std::iter::successors(nut.parent(), |it| it.parent()).map(NutRef::id));
        }
        let rows = self.rows(world);
        let mut area = ScrollArea::vertical().id_salt("live").auto_shrink(false);
        if let Some(at) =
            is_new.then(|| rows.iter().position(|(nut, _)| Some(nut.id()) == *selected)).flatten()
        {
            area = area.vertical_scroll_offset(
                (at as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0),
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, shown| {
            rows[shown].iter().for_each(|&(nut, depth)| self.row(ui, nut, depth, selected));
        });
    }

    /// Each row's nut and depth. The game may change any of them, so each frame lists them.
    fn rows<'w>(&self, world: &'w World) -> Vec<(NutRef<'w>, usize)> {
        let is_searching = !self.search.trim().is_empty();
        let (mut rows, mut stack) = (Vec::new(), vec![world.root().children()]);
        while let Some(siblings) = stack.last_mut() {
            let Some(nut) = siblings.next() else {
                stack.pop();
                continue;
            };
            let depth = stack.len() - 1;
            if !is_searching {
                rows.push((nut, depth));
            } else if matches(nut.name(), &self.search)
                || matches(nut.type_info().name(), &self.search)
            {
                rows.push((nut, 0));
            }
            if is_searching || depth == 0 || self.unfolded.contains(&nut.id()) {
                stack.push(nut.children());
            }
        }
        rows
    }

    fn row(&mut self, ui: &mut Ui, nut: NutRef<'_>, depth: usize, selected: &mut Option<NutId>) {
        let (id, is_selected) = (nut.id(), *selected == Some(nut.id()));
        let row = TreeRow {
            id: Id::unique(("live row", id)),
            role: Role::TreeItem,
            name: nut.name(),
            height: ROW_HEIGHT,
            depth,
            is_selected,
            is_unfolded: nut.children().next().map(|_| self.unfolded.contains(&id)),
        };
        let shown = row.show(ui);
        let color =
            if is_selected { Color32::WHITE } else { ui.visuals().widgets.inactive.text_color() };
        let words = paint_icon(ui, shown.rect, Icon::of_nut(nut));
        paint_words(ui, words, nut.name(), nut.type_info().name(), color);
        if shown.is_fold_clicked && !self.unfolded.remove(&id) {
            self.unfolded.insert(id);
        }
        if shown.response.clicked() {
            (*selected, self.revealed) = (Some(id), Some(id));
        }
    }
}
