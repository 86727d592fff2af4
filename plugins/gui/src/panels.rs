//! Draws the tree's panels, and handles their buttons.

use crate::layout::{Item, Layout, Widget};
use crate::widgets::{ButtonNut, PanelNut, Pressed};
use egui::{
    Color32, Event, Id, InputState, Key, Painter, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2,
};
use scurry::glam::Vec3;
use scurry::{NutId, NutRef, World};
use std::sync::Arc;

/// The radius of corners, in points.
const ROUNDING: f32 = 6.0;

#[derive(Clone, Default)]
pub(crate) struct Panels {
    /// The visible top-level panels, each with its layer, from the bottom up.
    roots: Vec<(i32, NutId)>,
    /// The rectangles that captured the pointer in the last frame.
    covered: Vec<Rect>,
    /// The menu that had the keyboard in the last frame.
    menu: Option<NutId>,
}

impl Panels {
    pub fn covers(&self, point: Pos2) -> bool {
        self.covered.iter().any(|rect| rect.contains(point))
    }

    pub fn has_menu(&self) -> bool {
        self.menu.is_some()
    }

    /// Takes the world's menu to have been up in the last frame, as it was in a saved game.
    pub fn adopt_menu(&mut self, world: &World) {
        self.menu = self.find_roots(world);
    }

    /// Lists the panels to draw, and returns the topmost menu among them.
    fn find_roots(&mut self, world: &World) -> Option<NutId> {
        let root = |nut: NutRef<'_>| {
            let panel: &PanelNut = world.fields(nut.id())?;
            (panel.visible && !nut.parent()?.is::<PanelNut>()).then_some((panel.layer, nut.id()))
        };
        self.roots.clear();
        self.roots.extend(world.all::<PanelNut>().filter_map(root));
        self.roots.sort_unstable();
        let is_menu = |nut: &NutId| world.fields(*nut).is_some_and(|it: &PanelNut| it.menu);
        self.roots.iter().map(|(_, nut)| *nut).rfind(is_menu).filter(|_| !world.is_host())
    }

    /// Each widget's id is `game` with its nut.
    pub fn show(&mut self, ui: &Ui, game: Id, world: &mut World) {
        let menu = self.find_roots(world);
        self.covered.clear();
        // A menu must ignore the key press that opened it.
        let was_up = std::mem::replace(&mut self.menu, menu) == menu;
        let has_keys = was_up && !ui.ctx().egui_wants_keyboard_input();
        for at in 0..self.roots.len() {
            let nut = self.roots[at].1;
            self.show_panel(nut, has_keys && menu == Some(nut), ui, game, world);
        }
    }

    fn show_panel(&mut self, nut: NutId, has_keys: bool, ui: &Ui, game: Id, world: &mut World) {
        let (Some(root), Some(panel)) = (world.nut(nut), world.fields::<PanelNut>(nut)) else {
            return;
        };
        let Layout { items, error, .. } = Layout::of(root, panel, ui, world);
        let window = ui.available_rect_before_wrap();
        let painter = ui.painter_at(window);
        // In a host's world, such as the editor's, panels are a preview and take no clicks.
        let sense = if world.is_host() { Sense::hover() } else { Sense::CLICK };
        let mut cover = |nut, rect| {
            self.covered.push(rect);
            ui.interact(rect.intersect(window), game.with(nut), sense)
        };
        let is_button = |it: &&Item<'_>| {
            matches!(it.widget, Widget::Button(ButtonNut { enabled: true, .. }, _))
        };
        let buttons: Vec<&Item<'_>> = items.iter().filter(is_button).collect();
        if panel.backdrop > 0.0 {
            painter.rect_filled(window, 0.0, color(Vec3::ZERO, panel.backdrop));
            cover(nut, window);
        } else if items.iter().any(|it| matches!(it.widget, Widget::Button(..))) {
            cover(nut, items[0].rect);
        }
        let responses: Vec<Response> = buttons.iter().map(|it| cover(it.nut, it.rect)).collect();

        let mut selected = panel.selected.min(buttons.len().saturating_sub(1));
        let mut pressed = Vec::new();
        let has_moved = |event: &Event| matches!(event, Event::PointerMoved(_));
        let is_pointing = ui.input(|input| input.events.iter().any(has_moved));
        for (at, response) in responses.iter().enumerate() {
            if response.clicked() || (is_pointing && response.hovered()) {
                selected = at;
            }
            pressed.extend(response.clicked().then_some(buttons[at].nut));
        }
        if has_keys && !buttons.is_empty() {
            ui.input(|input| handle_keys(input, &buttons, &mut selected, &mut pressed));
        }

        for item in &items {
            let place = buttons.iter().position(|it| it.nut == item.nut);
            let is_selected = panel.menu && place == Some(selected);
            draw(item, place.map(|at| &responses[at]), is_selected, &painter);
        }
        if let Some(panel) = world.fields_mut(nut).filter(|it: &&mut PanelNut| it.menu) {
            panel.selected = selected;
        }
        error.into_iter().for_each(|error| world.report(error));
        pressed.into_iter().for_each(|button| send_pressed(button, world));
    }
}

fn handle_keys(
    input: &InputState,
    buttons: &[&Item<'_>],
    at: &mut usize,
    pressed: &mut Vec<NutId>,
) {
    let count = buttons.len();
    for event in &input.events {
        let Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
        match key {
            Key::Enter | Key::Space => pressed.push(buttons[*at].nut),
            Key::Tab => *at = (*at + if modifiers.shift { count - 1 } else { 1 }) % count,
            Key::ArrowUp => *at = neighbour(buttons, *at, Vec2::UP),
            Key::ArrowDown => *at = neighbour(buttons, *at, Vec2::DOWN),
            Key::ArrowLeft => *at = neighbour(buttons, *at, Vec2::LEFT),
            Key::ArrowRight => *at = neighbour(buttons, *at, Vec2::RIGHT),
            _ => {}
        }
    }
}

/// The nearest button wholly in a direction, or else, wrapping around, the farthest opposite one.
fn neighbour(buttons: &[&Item<'_>], from: usize, direction: Vec2) -> usize {
    let here = buttons[from].rect;
    let rank = |(at, item): (usize, &&Item<'_>)| {
        let offset = item.rect.center() - here.center();
        let (ahead, sideways) = (offset.dot(direction), offset.dot(direction.rot90()).abs());
        let clear = (item.rect.size() + here.size()).dot(direction).abs() / 2.0 - 0.5;
        (ahead.abs() >= clear).then_some((ahead < 0.0, ahead + sideways / 4.0, at))
    };
    let ranks = buttons.iter().enumerate().filter_map(rank);
    ranks.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map_or(from, |(.., at)| at)
}

fn send_pressed(button: NutId, world: &mut World) {
    let Some(nut) = world.nut(button) else { return };
    let message = Pressed { button, name: nut.name().into() };
    let mut next = Some(button);
    while let Some(nut) = next {
        next = world.nut(nut).and_then(NutRef::parent).map(NutRef::id);
        world.edit(nut).send(message.clone());
    }
}

/// Draws a widget. Only an enabled button has a `response`.
fn draw(item: &Item<'_>, response: Option<&Response>, is_selected: bool, painter: &Painter) {
    let rect = item.rect;
    let fill = |rect, color: Color32| {
        if color.a() > 0 {
            painter.rect_filled(rect, ROUNDING, color);
        }
    };
    match &item.widget {
        Widget::Panel(panel) => fill(rect, color(panel.color, panel.opacity)),
        Widget::Label(label, text) => {
            // A shadow keeps the text legible over any scene.
            let shadow = color(Vec3::ZERO, 0.7 * label.opacity);
            painter.galley(rect.min + Vec2::splat(1.0), Arc::clone(text), shadow);
            painter.galley(rect.min, Arc::clone(text), color(label.color, label.opacity));
        }
        Widget::Image(image, texture) => {
            let whole = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
            painter.image(*texture, rect, whole, color(image.color, image.opacity));
        }
        Widget::Button(button, text) => {
            let (glow, opacity) = match response {
                Some(response) if response.is_pointer_button_down_on() => (0.3, 1.0),
                Some(response) if response.hovered() || is_selected => (0.15, 1.0),
                Some(_) => (0.0, 1.0),
                None => (0.0, 0.4),
            };
            fill(rect, color(button.color.lerp(Vec3::ONE, glow), opacity));
            if is_selected {
                painter.rect_stroke(rect, ROUNDING, (2.0, Color32::WHITE), StrokeKind::Inside);
            }
            let corner = rect.center() - text.size() / 2.0;
            painter.galley(corner, Arc::clone(text), color(Vec3::ONE, opacity));
        }
        Widget::Bar(bar) => {
            fill(rect, color(Vec3::ZERO, 0.55));
            let share = (bar.value / bar.max).clamp(0.0, 1.0);
            if share > 0.0 {
                fill(rect.with_max_x(rect.min.x + rect.width() * share), color(bar.color, 1.0));
            }
        }
    }
}

fn color(rgb: Vec3, opacity: f32) -> Color32 {
    let [r, g, b, a] = rgb.extend(opacity).to_array().map(|it| (it * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(r, g, b, a)
}
