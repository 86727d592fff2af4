//! One row of a tree, as the hierarchy and the assets draw it.

use super::icons::{ICON_WIDTH, Icon};
use scurry_gui::egui::{
    Align2, Color32, FontId, Id, Rect, Response, Sense, Shape, Stroke, TextStyle, Ui, Visuals,
    WidgetInfo, accesskit::Role, pos2, vec2,
};

/// The height of a nut's row, in points.
pub const ROW_HEIGHT: f32 = 20.0;
const INDENT: f32 = 14.0;

pub struct TreeRow<'a> {
    pub id: Id,
    pub role: Role,
    /// The name for a screen reader.
    pub name: &'a str,
    pub height: f32,
    /// A row at depth 0 cannot be folded.
    pub depth: usize,
    pub is_selected: bool,
    /// `None` if there is nothing below it.
    pub is_unfolded: Option<bool>,
}

pub struct ShownRow {
    pub response: Response,
    /// The room for the icon and the words.
    pub rect: Rect,
    pub is_fold_clicked: bool,
}

impl TreeRow<'_> {
    /// Draws the row's background and its fold arrow.
    pub fn show(&self, ui: &mut Ui) -> ShownRow {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), self.height));
        let response = ui.interact(rect, self.id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::selected(self.role, true, self.is_selected, self.name));
        if self.is_selected || response.hovered() {
            let Visuals { selection, widgets, .. } = ui.visuals();
            let fill = if self.is_selected { selection.bg_fill } else { widgets.inactive.bg_fill };
            ui.painter().rect_filled(rect, 2.0, fill);
        }
        let indent = (self.depth as f32 * INDENT).min(rect.width() / 2.0);
        let (arrow, rect) = rect
            .with_min_x(rect.left() + indent - INDENT)
            .split_left_right_at_x(rect.left() + indent + 2.0);
        let is_fold_clicked =
            self.is_unfolded.filter(|_| self.depth > 0).is_some_and(|it| self.fold(ui, arrow, it));
        ShownRow { response, rect, is_fold_clicked }
    }

    fn fold(&self, ui: &Ui, rect: Rect, is_unfolded: bool) -> bool {
        let response = ui.interact(rect, self.id.with("fold"), Sense::CLICK);
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Fold {}", self.name)));
        let corner = |(x, y)| rect.center() + if is_unfolded { vec2(y, x) } else { vec2(x, y) };
        let corners = [(-2.5, -4.0), (3.5, 0.0), (-2.5, 4.0)].map(corner).into();
        let color = ui.style().interact(&response).text_color();
        ui.painter().add(Shape::convex_polygon(corners, color, Stroke::NONE));
        response.clicked()
    }
}

/// Draws an icon at the left of a rectangle, and returns the rest of that.
pub fn paint_icon(ui: &Ui, rect: Rect, icon: Icon) -> Rect {
    let (own, rest) = rect.split_left_right_at_x(rect.left() + ICON_WIDTH);
    icon.paint(ui.painter(), own.center(), icon.color());
    rest.with_min_x(rest.left() + 2.0)
}

/// Draws a name, and after it a fainter remark. Returns the name's rectangle.
pub fn paint_words(ui: &Ui, rect: Rect, name: &str, remark: &str, color: Color32) -> Rect {
    let (painter, align) = (ui.painter_at(rect), Align2::LEFT_CENTER);
    let name =
        painter.text(rect.left_center(), align, name, TextStyle::Body.resolve(ui.style()), color);
    let after = pos2(name.right() + 8.0, rect.center().y + 1.0);
    painter.text(after, align, remark, FontId::proportional(10.0), color.gamma_multiply(0.5));
    name
}
