//! The game thread's end of the built-in window, and what passes between the two threads.

#[cfg(feature = "gamepad")]
use super::pads::Pads;
use super::{Device, Refresh};
use crate::base::{Error, InputEvent, WindowChange};
use crossbeam::channel::{Sender, bounded};
use parking_lot::Mutex;
use scurry_render::{RenderError, Renderer};
use std::sync::Arc;
use std::time::Duration;
use winit::event_loop::EventLoopProxy;

/// How often the wait for a renderer restart checks that the window is still open.
const CLOSE_CHECK: Duration = Duration::from_millis(100);

/// From the game's thread to the main thread.
pub(super) enum Request {
    LockMouse(bool),
    Change(WindowChange),
    Restart(Box<Renderer>, Sender<(Box<Renderer>, Result<(), RenderError>)>),
    Exit,
}

/// From the main thread to the game's.
#[derive(Default)]
pub(super) struct WindowEvents {
    pub events: Vec<InputEvent>,
    pub warnings: Vec<Error>,
    pub closed: bool,
    pub refresh: Option<Refresh>,
}

/// The window, as the game's thread sees it.
pub(super) struct WindowProxy {
    shared: Arc<Mutex<WindowEvents>>,
    requests: EventLoopProxy<Request>,
    mouse_locked: bool,
    /// Dropped with the game, which tells the main thread that it has shut down.
    _running: Sender<()>,
    #[cfg(feature = "gamepad")]
    pads: Option<Pads>,
}

impl Device for WindowProxy {
    fn poll(&mut self, events: &mut Vec<InputEvent>, warnings: &mut Vec<Error>) -> bool {
        #[cfg(feature = "gamepad")]
        if let Some(pads) = &mut self.pads {
            pads.poll(events);
        }
        let shared = &mut self.shared.lock();
        events.append(&mut shared.events);
        warnings.append(&mut shared.warnings);
        !shared.closed
    }

    fn set_mouse_locked(&mut self, locked: bool) {
        if std::mem::replace(&mut self.mouse_locked, locked) != locked {
            self.request(Request::LockMouse(locked));
        }
    }

    fn change_window(&mut self, change: WindowChange) {
        self.request(Request::Change(change));
    }

    fn refresh(&self) -> Option<Refresh> {
        self.shared.lock().refresh
    }

    fn restart(&mut self, renderer: &mut Renderer) -> Result<(), RenderError> {
        let (reply, answer) = bounded(1);
        let lent = Box::new(std::mem::replace(renderer, Renderer::null()?));
        self.request(Request::Restart(lent, reply));
        // A request that arrives as the event loop ends may be neither answered nor dropped.
        while !self.shared.lock().closed {
            if let Ok((restarted, outcome)) = answer.recv_timeout(CLOSE_CHECK) {
                *renderer = *restarted;
                return outcome;
            }
        }
        Ok(())
    }
}

impl WindowProxy {
    pub fn new(
        shared: &Arc<Mutex<WindowEvents>>,
        requests: EventLoopProxy<Request>,
        running: Sender<()>,
    ) -> Self {
        Self {
            shared: Arc::clone(shared),
            requests,
            mouse_locked: false,
            _running: running,
            #[cfg(feature = "gamepad")]
            pads: {
                let WindowEvents { events, warnings, .. }: &mut WindowEvents = &mut shared.lock();
                Pads::open(events).map_err(|warning| warnings.push(warning)).ok()
            },
        }
    }

    /// A failure to send is ignored: the event loop has ended, which `poll` reports.
    fn request(&self, request: Request) {
        drop(self.requests.send_event(request));
    }
}

impl Drop for WindowProxy {
    fn drop(&mut self) {
        self.request(Request::Exit);
    }
}
