//! The running editor and its frame loop.
//!
//! ```text
//! poll the disk > shortcuts > panels > dialog > actions > sync the world to the document
//! ```
//!
//! The editor runs before the game's hooks, so that in play they draw their GUI into the viewport.

mod actions;
mod answers;
mod files;
mod idle;
mod play;
mod workspace;

use crate::action::Action;
use crate::dialogs::Dialog;
use crate::dock::{Dock, Panels};
use crate::menus;
use crate::message_log::MessageLog;
use crate::open_files::{RecoveryFile, take_back_abandoned_move};
use crate::session::Session;
use crate::style::apply_style;
use idle::Idleness;
use scurry::glam::UVec2;
use scurry::{Error, InputEvent, SaveAction, WindowChange, World};
use scurry_gui::egui::{Id, Panel, Ui, UiBuilder};
use workspace::Memory;

/// The interval of polling the open files and of autosaving, in seconds.
const UPKEEP_PERIOD: f32 = 1.0;

/// A smaller game window is enlarged to this size.
const MIN_SIZE: UVec2 = UVec2::new(1280, 720);

/// The option that names the scene with which the game starts.
const FIRST_SCENE: &str = "On Load Nut";

pub struct Workbench {
    session: Session,
    dock: Dock,
    panels: Panels,
    dialog: Option<Dialog>,
    since_upkeep: f32,
    /// The text field that the open undo step belongs to.
    typing: Option<Id>,
    was_playing: bool,
    memory: Memory,
    idleness: Idleness,
    /// The editor quits as soon as the game has stopped, and discards unsaved work.
    is_leaving: bool,
}

impl Workbench {
    /// Opens the project as it was left, or else the scene that the game starts with.
    pub fn new(log: MessageLog, world: &mut World) -> Self {
        take_back_move(world, &log).unwrap_or_else(|error| log.report(&error));
        let (panels, session) = (Panels::new(world), Session::new(log, world));
        if world.window().fullscreen {
            world.change_window(WindowChange::Fullscreen(false));
        }
        if !world.is_headless() && world.window().size.cmplt(MIN_SIZE).any() {
            world.change_window(WindowChange::Size(world.window().size.max(MIN_SIZE)));
        }
        let dialog = RecoveryFile::find_abandoned(&session.files.folder)
            .map(|(recovered, drafts)| Dialog::Recover(recovered, drafts));
        let mut workbench = Self {
            session,
            dock: Dock::default(),
            panels,
            dialog,
            since_upkeep: 0.0,
            typing: None,
            was_playing: false,
            memory: Memory::default(),
            idleness: Idleness::default(),
            is_leaving: false,
        };
        workbench.restore_workspace(world);
        workbench
    }

    /// Draws the editor, and shrinks `window` to the viewport for whatever draws later.
    pub fn frame(&mut self, window: &mut Ui, world: &mut World) {
        self.prepare(world);
        let ui = &mut window.new_child(UiBuilder::new().id_salt("editor"));
        apply_style(ui.style_mut());
        match self.dialog {
            None => menus::read_shortcuts(ui, &mut self.session),
            Some(_) => ui.disable(),
        }
        ui.set_opacity(1.0);
        Panel::top("menus").show(ui, |ui| menus::bar(ui, &mut self.session, world));
        Panel::bottom("status").show(ui, |ui| menus::status(ui, &mut self.session));
        self.panels.viewport.rect = None;
        self.dock.show(ui, &mut self.panels, &mut self.session, world);
        menus::drag_label(ui, &self.session);

        if let Some(mut dialog) = self.dialog.take() {
            match dialog.ask(ui.ctx(), &self.session) {
                Some(answer) => self.answer(dialog, answer, world),
                None => self.dialog = Some(dialog),
            }
        }
        self.panels.hierarchy.end_rename(ui, &mut self.session);
        self.end_step(ui);
        self.session.is_typing &=
            self.panels.text.is_typing(ui) && self.session.requests.is_empty();
        for action in std::mem::take(&mut self.session.requests) {
            self.request(action, world);
        }
        if world.is_host() {
            self.session.sync(world);
        } else {
            self.session.playback.end_frame(world);
        }
        self.panels.viewport.finish(ui.pixels_per_point(), &self.session, world);
        self.panels.textures.finish(world);
        if self.idleness.can_skip_frame(ui, &self.session, world) {
            world.skip_drawing();
        }
        self.update_title(world);
        *window =
            window.new_child(UiBuilder::new().max_rect(self.panels.viewport.room_for_gui(world)));
    }

    /// Autosaves any unsaved work, unless the user has chosen to discard it.
    pub fn close(&mut self) {
        self.remember_workspace(true);
        if self.is_leaving {
            self.session.files.discard_autosave();
        } else if let Err(error) = self.session.files.autosave(true) {
            log::error!("{error}");
        }
    }

    /// Handles what has happened outside the editor since the last frame.
    fn prepare(&mut self, world: &mut World) {
        let session = &mut self.session;
        match (std::mem::replace(&mut self.was_playing, !world.is_host()), !world.is_host()) {
            (true, false) => {
                session.playback.reset();
                session.reapply_unsaved(world);
            }
            (false, true) => session.selected_in_play = session.counterpart_of_selection(world),
            _ => {}
        }
        if !world.is_host() {
            // A load gives each resource the saved game's value, or else its file's.
            if world.save_results().iter().any(|it| it.action == SaveAction::Load) {
                session.reapply_unsaved(world);
            }
            session.playback.begin_frame(world);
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
            session.reload(&[], world);
        }
        self.since_upkeep += world.time().real_dt();
        if self.since_upkeep >= UPKEEP_PERIOD {
            self.since_upkeep = 0.0;
            let mut errors = session.files.reload_changed();
            errors.extend(session.files.autosave(false).err());
            errors.iter().for_each(|error| session.log.report(error));
            self.remember_workspace(false);
        }
        if world.is_host() {
            self.session.sync(world);
        }
    }

    /// Ends the undo step, unless a button is still held or the same text field is still in use.
    fn end_step(&mut self, ui: &Ui) {
        let typing = ui.memory(|it| it.focused()).filter(|_| ui.text_edit_focused());
        let former = std::mem::replace(&mut self.typing, typing);
        // The press that leaves a field ends its step, and the drag that follows is another.
        let is_over = match former {
            Some(_) => former != typing,
            None => !ui.input(|it| it.pointer.any_down()),
        };
        if is_over {
            self.session.files.document.commit();
        }
    }

    fn update_title(&self, world: &mut World) {
        let mark = if self.session.files.unsaved(true).is_empty() { "" } else { " *" };
        let name = format!("{}{mark} - Scurry editor", self.session.files.scene_title());
        if world.window().name != name {
            world.change_window(WindowChange::Name(name));
        }
    }
}

/// Takes back a move that a kill has interrupted, before any file is opened.
fn take_back_move(world: &mut World, log: &MessageLog) -> Result<(), Error> {
    let Some(back) = take_back_abandoned_move(&world.folder())? else { return Ok(()) };
    log.info("The editor ended while it moved files. That move is taken back".into());
    // The engine has read the options as the move left them.
    let first = world.option(FIRST_SCENE)?.as_str().map(|it| world.folder().true_path(it));
    let former = first.and_then(|path| back.destination(&path));
    former.map_or(Ok(()), |path| world.set_option(FIRST_SCENE, path.into()))
}
