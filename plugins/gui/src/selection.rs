//! Turns the pointer and the keys into a panel's selection, and into gestures on its widgets.

use crate::drawing::scroll_bar;
use crate::gestures::Gesture;
use crate::layout::{Control, ControlKind, Item, Scrolling, Widget};
use egui::{Event, InputState, Key, Pos2, Response, Vec2};
use scurry::NutId;

/// The points that one line of the wheel, or one press of a key, scrolls.
const SCROLL_STEP: f32 = 48.0;

/// One panel's input in one frame.
pub(crate) struct Selection<'a, 'w> {
    items: &'a [Item<'w>],
    /// The indices of the items that the player can work.
    pub workable: Vec<usize>,
    /// An index into `workable`.
    pub selected: usize,
    pub gestures: Vec<(NutId, Gesture)>,
}

impl<'a, 'w> Selection<'a, 'w> {
    pub fn new(items: &'a [Item<'w>], selected: usize) -> Self {
        let is_enabled = |item: &Item<'_>| match &item.widget {
            Widget::Button(button, _) => button.enabled,
            Widget::Control(control) => control.row.enabled,
            _ => false,
        };
        // Keys scroll a panel by moving through its widgets. One that has none is selected itself.
        let is_workable = |&at: &usize| match items[at].widget {
            Widget::Panel(_, Some(Scrolling { end, .. })) => !items[at..end].iter().any(is_enabled),
            _ => is_enabled(&items[at]),
        };
        let workable = Vec::from_iter((0..items.len()).filter(is_workable));
        Self {
            items,
            selected: selected.min(workable.len().saturating_sub(1)),
            workable,
            gestures: Vec::new(),
        }
    }

    /// Takes what the pointer has done to one of the workable widgets.
    pub fn point(&mut self, place: usize, response: &Response) {
        let (has_moved, is_down, origin) =
            response.ctx.input(|InputState { events, pointer, .. }| {
                let has_moved = events.iter().any(|event| matches!(event, Event::PointerMoved(_)));
                (has_moved, pointer.primary_down(), pointer.press_origin())
            });
        let is_held = response.is_pointer_button_down_on() && is_down;
        if response.clicked() || is_held || (has_moved && response.hovered()) {
            self.selected = place;
        }
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let item = &self.items[self.workable[place]];
        let gesture = match &item.widget {
            Widget::Control(control @ Control { kind: ControlKind::Slider(_), .. }) => {
                let (track, start) = (control.track(item.rect), origin.unwrap_or(pointer));
                let is_on_track = start.x >= control.value_rect(item.rect).min.x;
                let share = ((pointer.x - track.min.x) / track.width()).clamp(0.0, 1.0);
                (is_on_track && (is_held || response.clicked())).then_some(Gesture::Slide(share))
            }
            Widget::Control(control @ Control { kind: ControlKind::Choice, .. }) => {
                let value = control.value_rect(item.rect);
                let is_back =
                    (value.min.x - value.height() / 2.0..value.center().x).contains(&pointer.x);
                response.clicked().then_some(Gesture::Nudge(if is_back { -1 } else { 1 }))
            }
            _ => response.clicked().then_some(Gesture::Activate),
        };
        self.gestures.extend(gesture.map(|gesture| (item.nut, gesture)));
    }

    /// Puts the middle of a panel's thumb at the pointer.
    pub fn drag_bar(&mut self, item: &Item<'_>, scrolling: Scrolling, pointer: Pos2) {
        let ([strip, thumb], axis) = (scroll_bar(item.rect, scrolling), scrolling.axis);
        let share = (pointer[axis] - strip.min[axis] - thumb.size()[axis] / 2.0)
            / (strip.size() - thumb.size())[axis];
        self.scroll(item, scrolling, share * scrolling.slack - scrolling.offset);
    }

    /// Scrolls the innermost panel that is under the pointer.
    pub fn turn_wheel(&mut self, input: &InputState, pointer: Pos2) {
        let lines = input.events.iter().filter_map(|event| match event {
            Event::MouseWheel { delta, .. } => Some(delta.x + delta.y),
            _ => None,
        });
        let under = |item: &'a Item<'w>| match item.widget {
            Widget::Panel(_, Some(it)) if item.rect.intersect(item.clip).contains(pointer) => {
                Some((item, it))
            }
            _ => None,
        };
        if let Some((item, scrolling)) = self.items.iter().rev().find_map(under) {
            self.scroll(item, scrolling, -SCROLL_STEP * lines.sum::<f32>());
        }
    }

    pub fn press_keys(&mut self, input: &InputState) {
        let (count, before) = (self.workable.len(), self.selected);
        for event in input.events.iter().filter(|_| count > 0) {
            let Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            match key {
                Key::Enter | Key::Space => self.gestures.push((self.item().nut, Gesture::Activate)),
                Key::Tab => {
                    self.selected =
                        (self.selected + if modifiers.shift { count - 1 } else { 1 }) % count
                }
                Key::ArrowUp => self.press_arrow(Vec2::UP),
                Key::ArrowDown => self.press_arrow(Vec2::DOWN),
                Key::ArrowLeft => self.press_arrow(Vec2::LEFT),
                Key::ArrowRight => self.press_arrow(Vec2::RIGHT),
                _ => {}
            }
        }
        if self.selected != before {
            self.reveal();
        }
    }

    fn item(&self) -> &'a Item<'w> {
        &self.items[self.workable[self.selected]]
    }

    fn press_arrow(&mut self, way: Vec2) {
        let item = self.item();
        match item.widget {
            Widget::Control(Control {
                kind: ControlKind::Slider(_) | ControlKind::Choice, ..
            }) if way.x != 0.0 => self.gestures.push((item.nut, Gesture::Nudge(way.x as i8))),
            Widget::Panel(_, Some(it)) if self.scroll(item, it, SCROLL_STEP * way[it.axis]) => {}
            _ => self.selected = self.neighbour(way),
        }
    }

    /// Returns whether the panel had further to go.
    fn scroll(&mut self, item: &Item<'_>, scrolling: Scrolling, points: f32) -> bool {
        let offset = (scrolling.offset + points).max(0.0).min(scrolling.slack);
        self.gestures
            .extend((offset != scrolling.offset).then_some((item.nut, Gesture::ScrollTo(offset))));
        offset != scrolling.offset
    }

    /// Scrolls each panel around the selected widget, until that is in view.
    fn reveal(&mut self) {
        let (mut rect, mut around) = (self.item().rect, self.item().scroller);
        while let Some(item @ &Item { widget: Widget::Panel(panel, Some(it)), .. }) =
            around.map(|at| &self.items[at])
        {
            let (wanted, shown) = (rect.expand(panel.padding), item.rect);
            let by =
                (wanted.max - shown.max)[it.axis].max(0.0).min((wanted.min - shown.min)[it.axis]);
            self.scroll(item, it, by);
            (rect, around) =
                (rect.translate(if it.axis == 0 { Vec2::X } else { Vec2::Y } * -by), item.scroller);
        }
    }

    /// The nearest widget wholly in a direction, or else, wrapping around, the farthest opposite one.
    /// The rest of a scrolling panel comes before what lies beyond that panel.
    fn neighbour(&self, direction: Vec2) -> usize {
        let here = self.item();
        let rank = |(place, &at): (usize, &usize)| {
            let item = &self.items[at];
            let offset = item.rect.center() - here.rect.center();
            let (ahead, sideways) = (offset.dot(direction), offset.dot(direction.rot90()).abs());
            let clear = (item.rect.size() + here.rect.size()).dot(direction).abs() / 2.0 - 0.5;
            let is_beside =
                here.scroller.is_some() && item.scroller == here.scroller && ahead > 0.0;
            let is_hidden = item.scroller != here.scroller && !item.rect.intersects(item.clip);
            (ahead.abs() >= clear).then_some((
                (ahead < 0.0, is_hidden, !is_beside),
                ahead + sideways / 4.0,
                place,
            ))
        };
        let ranks = self.workable.iter().enumerate().filter_map(rank);
        ranks
            .min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
            .map_or(self.selected, |(.., place)| place)
    }
}
