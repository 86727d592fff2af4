//! The game's one egui pass of each frame, and the two ways to draw in it.
//!
//! ```text
//! "gui input"   translate events, and keep from the game those that last frame's GUI wants
//! any time      closures draw, one at a time. The first begins the pass
//! "gui"         panels draw, the pass ends, and its triangles go to the picture
//! ```

use crate::calls::{self, GuiCalls};
use crate::checkpoint::EguiCheckpoint;
use crate::events::{FrameInfo, Translator, is_navigation, is_press};
use crate::font::Fonts;
use crate::painter::Painter;
use crate::panels::Panels;
use crate::plugin::{fonts, pixels_per_point};
use crate::queue::EventQueue;
use crate::widgets::PanelNut;
use crate::{ties, ui};
use egui::{Id, Order, OutputCommand, RawInput, Rect, Ui};
use scurry::{
    Capture, Context, Error, Extension, InputEvent, Nut, NutId, Scope, WindowChange, World,
};
use std::mem::{replace, take};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

#[derive(Default)]
pub(crate) struct Screen {
    painter: Painter,
    translator: Translator,
    queue: EventQueue,
    panels: Panels,
    pass: Pass,
    /// The game's fonts that are installed in egui.
    fonts: Fonts,
    /// Whether the GUI is a host's, whose own text keeps the built-in font.
    has_host: bool,
    /// Whether the run's first frame has begun.
    has_begun: bool,
    /// The area outside egui's docked panels in the last frame, if that frame had a pass.
    free: Option<Rect>,
    /// The last frame drew something, so egui needs a pass in this frame to see it disappear.
    was_drawn: bool,
    /// How many games have been loaded.
    loads: u64,
    /// A load or a restore has replaced the nuts since the last frame.
    has_jumped: bool,
    /// egui's own state, if this is a checkpoint. A checkpoint shares the context.
    saved: Option<Box<EguiCheckpoint>>,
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

    fn new(_: &(), world: &mut World) -> Self {
        let screen = Self { has_host: world.host().is_some(), ..Self::default() };
        // egui's animations move widgets, and cannot be copied for a checkpoint.
        if !screen.has_host {
            screen.painter.egui.all_styles_mut(|style| style.animation_time = 0.0);
        }
        screen
    }

    fn clone_for_checkpoint(&self) -> Option<Self> {
        let saved = Box::new(EguiCheckpoint::of(&self.painter.egui));
        Some(Self { saved: Some(saved), ..self.with_painter(self.painter.share()) })
    }

    fn restore(&mut self, checkpoint: &Self) {
        checkpoint.saved.iter().for_each(|saved| saved.restore(&mut self.painter));
        self.painter.seconds = checkpoint.painter.seconds;
        self.install_fonts(checkpoint.fonts.clone());
        let placeholder = self.painter.share();
        *self = checkpoint.with_painter(replace(&mut self.painter, placeholder));
    }
}

impl Screen {
    pub fn note_restore(&mut self) {
        self.has_jumped = true;
    }

    pub fn note_load(&mut self) {
        (self.has_jumped, self.loads) = (true, self.loads + 1);
        self.panels.forget_caret();
    }

    /// A copy of the state between two frames, around another painter.
    fn with_painter(&self, painter: Painter) -> Self {
        Self {
            painter,
            translator: self.translator.clone(),
            queue: self.queue.clone(),
            panels: self.panels.clone(),
            pass: Pass::Closed,
            fonts: self.fonts.clone(),
            saved: None,
            ..*self
        }
    }

    /// The root of the ids of a world's widgets. A nut's id alone would not do, since it stands for
    /// another nut in another state or in a loaded game.
    fn game_id(&self, world: &World) -> Id {
        Id::unique((world.state(), self.loads))
    }

    /// Begins this frame's pass, unless it has begun. False outside a frame.
    fn open(&mut self) -> bool {
        match replace(&mut self.pass, Pass::Open) {
            Pass::Closed => self.pass = Pass::Closed,
            Pass::Pending(input) => self.painter.begin_pass(*input),
            Pass::Open => {}
        }
        matches!(self.pass, Pass::Open)
    }

    /// Which devices the GUI captures in this frame, going by the last frame's layout.
    fn input_capture(&self, events: &[InputEvent]) -> Capture {
        let Some(free) = self.free else { return Capture::empty() };
        if self.panels.waiting.is_some() {
            return Capture::all();
        }
        let egui = &self.painter.egui;
        let is_covered = |point| {
            !free.contains(point)
                || self.panels.covers(point)
                || egui.layer_id_at(point).is_some_and(|it| it.order != Order::Background)
        };
        let mut capture = Capture::empty();
        let is_pointed_at = self.translator.pointer.is_some_and(is_covered);
        capture.set(Capture::POINTER, is_pointed_at || egui.egui_is_using_pointer());
        capture.set(Capture::KEYBOARD, self.panels.is_typing || egui.text_edit_focused());
        // A menu captures only navigation keys, so that the game sees the key that closes it.
        if self.panels.has_menu() || egui.egui_wants_keyboard_input() {
            for event in events.iter().filter(|event| is_navigation(**event)) {
                let is_pad = matches!(event, InputEvent::PadPress(..));
                capture |= if is_pad { Capture::PADS } else { Capture::KEYBOARD };
            }
        }
        capture
    }

    fn install_fonts(&mut self, fonts: Fonts) {
        if !fonts.is_same(&self.fonts) {
            self.painter.egui.set_fonts(fonts.definitions(!self.has_host));
            (self.fonts, self.painter.seen_glyphs) = (fonts, Default::default());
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
    ui::set_owner(&egui, world.extension::<Screen>()?.game_id(world).with(owner));
    // Catch a panic so that egui gets its root `Ui` back, or nobody else could draw.
    let outcome = egui.root_ui(|ui| catch_unwind(AssertUnwindSafe(|| draw(ui, world))));
    Some(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
}

pub(crate) fn begin_frame(world: &mut World) {
    world.with_extension(|screen: &mut Screen, world| {
        if !replace(&mut screen.has_begun, true) && !screen.has_host {
            ties::apply_kept_settings(world);
        }
        screen.panels.rebinder.adopt_new_actions(world);
        screen.install_fonts(fonts(world));
        if take(&mut screen.has_jumped) {
            screen.panels.adopt_menu(world);
        }
        let frame = FrameInfo {
            pixels_per_point: pixels_per_point(world),
            dt: world.time().real_dt(),
            is_mouse_locked: world.is_mouse_locked(),
            is_typing: screen.painter.egui.text_edit_focused(),
        };
        let mut input = screen.painter.next_input(world, frame.pixels_per_point);
        screen.translator.translate(world.raw_input(), &frame, &mut input.events);
        if screen.panels.waiting.is_some() {
            // The press is for the binding alone.
            input.events.retain(|event| !is_press(event));
        }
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
        if world.all::<PanelNut>().next().is_some() || world.all_with::<GuiCalls>().next().is_some()
        {
            screen.open();
        }
        (screen.free, screen.was_drawn) = (None, false);
        if !matches!(take(&mut screen.pass), Pass::Open) {
            return;
        }
        let game = screen.game_id(world);
        screen.painter.egui.root_ui(|ui| {
            screen.free = Some(ui.available_rect_before_wrap());
            screen.panels.show(ui, game, world);
            calls::show(ui, game, world);
        });
        let mut output = screen.painter.egui.end_pass();
        for command in output.platform_output.commands.drain(..) {
            if let OutputCommand::CopyText(text) = command {
                screen.translator.clipboard.clone_from(&text);
                world.change_window(WindowChange::Clipboard(text));
            }
        }
        screen.was_drawn = !output.shapes.is_empty();
        screen.painter.paint(output, world);
    });
}
