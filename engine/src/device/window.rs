//! A real window, on winit.
//!
//! The main thread only serves the window, since every platform wants that done there. The game runs
//! on another, so it does not freeze while Windows holds the main thread during a drag.

use super::{Device, keys};
use crate::engine::graphics_error;
use crate::error::{Error, ErrorKind};
use crate::input::{InputEvent, Key};
use crate::options::Options;
use crossbeam::channel::{Receiver, Sender, bounded};
use glam::{DVec2, UVec2};
use parking_lot::Mutex;
use scurry_render::{RenderError, Renderer};
use std::panic::resume_unwind;
use std::sync::Arc;
use std::time::Duration;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{
    DeviceEvent, DeviceId, ElementState, MouseScrollDelta, StartCause, WindowEvent,
};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{CursorGrabMode, Window, WindowId};

const GRAB_RETRY: Duration = Duration::from_millis(100);

/// What a touchpad scrolls by for each line that a wheel would.
const PIXELS_PER_LINE: f64 = 40.0;

/// The renderer of a window that has opened, or why none has.
type Opened = Result<Renderer, Error>;

/// From the game's thread to the main thread.
enum Request {
    LockMouse(bool),
    Restart(Box<Renderer>, Sender<(Box<Renderer>, Result<(), RenderError>)>),
    Exit,
}

/// From the main thread to the game's.
#[derive(Default)]
struct News {
    events: Vec<InputEvent>,
    warnings: Vec<Error>,
    closed: bool,
}

/// The game's end.
struct Remote {
    news: Arc<Mutex<News>>,
    requests: EventLoopProxy<Request>,
    mouse_locked: bool,
}

/// The main thread's end.
struct Host<'a> {
    options: &'a Options,
    news: Arc<Mutex<News>>,
    /// Takes the renderer to the game's thread, once there is a window.
    opened: Option<Sender<Opened>>,
    window: Option<Arc<Window>>,
    focused: bool,
    wants_grab: bool,
    grab: CursorGrabMode,
    /// The latest motion of the mouse, if a copy of it is still to come.
    echo: Option<DVec2>,
}

/// Opens a window, and serves it on this thread while `game` runs on another. This must be the main
/// thread, and a process can do it only once.
pub(crate) fn with_window<R: Send>(
    options: &Options,
    game: impl FnOnce(Renderer, Box<dyn Device>) -> R + Send,
) -> Result<R, Error> {
    let event_loop: EventLoop<Request> =
        EventLoop::with_user_event().build().map_err(|cause| no_window(&cause))?;
    let (opened, renderer): (Sender<Opened>, Receiver<Opened>) = bounded(1);
    let news: Arc<Mutex<News>> = Arc::default();
    let remote: Remote = Remote {
        news: Arc::clone(&news),
        requests: event_loop.create_proxy(),
        mouse_locked: false,
    };
    let mut host: Host<'_> = Host {
        options,
        news,
        opened: Some(opened),
        window: None,
        focused: true,
        wants_grab: false,
        grab: CursorGrabMode::None,
        echo: None,
    };

    std::thread::scope(|scope| {
        let play = move || -> Result<R, Error> {
            let renderer: Renderer =
                renderer.recv().map_err(|_| no_window(&"the display went away"))??;
            Ok(game(renderer, Box::new(remote)))
        };
        let thread = std::thread::Builder::new().name("game".into()).spawn_scoped(scope, play);
        let thread =
            thread.map_err(|cause: std::io::Error| Error::new(ErrorKind::Threads, &[&cause]))?;
        if let Err(cause) = event_loop.run_app(&mut host) {
            log::error!("the window stopped: {cause}");
        }
        host.opened = None;
        host.news.lock().closed = true;
        thread.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// winit's own messages start with where in its source they arose.
fn no_window(cause: &dyn std::fmt::Display) -> Error {
    let cause: String = cause.to_string();
    let plain: Option<&str> =
        cause.split_once(".rs:").and_then(|(_, rest)| Some(rest.split_once(": ")?.1));
    Error::new(ErrorKind::Window, &[&plain.unwrap_or(&cause).trim_end_matches('.')])
}

impl Device for Remote {
    fn poll(&mut self, events: &mut Vec<InputEvent>, warnings: &mut Vec<Error>) -> bool {
        let news: &mut News = &mut self.news.lock();
        events.append(&mut news.events);
        warnings.append(&mut news.warnings);
        !news.closed
    }

    fn set_mouse_locked(&mut self, locked: bool) {
        if std::mem::replace(&mut self.mouse_locked, locked) != locked {
            self.request(Request::LockMouse(locked));
        }
    }

    fn restart(&mut self, renderer: &mut Renderer) -> Result<(), RenderError> {
        let (reply, answer) = bounded(1);
        self.request(Request::Restart(
            Box::new(std::mem::replace(renderer, Renderer::null()?)),
            reply,
        ));
        // A request that arrives as the event loop ends may be neither answered nor dropped.
        while !self.news.lock().closed {
            if let Ok((restarted, outcome)) = answer.recv_timeout(GRAB_RETRY) {
                *renderer = *restarted;
                return outcome;
            }
        }
        Ok(())
    }
}

impl Remote {
    /// Once the event loop has ended there is nobody to ask, and `poll` says so.
    fn request(&self, request: Request) {
        drop(self.requests.send_event(request));
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.request(Request::Exit);
    }
}

impl Host<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Renderer, Error> {
        let size: PhysicalSize<u32> = self.options.window_size.into();
        let attributes = Window::default_attributes()
            .with_title(&self.options.window_name)
            .with_inner_size(size);
        let window: Arc<Window> =
            Arc::new(event_loop.create_window(attributes).map_err(|cause| no_window(&cause))?);
        self.tell(resized(window.inner_size()));
        self.window = Some(Arc::clone(&window));
        Renderer::window(window, self.options.vsync).map_err(graphics_error)
    }

    fn tell(&self, event: InputEvent) {
        self.news.lock().events.push(event);
    }

    fn tell_key(&self, key: Option<Key>, state: ElementState) {
        if let Some(key) = key {
            self.tell(if state.is_pressed() {
                InputEvent::Press(key)
            } else {
                InputEvent::Release(key)
            });
        }
    }

    /// X11 reports each motion twice in a row to the client that confines the pointer: once for the
    /// grab, and once as to any other. Wayland locks the pointer and does not confine it.
    fn tell_motion(&mut self, delta: DVec2) {
        if self.echo.take() != Some(delta) {
            let on_x11: bool = cfg!(all(unix, not(target_vendor = "apple")));
            self.echo = (on_x11 && self.grab == CursorGrabMode::Confined).then_some(delta);
            self.tell(InputEvent::Mouse(delta.as_vec2()));
        }
    }

    /// Holds the mouse while the game wants it and the window has the focus. Each platform has only
    /// one of the two modes, and any may refuse for a while.
    fn follow_grab(&mut self, event_loop: &ActiveEventLoop) {
        let (Some(window), wanted): (&Option<Arc<Window>>, bool) =
            (&self.window, self.wants_grab && self.focused)
        else {
            return;
        };
        event_loop.set_control_flow(ControlFlow::Wait);
        window.set_cursor_visible(!wanted);
        let modes: &[CursorGrabMode] = match wanted {
            true => &[CursorGrabMode::Locked, CursorGrabMode::Confined],
            false => &[CursorGrabMode::None],
        };
        let granted =
            modes.iter().find(|mode: &&CursorGrabMode| window.set_cursor_grab(**mode).is_ok());
        (self.grab, self.echo) = (granted.copied().unwrap_or(CursorGrabMode::None), None);
        if wanted && granted.is_none() {
            self.news.lock().warnings.push(ErrorKind::MouseLock.into());
            event_loop.set_control_flow(ControlFlow::wait_duration(GRAB_RETRY));
        }
    }
}

fn resized(size: PhysicalSize<u32>) -> InputEvent {
    InputEvent::Resize(UVec2::new(size.width, size.height))
}

impl ApplicationHandler<Request> for Host<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(opened) = self.opened.take() {
            drop(opened.send(self.open(event_loop)));
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. })
            && self.grab == CursorGrabMode::None
        {
            self.follow_grab(event_loop);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, request: Request) {
        match request {
            Request::LockMouse(locked) => {
                self.wants_grab = locked;
                self.follow_grab(event_loop);
            }
            Request::Restart(mut renderer, reply) => {
                let outcome: Result<(), RenderError> = renderer.restart();
                drop(reply.send((renderer, outcome)));
            }
            Request::Exit => event_loop.exit(),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.news.lock().closed = true,
            WindowEvent::Resized(size) => self.tell(resized(size)),
            WindowEvent::Focused(focused) => {
                self.focused = focused;
                if !focused {
                    self.tell(InputEvent::FocusLost);
                }
                self.follow_grab(event_loop);
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                self.tell_key(keys::from_keyboard(event.physical_key), event.state);
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.tell_key(keys::from_mouse(button), state)
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.echo = None;
                self.tell(InputEvent::Pointer(DVec2::new(position.x, position.y).as_vec2()));
            }
            WindowEvent::MouseWheel { delta, .. } => self.tell(InputEvent::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines,
                MouseScrollDelta::PixelDelta(pixels) => (pixels.y / PIXELS_PER_LINE) as f32,
            })),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, true) = (event, self.focused) {
            self.tell_motion(delta.into());
        }
    }
}
