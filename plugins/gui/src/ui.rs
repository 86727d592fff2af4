//! Extensions to egui's `Ui` for games: HUDs, menus and the engine's textures.

use crate::painter::texture_id;
use egui::load::SizedTexture;
use egui::{Align2, Area, FocusDirection, Frame, Id, Key, Order, TextStyle, Ui, Vec2};
use scurry::{Handle, Texture};
use serde::{Deserialize, Serialize};
use std::panic::Location;

/// The points between a HUD and the window's edge.
const MARGIN: f32 = 12.0;

const MENU_WIDTH: f32 = 240.0;

/// A place in the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Anchor {
    /// The top left corner.
    #[default]
    TopLeft,
    /// The middle of the top edge.
    Top,
    /// The top right corner.
    TopRight,
    /// The middle of the left edge.
    Left,
    /// The middle.
    Center,
    /// The middle of the right edge.
    Right,
    /// The bottom left corner.
    BottomLeft,
    /// The middle of the bottom edge.
    Bottom,
    /// The bottom right corner.
    BottomRight,
}

/// Identifies the drawing nut.
#[derive(Clone, Copy)]
struct Owner(Id);

/// A game's additions to [`Ui`].
#[expect(private_bounds, reason = "it is sealed")]
pub trait GameUi: crate::sealed::Sealed {
    /// Draws in a corner, at an edge or in the middle. Clicks pass through to the game.
    #[track_caller]
    fn hud<R>(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Ui) -> R) -> R;

    /// Draws a column of large widgets in the middle. One of them always has the focus, which the
    /// arrow keys and a pad move, and which Enter, Space and a pad's south button press.
    #[track_caller]
    fn menu<R>(&mut self, contents: impl FnOnce(&mut Ui) -> R) -> R;

    /// Makes an engine texture usable by [`Ui::image`] and the like, for this frame only.
    fn texture(&self, texture: &Handle<Texture>) -> SizedTexture;
}

impl Anchor {
    pub(crate) fn align(self) -> Align2 {
        let along = |place| [egui::Align::Min, egui::Align::Center, egui::Align::Max][place];
        Align2([along(self as usize % 3), along(self as usize / 3)])
    }
}

pub(crate) fn set_owner(egui: &egui::Context, owner: Id) {
    egui.data_mut(|data| data.insert_temp(Id::NULL, Owner(owner)));
}

/// An area whose id comes from the drawing nut, the caller's source line and the anchor.
#[track_caller]
fn area(ui: &Ui, anchor: Anchor) -> Area {
    let owner = ui.data(|data| data.get_temp(Id::NULL)).map_or(Id::NULL, |Owner(id)| id);
    let free = ui.available_rect_before_wrap().shrink(MARGIN);
    Area::new(owner.with((Location::caller(), anchor)))
        .anchor(anchor.align(), Vec2::ZERO)
        .constrain_to(free)
        .fade_in(false)
}

impl GameUi for Ui {
    fn hud<R>(&mut self, anchor: Anchor, contents: impl FnOnce(&mut Ui) -> R) -> R {
        let fill = |ui: &mut Ui| {
            let style = ui.style_mut();
            style.wrap_mode = Some(egui::TextWrapMode::Extend);
            style.interaction.selectable_labels = false;
            style.visuals.override_text_color = Some(egui::Color32::WHITE);
            style.override_text_style = Some(TextStyle::Heading);
            contents(ui)
        };
        area(self, anchor).interactable(false).show(self.ctx(), fill).inner
    }

    fn menu<R>(&mut self, contents: impl FnOnce(&mut Ui) -> R) -> R {
        let fill = |ui: &mut Ui| {
            ui.set_width(MENU_WIDTH);
            let style = ui.style_mut();
            style.override_text_style = Some(TextStyle::Heading);
            style.interaction.selectable_labels = false;
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::WHITE;
            (style.spacing.item_spacing.y, style.spacing.interact_size.y) = (8.0, 36.0);
            style.spacing.slider_width = MENU_WIDTH * 0.7;
            // The key press that opened the menu must not press its first button.
            let is_pressing =
                ui.input(|it| it.key_pressed(Key::Enter) || it.key_pressed(Key::Space));
            ui.memory_mut(|memory| {
                if memory.focused().is_none() && !is_pressing {
                    memory.move_focus(FocusDirection::Next);
                }
            });
            ui.vertical_centered_justified(contents).inner
        };
        let framed = |ui: &mut Ui| Frame::popup(ui.style()).inner_margin(16).show(ui, fill).inner;
        area(self, Anchor::Center).order(Order::Foreground).show(self.ctx(), framed).inner
    }

    fn texture(&self, texture: &Handle<Texture>) -> SizedTexture {
        let size = texture.get().size().map(|side| side as f32);
        SizedTexture::new(texture_id(self.ctx(), texture), size)
    }
}
