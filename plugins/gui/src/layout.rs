//! Computes the rectangle of every widget in a panel.
//!
//! egui's layouts learn a size by drawing, so an anchored layout is a frame late whenever its text
//! changes. Widget nuts are data, so they can be measured before drawing.

use crate::ui::GameUi;
use crate::widgets::{
    Align, BarNut, ButtonNut, Direction, ImageNut, LabelNut, MAX_TEXT_SIZE, PanelNut,
};
use egui::load::SizedTexture;
use egui::{Color32, FontId, Galley, Pos2, Rect, TextureId, Ui, Vec2};
use scurry::{Error, NutId, NutRef, World};
use std::sync::Arc;

/// How deep panels can be nested.
const MAX_DEPTH: usize = 32;

/// The upper limit of any length, in points.
const MAX_LENGTH: f32 = 1e4;

/// The minimum padding around a button's text.
const BUTTON_PADDING: Vec2 = Vec2::new(16.0, 6.0);

/// One widget, ready to be drawn.
pub(crate) struct Item<'w> {
    pub nut: NutId,
    pub widget: Widget<'w>,
    pub rect: Rect,
}

pub(crate) enum Widget<'w> {
    Panel(&'w PanelNut),
    Label(&'w LabelNut, Arc<Galley>),
    Image(&'w ImageNut, TextureId),
    Button(&'w ButtonNut, Arc<Galley>),
    Bar(&'w BarNut),
}

/// A panel's widgets, each parent before its children.
pub(crate) struct Layout<'w> {
    pub items: Vec<Item<'w>>,
    pub error: Option<Error>,
    ui: &'w Ui,
    world: &'w World,
}

/// Clamps a length. Code can put any number in a field, and egui panics on some.
fn length(points: f32) -> f32 {
    if points.is_nan() { 0.0 } else { points.clamp(0.0, MAX_LENGTH) }
}

fn lengths(size: scurry::glam::Vec2) -> Vec2 {
    size.to_array().map(length).into()
}

impl<'w> Layout<'w> {
    pub fn of(root: NutRef<'w>, panel: &PanelNut, ui: &'w Ui, world: &'w World) -> Self {
        let mut layout = Self { items: Vec::new(), error: None, ui, world };
        let size = layout.add(root, 0).unwrap_or_default();
        let (align, window) = (panel.anchor.align(), ui.available_rect_before_wrap());
        let inward = |axis| {
            let offset = length(panel.offset[axis].abs()).copysign(panel.offset[axis]);
            if align[axis] == egui::Align::Max { -offset } else { offset }
        };
        let corner = align.align_size_within_rect(size, window).min;
        layout.shift(0..layout.items.len(), corner.to_vec2() + Vec2::new(inward(0), inward(1)));
        layout
    }

    /// Adds a visible widget nut with its top left corner at the origin, and returns its size.
    fn add(&mut self, nut: NutRef<'w>, depth: usize) -> Option<Vec2> {
        let (world, id) = (self.world, nut.id());
        let (widget, size) = if let Some(panel) = world.fields::<PanelNut>(id) {
            return panel.visible.then(|| self.add_panel(nut, panel, depth));
        } else if let Some(label) = world.fields(id).filter(|it: &&LabelNut| it.visible) {
            let text = self.text(&label.text, label.text_size, length(label.width));
            (Widget::Label(label, Arc::clone(&text)), text.size())
        } else if let Some(button) = world.fields(id).filter(|it: &&ButtonNut| it.visible) {
            let words = if button.text.is_empty() { nut.name() } else { &button.text };
            let text = self.text(words, button.text_size, 0.0);
            let size = lengths(button.size).max(text.size() + 2.0 * BUTTON_PADDING);
            (Widget::Button(button, text), size)
        } else if let Some(image) = world.fields(id).filter(|it: &&ImageNut| it.visible) {
            let SizedTexture { id, size: own } = self.ui.texture(image.image.as_ref()?);
            let size = match lengths(image.size) {
                Vec2 { x: 0.0, y: 0.0 } => own,
                Vec2 { x: 0.0, y } => own * (y / own.y),
                Vec2 { x, y: 0.0 } => own * (x / own.x),
                size => size,
            };
            (Widget::Image(image, id), size)
        } else {
            let bar = world.fields(id).filter(|it: &&BarNut| it.visible)?;
            (Widget::Bar(bar), lengths(bar.size))
        };
        self.items.push(Item { nut: id, widget, rect: Rect::from_min_size(Pos2::ZERO, size) });
        Some(size)
    }

    fn add_panel(&mut self, nut: NutRef<'w>, panel: &'w PanelNut, depth: usize) -> Vec2 {
        if depth == MAX_DEPTH {
            let cause = format!("{nut}: panels lie more than {MAX_DEPTH} deep");
            self.error = Some(Error::custom(cause));
            return Vec2::ZERO;
        }
        let place = self.items.len();
        self.items.push(Item { nut: nut.id(), widget: Widget::Panel(panel), rect: Rect::ZERO });
        let (along, across) = if panel.direction == Direction::Row { (0, 1) } else { (1, 0) };
        let share = match panel.align {
            Align::Start => 0.0,
            Align::Center => 0.5,
            Align::End => 1.0,
        };
        // Align the children on one axis, and shift them all once the widest is known.
        let (mut size, mut gap) = (Vec2::ZERO, 0.0);
        for child in nut.children() {
            let first = self.items.len();
            let Some(own) = self.add(child, depth + 1) else { continue };
            let mut offset = Vec2::ZERO;
            (offset[along], offset[across]) = (size[along] + gap, -share * own[across]);
            self.shift(first..self.items.len(), offset);
            (size[along], size[across]) =
                (offset[along] + own[along], size[across].max(own[across]));
            gap = length(panel.spacing);
        }
        let padding = Vec2::splat(length(panel.padding));
        let mut offset = padding;
        offset[across] += share * size[across];
        self.shift(place + 1..self.items.len(), offset);
        self.items[place].rect = Rect::from_min_size(Pos2::ZERO, size + 2.0 * padding);
        size + 2.0 * padding
    }

    fn shift(&mut self, items: std::ops::Range<usize>, offset: Vec2) {
        self.items[items].iter_mut().for_each(|it| it.rect = it.rect.translate(offset));
    }

    fn text(&self, text: &str, size: f32, width: f32) -> Arc<Galley> {
        let font = FontId::proportional(length(size).clamp(1.0, MAX_TEXT_SIZE));
        let width = if width > 0.0 { width } else { f32::INFINITY };
        self.ui.painter().layout(text.into(), font, Color32::PLACEHOLDER, width)
    }
}
