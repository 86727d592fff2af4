//! Immediate-mode GUI calls as data, for scripts, which run in parallel and cannot hold a `Ui`.
//!
//! A script lists its calls in its nut's [`GuiCalls`]. The task `"gui"` draws each nut's list, and
//! leaves the player's answers there for the script's next frame.

use crate::layout::font_size;
use crate::text;
use crate::translations::translate;
use crate::ui::{self, Anchor, GameUi};
use egui::{ComboBox, Id, ProgressBar, Slider, TextEdit, Ui, WidgetText, Window};
use scurry::glam::Vec2;
use scurry::{Component, Handle, NutId, Texture, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The most calls of one nut that are drawn in a frame.
const MAX_CALLS: usize = 4096;

/// What follows this in a label is not shown, and tells two widgets with the same words apart.
const HIDDEN: &str = "##";

/// One call. A widget goes in the container that was begun last, or else in a window with its nut's name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum GuiCall {
    /// Begins a window with a title, which the player can move and fold.
    Window(String),
    /// Begins a [`hud`](GameUi::hud).
    Hud(Anchor),
    /// Begins a [`menu`](GameUi::menu).
    Menu,
    /// Puts the next widget beside the last.
    SameLine,
    /// A line across the container.
    Separator,
    /// Text.
    Label(String),
    /// A picture, with its size.
    Image(Handle<Texture>, Vec2),
    /// A bar that is filled from 0 to 1.
    Progress(f32),
    /// Answers true when it is pressed.
    Button(String),
    /// Answers whether it is ticked.
    Checkbox(String, bool),
    /// With its value, its least and its most. Answers a number.
    Slider(String, [f64; 3]),
    /// Answers its text.
    TextField(String, String),
    /// With its options, and the index of the chosen one. Answers an index.
    Choice(String, Vec<String>, usize),
}

/// What the player has made of a widget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "each variant is its type")]
pub enum GuiAnswer {
    Bool(bool),
    Number(f64),
    Text(String),
}

/// A nut's calls of this frame, and the answers to those of the last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GuiCalls {
    /// In the order of drawing. A list that is too long is cut.
    pub calls: Vec<GuiCall>,
    /// By label, for the widgets that the player has changed.
    pub answers: BTreeMap<String, GuiAnswer>,
}

impl Component for GuiCalls {}

struct Drawer<'a> {
    world: &'a World,
    /// The root of the ids of this nut's widgets.
    owner: Id,
    answers: BTreeMap<String, GuiAnswer>,
}

/// Each nut's id in egui is `game` with the nut.
pub(crate) fn show(ui: &mut Ui, game: Id, world: &mut World) {
    let draw = |(nut, GuiCalls { calls, .. }): (scurry::NutRef<'_>, &GuiCalls)| {
        let mut drawer = Drawer { world, owner: game.with(nut.id()), answers: BTreeMap::new() };
        let begins =
            |call: &GuiCall| matches!(call, GuiCall::Window(_) | GuiCall::Hud(_) | GuiCall::Menu);
        for container in calls[..calls.len().min(MAX_CALLS)].chunk_by(|_, next| !begins(next)) {
            drawer.container(ui, nut.name(), container);
        }
        (nut.id(), calls.is_empty(), drawer.answers)
    };
    let drawn: Vec<(NutId, bool, _)> = world.all_with().map(draw).collect();
    for (nut, is_over, answers) in drawn {
        match is_over {
            true => world.edit(nut).remove::<GuiCalls>(),
            false => world.edit(nut).insert(GuiCalls { calls: Vec::new(), answers }),
        };
    }
}

impl Drawer<'_> {
    fn container(&mut self, ui: &mut Ui, name: &str, calls: &[GuiCall]) {
        ui::set_owner(ui.ctx(), self.owner);
        let title = match &calls[0] {
            &GuiCall::Hud(anchor) => return ui.hud(anchor, |ui| self.rows(ui, &calls[1..])),
            GuiCall::Menu => return ui.menu(|ui| self.rows(ui, &calls[1..])),
            GuiCall::Window(title) => title,
            _ => name,
        };
        let window = Window::new(self.words(ui, title)).id(self.owner.with(("window", title)));
        window
            .resizable(false)
            .constrain_to(ui.available_rect_before_wrap())
            .show(ui.ctx(), |ui| self.rows(ui, calls));
    }

    fn rows(&mut self, ui: &mut Ui, calls: &[GuiCall]) {
        for row in calls.chunk_by(|last, next| [last, next].contains(&&GuiCall::SameLine)) {
            match row {
                [alone] => self.widget(ui, alone),
                _ => _ = ui.horizontal(|ui| row.iter().for_each(|call| self.widget(ui, call))),
            }
        }
    }

    fn widget(&mut self, ui: &mut Ui, call: &GuiCall) {
        let answer = match call {
            GuiCall::Window(_) | GuiCall::Hud(_) | GuiCall::Menu | GuiCall::SameLine => return,
            GuiCall::Separator => return drop(ui.separator()),
            GuiCall::Label(words) => return drop(ui.label(self.text(ui, words))),
            GuiCall::Image(texture, size) => {
                let mut image = ui.texture(texture);
                image.size = if size.cmpgt(Vec2::ZERO).all() {
                    size.min(Vec2::splat(1e4)).to_array().into()
                } else {
                    image.size
                };
                return drop(ui.image(image));
            }
            GuiCall::Progress(share) => {
                return drop(ui.add(ProgressBar::new(share.max(0.0)).desired_width(200.0)));
            }
            GuiCall::Button(label) => {
                ui.button(self.words(ui, label)).clicked().then_some((label, GuiAnswer::Bool(true)))
            }
            &GuiCall::Checkbox(ref label, mut checked) => ui
                .checkbox(&mut checked, self.words(ui, label))
                .changed()
                .then_some((label, GuiAnswer::Bool(checked))),
            &GuiCall::Slider(ref label, [mut value, least, most]) => {
                let slider = Slider::new(&mut value, least..=most).text(self.words(ui, label));
                ui.add(slider.clamping(egui::SliderClamping::Edits))
                    .changed()
                    .then_some((label, GuiAnswer::Number(value)))
            }
            GuiCall::TextField(label, text) => {
                let (mut text, id) = (text.clone(), self.owner.with(label));
                let row = |ui: &mut Ui| {
                    ui.label(self.words(ui, label));
                    ui.add(TextEdit::singleline(&mut text).id(id).char_limit(4096)).changed()
                };
                ui.horizontal(row).inner.then_some((label, GuiAnswer::Text(text)))
            }
            &GuiCall::Choice(ref label, ref options, mut chosen) => {
                let option = |at: usize| {
                    options.get(at).map(|it| translate(self.world, it)).unwrap_or_default()
                };
                let list = ComboBox::new(self.owner.with(label), self.words(ui, label));
                list.show_index(ui, &mut chosen, options.len(), option)
                    .changed()
                    .then_some((label, GuiAnswer::Number(chosen as f64)))
            }
        };
        self.answers.extend(answer.map(|(label, answer)| (label.clone(), answer)));
    }

    fn words(&self, ui: &Ui, label: &str) -> WidgetText {
        self.text(ui, label.split_once(HIDDEN).map_or(label, |(shown, _)| shown))
    }

    fn text(&self, ui: &Ui, text: &str) -> WidgetText {
        let style = ui.style().override_text_style.clone().unwrap_or(egui::TextStyle::Body);
        let size = font_size(style.resolve(ui.style()).size);
        text::layout(ui, &translate(self.world, text), size, f32::INFINITY).into()
    }
}
