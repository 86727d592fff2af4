//! Pickers for a resource or a nut: a searchable list that is also a drop target.

use super::Edit;
use crate::open_files::is_script;
use crate::session::{Dragged, Session};
use scurry::files::FileKind;
use scurry::{Mesh, Resource};
use scurry_gui::egui::{
    Button, Popup, PopupCloseBehavior, Response, ScrollArea, StrokeKind, TextEdit, Ui, vec2,
};
use serde_json::{Value, json};

/// A picker lists at most this many items. Others must be found by searching.
const MAX_ITEMS: usize = 200;

/// A label and its value. `None` unsets the property.
type PickerItem<T> = (String, Option<T>);

/// Whether a text has every word of a search, in any case.
pub fn matches(text: &str, search: &str) -> bool {
    let has = |word: &str| {
        let mut starts = text.as_bytes().windows(word.len());
        starts.any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
            || (!word.is_ascii() && text.to_lowercase().contains(&word.to_lowercase()))
    };
    search.split_whitespace().all(has)
}

/// Whether a file suits a resource type. A game's own type accepts any file of unknown kind.
fn accepts(resource: &str, path: &str) -> bool {
    match (resource, FileKind::of(path)) {
        ("Script", _) => is_script(path),
        ("Shader", _) => path.ends_with(".wgsl"),
        ("StateMachine", kind) => kind == FileKind::StateMachine,
        ("Mesh" | "Model", kind) => kind == FileKind::Model,
        ("Material", kind) => kind == FileKind::Material,
        ("Shape", kind) => kind == FileKind::Shape,
        ("Texture", kind) => kind == FileKind::Texture,
        ("Scene", kind) => matches!(kind, FileKind::Scene | FileKind::Model),
        (_, kind) => kind == FileKind::Other,
    }
}

pub fn resource(
    ui: &mut Ui,
    name: &str,
    resource: &str,
    value: &Value,
    session: &Session,
) -> Option<Edit> {
    let shown = match value {
        Value::String(path) => {
            // A fragment, such as `#mesh/2`, belongs to the name.
            let file = path.split('#').next().unwrap_or(path);
            &path[file.rfind(['/', '\\']).map_or(0, |at| at + 1)..]
        }
        Value::Null => "None",
        _ => "Its own",
    };
    let (button, picked) = pick(ui, name, shown, |search| {
        let own = match resource {
            "Material" => Some(json!({})),
            "Shape" => Some(json!({"type": "box"})),
            _ => None,
        };
        let own = own.map(|it| (format!("A new {} of its own", resource.to_lowercase()), Some(it)));
        let builtins =
            Mesh::BUILTINS.iter().filter(|_| resource == Mesh::NAME).map(|(path, _)| *path);
        let files =
            session.listing.iter().map(String::as_str).filter(|path| accepts(resource, path));
        let paths =
            builtins.chain(files).map(|it| (it.trim_start_matches("./").into(), Some(it.into())));
        let items = [("None".into(), None)].into_iter().chain(own).chain(paths);
        items.filter(|(words, _)| matches(words, search)).take(MAX_ITEMS).collect()
    });
    let button = value.as_str().into_iter().fold(button, Response::on_hover_text);
    let picked = picked.or_else(|| {
        dropped(ui, &button, |it| match it {
            Dragged::File(path) if accepts(resource, path) => Some(Some(path.as_str().into())),
            _ => None,
        })
    });
    picked.map(|value| value.map_or(Edit::Reset, Edit::Set))
}

/// A picker for a nut reference, whose `value` is a path.
pub fn nut(ui: &mut Ui, name: &str, value: &Value, session: &Session) -> Option<Edit> {
    let shown = value.as_str().filter(|path| !path.is_empty()).unwrap_or("None");
    let (button, picked) = pick(ui, name, shown, |search| {
        let all = session.tree().subtree(session.files.document.root());
        let found = all.filter(|&nut| matches(session.tree().name(nut), search)).take(MAX_ITEMS);
        let describe = |nut| {
            let names = session.tree().ancestors(nut).take(2).map(|it| session.tree().name(it));
            (Vec::from_iter(names).join(" in "), Some(nut))
        };
        let none = search.is_empty().then(|| ("None".into(), None));
        none.into_iter().chain(found.map(describe)).collect()
    });
    let first =
        |it: &Dragged| if let Dragged::Nuts(nuts) = it { Some(nuts.last().copied()) } else { None };
    let target = picked.or_else(|| dropped(ui, &button, first))?;
    Some(target.map_or(Edit::Reset, Edit::Target))
}

/// A button that opens a searchable list. Enter picks the first match.
fn pick<T>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    items: impl FnOnce(&str) -> Vec<PickerItem<T>>,
) -> (Response, Option<Option<T>>) {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let button =
        ui.add_sized(size, Button::new(shown).right_text("…").truncate()).accessible_name(name);
    let id = button.id.with("search");
    let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let list = popup.width(size.x.max(240.0)).show(|ui| {
        let mut search: String =
            ui.data(|it| it.get_temp(id)).filter(|_| !button.clicked()).unwrap_or_default();
        let is_entered = ui.input(|it| it.key_pressed(scurry_gui::egui::Key::Enter));
        ui.add(TextEdit::singleline(&mut search).hint_text("Search")).request_focus();
        let mut items = items(&search);
        let mut picked = (is_entered && !search.is_empty() && !items.is_empty()).then_some(0);
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            let clicked =
                items.iter().enumerate().filter(|(_, (words, _))| ui.button(words).clicked());
            picked = clicked.last().map(|(at, _)| at).or(picked);
        });
        ui.data_mut(|it| it.insert_temp(id, search));
        picked.inspect(|_| ui.close()).map(|at| items.swap_remove(at).1)
    });
    (button, list.and_then(|it| it.inner))
}

/// Makes a widget a drop target for payloads that `take` accepts, and highlights it on hover.
fn dropped<T>(ui: &Ui, widget: &Response, take: impl Fn(&Dragged) -> Option<T>) -> Option<T> {
    let taken = widget.dnd_hover_payload().and_then(|it| take(&it))?;
    ui.painter().rect_stroke(widget.rect, 2.0, ui.visuals().selection.stroke, StrokeKind::Outside);
    widget.dnd_release_payload::<Dragged>().map(|_| taken)
}
