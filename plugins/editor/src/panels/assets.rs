//! The project's files in their folders, to open, to move and to drag into the scene.

use super::icons::Icon;
use super::search_field;
use super::thumbnails::{self, Thumbnails};
use super::tree_row::{ShownRow, TreeRow, paint_icon, paint_words};
use crate::action::Action;
use crate::form::matches;
use crate::menus;
use crate::open_files::below;
use crate::session::{Dragged, Session};
use crate::viewport::WHOLE_IMAGE;
use rustc_hash::FxHashSet;
use scurry::World;
use scurry::files::FileKind;
use scurry_gui::GameUi;
use scurry_gui::egui::{
    Color32, Id, Response, ScrollArea, Sense, StrokeKind, Ui, Vec2, accesskit::Role,
};

const ROW_HEIGHT: f32 = 24.0;

#[derive(Default)]
pub struct Assets {
    search: String,
    /// The file or the folder whose users are listed in place of the project, and those users.
    users: Option<(String, Vec<String>)>,
    /// Every file and folder, each folder's own folders first.
    entries: Vec<Entry>,
    /// The session's count of listings that `entries` is of.
    listed: Option<u64>,
    folded: FxHashSet<String>,
    thumbnails: Thumbnails,
}

#[derive(Clone)]
struct Entry {
    path: String,
    is_folder: bool,
}

impl Assets {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, world: &World) {
        ui.horizontal(|ui| {
            ui.menu_button("New", |ui| menus::new_files(ui, session));
            if ui.button("Refresh").clicked() {
                session.list_files();
            }
            search_field(ui, &mut self.search, "Search files");
        });
        if self.listed.replace(session.listings) != Some(session.listings) {
            (self.entries, self.users) = (entries(&session.listing), None);
        }
        self.users.take_if(|(used, users)| {
            let header = |ui: &mut Ui| {
                let is_closed = ui.small_button("×").accessible_name("Show all files").clicked();
                ui.label(format!("Users of {}: {}", name_of(used), users.len()));
                is_closed
            };
            ui.horizontal(header).inner
        });
        let is_flat = self.users.is_some() || !self.search.trim().is_empty();
        let rows = self.rows(is_flat);
        let empty = ui.interact(
            ui.available_rect_before_wrap(),
            ui.make_persistent_id("empty"),
            Sense::hover(),
        );
        ui.spacing_mut().item_spacing.y = 0.0;
        self.thumbnails.begin_frame();
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            rows.len(),
            |ui, shown| {
                for entry in Vec::from_iter(rows[shown].iter().map(|&at| self.entries[at].clone()))
                {
                    self.row(ui, &entry, is_flat, session, world);
                }
            },
        );
        accept_drop(ui, &empty, ".", session);
    }

    /// The indices of the entries that have rows.
    fn rows(&self, is_flat: bool) -> Vec<usize> {
        let mut folded: Option<&str> = None;
        let mut is_shown = |at: usize| {
            let Entry { path, is_folder } = &self.entries[at];
            if is_flat {
                let is_listed = self.users.as_ref().is_none_or(|(_, users)| users.contains(path));
                return !is_folder && is_listed && matches(path, &self.search);
            }
            let is_within = folded.is_some_and(|folder| below(path, folder).is_some());
            folded = folded.filter(|_| is_within).or(self.folded.get(path).map(String::as_str));
            !is_within
        };
        (0..self.entries.len()).filter(|&at| is_shown(at)).collect()
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        entry: &Entry,
        is_flat: bool,
        session: &mut Session,
        world: &World,
    ) {
        let Entry { path, is_folder } = entry;
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
        let row = TreeRow {
            id: Id::unique(("file", path)),
            role: Role::Button,
            name: path.trim_start_matches("./"),
            height: ROW_HEIGHT,
            depth: if is_flat { 0 } else { path.matches('/').count() },
            is_selected: session.selection.primary().is_none()
                && session.selected_file.as_ref() == Some(path),
            is_unfolded: is_folder.then(|| !self.folded.contains(path)),
        };
        let ShownRow { mut response, rect, is_fold_clicked } = row.show(ui);
        let (picture, words) = rect.split_left_right_at_x(rect.left() + ROW_HEIGHT);
        match self.thumbnails.get(path, ui, world) {
            Some(thumbnail) => {
                let id = ui.texture(&thumbnail).id;
                ui.painter().image(id, picture.shrink(1.0), WHOLE_IMAGE, Color32::WHITE);
                response = response
                    .on_hover_ui(|ui| _ = ui.image((id, Vec2::splat(thumbnails::SIDE as f32))));
            }
            None => {
                _ = paint_icon(
                    ui,
                    picture.shrink(3.0),
                    if *is_folder { Icon::Folder } else { Icon::of_file(path) },
                )
            }
        }
        let remark = if is_flat { folder.trim_start_matches(['.', '/']) } else { "" };
        let color = ui.visuals().widgets.inactive.text_color();
        paint_words(ui, words.with_min_x(words.left() + 3.0), name, remark, color);

        response.dnd_set_drag_payload(Dragged::File(path.clone()));
        accept_drop(ui, &response, if *is_folder { path } else { folder }, session);
        if *is_folder && (is_fold_clicked || response.clicked()) && !self.folded.remove(path) {
            self.folded.insert(path.clone());
        } else if response.clicked()
            && matches!(FileKind::of(path), FileKind::Material | FileKind::Shape)
        {
            session.selection.set([]);
            session.selected_file = Some(path.clone());
        }
        let mut offers = if *is_folder { Vec::new() } else { offers(path) };
        session
            .requests
            .extend(offers.first().filter(|_| response.double_clicked()).map(|it| it.1.clone()));
        response.context_menu(|ui| {
            offers.push(("Rename or move…", Action::MoveFile(path.clone(), None)));
            offers.extend((!is_folder).then(|| ("Delete…", Action::DeleteFile(path.clone()))));
            let clicked = offers.into_iter().filter(|(words, _)| ui.button(*words).clicked());
            session.requests.extend(clicked.map(|(_, action)| action));
            if ui.button("Who uses this").clicked() {
                self.users = Some((path.clone(), session.files.users(path, &session.listing)));
            }
        });
    }
}

/// What can be done with a file of its kind. A double click does the first.
fn offers(path: &str) -> Vec<(&'static str, Action)> {
    let text = ("Edit as text", Action::OpenText(path.into(), None));
    let place = ("Place", Action::Place(path.into()));
    match FileKind::of(path) {
        FileKind::Scene => vec![("Open", Action::OpenScene(path.into())), place, text],
        FileKind::Model => vec![place],
        FileKind::Texture => vec![("Inspect", Action::InspectTexture(path.into()))],
        _ => vec![text],
    }
}

/// Moves a file that is dropped on a widget into a folder, unless it is there.
fn accept_drop(ui: &Ui, widget: &Response, folder: &str, session: &mut Session) {
    let held = widget.dnd_hover_payload();
    let Some(Dragged::File(path)) = held.as_deref() else { return };
    let to = format!("{folder}/{}", name_of(path));
    let is_dropped = widget.dnd_release_payload::<Dragged>().is_some();
    if below(&to, path).is_none() {
        ui.painter().rect_stroke(
            widget.rect,
            2.0,
            ui.visuals().selection.stroke,
            StrokeKind::Inside,
        );
        session.requests.extend(is_dropped.then(|| Action::MoveFile(path.clone(), Some(to))));
    }
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The files and the folders that lead to them, in the order of a tree.
fn entries(files: &[String]) -> Vec<Entry> {
    let above =
        files.iter().flat_map(|path| path.match_indices('/').skip(1).map(|(at, _)| &path[..at]));
    let folders = FxHashSet::from_iter(above).into_iter().map(|path| (path, true));
    let all = folders.chain(files.iter().map(|path| (path.as_str(), false)));
    let mut entries =
        Vec::from_iter(all.map(|(path, is_folder)| Entry { path: path.into(), is_folder }));
    entries.sort_by_cached_key(|Entry { path, is_folder }| {
        let last = path.matches('/').count();
        let step = |(at, name): (usize, &str)| {
            (at == last && !is_folder, name.to_lowercase(), name.to_owned())
        };
        Vec::from_iter(path.split('/').enumerate().map(step))
    });
    entries
}
