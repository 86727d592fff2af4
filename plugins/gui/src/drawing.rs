//! Draws laid-out widgets in a theme.

use crate::layout::{Control, ControlKind, Item, SCROLL_BAR, Scrolling, Widget, font_size};
use crate::theme::{Skin, Theme};
use crate::ui::GameUi;
use crate::widgets::{BarNut, ButtonNut, PanelNut};
use egui::load::SizedTexture;
use egui::{Align2, Color32, Galley, Mesh, Painter, Pos2, Rect, Shape, StrokeKind, Ui, Vec2};
use scurry::glam::Vec3;
use std::sync::Arc;

/// The opacity of what is disabled, and of a placeholder.
const FAINT: f32 = 0.4;

/// How a widget stands to the player.
#[derive(Clone, Copy, Default)]
pub(crate) struct Highlight {
    pub is_hovered: bool,
    pub is_held: bool,
    pub is_selected: bool,
}

struct Brush<'a> {
    ui: &'a Ui,
    painter: Painter,
    theme: &'a Theme,
    opacity: f32,
}

pub(crate) fn color(rgb: Vec3, opacity: f32) -> Color32 {
    let [r, g, b, a] = rgb.extend(opacity).to_array().map(|it| (it * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

/// The strip along a scrolling panel's edge, and the thumb within it.
pub(crate) fn scroll_bar(
    panel: Rect,
    Scrolling { axis, offset, slack, .. }: Scrolling,
) -> [Rect; 2] {
    let (mut strip, shown) = (panel, panel.size()[axis]);
    strip.min[1 - axis] = panel.max[1 - axis] - SCROLL_BAR;
    let (mut thumb, length) = (strip, (shown * shown / (shown + slack)).max(SCROLL_BAR).min(shown));
    thumb.min[axis] += (shown - length) * offset / slack;
    thumb.max[axis] = thumb.min[axis] + length;
    [strip, thumb]
}

pub(crate) fn draw(item: &Item<'_>, highlight: Highlight, theme: &Theme, ui: &Ui) {
    let Item { rect, clip, .. } = *item;
    if !rect.intersects(clip) {
        return;
    }
    let brush = |is_enabled| Brush {
        ui,
        painter: ui.painter_at(clip),
        theme,
        opacity: if is_enabled { 1.0 } else { FAINT },
    };
    let plain = brush(true);
    match &item.widget {
        Widget::Panel(panel, scrolling) => {
            plain.fill(
                rect,
                &theme.panel,
                theme.panel.color_for(panel.color, PanelNut::default().color),
                panel.opacity,
            );
            if let Some([strip, thumb]) = scrolling.map(|it| scroll_bar(rect, it)) {
                plain.sunken(strip.shrink(3.0));
                let thumb_color =
                    if highlight.is_selected { theme.accent_color } else { theme.text_color };
                plain.fill(thumb.shrink(3.0), &Skin::default(), thumb_color, 0.7);
            }
        }
        Widget::Label(label, text) => {
            let own = if label.color == Vec3::ONE { theme.text_color } else { label.color };
            // A shadow keeps the text legible over any scene.
            plain.text(
                rect.translate(Vec2::splat(1.0)),
                Align2::LEFT_TOP,
                text,
                color(Vec3::ZERO, 0.7 * label.opacity),
            );
            plain.text(rect, Align2::LEFT_TOP, text, color(own, label.opacity));
        }
        Widget::Image(image, texture) => {
            let whole = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
            plain.painter.image(*texture, rect, whole, color(image.color, image.opacity));
        }
        Widget::Button(button, text) => {
            let brush = brush(button.enabled);
            brush.raised(rect, button.color, highlight);
            brush.text(rect, Align2::CENTER_CENTER, text, brush.ink());
        }
        Widget::Bar(bar) => {
            plain.sunken(rect);
            let share = (bar.value / bar.max).clamp(0.0, 1.0);
            if share > 0.0 {
                let own = theme.bar.color_for(bar.color, BarNut::default().color);
                plain.fill(
                    rect.with_max_x(rect.min.x + rect.width() * share),
                    &theme.bar,
                    own,
                    1.0,
                );
            }
        }
        Widget::Control(control) => brush(control.row.enabled).control(rect, control, highlight),
    }
}

impl Brush<'_> {
    fn control(&self, rect: Rect, control: &Control<'_>, highlight: Highlight) {
        let (value, size) = (control.value_rect(rect), font_size(control.row.text_size));
        let (accent, caption) = (color(self.theme.accent_color, self.opacity), &control.caption);
        self.raised(rect, ButtonNut::default().color, Highlight { is_held: false, ..highlight });
        if let Some(label) = &control.label {
            self.text(rect.shrink2(crate::layout::PADDING), Align2::LEFT_CENTER, label, self.ink());
        }
        let within = |rect| Self { painter: self.painter.with_clip_rect(rect), ..*self };
        match control.kind {
            ControlKind::Slider(slider) => {
                let track = control.track(rect);
                let knob = track.lerp_inside(Vec2::new(slider.share(), 0.5));
                self.sunken(track);
                self.painter.rect_filled(track.with_max_x(knob.x), self.theme.rounding, accent);
                self.painter.circle_filled(knob, 0.45 * size, self.ink());
                self.text(value, Align2::RIGHT_CENTER, caption, self.ink());
            }
            ControlKind::Checkbox(checkbox) => {
                let square =
                    Align2::RIGHT_CENTER.align_size_within_rect(Vec2::splat(1.3 * size), value);
                self.sunken(square);
                if checkbox.checked {
                    let tick = [[0.22, 0.52], [0.42, 0.72], [0.78, 0.28]]
                        .map(|it| square.lerp_inside(Vec2::from(it)));
                    self.painter.line(tick.into(), (size / 6.0, accent));
                }
            }
            ControlKind::TextField(field) => {
                self.sunken(value);
                let ink =
                    self.ink().gamma_multiply(if field.text.is_empty() { FAINT } else { 1.0 });
                // While it has the caret, egui draws the text.
                if !field.editing || field.text.is_empty() {
                    within(text_rect(value)).text(
                        text_rect(value),
                        Align2::LEFT_CENTER,
                        caption,
                        ink,
                    );
                }
            }
            ControlKind::Choice => {
                for (tip, way) in [(value.left_center(), 1.0), (value.right_center(), -1.0)] {
                    let [top, bottom] =
                        [-way, way].map(|rise| tip + Vec2::new(way, 0.7 * rise) * size / 2.0);
                    self.painter.add(Shape::convex_polygon(
                        vec![tip, top, bottom],
                        accent,
                        (0.0, accent),
                    ));
                }
                within(value.shrink2(Vec2::X * size / 2.0)).text(
                    value,
                    Align2::CENTER_CENTER,
                    caption,
                    self.ink(),
                );
            }
            ControlKind::Binding(binding) => {
                self.sunken(value);
                within(value).text(
                    value,
                    Align2::CENTER_CENTER,
                    caption,
                    if binding.waiting { accent } else { self.ink() },
                );
            }
        }
    }

    fn ink(&self) -> Color32 {
        color(self.theme.text_color, self.opacity)
    }

    fn raised(
        &self,
        rect: Rect,
        own: Vec3,
        Highlight { is_hovered, is_held, is_selected }: Highlight,
    ) {
        let (skin, glow) = (
            &self.theme.button,
            if is_held { 0.3 } else { 0.15 * f32::from(is_hovered || is_selected) },
        );
        self.fill(
            rect,
            skin,
            skin.color_for(own, ButtonNut::default().color).lerp(Vec3::ONE, glow),
            self.opacity,
        );
        // No tint makes a picture lighter.
        if skin.image.is_some() {
            self.fill(rect, &Skin::default(), Vec3::ONE, glow / 2.0);
        }
        if is_selected {
            let stroke = (2.0, color(self.theme.selection_color, 1.0));
            self.painter.rect_stroke(rect, self.theme.rounding, stroke, StrokeKind::Inside);
        }
    }

    fn sunken(&self, rect: Rect) {
        let skin = &self.theme.field;
        let opacity = if skin.color.is_some() || skin.image.is_some() { 1.0 } else { 0.55 };
        self.fill(rect, skin, skin.color_for(Vec3::ZERO, Vec3::ZERO), opacity * self.opacity);
    }

    fn fill(&self, rect: Rect, skin: &Skin, rgb: Vec3, opacity: f32) {
        match (&skin.image, color(rgb, opacity)) {
            (_, tint) if tint.a() == 0 => {}
            (Some(image), tint) => {
                _ = self.painter.add(nine_slice(
                    rect,
                    self.ui.texture(image),
                    skin.border.sides(),
                    tint,
                ))
            }
            (None, tint) => _ = self.painter.rect_filled(rect, self.theme.rounding, tint),
        }
    }

    fn text(&self, within: Rect, align: Align2, text: &Arc<Galley>, ink: Color32) {
        let corner =
            align.align_size_within_rect(text.size(), within).min - text.rect.min.to_vec2();
        self.painter.galley(corner, Arc::clone(text), ink);
    }
}

/// Where a text field's text lies, within the part that holds its value.
pub(crate) fn text_rect(value: Rect) -> Rect {
    value.shrink2(Vec2::X * 8.0)
}

/// A picture whose corners keep their size, and whose edges and middle stretch. A pixel is a point,
/// unless the rectangle is too small for the borders.
fn nine_slice(rect: Rect, texture: SizedTexture, border: [f32; 4], tint: Color32) -> Mesh {
    let cuts = |axis: usize| {
        let (before, after, pixels) = (border[axis], border[axis + 2], texture.size[axis]);
        let (min, max, scale) =
            (rect.min[axis], rect.max[axis], (rect.size()[axis] / (before + after)).min(1.0));
        [
            (min, 0.0),
            (min + before * scale, before / pixels),
            (max - after * scale, 1.0 - after / pixels),
            (max, 1.0),
        ]
    };
    let (columns, rows, mut mesh) = (cuts(0), cuts(1), Mesh::with_texture(texture.id));
    for (x, y) in
        rows.windows(2).flat_map(|row| columns.windows(2).map(move |column| (column, row)))
    {
        let place = Rect::from_x_y_ranges(x[0].0..=x[1].0, y[0].0..=y[1].0);
        mesh.add_rect_with_uv(place, Rect::from_x_y_ranges(x[0].1..=x[1].1, y[0].1..=y[1].1), tint);
    }
    mesh
}
