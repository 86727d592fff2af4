//! A native window module as the game's [`Device`]. All calls to it run on the main thread.

use super::{Device, run_on_game_thread};
use crate::base::{Control, Error, ErrorKind, InputEvent, WindowChange, graphics_error};
use crate::features::modules::Modules;
use crossbeam::channel::{Receiver, Sender, bounded};
use glam::Vec2;
use scurry_module::{
    Event, EventKind, Instance, NativeWindow, Out, Outcome, Size, Window, WindowRef,
};
use scurry_render::{RenderError, Renderer};
use std::sync::Arc;

/// A call for the main thread to make. The game's thread blocks until the request comes back.
enum Request {
    Poll(Vec<Event>),
    LockMouse(bool),
    Change(WindowChange),
    Restart(Box<Renderer>, Result<(), RenderError>),
}

struct ModuleProxy {
    path: String,
    requests: Sender<Request>,
    replies: Receiver<(Request, Outcome)>,
    events: Vec<Event>,
    mouse_locked: bool,
    errors: Vec<Error>,
}

/// Plays `game` on another thread while this one serves the window module. If no module is
/// configured, or it fails to open, `game` is given back.
pub(super) fn with_window<R: Send, G: FnOnce(Renderer, Box<dyn Device>) -> R + Send>(
    wanted: &crate::base::Window,
    modules: &Modules,
    game: G,
) -> Result<Result<R, Error>, G> {
    let Some((path, mut module)) = modules.window() else { return Err(game) };
    let native = match open(&mut module, wanted) {
        Ok(native) => native,
        Err(failure) => {
            modules.report_unusable(path, &failure);
            return Err(game);
        }
    };
    let renderer =
        if native.is_open() { modules.renderer(Some(Arc::new(native))) } else { Renderer::null() };
    let ((requests, inbox), (outbox, replies)) = (bounded(1), bounded(1));
    let proxy = ModuleProxy {
        path: path.into(),
        requests,
        replies,
        events: Vec::new(),
        mouse_locked: false,
        errors: Vec::new(),
    };
    // The game, and with it the renderer, has ended before the module is dropped.
    Ok(run_on_game_thread(
        move || Ok(game(renderer.map_err(graphics_error)?, Box::new(proxy))),
        || {
            for mut request in inbox {
                let outcome = serve(module.lend(), &mut request);
                drop(outbox.send((request, outcome)));
            }
        },
    ))
}

fn open(
    module: &mut Instance<WindowRef<'static>>,
    wanted: &crate::base::Window,
) -> Outcome<NativeWindow> {
    let [width, height]: [u32; 2] = wanted.size.into();
    let native = module.lend().open(&wanted.name, Size { width, height })?;
    if wanted.fullscreen {
        module.lend().set_fullscreen(1)?;
    }
    Ok(native.unwrap_or_default())
}

fn serve(mut window: WindowRef<'_>, request: &mut Request) -> Outcome {
    match request {
        Request::Poll(events) => window.poll(Out::to(events)),
        Request::LockMouse(locked) => window.lock_mouse((*locked).into()),
        Request::Change(WindowChange::Name(name)) => window.set_title(name),
        Request::Change(WindowChange::Size(size)) => {
            window.set_size(Size { width: size.x, height: size.y })
        }
        Request::Change(WindowChange::Fullscreen(on)) => window.set_fullscreen((*on).into()),
        Request::Change(_) => Ok(()),
        Request::Restart(renderer, outcome) => {
            *outcome = renderer.restart();
            Ok(())
        }
    }
}

impl ModuleProxy {
    /// Runs a request on the main thread, and returns it with its results, unless it failed.
    fn call(&mut self, request: Request) -> Option<Request> {
        self.requests.send(request).ok()?;
        let (request, outcome) = self.replies.recv().ok()?;
        outcome.map(|()| request).map_err(|failure| self.report(&failure)).ok()
    }

    fn report(&mut self, cause: &dyn std::fmt::Display) {
        self.errors.push(Error::new(ErrorKind::ModuleFailed, &[cause]).in_file(&self.path, None));
    }
}

impl Device for ModuleProxy {
    /// A window that cannot be polled counts as closed, since nobody could close it any more.
    fn poll(&mut self, events: &mut Vec<InputEvent>, warnings: &mut Vec<Error>) -> bool {
        let spare = std::mem::take(&mut self.events);
        let is_open = if let Some(Request::Poll(mut polled)) = self.call(Request::Poll(spare)) {
            for event in polled.drain(..) {
                events.extend(input_event(&event).map_err(|cause| self.report(&cause)));
            }
            self.events = polled;
            true
        } else {
            false
        };
        warnings.append(&mut self.errors);
        is_open
    }

    fn set_mouse_locked(&mut self, locked: bool) {
        if std::mem::replace(&mut self.mouse_locked, locked) != locked {
            self.call(Request::LockMouse(locked));
        }
    }

    fn change_window(&mut self, change: WindowChange) {
        self.call(Request::Change(change));
    }

    fn restart(&mut self, renderer: &mut Renderer) -> Result<(), RenderError> {
        let lent = Box::new(std::mem::replace(renderer, Renderer::null()?));
        let Some(Request::Restart(restarted, outcome)) = self.call(Request::Restart(lent, Ok(())))
        else {
            return Ok(());
        };
        *renderer = *restarted;
        outcome
    }
}

pub(crate) fn input_event(
    event @ &Event { kind, number, x, y, .. }: &Event,
) -> Result<InputEvent, String> {
    let (pad, at) = (number.try_into().unwrap_or(u8::MAX), Vec2::new(x, y));
    Ok(match kind {
        EventKind::PRESS | EventKind::RELEASE | EventKind::AXIS => {
            let name = event.name();
            match (kind, name.parse()?) {
                (EventKind::PRESS, Control::Key(key)) => InputEvent::Press(key),
                (EventKind::RELEASE, Control::Key(key)) => InputEvent::Release(key),
                (EventKind::PRESS, Control::PadButton(button)) => InputEvent::PadPress(pad, button),
                (EventKind::RELEASE, Control::PadButton(button)) => {
                    InputEvent::PadRelease(pad, button)
                }
                (EventKind::AXIS, Control::PadAxis(axis)) => InputEvent::PadAxis(pad, axis, x),
                _ => return Err(format!("\"{name}\" does not go with that kind of event")),
            }
        }
        EventKind::TEXT => {
            InputEvent::Text(char::from_u32(number).unwrap_or(char::REPLACEMENT_CHARACTER))
        }
        EventKind::MOUSE => InputEvent::Mouse(at),
        EventKind::CURSOR => InputEvent::Cursor(at),
        EventKind::WHEEL => InputEvent::Wheel(y),
        EventKind::RESIZE => InputEvent::Resize(at.as_uvec2()),
        EventKind::SCALE => InputEvent::Scale(x),
        EventKind::FOCUS_GAINED => InputEvent::FocusGained,
        EventKind::FOCUS_LOST => InputEvent::FocusLost,
        EventKind::CLOSE => InputEvent::CloseRequested,
        EventKind::PAD_GONE => InputEvent::PadDisconnected(pad),
        EventKind(unknown) => return Err(format!("there is no kind of event {unknown}")),
    })
}
