//! The game's one egui pass of each frame, and the two ways to draw in it.
//!
//! ```text
//! "gui input"   translate events, and keep from the game those that last frame's GUI wants
//! any time      closures draw, one at a time. The first begins the pass
//! "gui"         panels draw, the pass ends, and its triangles go to the picture
//! ```

use crate::events::{FrameInfo, Translator, is_navigation};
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
    /// The font that is installed in egui.
    font: Option<Arc<Font>>,
    /// The area outside egui's docked panels in the last frame, if that frame had a pass.
    free: Option<Rect>,
    /// The last frame drew something, so egui needs a pass in this frame to see it disappear.
    was_drawn: bool,
}

#[derive(Default)]
enum Pass {
    /// Between two frames, when nothing can be drawn.
    #[default]
    Closed,
    Pending(Box<RawInput>),
    Open,
}

/// Drawing egui from a hook.
#[expect(private_bounds, reason = "it is sealed")]
pub trait ContextGui: crate::sealed::Sealed {
    /// Has `draw` run at the next sync point, as one more hook of this nut: with its fields, the
    /// whole window as a [`Ui`], and its context. Write `|me: &mut Self, ui, cx| ...`.
    ///
    /// The drawing lasts for one frame, so call this from `update` or `late_update`. The closures
    /// of all nuts run one at a time, in source order.
    fn gui<T: Nut>(
        &mut self,
        draw: impl FnOnce(&mut T, &mut Ui, &mut Context<'_>) + Send + Sync + 'static,
    );
}

/// Drawing egui from code that has the [`World`].
#[expect(private_bounds, reason = "it is sealed")]
pub trait WorldGui: crate::sealed::Sealed {
    /// Runs `draw` now, with the whole window as a [`Ui`]. The drawing lasts for one frame. Outside
    /// a frame, or after the task `"gui"`, `draw` is not run.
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
            Pass::Closed => self.pass = Pass::Closed,
            Pass::Pending(input) => self.painter.egui.begin_pass(*input),
            Pass::Open => {}
        }
        matches!(self.pass, Pass::Open)
    }

    /// Which devices the GUI captures in this frame, going by the last frame's layout.
    fn input_capture(&self, events: &[InputEvent]) -> Capture {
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
        // A menu captures only navigation keys, so that the game sees the key that closes it.
        if self.panels.has_menu() || egui.egui_wants_keyboard_input() {
            for event in events.iter().filter(|event| is_navigation(**event)) {
                let is_pad = matches!(event, InputEvent::PadPress(..));
                capture |= if is_pad { Capture::PADS } else { Capture::KEYBOARD };
            }
        }
        capture
    }

    fn sync_font(&mut self, world: &World) {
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
    // Catch a panic so that egui gets its root `Ui` back, or nobody else could draw.
    let outcome = egui.root_ui(|ui| catch_unwind(AssertUnwindSafe(|| draw(ui, world))));
    Some(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
}

pub(crate) fn begin_frame(world: &mut World) {
    world.with_extension(|screen: &mut Screen, world| {
        screen.sync_font(world);
        let frame = FrameInfo {
            pixels_per_point: pixels_per_point(world),
            dt: world.time().real_dt(),
            is_mouse_locked: world.is_mouse_locked(),
            is_typing: screen.painter.egui.text_edit_focused(),
        };
        let mut input = screen.painter.next_input(world, frame.pixels_per_point);
        screen.translator.translate(world.raw_input(), &frame, &mut input.events);
        screen.queue.exchange(&mut input.events);
        let capture = screen.input_capture(world.raw_input().events());
        world.capture_input(capture);
        // egui must see every release event, even while nothing is drawn.
        let is_needed = screen.was_drawn || !input.events.is_empty();
        screen.pass = Pass::Pending(Box::new(input));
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
