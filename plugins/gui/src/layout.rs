//! Computes the rectangle of every widget in a panel.
//!
//! egui's layouts learn a size by drawing, so an anchored layout is a frame late whenever its text
//! changes. Widget nuts are data, so they can be measured before drawing.

use crate::bindings::bindings_of;
use crate::text;
use crate::translations::translate;
use crate::ui::GameUi;
use crate::widgets::{
    Align, BarNut, BindingNut, ButtonNut, CheckboxNut, ChoiceNut, Direction, GridNut, ImageNut,
    LabelNut, MAX_TEXT_SIZE, PanelNut, Row, ScrollNut, SliderNut, TextFieldNut,
};
use egui::load::SizedTexture;
use egui::{Galley, Pos2, Rect, TextureId, Ui, Vec2};
use scurry::{Binding, Control as Input, Error, NutId, NutRef, World};
use std::ops::Range;
use std::sync::Arc;

/// How deep panels can be nested.
const MAX_DEPTH: usize = 32;

/// The upper limit of any length, in points.
const MAX_LENGTH: f32 = 1e4;

/// The minimum padding around a button's text, and around the parts of a control.
pub(crate) const PADDING: Vec2 = Vec2::new(16.0, 6.0);

/// The room beside a scrolling panel's children that its bar takes.
pub(crate) const SCROLL_BAR: f32 = 14.0;

/// One widget, ready to be drawn.
pub(crate) struct Item<'w> {
    pub nut: NutId,
    pub widget: Widget<'w>,
    pub rect: Rect,
    /// The part of the window that the scrolling panels around it show.
    pub clip: Rect,
    /// The index of the innermost of those.
    pub scroller: Option<usize>,
}

pub(crate) enum Widget<'w> {
    /// With the scrolling of a panel whose children do not all fit.
    Panel(&'w PanelNut, Option<Scrolling>),
    Label(&'w LabelNut, Arc<Galley>),
    Image(&'w ImageNut, TextureId),
    Button(&'w ButtonNut, Arc<Galley>),
    Bar(&'w BarNut),
    Control(Control<'w>),
}

#[derive(Clone, Copy)]
pub(crate) struct Scrolling {
    /// 0 for X, and 1 for Y.
    pub axis: usize,
    pub offset: f32,
    /// The most that `offset` can be.
    pub slack: f32,
    /// The index after that of the panel's last descendant.
    pub end: usize,
}

pub(crate) struct Control<'w> {
    pub kind: ControlKind<'w>,
    pub row: Row<'w>,
    pub label: Option<Arc<Galley>>,
    /// Its value, in words.
    pub caption: Arc<Galley>,
    /// From its left edge to the part that holds its value.
    label_width: f32,
}

#[derive(Clone, Copy)]
pub(crate) enum ControlKind<'w> {
    Slider(&'w SliderNut),
    Checkbox(&'w CheckboxNut),
    TextField(&'w TextFieldNut),
    Choice,
    Binding(&'w BindingNut),
}

/// A panel's widgets, each parent before its children.
pub(crate) struct Layout<'w> {
    pub items: Vec<Item<'w>>,
    pub errors: Vec<(NutId, Error)>,
}

/// A layout under way. Unlike the result, it borrows the `Ui`, in which it measures text.
struct Builder<'u, 'w> {
    items: Vec<Item<'w>>,
    errors: Vec<(NutId, Error)>,
    ui: &'u Ui,
    world: &'w World,
}

/// Clamps a length. Code can put any number in a field, and egui panics on some.
fn length(points: f32) -> f32 {
    if points.is_nan() { 0.0 } else { points.clamp(0.0, MAX_LENGTH) }
}

fn lengths(size: scurry::glam::Vec2) -> Vec2 {
    size.to_array().map(length).into()
}

pub(crate) fn font_size(points: f32) -> f32 {
    length(points).clamp(1.0, MAX_TEXT_SIZE)
}

impl Control<'_> {
    /// The part of the control's rectangle that holds its value.
    pub fn value_rect(&self, whole: Rect) -> Rect {
        whole.shrink2(PADDING).with_min_x(whole.min.x + self.label_width)
    }

    /// The line along which a slider's knob moves. Its number is to the right of that.
    pub fn track(&self, whole: Rect) -> Rect {
        let (value, size) = (self.value_rect(whole), font_size(self.row.text_size));
        let right = (value.max.x - 3.6 * size).max(value.min.x + size);
        Rect::from_x_y_ranges(
            value.min.x + size / 2.0..=right,
            value.center().y - 3.0..=value.center().y + 3.0,
        )
    }
}

impl<'w> Layout<'w> {
    /// The middle of the panel's bottom edge is at `foot`, or else the panel is at its anchor.
    pub fn of(
        root: NutRef<'w>,
        panel: &PanelNut,
        foot: Option<(Pos2, Rect)>,
        ui: &Ui,
        world: &'w World,
    ) -> Self {
        let mut layout = Builder { items: Vec::new(), errors: Vec::new(), ui, world };
        let size = layout.add(root, 0).unwrap_or_default();
        let (align, window) = (panel.anchor.align(), ui.available_rect_before_wrap());
        let inward = |axis| {
            let offset = length(panel.offset[axis].abs()).copysign(panel.offset[axis]);
            if align[axis] == egui::Align::Max && foot.is_none() { -offset } else { offset }
        };
        let anchored = align.align_size_within_rect(size, window).min;
        let corner = foot.map_or(anchored, |(foot, _)| (foot - size * Vec2::new(0.5, 1.0)).round());
        layout.shift(0..layout.items.len(), corner.to_vec2() + Vec2::new(inward(0), inward(1)));
        layout.clip(foot.map_or(window, |(_, viewport)| viewport.intersect(window)));
        Self { items: layout.items, errors: layout.errors }
    }
}

impl<'w> Builder<'_, 'w> {
    /// Adds a visible widget nut with its top left corner at the origin, and returns its size.
    fn add(&mut self, nut: NutRef<'w>, depth: usize) -> Option<Vec2> {
        let (world, id) = (self.world, nut.id());
        let (widget, size) = if let Some(panel) = world.fields::<PanelNut>(id) {
            return panel.visible.then(|| self.add_panel(nut, panel, depth));
        } else if let Some(label) = world.fields(id).filter(|it: &&LabelNut| it.visible) {
            let text =
                self.text(&translate(world, &label.text), label.text_size, length(label.width));
            (Widget::Label(label, Arc::clone(&text)), text.size())
        } else if let Some(button) = world.fields(id).filter(|it: &&ButtonNut| it.visible) {
            let text = self.title(nut, &button.text, button.text_size);
            let size = lengths(button.size).max(text.size() + 2.0 * PADDING);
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
        } else if let Some(bar) = world.fields(id).filter(|it: &&BarNut| it.visible) {
            (Widget::Bar(bar), lengths(bar.size))
        } else {
            self.control(nut)?
        };
        self.push(id, widget, size);
        Some(size)
    }

    fn push(&mut self, nut: NutId, widget: Widget<'w>, size: Vec2) {
        let rect = Rect::from_min_size(Pos2::ZERO, size);
        self.items.push(Item { nut, widget, rect, clip: Rect::EVERYTHING, scroller: None });
    }

    fn control(&mut self, nut: NutRef<'w>) -> Option<(Widget<'w>, Vec2)> {
        let (world, id) = (self.world, nut.id());
        let (kind, row, words) = if let Some(it) = world.fields::<SliderNut>(id) {
            (ControlKind::Slider(it), it.row()?, it.caption())
        } else if let Some(it) = world.fields::<CheckboxNut>(id) {
            (ControlKind::Checkbox(it), it.row()?, String::new())
        } else if let Some(it) = world.fields::<TextFieldNut>(id) {
            let words = if it.text.is_empty() {
                translate(world, &it.placeholder).into()
            } else {
                it.text.clone()
            };
            (ControlKind::TextField(it), it.row()?, words)
        } else if let Some(it) = world.fields::<ChoiceNut>(id) {
            let words = it.options.get(it.selected).map(|words| translate(world, words).into());
            (ControlKind::Choice, it.row()?, words.unwrap_or_default())
        } else {
            let it = world.fields::<BindingNut>(id)?;
            (ControlKind::Binding(it), it.row()?, self.binding_words(id, it))
        };
        let (share, least) = (length(row.label_share).min(0.9), lengths(row.size));
        let label = (share > 0.0).then(|| self.title(nut, row.label, row.text_size));
        let label_size = label.as_ref().map_or(Vec2::ZERO, |it| it.size() + Vec2::X * PADDING.x);
        // A long label widens the control, and leaves its value the same room.
        let label_width = (least.x * share).max(PADDING.x + label_size.x);
        let caption = self.text(&words, row.text_size, 0.0);
        let height = label_size.y.max(1.2 * font_size(row.text_size)) + 2.0 * PADDING.y;
        let value_width = (least.x - (least.x * share).max(PADDING.x)).max(3.0 * PADDING.x);
        let size = Vec2::new(label_width + value_width, least.y.max(height));
        Some((Widget::Control(Control { kind, row, label, caption, label_width }), size))
    }

    fn binding_words(&mut self, nut: NutId, button: &BindingNut) -> String {
        let bindings = bindings_of(self.world, &button.action);
        // A host has the game's actions from its options, and not those that its scripts add.
        if bindings.is_none() && !self.world.is_host() {
            self.errors.push((
                nut,
                Error::custom(format_args!("there is no action \"{}\"", button.action)),
            ));
        }
        let words = match bindings.and_then(|all| all.get(button.index)) {
            _ if button.waiting => "Press a key".into(),
            Some(&Binding { control: control @ (Input::Key(_) | Input::PadButton(_)), .. }) => {
                control.to_string()
            }
            Some(Binding { control, scale, .. }) => {
                format!("{control} {}", if *scale < 0.0 { '-' } else { '+' })
            }
            None => "None".into(),
        };
        translate(self.world, &words).into()
    }

    fn add_panel(&mut self, nut: NutRef<'w>, panel: &'w PanelNut, depth: usize) -> Vec2 {
        if depth == MAX_DEPTH {
            let cause = format!("{nut}: panels lie more than {MAX_DEPTH} deep");
            self.errors.push((NutId::ROOT, Error::custom(cause)));
            return Vec2::ZERO;
        }
        let place = self.items.len();
        self.push(nut.id(), Widget::Panel(panel, None), Vec2::ZERO);
        let child = |child| {
            let first = self.items.len();
            self.add(child, depth + 1).map(|size| (first..self.items.len(), size))
        };
        let children = Vec::from_iter(nut.children().filter_map(child));
        let (axis, columns) = match (self.world.fields::<GridNut>(nut.id()), panel.direction) {
            (Some(grid), _) => (1, grid.columns as usize),
            (None, Direction::Row) => (0, children.len()),
            (None, Direction::Column) => (1, 1),
        };
        let padding = Vec2::splat(length(panel.padding));
        let mut size =
            self.arrange(&children, columns.clamp(1, children.len().max(1)), panel) + 2.0 * padding;
        let mut offset = padding;
        if let Some(scroll) =
            self.world.fields::<ScrollNut>(nut.id()).filter(|it| length(it.max_length) < size[axis])
        {
            let slack = size[axis] - length(scroll.max_length);
            let scrolling = Scrolling {
                axis,
                offset: scroll.scroll.max(0.0).min(slack),
                slack,
                end: self.items.len(),
            };
            (size[axis], size[1 - axis]) = (size[axis] - slack, size[1 - axis] + SCROLL_BAR);
            offset[axis] -= scrolling.offset;
            self.items[place].widget = Widget::Panel(panel, Some(scrolling));
        }
        self.shift(place + 1..self.items.len(), offset);
        self.items[place].rect = Rect::from_min_size(Pos2::ZERO, size);
        size
    }

    /// Puts children in the cells of a table, and returns its size. A column or a row is a table too.
    fn arrange(
        &mut self,
        children: &[(Range<usize>, Vec2)],
        columns: usize,
        panel: &PanelNut,
    ) -> Vec2 {
        let cell = |index: usize| [index % columns, index / columns];
        let mut extents = [vec![0.0f32; columns], vec![0.0; children.len().div_ceil(columns)]];
        for (index, (_, size)) in children.iter().enumerate() {
            (0..2).for_each(|axis| {
                extents[axis][cell(index)[axis]] = extents[axis][cell(index)[axis]].max(size[axis])
            });
        }
        let gap = length(panel.spacing);
        let starts = extents.each_ref().map(|all| {
            Vec::from_iter(
                all.iter().scan(0.0, |at, extent| Some(std::mem::replace(at, *at + extent + gap))),
            )
        });
        let share = match panel.align {
            Align::Start => 0.0,
            Align::Center => 0.5,
            Align::End => 1.0,
        };
        for (index, (items, size)) in children.iter().enumerate() {
            let along = |axis: usize| {
                starts[axis][cell(index)[axis]]
                    + share * (extents[axis][cell(index)[axis]] - size[axis])
            };
            self.shift(items.clone(), Vec2::new(along(0), along(1)));
        }
        let whole = |axis: usize| {
            starts[axis]
                .last()
                .zip(extents[axis].last())
                .map_or(0.0, |(start, extent)| start + extent)
        };
        Vec2::new(whole(0), whole(1))
    }

    fn shift(&mut self, items: Range<usize>, offset: Vec2) {
        self.items[items].iter_mut().for_each(|it| it.rect = it.rect.translate(offset));
    }

    fn clip(&mut self, window: Rect) {
        self.items.iter_mut().for_each(|item| item.clip = window);
        for at in 0..self.items.len() {
            if let Item {
                widget: Widget::Panel(_, Some(Scrolling { end, .. })), rect, clip, ..
            } = self.items[at]
            {
                self.items[at + 1..end]
                    .iter_mut()
                    .for_each(|it| (it.clip, it.scroller) = (clip.intersect(rect), Some(at)));
            }
        }
    }

    /// A widget's own words, or else its nut's name.
    fn title(&self, nut: NutRef<'_>, words: &str, size: f32) -> Arc<Galley> {
        self.text(
            &translate(self.world, if words.is_empty() { nut.name() } else { words }),
            size,
            0.0,
        )
    }

    fn text(&self, text: &str, size: f32, width: f32) -> Arc<Galley> {
        text::layout(
            self.ui,
            text,
            font_size(size),
            if width > 0.0 { width } else { f32::INFINITY },
        )
    }
}
