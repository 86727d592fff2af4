//! Choosing a resource or a nut: from a list that can be searched, or by dropping one.

use super::Edit;
use crate::desk::is_script;
use crate::session::{Dragged, Session};
use scurry::{Mesh, Resource};
use scurry_assets::FileKind;
use scurry_gui::egui::{
    Button, Popup, PopupCloseBehavior, Response, ScrollArea, StrokeKind, TextEdit, Ui, vec2,
};
use serde_json::{Value, json};

/// A longer list has to be searched.
const MOST_OFFERS: usize = 200;

/// What a picker lists: the words, and what they stand for. With nothing, the property is unset.
type Offer<T> = (String, Option<T>);

/// Whether a text has every word of a search, in any case.
pub fn matches(text: &str, search: &str) -> bool {
    let has = |word: &str| {
        let mut starts = text.as_bytes().windows(word.len());
        starts.any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
            || (!word.is_ascii() && text.to_lowercase().contains(&word.to_lowercase()))
    };
    search.split_whitespace().all(has)
}

/// Whether a file can be a resource of this name. Of a game's own sort, any unknown file may be.
fn suits(resource: &str, path: &str) -> bool {
    match (resource, FileKind::of(path)) {
        ("Script", _) => is_script(path),
        ("Shader", _) => path.ends_with(".wgsl"),
        ("Mesh", kind) => kind == FileKind::Model,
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
        Value::String(path) => path.rsplit(['/', '\\']).next().unwrap_or(path),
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
        let files = session.files.iter().map(String::as_str).filter(|path| suits(resource, path));
        let paths =
            builtins.chain(files).map(|it| (it.trim_start_matches("./").into(), Some(it.into())));
        let offers = [("None".into(), None)].into_iter().chain(own).chain(paths);
        offers.filter(|(words, _)| matches(words, search)).take(MOST_OFFERS).collect()
    });
    let button = value.as_str().into_iter().fold(button, Response::on_hover_text);
    let picked = picked.or_else(|| {
        dropped(ui, &button, |it| match it {
            Dragged::File(path) if suits(resource, path) => Some(Some(path.as_str().into())),
            _ => None,
        })
    });
    picked.map(|value| value.map_or(Edit::Reset, Edit::Set))
}

/// The value is a path.
pub fn nut(ui: &mut Ui, name: &str, value: &Value, session: &Session) -> Option<Edit> {
    let shown = value.as_str().filter(|path| !path.is_empty()).unwrap_or("None");
    let (button, picked) = pick(ui, name, shown, |search| {
        let all = session.tree().subtree(session.desk.document.root());
        let found = all.filter(|&nut| matches(session.tree().name(nut), search)).take(MOST_OFFERS);
        let describe = |nut| {
            let names = session.tree().lineage(nut).take(2).map(|it| session.tree().name(it));
            (Vec::from_iter(names).join(" in "), Some(nut))
        };
        [("None".into(), None)]
            .into_iter()
            .filter(|_| search.is_empty())
            .chain(found.map(describe))
            .collect()
    });
    let first =
        |it: &Dragged| if let Dragged::Nuts(nuts) = it { Some(nuts.last().copied()) } else { None };
    let target = picked.or_else(|| dropped(ui, &button, first))?;
    Some(target.map_or(Edit::Reset, Edit::Target))
}

/// A button that opens a list. Enter picks the first that a search has found.
fn pick<T>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    offers: impl FnOnce(&str) -> Vec<Offer<T>>,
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
        let mut offers = offers(&search);
        let mut picked = (is_entered && !search.is_empty() && !offers.is_empty()).then_some(0);
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            let clicked =
                offers.iter().enumerate().filter(|(_, (words, _))| ui.button(words).clicked());
            picked = clicked.last().map(|(at, _)| at).or(picked);
        });
        ui.data_mut(|it| it.insert_temp(id, search));
        picked.inspect(|_| ui.close()).map(|at| offers.swap_remove(at).1)
    });
    (button, list.and_then(|it| it.inner))
}

/// What `take` makes of a thing that is let go on a widget. Until then, the widget lights up.
fn dropped<T>(ui: &Ui, widget: &Response, take: impl Fn(&Dragged) -> Option<T>) -> Option<T> {
    let taken = widget.dnd_hover_payload().and_then(|it| take(&it))?;
    ui.painter().rect_stroke(widget.rect, 2.0, ui.visuals().selection.stroke, StrokeKind::Outside);
    widget.dnd_release_payload::<Dragged>().map(|_| taken)
}
