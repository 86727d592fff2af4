//! The running editor: one frame of it, from the disk's news to the picture.
//!
//! ```text
//! look at the disk > shortcuts > panels > dialog > actions > the world follows the document
//! ```
//!
//! It runs before the game's hooks, so that in play those draw their GUI into the viewport.

mod actions;
mod answers;

use crate::action::Action;
use crate::desk::Claim;
use crate::dialogs::Dialog;
use crate::dock::{Dock, Panels, dress};
use crate::journal::Journal;
use crate::menus;
use crate::session::Session;
use scurry::glam::UVec2;
use scurry::{InputEvent, WindowChange, World};
use scurry_gui::egui::{Id, Panel, Ui, UiBuilder};

/// The seconds between two looks at the open files, and between two copies of unsaved work.
const UPKEEP_PERIOD: f32 = 1.0;

/// A game's smaller window is made this large.
const LEAST_SIZE: UVec2 = UVec2::new(1280, 720);

pub struct Workbench {
    session: Session,
    dock: Dock,
    panels: Panels,
    dialog: Option<Dialog>,
    since_upkeep: f32,
    /// The text field that the open step of the history belongs to.
    typing: Option<Id>,
    was_playing: bool,
    /// Whether the game had locked the mouse when it was paused.
    had_mouse: bool,
    /// It quits as soon as the game has stopped, and drops what is unsaved.
    is_leaving: bool,
}

impl Workbench {
    /// Opens the scene that the game starts with.
    pub fn new(journal: Journal, world: &mut World) -> Self {
        let (panels, mut session) = (Panels::new(world), Session::new(journal, world));
        let first = world.option("On Load Nut").unwrap_or_default();
        let opened = session.replace_document(world, |desk| desk.open_scene(first.as_str()));
        if session.check(opened).is_none() {
            session.replace_document(world, |desk| desk.open_scene(None)).ok();
        }
        session.follow(world);
        if world.window().fullscreen {
            world.change_window(WindowChange::Fullscreen(false));
        }
        if !world.is_headless() && world.window().size.cmplt(LEAST_SIZE).any() {
            world.change_window(WindowChange::Size(world.window().size.max(LEAST_SIZE)));
        }
        let dialog = Claim::left_behind(&session.desk.folder)
            .map(|(claim, drafts)| Dialog::Recover(claim, drafts));
        let (since_upkeep, typing, was_playing, had_mouse, is_leaving) = Default::default();
        Self {
            session,
            dock: Dock::default(),
            panels,
            dialog,
            since_upkeep,
            typing,
            was_playing,
            had_mouse,
            is_leaving,
        }
    }

    /// Draws the editor in the window, and leaves that `Ui` the viewport for whatever else draws.
    pub fn frame(&mut self, window: &mut Ui, world: &mut World) {
        self.prepare(world);
        let ui = &mut window.new_child(UiBuilder::new().id_salt("editor"));
        dress(ui.style_mut());
        match self.dialog {
            None => menus::listen(ui, &mut self.session),
            Some(_) => ui.disable(),
        }
        ui.set_opacity(1.0);
        Panel::top("menus").show(ui, |ui| menus::bar(ui, &mut self.session, world));
        Panel::bottom("status").show(ui, |ui| menus::status(ui, &mut self.session));
        self.panels.viewport.rect = None;
        self.dock.show(ui, &mut self.panels, &mut self.session, world);
        menus::name_dragged(ui, &self.session);

        if let Some(mut dialog) = self.dialog.take() {
            match dialog.ask(ui.ctx(), &self.session) {
                Some(answer) => self.answer(dialog, answer, ui.ctx(), world),
                None => self.dialog = Some(dialog),
            }
        }
        self.panels.hierarchy.end_rename(ui, &mut self.session);
        self.end_step(ui);
        self.session.is_typing &=
            self.panels.text.is_typing(ui) && self.session.requests.is_empty();
        for action in std::mem::take(&mut self.session.requests) {
            self.request(action, ui.ctx(), world);
        }
        if world.is_host() {
            self.session.follow(world);
        }
        self.panels.viewport.finish(ui.pixels_per_point(), &self.session, world);
        self.name_window(world);
        *window =
            window.new_child(UiBuilder::new().max_rect(self.panels.viewport.room_for_gui(world)));
    }

    /// Leaves a copy of any unsaved work, however the run has come to its end.
    pub fn close(&mut self) {
        if self.is_leaving {
            self.session.desk.discard_copy();
        } else if let Err(error) = self.session.desk.keep_copy(true) {
            log::error!("{error}");
        }
    }

    /// Takes in what has happened outside the editor since the last frame.
    fn prepare(&mut self, world: &mut World) {
        let session = &mut self.session;
        if std::mem::replace(&mut self.was_playing, !world.is_host()) && world.is_host() {
            session.restore_sheets(world);
        }
        if self.is_leaving {
            return world.quit();
        } else if world.raw_input().close_requested() {
            world.keep_open();
            self.dialog.take_if(|it| !matches!(it, Dialog::Unsaved(Action::Quit)));
            session.requests.push(Action::Quit);
        }
        if world.raw_input().events().contains(&InputEvent::FocusGained) {
            session.list_files();
        }
        self.since_upkeep += world.time().real_dt();
        if self.since_upkeep >= UPKEEP_PERIOD {
            self.since_upkeep = 0.0;
            let mut errors = session.desk.follow_disk();
            errors.extend(session.desk.keep_copy(false).err());
            errors.iter().for_each(|error| session.journal.report(error));
        }
        if world.is_host() {
            session.follow(world);
        }
    }

    /// One step of the history lasts as long as a button is held, or one text field is typed in.
    fn end_step(&mut self, ui: &Ui) {
        let typing = ui.memory(|it| it.focused()).filter(|_| ui.text_edit_focused());
        let former = std::mem::replace(&mut self.typing, typing);
        // The press that leaves a field ends its step, and the drag that follows is another.
        let is_over = match former {
            Some(_) => former != typing,
            None => !ui.input(|it| it.pointer.any_down()),
        };
        if is_over {
            self.session.desk.document.seal();
        }
    }

    fn name_window(&self, world: &mut World) {
        let mark = if self.session.desk.unsaved(true).is_empty() { "" } else { " *" };
        let name = format!("{}{mark} - Scurry editor", self.session.desk.scene_title());
        if world.window().name != name {
            world.change_window(WindowChange::Name(name));
        }
    }
}
