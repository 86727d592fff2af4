//! A curve over a particle's life: values at even steps, as a graph to drag or as a gradient.

use super::{Edit, Field};
use crate::placement::{json_number, rounded};
use scurry::glam::Vec3;
use scurry_gui::egui::{
    Color32, DragValue, Id, Mesh, Rect, Sense, Shape, Ui, Vec2, WidgetInfo, accesskit::Role, pos2,
    vec2,
};
use serde_json::Value;

/// How a property's help says that it is a curve.
const MARK: &str = "from birth to death";

const GRAPH_HEIGHT: f32 = 56.0;
const MAX_KEYS: usize = 32;

pub enum Keys {
    Numbers(Vec<f64>),
    Colors(Vec<Vec3>),
}

/// A curve's keys, if the field is one. A file may give one value in place of a list.
pub fn keys_of(field: &Field, value: &Value) -> Option<Keys> {
    if !field.help.contains(MARK) {
        return None;
    }
    let alone = Value::Array(vec![value.clone()]);
    let mut lists =
        [value, &alone].into_iter().filter(|it| it.as_array().is_some_and(|it| !it.is_empty()));
    lists.find_map(|list| match field.default[0].is_array() {
        true => serde_json::from_value(list.clone()).ok().map(Keys::Colors),
        false => serde_json::from_value(list.clone()).ok().map(Keys::Numbers),
    })
}

pub fn edit(ui: &mut Ui, name: &str, keys: Keys) -> Option<Edit> {
    let edited = ui.vertical(|ui| match keys {
        Keys::Numbers(before) => {
            let mut keys = before.clone();
            graph(ui, name, &mut keys);
            key_row(ui, name, &mut keys, |ui, key, name| {
                _ = ui.add(DragValue::new(key).speed(0.01).max_decimals(3)).accessible_name(name)
            });
            (keys != before).then(|| keys.into_iter().map(json_number).collect())
        }
        Keys::Colors(before) => {
            let mut keys = before.clone();
            gradient(ui, &keys);
            key_row(ui, name, &mut keys, |ui, key, name| {
                let mut bytes = bytes_of(*key);
                if ui.color_edit_button_srgb(&mut bytes).accessible_name(name).changed() {
                    *key = Vec3::from(bytes.map(f32::from)) / 255.0;
                }
            });
            (keys != before).then(|| keys.into_iter().map(|it| rounded(it, 3)).collect())
        }
    });
    edited.inner.map(Edit::Set)
}

/// A widget for each key, and buttons that repeat the last key and remove it.
fn key_row<T: Copy>(
    ui: &mut Ui,
    name: &str,
    keys: &mut Vec<T>,
    widget: impl Fn(&mut Ui, &mut T, String),
) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().interact_size.x = 28.0;
        let is_added =
            ui.small_button("+").accessible_name(format!("Add a key to {name}")).clicked();
        let is_removed =
            ui.small_button("-").accessible_name(format!("Remove a key from {name}")).clicked();
        (1..)
            .zip(keys.iter_mut())
            .for_each(|(number, key)| widget(ui, key, format!("{name} {number}")));
        keys.extend(keys.last().copied().filter(|_| is_added && keys.len() < MAX_KEYS));
        keys.truncate((keys.len() - usize::from(is_removed)).max(1));
    });
}

/// Where a key lies along a rectangle. A single one is in the middle.
fn across(rect: Rect, at: usize, count: usize) -> f32 {
    rect.left() + rect.width() * if count > 1 { at as f32 / (count - 1) as f32 } else { 0.5 }
}

fn graph(ui: &mut Ui, name: &str, keys: &mut [f64]) {
    let (id, frame) = (
        ui.make_persistent_id(name),
        ui.allocate_space(vec2(ui.available_width(), GRAPH_HEIGHT)).1,
    );
    ui.painter().rect_filled(frame, 2.0, ui.visuals().extreme_bg_color);
    let (rect, [least, most]) = (frame.shrink(6.0), scale(ui, id, keys));
    let mut points = Vec::new();
    for at in 0..keys.len() {
        let share = ((keys[at] - least) / (most - least)).clamp(0.0, 1.0) as f32;
        let point = pos2(across(rect, at, keys.len()), rect.bottom() - rect.height() * share);
        let handle =
            ui.interact(Rect::from_center_size(point, Vec2::splat(14.0)), id.with(at), Sense::DRAG);
        handle.widget_info(|| {
            WidgetInfo::labeled(Role::Slider, true, format!("{name} key {}", at + 1))
        });
        if let Some(pointer) =
            handle.interact_pointer_pos().filter(|_| handle.drag_delta().y != 0.0)
        {
            let share = f64::from((rect.bottom() - pointer.y) / rect.height()).max(0.0);
            keys[at] = ((least + (most - least) * share) * 1e3).round() / 1e3;
        }
        ui.painter().circle_filled(point, 3.5, ui.style().interact(&handle).text_color());
        points.push(point);
    }
    let ends = [(rect.left(), points[0].y), (rect.right(), points[points.len() - 1].y)]
        .map(|(x, y)| pos2(x, y));
    ui.painter().add(Shape::line(
        [&ends[..1], &points, &ends[1..]].concat(),
        ui.visuals().selection.stroke,
    ));
}

/// The values at the bottom and the top of a graph. They hold still during a drag.
fn scale(ui: &Ui, id: Id, keys: &[f64]) -> [f64; 2] {
    let fitted =
        [keys.iter().copied().fold(0.0, f64::min), keys.iter().copied().fold(1.0, f64::max)];
    let is_dragging = ui.dragged_id().is_some();
    ui.data_mut(|data| {
        let known = data.get_temp_mut_or(id, fitted);
        *known = if is_dragging { *known } else { fitted };
        *known
    })
}

fn gradient(ui: &mut Ui, keys: &[Vec3]) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
    let (mut mesh, count) = (Mesh::default(), keys.len().max(2));
    for at in 0..count {
        let [r, g, b] = bytes_of(keys[at.min(keys.len() - 1)]);
        for y in [rect.top(), rect.bottom()] {
            mesh.colored_vertex(pos2(across(rect, at, count), y), Color32::from_rgb(r, g, b));
        }
    }
    (0..2 * count as u32 - 2).for_each(|at| mesh.add_triangle(at, at + 1, at + 2));
    ui.painter().add(mesh);
}

fn bytes_of(color: Vec3) -> [u8; 3] {
    (color * 255.0).round().to_array().map(|it| it as u8)
}
