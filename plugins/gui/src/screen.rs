//! The game's one egui pass of each frame, and the two ways to draw in it.
//!
//! ```text
//! "gui input"   translate events, and keep from the game those that last frame's GUI wants
//! any time      closures draw, one at a time. The first begins the pass
//! "gui"         panels draw, the pass ends, and its triangles go to the picture
//! ```

use crate::events::{Setting, Translator, navigates};
use crate::font::Font;
use crate::painter::Painter;
use crate::panels::Panels;
use crate::plugin::{pixels_per_point, settings};
use crate::queue::EventQueue;
use crate::ui;
use crate::widgets::PanelNut;
use egui::{Order, OutputCommand, RawInput, Rect, Ui};
use scurry::{Capture, Context, Error, Extension, Handle, InputEvent, Nut, NutId, Scope, World};
use std::mem::{replace, take};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Screen {
    painter: Painter,
    translator: Translator,
    queue: EventQueue,
    panels: Panels,
    pass: Pass,
    /// The font that egui has.
    font: Option<Arc<Font>>,
    /// The part of the window that egui's docked panels left in the last frame, if it had a pass.
    free: Option<Rect>,
    /// The last frame drew something, so this one must have a pass for egui to see that it is gone.
    was_drawn: bool,
}

#[derive(Default)]
enum Pass {
    /// Between two frames, when nothing can be drawn.
    #[default]
    Over,
    Due(Box<RawInput>),
    Open,
}

/// Drawing egui from a hook.
#[expect(private_bounds, reason = "it is sealed")]
pub trait ContextGui: crate::sealed::Sealed {
    /// Has `draw` run at the next sync point, as one more hook of this nut: with its fields, the
    /// whole window as a [`Ui`], and its context. Write `|me: &mut Self, ui, cx| ...`.
    ///
    /// What it draws shows in this frame alone, so call it from `update` or `late_update`. The
    /// closures of all nuts run one at a time, in source order.
    fn gui<T: Nut>(
        &mut self,
        draw: impl FnOnce(&mut T, &mut Ui, &mut Context<'_>) + Send + Sync + 'static,
    );
}

/// Drawing egui with the whole world in hand.
#[expect(private_bounds, reason = "it is sealed")]
pub trait WorldGui: crate::sealed::Sealed {
    /// Runs `draw` now, with the whole window as a [`Ui`]. What it draws shows in this frame alone.
    /// Outside a frame, or after the task `"gui"`, it is not run.
    fn gui<R>(&mut self, draw: impl FnOnce(&mut Ui, &mut World) -> R) -> Option<R>;

    /// egui's context, to set its style or its options. It lasts for the whole run.
    fn egui(&self) -> Option<&egui::Context>;
}

impl ContextGui for Context<'_> {
    fn gui<T: Nut>(
        &mut self,
        draw: impl FnOnce(&mut T, &mut Ui, &mut Context<'_>) + Send + Sync + 'static,
    ) {
        let me = self.id();
        self.edit(me).with_world(move |world, nut| {
            if world.fields::<T>(nut).is_none() {
                let cause = format!("`gui` is for a nut that is a {}", std::any::type_name::<T>());
                return world.report(Error::custom(cause));
            }
            draw_for(nut, world, |ui, world| world.run_hook(nut, |me, cx| draw(me, ui, cx)));
        });
    }
}

impl WorldGui for World {
    fn gui<R>(&mut self, draw: impl FnOnce(&mut Ui, &mut World) -> R) -> Option<R> {
        draw_for(NutId::ROOT, self, draw)
    }

    fn egui(&self) -> Option<&egui::Context> {
        Some(&self.extension::<Screen>()?.painter.egui)
    }
}

impl Extension for Screen {
    type Settings = ();
    const SCOPE: Scope = Scope::Engine;

    fn new(_: &(), _: &mut World) -> Self {
        Self::default()
    }
}

impl Screen {
    /// Begins this frame's pass, unless it has begun. False outside a frame.
    fn open(&mut self) -> bool {
        match replace(&mut self.pass, Pass::Open) {
            Pass::Over => self.pass = Pass::Over,
            Pass::Due(input) => self.painter.egui.begin_pass(*input),
            Pass::Open => {}
        }
        matches!(self.pass, Pass::Open)
    }

    /// What the last frame's GUI takes of this frame's input.
    fn wants(&self, events: &[InputEvent]) -> Capture {
        let Some(free) = self.free else { return Capture::empty() };
        let egui = &self.painter.egui;
        let is_covered = |point| {
            !free.contains(point)
                || self.panels.covers(point)
                || egui.layer_id_at(point).is_some_and(|it| it.order != Order::Background)
        };
        let mut capture = Capture::empty();
        let is_pointed_at = self.translator.pointer.is_some_and(is_covered);
        capture.set(Capture::POINTER, is_pointed_at || egui.egui_is_using_pointer());
        capture.set(Capture::KEYBOARD, egui.text_edit_focused());
        // A menu leaves the other keys alone, so that the game sees the one that closes it.
        if self.panels.has_menu() || egui.egui_wants_keyboard_input() {
            for event in events.iter().filter(|event| navigates(**event)) {
                let is_pad = matches!(event, InputEvent::PadPress(..));
                capture |= if is_pad { Capture::PADS } else { Capture::KEYBOARD };
            }
        }
        capture
    }

    fn follow_font(&mut self, world: &World) {
        let font = settings(world).and_then(|it| it.font.as_ref()).map(Handle::get);
        if font.as_ref().map(Arc::as_ptr) != self.font.as_ref().map(Arc::as_ptr) {
            self.painter.egui.set_fonts(Font::definitions(font.as_deref()));
            self.font = font;
        }
    }
}

fn draw_for<R>(
    owner: NutId,
    world: &mut World,
    draw: impl FnOnce(&mut Ui, &mut World) -> R,
) -> Option<R> {
    let Some(screen) = world.extension_mut::<Screen>() else {
        world.report(Error::custom("cannot draw a GUI. Add the `GuiPlugin`"));
        return None;
    };
    let egui = screen.open().then(|| screen.painter.egui.clone())?;
    ui::set_owner(&egui, world.state(), owner);
    // egui must get its root back, or nobody else could draw.
    let outcome = egui.root_ui(|ui| catch_unwind(AssertUnwindSafe(|| draw(ui, world))));
    Some(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
}

pub(crate) fn begin_frame(world: &mut World) {
    world.with_extension(|screen: &mut Screen, world| {
        screen.follow_font(world);
        let setting = Setting {
            pixels_per_point: pixels_per_point(world),
            dt: world.time().real_dt(),
            is_aiming: world.is_mouse_locked(),
            is_typing: screen.painter.egui.text_edit_focused(),
        };
        let mut input = screen.painter.next_input(world, setting.pixels_per_point);
        screen.translator.translate(world.raw_input(), &setting, &mut input.events);
        screen.queue.exchange(&mut input.events);
        let capture = screen.wants(world.raw_input().events());
        world.capture_input(capture);
        // egui must hear of every release, even while nothing is drawn.
        let is_needed = screen.was_drawn || !input.events.is_empty();
        screen.pass = Pass::Due(Box::new(input));
        if is_needed {
            screen.open();
        }
    });
}

pub(crate) fn end_frame(world: &mut World) {
    world.with_extension(|screen: &mut Screen, world| {
        if world.all::<PanelNut>().next().is_some() {
            screen.open();
        }
        (screen.free, screen.was_drawn) = (None, false);
        if !matches!(take(&mut screen.pass), Pass::Open) {
            return;
        }
        screen.painter.egui.root_ui(|ui| {
            screen.free = Some(ui.available_rect_before_wrap());
            screen.panels.show(ui, world);
        });
        let mut output = screen.painter.egui.end_pass();
        for command in output.platform_output.commands.drain(..) {
            if let OutputCommand::CopyText(text) = command {
                screen.translator.clipboard = text;
            }
        }
        screen.was_drawn = !output.shapes.is_empty();
        screen.painter.paint(output, world);
    });
}
