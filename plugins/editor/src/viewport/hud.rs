//! The scene's GUI in the viewport: a click selects a widget, and a drag moves its panel.

use super::Viewport;
use super::markers::SELECTED;
use super::pointer::{innermost, is_pickable};
use crate::document::{Command, Key};
use crate::placement::json_number;
use crate::session::Session;
use crate::templates::is_widget;
use scurry::World;
use scurry_gui::egui::{LayerId, Order, Painter, Rect, StrokeKind, Ui, UiBuilder, Vec2, vec2};
use scurry_gui::{Anchor, PanelNut, widget_rects};
use serde_json::Value;

pub struct Widget {
    pub nut: Key,
    pub rect: Rect,
}

/// An outermost panel as a drag found it. Its widgets have no place but the one that it gives them.
pub struct PanelDrag {
    panel: Key,
    offset: Vec2,
    /// For each axis, -1 if the offset counts from the right or the bottom.
    signs: Vec2,
}

/// Whether the selected nut is a widget.
pub fn is_selected(session: &Session, world: &World) -> bool {
    let live = session.selection.primary().and_then(|nut| session.mirror.nut(nut, world));
    live.is_some_and(|nut| nut.is::<PanelNut>() || is_widget(nut.type_info().name()))
}

impl Viewport {
    /// The widgets that can be picked, from the bottom up.
    pub(super) fn widgets(&self, ui: &mut Ui, session: &mut Session, world: &World) -> Vec<Widget> {
        let Some(room) = self.rect.filter(|_| self.shows_gui) else { return Vec::new() };
        let widget = |(id, rect)| {
            let live = world.nut(id).filter(|it| is_pickable(*it, session))?;
            Some(Widget { nut: innermost(live, session, world)?, rect })
        };
        let room = ui.new_child(UiBuilder::new().max_rect(room));
        widget_rects(&room, world).into_iter().filter_map(widget).collect()
    }
}

/// Outlines the selected widgets. The GUI is drawn later, so the lines need a higher layer.
pub fn outline(painter: &Painter, widgets: &[Widget], session: &Session) {
    let layer = LayerId::new(Order::Middle, painter.layer_id().id);
    let above = painter.clone().with_layer_id(layer);
    for Widget { rect, .. } in widgets.iter().filter(|it| session.selection.has(it.nut)) {
        above.rect_stroke(*rect, 2.0, (1.5, SELECTED), StrokeKind::Outside);
    }
}

impl PanelDrag {
    pub fn of(widget: &Widget, session: &mut Session, world: &World) -> Option<Self> {
        use Anchor::{Bottom, BottomLeft, BottomRight, Right, TopRight};
        let own = session.mirror.nut(widget.nut, world);
        let live = std::iter::successors(own, |nut| nut.parent().filter(|it| it.is::<PanelNut>()))
            .last()?;
        let PanelNut { anchor, offset, .. } = world.fields(live.id())?;
        let is_reversed = [
            matches!(anchor, TopRight | Right | BottomRight),
            matches!(anchor, BottomLeft | Bottom | BottomRight),
        ];
        let signs = is_reversed.map(|it| if it { -1.0 } else { 1.0 }).into();
        let panel = innermost(live, session, world)?;
        session.selection.set([panel]);
        Some(Self { panel, offset: vec2(offset.x, offset.y), signs })
    }

    pub fn follow(&self, travel: Vec2, session: &mut Session) {
        let offset = (self.offset + travel * self.signs).round();
        let value = Value::from([offset.x, offset.y].map(|it| json_number(it.into())));
        session.apply("Move", Command::set(self.panel, "offset", value));
    }
}
