//! Shows the tree's panels: lays each out, takes the player's input, and draws it.

use crate::bindings::Rebinder;
use crate::drawing::{self, Highlight, color, scroll_bar};
use crate::gestures::{self, Gesture};
use crate::layout::{Control, ControlKind, Item, Layout, Widget};
use crate::plugin::theme;
use crate::selection::Selection;
use crate::theme::Theme;
use crate::typing;
use crate::widgets::{BindingNut, PanelNut, TextFieldNut, WorldPanelNut};
use egui::{Id, Order, Pos2, Rect, Sense, Ui};
use scurry::glam::{Vec2, Vec3};
use scurry::{Binding, Key, NutId, NutRef, World, WorldNut};
use std::cmp::Reverse;
use std::mem::replace;

#[derive(Clone, Default)]
pub(crate) struct Panels {
    /// The visible top-level panels, from the bottom up.
    roots: Vec<Root>,
    /// The rectangles that captured the pointer in the last frame.
    covered: Vec<Rect>,
    /// The menu that had the keyboard in the last frame.
    menu: Option<NutId>,
    /// The text field that had the caret in the last frame.
    editing: Option<NutId>,
    /// Whether a text field had the caret as the last frame ended, or had just been given it.
    pub is_typing: bool,
    /// The button that waited for a binding as the last frame ended.
    pub waiting: Option<NutId>,
    pub rebinder: Rebinder,
}

#[derive(Clone, Copy)]
struct Root {
    nut: NutId,
    /// Within a layer, those in the world come first, the furthest at the bottom.
    order: (i32, Reverse<Option<u32>>),
    /// For a panel in the world: the pixel of its point, and the corners of the viewport that it is in.
    pixels: Option<[Vec2; 3]>,
    /// Which view of a split screen it is in. A panel in the world is a root once for each.
    view: usize,
}

/// What all panels share in one frame.
struct Frame<'a> {
    ui: &'a mut Ui,
    /// Each widget's id is this with its nut.
    game: Id,
    theme: &'a Theme,
    /// The text field that had the caret in the frame before.
    was_editing: Option<NutId>,
}

impl Root {
    fn of(
        nut: NutRef<'_>,
        world: &World,
        view: usize,
        camera: Option<&(NutRef<'_>, [Vec2; 2])>,
    ) -> Option<Self> {
        let panel = world.fields(nut.id()).filter(|it: &&PanelNut| it.visible)?;
        (!nut.parent()?.is::<PanelNut>()).then_some(())?;
        let Some(WorldPanelNut { target, world_offset, range }) = world.fields(nut.id()) else {
            let order = (panel.layer, Reverse(None));
            return (view == 0).then_some(Self { nut: nut.id(), order, pixels: None, view });
        };
        // A menu has one selection, so only the first player gets it.
        let &(camera, [from, to]) = camera.filter(|_| view == 0 || !panel.menu)?;
        let above =
            || std::iter::successors(nut.parent(), |it| it.parent()).find(|it| it.is::<WorldNut>());
        let followed = if *target == NutId::NONE { above()? } else { world.nut(*target)? };
        let point = followed.drawn_position() + *world_offset;
        let distance = camera.drawn_position().distance(point);
        let pixel =
            world.pixel_in(camera, point).filter(|pixel| pixel.abs().max_element() < 1e5)?;
        // The bits of a distance sort as it does.
        let order = (panel.layer, Reverse(Some(distance.to_bits())));
        (!followed.is_hidden() && (*range <= 0.0 || distance <= *range)).then_some(Self {
            nut: nut.id(),
            order,
            pixels: Some([pixel, from, to]),
            view,
        })
    }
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

    /// Forgets the text field that egui knows, since a loaded game's have other ids there.
    pub fn forget_caret(&mut self) {
        self.editing = None;
    }

    /// Lists the panels to draw, and returns the topmost menu among them.
    fn find_roots(&mut self, world: &World) -> Option<NutId> {
        self.roots.clear();
        let has_world_panels = world.all::<WorldPanelNut>().next().is_some();
        let cameras = if has_world_panels { world.split_screen() } else { Vec::new() };
        for view in 0..cameras.len().max(1) {
            let root = |nut| Root::of(nut, world, view, cameras.get(view));
            self.roots.extend(world.all::<PanelNut>().filter_map(root));
        }
        self.roots.sort_unstable_by_key(|root| (root.order, root.nut, root.view));
        let is_menu = |nut: &NutId| world.fields(*nut).is_some_and(|it: &PanelNut| it.menu);
        self.roots.iter().map(|root| root.nut).rfind(is_menu).filter(|_| !world.is_host())
    }

    /// Each widget's id is `game` with its nut.
    pub fn show(&mut self, ui: &mut Ui, game: Id, world: &mut World) {
        let menu = self.find_roots(world);
        // A menu must ignore the key press that opened it.
        let was_up = replace(&mut self.menu, menu) == menu;
        let has_keys = was_up && !self.is_typing && !ui.ctx().egui_wants_keyboard_input();
        if let Some((button, pressed)) = self.waiting.take().zip(world.raw_input().any_pressed()) {
            gestures::apply(world, button, &Gesture::Finish);
            if pressed != Binding::from(Key::Escape) {
                self.rebinder.rebind(world, button, pressed);
            }
        }
        self.covered.clear();
        self.is_typing = false;
        let mut frame = Frame { ui, game, theme: &theme(world), was_editing: self.editing.take() };
        for at in 0..self.roots.len() {
            let root = self.roots[at];
            frame.game = if root.view == 0 { game } else { game.with(root.view) };
            self.show_panel(root, has_keys && menu == Some(root.nut), &mut frame, world);
        }
    }

    fn show_panel(&mut self, root: Root, has_keys: bool, frame: &mut Frame<'_>, world: &mut World) {
        // A host's panels are a preview. They take no input, and show what their files say.
        let is_preview = world.is_host();
        if !is_preview {
            descendants(world, root.nut).into_iter().for_each(|nut| gestures::refresh(world, nut));
        }
        let (Some(nut), Some(panel)) = (world.nut(root.nut), world.fields::<PanelNut>(root.nut))
        else {
            return;
        };
        let in_points = |pixel: Vec2| Pos2::from(pixel.to_array()) / frame.ui.pixels_per_point();
        let foot = root
            .pixels
            .map(|it| it.map(in_points))
            .map(|[foot, min, max]| (foot, Rect { min, max }));
        let Layout { items, errors } = Layout::of(nut, panel, foot, frame.ui, world);
        let mut selection = Selection::new(&items, panel.selected);
        let window = frame.ui.available_rect_before_wrap();
        if panel.backdrop > 0.0 {
            frame.ui.painter_at(window).rect_filled(window, 0.0, color(Vec3::ZERO, panel.backdrop));
        }
        let has_input = |it: &Item<'_>| {
            matches!(it.widget, Widget::Button(..) | Widget::Control(_) | Widget::Panel(_, Some(_)))
        };
        let cover = if panel.backdrop > 0.0 {
            Some(window)
        } else {
            items.iter().any(has_input).then(|| items[0].rect)
        };
        let mut highlights = vec![Highlight::default(); items.len()];
        self.covered.extend(cover);
        if let Some(cover) = cover.filter(|_| !is_preview) {
            frame.ui.interact(
                cover.intersect(window),
                frame.game.with((root.nut, "cover")),
                Sense::CLICK,
            );
            take_pointer(&items, &mut selection, &mut highlights, frame);
        }
        if has_keys {
            frame.ui.input(|input| selection.press_keys(input));
        }
        let Selection { workable, selected, mut gestures, .. } = selection;
        if let Some(&at) = workable.get(selected).filter(|_| panel.menu) {
            highlights[at].is_selected = true;
        }
        for (item, highlight) in items.iter().zip(highlights) {
            drawing::draw(item, highlight, frame.theme, frame.ui);
        }
        for item in workable.iter().map(|&at| &items[at]).filter(|_| !is_preview) {
            gestures.extend(self.edit_text(item, frame).into_iter().map(|it| (item.nut, it)));
        }
        let workable =
            Vec::from_iter(workable.into_iter().map(|at| items[at].nut).filter(|_| !is_preview));

        if let Some(panel) = world.fields_mut(root.nut).filter(|it: &&mut PanelNut| it.menu) {
            panel.selected = selected;
        }
        errors.into_iter().for_each(|(nut, error)| world.report_of(nut, error));
        gestures.iter().for_each(|(nut, gesture)| gestures::apply(world, *nut, gesture));
        for nut in workable {
            self.is_typing |= world.fields(nut).is_some_and(|it: &TextFieldNut| it.editing);
            self.waiting = self
                .waiting
                .or(world.fields(nut).is_some_and(|it: &BindingNut| it.waiting).then_some(nut));
        }
    }

    /// Only one field has the caret: that which has just been given it, if any.
    fn edit_text(&mut self, item: &Item<'_>, frame: &mut Frame<'_>) -> Vec<Gesture> {
        let Widget::Control(control @ Control { kind: ControlKind::TextField(field), .. }) =
            &item.widget
        else {
            return Vec::new();
        };
        let is_new = frame.was_editing != Some(item.nut);
        if !field.editing {
            return Vec::new();
        } else if !is_new && self.editing.is_some() {
            return vec![Gesture::Finish];
        }
        self.editing = Some(item.nut);
        typing::edit(
            item,
            control,
            field,
            frame.game.with((item.nut, "text")),
            is_new,
            frame.theme,
            frame.ui,
        )
    }
}

fn take_pointer(
    items: &[Item<'_>],
    selection: &mut Selection<'_, '_>,
    highlights: &mut [Highlight],
    frame: &Frame<'_>,
) {
    let Frame { ui, game, .. } = frame;
    for place in 0..selection.workable.len() {
        let at = selection.workable[place];
        let is_slider = matches!(
            items[at].widget,
            Widget::Control(Control { kind: ControlKind::Slider(_), .. })
        );
        let sense = if is_slider { Sense::CLICK | Sense::DRAG } else { Sense::CLICK };
        let response =
            ui.interact(items[at].rect.intersect(items[at].clip), game.with(items[at].nut), sense);
        (highlights[at].is_hovered, highlights[at].is_held) =
            (response.hovered(), response.is_pointer_button_down_on());
        selection.point(place, &response);
    }
    for item in items {
        let Widget::Panel(_, Some(scrolling)) = item.widget else { continue };
        let [strip, _] = scroll_bar(item.rect, scrolling);
        let bar =
            ui.interact(strip.intersect(item.clip), game.with((item.nut, "bar")), Sense::DRAG);
        bar.interact_pointer_pos()
            .into_iter()
            .for_each(|pointer| selection.drag_bar(item, scrolling, pointer));
    }
    let is_open =
        |point: &Pos2| ui.ctx().layer_id_at(*point).is_none_or(|it| it.order == Order::Background);
    if let Some(pointer) = ui.ctx().pointer_latest_pos().filter(is_open) {
        ui.input(|input| selection.turn_wheel(input, pointer));
    }
}

/// The nuts at any depth below a panel, as far as visible panels hold them.
fn descendants(world: &World, panel: NutId) -> Vec<NutId> {
    let (mut all, mut next) = (vec![panel], 0);
    while let Some(&nut) = all.get(next) {
        let shown =
            world.nut(nut).filter(|_| world.fields(nut).is_some_and(|it: &PanelNut| it.visible));
        all.extend(shown.into_iter().flat_map(NutRef::children).map(NutRef::id));
        next += 1;
    }
    all
}
