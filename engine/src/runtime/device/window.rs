//! A real window, on winit.
//!
//! The main thread only serves the window, since every platform wants that done there. The game
//! runs on another, so it does not freeze while Windows holds the main thread during a drag.

use super::clipboard::Clipboard;
use super::proxy::{Request, WindowEvents, WindowProxy};
use super::{Device, Refresh, keys, run_on_game_thread};
use crate::base::{Error, ErrorKind, InputEvent, Key, WindowChange, graphics_error};
use crate::features::modules::Modules;
use crossbeam::channel::{Receiver, Sender, bounded};
use glam::{DVec2, UVec2, Vec2};
use parking_lot::Mutex;
use scurry_assets::Texture;
use scurry_render::Renderer;
use std::sync::Arc;
use std::time::Duration;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event::{
    DeviceEvent, DeviceId, ElementState, Ime, KeyEvent, MouseScrollDelta, StartCause, WindowEvent,
};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::ModifiersState;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{CursorGrabMode, Fullscreen, Icon, Window, WindowId};

/// How soon a grab of the mouse that was refused is tried again.
const GRAB_RETRY: Duration = Duration::from_millis(100);
/// How long a system that ends the process waits for the game to shut down.
const SHUTDOWN: Duration = Duration::from_secs(5);

/// The pixels of touchpad scrolling that count as one line of a mouse wheel.
const PIXELS_PER_LINE: f64 = 40.0;

/// The renderer of the opened window, or the error from opening it.
type OpenResult = Result<Renderer, Error>;

/// The window and its event handler, on the main thread.
struct WindowHost {
    modules: Arc<Modules>,
    wanted: crate::base::Window,
    icon: Option<Icon>,
    shared: Arc<Mutex<WindowEvents>>,
    /// Disconnects when the game has shut down.
    running: Receiver<()>,
    /// Takes the renderer to the game's thread, once there is a window.
    opened: Option<Sender<OpenResult>>,
    window: Option<Arc<Window>>,
    resize_due: bool,
    focused: bool,
    modifiers: ModifiersState,
    clipboard: Clipboard,
    /// Whether the input method is on.
    has_caret: bool,
    wants_grab: bool,
    grab: CursorGrabMode,
    /// The latest mouse motion, if X11 is still to report its duplicate.
    duplicate: Option<DVec2>,
}

/// Opens a window, and serves it on this thread while `game` runs on another. This must be the main
/// thread, and a process can do it only once.
pub(super) fn with_window<R: Send>(
    wanted: &crate::base::Window,
    icon: Option<&Texture>,
    modules: &Arc<Modules>,
    game: impl FnOnce(Renderer, Box<dyn Device>) -> R + Send,
) -> Result<R, Error> {
    let mut builder = EventLoop::with_user_event();
    // That menu's Quit ends the process without asking the game.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|cause| no_window(&cause))?;
    let ((opened, renderer), (is_running, running)) = (bounded(1), bounded(0));
    let shared = Arc::default();
    let proxy = WindowProxy::new(&shared, event_loop.create_proxy(), is_running);
    let mut host = WindowHost {
        modules: Arc::clone(modules),
        wanted: wanted.clone(),
        icon: icon.and_then(|it| Icon::from_rgba(it.to_rgba8(), it.size()[0], it.size()[1]).ok()),
        shared,
        running,
        opened: Some(opened),
        window: None,
        resize_due: false,
        focused: true,
        modifiers: ModifiersState::empty(),
        clipboard: Clipboard::default(),
        has_caret: false,
        wants_grab: false,
        grab: CursorGrabMode::None,
        duplicate: None,
    };

    let play = move || {
        let renderer = renderer.recv().map_err(|_| no_window(&"the display went away"))??;
        Ok(game(renderer, Box::new(proxy)))
    };
    run_on_game_thread(play, || {
        if let Err(cause) = event_loop.run_app(&mut host) {
            log::error!("the window stopped: {cause}");
        }
        host.opened = None;
        host.shared.lock().closed = true;
    })
}

/// Makes a window error, without the source location that starts winit's messages.
fn no_window(cause: &dyn std::fmt::Display) -> Error {
    let cause = cause.to_string();
    let plain = cause.split_once(".rs:").and_then(|(_, rest)| Some(rest.split_once(": ")?.1));
    Error::new(ErrorKind::Window, &[&plain.unwrap_or(&cause).trim_end_matches('.')])
}

impl WindowHost {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Renderer, Error> {
        let attributes = Window::default_attributes()
            .with_title(&self.wanted.name)
            .with_window_icon(self.icon.take())
            .with_inner_size(self.size())
            .with_fullscreen(self.fullscreen());
        let window =
            Arc::new(event_loop.create_window(attributes).map_err(|cause| no_window(&cause))?);
        self.emit(resized(window.inner_size()));
        self.emit(InputEvent::Scale(window.scale_factor() as f32));
        self.window = Some(Arc::clone(&window));
        self.note_refresh();
        self.modules.renderer(Some(window)).map_err(graphics_error)
    }

    /// Looks up the refresh of the window's display. On Wayland, a window is on none until it shows.
    fn note_refresh(&self) {
        let Some(window) = &self.window else { return };
        let monitor = window.current_monitor().or_else(|| window.available_monitors().next());
        let millihertz =
            monitor.and_then(|it| it.refresh_rate_millihertz()).filter(|&it| it >= 1000);
        let display = window.display_handle().map(|it| it.as_raw());
        self.shared.lock().refresh = millihertz.map(|millihertz| Refresh {
            period: Duration::from_secs(1000) / millihertz,
            blocks: !matches!(display, Ok(RawDisplayHandle::Wayland(_))),
        });
    }

    fn size(&self) -> Size {
        let [width, height]: [u32; 2] = self.wanted.size.into();
        match self.wanted.high_dpi {
            true => LogicalSize::new(width, height).into(),
            false => PhysicalSize::new(width, height).into(),
        }
    }

    fn fullscreen(&self) -> Option<Fullscreen> {
        self.wanted.fullscreen.then_some(Fullscreen::Borderless(None))
    }

    fn change(&mut self, change: WindowChange) {
        self.wanted.apply(change.clone());
        let Some(window) = &self.window else { return };
        match change {
            WindowChange::Name(name) => window.set_title(&name),
            WindowChange::Fullscreen(_) => window.set_fullscreen(self.fullscreen()),
            WindowChange::Size(_) | WindowChange::HighDpi(_) => self.resize_due = true,
            // The frame packet carries it.
            WindowChange::VSync(_) => {}
            WindowChange::Clipboard(text) => self.clipboard.copy(text),
            WindowChange::Caret(pixel) => {
                if std::mem::replace(&mut self.has_caret, pixel.is_some()) != pixel.is_some() {
                    window.set_ime_allowed(pixel.is_some());
                }
                if let Some(UVec2 { x, y }) = pixel {
                    window
                        .set_ime_cursor_area(PhysicalPosition::new(x, y), PhysicalSize::new(1, 1));
                }
            }
        }
        // A size that is requested in fullscreen is applied when fullscreen ends.
        if !self.wanted.fullscreen
            && std::mem::take(&mut self.resize_due)
            && let Some(granted) = window.request_inner_size(self.size())
        {
            self.emit(resized(granted));
        }
    }

    /// Whether the held modifiers make a key a shortcut, which types no text. Control with Alt is
    /// how Windows reports AltGr, which types.
    fn in_shortcut(&self) -> bool {
        self.modifiers.super_key() || (self.modifiers.control_key() && !self.modifiers.alt_key())
    }

    fn emit_keyboard(&mut self, event: &KeyEvent, is_synthetic: bool) {
        let key = keys::from_keyboard(event.physical_key);
        // Synthetic events report the keys held on gaining focus. Drop the Tab of Alt+Tab.
        if is_synthetic {
            return self.emit_key(key.filter(|key| key.is_modifier()), event.state);
        }
        let is_quit = self.modifiers.super_key() && event.logical_key == "q";
        if cfg!(target_os = "macos") && is_quit && event.state.is_pressed() {
            return self.emit(InputEvent::CloseRequested);
        }
        if self.in_shortcut() && key == Some(Key::V) && event.state.is_pressed() {
            let pasted = self.clipboard.paste();
            // In one piece with the press, which must be in the same frame.
            let press = if event.repeat { InputEvent::Repeat } else { InputEvent::Press };
            return self.shared.lock().events.extend(pasted.into_iter().chain([press(Key::V)]));
        }
        match key {
            Some(key) if event.repeat => self.emit(InputEvent::Repeat(key)),
            _ => self.emit_key(key, event.state),
        }
        if let (Some(text), true) = (&event.text, event.state.is_pressed() && !self.in_shortcut()) {
            self.emit_text(text);
        }
    }

    fn emit_text(&self, text: &str) {
        let typed = text.chars().filter(|c| !c.is_control());
        self.shared.lock().events.extend(typed.map(InputEvent::Text));
    }

    fn emit_wheel(&self, delta: MouseScrollDelta) {
        let lines = match delta {
            MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
            MouseScrollDelta::PixelDelta(by) => {
                (DVec2::new(by.x, by.y) / PIXELS_PER_LINE).as_vec2()
            }
        };
        if lines.x != 0.0 {
            self.emit(InputEvent::SideWheel(lines.x));
        }
        if lines.y != 0.0 {
            self.emit(InputEvent::Wheel(lines.y));
        }
    }

    fn emit(&self, event: InputEvent) {
        self.shared.lock().events.push(event);
    }

    fn emit_key(&self, key: Option<Key>, state: ElementState) {
        let event = if state.is_pressed() { InputEvent::Press } else { InputEvent::Release };
        if let Some(key) = key {
            self.emit(event(key));
        }
    }

    /// X11 reports each motion twice in a row to the client that confines the pointer: once for the
    /// grab, and once as to any other. Wayland locks the pointer and does not confine it.
    fn emit_motion(&mut self, delta: DVec2) {
        if self.duplicate.take() != Some(delta) {
            let on_x11 = cfg!(all(unix, not(target_vendor = "apple")));
            self.duplicate = (on_x11 && self.grab == CursorGrabMode::Confined).then_some(delta);
            self.emit(InputEvent::Mouse(delta.as_vec2()));
        }
    }

    /// Grabs the mouse while the game wants it locked and the window has the focus. Each platform
    /// has only one of the two grab modes, and any may refuse for a while.
    fn update_grab(&mut self, event_loop: &ActiveEventLoop) {
        let (Some(window), wanted) = (&self.window, self.wants_grab && self.focused) else {
            return;
        };
        event_loop.set_control_flow(ControlFlow::Wait);
        window.set_cursor_visible(!wanted);
        // These systems pin the pointer where it is, even outside the window, where a click would go
        // to another program.
        if wanted && cfg!(any(windows, target_os = "macos")) {
            let PhysicalSize { width, height } = window.inner_size();
            window.set_cursor_position(PhysicalPosition::new(width / 2, height / 2)).ok();
        }
        let modes: &[CursorGrabMode] = match wanted {
            true => &[CursorGrabMode::Locked, CursorGrabMode::Confined],
            false => &[CursorGrabMode::None],
        };
        let granted = modes.iter().find(|mode| window.set_cursor_grab(**mode).is_ok());
        (self.grab, self.duplicate) = (granted.copied().unwrap_or(CursorGrabMode::None), None);
        if wanted && granted.is_none() {
            self.shared.lock().warnings.push(Error::of(ErrorKind::MouseLock));
            event_loop.set_control_flow(ControlFlow::wait_duration(GRAB_RETRY));
        }
    }
}

fn resized(size: PhysicalSize<u32>) -> InputEvent {
    InputEvent::Resize(UVec2::new(size.width, size.height))
}

impl ApplicationHandler<Request> for WindowHost {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(opened) = self.opened.take() {
            drop(opened.send(self.open(event_loop)));
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. })
            && self.grab == CursorGrabMode::None
        {
            self.update_grab(event_loop);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, request: Request) {
        match request {
            Request::LockMouse(locked) => {
                self.wants_grab = locked;
                self.update_grab(event_loop);
            }
            Request::Change(change) => self.change(change),
            Request::Restart(mut renderer, reply) => {
                let outcome = renderer.restart();
                drop(reply.send((renderer, outcome)));
            }
            Request::Exit => event_loop.exit(),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        // Wayland tells of no move, but the cursor enters again when a drag ends.
        if let WindowEvent::Moved(_)
        | WindowEvent::Resized(_)
        | WindowEvent::Focused(_)
        | WindowEvent::CursorEntered { .. } = event
        {
            self.note_refresh();
        }
        match event {
            WindowEvent::CloseRequested => self.emit(InputEvent::CloseRequested),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.emit(InputEvent::Scale(scale_factor as f32))
            }
            WindowEvent::Destroyed => self.shared.lock().closed = true,
            WindowEvent::Resized(size) => self.emit(resized(size)),
            WindowEvent::Focused(focused) => {
                self.focused = focused;
                self.emit(if focused { InputEvent::FocusGained } else { InputEvent::FocusLost });
                self.update_grab(event_loop);
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                self.emit_keyboard(&event, is_synthetic)
            }
            WindowEvent::Ime(Ime::Preedit(text, _)) => {
                self.shared.lock().events.extend(InputEvent::composing(&text))
            }
            WindowEvent::Ime(Ime::Commit(text)) => self.emit_text(&text),
            WindowEvent::ModifiersChanged(now) => self.modifiers = now.state(),
            WindowEvent::MouseInput { state, button, .. } => {
                self.emit_key(keys::from_mouse(button), state)
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.duplicate = None;
                self.emit(InputEvent::Cursor(DVec2::new(position.x, position.y).as_vec2()));
            }
            WindowEvent::CursorLeft { .. } => self.emit(InputEvent::CursorLeft),
            WindowEvent::MouseWheel { delta, .. } => self.emit_wheel(delta),
            _ => {}
        }
    }

    /// When the player logs out of macOS, or quits from its Dock, the process ends right after this.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        (self.opened, self.shared.lock().closed) = (None, true);
        self.running.recv_timeout(SHUTDOWN).ok();
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, true) = (event, self.focused) {
            self.emit_motion(delta.into());
        }
    }
}
